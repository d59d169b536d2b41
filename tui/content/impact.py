"""The rows of impact, and of why one path depends on another."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.legend import MARKS
from ...core.questions.impact.answer import Dependent, ImpactAnswer, ImpactRequest, ask_impact
from ...core.questions.touches import TouchesRequest, ask_touches
from ...core.questions.uses import UsesAnswer
from ...core.questions.why import LinkChain, WhyAnswer
from ...core.repository import paths
from ...core.text import count
from ..keymap import key_for
from ..page import Block, Excerpt, Line, Page, Para, Row, field, heading, para, section
from ..view import View
from .names import glyph, marked, tail
from .uses import named_in, use_row

_MOST_LINKS = 30
_MOST_NAMES = 10
_MOST_MEMBERS = 3
_MOST_TESTS = 1000
_LONGEST_SHOWN = 600


def impact_of(view: View, depth: int | None, tests: bool, types: bool) -> ImpactAnswer:
    """Return the impact of the selection or, at the root of a comparison, of everything that changed."""
    if (change := view.comparison) and view.subjects == (paths.ROOT,):
        return ask_touches(view.snapshot, TouchesRequest(list(change.files), change.before, depth, tests, types)).impact
    return ask_impact(view.snapshot, ImpactRequest(view.subjects, depth, tests, types))


def _changed_rows(view: View, impact: ImpactAnswer) -> list[Row]:
    """List the changed definitions, each with its users and the statements that name it."""

    def detail(direct: UsesAnswer) -> Iterator[Block]:
        yield para(direct.definitions[0].id, "strong")
        if places := [one.provenance for one in (*named_in(view, direct), *direct.uses)]:
            yield Excerpt(places, context=False)
        else:
            yield para(impact.describe_bound() or "Nothing names it.", "muted")

    rows = [
        Row(
            defined.id,
            ((" Δ ", "changed"), (defined.name, ""), ("  ", ""), (tail(defined.path), "muted")),
            ((count(len(direct.uses), "use") if direct.uses or impact.walk.cut_at != 1 else "", "muted"),),
            partial(detail, direct),
            defined.id,
            defined.provenance,
        )
        for defined, direct in impact.direct_by_definition.items()
    ]
    return [] if impact.is_by_name else section("Changed definitions", rows)


def impact_page(view: View, impact: ImpactAnswer) -> Page:
    request = impact.request
    settings = ["all hops" if request.depth is None else count(request.depth, "hop")]
    settings += [
        f"no {name}" for name, wanted in (("tests", request.tests), ("type-only", request.types)) if not wanted
    ]
    note = " · ".join(settings)
    if list(impact.paths) == [paths.ROOT]:
        mark = key_for("tree", "mark")
        return Page((), f"Select a path, or mark several with {mark}, to see what a change would affect.", note)
    changed = _changed_rows(view, impact)
    if not impact.dependents and not impact.affected_tests and not changed and not impact.matched_by_name:
        return Page((), impact.describe_no_dependents(), note)
    totals = impact.totals
    label = ((f"{count(totals.files, 'file')} affected", "strong"),)
    rows = [Row("\0totals", label, (), partial(_summary, impact), item=impact if impact.affected_tests else None)]
    rows += [tests_row(impact)] if impact.affected_tests else []
    rows += changed
    for hop, dependents in impact.hops:
        rows += section(f"Hop {hop}", map(_row, dependents))
    rows += section("Matched by name only", (use_row(impact.direct, use) for use in impact.matched_by_name))
    return Page(rows, note=note)


def tests_row(impact: ImpactAnswer) -> Row:
    label = (glyph("tests"), (f"{count(len(impact.affected_tests), 'test')} to run", ""))
    return Row("\0tests", label, (), partial(_tests, impact), item=impact)


def tests_to_copy(impact: ImpactAnswer) -> tuple[str, str]:
    """Return the commands for the nearest tests or, where no test has one, the list, with the words for that."""
    if commands := next(iter(impact.commands_by_title.values()), None):
        what = "the test commands" if commands is impact.commands else "the commands for the nearest tests"
        return "\n".join(command.from_root for command in commands), what
    return "\n".join(impact.affected_tests), "the list of tests"


def why_page(answer: WhyAnswer) -> Page:
    """List the chains or, if there is none, those that run the other way."""
    title = answer.describe()
    if answer.reverse:
        answer, title = answer.reverse, f"{title} But {answer.reverse.describe()}"
    rows = [
        Row(
            str(index),
            (glyph(chain.severity), (" → ".join(map(tail, chain.paths)), "")),
            ((MARKS[chain.severity].word, chain.severity),),
            partial(_chain, chain),
            chain.paths[0],
            chain.links[0].provenance,
        )
        for index, chain in enumerate(answer.chains)
    ]
    empty = f"No chain of imports or declarations joins {answer.source} and {answer.target}, either way."
    return Page([*rows, *([heading("and more of this length", "muted")] if answer.more else [])], empty, title=title)


def _row(dependent: Dependent) -> Row:
    label = ((" ", ""), glyph(dependent.severity), (dependent.path, "muted" if dependent.is_test else ""))
    aside = (("test " if dependent.is_test else "", "muted"), (MARKS[dependent.severity].word, dependent.severity))
    return Row(
        dependent.path,
        label,
        aside,
        lambda: _chain(LinkChain(dependent.chain[::-1])),
        dependent.path,
        dependent.provenance,
        dependent,
    )


def _chain(chain: LinkChain) -> Iterator[Block]:
    """Show a chain from the dependent down to what it depends on."""
    links = chain.links
    yield Para((marked(chain.severity), (f"  {count(len(links), 'hop')}", "muted")))
    for link in links[:_MOST_LINKS]:
        yield Excerpt([link.provenance], context=False)
        yield Para(((f"{link.describe()}: {link.severity}", link.severity),), (("    │  ", "muted"),))
    if len(links) > _MOST_LINKS:
        yield para(f"… {count(len(links) - _MOST_LINKS, 'more hop')}", "muted")
    yield para(links[-1].target, "strong")


def _summary(impact: ImpactAnswer) -> Iterator[Block]:
    yield para(f"A change to {impact.describe_subjects()}", "strong")
    yield Para(tuple((f"{marked(key)[0]} {number:,}  ", key) for key, number in impact.severities.items()))
    yield field("Distance", (impact.describe_hops(), ""))
    yield field("Reaches", (impact.totals.describe(), ""))
    owners = [((share.owner.name, "declared"), (f" {share.describe()}", "muted")) for share in impact.owners]
    if bound := impact.describe_bound():
        yield para(bound, "muted")
    yield from _some("Owner", owners)
    yield from _some("Contract", [((contract.path, "declared"),) for contract in impact.contracts])
    yield from _some("Ban", [((ban.sentence, "banned"),) for ban in impact.bans])
    yield from _some("Cycle", [((cycle.describe(_MOST_MEMBERS, tail), ""),) for cycle in impact.cycles])


def _some(name: str, entries: Sequence[Line]) -> Iterator[Block]:
    """Show the nearest few entries, and count the rest."""
    yield from (field(name, *entry) for entry in entries[:_MOST_NAMES])
    if len(entries) > _MOST_NAMES:
        yield field("", (f"and {len(entries) - _MOST_NAMES:,} more", "muted"))


def _tests(impact: ImpactAnswer) -> Iterator[Block]:
    hint = ((f"  {key_for('explorer', 'copy')} copies", "muted"),)
    for title, commands in impact.commands_by_title.items():
        yield Para(((title, "strong"), *hint))
        if commands is impact.commands:
            yield from (para(remark, "muted") for remark in impact.runs.remarks)
        if not hint and sum(len(command.from_root) for command in commands) > _LONGEST_SHOWN:
            yield para(f"{count(len(commands), 'command')}, which `driftmap impact --all` prints", "muted")
        else:
            yield from (Para(((command.from_root, ""),), (("$ ", "muted"),)) for command in commands)
        yield para()
        hint = ()
    if unrun := impact.runs.without_command:
        yield para("No command runs these", "warning")
        yield from (_test_line(*test) for test in unrun[:_MOST_TESTS])
        yield para()
    yield para("Tests to run, nearest first", "strong")
    room = _MOST_TESTS
    for why, tests in impact.tests_by_tier:
        if shown := tests[:room]:
            yield from (para(), para(f"These {why}", "accent"))
            yield from (_test_line(test.path, test.reason) for test in shown)
        room -= len(shown)


def _test_line(path: str, reason: str) -> Para:
    return Para(((path, ""), (f"  {reason}", "muted")), (glyph("tests"),))
