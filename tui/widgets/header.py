"""The explorer's top line: which repository this is, and how it stands."""

from ...core.repository.history import describe_basis
from ...core.suggestions import QUEUE_LIMIT
from ..content.drift import drift_summary
from ..page import Line
from ..view import View
from .bars import Bar


class Header(Bar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._title: Line = (("driftmap  ", "key"), (name, "strong"))
        self.label, self.aside = self._title, (("Scanning…", "muted"),)
        self.watching = True
        self.to_triage = 0

    def progress(self, done: int, total: int) -> None:
        self.show(self.label, ((f"Reading {done:,} of {total:,} source files", "muted"),))

    def describe(self, view: View) -> None:
        basis = describe_basis(view.snapshot.basis) + ("" if self.watching else " · R rescans")
        waiting = f"{QUEUE_LIMIT}+" if self.to_triage > QUEUE_LIMIT else self.to_triage
        queue = (f"{len(view.staged):,} staged", "added") if view.staged else (f"{waiting} to triage", "inferred")
        more = ((" · ", "muted"), queue) if view.staged or self.to_triage else ()
        self.show((*self._title, (f"  {basis}", "muted")), (*drift_summary(view.snapshot), *more))
