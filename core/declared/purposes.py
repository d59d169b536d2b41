"""What a directory is for, in the words of its own contract, manifest, docstring or README."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from math import inf
from textwrap import shorten

from ..code.manifests import find_field
from ..code.model import Code
from ..documents.markdown import read_markdown
from ..documents.passages import BOLD_LINE_LEVEL
from ..documents.sentences import sentence_starts
from ..documents.writing import plain_words
from ..provenance import Provenance
from ..repository import paths
from ..repository.credentials import holds_credential
from ..repository.source import DOCUMENT_LIMIT
from ..repository.tree import Tree

_PURPOSE_HEADING = re.compile(r"purpose|overview|\babout\b|^what (?:this|it) is|summary", re.IGNORECASE)
# Not purposes: a field, an include, a badge, a lead-in, what the file says of itself, or what a generator wrote.
_NO_PURPOSE = re.compile(
    r"^\W*(?:owners?|owns|depends on|dependencies)\W*:|^(?:@|\[?!\[|<)|:\W*$|^this (?:file|document)\b"
    r"|^this (?:is an? .*)?(?:project|app) (?:was )?(?:bootstrapped|generated|created) (?:with|using)\b",
    re.IGNORECASE,
)
_PURPOSE_WIDTH, _LONGEST_BRIEF = 240, 140
_SCRIPT_HEAD = r"\A#!.*\n(?:(?:#?[^\S\n]*|set -.*|# *(?:shellcheck|-\*-).*)\n)*((?:# .*\w.*\n)+)"
_COMMENT_MARK = re.compile(r"^\s*(?://!?|# )", re.MULTILINE)
_NOTICE = re.compile(r"copyright|licen[cs]e|^\W|add your description", re.IGNORECASE)


def own_purposes(tree: Tree, code: Code, read: Callable[[str], str], path: str) -> Iterator[Provenance]:
    """Yield the first sentence of what a path's manifests and docstrings say of it, the most telling first."""
    for file, line, written in chain(_descriptions(code, read, path), _doc_comments(tree, code, read, path)):
        words = " ".join(_COMMENT_MARK.sub("", written).replace('\\"', '"').replace("\\\n", " ").split())
        # The path stands beside it, so its name need not open it.
        words = re.sub(
            rf"^(?:Package \w+|{re.escape(paths.name(path))}(?::| -)) (.)", lambda start: start[1].upper(), words
        )
        first = _first_sentence(words)
        # A banner that is drawn in signs is no sentence.
        is_words = " " in first and 2 * sum(map(str.isalpha, first)) > len(first)
        if is_words and not _NOTICE.search(first) and len(first) <= _PURPOSE_WIDTH:
            yield Provenance("discovered", file, line, first)


def _descriptions(code: Code, read: Callable[[str], str], directory: str) -> Iterator[tuple[str, int, str]]:
    """Yield the description in each of a directory's manifests, with its file and line."""
    for toolchain in code.toolchains.values():
        for name, keys in toolchain.manifests.items():
            file = paths.child(directory, name)
            text = read(file) if file in code.manifest_contents else ""
            if field := find_field(code.manifest_contents, file, text, keys.description):
                yield file, field.line, str(field.value)


def _doc_comments(tree: Tree, code: Code, read: Callable[[str], str], path: str) -> Iterator[tuple[str, int, str]]:
    """Yield the doc comment of a file, or of each that speaks for a directory, with its file and line."""
    speakers = (file for conventions in code.conventions.values() for file in conventions.doc_files(tree, path))
    for file in [path] if path in tree.files else filter(tree.files.__contains__, speakers):
        form = _SCRIPT_HEAD if paths.extension(file) in (".sh", "") else code.conventions_of(file).doc_comment
        if form and (match := re.search(form, text := read(file))):
            yield file, text.count("\n", 0, match.start(1)) + 1, match[1]


def brief(purpose: Provenance | None, longest: int = _LONGEST_BRIEF) -> str:
    """Return a purpose's first sentence as plain words, or nothing if it is too long or holds a credential."""
    words = _first_sentence(plain_words(purpose.detail).replace("`", "")) if purpose else ""
    return words if len(words) <= longest and not (words.endswith("…") or holds_credential(words)) else ""


def _first_sentence(words: str) -> str:
    return words[: [*sentence_starts(words), len(words)][1]].strip()


def document_purpose(path: str, text: str) -> Provenance | None:
    """Return the first paragraph under a heading such as "Purpose", or else the one that opens the document."""
    document = read_markdown(text if len(text) <= DOCUMENT_LIMIT else "")
    # The opening ends with the first list, table, code block or heading after the title.
    later_headings = (heading.line for heading in document.headings if not heading.is_title)
    blocks = (*(entry.start for entry in document.entries[:1]), *(block.line for block in document.code_blocks[:1]))
    opening_end = min((*later_headings, *blocks), default=inf)
    heading, opening = "", None
    for passage in document.passages:
        if 0 < passage.level < BOLD_LINE_LEVEL:
            heading = passage.text
        elif passage.kind == "paragraph" and not passage.nesting:
            wording = shorten(passage.text, _PURPOSE_WIDTH, placeholder="…")
            if wording and not _NO_PURPOSE.search(wording):
                purpose = Provenance("declared", path, passage.line, wording)
                if _PURPOSE_HEADING.search(heading):
                    return purpose
                opening = opening or (purpose if passage.line <= opening_end else None)
    return opening
