"""The answers that agents ask for most, written for them. The other tools reuse what their commands draw."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rich.text import Text

from ...core.provenance import Provenance
from ...core.questions.check import CheckAnswer, Finding
from ...core.questions.impact.answer import Ban, Dependent, ImpactAnswer
from ...core.questions.plans.answer import PlanAnswer
from ...core.questions.propose import PROPOSALS, ProposeAnswer
from ...core.questions.search import SearchAnswer
from ...core.questions.source_lines import SourceLines
from ...core.questions.statements import Judgement
from ...core.questions.touches import TouchesAnswer, describe_caller
from ...core.questions.uses import Mention, Use, UsesAnswer
from ...core.text import count
from ..commands.impact import LONGEST_COMMANDS_SHOWN
from ..commands.statements import explained
from .pages import TextEntry, TitledList, drawn, listed, said

_FEW = 3
"""How much the first page has of a list that seldom decides anything."""
_SOME = 15
_MANY = 40


def of_uses(answer: UsesAnswer, source: SourceLines) -> list[TitledList]:
    if len(answer.definitions) > 1:
        entries = (TextEntry([defined.id]) for defined in answer.likeliest_definitions)
        return [
            *listed("Several definitions have this name. Ask again with one", entries, _MANY),
            *_mentions(answer, source, 0),
        ]
    titles = (_placed(defined.provenance, source) for defined in answer.definitions)
    # Any type may have a member of this name, so its mentions say little where the code itself has uses.
    mentions_lead = _MANY if not answer.uses else 0 if answer.definitions[0].is_member else _SOME
    return [
        *said(*titles, answer.describe()),
        *_uses_in_code(answer, source, None),
        *listed("Named in contracts", (_statement(one, source) for one in answer.statements)),
        *_uses_in_tests(answer, source),
        *_mentions(answer, source, mentions_lead),
    ]


def _uses_in_code(answer: UsesAnswer, source: SourceLines, lead: int | None) -> list[TitledList]:
    sections = answer.nearest_first.sections
    lists = {
        "Uses": sections.in_code,
        "Overrides and implementations": [use for use in sections.overrides if not use.is_test],
        "Through a base or an interface": [use for use in sections.through_a_base if not use.is_test],
        "Matched by name only": sections.in_code_by_name,
    }
    return [one for title, uses in lists.items() for one in listed(title, _uses(uses, source), lead)]


def _uses_in_tests(answer: UsesAnswer, source: SourceLines) -> list[TitledList]:
    """List the uses in tests. Many of them come on the first page only if there are no others."""
    sections = answer.nearest_first.sections
    dispatched = [use for use in (*sections.overrides, *sections.through_a_base) if use.is_test]
    lead = _MANY if all(use.is_test for use in answer.uses) else _FEW
    lesser_lead = 0 if sections.in_tests else lead
    return [
        *listed("In tests", _uses(sections.in_tests, source), lead),
        *listed("In tests, overrides or through a base", _uses(dispatched, source), lesser_lead),
        *listed("In tests, by name only", _uses(sections.in_tests_by_name, source), lesser_lead),
    ]


def _uses(uses: Iterable[Use], source: SourceLines) -> list[TextEntry]:
    """Write some uses. Those in a file that a change has deleted have no line, and are left out."""
    return [_use(use, source) for use in uses if source.has(use.path)]


def _use(use: Use, source: SourceLines, remark: str = "") -> TextEntry:
    """Write a use with the definition that it stands in. An override's line has its own name, so its type is named."""
    within = use.within.chain if use.within and use.within.kind != "test" else ("",)
    head = " ".join(filter(None, (str(use.line), within[-2:][0] if use.kind == "override" else within[-1], remark)))
    return TextEntry([f"{head}|{source.quote(use.path, use.line, use.of.chain[-1])}"], use.path)


def _mentions(answer: UsesAnswer, source: SourceLines, lead: int) -> list[TitledList]:
    word = answer.definitions[0].chain[-1] if answer.definitions else answer.text

    def entry(mention: Mention) -> TextEntry:
        return TextEntry([f"{mention.line}|{source.quote(mention.path, mention.line, word)}"], mention.path)

    return listed("Mentions", map(entry, answer.mentions_besides(answer.statements)), lead)


def _statement(statement: Judgement, source: SourceLines) -> TextEntry:
    line = f"{statement.line} {statement.verdict}|{source.quote(statement.path, statement.line, statement.text)}"
    if statement.verdict not in ("broken", "doubtful"):
        return TextEntry([line], statement.path)
    places = (
        _placed(place, source) for place in statement.evidence[:_FEW] if place.line and place.source != statement.path
    )
    return TextEntry([line, explained(statement), *places], statement.path)


def _placed(place: Provenance, source: SourceLines) -> str:
    return "|".join(filter(None, (place.place, source.quote(place.source, place.line))))


def of_search(answer: SearchAnswer, source: SourceLines) -> list[TitledList]:
    if not answer.hits:
        return said("No file holds any of these words.")
    more = " Raise `limit` for more." if answer.total > len(answer.hits) else ""
    title = f"The best {len(answer.hits):,} of {count(answer.total, 'file')}.{more}"
    return [TitledList(title, [TextEntry([_placed(hit.provenance, source)]) for hit in answer.hits])]


def of_impact(impact: ImpactAnswer, source: SourceLines) -> list[TitledList]:
    return [
        *_summary(impact),
        *_commands(impact),
        *_uses_in_code(impact.direct, source, _MANY),
        *listed("Named in contracts", (_statement(one, source) for one in impact.direct.statements)),
        *_reach(impact, source),
    ]


def of_touches(answer: TouchesAnswer, changed: Sequence[str], source: SourceLines) -> list[TitledList]:
    if not changed:
        return said("No file changed. For committed work, pass `rev`.")
    impact = answer.impact
    definitions = (
        TextEntry([f"{one.defined.line} {one.change} {one.defined.name}"], one.defined.path)
        for one in answer.definitions
    )
    deliverables = (
        TextEntry([f"{deliverable.id} ({deliverable.directory})", *deliverable.checks], is_command=True)
        for deliverable, _ in answer.deliverables
    )
    return [
        *said(f"{count(len(changed), 'file')} changed."),
        *listed("Statements that the change broke", (_statement(one, source) for one in answer.broken)),
        *listed("Callers not updated", (_use(use, source, describe_caller(use)) for use in answer.not_updated)),
        *_summary(impact),
        *_commands(impact),
        *listed("Named in contracts", (_statement(one, source) for one in answer.others_named), _SOME),
        *listed("Definitions", definitions, _SOME),
        *_uses_in_code(impact.direct, source, _SOME),
        *_reach(impact, source),
        *listed("Deliverables, with their checks", deliverables, _SOME),
        *listed("No code changed in", (TextEntry([path]) for path in answer.same_code), _FEW),
        *listed("Changed, with an unknown effect", (TextEntry([one.path]) for one in answer.unmapped), _FEW),
        *listed("Changed", (TextEntry([path]) for path in changed), 0),
    ]


def of_plan(answer: PlanAnswer, work: Iterable[Text], effects: Iterable[Text]) -> list[TitledList]:
    """Join what the command draws. All of the work is on the first page, as far as that has room."""
    whole = [replace(one, lead=None) for one in drawn(work)]
    return [*whole, *(_commands(answer.impact) if answer.trial.steps else ()), *drawn(effects)]


def _summary(impact: ImpactAnswer) -> list[TitledList]:
    if not impact.dependents:
        return said(impact.describe_no_dependents(), impact.describe_bound())
    return said(f"Affected: {impact.totals.describe()}. {impact.describe_hops()}.", impact.describe_bound())


def _commands(impact: ImpactAnswer) -> list[TitledList]:
    """List the test commands. A long set waits for the next page as a whole, since a part would run too few tests."""
    lists: list[TitledList] = []
    for title, commands in impact.commands_by_title.items():
        is_complete = commands is impact.commands
        is_long = sum(len(command.from_root) for command in commands) > LONGEST_COMMANDS_SHOWN
        entries = [TextEntry([command.from_root], is_command=True) for command in commands]
        name = title if len(impact.commands_by_title) > 1 else "To run the tests"
        lists.append(TitledList(name, entries, 0 if is_complete and is_long else None))
        lists += said(*impact.runs.remarks) if is_complete else ()
    unrun = (TextEntry([f"{test.path}: {test.reason}"]) for test in impact.runs.without_command)
    return [*lists, *listed("No command runs", unrun, _FEW)]


def _reach(impact: ImpactAnswer, source: SourceLines) -> list[TitledList]:
    """List what lies beyond the direct uses: dependents, tests, and whose rules apply."""
    shown = set(impact.direct.uses)
    lists: list[TitledList] = []
    for hop in impact.hops:
        others = (one for one in hop.outside_tests if not (isinstance(one.link.cause, Use) and one.link.cause in shown))
        lead = {1: _MANY, 2: _SOME}.get(hop.number, 0)
        lists += listed(f"Hop {hop.number}", (_dependent(one, source) for one in others), lead)
    return [
        *lists,
        *listed("Matched by name, further on", _uses(impact.matched_further_on, source), 0),
        *listed("Tests", (TextEntry([f"{one.path}: {one.reason}"]) for one in impact.tests), _FEW),
        *(_mentions(impact.direct, source, _FEW) if impact.mentions else ()),
        *of_bans(impact.bans, _FEW),
        *listed("Contracts", (TextEntry([contract.path]) for contract in impact.contracts), _FEW),
        *listed("Owners", (TextEntry([f"{one.owner.name}: {one.describe()}"]) for one in impact.owners), _FEW),
        *listed("Cycles", (TextEntry([cycle.describe(_FEW)]) for cycle in impact.cycles), 0),
    ]


def of_bans(bans: Iterable[Ban], lead: int | None) -> list[TitledList]:
    return listed("Bans", (TextEntry([f"{ban.provenance.place} {ban.sentence}"]) for ban in bans), lead)


def _dependent(dependent: Dependent, source: SourceLines) -> TextEntry:
    link, place = dependent.link, dependent.provenance
    severity = "" if dependent.severity == "breaks" else f" {dependent.severity}"
    if link.is_in_source and place.line:
        return TextEntry([f"{place.place}{severity}|{source.quote(place.source, place.line)}"])
    where = "" if place.line is None else f" in {place.place}"
    return TextEntry([f"{link.source}{severity}: {link.describe()}{where}"])


def of_check(answer: CheckAnswer, since: str | None, source: SourceLines) -> list[TitledList]:
    totals = answer.totals if answer.findings else "No findings"
    scope = f"in {count(answer.contracts, 'contract')}" if since is None else f"since {since}"
    lists = said(f"{totals} {scope}.")
    for section in answer.sections:
        lead = _FEW if all(finding.severity == "info" for finding in section.findings) else _MANY
        lists += listed(section.title, (_finding(finding, source) for finding in section.findings), lead)
    return lists + said(answer.checked if since is None and answer.contracts else "")


def _finding(finding: Finding, source: SourceLines) -> TextEntry:
    line = source.quote(finding.path, finding.line, finding.judgement.text if finding.judgement else "")
    head = "|".join(filter(None, (f"{finding.place} {finding.severity} {finding.code} id {finding.id}", line)))
    others = [place for place in finding.offenders if place.place != finding.place]
    more = [f"and {len(others) - _SOME:,} more"] if others[_SOME:] else []
    return TextEntry([head, finding.message, *(_placed(place, source) for place in others[:_SOME]), *more])


def of_propose(answer: ProposeAnswer) -> list[TitledList]:
    effects = {one.rule.id: f"Read as: {one.reading} {one.reason}." for one in answer.readings}
    effects |= {one.id: one.suggestion.description for one in answer.accepted if one.suggestion}
    refused = (TextEntry([f"proposals[{one.number}]: {one.reason}"]) for one in answer.refused)
    kept = (TextEntry([f"proposals[{one.number}] id {one.id}: {effects.get(one.id, '')}"]) for one in answer.accepted)
    return [
        *listed("Refused", refused),
        *listed(f"Kept in {PROPOSALS}, for a person to confirm", kept),
        *said("" if answer.accepted else "Nothing is kept.", *answer.cautions),
        *said(*(f"{one.path} is reviewed as of {one.commit[:7]}." for one in answer.update.reviewed)),
    ]
