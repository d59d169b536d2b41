"""Carrying out many edits to one file in few readings of it.

Reading a contract back costs as much as the contract is long. So edits of one kind are made together and read back
once, and a batch that fails is halved until the edits at fault stand alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args

from ..checks.fixes import Edit
from .draft import Draft, EditResult, PasteOnly
from .operations import carry_out_together, is_batched, is_needed

Edits = Mapping[str, Edit]
"""Edits by the id of their suggestion."""


class BatchOutcome(NamedTuple):
    ids: tuple[str, ...]
    result: EditResult | PasteOnly


def carry_out_in_turn(edits: Edits, draft: Draft) -> Iterator[BatchOutcome]:
    """Make each batch on the draft that the one before it left."""
    return _carry_out(edits, draft, is_cumulative=True)


def try_out(edits: Edits, draft: Draft) -> Iterator[BatchOutcome]:
    """Make each batch on the same draft."""
    return _carry_out(edits, draft, is_cumulative=False)


def _carry_out(edits: Edits, draft: Draft, *, is_cumulative: bool) -> Iterator[BatchOutcome]:
    for batch in _batches(edits):
        needed: list[str] = []
        for id in batch:
            try:
                if is_needed(edits[id], draft):
                    needed.append(id)
                else:
                    yield BatchOutcome((id,), EditResult(draft, ""))
            except PasteOnly as why:
                yield BatchOutcome((id,), why)
        waiting = [tuple(needed)] if needed else []
        while waiting:
            ids = waiting.pop()
            try:
                done = carry_out_together([edits[id] for id in ids], draft)
            except PasteOnly as why:
                if len(ids) == 1:
                    yield BatchOutcome(ids, why)
                else:
                    waiting += [ids[len(ids) // 2 :], ids[: len(ids) // 2]]
                continue
            yield BatchOutcome(ids, done)
            if is_cumulative:
                draft = done.draft


def _batches(edits: Edits) -> Iterator[list[str]]:
    by_kind: dict[type, list[str]] = defaultdict(list)
    for id, edit in edits.items():
        by_kind[type(edit)].append(id)
    for kind in get_args(Edit):
        yield [id for id in by_kind[kind] if is_batched(edits[id])]
        yield from ([id] for id in by_kind[kind] if not is_batched(edits[id]))
