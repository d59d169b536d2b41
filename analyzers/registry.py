"""The languages. A language's module is imported only for a repository that has its files."""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from ..core.repository import paths
from .interface import Analyzer


class Language(NamedTuple):
    name: str
    """The language's name, which is also that of its module in this package."""
    extensions: tuple[str, ...]
    manifests: tuple[str, ...]
    """The names, or extensions, of the files that make their directory a package."""


LANGUAGES = (
    Language("python", (".py", ".pyi", ".ipynb"), ("pyproject.toml", "setup.py")),
    Language(
        "typescript",
        (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro", ".mdx"),
        ("package.json",),
    ),
    Language("go", (".go",), ("go.mod",)),
    Language("rust", (".rs",), ("Cargo.toml",)),
    Language("jvm", (".java", ".kt", ".kts"), ("pom.xml", "build.gradle", "build.gradle.kts")),
    Language("c", (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp"), ()),
    Language("csharp", (".cs",), (".csproj",)),
    Language("ruby", (".rb", ".rake"), (".gemspec",)),
    Language("php", (".php",), ("composer.json",)),
)

UNSUPPORTED = frozenset(
    f".{extension}"
    for extension in "clj cr dart elm erl ex fs groovy hs jl lua m ml mm nim pm r scala sol swift vb zig".split()  # noqa: SIM905
)
"""Extensions of languages that have imports but no analyzer. Data, prose and shell scripts hide no edges."""

BY_EXTENSION = {extension: language.name for language in LANGUAGES for extension in language.extensions}


@cache
def analyzer(language: str) -> Analyzer:
    return import_module(f".{language}", __package__).ANALYZER


def language_of(path: str) -> str | None:
    return BY_EXTENSION.get(paths.extension(path))
