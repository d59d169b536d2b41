"""What can be told of each chunk of some files: how it matches a task, and which identifiers tie it to other code."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import log1p, sqrt
from typing import NamedTuple

from ...code.uses.model import Defined
from ...documents.words import spaced
from ...text import lines
from .numbered_file import COMMENT_STARTS, Chunk, numbered_file
from .task import IDENTIFIER, Task, squeezed
from .tools import SliceTools, remembered

Signals = dict[str, float]

_DOCSTRING = re.compile(r'^[ \t]*r?""".*?"""', re.MULTILINE | re.DOTALL)


class ScannedChunk(NamedTuple):
    path: str
    chunk: Chunk
    text: str
    tokens: float
    identifiers: frozenset[str]
    comment: float
    """The share of its lines that are comments."""

    @property
    def name(self) -> str:
        return self.chunk.holder.chain[-1] if self.chunk.holder else ""

    @property
    def whole(self) -> tuple[str, int, int]:
        """What the chunks of one definition have in common."""
        holder = self.chunk.holder
        return (self.path, holder.line, holder.end_line) if holder else (self.path, self.chunk.start, 0)


@remembered
def scanned_chunks(tools: SliceTools, path: str) -> list[ScannedChunk]:
    source = numbered_file(tools, path)
    scanned: list[ScannedChunk] = []
    # A docstring counts as a comment.
    marked = lines(_DOCSTRING.sub(lambda found: "#" + "\n#" * found[0].count("\n"), source.text))
    for chunk in source.chunks:
        text, holder, tokens = source.text_of(chunk.lines), chunk.holder, source.estimate(chunk.lines)
        rows = [row for row in map(str.strip, marked[chunk.start - 1 : chunk.end]) if row]
        # The bare first line of a class comes anyway, above any of its members.
        if holder and len(rows) == 1 and holder.line == chunk.start and holder.end_line > chunk.end:
            continue
        comment = sum(row.startswith(COMMENT_STARTS) for row in rows) / max(1, len(rows))
        scanned.append(ScannedChunk(path, chunk, text, tokens, frozenset(IDENTIFIER.findall(text)), comment))
    return scanned


class Identifiers:
    """The identifiers of some chunks. One that few of them hold says more."""

    def __init__(self, chunks: Iterable[ScannedChunk]) -> None:
        self.holders = Counter(name for scanned in chunks for name in scanned.identifiers)

    def rarity(self, identifier: str, power: float = 0.3) -> float:
        return max(1, self.holders[identifier]) ** -power

    def rarest(self, identifiers: Iterable[str]) -> float:
        return max(map(self.rarity, identifiers), default=0)

    def worth(self, identifiers: Iterable[str]) -> float:
        return log1p(sum(self.rarity(identifier, 0.5) for identifier in sorted(identifiers)))


def task_matches(
    tools: SliceTools, chunks: Sequence[ScannedChunk], identifiers: Identifiers, task: Task
) -> Iterator[Signals]:
    """Yield how each chunk, and the definition that it is part of, match a task."""
    texts = [scanned.text for scanned in chunks]
    by_words, by_phrases, by_stressed = tools.match_each(texts, [task.words, task.phrases, task.stressed_words])
    holders = [scanned.chunk.holder for scanned in chunks]
    by_name = tools.match([holder.name if holder else "" for holder in holders], task.subject_words)
    spellings = set(map(squeezed, task.identifiers))
    in_task = {name for name in identifiers.holders if squeezed(name) in spellings} if spellings else set[str]()
    by_identifiers = [identifiers.worth(scanned.identifiers & in_task) for scanned in chunks]
    singulars = {word.rstrip("s") for word in spaced(task.text).split()}
    of_whole: dict[tuple[str, int, int], Signals] = {}
    parts: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    for index, scanned in enumerate(chunks):
        parts[scanned.whole].append(index)
    for whole, indexes in parts.items():
        holder, name = holders[indexes[0]], spaced(chunks[indexes[0]].name).split()
        of_whole[whole] = {
            "definition": max(by_words[index] for index in indexes),
            "identifiers": max(by_identifiers[index] for index in indexes),
            "name": by_name[indexes[0]],
            "share of name": sum(word.rstrip("s") in singulars for word in name) / max(1, len(name)),
            "class": float(holder is not None and any(map(task.writes, holder.chain[:-1]))),
        }
    for index, scanned in enumerate(chunks):
        yield of_whole[scanned.whole] | {
            "words": by_words[index] + sqrt(by_words[index]),
            "stressed": by_stressed[index],
            "phrases": by_phrases[index],
            "quoted": identifiers.worth(scanned.identifiers & task.quoted),
        }


def ties_to_asked(
    chunks: Sequence[ScannedChunk], identifiers: Identifiers, given: Collection[str], named: Collection[Defined]
) -> Iterator[Signals]:
    """Yield what ties each chunk to the named definitions or, with none, across from the given files to the others."""
    inside = (scanned for scanned in chunks if any(one in named for one in scanned.chunk.around))
    written = {name for scanned in inside for name in scanned.identifiers}
    names = {one.chain[-1] for one in named}
    across = {side: {one.name for one in chunks if (one.path in given) != side} for side in (True, False)}
    for scanned in chunks:
        yield {
            "calls": identifiers.rarest(scanned.identifiers & (names or across[scanned.path in given])),
            "called": identifiers.rarest({scanned.name} & written),
        }


def ties_to_leaders(
    chunks: Sequence[ScannedChunk], identifiers: Identifiers, leaders: Sequence[ScannedChunk]
) -> Iterator[Signals]:
    """Yield what ties each chunk to the few that match best, since a change spreads to their callers and callees."""
    wholes, names = {leader.whole for leader in leaders}, {leader.name for leader in leaders}
    written = {name for scanned in chunks if scanned.whole in wholes for name in scanned.identifiers}
    for scanned in chunks:
        is_other = scanned.whole not in wholes
        yield {
            "calls a leader": identifiers.rarest(scanned.identifiers & names) if is_other else 0,
            "called by a leader": identifiers.rarest({scanned.name} & written) if is_other else 0,
        }
