import os
import shlex
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
from rich.text import Text

from ...core.errors import DriftmapError
from ...core.provenance import Provenance
from ...core.questions.edges import AnyEdge
from ...core.questions.plans.answer import CycleOffers, PlanAnswer, PlanRequest, ask_plan
from ...core.questions.plans.steps import Cut, Move, Step, describe_step
from ...core.questions.plans.task import grouped_edits, plan_task
from ...core.repository.paths import ROOT
from ...core.text import count, list_some
from ...workspace import clipboard
from ..call import Call, headless
from ..forms import Json
from ..terminal import all_option, columns, hint, section, text
from .diff import cells, structure_json

_Ends = Sequence[tuple[str, str]]


class _InOrder(click.Command):
    """Notes the order of the options, which click keeps only among those of one name."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["order"] = [given.name for given in self.make_parser(ctx).parse_args(list(args))[2]]
        return super().parse_args(ctx, args)


@partial(headless, kind=_InOrder)
@click.argument("path", required=False)
@click.option("--move", nargs=2, multiple=True, metavar="FROM TO", help="Move a file or directory, as mv would.")
@click.option("--cut", nargs=2, multiple=True, metavar="FROM TO", help="Drop the imports from one path to another.")
@click.option("--format", "form", type=click.Choice(["markdown"]), help="Print the plan as a task for an agent.")
@click.option("--copy", is_flag=True, help="Also copy that task to the clipboard.")
@all_option
def command(
    call: Call, path: str | None, move: _Ends, cut: _Ends, form: str | None, copy: bool, limit: int | None
) -> None:
    """Show what some moves and cuts would do, and the work that they take. No file is touched.

    The steps are taken in order, and may be repeated. It also offers moves that end or shrink the cycles in the
    directory PATH, or else around the steps.
    """
    if (form or copy) and not (move or cut):
        raise click.UsageError("There is no task without a step. Give --move or --cut.")
    inside, here = partial(from_root, call.root), Path.cwd().resolve()
    given = {"move": (Move(inside(a), inside(b)) for a, b in move), "cut": (Cut(inside(a), inside(b)) for a, b in cut)}
    steps: list[Step] = [next(given[name]) for name in click.get_current_context().meta["order"] if name in given]
    start = here.relative_to(call.root).as_posix() if here.is_relative_to(call.root) else ROOT
    answer = ask_plan(call.snapshot, PlanRequest(steps, start, path and inside(path)))
    call.answer(lambda: result(answer), lambda: plan_task(answer) if form else plain(answer, limit))
    if copy:
        click.echo(f"Copied the task to {clipboard.copy(plan_task(answer))}.", err=True)


def from_root(root: Path, given: str) -> str:
    """Spell an absolute path inside the root with a slash for the root. It need not exist."""
    if os.path.isabs(given) and "\0" not in given:
        for place in (Path(os.path.normpath(given)), Path(os.path.realpath(given))):
            if place.is_relative_to(root):
                return f"/{place.relative_to(root).as_posix()}{'/' if given.endswith('/') else ''}"
        raise DriftmapError(f"{given} lies outside the repository.")
    return given


def result(answer: PlanAnswer) -> Json:
    return {
        "steps": list(map(_step_json, answer.trial.steps)),
        **structure_json(answer.comparison),
        "imports_to_rewrite": [
            {
                "from": one.source,
                "line": one.line,
                "to": one.target,
                "change": one.change,
                "new_to": one.new_target or None,
            }
            for one in answer.edits
        ],
        "caveats": [{"text": one.text, "places": [place.place for place in one.places]} for one in answer.caveats],
        "test_commands": [one._asdict() for one in answer.impact.commands],
        "offers": [
            {
                "cycle": list(one.cycle.members),
                "to_cut": len(one.cycle.imports),
                "options": [
                    {
                        "moves": list(map(_step_json, offer.moves)),
                        "to_cut": offer.to_cut,
                        "members": offer.members,
                        "rewrites": offer.rewrites,
                    }
                    for offer in one.offers
                ],
            }
            for one in answer.offers
        ],
        "markdown": plan_task(answer),
    }


def _step_json(step: Step) -> Json:
    return {"kind": "move" if isinstance(step, Move) else "cut", "from": step.source, "to": step.target}


def plain(answer: PlanAnswer, limit: int | None) -> Iterator[Text]:
    yield from work(answer, limit)
    yield from effects(answer, limit)
    if answer.trial.steps:
        yield from (
            Text(),
            hint("No file was touched. --format markdown writes a task, with the tests to run."),
        )


def work(answer: PlanAnswer, limit: int | None) -> Iterator[Text]:
    """Yield the steps, and all that must be changed to make them."""
    if not answer.trial.steps:
        return
    yield text("Plan", "bold")
    yield from columns([[f"{number}.", describe_step(step)] for number, step in enumerate(answer.trial.steps, 1)])
    yield text(answer.summary)
    groups = list(grouped_edits(answer.edits).items())
    yield from _placed("Imports to change", len(answer.edits), groups, limit)
    yield from section(
        "Contract lines to correct", answer.contract_edits, lambda one: [one.place.place, one.said], limit
    )
    yield from _placed("What imports cannot foretell", len(answer.caveats), answer.caveats, limit)


def _placed(
    title: str, total: int, groups: Sequence[tuple[str, Sequence[Provenance]]], limit: int | None
) -> Iterator[Text]:
    if groups:
        yield from (Text(), text(title, "bold").append(text(f" ({total:,})", "not bold")))
    for said, places in groups[:limit]:
        yield text(f"  {said}")
        yield from (text(f"    {place.place}", "dim") for place in places[:limit])
        if limit and len(places) > limit:
            yield text(f"    … and {len(places) - limit:,} more (--all)", "dim")
    if limit and len(groups) > limit:
        yield text(f"  … and {sum(len(places) or 1 for _, places in groups[limit:]):,} more (--all)", "dim")


def effects(answer: PlanAnswer, limit: int | None) -> Iterator[Text]:
    """Yield what the plan does to findings, cycles and edges, and then the offers for the cycles that are left."""
    for title, rows in answer.sections.items():
        yield from section(title, rows, cells, limit)
    for one in answer.offers:
        yield from _offers(one, limit)
    if not answer.trial.steps:
        yield from section("Directories with other cycles", answer.deeper_cycles, _directory_cells, limit)
        if not (answer.offers or answer.deeper_cycles):
            yield text("There is no cycle here.")


def _directory_cells(sized: tuple[str, int]) -> list[str]:
    return [sized[0], f"a cycle of {sized[1]:,}"]


def _offers(one: CycleOffers, limit: int | None) -> Iterator[Text]:
    yield from (Text(), text(f"{one.describe()}: {list_some(one.cycle.members)}", "bold"))
    for offer in one.offers:
        yield text(f"  {' '.join(map(_option, offer.moves))}")
        yield text(f"    {offer.describe()}", "dim")
    if not one.offers:
        yield text("  No move shrinks it.")
    yield from section("Its edges to cut", one.cycle.cut[::-1], _cut_cells, limit)


def _cut_cells(edge: AnyEdge) -> list[str]:
    return [f"{edge.source} → {edge.target}", count(len(edge.imports), "import") if edge.imports else "only declared"]


def _option(move: Move) -> str:
    return f"--move {shlex.join(move)}"
