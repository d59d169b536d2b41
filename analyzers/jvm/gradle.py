"""Gradle's projects, from the literal parts of its scripts, which are never run."""

import re
from collections.abc import Iterator

from ...core.repository import paths
from ..interface import Project
from .layout import BuildModule

_QUOTED = r"""["']([^"'\n$]+)["']"""
_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//.*|/\*[\s\S]*?(?:\*/|\Z)""")
_INCLUDE = re.compile(rf"\binclude\b[\s(]*+((?:{_QUOTED}(?:\s*+,\s*+)?)++)")
_INCLUDE_BUILD = re.compile(rf"\bincludeBuild\b[\s(]*+{_QUOTED}")
_MOVED = re.compile(
    rf"""\bproject\(\s*+{_QUOTED}\s*+\)\.projectDir\s*+=[^"'\n]{{0,80}}["'](?:\$[\w{{}}.]+/)?([^"'\n$]+)"""
)
_ROOT_NAME = re.compile(rf"\brootProject\.name\s*+=\s*+{_QUOTED}")
_PROJECT = re.compile(rf"\bproject\s*+\(\s*+(?:path\s*+[:=]\s*+)?{_QUOTED}|\bprojects((?:\.\w++)++)")
_GROUP = re.compile(r"""["']([\w.-]++):[\w.-]++[:"']|\bgroup\s*+[:=]\s*+["']([\w.-]++)["']\s*+,""")


def gradle_modules(project: Project) -> Iterator[BuildModule]:
    settings = {paths.parent(path): path for path in _named(project, "settings.gradle")}
    scripts = {paths.parent(path): path for path in _named(project, "build.gradle")}
    builds = {root: listed_projects(project, path) for root, path in settings.items()}
    listed = {directory for projects in builds.values() for directory in projects.values()}
    for directory in sorted(scripts.keys() - listed):
        # Settings often compute their list of projects, so a script below them belongs to them.
        root = paths.nearest(directory, settings) or directory
        name = "" if root == directory else paths.relative(root, directory).replace("/", ":")
        builds.setdefault(root, {}).setdefault(f":{name}", directory)
    for root, projects in builds.items():
        text = read_script(project, settings.get(root, ""))
        included = [paths.join(root, build) for build in _INCLUDE_BUILD.findall(text)]
        substitutes = {directory for build in included for directory in builds.get(build, {}).values()}
        shared = _groups(read_script(project, paths.child(root, "gradle/libs.versions.toml")))
        shared |= _groups(read_script(project, scripts.get(root, "")))
        by_key = {_key(name): directory for name, directory in projects.items()}
        for name, directory in projects.items():
            own = paths.child(directory, f"{paths.name(directory)}.gradle")
            manifest = scripts.get(directory) or next((p for p in (own, own + ".kts") if p in project.tree.files), "")
            script = read_script(project, manifest)
            keys = {_key(path or accessor) for path, accessor in _PROJECT.findall(script)}
            named = frozenset(by_key[key] for key in keys if key in by_key)
            names = _ROOT_NAME.findall(text)[:1] if name == ":" else [name.rpartition(":")[2], name]
            needs, groups = named | substitutes, shared | _groups(script)
            yield BuildModule(directory, manifest or settings[root], tuple(names), needs, groups, root, needs - named)


def _named(project: Project, name: str) -> list[str]:
    return [*project.tree.named(name), *project.tree.named(f"{name}.kts")]


def read_script(project: Project, path: str) -> str:
    """Return a script without its comments."""
    return project.load(path, lambda text: _COMMENT.sub(r"\1", text)) or ""


def _groups(script: str) -> frozenset[str]:
    return frozenset(short or long for short, long in _GROUP.findall(script))


def _key(name: str) -> str:
    """Give one key to `:data:net-io` and to its accessor, `.data.netIo`."""
    return re.sub("[-_]", "", name.replace(".", ":").strip(":").lower())


def listed_projects(project: Project, settings: str) -> dict[str, str]:
    """Return each project's path, such as `:data:net`, with its directory."""
    root, text = paths.parent(settings), read_script(project, settings)
    names = [name.strip(":") for match in _INCLUDE.finditer(text) for name in re.findall(_QUOTED, match[1])]
    places = {name: name.replace(":", "/") for name in ("", *names)}
    places |= {name.strip(":"): place for name, place in _MOVED.findall(text)}
    directories = {f":{name}": paths.join(root, place) for name, place in places.items()}
    return {name: directory for name, directory in directories.items() if directory in project.tree.directories}
