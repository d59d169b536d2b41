"""Finding a path, a definition or a mention from a few of its letters."""

import heapq
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..code.uses.finder import UseFinder
from ..code.uses.mentions import mentions_of_text
from ..code.uses.model import SEPARATOR, Defined, split_id
from ..code.whole_words import holds_word, lowered, word_starts
from ..snapshot import Snapshot

_FEWEST_LETTERS = 3
"""Definitions and mentions take time to find, so a shorter query gets only paths."""
_MOST_PARSED = 100
_MOST_PLACES = 200
_MOST_NAMED_WHOLE = 24
"""So many of the best places, about a screenful, are parsed for their whole names."""


@dataclass(frozen=True)
class GoToRequest:
    query: str


@dataclass(frozen=True)
class GoToAnswer:
    places: Mapping[str, str]
    """Paths, definitions as `path::name` and mentions as `path:line`, best first, each with the id that it leads to.

    With no query, the boundaries come first.
    """


def ask_go_to(snapshot: Snapshot, request: GoToRequest) -> GoToAnswer:
    """Mentions are listed only where no path or definition has the query's letters side by side."""
    query, finder = request.query.strip(), snapshot.uses
    boundaries = [boundary.id for boundary in snapshot.graph.boundaries]
    candidates = [*boundaries, *sorted(snapshot.tree.directories.difference(boundaries)), *snapshot.tree.sorted_files]
    if len(query) < _FEWEST_LETTERS:
        return GoToAnswer({path: path for path in best_paths(candidates, query)})
    name = query.rpartition(SEPARATOR)[2].strip()
    chain = tuple(re.split(r"[.#]", lowered(name).removesuffix("()")))
    # Parsing finds the methods, and the functions that no keyword marks.
    needs_parsing = all(map(str.isidentifier, chain)) and all(likely != name for _, likely in finder.likely)
    parsed = _definitions(finder, chain) if needs_parsing else []
    inherited = _inherited(finder, chain) if needs_parsing and not parsed and len(chain) > 1 else ()
    candidates += (defined.id for defined in parsed)
    named = {(defined.path, defined.chain[-1]) for defined in parsed}
    candidates += (SEPARATOR.join(likely) for likely in finder.likely if likely not in named)
    places = {defined.id: defined.id for defined in inherited}
    best = best_paths(candidates, query.removesuffix("()"))
    if not (places or parsed or any(query.casefold() in place.casefold() for place in best)):
        mentions = mentions_of_text(finder.files, snapshot.tree, query, ignores_case=True)
        places = {mention.provenance.place: mention.path for mention in mentions[:_MOST_PLACES]}
    whole = (id for place in best[:_MOST_NAMED_WHOLE] for id in _whole_names(snapshot, place))
    return GoToAnswer(places | {place: place for place in (*whole, *best[_MOST_NAMED_WHOLE:])})


def _whole_names(snapshot: Snapshot, place: str) -> list[str]:
    """Return a place or, for a name that was found without parsing, each definition that has it, with its owner."""
    path, name = split_id(place)
    if not name or place in snapshot.tree:
        return [place]
    definitions = snapshot.uses.definitions(path)
    return [defined.id for defined in definitions if name in (defined.name, defined.chain[-1])] or [place]


def _definitions(finder: UseFinder, chain: tuple[str, ...]) -> list[Defined]:
    """Return the definitions whose names end in some lower-case words, whatever their own case."""
    files = finder.files
    texts = ((path, files.data(path).lower()) for path in files.code.files)
    holders = (path for path, data in texts if all(holds_word(data, word) for word in chain))
    return [
        defined
        for path in sorted(holders, key=files.code.is_test)[:_MOST_PARSED]
        for defined in finder.definitions(path)
        if tuple(map(lowered, defined.chain[-len(chain) :])) == chain
    ]


def _inherited(finder: UseFinder, chain: tuple[str, ...]) -> Iterator[Defined]:
    """Yield the members that some lower-case words name through a type that inherits them."""
    owners, word = [one for one in _definitions(finder, chain[:-1]) if one.kind == "class"], chain[-1]
    texts = map(finder.files.data, finder.files.code.files if owners else ())
    size = len(word.encode())
    spellings = {data[start : start + size] for data in texts for start in word_starts(data.lower(), word)}
    for owner in owners:
        yield from filter(None, (finder.member(owner, spelling.decode()) for spelling in sorted(spellings)))


def best_paths(candidates: Sequence[str], query: str, limit: int = _MOST_PLACES) -> list[str]:
    """Rank paths: whole names first, then names that start with or hold the query, then scattered letters.

    Paths win ties against definitions, and short ones against long ones.
    """
    wanted = "".join(query.casefold().replace("\\", "/").split()).removeprefix("./").rstrip("/")
    if not wanted:
        return list(candidates[:limit])
    # Each gap excludes the letter after it, so the pattern cannot backtrack.
    scattered = re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in wanted))

    def rank(path: str) -> tuple[int, bool, int, str]:
        folded = path.casefold().replace(" ", "")
        folded = folded if ":" in wanted else folded.replace("::", "/")
        name = folded.rpartition("/")[2]
        tests = (
            f"/{folded}".endswith(f"/{wanted}") or ("::" in path and name.endswith(f".{wanted}")),
            name.startswith(wanted),
            wanted in name,
            wanted in folded,
            scattered.match(name) is not None,
            True,
        )
        return tests.index(True), "::" in path, len(path), path

    return heapq.nsmallest(limit, (path for path in candidates if scattered.match(path.casefold())), key=rank)
