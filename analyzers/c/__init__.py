"""C and C++, which include each other's headers."""

import re

from ..interface import Analyzer
from .extract import extract
from .outline import outline
from .resolve import Resolver, packages

_TEST = re.compile(r"(?:^|/)(?:unit[-_]?)?tests?/|(?:^|/)test_[^/]*$|(?:[-_.](?:unit)?tests?|[a-z0-9]Tests?)\.\w+$")


def _is_test(path: str) -> bool:
    return _TEST.search(path) is not None


ANALYZER = Analyzer(extract, Resolver, _is_test, packages, outline)
