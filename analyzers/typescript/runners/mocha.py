"""Mocha. It runs any file that it is given, and with it all that its config names."""

import re

from ....core.repository import paths
from ...shapes import RawTable, strings, value_at
from .config_values import as_table, read_config
from .runner import JsRunner, Reach, RunnerLine
from .selection import Selection, globs, is_whole, setting

_CONFIGS = tuple(f".mocharc.{ending}" for ending in ("cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"))


def _reach(line: RunnerLine) -> Reach:
    project, directory = line.project, line.directory
    path = None if line.options.has(["--no-config"]) else line.config(_CONFIGS, paths.lineage(directory))
    in_manifest = value_at(project.manifest_contents.get(paths.child(directory, "package.json")), "mocha")
    configs: list[RawTable] = [as_table(in_manifest or {}), as_table(read_config(project, path)) if path else {}]

    def given(*keys: str) -> list[object]:
        own = line.values(*(f"--{key}" if len(key) > 1 else f"-{key}" for key in keys))
        return [*own, *(entry for config in configs for key in keys for entry in setting(config, key))]

    is_recursive = line.options.has(["--recursive"]) or any(config.get("recursive") for config in configs)
    endings = [one.lstrip(".") for entry in strings(given("extension")) for one in entry.split(",")]
    in_folder = f"{'**/' if is_recursive else ''}*.{{{','.join(endings or ['js', 'cjs', 'mjs'])}}}"
    specs = [*line.operands, *given("spec")]
    entries = [
        f"{spec}/{in_folder}"
        if isinstance(spec, str) and paths.join(directory, spec) in project.tree.directories
        else spec
        for spec in specs or ["test"]
    ]
    is_complete = all(map(is_whole, configs))
    included = globs(directory, [*entries, *(() if is_complete else [None])])
    selection = Selection([included], [globs(directory, given("ignore", "exclude"))], is_complete)
    is_fixed = len(specs) > len(line.operands) or not is_complete
    loaded = [
        paths.join(directory, re.sub(r"\.[cm]?[jt]s$", "", one)) for one in strings(given("require", "r", "file"))
    ]
    return Reach([selection], path, is_fixed, loaded)


MOCHA = JsRunner(
    ("mocha",),
    ("mocha",),
    dict.fromkeys(_CONFIGS, ""),
    _reach,
    valued="--config --package -r --require --file --ignore --exclude --spec --extension --import --loader "
    "-R --reporter",
    switches="--recursive --exit -b --bail --check-leaks -p --parallel --full-trace --colors",
    dropped="-w --watch --inspect --inspect-brk --dry-run",
)
