from collections import Counter
from collections.abc import Iterator, Sequence

import click
from rich.text import Text

from ...core.drift import GROUP_TITLES
from ...core.legend import MARKS
from ...core.model import Finding
from ...core.snapshot import Snapshot
from ...core.text import count
from ..call import Call, headless
from ..forms import Json, finding_json
from ..reports import REPORTS
from ..reports.summary import by_severity, grouped, meaning, place, totals
from ..terminal import text

_SHOWN = {"error": 20, "warning": 10, "info": 2}
"""How many findings of one code are listed without `--all`."""


@headless
@click.option("--since", metavar="REV", help="Only the findings that REV did not have.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "form", type=click.Choice(list(REPORTS)), help="Print a report for another tool.")
@click.option("--all", "everything", is_flag=True, help="List every finding, however many share a code.")
def command(call: Call, since: str | None, strict: bool, form: str | None, everything: bool) -> int:
    """Report where the contracts and the code disagree."""
    findings = call.snapshot.findings if since is None else _since(call, since)
    snapshot = call.snapshot
    report = REPORTS[form](snapshot, findings) if form else None
    call.answer(
        lambda: result(snapshot, findings) | ({"report": report} if report else {}),
        lambda: report or [*_groups(findings, everything), *_closing(snapshot, findings, since)],
    )
    return int(any(each.severity == "error" or (strict and each.severity == "warning") for each in findings))


def result(snapshot: Snapshot, findings: Sequence[Finding]) -> Json:
    severities = by_severity(findings)
    return {
        "diagnostics": [finding_json(finding) for finding in findings],
        "summary": {
            "errors": severities["error"],
            "warnings": severities["warning"],
            "infos": severities["info"],
            "accepted": _accepted(snapshot),
            "contracts": len(snapshot.declared.contracts),
            "groups": {group: len(members) for group, members in grouped(findings).items()},
        },
    }


def _since(call: Call, revision: str) -> list[Finding]:
    from ...core.change import new_findings
    from ...workspace.revision import snapshot_at

    return new_findings(snapshot_at(call.root, revision), call.snapshot)


def _accepted(snapshot: Snapshot) -> int:
    return len(snapshot.all_findings) - len(snapshot.findings)


def _groups(findings: Sequence[Finding], everything: bool) -> Iterator[Text]:
    for group, members in grouped(findings).items():
        if not members:
            continue
        yield text(f"{GROUP_TITLES[group]} ({len(members):,})", "bold")
        seen: Counter[str] = Counter()
        hidden: Counter[str] = Counter()
        for finding in members:
            seen[finding.code] += 1
            if everything or seen[finding.code] <= _SHOWN[finding.severity]:
                yield from _entry(finding)
            else:
                hidden[finding.code] += 1
        for code, number in hidden.items():
            yield text(f"  … {number:,} more {code} ({meaning(code)}); --all lists them", "dim")
        yield Text()


def _entry(finding: Finding) -> Iterator[Text]:
    label = text(f"  {' '.join(MARKS[finding.severity])} {finding.code}", finding.severity)
    yield label.append(text(f"  {place(finding)}", "default")).append(text(f"  id {finding.id}", "dim"))
    yield text(f"      {finding.message}")


def _closing(snapshot: Snapshot, findings: Sequence[Finding], since: str | None) -> Iterator[Text]:
    contracts, accepted = len(snapshot.declared.contracts), _accepted(snapshot)
    scope = f"in {count(contracts, 'contract')}" if since is None else f"since {since}"
    said = f"{totals(findings) if findings else 'No findings'} {scope}."
    if since is None and not contracts:
        said = f"{totals(findings) if findings else 'No findings'}: there is no AGENTS.md to check the code against."
    yield text(said + (f" {accepted:,} accepted (`driftmap dismiss --list`)." if accepted else ""), "bold")
    if any(finding.severity != "info" for finding in findings):
        yield text("`driftmap discover` suggests fixes, and `driftmap dismiss ID` accepts a finding.", "dim")
    elif since is None and not contracts and snapshot.code.imports:
        yield text("`driftmap discover` drafts contracts for the directories that matter most.", "dim")
