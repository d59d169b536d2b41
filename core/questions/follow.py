"""Where the names on one line of a file lead."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..code.uses.model import Defined
from ..repository import paths
from ..repository.source import read_code_or_nothing
from ..snapshot import Snapshot

_CALLED_MEMBER = re.compile(r"(?:\.|->|::)(\w+)\s*\(")
_QUOTED = re.compile(r"`([^`\s]+)`|\]\(([^)#\s]+)")
_MOST_NAMES = 6
"""Each name that is looked up on its own takes a search of the repository."""


@dataclass(frozen=True)
class FollowRequest:
    path: str
    line: int
    name: str = ""
    """The one word of the line that is meant, if not all are."""


@dataclass(frozen=True)
class FollowAnswer:
    targets: Mapping[str, bool]
    """The ids of definitions and paths, each with whether it is sure. If not, only its name matches."""


def ask_follow(snapshot: Snapshot, request: FollowRequest) -> FollowAnswer:
    rows = read_code_or_nothing(snapshot.source, request.path).split(b"\n")
    row = b"".join(rows[request.line - 1 : request.line]).decode("utf-8", "replace")
    find = _from_code if request.path in snapshot.code.files else _from_document
    targets: dict[str, bool] = {}
    for id, is_sure in find(snapshot, request, row):
        targets.setdefault(id, is_sure)
    return FollowAnswer(targets)


def _from_code(snapshot: Snapshot, request: FollowRequest, row: str) -> Iterator[tuple[str, bool]]:
    """Yield what a line uses, or else the files that it imports, and the namesakes of members that are not resolved."""
    path, line, name = request.path, request.line, request.name
    # The line stands in for a definition, since it may lie outside every real one.
    uses = snapshot.uses.used_in(Defined(path, ("",), "function", line, line, line, "", is_member=False))
    uses = [use for use in uses if (use.of.path, use.of.line) != (path, line)]
    # An alias is spelt unlike its definition, so a word that names none of them leaves them all.
    called = [word for word in dict.fromkeys(_CALLED_MEMBER.findall(row)) if name in ("", word)]
    meant = [use for use in uses if name == use.of.chain[-1]] or ([] if name and called else uses)
    meant.sort(key=lambda use: row.find(use.of.chain[-1]))
    yield from ((use.of.id, not use.is_by_name) for use in meant)
    if not uses:
        yield from ((one.target, True) for one in snapshot.code.imports_from(path) if one.line == line)
    unresolved = [word for word in called if all(word != use.of.chain[-1] for use in uses)]
    for word in unresolved[:_MOST_NAMES]:
        yield from ((defined.id, False) for defined in snapshot.uses.named(word) if defined.is_member)


def _from_document(snapshot: Snapshot, request: FollowRequest, row: str) -> Iterator[tuple[str, bool]]:
    """Yield the paths and the definitions that a line links to or puts in backticks."""
    quoted = [code or link for code, link in _QUOTED.findall(row) if request.name in (code or link)]
    for text in quoted[:_MOST_NAMES]:
        near = (paths.join(directory, text) for directory in (paths.parent(request.path), paths.ROOT))
        if there := next((path for path in near if path and path in snapshot.tree), None):
            yield there, True
        elif all(map(str.isidentifier, text.removesuffix("()").split("."))):
            definitions = snapshot.uses.named(text)
            yield from ((defined.id, len(definitions) == 1) for defined in definitions)
