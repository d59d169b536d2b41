"""The value of a Ruby expression that spells out a path."""

from tree_sitter import Node

from ..parsing import text
from ..selectors import children

HERE = "\0"
"""The mark that stands for the path of the file being read."""


def arguments(call: Node) -> list[Node]:
    given = call.child_by_field_name("arguments")
    return children(given) if given else []


def value(node: Node, data: bytes) -> str | None:
    """Return an expression's value, or None where only running the code could tell."""
    if node.type == "string_content":
        return text(node, data)
    if node.type in ("string", "interpolation", "parenthesized_statements"):
        parts = _values(node.named_children, data)
        return "".join(parts) if parts else None
    if node.type == "binary" and node.children[1].type == "+":
        return "".join(_values(node.named_children, data)) or None
    if node.type != "call":
        return {"__FILE__": HERE, "__dir__": f"{HERE}/.."}.get(text(node, data))
    receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    if not receiver or not method or text(receiver, data) not in ("File", "::File"):
        return None
    match text(method, data), _values(arguments(node), data):
        case "join", [_, *_] as parts:
            return "/".join(parts)
        case "dirname", [path]:
            return f"{path}/.."
        case "expand_path" | "realpath", [path, *_] if path.startswith(HERE):
            return path
        case "expand_path" | "realpath", [path, base]:
            return f"{base}/{path}"
        case _:
            return None


def _values(nodes: list[Node], data: bytes) -> list[str]:
    """Return the values of the nodes, or none unless each is known."""
    known = [found for node in nodes if (found := value(node, data)) is not None]
    return known if len(known) == len(nodes) else []
