"""The drift panel's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from ...core.checks.acceptance import is_accepted
from ...core.checks.check import GROUP_TITLES, DriftGroup, Finding
from ...core.provenance import Provenance
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.text import count
from ..page import Block, Excerpt, Line, Page, Para, Row, heading, para
from ..view import View
from .change import change_rows
from .names import arrow, marked

GLYPHS: dict[DriftGroup, str] = {"violations": "✗", "behind": "↓", "ahead": "↑", "not-loaded": "∅", "problems": "!"}


def drift_summary(snapshot: Snapshot) -> Line:
    counts = Counter(finding.group for finding in snapshot.findings)
    words: dict[DriftGroup, str] = {
        "violations": count(counts["violations"], "violation"),
        "behind": f"{counts['behind']:,} behind",
        "ahead": f"{counts['ahead']:,} ahead",
        "not-loaded": f"{counts['not-loaded']:,} not loaded",
        "problems": count(counts["problems"], "problem"),
    }
    spans = [span for group, word in words.items() if counts[group] for span in ((word, group), (" · ", "muted"))]
    return tuple(spans[:-1]) or (("no drift" if snapshot.declared.contracts else "no AGENTS.md yet", "muted"),)


def drift_page(view: View) -> Page:
    snapshot = view.snapshot
    here = [finding for finding in snapshot.all_findings if view.concerns(finding)]
    dismissed = [finding for finding in here if is_accepted(snapshot, finding)]
    still_open = [finding for finding in here if not is_accepted(snapshot, finding)]
    rows = change_rows(view, partial(_row, view))
    for group, title in GROUP_TITLES.items():
        rows += _section(view, title, group, [finding for finding in still_open if finding.group == group])
    rows += _section(view, "Dismissed", "notes", dismissed)
    elsewhere = sum(finding.severity != "info" for finding in snapshot.findings if not view.concerns(finding))
    if not snapshot.declared.contracts:
        empty = "There is no AGENTS.md, so nothing can drift yet. The queue (5) drafts contracts, and m maps the code."
    elif elsewhere:
        here = paths.describe(view.selection)
        empty = f"No drift in {here}. Select the root to see {count(elsewhere, 'finding')} elsewhere."
    else:
        empty = "No drift: the contracts and the code agree."
    return Page(rows, empty, f"{elsewhere:,} more elsewhere" if elsewhere and rows else "")


def _section(view: View, title: str, group: DriftGroup, findings: Sequence[Finding]) -> list[Row]:
    return (
        [heading(title, group, f"{len(findings):,}"), *(_row(view, finding, group) for finding in findings)]
        if findings
        else []
    )


def _row(view: View, finding: Finding, group: DriftGroup) -> Row:
    contract = view.snapshot.declared.contracts.get(finding.path)
    # Where a directory has several contracts, only the file's name tells which is meant.
    is_only = (
        contract and len(view.snapshot.declared.contracts_in(contract.directory)) == 1 and contract.scope.is_general
    )
    subject = contract.directory if contract and is_only else finding.path
    if finding.target and finding.check.is_about_target:
        label = arrow(subject, finding.target)
    else:
        label = ((finding.path if subject == paths.ROOT else subject, ""),)
    return Row(
        finding.id,
        ((f" {GLYPHS.get(group, '·')} ", group), *label),
        ((finding.check.label, "muted"),),
        partial(finding_detail, finding),
        contract.directory if contract else finding.path,
        Provenance(finding.provenance.kind, finding.path, finding.line),
        finding,
        f"{finding.place}: {finding.code} {finding.message}",
    )


def finding_detail(finding: Finding) -> Iterator[Block]:
    yield Para((marked(finding.severity), (f"  {finding.code}", "strong"), (f"  {finding.id}", "muted")))
    yield para(finding.message)
    places = list(dict.fromkeys((finding.provenance, *finding.evidence)))
    if finding.line and not any((place.source, place.line) == (finding.path, finding.line) for place in places):
        places.append(Provenance("declared", finding.path, finding.line))
    for declared in (True, False):
        if chosen := [place for place in places if (place.kind == "declared") == declared]:
            yield para()
            yield Excerpt(chosen)
