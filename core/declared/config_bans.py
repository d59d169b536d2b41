"""The `forbidden_deps` of the configs, as bans on the paths that they match."""

from collections.abc import Iterable
from functools import cache

from ..repository.globs import matching_parts
from ..repository.tree import Tree
from .config import ForbiddenDependency
from .model import Ban


def expand_bans(tree: Tree, rules: Iterable[ForbiddenDependency]) -> list[Ban]:
    @cache
    def matches(pattern: str) -> frozenset[str] | None:
        return None if pattern in tree else matching_parts(tree, pattern)

    ends = ((tree.spell(rule.source), tree.spell(rule.target), rule.provenance) for rule in rules)
    return [Ban(source, target, where, matches(source), matches(target)) for source, target, where in ends]
