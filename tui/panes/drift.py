"""The drift panel."""

from typing import ClassVar

from textual.binding import BindingType

from ...core.checks.acceptance import acceptance, is_accepted
from ...core.checks.check import Finding
from ...core.checks.suggestion import Suggestion
from ...core.text import count, list_some
from ..content.drift import drift_page
from ..keys import bindings
from ..page import Page
from ..screens.dialogs import Prompt
from ..triage import REASON
from ..view import View
from ..worker import BackgroundWorker
from .tab import Tab


class DriftPane(Tab):
    BINDINGS: ClassVar[list[BindingType]] = bindings("drift")

    def on_mount(self) -> None:
        self._fixes = BackgroundWorker(self, keep_all=True)

    def build(self, view: View) -> Page:
        return drift_page(view)

    def action_accept(self) -> None:
        view, finding = self.view, self.row.item if self.row else None
        if view and isinstance(finding, Finding):
            self._fixes.submit(lambda: view.queue.fixes_for([finding]), self._stage)

    def action_accept_kind(self) -> None:
        view, finding = self.view, self.row.item if self.row else None
        if view and isinstance(finding, Finding):
            alike = [other for other in view.snapshot.findings if other.check is finding.check and view.concerns(other)]
            self._fixes.submit(lambda: view.queue.fixes_for(alike), self._stage)

    def action_reject(self) -> None:
        view, finding = self.view, self.row.item if self.row else None
        if not view or not isinstance(finding, Finding):
            return
        if is_accepted(view.snapshot, finding):
            self.triage.restore(view.snapshot.decisions.by_id[finding.id])
            return

        def given(reason: str | None) -> None:
            if reason is not None:
                self.triage.decide(acceptance(view.snapshot, finding, reason))

        message = f"It will no longer fail `driftmap check`.\n{REASON}"
        self.handoff.ask(Prompt(f"Dismiss {finding.code}", message), given)

    def _stage(self, fixes: list[Suggestion]) -> None:
        if fixes:
            self.triage.stage(fixes)
            files = list_some(list(dict.fromkeys(fix.path for fix in fixes)))
            self.notify(f"Staged {count(len(fixes), 'edit')} to {files}. w reviews and writes.")
        else:
            self.notify("No edit to a contract is suggested for this. e opens the line.")
