"""The main screen, and what its own keys do."""

from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import App

from ...core.provenance import Provenance
from ...core.questions.discover import Suggestion
from ...core.repository import paths
from ..handoff import Handoff
from ..inquiries import Inquiries
from ..keys import PANES, KeyTable, bindings
from ..panes.pane import Pane, ProposalWanted
from ..panes.queue import QueuePane
from ..widgets.filter_box import FilterBox
from ..widgets.main_view import MainView
from ..widgets.panes_layout import TABS, ListTitle
from ..worker import BackgroundWorker
from .following import choose_target
from .panes_screen import PanesScreen
from .picker import Picker
from .rules import RulesScreen

if TYPE_CHECKING:
    from ..reviews import Reviews

_NEED_A_SCAN = ("go_to", "map", "rules", "why", "claim", "review", "copy", "edit")


class Explorer(PanesScreen):
    BINDINGS = bindings("explorer", "view")

    def __init__(self, root: Path, handoff: Handoff, since: str | None, sample_reply: str, *, watch: bool) -> None:
        super().__init__(root, handoff, since, watch=watch)
        self._inquiries = Inquiries(self, handoff, self.select)
        self._fixing = BackgroundWorker(self)
        self._sample_reply = sample_reply
        self._reviews: Reviews | None = None

    @property
    def reviews(self) -> "Reviews":
        from ..reviews import Reviews  # It would delay the first frame.

        if self._reviews is None:
            self._reviews = Reviews(self, self.root, self.handoff, self.feed, self._review_bar, self._sample_reply)
        return self._reviews

    def on_unmount(self) -> None:
        if self._reviews:
            self._reviews.end()

    def take_pasted(self, text: str) -> None:
        if self._shows_working_tree():
            self.reviews.take_pasted(text)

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
        def go(id: str) -> None:
            self.select(id)
            # The main view keeps the focus, and shows the tree's row from here on.
            self.pane = self.boundaries
            self.grid.lay_out("tree", self.grid.zoomed and self.main)

        choose_target(self.handoff, event.answer, go)

    def on_list_title_clicked(self, event: ListTitle.Clicked) -> None:
        self.action_pane(event.pane)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.view is None and action in _NEED_A_SCAN:
            self.notify("The scan is still running.")
            return False
        return True

    def action_pane(self, id: str) -> None:
        pane = self.panes[id]
        was_hidden = not pane.display
        self.grid.lay_out(id, pane if self.grid.zoomed else None)
        self.set_focus(pane)
        if was_hidden and self.view:
            pane.present(self.view)

    def action_tab(self, step: int) -> None:
        self.action_pane(TABS[(TABS.index(self.grid.tab) + step) % len(TABS)])

    def action_main(self) -> None:
        self.grid.lay_out(zoomed=self.grid.zoomed and self.main)
        self.set_focus(self.main)

    def action_scroll_main(self, direction: int) -> None:
        self.main.scroll_half_page(direction)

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

    def action_follow(self) -> None:
        self.pane.follow()

    def action_back(self) -> None:
        if self._visited:
            self.boundaries.select(self._visited.pop())

    def action_copy(self) -> None:
        self.pane.copy()

    def action_edit(self) -> None:
        self._edit((self.main.place if self.focused is self.main else None) or self.pane.place)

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
                self.triage.stage(fixes, says_so=True, in_bulk=True)
            else:
                self.notify("No edit here mends an error or a warning.")

        if (view := self.view) and view.proof:
            self._fixing.submit(lambda: view.queue.mending(view.selection), stage)
        else:
            self.notify("The statements are still being checked.")

    def action_report(self) -> None:
        from ...core.questions.report import ReportRequest, ask_report

        if (view := self.view) and view.proof:
            self.handoff.copy(lambda: (ask_report(view.snapshot, ReportRequest(view.selection)).markdown, "the report"))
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
        if not (view := self.view) or not view.proof:
            self.notify("The statements are still being checked.")
        elif self._shows_working_tree():
            about = [one for one in self.pane.subjects if view.snapshot.declared.instructing(one.path)]
            self.reviews.offer(view.snapshot, None if view.selection == paths.ROOT else view.selection, about)

    def action_take_reply(self) -> None:
        if self._shows_working_tree():
            self.reviews.ask_for_file()

    def _shows_working_tree(self) -> bool:
        """Tell whether anything can be written, and say so if not."""
        if self.feed.end:
            self.notify(f"This is commit {self.feed.end[:7]}, and edits are written only to the working tree.")
        return not self.feed.end

    def action_review(self) -> None:
        from .review import Review

        if not self._shows_working_tree():
            return
        if self.view and self.triage.staged:
            self.app.clear_notifications()  # pyright: ignore[reportUnknownMemberType]
            self.handoff.ask(Review(self.root, self.view.snapshot, self.triage, self.handoff), self.select)
        else:
            self.notify("No edits are staged. F accepts the sure fixes, and a accepts one in the queue (5).")


def open_palette(app: App[None], explorer: Explorer, table: KeyTable) -> None:
    """Offer the key table as a list of commands. Textual's own palette fails on a page key in a small terminal."""
    commands = {
        f"{PANES[context]}: {key.help}" if context in PANES else key.help: (context, key)
        for context in ("explorer", "view", *PANES, "app")
        for key in table.get(context, ())
        if key.help and key.action != "palette"
    }

    async def run(title: str | None) -> None:
        """Run the chosen command. A pane's command goes to that pane first."""
        if title:
            context, key = commands[title]
            if context in PANES:
                explorer.action_pane(context)
            await app.run_action(key.action, explorer.panes.get(context, app if context == "app" else explorer))

    keys = {title: key.shown[0] for title, (_, key) in commands.items()}
    app.push_screen(Picker("Commands", list(commands), keys), run)
