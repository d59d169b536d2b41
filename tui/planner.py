"""The plan that a person is trying: its steps, their undoing, and its copy for an agent."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from textual.screen import Screen

from ..core.questions.edges import AnyEdge, Edge
from ..core.text import count
from .feed import SnapshotFeed
from .handoff import Handoff
from .keymap import key_for, pane_key
from .screens.dialogs import Menu, Option
from .screens.picker import Picker
from .view import View
from .worker import BackgroundWorker

if TYPE_CHECKING:
    from ..core.questions.plans.steps import Step
    from ..core.questions.plans.trial import Trial
    from .screens.map import MapScreen

_MAP_FIRST_SECONDS = 0.25
"""How long an open map has the processor to itself, before the panes under it are worked out."""


class Planner:
    """The plan's code is loaded at its first step, so that it never delays the first frame."""

    def __init__(self, owner: Screen[None], handoff: Handoff, feed: SnapshotFeed) -> None:
        self._owner, self._handoff, self._feed = owner, handoff, feed
        self._worker = BackgroundWorker(owner)
        self._trials: list[Trial] = []
        """The plan after each thing that the person did, which may be several steps."""
        self._view: View | None = None
        self._copied: Sequence[Step] = ()
        self._is_awaited = False

    @property
    def trial(self) -> "Trial | None":
        return self._trials[-1] if self._trials else None

    @property
    def is_uncopied(self) -> bool:
        return bool(self.trial and self.trial.steps != self._copied)

    @property
    def is_unsettled(self) -> bool:
        """Whether the next key must wait, since what is on the screen is about to change."""
        return self._worker.busy or (self._is_awaited and self._feed.is_busy and self._owner.is_active)

    def why_not(self) -> str:
        if self._feed.compared:
            return f"A plan starts from the files as they are. Stop reviewing the change first ({pane_key('changes')})."
        return "" if self._view and (self._view.proof or self._view.plan) else "The statements are still being checked."

    def why_not_cut(self, edge: object) -> str:
        return self.why_not() or ("" if isinstance(edge, Edge) and edge.imports else "There is no import here to cut.")

    def why_not_undo(self) -> str:
        return "" if self.trial else f"No plan is shown. {key_for('explorer', 'plan_move')} tries a move."

    def current(self) -> "Trial":
        """Return the plan so far, which may have no steps."""
        from ..core.questions.plans.trial import try_plan

        return self.trial or try_plan(self._feed.checked(), ())

    def ask_move(self, path: str, then: Callable[[], object] | None = None) -> None:
        from ..core.questions.plans.destinations import find_destinations
        from ..core.questions.plans.steps import Move

        places, remarks = self.current().places, dict[str, str]()

        def choices(typed: str) -> list[str]:
            remarks.update(found := find_destinations(places, path, typed))
            return list(found)

        picker = Picker(f"Move {path} to", choices, remarks, "A few letters of a folder, or a new path")
        self._handoff.ask(picker, lambda target: self.take([Move(path, target)], then))

    def ask_cut(self, path: str) -> None:
        from ..core.questions.edges import EdgesRequest, ask_edges

        def pick(edges: Sequence[AnyEdge]) -> None:
            by_name = {f"{edge.source} → {edge.target}": edge for edge in edges if edge.imports}
            remarks = {name: count(len(edge.imports), "import") for name, edge in by_name.items()}
            if by_name:
                self._handoff.ask(Picker("Cut", list(by_name), remarks), lambda name: self.cut([by_name[name]]))
            else:
                self._owner.notify(f"No import leaves or enters {path}.")

        snapshot = self.current().after
        self._worker.submit(
            lambda: ask_edges(snapshot, EdgesRequest(path)), lambda edges: pick([*edges.depends_on, *edges.used_by])
        )

    def cut(self, edges: Sequence[AnyEdge], then: Callable[[], object] | None = None) -> None:
        from ..core.questions.plans.steps import cut_of

        self.take([cut_of(edge) for edge in edges if edge.imports], then)

    def take(self, steps: Sequence["Step"], then: Callable[[], object] | None = None) -> None:
        """Add some steps, which are undone together. If one cannot be made, the person is told why, and none is."""

        def attempt(trial: "Trial") -> "Trial":
            for step in steps:
                trial = trial.then(step)
            return trial

        def done(trial: "Trial") -> None:
            if then:
                then()
            self._show([*self._trials, trial])

        so_far = self.current()
        self._worker.submit(lambda: attempt(so_far), done)

    def undo(self) -> None:
        self._show(self._trials[:-1])

    def ask_drop(self) -> None:
        steps = count(len(self.current().steps), "step")
        options = {"y": Option("Copy it as a task", self.copy), "x": Option("Drop it", lambda: self._show([]))}
        self._owner.app.push_screen(Menu("Drop the plan?", f"It has {steps}, and is kept nowhere.", options))  # pyright: ignore[reportUnknownMemberType]

    def copy(self) -> None:
        from ..core.questions.plans.answer import PlanAnswer
        from ..core.questions.plans.task import plan_task

        trial, shown = self.current(), self._view and self._view.plan
        answer, self._copied = shown if shown and shown.trial is trial else PlanAnswer(trial), trial.steps
        self._handoff.copy(lambda: (plan_task(answer), "the plan, as a task for an agent,"))

    def catch_up(self, view: View) -> Callable[[str], str]:
        """Take note of a new view, and return what gives the path in it of each path in the one before."""
        before, self._view, self._is_awaited = self._view and self._view.plan, view, False
        trial = view.plan.trial if view.plan else None
        self._handoff.on_disk = trial.places.origin if trial else str
        is_latest = self._feed.trial is self.trial and not self._feed.is_busy
        if trial and self.trial and is_latest and trial.today is not self.trial.today:
            self._follow_disk(self.trial, trial)
        return _carrier(before.trial if before else None, trial)

    def _follow_disk(self, old: "Trial", new: "Trial") -> None:
        """Go on with the plan as it has been tried on changed files."""
        if lost := len(old.steps) - len(new.steps):
            self._owner.notify(f"The files have changed, and {count(lost, 'step')} of the plan can no longer be made.")
        self._show([*self._trials[:-1], new] if new.steps else [])

    def _show(self, trials: list["Trial"]) -> None:
        before, self._trials, self._is_awaited = self.trial, trials, True
        maps = self._maps()
        for screen in maps:
            screen.show_state(self.current().after, _carrier(before, self.trial))
        if maps:
            self._owner.set_timer(_MAP_FIRST_SECONDS, lambda: self._feed.show_plan(self.trial))
        else:
            self._feed.show_plan(self.trial)

    def _maps(self) -> list["MapScreen"]:
        from .screens.map import MapScreen

        return [screen for screen in self._owner.app.screen_stack if isinstance(screen, MapScreen)]  # pyright: ignore[reportUnknownMemberType]


def _carrier(before: "Trial | None", after: "Trial | None") -> Callable[[str], str]:
    """Return what gives a path's place under one plan, from its place under another."""
    origin, home = before.places.origin if before else str, after.places.home if after else str
    return lambda path: home(origin(path))
