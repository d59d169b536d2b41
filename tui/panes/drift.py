"""The drift panel."""

from collections.abc import Sequence
from functools import partial

from ...core.questions.drift import DriftSection, Finding
from ..content.drift import Fold, drift_page
from ..keys import bindings
from ..page import Page
from ..screens.dialogs import Prompt
from ..triage import REASON
from ..view import View
from .pane import FixingTab


class DriftPane(FixingTab):
    BINDINGS = bindings("drift")

    _is_unfolded = False
    _was_visited = False

    def on_focus(self) -> None:
        self._was_visited = True

    def build(self, view: View) -> Page:
        return drift_page(view, is_unfolded=self._is_unfolded)

    def take(self, view: View, page: Page) -> None:
        # Until the person comes here the cursor is not theirs, and it should not hide what arrives above it.
        if not self._was_visited:
            self.cursor_to_top()
        super().take(view, page)

    def follow(self) -> None:
        if self.row and isinstance(self.row.item, Fold):
            self._is_unfolded = not self._is_unfolded
            self.rebuild()
        else:
            super().follow()

    def action_accept(self) -> None:
        if findings := self.subjects:
            self.stage_fixes(findings, in_bulk=len(findings) > 1)

    def action_confirm(self, asks_subject: bool) -> None:
        self.rule_actions.confirm(next((finding.rule for finding in self.subjects), None), asks_subject=asks_subject)

    def action_accept_kind(self) -> None:
        if (view := self.view) and (findings := self.subjects):
            check = findings[0].check
            self.stage_fixes([other for other in view.drift.findings if other.check is check], in_bulk=True)

    def action_reject(self) -> None:
        view, finding = self.view, self.row.item if self.row else None
        if isinstance(finding, Fold):
            self.notify("This row stands for several findings. Enter lists them.")
        elif isinstance(finding, DriftSection):
            self.notify("This row stands for the findings below it. x dismisses one of those.")
        if not view or not isinstance(finding, Finding):
            return
        if finding in view.drift.dismissed:
            self.triage.restore(view.snapshot.decisions.by_id[finding.id])
            return
        message = f"It will no longer fail `driftmap check`.\n{REASON}"
        self.handoff.ask(
            Prompt(f"Dismiss {finding.code}", message), partial(self.triage.dismiss, view.snapshot, finding)
        )

    @property
    def subjects(self) -> Sequence[Finding]:
        item = self.row.item if self.row else None
        return (
            list(item.findings)
            if isinstance(item, Fold | DriftSection)
            else [item]
            if isinstance(item, Finding)
            else []
        )
