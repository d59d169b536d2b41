"""Works out what an expression is, and so which declaration a name or a member means. It knows no language."""

from collections.abc import Iterator

from ..expressions import (
    EVERY_TYPE,
    RECEIVER,
    SELF,
    TYPES,
    UNKNOWN,
    Argument,
    CallOf,
    Deferred,
    Either,
    Expression,
    FirstKnown,
    Function,
    Generic,
    Having,
    Instance,
    Keyword,
    Kinds,
    MemberOf,
    MemberOrSelf,
    ModuleAt,
    Name,
    Outside,
    Parameter,
    Structure,
    Super,
    Symbol,
    TypeOf,
    UnknownValue,
    Variable,
    Wanted,
    undeferred,
)
from .calls import CallResolver
from .files import SourceFiles
from .lookup import NameLookup
from .values import (
    UNKNOWN_VALUES,
    Match,
    TypeArguments,
    TypedValue,
    Values,
    at_level,
    is_known,
    substituted,
    united,
    with_arguments,
)

_DEEPEST = 24
"""How far bases, aliases and bounds are followed. In broken code they may form a cycle."""
_ANYTHING = Match(UNKNOWN)
_FOREIGN = Either((UNKNOWN,))
"""A member that is surely not the repository's, though its value may be."""
_CONSTRUCTOR = Wanted(frozenset(("constructor",)))
_ANY = Wanted()


class Resolver:
    """Serves one search, in the language of one file. It remembers what it works out, so threads do not share it."""

    def __init__(self, files: SourceFiles, path: str, gone: Symbol | None = None) -> None:
        """`gone` is a definition that a change removed. It is taken to be there, so that its uses still lead to it."""
        self.lookup = NameLookup(files, self._targets_in, gone)
        self._gone = gone
        self._is_static = files.scoping(path).has_static_types
        self._calls = CallResolver(self, is_static=self._is_static)
        self._library = self.lookup.names(path).library
        self._values: dict[Expression, Values] = {}
        self._matches: dict[Expression, list[Match]] = {}
        self._parts: dict[tuple[Structure, str], list[Structure]] = {}
        self._lineages: dict[TypedValue, list[TypedValue]] = {}
        self._members: dict[tuple[TypedValue, str, Wanted], list[Match]] = {}

    def matches(self, expression: Expression) -> list[Match]:
        """Return all that a name, a member or a keyword may lead to."""
        try:
            return self._matches_of(undeferred(expression))
        except RecursionError:
            return [_ANYTHING]

    def values(self, expression: Expression) -> Values:
        expression = undeferred(expression)
        if (known := self._values.get(expression)) is not None:
            return known
        # A chain is worked out from its start, so that its length is not limited by the stack.
        chain = [expression]
        while isinstance(last := chain[-1], MemberOf | CallOf | MemberOrSelf) and not self._is_dotted_name(last):
            if (inner := undeferred(last.of)) in self._values or inner in chain:
                break
            chain.append(inner)
        for link in reversed(chain):
            if link not in self._values:
                # What is defined by itself, as in `x = x.next`, adds nothing.
                self._values[link] = ()
                self._values[link] = self._evaluate(link)
        return self._values[expression]

    def members(self, value: TypedValue, name: str, wanted: Wanted = _ANY) -> list[Match]:
        """Return a value's own or inherited members of one name."""
        found = self._inherited(value, name, wanted, 0)
        if wanted.arguments is not None and not found:
            found = self._inherited(value, name, Wanted(wanted.kinds), 0)
        this = ((SELF, (at_level(value, 0),)),)
        # Where types are static, a method that is named after its type, as in `Eater::feed`, still dispatches.
        receiver = (
            at_level(value, 0) if self._is_static or not value.level or isinstance(value.shape, Variable) else None
        )
        return [Match(match.target, (*this, *match.arguments), receiver) for match in found]

    def constructors(self, value: TypedValue) -> list[Match]:
        """Return the members that run when a type is called."""
        own = next((one.shape for one in self.lineage(value) if isinstance(one.shape, Structure)), None)
        return self.members(value, own.constructor, _CONSTRUCTOR) if own and own.constructor else []

    def constructed_by(self, callee: Expression) -> list[Match]:
        """Return the constructors that a call runs. The callee is a type, or a word such as `super`."""
        is_keyword = not isinstance(undeferred(callee), Name | MemberOf)
        try:
            types = [value for value in self.values(callee) if value.level or is_keyword]
        except RecursionError:
            return []
        return [match for value in types for match in self.constructors(value) if _is_declared(match)]

    def lineage(self, value: TypedValue) -> list[TypedValue]:
        """Return a value, and then the same as each of its bases, the nearest first."""
        if value not in self._lineages:
            self._lineages[value] = lineage = [value]
            seen = {value.shape}
            for one in lineage:
                for base in (base for group in self._bases(one) for base in group if base.shape not in seen):
                    seen.add(base.shape)
                    lineage.append(base)
        return self._lineages[value]

    def ancestors(self, structure: Structure) -> list[Structure]:
        """Return a type's bases, the nearest first. Unlike `lineage`, it spares working out their type arguments."""
        found = [structure]
        for one in found:
            for base in (undeferred(base) for part in self.parts(one, "") for base in part.bases):
                values = self.values(base.of if isinstance(base, Generic) else base)
                if not all(_is_plain_type(value.shape) for value in values):
                    # What an alias or a mixin stands for may depend on its arguments.
                    values = [above for value in self.instances(self.values(base)) for above in self.lineage(value)]
                for value in values:
                    if isinstance(value.shape, Structure) and value.shape not in found:
                        found.append(value.shape)
        return found[1:]

    def parts(self, structure: Structure, member: str) -> list[Structure]:
        """Return a type, and the blocks elsewhere that may give it a member, or bases if `member` is empty."""
        key = (structure, member)
        if key not in self._parts:
            self._parts[key] = [structure]
            self._parts[key] = [structure] + [
                added
                for added in self.lookup.additions(structure, member)
                if added is not structure
                and added.extends
                and (
                    added.kind != "addition"
                    or any(one.shape is structure for one in self.instances(self.values(added.extends)))
                )
            ]
        return self._parts[key]

    def instances(self, types: Values, depth: int = 0) -> Values:
        """Return the instances of some types. Aliases are replaced by what they stand for."""
        found: list[TypedValue] = []
        for value in types:
            if not (isinstance(value.shape, Structure) and value.shape.kind == "alias"):
                found.append(at_level(value, value.level - 1))
            elif depth < _DEEPEST:
                meant = (one for base in value.shape.bases for one in self.values(base))
                for one in self.instances(substituted(tuple(meant), value.arguments), depth + 1):
                    found.append(at_level(one, one.level + value.level - 1))
        return united(found)

    def _evaluate(self, expression: Expression) -> Values:
        match expression:
            case Name() | MemberOf() | Keyword():
                matches = self._matches_of(expression)
                return united(one for match in matches for one in self.value_of(match))
            case Symbol():
                return self.values(expression.meaning)
            case CallOf():
                return united(
                    one for callee in self.values(expression.of) for one in self._calls.result(callee, expression)
                )
            case Instance():
                return self.instances(self.values(expression.of))
            case TypeOf():
                return united(at_level(value, value.level + 1) for value in self.values(expression.of))
            case Generic():
                return united(self._applied(expression)) if expression.arguments else self.values(expression.of)
            case Either():
                return united(value for option in expression.options for value in self.values(option))
            case FirstKnown():
                return next(filter(is_known, map(self.values, expression.options)), UNKNOWN_VALUES)
            case MemberOrSelf():
                return united(one for value in self.values(expression.of) for one in self._inside(value, expression))
            case Having():
                values = united(one for value in self.values(expression.of) for one in self._choices(value))
                return tuple(value for value in values if self._may_have(value, expression)) or values
            case Super():
                return united(base for group in self._bases(TypedValue(expression.structure, 0)) for base in group)
            case Argument():
                return united(self._calls.expected(expression))
            case Parameter():
                functions = (
                    function for value in self.values(expression.of) for function in self._calls.functions(value)
                )
                found = united(
                    one for function in functions for one in self._calls.parameter(function, expression.position)
                )
                return found if found or expression.position == RECEIVER else UNKNOWN_VALUES
            case Deferred():
                return self.values(expression)
            case _:
                return (TypedValue(expression),)

    def value_of(self, match: Match) -> Values:
        return substituted(self.values(match.target), match.arguments)

    def _matches_of(self, expression: Expression) -> list[Match]:
        if expression not in self._matches:
            self._matches[expression] = []
            match expression:
                case Name():
                    found = self._named(expression)
                case MemberOf():
                    found = self._accessed(expression)
                case Keyword():
                    found = self._fields_for(expression)
                case FirstKnown():
                    options = (self._matches_of(undeferred(option)) for option in expression.options)
                    found = next((one for one in options if any(map(_is_declared, one))), [_ANYTHING])
                case _:
                    found = [Match(expression)]
            self._matches[expression] = found
        return self._matches[expression]

    def _named(self, name: Name) -> list[Match]:
        path, word, lookup = name.path, name.word, self.lookup
        if name.local and all(one.start < name.local_start for one in lookup.bindings_for(path, (word,), name.offset)):
            return [Match(symbol) for symbol in name.local]
        may_be_member = False
        for receiver in name.receivers:
            found = [match for value in self.values(receiver) for match in self.members(value, word, name.wanted)]
            if declared := list(filter(_is_declared, found)):
                return declared
            may_be_member |= any(match.target in (UNKNOWN, _FOREIGN) for match in found)
        if targets := lookup.in_file(path, word, name.offset, name.wanted.kinds):
            return self._by_arity([Match(target) for target in targets], name.wanted)
        if word in self._library:
            return [Match(self._library[word])]
        if name.receivers and (common := self._of_every_type(word, self.values(name.receivers[0]))):
            return common
        is_outside = name.wanted.kinds == TYPES or (word[:1].isupper() and not may_be_member)
        return [Match(Outside(word)) if is_outside and self._is_static else _ANYTHING]

    def _accessed(self, member: MemberOf) -> list[Match]:
        if imported := self._imported_whole(member):
            return [Match(target) for target in imported]
        of, name, wanted = undeferred(member.of), member.name, member.wanted
        if isinstance(of, Super):
            this = ((SELF, self.values(of.this)),)
            inherited = self._from_bases(TypedValue(of.structure, 0), name, wanted, 0)
            return [Match(match.target, (*this, *match.arguments)) for match in inherited] or [_ANYTHING]
        receivers = self.values(of)
        found = [_as_inherited(match, value) for value in receivers for match in self.members(value, name, wanted)]
        if any(map(_is_declared, found)):
            return found
        if member.extension and (extensions := self._extensions(member.extension, receivers)):
            return extensions
        if common := self._of_every_type(name, receivers):
            return [*common, *(match for match in found if match.target is UNKNOWN)]
        # A member that a value lacks shows that its type is not quite known. A type that is named outright is.
        is_named = receivers and all(value.level and isinstance(value.shape, Structure) for value in receivers)
        return found or [Match(_FOREIGN) if is_named else _ANYTHING]

    def _of_every_type(self, name: str, receivers: Values) -> list[Match]:
        every = self._library.get(EVERY_TYPE)
        symbols = every.members(name) if isinstance(every, Structure) and is_known(receivers) else ()
        return [Match(symbol, ((SELF, receivers),)) for symbol in symbols]

    def _dotted_name(self, member: MemberOf) -> tuple[Name, tuple[str, ...]] | None:
        """Return the start and the words of a chain such as `a.b.c`, unless it starts at a local name."""
        words, link = [member.name], undeferred(member.of)
        while isinstance(link, MemberOf) and len(words) < _DEEPEST:
            words.append(link.name)
            link = undeferred(link.of)
        return (link, (link.word, *reversed(words))) if isinstance(link, Name) and not link.local else None

    def _is_dotted_name(self, expression: Expression) -> bool:
        return isinstance(expression, MemberOf) and self._dotted_name(expression) is not None

    def _imported_whole(self, member: MemberOf) -> list[Expression]:
        """Return what an import binds to a whole chain, as `import a.b` does."""
        if not (dotted := self._dotted_name(member)):
            return []
        start, chain = dotted
        bindings = self.lookup.bindings_for(start.path, chain, start.offset)
        return self.lookup.taken_by(start.path, bindings, member.wanted.kinds)

    def _extensions(self, name: Name, receivers: Values) -> list[Match]:
        """Return the extension functions in sight that fit a receiver, or all of them if its type is unknown."""
        shapes = {one.shape for value in receivers for one in self.lineage(value)}
        fitting: list[Match] = []
        possible: list[Match] = []
        for match in self._matches_of(name):
            if not (isinstance(match.target, Symbol) and (extended := _extended_by(match.target))):
                continue
            inferred: dict[str, Values] = {}
            self._calls.infer(self.values(extended), receivers, inferred, 0)
            bound = Match(match.target, (*match.arguments, *inferred.items()))
            wanted = [value.shape for value in self.values(extended)]
            if any(shape in shapes or isinstance(shape, Variable) for shape in wanted):
                fitting.append(bound)
            elif not all(isinstance(shape, Structure) and shape.path for shape in (*wanted, *shapes)):
                possible.append(bound)
        return fitting or (possible if is_known(receivers) else [*possible, _ANYTHING] if possible else [])

    def _fields_for(self, keyword: Keyword) -> list[Match]:
        types = (value for value in self.values(keyword.of) if value.level == 1)
        plain = (value for value in types if not any(map(_is_declared, self.constructors(value))))
        return [match for value in plain for match in self.members(value, keyword.name) if _is_declared(match)]

    def _targets_in(self, outer: Expression, name: str, kinds: Kinds) -> list[Expression]:
        matches = (match for value in self.values(outer) for match in self.members(value, name, Wanted(kinds)))
        return [match.target for match in matches if _is_declared(match)]

    def _inherited(self, value: TypedValue, name: str, wanted: Wanted, depth: int) -> list[Match]:
        key = (value, name, wanted)
        if key not in self._members:
            self._members[key] = []
            self._members[key] = self._find_members(value, name, wanted, depth) if depth < _DEEPEST else [_ANYTHING]
        return self._members[key]

    def _find_members(self, value: TypedValue, name: str, wanted: Wanted, depth: int) -> list[Match]:
        shape = value.shape
        if isinstance(shape, ModuleAt):
            return [Match(target) for target in self.lookup.in_module(shape.place, name, wanted.kinds)]
        if isinstance(shape, Outside):
            if value.level:
                return [Match(self._library.get(name) or Outside(name))]
            return [Match(Outside() if self._is_static and not value.arguments else _FOREIGN)]
        if isinstance(shape, UnknownValue | Function):
            return [_ANYTHING]
        if isinstance(shape, Structure) and name in shape.omitted:
            return []
        is_gone = self._gone and isinstance(shape, Structure) and self._gone.chain[-2:] == (shape.name, name)
        if self._gone and is_gone and (wanted.kinds != TYPES or self._gone.kind == "class"):
            return [Match(self._gone)]
        own: list[Match] = []
        for part in self.parts(shape, name) if isinstance(shape, Structure) else ():
            symbols = [symbol for symbol in part.members(name) if symbol.kind in wanted.kinds]
            if self._is_static and len(symbols) > 1:
                # A property and a method may share a name.
                is_called = wanted.arguments is not None
                symbols = [one for one in symbols if (one.kind == "function") == is_called] or symbols
            arguments = self._arguments_of_part(part, value) if symbols else ()
            own += (Match(symbol, arguments) for symbol in symbols if _takes(symbol, wanted))
        if own and isinstance(shape, Structure) and shape.kind == "literal":
            # What is spread into a literal may replace its own entries.
            spread = (one for group in list(self._bases(value))[:-1] for one in group) if len(shape.bases) > 1 else ()
            return [
                *own,
                *(
                    match
                    for one in spread
                    for match in self._inherited(one, name, wanted, depth + 1)
                    if _is_declared(match)
                ),
            ]
        if own and not all(isinstance(match.target, Symbol) and match.target.is_assigned for match in own):
            return own
        inherited = self._from_bases(value, name, wanted, depth)
        if own:
            return [*own, *(one for one in inherited if isinstance(one.target, Symbol) and one.target.is_typed)]
        if isinstance(shape, Structure) and not shape.path and (value.level or not inherited):
            return list(filter(_is_declared, inherited)) or [Match(_FOREIGN)]
        return inherited

    def _from_bases(self, value: TypedValue, name: str, wanted: Wanted, depth: int) -> list[Match]:
        """Return the members of the first base that has any, unless a later base overrides them."""
        groups = [
            [match for base in group for match in self._inherited(base, name, wanted, depth + 1)]
            for group in self._bases(value)
        ]
        declaring = [group for group in groups if any(map(_is_declared, group))]
        if len(declaring) < 2:
            return declaring[0] if declaring else [match for group in groups for match in group]
        if isinstance(value.shape, Structure) and value.shape.kind == "anonymous":
            return [match for group in declaring for match in group]
        owners = [next(filter(None, map(_owner, group)), None) for group in declaring]
        hidden = {base.shape for owner in owners if owner for base in self.lineage(TypedValue(owner, 0))[1:]}
        return next(
            (group for group, owner in zip(declaring, owners, strict=True) if owner not in hidden), declaring[0]
        )

    def _bases(self, value: TypedValue) -> Iterator[Values]:
        """Yield a value as each of its direct bases, or as the bound of a type parameter."""
        shape = value.shape
        if isinstance(shape, Variable):
            yield self.instances(self.values(shape.bound)) or UNKNOWN_VALUES
        if isinstance(shape, Structure) and shape.kind == "lookup" and (found := self._looked_up(shape, value)):
            yield found
            return
        for part in self.parts(shape, "") if isinstance(shape, Structure) else ():
            for base in part.bases:
                yield self.instances(substituted(self.values(base), self._arguments_of_part(part, value)))

    def _looked_up(self, lookup: Structure, value: TypedValue) -> Values:
        owners, keys = (dict(value.arguments).get(name, ()) for name in lookup.variables)
        names = [key.shape.name for key in keys if isinstance(key.shape, Outside) and key.shape.is_constant]
        matches = (match for owner in owners for name in names for match in self.members(owner, name))
        return united(one for match in matches for one in self.value_of(match))

    def _arguments_of_part(self, part: Structure, value: TypedValue) -> TypeArguments:
        """Return a value's type arguments under the names that an addition to its type gives them."""
        if part is value.shape or not (part.extends and value.arguments):
            return value.arguments
        inferred: dict[str, Values] = {}
        self._calls.infer(self.instances(self.values(part.extends)), (at_level(value, 0),), inferred, 0)
        return (*inferred.items(), *value.arguments)

    def _by_arity(self, matches: list[Match], wanted: Wanted) -> list[Match]:
        return [one for one in matches if not isinstance(one.target, Symbol) or _takes(one.target, wanted)] or matches

    def _applied(self, generic: Generic) -> Iterator[TypedValue]:
        for value in self.values(generic.of):
            shape = value.shape
            if isinstance(shape, Structure | Function | Outside) and value.level:
                names = ("",) if isinstance(shape, Outside) else shape.variables
                given = (self.instances(self.values(argument)) for argument in generic.arguments)
                yield with_arguments(value, (*zip(names, given, strict=False), *value.arguments))
            else:
                yield UNKNOWN_VALUES[0]

    def _inside(self, value: TypedValue, unwrapped: MemberOrSelf) -> Values:
        found = list(filter(_is_declared, self.members(value, unwrapped.name)))
        return united(one for match in found for one in self.value_of(match)) if found else (value,)

    def _choices(self, value: TypedValue) -> Values:
        """Return the types that a bound or an intersection leaves to choose from, or else the value itself."""
        shape = value.shape
        is_open = isinstance(shape, Variable) or (
            isinstance(shape, Structure) and shape.kind in ("anonymous", "lookup") and not shape.omitted
        )
        groups = list(self._bases(value)) if is_open else []
        return united(one for group in groups for one in group) if any(len(group) > 1 for group in groups) else (value,)

    def _may_have(self, value: TypedValue, test: Having) -> bool:
        constants = {one.shape for one in self.values(test.constant)}

        def fits(match: Match) -> bool:
            own = {one.shape for one in self.value_of(match)}
            if not (own and constants and all(isinstance(one, Outside) and one.is_constant for one in own | constants)):
                return True
            return not own.isdisjoint(constants) if test.is_equal else len(own | constants) > 1

        # A value of several types at once must fit in each of them.
        is_intersection = isinstance(value.shape, Structure) and value.shape.kind == "anonymous"
        return (all if is_intersection else any)([fits(match) for match in self.members(value, test.name)] or [True])


def _is_declared(match: Match) -> bool:
    return isinstance(match.target, Symbol | ModuleAt)


def _as_inherited(match: Match, receiver: TypedValue) -> Match:
    """Forget the value of a member that a type of the repository seems to have from a library.

    A macro or an annotation may have made the member instead, and then it can give any type.
    """
    is_seeming = isinstance(match.target, Outside) and isinstance(receiver.shape, Structure | Variable)
    return match._replace(target=_FOREIGN) if is_seeming else match


def _is_plain_type(shape: Expression) -> bool:
    return isinstance(shape, Structure) and shape.kind in ("class", "interface") and not shape.is_local


def _owner(match: Match) -> Structure | None:
    return match.target.owner if isinstance(match.target, Symbol) else None


def _takes(symbol: Symbol, wanted: Wanted) -> bool:
    if wanted.arguments is None or symbol.kind != "function":
        return True
    function = undeferred(symbol.meaning)
    return not isinstance(function, Function) or wanted.arguments in function.arities


def _extended_by(symbol: Symbol) -> Expression | None:
    """Return the value that an extension function or property is called on."""
    meaning = undeferred(symbol.meaning)
    function = undeferred(meaning.of) if isinstance(meaning, CallOf) else meaning
    return function.receiver if isinstance(function, Function) else None
