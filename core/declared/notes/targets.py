"""Which of the links after a relation's label are its targets."""

import re
from collections.abc import Iterator, Mapping

from ...documents.references import Reference, find_links

_REMARK = r"(?:\((?:[^()]|\([^()]{0,200}\)){0,400}\))?"
_JOINS = re.compile(rf"[*_\"' ]{{0,9}}{_REMARK}(?:[\s*_\"',;·&+/]|and|or){{0,20}}", re.IGNORECASE)
_STARTS_ANEW = re.compile(r"[;·][\s*_]{0,9}$")
_REASON = re.compile(r"[—–]|\s--?\s|\bbecause\b|^\W*(?:none|nothing|n/a|tbd|todo|no)\b", re.IGNORECASE)
_EDGES = " —–-:,;·|"


def find_targets(text: str, line: int, definitions: Mapping[str, str]) -> Iterator[tuple[Reference, str]]:
    """Yield the targets in what follows a relation's label, each with its reason.

    A link inside a reason is a plain link.
    """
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
