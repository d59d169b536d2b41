"""Citation tags, such as `[CODE:src/pay/api.py:12]`. One that passes shows that its evidence exists, and no more."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from . import markdown, paths
from .contracts.sentences import CODE_SPAN
from .errors import Missing, Unreadable
from .graph import Graph
from .source import Source, read_code
from .text import count

Verdict = Literal["pass", "fail", "gap", "attestation", "not-checkable"]

_TAG = re.compile(
    rf"{CODE_SPAN}|<!--(?:(?!<!--)[\s\S])*?-->|(?<![\\\w])\[ ?(?P<family>[A-Za-z][A-Za-z_-]{{1,30}}) ?"
    r"(?::(?P<body>(?:[^\[\]]|\[\[?[^\[\]]{0,80}\]\]?){1,500}+))?\](?!\()"
)
_GAPS = ("INFERRED", "SME-REVIEW-REQUIRED")
# In lower case these are everyday words, so then the body must have the family's shape.
_SHAPES = {"CODE": r"\S+ ?: ?\d[\d-]*", "GRAPH": r".+(?:->|→).+", "SCHEMA": r"\S+:\S+", "SME": r".+:.+"}
_LINES = re.compile(r"(?P<path>.+?)(?: ?(?::|#(?=L)) ?L?(?P<lines>\d{1,9}(?: ?[-–,] ?L?\d{1,9}){0,20}))?")
_SQL_COMMENT = re.compile(r"--[^\n]*|/\*(?:(?!/\*)[\s\S])*?\*/")
_TABLE = re.compile(
    r"\bcreate\s+(?:or\s+replace\s+)?(?:(?:global|local|temp|temporary|unlogged|virtual|external|foreign)\s+){0,2}"
    r"table\s+(?:if\s+not\s+exists\s+)?([\w.\"`\[\]$]+)",
    re.IGNORECASE,
)


class Citation(NamedTuple):
    family: str
    """In upper case."""
    body: str
    line: int = 1

    @property
    def tag(self) -> str:
        return f"[{self.family}:{self.body}]" if self.body else f"[{self.family}]"


class Check(NamedTuple):
    verdict: Verdict
    reason: str
    target: str | None = None
    """The path concerned."""


def find_citations(text: str) -> list[Citation]:
    """In Markdown. A tag in code, a comment or front matter is an example, and cites nothing."""
    if not re.search(r"\[ ?[A-Za-z_-]{2,31} ?[:\]]", text):
        return []
    tokens, _ = markdown.parse(text)
    return [
        citation
        for token in tokens
        if token.type == "inline" and token.map
        for citation in _citations_in(token.content, token.map[0] + 1)
    ]


def _citations_in(text: str, line: int) -> Iterator[Citation]:
    position = 0
    for match in _TAG.finditer(text):
        if not match["family"]:
            continue
        family, body = match["family"].upper(), " ".join((match["body"] or "").split())
        shaped = family in _SHAPES and re.fullmatch(_SHAPES[family], body)
        if (body and match["family"].isupper()) or shaped or family in _GAPS:
            line += text.count("\n", position, match.start())
            position = match.start()
            yield Citation(family, body, line)


class Citations:
    """Checks citations against one snapshot: `Citations(snapshot.source, snapshot.graph)`."""

    def __init__(self, source: Source, graph: Graph) -> None:
        self._source = source
        self._graph = graph
        self._lengths: dict[str, int] = {}

    def check(self, citation: Citation, directory: str = paths.ROOT) -> Check:
        """A path is read from the root or, failing that, from `directory`, where the citing file lies."""
        match citation.family:
            case "CODE":
                return self._code(citation.body, directory)
            case "GRAPH":
                return self._edge(citation.body, directory)
            case "SCHEMA":
                return self._schema(citation.body)
            case "SME":
                return Check("attestation", "a person's word, which the repository cannot confirm")
            case family if family in _GAPS:
                return Check("gap", "the author admits that this has no evidence yet")
            case family:
                return Check("not-checkable", f"driftmap cannot check {family} citations")

    def _locate(self, written: str, directory: str) -> str:
        name = written.strip(" `").replace("\\", "/").lstrip("/")
        places = [paths.join(paths.ROOT, name), paths.join(directory, name)]
        places = places[::-1] if name.startswith(("./", "../")) else places
        return next((place for place in places if place in self._graph.tree), places[0])

    def _code(self, body: str, directory: str) -> Check:
        match = _LINES.fullmatch(body)
        path = self._locate(match["path"] if match else "", directory)
        if not match or paths.escapes(path):
            return Check("fail", "it names no path inside the repository")
        if path in self._graph.tree.directories:
            return Check("fail", f"{path} is a directory, not a file", path)
        try:
            length = self._length(path)
        except Missing:
            return Check("fail", f"{path} does not exist", path)
        except Unreadable as error:
            return Check("not-checkable", f"{path} was not read: {error}", path)
        if not match["lines"]:
            return Check("pass", f"{path} exists", path)
        numbers = [int(number) for number in re.findall(r"\d+", match["lines"])]
        if numbers[0] < 1 or numbers != sorted(numbers):
            return Check("fail", "lines count from 1, and a range runs upward", path)
        return Check("pass" if numbers[-1] <= length else "fail", f"{path} has {count(length, 'line')}", path)

    def _length(self, path: str) -> int:
        if path not in self._lengths:
            self._lengths[path] = len(read_code(self._source, path).splitlines())
        return self._lengths[path]

    def _edge(self, body: str, directory: str) -> Check:
        ends = [self._locate(end, directory) for end in re.split("->|→", body) if end.strip()]
        if len(ends) != 2:
            return Check("fail", "it is not of the form from->to")
        source, target = ends
        for end in ends:
            if end not in self._graph.tree:
                return Check("fail", f"{end} does not exist", end)
        # Where one end holds the other, the inner one's imports of itself are no edge.
        inner = source if paths.holds(target, source) else target
        for each in self._graph.code.imports_from(source):
            if paths.holds(target, each.target) and not (
                paths.holds(inner, each.source) and paths.holds(inner, each.target)
            ):
                return Check("pass", f"{each.source}:{each.line} imports {each.target}", target)
        for declaration in self._graph.declared.declarations:
            if (declaration.source, declaration.target) == (source, target):
                return Check("pass", f"{declaration.provenance.place} declares it, though no import shows it", target)
        return Check("fail", f"{source} neither imports nor declares {target}", target)

    def _schema(self, body: str) -> Check:
        """The database's name is not checked: SQL files seldom state it."""
        table = body.rpartition(":")[2].rpartition(".")[2].strip()
        if place := self._tables.get(table.lower()):
            return Check("pass", f"{place} creates {table}", place)
        return Check("fail", f"no SQL file has a CREATE TABLE for {table}")

    @cached_property
    def _tables(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for file in self._graph.tree.sorted_files:
            if paths.extension(file) in (".sql", ".ddl"):
                try:
                    text = read_code(self._source, file).decode(errors="replace")
                except Unreadable:
                    continue
                for name in _TABLE.findall(_SQL_COMMENT.sub(" ", text)):
                    found.setdefault(name.rpartition(".")[2].strip('"`[]').lower(), file)
        return found
