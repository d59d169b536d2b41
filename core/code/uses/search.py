"""The direct uses of one definition."""

from collections.abc import Collection, Iterable, Iterator

from ...repository import paths
from ..expressions import Structure, is_interface
from ..model import Import
from ..names import DEFAULT, EVERYTHING, Binding, Occurrence, UseKind
from .files import SourceFiles
from .judge import UseJudge, UseVerdict
from .model import Defined, Use
from .reach import is_written_bare, may_take, passing_on, reaching

_KINDS: tuple[UseKind, ...] = ("import", "override", "call", "write", "type", "read")
"""A line with several uses has the first of their kinds."""


class UseSearch:
    def __init__(self, files: SourceFiles, goal: Defined) -> None:
        self._files = self._whole_files = files
        self._goal = goal
        self._language = files.code.files[goal.path].language
        self._scoping = files.scoping(goal.path)
        self._is_fixture = files.is_fixture(goal)
        self.files_searched = 0
        self.implementations: list[Defined] = []

    def run(self) -> list[Use]:
        """Return one use for each line: those outside tests first, and the surest first."""
        if not self._scoping.is_followed:
            return best_by_line(self._by_name())
        return best_by_line(self._of_member() if self._goal.is_member else self._of_top_level())

    def _by_name(self) -> Iterator[Use]:
        goal, word = self._goal, self._goal.chain[-1]
        for path in self._holding(reaching(self._files, goal.path), [word]):
            for occurrence in self._files.names(path).occurrences(word):
                if (path, occurrence.line) != (goal.path, goal.line):
                    yield self._use(path, occurrence.line, UseVerdict("read", resolved=False))

    def _of_member(self) -> Iterator[Use]:
        goal, word = self._goal, self._goal.chain[-1]
        self._files = self._whole_files.about([word], keeps_types=True)
        judge = UseJudge(self._files, goal)
        reach = self._reach_of_member(judge)
        for path in self._holding(reach, [word]):
            if not self._files.parses(path, word):
                continue
            imports = self._bindings_of(judge, path, {word})
            yield from (self._use(path, binding.line, UseVerdict("import")) for binding in imports if binding.line)
            for alias in sorted({word, *(binding.local[0] for binding in imports if binding.local)}):
                yield from self._uses_in(judge, path, alias)
        if any(symbol.kind == "constructor" for symbol in judge.symbols):
            self._files = self._whole_files
            yield from self._constructions(UseJudge(self._files, goal), reach)

    def _reach_of_member(self, judge: UseJudge) -> list[str]:
        """Return the files that may hold a value of the member's type, or of a type that it overrides."""
        files, goal = self._files, self._goal
        owners = [value.shape for symbol in judge.symbols for value in judge.hierarchy.owners(symbol)]
        is_implicit = self._scoping.interface_member and any(map(is_interface, owners))
        if is_implicit or judge.is_extension or not self._scoping.can_export(goal.chain[-1]):
            return files.able_to_name(goal.path, goal.chain[-1])
        homes = [owner.path for owner in owners if isinstance(owner, Structure)]
        starts = dict.fromkeys([goal.path, *homes, *(above.path for above in judge.above)])
        reach = reaching(files, *(start for start in starts if start in files.code.files))
        return list(dict.fromkeys([*reach, *self._served_by_fixtures(reach)]))

    def _constructions(self, judge: UseJudge, reach: Collection[str]) -> Iterator[Use]:
        """Yield the calls of a constructor's type, and of the subtypes that inherit the constructor."""
        names = [self._goal.chain[-2]]
        keywords = self._files.names(self._goal.path).constructor_words
        for name in names:
            for path in self._holding(reach, [name]):
                file = judge.resolver.lookup.names(path)
                renamed = (binding for binding in file.bindings(name) if binding.taken[-1:] == (name,))
                words = {name, *(word for binding in renamed for word in (*binding.local[:1], binding.exported))}
                names += sorted(
                    judge.heirs(path, words - {"", EVERYTHING}).union(words) - {*names, "", EVERYTHING, DEFAULT}
                )
                for word in sorted({*words, *keywords} - {"", EVERYTHING}):
                    calls = filter(judge.constructs, file.occurrences(word))
                    yield from (self._use(path, call.line, UseVerdict("call")) for call in calls)

    def _of_top_level(self) -> Iterator[Use]:
        """Search under the definition's own name, and again under each that an export gives it."""
        goal = self._goal
        names = [(goal.path, goal.chain[-1])]
        searched: set[tuple[str, str]] = set()
        for start, word in names:
            # Only the parts of files that concern the words are parsed. A default import may have any name.
            words = {*(name for _, name in names), *goal.chain}
            self._files = self._whole_files if DEFAULT in words else self._whole_files.about(words)
            judge = UseJudge(self._files, goal)
            for path, imports in self._candidates(start, word).items():
                if (path, word) in searched or not self._may_write(path, word, imports):
                    continue
                searched.add((path, word))
                self.files_searched += 1
                taking = self._bindings_of(judge, path, {word})
                aliases = {word, *(binding.local[0] for binding in taking if binding.local)} - {EVERYTHING}
                renamed = {one.exported for one in self._bindings_of(judge, path, aliases)} - {"", word, EVERYTHING}
                names += [(path, name) for name in sorted(renamed) if (path, name) not in names]
                for binding in taking:
                    is_renaming = binding.exported != word and not goal.first_line <= binding.line <= goal.end_line
                    if binding.line and (path != goal.path or is_renaming):
                        yield self._use(path, binding.line, UseVerdict("import"))
                for alias in sorted(aliases):
                    yield from self._uses_in(judge, path, alias)

    def _candidates(self, start: str, word: str) -> dict[str, list[Import]]:
        """Return the files that may use the definition, with the imports that alone can bring it to each."""
        if not self._scoping.can_export(word):
            return {path: [] for path in (start, *self._files.neighbours(start))}
        found = passing_on(self._files, start, word)
        return found | {path: [] for path in self._served_by_fixtures(found)} if self._is_fixture else found

    def _served_by_fixtures(self, holders: Iterable[str]) -> list[str]:
        """Return the tests that are offered the fixtures of some files, and need no import for that."""
        homes = {paths.parent(path) for path in holders if paths.name(path) == self._scoping.fixture_file}
        files = self._files.code.files.items() if homes else ()
        tests = (path for path, file in files if file.test and file.language == self._language)
        return [path for path in tests if not homes.isdisjoint(paths.lineage(path))]

    def _holding(self, candidates: Iterable[str], words: Collection[str]) -> list[str]:
        found = [path for path in candidates if any(self._files.holds(path, word) for word in words)]
        self.files_searched += len(found)
        return found

    def _may_write(self, path: str, word: str, imports: list[Import]) -> bool:
        """Tell whether a file is worth parsing. A default import does not spell the word `default`."""
        if word == DEFAULT or not self._files.holds(path, word):
            return word == DEFAULT
        if imports:
            return any(may_take(self._files, imported, word) for imported in imports)
        return not self._scoping.imports_directories or is_written_bare(self._files, path, word)

    def _uses_in(self, judge: UseJudge, path: str, word: str) -> Iterator[Use]:
        for occurrence in judge.resolver.lookup.names(path).occurrences(word):
            verdict = UseVerdict("call") if self._asks_for_fixture(path, word, occurrence) else judge.judge(occurrence)
            is_own_line = self._goal.is_member and (path, occurrence.line) == (self._goal.path, self._goal.line)
            if verdict and not (is_own_line and verdict.kind == "write"):
                use = self._use(path, occurrence.line, verdict)
                if verdict.override and (override := self._files.defined_by(verdict.override)):
                    if verdict.override.is_assigned and override.line != use.line:
                        continue
                    self.implementations.append(override)
                    use = use._replace(within=use.within and override)
                yield use

    def _asks_for_fixture(self, path: str, word: str, occurrence: Occurrence) -> bool:
        if not self._is_fixture or occurrence.kind != "parameter":
            return False
        return path == self._goal.path or not self._files.names(path).declared(word)

    def _bindings_of(self, judge: UseJudge, path: str, words: Collection[str]) -> list[Binding]:
        """Return a file's imports and exports that take the definition under one of some words."""
        names = judge.resolver.lookup.names(path)
        taking = (one for word in sorted(words) for one in names.bindings(word) if one.taken[-1:] == (word,))
        return [one for one in taking if judge.takes(path, one)]

    def _use(self, path: str, line: int, verdict: UseVerdict) -> Use:
        through = self._files.defined_by(verdict.through) if verdict.through else None
        return use_at(self._files, path, line, self._goal, verdict.kind)._replace(
            resolved=verdict.resolved, through=through
        )


def use_at(files: SourceFiles, path: str, line: int, of: Defined, kind: UseKind) -> Use:
    """Return a resolved use. The definition that it stands in is not told if the file is private."""
    within = None if kind == "import" else files.within(path, line)
    is_inline_test = within is not None and within.chain[0] in files.scoping(path).test_modules
    shown = None if within and files.privacy.reason(path) else within
    return Use(path, line, shown, True, files.code.is_test(path) or is_inline_test, of, kind)


def best_by_line(uses: Iterable[Use]) -> list[Use]:
    def doubt(use: Use) -> int:
        return 0 if use.resolved else 1 if use.through else 2

    found: dict[tuple[str, int, str], Use] = {}
    for use in sorted(uses, key=lambda use: (doubt(use), _KINDS.index(use.kind))):
        found.setdefault((use.path, use.line, use.of.id), use)
    return sorted(found.values(), key=lambda use: (use.is_test, doubt(use), use.path, use.line, use.of.id))
