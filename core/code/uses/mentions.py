"""The lines of strings, config files and documents that spell a name."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...documents.file_names import is_markdown
from ...provenance import Provenance
from ...repository import paths
from ...repository.tree import Tree
from ..whole_words import lowered, word_starts
from ..words import is_distinctive, is_searched
from .files import SourceFiles
from .model import Defined

_PLAIN_DOCUMENTS = (".rst", ".adoc", ".txt")
_FIRST_TO_LAST_WORD = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_MARKED_BEFORE = re.compile(rb"(?:[.:#@=>/]|: +|{{ *)\Z")
_MARKED_AFTER = re.compile(rb"[(=]|\.\w")
_QUOTES = b"\"'`"
_LOOK_AROUND = 8


class Mention(NamedTuple):
    path: str
    line: int

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.path, self.line, "a mention")


def mentions_of_text(files: SourceFiles, tree: Tree, text: str, *, ignores_case: bool = False) -> list[Mention]:
    """Return the mentions of something that is no definition, such as a route or an environment variable.

    Code outside strings counts too, since `process.env.PORT` can be a use of nothing else. Comments do not.
    """

    def starts(data: bytes) -> Iterator[int]:
        return _starts(data.lower(), lowered(text)) if ignores_case else _starts(data, text)

    found: list[Mention] = []
    for path in _files_in_order(files, tree):
        if next(starts(data := files.data(path)), None) is not None:
            shown = data if _is_document(path) else files.code.reader.without_comments(path, data)
            found += dict.fromkeys(Mention(path, line) for line, _ in _numbered(shown, starts(shown)))
    return found


def mentions_of_definition(files: SourceFiles, tree: Tree, defined: Defined) -> list[Mention]:
    """Return the mentions of a definition's name. Those after its type's name come first, and those in a sentence last.

    A member with a plain word for its name, such as `total`, has none in a sentence. A special one that any
    type may have, such as `__init__`, has only those after its type's name.
    """
    name, reader = defined.chain[-1], files.code.reader
    takes_prose = not defined.is_member or is_distinctive(name)
    is_special = defined.is_member and name.endswith("__")
    owner = lowered("".join(defined.chain[-2:-1])).encode()
    qualified: list[Mention] = []
    as_code: list[Mention] = []
    in_prose: list[Mention] = []
    for path in _files_in_order(files, tree):
        if next(_starts(data := files.data(path), name), None) is None:
            continue
        if not _is_document(path):
            data = reader.only_strings(path, data) if path in files.code.files else reader.without_comments(path, data)
        skipped = {own.line for own in files.code.imports_from(path)}
        for line, start in _numbered(data, _starts(data, name)):
            if line not in skipped and (path, line) != (defined.path, defined.line):
                if owner and data[max(0, start - len(owner) - 2) : start].lower().rstrip(b".:#").endswith(owner):
                    qualified.append(Mention(path, line))
                elif is_special:
                    continue
                elif _is_written_as_code(data, start, start + len(name.encode())):
                    as_code.append(Mention(path, line))
                elif takes_prose:
                    in_prose.append(Mention(path, line))
    return list(dict.fromkeys((*qualified, *as_code, *in_prose)))


def _files_in_order(files: SourceFiles, tree: Tree) -> Sequence[str]:
    """Return the files that may hold a mention: source code and configs, then tests, then documents."""
    code = files.code
    wanted = (
        path
        for path in tree.sorted_files
        if (is_searched(path) or _is_document(path))
        and not (path in code.files and code.files[path].origin == "vendored")
    )
    return sorted(wanted, key=lambda path: (_is_document(path), code.is_test(path)))


def _is_document(path: str) -> bool:
    return is_markdown(path) or paths.extension(path) in _PLAIN_DOCUMENTS


def _starts(data: bytes, text: str) -> Iterator[int]:
    """Yield where a text stands whole. Anything may touch a mark at its edge, as a host's name touches `/api`."""
    written = text.encode(errors="replace")
    if written in data and (words := _FIRST_TO_LAST_WORD.search(written.decode())):
        lead = len(words.string[: words.start()].encode())
        for start in word_starts(data, words[0]):
            if start >= lead and data.startswith(written, start - lead):
                yield start - lead


def _numbered(data: bytes, starts: Iterator[int]) -> Iterator[tuple[int, int]]:
    line, counted = 1, 0
    for start in starts:
        line, counted = line + data.count(b"\n", counted, start), start
        yield line, start


def _is_written_as_code(data: bytes, start: int, end: int) -> bool:
    """Tell whether a word is quoted, qualified, called, or a setting's value."""
    before, after = data[max(0, start - _LOOK_AROUND) : start], data[end : end + _LOOK_AROUND]
    is_quoted = before[-1:] == after[:1] and after[:1] in _QUOTES
    return is_quoted or bool(_MARKED_BEFORE.search(before) or _MARKED_AFTER.match(after))
