"""The change under review, or the plan that is being tried. It is the whole change, whatever the tree has selected."""

from typing import TYPE_CHECKING

from textual.message import Message

from ...core.questions.impact.answer import ImpactAnswer
from ..content.impact import tests_to_copy
from ..keymap import pane_key
from ..page import Page
from ..view import View
from ..worker import BackgroundWorker
from .pane import Tab

if TYPE_CHECKING:
    from ...core.questions.changes.answer import ChangesAnswer
    from ...workspace.revision_choices import Compared


class ChangesPane(Tab):
    WORKING = "Reading the diffs…"

    class PickWanted(Message):
        """Asks for the list of revisions."""

    awaited: "Compared | None" = None
    """The change that the person has picked. The view has it only once it is worked out."""
    _known: "tuple[View, ChangesAnswer] | None" = None

    def on_mount(self) -> None:
        self._ahead = BackgroundWorker(self)

    def subject_of(self, view: View) -> str:
        return "plan" if view.plan else repr(view.compared)

    def build(self, view: View) -> Page:
        from ...core.questions.changes.answer import ChangesRequest, ask_changes  # It would delay the first frame.
        from ..content.changes import changes_page
        from ..content.plan import plan_page

        if view.plan:
            return plan_page(view.plan, is_whole=bool(view.proof))
        if (awaited := self.awaited) and awaited != view.compared:
            return Page(empty=f"Comparing: {awaited.name}…")
        if not (awaited and (comparison := view.comparison)):
            self._known = None
            return Page(empty=f"{pane_key('changes')} picks a branch, a commit or your uncommitted work to review.")
        known = self._known
        if known is None or known[0].comparison is not comparison or known[1].impact is None:
            # A new change shows its files at once. One that was only edited keeps its rows until the next are whole.
            is_new = known is None or known[0].compared != view.compared
            known = self._known = view, ask_changes(comparison.after, ChangesRequest(comparison, files_only=is_new))
        return changes_page(known[1], awaited.name, self.opened)

    def take(self, view: View, page: Page) -> None:
        super().take(view, page)
        if view.plan or not (self._known and page.rows):
            return
        if impact := self._known[1].impact:
            # The cursor passes the tests' row on its way to the first file, and must not wait there.
            self._ahead.submit(lambda: impact.commands_by_title, lambda _: None)
        else:
            self.rebuild()

    def follow(self) -> None:
        from ..content.changes import MoreDefinitions

        if isinstance(more := self.row and self.row.item, MoreDefinitions):
            self.opened |= {more.path}
            self.rebuild()
        else:
            super().follow()

    def action_pick(self) -> None:
        if self.planner.trial:
            self.planner.ask_drop()
        else:
            self.post_message(self.PickWanted())

    def copy(self) -> None:
        """Copy the row's place or the tests' commands. A diff may be private, and is never copied."""
        if isinstance(impact := self.row and self.row.item, ImpactAnswer):
            self.handoff.copy(lambda: tests_to_copy(impact))
        else:
            super().copy()
