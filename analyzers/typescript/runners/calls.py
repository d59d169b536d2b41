"""Finds the script or config that takes a test in, and narrows its command to that file."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from ....core.code.runs import HowToRun, NoCall, RunCall, as_argument, left_out_by
from ....core.code.tasks.options import Options
from ....core.repository import paths
from ...interface import LinkedProject
from ..manifests import Manifests
from .jest import JEST
from .mocha import MOCHA
from .playwright import PLAYWRIGHT
from .runner import JsRunner, Reach, RunnerLine
from .runtimes import BUN, NODE
from .scripts import ScriptLine, manager_of, ordered_scripts, read_script, runs_other_runner
from .vitest import VITEST

_RUNNERS = (VITEST, JEST, MOCHA, PLAYWRIGHT, NODE, BUN)
_BY_MODULE = {module: runner for runner in _RUNNERS for module in runner.modules}
_TEST_FUNCTIONS = frozenset({"test", "it", "describe", "suite"})
_TEST_NAME = re.compile(r"(?:^|[./_-])(?:test|spec|e2e|cy|test-d|spec-d)(?:\.svelte)?\.\w+$")
_NO_TEST = re.compile(
    r"\.(?:d|stories|bench)\.\w+$|(?:^|/)__(?:mocks|fixtures|snapshots)__/|\.(?:vue|svelte|astro|mdx)$"
)
_CALLS_TEST = re.compile(r"(?<![\w$.])(?:it|test|describe|suite|Deno\.test)(?:\.(?!extend)\w+)*\s*[(`]")
_SERVES_OTHERS = re.compile(r"^\s*export\b|\bexports\b", re.MULTILINE)
_HELPER_PATH = re.compile(r"(?i)(?:^|[/._-])(?:setup|teardown|helpers?|utils?|support|fixtures?|mocks?)[/._-]")
_MOST_HOPS = 3


class _Setup(NamedTuple):
    """One way in which a package starts a runner, with the files that it then runs."""

    home: str
    line: ScriptLine
    reach: Reach

    def takes(self, path: str) -> bool | None:
        answers = [one.takes(path) for one in self.reach.selections] if paths.holds(self.line.directory, path) else []
        return any(answers) or (None if None in answers else False)

    @property
    def source(self) -> str:
        """The file that says which tests it runs."""
        has_operands = self.line.options.operands or not self.reach.config
        return paths.child(self.home, "package.json") if has_operands else self.reach.config or ""


class _JsRuns:
    def __init__(self, project: LinkedProject) -> None:
        self._project, self._manifests = project, project.once(Manifests)
        self._scripts = cache(partial(ordered_scripts, project))
        self._manager = cache(partial(manager_of, project))
        self._setups = cache(self._setups_above)
        self._plain = cache(self._plain_setup)
        self._runner_of = cache(self._imported_runner)

    def call(self, path: str) -> HowToRun:
        setups, is_known = self._setups(paths.parent(path)), self._project.is_test(path)
        if _NO_TEST.search(path) or not (is_known or any(setup.takes(path) for setup in setups)):
            return None
        text = self._project.text(path)
        has_tests = (is_known and _TEST_NAME.search(path)) or _CALLS_TEST.search(text)
        if not has_tests and (not is_known or _SERVES_OTHERS.search(text) or _HELPER_PATH.search(path)):
            return None
        runner = self._runner_of(path, _MOST_HOPS)
        if any(path.rpartition(".")[0] in setup.reach.loaded for setup in setups):
            return None
        suitable = [setup for setup in setups if _suits(setup.line.runner, runner)]
        other = self._other_runner_call(path) if has_tests and is_known else None
        if not suitable and not other:
            suitable = self._installed(path, runner)
        answers = [(setup, setup.takes(path)) for setup in suitable]
        if taken := next((setup for setup, answer in answers if answer), None):
            return self._narrowed(taken, path, is_sure=True)
        if not has_tests or not is_known:
            return None
        if other and (not runner or not suitable):
            return other
        if doubtful := [setup for setup, answer in answers if answer is None]:
            return self._narrowed(doubtful[0], path, is_sure=False)
        if runner in (NODE, BUN) and suitable and not (suitable[0].line.script or suitable[0].reach.config):
            # Nothing of the project's says which files are tests, and these runners take any file that is named.
            call = self._narrowed(suitable[0], path, is_sure=True)
            return call._replace(suite=()) if isinstance(call, RunCall) else call
        if suitable and suitable[0].source in self._project.tree.files:
            return left_out_by(suitable[0].source)
        return NoCall("no script or config above it starts a known runner that takes it in")

    def _narrowed(self, setup: _Setup, path: str, *, is_sure: bool) -> RunCall | NoCall:
        """Return a setup's command for one file. If it may not take the file, the command fails on finding no test."""
        home, line, reach = setup
        runner, manager = line.runner, self._manager(home)
        quotes = (paths.child(home, "package.json"),) if line.script else ()
        once = runner.once[:1] if set(runner.once).isdisjoint(line.flags) else ()
        by_script = (*manager.run(line.script), *manager.separator)
        direct = (*manager.execute(line.start[0]), *line.start, *line.flags, *once)
        if not line.script:
            suite = direct
        elif once and line.is_extensible:
            suite = (*by_script, *once)
        else:
            suite = () if line.is_trimmed or once or line.directory != home else manager.run(line.script)
        argument = runner.argument(paths.relative(line.directory, path))
        is_lenient = not is_sure or "passWithNoTests" in self._project.text(reach.config or "")
        added = (*(runner.strict if is_lenient else ()), *runner.exact)
        if line.is_extensible and argument and not reach.is_fixed:
            return RunCall(home, (*by_script, *once, *added), (argument,), suite, quotes=quotes)
        if reach.is_fixed or not line.is_repeatable:
            if suite:
                return RunCall(home if line.script else line.directory, suite, (), suite, quotes=quotes)
            return NoCall(f"its script in {paths.child(home, 'package.json')} cannot be narrowed to one file")
        if argument is None:
            alone = [word for word in direct if word not in runner.command[1:]]
            words = (*alone, as_argument(paths.relative(line.directory, path)))
            return RunCall(line.directory, words, (), suite, line.environment, quotes)
        return RunCall(line.directory, (*direct, *added), (argument,), suite, line.environment, quotes)

    def _setups_above(self, directory: str) -> list[_Setup]:
        outer = self._setups(paths.parent(directory)) if directory != paths.ROOT else []
        return [*self._read_setups(directory), *outer]

    def _read_setups(self, home: str) -> Iterator[_Setup]:
        """Yield the setups of a directory's scripts, and then those of its configs that no script reads."""
        tree, read = self._project.tree, set[tuple[JsRunner, str | None]]()
        for name, text in self._scripts(home).items():
            for line in read_script(tree, home, name, text, _RUNNERS):
                reach = line.runner.reach(RunnerLine(self._project, line.directory, line.options))
                read.add((line.runner, reach.config))
                yield _Setup(home, line, reach)
        manifest = self._manifests.by_directory.get(home)
        for runner in _RUNNERS:
            has_key = manifest is not None and runner.command[0] in manifest.fields and runner in (JEST, MOCHA)
            if has_key or any(paths.child(home, name) in tree.files for name in runner.configs):
                setup = self._plain(home, runner)
                if (runner, setup.reach.config) not in read:
                    yield setup

    def _plain_setup(self, home: str, runner: JsRunner) -> _Setup:
        """Return a runner as it runs with no script."""
        options, flags = Options([], []), tuple(word for word in runner.once if not word.startswith("-"))
        line = ScriptLine(runner, home, runner.command, options, flags)
        return _Setup(home, line, runner.reach(RunnerLine(self._project, home, options)))

    def _installed(self, path: str, imported: JsRunner | None) -> list[_Setup]:
        """Return the runner that a test imports, or else those that the nearest package with any depends on."""
        packages = self._manifests.above(paths.parent(path))
        nearest = packages[0].directory if packages else paths.ROOT
        if imported:
            return [self._plain(nearest, imported)]
        for package in packages:
            listed = [one for one in _RUNNERS if one.has_globals and one.modules[0] in package.dependencies]
            if listed:
                return [self._plain(nearest, runner) for runner in listed]
        return []

    def _other_runner_call(self, path: str) -> RunCall | None:
        """Return the whole script of the nearest package, if it starts a runner that cannot be narrowed."""
        home = self._project.homes(path, "package.json")[0]
        for name, text in self._scripts(home).items():
            is_named = re.search(rf"\b(?:node|tsx|ts-node) (?:\./)?{re.escape(paths.relative(home, path))}(?!\S)", text)
            if is_named or ("cypress run" in text if ".cy." in path else runs_other_runner(text)):
                words = self._manager(home).run(name)
                return RunCall(home, words, quotes=(paths.child(home, "package.json"),))
        return None

    def _imported_runner(self, path: str, hops: int) -> JsRunner | None:
        """Return the runner whose test functions a file imports, itself or through the project's fixtures."""
        statements = self._project.statements_of(path) if path in self._project.extracts else ()
        references = self._project.extracts[path].references if statements else ()
        direct = [written for written in references if written.spec in _BY_MODULE and written.kind != "type-only"]
        # A test may take its assertions from one runner and its test functions from another.
        for written in sorted(direct, key=lambda written: _TEST_FUNCTIONS.isdisjoint(written.names)):
            return _BY_MODULE[written.spec]
        is_fixture = hops < _MOST_HOPS
        taken = (one for one in statements if is_fixture or not _TEST_FUNCTIONS.isdisjoint(one.names))
        found = (self._runner_of(target, hops - 1) for one in taken for target in one.targets) if hops else ()
        return next(filter(None, found), None)


def _suits(runner: JsRunner, imported: JsRunner | None) -> bool:
    """Tell whether a runner can run a test that imports a runner, or none. Bun stands in for the others."""
    if imported is None:
        return runner.has_globals
    return runner is imported or (runner is BUN and imported in (JEST, VITEST, NODE))


def test_call(project: LinkedProject, path: str) -> HowToRun:
    return project.once(_JsRuns).call(path)
