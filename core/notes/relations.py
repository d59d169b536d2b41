"""The typed links of a Relations section or of front matter, as written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..contracts.passages import Passage
from ..errors import Unreadable
from ..text import lines
from ..yaml_nodes import compose, texts
from .links import Link, find_links, named
from .note import RELATION_KINDS, RelationKind

KINDS = "|".join(kind.replace(" ", r"[\s_-]{0,3}") for kind in RELATION_KINDS)
"""In any spacing: `depends on`, `depends_on`, `dependsOn`."""

_BY_LETTERS: dict[str, RelationKind] = {kind.replace(" ", ""): kind for kind in RELATION_KINDS}
_LABEL = re.compile(
    rf"[^\w\[(]{{0,9}}_{{0,2}}(?P<kind>{KINDS})[*_`]{{0,3}}(?:\ \([^()]{{0,40}}\))?"
    r"(?:\s{0,9}(?:[:：]{1,2}|\||[—–→]|-{1,2}>?(?=\s))(?:[*_]{1,3}(?=\s|\[|`|$))?|\s{0,9}$|\s{1,9}(?=\[|`))",
    re.IGNORECASE,
)
# Where another label starts, of any type or none.
_NEXT_LABEL = re.compile(
    rf"\n(?=[ \t]*[*_]{{0,2}}[^\W\d][\w -]{{1,30}}[*_]{{0,2}} ?:(?!/))|(?<=[;·.|]) (?=[*_]{{0,2}}(?:{KINDS})[*_]{{0,2}}:)",
    re.IGNORECASE,
)
_NOTHING = re.compile(r"[\W_]*(?:(?:none|nothing|n/a|tbd|todo|null)\b.*)?", re.IGNORECASE | re.DOTALL)
_KEY = re.compile(r"(?P<indent>[ \t]*)[\"']?(?P<key>[^\W\d][\w -]{0,40}?)[\"']?[ \t]*:(?!/)")


class Written(NamedTuple):
    kind: RelationKind
    link: Link
    why: str = ""


def read_section(passages: Sequence[Passage]) -> tuple[int | None, list[Written]]:
    """The line of the Relations heading, if the file has one in this sense, and the relations under it."""
    found: list[Written] = []
    heading: int | None = None
    for opener, body in _sections(passages):
        found += _typed(body)
        # A manual's chapter on a database's relations has the same heading.
        meant = any("[[" in each.text or _label(each.text) for each in body if each.kind != "heading")
        if found or meant or all(_NOTHING.fullmatch(each.text) or _label(each.text) for each in body):
            heading = heading or opener.line
    return heading, found


def _sections(passages: Sequence[Passage]) -> list[tuple[Passage, list[Passage]]]:
    sections: list[tuple[Passage, list[Passage]]] = []
    inside = False
    for passage in passages:
        if inside and passage.kind == "heading":
            inside = sections[-1][0] in passage.above() or (
                passage.text.startswith(("**", "__")) and _label(passage.text) is not None
            )
        if inside:
            sections[-1][1].append(passage)
        elif (
            len(passage.text) < 80
            and passage.kind in ("heading", "paragraph")
            and passage.words.rstrip(":") == "relations"
        ):
            inside = True
            sections.append((passage, []))
    return sections


def _label(text: str) -> tuple[RelationKind, int] | None:
    """The type that a text opens with, and where its label ends."""
    match = _LABEL.match(text)
    kind = match and _kind(match["kind"])
    return (kind, match.end()) if match and kind else None


def _kind(label: str) -> RelationKind | None:
    return _BY_LETTERS.get(re.sub(r"[\s_-]", "", label).lower())


def _typed(body: Sequence[Passage]) -> Iterator[Written]:
    over: dict[Passage | None, RelationKind] = {}
    """The labels that stand alone, over a list."""
    for passage in body:
        parent = passage.parent.parent if passage.parent and passage.parent.kind == "header" else passage.parent
        line = passage.line
        cuts = [0, *(match.end() for match in _NEXT_LABEL.finditer(passage.text)), len(passage.text)]
        for start, end in pairwise(cuts):
            part = passage.text[start:end]
            if label := _label(part):
                kind, rest = label[0], part[label[1] :]
                if not rest.strip(" \n*_"):
                    over[passage] = kind
                yield from _targets(kind, rest, line, passage.links)
            elif parent in over and not start and passage.kind in ("item", "row", "paragraph"):
                # Under a subheading, a paragraph that opens with words is a remark.
                if passage.kind != "paragraph" or part.startswith(("[", "`")):
                    yield from _targets(over[parent], part, line, passage.links)
            line += part.count("\n")


def _targets(kind: RelationKind, text: str, line: int, definitions: Mapping[str, str]) -> list[Written]:
    found = [Written(kind, link, why) for link, why in named(text, line, definitions)]
    if found or _NOTHING.fullmatch(text):
        return found
    return [Written(kind, Link(" ".join(text.split()).strip("| "), "word", line))]


def read_front_matter(block: str) -> Iterator[Written]:
    """Key by key, as Obsidian's `key: [[A]], [[B]]` is not YAML and must not cost the other keys."""
    rows = lines(block)
    keys = [(number, match) for number, row in enumerate(rows) if (match := _KEY.match(row))]
    nested = False
    for (number, match), end in zip(keys, [*(number for number, _ in keys[1:]), len(rows)], strict=False):
        nested = nested if match["indent"] else match["key"].lower() == "relations"
        if (kind := _kind(match["key"])) and (nested or not match["indent"]):
            value = [rows[number][match.end() :], *rows[number + 1 : end]]
            # The block starts on the file's second line.
            yield from (Written(kind, link) for link in _values("\n".join(value), number + 2))


def _values(value: str, line: int) -> list[Link]:
    value = re.sub(r"(?m)(?:^|(?<=[\s\]\"']) )[ \t]{0,80}# .*", "", value)
    if linked := [link for link in find_links(value, line, {}) if link.form in ("wiki", "link")]:
        return linked
    try:
        words = texts(compose(value)) or []
    except Unreadable:
        return []
    return [Link(word.strip("`"), "word", line + row - 1) for word, row in words if not _NOTHING.fullmatch(word)]
