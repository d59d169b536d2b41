"""Gathering the suggestions, ranking them, and checking each before it is shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from ...errors import Unreadable
from ...findings.registry import suggest_fixes
from ...provenance import Provenance
from ...snapshot import Snapshot
from ...statements.edit_values import Edit
from ...statements.suggestion import Suggestion
from ..edits.batches import BatchOutcome, result_alone, try_out
from ..edits.draft import Draft, PasteOnly
from ..edits.operations import text_to_paste
from ..proposals.audit import suggest_proposals
from .contracts import missing_contracts
from .first_contract import first_contract
from .links import missing_links
from .owners import unknown_owners

Producer = Callable[[Snapshot], Iterable[Suggestion]]
"""A source of suggestions. One that gives no `edit` sets `text` and `why_paste_only` itself."""

MAIN_PRODUCERS: tuple[Producer, ...] = (
    lambda snapshot: suggest_fixes(snapshot, snapshot.findings),
    suggest_proposals,
    first_contract,
    missing_links,
)
OPTIONAL_PRODUCERS: tuple[Producer, ...] = (missing_contracts, unknown_owners)
"""These give only optional suggestions, so the others can be counted without them."""
PRODUCERS = (*MAIN_PRODUCERS, *OPTIONAL_PRODUCERS)
QUEUE_LIMIT = 60


def suggest(
    snapshot: Snapshot, limit: int | None = QUEUE_LIMIT, producers: Sequence[Producer] = PRODUCERS
) -> list[Suggestion]:
    """Return the suggestions grouped by file, the most pressing first.

    Groups past `limit` suggestions wait until earlier ones are cleared.
    """
    return front(snapshot, candidates(snapshot, producers), limit)[0]


def front(
    snapshot: Snapshot, groups: Sequence[Sequence[Suggestion]], limit: int | None
) -> tuple[list[Suggestion], int]:
    """Return the leading groups, checked, and how many suggestions wait behind them."""
    queue: list[Suggestion] = []
    waiting = sum(map(len, groups))
    for group in groups:
        room = len(group) if limit is None else limit - len(queue)
        # A group is split only if leaving it out would leave most of the queue empty.
        if len(group) > room and room <= len(queue):
            break
        queue += checked(snapshot, group[:room])
        waiting -= len(group[:room])
    return queue, waiting


def candidates(snapshot: Snapshot, producers: Sequence[Producer] = PRODUCERS) -> list[list[Suggestion]]:
    """Return every file's suggestions, ranked. Its optional ones are a group of their own, behind all others.

    None may be shown or applied until it is `checked`, which is the costly part.
    """
    groups: dict[tuple[str, bool], dict[str, Suggestion]] = defaultdict(dict)
    for produce in producers:
        for produced in produce(snapshot):
            # An edit is shown among the lines around it, so a private file gets none.
            if produced.path in snapshot.tree.files and snapshot.privacy.reason(produced.path):
                continue
            contract = snapshot.declared.contracts.get(produced.path)
            name = produced.known_as or (contract.placement.name_at() if contract else produced.path)
            suggestion = produced if name == produced.path else replace(produced, known_as=name)
            if snapshot.declared.origins.is_ours(suggestion.path) and not snapshot.decisions.rejects(suggestion.id):
                groups[suggestion.path, suggestion.is_optional].setdefault(suggestion.id, suggestion)
    ranked = [sorted(group.values(), key=_rank) for group in groups.values()]
    return sorted(ranked, key=lambda group: _rank(group[0]))


def checked(snapshot: Snapshot, group: Sequence[Suggestion]) -> list[Suggestion]:
    """Return one file's suggestions, keeping the points whose citations resolve, with each edit tried out."""
    try:
        draft = Draft.read(snapshot, group[0].path)
    except PasteOnly:
        return []
    if draft.saved is None:
        # The contract has gone since the scan, or is yet to be made.
        group = [suggestion for suggestion in group if suggestion.path not in snapshot.tree]
    citations = _Citations(snapshot)
    cited = (
        replace(
            suggestion,
            case_for=tuple(point for point in suggestion.case_for if citations.resolves(point.citation)),
            case_against=tuple(point for point in suggestion.case_against if citations.resolves(point.citation)),
        )
        for suggestion in group
    )
    return _tried(draft, [suggestion for suggestion in cited if suggestion.case_for])


def _rank(suggestion: Suggestion) -> tuple[bool, int, int, str, str, str]:
    urgency, evidence = suggestion.weight
    return suggestion.is_optional, -urgency, -evidence, suggestion.path, suggestion.target or "", suggestion.id


def _tried(draft: Draft, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Try the suggestions' edits on the file, and leave out those that it says already."""
    by_id = {suggestion.id: suggestion for suggestion in suggestions}
    edits = {id: suggestion.edit for id, suggestion in by_id.items() if suggestion.edit}
    for outcome in try_out(edits, draft):
        ids, result = outcome
        for id in ids:
            if isinstance(result, PasteOnly):
                paste = text_to_paste(edits[id], draft)
                by_id[id] = replace(by_id[id], edit=None, text=paste, why_paste_only=str(result))
            elif result.draft.saved == draft.saved:
                del by_id[id]
            else:
                text = result.paste if len(ids) == 1 else cache(partial(_text_alone, edits[id], draft, outcome))
                by_id[id] = replace(by_id[id], text=text)
    return list(by_id.values())


def _text_alone(edit: Edit, draft: Draft, together: BatchOutcome) -> str:
    try:
        return result_alone(edit, draft, together).paste
    except PasteOnly:
        return text_to_paste(edit, draft)


class _Citations:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._lengths: dict[str, int] = {}

    def resolves(self, citation: Provenance) -> bool:
        path = citation.source
        if citation.line is None:
            return path in self._snapshot.tree
        if path not in self._lengths:
            try:
                self._lengths[path] = len(self._snapshot.source.read(path).splitlines())
            except Unreadable:
                self._lengths[path] = 0
        return 1 <= citation.line <= self._lengths[path]
