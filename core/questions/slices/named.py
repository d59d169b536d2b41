"""The definitions that a task names, and what an agent needs beside each: its uses, its types and a test."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ...code.uses.model import Defined, Use
from ...code.uses.signatures import signature_lines
from ...code.uses.walk import Doubt, doubt_of
from ...documents.words import spaced
from ...documents.writing import code_span
from ...text import count
from .file_ranking import source_files, stem
from .numbered_file import NumberedFile, numbered_file
from .packing import Piece
from .task import Task
from .tools import SliceTools, remembered

_NAME = re.compile(r"(`?)((?!\d)[\w$]+(?:(?:::|[.#])(?!\d)[\w$]+)*)(\(?)")
_LOOKS_LIKE_CODE = re.compile(r"[_.:#]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_MOST_WORDS = 100
_MOST_DEFINITIONS = 4
_MOST_MEANINGS = 2
_MOST_HOLDERS = 200
_PLAIN_WORD_FILES = 2
_AROUND = 2
_LONGEST_CALL = 12
_LISTED_FILES = 12
_LISTED_LINES = 6


class Named(NamedTuple):
    defined: Defined
    calls: Sequence[Use]
    """Its uses outside tests and imports, the resolved ones first."""
    guesses: Sequence[Use]
    """The lines outside tests that have only its name. They are listed, and not quoted."""
    tests: Sequence[Use]
    """Its uses in tests, the nearest first."""
    types: Sequence[Defined]
    """The types in its signature."""


@remembered
def named_in_task(tools: SliceTools, task: Task, given: tuple[str, ...], best: tuple[str, ...]) -> list[Defined]:
    """Return what a task names. The `given` files are looked in first, then the `best` ones, then the others.

    Code in the subject comes before code in the rest. Failing both, a plain word of the subject names a function or a
    type of a given file or, with none, of the best two.
    """

    def marked(text: str) -> Iterator[Defined]:
        for quote, name, call in islice(dict.fromkeys(_NAME.findall(text)), _MOST_WORDS):
            if quote or call or _LOOKS_LIKE_CODE.search(name):
                chain = tuple(re.split(r"::|[.#]", name))
                places = (given, best, _likely_holders(tools, chain[-1]))
                meanings = (_meanings(tools, chain, files) for files in places)
                yield from next(filter(None, meanings), list[Defined]())[:_MOST_MEANINGS]

    def plain() -> Iterator[Defined]:
        for _, name, _ in islice(_NAME.findall(task.subject), _MOST_WORDS):
            if len(meanings := _meanings(tools, (name,), given or best[:_PLAIN_WORD_FILES])) == 1:
                yield from (defined for defined in meanings if defined.kind not in ("variable", "module"))

    named = list(marked(task.subject)) or list(islice(marked(task.text), _MOST_MEANINGS)) or plain()
    return list(dict.fromkeys(named))[:_MOST_DEFINITIONS]


def _meanings(tools: SliceTools, chain: tuple[str, ...], files: Iterable[str]) -> list[Defined]:
    """Return the definitions that a dotted name may mean. Its start is the class, or else the module or package."""
    found: dict[str, Defined] = {}
    for path in files:
        module = (*path.split("/")[:-1], stem(path))
        for defined in numbered_file(tools, path).definitions:
            if defined.chain[-1] == chain[-1] and set(chain) <= {*module, *defined.chain} and not defined.is_extension:
                found.setdefault(defined.id, defined)
    return list(found.values())


def _likely_holders(tools: SliceTools, name: str) -> Iterator[str]:
    words = spaced(name)
    holders = sorted(source_files(tools, False).intersection(tools.index.holders(words) if words else ()))
    likely = (path for path in holders[:_MOST_HOLDERS] if name in tools.snapshot.uses.likely_in(path))
    yield from islice(likely, _MOST_MEANINGS)


def surroundings(
    tools: SliceTools, defined: Defined, admits: Callable[[str], bool], places: Mapping[str, int]
) -> Named:
    """Find a definition's calls, tests and types. Among equals, the uses go by the `places` of their files."""
    every, types = _search(tools, defined)
    uses = [use for use in every if use.kind != "import" and admits(use.path)]
    doubts = {use: doubt_of(tools.snapshot.uses, use) for use in uses}
    uses.sort(key=lambda use: (doubts[use], places.get(use.path, len(places))))
    own = spaced(defined.chain[-1])

    def distance(use: Use) -> tuple[Doubt, bool, bool]:
        is_its_test = use.within is not None and own in spaced(use.within.name)
        return doubts[use], not is_its_test, spaced(stem(defined.path)) not in spaced(stem(use.path))

    return Named(
        defined,
        [use for use in uses if not use.is_test and doubts[use] != Doubt.GUESSED],
        [use for use in uses if not use.is_test and doubts[use] == Doubt.GUESSED],
        sorted((use for use in uses if use.is_test), key=distance),
        [found for found in types if admits(found.path)],
    )


@remembered
def _search(tools: SliceTools, defined: Defined) -> tuple[list[Use], list[Defined]]:
    finder = tools.snapshot.uses
    signature = numbered_file(tools, defined.path).signature(defined)
    used = (use.of for use in finder.used_in(defined._replace(first_line=defined.line, end_line=signature[-1])))
    types = [found for found in dict.fromkeys(used) if found.kind in ("class", "type") and found.id != defined.id]
    return finder.uses(defined), types


def call_site(source: NumberedFile, use: Use) -> range:
    """Return the lines of a use, to the end of its arguments, with a few around them."""
    first, last = (use.within.line, use.within.end_line) if use.within else (1, len(source.rows))
    call = signature_lines(source.rows, use.line, use.line + _LONGEST_CALL)
    return range(max(min(first, use.line), use.line - _AROUND), min(max(last, use.line), call[-1] + _AROUND) + 1)


def _way(use: Use) -> str:
    return "" if use.resolved else f" (through {code_span(use.through.name)})" if use.through else " (by name)"


def uses_piece(named: Named) -> Piece:
    """List the uses in one line, so that an agent knows whether the slice shows them all."""
    defined = named.defined
    by_file: dict[tuple[str, str], set[int]] = {}
    for use in (*named.calls, *named.guesses, *named.tests):
        by_file.setdefault((use.path, _way(use)), set()).add(use.line)
    places = [
        code_span(f"{path}:{','.join(map(str, sorted(lines)))}" if len(lines) <= _LISTED_LINES else path)
        + (f" ({len(lines)} times)" if len(lines) > _LISTED_LINES else "")
        + way
        for (path, way), lines in islice(by_file.items(), _LISTED_FILES)
    ]
    places += [count(len(by_file) - _LISTED_FILES, "more file")] if len(by_file) > _LISTED_FILES else []
    text = f"- Uses of {code_span(defined.id)} (discovered): {', '.join(places) or 'none found'}\n"
    reason = f"the uses of {defined.name}"
    return Piece(("links", "", defined.id), "links", text, defined.provenance, defined.path, reason, "path")
