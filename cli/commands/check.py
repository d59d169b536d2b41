from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...core.errors import DriftmapError
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...workspace.collector import collector_paused
from ...workspace.root import way_from_top
from ...workspace.scan import Meanwhile
from ..call import Call, headless, scan_progress
from ..forms import Json, finding_json, rule_counts_json, standings_json, tally_json

if TYPE_CHECKING:
    from rich.text import Text

    from ...core.questions.check import CheckAnswer


@headless
@click.option("--since", metavar="REV", help="Only the findings that REV did not have.")
@click.option("--staged", is_flag=True, help="Judge what the next commit would hold, not the working tree.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--format", "form", type=click.Choice(["markdown", "sarif", "github"]), help="Print a report for another tool."
)
@click.option("--all", "everything", is_flag=True, help="List every finding, however many share a code.")
def command(call: Call, since: str | None, staged: bool, strict: bool, form: str | None, everything: bool) -> int:
    """Report where the contracts and the code disagree."""
    loading = Meanwhile(
        partial(_load, "...core.declared.reader"), partial(_load, "...core.questions.check", "markdown_it", "pathspec")
    )
    call.snapshot = _staged(call) if staged else call.scan(loading)
    with collector_paused():
        snapshot, answer = ask(call.root, call.snapshot, paths.ROOT, since, is_folded=not everything)
    call.snapshot = snapshot
    report = _report(form, snapshot, answer, way_from_top(call.root), everything) if form else None

    def plain() -> "list[Text]":
        from ..check_text import for_people  # Rich is slow to import.

        return for_people(snapshot, answer, since, everything)

    call.answer(
        lambda: result(answer) | ({"report": report} if report else {}),
        lambda: report or plain(),
    )
    if answer.fails(strict=strict):
        return 1
    if strict and snapshot.basis.problem:
        raise DriftmapError(f"--strict cannot pass, since many warnings need the history: {snapshot.basis.problem}.")
    return 0


def ask(
    root: Path, now: Snapshot, path: str, since: str | None, *, is_folded: bool = True
) -> "tuple[Snapshot, CheckAnswer]":
    """Return the findings of a path, with the snapshot that they are from. That has `since` as a further witness."""
    from ...core.questions.check import CheckRequest, ask_check

    if since is None:
        return now, ask_check(now, CheckRequest(path, None, is_folded))
    from ...workspace.revision import findings_since

    snapshot, new = findings_since(root, since, now)
    return snapshot, ask_check(snapshot, CheckRequest(path, new, is_folded))


def result(answer: "CheckAnswer") -> Json:
    return {
        "diagnostics": [finding_json(finding) for finding in answer.findings],
        "summary": {
            "errors": answer.severities["error"],
            "warnings": answer.severities["warning"],
            "infos": answer.severities["info"],
            "accepted": answer.accepted,
            "contracts": answer.contracts,
            "statements": tally_json(answer.statements),
            "reviews": standings_json(answer.reviews),
            "rules": rule_counts_json(answer.rules),
            "groups": {group: len(members) for group, members in answer.groups.items()},
        },
    }


def _report(form: str, snapshot: Snapshot, answer: "CheckAnswer", root: str, everything: bool) -> str:
    """Write a report for another tool. `root` is the root's path from the top of the git repository."""
    from ...core.questions.check import drift_report
    from ..annotations import github, sarif

    if form == "markdown":
        return drift_report(snapshot, answer, root, everything=everything)
    return (sarif if form == "sarif" else github)(snapshot, answer, root)


def _load(*modules: str) -> None:
    for module in modules:
        import_module(module, __package__)


def _staged(call: Call) -> Snapshot:
    from ...workspace.staged import scan_staged

    with scan_progress() as progress:
        return scan_staged(call.root, progress)
