"""The links in a piece of Markdown, and which of them a relation names."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from .sentences import CODE_SPAN, find_references

_WIKILINK = re.compile(rf"{CODE_SPAN}|!?\[\[(?P<inner>[^\[\]\n]{{1,400}})\]\](?!\()")
_REMARK = r"(?:\((?:[^()]|\([^()]{0,200}\)){0,400}\))?"
_JOINS = re.compile(rf"[*_\"' ]{{0,9}}{_REMARK}(?:[\s*_\"',;·&+/]|and|or){{0,20}}", re.IGNORECASE)
_STARTS_ANEW = re.compile(r"[;·][\s*_]{0,9}$")
_REASON = re.compile(r"[—–]|\s--?\s|\bbecause\b|^\W*(?:none|nothing|n/a|tbd|todo|no)\b", re.IGNORECASE)
_EDGES = " —–-:,;·|"


class Link(NamedTuple):
    written: str
    """Without a wikilink's alias."""
    form: Literal["wiki", "link", "code", "bare", "include", "word"]
    line: int
    start: int = 0
    end: int = 0


def find_links(text: str, line: int, definitions: Mapping[str, str]) -> list[Link]:
    """In order. `definitions` are the document's reference links."""
    found: list[Link] = []
    position, row = 0, line

    def take(match: re.Match[str]) -> str:
        nonlocal position, row
        if match["inner"] is None:
            return match[0]
        row, position = row + text.count("\n", position, match.start()), match.start()
        found.append(Link(match["inner"].partition("|")[0].rstrip("\\").strip(), "wiki", row, *match.span()))
        return " " * len(match[0])

    for start, each in find_references(_WIKILINK.sub(take, text), line, definitions):
        if each.written:
            found.append(Link(each.written, each.form, each.line, start, each.end))
    return sorted(found, key=lambda link: link.start)


def named(text: str, line: int, definitions: Mapping[str, str]) -> Iterator[tuple[Link, str]]:
    """The targets in what follows a relation's label, each with its reason. A link inside a reason is a plain link."""
    links = find_links(text, line, definitions)
    if not links or _REASON.search(text[: links[0].start]):
        return
    targets = links[:1]
    for link in links[1:]:
        start, end = targets[-1].end, link.start
        if _JOINS.fullmatch(text, start, end) or _STARTS_ANEW.search(text, max(start, end - 10), end):
            targets.append(link)
    ends = [*(link.start for link in targets[1:]), len(text)]
    reasons = [_reason(text[link.end : end]) for link, end in zip(targets, ends, strict=True)]
    # A reason after a row of targets is the reason for them all, unless it is a remark on the last.
    shared = "" if text[targets[-1].end :].lstrip().startswith("(") else reasons[-1]
    for link, reason in zip(targets, reasons, strict=True):
        yield link, reason or shared


def _reason(text: str) -> str:
    words = " ".join(text.split()).lstrip("*_.").strip(_EDGES)
    words = re.sub(r"(?:^|,? )(?:and|or|[&+/])$", "", words).strip(_EDGES)
    if re.fullmatch(r"\([^()]*\)\.?", words):
        words = words.rstrip(".")[1:-1]
    return words if re.search(r"[^\W_]", words) else ""
