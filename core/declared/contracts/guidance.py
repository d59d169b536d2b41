"""Skills and standards: the documents that a contract can require."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ...repository import paths
from ...repository.tree import Tree
from ..model import Mention
from .document import Document

_SKILL = re.compile(r"(?:^|/)(?:\.agents|\.claude|\.acc/config)/skills/(?:.+/)?([^/]+)/SKILL\.md$", re.IGNORECASE)
_STANDARD = re.compile(r"(?:^|/)\.acc/config/standards/([^/]+)\.md$", re.IGNORECASE)


class Guide(NamedTuple):
    kind: Literal["skill", "standard"]
    name: str


def find_guides(tree: Tree) -> dict[str, Guide]:
    """By path."""
    found: dict[str, Guide] = {}
    for file in tree.sorted_files:
        if "/skills/" in file and (match := _SKILL.search(file)):
            found[file] = Guide("skill", match[1])
        elif "/standards/" in file and (match := _STANDARD.search(file)):
            found[file] = Guide("standard", match[1])
    return found


def read_requires(document: Document, guides: Mapping[str, Guide]) -> tuple[Mention, ...]:
    """A guide is named by its path, or by its name where the word "skill" or "standard" stands near."""
    by_path = {paths.parent(path): path for path, guide in guides.items() if guide.kind == "skill"}
    by_name = {(guide.kind, guide.name.lower()): path for path, guide in reversed(list(guides.items()))}
    found: dict[str, Mention] = {}
    for passage in document.passages if guides else ():
        label = " ".join(above.title for above in list(passage.above())[:2])
        for sentence in passage.sentences:
            kinds = [kind for kind in ("skill", "standard") if kind in sentence.words or kind in label]
            names = [reference.written.lower().lstrip("/$") for reference in sentence.references]
            names += re.findall(r"(?<![\w-])([\w-]+) (?:skill|standard)\b", sentence.words)
            names += re.findall(r"^(?:(?:skill|standard)s?: )?([\w-]+)(?:$|:| [—(|-])", sentence.words)
            named = [by_name.get((kind, name)) for kind in kinds for name in names]
            linked = [by_path.get(path, path) for path in map(document.resolve, sentence.references) if path]
            for path in (*linked, *named):
                if path and path in guides:
                    found.setdefault(path, Mention(path, document.provenance(passage.line, guides[path].name)))
    return tuple(found.values())
