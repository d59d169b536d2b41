"""The fixes for a path that is gone: name what has taken its place, or delete its entry."""

from typing import NamedTuple

from ..declared.names.spelling import respell
from .check import Facts, Finding
from .evidence import discovered_at, is_own, weight_of
from .fixes import DeleteEntries, Replacement, ReplaceSpans
from .suggestion import Point, Suggestion


class Successor(NamedTuple):
    path: str
    reason: str
    doubt: str


def find_successor(facts: Facts, finding: Finding) -> Successor | None:
    """Return what has taken the place of a finding's target, if anything clearly has."""
    gone = finding.target or ""
    namesakes = facts.declared.names.namesakes(gone)
    if same := [path for path in namesakes if path.lower() == gone.lower()]:
        doubt = "The path works as written where file names ignore case"
        return Successor(same[0], f"{same[0]} differs only in letter case", doubt)
    moves = facts.history.moves(gone)
    if moves and moves[-1].to in facts.tree:
        last = moves[-1]
        when = f"in commit {last.commit[:7]}" if last.commit else "in a staged change"
        return Successor(
            last.to, f"git shows it moved to {last.to} {when}", "The words around it may be as old as the path"
        )
    if len(namesakes) == 1 and is_own(facts, namesakes[0]):
        reason = f"{namesakes[0]} is the only path of that name"
        return Successor(namesakes[0], reason, "Only the name matches: git shows no such move")
    return None


def suggest_successor(facts: Facts, finding: Finding, successor: Successor) -> Suggestion:
    gone, placement = finding.target or "", facts.declared.contracts[finding.path].placement
    replacements = (
        Replacement(
            statement, *respell(statement.reference, placement.bases(statement.reference)[0], gone, successor.path)
        )
        for statement in finding.statements
    )
    return Suggestion(
        kind="stale-path",
        verb="mend",
        path=finding.path,
        target=gone,
        description=f"Replace {gone} with {successor.path}",
        case_for=(
            Point(f"{gone} does not exist", finding.provenance),
            Point(successor.reason, discovered_at(successor.path, "exists")),
        ),
        case_against=(Point(successor.doubt, finding.provenance),),
        weight=weight_of(finding, 2),
        edit=ReplaceSpans(tuple(replacements)),
    )


def suggest_deletion(finding: Finding, kind: str) -> Suggestion:
    return Suggestion(
        kind=kind,
        verb="remove",
        path=finding.path,
        target=finding.target,
        description=f"Remove the entry for {finding.target}, which does not exist",
        case_for=(Point("Nothing is there, and nothing clearly took its place", finding.provenance),),
        case_against=(Point("It may be planned, or live on under another name", finding.provenance),),
        weight=weight_of(finding),
        edit=DeleteEntries(finding.statements),
    )
