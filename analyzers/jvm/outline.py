"""Outlines of Java and Kotlin."""

from ...core.code import Signature
from ..outline import signatures
from ..parsing import parse
from .extract import is_java

_JAVA_TYPES = {f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")}
_JAVA_MEMBERS = {
    f"{kind}_declaration"
    for kind in ("method", "constructor", "compact_constructor", "field", "constant", "annotation_type_element")
} | {"enum_constant"}
_JAVA_BODIES = {"class_body", "interface_body", "enum_body", "enum_body_declarations", "annotation_type_body"}
_KOTLIN_TYPES = {"class_declaration", "object_declaration", "companion_object"}
_KOTLIN_MEMBERS = {"function_declaration", "property_declaration", "secondary_constructor", "type_alias", "enum_entry"}
_KOTLIN_BODIES = {"class_body", "enum_class_body"}


def outline(path: str, data: bytes) -> list[Signature]:
    if is_java(path):
        root = parse("java", data)
        return signatures(root, data, definitions=_JAVA_MEMBERS, containers=_JAVA_TYPES, wrappers=_JAVA_BODIES)
    root = parse("kotlin", data)
    return signatures(root, data, definitions=_KOTLIN_MEMBERS, containers=_KOTLIN_TYPES, wrappers=_KOTLIN_BODIES)
