"""PHP: a class name leads to a file through Composer's autoloading rules, and `require` through a path."""

from ...core.code.conventions import ManifestKeys, Toolchain
from ...core.code.definitions import Definition
from ..comments import SLASHES
from ..interface import Analyzer, is_not_private
from ..name_syntax import NameSyntax
from ..outline import signatures
from ..parsing import parse
from .composer import packages, requirements
from .extract import extract
from .resolve import AutoloadResolver, is_test


def outline(_path: str, data: bytes) -> list[Definition]:
    return signatures(
        parse("php", data),
        data,
        definitions={
            "function_definition",
            "method_declaration",
            "const_declaration",
            "property_declaration",
            "enum_case",
        },
        containers={"class_declaration", "interface_declaration", "trait_declaration", "enum_declaration"},
        wrappers={
            "declaration_list",
            "enum_declaration_list",
            "namespace_definition",
            "compound_statement",
            "if_statement",
        },
    )


ANALYZER = Analyzer(
    extract,
    lambda project: AutoloadResolver(project).resolve,
    is_test,
    outline,
    packages,
    requirements,
    comments=SLASHES,
    name_syntax=NameSyntax(lambda _path, data: ("php", data)),
    is_public=is_not_private,
    move_needs=("A PHP class takes the namespace of its new folder, and then needs a `use` for each former neighbour."),
    toolchain=Toolchain(
        manifests={"composer.json": ManifestKeys(description=("description",))},
        dependency_files=r"composer\.json",
        build_files=r"composer\.(?:json|lock)",
        test_configs=r"phpunit\.xml(?:\.dist)?",
        tools={
            "Set up": r"composer (?:install|update)(?: --\S+)*$",
            "Test": r"(?:php )?(?:\./)?vendor/bin/(?:phpunit|pest)|php artisan test",
            "Check types": r"(?:\./)?vendor/bin/(phpstan|psalm)",
            "Format": r"(?:\./)?vendor/bin/(php-cs-fixer|pint|phpcs)",
        },
        actions={"ramsey/composer-install": "composer install"},
    ),
)
