"""How Gradle runs a test class: by the task of its source set. Gradle fails if that task has no such class."""

import re
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import NamedTuple

from ...core.code.runs import HowToRun, NoCall, RunCall, as_argument, left_out_by
from ...core.repository import paths
from ..interface import LinkedProject
from .classpath import read_modules
from .gradle import listed_projects, read_script
from .layout import SuiteClass, source_set

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_TASK = re.compile(
    r"""(?: \b(?:register|create|named|getByName)\s*+<Test>\s*+\(\s*+["'](\w++)["']\s*+\)
      | \b(?:register|create|named)\s*+\(\s*+["'](\w++)["']\s*+,\s*+Test\b[^)\n]*+\)
      | \btask\s++(\w++)\s*+\(\s*+type\s*+:\s*+Test\b[^)\n]*+\)
      | \bval\s++(\w++)\s++by\s++tasks\.\w++\s*+\(Test::class\)
      | \bnamed\s*+\(\s*+["'](test)["']\s*+\)
      | (?:^|\btasks\.)(test)
    )\s*+\{""",
    re.VERBOSE | re.MULTILINE,
)
_SOURCE_SET = re.compile(r"""\btestClassesDirs\b[^\n]*?\bsourceSets(?:\.\w++\(["']|\[["']|\.)(\w++)""")
_FILTER = re.compile(r"""\b((?:in|ex)clude(?:TestsMatching|Tags)?)[\s(]++((?:["'][^"'\n]*+["'][\s,]*+)++)""")
_ANDROID = re.compile(r"com\.android\.|\bandroid\s*+\{|plugins\.android")


class _Task(NamedTuple):
    name: str
    source_set: str
    filters: dict[str, list[str]]
    """The literal patterns or tags of each kind of filter."""

    def takes(self, test: SuiteClass) -> bool:
        def is_named(pattern: str) -> bool:
            return any(fnmatchcase(name, pattern) for name in (test.name, test.name.rpartition(".")[2]))

        for kind, fits in (("", test.matches), ("TestsMatching", is_named)):
            included, excluded = (self.filters.get(verb + kind, ()) for verb in ("include", "exclude"))
            if (included and not any(map(fits, included))) or any(map(fits, excluded)):
                return False
        return test.is_chosen(self.filters.get("includeTags", ()), self.filters.get("excludeTags", ()))


class GradleRuns:
    def __init__(self, project: LinkedProject) -> None:
        self._project = project
        self._scripts = {module.directory: module.manifest for module in project.once(read_modules) if module.build}
        self._text = cache(partial(read_script, project))
        self._tasks = cache(_tasks)
        self._names = cache(self._project_names)

    def call(self, test: SuiteClass) -> HowToRun:
        """Return how Gradle runs a class, or None if the class is in no Gradle project."""
        if (module := paths.nearest(test.path, self._scripts)) is None:
            return None
        script, own_set = self._scripts[module], source_set(test.path)[1] or "test"
        if own_set in ("androidTest", "androidInstrumentedTest", "androidDeviceTest"):
            return NoCall("it runs on an Android device")
        tasks = [task for task in self._tasks(self._text(script)) if task.source_set == own_set]
        if not tasks or (own_set == "test" and all(task.name != "test" for task in tasks)):
            tasks.insert(0, _Task(own_set, own_set, {}))
        task = next((task.name for task in tasks if task.takes(test)), None)
        if task is None:
            return left_out_by(script)
        if task == "androidUnitTest" or (task == "test" and _ANDROID.search(self._text(script))):
            task = "testDebugUnitTest"
        top = self._project.homes(test.path, *_SETTINGS)[0]
        top = top if self._names(top) else module
        program = "./gradlew" if paths.child(top, "gradlew") in self._project.tree.files else "gradle"
        # The tests that all of Kotlin's platforms share have one task, which takes no filter.
        task, selection = ("allTests", ()) if task == "commonTest" else (task, ("--tests", test.name))
        # A bare name would also run in each project below, and fail where it finds no such class.
        if name := self._names(top).get(module):
            words = (program, f"{name.rstrip(':')}:{task}")
        else:
            words = (program, *(("-p", as_argument(paths.relative(top, module))) if top != module else ()), task)
        quotes = (test.path, script, *(paths.child(top, settings) for settings in _SETTINGS))
        return RunCall(top, words, selection, words, quotes=quotes)

    def _project_names(self, top: str) -> dict[str, str]:
        """Return the name of each project that a build's settings list, by directory."""
        present = (path for name in _SETTINGS if (path := paths.child(top, name)) in self._project.tree.files)
        return {place: name for path in present for name, place in listed_projects(self._project, path).items()}


def _tasks(script: str) -> list[_Task]:
    """Return the test tasks that a script sets up."""
    tasks: list[_Task] = []
    for match in _TASK.finditer(script):
        depth, end = 1, len(script)
        for brace in re.compile("[{}]").finditer(script, match.end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                end = brace.start()
                break
        body, filters = script[match.end() : end], dict[str, list[str]]()
        for kind, values in _FILTER.findall(body):
            filters.setdefault(kind, []).extend(re.findall(r"""["']([^"']*+)["']""", values))
        own_set = _SOURCE_SET.search(body)
        tasks.append(_Task(match[match.lastindex or 0], own_set[1] if own_set else "test", filters))
    return tasks
