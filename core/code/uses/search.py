"""The direct uses of one definition."""

import re
from collections.abc import Collection, Iterator

from ...repository import paths
from ..model import Import
from ..names import DEFAULT, EVERYTHING, Binding, Occurrence
from .files import SourceFiles
from .model import Defined, Use, UseKind
from .reach import is_written_bare, may_take, passing_on, reaching
from .resolution import GoalResolver


class UseSearch:
    def __init__(self, files: SourceFiles, goal: Defined, only: Collection[str] | None = None) -> None:
        """Prepare the search for `goal`. With `only`, no other files are searched."""
        self._files, self._goal, self._only = files, goal, only
        self._whole_files = files
        self._language = files.code.files[goal.path].language
        self._scoping = files.scoping(goal.path)
        self._reach: set[str] = set()
        self._resolver = GoalResolver(files, goal, self._reach)
        decorator = self._scoping.fixture_decorator
        self._is_fixture = bool(decorator and re.search(decorator, self._decorators()))
        self.files_searched = 0

    def run(self) -> list[Use]:
        """Search under the definition's own name, and again under each that an export gives it."""
        found: dict[tuple[str, int], Use] = {}
        names = [(self._goal.path, self._goal.chain[-1])]
        searched: set[tuple[str, str]] = set()
        for start, word in names:
            self._narrow_to({name for _, name in names})
            candidates = self._candidates(start, word)
            self._reach.update(candidates)
            for path in candidates if self._only is None else filter(self._only.__contains__, candidates):
                if (path, word) in searched or not self._may_write(path, word, candidates[path]):
                    continue
                searched.add((path, word))
                self.files_searched += 1
                imports = self._bindings_of(path, {word})
                aliases = {word, *(binding.local[0] for binding in imports if binding.local)} - {EVERYTHING}
                renamed = {binding.exported for binding in self._bindings_of(path, aliases)} - {"", word, EVERYTHING}
                names += [(path, name) for name in sorted(renamed) if (path, name) not in names]
                uses = [self._use(path, binding.line, kind="import") for binding in imports if path != self._goal.path]
                for use in (*uses, *(use for alias in sorted(aliases) for use in self._uses_in(path, alias))):
                    if (path, use.line) not in found or use.resolved > found[path, use.line].resolved:
                        found[path, use.line] = use
        return sorted(found.values(), key=lambda use: (use.is_test, not use.resolved, use.path, use.line))

    def _narrow_to(self, words: set[str]) -> None:
        """Parse only the parts of files that concern some words, where that is safe and pays.

        A search of given files is one of many, which share each whole file. A default import may have any name.
        """
        is_whole = self._only is not None or DEFAULT in words
        self._files = self._whole_files if is_whole else self._whole_files.about({*words, *self._goal.chain})
        self._resolver = GoalResolver(self._files, self._goal, self._reach)

    def _candidates(self, start: str, word: str) -> dict[str, list[Import]]:
        """Return the files that may use the definition, with the imports that alone can bring it to each."""
        if not self._scoping.can_export(word):
            return {path: [] for path in (start, *self._files.neighbours(start))}
        if self._goal.is_member or not self._scoping.is_followed:
            found: dict[str, list[Import]] = {path: [] for path in reaching(self._files, start)}
        else:
            found = passing_on(self._files, start, word)
        if self._is_fixture:
            homes = {paths.parent(path) for path in found if paths.name(path) == self._scoping.fixture_file}
            for path, file in self._files.code.files.items():
                if file.test and file.language == self._language and not homes.isdisjoint(paths.lineage(path)):
                    found[path] = []
        return found

    def _may_write(self, path: str, word: str, imports: list[Import]) -> bool:
        """Tell whether a file is worth parsing. A default import does not spell the word `default`."""
        if word == DEFAULT or not self._files.holds(path, word):
            return word == DEFAULT
        if imports:
            return any(may_take(self._files, imported, word) for imported in imports)
        must_be_bare = self._scoping.imports_directories and not self._goal.is_member
        return not must_be_bare or is_written_bare(self._files, path, word)

    def _uses_in(self, path: str, word: str) -> Iterator[Use]:
        for occurrence in self._files.names(path).occurrences(word):
            resolved = self._judge(path, occurrence)
            if resolved is not None:
                yield self._use(path, occurrence.line, resolved=resolved)

    def _judge(self, path: str, occurrence: Occurrence) -> bool | None:
        """Return True for a resolved use, False for one that only has the name, and None for no use."""
        goal, (chain, line, offset, root) = self._goal, occurrence
        if root == "parameter":
            is_asked_for = self._is_fixture and (path == goal.path or not self._files.names(path).declares(chain[0]))
            return is_asked_for or None
        if not self._scoping.is_followed:
            return None if (path, line) == (goal.path, goal.line) else False
        if path == goal.path and self._is_in_sight(occurrence):
            return True
        bindings = self._resolver.bindings_for(path, chain, offset)
        # A local variable may be what a function imports.
        is_name = root == "name" or (root == "local" and any(binding.start for binding in bindings))
        if is_name and self._resolver.in_file(path, chain, offset):
            return True
        if not goal.is_member:
            # An extension function is called on a value, and still has to be in scope.
            head = goal.signature.partition("(")[0]
            is_extension = self._scoping.has_extension_functions and f".{goal.chain[-1]}" in head
            return (is_extension and self._resolver.in_file(path, chain[-1:], offset)) or None
        if len(chain) == 1 and root != "value":
            return False if is_name and self._scoping.has_bare_members else None
        is_foreign = is_name and bindings and not any(binding.targets for binding in bindings)
        return None if is_foreign else False

    def _is_in_sight(self, occurrence: Occurrence) -> bool:
        """Tell whether a class or a module around an occurrence, in the definition's own file, leads to it."""
        goal = self._goal
        if occurrence.root == "self":
            rest = occurrence.chain[1:]
        elif occurrence.root != "value" and (self._scoping.has_bare_members or not goal.is_member):
            rest = occurrence.chain
        else:
            return False
        around = goal.chain[: -len(rest)]
        is_named = bool(around) and (*around, *rest) == goal.chain
        within = self._files.within(goal.path, occurrence.line) if is_named else None
        return bool(within and within.chain[: len(around)] == around)

    def _bindings_of(self, path: str, words: Collection[str]) -> list[Binding]:
        """Return a file's imports and exports that take the definition under one of some words."""
        named = (
            binding for binding in self._files.names(path).bindings() if binding.taken and binding.taken[-1] in words
        )
        return [binding for binding in named if self._resolver.through(path, binding, ())]

    def _use(self, path: str, line: int, *, resolved: bool = True, kind: UseKind = "read") -> Use:
        within = None if kind == "import" else self._files.within(path, line)
        is_inline_test = within is not None and within.chain[0] in self._scoping.test_modules
        if within and self._files.privacy.reason(path):
            within = None
        return Use(path, line, within, resolved, self._files.code.is_test(path) or is_inline_test, self._goal, kind)

    def _decorators(self) -> bytes:
        goal = self._goal
        lines = self._files.data(goal.path).split(b"\n") if goal.first_line < goal.line else []
        return b"\n".join(lines[goal.first_line - 1 : goal.line - 1])
