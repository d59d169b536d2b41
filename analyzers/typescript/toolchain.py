"""What the compiler, the package managers and the test runners read and load, and how a test is run."""

import json
import re
from collections.abc import Iterable, Iterator

from ...core.code.conventions import ManifestKeys, RunCall, Toolchain
from ...core.repository import paths
from ...core.repository.tree import Tree
from ..interface import Project, call_by_path

_RUNNERS = {
    "@playwright/test": ("npx", "playwright", "test"),
    "node:test": ("node", "--test"),
    "bun:test": ("bun", "test"),
    "vitest": ("npx", "vitest", "run"),
    "jest": ("npx", "jest", "--runTestsByPath"),
    "mocha": ("npx", "mocha"),
}
_IMPLIED_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs")


def test_call(project: Project, path: str) -> RunCall | None:
    """Call the runner that the test imports, or else the first that a package around it configures."""
    if not re.search(r"[._-](?:test|spec|e2e)\.|/__tests__/|(?:^|/)test/[^/]*$", path) or path.endswith(".d.ts"):
        return None
    homes = project.homes(path, "package.json")
    specs = {reference.spec for reference in project.extracts[path].references}
    configured = (runner for home in homes for runner in _configured_runners(project, home))
    runner = next((runner for runner in _RUNNERS if runner in specs), None) or next(configured, "")
    return call_by_path(homes[0], _RUNNERS.get(runner, ("npm", "test", "--")), path)


def _configured_runners(project: Project, home: str) -> Iterator[str]:
    """Yield the runners that have a config in a directory, or that start any key or value of its package.json."""
    manifest = json.dumps(project.manifest_contents.get(paths.child(home, "package.json")))
    for runner in ("vitest", "jest", "mocha"):
        config = paths.child(home, f"{runner}.config.")
        if f'"{runner}' in manifest or any(child.startswith(config) for child in project.tree.children(home)):
            yield runner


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
)
