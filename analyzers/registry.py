"""The languages. A language's package is imported only when one of its files or commands is met."""

from functools import cache
from importlib import import_module

from ..core.code.conventions import Language, Runtime
from ..core.repository import paths
from .interface import Analyzer

LANGUAGES = (
    Language(
        "python",
        "Python",
        (".py", ".pyi", ".ipynb"),
        ("pyproject.toml", "setup.py"),
        runtime=Runtime("Python", "[Pp]ython"),
        programs="black flake8 hatch mypy nox pip pip3 poetry pylint pyright pytest python python3 ruff tox ty uv uvx",
        wrappers={
            "uv run": "-p --python --with --group --extra --package --project --directory --env-file",
            "poetry run": "-C --directory",
            "pdm run": "-p",
            "pipenv run": "",
        },
    ),
    Language(
        "typescript",
        "JS/TS",
        (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro", ".mdx"),
        ("package.json",),
        runtime=Runtime("Node.js", r"[Nn]ode(?:\.?js|JS)?", has_whole_versions=True),
        task_programs=("npm", "pnpm", "yarn", "bun", "deno"),
        programs="biome bunx eslint jest mocha node npx playwright pnpx prettier ts-node tsc tsx turbo vitest",
        wrappers={"corepack": "", "cross-env": ""},
    ),
    Language("go", "Go", (".go",), ("go.mod",), runtime=Runtime("Go", "Go"), programs="go gofmt golangci-lint"),
    Language(
        "rust",
        "Rust",
        (".rs",),
        ("Cargo.toml",),
        runtime=Runtime("Rust", "Rust", exact_word="MSRV"),
        task_programs=("cargo",),
    ),
    Language(
        "jvm",
        "Java/Kotlin",
        (".java", ".kt", ".kts"),
        ("pom.xml", "build.gradle", "build.gradle.kts"),
        programs="gradle java mvn",
        source_roots=("java", "kotlin", "scala"),
    ),
    Language(
        "c", "C/C++", (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp"), programs="cmake ctest"
    ),
    Language("csharp", "C#", (".cs",), (".csproj",), programs="dotnet"),
    Language(
        "ruby",
        "Ruby",
        (".rb", ".rake"),
        (".gemspec",),
        programs="rails rake rspec rubocop ruby",
        wrappers={"bundle exec": ""},
    ),
    Language("php", "PHP", (".php",), ("composer.json",), task_programs=("composer",), programs="php phpunit"),
)

BY_EXTENSION = {extension: language.name for language in LANGUAGES for extension in language.extensions}
RESOLVED_BY_PATH = ("python", "typescript", "go", "c")
"""The languages in which a file's imports can be resolved without reading what other source files declare."""

_WITH_IMPORTS = "clj cr dart elm erl ex fs groovy hs jl lua m ml mm nim pm r scala sol swift vb zig"
UNSUPPORTED = frozenset(f".{extension}" for extension in _WITH_IMPORTS.split()).difference(BY_EXTENSION)
"""Extensions of languages that have imports but no analyzer. Data, prose and shell scripts hide no edges."""


@cache
def analyzer(language: str) -> Analyzer:
    return import_module(f".{language}", __package__).ANALYZER


def language_of(path: str) -> str | None:
    return BY_EXTENSION.get(paths.extension(path))
