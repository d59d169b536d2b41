"""Finds the script or config that takes a test in, and narrows its command to that file."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import NamedTuple

from ....core.code.runs import HowToRun, NoCall, RunCall, as_argument, left_out_by
from ....core.code.tasks.options import Options
from ....core.repository import paths
from ....core.repository.tree import Tree
from ...comments import SLASHES_AND_BACKTICKS, strip_comments
from ...interface import LinkedProject
from ...shapes import string, table
from ..manifests import Manifests
from .jest import JEST
from .mocha import MOCHA
from .playwright import PLAYWRIGHT
from .runner import JsRunner, Reach, RunnerLine
from .runtimes import BUN, NODE
from .scripts import ScriptLine, files_run_by, manager_of, ordered_scripts, read_script, run_by_test, runs_other_runner
from .vitest import VITEST

_RUNNERS = (VITEST, JEST, MOCHA, PLAYWRIGHT, NODE, BUN)
_BY_MODULE = {module: runner for runner in _RUNNERS for module in runner.modules}
_TEST_FUNCTIONS = frozenset({"test", "it", "describe", "suite"})
_TEST_NAME = re.compile(r"(?:^|[./_-])(?:test|spec|e2e|cy|test-d|spec-d)(?:\.svelte)?\.\w+$")
_NO_TEST = re.compile(
    r"\.(?:d|stories|bench)\.\w+$|(?:^|/)__(?:mocks|fixtures|snapshots)__/|\.(?:vue|svelte|astro|mdx)$"
)
_CALLED = rb"""(?:it|test|describe|suite|Deno\.test)(?:\.(?:only|skip|todo|each|for|concurrent|serial|describe))*+"""
_CALLS_TEST = re.compile(rb"""(?<![\w$.])%b\(\s*+["'`]|^[ \t]*+%b[(`]""" % (_CALLED, _CALLED), re.MULTILINE)
_SERVES_OTHERS = re.compile(r"^\s*export\b|\bexports\b", re.MULTILINE)
_HELPER_PATH = re.compile(r"(?i)(?:^|[/._-])(?:setup|teardown|helpers?|utils?|support|fixtures?|mocks?)[/._-]")
_BUILDS = re.compile(r"\b(?:tsc|build|compile)\b(?!.*--noEmit)")
_READS_TYPESCRIPT = re.compile(r"tsx\b|ts-node|\.[cm]?ts\b|(?:strip|transform)-types|register")
_MOST_HOPS = 3


class _Setup(NamedTuple):
    """One way in which a package starts a runner, with the files that it then runs."""

    home: str
    line: ScriptLine
    reach: Reach

    def takes(self, path: str) -> bool | None:
        answers = [one.takes(path) for one in self.reach.selections] if paths.holds(self.line.directory, path) else []
        return any(answers) or (None if None in answers else False)

    def takes_any_test(self, path: str) -> bool:
        """Tell whether it also takes a file of the same kind in a folder that the project does not have."""
        return bool(self.takes(paths.child(self.line.directory, f"any/any.test{paths.extension(path)}")))

    def runs_build_of(self, tree: Tree, path: str) -> bool:
        """Tell whether it names files that only a build makes, and that a source file may be compiled to."""
        compiled = re.sub(r"\.([cm]?)tsx?$", r".\1js", paths.name(path))
        for operand in self.line.options.operands:
            glob = paths.join(self.line.directory, operand.text)
            folder = paths.parent(glob.partition("*")[0] + "x")
            if folder not in tree and (fnmatchcase(compiled, paths.name(glob)) or not paths.extension(glob)):
                return paths.holds(next(filter(tree.__contains__, paths.lineage(folder))), path)
        return False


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
        if any(path.rpartition(".")[0] in setup.reach.loaded for setup in setups):
            return None
        has_tests = bool(is_known and _TEST_NAME.search(path))
        if not has_tests:
            text = self._project.text(path)
            has_tests = bool(_CALLS_TEST.search(strip_comments(SLASHES_AND_BACKTICKS, text.encode())))
            # A plain script of assertions is a test too, where a runner takes it.
            if not has_tests and (not is_known or _SERVES_OTHERS.search(text) or _HELPER_PATH.search(path)):
                return None
        runner = self._runner_of(path, _MOST_HOPS)
        suitable = [setup for setup in setups if _suits(setup.line.runner, runner)]
        other = self._other_runner_call(path) if has_tests and is_known else None
        if not suitable and not other:
            suitable = self._installed(path, runner)
        possible = [(setup, answer) for setup in suitable if (answer := setup.takes(path)) is not False]
        # The first setup is the project's usual one. It gives way only to one that singles the file out.
        for index, (setup, answer) in enumerate(possible):
            if answer and (index == 0 or not setup.takes_any_test(path)):
                return self._narrowed(setup, path, is_sure=True)
        if not has_tests:
            return None
        if other and not (runner and suitable):
            return other
        return self._narrowed(possible[0][0], path, is_sure=False) if possible else self._untaken(suitable, path)

    def _untaken(self, suitable: Sequence[_Setup], path: str) -> RunCall | NoCall:
        """Return what can be said of a test that the patterns of no setup take in."""
        for setup in suitable:
            is_usual = setup.line.script in run_by_test(self._scripts(setup.home))
            if is_usual and setup.runs_build_of(self._project.tree, path):
                words, manifest = self._manager(setup.home).run("test"), paths.child(setup.home, "package.json")
                return RunCall(setup.home, words, unread=manifest)
        for first in suitable[:1]:
            line, config = first.line, first.reach.config
            if line.runner in (NODE, BUN) and not (line.script or config):
                # Nothing of the project's says which files are tests, and these runners take any file that is named.
                call = self._narrowed(first, path, is_sure=True)
                return call._replace(suite=()) if isinstance(call, RunCall) else call
            if config and not line.options.operands:
                return left_out_by(config)
        return NoCall("no script or config above it starts a known runner that takes it in")

    def _narrowed(self, setup: _Setup, path: str, *, is_sure: bool) -> RunCall | NoCall:
        """Return a setup's command for one file. If it may not take the file, the command fails on finding no test."""
        home, line, reach = setup
        runner, manager = line.runner, self._manager(home)
        manifest = paths.child(home, "package.json")
        if _is_run_compiled(line, self._project.manifest_contents.get(manifest), path):
            return RunCall(home, manager.run(line.script), unread=manifest)
        once = runner.once[:1] if set(runner.once).isdisjoint(line.flags) else ()
        by_script = (*manager.run(line.script), *manager.separator, *once)
        direct = (*manager.execute(line.start[0]), *line.start, *line.flags, *once)
        if line.script and not (once or line.is_trimmed or line.directory != home):
            suite = manager.run(line.script)
        elif line.is_extensible:
            suite = by_script
        elif line.is_repeatable and not line.options.values(runner.dropped.split()):
            suite = (*direct, *(operand.text for operand in line.options.operands))
        else:
            suite = ()
        call = RunCall(
            line.directory,
            suite,
            suite=suite,
            environment=line.environment if line.is_repeatable and not line.is_extensible else (),
            quotes=(manifest,) if line.script else (),
            unread="" if is_sure else reach.config or manifest,
        )
        inside = paths.relative(line.directory, path)
        argument = runner.argument(inside)
        is_extensible = line.is_extensible and argument is not None
        if reach.is_fixed or not (line.is_repeatable or is_extensible):
            return call if suite else NoCall(f"its script in {manifest} cannot be narrowed to one file")
        if argument is None:
            alone = (word for word in direct if word not in runner.command[1:])
            return call._replace(words=(*alone, as_argument(inside)), environment=line.environment)
        is_lenient = not is_sure or "passWithNoTests" in self._project.text(reach.config or "")
        words = (*(by_script if is_extensible else direct), *(runner.strict if is_lenient else ()), *runner.exact)
        return call._replace(words=words, arguments=(argument,))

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
            if has_key or any(self._is_config(home, *config) for config in runner.configs.items()):
                setup = self._plain(home, runner)
                if (runner, setup.reach.config) not in read:
                    yield setup

    def _is_config(self, home: str, name: str, sign: str) -> bool:
        path = paths.child(home, name)
        return path in self._project.tree.files and re.search(sign, self._project.text(path)) is not None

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
        manifest = paths.child(home, "package.json")
        for name, text in self._scripts(home).items():
            is_named = paths.relative(home, path) in files_run_by(text)
            if is_named or ("cypress run" in text if ".cy." in path else runs_other_runner(text)):
                words = self._manager(home).run(name)
                return RunCall(home, words, quotes=(manifest,), unread="" if is_named else manifest)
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


def _is_run_compiled(line: ScriptLine, manifest: object, path: str) -> bool:
    """Tell whether a script builds TypeScript and then starts plain Node.js, which finds only the output."""
    scripts = table(manifest, "scripts")
    steps = f"{string(scripts, f'pre{line.script}')} {string(scripts, line.script)}"
    is_typescript = line.runner is NODE and paths.extension(path).endswith(("ts", "tsx"))
    return is_typescript and bool(_BUILDS.search(steps)) and not _READS_TYPESCRIPT.search(steps)


def _suits(runner: JsRunner, imported: JsRunner | None) -> bool:
    """Tell whether a runner can run a test that imports a runner, or none. Bun stands in for the others."""
    if imported is None:
        return runner.has_globals
    return runner is imported or (runner is BUN and imported in (JEST, VITEST, NODE))


def test_call(project: LinkedProject, path: str) -> HowToRun:
    return project.once(_JsRuns).call(path)
