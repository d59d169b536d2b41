"""The staged edits as diffs, to write or to copy."""

from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ...core.questions.apply import ApplyRequest, FileChange, ask_apply
from ...core.snapshot import Snapshot
from ...core.text import count
from ...workspace.links import hard_links, link_target
from ...workspace.tokens import count_tokens
from ..content.review import ALL_FILES, review_page
from ..handoff import Handoff
from ..keymap import key_for
from ..page import Page
from ..triage import Triage
from ..view import View
from ..widgets.main_view import MainView
from ..worker import BackgroundWorker
from .listing import ListScreen

if TYPE_CHECKING:
    from ..app import DriftmapApp


class Review(ListScreen):
    key_contexts = ("review", "history", "view")

    def __init__(self, root: Path, snapshot: Snapshot, triage: Triage, handoff: Handoff) -> None:
        super().__init__(Page(title="Review"), snapshot, handoff)
        self._root, self._triage = root, triage
        self._worker = BackgroundWorker(self)
        self._drawn_at = inf
        """When the diff was first on screen, by the clock of the keys."""

    def _maker(self) -> Callable[[View], ListScreen]:
        return lambda view: Review(self._root, view.snapshot, self._triage, self.handoff)

    @property
    def changes(self) -> list[FileChange]:
        """The changes that are on screen, so that what is written is what was seen."""
        return [row.item for row in self.rows.page.rows if isinstance(row.item, FileChange)]

    def on_screen_resume(self) -> None:
        if not self.changes and not self._worker.busy:
            self._plan()

    def on_main_view_drawn(self, event: MainView.Drawn) -> None:
        if self.changes:
            self._drawn_at = min(self._drawn_at, event.time)

    def action_write(self) -> None:
        if cast("DriftmapApp", self.app).pressed_at < self._drawn_at:  # pyright: ignore[reportUnknownMemberType]
            self.notify("Nothing was written, since the diff was not on screen yet. Press again once you have read it.")
        elif any(change.writes for change in self.changes):
            self._triage.write(self.changes)
            self.navigator.close(is_all=True)
        elif self.changes:
            self.notify(f"There is nothing that driftmap can write. {key_for('review', 'copy')} copies the text.")

    def action_copy(self) -> None:
        if self.rows.row and isinstance(change := self.rows.row.item, FileChange):
            self.handoff.copy(
                lambda: (change.paste + "\n", f"the text for {change.path}"), save_key=key_for("review", "save")
            )
        elif self.rows.row:
            self.action_copy_diff()

    def action_copy_diff(self) -> None:
        diff = self._diff()
        self.handoff.copy(lambda: (diff, "the diff"), save_key=key_for("review", "save"))

    def action_save(self) -> None:
        diff = self._diff()
        self.handoff.save(lambda: (diff, "the diff"), "driftmap.patch")

    def action_unstage(self) -> None:
        if row := self.rows.row:
            staged = self._triage.staged.items()
            self._triage.unstage([id for id, suggestion in staged if row.key in (suggestion.path, ALL_FILES)])
            self._plan()

    def _diff(self) -> str:
        return "".join(change.diff for change in self.changes)

    def _plan(self) -> None:
        staged = list(self._triage.staged.values())
        self._drawn_at = inf
        self.show(
            Page(empty=f"Fitting {count(len(staged), 'edit')} to the files, and counting tokens…", title="Review")
        )

        def page() -> Page:
            changes = ask_apply(self.snapshot, ApplyRequest(staged)).changes
            count_tokens("")  # The first count is slow, and would leave the diff blank.
            links = {change.path: link_target(self._root, change.path) for change in changes}
            return review_page(changes, staged, links, {path: hard_links(self._root, path) for path in links})

        self._worker.submit(page, self.show)
