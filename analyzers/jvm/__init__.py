"""Java and Kotlin, which import each other."""

from ...core.code.conventions import Scoping
from ...core.code.definitions import Definition
from ...core.code.uses.model import Defined
from ..comments import SLASHES
from ..interface import ACCESS_MODIFIER, Analyzer, calls_from, is_marked_public, is_not_private
from ..outline import Declarations
from .extract import after_move, extract, is_java
from .layout import is_test
from .resolve import ClassResolver, packages, requirements
from .scoping import SYNTAX, top_names, with_whole_heads
from .toolchain import TOOLCHAIN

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
    return _JAVA.outline(data) if is_java(path) else _KOTLIN.outline(with_whole_heads(data))


def _is_public(defined: Defined, around: Defined | None) -> bool:
    return is_marked_public(ACCESS_MODIFIER, defined, around) if is_java(defined.path) else is_not_private(defined)


def _is_kotlin(path: str) -> bool:
    return not is_java(path)


ANALYZER = Analyzer(
    extract,
    ClassResolver,
    is_test,
    outline,
    packages,
    requirements,
    test_call=calls_from(f"{__name__}.runners"),
    comments=SLASHES,
    name_syntax=SYNTAX,
    top_names=top_names,
    is_public=_is_public,
    after_move=after_move,
    move_needs=(
        "A Java or Kotlin file takes the `package` line of its new folder, and a Java class the name of its file."
    ),
    folder_stems=("package-info",),
    scoping=Scoping(
        is_followed=True,
        has_full_names=True,
        has_static_types=True,
        names_arguments=_is_kotlin,
    ),
    toolchain=TOOLCHAIN,
)
