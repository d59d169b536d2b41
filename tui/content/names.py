"""Short names for paths, where the context says the rest."""

import re
from collections import Counter
from collections.abc import Sequence

from ...core.legend import MARKS
from ...core.questions.tree import Defined
from ...core.repository import paths
from ..page import Line, Span

_ROOMY = 28
"""How long two names may be together before their shared start is dropped."""
_WORD_END = re.compile(r"[-_](?=[^\W_])")
_SHORTEST_START = 3


def glyph(key: str) -> Span:
    return f"{MARKS[key].glyph} ", key


def marked(key: str) -> Span:
    return " ".join(MARKS[key]), key


def short(path: str) -> str:
    return "root" if path == paths.ROOT else paths.name(path)


def called(defined: Defined) -> str:
    return f"{defined.name}()" if defined.kind in ("function", "method") else defined.name


def tail(path: str) -> str:
    """Name a file with its directory, since many files share a name."""
    return "/".join(path.split("/")[-2:])


def arrow(source: str, target: str) -> Line:
    """Return both ends, without the directories that they share or, if they are long, their first words."""
    shared = paths.common(paths.parent(source), paths.parent(target))
    start, end = (short(path) if path == paths.ROOT else paths.relative(shared, path) for path in (source, target))
    if len(start) + len(end) > _ROOMY:
        start, end = without_shared_start([start, end], "…")
    return (start, ""), (" → ", "muted"), (end, "")


def without_shared_start(names: Sequence[str], mark: str = "") -> list[str]:
    """Put a mark in place of the longest first words that most names share, such as a workspace's prefix."""
    starts = Counter(name[: end.end()] for name in names for end in _WORD_END.finditer(name, _SHORTEST_START - 1))
    shared = max((start for start, number in starts.items() if number > max(1, len(names) / 2)), key=len, default="")
    return [mark + name.removeprefix(shared) if shared and name.startswith(shared) else name for name in names]


def without_shared_folder(names: Sequence[str]) -> tuple[str, list[str]]:
    """Return the folder that holds nearly all of some paths, if one does, and each path as seen from there.

    A path outside it starts with `./`.
    """
    folder, number = Counter(paths.parent(name.rstrip("/")) for name in names).most_common(1)[0] if names else ("", 0)
    if folder == paths.ROOT or number < max(3, 0.75 * len(names)):
        return "", list(names)
    inner = (name.removeprefix(f"{folder}/") for name in names)
    return folder, [short if short not in ("", name) else f"./{name}" for name, short in zip(names, inner, strict=True)]
