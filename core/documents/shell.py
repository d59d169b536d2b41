"""Shell text as simple commands, whose words keep their positions. Nothing is expanded or run."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

SHELL_LANGUAGES = frozenset({"sh", "bash", "zsh", "fish", "shell", "shellscript", "powershell", "pwsh"})
"""The words after a fence that mark a block as commands."""

_PLACEHOLDER = r"<\w(?:[^<>\n]{0,60}[^\s<>])?>(?![>&])"
# A quote that follows a letter is likelier an apostrophe, so it may not run on past its line.
_QUOTED = r"""(?<![A-Za-z])'[^']*+'|'[^'\n]*+'|"(?:[^"\\]|\\[\s\S])*+\""""
_SUBSTITUTED = r"\$\((?:[^()\n]|\([^()\n]*+\))*+\)|`[^`\n]*+`"
# A slash between two words sets out another command, as in `make test / make lint`.
_TOKEN = re.compile(
    rf"""(?:[^\S\n]|\\[^\S\n]*+\n)*+
    (?: (?P<comment>(?:\#|//(?=\s))[^\n]*)
      | <<-?[ \t]?['"\\]?(?P<delimiter>\w+)['"]?
      | (?P<duplicate>\d?[<>]&[\d-])
      | (?!{_PLACEHOLDER})(?P<redirect>[\d&]?>>?|<(?:<<)?)
      | (?P<mark>&&|\|\||[;&|()\n]|(?<=\w\ )/(?=\ \w)|\Z)
      | (?P<word>(?:[^\s'"\\;&|()<>$`]++|{_QUOTED}|{_SUBSTITUTED}|{_PLACEHOLDER}|\\\S|['"$`])++)
      | . )""",
    re.VERBOSE,
)
_PROMPT = re.compile(r"^[ \t]*+(?:\([\w.-]+\) )?[$%❯] +(?=\S)", re.MULTILINE)
_QUOTING = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_NOT_LITERAL = re.compile(r"[$`*?<>{}\[\]…\\'\"]")
_REMARK_SIGNS = frozenset({"—", "–", "→", "←", "⇒"})
_AFTER_DASH = re.compile(r">| [A-Za-z]")
_CHOICE = re.compile(r"(?<=\w)\|\w")
_GOES_ON = frozenset({"&&", "||", "|"})


class Word(NamedTuple):
    text: str
    """The word without its quotes."""
    start: int
    end: int

    @property
    def is_literal(self) -> bool:
        """Whether it means what it spells, with no variable, glob or placeholder in it."""
        return bool(self.text) and not _NOT_LITERAL.search(self.text)


class ShellCommand(NamedTuple):
    words: tuple[Word, ...]
    """The program and its arguments, without redirections."""
    comment: str
    """The comment at the end of its line or, failing that, on the line above."""


ShellStep = ShellCommand | Literal["(", ")", "\n"]
"""A command, an edge of a subshell, or the end of a line with all its continuations."""


def has_prompts(text: str) -> bool:
    return _PROMPT.search(text) is not None


def read_shell(text: str, start: int = 0, end: int | None = None) -> Iterator[ShellStep]:
    """Yield the steps of a stretch of text. Where any line has a prompt, the lines without one are output."""
    end = len(text) if end is None else end
    is_session = has_prompts(text[start:end])
    above = ""
    while start < end:
        if is_session:
            prompt = _PROMPT.match(text[start : min(end, start + 200)])
            if prompt is None:
                start = text.find("\n", start, end) + 1 or end
                continue
            start += prompt.end()
        line = _ShellLine(text, start, end)
        for piece in line.pieces:
            yield piece if isinstance(piece, str) else ShellCommand(piece, line.comment or above)
        if line.pieces:
            yield "\n"
        else:
            above = line.comment
        start = line.end


class _ShellLine:
    """One line, with its continuations and its here-documents."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.pieces: list[tuple[Word, ...] | Literal["(", ")"]] = []
        self.comment = ""
        self.end = end
        words: list[Word] = []
        delimiters: list[str] = []
        previous = ""
        is_remark = False
        for token in _TOKEN.finditer(text, start, end):
            kind = token.lastgroup or ""
            found = token[kind] if kind else ""
            if kind == "word":
                is_remark = is_remark or (bool(words) and _opens_remark(token))
                if previous != "redirect" and not is_remark:
                    plain = _QUOTING.sub(r"\1\2", found) if "'" in found or '"' in found else found
                    words.append(Word(plain, *token.span(kind)))
            elif kind == "comment":
                self.comment = found.lstrip("#/ ")
                continue
            elif kind == "delimiter":
                delimiters.append(found)
            elif kind == "mark":
                if found == "\n" and previous in _GOES_ON and not is_remark:
                    continue
                # A bracket after a word opens a remark or a call, and never a subshell.
                is_remark = is_remark or (found == "(" and bool(words)) or _is_choice(token)
                if words:
                    self.pieces.append(tuple(words))
                    words = []
                if found in ("(", ")") and not is_remark:
                    self.pieces.append(found)
                if found in ("\n", ""):
                    self.end = _after_documents(text, token.end(), end, delimiters)
                    return
            previous = found if kind == "mark" else kind


def _opens_remark(token: re.Match[str]) -> bool:
    """Tell whether a word starts a description, which people set after a dash or in a column of its own."""
    word, gap = token["word"], token.string[token.start() : token.start("word")]
    if word == "-":
        return _AFTER_DASH.match(token.string, token.end()) is not None
    return word in _REMARK_SIGNS or (len(gap) > 1 and "\n" not in gap and word.isalpha())


def _is_choice(token: re.Match[str]) -> bool:
    """Tell whether a bar sets out choices, as one with no space around it does in `--type bug|task`."""
    return _CHOICE.match(token.string, token.start()) is not None


def _after_documents(text: str, position: int, end: int, delimiters: list[str]) -> int:
    for delimiter in delimiters:
        while position < end:
            start, position = position, text.find("\n", position, end) + 1 or end
            if text[start:position].strip() == delimiter:
                break
    return position
