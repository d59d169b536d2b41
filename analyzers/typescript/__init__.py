"""TypeScript and JavaScript, and the script blocks of Vue and Svelte components."""

import re

from ..interface import Analyzer
from .extract import extract
from .manifests import packages, requirements
from .outline import outline
from .resolve import ModuleResolver

_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|__fixtures__|e2e|cypress)/"
    r"|(?:[./]|^)(?:tests?|test-d|e2e|e2e-spec)\.\w+$|\.(?:spec|spec-d|cy|bench|stories)\.\w+$|_(?:test|spec)\.\w+$"
    r"|\.(?:test|spec)\.svelte\.\w+$"
)


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


ANALYZER = Analyzer(extract, lambda project: ModuleResolver(project).resolve, is_test, packages, outline, requirements)
