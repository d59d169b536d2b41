from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import click
from rich.text import Text

from ...core.legend import MARKS
from ...core.questions.impact.answer import (
    Ban,
    Dependent,
    ImpactAnswer,
    ImpactArea,
    ImpactRequest,
    LinkSeverity,
    OwnerShare,
    Use,
    ask_impact,
)
from ...core.questions.impact.links import ImpactLink
from ...core.questions.statements import Judgement
from ...core.text import count
from ..call import Call, headless
from ..forms import Json, ban_json, provenance_json
from ..terminal import ROW_LIMIT, all_option, mark, section, text
from . import uses

Function = TypeVar("Function", bound=Callable[..., Any])

depth_option = click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Follow at most N hops.")

_HOPS_LISTED = 3
LONGEST_COMMANDS_SHOWN = 3000
_CYCLES_LISTED = 3
_CYCLE_MEMBERS_LISTED = 3


def link_options(function: Function) -> Function:
    types = click.option("--types/--no-types", default=True, help="Follow type-only imports. Default: yes.")
    tests = click.option("--tests/--no-tests", default=True, help="Follow imports by tests. Default: yes.")
    return tests(types(function))


@headless
@click.argument("paths", nargs=-1, required=True)
@depth_option
@link_options
@all_option
def command(call: Call, paths: Sequence[str], depth: int | None, tests: bool, types: bool, limit: int | None) -> None:
    """Show what is affected if PATHS change, how badly, and why. `path::name` is one definition."""
    answer = ask_impact(call.snapshot, ImpactRequest(tuple(map(call.subject, paths)), depth, tests, types))
    title = f"Impact of {', '.join(answer.subjects)}" + (f", to hop {depth}" if depth else "")
    call.answer(
        lambda: result(answer), lambda: [text(title, "bold"), *impact_text(answer, answer.direct.statements, limit)]
    )


def result(impact: ImpactAnswer) -> Json:
    return {
        "paths": list(impact.paths),
        "dependents": [
            {
                "path": dependent.path,
                "hop": dependent.hop,
                "severity": dependent.severity,
                "is_test": dependent.is_test,
                "via": via,
                "provenance": provenance_json(dependent.provenance),
            }
            for dependent, via in zip(impact.dependents, _vias(impact.dependents), strict=True)
        ],
        "affected_tests": list(impact.affected_tests),
        "tests": [test._asdict() for test in impact.tests],
        "nearest_test_commands": [command._asdict() for command in impact.nearest_commands],
        "test_commands": [command._asdict() for command in impact.commands],
        "tests_without_command": [test._asdict() for test in impact.runs.without_command],
        **uses.uses_json(impact.direct),
        "matched_by_name": list(map(uses.use_json, impact.matched_by_name)),
        "mentions": None if impact.mentions is None else [mention._asdict() for mention in impact.mentions],
        "uses_cut_at_hop": impact.walk.cut_at,
        "boundaries": impact.boundaries,
        "contracts": [contract.path for contract in impact.contracts],
        "bans": [ban_json(ban) for ban in impact.bans],
        "owners": [
            {
                "name": share.owner.name,
                "hop": share.hop,
                "paths": share.paths,
                "provenance": provenance_json(share.owner.provenance),
            }
            for share in impact.owners
        ],
        "cycles": [cycle.members for cycle in impact.cycles],
        "totals": impact.totals._asdict(),
    }


def _vias(dependents: Sequence[Dependent]) -> Iterator[list[str]]:
    """Yield each dependent's chain.

    It extends an earlier one where it can, since walking every deep chain anew would take seconds.
    """
    known: dict[Dependent | None, list[str]] = {}
    for dependent in dependents:
        known[dependent] = (
            [*known[dependent.previous], dependent.path] if dependent.previous in known else dependent.via
        )
        yield known[dependent]


def impact_text(
    impact: ImpactAnswer, statements: Sequence[Judgement], limit: int | None, listed: Collection[Use] = ()
) -> Iterator[Text]:
    """Draw an impact, without the uses that are `listed` already."""
    if impact.definitions:
        yield from uses.uses_text(impact.direct.without(listed), statements, limit)
        yield from uses.mentions_text(impact.direct, limit) if impact.mentions else ()
        yield Text()
    yield from _summary(impact)
    if tests := impact.describe_tests():
        yield text(tests, "dim")
    if bound := impact.describe_bound():
        yield text(bound, "dim")
    yield from section("Tests to run", impact.tests, lambda one: [one.path, one.tier, text(one.reason, "dim")], limit)
    yield from _commands(impact, limit)
    yield from section("Owners", impact.owners, _owner_row, limit)
    if len(impact.dependents) > ROW_LIMIT:
        yield from section("Where", impact.areas, _area_row, limit)
    further = 0
    for hop in impact.hops:
        if limit is None or hop.number <= _HOPS_LISTED:
            yield from section(f"Hop {hop.number}", hop.outside_tests, _dependent_row, limit)
        else:
            further += len(hop.outside_tests)
    if further:
        yield text(f"  … and {further:,} more at further hops (--all)", "dim")
    yield from section("Matched by name, further on", impact.matched_further_on, _matched_row, limit)
    yield from section("Contracts", impact.contracts, lambda contract: [contract.path], limit)
    yield from section("Bans", impact.bans, _ban_row, limit)
    yield from section(
        "Cycles",
        impact.cycles,
        lambda cycle: [cycle.describe(limit and _CYCLE_MEMBERS_LISTED)],
        limit and _CYCLES_LISTED,
    )


def _commands(impact: ImpactAnswer, limit: int | None) -> Iterator[Text]:
    """Yield the commands, each whole, and then the tests that none runs. A short answer leaves out a long set."""
    for title, commands in impact.commands_by_title.items():
        yield from (Text(), text(title, "bold"))
        is_complete = commands is impact.commands
        if is_complete:
            yield from (text(f"  {remark}", "dim") for remark in impact.runs.remarks)
        if limit and is_complete and sum(len(command.from_root) for command in commands) > LONGEST_COMMANDS_SHOWN:
            yield text(f"  … {count(len(commands), 'command')}, too long to show here (--all)", "dim")
        else:
            yield from (text(f"  {command.from_root}") for command in commands)
    unrun = impact.runs.without_command
    yield from section("No command runs", unrun, lambda test: [test.path, text(test.reason, "dim")], limit)


def _summary(impact: ImpactAnswer) -> Iterator[Text]:
    if not impact.dependents:
        yield text(impact.describe_no_dependents())
        return
    yield text(impact.totals.describe())
    yield _severities(impact.severities)
    yield text(impact.describe_hops(), "dim")


def _severities(counts: Mapping[LinkSeverity, int]) -> Text:
    return Text("   ").join(text(f"{' '.join(MARKS[key])} {number:,}", key) for key, number in counts.items())


def _area_row(area: ImpactArea) -> list[Text | str]:
    return [area.path, text(f"from hop {area.nearest_hop}", "dim"), _severities(area.severities)]


def link_cells(link: ImpactLink) -> list[Text | str]:
    if link.is_in_source:
        return [link.provenance.place, text(link.describe(), "dim")]
    where = "" if link.provenance.line is None else f" in {link.provenance.place}"
    return [link.source, text(link.describe() + where, "dim")]


def _dependent_row(dependent: Dependent) -> list[Text | str]:
    return [mark(dependent.severity), *link_cells(dependent.link)]


def _matched_row(use: Use) -> list[Text | str]:
    return [use.provenance.place, use.within.name if use.within else "", text(f"may use {use.target}", "dim")]


def _owner_row(share: OwnerShare) -> list[Text | str]:
    return [share.owner.name, share.describe(), text(share.owner.provenance.place, "dim")]


def _ban_row(ban: Ban) -> list[Text | str]:
    return [ban.sentence, text(ban.provenance.place, "dim")]
