"""How C# binds and uses names."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from ...core.code.names import EVERYTHING, Binding
from ..excerpting import BodySyntax
from ..interface import NAMED, Extract
from ..name_syntax import NameSyntax, ParsedFile

if TYPE_CHECKING:
    from ..expression_syntax import ExpressionSyntax

TYPES = tuple(f"{kind}_declaration" for kind in ("class", "struct", "interface", "record", "record_struct", "enum"))
_CALLABLES = ("method_declaration", "constructor_declaration", "local_function_statement", "delegate_declaration")


def _bindings(file: ParsedFile) -> Iterator[Binding]:
    """A directive names no type, so each place that it leads to offers all of its own."""
    for reference in file.references:
        parts, targets = tuple(reference.spec.split(".")), file.targets(reference)
        if reference.form == "static":
            yield Binding((EVERYTHING,), targets, parts[-1:], reference.line)
        elif reference.form == "alias" and (alias := _alias_on(file, reference.line)):
            is_type = all(target.endswith(".cs") for target in targets)
            yield Binding((alias,), targets, parts[-1:] if is_type else (), reference.line)
        elif targets:
            yield Binding((EVERYTHING,), targets, (), 0)
        if reference.form == NAMED and targets:
            yield from (Binding(parts[:end], targets, parts[end - 1 : end], 0) for end in range(2, len(parts) + 1))


def top_names(extract: Extract, _read: Callable[[], bytes]) -> Iterator[str]:
    """Yield each name bare, and after its namespace. The parts of a partial type share the second."""
    for declared in extract.declares:
        yield from (declared.partition(" ")[2], declared)


def _alias_on(file: ParsedFile, line: int) -> str:
    row = b"".join(file.data.split(b"\n", line)[line - 1 : line])
    return b"".join(row.partition(b"=")[0].split()[-1:]).decode("utf-8", "replace")


def _reread(_file: ParsedFile, lineage: list[Node]) -> bool | None:
    """The name before `=` in an initializer, or before `:` in a pattern, is a key and no variable."""
    if len(lineage) < 3 or lineage[1].named_children[:1] != lineage[:1]:
        return None
    is_initialized = lineage[1].type == "assignment_expression" and lineage[2].type == "initializer_expression"
    return False if is_initialized or lineage[1].type in ("with_initializer", "subpattern") else None


def _expressions(_path: str) -> "ExpressionSyntax":
    from .expressions import SYNTAX

    return SYNTAX


SYNTAX = NameSyntax(
    lambda _path, data: ("csharp", data),
    bindings=_bindings,
    imports=("using_directive",),
    binders={
        **dict.fromkeys((*TYPES, *_CALLABLES, "property_declaration", "event_declaration"), "name"),
        **dict.fromkeys(("enum_member_declaration", "variable_declarator", "parameter", "parameter_list"), "name"),
        **dict.fromkeys(("type_parameter", "catch_declaration", "declaration_expression", "from_clause"), "name"),
        **dict.fromkeys(("declaration_pattern", "recursive_pattern", "parenthesized_variable_designation"), "name"),
        "foreach_statement": "left",
        "lambda_expression": "@implicit_parameter",
    },
    scopes={*TYPES, *_CALLABLES, "block", "lambda_expression", "anonymous_method_expression", "arrow_expression_clause"}
    | {"for_statement", "foreach_statement", "using_statement", "catch_clause", "switch_expression_arm"}
    | {"indexer_declaration", "operator_declaration", "conversion_operator_declaration", "query_expression"},
    labels={"argument": "name", "attribute_argument": "name"},
    reread=_reread,
    expressions=_expressions,
    bodies=lambda _path: BodySyntax(rb"(?!.*\b(?:class|record|struct|interface|enum)\b).*\) ?"),
)
