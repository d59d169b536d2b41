"""Vitest. It runs the files of its config whose paths hold one of its operands."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ....core.repository import paths
from ....core.repository.globs import expand_braces, matching
from ...shapes import RawTable, items, string, table
from .config_values import as_table, merged, read_config
from .runner import JsRunner, Reach, RunnerLine, config_names
from .selection import Selection, containing, folder, globs, is_whole, setting, under

_OWN_CONFIGS = config_names("vitest.config")
_CONFIGS = (*_OWN_CONFIGS, *config_names("vite.config"))
_WORKSPACES = config_names("vitest.workspace", "vitest.projects")
_DEFAULT_INCLUDE = ("**/*.{test,spec}.?(c|m)[jt]s?(x)",)
_TYPE_TESTS = ("**/*.{test,spec}-d.?(c|m)[jt]s?(x)",)
_DEFAULT_EXCLUDE = ("**/node_modules/**",)


def _reach(line: RunnerLine) -> Reach:
    root = paths.join(line.directory, *line.values("-r", "--root")[-1:])
    line = line._replace(directory=root)
    path = line.config(_CONFIGS, paths.lineage(root))
    config = as_table(read_config(line.project, path)) if path else {}
    if folders := line.values("--dir"):
        config = merged(config, {"test": {"dir": folders[-1]}})
    if line.options.has(["--typecheck"]):
        config = merged(config, {"test": {"typecheck": {"enabled": True}}})
    required = [containing(root, line.operands)] if line.operands else []
    excluded = globs(root, line.values("--exclude"))
    selections = [
        Selection([*selection.required, *required], [*selection.excluded, excluded], selection.is_complete)
        for selection in _projects(line, config)
    ]
    return Reach(selections, path)


def _projects(line: RunnerLine, config: RawTable) -> Iterator[Selection]:
    project, root, test = line.project, line.directory, table(config, "test")
    listed = test.get("projects", test.get("workspace"))
    workspace = next(filter(project.tree.files.__contains__, (paths.child(root, name) for name in _WORKSPACES)), None)
    if workspace := paths.join(root, listed) if isinstance(listed, str) else workspace if listed is None else None:
        listed = read_config(project, workspace)
    if listed is None:
        yield _selection(root, config)
        return
    chosen = line.values("--project")
    for directory, member in _members(line, config, listed):
        name = string(member, "test", "name") or string(
            project.manifest_contents.get(paths.child(directory, "package.json")), "name"
        )
        selection = _selection(directory, member)
        if not chosen or any(fnmatchcase(name, one.lstrip("!")) != one.startswith("!") for one in chosen):
            yield selection
        elif not name:
            yield selection._replace(is_complete=False)


def _members(line: RunnerLine, config: RawTable, listed: object) -> Iterator[tuple[str, RawTable]]:
    """Yield the directory and the config of each project in a list."""
    project, root, tree = line.project, line.directory, line.project.tree
    written = [entry for entry in items(listed) if isinstance(entry, str)]

    def places(patterns: list[str]) -> set[str]:
        spelled = (paths.join(root, one) for pattern in patterns for one in expand_braces(pattern.lstrip("!")))
        return {path for glob in spelled for path in (matching(tree, glob) if glob != paths.ROOT else [glob])}

    unwanted = places([entry for entry in written if entry.startswith("!")])
    for place in sorted(places([entry for entry in written if not entry.startswith("!")]) - unwanted):
        if place in tree.directories:
            path = next(filter(tree.files.__contains__, (paths.child(place, name) for name in _CONFIGS)), None)
            yield place, as_table(read_config(project, path)) if path else {}
        elif paths.name(place).startswith("vite"):
            yield paths.parent(place), as_table(read_config(project, place))
    for member in (as_table(entry) for entry in items(listed) if not isinstance(entry, str)):
        extended = member.get("extends")
        if isinstance(extended, str):
            yield root, merged(as_table(read_config(project, paths.join(root, extended))), member)
        else:
            yield root, merged(config, member) if extended is True else member


def _selection(directory: str, config: RawTable) -> Selection:
    test = as_table(config.get("test", {}))
    root = folder(directory, test if "root" in test else config, "root")
    base = root and folder(root, test, "dir")
    is_complete = base is not None and is_whole(config) and is_whole(test)
    types = table(test, "typecheck")
    of_types = setting(types, "include", _TYPE_TESTS) if types.get("enabled") is True else []
    included = globs(base or directory, [*setting(test, "include", _DEFAULT_INCLUDE), *of_types])
    if base is None or not (is_complete or "include" in test):
        return Selection([under(directory), included._replace(is_complete=False)], is_complete=False)
    return Selection([included], [globs(base, setting(test, "exclude", _DEFAULT_EXCLUDE))], is_complete)


VITEST = JsRunner(
    ("vitest",),
    ("vitest",),
    dict.fromkeys(_CONFIGS, r"\btest\s*:") | dict.fromkeys((*_OWN_CONFIGS, *_WORKSPACES), ""),
    _reach,
    valued="-c --config -r --root --dir --exclude --project --outputFile --reporter --workspace",
    switches="--run --coverage --globals --silent --typecheck --dom --no-file-parallelism --no-isolate",
    dropped="watch dev -w --watch --ui --open -u --update --changed --shard --passWithNoTests --inspect --inspect-brk",
    once=("--run", "run", "--no-watch"),
    strict=("--passWithNoTests=false",),
)
