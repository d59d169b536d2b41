"""How Maven runs a test class: from the top of its reactor, with Surefire or Failsafe."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from xml.etree.ElementTree import Element

from ...core.code.runs import HowToRun, NoCall, RunCall, as_argument, left_out_by
from ...core.repository import paths
from ..builds import load_xml
from ..interface import LinkedProject
from .layout import SuiteClass, source_set

_DEFAULT_INCLUDES = {
    "surefire": ("Test*", "*Test", "*Tests", "*TestCase"),
    "failsafe": ("IT*", "*IT", "*ITCase"),
}
_NONE_IS_FINE = "-Dsurefire.failIfNoSpecifiedTests=false"
_PROPERTY_NAMES = {"skip": "maven.test.skip"}
"""The property that sets an option, where it has another name."""
_PROPERTY = re.compile(r"\$\{([^{}]*+)\}")


class MavenRuns:
    def __init__(self, project: LinkedProject) -> None:
        self._project = project
        self._load = cache(partial(load_xml, project))
        self._reactor = cache(self._find_reactor)

    def call(self, test: SuiteClass) -> HowToRun:
        """Return how Maven runs a class, or None if the class is in no Maven module."""
        module = self._project.homes(test.path, "pom.xml", "build.gradle", "build.gradle.kts")[0]
        pom = paths.child(module, "pom.xml")
        if pom not in self._project.tree.files:
            return None
        family = list(self._family(module))
        if source_set(test.path)[1] not in ("test", "") and not _adds_test_sources(family):
            return NoCall(f"{pom} does not compile its folder as tests")
        # Naming a class overrides the includes and excludes, so they are applied here.
        plugin = next((name for name in _DEFAULT_INCLUDES if _takes(family, name, test)), None)
        if plugin is None:
            return left_out_by(pom)
        top, profiles = self._reactor(module)
        program = "./mvnw" if paths.child(top, "mvnw") in self._project.tree.files else "mvn"
        goal = "test" if plugin == "surefire" else "verify"
        suite = (program, goal, *(("-P", ",".join(profiles)) if profiles else ()))
        # The modules that it needs are built with it, and have none of these tests.
        part = ("-pl", as_argument(paths.relative(top, module)), "-am") if top != module else ()
        if plugin == "surefire":
            choice = (*((_NONE_IS_FINE,) if part else ()), "-Dtest=")
        else:
            lenient = ("-Dfailsafe.failIfNoSpecifiedTests=false", "-Dit.failIfNoSpecifiedTests=false") if part else ()
            choice = ("-Dtest=None", _NONE_IS_FINE, *lenient, "-Dit.test=")
        quotes = (test.path, *(paths.child(above, "pom.xml") for above in paths.lineage(module) if profiles))
        return RunCall(top, (*suite, *part, *choice), (test.name,), suite, quotes=quotes)

    def _pom(self, directory: str) -> Element | None:
        return self._load(paths.child(directory, "pom.xml"))

    def _find_reactor(self, module: str) -> tuple[str, tuple[str, ...]]:
        """Return the highest directory whose pom.xml builds a module, and the profiles that it needs for that."""
        for above in list(paths.lineage(module))[1:]:
            pom = self._pom(above)
            for holder in () if pom is None else (pom, *pom.iterfind("profiles/profile")):
                listed = (paths.join(above, name) for name in _texts([holder], "modules/module"))
                if {module, paths.child(module, "pom.xml")}.intersection(listed):
                    top, profiles = self._reactor(above)
                    return top, profiles if holder is pom else (*profiles, *_texts([holder], "id"))
        return module, ()

    def _family(self, module: str) -> Iterator[Element]:
        """Yield a module's pom, and then each parent of it that lies where its child says."""
        seen: set[str] = set()
        while module not in seen and (pom := self._pom(module)) is not None:
            yield pom
            seen.add(module)
            if pom.find("parent") is not None and (place := pom.findtext("parent/relativePath", "..").strip()):
                module = paths.join(module, place.removesuffix("pom.xml"))


def _texts(elements: Sequence[Element], place: str) -> list[str]:
    """Return the texts at a place in the first of some elements that has any."""
    lists = ([(one.text or "").strip() for one in element.iterfind(place)] for element in elements)
    return next(filter(None, lists), list[str]())


def _adds_test_sources(family: Sequence[Element]) -> bool:
    return "add-test-source" in _texts(family, ".//goal") or bool(_texts(family, "build/testSourceDirectory"))


def _takes(family: Sequence[Element], name: str, test: SuiteClass) -> bool:
    """Tell whether Surefire or Failsafe runs a class in a build with no profile."""
    places = ("build/plugins/plugin", "build/pluginManagement/plugins/plugin")
    plugins = [
        plugin
        for pom in family
        for place in places
        for plugin in pom.iterfind(place)
        if plugin.findtext("artifactId", "").strip() == f"maven-{name}-plugin"
    ]
    if name == "failsafe" and not plugins:
        return False
    # Surefire's other executions are further runs, with settings of their own.
    execution = "executions/execution" + ("[id='default-test']" if name == "surefire" else "")
    places = (f"{execution}/configuration", "configuration")
    configurations = [one for plugin in plugins for place in places for one in plugin.iterfind(place)]

    def value_of(match: re.Match[str]) -> str:
        is_name = re.fullmatch(r"[\w.-]+", match[1])
        return next(iter(_texts(family, f"properties/{match[1]}") if is_name else ()), "")

    def values(place: str) -> list[str]:
        written = _texts(configurations, place) or _texts(family, f"properties/{_PROPERTY_NAMES.get(place, place)}")
        return [one.strip() for text in written for one in _PROPERTY.sub(value_of, text).split(",") if one.strip()]

    def is_matched(patterns: Sequence[str]) -> bool:
        return any(test.matches(pattern) for pattern in patterns)

    return (
        "true" not in (*values("skipTests"), *values("skip"))
        and is_matched(values("includes/include") or _DEFAULT_INCLUDES[name])
        and not is_matched(values("excludes/exclude"))
        and test.is_chosen(values("groups"), values("excludedGroups"))
    )
