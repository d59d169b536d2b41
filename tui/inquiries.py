"""Questions that open a dialog first: go to, why and claim."""

from collections.abc import Callable, Sequence

from textual.widget import Widget

from ..core.questions.go_to import GoToRequest, ask_go_to
from ..core.questions.why import WhyRequest, ask_why
from ..core.snapshot import Snapshot
from .content.impact import why_page
from .handoff import Handoff
from .navigation import Navigator
from .page import Page
from .screens.dialogs import Prompt
from .screens.listing import ListScreen
from .screens.picker import Picker
from .worker import BackgroundWorker


class Inquiries:
    def __init__(self, owner: Widget, handoff: Handoff, navigator: Navigator) -> None:
        self._handoff, self._navigator = handoff, navigator
        self._worker = BackgroundWorker(owner)

    def go_to(self, snapshot: Snapshot) -> None:
        self._pick("Go to", snapshot, lambda id: self._navigator.jump(id, is_link=False))

    def _pick(self, title: str, snapshot: Snapshot, picked: Callable[[str], None]) -> None:
        targets: dict[str, str] = {}

        def places(query: str) -> Sequence[str]:
            found = ask_go_to(snapshot, GoToRequest(query)).places
            targets.update(found)
            return list(found)

        self._handoff.ask(Picker(title, places), lambda place: picked(targets[place]))

    def why(self, snapshot: Snapshot, source: str) -> None:
        def picked(target: str) -> None:
            self._list(snapshot, lambda: why_page(ask_why(snapshot, WhyRequest(source, target))))

        self._pick(f"Why does {source} depend on…", snapshot, picked)

    def claim(self, snapshot: Snapshot, selection: str) -> None:
        from ..core.questions.rationale import RationaleRequest, ask_rationale
        from .content.rationale import rationale_page

        def given(text: str) -> None:
            if text:
                self._list(snapshot, lambda: rationale_page(text, ask_rationale(snapshot, RationaleRequest(text))))

        start = selection if selection in snapshot.declared.notes else ""
        self._handoff.ask(Prompt("Claim", "Some words of a ban, a callout or a note:", start), given)

    def _list(self, snapshot: Snapshot, make: Callable[[], Page]) -> None:
        self._worker.submit(make, lambda page: self._navigator.open(ListScreen(page, snapshot, self._handoff)))
