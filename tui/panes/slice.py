"""The slice: its task, budget, pins and exclusions."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ...core.questions.slices.model import SliceRequest
from ...core.repository import paths
from ..handoff import Text
from ..keymap import key_for
from ..page import Page
from ..screens.dialogs import Prompt
from ..view import View
from ..worker import BackgroundWorker
from .pane import Tab

if TYPE_CHECKING:
    from ...core.questions.slices.answer import SliceAnswer
    from ...workspace.slicer import Slicer

_BUDGETS = (500, 1000, 2000, 4000, 6000, 8000, 12_000, 16_000, 24_000, 32_000, 64_000, 128_000)


class SlicePane(Tab):
    WORKING = "Cutting the slice… The first one loads the token counter and reads the files."

    _request = SliceRequest()
    _slicer: "Slicer | None" = None

    def build(self, view: View) -> Page:
        from ..content.slices import slice_page  # It loads all of slicing, which would delay the first frame.

        return slice_page(self._cut(view, self._request))

    def on_mount(self) -> None:
        self._indexing = BackgroundWorker(self)

    def take(self, view: View, page: Page) -> None:
        super().take(view, page)
        # A slice of paths needs no word index, but the task that is typed next will.
        if self._slicer:
            self._indexing.submit(self._slicer.prepare, lambda _: None)

    def follow(self) -> None:
        from ..content.slices import TASK

        if self.row and self.row.key == TASK:
            self.action_task()
        else:
            super().follow()

    def why_not_copy(self) -> str:
        return ""

    def copy(self) -> None:
        if self.view:
            self.handoff.copy(self._text(self.view), save_key=key_for("slice", "save"))

    def action_save(self) -> None:
        if self.view:
            self.handoff.save(self._text(self.view), "slice.md")

    def action_task(self) -> None:
        message = "What should the agent do? Files are ranked by these words and by their links to the selection."
        self.handoff.ask(Prompt("Task", message, self._request.task), lambda task: self._ask_for(task=task))

    def action_budget(self) -> None:
        def given(text: str) -> None:
            digits = text.replace(",", "").replace("_", "").replace(" ", "").lower().replace("k", "000")
            if digits.isdecimal() and len(digits) < 9 and int(digits):
                self._ask_for(budget=int(digits))
            elif text:
                self.notify(f"{text} is not a number of tokens, such as 8000 or 8k.", severity="error")

        self.handoff.ask(Prompt("Budget", "The most tokens that the slice may take:", str(self._request.budget)), given)

    def action_step(self, step: int) -> None:
        now = self._request.budget
        self._ask_for(budget=next((budget for budget in _BUDGETS[::step] if (budget - now) * step > 0), now))

    def why_not_pin(self) -> str:
        return "" if self._path else "This row is no item of the slice."

    why_not_exclude = why_not_pin

    def action_pin(self) -> None:
        if path := self._path:
            self._ask_for(pinned=self._request.pinned ^ {path}, excluded=self._request.excluded - {path})

    def action_exclude(self) -> None:
        if path := self._path:
            self._ask_for(excluded=self._request.excluded ^ {path}, pinned=self._request.pinned - {path})

    def action_toggle_inferred(self) -> None:
        self._ask_for(inferred=not self._request.inferred)

    @property
    def _path(self) -> str:
        return self.row.item if self.row and isinstance(self.row.item, str) else ""

    def _ask_for(self, **changes: object) -> None:
        self._request = replace(self._request, **changes)
        self.rebuild()

    def _cut(self, view: View, request: SliceRequest) -> "SliceAnswer":
        from ...core.questions.slices.answer import ask_slice
        from ...workspace.slicer import Slicer

        slicer = self._slicer
        if slicer is None or slicer.snapshot is not view.snapshot:
            slicer = self._slicer = Slicer(view.snapshot, slicer)
        subjects = tuple(id for id in view.subjects if id != paths.ROOT)
        return ask_slice(slicer, replace(request.without_missing(view.snapshot), paths=subjects))

    def _text(self, view: View) -> Text:
        """Cut afresh, since the rows may still show the request before this one."""
        request = self._request

        def make() -> tuple[str, str]:
            cut = self._cut(view, request)
            return cut.text, f"the slice ({cut.tokens:,} tokens)"

        return make
