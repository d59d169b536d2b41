"""A file's definitions and constants."""

from ...core.code.definitions import Definition
from ..outline import signatures
from ..parsing import parse

_CONDITIONAL = (
    *("if_statement", "elif_clause", "else_clause"),
    *("try_statement", "except_clause", "finally_clause", "with_statement"),
)


def outline(_path: str, data: bytes) -> list[Definition]:
    found = signatures(
        parse("python", data),
        data,
        definitions=("function_definition", "type_alias_statement", "assignment"),
        containers=("class_definition",),
        wrappers=("decorated_definition", "block", "expression_statement", *_CONDITIONAL),
    )
    return [definition for definition in found if definition.depth or _is_listed(definition.signature)]


def _is_listed(text: str) -> bool:
    """At the top level, a plain variable says little: constants, aliases and annotated names stay."""
    word = text.partition(" ")[0]
    return word in ("def", "async", "class", "type", "__all__") or word.endswith(":") or word.lstrip("_")[:1].isupper()
