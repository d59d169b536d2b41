"""The paths that a contract names: those that exist, and those that are gone."""

import re
from collections import Counter

from ...checks.check import Severity
from ...documents.passages import Passage
from ...documents.sentences import Reference, Sentence
from ...repository import paths
from ..model import Mention
from ..names.absence import Absence, find_absence
from ..names.resolver import spelled
from .document import Document

_NOT_HERE = re.compile(
    r"\b(?:creat\w+|generat\w+|writ(?:es?|ten)|emit\w*|outputs?|produc(?:es?|ed)|add|new|delet\w+|removed|renamed|moved"
    r"|former\w*|legacy|old|no longer|used to|not|\w+n't|never|no|avoid|planned|future|todo|will|would"
    r"|branch\w*|optional|if|e\.g|examples?|such as|like|ignore[sd]?|gitignored"
    r"|(?:separate|other|another|upstream) (?:\w+ )?repo\w*|\w+(?<!the)(?<!this) repo(?:sitory)?'s)\b"
)
_OTHER_TREE = re.compile(
    r"\b(?:generated|outputs?|artifacts?|planned|future|proposed|removed|deleted|deprecated|legacy|examples?|naming"
    r"|creat\w+|adding|new|never|avoid|don'ts?|not|anti-patterns|runtime|branch\w*|imports?|exports?)\b"
)
_ABSENT = re.compile(
    r"\b(?:generated|created|planned|future|todo|removed|deleted|optional|gitignored|ignored"
    r"|not (?:yet|committed|implemented)|if (?:present|any|needed|it exists)|when|no longer)\b"
)
_FORBIDS = re.compile(r"(?:not|never|n't) (?:import|depend on)(?: from)? §")
_OPENS = re.compile(r"§(?:$|[:,]| [—→(|+/-]| and §)")


def read_mentions(document: Document) -> tuple[Mention, ...]:
    found: dict[str, Mention] = {}
    absent: list[tuple[Passage, Sentence, Reference]] = []
    # By list: how many of its entries open with a path that exists.
    present: Counter[Passage | None] = Counter()
    for passage in document.passages:
        for sentence in passage.sentences:
            for reference in sentence.references:
                path = document.resolve(reference)
                if path is None:
                    absent.append((passage, sentence, reference))
                    present[passage.parent] += _opens(passage, reference) and _is_elsewhere(document, reference)
                    continue
                present[passage.parent] += _opens(passage, reference)
                if path not in (document.directory, document.path, paths.ROOT) and _is_meant(document, reference):
                    found.setdefault(path, Mention(path, document.provenance(reference.line, reference.written)))
    for passage, sentence, reference in absent:
        if reference in document.judged or not _looks_like_path(document, reference):
            continue
        absence = find_absence(document.targets, _base(document, passage, reference), reference)
        if absence is None or paths.escapes(absence.path):
            continue
        if severity := _severity(passage, sentence, reference, absence, present[passage.parent] > 0):
            message = f"{absence.path} does not exist.{absence.hint} Correct the path, or remove the mention."
            document.report("ACC070", severity, reference, absence.path, message)
    return tuple(found.values())


def _opens(passage: Passage, reference: Reference) -> bool:
    first = passage.sentences[0]
    # As a sentence's subject, a name with no slash may be a product's, such as Next.js.
    is_subject = "/" in reference.written and re.match(r"§ \w", first.words)
    opens = passage.kind in ("item", "row") and (is_subject or _OPENS.match(first.words))
    return bool(opens) and first.references[0] == reference


def _is_elsewhere(document: Document, reference: Reference) -> bool:
    return bool(spelled(reference).strip("./") and document.targets.ending_in(spelled(reference)))


def _is_meant(document: Document, reference: Reference) -> bool:
    """A word such as `test` may match a directory by chance."""
    return _looks_like_path(document, reference) or document.targets.is_package(reference.written)


def _looks_like_path(document: Document, reference: Reference) -> bool:
    name = spelled(reference)
    if reference.form in ("link", "include"):
        return True
    if "/" in name:
        return reference.form == "code" or name.endswith("/") or paths.extension(name) in document.targets.extensions
    return paths.extension(name) in document.targets.extensions and not name.startswith(".")


def _base(document: Document, passage: Passage, reference: Reference) -> str:
    """A map's entries lie in the directory that the item or heading over them names."""
    base = document.directory
    if reference.form in ("code", "bare") and not reference.written.startswith("."):
        for above in reversed(list(passage.above())):
            for named in above.sentences[0].references[:1]:
                path = document.targets.resolve(base, named)
                if path in document.targets.tree.directories and paths.holds(document.directory, path):
                    base = path
    return base


def _severity(
    passage: Passage, sentence: Sentence, reference: Reference, absence: Absence, in_inventory: bool
) -> Severity | None:
    name = spelled(reference)
    if name.startswith("/") and not absence.anchored:
        return None
    if reference.form == "include" or (reference.form == "link" and (paths.extension(name) or "/" in name)):
        return "warning"
    if _opens(passage, reference):
        label = next((above for above in passage.above() if above.kind != "header"), None)
        if _ABSENT.search(sentence.words[:500]) or (label and _OTHER_TREE.search(label.words[:200])):
            return None
        is_path = name.endswith("/") or bool(paths.extension(name))
        if (in_inventory and is_path) or (absence.anchored and (is_path or absence.folder_exists)):
            return "warning"
    # A ban on a path that is gone guards nothing.
    if absence.anchored and (absence.respelled or _FORBIDS.search(sentence.words[:500])):
        return "info"
    return "info" if absence.folder_exists and not _NOT_HERE.search(sentence.words[:500]) else None
