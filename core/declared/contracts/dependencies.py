"""What a contract says that its directory depends on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...documents.passages import Passage
from ...documents.sentences import Reference, Sentence
from ...repository import paths
from ..model import Dependency
from ..names.absence import find_absence
from ..names.resolver import spelled
from .document import LIST, SELF, Document
from .listing import DENIED, ELSEWHERE, INTERNAL, Place, is_head, is_turned, place_of, prohibition, subject_row
from .scope import is_about_other

_SUBTITLE = re.compile(rf"{INTERNAL}(?: \w+)?")
_RESTRICTED = re.compile(r"[ :—(|-]*(?:(?:must|should) (?:not|never)|forbidden|not allowed)")
_UNPROMISED = re.compile(r"\b(?:may|can|allowed|only)\b|\b(?:to|by|for|in|with|as):? $")
_NO_DEPENDENCIES = rf"no (?:other )?(?:{INTERNAL} (?:\w+ )?)?(?:dependencies|deps)"
_NONE = re.compile(
    rf"\(?(?:none|nothing|n/?a|leaf|(?:{SELF} has )?{_NO_DEPENDENCIES})\b(?!,? (?:beyond|except|but|other|outside))"
)
_USES = r"(?:depends?|builds?|built|rel(?:y|ies)) (?:only |directly )?(?:on|upon)"
_VERB = rf"\b(?:{_USES}|uses?|imports?|from|via|calls|needs|requires)"
_ENTRY = re.compile(rf"(?P<lead>(?:[^ §]+ ){{0,3}}?|[^§]{{0,80}}?{_VERB}:? (?:the )?)\(?(?P<list>{LIST})")
_FURTHER = re.compile(r"(?:[,;]| and| or)(?: \w+){0,3} §")
_STATEMENT = re.compile(rf"(?:{SELF} (?:only |also )?|(?P<subject>§) )?{_USES} (?:the )?(?P<list>{LIST})")
_PLAIN_NAMES = re.compile(r"[\w-]+(?:(?:,| and|, and) [\w-]+)*(?=$|:| [—(|-])")


class Entry(NamedTuple):
    passage: Passage
    reference: Reference
    condition: str
    firm: bool = True
    """Not for "may import", "talks to" or a name further along a sentence: they cover imports but promise none."""


def read_dependencies(document: Document) -> tuple[tuple[Dependency, ...], int | None]:
    """The declarations, and the line over the first complete list."""
    lists: dict[Passage, list[Entry]] = {}
    empty: set[Passage] = set()
    lone: list[Entry] = []
    for passage in document.passages:
        if (place := place_of(document, passage)) and (sentence := _own_words(document, passage, place)):
            entries: list[Entry] = []
            if _promises(document, passage, place):
                entries += _entries(passage, sentence)
                lists.setdefault(place.head, []).extend(entries)
                if _NONE.match(sentence.words.lstrip("| ")) or [r.written.lower() for r in passage.references] == [
                    "n/a"
                ]:
                    empty.add(place.head)
            if not any(document.resolve(entry.reference) for entry in entries):
                lone += _named_in_passing(document, passage, sentence)
        lone += _statements(document, passage)
    found: dict[str, Dependency] = {}
    complete: list[int] = []
    for head, entries in lists.items():
        bases = _bases(document, entries)
        internal = [_declare(document, entry, found, bases) for entry in _without_namesakes(document, entries)]
        if any(internal) or head in empty:
            complete.append(head.line)
    for entry in lone:
        if document.resolve(entry.reference):
            _declare(document, entry, found)
    return tuple(found.values()), min(complete, default=None)


def _own_words(document: Document, passage: Passage, place: Place) -> Sentence | None:
    """What a passage in a list says that this directory uses. None if it is about something else."""
    if any(DENIED.search(label.words) or _names_a_path(label) for label in place.labels):
        return None
    if prohibition(document, passage):
        return None
    if row := subject_row(document, passage):
        return row[1] if row[0] and paths.holds(document.directory, row[0]) else None
    return None if is_turned(passage) else _values(passage)


def _names_a_path(label: Passage) -> bool:
    return label.kind != "paragraph" and "§" in label.words


def _promises(document: Document, passage: Passage, place: Place) -> bool:
    row = subject_row(document, passage)
    return not any(ELSEWHERE.search(label.words) for label in place.labels) and (
        not row or row[0] == document.directory
    )


def _named_in_passing(document: Document, passage: Passage, sentence: Sentence) -> Iterator[Entry]:
    """However an entry is worded, an outside path that it names and does not deny is not left out of the list."""
    for each in (sentence, *(passage.sentences[1:] if passage.kind == "paragraph" else ())):
        denial = DENIED.search(each.words)
        for reference in each.within(0, denial.start() if denial else len(each.words)):
            path = document.resolve(reference) if "/" in reference.written or reference.form == "code" else None
            if path and not paths.holds(document.directory, path):
                yield Entry(passage, reference, _condition(passage, reference), firm=False)


def _bases(document: Document, entries: Sequence[Entry]) -> list[str]:
    """The directories from which a list writes its paths, the most used first, and then the root."""
    used = Counter(
        base
        for entry in entries
        if not (name := spelled(entry.reference)).startswith((".", "/"))
        for base in paths.lineage(document.directory)
        if paths.join(base, name) == document.resolve(entry.reference)
    )
    return [*(base for base, _ in used.most_common()), paths.ROOT]


def _values(passage: Passage) -> Sentence:
    """The first sentence without its label."""
    first = passage.sentences[0]
    if is_head(passage) or _SUBTITLE.fullmatch(passage.title):
        label, _, rest = first.words.partition(":")
        return Sentence(rest.strip(), first.references[label.count("§") :])
    return first


def _entries(passage: Passage, sentence: Sentence) -> Iterator[Entry]:
    if passage.kind == "header":
        return
    words = sentence.words
    if passage.kind == "row" and (slot := words.find("§")) > 0:
        cell = words.rfind("|", 0, slot) + 1
        words = words if ELSEWHERE.search(words[:cell]) or words[cell:slot].strip() else words[slot:]
    match = _ENTRY.match(words)
    labelled = passage.kind != "paragraph" or sentence != passage.sentences[0]
    if match:
        rest = words[match.end() :]
        if ELSEWHERE.search(match["lead"]) or _RESTRICTED.match(rest) or not (labelled or _is_list(match)):
            return
        labels = (step.title for step in (passage, *passage.above()) if is_head(step))
        permits = any(map(_UNPROMISED.search, (match["lead"], *labels))) or rest.startswith(" only")
        yield from (entry._replace(firm=not permits) for entry in _listed(passage, sentence, match))
        if not ELSEWHERE.search(rest) and not re.match(r":| [—(|-]", rest):
            slots = sentence.references[words.count("§", 0, match.end()) :]
            for reference, before in zip(slots, rest.split("§"), strict=False):
                if _FURTHER.search(before[-80:] + "§"):
                    yield Entry(passage, reference, _condition(passage, reference), firm=False)
    elif labelled and (names := _PLAIN_NAMES.match(words)):
        for name in re.split(r",? and |, ", names[0])[:50]:
            if written := re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", passage.text, re.IGNORECASE):
                reference = Reference(written[0], "bare", passage.line, written.end())
                yield Entry(passage, reference, _condition(passage, reference) if name == names[0] else "")


def _is_list(match: re.Match[str]) -> bool:
    """Whether a paragraph under the heading names dependencies, and does not only talk about them."""
    return not match["lead"] or re.search(rf"\b(?:{_USES}|uses|imports|only)\b", match["lead"]) is not None


def _listed(passage: Passage, sentence: Sentence, match: re.Match[str]) -> Iterator[Entry]:
    start = match.start("list")
    references = sentence.references[match.string.count("§", 0, start) :][: match["list"].count("§")]
    slots = [slot[0] for slot in re.finditer(r"§(?: ?\([^()]*\))?", match["list"])]
    shared = _condition(passage, references[-1])
    index = 0
    for slot in slots:
        own = re.match(r"[*_\s]*\(([^()]*)\)", passage.text[references[index].end :][:200]) if slot != "§" else None
        yield Entry(passage, references[index], " ".join(own[1].split()) if own else shared)
        index += slot.count("§")


def _condition(passage: Passage, reference: Reference) -> str:
    after = " ".join(passage.text[reference.end :][:600].split()).lstrip("*_.,;:|—–-→> ").rstrip("| ")
    if not after and passage.kind == "row":
        return passage.text.partition(" | ")[0].strip() if " | " in passage.text[: reference.end] else ""
    return enclosed[1] if (enclosed := re.fullmatch(r"\(([^()]*)\)\.?", after)) else after


def _statements(document: Document, passage: Passage) -> Iterator[Entry]:
    """Sentences anywhere that say what this directory depends on."""
    for index, sentence in enumerate(passage.sentences):
        match = _STATEMENT.match(sentence.words)
        if not match:
            continue
        if match["subject"]:
            about_self = document.resolve(sentence.references[0]) == document.directory
        else:
            # "It" and a bare "Depends on" take their subject from what came before.
            about_self = sentence.words.startswith(("this ", "the ")) or (
                not any(earlier.references for earlier in passage.sentences[max(0, index - 3) : index])
                and passage.kind != "row"
                and (index == 0 or passage.kind == "paragraph")
                and not any(step.kind == "item" or is_about_other(document, step) for step in passage.above())
                and document.directory != paths.ROOT
            )
        if about_self:
            yield from _listed(passage, sentence, match)


def _without_namesakes(document: Document, entries: list[Entry]) -> list[Entry]:
    """Among third-party packages, a name with no slash that matches a directory is a coincidence, unless imported."""

    def is_sure(entry: Entry) -> bool:
        name, target = spelled(entry.reference), document.resolve(entry.reference)
        if target is None:
            return False
        return "/" in name or document.targets.is_package(name) or document.targets.imports(document.directory, target)

    if any(map(is_sure, entries)) or all(document.resolve(entry.reference) for entry in entries):
        return entries
    return [entry for entry in entries if not document.resolve(entry.reference)]


def _declare(document: Document, entry: Entry, found: dict[str, Dependency], bases: Sequence[str] = ()) -> bool:
    """Whether the entry names something in the repository, present or gone."""
    directory, targets, reference = document.directory, document.targets, entry.reference
    path = document.resolve(reference)
    if path is None:
        return entry.firm and _report_missing(document, reference, bases)
    target = targets.stands_for(directory, path)
    # The root is a dependency only as a package of its own, as in Go.
    if target == directory or (
        target == paths.ROOT and all(each.target != target for each in targets.code.imports_from(directory))
    ):
        return False
    if not targets.imports(directory, target):
        # A manifest or document beside the code is where to read about dependencies, not one of them.
        if target in targets.tree.files and target not in targets.code.files:
            return False
        if not entry.firm:
            return True
    line = entry.passage.line if entry.passage.kind == "item" else reference.line
    provenance = document.provenance(line, reference.written)
    found.setdefault(target, Dependency(directory, target, provenance, entry.condition))
    return True


def _report_missing(document: Document, reference: Reference, bases: Sequence[str]) -> bool:
    absence = find_absence(document.targets, document.directory, reference, bases)
    if absence is None or not (absence.anchored or spelled(reference).endswith("/") or reference.form == "link"):
        return False
    document.judged.add(reference)
    if paths.escapes(absence.path):
        message = f"The dependency {reference.written} is outside the repository, so it cannot be checked. "
        document.report("ACC011", "warning", reference, absence.path, message + "Name it as a package, or correct it.")
        return False
    message = f"The dependency {absence.path} does not exist.{absence.hint} Correct the path, or remove the entry."
    document.report("ACC010", "error", reference, absence.path, message)
    return True
