"""Which classes hold tests, and which build tool runs them."""

import re

from ...core.code.runs import HowToRun, NoCall
from ...core.repository import paths
from ..comments import SLASHES, strip_comments
from ..interface import LinkedProject
from .gradle_runs import GradleRuns
from .layout import SuiteClass, source_set
from .maven_runs import MavenRuns

_TEST_NAME = re.compile(r".*(?:Tests?|TestCase|IT|ITCase|Spec)")
_HOLDS_TESTS = re.compile(
    r"@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|ArchTest|Theory|Property|Suite)\b"
    r"|\bvoid test\w*+\(\)|(?:\bextends|:)\s++\w*(?:Test|TestBase|TestCase|Spec)\b"
)
_TYPE = r"\b(class|object|interface|enum)\s++"
_TAG = re.compile(r'@(?:Tag|Category)\(\W*+([\w.-]+?)(?:"|\.class|::class)')


def test_call(project: LinkedProject, path: str) -> HowToRun:
    if not project.is_test(path) or source_set(path)[1] in ("jmh", "testFixtures") or "/resources/" in path:
        return None
    text = strip_comments(SLASHES, project.text(path).encode()).decode(errors="replace")
    name = paths.name(path).rpartition(".")[0]
    own = re.search(rf"{_TYPE}{re.escape(name)}\b", text)
    if not own and not path.endswith(".java"):
        # A Kotlin class need not be named after its file.
        declared = list(re.finditer(rf"{_TYPE}(\w++)", text))
        own = next((one for one in declared if _TEST_NAME.fullmatch(one[2])), declared[0] if declared else None)
        name = own[2] if own else name
    head = text[: own.start()] if own else ""
    is_base = own and (own[1] != "class" or re.search(r"\babstract\s[\w\s]*$", head[-60:]))
    if is_base or not (_TEST_NAME.fullmatch(name) or _HOLDS_TESTS.search(text)):
        return None
    package = project.extracts[path].scope.rpartition(":")[2]
    test = SuiteClass(
        path, f"{package}.{name}".lstrip("."), frozenset(_TAG.findall(head)), frozenset(_TAG.findall(text))
    )
    return project.once(MavenRuns).call(test) or project.once(GradleRuns).call(test) or _NO_BUILD


_NO_BUILD = NoCall("it lies in no Maven or Gradle project")
