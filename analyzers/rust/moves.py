"""Where the `mod` item of a file belongs, so that a moved file keeps a place in its crate."""

from collections.abc import Container

from ...core.repository import paths
from ..interface import Extract
from .facts import MOD, DeclaredItem
from .modules import FOLDER_FILES, ROOT_NAMES


def declaring_files(files: Container[str], path: str) -> list[str]:
    """Return the files of the nearest module above a file's own. A folder that has none yet is passed over."""
    for folder in () if paths.name(path) in ROOT_NAMES else paths.lineage(paths.parent(_module_folder(path))):
        places = (f"{folder}.rs", *(paths.child(folder, name) for name in FOLDER_FILES))
        if present := [place for place in places if place in files]:
            return present
    return []


def with_declaration(extract: Extract, declarer: str, path: str) -> Extract:
    """Add a file's `mod` item to its declarer, inside an inline module for each folder between them."""
    *folders, name = paths.relative(_module_folder(declarer), _module_folder(path)).split("/")
    items: list[DeclaredItem] = []
    scope = "0"
    for folder in folders:
        items.append(DeclaredItem(MOD, scope, folder, "pub", scope := f"{scope}/{folder}"))
    items.append(DeclaredItem(MOD, scope, name, "pub"))
    return extract._replace(declares=tuple(dict.fromkeys([*extract.declares, *(item.encode() for item in items)])))


def _module_folder(path: str) -> str:
    """Return the folder in which a file's child modules lie."""
    return paths.parent(path) if paths.name(path) in FOLDER_FILES else path.removesuffix(".rs")
