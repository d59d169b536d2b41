"""What `check` prints for people. It is apart from the command because Rich is slow to import."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from ..core.legend import MARKS
from ..core.questions.check import Check, CheckAnswer, Finding, needs_a_reader
from ..core.questions.last_review import describe_standings
from ..core.snapshot import Snapshot
from ..core.text import count
from .terminal import text

_SHOWN = {"error": 20, "warning": 10, "info": 2}
"""How many findings of one code are listed without `--all`."""
_ASK_A_READER = (
    "Where no fix is sure, `driftmap review` asks your agent for new words, and `driftmap brief` writes the question "
    "for any model."
)


def for_people(snapshot: Snapshot, answer: CheckAnswer, since: str | None, everything: bool) -> list[Text]:
    return [*_sections(answer, everything), *_closing(snapshot, answer, since)]


def _sections(answer: CheckAnswer, everything: bool) -> Iterator[Text]:
    seen: Counter[str] = Counter()
    hidden: Counter[Check] = Counter()
    for section in answer.sections:
        shown: list[Finding] = []
        for finding in section.findings:
            seen[finding.code] += 1
            if everything or seen[finding.code] <= _SHOWN[finding.severity]:
                shown.append(finding)
            else:
                hidden[finding.check] += 1
        # A commit with nothing left to list gets no heading, and is counted with the next section.
        if shown or not section.commit:
            yield text(f"{section.title} ({len(section.findings):,})", "bold")
            yield from (row for finding in shown for row in _entry(finding))
            yield from _more(hidden)
            hidden.clear()
    if hidden:
        yield from _more(hidden)


def _more(hidden: Counter[Check]) -> Iterator[Text]:
    for check, number in hidden.items():
        yield text(f"  … {number:,} more {check.code} ({check.title}); --all lists them", "dim")
    yield Text()


def _entry(finding: Finding) -> Iterator[Text]:
    label = text(f"  {' '.join(MARKS[finding.severity])} {finding.code}", finding.severity)
    yield label.append(text(f"  {finding.place}", "default")).append(text(f"  id {finding.id}", "dim"))
    yield text(f"      {finding.message}")


def _closing(snapshot: Snapshot, answer: CheckAnswer, since: str | None) -> Iterator[Text]:
    contracts, accepted = answer.contracts, answer.accepted
    totals = answer.totals if answer.findings else "No findings"
    scope = f"in {count(contracts, 'contract')}" if since is None else f"since {since}"
    said = f"{totals} {scope}."
    if since is None and not contracts:
        said = f"{totals}: there is no AGENTS.md to check the code against."
    yield text(said + (f" {accepted:,} accepted (`driftmap dismiss --list`)." if accepted else ""), "bold")
    if answer.statements.total or contracts:
        yield text(("In all: " if since else "") + answer.checked)
    if answer.reviews and since is None:
        yield text(describe_standings(answer.reviews))
    if answer.rules.rules:
        yield text(f"{answer.rules.totals} (`driftmap rules`).")
    if answer.fails(strict=True):
        yield text("`driftmap discover` suggests fixes, and `driftmap dismiss ID` accepts a finding.", "dim")
        if needs_a_reader(snapshot, answer.findings):
            yield text(_ASK_A_READER, "dim")
    elif since is None and not contracts and snapshot.code.imports:
        yield text("`driftmap discover` drafts contracts for the directories that matter most.", "dim")
