"""Ruby: `require` and its kin name a file, from the load path or from the requiring file."""

import re

from ...core.code.definitions import Definition
from ..interface import Analyzer
from ..outline import signatures
from ..parsing import parse
from .extract import extract
from .gems import packages
from .resolve import resolver

_TEST = re.compile(r"(?:^|/)(?:tests?|spec|step_definitions)/|_(?:test|spec)\.rb$")


def is_test(path: str) -> bool:
    """What a gem ships in `lib` is no test, even `lib/rack/test/methods.rb`."""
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


ANALYZER = Analyzer(extract, resolver, is_test, packages, outline)
