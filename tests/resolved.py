"""What the analyzers make of a repository, in shapes that are short to compare."""

from driftmap.analyzers.registry import analyzer, language_of
from support import snapshot_of


def edges(files):
    return {(each.source, each.target) for each in snapshot_of(files).code.imports}


def problems(files):
    return [each.detail for each in snapshot_of(files).code.unknowns]


def third_party(files):
    return {each.package for each in snapshot_of(files).code.third_party}


def names(files):
    return {each.name: each.directory for each in snapshot_of(files).code.packages}


def outline(path, code):
    return ["  " * each.depth + each.text for each in analyzer(language_of(path)).outline(path, code.encode())]
