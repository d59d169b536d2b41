"""The drift panel's rows, with what changed since a revision above them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...core.legend import MARKS
from ...core.provenance import Provenance
from ...core.questions.check import is_about_a_line
from ...core.questions.diff.answer import changes_under
from ...core.questions.diff.cycles import CycleChange, describe_cycle
from ...core.questions.diff.definitions import DefinitionChange, describe_users
from ...core.questions.drift import DriftGroup, DriftSection, Finding, is_cycle
from ...core.questions.edges import AnyEdge
from ...core.questions.reword import staged_rewording
from ...core.questions.statements import describe_breakage, describe_tally
from ...core.repository import paths
from ...core.text import count
from ..keymap import key_for, pane_key
from ..page import Block, Excerpt, Listing, Page, Para, Row, heading, para, section
from ..view import View
from .edges import edge_detail
from .names import arrow, glyph, marked, short
from .rules import confirming_hint
from .statements import breakage_blocks, remedy_blocks

GLYPHS: dict[DriftGroup, str] = {"violations": "✗", "ahead": "↑", "behind": "↓", "not-loaded": "∅", "problems": "!"}

_SIGNS = {"added": "+", "removed": "−", "changed": "Δ"}


class Fold(NamedTuple):
    """Notes of one kind that share a row."""

    findings: Sequence[Finding]


def drift_page(view: View, *, is_unfolded: bool) -> Page:
    snapshot, elsewhere = view.snapshot, view.drift.elsewhere
    rows = _change_rows(view)
    for part in view.drift.sections:
        rows += _part_rows(view, part, is_unfolded)
    rows += section("Dismissed", (_row(view, one, "notes", is_dismissed=True) for one in view.drift.dismissed), "notes")
    if not snapshot.declared.contracts:
        empty = "There is no AGENTS.md, so nothing can drift yet."
        empty += f" The queue ({pane_key('queue')}) drafts one." if view.proof and view.queue.has_first_contract else ""
    elif view.drift.statements is None:
        empty = "Checking the statements…"
    else:
        checked = describe_tally(view.drift.statements)
        empty = f"No drift in {paths.describe(view.selection)}. {checked} Contract ({pane_key('contract')}) shows each."
        empty += f" Select the root to see {count(elsewhere, 'finding')} elsewhere." if elsewhere else ""
    return Page(rows, empty, f"{elsewhere:,} more elsewhere" if elsewhere and rows else "")


def _part_rows(view: View, part: DriftSection, is_unfolded: bool) -> Iterator[Row]:
    title, group, findings, folded, commit = part
    if commit:
        label, detail = ((f"{commit.id[:7]} ", "accent"), (commit.subject, "strong")), partial(_commit_detail, part)
        yield Row(f"commit:{commit.id}", label, ((f"{len(findings):,}", "muted"),), detail, item=part, copy=commit.id)
        rows = (_row(view, finding, finding.group, is_under_commit=True) for finding in findings)
        yield from (replace(row, keywords=title) for row in rows)
        return
    yield heading(title, group, f"{len(findings) + len(folded):,}")
    yield from (_row(view, finding, group) for finding in findings)
    if folded:
        yield _fold_row(folded, is_unfolded)
    for finding in folded if is_unfolded else ():
        row = _row(view, finding, group)
        yield replace(row, label=(("  ", ""), *row.label))


def _commit_detail(part: DriftSection) -> Iterator[Block]:
    assert part.commit
    yield para(f"{part.commit.id[:7]} caused {count(len(part.findings), 'finding')}", "warning")
    yield from (para(part.commit.subject, "strong"), para(f"{part.commit.author}, {part.commit.date}", "muted"), para())
    accept, ask = (key_for("drift", "accept"), "key"), (key_for("explorer", "second_opinion"), "key")
    yield Para((accept, (" stages their sure fixes. ", "muted"), ask, (" asks a model about all.", "muted")))
    yield from (para(), Excerpt([finding.provenance for finding in part.findings], context=False))


def _fold_row(findings: Sequence[Finding], is_unfolded: bool) -> Row:
    follow, accept = key_for("explorer", "follow"), key_for("drift", "accept")
    detail = [
        para(f"{count(len(findings), 'contract')} have no dependency list", "strong"),
        para("None is needed. With one, an import that it leaves out is drift."),
        para(f"{follow} lists them or folds them again, and {accept} stages a list for each.", "muted"),
        para(),
        *(para(finding.path, "accent") for finding in findings),
    ]
    label = ((" ▾ " if is_unfolded else " ▸ ", "notes"), (count(len(findings), "contract"), ""))
    return Row("fold", label, ((findings[0].check.label, "muted"),), lambda: detail, item=Fold(findings))


def _row(
    view: View, finding: Finding, group: DriftGroup, *, is_dismissed: bool = False, is_under_commit: bool = False
) -> Row:
    contract = view.snapshot.declared.contracts.get(finding.path)
    # Where a directory has several contracts, only the file's name tells which is meant.
    is_only = (
        contract and len(view.snapshot.declared.contracts_in(contract.directory)) == 1 and contract.scope.is_general
    )
    subject = contract.directory if contract and is_only else finding.path
    if finding.judgement:
        statement = finding.judgement.statement
        whole = {"inventory": finding.target, "command": statement.provenance.detail}
        said = whole.get(statement.kind, statement.reference.written)
        # The statement is the news, and a row has little room, so the contract is named by its last part.
        label = (("" if subject == paths.ROOT else f"{short(subject)}: ", "muted"), (said or "", ""))
    elif finding.rule and finding.rule.is_unconfirmed and finding.target:
        label = arrow(view.snapshot.rules.open_breaches(finding.rule)[0].source, finding.target)
    elif is_cycle(finding):
        label = ((finding.message.partition(" depend on")[0], ""),)
    elif finding.target and finding.check.is_about_target:
        label = arrow(subject, finding.target)
    else:
        label = ((finding.path if subject == paths.ROOT else subject, ""),)
    is_unconfirmed = finding.rule and finding.rule.is_unconfirmed
    sign = "↺" if is_cycle(finding) else "?" if is_unconfirmed else GLYPHS.get(group, "·")
    if staged_rewording(finding, view.staged.values()):
        aside = "reworded", "added"
    elif view.queue.proposal_for(finding):
        aside = "◇ proposal", "inferred"
    elif finding.broken_by and not is_under_commit:
        aside = finding.broken_by.id[:7], "accent"
    else:
        aside = finding.check.label, "muted"
    return Row(
        finding.id,
        ((f" {sign} ", group), *label),
        (aside,),
        partial(_detail, view, finding, is_dismissed),
        contract.directory if contract else finding.path,
        Provenance(finding.provenance.kind, finding.path, finding.line),
        finding,
        f"{finding.place}: {finding.code} {finding.message}",
    )


def _detail(view: View, finding: Finding, is_dismissed: bool) -> Iterator[Block]:
    yield Para((marked(finding.severity), (f"  {finding.code}", "strong"), (f"  {finding.id}", "muted")))
    # What history shows is set out under the message, so it is left out of it.
    told = describe_breakage(finding.judgement) if finding.judgement else ""
    yield para(finding.message.replace(f" {told}", "") if told else finding.message)
    yield from breakage_blocks(finding.judgement)
    is_rewordable = finding.severity != "info" and is_about_a_line(view.snapshot, finding)
    if finding.rule and finding.rule.is_unconfirmed:
        yield confirming_hint(finding.rule, "drift")
    elif (finding.judgement or is_rewordable) and not is_dismissed:
        yield from remedy_blocks(view, finding, "drift")
    places = list(dict.fromkeys((finding.provenance, *finding.evidence)))
    if finding.line and not any((place.source, place.line) == (finding.path, finding.line) for place in places):
        places.append(Provenance("declared", finding.path, finding.line))
    for declared in (True, False):
        if chosen := [place for place in places if (place.kind == "declared") == declared]:
            yield para()
            yield Excerpt(chosen)


def _change_rows(view: View) -> list[Row]:
    if view.comparison is None:
        return []
    changes = changes_under(view.comparison, view.selection)
    rows = [
        *(_tagged(_row(view, finding, finding.group), "new") for finding in changes.new),
        *map(_cycle_row, changes.cycles),
        *map(_definition_row, changes.definitions),
        *(_resolved(_row(view, finding, "notes"), finding) for finding in changes.resolved),
        *(_edge_row(edge, word) for word, edges in changes.edges.items() for edge in edges),
    ]
    since = view.comparison.since
    return [heading(f"Since {since}", "changed", f"{len(rows):,}" if rows else "no edge or finding changed"), *rows]


def _tagged(row: Row, word: str) -> Row:
    return replace(row, key=f"{word}:{row.key}", aside=((word, "changed"),))


def _resolved(row: Row, finding: Finding) -> Row:
    detail = [para(f"Resolved: {finding.code}", "strong"), para(finding.message, "muted")]
    return replace(_tagged(row, "resolved"), detail=lambda: detail, item=None)


def _cycle_row(found: CycleChange) -> Row:
    members, mark = found.after or found.before, f"cycle-{found.change}"
    detail = [
        para(f"A cycle of {len(members):,}: {found.change}", "strong"),
        para(describe_cycle(found)),
        *(para(member, "muted") for member in members),
        para(),
        Excerpt([imported.provenance for imported in found.imports]),
    ]
    label = ((" ", ""), glyph(mark), (", ".join(map(short, members)), ""))
    place = found.imports[0].provenance if found.imports else None
    return Row(f"cycle:{members}", label, ((f"cycle {found.change}", mark),), lambda: detail, members[0], place)


def _definition_row(found: DefinitionChange) -> Row:
    mark, now = "removed" if found.change == "removed" else "signature", found.after
    signatures = f"- {found.before.signature}\n" + (f"+ {now.signature}" if now else "")
    # The uses of a removed one are lines of the earlier revision.
    uses = [use.provenance for use in found.uses or () if found.change == "changed"]
    detail = [
        para(found.before.id, "strong"),
        Listing(signatures, "diff"),
        para(describe_users(found)),
        para(),
        Excerpt(uses),
    ]
    label = ((" ", ""), glyph(mark), (found.before.name, ""))
    return Row(
        f"definition:{found.before.id}",
        label,
        ((MARKS[mark].word, mark),),
        lambda: detail,
        now.id if now else found.before.path,
        now and now.provenance,
    )


def _edge_row(edge: AnyEdge, word: str) -> Row:
    label = ((f" {_SIGNS[word]} ", word), *arrow(edge.source, edge.target))
    detail = partial(_removed if word == "removed" else edge_detail, edge)
    return Row(f"{word}:{edge.source}\0{edge.target}", label, ((word, word),), detail, edge.source, edge.provenance)


def _removed(edge: AnyEdge) -> Iterator[Block]:
    """Describe an edge that is gone. Its lines belong to the earlier revision, so they are named and not shown."""
    yield para(f"{edge.source} → {edge.target}", "strong")
    yield para("This edge is gone. It came from:", "muted")
    for place in [imported.provenance for imported in edge.imports[:40]] or [edge.provenance]:
        yield Para(((place.place, "accent"), (f"  {place.detail}", "muted")), (("  ", ""),))
