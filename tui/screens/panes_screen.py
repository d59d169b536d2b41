"""The main screen without its keys. It holds the view, and passes it to the panes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from ...core.questions.hotspots import Activity
from ...core.repository import paths
from ..content.edges import EdgePages, edge_pages
from ..content.gaps import gaps_page
from ..feed import Progressed, Scanned, SnapshotFeed, WatchLost
from ..frame_hold import FrameHold
from ..handoff import Handoff
from ..keymap import key_for
from ..navigation import Navigator, PanesPosition
from ..page import Page
from ..panes.changes import ChangesPane
from ..panes.contract import ContractPane
from ..panes.drift import DriftPane
from ..panes.edges import EdgePane
from ..panes.impact import ImpactPane
from ..panes.pane import Pane, Tab
from ..panes.queue import QueuePane
from ..panes.slice import SlicePane
from ..panes.tree import TreePane
from ..planner import Planner
from ..rule_actions import RuleActions
from ..triage import FilesChanged, StagingChanged, Triage
from ..view import View
from ..widgets.bars import Bar, KeyBar
from ..widgets.filter_box import FilterBox
from ..widgets.header import Header
from ..widgets.main_view import MainView
from ..widgets.panes_layout import TABS, PanesLayout
from ..widgets.row_list import RowList
from ..worker import BackgroundWorker
from .rules import RulesScreen

if TYPE_CHECKING:
    from ...workspace.revision_choices import Compared


class GapsPane(Tab):
    def build(self, view: View) -> Page:
        return gaps_page(view)


_PANES: dict[str, type[Pane]] = {
    "tree": TreePane,
    "depends": EdgePane,
    "used": EdgePane,
    "drift": DriftPane,
    "queue": QueuePane,
    "impact": ImpactPane,
    "slice": SlicePane,
    "contract": ContractPane,
    "gaps": GapsPane,
    "changes": ChangesPane,
}


class PanesScreen(Screen[None]):
    AUTO_FOCUS = "#tree"

    def __init__(self, root: Path, handoff: Handoff, compared: "Compared | None", *, watch: bool) -> None:
        super().__init__()
        self.root, self.handoff = root, handoff
        self.triage = Triage(self, root)
        self.feed = SnapshotFeed(self, root, compared, watch=watch)
        self.view: View | None = None
        self._rule_actions = RuleActions(self, handoff, self.triage)
        self.planner = Planner(self, handoff, self.feed)
        self.panes = {
            id: kind(id, handoff, self.triage, self._rule_actions, self.planner) for id, kind in _PANES.items()
        }
        self.pane = self.panes["tree"]
        """The list that last had the cursor."""
        self.grid = PanesLayout(self.panes)
        self.main = self.grid.main
        self._header = Header(root.name)
        self._review_bar = Bar("reviewing")
        self._edges, self._tally, self._history = (BackgroundWorker(self) for _ in range(3))
        self._frame = FrameHold(self, self.is_filling)
        self.navigator = Navigator(self)

    @property
    def boundaries(self) -> TreePane:
        return self.query_one(TreePane)

    def compose(self) -> ComposeResult:
        yield from (self._header, self.grid, FilterBox(), self._review_bar, KeyBar())

    def on_mount(self) -> None:
        self.boundaries.before_drawing = self._frame.hold
        self.call_after_refresh(self.feed.refresh)

    def on_unmount(self) -> None:
        self.feed.stop()

    def on_progressed(self, event: Progressed) -> None:
        self._header.progress(event.activity)

    def on_scanned(self, event: Scanned) -> None:
        view = event.view
        self.triage.catch_up(view.snapshot)
        changes = self.query_one(ChangesPane)
        is_given_up, changes.awaited = changes.awaited != self.feed.compared, self.feed.compared
        if (
            not self.view
            or view.snapshot is not self.view.snapshot
            or view.compared != self.view.compared
            or is_given_up
        ):
            view = replace(view, activity=self.view.activity) if self.view else view
            self._open_or_close_plan_tab(view)
            self.boundaries.load(view, event.tree, self.root.name or "/", self.planner.catch_up(view))
            self._present(view)
            if view.proof:
                read = self._frame.after_drawing(partial(Activity, view.snapshot, view.activity))
                self._history.submit(read, self._take_activity)
            if view.proof and not view.plan:
                self._tally.submit(
                    self._frame.after_drawing(lambda: (view.queue.size, view.queue.proposed)), self._tallied
                )
            for screen in self.app.screen_stack:  # pyright: ignore[reportUnknownMemberType]
                if isinstance(screen, RulesScreen) and self.view:
                    screen.present(self.view)
        self._header.progress("" if view.proof else "Checking statements")
        self._show_header()

    def _open_or_close_plan_tab(self, view: View) -> None:
        if bool(view.plan) != bool(self.view and self.view.plan):
            self.grid.tab = "changes" if view.plan else TABS[0]
            self.pane = self.panes[self.grid.tab] if self.pane.id in TABS else self.pane
            self.grid.lay_out(self.pane.id, self.grid.zoomed and self.pane)
            self.set_focus(self.pane)

    def _take_activity(self, activity: Activity) -> None:
        if self.view:
            self.view = replace(self.view, activity=activity)
            self.boundaries.present(self.view)
            self._fill_edges(self.view)
            self._show_row()

    def on_watch_lost(self, event: WatchLost) -> None:
        self._header.watching = False
        self._show_header()
        rescan = key_for("explorer", "rescan")
        self.notify(f"{event.cause} Press {rescan} to scan again after a change.", severity="warning", timeout=15)

    def on_files_changed(self, event: FilesChanged) -> None:
        self.feed.refresh(event.paths)

    def on_staging_changed(self, _: StagingChanged) -> None:
        if self.view:
            self.view = replace(self.view, staged=self.triage.staged, decided=self.triage.decided)
            for id in ("queue", "drift", "contract"):
                self.panes[id].present(self.view)
            self._show_header()

    def on_edge_pane_unfolded(self) -> None:
        if self.view:
            self._fill_edges(self.view)

    def on_main_view_drawn(self) -> None:
        self.refresh_bindings()

    def on_tree_pane_marked(self) -> None:
        if self.view:
            self._present(self.view)

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        self.grid.update()
        if self.view and event.rows.row and event.rows is self.boundaries and event.rows.row.key != self.view.key:
            self._present(self.view)
        if event.rows in (self.pane, self._shown_pane):
            self._show_row()

    def on_main_view_rows_clicked(self, event: MainView.RowsClicked) -> None:
        pane = self._shown_pane
        if clicked := [index for index, row in enumerate(pane.rows) if row.key in event.keys]:
            pane.go(clicked[-1])
            self.set_focus(pane)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane):
            self.pane = event.widget
            self.grid.lay_out(self.pane.id, self.grid.zoomed and self.pane)
            self._show_row()
        elif event.widget is self.main:
            self.grid.update()

    def select(self, id: str) -> None:
        """Follow a link to a path or a definition, so that the person can come back."""
        self.navigator.jump(id)

    @property
    def position(self) -> PanesPosition:
        ids = ("tree", "depends", "used", self.grid.tab)
        return PanesPosition(
            {id: self.panes[id].position for id in ids},
            self.pane.id or "tree",
            self.grid.tab,
            bool(self.grid.zoomed),
            self.focused is self.main,
            self.main.destination,
        )

    def restore(self, position: PanesPosition) -> None:
        self.pane = self.panes[position.pane]
        focus = self.main if position.is_in_main else self.pane
        self.grid.tab = position.tab
        self.grid.lay_out(position.pane, focus if position.is_zoomed else None)
        self.set_focus(focus)
        for id, in_list in position.lists.items():
            self.panes[id].restore(in_list)
        self.main.restore(position.main)
        if self.view:
            self._present(self.view)

    def _present(self, view: View) -> None:
        tree = self.boundaries
        defined = tree.definition
        selection = defined.path if defined else tree.row.key if tree.row else paths.ROOT
        view = self.view = replace(
            view,
            selection=selection,
            definition=defined,
            marked=tree.marked,
            staged=self.triage.staged,
            decided=self.triage.decided,
        )

        for pane in self.panes.values():
            pane.present(view)
        self._fill_edges(view)
        self._frame.hold()

    def _fill_edges(self, view: View) -> None:
        def take(pages: EdgePages) -> None:
            self.panes["depends"].take(view, pages.depends)
            self.panes["used"].take(view, pages.used)
            # Only now, since it would slow the panes.
            if not view.proof:
                self._frame.once_drawn(self.feed.add_verdicts)

        self._edges.submit(partial(edge_pages, view, self.panes["depends"].opened, self.panes["used"].opened), take)

    @property
    def is_unsettled(self) -> bool:
        """Whether the next key must wait, since the tree is about to move."""
        return self.boundaries.is_preparing or self.planner.is_unsettled

    def is_filling(self) -> bool:
        row = self.panes["tree"].row
        return self._edges.busy or self.main.is_busy or bool(row and self.view and row.key != self.view.key)

    @property
    def _shown_pane(self) -> Pane:
        """The list whose row the main view shows. For an empty one, that is the tree.

        With the Contract tab open, browsing the tree's directories reads each contract in turn.
        """
        is_directory = self.view and self.view.key in self.view.snapshot.tree.directories
        is_browsing = (self.pane.id, self.grid.tab) == ("tree", "contract") and is_directory
        pane = self.panes["contract"] if is_browsing else self.pane
        return pane if pane.row else self.boundaries

    def _show_row(self) -> None:
        if self.view:
            pane = self._shown_pane
            self.main.show(self.view.snapshot, pane.shown_row, f"{pane.id}:{pane.row and pane.row.key}")
            self._header.show_trail(self.navigator.trail)

    def _tallied(self, sizes: tuple[int, int]) -> None:
        self._header.to_triage, self._header.proposed = sizes
        self._show_header()

    def _show_header(self) -> None:
        if self.view:
            self._header.describe(self.view)
            self.app.screen.refresh_bindings()  # pyright: ignore[reportUnknownMemberType]
