"""Outlines of Java and Kotlin."""

from ...core.code.definitions import Definition
from ..declarations import Declarations
from .extract import is_java

_JAVA = Declarations(
    "java",
    "[(annotation) (marker_annotation) (line_comment) (block_comment)] @noise"
    " (field_declaration (variable_declarator value: (_) @value))"
    " (constant_declaration (variable_declarator value: (_) @value)) (enum_constant (argument_list) @value)",
    definitions={"enum_constant", "compact_constructor_declaration", "annotation_type_element_declaration"}
    | {f"{kind}_declaration" for kind in ("method", "constructor", "field", "constant")},
    containers={f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")},
    wrappers={"class_body", "interface_body", "enum_body", "enum_body_declarations", "annotation_type_body"},
)
_KOTLIN = Declarations(
    "kotlin",
    "[(annotation) (line_comment) (multiline_comment) (getter) (setter)] @noise"
    ' (property_declaration "=" . (_) @value) (property_delegate (_) @value)'
    " (secondary_constructor (statements) @value) (enum_entry (value_arguments) @value)",
    definitions={"function_declaration", "property_declaration", "secondary_constructor", "type_alias", "enum_entry"},
    containers={"class_declaration", "object_declaration", "companion_object"},
    wrappers={"class_body", "enum_class_body"},
)


def outline(path: str, data: bytes) -> list[Definition]:
    return (_JAVA if is_java(path) else _KOTLIN).outline(data)
