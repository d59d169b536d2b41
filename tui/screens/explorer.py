"""The main screen, and what its own keys do."""

from pathlib import Path
from typing import TYPE_CHECKING

from textual.dom import DOMNode

from ...core.provenance import Provenance
from ...core.questions.discover import Suggestion
from ...core.repository import paths
from ..actions import Action
from ..handoff import Handoff
from ..inquiries import Inquiries
from ..keymap import key_for, keys_in_use, pane_key
from ..keys import Key
from ..panes.changes import ChangesPane
from ..panes.pane import Pane, ProposalWanted
from ..panes.queue import QueuePane
from ..widgets.filter_box import FilterBox
from ..widgets.main_view import MainView
from ..widgets.panes_layout import TABS, ListTitle
from ..worker import BackgroundWorker
from .following import choose_target
from .full_screen import HistoryKeys
from .panes_screen import PanesScreen
from .rules import RulesScreen

if TYPE_CHECKING:
    from ...workspace.revision_choices import Compared
    from ..reviews import Reviews

_NO_FILE = "This row has no file to open."


class Explorer(HistoryKeys, PanesScreen):
    key_contexts = ("history", "explorer", "view")

    def __init__(
        self, root: Path, handoff: Handoff, compared: "Compared | None", sample_reply: str, *, watch: bool
    ) -> None:
        super().__init__(root, handoff, compared, watch=watch)
        self._inquiries = Inquiries(self, handoff, self.navigator)
        self._fixing, self._picking = BackgroundWorker(self), BackgroundWorker(self)
        self._sample_reply = sample_reply
        self._reviews: Reviews | None = None

    @property
    def reviews(self) -> "Reviews":
        from ..reviews import Reviews  # It would delay the first frame.

        if self._reviews is None:
            self._reviews = Reviews(self, self.root, self.handoff, self.feed, self._review_bar, self._sample_reply)
        return self._reviews

    def on_mount(self) -> None:
        if self.feed.compared:
            self.call_after_refresh(self.action_pane, "changes")

    @property
    def is_unsettled(self) -> bool:
        return super().is_unsettled or self._picking.busy or self._fixing.busy

    def on_unmount(self) -> None:
        if self._reviews:
            self._reviews.end()

    def take_pasted(self, text: str) -> None:
        if reason := self.why_not_writing():
            self.notify(reason)
        else:
            self.reviews.take_pasted(text)

    def nearby_actions(self) -> list[Action]:
        """Return the actions of every pane, for the menu."""
        table = keys_in_use.get()
        return [Action(id, key, pane) for id, pane in self.panes.items() for key in table.get(id, ())]

    def bring_forward(self, owner: DOMNode) -> None:
        """Go to the pane whose action was chosen in the menu."""
        if isinstance(owner, Pane) and owner is not self.focused:
            self.action_pane(owner.id or "tree")

    def on_proposal_wanted(self, event: ProposalWanted) -> None:
        queue = self.query_one(QueuePane)
        queue.aim_at(event.id)
        self.app.clear_notifications()  # pyright: ignore[reportUnknownMemberType]
        if self.view and not self.view.queue.has_contract(self.view.selection, event.contract):
            self.select(paths.ROOT)
        self.action_pane("queue")
        queue.rebuild()

    def on_pane_followed(self, event: Pane.Followed) -> None:
        if event.path:
            self.select(event.path)
        else:
            self.action_main()

    def on_main_view_followed(self, event: MainView.Followed) -> None:
        def arrived() -> None:
            # The main view keeps the focus, and shows the tree's row from here on.
            self.pane = self.boundaries
            self.grid.lay_out("tree", self.grid.zoomed and self.main)

        choose_target(self.handoff, event.answer, lambda id: self.navigator.jump(id, then=arrived))

    def on_list_title_clicked(self, event: ListTitle.Clicked) -> None:
        self.action_pane(event.pane)

    def _why_not_scanned(self) -> str:
        return "" if self.view else "The scan is still running."

    def _why_not_checked(self) -> str:
        return "" if self.view and self.view.proof else "The statements are still being checked."

    def why_not_writing(self) -> str:
        if self.planner.trial:
            way_out = f"{key_for('explorer', 'undo')} undoes its steps."
            return f"A plan is shown, and edits are written only to the files as they are. {way_out}"
        end = self.feed.end
        way_out = f"{pane_key('changes')} leads back to it."
        return f"This is commit {end[:7]}, and edits are written only to the working tree. {way_out}" if end else ""

    why_not_go_to = why_not_map = why_not_rules = why_not_claim = _why_not_scanned
    why_not_accept_fixes = why_not_report = _why_not_checked
    why_not_take_reply = why_not_writing

    def action_pane(self, id: str) -> None:
        pane = self.panes[id]
        was_hidden = not pane.display
        self.grid.lay_out(id, pane if self.grid.zoomed else None)
        self.set_focus(pane)
        if was_hidden and self.view:
            pane.present(self.view)

    def action_changes(self) -> None:
        if self.feed.compared or self.planner.trial:
            self.action_pane("changes")
        else:
            self.on_changes_pane_pick_wanted()

    def on_changes_pane_pick_wanted(self) -> None:
        from .revisions import pick_change

        def show(compared: "Compared | None") -> None:
            changes = self.query_one(ChangesPane)
            changes.awaited = compared
            self.feed.compare(compared)
            if not compared:
                self.grid.tab = TABS[0]
            self.action_pane("changes" if compared else "tree")
            changes.rebuild()

        pick_change(self.root, self.feed.compared, self.handoff, self._picking, show)

    def action_tab(self, step: int) -> None:
        self.action_pane(TABS[(TABS.index(self.grid.tab) + step) % len(TABS)])

    def action_main(self) -> None:
        self.grid.lay_out(zoomed=self.grid.zoomed and self.main)
        self.set_focus(self.main)

    def action_scroll_main(self, direction: int) -> None:
        self.main.scroll_half_page(direction)

    def why_not_switch_side(self) -> str:
        return self.main.why_not_switch_side()

    def action_switch_side(self) -> None:
        self.main.switch_side()

    def action_zoom(self) -> None:
        self.grid.lay_out(zoomed=None if self.grid.zoomed else self.focused)
        if self.view:
            self.panes[self.grid.tab].present(self.view)

    def action_back_out(self) -> None:
        if self.pane.filter and self.focused is self.pane:
            self.pane.set_filter("")
        elif self.main.filter and self.focused is self.main:
            self.main.set_filter("")
        elif self.grid.zoomed:
            self.action_zoom()
        else:
            self.action_pane("tree" if self.focused is self.pane else self.pane.id or "tree")

    def action_filter(self) -> None:
        self.action_pane(self.pane.id or "tree")
        self.query_one(FilterBox).open(self.pane)

    def why_not_follow(self) -> str:
        return "" if self.pane.row else "There is no row here."

    def action_follow(self) -> None:
        self.pane.follow()

    def why_not_copy(self) -> str:
        return "" if self.planner.trial else self._why_not_scanned() or self.pane.why_not_copy()

    def action_copy(self) -> None:
        (self.planner if self.planner.trial else self.pane).copy()

    def why_not_edit(self) -> str:
        return self._why_not_scanned() or ("" if self._place else _NO_FILE)

    def action_edit(self) -> None:
        self._edit(self._place)

    @property
    def _place(self) -> Provenance | None:
        return (self.main.place if self.focused is self.main else None) or self.pane.place

    def on_pane_opened(self, event: Pane.Opened) -> None:
        self._edit(event.place)

    def _edit(self, place: Provenance | None) -> None:
        if place and self.view and place.source not in self.view.snapshot.tree.directories:
            self.handoff.edit(place)
            self.feed.refresh([self.handoff.on_disk(place.source)])
        else:
            self.notify(_NO_FILE)

    def action_rescan(self) -> None:
        self.feed.refresh()

    def action_accept_fixes(self) -> None:
        def stage(fixes: list[Suggestion]) -> None:
            if fixes:
                self.triage.stage(fixes, says_so=True, in_bulk=True)
            else:
                self.notify("No edit here mends an error or a warning.")

        if view := self.view:
            self._fixing.submit(lambda: view.queue.mending(view.selection), stage)

    def action_report(self) -> None:
        from ...core.questions.report import ReportRequest, ask_report

        if view := self.view:
            self.handoff.copy(lambda: (ask_report(view.snapshot, ReportRequest(view.selection)).markdown, "the report"))

    def why_not_undo(self) -> str:
        return "" if self.planner.trial else self.triage.why_not_undo()

    def action_undo(self) -> None:
        (self.planner if self.planner.trial else self.triage).undo()

    def why_not_plan_move(self) -> str:
        if self.view and self.view.definition:
            return "A plan moves files and cuts imports. Select the file, and not a definition."
        return self.planner.why_not()

    why_not_plan_cut = why_not_plan_move

    def action_plan_move(self) -> None:
        if self.view and self.view.selection != paths.ROOT:
            self.planner.ask_move(self.view.selection)
        else:
            self.notify("Select a file or directory first: the repository itself cannot be moved.")

    def action_plan_cut(self) -> None:
        if self.view:
            self.planner.ask_cut(self.view.selection)

    def why_not_drop_plan(self) -> str:
        return self.planner.why_not_undo()

    def action_drop_plan(self) -> None:
        self.planner.ask_drop()

    def action_go_to(self) -> None:
        if self.view:
            self._inquiries.go_to(self.view.snapshot)

    def action_map(self) -> None:
        from .map import MapScreen

        if view := self.view:
            directory = paths.parent(view.selection) if view.selection in view.snapshot.tree.files else view.selection
            review = Action("explorer", Key("", "review", ""), self)
            self.navigator.open(MapScreen(view, directory, self.handoff, self._rule_actions, self.planner, review))

    def action_rules(self) -> None:
        if self.view:
            self.navigator.open(RulesScreen(self.view, self.handoff, self._rule_actions, self.triage))

    def why_not_why(self) -> str:
        is_root = self.view and self.view.key == paths.ROOT
        return "Select a file or directory first: the root depends on nothing." if is_root else self._why_not_scanned()

    def action_why(self) -> None:
        if self.view:
            self._inquiries.why(self.view.snapshot, self.view.key)

    def action_claim(self) -> None:
        if self.view:
            self._inquiries.claim(self.view.snapshot, self.view.selection)

    def why_not_second_opinion(self) -> str:
        return self._why_not_checked() or self.why_not_writing()

    def action_second_opinion(self) -> None:
        if view := self.view:
            about = [one for one in self.pane.subjects if view.snapshot.declared.instructing(one.path)]
            self.reviews.offer(view.snapshot, None if view.selection == paths.ROOT else view.selection, about)

    def action_take_reply(self) -> None:
        self.reviews.ask_for_file()

    def why_not_review(self) -> str:
        if (reason := self.why_not_writing()) or self.triage.staged:
            return reason
        fixes, one, queue = key_for("explorer", "accept_fixes"), key_for("queue", "accept"), pane_key("queue")
        return f"No edits are staged. {fixes} accepts the sure fixes, and {one} accepts one in the queue ({queue})."

    def action_review(self) -> None:
        from .review import Review

        if self.view:
            self.app.clear_notifications()  # pyright: ignore[reportUnknownMemberType]
            self.navigator.open(Review(self.root, self.view.snapshot, self.triage, self.handoff))
