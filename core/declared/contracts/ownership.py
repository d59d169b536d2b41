"""Who a contract says owns its directory, and which paths it claims."""

import re
from collections.abc import Iterator

from ...documents.passages import Passage
from ..model import Mention, Owner
from .document import LIST, SELF, Document

_LABEL = re.compile(r"(?:(?:code|team|module|package|primary) ?)?(?:owners?|maintainers?)|(?:owned|maintained) by")
_SENTENCE = re.compile(rf"(?:{SELF} is )?(?:owned|maintained) by ")
_OWNS = re.compile(rf"(?:{SELF} )?owns: ?(?P<list>{LIST})")
_RECORD = re.compile(r"\b(?:fields?|columns?|param\w*|arguments?|options?|props|properties|schema|roles?|inputs?)\b")
_DATA = re.compile(
    rf"{_RECORD.pattern}|\b(?:models?|entit(?:y|ies)|relations\w*|attributes?|tables?|types?|structs?)\b"
)
_TYPE = re.compile(r"[\s*]*`[A-Z][a-z]\w*`")
_HANDLE = re.compile(r"@[\w./-]*\w|[\w.+-]+@[\w.-]*\w")
_NAME = re.compile(r"[^\W\d][\w&./'-]*(?: [\w&./'-]+){0,3}")
_NOBODY = re.compile(r"(?:none|nobody|no one|tbd|todo|unknown|unassigned|n/a|see|string|the|an?)\b", re.IGNORECASE)


def read_owners(document: Document) -> tuple[Owner, ...]:
    found: dict[str, Owner] = {}
    for passage in document.passages:
        for name in _names(_statement(passage)[:500]):
            found.setdefault(name, Owner(name, document.provenance(passage.line, passage.quote())))
    return tuple(found.values())


def read_owns(document: Document) -> tuple[Mention, ...]:
    found: dict[str, Mention] = {}
    for passage in document.passages:
        sentence = passage.sentences[0]
        if match := _OWNS.match(sentence.words):
            references = sentence.within(*match.span("list"))
        elif passage.parent and passage.parent.title == "owns" and re.match(r"§(?:$|:| [—(-])", sentence.words):
            references = sentence.references[:1]
        else:
            continue
        for reference in references:
            if path := document.resolve(reference):
                found.setdefault(path, Mention(path, document.provenance(reference.line, reference.written)))
    return tuple(found.values())


def _statement(passage: Passage) -> str:
    """The text that names owners, if the passage has any."""
    parent = passage.parent
    if (
        parent
        and not parent.is_title
        and (_RECORD.search(parent.title) or (parent.words.startswith("§") and parent.parent))
    ):
        return ""
    if _LABEL.fullmatch(passage.title):
        value = passage.text.partition(":")[2].partition("\n")[0]
        return "" if _is_field(passage, value) else value
    if passage.kind == "row" and _LABEL.fullmatch(passage.words.partition(" |")[0]):
        return " ".join(_HANDLE.findall(passage.text[:500]))
    if any(_SENTENCE.match(sentence.words) for sentence in passage.sentences[: 1 if passage.kind == "item" else 9]):
        rest = re.split(r"(?i)(?:owned|maintained)\s+by\s", passage.text, maxsplit=1)[-1]
        named = re.split(r"\.\s", rest)[0]
        return named if re.search(r"(?i)[@`]|team\b", named) else ""
    if parent and passage.kind in ("item", "paragraph"):
        if _LABEL.fullmatch(parent.title) and not passage.text.endswith(":"):
            return passage.text
        if parent.title == "ownership" and passage.text.lstrip("`*").startswith("@"):
            return passage.text
    return ""


def _is_field(passage: Passage, value: str) -> bool:
    """In a section about data, `Owner: User` describes a record."""
    in_data = any(_DATA.search(above.title) for above in passage.above() if not above.is_title)
    return in_data and "@" not in value and (passage.kind == "item" or _TYPE.match(value) is not None)


def _names(text: str) -> Iterator[str]:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", " ".join(text.split()))
    text = re.split(r" [—–-] |\. |: ", re.sub(r"[*`]|\([^()]*\)|<[^<>]*>", "", text).strip("_ "))[0]
    for part in re.split(r"(?i)[,;]| and | & ", text):
        name = re.sub(r"(?i)^the (?=.* team$)", "", part.strip(" ."))
        if handles := _HANDLE.findall(name):
            yield from handles
        elif _NAME.fullmatch(name) and not _NOBODY.match(name):
            yield name
