"""The defaults and versions that a contract states."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from ...code.conventions import Runtime
from ...declared.contracts.reading import ContractReading
from ...documents.passages import CELL_JOINER, Passage
from ...documents.references import Reference
from ...documents.sentences import read_sentences
from ...documents.tokens import Tokens, has, tags_of, token_at
from ...repository import paths
from ..excuses import excusing_tags
from ..reader import statement_in
from ..statement import Statement
from .majors import PROJECT

_NAME = re.compile(r"(?:--|\$)?[A-Za-z_][\w.-]{1,80}(?=$|[ =]<?[A-Za-z_-]+>?$|\??: [\w |]+$)")
_VALUE = r"""\*{0,2}(?:`(?P<code>[^`\n]{1,80})`
    |(?P<bare>-?\d(?:[\d_]|[.,]\d){0,20}+|(?:true|false|none|null)\b|"[^"\n]{1,80}"|'[^'\n]{1,80}'))\*{0,2}"""
_DEFAULT = re.compile(
    rf"""(?: (?:[(\[,;.|—–]|\s-)\s{{0,4}}\*{{0,2}}default(?:\ value)?\*{{0,2}}(?:\ ?[:=]\*{{0,2}}|\ is)?
           | \bdefault(?:s|ing)\ to ) \s{{1,8}}{_VALUE}""",
    re.IGNORECASE | re.VERBOSE,
)
_CELL = re.compile(_VALUE, re.IGNORECASE | re.VERBOSE)
_DEFAULT_TITLE = re.compile(r"\W*defaults?(?: value)?\W*", re.IGNORECASE)
_ENDS = re.compile(r"\s{0,4}(?:$|[)\];|—–]|[.,](?!\w)|- )")
_BESIDE = re.compile(r"[*\s]*(?:\([^()]{0,40}|\([^()]{0,40}\)\s*|,? which |option |parameter |setting |flag )?")
"""What may stand between a name and its default: a type in brackets, or a word that calls it a setting."""
_ENTRY_NAME = re.compile(r"[*\s]*(?:[:(|—–]|- )")

_VERSION = r"""(?<![\w/.-])(?P<runtime>%s)[*:\s(]{1,6}(?:version:?\s|is\s)?
    `?(?P<floor>(?:>=|≥)\s?)?v?(?P<version>\d{1,2}(?:\.\d{1,3}){0,2})(?!\.?\w)
    (?P<plus>\+|`?\s(?:or|and)\s(?:newer|later|higher|above|up)\b)?[`*]{0,3}"""
"""It takes the patterns of the runtimes' names."""
_AFTER_REQUIREMENT = re.compile(
    r"\s{0,4}(?:$|[(),;|—–]|\.(?!\w)|- |(?:with|and|is required|required|only|project|library|package|codebase)\b)"
)
_MAJOR = re.compile(
    r"""(?<![\w/.@-]) (?: (?P<project>(?i:current|project|package)\ [Vv]ersion)
                       | (?P<name>[A-Z][\w.-]{1,30}+(?:\ CSS)?|(?<=`)[\w@/.-]{2,60}+(?=`)) )
    [`*:]{0,4}+\ [*`]{0,2}v?(?P<version>\d{1,3}(?:\.\d{1,3}){0,2})(?:\.x)?(?!\.?\w)(?P<plus>\+)?[`*]{0,3}""",
    re.VERBOSE,
)
_AFTER_MAJOR = re.compile(r"\s{0,4}(?:$|[(),;:|/+—–，、。（]|\.(?!\w)|- |(?:with|and|for|app|App)\b)", re.MULTILINE)
_MAY_BE_VERSION = re.compile(r"\d(?<![\d#./-]\d)")
_NEAR = 80


class StatedValue(NamedTuple):
    """The statement's span is that of the value alone."""

    name: str
    """The setting as it is written, or the language or dependency."""
    value: str
    """The value as it is written, with any quotes."""
    meaning: Literal["default", "least version", "version", "exact least version", "major", "least major"] = "default"
    """A `least version` may be stricter than the manifest's, and an exact one, such as Rust's MSRV, may not."""
    is_qualified: bool = False
    """Whether a unit or a condition follows the value, so that it can be confirmed but not refuted."""
    group: int = 0
    """The line of the heading or label over it. The settings of one group are likely to be defined together."""


def read_values(reading: ContractReading) -> Iterator[Statement]:
    runtimes = [language.runtime for language in reading.names.code.languages.values() if language.runtime]
    written = (name for runtime in runtimes for name in (runtime.written, runtime.exact_word) if name)
    version_pattern = re.compile(_VERSION % "|".join(written), re.VERBOSE)
    for passage in reading.passages:
        may_have_version = _MAY_BE_VERSION.search(passage.text)
        found = [
            *(_majors(passage, version_pattern) if may_have_version else ()),
            *_in_default_column(passage),
            *(_versions(passage, runtimes, version_pattern) if may_have_version else ()),
        ]
        if "efault" in passage.text:
            found += _defaults(passage, reading.names.extensions)
        for start, stated in dict(found).items():
            label = passage.label
            # The name is part of what is written, so that an edit can tell two equal values apart.
            reference = Reference(
                f"{stated.name}: {stated.value}", "word", passage.line, start, start + len(stated.value)
            )
            detail = stated._replace(group=label.line if label else 0)
            yield statement_in(reading, passage, reference, "value")._replace(detail=detail)


def _defaults(passage: Passage, extensions: Container[str]) -> Iterator[tuple[int, StatedValue]]:
    """Yield the defaults that prose states, with their offsets.

    A default belongs to the code span just before it or, with no other between, to one that opens an entry.
    """
    text = passage.text
    spans = [reference for sentence in passage.sentences for reference in sentence.references]
    spans = [span for span in spans if span.form == "code" and paths.extension(span.written) not in extensions]
    for match in _DEFAULT.finditer(text):
        index = bisect_right(spans, match.start(), key=lambda span: span.end) - 1
        if index < 0 or not (name := _NAME.match(spans[index].written)):
            continue
        span = spans[index]
        is_beside = _BESIDE.fullmatch(text, span.end, match.start()) and not _is_in_series(text, spans, index)
        opens_entry = index == 0 and passage.kind in ("item", "row") and span.start < 3
        if is_beside or (opens_entry and _ENTRY_NAME.match(text, span.end)):
            yield _stated(passage, name[0], match)


def _is_in_series(text: str, spans: list[Reference], index: int) -> bool:
    """Tell whether a name follows another and a slash.

    In "`a` / `b` (default: 1 / 2)" the first value is not the last name's.
    """
    return index > 0 and spans[index].start - spans[index - 1].end < 4 and "/" in text[spans[index - 1].end :][:3]


def _in_default_column(passage: Passage) -> Iterator[tuple[int, StatedValue]]:
    if passage.kind != "row" or passage.parent is None or "efault" not in passage.parent.text:
        return
    first = passage.pieces[0].strip("*` ")
    name = _NAME.match(first) if "`" in passage.pieces[0] or "_" in first else None
    starts = accumulate((len(piece) + len(CELL_JOINER) for piece in passage.pieces), initial=0)
    for title, start in zip(passage.parent.pieces, starts, strict=False):
        if name and start and _DEFAULT_TITLE.fullmatch(title) and (match := _CELL.match(passage.text, start)):
            yield _stated(passage, name[0], match)


def _stated(passage: Passage, name: str, match: re.Match[str]) -> tuple[int, StatedValue]:
    group = "code" if match["code"] else "bare"
    is_qualified = not _ENDS.match(passage.text, match.end()) or _is_of_another_time(_words_before(passage, match))
    return match.start(group), StatedValue(name, match[group], is_qualified=is_qualified)


def _versions(passage: Passage, runtimes: list[Runtime], pattern: re.Pattern[str]) -> Iterator[tuple[int, StatedValue]]:
    """Read the versions that the project requires, and not those at which some feature came."""
    for match in pattern.finditer(passage.text):
        word, version = match["runtime"], match["version"]
        runtime = next(one for one in runtimes if word == one.exact_word or re.fullmatch(one.written, word))
        is_exact, is_version = word == runtime.exact_word, "." in version or runtime.has_whole_versions
        if not is_version or not _AFTER_REQUIREMENT.match(passage.text, match.end()):
            continue
        before = _words_before(passage, match)
        last = token_at(before, len(before) - 1)
        is_floor = bool(match["floor"] or match["plus"])
        is_remark = _is_in_remark(before)
        if is_remark or last.has("preposition", "reason") or has(before, "condition") or _is_of_another_time(before):
            continue
        if is_exact or is_floor or last.has("break", "using"):
            meaning = "exact least version" if is_exact else "least version" if is_floor else "version"
            yield match.start("version"), StatedValue(runtime.title, version, meaning)


def _majors(passage: Passage, of_runtime: re.Pattern[str]) -> Iterator[tuple[int, StatedValue]]:
    """Read what may be a version of a dependency or of the project. Only the manifests can tell which it is."""
    for match in _MAJOR.finditer(passage.text):
        if not _AFTER_MAJOR.match(passage.text, match.end()) or of_runtime.match(passage.text, match.start()):
            continue
        before = _words_before(passage, match)
        last = token_at(before, len(before) - 1)
        is_aside = has(before, "condition", "negation", "example") or _is_of_another_time(passage.tokens)
        if not (is_aside or _is_of_another_time(before) or (last.has("preposition", "reason") and last.text != "with")):
            stated = StatedValue(
                match["name"] or PROJECT, match["version"], "least major" if match["plus"] else "major"
            )
            yield match.start("version"), stated


def _is_in_remark(before: Tokens) -> bool:
    """Tell whether a version stands in a remark, and is no requirement.

    Brackets after a piece of code, or around a series, give the versions that support a feature.
    """
    brackets = [index for index, token in enumerate(before) if token.text in ("(", ")")]
    if not brackets or before[brackets[-1]].text == ")":
        return False
    return has(before[brackets[-1] :], "joiner") or any(token.reference for token in before)


def _words_before(passage: Passage, match: re.Match[str]) -> Tokens:
    return read_sentences(passage.text[max(0, match.start() - _NEAR) : match.start()] + " x", 1, {})[-1].tokens[:-1]


def _is_of_another_time(tokens: Tokens) -> bool:
    return not tags_of(tokens).isdisjoint(excusing_tags("value"))
