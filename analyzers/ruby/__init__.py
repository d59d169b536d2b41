"""Ruby: `require` and its kin name a file, from the load path or from the requiring file."""

import re

from ...core.code.conventions import Scoping, Toolchain
from ...core.code.definitions import Definition
from ..comments import HASH
from ..interface import Analyzer, calls_from, is_not_private
from ..name_syntax import NameSyntax
from ..outline import signatures
from ..parsing import parse
from .extract import extract
from .gems import packages
from .resolve import RequireResolver

_TEST = re.compile(r"(?:^|/)(?:tests?|spec|step_definitions)/|_(?:test|spec)\.rb$")


def is_test(path: str) -> bool:
    """Tell whether a file is a test. What a gem ships in `lib` is no test, even `lib/rack/test/methods.rb`."""
    found = _TEST.search(path)
    return found is not None and "/lib/" not in f"/{path[: found.start() + 1]}"


def outline(_path: str, data: bytes) -> list[Definition]:
    return signatures(
        parse("ruby", data),
        data,
        definitions={"method", "singleton_method", "alias"},
        containers={"class", "module", "singleton_class"},
        wrappers={"body_statement", "call", "argument_list"},
    )


ANALYZER = Analyzer(
    extract,
    lambda project: RequireResolver(project).resolve,
    is_test,
    outline,
    packages,
    test_call=calls_from(f"{__name__}.runners"),
    comments=HASH,
    name_syntax=NameSyntax(lambda _path, data: ("ruby", data)),
    is_public=is_not_private,
    move_needs="In Ruby, an autoloaded constant must be renamed after its new path.",
    scoping=Scoping(autoloads=True),
    toolchain=Toolchain(
        dependency_files="Gemfile",
        build_files=r"Gemfile(?:\.lock)?|.+\.gemspec",
        test_configs=r"\.rspec",
        tools={
            "Set up": "bundle install",
            "Test": "(?:bin/)?(?:rspec|rake$|rails test)",
            "Lint": "(?:bin/)?(rubocop|standardrb)",
        },
        task_call=r"(?:bin/)?rake (\S+)",
        # The action installs the gems itself where it is asked to cache them, as it nearly always is.
        actions={"ruby/setup-ruby": "bundle install"},
    ),
)
