"""A Rust file's modules, `use` declarations and qualified paths.

A path may stand anywhere, also in a macro's arguments, which the grammar leaves as bare tokens. So the masked code is
searched for paths, the braces between them are followed, and tree-sitter parses each `use` that is not plain.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...core.code.model import ImportKind
from ..interface import Extract, WrittenImport, make_written_import
from .anchors import anchors, opens_function
from .facts import BLOCK, EXTERN, INCLUDE, MOD, PATH, USE, Declared
from .masking import mask
from .spans import NEXT_BRACE, group_end, item_end, needs_test
from .uses import parse_use

_PARTS = {
    b"NAME": rb"(?:r\#)?[A-Za-z_\x80-\xff][\w\x80-\xff]*+",
    b"SEP": rb"(?:::\s*+|\s::\s++|\n\s*+::)",
}


def _pattern(source: bytes) -> re.Pattern[bytes]:
    for name, part in _PARTS.items():
        source = source.replace(name, part)
    return re.compile(source, re.VERBOSE)


_TOKEN = _pattern(
    rb"""
      (?P<use>use\b(?=\s*+[\w:{$\x80-\xff]))
    | (?P<mod>mod\s++(?P<module>NAME)\s*+[;{])
    | (?P<extern>extern\s++crate\s++(?P<crate>NAME)(?:\s++as\s++(?P<alias>NAME))?)
    | (?P<path>(?<!pub\(in[ ])(?:\$crate|NAME|(?=::))(?:SEP NAME)++)
    | (?P<attribute>\#!?\[)
    | (?P<macro>NAME!\s*+(?:NAME\s*+)?(?=[({[]))
    """
)
_VISIBILITY = re.compile(rb"pub(?<!\wpub)\s*+(\([^()]*+\)\s*+)?\Z")
_LONGEST_VISIBILITY = 120
_USE = re.compile(rb"[\w\s:{},*#$\x80-\xff]*+(;)?")
_CALL = re.compile(rb"!\s*+[({[]")
_UP_TO_A_TYPE = re.compile(r"(?:[^:]*+::)+?(?:[A-Z][^:]*+|[^:]*+$)")
_PATH_VALUE = re.compile(rb'\bpath\s*+=\s*+(?:r#*+)?"([^"\n]*+)"')
_LITERAL_ARGUMENT = re.compile(rb'.\s*+"([^"\n]*+)"')
_QUOTING = (b"quote", b"quote_spanned", b"parse_quote", b"parse_quote_spanned", b"stringify")


@dataclass(slots=True)
class _Block:
    parent: "_Block | None"
    in_function: bool
    scope: str = ""
    """Set once it declares something; until then, names are looked up in its parent."""


def extract(_path: str, data: bytes) -> Extract:
    return _Reader(data).read()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.code = data, mask(data)
        self.block = _Block(None, False, "0")
        self.blocks = [self.block]
        self.scopes = 0
        self.declared: list[Declared] = []
        self.found: list[tuple[int, str, str, _Block, bool, bool]] = []
        self.files: list[str] = []
        self.has_default_file = True
        self.test_until = self.template_until = self.unparsed_until = 0

    def read(self) -> Extract:
        code, position = self.code, 0
        outer: list[_Block] = []
        for anchor in anchors(code):
            if anchor < position or not (token := _TOKEN.match(code, anchor)):
                continue
            while brace := NEXT_BRACE.match(code, position, anchor):
                position = brace.end()
                if not brace[1]:
                    self.block = outer.pop() if outer else self.block
                    continue
                outer.append(self.block)
                # Other braces outside functions, such as `cfg_if! { … }`, leave their items in the module.
                if self.block.in_function or opens_function(code, position - 1):
                    self._enter(True)
            kind, position = token.lastgroup, token.end()
            if kind == "path":
                position = self._path(token)
            elif kind == "use":
                position = self._use(token)
            elif kind == "macro":
                position = self._macro(token[kind].partition(b"!")[0], position)
            elif kind == "attribute":
                position = self._attribute(token)
            elif kind == "mod":
                if code[position - 1 : position] == b"{":
                    outer.append(self.block)
                self._mod(token)
            else:
                self._extern(token)
        return self._finish()

    def _enter(self, in_function: bool) -> None:
        self.block = _Block(self.block, in_function)
        self.blocks.append(self.block)

    def _scope(self) -> str:
        if not self.block.scope:
            self.scopes += 1
            self.block.scope = str(self.scopes)
        return self.block.scope

    def _refer(self, start: int, form: str, spec: str, is_glob: bool = False) -> None:
        if start < self.template_until:
            # A macro's body means what it does where the macro is called, so it may lead nowhere from here.
            if form not in (USE, PATH) or spec.startswith(("self::", "super::")):
                return
            form = PATH
        self.found.append((start, form, spec, self.block, start < self.test_until, is_glob))

    def _declare(self, token: re.Match[bytes], form: str, name: str, value: str, files: str = "") -> None:
        written = _VISIBILITY.search(self.code, max(0, token.start() - _LONGEST_VISIBILITY), token.start())
        visibility = "" if not written else "crate" if written[1] else "pub"
        test = "test" if token.start(form) < self.test_until else ""
        self.declared.append(Declared(form, self._scope(), name, visibility, value, files, test))

    def _path(self, token: re.Match[bytes]) -> int:
        written, end = token["path"], token.end()
        if spec := _module_path(written):
            self._refer(token.start("path"), PATH, spec)
        if written.endswith(_QUOTING) and (call := _CALL.match(self.code, end)):
            return self._macro(written.rpartition(b":")[2].strip(), call.end() - 1)
        return end

    def _use(self, token: re.Match[bytes]) -> int:
        start = token.start("use")
        rest = _USE.match(self.code, start) if start >= self.unparsed_until else None
        if not rest:
            return token.end()
        statement = b" ".join(rest[0].replace(b"$crate", b"crate").split())
        if not rest[1]:
            self.unparsed_until = rest.end()
            return token.end()
        if b"$" not in statement and b"#" not in statement.replace(b"r#", b""):
            for path, name in parse_use(statement):
                self._refer(start, USE, path, name == "*")
                # A capitalised name is a type, and no module lies beyond a type.
                if name != "_" and not name[:1].isupper() and (start >= self.template_until or self.block.in_function):
                    self._declare(token, USE, name, path)
        return rest.end()

    def _mod(self, token: re.Match[bytes]) -> None:
        name, inline = _name(token["module"]), token["mod"].endswith(b"{")
        files = "\n".join([*self.files, ""] if self.has_default_file else self.files)
        self.files, self.has_default_file = [], True
        self._scope()
        self._declare(token, MOD, name, str(self.scopes + 1) if inline else "", files)
        if inline:
            self._enter(False)
            self._scope()
        else:
            self._refer(token.start("mod"), MOD, name)

    def _extern(self, token: re.Match[bytes]) -> None:
        self._refer(token.start("extern"), EXTERN, _name(token["crate"]))
        self._declare(token, EXTERN, _name(token["alias"] or token["crate"]), _name(token["crate"]))

    def _macro(self, name: bytes, bracket: int) -> int:
        if name in _QUOTING:
            return group_end(self.code, bracket + 1)
        if name == b"macro_rules" and bracket >= self.template_until:
            self.template_until = group_end(self.code, bracket + 1)
        elif name == b"include" and (literal := _LITERAL_ARGUMENT.match(self.data, bracket)):
            file = literal[1].decode("utf-8", "replace")
            self._refer(bracket, INCLUDE, file)
            if not self.block.in_function:
                self.declared.append(Declared(INCLUDE, self._scope(), files=file))
        return bracket

    def _attribute(self, token: re.Match[bytes]) -> int:
        start = token.end()
        if start < self.unparsed_until:
            return start
        end = self.unparsed_until = group_end(self.code, start)
        head, _, arguments = self.code[start : end - 1].partition(b"(")
        name = head.partition(b"=")[0].strip()
        if name in (b"path", b"cfg_attr"):
            if b"path" in head + arguments and (value := _PATH_VALUE.search(self.data, start, end)):
                self.files.append(value[1].decode("utf-8", "replace").replace("\\", "/"))
                self.has_default_file &= name != b"path"
        elif start >= self.test_until and (name != b"cfg" or (b"test" in arguments and needs_test(arguments))):
            self.test_until = (group_end if b"!" in token["attribute"] else item_end)(self.code, end)
        return start

    def _finish(self) -> Extract:
        scopes: list[Declared] = []
        for block in self.blocks:
            if block.parent and not block.scope:
                block.scope = block.parent.scope
            elif block.parent and block.in_function:
                scopes.append(Declared(BLOCK, block.parent.scope, value=block.scope))
        references: dict[object, WrittenImport] = {}
        line, counted = 1, 0
        for start, form, spec, block, test, is_glob in self.found:
            # Of a path that is written many times, the first is evidence enough.
            key = (spec, block.scope, test, form == PATH or start)
            if key not in references:
                line, counted = line + self.data.count(b"\n", counted, start), start
                kind: ImportKind = "deferred" if block.in_function and form in (USE, EXTERN) else "runtime"
                names = ("*" if is_glob else spec.rpartition(":")[2],) if form in (USE, PATH) else ()
                references[key] = make_written_import((spec, line, kind, names, test, form, block.scope, ""))
        return Extract(tuple(references.values()), tuple(declared.encode() for declared in (*scopes, *self.declared)))


@lru_cache(maxsize=8192)
def _module_path(written: bytes) -> str:
    """Return a path up to its first type, or nothing if it names no module."""
    named = None if written[:1].isupper() else _UP_TO_A_TYPE.match(_name(written))
    return named[0] if named and named[0].rfind("::") > 0 else ""


def _name(written: bytes) -> str:
    return written.replace(b"r#", b"").translate(None, b" \t\n$").decode("utf-8", "replace")
