"""YAML as nodes, which keep their lines and their text: `id: 1.10` is not a number, and `id: no` is not false."""

from typing import TYPE_CHECKING

from ..errors import Malformed

if TYPE_CHECKING:
    from yaml import Node


def compose(text: str) -> "Node | None":
    import yaml

    try:
        # Text copied from a web page brings no-break spaces, which look like spaces to all but the parser.
        return yaml.compose(text.replace("\xa0", " "), yaml.SafeLoader)  # pyright: ignore[reportUnknownMemberType]
    except yaml.MarkedYAMLError as error:
        raise Malformed(
            error.problem or "it is not YAML", error.problem_mark.line + 1 if error.problem_mark else 1
        ) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise Malformed(str(error).partition("\n")[0], 1) from error
    except RecursionError as error:
        raise Malformed("it is nested too deeply", 1) from error


def line_of(node: "Node") -> int:
    return node.start_mark.line + 1


def is_null(node: "Node | None") -> bool:
    return node is None or node.tag.endswith(":null")


def scalar(node: "Node | None") -> str | None:
    """Return a value as one line. It is empty for nothing, and None for a list or table."""
    if node is None or is_null(node):
        return ""
    value: object = node.value
    # An escape such as "\ud800" gives text that cannot be written out.
    return " ".join(value.encode(errors="replace").decode().split()) if isinstance(value, str) else None


def entries(node: "Node | None") -> "list[Node] | None":
    """Return the entries of a list. They are empty for nothing, and None for any other value."""
    if node is None or is_null(node):
        return []
    return node.value if type(node).__name__ == "SequenceNode" else None


def table(node: "Node | None") -> "list[tuple[str, Node]] | None":
    """Return a table's pairs, with its keys in one spelling and those that `<<` merges in first.

    They are None for any other value.
    """
    own = _pairs(node)
    merged = [node for key, value in own or () if key == "<<" for node in entries(value) or [value]]
    inherited = {key: value for node in reversed(merged) for key, value in _pairs(node) or ()}
    keys = {key for key, _ in own or ()}
    return None if own is None else [*(pair for pair in inherited.items() if pair[0] not in keys), *own]


def _pairs(node: "Node | None") -> "list[tuple[str, Node]] | None":
    if node is None or type(node).__name__ != "MappingNode":
        return None
    return [((scalar(key) or "").lower().replace("-", "_").replace(" ", "_"), value) for key, value in node.value]


def texts(node: "Node | None") -> list[tuple[str, int]] | None:
    """Return one text or a list of them, each with its line, or None for any other value."""
    listed = entries(node)
    found = [(scalar(item), line_of(item)) for item in ([node] if listed is None and node else listed or ())]
    return None if any(text is None for text, _ in found) else [(text, line) for text, line in found if text]
