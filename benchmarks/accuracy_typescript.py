"""TypeScript's imports against the compiler's, and the fast path against full parses.

Usage: python benchmarks/accuracy_typescript.py
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import corpora
from accuracy import report
from fast_path import agrees

from driftmap.analyzers.typescript.extract import extract
from driftmap.core.repository.history import Basis
from driftmap.core.repository.source import read_code
from driftmap.workspace.disk import DiskSource
from driftmap.workspace.scan import scan

COMPILER = "typescript@5.9.3"
PACKAGES = ("viem@2.37.0", "rxjs@7.8.1", "effect@3.10.0", "svelte@5.1.0")
"""They ship their sources."""
COMPILED = {"viem": ("_cjs", "_esm", "_types"), "effect": ("dist",)}
"""Compiled copies of those sources, which are left out."""


def sources(spec):
    def fill(folder):
        shutil.copytree(corpora.npm_package(spec), folder, dirs_exist_ok=True)
        for output in COMPILED.get(spec.rpartition("@")[0], ()):
            shutil.rmtree(folder / output)

    return corpora.cached(f"sources {spec}", fill)


def own_files(snapshot):
    return [path for path, file in snapshot.code.files.items() if file.language == "typescript"]


def compiler_edges(root, files):
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "files.json")
        listing.write_text(json.dumps(files))
        script = Path(__file__).with_name("typescript_oracle.cjs")
        pairs = json.loads(corpora.run("node", script, corpora.npm_tools(COMPILER), root, env={"FILES": str(listing)}))
    return {(source, target) for source, target in pairs if source != target and not target.startswith("../")}


def resolution_agrees(title, root, snapshot):
    oracle = compiler_edges(root, own_files(snapshot))
    ours = {(imported.source, imported.target) for imported in snapshot.code.imports}

    own_name = title.rpartition("@")[0]

    def explain(edge, side):
        source, target = edge
        lines = {imported.line for imported in snapshot.code.imports_from(source) if imported.target == target}
        references = extract(source, read_code(snapshot.source, source)).references
        if side == "extra" and all(
            reference.spec.startswith(own_name) for reference in references if reference.line in lines
        ):
            return "the package imports itself by name; the compiler finds nothing, as `exports` names unbuilt output"
        return None

    accurate = report(title, ours, oracle, explain)
    print(f"  {len(snapshot.code.unknowns)} unknowns")
    return accurate


def main():
    results = []
    for spec in PACKAGES:
        snapshot = scan(DiskSource(root := sources(spec)), Basis())
        results += [resolution_agrees(spec, root, snapshot), agrees("typescript", root)]
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
