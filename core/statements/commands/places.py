"""Where the commands of one block run."""

from collections.abc import Sequence
from typing import NamedTuple

from ...documents.shell import Word
from ...repository import paths
from ...repository.tree import Tree

_MOST_DIRECTORIES = 16


class Place(NamedTuple):
    directories: tuple[str, ...]
    """The directories that it may be, the likeliest first. There are none if it is unknown."""
    is_pinned: bool = False
    """Whether the line itself has moved there."""

    def moved(self, tree: Tree, step: Word) -> "Place":
        if not step.is_literal:
            return Place((), True)
        joined = (paths.join(directory, step.text) for directory in self.directories)
        reached = (tree.real_path(tree.spell(path)) for path in joined if not paths.escapes(path))
        return Place(tuple(dict.fromkeys(path for path in reached if path in tree.directories)), True)


class Walk:
    """Follows `cd` through a block. People write blocks both as one session and as lines that each stand alone, so
    a later line may run where an earlier one went, or where the block began.
    """

    def __init__(self, tree: Tree, starts: Sequence[str]) -> None:
        self._tree, self._start = tree, Place(tuple(starts))
        self._outer: list[Place] = []
        self.place = self._start
        self.made: set[str] = set()
        """The names of the directories that the block itself has made so far."""

    @property
    def origin(self) -> Place:
        """Where a `cd` starts from. After a move to somewhere unknown, a new line may start afresh."""
        return self.place if self.place.directories or self.place.is_pinned else self._start

    def change(self, step: Word | None) -> None:
        """Follow a `cd`. With no step, or with `-`, it goes back."""
        self.place = self._start if step is None or step.text == "-" else self.origin.moved(self._tree, step)

    def note(self, words: Sequence[Word]) -> None:
        """Remember the directory that a command makes, if it makes one."""
        if any(word.text in ("mkdir", "clone") for word in words[:3]):
            self.made.update(paths.name(word.text.rstrip("/")).removesuffix(".git") for word in words[1:])

    def enter_subshell(self) -> None:
        self._outer.append(self.place)

    def leave_subshell(self) -> None:
        self.place = self._outer.pop() if self._outer else self.place

    def end_line(self) -> None:
        if self.place.is_pinned:
            reached = self.place.directories[:_MOST_DIRECTORIES]
            self.place = Place(tuple(dict.fromkeys((*reached, *self._start.directories))) if reached else ())
