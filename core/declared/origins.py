"""Whose a file is: the one judgement of what is not ours."""

from collections import defaultdict
from functools import cache, cached_property

from ..code.model import Code
from ..documents.settings import read_settings
from ..errors import Unreadable
from ..repository import paths
from ..repository.origin import is_generated, is_vendored, sample_or_template_around
from ..repository.source import Source, read_code_or_nothing
from ..repository.tree import Tree
from ..text import letters_and_digits
from .agents.table import SKILL_FILE

_SKILL_LOCKS = ("skills-lock.json", "skills.lock")


class Origins:
    """Tells the repository's own files from those that it only carries.

    Vendored code, pinned skills, test data and shipped templates speak of other projects, so what they say is not
    checked against this one, and never edited.
    """

    def __init__(self, source: Source, tree: Tree, code: Code) -> None:
        self._source, self._tree, self._code = source, tree, code
        self._is_our_folder = cache(self._judge_folder)

    def is_ours(self, path: str) -> bool:
        """Tell whether a file or directory is the repository's own. It need not exist any more."""
        return self._is_our_folder(path if path in self._tree.directories else paths.parent(path))

    def is_written(self, path: str) -> bool:
        """Tell whether a file or directory is ours, and is no program's output."""
        if file := self._code.files.get(path):
            return file.origin == "written" and self.is_ours(path)
        if path in self._tree.directories:
            return self.is_ours(path) and not is_generated(f"{path}/any.file", b"")
        return self.is_ours(path) and not is_generated(path, read_code_or_nothing(self._source, path))

    def _judge_folder(self, folder: str) -> bool:
        if is_vendored(f"{folder}/") or not self._pinned_skills.isdisjoint(paths.lineage(folder)):
            return False
        return sample_or_template_around(folder) is None or folder in self._imported_folders

    @cached_property
    def _imported_folders(self) -> set[str]:
        """The folders of samples and templates that hold code which the rest imports, directly or not."""
        folders = set(filter(sample_or_template_around, self._tree.directories))
        inside = folders.union(*map(self._tree.children, folders))
        targets: dict[str, list[str]] = defaultdict(list)
        for imported in self._code.imports:
            if not imported.test and imported.target in inside:
                # The empty name stands for all the code outside such folders.
                targets[imported.source if imported.source in inside else ""].append(imported.target)
        reached = targets.pop("", [])
        for path in reached:
            for file in self._tree.children(path) or (path,):
                reached += targets.pop(file, ())
        return paths.with_folders(reached)

    @cached_property
    def _pinned_skills(self) -> set[str]:
        """The folders of the skills that a lock file says were installed from elsewhere.

        An installer changes the punctuation of a skill's name when it names the folder.
        """
        pinned: set[str] = set()
        for lock in (path for name in _SKILL_LOCKS for path in self._tree.named(name)):
            names = self._names_in(lock)
            folders = map(paths.parent, self._tree.named(SKILL_FILE))
            pinned.update(
                folder
                for folder in folders
                if paths.holds(paths.parent(lock), folder) and letters_and_digits(paths.name(folder)) in names
            )
        return pinned

    def _names_in(self, lock: str) -> set[str]:
        try:
            skills = read_settings(self._source, lock).get("skills").table
        except Unreadable:
            return set()
        return {letters_and_digits(name) for name, entry in skills.items() if entry.get("sourceType").text != "local"}
