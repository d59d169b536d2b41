"""A line names a file or a folder that the change deleted or moved."""

import re
from collections.abc import Iterator, Sequence

from ...code.words import is_distinctive
from ...repository import paths
from ...snapshot import Snapshot
from ..briefs.change import ChangedFile
from .model import ContractLines, Sign

_STRENGTH = 1.5
_PATH = re.compile(r"[\w./-]++")


def lost_paths(snapshot: Snapshot, lines: ContractLines, files: Sequence[ChangedFile]) -> Iterator[Sign]:
    """Yield a sign for each line that states a lost path, or spells an end of one with which no path ends now."""
    left = (file for file in files if file.old_path and file.old_path != file.new_path)
    lost = {path: file for file in left for path in paths.lineage(file.old_path) if path not in snapshot.tree}
    if not lost:
        return
    names = set(map(paths.name, lost))
    ends = {path.split("/", start)[-1]: file for path, file in lost.items() for start in range(path.count("/") + 1)}
    present = "".join(f"/{path}/\n" for path in snapshot.tree.files)
    for index, line in enumerate(lines.all):
        written = {path.rstrip(".").removeprefix("./").strip("/"): path for path in _PATH.findall(line.text)}
        # A contract's statements are costly to read, and most contracts have none of the names.
        if names.isdisjoint(map(paths.name, written)):
            continue
        stated = (one for one in snapshot.statements.of(line.contract) if one.span.line == line.number)
        causes = [lost[one.path] for one in stated if one.path and one.path in lost and not one.is_summary]
        for end in sorted(written.keys() & ends.keys()):
            is_a_path = "." in end or "/" in written[end] or is_distinctive(end) or f"`{end}`" in line.text
            causes += [ends[end]] if is_a_path and f"/{end}/" not in present else []
        yield from (Sign(index, _STRENGTH, file.path, None, file.event) for file in causes)
