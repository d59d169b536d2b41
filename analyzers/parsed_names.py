"""One file's bindings, declarations and occurrences. Each is found when first asked for."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from tree_sitter import Node

from ..core.code.expressions import UNKNOWN, Expression, MemberOf, Structure, Symbol
from ..core.code.names import DEFAULT, Binding, Occurrence, UseKind
from ..core.code.whole_words import word_starts
from ..core.errors import Unreadable
from .analysis import without_comments
from .declarations import NAME_ENDINGS
from .expression_reader import ExpressionReader
from .expression_syntax import ExpressionSyntax
from .interface import WrittenImport
from .name_syntax import DeferredBindings, NameSyntax, ParsedFile
from .parsing import decoded, parse
from .selectors import ancestor, select

_IDENTIFIERS = ("identifier", "constant", "name")
_QUALIFIERS = re.compile(rb"(?:\w+\.)*\Z")
_READING_KEYS = ("pattern", "label", "literal_type", "variable_declaration")
_TARGET_LISTS = ("expression_list", "directly_assignable_expression", "pattern_list", "tuple_pattern")


class UnparsedNames:
    """The names of a file whose language has no `name_syntax`. Each whole word outside a comment may be a use."""

    library: Mapping[str, Expression] = {}
    constructor_words: Sequence[str] = ()

    def __init__(self, path: str, data: bytes) -> None:
        self._path, self._data = path, data

    def bindings(self, word: str = "") -> Sequence[Binding]:
        return ()

    def occurrences(self, word: str, lines: range | None = None) -> Sequence[Occurrence]:
        code = without_comments(self._path, self._data)
        numbers = (code.count(b"\n", 0, start) + 1 for start in word_starts(code, word))
        return [Occurrence(number, "read", UNKNOWN) for number in numbers if lines is None or number in lines]

    def declared(self, word: str) -> Sequence[Symbol]:
        return ()

    def symbols(self, word: str) -> Sequence[Symbol]:
        return ()

    def members(self, part: str) -> Sequence[Symbol]:
        return ()

    def may_join(self, word: str) -> bool:
        return False

    def subtypes(self, word: str) -> Sequence[Structure]:
        return ()

    def additions(self, type_name: str, member: str) -> Sequence[Structure]:
        return ()


class ParsedNames(UnparsedNames):
    """The names of a file that has a grammar. Each identifier may be a use, and nothing is known of what it means."""

    def __init__(
        self,
        syntax: NameSyntax,
        path: str,
        data: bytes,
        references: Sequence[WrittenImport],
        targets: Callable[[WrittenImport], tuple[str, ...]],
    ) -> None:
        super().__init__(path, data)
        self._syntax, self._references, self._targets = syntax, references, targets
        self._occurrences = cache(self._find_occurrences)

    def bindings(self, word: str = "") -> Sequence[Binding]:
        # A statement need not spell `default` to import or export it.
        spelled = b"" if word == DEFAULT else word.encode(errors="surrogatepass")
        found: list[Binding] = []
        for entry in self._bindings:
            if isinstance(entry, Binding):
                found.append(entry)
            elif spelled in entry.written:
                found += entry.read()
        return found

    def occurrences(self, word: str, lines: range | None = None) -> Sequence[Occurrence]:
        return self._occurrences(word, lines)

    @cached_property
    def _bindings(self) -> list[Binding | DeferredBindings]:
        return list(self._syntax.bindings(self._file))

    @cached_property
    def _file(self) -> ParsedFile:
        grammar, code = self._syntax.grammar(self._path, self._data)
        try:
            root = parse(grammar, code := self._syntax.with_markup(self._path, self._data, code))
        except Unreadable:
            root = parse(grammar, code := b"")
        return ParsedFile(self._path, code, root, self._references, self._targets)

    def _find_occurrences(self, word: str, lines: range | None) -> list[Occurrence]:
        file, found = self._file, list[Occurrence]()
        number, counted = 1, 0
        for offset in word_starts(file.data, word):
            number, counted = number + file.data.count(b"\n", counted, offset), offset
            if lines is None or number in lines:
                found += self._occurrences_at(word, offset, number, file.lineage(offset, offset + len(word.encode())))
        return found

    def _occurrences_at(self, word: str, offset: int, number: int, lineage: list[Node]) -> Iterator[Occurrence]:
        if self._is_use(word, lineage):
            yield Occurrence(number, "read", UNKNOWN)

    def _is_use(self, word: str, lineage: list[Node]) -> bool:
        leaf, syntax = lineage[0], self._syntax
        if (is_use := syntax.reread(self._file, lineage)) is not None:
            return is_use
        if not leaf.type.endswith(_IDENTIFIERS) or self._file.text(leaf).removeprefix("r#") != word or len(lineage) < 2:
            return False
        if lineage[1].type in syntax.labels and leaf in select(lineage[1], syntax.labels[lineage[1].type]):
            return False
        return not any(node.type in syntax.imports for node in lineage)


class ResolvableNames(ParsedNames):
    """The names of a file whose language has tables of expressions."""

    @cached_property
    def _reader(self) -> ExpressionReader:
        return ExpressionReader(self._file, self._syntax, self._tables)

    @property
    def _tables(self) -> ExpressionSyntax:
        assert self._syntax.expressions
        return self._syntax.expressions(self._path)

    def __init__(
        self,
        syntax: NameSyntax,
        path: str,
        data: bytes,
        references: Sequence[WrittenImport],
        targets: Callable[[WrittenImport], tuple[str, ...]],
    ) -> None:
        super().__init__(syntax, path, data, references, targets)
        self.library, self.constructor_words = self._tables.library, self._tables.constructor_words
        self._declared = cache(self._find_declared)

    def declared(self, word: str) -> list[Symbol]:
        return self._declared(word)

    def _find_declared(self, word: str) -> list[Symbol]:
        reader = self._reader
        if word.startswith("."):
            return [symbol for symbol in self.symbols(word[1:]) if symbol.kind == "function"]
        found = [reader.symbol(one) for one in reader.declarations.of(word) if one.is_top_level]
        return found or reader.unnamed(self._file.root, word)

    def symbols(self, word: str) -> list[Symbol]:
        reader = self._reader
        named = (reader.symbol(one) for one in reader.declarations.of(word) if one.owner)
        embedded = (symbol for subtype in self.subtypes(word) for symbol in subtype.members(word))
        return list(dict.fromkeys((*self.declared(word), *named, *embedded)))

    def members(self, part: str) -> list[Symbol]:
        symbols = map(self._reader.symbol, self._reader.declarations.members_outside_functions(part))
        return [symbol for symbol in symbols if symbol.chain]

    def may_join(self, word: str) -> bool:
        pattern = self._tables.joined_base
        return bool(pattern and re.search(pattern % re.escape(word.encode()), self._data))

    def subtypes(self, word: str) -> list[Structure]:
        structures = self._reader.syntax.structures
        found: list[Structure] = []
        for name in self._file.words(word):
            # A type without a name may itself be the base of one that has a name, as Go's `struct` is.
            node = name
            while (node := ancestor(node, structures)) and any(
                base.start_byte <= name.start_byte < base.end_byte for base in select(node, structures[node.type].bases)
            ):
                found.append(self._reader.structure(node))
        return found

    def additions(self, type_name: str, member: str) -> list[Structure]:
        reader = self._reader
        if member:
            nodes = [one.owner for one in reader.declarations.of(member)]
        else:
            nodes = [ancestor(name, reader.syntax.structures) for name in self._file.words(type_name)]
        structures = (reader.structure(node) for node in dict.fromkeys(nodes) if node)
        return [structure for structure in structures if structure.extends and structure.name == type_name]

    def _occurrences_at(self, word: str, offset: int, number: int, lineage: list[Node]) -> Iterator[Occurrence]:
        reader, leaf = self._reader, lineage[0]
        if self._file.text(leaf).removeprefix("r#") != word or not leaf.type.endswith(NAME_ENDINGS):
            if word in self.constructor_words and len(lineage) > 1:
                yield from self._constructor_call(leaf, number)
            elif self._file.text(leaf) == word and (key := self._key(lineage)):
                yield Occurrence(number, self._kind_of_key(lineage[1:]), key)
            elif self._syntax.reread(self._file, lineage):
                yield Occurrence(
                    number, "type" if reader.syntax.is_type(leaf) else "read", self._quoted(word, offset, leaf)
                )
            return
        if key := self._key(lineage):
            yield Occurrence(number, self._kind_of_key(lineage), key)
        if declaration := reader.declarations.at(leaf):
            if declaration.is_parameter:
                yield Occurrence(number, "parameter", UNKNOWN)
            if declaration.owner:
                yield Occurrence(number, "override", reader.symbol(declaration))
            if not (declaration.is_assigned or leaf.type == "shorthand_property_identifier"):
                return
        if self._is_use(word, lineage):
            referent = reader.referent(leaf)
            if isinstance(referent, MemberOf) or leaf.type not in self._syntax.members:
                yield Occurrence(number, self._kind(leaf), referent)

    def _key(self, lineage: list[Node]) -> Expression | None:
        rule = self._reader.syntax.keys.get(lineage[1].type) if len(lineage) > 2 else None
        return rule(self._reader, lineage[1], lineage[0]) if rule else None

    def _constructor_call(self, keyword: Node, number: int) -> Iterator[Occurrence]:
        if self._reader.around(keyword)[1]:
            yield Occurrence(number, "call", self._reader.read(keyword))

    def _quoted(self, word: str, offset: int, string: Node) -> Expression:
        """Return the meaning of a word in a string that is code, such as a quoted annotation."""
        before = _QUALIFIERS.search(self._file.data[string.start_byte : offset][-200:])
        start, *rest = (decoded(before[0] if before else b"") + word).split(".")
        meaning: Expression = self._reader.name(start, string)
        for member in rest:
            meaning = MemberOf(meaning, member)
        return meaning

    def _kind(self, name: Node) -> UseKind:
        syntax = self._reader.syntax
        whole, call = self._reader.around(name)
        if call or self._file.data.startswith(b"(", name.end_byte):
            return "call"
        if syntax.is_type(name) or syntax.is_type(whole):
            return "type"
        while (parent := whole.parent) and parent.type in _TARGET_LISTS and parent.type not in syntax.writes:
            whole = parent
        return "write" if parent and whole in select(parent, syntax.writes.get(parent.type, "")) else "read"

    def _kind_of_key(self, lineage: list[Node]) -> UseKind:
        """A key in a pattern or an index reads its member, and one in a literal or a call gives it a value."""
        holder = lineage[1]
        if holder.type == "subscript_expression":
            return self._kind(holder)
        return "read" if any(word in holder.type for word in _READING_KEYS) else "write"
