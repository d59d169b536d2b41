"""How Python binds and uses names."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from ...core.code.names import EVERYTHING, Binding
from ..excerpting import BodySyntax
from ..interface import WrittenImport
from ..name_syntax import ANY_FIELD, DeferredBindings, NameSyntax, ParsedFile
from ..parsing import line
from ..selectors import ancestor
from .notebooks import code_of

if TYPE_CHECKING:
    from ..expression_syntax import ExpressionSyntax

_IMPORTS = ("import_statement", "import_from_statement")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
_BODIES = BodySyntax(
    rb"(?:async )?def \w++(?:\[.*\])?\((?:(?:.*+(?<!:)\n\1[ \t])++.*+\n\1\)|.*\))(?P<result> -> .*)?:(?=\n)",
    returning=rb"return\b(?!\n|\Z)|yield\b",
    declaring=rb"(?:self|cls)\.\w++ *+(?:=(?!=)|:(?!\n)|[,)\]].*[^=!<>] ?= )",
    is_indented=True,
)


def _bindings(file: ParsedFile) -> Iterator[DeferredBindings]:
    def read(statement: Node) -> Iterator[Binding]:
        scope = ancestor(statement, SYNTAX.scopes)
        for binding in _bound_by(file, statement):
            yield binding._replace(exported="", start=scope.start_byte, end=scope.end_byte) if scope else binding

    for keyword in file.words("import"):
        if keyword.type == "import" and (statement := keyword.parent) and statement.type in _IMPORTS:
            yield DeferredBindings(file, statement, read)


def _bound_by(file: ParsedFile, statement: Node) -> Iterator[Binding]:
    def targets(spec: str, *names: str) -> tuple[str, ...]:
        return file.targets(WrittenImport(spec, line(statement), names=names))

    module = "".join(file.text(statement.child_by_field_name("module_name")).split())
    if any(child.type == "wildcard_import" for child in statement.children):
        yield Binding((EVERYTHING,), targets(module), (), line(statement), EVERYTHING)
    for entry in statement.children_by_field_name("name"):
        name = file.text(entry.child_by_field_name("name") or entry)
        alias = file.text(entry.child_by_field_name("alias"))
        if module:
            holders = targets(module)
            yield Binding((alias or name,), holders, (name,), line(entry), alias or name)
            if (submodules := targets(module, name)) != holders:
                yield Binding((alias or name,), submodules, (), line(entry), alias or name)
        elif alias:
            yield Binding((alias,), targets(name), (), line(entry), alias)
        else:
            parts = tuple(name.split("."))
            for length in range(1, len(parts) + 1):
                exported = parts[0] if length == 1 else ""
                yield Binding(parts[:length], targets(".".join(parts[:length])), (), line(entry), exported)


def _reread(file: ParsedFile, lineage: list[Node]) -> bool | None:
    """Tell whether a word is a use, where its node misleads.

    A quoted annotation and an entry of `__all__` are code, though they are written as strings.
    """
    if lineage[0].type != "string_content":
        return None
    for node in lineage[2:]:
        if node.type in ("call", "block") or file.data.startswith((b"Literal[", b"typing.Literal["), node.start_byte):
            return False
        if node.type == "type" or (
            node.type.endswith("assignment") and file.data.startswith(b"__all__", node.start_byte)
        ):
            return True
    return False


def _expressions(_path: str) -> "ExpressionSyntax":
    from .expressions import SYNTAX

    return SYNTAX


SYNTAX = NameSyntax(
    lambda path, data: ("python", code_of(path, data)),
    _bindings,
    imports=_IMPORTS,
    binders={
        **dict.fromkeys(("function_definition", "class_definition", "named_expression"), "name"),
        **dict.fromkeys(("assignment", "for_statement", "for_in_clause", "type_alias_statement"), "left"),
        **dict.fromkeys(("parameters", "lambda_parameters", "as_pattern_target"), ANY_FIELD),
        "as_pattern": "@case_pattern/>",
    },
    patterns={"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"}
    | {"typed_parameter", "default_parameter", "typed_default_parameter", "type", "generic_type"},
    scopes=("function_definition", "class_definition", "lambda", *_COMPREHENSIONS),
    labels={"keyword_argument": "name", "keyword_pattern": "0"},
    reread=_reread,
    bodies=lambda path: None if path.endswith(".ipynb") else _BODIES,
    closed_scopes=("class_definition",),
    expressions=_expressions,
)
