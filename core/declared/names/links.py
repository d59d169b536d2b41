"""From a link in a note to the path that it means."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from ...documents.front_matter import front_matter_values
from ...documents.links import Link
from ...documents.sentences import Reference
from ...errors import Unreadable
from ...repository import paths
from ...repository.source import Source, read_document
from ...text import lines
from .resolver import NameResolver, places, spelled

EXTENSIONS = (".md", ".markdown", ".mdx")

_PLACEHOLDER = re.compile(r"[{<*$]|\.\.\.(?!\w)|…|^\W*$|://")
_HEAD = re.compile(r"(?:---+ *\n(?P<front>(?s:.*?))^---+ *\n)?\s*+(?:# (?P<heading>.+))?", re.MULTILINE)
_HEAD_LIMIT = 4096
_SPACING = re.compile(r"[\s_-]+")


class Found(NamedTuple):
    path: str | None
    problem: str = ""
    """Empty, with no path, where no path is meant: an address, a symbol, a template's blank."""


def is_markdown(path: str) -> bool:
    return path[-9:].lower().endswith(EXTENSIONS)


def stem(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


class Names:
    def __init__(self, targets: NameResolver, by_id: Callable[[str, str], list[str]]) -> None:
        """`by_id` gives the deliverables' directories that an id can mean, as seen from a path."""
        self._targets = targets
        self._tree = targets.tree
        self.by_id = by_id
        self._wikilink = cache(self._look_up)

    def find(self, note: str, link: Link) -> Found:
        directory = paths.parent(note)
        if link.form == "wiki":
            name = re.split("[#^]", link.written)[0].strip().replace("\\", "/")
            return self._wikilink(directory, name)
        reference = Reference(link.written, "bare" if link.form == "word" else link.form, link.line, 0)
        name = spelled(reference)
        if not name:
            return Found(None)
        is_path = link.form == "link" or name.endswith("/") or paths.extension(name) in self._targets.extensions
        # A plain word such as `test` may match a directory by chance.
        if (is_path or "/" in name or link.form != "word") and (path := self._targets.resolve(directory, reference)):
            return Found(path)
        # Obsidian writes Markdown links by name too.
        found = self._wikilink(directory, name, by_title=False)
        if is_path and (link.form == "link" or " " not in name.partition("/")[0]):
            return found
        if found.path and (is_markdown(found.path) or self.by_id(name, directory)):
            return found
        anchored = "/" in name and any(
            place in self._tree for place in places(directory, name.partition("/")[0] or name)
        )
        return found if anchored and link.form != "word" else Found(None)

    def _look_up(self, directory: str, name: str, by_title: bool = True) -> Found:
        if not name:
            return Found(None)
        candidates = [place for place in places(directory, name) if not paths.escapes(place)]
        for path in (place + ending for place in candidates for ending in (".md", "")):
            if path in self._tree.files:
                return Found(path)
        relative = name.startswith(("./", "../"))
        tail = "/" + _key(stem(candidates[0] if relative and candidates else name).strip("/"))
        matches = [path for path in self._by_name.get(paths.name(tail), ()) if f"/{_key(stem(path))}".endswith(tail)]
        if matches:
            return _nearest(directory, name, matches)
        if holders := self.by_id(name, directory):
            return _nearest(directory, name, holders)
        if path := next((place for place in candidates if place in self._tree), None):
            return Found(path)
        if _PLACEHOLDER.search(name):
            return Found(None)
        if by_title and (titled := self._by_title.get(_words(name))):
            return _nearest(directory, name, titled)
        if not candidates:
            return Found(None, "lies outside the repository")
        hidden = any(self._targets.is_hidden(place + ending) for place in candidates for ending in (".md", ""))
        return Found(None, "" if hidden else "does not exist")

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for file in self._tree.sorted_files:
            found[_key(stem(paths.name(file)))].append(file)
        return found

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        """Several tools link by title, which a file's name cannot always hold. Read only once a name has failed."""
        found: dict[str, list[str]] = defaultdict(list)
        for file in filter(is_markdown, self._tree.sorted_files):
            titles = (stem(paths.name(file)), *_titles(self._targets.source, file))
            for words in set(map(_words, titles)) - {""}:
                found[words].append(file)
        return found


def _titles(source: Source, path: str) -> list[str]:
    try:
        text = read_document(source, path)
    except Unreadable:
        return []
    head = _HEAD.match("\n".join(lines(text[:_HEAD_LIMIT])) + "\n")
    keyed = front_matter_values((head and head["front"]) or "", "title|alias(?:es)?")
    return [*(link.written for _, link in keyed), (head and head["heading"]) or ""]


def _words(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+\+*", _key(title)))


def _key(name: str) -> str:
    """Letter case, spacing and the way a file system stores accents make no difference."""
    return _SPACING.sub(" ", unicodedata.normalize("NFC", name).casefold())


def _nearest(directory: str, name: str, matches: list[str]) -> Found:
    def rank(path: str) -> tuple[int, bool, bool]:
        exact = paths.name(stem(path)) == paths.name(stem(name))
        return len(posixpath.commonpath((directory, path))), is_markdown(path), exact

    best = max(map(rank, matches))
    first, *rivals = (path for path in matches if rank(path) == best)
    return Found(None, f"could be {first} or {rivals[0]}") if rivals else Found(first)
