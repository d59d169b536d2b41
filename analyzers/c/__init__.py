"""C and C++, which include each other's headers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...core.code.conventions import Scoping, Toolchain
from ...core.code.definitions import Definition
from ...core.code.runs import HowToRun
from ...core.repository import paths
from ..comments import SLASHES
from ..interface import Analyzer, LinkedProject, is_marked_public, with_no_runner
from ..name_syntax import NameSyntax
from ..outline import Declarations
from .extract import extract
from .resolve import IncludeResolver, packages

_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_TEST = re.compile(r"(?:^|/)(?:unit[-_]?)?tests?/|(?:^|/)test_[^/]*$|(?:[-_.](?:unit)?tests?|[a-z0-9]Tests?)\.\w+$")
_C = Declarations(
    "c",
    "(comment) @noise (init_declarator value: (_) @value) (preproc_function_def value: (_) @noise)"
    " (type_definition type: (_ body: (_) @value))",
    definitions={"function_definition", "declaration", "field_declaration", "type_definition", "alias_declaration"}
    | {"enumerator", "concept_definition", "preproc_function_def"},
    containers={"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"},
    wrappers={"namespace_definition", "linkage_specification", "template_declaration"}
    | {"declaration_list", "field_declaration_list", "enumerator_list"}
    | {f"preproc_{branch}" for branch in ("if", "ifdef", "elif", "elifdef", "else")},
)
_CPP = replace(_C, grammar="cpp", omitted=f"{_C.omitted} (field_initializer_list) @noise")
# Export macros, which the grammar cannot expand and so misreads: `class API Name {`, `API(int) name(`, `BEGIN_API`.
_EXPORT_MACRO = re.compile(
    rb"\b(class|struct)[ \t]++[A-Z][A-Z\d_]++(?=[ \t]++\w++(?:\s++final)?\s*+[{:])"
    rb"|^[A-Z][A-Z\d_]++\(([\w \t*]++)\)(?=\s++\w++[ \t]*+\()"
    rb"|^[A-Z\d_]{0,40}?(?:BEGIN|END)[A-Z\d_]*+$",
    re.MULTILINE,
)


def outline(path: str, data: bytes) -> list[Definition]:
    return (_C if paths.extension(path) == ".c" else _CPP).outline(_EXPORT_MACRO.sub(rb"\1\2", data))


def _is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def _test_call(project: LinkedProject, path: str) -> HowToRun:
    """Take no header for a test."""
    return with_no_runner(project, path) if path.endswith(_SOURCES) else None


def _headers(path: str, included: Sequence[str], _read: Callable[[str], bytes]) -> list[str]:
    """Return the headers that a source file includes and shares its name with."""
    if not path.endswith(_SOURCES):
        return []
    stem = paths.name(path).rpartition(".")[0]
    return [header for header in included if paths.name(header).rpartition(".")[0] == stem]


ANALYZER = Analyzer(
    extract,
    IncludeResolver,
    _is_test,
    outline,
    packages,
    test_call=_test_call,
    comments=SLASHES,
    name_syntax=NameSyntax(lambda _path, data: ("cpp", data)),
    is_public=partial(is_marked_public, r"^(?!static\s)"),
    move_needs="In C and C++, the build files list sources and include paths.",
    scoping=Scoping(has_headers=True),
    toolchain=Toolchain(
        build_files=r"CMakeLists\.txt|meson\.build",
        implemented_in=_headers,
        tools={
            "Set up": r"cmake(?: .*)? (?:-B ?\w\S*|--preset \S+)|meson setup",
            "Build": r"cmake --build (?!\.)\S+|meson compile",
            "Test": r"ctest(?: .*)? (?:--test-dir \w\S*|--preset \S+)|meson test",
        },
    ),
)
