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
        {f"{each.source} -> {each.target}": "test" if each.test else each.kind for each in code.imports},
        {each.package for each in code.third_party},
        {f"{each.path}:{each.line}" for each in code.unknowns},
        {(each.name, each.directory) for each in code.packages},
    )


def edges(files):
    return {(each.source, each.target) for each in snapshot_of(files).code.imports}


def problems(files):
    return [each.detail for each in snapshot_of(files).code.unknowns]


def third_party(files):
    return {each.package for each in snapshot_of(files).code.third_party}


def names(files):
    return {each.name: each.directory for each in snapshot_of(files).code.packages}


def outline(path, source):
    return ["  " * each.depth + each.signature for each in analyzer(language_of(path)).outline(path, source.encode())]
