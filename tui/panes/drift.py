"""The drift panel."""

from collections.abc import Sequence
from functools import partial

from ...core.questions.drift import DriftSection, Finding
from ..content.drift import Fold, drift_page
from ..keymap import key_for
from ..page import Page
from ..rule_actions import why_no_subject
from ..screens.dialogs import Prompt
from ..triage import REASON
from ..view import View
from .pane import FixingTab


class DriftPane(FixingTab):
    _was_visited = False

    def on_focus(self) -> None:
        self._was_visited = True

    def build(self, view: View) -> Page:
        return drift_page(view, is_unfolded=bool(self.opened))

    def take(self, view: View, page: Page) -> None:
        # Until the person comes here the cursor is not theirs, and it should not hide what arrives above it.
        if not self._was_visited:
            self.cursor_to_top()
        super().take(view, page)

    def follow(self) -> None:
        if self.row and isinstance(self.row.item, Fold):
            self.opened ^= {self.row.key}
            self.rebuild()
        else:
            super().follow()

    def why_not_accept(self) -> str:
        return "" if self.subjects else "This row is no finding, so it has no fix."

    why_not_accept_kind = why_not_accept

    def why_not_choose_subject(self) -> str:
        return why_no_subject(self.unconfirmed_rule)

    def action_choose_subject(self) -> None:
        if rule := self.unconfirmed_rule:
            self.rule_actions.choose_subject(rule)

    def action_accept_kind(self) -> None:
        if (view := self.view) and (findings := self.subjects):
            check = findings[0].check
            self.stage_fixes([other for other in view.drift.findings if other.check is check], in_bulk=True)

    def why_not_reject(self) -> str:
        item = self.row.item if self.row else None
        if isinstance(item, Fold):
            return f"This row stands for several findings. {key_for('explorer', 'follow')} lists them."
        if isinstance(item, DriftSection):
            return "This row stands for the findings below it, which are dismissed one by one."
        return "" if isinstance(item, Finding) else "This row is no finding, so it cannot be dismissed."

    def action_reject(self) -> None:
        view, finding = self.view, self.row.item if self.row else None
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
