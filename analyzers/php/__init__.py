"""PHP: a class name leads to a file through Composer's autoloading rules, and `require` through a path."""

from ...core.code.definitions import Definition
from ..interface import Analyzer
from ..outline import signatures
from ..parsing import parse
from .composer import packages, requirements
from .extract import extract
from .resolve import is_test, resolver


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


ANALYZER = Analyzer(extract, resolver, is_test, packages, outline, requirements)
