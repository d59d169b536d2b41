"""The rows of the change under review: its files and definitions, riskiest first, and the contract lines at stake."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...core.questions.changes.answer import (
    ChangesAnswer,
    DefinitionToReview,
    FileToReview,
    LeftCaller,
    LineAtStake,
)
from ...core.repository import paths
from ...core.text import count
from ..page import Block, ByRoom, Clipped, FileView, Line, Page, Para, Row, Span, clipped_field, field, heading, para
from .impact import tests_row
from .names import called, glyph, tail

_SIGNS = {
    "added": ("+ ", "added"),
    "removed": ("− ", "removed"),
    "changed": ("Δ ", "changed"),
    "moved": ("→ ", "changed"),
}
_LESSER = ("test", "not written here")
_FIRST_DEFINITIONS = 4
_MOST_NAMED = 3
_MOST_LISTED = 12


class MoreDefinitions(NamedTuple):
    """What the row for the rest of a file's definitions stands for."""

    path: str


def changes_page(answer: ChangesAnswer, name: str, unfolded: Collection[str]) -> Page:
    """List the change. A file shows its riskiest few definitions, unless its path is among the `unfolded`."""
    if not answer.files:
        return Page(empty=f"No file differs ({name}).")
    label = ((count(len(answer.files), "file"), "strong"), *_size(answer.added, answer.removed))
    rows = [Row("\0summary", label, (), partial(_summary, answer, name))]
    rows += [tests_row(answer.impact)] if answer.impact and answer.impact.tests else []
    for file in answer.files:
        rows += _file_rows(answer, file, is_unfolded=file.diff.path in unfolded)
    if answer.lines:
        rows.append(heading("Contract lines at stake", aside=f"{len(answer.lines):,}"))
        rows += map(_line_row, answer.lines)
    return Page(rows, note="" if answer.impact else "ranking…")


def _size(added: int, removed: int) -> Line:
    return (f" +{added:,}" if added else "", "added"), (f" −{removed:,}" if removed else "", "removed")


def _summary(answer: ChangesAnswer, name: str) -> Iterator[Block]:
    yield Para(
        (
            (f"{name[0].upper()}{name[1:]}: {count(len(answer.files), 'file')}", "strong"),
            *_size(answer.added, answer.removed),
        )
    )
    findings = [((one.place, "broken"), (f" {one.message}", "")) for one in answer.findings]
    yield from _some("Findings", findings, "none is new")
    if answer.impact is None:
        yield para("Finding the definitions, callers and tests. The diffs can be read already.", "muted")
        return
    yield from _some("Callers", [_caller(one) for one in answer.not_updated], "none is left as it was")
    yield field(
        "Tests", (f"{len(answer.impact.tests):,} to run", "") if answer.impact.tests else ("none reaches it", "warning")
    )
    yield from _some("At stake", [_line(one) for one in answer.lines], "no line of a contract")
    yield from _some("Riskiest", [((file.diff.path, ""), (f"  {_why(file)}", "muted")) for file in answer.files])


def _some(name: str, entries: Sequence[Line], none: str = "", most: int = _MOST_LISTED) -> Iterator[Block]:
    """List the first few entries under a name, or in a short view only the first."""

    def listed(shown: int) -> list[Block]:
        more: Line = ((f"  and {len(entries) - shown:,} more", "muted"),) if len(entries) > shown else ()
        return [
            Clipped((*entry, *(more if place + 1 == shown else ())), ((f"{'' if place else name:<10}", "muted"),))
            for place, entry in enumerate(entries[:shown])
        ]

    if entries:
        yield ByRoom(listed(most), listed(1))
    elif none:
        yield field(name, (none, "muted"))


def _why(file: FileToReview) -> str:
    """Say what gives a file its place in the list."""
    users = f"used by {count(file.users, 'file')}" if file.users else ""
    signatures = sum(one.changed.has_new_signature for one in file.definitions)
    reshaped = count(signatures, "new signature") if signatures else ""
    return ", ".join(filter(None, (*file.faults, reshaped, users, file.kind if file.kind in _LESSER else "")))


def _file_rows(answer: ChangesAnswer, file: FileToReview, *, is_unfolded: bool) -> Iterator[Row]:
    diff = file.diff
    follow = "" if diff.change == "removed" else diff.path
    label = (_SIGNS[diff.change], (diff.path, "muted" if file.kind in _LESSER else "strong"))
    aside = (("✗" if file.faults else "", "broken"), *_size(diff.added, diff.removed))
    detail = partial(_file_detail, answer, file)
    yield Row(diff.path, label, aside, detail, follow, file.place, copy=diff.path)
    listed = [one for one in file.definitions if file.kind != "test" or one.not_updated]
    most = max(_FIRST_DEFINITIONS, sum(bool(one.known_callers_left) for one in listed))
    shown = listed if is_unfolded or len(listed) <= most + 1 else listed[:most]
    for one in shown:
        yield _definition_row(answer, file, one)
        yield from (_caller_row(one, caller) for caller in one.not_updated)
    if more := len(listed) - len(shown):
        label = ((f"  ▸ {more:,} more", "muted"),)
        yield Row(f"{diff.path}\0more", label, (), detail, item=MoreDefinitions(diff.path), copy=diff.path)


def _definition_row(answer: ChangesAnswer, file: FileToReview, one: DefinitionToReview) -> Row:
    defined, change, has_new_signature = one.changed
    is_gone = change == "removed"
    remark = (
        ("signature", "warning") if has_new_signature else (f"used by {len(one.users):,}" if one.users else "", "muted")
    )
    return Row(
        f"{file.diff.path}\0{defined.id}",
        (("  ", ""), _SIGNS[change], (called(defined), "")),
        (remark,),
        partial(_definition_detail, answer, file, one),
        "" if is_gone else defined.id,
        file.place if is_gone else defined.provenance,
        copy=defined.id,
        keywords=file.diff.path,
    )


def _caller_row(one: DefinitionToReview, caller: LeftCaller) -> Row:
    def detail() -> Iterator[Block]:
        doubt = " Only the name matches." if caller.is_by_name else ""
        yield Para(((f"Not updated: it {caller.said}.", "warning"), (doubt, "muted")))
        if one.changed.has_new_signature:
            yield field("Now", (one.changed.defined.signature, ""))

    place = caller.place
    name = called(caller.within) if caller.within else tail(place.source)
    return Row(
        f"{one.changed.defined.id}\0{place.place}",
        (
            ("    ", ""),
            glyph("inferred" if caller.is_by_name else "broken"),
            (name, ""),
            (f"  {paths.name(place.place)}", "muted"),
        ),
        (("not updated", "muted" if caller.is_by_name else "warning"),),
        detail,
        caller.within.id if caller.within else place.source,
        place,
        copy=place.place,
    )


def _file_detail(answer: ChangesAnswer, file: FileToReview) -> Iterator[Block]:
    diff = file.diff
    said = f"moved from {diff.old_path}" if diff.change == "moved" else diff.change
    yield Clipped(((", ".join(filter(None, (said, _why(file)))), "warning" if file.faults else "muted"),))
    if diff.problem:
        yield para(f"There is no diff: {diff.problem}.", "muted")
    yield from _some("Findings", [((one.message, "broken"),) for one in file.findings], most=_MOST_NAMED)
    callers = [_caller(caller) for one in file.definitions for caller in one.not_updated]
    yield from _some("Callers", callers, most=_MOST_NAMED)
    yield from _beside(file, answer.tests_of(file)) if answer.impact else ()
    yield FileView(diff.path, diff=diff.text, is_private=diff.is_private)


def _definition_detail(answer: ChangesAnswer, file: FileToReview, one: DefinitionToReview) -> Iterator[Block]:
    defined, change, has_new_signature = one.changed
    users = f", used by {', '.join(map(paths.name, sorted(one.users)))}" if one.users else ""
    yield Clipped(
        ((f"{called(defined)} ", "strong"), (("has a new signature" if has_new_signature else change) + users, "muted"))
    )
    yield from _some("Callers", [_caller(caller) for caller in one.not_updated], most=_MOST_NAMED)
    yield from _beside(file, one.tests or answer.tests_of(file))
    yield FileView(file.diff.path, defined.first_line, defined.end_line, file.diff.text, change == "removed")


def _beside(file: FileToReview, tests: Sequence[str]) -> Iterator[Block]:
    """Yield the tests to run and the lines at stake, which stand above a diff."""
    if tests and file.kind != "test":
        more = f" and {len(tests) - _MOST_NAMED:,} more" if len(tests) > _MOST_NAMED else ""
        yield clipped_field("Tests", (", ".join(map(paths.name, tests[:_MOST_NAMED])), ""), (more, "muted"))
    elif file.kind == "product" and file.diff.change != "removed":
        yield field("Tests", ("none is known to reach it", "warning"))
    yield from _some("At stake", [_line(line) for line in file.lines], most=_MOST_NAMED)


def _caller(caller: LeftCaller) -> Line:
    return (tail(caller.place.place), "muted" if caller.is_by_name else "warning"), (f" still {caller.said}", "")


def _line(line: LineAtStake) -> tuple[Span, Span]:
    return (tail(line.place.place), "broken" if line.fault else "declared"), (f" {line.text}", "")


def _line_row(line: LineAtStake) -> Row:
    def detail() -> Iterator[Block]:
        yield (
            para(f"No longer holds: {line.fault}.", "broken")
            if line.fault
            else para("Is this still true? It shares words or paths with the change.", "muted")
        )
        causes = [((f"{path}:{number}" if number else path, "changed"),) for path, number in line.files.items()]
        yield from _some("Changed", causes, most=_MOST_NAMED)

    place = line.place
    return Row(
        f"\0{place.place}",
        (glyph("broken" if line.fault else "doubtful"), *_line(line)),
        (),
        detail,
        place.source,
        place,
        copy=place.place,
    )
