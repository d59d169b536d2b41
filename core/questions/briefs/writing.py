"""Fitting the evidence about one contract into a budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from ...errors import DriftmapError
from ...snapshot import Snapshot
from ...text import count
from .data import block, inert, line_ranges
from .evidence import Evidence
from .pieces import EvidencePiece, FileVersions
from .stakes import AT_STAKE, WORTH_A_BRIEF, offer_pieces, strongest
from .task import write_form, write_task

_SMALLEST_BUDGET = 1500
_LONGEST_PART = 25
"""A long contract is cut at its headings, and after this many lines."""
_CONTRACT_SHARE, _AUDITED_CONTRACT_SHARE, _LEADS_SHARE, _PATHS_SHARE = 0.6, 0.85, 0.25, 0.25
"""The most that each part takes of the room that is left when its turn comes."""
_FRAME_TOKENS = 280
"""Room for the lines that begin and end the blocks, and for saying what was left out."""


@dataclass(frozen=True)
class Brief:
    contract: str
    directory: str
    """The directory that the contract governs."""
    base: str | None
    """The commit that the change starts from, or None for an audit."""
    task: str
    data: str
    form: str
    count: Callable[[str], int]
    at_stake: Sequence[int]
    left_out: Sequence[str]
    """What was left out, a sentence each."""
    is_complete: bool
    """Whether it left out nothing that is at stake, so that a reply to it counts as a review."""
    is_part: bool
    """Whether it asks about some lines only."""
    is_completion: bool
    """Whether it also asks for what a first draft lacks."""
    files: Sequence[str]
    """The files of which it quotes a piece."""

    @property
    def text(self) -> str:
        return f"{self.task}\n\n{self.data}\n\n{self.form}\n"

    @cached_property
    def tokens(self) -> int:
        return self.count(self.text)


class _Room:
    def __init__(self, tokens: int, count: Callable[[str], int]) -> None:
        self.tokens, self._count = tokens, count

    def take(self, text: str, keeping: float = 0) -> bool:
        """Use the room for some rows if they fit, with `keeping` tokens to spare."""
        if fits := (cost := self._count(f"{text}\n")) <= self.tokens - keeping:
            self.tokens -= cost
        return fits

    def take_some(self, rows: Iterable[str], share: float) -> list[str]:
        """Return the first rows that fit in a share of the room."""
        keeping, taken = self.tokens * (1 - share), list[str]()
        for row in rows:
            if not self.take(row, keeping):
                break
            taken.append(row)
        return taken


def write_brief(snapshot: Snapshot, evidence: Evidence, budget: int, count_tokens: Callable[[str], int]) -> Brief:
    """Raises `DriftmapError` if the budget cannot hold even the task."""
    if budget < _SMALLEST_BUDGET:
        raise DriftmapError(f"A brief needs a budget of at least {_SMALLEST_BUDGET:,} tokens.")
    allowed = budget
    while (brief := _write(snapshot, evidence, allowed, count_tokens)).tokens > budget:
        allowed -= brief.tokens - budget + 20
        if allowed < 0:
            raise DriftmapError(f"The brief for {brief.contract} needs a budget of at least {brief.tokens:,} tokens.")
    return brief


def _write(snapshot: Snapshot, evidence: Evidence, budget: int, count_tokens: Callable[[str], int]) -> Brief:
    path, is_change = evidence.contract.path, evidence.base is not None
    is_part = evidence.is_partial and not is_change
    enforced = sorted({rule.provenance.line or 1 for rule in snapshot.rules.of(path) if rule.reading})

    def form(is_complete: bool) -> str:
        envelope = {"base": evidence.base, "head": snapshot.history.tip, "reviewed": [path] if is_complete else []}
        return write_form(
            path, {key: value for key, value in envelope.items() if value is not None}, None if is_part else enforced
        )

    task = write_task(path, is_change=is_change, is_part=is_part, is_completion=evidence.is_completion)
    room = _Room(budget - count_tokens(task + form(True)) - _FRAME_TOKENS, count_tokens)
    shown = _choose_lines(evidence, room)
    leads = room.take_some(
        (inert(f"Line {one.line}: {one.text}", 1000) for one in evidence.leads if one.line in shown), _LEADS_SHARE
    )
    listed = room.take_some((inert(row, 2000) for row in evidence.paths), _PATHS_SHARE)
    pieces = _choose_pieces(evidence, shown, room)
    borne = strongest(
        [*list(evidence.paths.values())[: len(listed)], *(evidence.pieces.get(one, {}) for one in pieces)]
    )
    unseen = [line for line in evidence.at_stake if line not in shown]
    unproven = {line for line in evidence.needs_evidence & shown if borne.get(line, 0) < WORTH_A_BRIEF}
    left_out = [
        *(
            [f"Lines {line_ranges(set(range(1, len(evidence.lines) + 1)) - shown)} of the contract."]
            if len(shown) < len(evidence.lines)
            else []
        ),
        *([f"The evidence about lines {line_ranges(unproven)}."] if unproven else []),
        *_counted(len(evidence.leads) - len(leads), "lead"),
        *_counted(len(evidence.paths) - len(listed), "changed path" if is_change else "folder's listing"),
        *_counted(len(evidence.pieces.keys() - pieces), f"piece of {'the change' if is_change else 'code'}"),
        *evidence.unsent,
    ]
    blocks = {
        "CONTRACT": list(_contract_rows(evidence, shown)),
        "LEADS": leads,
        "FILES": listed,
        "CHANGE" if is_change else "CODE": list(_piece_rows(pieces)),
        "LEFT OUT": left_out,
    }
    is_complete = not (unseen or unproven or evidence.is_partial)
    data = "\n\n".join(block(name, rows) for name, rows in blocks.items() if rows)
    files = sorted({piece.path for piece in pieces})
    return Brief(
        path,
        evidence.contract.directory,
        evidence.base,
        task,
        data,
        form(is_complete),
        count_tokens,
        evidence.at_stake,
        left_out,
        is_complete,
        is_part,
        evidence.is_completion,
        files,
    )


def _choose_lines(evidence: Evidence, room: _Room) -> set[int]:
    """Take the whole contract if it fits, and else the parts that are most at stake."""
    numbers, share = range(1, len(evidence.lines) + 1), _CONTRACT_SHARE
    if evidence.base is None and not evidence.is_partial:
        share = _AUDITED_CONTRACT_SHARE
    keeping = room.tokens * (1 - share)
    if room.take("\n".join(_contract_rows(evidence, numbers)), keeping):
        return set(numbers)
    starts = sorted({1, *(passage.line for passage in evidence.contract.reading.passages if passage.kind == "heading")})
    parts = [
        range(start, min(start + _LONGEST_PART, end))
        for first, end in pairwise([*starts, numbers.stop])
        for start in range(first, end, _LONGEST_PART)
    ]
    parts.sort(key=lambda part: -max(evidence.strengths.get(line, 0) for line in part))
    shown: set[int] = set()
    for part in parts:
        strongest_line = max(part, key=lambda line: evidence.strengths.get(line, 0))
        # Where a whole part is too long, its one line that is most at stake may still fit.
        for lines in (part, [strongest_line] if evidence.strengths.get(strongest_line, 0) >= AT_STAKE else []):
            if lines and room.take("\n".join([*_contract_rows(evidence, lines), "…"]), keeping):
                shown.update(lines)
                break
    return shown


def _choose_pieces(evidence: Evidence, shown: set[int], room: _Room) -> list[EvidencePiece]:
    taken: list[EvidencePiece] = []

    def is_taken(piece: EvidencePiece) -> bool:
        title = "" if any(other.versions is piece.versions for other in taken) else f"{piece.versions.title}\n"
        # Counting is skipped for a piece that cannot fit, as most cannot once the room is nearly used.
        if fits := piece.size < 6 * room.tokens and room.take(title + piece.text):
            taken.append(piece)
        return fits

    for piece in evidence.first_pieces:
        is_taken(piece)
    bearings = {
        piece: on if on.keys() <= shown else {line: on[line] for line in on.keys() & shown}
        for piece, on in evidence.pieces.items()
    }
    offer_pieces(bearings, is_taken)
    return taken


def _contract_rows(evidence: Evidence, numbers: Iterable[int]) -> Iterator[str]:
    for last, number in pairwise([None, *sorted(numbers)]):
        assert number
        if last and number > last + 1:
            yield "…"
        if line := evidence.lines[number - 1].rstrip():
            yield inert(f"{number}|{line}")


def _piece_rows(pieces: Sequence[EvidencePiece]) -> Iterator[str]:
    """Yield the pieces by file, the most useful file first, and within a file in its own order."""
    ranks: dict[FileVersions, int] = {}
    for piece in pieces:
        ranks.setdefault(piece.versions, len(ranks))
    ordered = sorted(pieces, key=lambda piece: (ranks[piece.versions], piece.order))
    for versions, own in groupby(ordered, key=lambda piece: piece.versions):
        yield from (versions.title, *(piece.text for piece in own))


def _counted(number: int, noun: str) -> list[str]:
    first, _, rest = noun.partition(" of ")
    return [f"{count(number, first)}{f' of {rest}' if rest else ''}."] if number else []
