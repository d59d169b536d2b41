"""The paths of a drawn tree. Each is built from the indentation, so that a namesake elsewhere hides no stale entry."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...declared.contracts.reading import ContractReading
from ...declared.names.absence import Absence, is_placeholder
from ...documents.drawn_trees import DrawnEntry, read_tree
from ...documents.passages import Passage
from ...documents.sentences import read_sentences
from ...documents.tokens import tags_of
from ...repository import paths
from ..excuses import excusing_tags
from ..reader import MEANING_TAGS, base_of, statement_in
from ..statement import Statement

_NAME = re.compile(r"[\w./@+$()\[\]-]+")
_MOST_NAMESAKES = 20


def read_trees(reading: ContractReading) -> Iterator[Statement]:
    for block in reading.code_blocks:
        if tops := read_tree(block):
            yield from _DrawnTree(reading, block).statements(tops)


class _DrawnTree:
    def __init__(self, reading: ContractReading, block: Passage) -> None:
        self._reading, self._block, self._tree = reading, block, reading.names.tree

    def statements(self, tops: Sequence[DrawnEntry]) -> Iterator[Statement]:
        starts = (base_of(self._reading, self._block, self._reading.directory), paths.parent(self._reading.path))
        bases = list(dict.fromkeys(above for start in starts for above in paths.lineage(start)))
        shared = self._best(tops, [*bases, *(home for top in tops[:3] for home in self._homes(top))])
        for group, base in self._groups(tops, bases, shared):
            placed = list(self._placed(group, base))
            found = sum(path in self._tree for _, path in placed)
            # A template shares a name or two with the repository, and a map shares most.
            is_map = found >= 2 and found * 3 >= len(placed) * 2
            for line, path in placed:
                if found or "/" in line.reference.written or paths.extension(path) in self._reading.names.extensions:
                    yield self._statement(line, path, is_map)

    def _groups(
        self, tops: Sequence[DrawnEntry], bases: Sequence[str], shared: str
    ) -> Iterator[tuple[Sequence[DrawnEntry], str]]:
        """Yield lines with the directory that they lie in. A top line may lie elsewhere, or only name the project."""
        together: list[DrawnEntry] = []
        for top in tops:
            if top.has_branch or not top.children:
                together.append(top)
                continue
            home = self._best([top], [shared, *bases, *self._homes(top)])
            inside = self._best(top.children, bases)
            if self._score(top.children, inside) > self._score([top], home):
                yield top.children, inside
            elif home == shared:
                together.append(top)
            else:
                yield [top], home
        yield together, shared

    def _homes(self, line: DrawnEntry) -> list[str]:
        """Return the directories from which a line's name leads to something."""
        name = line.reference.written.strip("/")
        endings = [path for path in self._reading.names.ending_in(name) if path.endswith(f"/{name}")]
        endings.sort(key=lambda path: paths.distance(self._reading.directory, path))
        return [path.removesuffix(f"/{name}") for path in endings[:_MOST_NAMESAKES]]

    def _best(self, lines: Sequence[DrawnEntry], bases: Iterable[str]) -> str:
        return max(dict.fromkeys(bases), key=lambda base: self._score(lines, base))

    def _score(self, lines: Sequence[DrawnEntry], base: str) -> int:
        return sum(path in self._tree for _, path in self._placed(lines, base))

    def _placed(self, lines: Sequence[DrawnEntry], base: str) -> Iterator[tuple[DrawnEntry, str]]:
        """Yield each line with its path. What is drawn under a missing directory goes with it."""
        for line in lines:
            name = line.reference.written
            if not _NAME.fullmatch(name) or "..." in name:
                continue
            path = self._tree.spell(self._tree.real_path(paths.join(base, name.lstrip("/"))))
            if paths.escapes(path):
                continue
            if path not in self._tree and not name.endswith("/"):
                path = next(iter(self._reading.names.modules(path)), path)
            yield line, path
            if path in self._tree.directories:
                yield from self._placed(line.children, path)

    def _statement(self, line: DrawnEntry, path: str, is_map: bool) -> Statement:
        statement = statement_in(self._reading, self._block, line.reference, "path")._replace(
            opens_entry=True, is_in_inventory=is_map
        )
        if path in self._tree:
            return statement._replace(target=path)
        names, name = self._reading.names, line.reference.written
        tags = tags_of(read_sentences(line.remark, 1, {}, self._block.tongue)[0].tokens) & MEANING_TAGS
        # People leave out levels when they draw, so the same name further down may be what is meant.
        is_below = any(paths.holds(paths.parent(path), other) for other in names.ending_in(name))
        is_sure = is_map and not (is_placeholder(name) or names.is_hidden(path) or is_below)
        absence = Absence(path, anchored=True, folder_exists=paths.parent(path) in self._tree) if is_sure else None
        return statement._replace(
            absence=absence, places=(path,), tags=tags & (excusing_tags("opening path") | {"example"})
        )
