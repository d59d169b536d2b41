"""The configs' `forbidden_deps` as bans on paths that exist."""

from collections.abc import Iterable
from functools import cache

from ..checks.check import Finding
from ..repository import paths
from ..repository.globs import matching
from ..repository.tree import Tree
from .config import ForbiddenDependency
from .model import Ban


def banned_by(tree: Tree, pattern: str) -> frozenset[str]:
    """`features/*` means the features: without an extension, a glob leaves out the loose files beside directories."""
    found = matching(tree, pattern)
    if "." in paths.name(pattern):
        return found
    divided = {paths.parent(path) for path in found if path in tree.directories}
    return frozenset(path for path in found if path in tree.directories or paths.parent(path) not in divided)


def expand_bans(tree: Tree, rules: Iterable[ForbiddenDependency]) -> tuple[list[Ban], list[Finding]]:
    """A rule with an end that matches nothing guards nothing, so it is reported."""

    @cache
    def matches(pattern: str) -> frozenset[str] | None:
        return None if pattern in tree else banned_by(tree, pattern)

    bans: list[Ban] = []
    findings: dict[tuple[str, str], Finding] = {}
    for source, target, said in rules:
        bans.append(Ban(source, target, said, matches(source), matches(target)))
        for end in (source, target):
            if matches(end) == frozenset():
                message = f"`forbidden_deps` names {end}, which matches nothing. Correct the path, or remove the rule."
                finding = Finding("ACC070", "warning", said.source, said.line, end, message, said)
                findings.setdefault((said.source, end), finding)
    return bans, list(findings.values())
