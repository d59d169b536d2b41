"""Packages that lie in several modules of a build, whose files still use each other with no import."""

from collections import defaultdict
from functools import cache

from ...code.model import Code
from ...repository import paths


class SplitPackages:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._requirers: dict[str, set[str]] = defaultdict(set)
        for requirement in code.requirements:
            self._requirers[requirement.target].add(paths.parent(requirement.manifest))
        self._modules = {paths.ROOT, *self._requirers, *map(paths.parent, code.manifests)}
        self._parts: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        """For each language and package, the module of each of its scopes."""
        for path, file in code.files.items() if self._requirers else ():
            if file.scope and code.conventions_of(path).scoping.has_full_names:
                parts = self._parts[file.language, file.package]
                if file.scope not in parts:
                    parts[file.scope] = next(above for above in paths.lineage(path) if above in self._modules)
        self._dependents = cache(self._find_dependents)

    def scopes_seeing(self, path: str) -> list[str]:
        """Return the parts of a file's package in the modules that depend on its own, directly or not."""
        file = self._code.files[path]
        parts = self._parts.get((file.language, file.package), {})
        if file.scope not in parts:
            return []
        return [scope for scope, module in parts.items() if module in self._dependents(parts[file.scope])]

    def _find_dependents(self, module: str) -> set[str]:
        found, queue = {module}, [module]
        for reached in queue:
            queue += (fresh := self._requirers.get(reached, set()) - found)
            found |= fresh
        return found - {module}
