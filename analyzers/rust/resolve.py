"""From a Rust reference to the file of the last module that it names."""

import re

from ...core.repository import paths
from ..interface import NOTHING, Project, Resolution, WrittenImport
from .facts import EXTERN, INCLUDE, MOD, PATH, USE
from .modules import ModuleScope, ModuleTrees
from .names import Names, PathEnd

_TEST = re.compile(r"(?:^|/)(?:tests|benches|test[-_]?data)/|(?:^|/|_)tests\.rs$")


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


class PathResolver:
    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self._trees = project.once(ModuleTrees)
        self._answers: dict[tuple[str, ...], Resolution] = {}
        self._names = Names(self._trees)
        self._libraries = {self._trees.cargo.library_name(library): library for library in self._trees.libraries}

    def resolve(self, path: str, reference: WrittenImport) -> Resolution:
        """Resolve an import.

        All that a scope takes from one module leads to the same place, unless it is a module itself.
        """
        module, _, name = reference.spec.rpartition("::")
        if module in ("", "crate") or name == "super" or name in self._trees.module_names:
            return self._resolve(path, reference)
        question = path, reference.scope, reference.form, module
        if (answer := self._answers.get(question)) is None:
            answer = self._answers[question] = self._resolve(path, reference)
        return answer

    def _resolve(self, path: str, reference: WrittenImport) -> Resolution:
        form, number = reference.form, reference.scope
        if form == INCLUDE:
            file = paths.join(paths.parent(path), reference.spec)
            return Resolution((file,)) if file in self._tree.files else Resolution(problem=f"there is no {file}")
        mounts = self._trees.mounts[path]
        answers = [
            place.resolution if isinstance(place, ModuleScope) else place
            for mount in mounts
            for place in self._places(mount[number], form, reference.spec)
        ]
        answer = answers[0] if len(answers) == 1 else _merge(answers) if answers else NOTHING
        if mounts[0][number].test and all(mount[number].test for mount in mounts):
            answer = Resolution(*answer[:3], True)
        # Fixtures are read by tests and built by no crate, and many are broken on purpose.
        return (
            NOTHING if answer.problem and is_test(path) and mounts[0][number].crate not in self._trees.roots else answer
        )

    def _places(self, scope: ModuleScope, form: str, spec: str) -> list[PathEnd]:
        if form == MOD:
            missing = Resolution(problem=f"it needs exactly one of {spec}.rs and {spec}/mod.rs, or its #[path] file")
            return [*scope.modules.get(spec, ())] or [missing]
        if form == EXTERN:
            return self._names.dependency(scope, spec) or [self._unbound(scope, spec)]
        start, rest = self._names.start(scope, spec, form == USE)
        if not start.places:
            return [self._unbound(scope, spec.lstrip(":").partition(":")[0])] if form == USE and rest else []
        places = self._names.walk(start.places, rest)
        if form == PATH and start.aliased:
            known = {_file(place) for place in start.places}
            return [place for place in places if _file(place) and _file(place) not in known]
        return places

    def _unbound(self, scope: ModuleScope, name: str) -> Resolution:
        """Resolve a `use` that starts with a name which is neither in scope nor a dependency."""
        dependencies = scope.crate.dependencies
        if name[:1].isupper() or name.startswith("rustc_"):
            return NOTHING
        # Only a registry knows that the library of `md-5` is `md5`, or that of `xml-rs` is `xml`.
        for key, dependency in (dependencies or {}).items():
            if dependency.directory is None and name in (key.replace("_", ""), *key.split("_")):
                return Resolution(third_party=dependency.package)
        if "*" in scope.names or "*" in scope.module.names or scope.module.has_includes:
            return NOTHING
        if name in self._libraries:
            return Resolution(problem=f"no Cargo.toml makes {self._libraries[name]} a dependency of this file's crate")
        if dependencies is None:
            return Resolution(third_party=name)
        return Resolution(problem=f"`{name}` is neither a module in scope nor a dependency in Cargo.toml")


def _file(place: PathEnd) -> str:
    return place.file if isinstance(place, ModuleScope) else "".join(place.targets)


def _merge(answers: list[Resolution]) -> Resolution:
    """Join several answers for one import.

    A file in several crates, or a module that `cfg` chooses, has an answer for each.
    """
    targets = tuple(sorted({target for answer in answers for target in answer.targets}))
    package = next((answer.third_party for answer in answers if answer.third_party), "")
    return Resolution(
        targets, package, answers[0].problem if answers and all(resolution.problem for resolution in answers) else ""
    )
