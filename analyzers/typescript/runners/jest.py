"""Jest. It applies its config to the files that it is given, and skips those outside it in silence."""

from collections.abc import Iterator

from ....core.repository import paths
from ....core.repository.globs import matching
from ...shapes import RawTable, string, value_at
from .config_values import OTHER_KEYS, as_table, read_config
from .runner import JsRunner, Reach, RunnerLine, config_names
from .selection import ROOT_MARK, Patterns, Selection, folder, globs, is_whole, regexes, setting, under

_CONFIGS = config_names("jest.config")
_DEFAULT_MATCH = ("**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)")
_LISTS = ("roots", "testMatch", "testRegex", "testPathIgnorePatterns", "modulePathIgnorePatterns", "projects")
_FILTERS = ("--testPathPattern", "--testPathPatterns")


def _reach(line: RunnerLine) -> Reach:
    path = line.config((*_CONFIGS, "package.json"))
    config = _load(line, path) if path else {}
    config |= {key: values for key in _LISTS if (values := line.values(f"--{key}"))}
    if roots := line.values("--rootDir"):
        config["rootDir"] = roots[-1]
    home = paths.parent(path) if path else line.directory
    filters = [*line.operands, *line.values(*_FILTERS)]
    required = [regexes(home, filters)] if filters else []
    selections = [
        selection._replace(required=[*selection.required, *required]) for selection in _projects(line, home, config)
    ]
    return Reach(selections, path)


def _load(line: RunnerLine, path: str) -> RawTable:
    content = read_config(line.project, path)
    config = as_table(value_at(content, "jest") or {} if paths.name(path) == "package.json" else content)
    if (preset := string(config, "preset")).startswith("."):
        return as_table(read_config(line.project, paths.join(paths.parent(path), preset))) | config
    # A package's preset may set any key, and that of ts-jest is known to select no file.
    return config | {OTHER_KEYS: None} if preset and not preset.startswith("ts-jest") else config


def _projects(line: RunnerLine, home: str, config: RawTable) -> Iterator[Selection]:
    if "projects" not in config:
        yield _selection(home, config)
    root, tree = folder(home, config, "rootDir") or home, line.project.tree
    chosen = line.values("--selectProjects")
    for entry in setting(config, "projects"):
        members = [(root, as_table(entry))]
        if isinstance(entry, str):
            places = sorted(matching(tree, paths.join(root, entry.replace(ROOT_MARK, ".")))) or [root]
            files = ([place] if place in tree.files else _configs_in(line, place) for place in places)
            members = [(paths.parent(own[0]), _load(line, own[0])) for own in files if own]
        for directory, member in members:
            name = string(member, "displayName") or string(member, "displayName", "name")
            if not chosen or name in chosen or not is_whole(member):
                yield _selection(directory, member)


def _configs_in(line: RunnerLine, directory: str) -> list[str]:
    places = (paths.child(directory, name) for name in (*_CONFIGS, "package.json"))
    return list(filter(line.project.tree.files.__contains__, places))


def _selection(home: str, config: RawTable) -> Selection:
    known_root = folder(home, config, "rootDir")
    root = known_root or home
    roots = [folder(root, {"": entry}, "") for entry in setting(config, "roots", ["."])]
    if "testRegex" in config:
        names = regexes(root, setting(config, "testRegex"))
    else:
        # A glob is matched against the absolute path, so one that starts with `**` may match above the root.
        entries = setting(config, "testMatch", _DEFAULT_MATCH)
        names = globs(paths.ROOT, (one.replace(ROOT_MARK, root) if isinstance(one, str) else one for one in entries))
        names = names._replace(is_complete=names.is_complete and (is_whole(config) or "testMatch" in config))
    ignored = [*setting(config, "testPathIgnorePatterns"), *setting(config, "modulePathIgnorePatterns")]
    places = Patterns(under(*filter(None, roots)).matchers, None not in (known_root, *roots))
    return Selection(
        [under(paths.common(home, root, *filter(None, roots))), places, names],
        [regexes(root, ignored)],
        is_whole(config),
    )


JEST = JsRunner(
    ("jest",),
    ("jest", "@jest/globals"),
    dict.fromkeys(_CONFIGS, ""),
    _reach,
    valued=f"""-c --config --rootDir --coverageDirectory --outputFile --collectCoverageFrom --setupFiles --env
    --setupFilesAfterEnv --reporters --cacheDirectory --globalSetup --globalTeardown --selectProjects
    --{" --".join(_LISTS)} {" ".join(_FILTERS)}""",
    switches="--coverage --ci -i --runInBand --verbose --silent --forceExit --detectOpenHandles --colors --no-cache",
    dropped="--watch --watchAll -u --updateSnapshot -o --onlyChanged --lastCommit --changedSince --onlyFailures "
    "--shard --passWithNoTests --listTests --findRelatedTests " + " ".join(_FILTERS),
    exact=("--runTestsByPath",),
    strict=("--passWithNoTests=false",),
)
