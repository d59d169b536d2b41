"""What packaging and test settings say about one directory: its name, its import roots and its requirements."""

import ast
import configparser
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

import tomli

from ...core.repository import paths
from ..interface import Project
from ..shapes import RawTable, items, strings, table, value_at

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
PYTEST_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "tox.ini")
REQUIREMENT_FILES = ("requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "requirements.in", "Pipfile")

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)")


@dataclass(eq=False)
class ProjectSettings:
    directory: str
    name: str = ""
    manifest: str = ""
    """The file that gives the name."""
    roots: list[str] = field(default_factory=list[str])
    """Directories whose contents an install makes importable."""
    mounts: dict[str, str] = field(default_factory=dict[str, str])
    """Packages whose directory has another name or place, by dotted name."""
    test_roots: list[str] = field(default_factory=list[str])
    pytest: tuple[str, RawTable] | None = None
    """The file that pytest takes for its config here, with its section."""
    requires: set[str] = field(default_factory=set[str])
    """The names of the packages that it requires, in normal form."""

    def call(self, name: object, manifest: str) -> None:
        if isinstance(name, str) and name and not self.name:
            self.name, self.manifest = name, paths.child(self.directory, manifest)

    def place(self, package: object, directory: object) -> None:
        """Record where a package lies. An empty package name makes the directory a root."""
        if isinstance(package, str) and isinstance(directory, str):
            full = paths.join(self.directory, directory)
            if package:
                self.mounts[package.strip("/").replace("/", ".")] = full
            else:
                self.roots.append(full)

    def require(self, requirements: Iterable[str]) -> None:
        self.requires.update(normalise(match[1]) for match in map(_REQUIREMENT.match, requirements) if match)


def normalise(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def read_settings(project: Project, directory: str) -> ProjectSettings:
    def path(name: str) -> str:
        return paths.child(directory, name)

    settings = ProjectSettings(directory)
    pyproject = project.load_manifest(path("pyproject.toml"), tomli.loads)
    setup_cfg = project.load_manifest(path("setup.cfg"), _ini, configparser.Error)
    _pyproject(settings, pyproject)
    _setup_cfg(settings, setup_cfg)
    _setup_py(settings, project.load_manifest(path("setup.py"), _setup_arguments, MemoryError))
    sections = {"pyproject.toml": value_at(pyproject, "tool", "pytest", "ini_options")}
    if sections["pyproject.toml"] is None:
        sections["pyproject.toml"] = value_at(pyproject, "tool", "pytest")
    sections["setup.cfg"] = value_at(setup_cfg, "tool:pytest")
    for name in PYTEST_FILES:
        parse = tomli.loads if name.endswith(".toml") else _ini
        content = project.load(path(name), parse, configparser.Error)
        # A file that is named for pytest is its config even if it is empty.
        is_own = content is not None and name != "tox.ini"
        sections[name] = table(content, "pytest") if is_own else value_at(content, "pytest")
    ranked = (*PYTEST_FILES[:-1], "pyproject.toml", "tox.ini", "setup.cfg")
    settings.pytest = next(((path(name), table(sections[name])) for name in ranked if sections[name] is not None), None)
    for section in sections.values():
        given = value_at(section, "pythonpath")
        entries = given.split() if isinstance(given, str) else strings(given)
        settings.test_roots += (paths.join(directory, entry) for entry in entries)
    for name in REQUIREMENT_FILES:
        settings.require(project.load(path(name), str.splitlines) or ())
    return settings


def _pyproject(settings: ProjectSettings, data: object) -> None:
    tool = value_at(data, "tool")
    settings.call(value_at(data, "project", "name"), "pyproject.toml")
    settings.call(value_at(tool, "poetry", "name"), "pyproject.toml")
    settings.require(strings(value_at(data, "project", "dependencies")))
    settings.require(strings(value_at(tool, "uv", "dev-dependencies")))
    for groups in (value_at(data, "project", "optional-dependencies"), value_at(data, "dependency-groups")):
        for group in table(groups).values():
            settings.require(strings(group))
    for group in (value_at(tool, "poetry"), *table(tool, "poetry", "group").values()):
        settings.require([*table(group, "dependencies"), *table(group, "dev-dependencies")])
    for package, directory in table(tool, "setuptools", "package-dir").items():
        settings.place(package, directory)
    for entry in items(value_at(tool, "poetry", "packages")):
        settings.place("", value_at(entry, "from"))
    for keys in (
        ("setuptools", "packages", "find", "where"),
        ("pdm", "build", "package-dir"),
        ("maturin", "python-source"),
        ("uv", "build-backend", "module-root"),
    ):
        for directory in strings(value_at(tool, *keys)):
            settings.place("", directory)
    for directory in strings(value_at(tool, "scikit-build", "wheel", "packages")):
        settings.place("", paths.parent(directory.rstrip("/")))
    for build in (value_at(tool, "hatch", "build", "targets", "wheel"), value_at(tool, "hatch", "build")):
        _hatch(settings, build)


def _hatch(settings: ProjectSettings, build: object) -> None:
    for directory in strings(value_at(build, "packages")):
        settings.place("", paths.parent(directory.rstrip("/")))
    for directory in strings(value_at(build, "sources")):
        settings.place("", directory)
    for directory, package in table(build, "sources").items():
        settings.place(package, directory)


def _setup_cfg(settings: ProjectSettings, data: object) -> None:
    settings.call(value_at(data, "metadata", "name"), "setup.cfg")
    for text in (value_at(data, "options", "install_requires"), *table(data, "options.extras_require").values()):
        settings.require(str(text or "").splitlines())
    for entry in re.split(r"[\n,]", str(value_at(data, "options", "package_dir") or "")):
        package, equals, directory = entry.partition("=")
        if equals:
            settings.place(package.strip(), directory.strip())
    settings.place("", value_at(data, "options.packages.find", "where"))


def _setup_py(settings: ProjectSettings, arguments: object) -> None:
    settings.call(value_at(arguments, "name"), "setup.py")
    for group in (value_at(arguments, "install_requires"), *table(arguments, "extras_require").values()):
        settings.require(strings(group))
    for package, directory in table(arguments, "package_dir").items():
        settings.place(package, directory)


def _setup_arguments(code: str) -> dict[str, object]:
    """Return the arguments of `setup()` that are literals, or names of literals. The file is never run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(code, "setup.py")
    except SyntaxError as error:
        # The interpreter's own words differ between versions.
        raise ValueError(f"it has a syntax error on line {error.lineno}") from error
    constants = {
        target.id: node.value
        for node in module.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    found: dict[str, object] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) == "setup":
            for keyword in node.keywords:
                try:
                    value = constants.get(getattr(keyword.value, "id", ""), keyword.value)
                    found[keyword.arg or ""] = ast.literal_eval(value)
                except (ValueError, TypeError):
                    continue
    return found


def _ini(text: str) -> dict[str, object]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.read_string(text, "the file")
    return {name: {key.replace("-", "_"): value for key, value in section.items()} for name, section in parser.items()}
