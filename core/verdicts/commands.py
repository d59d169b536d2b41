"""Judging the commands that a contract tells its reader to run."""

from collections.abc import Iterator

from .judgement import Grounds, Judgement


def judge_commands(grounds: Grounds) -> Iterator[Judgement]:
    yield from ()
