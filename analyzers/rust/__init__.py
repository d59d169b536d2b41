"""Rust: a path walks a crate's tree of modules, which `mod` items and Cargo.toml tie to files."""

from functools import partial

from ...core.code.conventions import Scoping
from ...core.code.definitions import Definition
from ...core.repository import paths
from ..comments import SLASHES
from ..interface import Analyzer, calls_from, in_no_file, is_marked_public
from ..outline import signatures
from ..parsing import parse
from .cargo import packages, requirements
from .extract import extract
from .moves import declaring_files, with_declaration
from .resolve import PathResolver, is_test
from .scoping import SYNTAX, top_names
from .toolchain import TOOLCHAIN

_IMPL = ("impl ", "impl<", "unsafe impl")


def outline(_path: str, data: bytes) -> list[Definition]:
    definitions = signatures(
        parse("rust", data),
        data,
        definitions={"function_item", "function_signature_item", "const_item", "static_item", "type_item"}
        | {"associated_type", "macro_definition", "field_declaration", "enum_variant"},
        containers={"struct_item", "enum_item", "union_item", "trait_item", "impl_item", "mod_item"},
        wrappers={"declaration_list", "field_declaration_list", "enum_variant_list", "foreign_mod_item"},
    )
    return [definition._replace(is_extension=definition.signature.startswith(_IMPL)) for definition in definitions]


ANALYZER = Analyzer(
    extract,
    lambda project: PathResolver(project).resolve,
    is_test,
    outline,
    packages,
    requirements,
    test_call=calls_from(f"{__name__}.runners"),
    comments=SLASHES,
    name_syntax=SYNTAX,
    top_names=top_names,
    declaring_files=declaring_files,
    with_declaration=with_declaration,
    is_public=partial(is_marked_public, r"^pub\s"),
    move_needs=(
        "In Rust, a new folder needs a module of its own, and a private or `pub(super)` item may go out of sight."
    ),
    forbids_cycles_between="crates",
    doc_comment=r"(?m)^(?://!|/\*!\s*)(.*\S.*\n(?:(?://!|(?=\w)).*\w.*\n)*)",
    doc_files=lambda _tree, directory: [paths.child(directory, name) for name in ("src/lib.rs", "lib.rs", "mod.rs")],
    scoping=Scoping(
        is_followed=True,
        names_arguments=in_no_file,
        has_static_types=True,
        adds_from_anywhere=True,
        wildcard=rb"::\s*\*|[{,]\s*\*\s*[,}]",
        barrels=("lib.rs", "mod.rs", "main.rs"),
        test_modules=("test", "tests"),
    ),
    toolchain=TOOLCHAIN,
)
