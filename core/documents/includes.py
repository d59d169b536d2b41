"""The `@path` imports of an instruction file, and the text that an agent keeps of it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..text import lines, numbered
from .front_matter import read_front_matter_fields
from .markdown import read_markdown
from .references import CODE_SPAN

_PATH = r"(?:(?<![^\s*\[`])|(?<=\s_)|(?<=^_))@(?P<path>(?:\\ |[^\s`\]]){1,400})"
_CANDIDATE = re.compile(_PATH)
_INCLUDE = re.compile(rf"{CODE_SPAN}|{_PATH}")
_BY_KEYWORD = re.compile(r"""^@(?:import|include):?[ \t(]+["']?@?([^\s"');]{1,400})""", re.MULTILINE)
_COMMENT = re.compile(r"\s*<!--.*?(?:-->|\Z)", re.DOTALL)


class Include(NamedTuple):
    written: str
    line: int


def find_includes(text: str, is_wanted: Callable[[str], bool]) -> Iterator[Include]:
    """Yield the wanted imports that stand outside code and comments. Markdown is parsed only if there may be one."""
    if "@" not in text or not any(is_wanted(_path(found)) for found in _CANDIDATE.finditer(text)):
        return
    for passage in read_markdown(text).passages:
        for line, found in numbered(_INCLUDE, passage.text, passage.line):
            if found["path"] and is_wanted(_path(found)):
                yield Include(_path(found), line)


def find_keyword_imports(text: str) -> Iterator[Include]:
    """Yield the paths on lines of prose such as `@import docs/style.md`, which no agent follows."""
    for passage in read_markdown(text).passages if "@import" in text or "@include" in text else ():
        for line, found in numbered(_BY_KEYWORD, passage.text, passage.line):
            if f"@{found[1]}" not in found[0]:
                yield Include(found[1], line)


def holds_only_includes(text: str) -> bool:
    return text.lstrip().startswith("@") and all(word.startswith("@") for word in text.split())


def without_front_matter(text: str) -> str:
    """Return a document with LF line ends, and with blank lines in place of its front matter."""
    body = read_front_matter_fields(text).body
    return "\n" * (len(lines(text.removeprefix("\ufeff"))) - body.count("\n")) + body


def without_hidden_text(text: str) -> str:
    """Return a document with blank lines in place of its front matter and its block comments."""
    shown = without_front_matter(text)
    if "<!--" not in shown:
        return shown
    rows = shown.split("\n")
    for start, end in read_markdown(text.removeprefix("\ufeff")).comments:
        block = "\n".join(rows[start:end])
        rows[start:end] = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), block, count=1).split("\n")
    return "\n".join(rows)


def _path(found: re.Match[str]) -> str:
    """Return the path that an import names.

    Claude Code takes the punctuation of a sentence off a Markdown file's name alone, and emphasis off any.
    """
    path = found["path"].partition("#")[0].replace("\\ ", " ")
    trimmed = path.rstrip(".,;:!?)*_")
    return trimmed if trimmed.lower().endswith(".md") else re.sub(r"[*_]+[.,;:!?)]*$", "", path)
