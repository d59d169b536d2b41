"""Playwright. It reads its operands as regular expressions."""

import re

from ....core.repository import paths
from ...shapes import RawTable, string
from .config_values import as_table, read_config
from .runner import JsRunner, Reach, RunnerLine, config_names
from .selection import Patterns, Selection, folder, globs, is_whole, regexes, setting, under

_CONFIGS = config_names("playwright.config")
_DEFAULT_MATCH = ("**/*.@(spec|test).?(c|m)[jt]s?(x)",)


def _reach(line: RunnerLine) -> Reach:
    path = line.config(_CONFIGS)
    config = as_table(read_config(line.project, path)) if path else {}
    home, chosen = paths.parent(path) if path else line.directory, line.values("--project")
    members = [config | as_table(member) for member in setting(config, "projects")] or [config]
    filters = [regexes(home, line.operands)] if line.operands else []
    is_chosen = (not chosen or "*" in "".join(chosen) or string(one, "name") in ("", *chosen) for one in members)
    return Reach(
        [_selection(home, one, filters) for one, wanted in zip(members, is_chosen, strict=True) if wanted], path
    )


def _selection(home: str, config: RawTable, filters: list[Patterns]) -> Selection:
    def anywhere(key: str, default: tuple[str, ...] = ()) -> Patterns:
        entries = setting(config, key, default)
        return globs(paths.ROOT, (f"**/{one}" if isinstance(one, str) else one for one in entries))

    start, names = folder(home, config, "testDir"), anywhere("testMatch", _DEFAULT_MATCH)
    names = names._replace(is_complete=names.is_complete and (is_whole(config) or "testMatch" in config))
    return Selection(
        [under(start or home), names, *filters], [anywhere("testIgnore")], is_whole(config) and bool(start)
    )


def _argument(path: str) -> str:
    """Escape a path as a regular expression. Its dots stay, since each matches itself."""
    return re.sub(r"[][(){}*+?^$|\\]|^-", r"\\\g<0>", path)


PLAYWRIGHT = JsRunner(
    ("playwright", "test"),
    ("@playwright/test", "playwright/test"),
    dict.fromkeys(_CONFIGS, ""),
    _reach,
    valued="-c --config --project --output --reporter --tsconfig -g --grep --grep-invert",
    switches="--fully-parallel --forbid-only --quiet -x",
    dropped="--ui --debug --headed -u --update-snapshots --shard --only-changed --last-failed --list "
    "--pass-with-no-tests",
    argument=_argument,
    has_globals=False,
)
