"""The tasks of mise: those in a directory's configs, and the scripts in its task folders."""

import re
from collections.abc import Iterator, Sequence

from ...documents.settings import Setting
from ...documents.shell import Word
from ...repository import paths
from .options import read_options, word_set
from .runner import CommandUse, Invocation, TaskRunner
from .targets import Targets, TaskFiles

NAMES = (
    "mise.toml",
    ".mise.toml",
    "mise/config.toml",
    ".mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
)

_CONFIG = re.compile(
    r"(?:\.config/|\.)?mise(?:\.[\w.-]+)?\.toml|(?:\.config/|\.)?mise/(?:(?:config|mise)[\w.-]*|conf\.d/[^/]+)\.toml"
)
"""Every config of a directory. Those for one environment count too."""
_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_HEADER = re.compile(r"^(?:#|//) ?\[?MISE\]? +(?:alias|aliases) ?= ?(.+)", re.MULTILINE | re.IGNORECASE)


def read_mise(files: TaskFiles, path: str, directory: str) -> Targets:
    targets = Targets(path, falls_back=True)
    includes: list[str] = []
    for config in _configs(files, directory):
        settings = files.settings_for(targets, config, "toml")
        _define_all(targets, config, settings.get("tasks"), _environment_of(config))
        includes += settings.get("task_config", "includes").texts()
    # A config's own list takes the place of the usual folders.
    for include in dict.fromkeys(includes or _TASK_FOLDERS):
        place = paths.join(directory, include)
        if place not in files.tree and include not in _TASK_FOLDERS:
            targets.doubt_all(path, None, f"{path} includes {include[:100]}, which is not in the repository")
        for file in files.tree.files_under(place):
            if file.endswith(".toml"):
                _define_all(targets, file, files.settings_for(targets, file, "toml"))
            else:
                _define_script(files, targets, file, paths.relative(place, file))
    return targets


def _configs(files: TaskFiles, directory: str) -> Iterator[str]:
    nested = (files.tree.files_under(paths.child(directory, name)) for name in ("mise", ".mise", ".config"))
    for path in (*files.tree.children(directory), *(file for some in nested for file in some)):
        if _CONFIG.fullmatch(paths.relative(directory, path)):
            yield path


def _environment_of(config: str) -> str:
    """Return `ci` for `mise.ci.toml`, which mise reads only where that environment is chosen."""
    named = re.search(r"(?:^|/)\.?(?:mise|config)\.(?!local\.)([\w-]+)\.", config)
    return named[1] if named else ""


def _define_all(targets: Targets, path: str, tasks: Setting, environment: str = "") -> None:
    for name, task in tasks.pairs or ():
        for spelling in (name, *task.get("alias").texts(), *task.get("aliases").texts()):
            if environment:
                targets.doubt(spelling, path, task.line, f"{path} counts only in the environment {environment}")
            else:
                targets.define(spelling, path, task.line)


def _define_script(files: TaskFiles, targets: Targets, path: str, inside: str) -> None:
    name = inside.replace("/", ":")
    stem = name.removesuffix(paths.extension(path))
    aliases = (re.findall(r"[\w:.-]+", listed) for listed in _HEADER.findall(files.text_for(targets, path, stem)))
    for spelling in (name, stem, stem.removesuffix(":_default"), *(alias for some in aliases for alias in some)):
        targets.define(spelling, path, None)


_DIRECTORY = word_set("-C --cd")
_VALUED = _DIRECTORY | word_set(
    """-E --env -j --jobs -o --output -s --shell -t --tool --timeout --allow-env --allow-net --allow-read
    --allow-write --log-level"""
)
_TASKS, _NEXT_TASK = word_set("tasks task t"), ":::"


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    """Read `mise run a ::: b`. A word straight after `mise` may be one of its many commands, so it is left alone."""
    before = read_options(words, _VALUED, only_leading=True)
    rest = before.operands[1:] if before.operands and before.operands[0].text in _TASKS else before.operands
    if not rest or rest[0].text not in ("run", "r"):
        return Invocation()
    after = read_options(rest[1:], _VALUED, only_leading=True)
    operands = after.operands
    tasks = (word for index, word in enumerate(operands) if index == 0 or operands[index - 1].text == _NEXT_TASK)
    return Invocation([(word, use) for word in tasks], [*before.values(_DIRECTORY), *after.values(_DIRECTORY)])


RUNNER = TaskRunner("task", "mise.toml", NAMES, _read_line, read_mise, script_folders=_TASK_FOLDERS)
