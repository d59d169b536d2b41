"""Code as its tokens, which no change of layout or comments alters."""

from collections.abc import Sequence

from tree_sitter import Node

from ..core.code.tokens import CodeToken
from ..core.errors import Unreadable
from .analysis import comment_syntax, without_comments
from .directives import without_remarks
from .outline import touches
from .parsing import line, parse
from .registry import analyzer, language_of

_LITERALS = frozenset({"string", "heredoc", "nowdoc", "regex", "char", "character"})
"""A node whose type has one of these words is one token, with all its spaces."""
_CLOSERS = (")", "]", "}", ">")


def tokens_on(path: str, data: bytes, lines: Sequence[int]) -> list[CodeToken]:
    """Return the tokens that touch some lines, which are sorted. With no grammar, each line of code is one token."""
    language = language_of(path)
    own = analyzer(language) if language else None
    if own and own.name_syntax:
        grammar, code = own.name_syntax.grammar(path, data)
        try:
            root = parse(grammar, code)
        except Unreadable:
            return _whole_lines(path, data, lines)
        tokens = _leaves(root, code, lines, bool(own.comments and own.comments.has_docstrings))
        if code != data:
            # The grammar does not see the markup around a component's script.
            rows = code.split(b"\n")
            tokens += _whole_lines(path, data, [one for one in lines if not b"".join(rows[one - 1 : one])])
        return tokens
    return _whole_lines(path, data, lines)


def reads_alike(path: str, old: bytes, new: bytes) -> bool:
    """Tell whether two texts of a source file differ in no more than layout, and comments that no tool obeys."""
    syntax, language = comment_syntax(path), language_of(path)
    if not (syntax and language) or without_remarks(syntax, old) != without_remarks(syntax, new):
        return False
    then, now = (
        [(token.text, token.depth) for token in tokens_on(path, data, range(1, data.count(b"\n") + 2))]
        for data in (old, new)
    )
    return then == now and all(map(analyzer(language).is_accepted, (old, new)))


def _whole_lines(path: str, data: bytes, lines: Sequence[int]) -> list[CodeToken]:
    rows = without_comments(path, data).split(b"\n") if lines else []
    return [CodeToken(row, number, 0) for number in lines if (row := b"".join(rows[number - 1 : number]).rstrip())]


def _leaves(root: Node, code: bytes, lines: Sequence[int], has_docstrings: bool) -> list[CodeToken]:
    tokens: list[CodeToken] = []
    stack: list[tuple[Node | bytes, int, int]] = [(root, 0, 1)]
    shared = 0
    while stack:
        node, depth, first = stack.pop()
        shared = min(shared, depth - 1)
        if isinstance(node, bytes):
            text = node
        elif not touches(lines, first, node.end_point.row + 1) or _is_remark(node, has_docstrings):
            continue
        elif node.child_count and not _is_literal(node):
            stack += ((part, depth + 1, at) for part, at in reversed(_parts(node, code)))
            continue
        else:
            text = _text(node, code)
        if text:
            tokens.append(CodeToken(text, first, shared))
            shared = depth
    return tokens


def _parts(node: Node, code: bytes) -> list[tuple[Node | bytes, int]]:
    """Return a node's children with their lines, and any text between them that the grammar gives no node."""
    parts: list[tuple[Node | bytes, int]] = []
    done, row = node.start_byte, line(node)
    for child in (*node.children, None):
        if hidden := code[done : child.start_byte if child else node.end_byte].strip(b" \t\n\f\\"):
            parts.append((hidden, row))
        if child:
            parts.append((child, line(child)))
            done, row = child.end_byte, child.end_point.row + 1
    return _without_last_comma(node, parts)


def _without_last_comma(node: Node, parts: list[tuple[Node | bytes, int]]) -> list[tuple[Node | bytes, int]]:
    """Leave out a comma before a closing bracket, which a formatter adds when it gives each item a line.

    It stays where it may be what makes a tuple of one item.
    """
    if len(parts) < 4 or not (isinstance(last := parts[-1][0], Node) and last.type in _CLOSERS):
        return parts
    children = [child for child in node.children if not child.is_extra]
    commas = [child for child in children if child.type == ","]
    makes_tuple = len(commas) == 1 and node.type.startswith(("tuple", "subscript"))
    is_last = commas and commas[-1] == children[-2] and children[-3].type != ","
    return [part for part in parts if part[0] != commas[-1]] if is_last and not makes_tuple else parts


def _is_remark(node: Node, has_docstrings: bool) -> bool:
    """Tell whether a node is a comment, a docstring or the mark that continues a line."""
    if node.type.endswith(("comment", "line_continuation")):
        return True
    if not has_docstrings or node.type != "string" or not (parent := node.parent):
        return False
    is_alone = parent.type in ("block", "module") or (parent.type == "expression_statement" and parent.child_count == 1)
    return is_alone and all(child.type != "interpolation" for child in node.children)


def _is_literal(node: Node) -> bool:
    words = node.type.split("_")
    return not _LITERALS.isdisjoint(words) and not {"concatenated", "chained"}.intersection(words)


def _text(node: Node, code: bytes) -> bytes:
    written = code[node.start_byte : node.end_byte]
    if node.type == "jsx_text":
        # JSX drops the spaces around a line end, and keeps all others.
        rows = (b"|%b|" % written).split(b"\n")
        rows = [row.strip() for row in rows]
        rows[0] = rows[0][1:]
        rows[-1] = rows[-1][:-1]
        return b" ".join(filter(None, rows))
    return written if _is_literal(node) else written.strip()
