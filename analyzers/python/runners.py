"""How pytest, Django or unittest runs a test file, whichever the project is set up for."""

import re
from functools import cache, partial

from ...core.code.runs import HowToRun, NoCall, RunCall, as_argument, left_out_by
from ...core.repository import paths
from ...core.repository.origin import is_sample
from ..interface import LinkedProject
from .launchers import launcher
from .projects import Projects
from .pytest_config import ConftestRules, PytestConfig, read_conftest

_USUAL_NAME = re.compile(r"(?:test_.*|.*_tests?|tests?)\.py")
_DEFINES_TESTS = re.compile(
    r"\bdef test|\bimport (?:test|\*)|\bclass \w++\s*+[(:]|\bTest(?!Case\b)\w|^test\w*+ *=|\bscenarios\(", re.M
)
_BARE_TEST = re.compile(r"^(?:async )?def test", re.MULTILINE)
_SUBCLASS = re.compile(r"^class \w++\((?!object\))", re.MULTILINE)
_EMPTY = NoCall("it defines no test")
_IN_TESTS = re.compile(r"(?:^|/)tests?(?:/|$)")
_UNNAMEABLE = re.compile(r"\[|::")
"""pytest refuses these in a path, since they select a test's parameters or its name."""


class _PythonRuns:
    def __init__(self, project: LinkedProject) -> None:
        self._project, self._tree = project, project.tree
        self._projects = project.once(Projects)
        self._config_at = cache(self._find_config)
        self._conftest = cache(self._read_conftest)
        self._launcher = cache(partial(launcher, project))
        self._imported = cache(self._imported_by_tests)
        self._uses_pytest = cache(self._has_sign_of_pytest)

    def call(self, path: str) -> HowToRun:
        name, folder = paths.name(path), paths.parent(path)
        config = self._config_at(folder)
        is_usual = _USUAL_NAME.fullmatch(name) is not None
        if not (is_usual or config.is_test_name(path)) or name in ("conftest.py", "__init__.py", "setup.py"):
            return None
        text = self._project.text(path)
        if not name.endswith(".py") or not (is_usual or "def test" in text):
            return None
        # A list of requirements among the tests starts no project.
        around = (settings.directory for settings in self._projects.around(folder))
        home = next(one for one in around if one in self._projects.installable or not _IN_TESTS.search(one))
        site = self._django_site(path)
        if site and not self._pytest_sets_up_django(config, home, path, text):
            return self._django_call(site, path, text)
        if not _DEFINES_TESTS.search(text):
            return _EMPTY if name.startswith("test") and self._project.is_test(path) else None
        if not config.path and not self._uses_pytest(home) and (call := self._unittest_call(home, path, text)):
            return call
        return self._pytest_call(config, home, path, text)

    def _pytest_call(self, config: PytestConfig, home: str, path: str, text: str) -> HowToRun:
        directory, start = config.directory, config.start_of(path)
        if not config.path:
            directory = start = home
        elif home != directory and paths.holds(directory, home):
            # Test paths bind only a run from the config's own directory, and a project inside has its own run.
            is_apart = start is None and home in self._projects.installable and not is_sample(path)
            if is_apart or (start is not None and home not in self._projects.installable and self._needs(home, home)):
                directory, start = home, home if start is None else start
        is_collected = config.is_test_name(path)
        if not is_collected and not ("def test" in text and self._project.is_test(path)):
            return None
        if start is None or config.ignores(start, path) or (config.path and not is_collected):
            return left_out_by(config.path) if config.path else NoCall("pytest does not look into its folder")
        if config.deselects(text):
            return NoCall(f"the markers that {config.path} selects leave out all of its tests")
        target, unread = path, ""
        for above in (above for above in paths.lineage(paths.parent(path)) if paths.holds(config.directory, above)):
            conftest, rules = paths.child(above, "conftest.py"), self._conftest(above)
            if entries := [entry for entry in rules.entries if entry.covers(path)]:
                is_certain = not all(entry.is_conditional for entry in entries)
                return left_out_by(conftest) if is_certain else NoCall(f"{conftest} leaves it out under a condition")
            if rules.is_computed:
                # Given a directory, pytest asks the conftest itself.
                target = max(above, start, key=lambda place: (place != paths.ROOT, len(place)))
                unread = conftest
        while _UNNAMEABLE.search(paths.relative(directory, target)):
            target = paths.parent(target)
        call = self._pytest_suite(directory)
        if target == path:
            return call._replace(
                arguments=(as_argument(paths.relative(directory, path)),), suite=call.suite if is_collected else ()
            )
        if not is_collected:
            return NoCall("pytest does not collect a file of this name")
        # pytest 8 drops a directory that is given beside a file in it, so a directory gets a command of its own.
        is_whole = target == directory or not paths.holds(start, target)
        wider = () if is_whole else (as_argument(paths.relative(directory, target)),)
        return call._replace(words=(*call.words, *wider), unread=unread)

    def _django_call(self, site: str, path: str, text: str) -> HowToRun:
        label = paths.relative(site, path).removesuffix(".py").split("/")
        if not paths.name(path).startswith("test") or not all(map(str.isidentifier, label)):
            return NoCall("Django's runner does not find a file of this name") if "def test" in text else None
        if _BARE_TEST.search(text) and not _SUBCLASS.search(text):
            return NoCall("its tests are plain functions, which Django's runner skips")
        words = (*self._launcher(site, "").words, "python", "manage.py", "test")
        if not _DEFINES_TESTS.search(text):
            # A test case that it imports would run too. Django passes where it finds none, so it gets no label.
            may_import_one = any(statement.targets for statement in self._project.statements_of(path))
            return RunCall(site, words, (), words, unread=path) if may_import_one else _EMPTY
        return RunCall(site, words, (".".join(label),), words if self._is_in_packages(site, path) else ())

    def _unittest_call(self, home: str, path: str, text: str) -> RunCall | None:
        """Return unittest's call, if it would run the file's tests."""
        inside = paths.relative(home, path)
        is_importable = all(map(str.isidentifier, inside.removesuffix(".py").split("/")))
        has_only_cases = _SUBCLASS.search(text) and not _BARE_TEST.search(text)
        if not (is_importable and has_only_cases and "unittest" in self._imported(home)):
            return None
        # Discovery puts the folder that it starts from on the path, and naming a file does not.
        packages = self._projects.modules.packages
        start = next(above for above in paths.lineage(paths.parent(path)) if above == home or above not in packages)
        added = [*self._missing_source(home), *([paths.relative(home, start)] if start != home else [])]
        words = (*self._launcher(home, "").words, "python", "-m", "unittest")
        suite = words if start == home else (*words, "discover", "-s", paths.relative(home, start))
        environment: tuple[str, ...] = (f"PYTHONPATH={':'.join(added)}",) if added else ()
        return RunCall(home, words, (inside,), suite if paths.name(path).startswith("test") else (), environment)

    def _pytest_suite(self, directory: str) -> RunCall:
        """Return pytest, started so that the tests find the project's code."""
        environment = tuple(f"PYTHONPATH={folder}" for folder in self._missing_source(directory))
        start = self._launcher(directory, "pytest")
        words = (*start.words, *(("python", "-m") if self._needs(directory, directory) else ()), "pytest")
        return RunCall(directory, words, (), words, environment, start.quotes)

    def _missing_source(self, home: str) -> list[str]:
        """Return `src` if the tests import from there, and no manifest installs it."""
        is_missing = home not in self._projects.installable and self._needs(home, paths.child(home, "src"))
        return ["src"] if is_missing else []

    def _needs(self, home: str, folder: str) -> bool:
        """Tell whether a project's tests import a module that lies in a folder which no config puts on the path."""
        if any(folder in settings.test_roots for settings in self._projects.around(home)):
            return False
        return not self._imported(home).isdisjoint(map(paths.name, self._projects.modules.entries(folder)))

    def _imported_by_tests(self, home: str) -> frozenset[str]:
        """Return the top-level names that the tests under a directory import."""
        extracts = self._project.extracts
        tests = (path for path in self._tree.files_under(home) if path in extracts and self._project.is_test(path))
        return frozenset(written.spec.partition(".")[0] for test in tests for written in extracts[test].references)

    def _has_sign_of_pytest(self, home: str) -> bool:
        return (
            "pytest" in self._imported(home)
            or any(name.startswith("pytest") for own in self._projects.around(home) for name in own.requires)
            or any(paths.holds(home, conftest) for conftest in self._tree.named("conftest.py"))
            or any("pytest" in self._project.text(paths.child(home, name)) for name in ("tox.ini", "Makefile"))
        )

    def _django_site(self, path: str) -> str | None:
        site = self._project.homes(path, "manage.py")[0]
        script = self._project.extracts.get(paths.child(site, "manage.py"))
        return site if script and any(written.spec.startswith("django") for written in script.references) else None

    def _pytest_sets_up_django(self, config: PytestConfig, home: str, path: str, text: str) -> bool:
        """Tell whether pytest can run a test of a Django project: it is given the settings, or the test needs none."""
        conftests = (paths.child(above, "conftest.py") for above in paths.lineage(paths.parent(path)))
        if config.sets_up_django or any("django" in self._project.text(conftest).lower() for conftest in conftests):
            return True
        return self._uses_pytest(home) and not _SUBCLASS.search(text)

    def _is_in_packages(self, top: str, path: str) -> bool:
        """Tell whether unittest's discovery comes to a file, which it does only through packages."""
        folders = (above for above in paths.lineage(paths.parent(path)) if not paths.holds(above, top))
        return self._projects.modules.packages.issuperset(folders)

    def _find_config(self, folder: str) -> PytestConfig:
        settings = self._projects.settings.get(folder)
        if settings and settings.pytest:
            return PytestConfig(self._tree, folder, *settings.pytest)
        return (
            PytestConfig(self._tree, folder, "", {}) if folder == paths.ROOT else self._config_at(paths.parent(folder))
        )

    def _read_conftest(self, folder: str) -> ConftestRules:
        return read_conftest(folder, self._project.text(paths.child(folder, "conftest.py")))


def test_call(project: LinkedProject, path: str) -> HowToRun:
    return project.once(_PythonRuns).call(path)
