"""The repository's settings, from driftmap's config and the ACC tool's. A mistake costs only its own entry."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

from ..checks.check import Finding
from ..errors import Missing, Unreadable
from ..provenance import Provenance
from ..repository import paths
from ..repository.source import Source, read_document
from ..repository.tree import Tree
from ..text import lines

CONFIG = ".driftmap/config.toml"
ACC_CONFIG = ".acc/config/config.yaml"

_KEYS = ("version", "ignore", "forbidden_deps")
_RULE_KEYS = ("from", "to", "reason")


class ForbiddenDependency(NamedTuple):
    """Each end is a root-relative path or glob."""

    source: str
    target: str
    provenance: Provenance


@dataclass(frozen=True)
class Config:
    ignore: tuple[str, ...] = ()
    forbidden: tuple[ForbiddenDependency, ...] = ()
    findings: tuple[Finding, ...] = ()


def read_config(source: Source) -> Config:
    files = [_File(source, CONFIG, _parse_toml), _File(source, ACC_CONFIG, _parse_yaml)]
    return Config(
        tuple(pattern for file in files for pattern in file.ignore()),
        tuple(rule for file in files for rule in file.forbidden()),
        tuple(finding for file in files for finding in file.findings),
    )


def misnamed_configs(tree: Tree) -> Iterator[Finding]:
    """`Config.TOML` would be read on some file systems only, and `config.yml` on none."""
    for path in (CONFIG, ACC_CONFIG):
        for other in tree.files_under(paths.parent(path)) if path not in tree.files else ():
            if other.lower().replace(".yml", ".yaml") == path:
                message = f"A config must be named exactly {path}. Rename this file."
                yield Finding("ACC060", "error", other, None, None, message, Provenance("declared", other))


def _parse_toml(text: str) -> object:
    return tomllib.loads(text)


def _parse_yaml(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{error.problem} (at line {line})") from error
    # A value that does not suit its tag, such as `!!bool maybe`, fails with whatever Python raises.
    except (yaml.YAMLError, LookupError, AttributeError, TypeError) as error:
        raise ValueError(str(error).partition("\n")[0]) from error


class _File:
    def __init__(self, source: Source, path: str, parse: Callable[[str], object]) -> None:
        self.findings: list[Finding] = []
        self._path = path
        self._rows: list[str] = []
        self._values: dict[str, object] = {}
        try:
            self._rows = lines(read_document(source, path))
            # Text copied from a web page brings no-break spaces, which look like spaces to all but the parsers.
            data = parse("\n".join(self._rows).replace("\xa0", " ") + "\n")
        except Missing:
            return
        except (Unreadable, ValueError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            place = re.search(r"line (\d+)", cause)
            line = int(place[1]) if place else len(self._rows) or None
            self._report(line, "file", f"This config was not read: {cause}. Mend it: none of its settings apply.")
            return
        self._values = _table(data) or {}
        if data is not None and _table(data) is None:
            self._report(1, "file", "This config is not a table of keys. Write settings such as `ignore`.")
        # The ACC tool has many keys of its own.
        if path == CONFIG:
            self._check_keys()

    def ignore(self) -> Iterator[str]:
        line = self._line("ignore")
        for number, entry in enumerate(self._list("ignore"), 1):
            if isinstance(entry, str):
                yield re.sub(r"\\(?=\w)", "/", entry.strip()).removeprefix("./")
                continue
            line = self._line(str(entry), line) if isinstance(entry, str | int | float) else line
            self._report(
                line, f"ignore[{number}]", f"Entry {number} of `ignore` is not a .gitignore pattern in quotes."
            )

    def forbidden(self) -> Iterator[ForbiddenDependency]:
        line, column = self._line("forbidden_deps"), 0
        for number, entry in enumerate(self._list("forbidden_deps"), 1):
            rule, key = _table(entry) or {}, f"forbidden_deps[{number}]"
            line, column = self._after(next(iter(rule), ""), line, column)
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

    def _check_keys(self) -> None:
        for key in self._values:
            if key not in _KEYS:
                message = f"`{key}` is not a setting. The keys are `version`, `ignore` and `forbidden_deps`."
                self._report(self._line(key), key, message)
        if self._values.get("version", 1) not in (1, "1"):
            self._report(self._line("version"), "version", "`version` must be 1. For a later one, upgrade driftmap.")

    def _list(self, key: str) -> list[object]:
        value = self._values.get(key)
        if isinstance(value, list):
            return cast("list[object]", value)
        if value is not None:
            self._report(self._line(key), key, f"`{key}` must be a list. It is not used until it is one.")
        return []

    def _line(self, word: str, start: int = 1) -> int:
        return self._after(word, start, 0)[0]

    def _after(self, word: str, line: int, column: int) -> tuple[int, int]:
        """The line and column where `word` next ends. Neither parser keeps positions."""
        pattern = re.compile(rf"(?<![\w/.-]){re.escape(word).replace('_', '[_-]')}(?![\w/-])", re.IGNORECASE)
        # Only the search for a top-level key goes far, so that a file full of mistakes is not searched once for each.
        last = len(self._rows) if word in _KEYS else min(len(self._rows), line + 200)
        for number in range(line, last + 1) if word else ():
            if match := pattern.search(self._rows[number - 1].partition("#")[0], column if number == line else 0):
                return number, match.end()
        return line, column

    def _report(self, line: int | None, key: str, message: str) -> None:
        provenance = Provenance("declared", self._path, line, key)
        subject = f"{self._path}:{key}"
        self.findings.append(Finding("ACC060", "error", self._path, line, None, message, provenance, subject=subject))


def _table(value: object) -> dict[str, object] | None:
    """With its keys in one spelling."""
    if not isinstance(value, dict):
        return None
    items = cast("dict[object, object]", value).items()
    return {str(key).strip().lower().replace("-", "_"): entry for key, entry in items}


def _patterns(rule: dict[str, object], key: str) -> list[str]:
    value = rule.get(key)
    entries = cast("list[object]", value) if isinstance(value, list) else [value]
    written = [entry.strip() for entry in entries if isinstance(entry, str) and entry.strip()]
    if not written or len(written) < len(entries):
        raise Unreadable(f"needs `{key}`, as a path, a glob or a list of them")
    normal = [paths.join(paths.ROOT, entry.replace("\\", "/").lstrip("/")) for entry in written]
    if any(map(paths.escapes, normal)):
        raise Unreadable(f"has a `{key}` outside the repository")
    return [re.sub(r"(?:^|/)\*\*(?:/\*)?$", "", entry) or paths.ROOT for entry in normal]
