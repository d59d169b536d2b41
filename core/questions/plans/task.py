"""A plan written out as a task for a coding agent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...documents.writing import code_span, fence, quote_sentence
from ...provenance import Provenance
from .answer import PlanAnswer
from .imports import ImportEdit
from .steps import Move, Step

_OPENING = (
    "Make this refactoring, and change no behaviour. Places are given as they are before any move, so edit first and "
    "move last. The test commands are for afterwards."
)
_CYCLES = {"new": "A new cycle", "grew": "A cycle grows to", "shrank": "A cycle shrinks to", "gone": "A cycle ends"}


def plan_task(answer: PlanAnswer) -> str:
    """Write the steps, each import to change, the contract lines to correct, the caveats and the tests to run."""
    if not answer.trial.steps:
        return ""
    sections = {
        "Steps": [f"{number}. {_step(step)}" for number, step in enumerate(answer.trial.steps, 1)],
        "Imports to change": [f"- {title}: {_places(places)}" for title, places in grouped_edits(answer.edits).items()],
        "Contract lines to correct": [
            f"- {code_span(edit.place.place)}: {quote_sentence(edit.said)}" for edit in answer.contract_edits
        ],
        "What imports cannot foretell": [
            f"- {caveat.text} {_places(caveat.places)}".rstrip() for caveat in answer.caveats
        ],
        "What to expect": list(_expected(answer)),
        "Tests to run": list(_tests(answer)),
    }
    blocks = (f"## {title}\n\n" + "\n".join(rows) for title, rows in sections.items() if rows)
    return "\n\n".join(("# Refactoring", _OPENING, *blocks)) + "\n"


def grouped_edits(edits: Iterable[ImportEdit]) -> dict[str, list[Provenance]]:
    """Return the lines to change, under a few words of Markdown for what they share."""
    groups: dict[tuple[bool, str], list[Provenance]] = defaultdict(list)
    for edit in edits:
        target, later = code_span(edit.target), code_span(edit.new_target)
        title = {
            "rewrite": f"Reach {target} from the new place" if target == later else f"Import {later}, not {target}",
            "add": f"Also import {later}" + ("" if target == later else f", for what {target} defines"),
            "remove": f"Drop the import of {target}, which the file no longer needs",
            "cut": f"Do without {target}",
        }[edit.change]
        if edit.is_declaration:
            title = f"Declare the module {later}" if edit.change == "add" else f"Drop the declaration of {target}"
        groups[target == later, title].append(Provenance("discovered", edit.source, edit.line, edit.target))
    return {title: groups[is_own, title] for is_own, title in sorted(groups)}


def _step(step: Step) -> str:
    source, target = code_span(step.source), code_span(step.target)
    if isinstance(step, Move):
        return f"Move {source} to {target}."
    return f"Make {source} stop importing {target}: pass in what it takes, or move that to where both can import it."


def _places(places: Sequence[Provenance]) -> str:
    lines: dict[str, list[str]] = defaultdict(list)
    for place in places:
        lines[place.source] += [str(place.line)] if place.line else []
    return ", ".join(code_span(f"{path}:{','.join(some)}".rstrip(":")) for path, some in lines.items())


def _expected(answer: PlanAnswer) -> Iterator[str]:
    for cycle in answer.comparison.cycles:
        members = ", ".join(map(code_span, cycle.after or cycle.before))
        yield f"- {_CYCLES[cycle.change]}: {members}."
    for finding in answer.new_in_code:
        yield f"- New {finding.severity} in {code_span(finding.place)}: {quote_sentence(finding.message)}"
    yield "- `driftmap diff HEAD` shows what the work really did to edges, cycles and contracts."


def _tests(answer: PlanAnswer) -> Iterator[str]:
    for title, commands in answer.impact.commands_by_title.items():
        yield f"{title}:\n\n{fence(chr(10).join(command.from_root for command in commands), 'sh')}\n"
    for test in answer.impact.runs.without_command:
        yield f"- {code_span(test.path)} has no command: {quote_sentence(test.reason)}."
