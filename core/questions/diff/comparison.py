"""What a change did to the architecture: two snapshots compared."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...code.model import Unknown
from ...code.uses.callers import callers_not_updated
from ...code.uses.changes import code_change
from ...code.uses.model import Use
from ...declared.contracts.contract import Contract
from ...errors import Unreadable
from ...findings.acceptance import is_accepted
from ...findings.check import SEVERITIES, Change, Finding
from ...findings.checks import cycle, missing_path
from ...findings.checks.rules import BROKEN_RULE
from ...findings.known_imports import KnownImport, as_known, by_file, further_imports
from ...findings.registry import run_change_checks, run_checks
from ...graph.edges import AnyEdge, Edge
from ...snapshot import Snapshot
from ...statements.judgement import Judgement
from ...text import lines
from ..touches import unmapped
from .cycles import CycleChange, cycle_changes
from .definitions import DefinitionChange, definition_changes
from .edges import EdgeChange, relation_changes, sides
from .renames import Moves, renames

_Key = tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    before: Snapshot
    after: Snapshot
    moves: Moves
    added: Sequence[AnyEdge]
    """The new edges that `graph` shows: between boundaries or, where there are none, among the root's children."""
    removed: Sequence[AnyEdge]
    changed: Sequence[EdgeChange]
    added_inside: Sequence[Edge]
    """The other new edges between folders, at any depth, tests aside."""
    removed_inside: Sequence[Edge]
    cycles: Sequence[CycleChange]
    new: Sequence[Finding]
    """The new findings, worst first, with those that exist only between two revisions."""
    resolved: Sequence[Finding]
    files: Sequence[str]
    """The files that were added, deleted or edited."""
    boundaries: Sequence[str]
    """The nearest boundary of each of those files, on either side."""
    unmapped: Sequence[Unknown]

    @property
    def since(self) -> str:
        """The earlier commit, in short."""
        return (self.before.basis.commit or "")[:7]

    @cached_property
    def definitions(self) -> list[DefinitionChange] | None:
        return definition_changes(self.before, self.after, self.files, self.moves)

    @cached_property
    def not_updated(self) -> list[Use]:
        """The callers of a changed signature, public or not, that are written as they were."""
        finder, old, new = self.after.uses, self.before.source, self.after.source
        files = [path for path in self.files if not self.before.privacy.reason(path)]
        # Only the public definitions are followed when they move.
        public = (one.after for one in self.definitions or () if one.change == "changed" and one.after)
        functions = (defined for defined in public if defined.kind in ("function", "method"))
        signatures = (*functions, *code_change(finder, old, new, files).signatures)
        return callers_not_updated(finder, old, new, self.files, signatures)

    @cached_property
    def statements(self) -> list[Judgement]:
        """The statements that are broken or doubtful, and were not so before. A private contract has none."""
        earlier = EarlierFailures(self.before, self.after, self.moves)
        failing = (found for found in self.after.verdicts.settle() if found.is_lost_reference)
        return [
            found
            for found in failing
            if not (earlier.includes(found) or self.after.privacy.reason(found.contract.path))
        ]

    @property
    def unknowns(self) -> list[Unknown]:
        """What could not be seen, beyond the later snapshot's own unknowns.

        A file that could not be read before makes its edges seem new.
        """
        known = set(self.after.unknowns)
        unread = (
            unknown for unknown in self.before.unknowns if unknown.kind == "unreadable-file" and unknown not in known
        )
        return [
            *self.unmapped,
            *(unknown._replace(detail=f"before the change, {unknown.detail}") for unknown in unread),
        ]


def compare(
    before: Snapshot, after: Snapshot, suspects: Iterable[str] | None = None, moves: Moves | None = None
) -> Comparison:
    """Compare two snapshots.

    `suspects` are the only files that may have been edited; without them, all are read. Unless the `moves` are known,
    they are worked out from the files.
    """
    shared = before.tree.files & after.tree.files
    doubtful = shared if suspects is None else shared.intersection(suspects)
    files = {path for path in doubtful if _edited(before, after, path, suspected=suspects is not None)}
    files |= before.tree.files ^ after.tree.files
    old, new = sides(before.graph, after.graph)
    lost, gained = old.only_here(new), new.only_here(old)
    stated, withdrawn, reworded = relation_changes(before.graph, after.graph)
    moves = renames(before, after) if moves is None else moves
    cycles = cycle_changes(old, new, moves)
    # A cycle that only grew or shrank is neither a new finding nor a resolved one.
    lasting = {member for one in cycles if one.before and one.after for member in (*one.before, *one.after)}

    def is_news(finding: Finding) -> bool:
        return finding.check is not cycle.CHECK or finding.subject not in lasting

    between = run_change_checks(Change(before, after, old.edges, new.edges, moves, files))
    found = (
        *filter(is_news, _new(before, after, moves)),
        *(finding for finding in between if not is_accepted(after, finding)),
    )
    return Comparison(
        before,
        after,
        moves,
        added=[*gained, *stated],
        removed=[*lost, *withdrawn],
        changed=[*new.changed_from(old), *reworded],
        added_inside=new.folders_only_here(old, gained, moves),
        removed_inside=old.folders_only_here(new, lost, {now: then for then, now in moves.items()}),
        cycles=cycles,
        new=sorted(found, key=lambda finding: (SEVERITIES.index(finding.severity), finding.path, finding.line or 0)),
        resolved=list(filter(is_news, _resolved(before, after, moves))),
        files=sorted(files),
        boundaries=sorted(
            {side.graph.boundaries.nearest(path) for side in (before, after) for path in files & side.tree.files}
        ),
        unmapped=sorted([*unmapped(after, files & after.tree.files), *unmapped(before, files - after.tree.files)]),
    )


def new_findings(before: Snapshot, after: Snapshot) -> list[Finding]:
    """Return the findings that `before` did not have.

    A further import that breaks an already broken ban is new; a moved line or a renamed file is not.
    """
    return _new(before, after, renames(before, after))


def new_violations(before: Snapshot, after: Snapshot) -> list[Finding]:
    """Return those of the new findings that are about broken rules, without running any other check."""
    return new_findings(*(side.unchecked(run_checks(side, BROKEN_RULE)) for side in (before, after)))


def _new(before: Snapshot, after: Snapshot, moves: Moves) -> list[Finding]:
    known = Counter(key for finding in before.all_findings for key in _keys(finding, moves))
    known_imports: dict[_Key, list[KnownImport]] = defaultdict(list)
    for finding in before.all_findings:
        for imported in finding.imports:
            known_imports[_key(finding, imported.source, moves)].append(as_known(imported, moves))
    said = {(finding.id, finding.message) for finding in before.all_findings}
    fresh: dict[Finding, Finding] = {}
    earlier = EarlierFailures(before, after, moves)
    # Of findings that look alike, those whose very words were there before are the old ones.
    for finding in sorted(after.findings, key=lambda finding: (finding.id, finding.message) not in said):
        if finding.judgement and earlier.includes(finding.judgement):
            continue
        if not finding.imports:
            keys = _keys(finding, {})
            if any(known[key] <= 0 for key in keys):
                fresh[finding] = finding
            known.subtract(keys)
            continue
        further = {
            imported.provenance
            for file, imports in by_file(finding.imports).items()
            for imported in further_imports(imports, known_imports[_key(finding, file, {})], after.tree)
        }
        if offenders := [place for place in finding.offenders if place in further]:
            fresh[finding] = finding.narrowed_to(offenders)
    return [fresh[finding] for finding in after.findings if finding in fresh]


def _resolved(before: Snapshot, after: Snapshot, moves: Moves) -> list[Finding]:
    left = {key for finding in after.all_findings for key in _keys(finding, {})}
    return [finding for finding in before.findings if left.isdisjoint(_keys(finding, moves))]


def _keys(finding: Finding, moves: Moves) -> set[_Key]:
    """Return what a finding says, without line numbers and in the later paths: one key for each file at fault."""
    if finding.offenders:
        return {_key(finding, place.source, moves) for place in finding.offenders}
    subject = (finding.subject or finding.path).replace(finding.path, moves.get(finding.path, finding.path))
    return {_key(finding, subject, moves)}


def _key(finding: Finding, subject: str, moves: Moves) -> _Key:
    target = finding.target or ""
    # The severity of a statement or of a missing path depends on its witness, which the two sides need not share.
    severity = "" if finding.judgement or finding.check is missing_path.CHECK else finding.severity
    return finding.code, severity, moves.get(target, target), moves.get(subject, subject)


def _edited(before: Snapshot, after: Snapshot, path: str, *, suspected: bool) -> bool:
    """Tell whether a file differs in more than line ends, which git may change on checkout.

    If neither side can be read, `suspected` decides.
    """
    contents: list[bytes | None] = []
    for side in (before, after):
        try:
            contents.append(side.source.read(path).replace(b"\r\n", b"\n"))
        except Unreadable:
            contents.append(None)
    return suspected if contents == [None, None] else contents[0] != contents[1]


class EarlierFailures:
    """Tells whether a statement that fails after a change had failed before it.

    A witness may make a finding of what was only doubtful before, and that is still nothing new.
    """

    def __init__(self, before: Snapshot, after: Snapshot, moves: Moves) -> None:
        self._before, self._after, self._moves = before, after, moves

    def includes(self, judgement: Judgement) -> bool:
        if judgement.statement.is_summary:
            return judgement.subject in self._before.tree
        if judgement.is_in_rule:
            return self._broke_earlier(judgement, self._before.declared.contracts.values())
        # Some statements fail only by what history shows, and the earlier state may have been judged without it.
        contract = self._before.declared.instructing(judgement.contract.path)
        if contract and self._broke_earlier(judgement, [contract]):
            return True
        then = self._failing_before.get(_statement_key(judgement), set())
        # A line that has only moved to another contract has left the one that it was in.
        return judgement.contract.path in then or bool(then - self._failing_after.get(_statement_key(judgement), set()))

    def _broke_earlier(self, judgement: Judgement, contracts: Iterable[Contract]) -> bool:
        """Tell whether earlier contracts had a line that was untrue. If it was true, their commit is its witness."""
        breakage, line = judgement.breakage, lines(judgement.contract.text)[judgement.statement.span.line - 1].strip()
        if breakage is None or breakage.is_uncommitted or breakage.witness == self._before.basis.commit:
            return False
        return any(line in contract.text for contract in contracts)

    @cached_property
    def _failing_before(self) -> dict[Hashable, set[str]]:
        return _contracts_by_failure(self._before, self._moves)

    @cached_property
    def _failing_after(self) -> dict[Hashable, set[str]]:
        return _contracts_by_failure(self._after, {})


def _contracts_by_failure(snapshot: Snapshot, moves: Moves) -> dict[Hashable, set[str]]:
    contracts: dict[Hashable, set[str]] = {}
    for judgement in snapshot.verdicts.settle():
        if judgement.is_lost_reference:
            path = judgement.contract.path
            contracts.setdefault(_statement_key(judgement), set()).add(moves.get(path, path))
    return contracts


def _statement_key(judgement: Judgement) -> Hashable:
    statement = judgement.statement
    is_drawn = statement.reference.form == "tree"
    return statement.kind, statement.path if is_drawn else statement.reference.written
