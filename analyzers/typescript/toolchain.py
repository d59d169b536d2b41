"""What the compiler, the package managers and the test runners read and load."""

from collections.abc import Iterable, Iterator

from ...core.code.conventions import ManifestKeys, Toolchain
from ...core.repository import paths
from ...core.repository.tree import Tree

_IMPLIED_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs")
_PROGRAM = "(?:npx|bunx|pnpm(?: exec)?|yarn) "


def _built_with(tree: Tree, path: str) -> Iterator[str]:
    """Yield the files to which a compiler's config is the nearest."""
    name = paths.name(path)
    for file in tree.files_under(paths.parent(path)) if name in ("tsconfig.json", "jsconfig.json") else ():
        if path == next(config for above in paths.lineage(file) if (config := paths.child(above, name)) in tree):
            yield file


def _spelled_file(_tree: Tree, directory: str, text: str) -> Iterable[str]:
    """Return what a relative path may mean with its extension, or the name of an index, left out."""
    if not text.startswith(("./", "../")):
        return ()
    stem = paths.join(directory, text)
    return [start + end for start in (stem, stem.removesuffix(".js"), f"{stem}/index") for end in _IMPLIED_EXTENSIONS]


TOOLCHAIN = Toolchain(
    rank=3,
    manifests={
        "package.json": ManifestKeys(
            description=("description",),
            least_version=("engines.node",),
            version=("version",),
            dependencies=("dependencies", "devDependencies"),
            subpaths=("exports",),
        )
    },
    dependency_files=r"package\.json",
    build_files=r"package(?:-lock)?\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?",
    built_with=_built_with,
    test_configs=r"(?:vite|vitest|jest|playwright|babel)\.(?:config|workspace)\.\w+|\.mocharc\.\w+|package\.json",
    setup_keys=r"""\b(?:setupFiles(?:AfterEnv)?|globalSetup|globalTeardown|testEnvironment)["']?\s*+[:=]"""
    r"\s*+(\[[^\]]*+\]|.*)",
    extending_configs=r"[tj]sconfig.*\.json",
    mock_folder="__mocks__",
    spelled_file=_spelled_file,
    tools={
        "Set up": r"(?:npm (?:ci|install|i)|(?:pnpm|bun|deno) (?:install|i|ci)|yarn(?: install)?)(?: --\S+)*$"
        rf"|{_PROGRAM}(playwright) install",
        "Test": rf"{_PROGRAM}(?:vitest|jest|mocha)|(?:bun|deno) test(?: --\S+)*$",
        "Check types": rf"{_PROGRAM}(?:vue-)?tsc .*--noEmit",
        "Lint": rf"{_PROGRAM}(eslint|oxlint|biome (?:ci|check|lint))|deno lint",
        "Format": rf"{_PROGRAM}prettier|deno fmt",
    },
    task_call=rf"(?:node --run|{_PROGRAM}turbo(?: run)?) (\S+)",
)
