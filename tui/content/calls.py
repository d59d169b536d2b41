"""A definition's call trees, as the rows of Depends on and Used by."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ...core.questions.calls import CallBranch, CallsRequest, Direction, FoldedCalls, FoldKind, Route, ask_calls
from ...core.questions.statements import Judgement
from ...core.questions.tree import Defined
from ...core.questions.uses import Mention, UsesAnswer
from ...core.repository import paths
from ...core.text import count, list_some
from ..keymap import key_for
from ..page import Block, Clipped, Excerpt, FileView, Page, Row, Span, para
from ..view import View
from .names import called, glyph, tail
from .uses import named_in

_MENTIONS = "mentions"
_DEEPEST_INDENT = 8
_FOLDS: dict[FoldKind, tuple[str, str]] = {
    "overrides": ("overrides", "These override or implement it, so a call may land in one of them."),
    "by-name": ("by name only", "These use the name on a value of unknown type, and may mean another definition."),
    "tests": ("tests", "These tests use it."),
    "imports": ("imports", "These import it."),
}


class Branch(NamedTuple):
    """What a row of a call tree stands for."""

    route: Route
    is_fold: bool = False
    why_not_open: str = ""


def row_key(root: Defined, route: Route) -> str:
    return "\0".join((root.id, *route))


def call_page(view: View, direction: Direction, opened: Collection[str]) -> Page:
    """List what uses the selected definition, or what it uses. `opened` has the keys of the rows that are open."""
    answer, routes = view.uses, {tuple(key.split("\0")[1:]) for key in opened}
    (root,) = answer.definitions
    branches = ask_calls(view.snapshot, CallsRequest(root, direction, routes)).branches
    rows = list(_TreeRows(root, direction, _distinct_tails({root.path, *_files_of(branches)})).rows(branches, root))
    if direction == "callees":
        return Page(rows, f"{root.name} is known to use no other definition of this repository.")
    statements = named_in(view, answer)
    rows += (_statement_row(statement) for statement in statements)
    rows += _mention_rows(answer, answer.mentions_besides(statements), (_MENTIONS,) in routes)
    return Page(rows, answer.describe(), count(answer.files, "file") if answer.uses else "")


def _distinct_tails(files: Collection[str]) -> dict[str, str]:
    """Name each file by as few of its last steps as tell it from the others."""
    tails = {file: ["/".join(file.split("/")[-size:]) for size in range(1, file.count("/") + 2)] for file in files}
    uses = Counter(end for ends in tails.values() for end in ends)
    return {file: next((end for end in ends if uses[end] == 1), file) for file, ends in tails.items()}


def _files_of(branches: Sequence[CallBranch | FoldedCalls]) -> Iterator[str]:
    for branch in branches:
        if isinstance(branch, CallBranch):
            yield branch.place.source
        yield from _files_of(branch.branches or ())


class _TreeRows:
    def __init__(self, root: Defined, direction: Direction, file_names: Mapping[str, str]) -> None:
        self._root, self._lists_callers, self._file_names = root, direction == "callers", file_names

    def rows(self, branches: Sequence[CallBranch | FoldedCalls], above: Defined) -> Iterator[Row]:
        for branch in branches:
            if isinstance(branch, FoldedCalls):
                yield _fold_row(
                    self._root, branch.route, *_FOLDS[branch.kind], branch.size, branch.branches is not None
                )
                yield from self.rows(branch.branches or (), above)
            else:
                yield self._call_row(branch, above)
                yield from self.rows(branch.branches or (), branch.definition or above)

    def _call_row(self, call: CallBranch, above: Defined) -> Row:
        defined, place = call.definition, call.place
        file = self._file_names[place.source]
        name = called(defined) if defined else file
        end = "no callers" if self._lists_callers else "calls nothing"
        sign, why_not_open = _toggle(call.branches is not None), ""
        where = file if defined else "top level"
        if call.is_recursive:
            sign, why_not_open = glyph("cycle-new"), f"This is recursion: {name} stands above, too."
        elif not call.can_open:
            sign, why_not_open = ("  ", ""), "This is the top level of a file, which nothing calls."
        elif call.branches == []:
            sign, where, why_not_open = ("  ", ""), end, f"The tree ends here: {end}."
        return Row(
            row_key(self._root, call.route),
            (_indent(call.route), sign, glyph(place.kind), (name, "")),
            ((where, "muted"),),
            partial(self._detail, call, above),
            defined.id if defined else place.source,
            place,
            Branch(call.route, why_not_open=why_not_open),
            keywords=place.source,
        )

    def _detail(self, call: CallBranch, above: Defined) -> Iterator[Block]:
        """Yield one line about the call, over the caller at its first use or over the whole callee."""
        defined, first = call.definition, call.uses[0]
        name = called(defined) if defined else "The top level"
        user, used = (name, called(above)) if self._lists_callers or first.kind == "override" else (called(above), name)
        verb = {"override": "overrides", "import": "imports", "write": "sets"}.get(first.kind, "uses")
        lines = list(dict.fromkeys(str(use.line) for use in call.uses))
        at = f"  {paths.name(first.path)}, {'lines' if lines[1:] else 'line'} {list_some(lines)}"
        yield Clipped(((user, "strong"), (f" {verb} ", "muted"), (used, "strong"), (at, "muted")))
        if through := call.through:
            yield para(f"It names {through.name}, which may dispatch to {first.of.name}.", "muted")
        elif first.is_by_name:
            yield para("Only the name matches: this may be another definition's.", "muted")
        if defined and not self._lists_callers:
            yield FileView(defined.path, defined.first_line, defined.end_line)


def _indent(route: Route) -> Span:
    """Indent by two cells a hop and, deep in the tree, by one, so that names keep their room."""
    depth = len(route) - 1
    return " " * (depth + min(depth, _DEEPEST_INDENT // 2)), ""


def _toggle(is_open: bool) -> Span:
    return "▾ " if is_open else "▸ ", "muted"


def _fold_row(root: Defined, route: Route, title: str, meaning: str, size: int, is_open: bool) -> Row:
    def detail() -> Iterator[Block]:
        yield para(f"{meaning} {key_for('depends', 'open')} lists them.", "muted")
        yield FileView(root.path, root.first_line, root.end_line)

    label = (_indent(route), _toggle(is_open), (f"{title} ({size:,})", "muted"))
    return Row(row_key(root, route), label, (), detail, item=Branch(route, is_fold=True))


def _statement_row(statement: Judgement) -> Row:
    place = statement.provenance
    return Row(
        f"{place.place}\0{statement.text}",
        (("  ", ""), glyph("declared"), (place.place, "")),
        ((statement.verdict, "muted"),),
        lambda: [Excerpt([place])],
        place.source,
        place,
    )


def _mention_rows(answer: UsesAnswer, mentions: Sequence[Mention], is_open: bool) -> Iterator[Row]:
    (root,) = answer.definitions
    if mentions:
        meaning = "These strings, config files and documents spell its name."
        yield _fold_row(root, (_MENTIONS,), "mentions", meaning, len(mentions), is_open)
    for mention in mentions if is_open else ():
        place = mention.provenance
        route = (_MENTIONS, place.place)
        label = (_indent(route), ("  ", ""), glyph(place.kind), (f"{tail(mention.path)}:{mention.line}", ""))
        yield Row(
            row_key(root, route),
            (*label, (f"  {answer.line_of(mention)}", "muted")),
            detail=lambda place=place: [Excerpt([place])],
            follow=mention.path,
            place=place,
            item=Branch(route, why_not_open="This is a mention, and no definition."),
        )
