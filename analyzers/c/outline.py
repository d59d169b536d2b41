"""Outlines of C and C++."""

from ...core import paths
from ...core.code import Signature
from ..outline import signatures
from ..parsing import parse

_TYPES = {"class_specifier", "struct_specifier", "union_specifier"}
_DEFINITIONS = {"function_definition", "declaration", "field_declaration", "type_definition", "alias_declaration"} | {
    "enum_specifier",
    "concept_definition",
    "preproc_function_def",
}
_WRAPPERS = {"namespace_definition", "linkage_specification", "template_declaration"} | {
    "declaration_list",
    "field_declaration_list",
    *(f"preproc_{branch}" for branch in ("if", "ifdef", "elif", "elifdef", "else")),
}


def outline(path: str, data: bytes) -> list[Signature]:
    root = parse("c" if paths.extension(path) == ".c" else "cpp", data)
    return signatures(root, data, definitions=_DEFINITIONS, containers=_TYPES, wrappers=_WRAPPERS)
