"""The boundary tree. Its cursor is the selection."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from textual.message import Message

from ...core.provenance import Provenance
from ...core.questions.tree import Defined, TreeAnswer
from ...core.repository import paths
from ..content.activity import heat_mark
from ..content.overview import definition_overview, overview
from ..content.tree import entry_row, open_rows
from ..page import Page, Row
from ..view import View
from ..widgets.row_list import ListPosition
from ..worker import BackgroundWorker
from .pane import Pane

_NARROW = 34


class TreePane(Pane):
    class Marked(Message):
        pass

    _answer: TreeAnswer | None = None
    _title = ""
    marked: frozenset[str] = frozenset()
    _shows_heat = _sorts_by_heat = _is_narrow = False
    before_drawing: Callable[[], None] | None = None
    """Called as the cursor moves. A message might arrive only after the frame, which would then be drawn twice."""

    def on_mount(self) -> None:
        self._worker = BackgroundWorker(self)

    @property
    def is_preparing(self) -> bool:
        return self._worker.busy

    def prepare(self, opened: Collection[str], text: str, then: Callable[[], object]) -> None:
        """Call `then` once some files' definitions and a filter's matches are known: at once, if they are already."""
        if (answer := self._answer) is None or answer.is_prepared(opened, text):
            then()
        else:
            # There may be another answer by then.
            self._worker.submit(partial(answer.prepare, opened, text), lambda _: self.prepare(opened, text, then))

    def prepare_for(self, id: str, then: Callable[[], object]) -> None:
        """Call `then` once a path or a definition can be selected."""
        self.prepare(self._answer.needed_for(id) if self._answer else (), "", then)

    def load(self, view: View, answer: TreeAnswer, title: str, now_at: Callable[[str], str] = str) -> None:
        """Show a new snapshot, in which a path may be `now_at` another.

        If the selected path is gone, the nearest directory above it is selected.
        """
        self.opened = frozenset(map(now_at, self.opened)) if self._answer else answer.first_open
        self._answer, self._title, self.view = answer, title, view
        self.marked = frozenset(path for path in map(now_at, self.marked) if path in view.snapshot.tree)
        self._reveal(now_at(self.row.key) if self.row else paths.ROOT)
        if not answer.is_prepared(self.opened, self.filter) and not self.is_preparing:
            self.prepare(self.opened, self.filter, self._list)

    def present(self, view: View) -> None:
        is_news = self.view is not None and self.view.activity is not view.activity
        self.view = view
        if is_news and self._shows_heat:
            self._list()

    def on_resize(self) -> None:
        if self.size.width and self._is_narrow != (self.size.width < _NARROW):
            self._is_narrow = not self._is_narrow
            self._list()

    def has(self, id: str) -> bool:
        return self._answer is not None and id in self._answer

    def select(self, path: str) -> None:
        self.filter = ""
        self._reveal(path)

    def restore(self, position: ListPosition) -> None:
        self.opened, self.filter = position.opened, position.filter
        self._reveal(position.key)
        self.show_at(self.page, position._replace(key=self.row.key if self.row else ""))

    def set_filter(self, text: str) -> None:
        """Filter the rows. This searches the whole repository, not only the open directories."""
        self.filter = text

        def show() -> None:
            if self.filter == text:
                self.cursor = 0
                self._list("")

        if text:
            self.prepare((), text, show)
        else:
            self._reveal(self.view.key if self.view else paths.ROOT)

    @property
    def is_stale(self) -> bool:
        return self.view is None

    @property
    def definition(self) -> Defined | None:
        return self.row.item if self.row and isinstance(self.row.item, Defined) else None

    @property
    def shown_row(self) -> Row | None:
        if not self.view or not self.row:
            return None
        if self.definition:
            return replace(self.row, detail=partial(definition_overview, self.view, self.definition))
        return replace(
            self.row, detail=partial(overview, self.view, self.row.key), place=Provenance("discovered", self.row.key)
        )

    @property
    def place(self) -> Provenance | None:
        if not self.view or not self.row:
            return None
        if self.definition:
            return self.definition.provenance
        if self.row.key in self.view.snapshot.tree.files:
            return Provenance("discovered", self.row.key)
        return next(
            (contract.list_provenance for contract in self.view.snapshot.declared.governing(self.row.key)), None
        )

    def action_toggle_open(self) -> None:
        if self.row and self.filter:
            self.select(self.row.key)
        elif self.row and not self.definition:
            self.opened ^= {self.row.key}
            self.prepare(self.opened, "", self._list)

    def action_open(self) -> None:
        if not self.view or not self.row:
            return
        if self.row.key not in self.opened:
            self.action_toggle_open()
        elif not self._is_leaf(self.row.key):
            self.action_move(1)

    def action_close(self) -> None:
        if not self.view or not self.row or self.filter:
            return
        if self.row.key in self.opened and not self._is_leaf(self.row.key):
            self.action_toggle_open()
            return
        above = set(paths.lineage(self.definition.path if self.definition else paths.parent(self.row.key)))
        self.go(next(index for index in range(self.cursor, -1, -1) if self.rows[index].key in above))

    def why_not_collapse(self) -> str:
        return "" if self.opened - {paths.ROOT} and not self.filter else "No row is open."

    def action_collapse(self) -> None:
        above = set(paths.lineage(self.view.selection)) - {paths.ROOT} if self.view else set[str]()
        self.opened = frozenset([paths.ROOT])
        self._list(next((row.key for row in self.rows if row.key in above), paths.ROOT))

    def action_mark(self) -> None:
        if self.row:
            self.marked ^= {self.definition.path if self.definition else self.row.key}
            self._list()
            self.post_message(self.Marked())

    def action_toggle_heat(self) -> None:
        self._set_heat(shows=not self._shows_heat, sorts=False)

    def action_toggle_order(self) -> None:
        self._set_heat(shows=True, sorts=not self._sorts_by_heat)

    def _set_heat(self, *, shows: bool, sorts: bool) -> None:
        self._shows_heat, self._sorts_by_heat = shows, sorts
        activity = self.view and self.view.activity
        if shows and (said := activity.gap if activity else "The history is still being read."):
            self.notify(said)
        self._list()

    def _moved(self) -> None:
        if self.before_drawing:
            self.before_drawing()
        super()._moved()

    def _reveal(self, key: str) -> None:
        if self._answer and self.filter:
            there = self._answer.nearest_path(key)
            self.opened |= set(paths.lineage(paths.parent(there)))
            self._list(there)
        elif self._answer:
            there, above = self._answer.locate(key)
            self.opened |= above
            self._list(there)

    def _is_leaf(self, key: str) -> bool:
        is_directory = self.view and key in self.view.snapshot.tree.directories
        return not (is_directory or (self._answer and self._answer.definitions(key)))

    def _list(self, keep: str | None = None) -> None:
        if tree := self._answer:
            if not self.is_preparing:
                tree.keep_only(self.opened, self.filter)
            activity = self.view.activity if self.view and self._shows_heat else None
            heat = activity.heat if activity and self._sorts_by_heat else {}
            if self.filter:
                rows = [entry_row(entry, (), entry.path, self.marked) for entry in tree.matching(self.filter)]
            else:
                rows = list(open_rows(tree, self._title, self.opened, self.marked, heat, is_narrow=self._is_narrow))
            if activity:
                rows = [replace(row, aside=(*row.aside, heat_mark(activity, row.key))) for row in rows]
            self.show(
                Page(rows, note=f"{len(self.marked):,} marked" if self.marked else "by heat" if heat else ""), keep=keep
            )
