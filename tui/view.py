"""Everything that decides what the panes show, as one value that a worker thread can safely read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..core.questions.contract import Proof
from ..core.questions.diff.comparison import Comparison
from ..core.questions.discover import Suggestion, SuggestionQueue
from ..core.questions.drift import DriftAnswer, DriftRequest, ask_drift
from ..core.questions.hotspots import Activity
from ..core.questions.tree import Defined
from ..core.questions.uses import UsesAnswer, UsesRequest, ask_uses
from ..core.repository import paths
from ..core.snapshot import Snapshot

if TYPE_CHECKING:
    from ..core.questions.plans.answer import PlanAnswer
    from ..workspace.revision_choices import Compared


@dataclass(frozen=True)
class View:
    snapshot: Snapshot
    queue: SuggestionQueue
    proof: Proof | None = None
    """None at first, while the snapshot is one without history and the statements are still being checked."""
    activity: Activity | None = None
    """None until a year of history has been read, which waits for the verdicts."""
    compared: "Compared | None" = None
    """The change that the person is reviewing."""
    comparison: Comparison | None = None
    new_imports: frozenset[tuple[str, str]] = frozenset()
    plan: "PlanAnswer | None" = None
    """The plan that is being tried. The snapshot is then the state after it."""
    selection: str = paths.ROOT
    definition: Defined | None = None
    """The selected definition, which lies in the file `selection`."""
    marked: frozenset[str] = frozenset()
    staged: Mapping[str, Suggestion] = field(default_factory=dict[str, Suggestion])
    decided: frozenset[str] = frozenset()
    """The ids of the decisions that are saved, and that the snapshot does not have yet."""

    @property
    def key(self) -> str:
        """The tree's row: the selection, or the definition in it."""
        return self.definition.id if self.definition else self.selection

    @property
    def subjects(self) -> tuple[str, ...]:
        """What impact and slices are about."""
        return tuple(sorted(self.marked)) or (self.key,)

    @cached_property
    def drift(self) -> DriftAnswer:
        """The selection's findings, which several panes draw."""
        return ask_drift(self.snapshot, DriftRequest(self.selection, self.proof))

    @cached_property
    def uses(self) -> UsesAnswer:
        """The uses and mentions of the selected definition, which are kept while its call trees are opened."""
        assert self.definition
        return ask_uses(self.snapshot, UsesRequest(self.definition))
