"""The repository's settings, from driftmap's config and the ACC tool's. A mistake costs only its own entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast, get_args

from ..documents.settings import Position, SettingsFile, as_table
from ..errors import Malformed, Missing, Unreadable
from ..provenance import Provenance
from ..repository import paths
from ..repository.source import Source
from ..repository.tree import Tree
from ..text import list_some
from .problems import Mistake

CONFIG = ".driftmap/config.toml"
ACC_CONFIG = ".acc/config/config.yaml"

_KEYS = ("version", "ignore", "forbidden_deps", "severity")
_RULE_KEYS = ("from", "to", "reason")


class ForbiddenDependency(NamedTuple):
    """A ban in a config. Each end is a root-relative path or glob."""

    source: str
    target: str
    provenance: Provenance


Level = Literal["error", "warning", "info", "off"]


class SeveritySetting(NamedTuple):
    """An entry of `[severity]`. Only the checks know whether there is such a code."""

    code: str
    level: Level
    provenance: Provenance


@dataclass(frozen=True)
class Config:
    ignore: tuple[str, ...] = ()
    forbidden: tuple[ForbiddenDependency, ...] = ()
    severities: tuple[SeveritySetting, ...] = ()
    mistakes: tuple[Mistake, ...] = ()

    def level_of(self, code: str) -> Level | None:
        return next((setting.level for setting in self.severities if setting.code == code), None)


def read_config(source: Source) -> Config:
    files = [_ConfigFile(source, CONFIG), _ConfigFile(source, ACC_CONFIG)]
    return Config(
        tuple(pattern for file in files for pattern in file.ignore()),
        tuple(rule for file in files for rule in file.forbidden()),
        tuple(files[0].severities()),
        tuple(mistake for file in files for mistake in file.mistakes),
    )


def misnamed_configs(tree: Tree) -> Iterator[Mistake]:
    """Report a config with nearly the right name.

    `Config.TOML` would be read on some file systems only, and `config.yml` on none.
    """
    for path in (CONFIG, ACC_CONFIG):
        for other in tree.files_under(paths.parent(path)) if path not in tree.files else ():
            if other.lower().replace(".yml", ".yaml") == path:
                message = f"A config must be named exactly {path}. Rename this file."
                yield Mistake(Provenance("declared", other), message)


class _ConfigFile:
    def __init__(self, source: Source, path: str) -> None:
        self.mistakes: list[Mistake] = []
        self._path = path
        self._values: dict[str, object] = {}
        try:
            self._settings = SettingsFile(source, path)
        except Missing:
            return
        except Malformed as error:
            self._report(error.line, "file", f"This config was not read: {error}. Mend it: none of its settings apply.")
            return
        table = as_table(self._settings.data)
        self._values = table or {}
        if self._settings.data is not None and table is None:
            self._report(1, "file", "This config is not a table of keys. Write settings such as `ignore`.")
        # The ACC tool has many keys of its own.
        if path == CONFIG:
            self._check_keys()

    def ignore(self) -> Iterator[str]:
        entries, position = self._list("ignore")
        for number, entry in enumerate(entries, 1):
            if isinstance(entry, str):
                yield re.sub(r"\\(?=\w)", "/", entry.strip()).removeprefix("./")
                continue
            if isinstance(entry, int | float):
                position = self._settings.after(str(entry), position)
            message = f"Entry {number} of `ignore` is not a .gitignore pattern in quotes."
            self._report(position.line, f"ignore[{number}]", message)

    def forbidden(self) -> Iterator[ForbiddenDependency]:
        entries, position = self._list("forbidden_deps")
        for number, entry in enumerate(entries, 1):
            rule, key = as_table(entry) or {}, f"forbidden_deps[{number}]"
            position = self._settings.after(next(iter(rule), ""), position)
            line = position.line
            try:
                if unknown := [name for name in rule if name not in _RULE_KEYS and self._path == CONFIG]:
                    raise Unreadable(f"has the unknown key `{unknown[0]}`; the keys are `from`, `to` and `reason`")
                sources, targets = _patterns(rule, "from"), _patterns(rule, "to")
            except Unreadable as error:
                self._report(line, key, f"Rule {number} of `forbidden_deps` {error}. It is not enforced until mended.")
                continue
            reason = f": {rule['reason']}" if isinstance(rule.get("reason"), str) else ""
            for source in sources:
                for target in targets:
                    said = f"{source} must not import {target}{reason}"
                    yield ForbiddenDependency(source, target, Provenance("declared", self._path, line, said))

    def severities(self) -> Iterator[SeveritySetting]:
        if "severity" not in self._values:
            return
        table, start = as_table(self._values["severity"]), Position(self._settings.line_of("severity"))
        if table is None:
            self._report(start.line, "severity", "`severity` must be a table of codes. It is not used until it is one.")
            return
        for name, value in table.items():
            code, level = name.upper(), str(value).strip().lower()
            key, line = f"severity.{code}", self._settings.after(name, start).line
            if level in get_args(Level):
                yield SeveritySetting(code, cast("Level", level), Provenance("declared", self._path, line, key))
            else:
                self._report(line, key, f'`{key}` must be "error", "warning", "info" or "off". It is not used.')

    def _check_keys(self) -> None:
        for key in self._values:
            if key not in _KEYS:
                message = f"`{key}` is not a setting. The keys are {list_some([f'`{known}`' for known in _KEYS])}."
                self._report(self._settings.line_of(key), key, message)
        if self._values.get("version", 1) not in (1, "1"):
            self._report(
                self._settings.line_of("version"), "version", "`version` must be 1. For a later one, upgrade driftmap."
            )

    def _list(self, key: str) -> tuple[list[object], Position]:
        """Return the entries of a setting that must be a list, and where its key stands."""
        value = self._values.get(key)
        if value is None:
            return [], Position()
        line = self._settings.line_of(key)
        if isinstance(value, list):
            return cast("list[object]", value), Position(line)
        self._report(line, key, f"`{key}` must be a list. It is not used until it is one.")
        return [], Position(line)

    def _report(self, line: int | None, key: str, message: str) -> None:
        self.mistakes.append(Mistake(Provenance("declared", self._path, line, key), message, f"{self._path}:{key}"))


def _patterns(rule: dict[str, object], key: str) -> list[str]:
    value = rule.get(key)
    entries = cast("list[object]", value) if isinstance(value, list) else [value]
    written = [entry.strip() for entry in entries if isinstance(entry, str) and entry.strip()]
    if not written or len(written) < len(entries):
        raise Unreadable(f"needs `{key}`, as a path, a glob or a list of them")
    normal = [paths.from_root(entry) for entry in written]
    if any(map(paths.escapes, normal)):
        raise Unreadable(f"has a `{key}` outside the repository")
    return [re.sub(r"(?:^|/)\*\*(?:/\*)?$", "", entry) or paths.ROOT for entry in normal]
