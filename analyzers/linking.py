"""Resolves every file's references, and later only those that a change can have touched."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, cast

from ..core.code.model import Code, Import, ImportKind, Package, Requirement, ThirdParty, Unknown
from ..core.repository import paths
from ..core.repository.source import CODE_LIMIT, Source
from ..core.repository.tree import Tree
from ..core.text import count
from .analysis import AnalysedFile, cause
from .code_reader import AnalysedCode, ResolvedImports
from .interface import NOTHING, Extract, Project, Resolution, Resolver
from .registry import BY_EXTENSION, LANGUAGES, UNSUPPORTED, analyzer, language_of

_make_import: Callable[[tuple[object, ...]], Import] = partial(cast(Any, tuple).__new__, Import)
"""Makes an `Import` from all of its fields, twice as fast as the constructor does."""


class _FileLinks(NamedTuple):
    """One file's, sorted."""

    imports: list[Import]
    third_party: list[ThirdParty]
    unknowns: list[Unknown]


class _Recorder:
    """A source that notes what is read, so that a change to a manifest is noticed whatever its name."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.paths: set[str] = set()

    def list(self) -> Sequence[str]:
        return self._source.list()

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        self.paths.add(path)
        return self._source.read(path, limit)


class _Language:
    def __init__(
        self,
        name: str,
        source: Source,
        tree: Tree,
        analysed: Mapping[str, AnalysedFile],
        earlier: "_Earlier | None" = None,
    ) -> None:
        self._consulted = _Recorder(source)
        self._extracts = {
            path: analysed_file.extract
            for path, analysed_file in analysed.items()
            if analysed_file.file.language == name
        }
        project = Project(self._consulted, tree, self._extracts)
        self.problems = project.problems
        self.packages: list[Package] = []
        self.requirements: list[Requirement] = []
        self._resolve: Resolver = lambda _path, _reference: NOTHING
        try:
            self.packages += analyzer(name).packages(project)
            self._resolve = analyzer(name).resolver(project)
            self.requirements += analyzer(name).requirements(project)
        except Exception as error:  # Not even a fault in an analyzer may stop the run.
            detail = f"no {name} import was resolved: {cause(error)}"
            self.problems.add(Unknown("unreadable-file", next(iter(self._extracts), paths.ROOT), None, detail))
        self.imports = ResolvedImports(project, self._resolve)
        before = len(self.problems)
        kept = earlier.language._links_kept(name, project, self._extracts, earlier) if earlier else {}
        self._spelled: dict[str, str] = earlier.language._spelled if earlier and kept else {}
        """The words of each file's imports, gathered when a file is first added."""
        self.links: dict[str, _FileLinks] = {
            path: kept.get(path) or self._link(path, analysed[path]) for path in self._extracts
        }
        # A problem met on the way belongs to no one file, so it could not be withdrawn when that file changes.
        self._patchable = len(self.problems) == before

    def patch(self, changed: Collection[str], analysed: Mapping[str, AnalysedFile]) -> bool:
        """Link the changed files again. False if other files' imports may have changed too."""
        own = [path for path in changed if path in self._extracts]
        if not self._consulted.paths.isdisjoint(changed) or (own and not self._patchable):
            return False
        before = len(self.problems)
        for path in own:
            old, new = self._extracts[path], analysed[path].extract
            if (old.declares, old.scope) != (new.declares, new.scope):
                return False
            self._extracts[path] = new
            self._spelled.pop(path, None)
        for path in own:
            self.links[path] = self._link(path, analysed[path])
        return len(self.problems) == before

    def _links_kept(
        self, name: str, project: Project, now: Mapping[str, Extract], earlier: "_Earlier"
    ) -> dict[str, _FileLinks]:
        """Return the links that still hold after some files were added: those of the files that name none of them."""
        words = [analyzer(name).word_for(project, path) if path in now else "" for path in earlier.added]
        if not (self._patchable and all(words) and self._consulted.paths.isdisjoint(earlier.changed)):
            return {}
        if any(path in self._extracts for path in earlier.changed):
            return {}
        for path in self._extracts.keys() - self._spelled.keys():
            references = self._extracts[path].references
            self._spelled[path] = " ".join([word for one in references for word in (one.spec, *one.names)])
        naming = {path for word in words for path, text in self._spelled.items() if word in text}
        return {path: links for path, links in self.links.items() if path not in naming}

    def _link(self, path: str, analysed_file: AnalysedFile) -> _FileLinks:
        imports: dict[tuple[str, int, ImportKind, bool], Import] = {}
        third_party: set[ThirdParty] = set()
        unknowns: list[Unknown] = []
        resolve, in_test = self._resolve, analysed_file.file.test
        for reference in analysed_file.extract.references:
            try:
                targets, package, problem, for_tests = resolve(path, reference)
            except Exception as error:
                targets, package, problem, for_tests = Resolution(problem=cause(error))
            for target in targets:
                if target != path:
                    line, kind, names = reference.line, reference.kind, reference.names
                    test = in_test or reference.test or for_tests
                    # One line may import a target several times, as Rust's `use a::{B, C}` does.
                    if twin := imports.get(key := (target, line, kind, test)):
                        names = tuple(dict.fromkeys((*twin.names, *names)))
                    imports[key] = _make_import((path, target, line, kind, test, names))
            if package:
                third_party.add(ThirdParty(path, package, reference.line))
            # A vendored bundle names hundreds of files that were never copied, and nobody here will mend it.
            if problem and analysed_file.file.origin != "vendored":
                unknowns.append(Unknown("unresolved-import", path, reference.line, f"{reference.spec}: {problem}"))
        if analysed_file.extract.problem:
            unknowns.append(Unknown("unreadable-file", path, None, analysed_file.extract.problem))
        return _FileLinks(sorted(imports.values()), sorted(third_party), unknowns)


class _Earlier(NamedTuple):
    """A language as it was linked before some files were added, and no file went."""

    language: _Language
    added: Collection[str]
    changed: Collection[str]


class Linker:
    """Resolves the imports of one file set. Its methods take `analysed` in the order of their paths."""

    def __init__(self, source: Source, tree: Tree, earlier: "Linker | None" = None) -> None:
        """Prepare to link a file set.

        `earlier` linked the file set before this one. If files were only added, much of its work is kept.
        """
        self._source, self.tree = source, tree
        self._added = tree.files - earlier.tree.files if earlier else frozenset[str]()
        has_grown = (
            earlier
            and len(tree.files) - len(earlier.tree.files) == len(self._added) > 0
            and (earlier.tree.links, earlier.tree.absent) == (tree.links, tree.absent)
        )
        self._earlier: dict[str, _Language] = earlier._languages if earlier and has_grown else {}
        known = earlier.sources if earlier else {}
        self.sources: dict[str, str] = {
            path: language
            for path in tree.ending_in(*BY_EXTENSION)
            if (language := known.get(path) or language_of(path))
        }
        """Each source file's language, in the order of their paths."""
        self._manifests = {
            language.name: [path for name in language.manifests for path in (*tree.named(name), *tree.ending_in(name))]
            for language in LANGUAGES
        }
        self._present = [
            language.name
            for language in LANGUAGES
            if self._manifests[language.name] or tree.ending_in(*language.extensions)
        ]
        self._unsupported = [
            Unknown("no-analyzer", files[0], None, f"no analyzer for {count(len(files), extension + ' file')}")
            for extension in UNSUPPORTED
            if (files := tree.ending_in(extension))
        ]
        self._languages: dict[str, _Language] = {}

    def link(
        self, analysed: Mapping[str, AnalysedFile], unknowns: Iterable[Unknown], changed: Collection[str] = ()
    ) -> Code:
        """Resolve every file's imports.

        `changed` are the files, of any type, whose bytes may differ since the last call.
        """
        for name in self._present:
            if name not in self._languages or not self._languages[name].patch(changed, analysed):
                before = self._earlier.get(name)
                earlier = before and _Earlier(before, self._added, changed)
                self._languages[name] = _Language(name, self._source, self.tree, analysed, earlier)
        self._earlier = {}
        languages = self._languages.values()
        links = [self._languages[analysed_file.file.language].links[path] for path, analysed_file in analysed.items()]
        every_unknown = chain(
            unknowns,
            self._unsupported,
            *(language.problems for language in languages),
            *(link.unknowns for link in links),
        )
        return Code(
            files={path: analysed_file.file for path, analysed_file in analysed.items()},
            imports=list(chain.from_iterable(link.imports for link in links)),
            third_party=list(chain.from_iterable(link.third_party for link in links)),
            unknowns=sorted(set(every_unknown), key=lambda unknown: (unknown.path, unknown.line or 0, unknown.detail)),
            manifests=sorted(chain.from_iterable(self._manifests.values())),
            packages=sorted(
                chain(*(language.packages for language in languages)), key=lambda package: package.directory
            ),
            requirements=sorted({found for language in languages for found in language.requirements}),
            manifest_contents={
                path: content
                for language in languages
                for path, content in language.imports.project.manifest_contents.items()
            },
            languages={language.name: language for language in LANGUAGES},
            conventions={name: analyzer(name) for name in self._present},
            reader=AnalysedCode({name: language.imports for name, language in self._languages.items()}, analysed),
        )
