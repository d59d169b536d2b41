"""Where a file declares a name, how far each declaration is visible, and which type it is a member of."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ..core.code.whole_words import word_starts
from .expression_syntax import ExpressionSyntax
from .name_syntax import ANY_FIELD, NameSyntax, ParsedFile, is_in_field, scope_in
from .selectors import ancestor, first, select

_NO_PATTERN = ("value", "right", "type", "key", "default_type", "condition", "returns")
"""The fields of a pattern that hold an expression or a type, and so declare nothing."""
_NAMED = (
    *("_definition", "_declaration", "_item", "_spec", "_signature", "_elem", "_variant", "_constant", "_object"),
    *("_entry", "_alias", "function_statement", "_module"),
)
NAME_ENDINGS = ("identifier", "identifier_pattern", "implicit_parameter")


class Declaration(NamedTuple):
    name: Node
    binder: Node
    scope: Node | None
    """Where the name can be written bare. It is None at the top level, and for most members."""
    start: int = 0
    """From where it is visible."""
    is_parameter: bool = False
    owner: Node | None = None
    """The type that it is a member of."""
    is_assigned: bool = False

    @property
    def is_top_level(self) -> bool:
        return self.scope is None and self.owner is None


class FileDeclarations:
    def __init__(self, file: ParsedFile, names: NameSyntax, syntax: ExpressionSyntax) -> None:
        self._file, self._names, self._syntax = file, names, syntax
        self._holders = {*names.binders, *names.patterns, *(syntax.accesses if syntax.assigning_selves else ())}
        self._inside = cache(self._find)

    def visible(self, word: str, place: Node) -> list[Declaration]:
        """Return the declarations of a word in the innermost scope, below the top level, that has any in sight."""
        # What the function itself declares hides all else, and then the rest of the file need not be searched.
        function = self.outermost_function(place)
        own = [one for one in self._inside(word, function) if one.scope and _holds(function, one.scope)]
        return self._innermost(own, place) or self._innermost(self.of(word), place)

    def outermost_function(self, node: Node) -> Node:
        """Return the outermost function around a node, or the root. Going down is cheap, and each step up is not."""
        holder = self._file.root
        while holder and holder != node and holder.type not in self._syntax.functions:
            holder = holder.child_with_descendant(node)
        return holder if holder and holder != node else self._file.root

    def of(self, word: str) -> list[Declaration]:
        return self._inside(word, self._file.root)

    def _innermost(self, declarations: list[Declaration], place: Node) -> list[Declaration]:
        offset, closed = place.start_byte, self._names.closed_scopes
        found = [
            (one.scope.start_byte, -one.scope.end_byte, one)
            for one in declarations
            if one.scope and one.start <= offset < one.scope.end_byte
            if one.scope.type not in closed or ancestor(place, self._names.scopes) == one.scope
        ]
        innermost = max((entry[:2] for entry in found), default=None)
        return [entry[2] for entry in found if entry[:2] == innermost]

    def at(self, name: Node) -> Declaration | None:
        """Return the declaration that an identifier makes, if it makes one."""
        parent = name.parent
        if not (parent and parent.type in self._holders and name.type.endswith(NAME_ENDINGS)):
            return None
        if parent.type in self._syntax.accesses and parent.type not in (*self._names.binders, *self._names.patterns):
            return self._assigned_field(name, parent)
        lineage = self._file.lineage(name.start_byte, name.end_byte)
        index = self._binder(lineage)
        return self._declaration(lineage, index) if index else None

    def members_outside_functions(self, part: str) -> Iterator[Declaration]:
        """Yield the members that a file declares by name, but for those inside calls, lists and functions.

        Only those are yielded whose names have some `part`, which may be empty.
        """
        syntax, stack, encoded = self._syntax, [self._file.root], part.encode()

        def has_part(node: Node) -> bool:
            return self._file.data.find(encoded, node.start_byte, node.end_byte) >= 0

        while stack:
            if not has_part(node := stack.pop()):
                continue
            if not node.named_child_count:
                if (declaration := self.at(node)) and declaration.owner:
                    yield declaration
            elif node.type in syntax.functions:
                stack += select(node, syntax.functions[node.type].parameters)[::-1]
                stack += select(node, "name")
            elif node.type not in syntax.calls and node.type not in ("array", "arguments", "list", "dictionary"):
                stack += node.named_children[::-1]
        for word in syntax.assigning_selves:
            for start in word_starts(self._file.data, word):
                receiver = self._file.root.descendant_for_byte_range(start, start + len(word))
                access = receiver and receiver.parent
                name = access and access.type in syntax.accesses and first(access, syntax.accesses[access.type].name)
                if name and has_part(name) and (declaration := self.at(name)):
                    yield declaration

    def _find(self, word: str, within: Node) -> list[Declaration]:
        """Return the declarations of a word, but for those that Python's `global` takes back in its function."""
        found: list[Declaration] = []
        outer: list[Node | None] = []
        for name in self._file.words(word, within):
            if declaration := self.at(name):
                found.append(declaration)
            elif (parent := name.parent) and parent.type in ("global_statement", "nonlocal_statement"):
                outer.append(ancestor(name, self._names.scopes))
        return [declaration for declaration in found if declaration.scope is None or declaration.scope not in outer]

    def _declaration(self, lineage: list[Node], index: int) -> Declaration:
        names, syntax = self._names, self._syntax
        name, binder = lineage[0], lineage[index]
        # A function's or a class's name belongs to the scope around it.
        is_own_name = index == 1 and binder.type.endswith(_NAMED)
        scope = scope_in(lineage[index + is_own_name :], names)
        is_parameter = any("parameter" in node.type for node in lineage[: index + 1])
        start = scope.start_byte if scope else 0
        body = scope.child_by_field_name("body") if scope else None
        if binder.type in names.sequential or (scope and scope.type in names.closed_scopes and not is_parameter):
            start = (binder.child_by_field_name("value") or binder.child_by_field_name("right") or binder).end_byte
        elif is_parameter and not any(node.type.startswith("type_param") for node in lineage):
            if body:
                start = name.end_byte if syntax.has_bare_members else body.start_byte
            elif not syntax.has_bare_members:
                # In `config *config.Map`, the type still means the package.
                start = (binder.parent or binder).end_byte
        declaration = Declaration(name, binder, scope, start, is_parameter)
        if binder.type == "infer_type":
            return declaration
        if is_parameter:
            owner = ancestor(binder, syntax.structures) if syntax.is_member_parameter(binder) else None
            return declaration._replace(owner=owner, scope=None if owner and owner == scope else scope)
        if is_own_name and binder.type in syntax.functions and binder.type in syntax.structures:
            return declaration._replace(owner=binder, scope=None)
        owner = (
            scope.parent if scope and not (scope.type in syntax.structures and syntax.is_structure(scope)) else scope
        )
        kind = syntax.structures[owner.type].kind if owner and owner.type in syntax.structures else None
        if (
            not (scope and kind)
            or (owner != scope and kind != "module" and not scope.type.endswith("_body"))
            or scope.type in syntax.functions
        ):
            return declaration
        is_bare = kind == "module" or scope.type in names.closed_scopes
        return declaration._replace(owner=owner, scope=scope if is_bare else None)

    def _assigned_field(self, name: Node, access: Node) -> Declaration | None:
        syntax = self._syntax
        receiver = first(name, syntax.accesses[access.type].receiver)
        if receiver == name or self._file.text(receiver) not in syntax.assigning_selves:
            return None
        target = access
        while (binder := target.parent) and binder.type in self._names.patterns:
            target = binder
        if not (binder and binder.type.startswith("assignment") and is_in_field(binder, "left", target)):
            return None
        owner = ancestor(binder, syntax.structures)
        is_class = owner and syntax.structures[owner.type].kind == "class"
        return Declaration(name, binder, None, owner=owner, is_assigned=True) if is_class else None

    def _binder(self, lineage: list[Node]) -> int:
        """Return the index of the node that declares the word, or 0 if none does."""
        names = self._names
        if names.is_constant_pattern(lineage):
            return 0
        for index, (child, node) in enumerate(pairwise(lineage), 1):
            name = names.binders.get(node.type)
            if name and name != ANY_FIELD and child in select(node, name):
                return index
            others = (other for other in _NO_PATTERN if (node.type, other) != ("pair_pattern", "value"))
            if any(is_in_field(node, other, child) for other in others):
                return 0
            if name == ANY_FIELD:
                return index
            if node.type not in names.patterns:
                return 0
        return 0


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
