"""Asking a model about contracts, and taking in a reply that a person brings from one."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.widget import Widget

from ..core.errors import DriftmapError
from ..core.questions.briefs.answer import Brief, BriefAnswer, BriefRequest, ask_brief
from ..core.questions.discover import Suggestion
from ..core.questions.drift import Finding
from ..core.questions.propose import PROPOSALS, ProposeAnswer, Reply, read_replies
from ..core.snapshot import Snapshot
from ..workspace.proposals import read_reply_file, take_replies
from ..workspace.review import ReviewOutcome, ReviewProgress, describe_sending, run_review
from ..workspace.reviewers.choice import load_reviewer
from ..workspace.reviewers.interface import NoReviewer, Reviewer
from ..workspace.reviewers.settings import chosen_budget
from ..workspace.revision import resolve
from ..workspace.tokens import count_tokens
from .content.reviewing import describe_briefs, describe_copying, describe_intake, describe_review, progress_lines
from .feed import SnapshotFeed
from .handoff import Handoff
from .panes.pane import ProposalWanted
from .screens.dialogs import Menu, Option, Prompt
from .widgets.bars import Bar
from .worker import BackgroundWorker, Failed, Result

_ENDING_SECONDS = 3
_SAMPLE_AUTHOR = "Sample reply"


class _Running(NamedTuple):
    thread: threading.Thread
    cancel: threading.Event


class Reviews:
    def __init__(
        self, owner: Widget, root: Path, handoff: Handoff, feed: SnapshotFeed, bar: Bar, sample_reply: str
    ) -> None:
        self._owner, self._root, self._handoff, self._feed, self._bar = owner, root, handoff, feed, bar
        self._sample_reply = sample_reply
        self._worker = BackgroundWorker(owner, keep_all=True)
        self._running: _Running | None = None
        self._menu: Menu | None = None

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def offer(self, snapshot: Snapshot, path: str | None, about: Sequence[Finding | Suggestion]) -> None:
        """Ask for consent to review some lines, or else a path. While a review runs, offer to stop that."""
        if self._running:
            message = "A review is running. What has arrived stays in the queue."
            self._open("Review", message, {"s": Option("Stop the review", self._stop)})
        else:
            since = self._feed.compared.start if self._feed.compared else None
            self._brief(snapshot, BriefRequest(count_tokens, path, since, about=about))

    def take_pasted(self, text: str) -> None:
        self._take("Pasted reply", lambda: read_replies(text))

    def ask_for_file(self) -> None:
        def named(name: str) -> None:
            # A terminal puts quotes around the name of a file that is dropped on it.
            if name := name.strip("'\""):
                self._take("Reply", lambda: read_reply_file(name))

        self._handoff.ask(Prompt("Take in a reply", "The file that holds a model's reply to a brief:"), named)

    def end(self) -> None:
        """Cancel the review, and give it time to end its processes."""
        if running := self._running:
            running.cancel.set()
            running.thread.join(_ENDING_SECONDS)

    def _open(self, title: str, message: str, options: dict[str, Option] | None = None) -> Menu:
        if self._menu:
            self._menu.close()
        self._menu = Menu(title, message, options or {})
        self._owner.app.push_screen(self._menu)  # pyright: ignore[reportUnknownMemberType]
        return self._menu

    def _fill_later(self, menu: Menu, job: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """Run a job behind a dialog. That is open from the start, so that it never appears under a person's keys."""

        def attempt() -> Callable[[], None]:
            try:
                return partial(then, job())
            except DriftmapError as error:
                return partial(menu.fill, str(error), {})

        self._worker.submit(attempt, lambda finish: finish())

    def _brief(self, snapshot: Snapshot, request: BriefRequest) -> None:
        def prepare() -> tuple[BriefAnswer, Reviewer | None]:
            since = request.since and resolve(self._root, request.since)
            briefed = ask_brief(snapshot, replace(request, since=since, budget=chosen_budget()))
            _ = briefed.tokens  # Counting is slow, and the briefs keep the count.
            with suppress(NoReviewer):
                return briefed, load_reviewer(self._root) if briefed.briefs else None
            return briefed, None

        def show(prepared: tuple[BriefAnswer, Reviewer | None]) -> None:
            briefed, reviewer = prepared
            if not menu.is_open:
                return
            if not briefed.briefs:
                audit = partial(self._brief, snapshot, replace(request, since=None, is_audit=True))
                can_audit = briefed.untouched and not (request.is_audit or request.about)
                message = f"{briefed.summary}, so nothing is sent."
                options = {"a": Option("Audit every line, and not only what has changed", audit)} if can_audit else {}
            elif reviewer:
                message = describe_sending(briefed.briefs, reviewer)
                options = {
                    "y": Option("Send it", partial(self._start, snapshot, briefed.briefs, reviewer)),
                    "c": Option("Only copy it, to give to a model yourself", partial(self._copy, briefed)),
                }
            else:
                self._copy(briefed)
                message = describe_copying(briefed)
                save = partial(self._handoff.save, lambda: (briefed.text, briefed.summary), "driftmap-brief.md")
                options = {
                    "s": Option("Save the brief to a file", save),
                    "f": Option("Take in the reply from a file", self.ask_for_file),
                }
            if self._sample_reply:
                take = partial(self._take, "Sample reply", lambda: read_replies(self._sample_reply), _SAMPLE_AUTHOR)
                options["t"] = Option("Try a sample reply. It was written in advance, and no model is asked", take)
            menu.fill(describe_briefs(briefed, message), options)

        title = f"Ask a model about {'these lines' if request.about else request.path or 'every contract at stake'}"
        menu = self._open(title, "Gathering the evidence…")
        self._fill_later(menu, prepare, show)

    def _copy(self, briefed: BriefAnswer) -> None:
        self._handoff.copy(lambda: (briefed.text, briefed.summary))

    def _take(self, title: str, read: Callable[[], Sequence[Reply]], by: str = "") -> None:
        def stored(answer: ProposeAnswer) -> None:
            self._feed.refresh([PROPOSALS], then=partial(show, answer))

        def show(answer: ProposeAnswer) -> None:
            message, first = describe_intake(answer), next(iter(answer.accepted), None)
            wanted = first and ProposalWanted(first.proposal.path, first.id)
            if menu.is_open and (answer.refused or answer.cautions or not wanted):
                options = {"enter": Option("Go to the queue", partial(post, wanted))} if wanted else {}
                if answer.refused:
                    copy = partial(self._handoff.copy, lambda: (message, "the reasons"))
                    options["y"] = Option("Copy the reasons, for the model to mend its reply", copy)
                menu.fill(message, options)
            elif menu.is_open and wanted:
                menu.close()
                post(wanted)
            else:
                menu.close()
                self._owner.notify(message, timeout=12)

        post, menu = self._owner.post_message, self._open(title, "Checking each quotation…")
        self._fill_later(menu, lambda: take_replies(self._root, self._feed.checked(), read(), by), stored)

    def _start(self, snapshot: Snapshot, briefs: Sequence[Brief], reviewer: Reviewer) -> None:
        cancel = threading.Event()

        def tell(callback: Callable[..., object], *arguments: object) -> None:
            with suppress(RuntimeError):  # The app closed meanwhile.
                self._owner.call_later(callback, *arguments)

        def review() -> None:
            outcomes: list[ReviewOutcome] = []
            try:
                for outcome in run_review(self._root, snapshot, briefs, reviewer, cancel, partial(tell, self._show)):
                    outcomes.append(outcome)
                    tell(self._feed.refresh, [PROPOSALS])
                tell(partial(self._owner.notify, describe_review(outcomes, len(briefs)), timeout=15))
            except Exception as error:  # A thread has no caller to raise to.
                tell(self._owner.post_message, Failed(error))
            tell(self._finish)

        # It is no job of a `BackgroundWorker`, since the explorer counts as idle while it waits for a model.
        self._running = _Running(threading.Thread(target=copy_context().run, args=(review,), daemon=True), cancel)
        self._show(None)
        self._running.thread.start()

    def _show(self, progress: ReviewProgress | None) -> None:
        if running := self._running:
            self._bar.display = True
            self._bar.show(*progress_lines(progress, is_stopping=running.cancel.is_set()))

    def _stop(self) -> None:
        if self._running:
            self._running.cancel.set()
            self._show(None)

    def _finish(self) -> None:
        self._running, self._bar.display = None, False
