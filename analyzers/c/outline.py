"""Outlines of C and C++."""

import re
from dataclasses import replace

from ...core.code.definitions import Definition
from ...core.repository import paths
from ..declarations import Declarations

_C = Declarations(
    "c",
    "(comment) @noise (init_declarator value: (_) @value) (preproc_function_def value: (_) @noise)"
    " (type_definition type: (_ body: (_) @value))",
    definitions={"function_definition", "declaration", "field_declaration", "type_definition", "alias_declaration"}
    | {"enumerator", "concept_definition", "preproc_function_def"},
    containers={"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"},
    wrappers={"namespace_definition", "linkage_specification", "template_declaration"}
    | {"declaration_list", "field_declaration_list", "enumerator_list"}
    | {f"preproc_{branch}" for branch in ("if", "ifdef", "elif", "elifdef", "else")},
)
_CPP = replace(_C, grammar="cpp", omitted=f"{_C.omitted} (field_initializer_list) @noise")
# Export macros, which the grammar cannot expand and so misreads: `class API Name {`, `API(int) name(`, `BEGIN_API`.
_EXPORT_MACRO = re.compile(
    rb"\b(class|struct)[ \t]++[A-Z][A-Z\d_]++(?=[ \t]++\w++(?:\s++final)?\s*+[{:])"
    rb"|^[A-Z][A-Z\d_]++\(([\w \t*]++)\)(?=\s++\w++[ \t]*+\()"
    rb"|^[A-Z\d_]{0,40}?(?:BEGIN|END)[A-Z\d_]*+$",
    re.MULTILINE,
)


def outline(path: str, data: bytes) -> list[Definition]:
    return (_C if paths.extension(path) == ".c" else _CPP).outline(_EXPORT_MACRO.sub(rb"\1\2", data))
