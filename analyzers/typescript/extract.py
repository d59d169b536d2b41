"""A file's imports, at the least cost that is still certain.

Most files have them all in a header, which needs no lexing. For a keyword further down, the lexer says whether it is
code. Tree-sitter parses the file where the lexer is unsure, or where an import's kind depends on what surrounds it.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from ahocorasick_rs import BytesAhoCorasick, MatchKind
from tree_sitter import Node

from ...core.code.model import ImportKind
from ..interface import Extract, WrittenImport, make_written_import
from ..parsing import parse
from . import forms, syntax
from .forms import Found
from .lexer import ByteSpan, Unsure, enclosing_literals
from .scripts import Script, scripts

_SEQUELS = {
    b"import": rb"""\s*+[("'{*/]|\s++(?:type|defer|source|[\w$\x80-\xff]++\s*+(?:from|[,=/]))""",
    b"export": rb"""\s*+(?:type\s*+)?(?:[*/]|\{[^{}/"']*+(?:[/"']|\}\s*+(?:from|/)))""",
    b"require": rb"""\s*+(?:/|\(\s*+["'`/])""",
    b"declare module": rb"""\s*+["']""",
}
"""What follows each keyword where it may start an import."""
_KEYWORDS = BytesAhoCorasick(list(_SEQUELS), MatchKind.LeftmostFirst)
"""It finds them all several times sooner than a pattern finds one."""
_SITES = [re.compile(rb"(?<![\w$#\x80-\xff])(?<![^.]\.)%b(?:%b)" % pair).match for pair in _SEQUELS.items()]
_TYPE_MEMBER = re.compile(rb"\s*+\.\s*+(?!(?:then|catch|finally)\b)")
_ESCAPE = re.compile(r"\\(.)")


def extract(path: str, data: bytes) -> Extract:
    references: list[WrittenImport] = []
    declares: list[str] = []
    never_runs = path.endswith((".d.ts", ".d.mts", ".d.cts"))
    for script in scripts(path, data):
        line, counted = script.lines_above + 1, 0
        if script.src:
            references.append(WrittenImport(script.src, line, form="import"))
        for offset, literal, kind, form, names in sorted(_ScriptReader(script).imports()):
            line += script.data.count(b"\n", counted, offset)
            counted = offset
            spec = literal[1:-1].decode("utf-8", "replace")
            if form == "declare" and not spec.startswith("."):
                declares.append(spec)
            elif spec:
                spec = _ESCAPE.sub(r"\1", spec) if "\\" in spec else spec
                kind = "type-only" if never_runs else kind
                references.append(make_written_import((spec, line, kind, names, False, form, "", "")))
    return Extract(tuple(references), tuple(declares))


class _ScriptReader:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._data = script.data

    def imports(self) -> list[Found]:
        data = self._data
        start = forms.LEADING_COMMENTS.match(data).end()  # type: ignore[union-attr]
        found, end = self._header(start)
        if data.find(b"<reference", 0, start) >= 0:
            found += (module for span in forms.comments(data, 0, start) for module in forms.triple_slash(data, *span))
        literals: set[ByteSpan] = set()
        keywords = _KEYWORDS.find_matches_as_indexes(data[end:])
        sites = [end + at for number, at, _ in keywords if _SITES[number](data, end + at)]
        code_from = end
        for site, literal in zip(sites, self._literals(end, sites), strict=True):
            if literal:
                literals.add(literal)
            elif site >= code_from and (read := self._import_at(site)):
                found.append(read[0])
                code_from = read[1]
        if not self._script.typed:
            if data.find(b"/**", 0, end) >= 0:
                literals.update(forms.comments(data, 0, end))
            found += (module for span in literals for module in forms.jsdoc(data, *span))
        return found

    def _header(self, at: int) -> tuple[list[Found], int]:
        """Return the imports that open the file, and where they end."""
        found: list[Found] = []
        while True:
            if match := forms.HEADER_STATEMENT.match(self._data, at):
                found.append(forms.statement(match))
            elif not (match := forms.HEADER_OTHER.match(self._data, at)):
                return found, at
            elif match["spec"]:
                found.append(Found(match.start("keyword"), match["spec"], "runtime", "require"))
            at = match.end()

    def _literals(self, start: int, sites: list[int]) -> Iterator[ByteSpan | None]:
        try:
            return iter(enclosing_literals(self._data, start, sites, jsx=self._script.grammar == "tsx"))
        except Unsure:
            return (syntax.enclosing_literal(self._root, site) for site in sites)

    def _import_at(self, site: int) -> tuple[Found, int] | None:
        """Return the import that starts here, and where it ends."""
        if match := forms.STATEMENT.match(self._data, site):
            return forms.statement(match), match.end()
        if match := forms.AMBIENT.match(self._data, site):
            return Found(site, match["spec"], "type-only", "declare"), match.end()
        if match := forms.COMPUTED.match(self._data, site):
            return Found(site, match["spec"], "dynamic", "computed"), match.end()
        match = forms.CALL.match(self._data, site)
        before = self._data[max(site - 80, 0) : site].rstrip()
        if not match:
            return None
        if match["keyword"] == b"import":
            return Found(site, match["spec"], self._import_call_kind(match, before)), match.end()
        if syntax.enclosing_literal(self._root, site):
            return None
        return Found(site, match["spec"], syntax.require_kind(self._root, site), "require"), match.end()

    def _import_call_kind(self, call: re.Match[bytes], before: bytes) -> ImportKind:
        if not self._script.typed or before.endswith(b"await") or self._data.startswith(b".then(", call.end()):
            return "dynamic"
        # A promise has no other members, so this is a type, even where the grammar rejects it.
        if before.endswith(b"typeof") or _TYPE_MEMBER.match(self._data, call.end()):
            return "type-only"
        return syntax.import_call_kind(self._root, call.start())

    @cached_property
    def _root(self) -> Node:
        return parse(self._script.grammar, self._data)
