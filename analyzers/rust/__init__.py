"""Rust: a path walks a crate's tree of modules, which `mod` items and Cargo.toml tie to files."""

from ...core.code.definitions import Definition
from ..interface import Analyzer
from ..outline import signatures
from ..parsing import parse
from .cargo import packages, requirements
from .extract import extract
from .resolve import is_test, resolver


def outline(_path: str, data: bytes) -> list[Definition]:
    return signatures(
        parse("rust", data),
        data,
        definitions={"function_item", "function_signature_item", "const_item", "static_item", "type_item"}
        | {"associated_type", "macro_definition", "field_declaration", "enum_variant"},
        containers={"struct_item", "enum_item", "union_item", "trait_item", "impl_item", "mod_item"},
        wrappers={"declaration_list", "field_declaration_list", "enum_variant_list", "foreign_mod_item"},
    )


ANALYZER = Analyzer(extract, resolver, is_test, packages, outline, requirements)
