"""Which files a project's own pytest run collects. pytest applies few of these rules to a file that is named."""

import ast
import re
import shlex
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...core.code.tasks.options import read_options, word_set
from ...core.documents.shell import Word
from ...core.repository import paths
from ...core.repository.globs import Glob, matching
from ...core.repository.tree import Tree
from ..conditions import holds, names_in, read_condition
from ..shapes import RawTable, strings

_VALUED = word_set("--ignore --ignore-glob --deselect -m -k -p -o -c -W -r -n --ds")
_DEFAULT_NAMES = ("test_*.py", "*_test.py")
_DEFAULT_SKIPPED = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")
_IGNORE_LISTS = ("collect_ignore", "collect_ignore_glob")
_MARK = re.compile(r"\bmark\.(\w+)")


class PytestConfig:
    """The pytest section of one file, or with no `path` the defaults."""

    def __init__(self, tree: Tree, directory: str, path: str, section: RawTable) -> None:
        self.directory, self.path = directory, path
        options = read_options([Word(word, 0, 0) for word in _words(section.get("addopts"))], _VALUED)

        def values(*names: str) -> list[str]:
            return [word.text for word in options.values(names)]

        self._names = _words(section.get("python_files")) or _DEFAULT_NAMES
        self._skipped = _words(section["norecursedirs"]) if "norecursedirs" in section else _DEFAULT_SKIPPED
        self._ignored = {paths.join(directory, value) for value in values("--ignore", "--deselect")}
        self._ignored_globs = [paths.join(directory, value) for value in values("--ignore-glob")]
        self._markers = next(map(read_condition, values("-m")[-1:]), None)
        globs = (paths.join(directory, entry) for entry in _words(section.get("testpaths")))
        # pytest collects from the whole directory if none of the test paths exists.
        starts = {path for glob in globs for path in (matching(tree, glob) if glob != paths.ROOT else [glob])}
        self._starts = Glob("", frozenset(starts or [directory]))
        self.sets_up_django = options.has(["--ds"]) or "django_settings_module" in map(str.lower, section)

    def start_of(self, path: str) -> str | None:
        """Return the test path from which a file is collected, or None if it lies under none."""
        return paths.nearest(path, self._starts.matches)

    def is_test_name(self, path: str) -> bool:
        is_listed = path in self._starts.matches
        return is_listed or any(_matches(pattern, path) for pattern in self._names)

    def ignores(self, start: str, path: str) -> bool:
        """Tell whether collection from a directory stops before it comes to a file."""
        below = [step for step in paths.lineage(path) if not paths.holds(step, start)]
        return (
            not self._ignored.isdisjoint(below)
            or any(
                fnmatchcase(step, glob) for glob in self._ignored_globs for step in (*below, *map("/{}".format, below))
            )
            or any(_matches(pattern, folder) for pattern in self._skipped for folder in below[1:])
        )

    def deselects(self, text: str) -> bool:
        """Tell whether the `-m` of `addopts` leaves none of a file's tests."""
        markers = self._markers
        if markers is None or set(names_in(markers)).isdisjoint(_MARK.findall(text)):
            return False
        tests = list(_marks_of_tests(_statements(text), set()))
        return bool(tests) and not any(holds(markers, marks.__contains__) for marks in tests)


def _words(value: object) -> list[str]:
    """Return the entries of an option, which an INI file writes as a shell would."""
    if not isinstance(value, str):
        return strings(value)
    with suppress(ValueError):
        return shlex.split(value)
    return value.split()


def _matches(pattern: str, path: str) -> bool:
    """Match as pytest does: a pattern with no slash against the name, and any other against the end of the path."""
    return fnmatchcase(f"/{path}", f"*/{pattern}") if "/" in pattern else fnmatchcase(paths.name(path), pattern)


def _statements(text: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text).body
    return []


def _marks_of_tests(body: Sequence[ast.stmt], outer: set[str]) -> Iterator[set[str]]:
    """Yield the marks of each test in a module or a class."""

    def marks(*nodes: ast.AST) -> set[str]:
        return {mark for node in nodes for mark in _MARK.findall(ast.unparse(node))}

    assignments = (node for node in body if isinstance(node, ast.Assign))
    shared = outer | marks(*(node for node in assignments if ast.unparse(node.targets[0]) == "pytestmark"))
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _marks_of_tests(node.body, shared | marks(*node.decorator_list))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test"):
            # A mark among a decorator's arguments is one parameter's, and not the test's.
            yield shared | marks(*(getattr(decorator, "func", decorator) for decorator in node.decorator_list))


class IgnoredEntry(NamedTuple):
    """A path or a glob, from the root, that a conftest.py keeps out of collection."""

    pattern: str
    is_glob: bool
    is_conditional: bool

    def covers(self, path: str) -> bool:
        steps = paths.lineage(path)
        return any(fnmatchcase(step, self.pattern) if self.is_glob else step == self.pattern for step in steps)


class ConftestRules(NamedTuple):
    entries: Sequence[IgnoredEntry] = ()
    is_computed: bool = False
    """Whether it leaves out files that only running it would name."""


def read_conftest(directory: str, text: str) -> ConftestRules:
    if "collect_ignore" not in text and "pytest_ignore_collect" not in text:
        return ConftestRules()
    entries: list[IgnoredEntry] = []
    body = _statements(text)
    unread = 0 if body else 1
    for node in (node for statement in body for node in ast.walk(statement)):
        match node:
            case ast.Name(id=name) if name in _IGNORE_LISTS:
                unread += 1
            case ast.alias(name=name) if name in (*_IGNORE_LISTS, "pytest_ignore_collect"):
                unread += 1
            case ast.FunctionDef(name="pytest_ignore_collect"):
                unread += 1
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                | ast.AugAssign(target=ast.Name(id=name), op=ast.Add(), value=value)
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(id=name), "append" | "extend"), [value]))
            ) if name in _IGNORE_LISTS:
                with suppress(ValueError, TypeError):
                    written = (paths.join(directory, entry) for entry in strings(ast.literal_eval(value)))
                    entries += (IgnoredEntry(entry, name.endswith("glob"), node not in body) for entry in written)
                    unread -= 1
            case _:
                pass
    return ConftestRules(entries, unread > 0)
