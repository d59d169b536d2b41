"""The paths and ids that people and agents give to commands and tools."""

from difflib import get_close_matches

from ...errors import DriftmapError
from ...repository import paths
from .resolver import NameResolver


def resolve_argument(names: NameResolver, given: str) -> str:
    """Return the path that a root-relative path or a deliverable's id means. Raises `DriftmapError`, with a hint."""
    normal = paths.join(paths.ROOT, given)
    if path := names.locate(given, [paths.ROOT]):
        return path
    if directories := names.deliverable_ids.directories(given):
        if directories[1:]:
            raise DriftmapError(f"{given} is the id of {directories[0]} and of {directories[1]}. Give the path.")
        return directories[0]
    if paths.escapes(normal):
        raise DriftmapError(f"{given} is outside the repository.")
    namesakes = [other for other in names.namesakes(normal) if f"/{other.lower()}".endswith(f"/{normal.lower()}")]
    above = next(step for step in paths.lineage(normal) if step in names.tree)
    close = namesakes or get_close_matches(normal, [*names.tree.children(above), *names.deliverable_ids.all], 1, 0.8)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise DriftmapError(f"{given} is not in the repository, or is ignored.{hint}")
