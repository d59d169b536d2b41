"""Points that several kinds of suggestion make."""

from collections.abc import Iterable, Sequence

from ..code.model import Import
from ..provenance import Provenance
from ..repository.samples import is_sample
from ..snapshot import Snapshot
from .drift import tally
from .suggestion import Point


def is_own(snapshot: Snapshot, path: str) -> bool:
    """Whether a file is the repository's own work: not generated, vendored or a sample."""
    file = snapshot.code.files.get(path)
    return not is_sample(path) and (file is None or file.origin == "written")


def own_imports(snapshot: Snapshot, imports: Iterable[Import]) -> list[Import]:
    return [each for each in imports if not each.test and is_own(snapshot, each.source)]


def imports_point(imports: Sequence[Import], after: str = "", before: str = "") -> Point:
    """Cites a runtime import where there is one."""
    first = next((each for each in imports if each.kind == "runtime"), imports[0])
    return Point(f"{before}{tally(imports)}{after}", first.provenance)


def longer(path: str) -> Point:
    return Point("Agents read the added text on every task here", Provenance("declared", path, None, "contract"))


def place(path: str, detail: str) -> Provenance:
    return Provenance("discovered", path, None, detail)
