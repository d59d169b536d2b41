"""The directories that a file puts on `sys.path`, where literals and `__file__` spell them."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from ...core.repository import paths

_SAME = ("str", "Path", "abspath", "realpath", "normpath", "fspath", "resolve", "absolute", "as_posix")


def added_directories(path: str, data: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):
        known = {"__file__": path}
        nodes = (node for node in ast.walk(ast.parse(data)) if isinstance(node, ast.Assign | ast.Call))
        for node in sorted(nodes, key=lambda node: node.lineno):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]) if value := _value(node.value, known):
                    known[name] = value
                case ast.Call(args=[*_, last]) if ast.unparse(node.func) in ("sys.path.insert", "sys.path.append"):
                    if (value := _value(last, known)) and not paths.escapes(value):
                        yield paths.join(value)
                case _:
                    pass


def _value(node: ast.expr, known: dict[str, str]) -> str | None:
    def joined(*parts: ast.expr, steps_up: int = 0) -> str | None:
        values = [value for part in parts if (value := _value(part, known))]
        return paths.join(*values, *[".."] * steps_up) if parts and len(values) == len(parts) else None

    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Name(id=name):
            return known.get(name)
        case ast.Attribute(value=inner, attr="parent"):
            return joined(inner, steps_up=1)
        case ast.Subscript(value=ast.Attribute(value=inner, attr="parents"), slice=ast.Constant(value=int(steps))):
            return joined(inner, steps_up=min(steps, 100) + 1)
        case ast.BinOp(op=ast.Div()):
            return joined(node.left, node.right)
        case ast.Call(func=ast.Attribute(value=inner, attr=name), args=[]) if name in _SAME:
            return joined(inner)
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)) if name in (*_SAME, "join", "dirname"):
            return joined(*node.args, steps_up=int(name == "dirname"))
        case _:
            return None
