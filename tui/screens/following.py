"""Choosing where to go from a line of the main view."""

from collections.abc import Callable

from ...core.questions.follow import FollowAnswer
from ..handoff import Handoff
from .picker import Picker


def choose_target(handoff: Handoff, answer: FollowAnswer, then: Callable[[str], object]) -> None:
    """Go straight to the one sure target of a line. If it has several, or only namesakes, ask which is meant."""
    targets = answer.targets
    if list(targets.values()) == [True]:
        then(next(iter(targets)))
    else:
        remarks = {id: "by name only" for id, is_sure in targets.items() if not is_sure}
        handoff.ask(Picker("Go to the definition of", list(targets), remarks), then)
