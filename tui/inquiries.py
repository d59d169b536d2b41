"""Questions that open a dialog first: go to, why, claim, and a model's second opinion."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from textual.message import Message
from textual.widget import Widget

from ..core.questions.discover import Suggestion
from ..core.questions.go_to import GoToRequest, ask_go_to
from ..core.questions.why import WhyRequest, ask_why
from ..core.repository import paths
from ..core.snapshot import Snapshot
from ..core.text import count
from .content.impact import why_page
from .handoff import Handoff
from .page import Page
from .screens.dialogs import Choice, Prompt
from .screens.listing import ListScreen
from .screens.picker import Picker
from .worker import BackgroundWorker, Failed

if TYPE_CHECKING:
    from ..core.questions.review.answer import Opinion
    from ..core.questions.review.package import EvidencePackage
    from ..workspace.endpoint import Endpoint


class OpinionGiven(Message):
    def __init__(self, opinion: "Opinion") -> None:
        super().__init__()
        self.opinion = opinion


class Inquiries:
    def __init__(self, owner: Widget, handoff: Handoff, select: Callable[[str], None]) -> None:
        self._owner, self._handoff, self._select = owner, handoff, select
        self._worker, self._model = BackgroundWorker(owner), BackgroundWorker(owner, keep_all=True)

    def go_to(self, snapshot: Snapshot) -> None:
        self._pick("Go to", snapshot, self._select)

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

        if source == paths.ROOT:
            self._owner.notify("Select a file or directory first, then ask why it depends on another.")
        else:
            self._pick(f"Why does {source} depend on…", snapshot, picked)

    def claim(self, snapshot: Snapshot, selection: str) -> None:
        from ..core.questions.rationale import RationaleRequest, ask_rationale
        from .content.rationale import rationale_page

        def given(text: str) -> None:
            if text:
                self._list(snapshot, lambda: rationale_page(text, ask_rationale(snapshot, RationaleRequest(text))))

        start = selection if selection in snapshot.declared.notes else ""
        self._handoff.ask(Prompt("Claim", "Some words of a ban, a callout or a note:", start), given)

    def second_opinion(self, snapshot: Snapshot, subject: str | Suggestion) -> None:
        """Ask a model about a path or a suggestion. Nothing is sent until the person has seen where it goes."""

        def prepare() -> tuple["Endpoint", "EvidencePackage"]:
            from ..workspace.endpoint import load_endpoint
            from ..workspace.reviewer import package_for

            return load_endpoint(), package_for(snapshot, subject)

        def confirm(prepared: tuple["Endpoint", "EvidencePackage"]) -> None:
            endpoint, package = prepared
            message = (
                f"Ask {endpoint.model} at {endpoint.base_url} about {package.focus.path}? It gets excerpts of the "
                f"contract, the graph and {count(len(package.code), 'source file')}. What it says is only inferred."
            )
            self._handoff.ask(
                Choice("Second opinion", message, {"y": "Send"}), lambda _: self._send(snapshot, *prepared)
            )

        self._worker.submit(prepare, confirm)

    def _send(self, snapshot: Snapshot, endpoint: "Endpoint", package: "EvidencePackage") -> None:
        from ..core.questions.review.answer import ReviewFailed
        from ..workspace.reviewer import run_review

        def announce(role: str) -> None:
            self._owner.notify(f"Asking the {role}… You can carry on meanwhile.", timeout=60)

        def ask() -> tuple["Opinion", ReviewFailed | None]:
            try:
                return run_review(snapshot, package, endpoint, announce), None
            except ReviewFailed as failure:
                return failure.opinion, failure

        def heard(outcome: tuple["Opinion", ReviewFailed | None]) -> None:
            opinion, failure = outcome
            if opinion.heard:
                self._owner.post_message(OpinionGiven(opinion))
            if failure:
                self._owner.post_message(Failed(failure))
            else:
                corrections = count(len(opinion.corrections), "correction")
                self._owner.notify(f"{opinion.model} suggests {corrections}: see the queue (5).", timeout=12)

        self._model.submit(ask, heard)

    def _list(self, snapshot: Snapshot, make: Callable[[], Page]) -> None:
        self._worker.submit(
            make, lambda page: self._handoff.ask(ListScreen(page, snapshot, self._handoff), self._select)
        )
