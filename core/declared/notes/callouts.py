"""What a note states in a few words: its callouts, title and summary."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from ...documents.markdown import MarkdownDocument
from ...documents.passages import Passage
from ...provenance import Provenance
from .note import Callout, CalloutKind

SUMMARY_LIMIT = 400

_MARKER = re.compile(r"\[! ?(important|warning|summary) ?(?:\|[^\]\n]{0,80})?\][+-]?", re.IGNORECASE | re.ASCII)
_FIELD = re.compile(r"[*_]{0,2}[\w ]{1,20}[*_]{0,2}:.{0,60}$|[!#<]|\[!|[*_]{0,2}\w{1,20}[*_]{0,2}\.?$", re.DOTALL)


def read_callouts(path: str, document: MarkdownDocument) -> Iterator[Callout]:
    for quote in document.quotes:
        if quote.texts and (marker := _MARKER.match(quote.texts[0])):
            kind = cast("CalloutKind", marker[1].lower())
            title, _, body = quote.texts[0][marker.end() :].partition("\n")
            title, body = title.strip(), " ".join((body, *quote.texts[1:])).strip()
            joint = ": " if title and body and title[-1] not in ".:!?" else " "
            if text := " ".join(f"{title}{joint}{body}".split()):
                yield Callout(kind, text, Provenance("declared", path, quote.line, f"[!{kind}]"))


def read_title(document: MarkdownDocument) -> str:
    return next((heading.quote() for heading in document.headings if heading.is_title), "")


def read_summary(callouts: Sequence[Callout], passages: Sequence[Passage]) -> str:
    """Return the `[!summary]`, else the first paragraph that is not a field like `Status: draft`, else a rule."""
    if stated := [callout.text for callout in callouts if callout.kind == "summary"]:
        return " ".join(stated)
    prose = (
        passage.quote()
        for passage in passages
        if passage.kind == "paragraph" and passage.text.strip() and not _FIELD.match(passage.text.strip())
        if all(above.title != "relations" for above in passage.above())
    )
    text = next(prose, callouts[0].text if callouts else "")
    return text if len(text) <= SUMMARY_LIMIT else text[:SUMMARY_LIMIT].rsplit(" ", 1)[0] + " …"
