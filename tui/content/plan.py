"""The rows of a plan, and of the moves that are offered for a cycle."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.provenance import Provenance
from ...core.questions.diff.answer import DiffRow
from ...core.questions.plans.answer import CycleOffers, PlanAnswer
from ...core.questions.plans.offers import Offer
from ...core.questions.plans.steps import Move, Step, describe_step
from ...core.questions.plans.task import grouped_edits
from ...core.repository import paths
from ...core.text import count
from ..keymap import key_for
from ..page import Block, Page, Row, field, heading, para, section
from .impact import tests_row
from .names import glyph, tail


def plan_page(answer: PlanAnswer, *, is_whole: bool) -> Page:
    """List the steps and, if it `is_whole`, what they do and the work that they take."""
    detail = partial(_overview, answer, is_whole)
    rows = [
        Row(
            f"\0step{number}",
            ((f"{number} ", "muted"), (_brief(step), "inferred")),
            (),
            detail,
            _place_of(answer, step),
        )
        for number, step in enumerate(answer.trial.steps, 1)
    ]
    if not is_whole:
        return Page(rows, note="working…", title="Plan")
    for title, some in answer.sections.items():
        rows += section(title, (_effect_row(title, row) for row in some)) if not title.startswith("Edges") else ()
    rows += _work(answer)
    for title, some in answer.sections.items():
        rows += section(title, (_effect_row(title, row) for row in some)) if title.startswith("Edges") else ()
    return Page(rows, note=f"{key_for('explorer', 'copy')} copies", title="Plan")


def _brief(step: Step) -> str:
    if isinstance(step, Move):
        is_renamed = paths.name(step.source) != paths.name(step.target)
        target = paths.name(step.target) if is_renamed else f"{paths.name(paths.parent(step.target))}/"
        return f"{paths.name(step.source)} ⇒ {target}"
    return f"cut {paths.name(step.source)} → {paths.name(step.target)}"


def _place_of(answer: PlanAnswer, step: Step) -> str:
    path = step.target if isinstance(step, Move) else step.source
    return path if path in answer.trial.places.tree else ""


def _overview(answer: PlanAnswer, is_whole: bool) -> Iterator[Block]:
    copy, undo = key_for("explorer", "copy"), key_for("explorer", "undo")
    yield para("A plan: every pane shows the repository as it would be. No file is touched.", "strong")
    yield para()
    for number, step in enumerate(answer.trial.steps, 1):
        yield field(f"Step {number}", (describe_step(step), ""))
    yield from (para(), para(answer.summary)) if is_whole else ()
    yield from (para(), para(f"{copy} copies it as a task for an agent. {undo} undoes the last step.", "muted"))


def _effect_row(title: str, row: DiffRow) -> Row:
    path, _, line = row.place.rpartition(":")
    place = Provenance("discovered", path, int(line)) if line.isdigit() else None
    label = (*([glyph(row.mark)] if row.mark else []), (row.subject, ""), (f"  {row.said}", "muted"))
    said = [para(f"{title}: {row.subject}", "strong"), para(row.said)]
    is_gone = title.startswith(("Resolved", "Edges removed"))
    return Row(f"{title}{row}", label, (), lambda: said, place=None if is_gone else place)


def _work(answer: PlanAnswer) -> Iterator[Row]:
    def placed(said: str, place: Provenance, aside: str = "") -> Row:
        there = Provenance(place.kind, answer.trial.places.home(place.source), place.line, place.detail)
        label = ((" ", ""), (f"{tail(there.source)}:{there.line}" if there.line else tail(there.source), ""))
        return Row(
            f"{said}{place.place}", label, ((aside, "muted"),), lambda: [para(said, "strong")], there.source, there
        )

    yield from section(
        "Contract lines to correct", (placed(one.said, one.place, one.place.detail) for one in answer.contract_edits)
    )
    edits = grouped_edits(answer.edits).items()
    rows = (placed(said, place, paths.name(place.detail)) for said, some in edits for place in some)
    yield from section("Imports to change", rows)
    if answer.caveats:
        yield heading("What imports cannot foretell", aside=f"{len(answer.caveats):,}")
    for said, places in answer.caveats:
        yield Row(said, (glyph("doubtful"), (said.replace("`", ""), "")), (), partial(_said, said))
        yield from (placed(said, place) for place in places)
    yield from [tests_row(answer.impact)] if answer.impact.tests else ()


def _said(text: str) -> Sequence[Block]:
    return [para(text)]


def offer_rows(offers: CycleOffers) -> list[Row]:
    """List the moves that are offered for a cycle, and last the cut that ends it."""
    cycle, to_cut = offers.cycle, len(offers.cycle.imports)
    rows = [heading("To try" if offers.offers else "No move shrinks it", "accent", "to cut · rewrites")]
    for offer in offers.offers:
        first, *others = offer.moves
        label = f"{len(offer.moves)} of these together" if others else _brief(first)
        aside = (
            (f"{to_cut:,} → {offer.to_cut:,}", "warning" if offer.members else "added"),
            (f" · {offer.rewrites:,}", "muted"),
        )
        rows.append(Row(repr(offer), ((" ", ""), (label, "")), aside, partial(_offer, offers, offer), item=offer))
    if to_cut:
        said = f"{key_for('list', 'follow')} adds these cuts to the plan. They are listed below."
        label = ((" ", ""), (f"cut {count(to_cut, 'import')}", ""))
        rows.append(
            Row(
                "\0cut",
                label,
                ((f"{to_cut:,} → 0", "added"), (f" · {to_cut:,}", "muted")),
                partial(_said, said),
                item=cycle,
            )
        )
    return rows


def _offer(offers: CycleOffers, offer: Offer) -> Iterator[Block]:
    yield from (para(f"Move {move.source} to {move.target}", "strong") for move in offer.moves)
    yield from (para(), field("Now", (offers.describe(), "")), field("Then", (f"It {offer.describe()}", "")), para())
    yield para(f"{key_for('list', 'follow')} adds it to the plan, and no file is touched.", "muted")
    yield para("It is chosen by imports alone. Whether it belongs there is for you to judge.", "muted")
