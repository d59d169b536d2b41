"""What the authors of a contract, note or memory say that they do not know."""

import re
from collections.abc import Iterator
from typing import Literal

from ..documents import markdown
from ..documents.citations import find_citations
from ..errors import Unreadable
from ..graph.citations import CitationChecker
from ..provenance import Provenance
from ..repository import paths
from ..repository.source import read_document
from ..snapshot import Snapshot

AdmissionKind = Literal["admitted", "open-question", "known-gap", "unreadable-file"]

_HEADINGS: dict[AdmissionKind, re.Pattern[str]] = {
    "open-question": re.compile(r"(?<![a-z])(?:open|unresolved)[\s_-]+questions?(?![a-z])", re.IGNORECASE),
    "known-gap": re.compile(r"(?<![a-z])known[\s_-]+(?:gaps?|unknowns)(?![a-z])", re.IGNORECASE),
}
_SETTLED = re.compile(
    r"\[[xX]\]\s.*|~~.*~~.*|\W*(?:none|n/a|nothing)(?: yet| so far| at present| known)?\W*|<!--.*", re.I
)


def admissions(snapshot: Snapshot, origin: Provenance) -> Iterator[tuple[AdmissionKind, str, Provenance]]:
    path, texts = origin.source, snapshot.declared.texts
    try:
        text = texts[path] if path in texts else read_document(snapshot.source, path)
    except Unreadable as error:
        yield "unreadable-file", str(error), origin
        return
    citations = CitationChecker(snapshot.source, snapshot.graph)
    for citation in find_citations(text):
        if citations.check(citation, paths.parent(path)).verdict == "gap":
            yield "admitted", citation.tag, Provenance(origin.kind, path, citation.line, "admitted gap")
    for kind, line, item in _listed(text):
        yield kind, item, Provenance(origin.kind, path, line, kind.replace("-", " "))


def _kind_under(heading: str) -> AdmissionKind | None:
    for kind, pattern in _HEADINGS.items():
        if pattern.search(heading):
            return kind
    return None


def _listed(text: str) -> Iterator[tuple[AdmissionKind, int, str]]:
    """Each paragraph, outer list item and table row under an Open Questions or Known Gaps heading or label."""
    if not _kind_under(text):
        return
    tokens, _ = markdown.parse(text)
    kind: AdmissionKind | None = None
    level, row = 0, list[str]()
    for index, token in enumerate(tokens):
        if token.type != "inline" or not token.map:
            continue
        opener, content = tokens[index - 1], " ".join(token.content.split())
        is_label = opener.level == 0 and len(content) < 40 and content.endswith((":", "**"))
        if opener.type == "heading_open" or is_label:
            depth = int(opener.tag[1]) if opener.type == "heading_open" else 7
            if kind is None or depth <= level:
                kind, level = _kind_under(content), depth
            continue
        if opener.type == "td_open":
            row.append(content)
            if tokens[index + 2].type != "tr_close":
                continue
            content, row = " · ".join(filter(None, row)), []
        elif opener.type == "th_open" or opener.level > 2:
            continue
        if kind and content and not content.endswith(":") and not _SETTLED.fullmatch(content):
            yield kind, token.map[0] + 1, content.removeprefix("[ ] ")
