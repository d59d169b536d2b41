"""The main screen. It holds the view, passes it to the panes, and gives the explorer's own keys their meaning."""

import asyncio
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from ...core.activity.activity import Activity
from ...core.checks.suggestion import Suggestion
from ...core.provenance import Provenance
from ...core.repository import paths
from ...core.uses.model import split_id
from ..content.edges import EdgePages, edge_pages
from ..feed import Progressed, Scanned, SnapshotFeed, WatchLost
from ..handoff import Handoff
from ..inquiries import Inquiries, OpinionGiven
from ..keys import bindings
from ..panes.contract import ContractPane
from ..panes.drift import DriftPane
from ..panes.edges import EdgePane
from ..panes.gaps import GapsPane
from ..panes.impact import ImpactPane
from ..panes.pane import Pane
from ..panes.queue import QueuePane
from ..panes.slice import SlicePane
from ..panes.tree import TreePane
from ..rule_actions import RuleActions
from ..triage import FilesChanged, StagingChanged, Triage
from ..view import View
from ..widgets.bars import KeyBar
from ..widgets.filter_box import FilterBox
from ..widgets.header import Header
from ..widgets.panes_grid import TABS, PanesGrid
from ..widgets.row_list import RowList
from ..widgets.tabs import TabFrame
from ..worker import BackgroundWorker
from .rules import RulesScreen

_HOLD_SECONDS = 0.04
_NEED_A_SCAN = ("go_to", "map", "rules", "why", "claim", "second_opinion", "review", "copy", "edit")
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
}


class Explorer(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("explorer")
    AUTO_FOCUS = "#tree"

    def __init__(self, root: Path, handoff: Handoff, since: str | None, *, watch: bool) -> None:
        super().__init__()
        self.root, self.handoff = root, handoff
        self.triage = Triage(self, root)
        self.feed = SnapshotFeed(self, root, since, watch=watch)
        self.view: View | None = None
        self._rule_actions = RuleActions(self, handoff, self.triage)
        self.panes = {id: kind(id, handoff, self.triage, self._rule_actions) for id, kind in _PANES.items()}
        self.pane = self.panes["tree"]
        """The list that last had the cursor."""
        self.grid = PanesGrid(self.panes)
        self._header, self._footer = Header(root.name), KeyBar()
        self._edges, self._tally, self._history, self._fixing = (BackgroundWorker(self) for _ in range(4))
        self._inquiries = Inquiries(self, handoff, self.select)
        self._visited: list[str] = []

    @property
    def boundaries(self) -> TreePane:
        return self.query_one(TreePane)

    def compose(self) -> ComposeResult:
        yield from (self._header, self.grid, FilterBox(), self._footer)

    def on_mount(self) -> None:
        self.call_after_refresh(self.feed.refresh)

    def on_unmount(self) -> None:
        self.feed.stop()

    # Snapshots and the selection.

    def on_progressed(self, event: Progressed) -> None:
        self._header.progress(event.activity)

    def on_scanned(self, event: Scanned) -> None:
        view = event.view
        if not self.view or view.snapshot is not self.view.snapshot:
            view = replace(view, opinions=self.view.opinions, activity=self.view.activity) if self.view else view
            self.boundaries.load(view, event.rows)
            self._present(view)
            if view.proof:
                self._history.submit(partial(Activity, view.snapshot, view.activity), self._take_activity)
            for screen in self.app.screen_stack:  # pyright: ignore[reportUnknownMemberType]
                if isinstance(screen, RulesScreen) and self.view:
                    screen.present(self.view)
        self._header.progress("" if view.proof else "Checking statements")
        self._show_header()

    def _take_activity(self, activity: Activity) -> None:
        if self.view:
            self.view = replace(self.view, activity=activity)
            self.boundaries.present(self.view)
            self._fill_edges(self.view)
            self._show_detail()

    def on_watch_lost(self, event: WatchLost) -> None:
        self._header.watching = False
        self._show_header()
        self.notify(f"{event.cause} Press R to scan again after a change.", severity="warning", timeout=15)

    def on_files_changed(self, event: FilesChanged) -> None:
        self.feed.refresh(event.paths)

    def on_staging_changed(self, _: StagingChanged) -> None:
        if self.view:
            self.view = replace(self.view, staged=self.triage.staged)
            self.panes["queue"].present(self.view)
            self._show_header()

    def on_opinion_given(self, event: OpinionGiven) -> None:
        if self.view:
            others = (opinion for opinion in self.view.opinions if opinion.package.focus != event.opinion.package.focus)
            self._present(replace(self.view, opinions=(event.opinion, *others)))

    def on_pane_followed(self, event: Pane.Followed) -> None:
        if event.path:
            self.select(event.path)
        else:
            self.action_detail()

    def on_tree_pane_marked(self) -> None:
        if self.view:
            self._present(self.view)

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        self.grid.label(event.rows)
        if self.view and event.rows.row and event.rows is self.boundaries and event.rows.row.key != self.view.key:
            self._present(self.view)
        if event.rows is self._detailed:
            self._show_detail()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane):
            self.pane = event.widget
            self._show_detail()
            self._footer.set_contexts(self.pane.id or "", "explorer", "app")
        if not isinstance(event.widget, FilterBox):
            self.grid.set_class(self.pane.id in TABS or event.widget is self.grid.detail, "in-tabs")
            self.grid.set_class(self.pane.id in ("depends", "used"), "in-edges")

    def on_tab_frame_clicked(self, event: TabFrame.Clicked) -> None:
        self.action_pane(event.tab)

    def select(self, path: str | None) -> None:
        """Jump to a path, so that Backspace comes back."""
        if self.view and path:
            if path not in self.view.snapshot.tree and split_id(path)[0] not in self.view.snapshot.tree:
                self.notify(f"{path} is not in the repository now.")
                return
            self._visited.append(self.view.key)
            self.boundaries.select(path)

    def _present(self, view: View) -> None:
        tree = self.boundaries
        defined = tree.definition
        selection = defined.path if defined else tree.row.key if tree.row else paths.ROOT
        view = self.view = replace(
            view, selection=selection, definition=defined, marked=tree.marked, staged=self.triage.staged
        )

        self._fill_edges(view)
        for pane in self.panes.values():
            pane.present(view)
        self.run_worker(self._hold_frame, group="frame", exclusive=True)

    def _fill_edges(self, view: View) -> None:
        def take(pages: EdgePages) -> None:
            self.panes["depends"].take(view, pages.depends)
            self.panes["used"].take(view, pages.used)
            # Only now, since either would slow the panes.
            if view.proof:
                self._tally.submit(lambda: view.queue.size, self._tallied)
            else:
                self.feed.add_verdicts()

        self._edges.submit(lambda: edge_pages(view), take)

    async def _hold_frame(self) -> None:
        """Drawing costs more than filling the panes, so wait a moment for all of them and draw once."""
        end = time.monotonic() + _HOLD_SECONDS
        with self.app.batch_update():  # pyright: ignore[reportUnknownMemberType]
            while BackgroundWorker.any_busy() and time.monotonic() < end:
                await asyncio.sleep(0.002)

    @property
    def _detailed(self) -> Pane:
        """With the Contract tab open, browsing the tree reads each contract in turn."""
        return self.panes["contract"] if (self.pane.id, self.grid.tab) == ("tree", "contract") else self.pane

    def _show_detail(self) -> None:
        if self.view:
            pane = self._detailed
            self.grid.detail.show(self.view.snapshot.source, pane.detail, f"{pane.id}:{pane.row and pane.row.key}")

    def _tallied(self, size: int) -> None:
        self._header.to_triage = size
        self._show_header()

    def _show_header(self) -> None:
        if self.view:
            self._header.describe(self.view)

    # Keys.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.view is None and action in _NEED_A_SCAN:
            self.notify("The scan is still running.")
            return False
        return True

    def action_pane(self, id: str) -> None:
        pane = self.panes[id]
        was_hidden = not pane.display
        self.grid.lay_out(id if id in TABS else None, pane if self.grid.zoomed else None)
        self.set_focus(pane)
        if was_hidden and self.view:
            pane.present(self.view)

    def action_tab(self, step: int) -> None:
        self.action_pane(TABS[(TABS.index(self.grid.tab) + step) % len(TABS)])

    def action_detail(self) -> None:
        self.grid.lay_out(zoomed=self.grid.zoomed and self.grid.detail)
        self.set_focus(self.grid.detail)

    def action_zoom(self) -> None:
        self.grid.lay_out(zoomed=None if self.grid.zoomed else self.focused)
        if self.view:
            self.panes[self.grid.tab].present(self.view)

    def action_back_out(self) -> None:
        if self.pane.filter and self.focused is self.pane:
            self.pane.set_filter("")
        elif self.grid.zoomed:
            self.action_zoom()
        else:
            self.action_pane("tree" if self.focused is self.pane else self.pane.id or "tree")

    def action_filter(self) -> None:
        self.action_pane(self.pane.id or "tree")
        self.query_one(FilterBox).open(self.pane)

    def action_follow(self) -> None:
        self.pane.follow()

    def action_back(self) -> None:
        if self._visited:
            self.boundaries.select(self._visited.pop())

    def action_copy(self) -> None:
        self.pane.copy()

    def action_edit(self) -> None:
        self._edit(self.pane.place)

    def on_pane_opened(self, event: Pane.Opened) -> None:
        self._edit(event.place)

    def _edit(self, place: Provenance | None) -> None:
        if place and self.view and place.source not in self.view.snapshot.tree.directories:
            self.handoff.edit(place)
            self.feed.refresh([place.source])
        else:
            self.notify("This row has no file to open.")

    def action_rescan(self) -> None:
        self.feed.refresh()

    def action_accept_fixes(self) -> None:
        def stage(fixes: list[Suggestion]) -> None:
            if fixes:
                self.triage.stage(fixes, says_so=True)
            else:
                self.notify("No edit here mends an error or a warning.")

        if (view := self.view) and view.proof:
            self._fixing.submit(lambda: view.queue.mending(view.selection), stage)
        else:
            self.notify("The statements are still being checked.")

    def action_report(self) -> None:
        from ...core.report.page import report

        if (view := self.view) and view.proof:
            self.handoff.copy(lambda: (report(view.snapshot, view.selection), "the report"))
        else:
            self.notify("The statements are still being checked.")

    def action_undo(self) -> None:
        self.triage.undo()

    def action_go_to(self) -> None:
        if self.view:
            self._inquiries.go_to(self.view.snapshot)

    def action_map(self) -> None:
        from .map import MapScreen

        if view := self.view:
            directory = paths.parent(view.selection) if view.selection in view.snapshot.tree.files else view.selection
            changes = view.comparison.cycles if view.comparison else ()
            self.handoff.ask(
                MapScreen(view.snapshot, directory, self.handoff, self._rule_actions, self.action_review, changes),
                self.select,
            )

    def action_rules(self) -> None:
        if self.view:
            self.handoff.ask(RulesScreen(self.view, self.handoff, self._rule_actions, self.triage.undo), self.select)

    def action_why(self) -> None:
        if self.view:
            self._inquiries.why(self.view.snapshot, self.view.key)

    def action_claim(self) -> None:
        if self.view:
            self._inquiries.claim(self.view.snapshot, self.view.selection)

    def action_second_opinion(self) -> None:
        suggestion = self.pane.suggestion if isinstance(self.pane, QueuePane) else None
        if self.view:
            self._inquiries.second_opinion(self.view.snapshot, suggestion or self.view.selection)

    def action_review(self) -> None:
        from .review import Review

        if self.feed.end:
            self.notify(f"This is commit {self.feed.end[:7]}, and edits are written only to the working tree.")
        elif self.view and self.triage.staged:
            self.app.clear_notifications()  # pyright: ignore[reportUnknownMemberType]
            self.handoff.ask(Review(self.root, self.view.snapshot, self.triage, self.handoff), self.select)
        else:
            self.notify("No edits are staged. F accepts all fixes, and a accepts one in the queue (5).")
