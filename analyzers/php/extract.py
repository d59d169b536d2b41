"""A PHP file's `use` declarations, the class names in its code, its includes, and what it declares."""

import re

from ...core.code.model import ImportKind
from ..interface import BARE, Extract, WrittenImport
from ..parsing import decoded
from .statements import parse_include, parse_use

ANCHORED, SEARCHED, QUALIFIED = "anchored", "searched", "qualified"
"""A reference's one name: how an include starts, how a class is written in code, or else the form of its `use`."""

# The first line passes over all that cannot begin a token without leaving the regex engine.
_TOKEN = re.compile(
    rb"""
    (?: [^\w\\$:>\x80-\xff]++ | (?:\$|::|(?<=-)>)\s*+\w*+ | [:>]
      | (?!(?:use|namespace|class|interface|trait|enum|function|const|case|(?:require|include)(?:_once)?)\b)
        [a-z\d_]\w*+(?!\\) )*+
    (?: (?P<use>(?i:use)\s++(?=[\w\\\x80-\xff]))
      | (?P<namespace>(?i:namespace)\b(?!\\)\s*+(?P<space>NAME)?\s*+[;{])
      | (?i:class|interface|trait|enum)\s++(?!(?:extends|implements)\b)(?P<class>NAME)
      | (?P<anonymous>(?i:class)\b(?=\s*+(?:[({]|extends|implements)))
      | (?i:function)\b[\s&]*+(?P<function>NAME|(?=\())
      | (?i:const)\s++(?P<const>NAME)(?=\s*+=)
      | case\s++\w++(?=\s*+[=;])
      | (?P<include>(?i:require|include)(?:_once)?\b)
      | (?P<name>NAME)(?:\s*+=(?![=>]))? | . | \Z )
    """.replace(b"NAME", rb"[\w\\\x80-\xff]++"),
    re.VERBOSE,
)
_USE = re.compile(rb"[\w\\\s,{}\x80-\xff]*+")
_EXPRESSION_EDGE = re.compile(rb"[][(){};,]|\b(?:or|and)\b")
_BODY_EDGE = re.compile(rb"[{};]")

_OUTSIDE = rb"(?:[^<]++|<(?!\?(?:(?i:php)\b|=|\s)))*+(?:<\?(?:(?i:php)|=)?)?"
_LINE_REST = rb"(?:[^\n?]++|\?(?!>))*+"
_LEADING = re.compile(_OUTSIDE)
_INERT = re.compile(
    rb"""/\*(?:[^*]++|\*(?!/))*+(?:\*/)?
    | //%b | \#(?!\[)%b
    | '(?:[^'\\]++|\\.)*+'?
    | "(?:[^"\\{]++|\\.|\{\$[^{}\n]*+\}|\{)*+"?
    | `(?:[^`\\]++|\\.)*+`?
    | <<<[ \t]*+["']?(\w++)["']?(?=\n).*?(?:\n[ \t]*+\1\b|\Z)
    | \?>%b
    """
    % (_LINE_REST, _LINE_REST, _OUTSIDE),
    re.VERBOSE | re.DOTALL,
)


def extract(_path: str, data: bytes) -> Extract:
    return _PhpReader(data).read()


class _PhpReader:
    def __init__(self, data: bytes) -> None:
        self.data, self.code = data, _mask(data)
        self.namespace = ""
        self.aliases: dict[str, str] = {}
        self.seen: set[bytes] = set()
        self.references: list[WrittenImport] = []
        self.declares: list[str] = []
        self.line, self.counted = 1, 0
        self.class_body, self.function_body = _Bodies(self.code), _Bodies(self.code)

    def read(self) -> Extract:
        position = 0
        while position < len(self.code) and (token := _TOKEN.match(self.code, position)):
            kind, position = token.lastgroup, token.end()
            if kind == "name":
                if token[kind] not in self.seen and token.end(kind) == position:
                    self._name(token[kind], token.start(kind))
            elif kind == "use":
                position = self._use(token)
            elif kind == "namespace":
                self.namespace = f"{decoded(token['space'])}\\" if token["space"] else ""
                self.aliases, self.seen = {}, set()
            elif kind == "include":
                position = self._include(token)
            elif kind == "anonymous":
                self.class_body.starts.append(position)
            elif kind:
                self._declare(kind, token)
        return Extract(tuple(self.references), tuple(self.declares))

    def _refer(self, start: int, spec: str, form: str, kind: ImportKind = "runtime") -> None:
        self.line, self.counted = self.line + self.data.count(b"\n", self.counted, start), start
        names = () if form in (ANCHORED, SEARCHED) else (spec.rpartition("\\")[2],)
        self.references.append(WrittenImport(spec, self.line, kind, names, form=form))

    def _declare(self, form: str, token: re.Match[bytes]) -> None:
        position = token.end()
        if form == "class" or (token[form] and not self.class_body.hold(position)):
            self.declares.append(f"{form} {self.namespace}{decoded(token[form])}")
        if form == "class":
            self.class_body.starts.append(position)
        elif form == "function":
            self.function_body.starts.append(position)

    def _name(self, written: bytes, start: int) -> None:
        self.seen.add(written)
        first, qualified, rest = decoded(written).partition("\\")
        alias = self.aliases.get(first.lower())
        if not qualified:
            # The `use` is the evidence for an imported class.
            if not alias and first[0].isupper():
                self._refer(start, self.namespace + first, BARE)
        elif first in ("", "namespace"):
            self._refer(start, (self.namespace if first else "") + rest, QUALIFIED)
        else:
            self._refer(start, f"{alias or self.namespace + first}\\{rest}", QUALIFIED)

    def _use(self, token: re.Match[bytes]) -> int:
        start = token.start("use")
        # Inside a class it names traits, which are read like any other class name.
        if self.class_body.hold(start) or not (statement := _USE.match(self.code, start)):
            return token.end()
        for form, name, alias in parse_use(statement[0]):
            self._refer(start, name, form)
            if form == "class":
                self.aliases[alias.lower()] = name
        return statement.end()

    def _include(self, token: re.Match[bytes]) -> int:
        start, end = token.start("include"), _expression_end(self.code, token.end())
        if found := parse_include(self.data[start:end]):
            kind: ImportKind = "deferred" if self.function_body.hold(start) else "runtime"
            self._refer(start, found.path, ANCHORED if found.anchored else SEARCHED, kind)
            return end
        return token.end()


class _Bodies:
    """The bodies that follow some declarations. Their ends are looked for only when asked, and only once."""

    def __init__(self, code: bytes) -> None:
        self.starts: list[int] = []
        self._code, self._end = code, 0

    def hold(self, position: int) -> bool:
        for start in self.starts:
            if start >= self._end:
                self._end = self._body_end(start)
        self.starts.clear()
        return position < self._end

    def _body_end(self, start: int) -> int:
        depth = 0
        for edge in _BODY_EDGE.finditer(self._code, start):
            depth += (edge[0] == b"{") - (edge[0] == b"}")
            if depth <= 0:
                return edge.end()
        return len(self._code)


def _expression_end(code: bytes, start: int) -> int:
    """Return where an expression ends.

    No path that can be worked out runs to a thousand bytes, so the search stops there.
    """
    depth = 0
    for edge in _EXPRESSION_EDGE.finditer(code, start, start + 1000):
        if edge[0] in b"([{":
            depth += 1
        elif not depth:
            return edge.start()
        elif edge[0] in b")]}":
            depth -= 1
    return start


def _mask(data: bytes) -> bytes:
    """Blank the comments, the strings and the text outside the tags, so that what a pattern then finds is code.

    Offsets are kept, but not line ends. A closing tag becomes the `;` that it implies.
    """
    leading = _LEADING.match(data)
    start = leading.end() if leading else 0
    return b" " * start + _INERT.sub(_blank, data[start:])


def _blank(found: re.Match[bytes]) -> bytes:
    inert = found[0]
    return (b";" if inert.startswith(b"?") else b"").ljust(len(inert))
