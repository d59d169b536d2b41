"""Edges between a workspace's packages against `cargo metadata`: python benchmarks/accuracy_rust.py DIR…

Cargo knows what is declared and driftmap what is used, so a missing edge may be a dependency that no code names.
"""

import json
import sys
from pathlib import Path

import corpora
from accuracy import edges, report

from driftmap.core.repository import paths


def compare(root):
    output = corpora.run("cargo", "metadata", "--no-deps", "--offline", "--format-version=1", cwd=root)
    members = {Path(package["manifest_path"]).parent: package for package in json.loads(output)["packages"]}
    names = {folder.relative_to(root).as_posix(): member["name"] for folder, member in members.items()}

    def package(file):
        return names.get(next((up for up in paths.lineage(file) if (root / up / "Cargo.toml").exists()), None))

    declared = [(member["name"], dependency) for member in members.values() for dependency in member["dependencies"]]
    oracle = {(name, other["name"]) for name, other in declared if "path" in other and other["name"] != name}
    published = {(name, other["name"]) for name, other in declared if "path" not in other}
    pairs = {(package(source), package(target)) for source, target in edges(root, "rust")}
    ours = {(source, target) for source, target in pairs if source and target and source != target}

    def explain(edge, side):
        if side == "extra" and edge in published:
            return "declared by version; only [patch] leads into the workspace, and --no-deps does not apply it"
        return None

    return report(root.name, ours, oracle, explain)


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        compare(Path(folder).resolve())
