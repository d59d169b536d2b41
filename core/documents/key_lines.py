"""Finding the place of each key and list entry in a TOML or JSON text, since neither parser keeps positions.

The text must have been parsed already. The scan only steps over values, and never reads them.
"""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import NamedTuple

KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a value."""
_Places = Iterator[tuple[KeyPath, int]]

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'{3}.*?\'{3,5}|"(?:\\.|[^"\\])*+"|'[^']*+\''''
_GAP = re.compile(r"(?:[\s,]+|(?:#|//)[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_KEY = re.compile(rf"{_STRING}|[\w$-]+", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}\n#/]+", re.DOTALL)


class KeyLines:
    """The lines of a text's keys. The text is scanned only as far as the last key that was asked for."""

    def __init__(self, text: str, *, is_toml: bool) -> None:
        self._text = text
        self._unread = _Scanner(text).toml() if is_toml else _Scanner(text).value(())
        self._lines: dict[KeyPath, int] = {(): 1}
        self._offset, self._line = 0, 1

    def line_of(self, path: KeyPath) -> int:
        """Return the line of a key or, if the scan cannot find it, that of the key above it."""
        with suppress(RecursionError, StopIteration):
            while path not in self._lines:
                found, offset = next(self._unread)
                self._offset, self._line = offset, self._line + self._text.count("\n", self._offset, offset)
                self._lines.setdefault(found, self._line)
        return self._lines.get(path) or self.line_of(path[:-1])


class EntrySpan(NamedTuple):
    """The offsets of one value of a JSON text."""

    start: int
    """That of its key, if it has one."""
    value_start: int
    end: int


def json_spans(text: str) -> dict[KeyPath, EntrySpan]:
    """Return where every value of a JSON text stands. Of two with one key, the last counts, as it does for a parser."""
    scanner = _Scanner(text)
    starts = dict(scanner.value(()))
    return {path: EntrySpan(starts.get(path, start), start, end) for path, (start, end) in scanner.values.items()}


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._offset = text, 0
        self.values: dict[KeyPath, tuple[int, int]] = {}
        """The start and end of each value that it has stepped over."""

    def toml(self) -> _Places:
        last_indexes: dict[KeyPath, int] = {}
        yield from self._pairs(())
        while self._skip("["):
            start, is_list = self._offset, self._skip("[")
            keys, table = self._keys(), KeyPath()
            for depth, key in enumerate(keys, 1):
                table += (key,)
                yield table, start
                if is_list and depth == len(keys):
                    last_indexes[table] = last_indexes.get(table, -1) + 1
                if table in last_indexes:
                    table += (last_indexes[table],)
                    yield table, start
            self._skip("]]" if is_list else "]")
            yield from self._pairs(table)

    def value(self, path: KeyPath) -> Generator[tuple[KeyPath, int], None, bool]:
        """Step over a value, and tell whether there was one."""
        start = self._skip_gap()
        is_there = yield from self._inside(path)
        self.values[path] = start, self._offset
        return is_there

    def _inside(self, path: KeyPath) -> Generator[tuple[KeyPath, int], None, bool]:
        if self._skip("{"):
            yield from self._pairs(path)
            return self._skip("}")
        if not self._skip("["):
            scalar = self._read(_SCALAR)
            self._offset -= len(scalar) - len(scalar.rstrip())
            return bool(scalar)
        index = 0
        while not self._skip("]"):
            yield (*path, index), self._offset
            if not (yield from self.value((*path, index))):
                return False
            index += 1
        return True

    def _keys(self) -> list[str]:
        """Step over a key, which may be dotted, and the sign after it."""
        keys: list[str] = []
        while (not keys or self._skip(".")) and (key := self._read(_KEY)):
            keys.append(_unquoted(key))
        if not self._skip("="):
            self._skip(":")
        return keys

    def _read(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._skip_gap())
        self._offset = found.end() if found else self._offset
        return found[0] if found else ""

    def _skip_gap(self) -> int:
        """Step over spaces, commas and comments, and return the offset after them."""
        gap = _GAP.match(self._text, self._offset)
        self._offset = gap.end() if gap else self._offset
        return self._offset

    def _pairs(self, table: KeyPath) -> _Places:
        start = self._skip_gap()
        while keys := self._keys():
            for depth in range(len(keys)):
                yield (*table, *keys[: depth + 1]), start
            yield from self.value((*table, *keys))
            start = self._skip_gap()

    def _skip(self, sign: str) -> bool:
        """Step over a sign if it comes next, and tell whether it did."""
        is_there = self._text.startswith(sign, self._skip_gap())
        self._offset += len(sign) if is_there else 0
        return is_there


def _unquoted(key: str) -> str:
    with suppress(ValueError):
        return json.loads(key) if key[0] == '"' else key.strip("'")
    return key
