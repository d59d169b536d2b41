"""tsconfig.json and jsconfig.json: their options after `extends`, and which of them governs a file."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import pyjson5

from ...core.repository import paths
from ..builds import reachable
from ..interface import Project
from ..shapes import RawTable, items, only_table, string, strings, table
from ..wildcards import name_globs, name_matches
from .manifests import Manifests, split_specifier
from .patterns import mapped_targets

_CONFIG_NAME = re.compile(r"[tj]sconfig(?:[.-].+)?\.json")
_DEFAULT_NAMES = ("tsconfig.json", "jsconfig.json")
_CONFIG_DIR = "${configDir}"
_LONGEST_CHAIN = 100


class _Setting(NamedTuple):
    value: object
    directory: str
    """The directory of the config that wrote the option, where its paths start."""


class TsConfig:
    def __init__(self, path: str, settings: dict[str, _Setting], references: list[str]) -> None:
        self.directory = paths.parent(path)
        self.references = references
        self._settings = settings
        self._lists_inputs = self.option("include") is not None or self.option("files") is not None
        self.base = not self._lists_inputs and paths.name(path) not in _DEFAULT_NAMES and not self.option("composite")
        """There to be extended, like tsconfig.base.json, so it claims no files."""
        self._rules = cache(self._rules_in)

    def option(self, name: str) -> object:
        return self._settings[name].value if name in self._settings else None

    def locations(self, name: str) -> list[str]:
        """Return an option that holds one path or several, as paths of the repository."""
        return [self._locate(self._settings[name].directory, written) for written in strings(self.option(name))]

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """The `paths` option."""
        if "paths" not in self._settings:
            return {}
        base = next(iter(self.locations("baseUrl")), self._settings["paths"].directory)
        entries = table(self.option("paths")).items()
        return {key: [self._locate(base, target) for target in strings(targets)] for key, targets in entries}

    @cached_property
    def resolving(self) -> object:
        """All of it that decides where an import leads."""
        options = map(self.option, ("moduleResolution", "module", "customConditions", "moduleSuffixes"))
        return *options, self.aliases, self.locations("baseUrl"), self.locations("rootDirs")

    def includes(self, path: str) -> bool:
        include, exclude = self._rules(paths.parent(path))
        name = paths.name(path)
        return path in self._inputs[0] or (name_matches(include, name) and not name_matches(exclude, name))

    def _rules_in(self, directory: str) -> tuple[list[str], list[str]]:
        """Return the globs for the names in a directory that are included, and for those of them that are not."""
        _, include, exclude = self._inputs
        included = _globs_in(directory, include)
        return included, _globs_in(directory, exclude) if included else []

    @cached_property
    def _inputs(self) -> tuple[set[str], list[str], list[str]]:
        include = self.locations("include") if self._lists_inputs else [self.directory]
        exclude = self.locations("exclude" if self.option("exclude") is not None else "outDir")
        return set(self.locations("files")), [*map(_and_below, include)], [paths.child(glob, "**") for glob in exclude]

    def _locate(self, base: str, path: str) -> str:
        path = path.replace("\\", "/")
        if path.startswith(_CONFIG_DIR):
            return paths.join(self.directory, "./" + path.removeprefix(_CONFIG_DIR))
        return paths.join(base, path)


def _globs_in(directory: str, globs: list[str]) -> list[str]:
    return [one for glob in globs for one in name_globs(glob, directory)]


def _and_below(glob: str) -> str:
    return glob if glob.endswith("*") else paths.child(glob, "**")


NO_CONFIG = TsConfig("tsconfig.json", {}, [])


class TsConfigs:
    def __init__(self, project: Project, manifests: Manifests) -> None:
        self._project = project
        self._manifests = manifests
        self._settings: dict[str, dict[str, _Setting]] = {}
        self._read = cache(self._read_file)
        self._config = cache(self._build)
        self.at = cache(self._at)
        self._above = cache(self._candidates)

    def governing(self, file: str) -> TsConfig:
        """Return the nearest config that includes the file, or one that resolves its imports alike.

        If none does, return the nearest, since imports pull files in too.
        """
        configs = self._above(paths.parent(file))
        if len(configs) > 1:
            return next((config for config in configs if not config.base and config.includes(file)), configs[0])
        return configs[0] if configs else NO_CONFIG

    def _candidates(self, directory: str) -> list[TsConfig]:
        """Return the configs that may apply in a directory.

        A package that has configs of its own is built and tested with those, whatever lies above it.
        """
        found: list[TsConfig] = []
        for step in paths.lineage(directory):
            found += self.at(step)
            if found and step in self._manifests.by_directory:
                break
        # Matching each file against their globs is slow, and most often decides nothing.
        return found[:1] if all(config.resolving == found[0].resolving for config in found) else found

    def _at(self, directory: str) -> list[TsConfig]:
        """Return a directory's default config, those it refers to, then others such as tsconfig.build.json."""
        own = self._by_directory.get(directory, [])
        defaults = [path for path in reversed(own) if paths.name(path) in _DEFAULT_NAMES]
        order = reachable(defaults, lambda path: self._config(path).references)
        return [self._config(path) for path in (*order, *(path for path in own if path not in order))]

    @cached_property
    def _by_directory(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._project.tree.sorted_files:
            if "sconfig" in path and _CONFIG_NAME.fullmatch(paths.name(path)):
                found.setdefault(paths.parent(path), []).append(path)
        return found

    def _build(self, path: str) -> TsConfig:
        named = (string(reference, "path") for reference in items(self._read(path).get("references")))
        targets = (paths.join(paths.parent(path), relative) for relative in named if relative)
        references = [found for target in targets if (found := self._existing(target, f"{target}/tsconfig.json"))]
        return TsConfig(path, self._merged(path, 0), references)

    def _merged(self, path: str, depth: int) -> dict[str, _Setting]:
        if path not in self._settings:
            # Entered before its bases are read, so that a cycle ends here.
            merged = self._settings[path] = {}
            fields, directory = self._read(path), paths.parent(path)
            for spec in strings(fields.get("extends")) if depth < _LONGEST_CHAIN else ():
                if base := self._existing(*self._bases(directory, spec.replace("\\", "/"))):
                    merged.update(self._merged(base, depth + 1))
            inputs = {name: fields[name] for name in ("files", "include", "exclude") if name in fields}
            own = table(fields, "compilerOptions") | inputs
            merged.update({name: _Setting(value, directory) for name, value in own.items()})
        return self._settings[path]

    def _bases(self, directory: str, spec: str) -> Iterator[str]:
        """Return where the config that `extends` names may be."""
        if "node_modules/" in spec:
            spec = spec.rpartition("node_modules/")[2]
        if spec.startswith("."):
            yield from (f"{directory}/{spec}", f"{directory}/{spec}.json")
            return
        name, subpath = split_specifier(spec)
        if package := self._manifests.link(directory, name).directory:
            manifest = self._manifests.by_directory.get(package)
            fields = manifest.fields if manifest else {}
            exported = mapped_targets(fields.get("exports"), subpath, ("node", "require", "types", "default"))
            named = strings(fields.get("tsconfig")) if subpath == "." else []
            for candidate in (*exported, *named, subpath, f"{subpath}.json", f"{subpath}/tsconfig.json"):
                if candidate.endswith(".json"):
                    yield f"{package}/{candidate}"

    def _existing(self, *candidates: str) -> str | None:
        return next(
            (path for candidate in candidates if (path := paths.join(candidate)) in self._project.tree.files), None
        )

    def _read_file(self, path: str) -> RawTable:
        return self._project.load(path, _parse, pyjson5.Json5Exception) or {}


def _parse(text: str) -> RawTable:
    # In brackets, so that a file with nothing but comments is valid, as it is for the compiler.
    try:
        values: list[object] = pyjson5.decode(f"[{text}\n]")
    except pyjson5.Json5DecoderException as error:
        raise ValueError(f"it is not valid JSON: {error.message}") from error
    return only_table(values[0] if values else None)
