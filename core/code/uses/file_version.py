"""One side of a source file's change, read so that layout and comments make no difference."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ...repository.source import Source, read_code_or_nothing
from ..names import Chain
from ..tokens import CodeToken
from .files import SourceFiles
from .model import Defined

WHOLE_FILE: Chain = ()
"""Stands for the file where a definition's chain is asked for. Its own lines are those outside every definition."""


class FileVersion:
    def __init__(self, files: SourceFiles, source: Source | None, path: str) -> None:
        self._files, self.path = files, path
        self.scoping = files.scoping(path)
        self.data = read_code_or_nothing(source, path) if source else b""

    @cached_property
    def rows(self) -> list[str]:
        return self.data.decode("utf-8", "surrogateescape").split("\n")

    @cached_property
    def definitions(self) -> dict[Chain, list[Defined]]:
        """The definitions by name. Overloads share one, and so do a type and its `impl` blocks."""
        by_chain: dict[Chain, list[Defined]] = defaultdict(list)
        for defined in self._in_order:
            by_chain[defined.chain].append(defined)
        return dict(by_chain)

    def lines(self, chain: Chain) -> Sequence[int]:
        """Return all the lines of a name's definitions."""
        if chain == WHOLE_FILE:
            return range(1, len(self.rows) + 1)
        return sorted({line for defined in self.definitions.get(chain, ()) for line in _span(defined)})

    def own_lines(self, chain: Chain) -> Sequence[int]:
        """Return the lines of a name's definitions, less those of their members."""
        return self._own_lines.get(chain, ())

    def holder_of_shared_line(self, chain: Chain) -> Chain | None:
        """Return the innermost name whose lines hold all the definitions that share a line with this one, if any do."""
        sharing = {one.chain for line in self.own_lines(chain) for one in self._owners[line]}
        if len(sharing) < 2:
            return None
        lines = {line for one in sharing for line in self.lines(one)}
        outer = (chain[:length] for length in range(len(chain), -1, -1))
        holders = (one for one in outer if all(other[: len(one)] == one for other in sharing))
        return next((one for one in holders if lines.issubset(self.lines(one))), WHOLE_FILE)

    def tokens(self, lines: Sequence[int]) -> Sequence[CodeToken]:
        return self._files.code.reader.tokens_on(self.path, self.data, lines)

    def is_parameter(self, word: str, lines: range) -> bool:
        names = self._files.code.reader.names_of(self.path, self.data)
        return any(occurrence.kind == "parameter" for occurrence in names.occurrences(word, lines))

    def has_same_code(self, lines: Sequence[int], other: "FileVersion", other_lines: Sequence[int]) -> bool:
        """Tell whether some lines differ from some of another version's in nothing but layout and comments."""
        return self._text(lines) == other._text(other_lines) or self._code(lines) == other._code(other_lines)

    def _text(self, lines: Sequence[int]) -> list[str]:
        return [row for line in lines for row in self.rows[line - 1 : line]]

    def _code(self, lines: Sequence[int]) -> list[tuple[bytes, int]]:
        code = [(token.text, token.depth) for token in self.tokens(lines)]
        # A member gains a comma when another is put after it. That comma stands outside all its other tokens.
        is_separated = code and code[-1][0] == b"," and all(depth > code[-1][1] for _, depth in code[1:-1])
        return code[:-1] if is_separated else code

    @cached_property
    def _in_order(self) -> list[Defined]:
        return self._files.definitions_in(self.path, self.data)

    @cached_property
    def _owners(self) -> dict[int, list[Defined]]:
        owners: dict[int, list[Defined]] = defaultdict(list)
        for defined in self._in_order:
            for line in _span(defined):
                # A line belongs to the innermost definition on it, to any that starts there, and to a function around.
                others = (one for one in owners[line] if one.line == line or one.kind in ("function", "method"))
                owners[line] = [*others, defined]
        return owners

    @cached_property
    def _own_lines(self) -> dict[Chain, list[int]]:
        lines: dict[Chain, list[int]] = defaultdict(list)
        for line in self.lines(WHOLE_FILE):
            for chain in {defined.chain for defined in self._owners[line]} or [WHOLE_FILE]:
                lines[chain].append(line)
        return lines


def _span(defined: Defined) -> range:
    return range(defined.first_line, defined.end_line + 1)
