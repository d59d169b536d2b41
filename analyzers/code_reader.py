"""Answers core's later questions about the files that a scan has analysed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..core.code.model import ImportStatement, MovedCode
from ..core.code.names import FileNames
from ..core.code.runs import CallFinder, HowToRun, NoCall
from ..core.code.tokens import CodeToken
from ..core.repository.source import Source
from ..core.repository.tree import Tree
from .analysis import AnalysedFile, only_strings, outline, without_comments
from .excerpting import excerpt, opening, without_bodies
from .interface import MODULE_DECLARATION, NAMED, LinkedProject, Project, Resolver, WrittenImport
from .registry import analyzer, language_of

if TYPE_CHECKING:
    from ..core.code.tasks.runner import TaskRunner


class ResolvedImports(NamedTuple):
    """Tells where the imports of one language's files lead."""

    project: Project
    resolve: Resolver

    def statements(
        self, path: str, analysed_file: AnalysedFile, specs: Container[str] | None = None
    ) -> Iterator[ImportStatement]:
        written = analysed_file.extract.references
        for reference in written if specs is None else (one for one in written if one.spec in specs):
            spec, line, kind, names, is_test, form, *_ = reference
            with suppress(Exception):  # Linking has reported it.
                targets, package, problem, for_tests = self.resolve(path, reference)
                if not problem and (targets or form != NAMED):
                    test = analysed_file.file.test or is_test or for_tests
                    yield ImportStatement(spec, line, kind, test, names, targets, package, form == MODULE_DECLARATION)

    def targets(self, path: str, reference: WrittenImport) -> tuple[str, ...]:
        with suppress(Exception):  # Linking has reported it.
            return self.resolve(path, reference).targets
        return ()

    def is_internal(self, path: str, reference: WrittenImport) -> bool:
        resolution = self.resolve(path, reference)
        # In an example, a relative import that leads nowhere is of a file that the reader is to write.
        return bool(resolution.targets or (resolution.problem and not reference.spec.startswith(".")))


class AnalysedCode:
    """The `CodeReader` of one scan. It is also asked about deleted files, which the scan has not analysed."""

    def __init__(self, languages: Mapping[str, ResolvedImports], analysed: Mapping[str, AnalysedFile]) -> None:
        self._languages, self._analysed = languages, analysed

    def statements_of(self, path: str, specs: Container[str] | None = None) -> list[ImportStatement]:
        if not (analysed_file := self._analysed.get(path)):
            return []
        return list(self._languages[analysed_file.file.language].statements(path, analysed_file, specs))

    def own_imports_in(self, path: str, data: bytes) -> list[tuple[int, Sequence[str]]]:
        name = language_of(path)
        if not (name and (language := self._languages.get(name))):
            return []
        with suppress(Exception):  # An example need not be code that can be read.
            written = (one for one in analyzer(name).extract(path, data).references if one.names)
            return [(one.line, one.names) for one in written if language.is_internal(path, one)]
        return []

    def importers_by_spec(self) -> dict[str, list[str]]:
        return self._importers

    def names_of(self, path: str, data: bytes) -> FileNames:
        from .parsed_names import ParsedNames, ResolvableNames, UnparsedNames

        language = language_of(path)
        if not (language and (syntax := analyzer(language).name_syntax)):
            return UnparsedNames(path, data)
        read = ResolvableNames if syntax.expressions else ParsedNames
        if path not in self._analysed:
            # A file that a change deleted is still searched, though none of its imports is known.
            return read(syntax, path, data, (), lambda _: ())
        targets = partial(self._languages[language].targets, path)
        return read(syntax, path, data, self._analysed[path].extract.references, targets)

    def top_names(self, path: str, read: Callable[[], bytes]) -> Iterable[str]:
        if analysed_file := self._analysed.get(path):
            return analyzer(analysed_file.file.language).top_names(analysed_file.extract, read)
        # What still names a file that a change deleted must find it.
        language = language_of(path)
        return analyzer(language).top_names(analyzer(language).extract(path, read()), read) if language else ()

    outline = staticmethod(outline)
    opening = staticmethod(opening)
    without_comments = staticmethod(without_comments)
    only_strings = staticmethod(only_strings)

    def tokens_on(self, path: str, data: bytes, lines: Sequence[int]) -> list[CodeToken]:
        from .tokens import tokens_on

        return tokens_on(path, data, lines)

    def reads_alike(self, path: str, old: bytes, new: bytes) -> bool:
        from .tokens import reads_alike

        return reads_alike(path, old, new)

    def call_finder(self, source: Source) -> CallFinder:
        def is_test(path: str) -> bool:
            return self._analysed[path].file.test

        @cache
        def linked(language: str) -> LinkedProject:
            return LinkedProject.of(self._languages[language].project, source, is_test, self.statements_of)

        def find(path: str) -> HowToRun:
            if path not in self._analysed:
                return None
            language = self._analysed[path].file.language
            try:
                return analyzer(language).test_call(linked(language), path)
            except Exception as error:  # Not even a fault in an analyzer may stop the run.
                return NoCall(f"driftmap failed on it ({type(error).__name__})") if is_test(path) else None

        return find

    def task_runner(self, language: str) -> "TaskRunner":
        return import_module(f".{language}.tasks", __package__).RUNNER

    def excerpt(self, path: str, data: bytes, words: Collection[str], *, keeps_types: bool = False) -> bytes:
        analysed_file = self._analysed.get(path)
        syntax = analysed_file and analyzer(analysed_file.file.language).name_syntax
        if syntax and syntax.declaration and not keeps_types:
            return excerpt(data, words, syntax.declaration)
        return without_bodies(data, words, bodies) if syntax and (bodies := syntax.bodies(path)) else data

    def after_moves(self, source: Source, tree: Tree, homes: Mapping[str, str], manifests: Iterable[str]) -> MovedCode:
        from .moving import after_moves

        return after_moves(self._languages, self._analysed, source, tree, homes, manifests)

    @cached_property
    def _importers(self) -> dict[str, list[str]]:
        importers: dict[str, list[str]] = defaultdict(list)
        for path, analysed_file in self._analysed.items():
            for reference in analysed_file.extract.references:
                importers[reference.spec].append(path)
        return importers
