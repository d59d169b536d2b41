"""Values in front matter, key by key: Obsidian's `key: [[A]], [[B]]` is not YAML, and must not cost the other keys."""

import re
from collections.abc import Iterator

from ..errors import Unreadable
from ..text import lines
from .references import Reference, find_links
from .yaml_nodes import compose, texts

_KEY = re.compile(r"(?P<indent>[ \t]{0,16})[\"']?(?P<key>[^\W\d][\w -]{0,40}?)[\"']?[ \t]{0,9}:(?!/)")
_COMMENT = re.compile(r"(?m)(?:^|(?<=[\]\"'] ))[ \t]{0,80}#.*")


def front_matter_values(block: str, wanted: str) -> Iterator[tuple[str, Reference]]:
    """Yield the values of the keys that match `wanted`, at the top or under `relations`.

    A value that is no link is a `word`.
    """
    rows = lines(block)
    keys = [(number, match) for number, row in enumerate(rows) if (match := _KEY.match(row))]
    nested = False
    for (number, match), end in zip(keys, [*(number for number, _ in keys[1:]), len(rows)], strict=False):
        nested = nested if match["indent"] else match["key"].lower() == "relations"
        if (nested or not match["indent"]) and re.fullmatch(wanted, match["key"], re.IGNORECASE | re.ASCII):
            value = "\n".join([rows[number][match.end() :], *rows[number + 1 : end]])
            # The block starts on the file's second line.
            yield from ((match["key"], link) for link in _values(value, number + 2))


def _values(value: str, line: int) -> list[Reference]:
    linked = [link for link in find_links(_COMMENT.sub("", value), line, {}) if link.form in ("wiki", "link")]
    try:
        words = texts(compose(value)) or []
    except Unreadable:
        words = []
    plain = (Reference(word.strip("`"), "word", line + row - 1) for word, row in words if not ("[" in word and linked))
    return sorted([*linked, *plain], key=lambda link: link.line)
