"""Reads the nodes of one file as expressions, by its language's tables."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from tree_sitter import Node

from ..core.code.expressions import (
    ANY_NUMBER,
    CALLED,
    NOTHING,
    SELF,
    UNKNOWN,
    CallOf,
    Deferred,
    Either,
    Expression,
    Function,
    Generic,
    Instance,
    MemberOf,
    Name,
    Structure,
    Super,
    Symbol,
    SymbolKind,
    TypeOf,
    Variable,
    Wanted,
)
from .declarations import NAME_ENDINGS, Declaration, FileDeclarations
from .expression_syntax import ExpressionSyntax, Narrowing
from .name_syntax import NameSyntax, ParsedFile
from .outline import last_line
from .parsing import line
from .selectors import Selector, ancestor, first, select

_VARIADIC = re.compile(r"\.\.\.|\b(?:params|vararg)\s")
_MOST_RETURNS = 12
_UNNAMED = ("for_statement", "for_in_statement", "catch_clause", "enum_body", "object")
"""The binders that give no name to what stands inside them."""
_BLOCKS = ("block", "statement_block", "statements")


class ExpressionReader:
    """Each node is read once, so that its expression keeps one identity. `setdefault` ensures it across threads."""

    def __init__(self, file: ParsedFile, names: NameSyntax, syntax: ExpressionSyntax) -> None:
        self.file, self.names, self.syntax = file, names, syntax
        self.declarations = FileDeclarations(file, names, syntax)
        self._meanings: dict[Node, Expression] = {}
        self._contexts: dict[Node, Expression] = {}
        self._referents: dict[Node, Expression] = {}
        self._structures: dict[Node, Structure] = {}
        self._symbols: dict[tuple[Node, str], Symbol] = {}
        self._narrowings: dict[tuple[Node, bytes], list[Narrowing]] = {}
        self._receivers: dict[Node, Sequence[Expression]] = {}

    def read(self, node: Node | None) -> Expression:
        """Return what a node means."""
        if node is None:
            return UNKNOWN
        return self._meanings.get(node) or self._meanings.setdefault(node, Deferred(partial(self._read, node)))

    def part(self, node: Node, selector: Selector) -> Expression:
        return self.read(first(node, selector))

    def parts(self, node: Node, selector: Selector) -> list[Expression]:
        return [self.read(inner) for inner in select(node, selector)]

    def context(self, node: Node | None) -> Expression:
        """Return the value that a pattern receives, or that is expected of an expression."""
        if not (node and (parent := node.parent) and (rule := self.syntax.contexts.get(parent.type))):
            return UNKNOWN
        return self._contexts.get(node) or self._contexts.setdefault(node, Deferred(partial(rule, self, parent, node)))

    def expected(self, literal: Node | None) -> Expression:
        return Instance(self.structure(literal).bases[-1]) if literal else UNKNOWN

    def referent(self, name: Node) -> Expression:
        """Return an identifier as a `Name`, or as a `MemberOf` of what stands before it."""
        return self._referents.get(name) or self._referents.setdefault(name, self._referent(name))

    def name(self, word: str, place: Node, wanted: Wanted | None = None) -> Name:
        """Return what a word would mean if it stood bare at a place."""
        wanted = wanted or Wanted()
        local = [one for one in self.declarations.visible(word, place) if self._kind(one) in wanted.kinds]
        start = local[0].scope.start_byte if local and local[0].scope else 0
        symbols = [self.symbol(one) for one in self._reaching(local, place)]
        receivers = self.receivers(place) if self.syntax.has_bare_members else ()
        return Name(self.file.path, word, place.start_byte, wanted, symbols, start, receivers)

    def around(self, name: Node) -> tuple[Node, Node | None]:
        """Return a name with all that qualifies it, and the call of which that is the callee."""
        syntax, node = self.syntax, name
        while parent := node.parent:
            kind = parent.type
            if kind in syntax.calls and node == first(parent, syntax.calls[kind].callee):
                return node, parent
            selector = syntax.accesses[kind].name if kind in syntax.accesses else syntax.wrappers.get(kind)
            if selector is None or select(parent, selector)[-1:] != [node]:
                break
            node = parent
        return node, None

    def receivers(self, place: Node) -> Sequence[Expression]:
        """Return what `this` may be at a place, the innermost first."""
        holder = ancestor(place, self._receiver_holders)
        if holder is None:
            return ()
        if holder.type not in self.syntax.functions and not self._is_in_body(holder, place):
            return self.receivers(holder)
        if holder not in self._receivers:
            if holder.type in self.syntax.functions:
                own = self._extended(holder) or self.syntax.lambda_receiver(self, holder)
            elif self.syntax.structures[holder.type].kind in ("alias", "module", "anonymous", "literal"):
                own = None
            else:
                own = self.this(holder)
            self._receivers[holder] = [*filter(None, [own]), *self.receivers(holder)]
        return self._receivers[holder]

    def _is_in_body(self, structure: Node, place: Node) -> bool:
        """Tell whether a place sees a type's members, which the list of its bases does not."""
        bases = select(structure, self.syntax.structures[structure.type].bases)
        is_base = any(
            base.start_byte <= place.start_byte < base.end_byte < structure.end_byte
            for base in bases
            if base.type not in self.syntax.structures
        )
        return self.syntax.is_structure(structure) and not is_base

    def this(self, structure: Node | None) -> Expression:
        """Return the value that the methods of a type are called on."""
        if structure is None:
            return UNKNOWN
        own = self.structure(structure)
        return Instance(Variable(SELF, own.extends if own.extends and own.kind == "addition" else own))

    def super(self, place: Node) -> Expression:
        structures, around = self.syntax.structures, ancestor(place, self.syntax.structures)
        while around and not (self.syntax.is_structure(around) and structures[around.type].kind != "literal"):
            around = ancestor(around, structures)
        return Super(self.structure(around), self.this(around)) if around else UNKNOWN

    def structure(self, node: Node) -> Structure:
        return self._structures.get(node) or self._structures.setdefault(node, self._structure(node))

    def symbol(self, declaration: Declaration) -> Symbol:
        key = (declaration.name, "")
        return self._symbols.get(key) or self._symbols.setdefault(key, self._symbol(declaration))

    def unnamed(self, holder: Node, word: str) -> list[Symbol]:
        """Return the members of a type, or of the file's root, that no identifier declares."""
        is_root = holder == self.file.root
        owner = None if is_root else self.structure(holder)
        found: list[Symbol] = []
        for node, meaning in self.syntax.unnamed(self, holder, word):
            chain = (word,) if is_root else self._chain(node, word)
            kind: SymbolKind = "constructor" if owner and word == owner.constructor else "class" if is_root else "value"
            symbol = Symbol(
                self.file.path, word, node.start_byte, kind, meaning, line(node), last_line(node), chain, owner
            )
            found.append(self._symbols.setdefault((node, word), symbol))
        return found

    def word_in(self, node: Node | None) -> str:
        """Return the first identifier in a node, which is the name of a parameter or of a written type."""
        stack = [node] if node else []
        while stack:
            inner = stack.pop()
            if inner.type.endswith(NAME_ENDINGS) and not inner.named_child_count:
                return self.file.text(inner)
            named = inner.child_by_field_name("name") or inner.child_by_field_name("pattern")
            stack += [named] if named else [one for one in inner.named_children[::-1] if not _is_remark(one)]
        return ""

    def declared_result(self, function: Node) -> Expression | None:
        return self._value_of_type(function, self.syntax.functions[function.type].result)

    def result(self, function: Node) -> Expression:
        """Return what a function gives: its declared type, or else what it returns."""
        if declared := self.declared_result(function):
            return declared
        body = first(function, self.syntax.functions[function.type].body)
        if not body or body.type not in self.syntax.blocks:
            return self.read(body)
        returned = [self.part(statement, "-1") for statement in self.statements(function, "return")]
        return Either(returned) if 0 < len(returned) <= _MOST_RETURNS else UNKNOWN

    def statements(self, function: Node, keyword: str) -> Iterator[Node]:
        """Yield a function's own statements that start with a keyword and have a value."""
        for word in self.file.words(keyword, function):
            statement = word.parent
            is_own = word.type == keyword and ancestor(word, self.syntax.functions) == function
            if is_own and statement and first(statement, "-1"):
                yield statement

    def _read(self, node: Node) -> Expression:
        syntax, kind = self.syntax, node.type
        if form := syntax.forms.get(kind):
            return form(self, node)
        if kind in syntax.calls:
            return self.call(node)
        if kind in syntax.functions:
            return self.function(node)
        if kind in syntax.structures:
            structure = self.structure(node)
            return Instance(structure) if structure.kind == "literal" else structure
        if selector := syntax.accesses[kind].name if kind in syntax.accesses else syntax.wrappers.get(kind):
            return self._narrowed(node, self.read(next(reversed(select(node, selector)), None)))
        if kind.endswith("identifier"):
            return self.identifier(node)
        return UNKNOWN

    def identifier(self, node: Node) -> Expression:
        referent = self.referent(node)
        return self._narrowed(node, referent) if isinstance(referent, Name) else referent

    def call(self, node: Node) -> CallOf:
        syntax = self.syntax.calls[node.type]
        callee = self.part(node, syntax.callee)
        if types := self.parts(node, syntax.type_arguments):
            callee = Generic(callee, types)
        return CallOf(callee, self.parts(node, syntax.arguments), syntax.is_construction)

    def function(self, node: Node) -> Function:
        syntax = self.syntax.functions[node.type]
        written = select(node, syntax.parameters)
        parameters = [(self.word_in(one), Deferred(partial(self._parameter, one))) for one in written]
        variables = [self.word_in(one) for one in select(node, syntax.variables)]
        function = Function(parameters, Deferred(partial(self.result, node)), variables, self._extended(node))
        if self.syntax.has_overloads:
            function.arities = self._arities(written)
        return function

    def _arities(self, parameters: Sequence[Node]) -> range:
        holder = parameters[0].parent if parameters else None
        count = sum(max(1, len(one.children_by_field_name("name"))) for one in parameters)
        text = self.file.text(holder)
        if _VARIADIC.search(text):
            return range(0 if "=" in text else count - 1, ANY_NUMBER.stop)
        return range(max(count - text.count("="), 0), count + 1)

    def _parameter(self, parameter: Node) -> Expression:
        return self._value_of_type(parameter, "type @user_type|nullable_type|function_type") or UNKNOWN

    def _extended(self, function: Node) -> Expression | None:
        return self._value_of_type(function, self.syntax.functions[function.type].receiver)

    def _value_of_type(self, node: Node, selector: Selector) -> Expression | None:
        return Instance(self.read(written)) if (written := first(node, selector)) else None

    def _referent(self, name: Node) -> Expression:
        syntax, word = self.syntax, self.file.text(name).removeprefix("r#")
        whole, call = self.around(name)
        count = len(select(call, syntax.calls[call.type].arguments)) if call and syntax.has_overloads else None
        is_called = call is not None or self.file.data.startswith(b"(", name.end_byte)
        wanted = Wanted(syntax.kinds(name, syntax.is_type(name) or syntax.is_type(whole), is_called), count)
        node = name
        while (parent := node.parent) and parent.type in syntax.wrappers and node != whole:
            node = parent
        access = syntax.accesses.get(parent.type) if parent else None
        receiver = first(node, access.receiver) if parent and access and node in select(parent, access.name) else None
        if receiver is None:
            return self.name(word, name, wanted)
        extension = syntax.extension_name(word)
        outer = Name(self.file.path, extension, name.start_byte, wanted) if extension else None
        if outer and extension == word:
            outer.receivers = self.receivers(name)
        return MemberOf(self.read(receiver), word, wanted, outer)

    def _reaching(self, declarations: list[Declaration], place: Node) -> list[Declaration]:
        """Return those declarations of one variable that may have given it its value at a place."""
        if len(declarations) < 2:
            return declarations
        found: list[Declaration] = []
        for one in reversed(declarations):
            value = one.binder.child_by_field_name("right") or one.binder.child_by_field_name("value") or one.name
            if value.end_byte > place.start_byte:
                continue
            found.append(one)
            block = one.binder.child_by_field_name("body") or ancestor(one.binder, _BLOCKS)
            if not block or block.end_byte >= place.end_byte:
                break
        is_typed = self.names.binders.get("assignment") and (one for one in declarations if _has_annotation(one))
        return [*found, *(one for one in is_typed or () if one not in found)] or declarations

    def _narrowed(self, node: Node, meaning: Expression) -> Expression:
        if not self.syntax.narrowings:
            return meaning
        within, subject = self.declarations.outermost_function(node), self.file.data[node.start_byte : node.end_byte]
        if (tests := self._narrowings.get((within, subject))) is None:
            found = (test for test in self.syntax.narrowings(self, within, subject) if test.subject == subject)
            tests = self._narrowings[within, subject] = sorted(found, key=lambda test: test.start)
        for test in tests:
            if test.start <= node.start_byte < test.end:
                meaning = test.narrow(meaning)
        return meaning

    @cached_property
    def _receiver_holders(self) -> set[str]:
        return {*self.syntax.functions, *self.syntax.structures}

    def _structure(self, node: Node) -> Structure:
        syntax = self.syntax.structures[node.type]
        extended = first(node, syntax.extends)
        name = self.type_name(extended) if extended else self.file.text(self._name_of(node))
        bases = self.parts(node, syntax.bases)
        if syntax.kind == "literal":
            bases = [*(TypeOf(base) for base in bases), TypeOf(Deferred(partial(self.syntax.expected, self, node)))]
        return Structure(
            "interface" if self.syntax.is_interface(node) else syntax.kind,
            self.file.path,
            name,
            partial(self._members, node),
            bases,
            list(dict.fromkeys(self.word_in(one) for one in select(node, syntax.variables))),
            self.read(extended) if extended else None,
            self.syntax.constructor or name,
            partial(self._member_names, node),
            is_local=syntax.kind == "class" and self.declarations.outermost_function(node) != self.file.root,
        )

    def type_name(self, written: Node) -> str:
        """Return the last word of a written type, before its type arguments."""
        return "".join(re.findall(r"\w+", re.split(r"[<\[]", self.file.text(written))[0])[-1:])

    def _name_of(self, node: Node) -> Node | None:
        """Return the identifier that a node declares, if it declares just that."""
        field = self.names.binders.get(node.type)
        candidates = select(node, field) if field and node.type not in _UNNAMED else ()
        return next((one for one in candidates if one.type.endswith(NAME_ENDINGS)), None)

    def _members(self, node: Node, word: str) -> list[Symbol]:
        found = [one for one in self.declarations.of(word) if one.owner == node]
        if word == CALLED and self.syntax.has_single_method_types and self.structure(node).kind == "interface":
            methods = [
                one for name in self._member_names(node) for one in self.declarations.of(name) if one.owner == node
            ]
            abstract = [
                one for one in methods if one.binder.type in self.syntax.functions and not first(one.binder, "body")
            ]
            found = abstract if len(abstract) == 1 else []
        # Where a field is declared with its type, the assignments to it add nothing.
        typed = [one for one in found if self._is_typed(one)] if self.syntax.assigning_selves else ()
        return [self.symbol(one) for one in typed or found] or self.unnamed(node, word)

    def _member_names(self, node: Node) -> list[str]:
        names = (self._name_of(member) for member in select(node, "* body/* body/*/definition"))
        shorthands = select(node, "@shorthand_property_identifier")
        return [self.file.text(name) for name in (*names, *shorthands) if name]

    def _symbol(self, declaration: Declaration) -> Symbol:
        name, binder, owner = declaration.name, declaration.binder, declaration.owner
        word, kind = self.file.text(name).removeprefix("r#"), self._kind(declaration)
        is_nameable = owner is not None or declaration.scope is None
        return Symbol(
            self.file.path,
            word,
            name.start_byte,
            kind,
            Deferred(partial(self._meaning, declaration)),
            line(name),
            last_line(name if declaration.is_parameter else binder),
            self._chain(owner if declaration.is_assigned or declaration.is_parameter else name, word)
            if is_nameable
            else (),
            self.structure(owner) if owner else None,
            owner is not None and kind in ("value", "component", "function") and self.syntax.is_virtual(binder),
            declaration.is_assigned and not self._is_typed(declaration),
            self._is_typed(declaration),
        )

    def _is_typed(self, declaration: Declaration) -> bool:
        is_field = declaration.binder.type.endswith("_definition") or declaration.is_parameter
        return is_field or _has_annotation(declaration)

    def _chain(self, node: Node | None, word: str) -> tuple[str, ...]:
        """Return a word after the names of the declarations around a node, or nothing if one of those is a function."""
        chain = [word]
        binder = node.parent if node and not node.named_child_count else None
        while node:
            is_own_name = node == binder
            if node.type in self.syntax.functions and not is_own_name:
                return ()
            if node.type in self.syntax.structures and self.syntax.structures[node.type].kind == "addition":
                chain.append(self.structure(node).name)
            elif not is_own_name and (name := self._name_of(node)):
                chain.append(self.file.text(name))
            node = node.parent
        return tuple(reversed(chain))

    def _is_own_name(self, declaration: Declaration) -> bool:
        binder = declaration.binder
        is_parameter = declaration.is_parameter or declaration.name in select(binder, "parameter parameters")
        return not is_parameter and declaration.name.parent == binder and binder.type not in _UNNAMED

    def _kind(self, declaration: Declaration) -> SymbolKind:
        binder, syntax = declaration.binder, self.syntax
        if binder.type.startswith(("type_param", "mapped_type", "infer_type")):
            return "type"
        if declaration.is_parameter and declaration.owner:
            return "component"
        if not self._is_own_name(declaration):
            return "value"
        if binder.type in syntax.functions:
            is_constructor = "constructor" in binder.type or self.file.text(declaration.name) == syntax.constructor
            if binder.type == "delegate_declaration":
                return "class"
            return "constructor" if is_constructor else "value" if syntax.is_getter(binder) else "function"
        if binder.type not in syntax.structures:
            return "value"
        is_type_only = syntax.structures[binder.type].kind in ("alias", "interface") and self.names.has_type_only_names
        return "type" if is_type_only else "class"

    def _meaning(self, declaration: Declaration) -> Expression:
        name, binder, syntax = declaration.name, declaration.binder, self.syntax
        kind = self._kind(declaration)
        if declaration.is_assigned:
            return self.context(name.parent)
        if kind == "type" and binder.type not in syntax.structures:
            bounds = self.context(name)
            return Variable(self.file.text(name), bounds)
        if kind not in ("value", "component"):
            return self.read(binder)
        if binder.type in syntax.functions and self._is_own_name(declaration) and syntax.is_getter(binder):
            has_result = self.declared_result(binder) or next(self.statements(binder, "return"), None)
            return CallOf(self.read(binder)) if has_result or not syntax.constructor else NOTHING
        return self.context(name)


def _has_annotation(declaration: Declaration) -> bool:
    return any(node and node.child_by_field_name("type") for node in (declaration.binder, declaration.name.parent))


def _is_remark(node: Node) -> bool:
    return node.is_extra or node.type in ("modifiers", "annotation", "attribute_list", "decorator", "lifetime")
