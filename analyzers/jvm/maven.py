"""Maven's modules, from every pom.xml."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...core import paths
from ..builds import load_xml, reachable
from ..interface import Project
from .module import Module, nearest

_PROPERTY = re.compile(r"\$\{([^${}]*)\}")


class _Pom(NamedTuple):
    path: str
    group: str
    artifact: str
    parent: tuple[str, str]
    properties: dict[str, str]
    dependencies: list[tuple[str, str]]


def maven_modules(project: Project) -> Iterator[Module]:
    poms = {
        path: _read(path, root)
        for path in project.tree.named("pom.xml")
        if (root := load_xml(project, path)) is not None
    }
    by_artifact: dict[str, list[_Pom]] = defaultdict(list)
    for pom in poms.values():
        by_artifact[pom.artifact].append(pom)

    def find(path: str, group: str, artifact: str) -> list[str]:
        found = [
            each.path for each in by_artifact.get(artifact, ()) if each.group == group or "$" in group + each.group
        ]
        return nearest(path, found) if artifact else []

    for path, pom in poms.items():
        family = [poms[each] for each in reachable([path], lambda child: find(child, *poms[child].parent))]
        properties = {name: value for each in reversed(family) for name, value in each.properties.items()}
        needs: set[str] = set()
        groups: set[str] = set()
        for coordinates in (coordinates for each in family for coordinates in each.dependencies):
            group, artifact = (_expand(each, properties) for each in coordinates)
            if found := find(path, group, artifact):
                needs.update(map(paths.parent, found))
            else:
                groups.add(group)
        names = (pom.artifact, f"{pom.group}:{pom.artifact}") if pom.artifact and "$" not in pom.artifact else ()
        yield Module(paths.parent(path), path, names, frozenset(needs), frozenset(groups))


def _expand(value: str, properties: dict[str, str]) -> str:
    return _PROPERTY.sub(lambda match: properties.get(match[1], match[0]), value)


def _coordinates(element: Element | None) -> tuple[str, str]:
    if element is None:
        return "", ""
    return element.findtext("groupId", "").strip(), element.findtext("artifactId", "").strip()


def _read(path: str, root: Element) -> _Pom:
    parent = _coordinates(root.find("parent"))
    group, artifact = _coordinates(root)
    properties = {each.tag: (each.text or "").strip() for each in root.iterfind("properties/*")}
    properties |= {"project.groupId": group or parent[0], "project.artifactId": artifact}
    properties |= {"project.parent.groupId": parent[0], "project.parent.artifactId": parent[1]}
    listed = (*root.iterfind("dependencies/dependency"), *root.iterfind("profiles/profile/dependencies/dependency"))
    dependencies = [_coordinates(each) for each in listed]
    return _Pom(path, group or parent[0], _expand(artifact, properties), parent, properties, dependencies)
