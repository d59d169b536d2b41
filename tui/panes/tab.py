"""A pane under the edges, which builds its own page while it is the one shown."""

from ...core.errors import DriftmapError
from ..page import Page
from ..view import View
from ..worker import BackgroundWorker
from .pane import Pane


class Tab(Pane):
    def on_mount(self) -> None:
        self._worker = BackgroundWorker(self)

    def build(self, view: View) -> Page:
        """Build the tab's page. This runs off the UI thread."""
        raise NotImplementedError

    def present(self, view: View) -> None:
        super().present(view)
        self.rebuild()

    def rebuild(self) -> None:
        if (view := self.view) is None or not self.display:
            return

        def attempt() -> Page:
            try:
                return self.build(view)
            except DriftmapError as error:
                return Page(empty=str(error))

        self._worker.submit(attempt, lambda page: self.take(view, page))
