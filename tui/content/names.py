"""Short names for paths, where the context says the rest."""

from ...core.legend import MARKS
from ...core.repository import paths
from ..page import Line, Span


def glyph(key: str) -> Span:
    return f"{MARKS[key].glyph} ", key


def marked(key: str) -> Span:
    return " ".join(MARKS[key]), key


def short(path: str) -> str:
    return "root" if path == paths.ROOT else paths.name(path)


def tail(path: str) -> str:
    """Name a file with its directory, since many files share a name."""
    return "/".join(path.split("/")[-2:])


def arrow(source: str, target: str) -> Line:
    """Return both ends, without the directories that they share."""
    shared = next(above for above in paths.lineage(paths.parent(source)) if paths.holds(above, paths.parent(target)))
    start, end = (short(path) if path == paths.ROOT else paths.relative(shared, path) for path in (source, target))
    return (start, ""), (" → ", "muted"), (end, "")
