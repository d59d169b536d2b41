"""Values in front matter, key by key: Obsidian's `key: [[A]], [[B]]` is not YAML, and must not cost the other keys."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..errors import Unreadable
from ..text import lines
from .markdown import opening_title
from .references import Reference, find_links
from .settings import Setting, parse_settings

_KEY = re.compile(r"(?P<indent>[ \t]{0,16})[\"']?(?P<key>[^\W\d][\w -]{0,40}?)[\"']?[ \t]{0,9}:(?!/)")
_COMMENT = re.compile(r"(?m)(?:^|(?<=[\]\"'] ))[ \t]{0,80}#.*")
# Agents find front matter by a pattern of their own, and a skill need not be parsed for it.
_BLOCK = re.compile(r"(?P<gap>\s*?)^---[ \t]*\n(?P<block>(?s:.*?))(?:(?P<end>^---[ \t]*(?:\n|\Z))|\Z)", re.MULTILINE)
_PLAIN_TEXT = re.compile(r" *+(?!(?:null|Null|NULL) *$)[A-Za-z][ -\"$-9;-~]*+")
"""A value that YAML takes as it stands. Most are so, and the parser is slow."""
_ITEM = re.compile(r"[ \t]*- +(.*)")


class Field(NamedTuple):
    """A key at the top of front matter."""

    line: int
    values: list[tuple[str, int]]
    """Its one value or its list's entries, each with its line."""
    is_yaml: bool
    """Whether a YAML parser takes it, once a value on the key's own line is put in quotes, as agents do."""
    needs_quotes: bool = False
    """Whether it is YAML only then."""


class FrontMatter(NamedTuple):
    fields: dict[str, Field]
    body: str
    """The text after it. That is the whole text if it is misplaced."""
    misplacement: str = ""
    """Why no tool takes it for front matter, though it is meant as that."""


@lru_cache(256)
def read_front_matter_fields(text: str) -> FrontMatter:
    """Read a document's front matter as people write it: `globs: *.py,**/*.py` is not YAML, and has its value.

    Each agent asks about the same files, and they share the answer, so none may change it.
    """
    text = "\n".join(lines(text.removeprefix("\ufeff"))) + "\n"
    found = _BLOCK.match(text)
    rows = found["block"].split("\n") if found else []
    if not found or not (found["end"] or _KEY.match(rows[0])):
        return FrontMatter({}, text)
    rows = rows if found["end"] else [*rows, ""][: [*rows, ""].index("")]
    first_line = found["gap"].count("\n") + 2
    fields = {
        key["key"]: _field(value, first_line + index)
        for index, key, value in _split_at_keys(rows, is_nesting_kept=True)
    }
    if found["end"] and not found["gap"]:
        return FrontMatter(fields, text[found.end() :])
    cause = "it does not start on the first line" if found["end"] else "no line of `---` closes it"
    return FrontMatter(fields, text, cause if fields else "")


def read_titles(text: str) -> list[str]:
    """Return the titles and aliases in a document's front matter, and the heading that it opens with."""
    text = "\n".join(lines(text)) + "\n"
    found = _BLOCK.match(text)
    block, body = (found["block"], text[found.end() :]) if found and found["end"] and not found["gap"] else ("", text)
    return [*(link.written for _, link in front_matter_values(block, "title|alias(?:es)?")), opening_title(body)]


def _split_at_keys(rows: Sequence[str], *, is_nesting_kept: bool) -> Iterator[tuple[int, re.Match[str], list[str]]]:
    """Yield each key with its row's index, and with the rest of that row and the rows up to the next key."""
    matches = ((index, _KEY.match(row)) for index, row in enumerate(rows))
    keys = [(index, key) for index, key in matches if key and not (is_nesting_kept and key["indent"])]
    for (index, key), end in zip(keys, [*(index for index, _ in keys[1:]), len(rows)], strict=False):
        yield index, key, [rows[index][key.end() :], *rows[index + 1 : end]]


def _field(value: Sequence[str], line: int) -> Field:
    inline, *below = value
    if _PLAIN_TEXT.fullmatch(inline) and not any(below):
        return Field(line, [(" ".join(inline.split()), line)], True)
    try:
        ((_, setting),) = parse_settings("\n".join([f"key: {inline}", *below]), "yaml as text").pairs or []
        return Field(line, _texts(setting, line), True)
    except (Unreadable, ValueError):
        items = ((match[1], line + row) for row, text in enumerate(below, 1) if (match := _ITEM.match(text)))
        values = [(value.strip().strip("\"'"), row) for value, row in ((inline, line), *items) if value.strip()]
        return Field(line, values, not _COMMENT.sub("", "\n".join(below)).strip(), needs_quotes=True)


def _texts(setting: Setting, first_line: int) -> list[tuple[str, int]]:
    """Return a field's one text or its list of texts, each with its line in the file. Any other value has none."""
    if any(entry.text is None for entry in setting.listed):
        return []
    return [(entry.text, first_line + entry.line - 1) for entry in setting.listed if entry.text]


def front_matter_values(block: str, wanted: str) -> Iterator[tuple[str, Reference]]:
    """Yield the values of the keys that match `wanted`, at the top or under `relations`.

    A value that is no link is a `word`.
    """
    nested = False
    for index, key, value in _split_at_keys(lines(block), is_nesting_kept=False):
        nested = nested if key["indent"] else key["key"].lower() == "relations"
        if (nested or not key["indent"]) and re.fullmatch(wanted, key["key"], re.IGNORECASE | re.ASCII):
            # The block starts on the file's second line.
            yield from ((key["key"], link) for link in _values("\n".join(value), index + 2))


def _values(value: str, line: int) -> list[Reference]:
    linked = [link for link in find_links(_COMMENT.sub("", value), line, {}) if link.form in ("wiki", "link")]
    try:
        words = _texts(parse_settings(value, "yaml as text"), line)
    except Unreadable:
        words = []
    plain = (Reference(word.strip("`"), "word", row) for word, row in words if not ("[" in word and linked))
    return sorted([*linked, *plain], key=lambda link: link.line)
