"""What the explorer says before, during and after a model's review."""

from collections.abc import Sequence

from ...core.questions.briefs.answer import BriefAnswer
from ...core.questions.propose import ProposeAnswer
from ...core.text import count, list_some
from ...workspace.review import ReviewOutcome, ReviewProgress
from ...workspace.user_config import config_path
from ..keymap import key_for, pane_key
from ..page import Line

_MOST_TOLD = 3


def describe_briefs(briefed: BriefAnswer, message: str) -> str:
    """Follow a message with the reason for each contract that has no brief."""
    skipped = "\n".join(f"{path} has no brief. {reason}" for path, reason in briefed.skipped.items())
    return "\n\n".join(filter(None, (message, skipped)))


def describe_copying(briefed: BriefAnswer) -> str:
    contracts = list_some([brief.contract for brief in briefed.briefs])
    ask = key_for("explorer", "second_opinion")
    return (
        f"No agent is set up, so nothing is sent. What a model needs to correct {contracts} goes to your "
        f"clipboard: {briefed.summary}.\n\n"
        "Give it to any model, and then paste the reply here.\n\n"
        f'To have {ask} ask for you, put agent = "claude", "codex" or "gemini" under [review] in {config_path()}.'
    )


def progress_lines(progress: ReviewProgress | None, *, is_stopping: bool) -> tuple[Line, Line]:
    """Return the label and the aside of the line that shows a review in progress."""
    if is_stopping or progress is None:
        return ((f"◇ {'Stopping' if is_stopping else 'Starting'} the review…", "inferred"),), ()
    label = (f"◇ Review {progress.number}/{progress.total}, {progress.role}: ", "inferred"), (progress.contract, "")
    used = f"{count(progress.tokens, 'token')}  " if progress.tokens else ""
    return label, ((used, "muted"), (key_for("explorer", "second_opinion"), "key"), (" stop", "muted"))


def describe_review(outcomes: Sequence[ReviewOutcome], total: int) -> str:
    kept = sum(len(outcome.stored.accepted) for outcome in outcomes)
    done = sum(not outcome.answer.error for outcome in outcomes)
    tokens = sum(outcome.answer.input_tokens + outcome.answer.output_tokens for outcome in outcomes)
    faults = [
        *(outcome.answer.error for outcome in outcomes if outcome.answer.error),
        *(f"Refused: {one.reason}" for answer, stored in outcomes for one in (*answer.refused, *stored.refused)),
    ]
    said = f"Reviewed {done:,} of {count(total, 'contract')}{f' with {tokens:,} tokens' if tokens else ''}."
    more = f"… and {len(faults) - _MOST_TOLD:,} more." if faults[_MOST_TOLD:] else ""
    return "\n".join(filter(None, (f"{said} {_describe_kept(kept)}", *faults[:_MOST_TOLD], more)))


def describe_intake(answer: ProposeAnswer) -> str:
    """Say what became of a reply, with the reason for each refusal in words that its author can act on."""
    refusals = (f"Proposal {refused.number} is refused. {refused.reason}" for refused in answer.refused)
    kept = "No proposal is kept." if answer.refused and not answer.accepted else _describe_kept(len(answer.accepted))
    return "\n\n".join([kept, *refusals, *answer.cautions])


def _describe_kept(number: int) -> str:
    return f"Put {count(number, 'proposal')} in the queue ({pane_key('queue')})." if number else "Nothing is proposed."
