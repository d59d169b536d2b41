"""`stale-dependency` and `stale-path`: a contract says what is no longer so."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..checks.check import Finding
from ..checks.evidence import is_own, place
from ..checks.suggestion import ERROR, UNSAID, WARNING, Point, Suggestion, Weight
from ..edits.meaning import is_banned
from ..edits.operations import Remove, Repoint
from ..repository import paths
from ..repository.history import History
from ..snapshot import Snapshot

_URGENCY = {"error": ERROR, "warning": WARNING, "info": UNSAID}


def stale_entries(snapshot: Snapshot, history: History) -> Iterator[Suggestion]:
    contracts = {contract.path for contract in snapshot.declared.contracts.values()}
    successors = _Successors(snapshot, history)
    for finding in snapshot.findings:
        if finding.path not in contracts or finding.target is None:
            continue
        if finding.code in ("ACC020", "ACC021"):
            yield _unbacked(snapshot, finding, finding.target)
        elif finding.code in ("ACC010", "ACC070"):
            found = successors.of(finding.target)
            if found and (finding.code == "ACC070" or _may_depend(snapshot, paths.parent(finding.path), found.path)):
                yield _moved(finding, finding.target, found)
            elif finding.severity != "info":
                yield _gone(finding, finding.target)


class _Successor(NamedTuple):
    path: str
    reason: str
    doubt: str


class _Successors:
    """What has taken the place of a path that is gone."""

    def __init__(self, snapshot: Snapshot, history: History) -> None:
        self._snapshot = snapshot
        self._history = history

    def of(self, gone: str) -> _Successor | None:
        namesakes = self._by_name.get(paths.name(gone).lower(), [])
        if same := [path for path in namesakes if path.lower() == gone.lower()]:
            doubt = "The path works as written where file names ignore case"
            return _Successor(same[0], f"{same[0]} differs only in letter case", doubt)
        moves = self._history.moves(gone)
        if moves and moves[-1].to in self._snapshot.tree:
            to, commit = moves[-1]
            when = f"in commit {commit[:7]}" if commit else "in a staged change"
            return _Successor(to, f"git shows it moved to {to} {when}", "The words around it may be as old as the path")
        if len(namesakes) == 1 and is_own(self._snapshot, namesakes[0]):
            reason = f"{namesakes[0]} is the only path of that name"
            return _Successor(namesakes[0], reason, "Only the name matches: git shows no such move")
        return None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        tree = self._snapshot.tree
        by_name: dict[str, list[str]] = defaultdict(list)
        for path in (*sorted(tree.directories), *tree.sorted_files):
            by_name[paths.name(path).lower()].append(path)
        return by_name


def _may_depend(snapshot: Snapshot, directory: str, target: str) -> bool:
    listed = any(each.target == target for each in snapshot.declared.contracts[directory].declarations)
    return not (listed or target == directory or is_banned(snapshot, directory, target))


def _unbacked(snapshot: Snapshot, finding: Finding, target: str) -> Suggestion:
    directory = paths.parent(finding.path)
    case_for = [Point(f"Nothing under {directory} imports it", finding.provenance)]
    if finding.evidence:
        case_for.append(Point(f"{target} imports {directory} instead", finding.evidence[0]))
    declared = snapshot.declared.contracts[directory].declarations
    case_against = [
        Point(f"The contract gives a reason: {each.condition}", each.provenance)
        for each in declared
        if each.target == target and each.condition
    ]
    case_against += [
        Point("An import here did not resolve, and might lead there", unknown.provenance)
        for unknown in snapshot.code.unknowns
        if unknown.kind == "unresolved-import" and paths.holds(directory, unknown.path)
    ][:1]
    case_against.append(Point("It may be planned, or be used in a way that imports do not show", finding.provenance))
    return Suggestion(
        "stale-dependency",
        finding.path,
        target,
        f"Remove the dependency of {directory} on {target}",
        tuple(case_for),
        tuple(case_against),
        Weight(_URGENCY[finding.severity], 1),
        Remove(target, "depends"),
        code=finding.code,
    )


def _moved(finding: Finding, gone: str, successor: _Successor) -> Suggestion:
    return Suggestion(
        "stale-path",
        finding.path,
        gone,
        f"Replace {gone} with {successor.path}",
        (Point(f"{gone} does not exist", finding.provenance), Point(successor.reason, place(successor.path, "exists"))),
        (Point(successor.doubt, finding.provenance),),
        Weight(_URGENCY[finding.severity], 2),
        Repoint(gone, successor.path),
        code=finding.code,
    )


def _gone(finding: Finding, gone: str) -> Suggestion:
    return Suggestion(
        "stale-dependency" if finding.code == "ACC010" else "stale-path",
        finding.path,
        gone,
        f"Remove the entry for {gone}, which does not exist",
        (Point("Nothing is there, and nothing clearly took its place", finding.provenance),),
        (Point("It may be planned, or live on under another name", finding.provenance),),
        Weight(_URGENCY[finding.severity]),
        Remove(gone, finding.code),
        code=finding.code,
    )
