"""The places that a person may mean for a move, from what they have typed so far."""

from ...errors import DriftmapError
from ...repository import paths
from ..go_to import best_paths
from .steps import Move, Places

_MOST_FOLDERS = 8


def find_destinations(places: Places, source: str, typed: str) -> dict[str, str]:
    """Return some targets, the likeliest first, each with a remark on where it leads or why it cannot be.

    They are the folders that have the letters, and the text itself. That comes first if it ends as a whole path does.
    """
    home, typed = paths.parent(source), typed.strip()
    folders = [folder for folder in places.tree.directories if folder != home and not paths.holds(source, folder)]
    folders.sort(key=lambda folder: (sum(paths.distance(home, folder)), folder) if not typed else (0, folder))
    found = dict.fromkeys(best_paths(folders, typed, _MOST_FOLDERS if typed else 100), "")
    if not typed or paths.from_root(typed) in found:
        return found
    try:
        own = {typed: f"new: {places.settle(Move(source, typed), paths.ROOT).target}"}
    except DriftmapError:
        own = {typed: "cannot be made"}
    is_whole = typed.endswith("/") or paths.extension(typed) or paths.from_root(typed) in places.tree
    return own | found if is_whole else found | own
