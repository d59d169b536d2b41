"""Python, resolved as the interpreter would with the repository's projects installed."""

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

from ...core.code.conventions import Scoping
from ...core.code.definitions import Definition
from ...core.repository import paths
from ..comments import DOCSTRINGS
from ..interface import Analyzer, calls_from, is_not_private
from ..outline import signatures
from ..parsing import parse
from .extract import extract
from .notebooks import code_of
from .projects import packages, requirements, word_for
from .resolve import ImportResolver
from .scoping import SYNTAX
from .toolchain import TOOLCHAIN

# `test/` is left out below the top: django.test and its like are libraries.
_TEST = re.compile(r"^test/|(?:^|/)(?:tests/|(?:test_[^/]*|[^/]*_tests?|tests|conftest)\.pyi?$)")
_CONDITIONAL = (
    *("if_statement", "elif_clause", "else_clause"),
    *("try_statement", "except_clause", "finally_clause", "with_statement"),
)


def outline(path: str, data: bytes) -> list[Definition]:
    return [found for found in _definitions(path, data) if found.depth or _is_listed(found.signature)]


def _definitions(path: str, data: bytes, lines: Sequence[int] | None = None) -> list[Definition]:
    data = code_of(path, data)
    return signatures(
        parse("python", data),
        data,
        definitions=("function_definition", "type_alias_statement", "assignment"),
        containers=("class_definition",),
        wrappers=("decorated_definition", "block", "expression_statement", *_CONDITIONAL),
        lines=lines,
    )


def _is_listed(text: str) -> bool:
    """Tell whether an outline shows a top-level definition.

    At the top level, a plain variable says little: constants, aliases and annotated names stay.
    """
    word = text.partition(" ")[0]
    return word in ("def", "async", "class", "type", "__all__") or word.endswith(":") or word.lstrip("_")[:1].isupper()


def _is_accepted(data: bytes) -> bool:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        ast.parse(data)
        return True
    return False


def is_test(path: str) -> bool:
    return "test" in path and _TEST.search(path) is not None


ANALYZER = Analyzer(
    extract,
    lambda project: ImportResolver(project).resolve,
    is_test,
    outline,
    packages,
    requirements,
    word_for,
    complete_outline=_definitions,
    is_accepted=_is_accepted,
    test_call=calls_from(f"{__name__}.runners"),
    comments=DOCSTRINGS,
    name_syntax=SYNTAX,
    is_public=is_not_private,
    move_needs=("In Python, a path made from `__file__`, and a module that a framework finds by its place, may break."),
    doc_comment=r'\A(?:\s*#.*\n)*\s*r?"""\s*((?:(?!""")(?:.|\n(?!\s*\n)))+)',
    doc_files=lambda _tree, directory: [paths.child(directory, "__init__.py")],
    folder_stems=("conftest",),
    has_defaults_at_top=True,
    scoping=Scoping(
        is_followed=True,
        has_dotted_imports=True,
        package_file="__init__.py",
        barrels=("__init__.",),
        interface_member=rb"(?s)Protocol\b[^\n]*\):\n.*?(?:def |\n    )%b\b",
        wildcard=rb"import\s*\*",
        module_import=r"import\s[^;\\]+$",
        fixture_decorator=rb"@(?:\w+\.)*fixture\b",
        fixture_file="conftest.py",
    ),
    toolchain=TOOLCHAIN,
)
