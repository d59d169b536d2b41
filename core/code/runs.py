"""What an analyzer says of running one test file. Core joins the calls into commands, and knows no runner."""

from collections.abc import Callable
from typing import NamedTuple


class RunCall(NamedTuple):
    """How to run one test file. The calls that differ only in their arguments make one command."""

    directory: str
    words: tuple[str, ...]
    """The project's own program and flags. If the last ends in `=`, the arguments follow it, joined by commas."""
    arguments: tuple[str, ...] = ()
    """What selects the file, escaped for its runner. With none, the words alone run it, perhaps among others."""
    suite: tuple[str, ...] = ()
    """The words that run the file's whole suite from the same directory, if any do."""
    environment: tuple[str, ...] = ()
    """The variables to set for the words and for the suite, each as `NAME=value`."""
    quotes: tuple[str, ...] = ()
    """The files whose text the call repeats. If one is private, the call is not shown."""
    unread: str = ""
    """A config that could not be read in full, and so may leave the file out after all."""


class NoCall(NamedTuple):
    """A file that holds tests, and that no command runs."""

    reason: str
    """A clause in which "it" is the file. It may name files, and repeats none of their text."""


HowToRun = RunCall | NoCall | None
"""None is for a file that holds no test, such as a helper or a fixture."""

CallFinder = Callable[[str], HowToRun]


def left_out_by(config: str) -> NoCall:
    return NoCall(f"{config} leaves it out of the suite")


def as_argument(path: str) -> str:
    """Write a path so that no program takes it for an option, or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path
