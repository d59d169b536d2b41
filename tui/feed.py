"""Keeps the explorer supplied with snapshots: the first scan, then one for each change on disk.

The first is shown at once without its history, and again when its statements have verdicts. A later one is shown only
with its verdicts, so that no finding goes and comes back. A step of a plan is shown at once too.
"""

import threading
from collections.abc import Callable, Iterable
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from textual.message import Message
from textual.widget import Widget

from ..core.errors import DriftmapError
from ..core.questions.discover import SuggestionQueue
from ..core.questions.tree import TreeAnswer, TreeRequest, ask_tree
from ..core.snapshot import Snapshot
from ..workspace.scan import Scanner
from .view import View
from .worker import BackgroundWorker, Failed

if TYPE_CHECKING:
    from ..core.questions.plans.trial import Trial
    from ..workspace.revision_choices import Compared

_LONGEST_SCAN_SECONDS = 120


class Progressed(Message):
    def __init__(self, activity: str) -> None:
        super().__init__()
        self.activity = activity


class Scanned(Message):
    def __init__(self, view: View, tree: TreeAnswer) -> None:
        super().__init__()
        self.view, self.tree = view, tree


class WatchLost(Message):
    def __init__(self, cause: str) -> None:
        super().__init__()
        self.cause = cause


class SnapshotFeed:
    def __init__(self, owner: Widget, root: Path, compared: "Compared | None", *, watch: bool) -> None:
        self._owner, self._should_watch = owner, watch
        self.compared = compared
        """The change that is to be shown. A view has it once that is worked out."""
        self.trial: Trial | None = None
        """The plan that is to be shown. It may have been tried on an earlier snapshot."""
        self._planned: tuple[View, TreeAnswer] | None = None
        self._commits: dict[str, Snapshot] = {}
        """The snapshots of its ends."""
        self._scanner = Scanner(root)
        self._worker = BackgroundWorker(owner)
        self._stop = threading.Event()
        self._lock = threading.Lock()
        self._changed: set[str] | None = None
        """None asks for a scan from nothing."""
        self._latest: tuple[View, TreeAnswer] | None = None
        self._first, self._has_scanned = True, False
        self._tree: TreeAnswer | None = None
        self._watcher: threading.Thread | None = None
        self._has_verdicts = threading.Event()
        self._once_shown: list[Callable[[], object]] = []

    @property
    def end(self) -> str:
        """The commit that is shown in place of the working tree, if any."""
        return self.compared.end if self.compared else ""

    def compare(self, compared: "Compared | None") -> None:
        """Show a change or, with None, the working tree alone."""
        self.compared = compared
        self.refresh(())

    def show_plan(self, trial: "Trial | None") -> None:
        """Show the state after a plan or, with None, the files as they are."""
        self.trial = trial
        self.refresh(())

    @property
    def is_busy(self) -> bool:
        return self._worker.busy

    def checked(self) -> Snapshot:
        """Return the latest snapshot that has verdicts. It waits for the first, so it is not for the UI thread."""
        if not self._has_verdicts.wait(_LONGEST_SCAN_SECONDS) or self._latest is None:
            raise DriftmapError("The statements are still being checked. Try again once they are.")
        return self._latest[0].snapshot

    def refresh(self, changed: Iterable[str] | None = None, then: Callable[[], object] | None = None) -> None:
        """Scan the changed paths again or, with none given, everything. `then` is called once the panes have that."""
        self._once_shown += [then] if then else []
        with self._lock:
            self._changed = None if changed is None or self._changed is None else self._changed.union(changed)
        self._worker.submit(self._derive, self._publish)

    def add_verdicts(self) -> None:
        """Follow a snapshot that has no verdicts with the whole one."""
        if not self._worker.busy and (self._latest is None or (self._planned and not self._planned[0].proof)):
            self.refresh(())

    def stop(self) -> None:
        self._stop.set()
        if self._watcher:
            # The watcher's native thread aborts the process if the interpreter ends under it.
            self._watcher.join(2)

    def _report(self, done: int, total: int) -> None:
        self._tell(f"Reading {done:,} of {total:,} source files")

    def _tell(self, activity: str) -> None:
        if self._stop.is_set():
            raise DriftmapError("The scan was cancelled.")
        self._owner.post_message(Progressed(activity))

    def _derive(self) -> tuple[View, TreeAnswer]:
        compared = self.compared
        try:
            return self._view_of(compared)
        except DriftmapError as error:
            if compared is None or self._stop.is_set():
                raise
            # A clone may lack what the comparison needs, and the working tree can be shown without it.
            self._owner.post_message(Failed(error))
            if self.compared == compared:
                self.compared = None
            return self._view_of(None)

    def _view_of(self, compared: "Compared | None") -> tuple[View, TreeAnswer]:
        ends = (compared.start, compared.end) if compared else ()
        self._commits = {commit: snapshot for commit, snapshot in self._commits.items() if commit in ends}
        snapshot = self._at(compared.end) if compared and compared.end else self._scan()
        if self._first:
            early = snapshot.without_history()
            return self._with_tree(View(early, SuggestionQueue(early)))
        if self._latest is None or snapshot is not self._latest[0].snapshot or compared != self._latest[0].compared:
            snapshot.verdicts.settle(self._tell)
            view = View(snapshot, SuggestionQueue(snapshot), snapshot.proof)
            self._latest = self._with_tree(self._compared(view, compared) if compared else view)
            self._has_verdicts.set()
        self._planned = self._after_plan(trial, self._latest[0].snapshot) if (trial := self.trial) else None
        return self._planned or self._latest

    def _after_plan(self, trial: "Trial", today: Snapshot) -> tuple[View, TreeAnswer]:
        """Return a plan's view: at first with the findings from before its last step, and when asked again, whole."""
        from ..core.questions.plans.answer import PlanAnswer

        trial, shown = trial.on(today), self._planned[0] if self._planned else None
        if not (shown and shown.plan and (shown.plan.trial.steps, shown.plan.trial.today) == (trial.steps, today)):
            early = trial.preview(shown.snapshot if shown else today)
            return self._with_tree(View(early, SuggestionQueue(early), plan=PlanAnswer(trial)))
        if self._planned and shown.proof:
            return self._planned
        after = shown.plan.trial.after
        after.verdicts.settle(self._tell)
        return self._with_tree(View(after, SuggestionQueue(after), after.proof, plan=shown.plan))

    def _scan(self) -> Snapshot:
        with self._lock:
            changed, self._changed = self._changed, set()
        scanner = self._scanner
        snapshot = scanner.scan(self._report) if changed is None else scanner.update(changed, self._report)
        self._has_scanned = True
        return snapshot

    def _at(self, commit: str, now: Snapshot | None = None) -> Snapshot:
        from ..workspace.revision import snapshot_at

        if commit not in self._commits:
            self._commits[commit] = snapshot_at(self._scanner.root, commit, self._report, now)
        return self._commits[commit]

    def _with_tree(self, view: View) -> tuple[View, TreeAnswer]:
        changed_files = view.comparison.files if view.comparison else ()
        changed_files = list(view.plan.trial.places.moved.values()) if view.plan else changed_files
        self._tree = ask_tree(view.snapshot, TreeRequest(changed_files, self._tree))
        return view, self._tree

    def _compared(self, view: View, compared: "Compared") -> View:
        from ..workspace.revision import compare_commits, compare_with_now

        if self._latest and self._latest[0].snapshot.tree.absent_places != view.snapshot.tree.absent_places:
            self._commits.pop(compared.start, None)
        start = self._at(compared.start, view.snapshot)
        self._tell("Comparing")
        comparison = (compare_commits if compared.end else compare_with_now)(self._scanner.root, start, view.snapshot)
        now, before = (
            {(imported.source, imported.target) for imported in side.code.imports} for side in (view.snapshot, start)
        )
        return replace(view, compared=compared, comparison=comparison, new_imports=frozenset(now - before))

    def _publish(self, latest: tuple[View, TreeAnswer]) -> None:
        self._first = False
        self._owner.post_message(Scanned(*latest))
        while self._once_shown:
            self._owner.call_later(self._once_shown.pop(0))
        if self._should_watch and self._watcher is None and self._has_scanned:
            self._watcher = threading.Thread(target=copy_context().run, args=(self._watch,), daemon=True)
            self._watcher.start()

    def _watch(self) -> None:
        from ..workspace.watch import changes

        try:
            for burst in changes(self._scanner, self._stop):
                self._owner.call_later(self.refresh, burst)
        except DriftmapError as error:
            self._owner.post_message(WatchLost(str(error)))
