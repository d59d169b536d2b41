"""Running a review: each brief goes to the reviewer in turn, and what it proposes is stored as soon as it is judged."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.questions.briefs.answer import Brief
from ..core.questions.propose import ProposeAnswer
from ..core.questions.review.answer import ReviewAnswer, ReviewRequest, ask_review
from ..core.questions.review.exchange import Cancelled, ModelPrompt, ModelReply, NoService, ReviewRole
from ..core.snapshot import Snapshot
from ..core.text import count, list_some
from . import git
from .proposals import take_replies
from .reviewers.interface import Reviewer
from .revision import resolve


class ReviewProgress(NamedTuple):
    contract: str
    number: int
    """Which of the briefs it is, from 1."""
    total: int
    role: ReviewRole
    tokens: int
    """How many have been used so far."""

    def describe(self) -> str:
        used = f", {count(self.tokens, 'token')} used" if self.tokens else ""
        return f"Asking the {self.role} about {self.contract} ({self.number} of {self.total}{used})"


class ReviewOutcome(NamedTuple):
    answer: ReviewAnswer
    stored: ProposeAnswer


def commits_since(root: Path, revision: str) -> int:
    """Count the commits that HEAD has and the revision has not."""
    return int(git.run(root, "rev-list", "--count", f"{resolve(root, revision)}..{resolve(root, 'HEAD')}", "--"))


def describe_sending(briefs: Sequence[Brief], reviewer: Reviewer) -> str:
    """Say what a review will send, and to whom."""
    files, tokens = {file for brief in briefs for file in brief.files}, sum(brief.tokens for brief in briefs)
    removed = ", with removed lines" if any(brief.base or "\n-" in brief.data for brief in briefs) else ""
    tools = " It may read any other file that is not private." if reviewer.has_tools else ""
    return (
        f"{reviewer.name} ({reviewer.destination}) gets {list_some([brief.contract for brief in briefs])} and pieces "
        f"of {count(len(files), 'file')}{removed}: {count(tokens, 'token')}, and twice as many again where it proposes "
        f"something.{tools}"
    )


def run_review(
    root: Path,
    snapshot: Snapshot,
    briefs: Sequence[Brief],
    reviewer: Reviewer,
    cancel: threading.Event,
    on_progress: Callable[[ReviewProgress], None],
) -> Iterator[ReviewOutcome]:
    """Yield each outcome once it is stored. After a failure that the next brief would meet too, the rest get none."""
    tokens = 0
    for number, brief in enumerate(briefs, 1):

        def ask(prompt: ModelPrompt, contract: str = brief.contract, number: int = number) -> ModelReply:
            nonlocal tokens
            if cancel.is_set():
                raise Cancelled
            on_progress(ReviewProgress(contract, number, len(briefs), prompt.role, tokens))
            try:
                reply = reviewer.ask(prompt, cancel)
            except KeyboardInterrupt as interrupt:
                raise Cancelled from interrupt
            tokens += reply.input_tokens + reply.output_tokens
            return reply

        answer = ask_review(snapshot, ReviewRequest(brief, ask))
        yield ReviewOutcome(
            answer, take_replies(root, snapshot, [answer.as_reply(snapshot.history.tip)], reviewer.name)
        )
        if isinstance(answer.failure, NoService):
            return
