"""Python, resolved as the interpreter would with the repository's projects installed."""

import re

from ..interface import Analyzer
from .extract import extract
from .outline import outline
from .projects import packages, requirements, word_for
from .resolve import resolver

# `test/` is left out below the top: django.test and its like are libraries.
_TEST = re.compile(r"^test/|(?:^|/)(?:tests/|(?:test_[^/]*|[^/]*_tests?|tests|conftest)\.pyi?$)")


def is_test(path: str) -> bool:
    return "test" in path and _TEST.search(path) is not None


ANALYZER = Analyzer(extract, resolver, is_test, packages, outline, requirements, word_for)
