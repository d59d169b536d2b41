"""How RSpec, Rails and Minitest run a test file."""

import re
import shlex
from contextlib import suppress

from ...core.code.runs import HowToRun, RunCall, as_argument, left_out_by
from ...core.code.tasks.options import Options, read_options, word_set
from ...core.documents.shell import Word
from ...core.repository import paths
from ...core.repository.globs import expand_braces
from ..interface import LinkedProject, call_by_path
from ..wildcards import glob_matches

_PATTERN, _EXCLUDED, _FOLDER = word_set("-P --pattern"), word_set("--exclude-pattern"), word_set("--default-path")
_MINITEST = re.compile(r"(?:^|/)tests?/(?:.*/)?(?:test_[^/]*|[^/]*_test)\.rb$")
_HAS_TESTS = re.compile(r"^\s*+(?:def test_|(?:test|it|should|describe|context)[ (]|include \w)", re.MULTILINE)
_BETWEEN_PATTERNS = re.compile(r"\s*,\s*(?![^{}]*\})")


def test_call(project: LinkedProject, path: str) -> HowToRun:
    bundle = project.homes(path, "Gemfile")[0]
    launcher = ("bundle", "exec") if paths.child(bundle, "Gemfile") in project.tree.files else ()
    if _MINITEST.search(path):
        return _minitest_call(project, path, launcher) if _HAS_TESTS.search(project.text(path)) else None
    return _rspec_call(project, path, launcher)


def _minitest_call(project: LinkedProject, path: str, launcher: tuple[str, ...]) -> RunCall:
    home = project.homes(path, "Gemfile", "Rakefile")[0]
    inside = as_argument(paths.relative(home, path))
    if {paths.child(home, "bin/rails"), paths.child(home, "config/application.rb")} <= project.tree.files:
        words = ("bin/rails", "test")
        return RunCall(home, words, (inside,), () if inside.startswith("test/system/") else words)
    # Ruby runs only the first file that it is given.
    suite = (*launcher, "rake", "test") if "TestTask" in project.text(paths.child(home, "Rakefile")) else ()
    return RunCall(home, (*launcher, "ruby", "-Ilib", "-Itest", inside), (), suite)


def _rspec_call(project: LinkedProject, path: str, launcher: tuple[str, ...]) -> HowToRun:
    """Name the file, unless `.rspec` leaves it out: RSpec applies its patterns to no file that is named."""
    is_spec = path.endswith("_spec.rb")
    if not is_spec and "spec/" not in path:
        return None
    home = project.homes(path, ".rspec", "Gemfile")[0]
    config = paths.child(home, ".rspec")
    options = _options(project.text(config))
    folder = next((word.text for word in reversed(options.values(_FOLDER))), "spec")

    def is_matched(names: frozenset[str]) -> bool:
        written = (pattern for word in options.values(names) for pattern in _BETWEEN_PATTERNS.split(word.text))
        spelled = (one for pattern in written for one in expand_braces(pattern))
        return any(glob_matches(paths.join(home, base, one), path) for one in spelled for base in (folder, ""))

    is_included = is_matched(_PATTERN) if options.has(_PATTERN) else is_spec
    if not is_included or is_matched(_EXCLUDED):
        return left_out_by(config) if is_spec else None
    words, is_in_suite = (*launcher, "rspec"), paths.holds(paths.join(home, folder), path)
    call = call_by_path(home, words, path)
    return call if is_in_suite else call._replace(suite=())


def _options(text: str) -> Options:
    words: list[str] = []
    with suppress(ValueError):
        words = shlex.split(text, comments=True)
    return read_options([Word(word, 0, 0) for word in words], _PATTERN | _EXCLUDED | _FOLDER)
