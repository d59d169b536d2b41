"""Judging the defaults and versions that a contract states."""

from collections.abc import Iterator

from .judgement import Grounds, Judgement


def judge_values(grounds: Grounds) -> Iterator[Judgement]:
    yield from ()
