"""Notes and deliverables in a slice and a skeleton: what each says in short, and what it may not come without."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ...declared.notes.note import GROUNDS, Note
from ...documents.writing import code_span
from ...repository import paths
from ...snapshot import Snapshot
from .links import cite
from .tools import SliceReader

_MOST_CODE_PATHS = 25


def digest(note: Note) -> str:
    """Return a note's title, summary and rules."""
    rules = [f"[!{rule.kind}] {rule.text}" for rule in note.rules]
    summary = [note.summary] if all(note.summary != rule.text for rule in note.rules) else []
    return "".join(f"{row}\n" for row in (note.title, *summary, *rules) if row)


def grounds(snapshot: Snapshot, reader: SliceReader, path: str) -> list[str]:
    note = snapshot.declared.notes.get(path)
    targets = (relation.target for relation in note.related(*GROUNDS)) if note else ()
    return [target for target in targets if target and not reader.refusal(target)]


def concerning(snapshot: Snapshot, focus: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the notes that rest on the focus, are used in it or are needed by it, each with the reason."""
    notes = snapshot.declared.notes
    for place in (place for place in focus if place != paths.ROOT):
        for note in notes.values():
            for relation in note.related(*GROUNDS, "used in"):
                target = relation.target
                if target and target not in notes and (paths.holds(place, target) or paths.holds(target, place)):
                    yield note.path, f"{relation.kind} {target}"
        deliverable = snapshot.declared.deliverables.get(place)
        for need in deliverable.needs if deliverable else ():
            if need.target and need.target in notes:
                yield need.target, f"{place} needs it"


def code_of(snapshot: Snapshot, reader: SliceReader, selected: Sequence[str]) -> list[str]:
    """Return what the `code_paths` of the selected deliverables match."""
    deliverables = filter(None, map(snapshot.declared.deliverables.get, selected))
    matches = (named.target for deliverable in deliverables for named in deliverable.code)
    return list(islice((path for path in matches if not reader.refusal(path)), _MOST_CODE_PATHS))


def callout_lines(note: Note) -> list[str]:
    """Return a line for each of a note's callouts, with the rules first."""
    callouts = sorted(note.callouts, key=lambda callout: callout.kind == "summary")
    return [
        f"- {callout.kind.capitalize()} {cite(callout.provenance)}: {code_span(callout.text)}\n" for callout in callouts
    ]


def relation_lines(note: Note, reader: SliceReader) -> list[str]:
    """Return a line for each of a note's relations that is not in the graph."""
    edges = {relation.provenance for relation in note.graph_relations}
    return [
        f"- {relation.kind.capitalize()} {code_span(relation.target or relation.written)}"
        f"{' (missing)' if relation.missing else ''} {cite(relation.provenance)}"
        f"{f': {code_span(relation.why)}' if relation.why else ''}\n"
        for relation in note.relations
        if relation.provenance not in edges and not (relation.target and reader.refusal(relation.target))
    ]
