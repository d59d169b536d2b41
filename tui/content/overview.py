"""What is known of the selected path, shown while the tree has the cursor."""

from collections.abc import Iterator

from ...core.provenance import Provenance
from ...core.questions.overview import Counts, OverviewAnswer, OverviewRequest, ask_overview
from ...core.questions.tree import Defined
from ...core.questions.uses import UsesRequest, ask_uses
from ...core.repository import paths
from ...core.text import count
from ..keymap import key_for, pane_key
from ..page import Block, ByRoom, Excerpt, FileView, Span, clipped_field, field, para
from ..view import View
from .activity import activity_fields
from .layers import layer_blocks
from .names import marked
from .uses import named_in

_MOST_RULES = 24
_MOST_NAMES = 8
_MOST_LEADING = 4


def overview(view: View, path: str) -> Iterator[Block]:
    snapshot = view.snapshot
    if path in snapshot.tree.files and path not in snapshot.code.files:
        if path in snapshot.declared.notes:
            yield para(f"This is a note. {key_for('explorer', 'claim')} shows its case.", "muted")
        yield from activity_fields(view, path)
        return
    if not snapshot.tree.files:
        yield para("This directory is empty, or all of it is ignored. Try `driftmap DIR` or `driftmap demo`.")
        return
    answer = ask_overview(snapshot, OverviewRequest(path))
    yield from _identity(answer)
    yield from _broken(view, path)
    if path == paths.ROOT:
        yield from _next_steps(view)
    if answer.parts:
        yield from layer_blocks(answer.parts, as_table=path == paths.ROOT)
    yield from activity_fields(view, path)
    yield _contents(answer)
    yield from _rules(answer)
    yield from _outside(answer)


def definition_overview(view: View, defined: Defined) -> Iterator[Block]:
    """Yield a definition in its file, under one line that names the statements about it."""
    if statements := named_in(view, ask_uses(view.snapshot, UsesRequest(defined))):
        places = (((f"{one.provenance.place} ", "declared"), (f"{one.verdict}  ", "muted")) for one in statements)
        yield clipped_field("Named in", *(span for place in places for span in place))
    yield FileView(defined.path, defined.first_line, defined.end_line)


def _identity(answer: OverviewAnswer) -> Iterator[Block]:
    path = answer.path
    if not answer.is_file and path != paths.ROOT:
        yield para(path, "strong")
    if (boundary := answer.boundary) and path != paths.ROOT:
        name, origin = f"{boundary.name}, " if boundary.name != paths.name(path) else "", boundary.provenance
        yield field("Boundary", marked(origin.kind), (f" {name}by {paths.name(origin.source)}", "muted"))
    if deliverable := answer.deliverable:
        yield field("Delivers", (deliverable.id, "declared"), (f" {deliverable.name}", ""))
        yield from (field("Code", (glob, ""), _from(where, path)) for glob, where in deliverable.code_paths)
        yield from (field("Check", (check, "")) for check in deliverable.checks)


def _broken(view: View, path: str) -> Iterator[Block]:
    titles = view.drift.problems_by_title
    lines = [((f"{number:,}× ", "broken"), (title, "")) for title, number in titles[:_MOST_LEADING]]
    if more := sum(number for _, number in titles[_MOST_LEADING:]):
        lines.append(((f"and {more:,} more", "muted"), ("", "")))
    if lines:
        rest = sum(number for _, number in titles[1:])
        yield ByRoom(
            [field("" if place else "Broken", *line) for place, line in enumerate(lines)],
            [clipped_field("Broken", *lines[0], (f", and {rest:,} more" if rest else "", "muted"))],
        )
    elif path == paths.ROOT and not view.snapshot.declared.contracts:
        yield field("Drift", ("none is possible yet, as there is no AGENTS.md", "muted"))
    elif path == paths.ROOT:
        yield field("Drift", ("no error or warning", "holds") if view.proof else ("checking…", "muted"))


def _next_steps(view: View) -> Iterator[Block]:
    """Yield the few keys that are of most use now, the most pressing first."""
    steps: list[tuple[str, str]] = []
    if proposed := view.queue.proposed if view.proof else 0:
        steps.append((pane_key("queue"), f"decide on {count(proposed, 'proposal')}"))
    if view.drift.problems:
        steps.append((pane_key("drift"), "mend what is broken"))
    elif not view.snapshot.declared.contracts:
        if view.proof and view.queue.has_first_contract:
            steps.append((pane_key("queue"), "draft a first AGENTS.md"))
    elif not proposed:
        steps.append((pane_key("contract"), "see what was checked"))
    steps.append((key_for("explorer", "map"), "map the parts"))
    if view.snapshot.basis.commit:
        steps.append((pane_key("changes"), "see the change" if view.compared else "review a branch"))
    yield clipped_field("Next", *(span for key, words in steps[:3] for span in ((key, "key"), (f" {words}   ", ""))))


def _contents(answer: OverviewAnswer) -> Block:
    counts = (*answer.languages, *answer.not_main)
    if answer.is_file:
        return field("File", (", ".join(word for word, _ in counts), ""))
    parts = ", ".join(f"{number:,} {word}" for word, number in counts)
    return field("Holds", (count(answer.files, "file"), ""), (f": {parts}" if parts else "", "muted"))


def _rules(answer: OverviewAnswer) -> Iterator[Block]:
    path, contract = answer.path, answer.contract
    if not contract:
        yield field("Contract", ("none", "muted"))
    elif contract.directory == path:
        yield field("Contract", (paths.name(contract.path), "declared"), (" (see Contract)", "muted"))
    else:
        yield field("Contract", (contract.path, "declared"), (" inherited", "muted"))
    for owner in answer.owners:
        yield field("Owner", (owner.name, "declared"), _from(owner.provenance, path))
    for reading, provenance in answer.rules[:_MOST_RULES]:
        yield field("Rule", (reading, "declared"), _from(provenance, path))
    if answer.memory:
        yield field("Memory", marked("memory"), _from(answer.memory, path))


def _outside(answer: OverviewAnswer) -> Iterator[Block]:
    if answer.packages:
        yield field("Packages", *_tally(answer.packages))
    if answer.unknowns:
        yield field("Unknowns", (f"{len(answer.unknowns):,}", "warning"), (" (see Gaps)", "muted"))
    if answer.unknowns and answer.is_file:
        yield Excerpt(answer.unknowns)


def _tally(counts: Counts) -> Iterator[Span]:
    for name, number in counts[:_MOST_NAMES]:
        yield from ((name, "discovered"), (f"×{number:,}  ", "muted"))
    if len(counts) > _MOST_NAMES:
        yield f"and {len(counts) - _MOST_NAMES:,} more", "muted"


def _from(provenance: Provenance, selection: str) -> Span:
    local = paths.parent(provenance.source) == selection
    return f" {paths.name(provenance.place) if local else provenance.place}", "muted"
