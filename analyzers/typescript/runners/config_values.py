"""What a runner's config exports, as far as its literals say. It is a program, and is never run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ....core.documents.settings import parse_settings
from ....core.errors import Unreadable
from ....core.repository import paths
from ...interface import LinkedProject
from ...parsing import parse, text
from ...shapes import RawTable, items, table

COMPUTED = object()
"""Stands for a value, or for entries of a list, that only running the config would give."""
OTHER_KEYS = "..."
"""The key of a table that may have more keys than can be read."""

_PLAIN_CALLS = re.compile(r"(?:\w+\.)?(?:define\w*|freeze)")
_DEFAULTS = re.compile(r"(?:configDefaults|defaults)\.(\w+)|default(Exclude|Include)")
_INNER = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_EXTENSIONS = ("", ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".json")
_MOST_FILES, _MOST_STEPS = 4, 20_000


class Regex(NamedTuple):
    """A regular expression, as JavaScript writes it."""

    source: str
    flags: str = ""


class RunnerDefault(NamedTuple):
    """The runner's own default for the key under which it stands."""


def read_config(project: LinkedProject, path: str, depth: int = 0) -> object:
    """Return the content of a config in JSON or YAML, or the default export of one in code."""
    extension = paths.extension(path)
    try:
        if path not in project.tree.files or depth > _MOST_FILES:
            return COMPUTED
        if extension in (".json", ".jsonc", ".yml", ".yaml", ""):
            syntax = "yaml" if extension in (".yml", ".yaml") else "json with comments"
            return parse_settings(project.text(path), syntax).value
        return _Module(project, path, depth).exported()
    except (Unreadable, RecursionError):
        return COMPUTED


def as_table(value: object) -> RawTable:
    """Return a config as a table. One that is no table could have any key."""
    return table(value) if table(value) is value else {OTHER_KEYS: COMPUTED}


def merged(base: RawTable, other: RawTable) -> RawTable:
    """Merge two configs as Vite does: tables key by key, and lists one after the other."""
    whole = base | other
    for key in base.keys() & other.keys():
        if isinstance(base[key], dict) and isinstance(other[key], dict):
            whole[key] = merged(table(base, key), table(other, key))
        elif isinstance(base[key], list):
            whole[key] = [*items(base[key]), *items(other[key])]
    return whole


class _Module:
    def __init__(self, project: LinkedProject, path: str, depth: int) -> None:
        self._project, self._path, self._depth = project, path, depth
        self._data = project.text(path).encode()
        self._root = parse("typescript", self._data)
        self._steps = 0
        self._constants: dict[str, Node] = {}
        self._imports: dict[str, str] = {}
        self._declare(self._root)

    def exported(self) -> object:
        for statement in self._root.named_children:
            if statement.type == "export_statement" and any(child.type == "default" for child in statement.children):
                return self._value(statement.child_by_field_name("value") or statement.named_children[-1])
            if re.match(r"export\s*\{\s*default\s*\}", text(statement, self._data)):
                return self._imported(self._field(statement, "source")[1:-1])
            inner = statement.named_children[0] if statement.type == "expression_statement" else statement
            if inner.type == "assignment_expression" and self._field(inner, "left") == "module.exports":
                return self._value(inner.child_by_field_name("right"))
        return COMPUTED

    def _declare(self, block: Node) -> None:
        for statement in block.named_children:
            is_import = statement.type == "import_statement"
            if default := is_import and re.match(r"import\s+([\w$]+)\s*(?:,|from\b)", text(statement, self._data)):
                self._imports[default[1]] = self._field(statement, "source")[1:-1]
            for declarator in (statement.child_by_field_name("declaration") or statement).named_children:
                if declarator.type == "variable_declarator" and (value := declarator.child_by_field_name("value")):
                    self._constants[self._field(declarator, "name")] = value

    def _field(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return text(child, self._data) if child else ""

    def _value(self, node: Node | None) -> object:
        self._steps += 1
        if node is None or self._steps > _MOST_STEPS:
            return COMPUTED
        kind, written = node.type, text(node, self._data)
        if kind == "string" or (kind == "template_string" and "${" not in written):
            return re.sub(r"\\(.)", r"\1", written[1:-1])
        if kind == "regex":
            return Regex(self._field(node, "pattern"), self._field(node, "flags"))
        if kind in ("true", "false"):
            return kind == "true"
        if kind == "array":
            return list(self._entries(node))
        if kind == "object":
            return self._table(node)
        if kind in _INNER:
            return self._value(node.named_children[0])
        if kind in _FUNCTIONS:
            return self._returned(node.child_by_field_name("body"))
        if kind == "call_expression":
            return self._called(node)
        if _DEFAULTS.fullmatch(written):
            return [RunnerDefault()]
        return self._named(written) if kind in ("identifier", "shorthand_property_identifier") else COMPUTED

    def _named(self, name: str) -> object:
        if name == "__dirname":
            return paths.ROOT
        if name in self._imports:
            return self._imported(self._imports[name])
        value = self._value(self._constants.get(name))
        # What is changed after its declaration may hold more than the declaration says.
        changed = rf"(?<![\w$.]){re.escape(name)}(?:(?:\.\w++|\[[^]\n]*+\])++\s*+=(?!=)|(?:\.\w++)*?\.push\()"
        if re.search(changed.encode(), self._data):
            return [*items(value), COMPUTED] if not table(value) else table(value) | {OTHER_KEYS: COMPUTED}
        return value

    def _imported(self, spec: str) -> object:
        stem = paths.join(paths.parent(self._path), spec)
        files = (start + end for start in (stem, stem.removesuffix(".js")) for end in _EXTENSIONS)
        path = next(filter(self._project.tree.files.__contains__, files), None) if spec.startswith(".") else None
        return read_config(self._project, path, self._depth + 1) if path else COMPUTED

    def _entries(self, array: Node) -> Iterator[object]:
        for child in array.named_children:
            if child.type == "spread_element":
                yield from items(self._value(child.named_children[0]))
            elif child.type != "comment":
                yield self._value(child)

    def _table(self, node: Node) -> RawTable:
        entries: RawTable = {}
        for child in node.named_children:
            if child.type == "spread_element":
                entries |= as_table(self._value(child.named_children[0]))
            elif child.type == "pair":
                entries[self._field(child, "key").strip("'\"")] = self._value(child.child_by_field_name("value"))
            elif child.type == "shorthand_property_identifier":
                entries[text(child, self._data)] = self._value(child)
        return entries

    def _returned(self, body: Node | None) -> object:
        if body is None or body.type != "statement_block":
            return self._value(body)
        self._declare(body)
        returns = [child for child in body.named_children if child.type == "return_statement" and child.named_children]
        return self._value(returns[-1].named_children[0]) if returns else COMPUTED

    def _called(self, call: Node) -> object:
        name, given = self._field(call, "function"), call.child_by_field_name("arguments")
        arguments = list(self._entries(given)) if given else []
        texts = [argument for argument in arguments if isinstance(argument, str)]
        if name == "require" and texts:
            return self._imported(texts[0])
        if re.fullmatch(r"(?:path\.)?(?:join|resolve)", name) and texts and len(texts) == len(arguments):
            return paths.join(*texts)
        if name == "mergeConfig" and len(arguments) > 1:
            return merged(as_table(arguments[0]), as_table(arguments[1]))
        if _PLAIN_CALLS.fullmatch(name) and len(arguments) == 1:
            return arguments[0]
        # A framework's wrapper, such as Next.js's, adds to the config that it is given.
        tables = [table(argument) for argument in arguments if table(argument)]
        return tables[-1] | {OTHER_KEYS: COMPUTED} if tables else COMPUTED
