"""Telling a command's options from its operands, and the real program from those that only start it."""

import re
from collections.abc import Container, Sequence
from itertools import takewhile
from typing import NamedTuple

from ...documents.shell import Word
from ..model import Code


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ASSIGNMENT = re.compile(r"[A-Za-z_][\w.-]*[:+?]?=")

_DIRECTORY_OPTIONS = word_set("--directory --chdir --cwd -C")
_WRAPPERS = {
    **dict.fromkeys(word_set("time nohup exec command then do if ! {"), ""),
    "sudo": "-u -g",
    "env": "-u -C --chdir",
    "nice": "-n",
    "timeout": "-s -k",
    "xvfb-run": "-s -n",
    **dict.fromkeys(("mise exec", "mise x"), "-C --cd"),
    "nix develop": "",
}
"""The programs that run the rest of their line, each with its options that take a value."""
_MOST_WRAPPERS = 8
_MOST_TARGETS = 12
_WRAPPERS_OWN = re.compile(r"\d[\d.]*[smh]?|[\w-]+@[\w.]+|\.?#.*")
"""An operand that belongs to a wrapper: a duration, a tool's version or a flake."""


class Options(NamedTuple):
    given: list[tuple[str, Word | None]]
    """Each option, with its value if it has one."""
    operands: list[Word]

    def has(self, names: Container[str]) -> bool:
        return any(name in names for name, _ in self.given)

    def values(self, names: Container[str]) -> list[Word]:
        return [value for name, value in self.given if value and name in names]

    @property
    def targets(self) -> list[Word]:
        """The operands that assign nothing."""
        return [word for word in self.operands if not ASSIGNMENT.match(word.text)][:_MOST_TARGETS]


def read_options(words: Sequence[Word], valued: Container[str], *, only_leading: bool = False) -> Options:
    """Read as far as `--`. With `only_leading`, all from the first operand on is operands."""
    options = Options([], [])
    rest = iter(words)
    for word in rest:
        name, equals, value = word.text.partition("=")
        if word.text == "--":
            options.operands.extend(rest if only_leading else ())
            break
        if not name.startswith("-"):
            options.operands.extend((word, *rest) if only_leading else (word,))
        elif equals and (name.startswith("--") or len(name) == 2 or not _first_valued_letter(name, valued)):
            options.given.append((name, word._replace(text=value)))
        elif name in valued:
            options.given.append((name, next(rest, None)))
        elif at := _first_valued_letter(name, valued):
            options.given.extend((f"-{letter}", None) for letter in name[1:at])
            attached = word._replace(text=word.text[at + 1 :])
            options.given.append((f"-{name[at]}", attached if attached.text else next(rest, None)))
        else:
            options.given.append((name, None))
    return options


def _first_valued_letter(name: str, valued: Container[str]) -> int:
    """Return where an option that takes a value stands in a run of short ones, such as `-sC`, or 0 if none does."""
    letters = takewhile(str.isalpha, name[1:])
    return next((index for index, letter in enumerate(letters, 1) if f"-{letter}" in valued), 0)


class Unwrapped(NamedTuple):
    words: Sequence[Word]
    directories: list[Word]
    """The directories that a wrapper moves to."""
    is_wrapped: bool


def unwrap(code: Code, words: Sequence[Word]) -> Unwrapped:
    """Leave off the assignments and the wrappers before the program, as in `CI=1 uv run pytest`."""
    directories: list[Word] = []
    is_wrapped, wrappers = False, _WRAPPERS | code.wrappers
    for _ in range(_MOST_WRAPPERS):
        own = (
            ASSIGNMENT.match(word.text) or (is_wrapped and _WRAPPERS_OWN.fullmatch(word.text)) or word.text == "--"
            for word in words
        )
        words = words[next((index for index, is_own in enumerate(own) if not is_own), len(words)) :]
        opening = tuple(word.text for word in words[:2])
        wrapper = opening if " ".join(opening) in wrappers else opening[:1]
        if (valued := wrappers.get(" ".join(wrapper))) is None:
            break
        options = read_options(words[len(wrapper) :], valued.split(), only_leading=True)
        directories += options.values(_DIRECTORY_OPTIONS)
        words, is_wrapped = options.operands, is_wrapped or wrapper[0] not in ("then", "do", "if", "time")
    return Unwrapped(words, directories, is_wrapped)
