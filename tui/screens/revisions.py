"""Choosing the change to review."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from ...workspace.revision_choices import Compared, RevisionChoice, compared, revision_choices, typed_choice
from ..handoff import Handoff
from ..worker import BackgroundWorker
from .picker import Picker

_STOP = "Stop reviewing"


def pick_change(
    root: Path,
    current: Compared | None,
    handoff: Handoff,
    worker: BackgroundWorker,
    then: Callable[[Compared | None], object],
) -> None:
    """Offer the likely changes, and whatever revision is typed. `then` gets None if the person stops reviewing."""
    by_label: dict[str, RevisionChoice] = {}
    remarks = {_STOP: "back to the working tree"}
    typed_as = cache(partial(typed_choice, root))

    def offer(listed: list[RevisionChoice]) -> None:
        def matching(query: str) -> list[str]:
            words = query.casefold().split()
            choices = [one for one in listed if all(word in one.label.casefold() for word in words)]
            if len(words) == 1 and (typed := typed_as(query.strip())):
                # A branch's or a commit's name most often means its own change, and not everything since.
                named = [one for one in choices if words[0] in one.label.casefold().replace(",", " ").split()]
                choices = [*named, typed, *(one for one in choices if one not in named)]
            by_label.update((one.label, one) for one in choices)
            remarks.update((one.label, one.remark) for one in choices)
            can_stop = current and all(word in _STOP.casefold() for word in words)
            return [*([_STOP] if can_stop else []), *(one.label for one in choices)]

        hint = "Type a few letters, or a revision such as HEAD~3 or v1.0..v1.1"
        handoff.ask(Picker("Review a change", matching, remarks, hint), picked)

    def picked(label: str) -> None:
        if choice := by_label.get(label):
            worker.submit(lambda: compared(root, choice.revisions, choice.name), then)
        else:
            then(None)

    worker.submit(lambda: revision_choices(root), offer)
