"""Skills and standards: the documents that a contract can require."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise
from typing import Literal, NamedTuple, get_args

from ...documents.tokens import COLON, Tokens, references_in, token_at
from ...repository import paths
from ...repository.tree import Tree
from ..agents.table import SKILL_FOLDERS
from ..model import NamedPath
from .reading import ContractReading

_SKILL_FOLDERS = "|".join(map(re.escape, (*SKILL_FOLDERS, ".acc/config/skills")))
_SKILL = re.compile(rf"(?:^|/)(?:{_SKILL_FOLDERS})/(?:.+/)?([^/]+)/SKILL\.md$", re.IGNORECASE)
_STANDARD = re.compile(r"(?:^|/)\.acc/config/standards/([^/]+)\.md$", re.IGNORECASE)


GuideKind = Literal["skill", "standard"]


class Guide(NamedTuple):
    kind: GuideKind
    name: str


def find_guides(tree: Tree) -> dict[str, Guide]:
    """Return the skills and standards, by path."""
    found: dict[str, Guide] = {}
    for file in tree.sorted_files:
        if "/skills/" in file and (match := _SKILL.search(file)):
            found[file] = Guide("skill", match[1])
        elif "/standards/" in file and (match := _STANDARD.search(file)):
            found[file] = Guide("standard", match[1])
    return found


def read_requires(reading: ContractReading, guides: Mapping[str, Guide]) -> tuple[NamedPath, ...]:
    """Return the guides that a contract names, by their path or by their name near the word "skill" or "standard"."""
    by_folder = {paths.parent(path): path for path, guide in guides.items() if guide.kind == "skill"}
    by_name = {(guide.kind, guide.name.lower()): path for path, guide in reversed(list(guides.items()))}
    required: dict[str, NamedPath] = {}
    for passage in reading.passages if guides else ():
        label = " ".join(above.title for above in islice(passage.above(), 2))
        for sentence in passage.sentences:
            kinds = [kind for kind in get_args(GuideKind) if kind in sentence.words or kind in label]
            named = [by_name.get((kind, name)) for kind in kinds for name in _possible_names(sentence.tokens, kind)]
            linked = [by_folder.get(path, path) for path in map(reading.resolve, sentence.references) if path]
            for path in (*linked, *named):
                if path and path in guides:
                    required.setdefault(path, NamedPath(path, reading.provenance(passage.line, guides[path].name)))
    return tuple(required.values())


def _possible_names(tokens: Tokens, kind: str) -> Iterator[str]:
    """Yield the references, each word before "skill" or "standard", and a word that opens an entry alone."""
    yield from (reference.written.lower().lstrip("/$") for reference in references_in(tokens))
    yield from (word.text for word, following in pairwise(tokens) if following.text == kind)
    is_labelled = token_at(tokens, 0).text.removesuffix("s") == kind and token_at(tokens, 1) == COLON
    start = 2 if is_labelled else 0
    if token_at(tokens, start + 1).has("break"):
        yield token_at(tokens, start).text
