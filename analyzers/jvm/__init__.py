"""Java and Kotlin, which import each other."""

from ..interface import Analyzer
from .extract import extract
from .layout import is_test
from .outline import outline
from .resolve import Resolver, packages, requirements

ANALYZER = Analyzer(extract, Resolver, is_test, packages, outline, requirements)
