"""Searching files for words."""

import random
import re

import pytest

from driftmap.core.code.words import Search, Searcher, is_searched


def stands_whole(word, text):
    joint = "-?" if "-" in word else ""
    edges = (
        re.search(rf"\w{joint}\Z", text[:at]) or re.match(rf"{joint}\w", text[at + len(word) :])
        for at in starts(word, text)
    )
    return not all(edges)


def starts(word, text):
    return [at for at in range(len(text)) if text.startswith(word, at)]


@pytest.mark.parametrize("size", [1, 20, 200, 2000])
def test_a_searcher_of_any_size_agrees_with_a_plain_search_as_searches_are_dropped(size):
    chance = random.Random(size)

    def word():
        first, *others = ("".join(chance.choices("abé_", k=chance.randint(1, 3))) for _ in range(chance.randint(1, 2)))
        return chance.choice("-/").join([first, *others])

    searches = {Search((tuple(word() for _ in range(chance.randint(1, 2))),)) for _ in range(size)}
    planted, searcher, hits = sorted(searches), Searcher(searches), 0
    for _ in range(25):
        words = [*(word() for _ in range(12)), *chance.choice(planted).choices[0]]
        text = "".join(word + chance.choice(["", " ", " ", "\n", ".", "-"]) for word in words).rstrip()
        expected = {search for search in searches if all(stands_whole(word, text) for word in search.choices[0])}
        assert set(searcher.satisfied_by("data.cfg2", text.encode())) == expected
        hits += len(expected)
        for search in expected:
            searcher.drop(search)
        searches -= expected
    assert hits


def test_a_lockfile_is_not_searched_and_source_that_is_named_like_one_is():
    assert not any(map(is_searched, ("web/pnpm-lock.yaml", "npm-shrinkwrap.json", "Cargo.lock", "go.sum", "bun.lockb")))
    assert all(map(is_searched, ("src/file-lock.ts", "lib/shrinkwrap.js", "db/row.lock.py")))
