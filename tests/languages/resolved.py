"""A small repository's imports, third-party packages and unknowns, in a form that is quick to compare."""

from typing import NamedTuple

from driftmap.analyzers.registry import analyzer, language_of
from support import snapshot_of


class Resolved(NamedTuple):
    edges: dict
    """`a -> b` to its kind, or to `test`."""
    third_party: set
    unknowns: set
    """Each as `path:line`."""
    packages: set


def resolved(files):
    code = snapshot_of(files).code
    return Resolved(
        {
            f"{imported.source} -> {imported.target}": "test" if imported.test else imported.kind
            for imported in code.imports
        },
        {imported.package for imported in code.third_party},
        {f"{unknown.path}:{unknown.line}" for unknown in code.unknowns},
        {(package.name, package.directory) for package in code.packages},
    )


def edges(files):
    return {(imported.source, imported.target) for imported in snapshot_of(files).code.imports}


def problems(files):
    return [unknown.detail for unknown in snapshot_of(files).code.unknowns]


def third_party(files):
    return {imported.package for imported in snapshot_of(files).code.third_party}


def names(files):
    return {package.name: package.directory for package in snapshot_of(files).code.packages}


def outline(path, source):
    return [
        "  " * entry.depth + entry.signature for entry in analyzer(language_of(path)).outline(path, source.encode())
    ]
