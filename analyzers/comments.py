"""How comments are written, and a text without them, since a name that is left in a comment is not in use."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

_LONG_TEXT = 24_000
DOUBLE = rb'"(?:[^"\\\n]++|\\.)*+"'
SINGLE = rb"'(?:[^'\\\n]++|\\.)*+'"
_TRIPLE = rb'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"""|' + rb"'''(?:[^'\\]++|\\[\s\S]|'(?!''))*+'''"
_BACKTICKS = rb"`(?:[^`\\]++|\\[\s\S])*+`"
_INTERPOLATION = re.compile(rb"\{[^{}\n]*+\}")
_MARKUP = rb"<!--(?:[^-]++|-(?!->))*+(?:-->|\Z)"
_SLASHES = rb"//(?<![:\\]//)(?!go:)[^\n]*|/\*(?<![\w\\*.]/\*)(?:[^*]++|\*(?!/))*+\*/"


class CommentSyntax(NamedTuple):
    """The patterns of a language's comments, and of the strings in which their marks mean nothing."""

    comment: bytes
    strings: tuple[bytes, ...] = (DOUBLE, SINGLE)
    has_docstrings: bool = False
    first_characters: bytes = b"\"'`#/<-"
    """Every comment and string starts with one of these, which lets the search skip to them."""


HASH = CommentSyntax(rb"#(?<![^\s]#)[^\n]*")
HASH_AND_LONG_STRINGS = CommentSyntax(rb"#[^\n]*", (_TRIPLE, DOUBLE, SINGLE))
DOCSTRINGS = HASH_AND_LONG_STRINGS._replace(has_docstrings=True)
SLASHES = CommentSyntax(_SLASHES, (_TRIPLE, DOUBLE, rb"'\\?.'"))
SLASHES_AND_BACKTICKS = CommentSyntax(_SLASHES, (DOUBLE, SINGLE, _BACKTICKS), first_characters=b"\"'`/")
DASHES = CommentSyntax(rb"--[^\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)")

_OTHER_FILES: dict[str, CommentSyntax] = {
    ".pyx": DOCSTRINGS,
    ".bzl .star .ex .exs": HASH_AND_LONG_STRINGS,
    ".gradle .groovy .scala .swift .dart .m .mm .zig .sol .proto .css .scss .less .jsonc .json5": SLASHES,
    """.sh .bash .zsh .fish .ps1 .pl .r .jl .nix .tf .hcl .yaml .yml .toml .ini .cfg .conf .mk .cmake .just makefile
    gnumakefile justfile dockerfile gemfile rakefile cmakelists.txt""": HASH,
    ".sql .lua .hs .elm": DASHES,
    ".html .xml .xaml .csproj .props .targets": CommentSyntax(_MARKUP, ()),
}
WITHOUT_ANALYZER = {ending: syntax for endings, syntax in _OTHER_FILES.items() for ending in endings.split()}
"""The syntax of the files that no analyzer reads, by extension or lower-case name."""

EMBEDDING: dict[str, CommentSyntax | None] = {
    **dict.fromkeys(
        (".vue", ".svelte", ".astro"), CommentSyntax(_SLASHES + b"|" + _MARKUP, SLASHES_AND_BACKTICKS.strings)
    ),
    **dict.fromkeys((".ipynb", ".mdx")),
}
"""The syntax of the files that hold a language's code inside another format."""


def strip_comments(syntax: CommentSyntax, data: bytes) -> bytes:
    """Leave out the comments and docstrings, and keep each line where it is."""
    return (_strip_long if len(data) > _LONG_TEXT else _strip)(syntax, data)


@lru_cache(64)
def _strip_long(syntax: CommentSyntax, data: bytes) -> bytes:
    """Keep the last long texts. They have most of the words that are sought, so each search comes back to them."""
    return _strip(syntax, data)


def _strip(syntax: CommentSyntax, data: bytes) -> bytes:
    if not syntax.has_docstrings:
        found = _up_to_comment(syntax).findall(data)
        return b"".join([code + b"\n" * comment.count(b"\n") for code, comment in found])
    pieces: list[bytes] = []
    done = 0
    for start, end in comment_spans(syntax, data):
        pieces += (data[done:start], b"\n" * data.count(b"\n", start, end))
        done = end
    return b"".join((*pieces, data[done:]))


def comment_spans(syntax: CommentSyntax, data: bytes) -> Iterator[tuple[int, int]]:
    """Yield where each comment and docstring starts and ends."""
    for match in _up_to_comment(syntax).finditer(data):
        if (kind := match.lastgroup) and (kind == "comment" or _is_statement(data, match.start(kind))):
            yield match.span(kind)


def keep_strings(syntax: CommentSyntax, data: bytes) -> bytes:
    """Leave out all but the strings, and keep each line where it is. Code that a string interpolates is left out."""
    pieces: list[bytes] = []
    done = 0
    for match in _scanner(syntax).finditer(data):
        start, text = match.start(), match[0]
        if not (match.lastgroup and (match.lastgroup == "comment" or _is_statement(data, start))):
            if text.startswith(b"`") or data[start - 1 : start] in (b"f", b"$"):
                text = _INTERPOLATION.sub(b"{}", text)
            pieces += (b"\n" * data.count(b"\n", done, start), text)
            done = match.end()
    return b"".join(pieces)


@cache
def _scanner(syntax: CommentSyntax) -> re.Pattern[bytes]:
    long_strings = [b"(?P<long>%s)" % _TRIPLE] if syntax.has_docstrings else []
    choices = b"|".join((b"(?P<comment>%s)" % syntax.comment, *long_strings, *syntax.strings))
    return re.compile(b"(?=[%s])(?:%s)" % (re.escape(syntax.first_characters), choices))


@cache
def _up_to_comment(syntax: CommentSyntax) -> re.Pattern[bytes]:
    """Return a pattern for all that comes before the next comment or docstring, and for that, if there is one."""
    wanted = {b"comment": syntax.comment} | ({b"long": _TRIPLE} if syntax.has_docstrings else {})
    plain = b"[^%s]*+" % re.escape(syntax.first_characters)
    passed = b"(?!%s)(?:%s)" % (b"|".join(wanted.values()), b"|".join((*syntax.strings, b".")))
    named = b"|".join(b"(?P<%s>%s)" % pair for pair in wanted.items())
    return re.compile(b"(%s(?:%s%s)*+)(?:%s)?" % (plain, passed, plain, named))


def _is_statement(data: bytes, start: int) -> bool:
    """Tell a docstring from a long string that is a value: it opens its line, and no expression is open before it."""
    before = data[max(0, start - 200) : start].removesuffix(b"r").rstrip(b" \t")
    return not before or (before.endswith(b"\n") and not before.rstrip().endswith((b"(", b"[", b",", b"=", b"\\")))
