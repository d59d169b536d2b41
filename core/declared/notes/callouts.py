"""What a note states in a few words: its callouts, title and summary."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

from ...documents.passages import Passage
from ...provenance import Provenance
from .note import Callout, CalloutKind

if TYPE_CHECKING:
    from markdown_it.token import Token

SUMMARY_LIMIT = 400

_MARKER = re.compile(r"\[! ?(important|warning|summary) ?(?:\|[^\]\n]{0,80})?\][+-]?", re.IGNORECASE | re.ASCII)
_FIELD = re.compile(r"[*_]{0,2}[\w ]{1,20}[*_]{0,2}:.{0,60}$|[!#<]|\[!|[*_]{0,2}\w{1,20}[*_]{0,2}\.?$", re.DOTALL)


def read_callouts(path: str, tokens: Sequence["Token"]) -> Iterator[Callout]:
    for index, token in enumerate(tokens[:-2]):
        first = tokens[index + 2]
        opens = token.type == "blockquote_open" and first.type == "inline"
        if opens and token.map and (marker := _MARKER.match(first.content)):
            kind = cast("CalloutKind", marker[1].lower())
            title, _, body = first.content[marker.end() :].partition("\n")
            title, body = title.strip(), " ".join((body, *_contents(tokens, index + 3, token.level))).strip()
            joint = ": " if title and body and title[-1] not in ".:!?" else " "
            if text := " ".join(f"{title}{joint}{body}".split()):
                yield Callout(kind, text, Provenance("declared", path, token.map[0] + 1, f"[!{kind}]"))


def _contents(tokens: Sequence["Token"], index: int, level: int) -> Iterator[str]:
    while tokens[index].level > level:
        if tokens[index].type in ("inline", "fence"):
            yield tokens[index].content
        index += 1


def read_title(tokens: Sequence["Token"]) -> str:
    heading = next((index for index, token in enumerate(tokens) if token.type == "heading_open"), None)
    return " ".join(tokens[heading + 1].content.split()) if heading is not None and tokens[heading].tag == "h1" else ""


def read_summary(callouts: Sequence[Callout], passages: Sequence[Passage]) -> str:
    """Without a `[!summary]`, the first paragraph that is no field such as `Status: accepted`, or else a rule."""
    if stated := [callout.text for callout in callouts if callout.kind == "summary"]:
        return " ".join(stated)
    prose = (
        each.quote()
        for each in passages
        if each.kind == "paragraph" and each.text.strip() and not _FIELD.match(each.text.strip())
        if all(above.title != "relations" for above in each.above())
    )
    text = next(prose, callouts[0].text if callouts else "")
    return text if len(text) <= SUMMARY_LIMIT else text[:SUMMARY_LIMIT].rsplit(" ", 1)[0] + " …"
