"""Spelling text for its place in Markdown or in a command, so that it stays text."""

import re
import shlex
from urllib.parse import quote

from ..repository import paths
from ..text import one_line

# What GitHub or GitLab acts on after it has read the Markdown, when a backslash is already gone.
_LIVE = re.compile(
    r"""[@#$]                # a mention, an address, an issue or mathematics
    | [!%&~^]\w             # GitLab's references
    | [a-z]-\d              # GH-26, or a key in another tracker
    | :// | www\.           # a URL
    | :[\w+-]+:             # an emoji
    | \b[0-9a-f]{7,40}\b    # a commit""",
    re.IGNORECASE | re.VERBOSE,
)
_ACTIVE = re.compile(r"[\\`*\[\]<>~&$]|(?<![^\W_])_|_(?![^\W_])")
_PLAIN_NAME = re.compile(r"[./]*[^\W_][\w./-]*")
_BOLD = re.compile(r"\*\*(\w[^*]*)\*\*")
_LINK = re.compile(r"!?\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])")


def code_span(text: str) -> str:
    text = one_line(text)
    # The shortest run that the text lacks, since GitHub takes no very long one for a delimiter.
    runs = set(map(len, re.findall("`+", text)))
    ticks = "`" * min(set(range(1, len(runs) + 2)) - runs)
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def shows_as_written(text: str) -> bool:
    """Tell whether Markdown shows a text as it is, in the middle of a line and outside a code span."""
    return one_line(text) == text and not _ACTIVE.search(text)


def is_plain_name(name: str) -> bool:
    """Tell whether a path or a name can stand in prose as it is, and be read as one word."""
    return bool(_PLAIN_NAME.fullmatch(name)) and shows_as_written(name)


def link_text(text: str) -> str:
    return text if shows_as_written(text) else escape(text)


def link_address(path: str) -> str:
    return quote(path, "/@+", errors="replace")


def import_path(path: str) -> str:
    """Spell a path to follow the `@` of an import, which would end at a space."""
    return path.replace(" ", "\\ ")


def shell_word(text: str, open_quote: str = "") -> str:
    """Spell text as one word of a command or, where a quote is open, as a part of that word."""
    if open_quote == "'":
        return text.replace("'", "'\"'\"'")
    if open_quote == '"':
        # A backslash would stay before `!`, so what is special goes in single quotes.
        return re.sub(r'[$`"\\!]+', "\"'\\g<0>'\"", text)
    return shlex.quote(text)


def place_name(path: str) -> str:
    return "the repository" if path == paths.ROOT else code_span(path)


def fence(text: str, language: str = "") -> str:
    ticks = "`" * max(3, _longest_run(text) + 1)
    return f"{ticks}{language}\n{text.rstrip(chr(10))}\n{ticks}"


def escape(text: str) -> str:
    """Escape text for a sentence or a table's cell."""
    return re.sub(r"([\\`*_\[\]<>|~&])", r"\\\1", one_line(text))


def plain_words(markdown: str) -> str:
    """Keep only the words of links and of bold text."""
    return _BOLD.sub(r"\1", _LINK.sub(r"\1", markdown))


def comment_text(text: str) -> str:
    """Escape text for a comment on a pull request, where it must mention nobody and link to nothing.

    Only code is safe from that, so each word that would be live becomes a code span.
    """
    return " ".join(map(_comment_word, one_line(text).split(" ")))


def quote_sentence(text: str) -> str:
    """Keep a text's code spans and the words of its links, and let nothing else in it be markup."""
    pieces = re.split(r"`+([^`]+)`+", plain_words(text))
    return "".join(code_span(piece) if index % 2 else comment_text(piece) for index, piece in enumerate(pieces))


def _comment_word(word: str) -> str:
    if not _LIVE.search(word):
        return escape(word)
    opened = word.lstrip("(")
    bare = opened.rstrip(".,;)")
    return word[: len(word) - len(opened)] + code_span(bare) + opened[len(bare) :]


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def with_condition(entry: str, condition: str) -> str:
    """Add a condition to an entry: in a table row's last empty cell, or else after the target."""
    if not condition:
        return entry
    if not entry.endswith("|"):
        return f"{entry} — {condition}"
    before, empty, after = entry.rpartition("| |")
    return f"{before}| {escape_cell(condition)} |{after}" if empty else f"{entry[:-1]}— {escape_cell(condition)} |"


def escape_cell(text: str) -> str:
    return text.replace("|", "\\|")
