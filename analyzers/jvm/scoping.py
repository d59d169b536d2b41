"""How Java and Kotlin bind and use names."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from ...core.code.names import EVERYTHING, Binding
from ..excerpting import BodySyntax
from ..interface import NAMED, Extract
from ..name_syntax import ANY_FIELD, NameSyntax, ParsedFile
from ..selectors import select
from .extract import CALLABLE, is_java

if TYPE_CHECKING:
    from ..expression_syntax import ExpressionSyntax

_ALIAS = re.compile(rb"\sas\s++(\w++)")
_JAVA_BLOCK_HEAD = rb"(?!.*\b(?:class|record|interface|enum)\b).*\) ?(?:throws [\w, .]*)?"
_DELEGATE = rb"(?m)^((?:[^{\n]*\b(?:class|object)\b|[ \t]*\) ?:)[^{\n]* )(by [\w.]+(?:\([\w., ]*\))?)(?= \{)"
_BROKEN_HEAD = (
    rb"class \w+(?:<[^{}()\n]*>)?(?:\s+(?:@[\w.:]+(?:\([^()\n]*\))?|private|protected|internal|public))*\s+constructor"
)
_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type", "object"))
_JAVA_CALLABLES = tuple(
    f"{kind}_declaration" for kind in ("method", "constructor", "compact_constructor", "annotation_type_element")
)


def _bindings(file: ParsedFile) -> Iterator[Binding]:
    lines = file.data.split(b"\n")
    for reference in file.references:
        if reference.form == NAMED:
            chain = tuple(reference.spec.split("."))
            yield from (Binding(chain, (target,), chain, 0) for target in file.targets(reference))
        else:
            *path, name = reference.spec.split(".")
            alias = _ALIAS.search(b"".join(lines[reference.line - 1 : reference.line]).partition(b"//")[0])
            taken = tuple(path) if name == EVERYTHING else (*path, name)
            yield Binding((alias[1].decode() if alias else name,), file.targets(reference), taken, reference.line)


def with_whole_heads(code: bytes) -> bytes:
    """Put in comments the parts of a class's head that Kotlin's grammar misreads.

    It would end the class at a line break before the primary constructor, and pass the body to a delegate as a lambda.
    """
    code = re.sub(_DELEGATE, rb"\1/*\2*/", code) if b" by " in code else code
    return (
        re.sub(_BROKEN_HEAD, lambda head: head[0].replace(b"\n", b" /*\n*/ "), code) if b"constructor" in code else code
    )


def top_names(extract: Extract, _read: Callable[[], bytes]) -> Iterator[str]:
    return (name.removesuffix(CALLABLE) for name in extract.declares[1:])


def _first_name(node: Node) -> list[Node]:
    return select(node, "@simple_identifier")[:1]


def argument_name(argument: Node) -> list[Node]:
    return select(argument, "0") if select(argument, "@=") else []


def _expressions(path: str) -> "ExpressionSyntax":
    if is_java(path):
        from .java_expressions import SYNTAX
    else:
        from .kotlin_expressions import SYNTAX
    return SYNTAX


SYNTAX = NameSyntax(
    lambda path, data: ("java", data) if is_java(path) else ("kotlin", with_whole_heads(data)),
    bindings=_bindings,
    imports=("import_declaration", "import_header", "package_declaration", "package_header"),
    binders={
        **dict.fromkeys(("variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"), "name"),
        **dict.fromkeys(("enhanced_for_statement", "enum_constant", "instanceof_expression", *_JAVA_CALLABLES), "name"),
        **dict.fromkeys(("type_pattern", "record_pattern_component"), "@identifier"),
        "inferred_parameters": ANY_FIELD,
        "lambda_expression": "parameters",
        # Kotlin's grammar has no fields, and a type's name stands in a node of its own.
        **dict.fromkeys((*_TYPES, "type_alias", "type_parameter", "companion_object"), "name @type_identifier"),
        **dict.fromkeys(("function_declaration", "variable_declaration", "enum_entry"), _first_name),
        **dict.fromkeys(("parameter", "class_parameter", "catch_block"), _first_name),
    },
    scopes={*_JAVA_CALLABLES, *_TYPES, "block", "constructor_body", "lambda_expression", "class_body", "catch_clause"}
    | {"for_statement", "enhanced_for_statement", "try_with_resources_statement", "switch_block"}
    | {"function_declaration", "anonymous_function", "secondary_constructor", "lambda_literal", "function_type"}
    | {
        "statements",
        "catch_block",
        "when_expression",
        "companion_object",
        "object_literal",
        "type_alias",
        "enum_entry",
    },
    sequential=("variable_declarator",),
    labels={"element_value_pair": "key", "value_argument": argument_name},
    expressions=_expressions,
    bodies=lambda path: BodySyntax(_JAVA_BLOCK_HEAD) if is_java(path) else None,
)
