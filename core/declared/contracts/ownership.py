"""Who a contract says owns its directory, and which paths it claims."""

import re
from collections.abc import Iterator

from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.tokens import COLON, has, is_made_of, read_tokens, references_in, skip, token_at
from ..model import NamedPath, Owner
from .reading import ContractReading
from .series import read_series

_TYPE_NAME = re.compile(r"[\s*]*`[A-Z][a-z]\w*`")
_HANDLE = re.compile(r"@[\w./-]*\w|[\w.+-]+@[\w.-]*\w")
_NAME = re.compile(r"[^\W\d][\w&./'-]*(?: [\w&./'-]+){0,3}")
_LONGEST_VALUE = 500
_MOST_SENTENCES = 9


def read_owners(reading: ContractReading) -> tuple[Owner, ...]:
    owners: dict[str, Owner] = {}
    for passage in reading.passages:
        for name in _names(_text_naming_owners(passage)[:_LONGEST_VALUE]):
            owners.setdefault(name, Owner(name, reading.provenance(passage.line, passage.quote())))
    return tuple(owners.values())


def read_owns(reading: ContractReading) -> tuple[NamedPath, ...]:
    claims: dict[str, NamedPath] = {}
    for passage in reading.passages:
        for reference in _claimed(passage) if passage.sentences[0].references else ():
            if path := reading.resolve(reference):
                claims.setdefault(path, NamedPath(path, reading.provenance(reference.line, reference.written)))
    return tuple(claims.values())


def _is_titled(label: Passage, word: str) -> bool:
    return {token.text for token in label.title_tokens} == {word}


def _claimed(passage: Passage) -> list[Reference]:
    """Return the paths after an `Owns:` label, or the one that opens an entry under it."""
    tokens = passage.tokens
    label = skip(tokens, 0, "self", "pronoun")
    if token_at(tokens, label).text == "owns" and token_at(tokens, label + 1) == COLON:
        return [member.reference for member in read_series(tokens, label + 2).members]
    is_entry = passage.parent and _is_titled(passage.parent, "owns") and token_at(tokens, 1).has("break")
    return references_in(tokens[:1]) if is_entry else []


def _text_naming_owners(passage: Passage) -> str:
    parent = passage.parent
    # Under a subheading or item about a path, an owner is that path's.
    if parent and parent.parent and not parent.is_title and token_at(parent.tokens, 0).reference:
        return ""
    if has(passage.tokens[:1], "owner"):
        if is_made_of(passage.title_tokens, "owner"):
            value = passage.text.partition(":")[2].partition("\n")[0]
            return "" if _is_field(passage, value) else value
        if passage.cells and is_made_of(passage.cells[0].tokens, "owner"):
            return " ".join(_HANDLE.findall(passage.text[:_LONGEST_VALUE]))
    for sentence in passage.sentences[: 1 if passage.kind == "item" else _MOST_SENTENCES]:
        verb = token_at(sentence.tokens, skip(sentence.tokens, 0, "self", "pronoun", "auxiliary"))
        if {"owner", "passive"} <= verb.tags:
            rest = re.split(r"\s+".join(verb.text.split()) + r"\s", passage.text, maxsplit=1, flags=re.IGNORECASE)[-1]
            named = re.split(r"\.\s", rest)[0]
            return named if re.search(r"(?i)[@`]|team\b", named) else ""
    if parent and passage.kind in ("item", "paragraph"):
        if is_made_of(parent.title_tokens, "owner") and not passage.text.endswith(":"):
            return passage.text
        if _is_titled(parent, "ownership") and passage.text.lstrip("`*").startswith("@"):
            return passage.text
    return ""


def _is_field(passage: Passage, value: str) -> bool:
    """Tell whether a label names a field of a record, as `Owner: User` does in a section about data."""
    is_in_data = any(has(label.title_tokens, "data") for label in passage.above() if not label.is_title)
    return is_in_data and "@" not in value and (passage.kind == "item" or _TYPE_NAME.match(value) is not None)


def _names(text: str) -> Iterator[str]:
    if not text:
        return
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", " ".join(text.split()))
    text = re.split(r" [—–-] |\. |: ", re.sub(r"[*`]|\([^()]*\)|<[^<>]*>", "", text).strip("_ "))[0]
    for part in re.split(r"(?i)[,;]| and | & ", text):
        name = re.sub(r"(?i)^the (?=.* team$)", "", part.strip(" ."))
        if handles := _HANDLE.findall(name):
            yield from handles
        elif _NAME.fullmatch(name) and not has(
            read_tokens(name.lower())[:1], "nothing", "placeholder", "filler", "aside"
        ):
            yield name
