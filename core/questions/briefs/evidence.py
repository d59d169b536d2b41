"""Gathering and weighing the evidence about one contract, before any budget cuts it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...declared.contracts.contract import Contract
from ...findings.check import Finding
from ...fixes.suggestions.first_contract import is_first_draft
from ...repository import paths
from ...repository.history import CommitFiles
from ...repository.source import DOCUMENT_LIMIT, read_code_or_nothing
from ...snapshot import Snapshot
from ...statements.suggestion import Suggestion
from ...text import count
from .change import FileChanges, changes_since, is_evidence, lines_written_since
from .data import line_ranges
from .guides import guide_pieces
from .leads import Lead, Leads, is_caused_by
from .pieces import EvidencePiece, pieces_of_change, pieces_of_file
from .stakes import AT_STAKE, PROVEN, WORTH_A_BRIEF, Bearing, Stakes, strongest
from .terms import Rarity

_MOST_NAMED_FILES = 120
_MOST_LISTED = 40


@dataclass(frozen=True)
class Evidence:
    contract: Contract
    lines: Sequence[str]
    base: str | None
    """The commit that the change starts from, or None for an audit."""
    strengths: Mapping[int, float]
    """How strongly the evidence bears on each line."""
    at_stake: Sequence[int]
    leads: Sequence[Lead]
    paths: Mapping[str, Bearing]
    """Rows about whole files and folders, each with the lines that it bears on, the most useful first."""
    pieces: Mapping[EvidencePiece, Bearing]
    first_pieces: Sequence[EvidencePiece] = ()
    """Those that broke the statements among the leads, and those that a first draft is completed from."""
    needs_evidence: frozenset[int] = frozenset()
    """The lines that only some piece or path puts at stake, so that a brief must have it."""
    unsent: Sequence[str] = ()
    """What no budget would have let in, a sentence each."""
    is_partial: bool = False
    """Whether it is about some lines only, or about only a part of what has changed since the last review."""
    is_completion: bool = False


class Gatherer:
    """Gathers for many contracts of one snapshot, and compares it with each base only once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._leads = snapshot, Leads(snapshot)
        self._changes: dict[str, tuple[FileChanges, list[EvidencePiece]]] = {}

    def for_change(self, contract: Contract, base: CommitFiles) -> Evidence | None:
        """Return None if the change puts none of a contract's lines at stake."""
        if base.commit not in self._changes:
            changes = changes_since(self._snapshot, base)
            self._changes[base.commit] = changes, [one for file in changes.files for one in pieces_of_change(file)]
        changes, pieces = self._changes[base.commit]
        written = lines_written_since(base, contract)
        if not (changes.files or written):
            return None
        stakes = Stakes(self._snapshot, contract, self._rarity)
        leads = [
            lead
            for lead in self._leads.in_contract(contract)
            if lead.line in written or is_caused_by(lead, changes.files)
        ]
        leads += (
            [Lead(min(written), f"New or reworded, so check them too: lines {line_ranges(written)}.")]
            if written
            else []
        )
        weighed = {piece: stakes.of_piece(piece) for piece in pieces}
        listed = {file.event: stakes.of_file(file) for file in changes.files if file.old_path != file.new_path}
        given = dict.fromkeys(written, AT_STAKE) | {lead.line: PROVEN for lead in leads}
        strengths = strongest([*weighed.values(), *listed.values(), given])
        least = AT_STAKE if max(strengths.values(), default=0) >= AT_STAKE else WORTH_A_BRIEF
        at_stake = sorted(number for number, strength in strengths.items() if strength >= least)
        if not at_stake:
            return None
        if written:
            weighed |= self._weighed(stakes, self._named(contract, written, is_whole=False)[0], written)
        unsent = (
            f"{count(changes.withheld, 'changed file')}, as private." if changes.withheld else "",
            f"The text of {count(changes.unread, 'changed file')}, past the most that are read."
            if changes.unread
            else "",
        )
        return Evidence(
            contract,
            stakes.lines,
            base.commit,
            strengths,
            at_stake,
            [*leads, *self._leads.unread_rules(contract)],
            dict(sorted(listed.items(), key=lambda pair: -max(pair[1].values(), default=0))),
            weighed,
            needs_evidence=frozenset(at_stake).difference(given),
            unsent=list(filter(None, unsent)),
            is_partial=bool(changes.unread) or self._skips_commits(contract, base),
        )

    def for_audit(self, contract: Contract, about: Sequence[Finding | Suggestion] = ()) -> Evidence:
        """Gather for every line, or else only for those that some findings and suggestions are about."""
        stakes = Stakes(self._snapshot, contract, self._rarity)
        if about:
            leads = [lead for subject in about for lead in self._leads.about(subject)]
            at_stake = sorted({lead.line for lead in leads})
        else:
            leads = [*self._leads.in_contract(contract), *self._leads.unread_rules(contract)]
            at_stake = [number for number, line in enumerate(stakes.lines, 1) if line.strip()]
        files, folders = self._named(contract, set(at_stake), about, is_whole=not about)
        is_completion = not about and is_first_draft(contract)
        guides = guide_pieces(self._snapshot) if is_completion else []
        for piece in guides:
            files.pop(piece.path, None)
        weighed = self._weighed(stakes, files, set(at_stake))
        return Evidence(
            contract,
            stakes.lines,
            None,
            strongest([*weighed.values(), {lead.line: PROVEN for lead in leads}]),
            at_stake,
            leads,
            {self._listing(folder): {} for folder in folders},
            weighed,
            [*self._leads.breaking_pieces(leads), *guides],
            is_partial=bool(about),
            is_completion=is_completion,
        )

    @cached_property
    def _rarity(self) -> Rarity:
        return Rarity(self._snapshot)

    def _skips_commits(self, contract: Contract, base: CommitFiles) -> bool:
        """Tell whether a change starts after the contract's last review, so that some commits lie in neither."""
        history, last = self._snapshot.history, self._snapshot.proposals.reviewed.get(contract.path)
        reviewed = history.files_at(last) if last and last != base.commit else None
        return reviewed is not None and history.common_ancestor(base.commit, reviewed.commit) != base.commit

    def _named(
        self, contract: Contract, wanted: set[int], about: Sequence[Finding | Suggestion] = (), *, is_whole: bool
    ) -> tuple[dict[str, set[int]], list[str]]:
        """Return the files that some lines name or rest on, each with the lines that bear them out, and the folders."""
        snapshot, tree = self._snapshot, self._snapshot.tree
        own = [one for one in snapshot.verdicts.settle() if one.contract.path == contract.path and one.line in wanted]
        places = [(one.source, one.line) for found in snapshot.verdicts.evidence_for(own).values() for one in found]
        places += ((one.statement.target or "", None) for one in own)
        places += ((one.breakage.was_at, None) for one in own if one.breakage)
        points = (point for one in about if isinstance(one, Suggestion) for point in (*one.case_for, *one.case_against))
        places += ((point.citation.source, point.citation.line) for point in points)
        if is_whole:
            beside = [path for path in tree.children(contract.directory) if path in tree.files]
            code = (path for path in tree.files_under(contract.directory) if path in snapshot.code.files)
            used = sorted(code, key=lambda path: (snapshot.code.is_test(path), -len(snapshot.code.imports_into(path))))
            places += ((path, None) for path in (contract.directory, *beside, *used[:_MOST_NAMED_FILES]))
        files: dict[str, set[int]] = defaultdict(set)
        for path, line in places:
            if path in tree.files and (path in files or len(files) < _MOST_NAMED_FILES) and is_evidence(snapshot, path):
                files[path].update([line] if line else ())
        return files, list(dict.fromkeys(path for path, _ in places if path in tree.directories))

    def _weighed(self, stakes: Stakes, files: Mapping[str, set[int]], wanted: set[int]) -> dict[EvidencePiece, Bearing]:
        """Return the pieces of some files, as they are now, that bear on some lines."""
        weighed: dict[EvidencePiece, Bearing] = {}
        for path, definitions in files.items():
            data = read_code_or_nothing(self._snapshot.privacy, path)[:DOCUMENT_LIMIT]
            for piece in pieces_of_file(path, data.decode(errors="replace"), definitions):
                bearing = {line: strength for line, strength in stakes.of_piece(piece).items() if line in wanted}
                if piece.is_definition or any(bearing.values()):
                    weighed[piece] = bearing
        return weighed

    def _listing(self, folder: str) -> str:
        tree = self._snapshot.tree
        entries = [child for child in tree.children(folder) if not self._snapshot.privacy.mark_on(child)]
        names = [paths.name(entry) if entry in tree.files else f"{paths.name(entry)}/" for entry in entries]
        more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
        return f"{folder}/ holds: {' '.join(names[:_MOST_LISTED])}{more}"
