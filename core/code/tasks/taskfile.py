"""The tasks of a Taskfile, with their aliases and those of the files that it includes."""

from collections.abc import Sequence

from ...documents.settings import Setting
from ...documents.shell import Word
from ...repository import paths
from .options import read_options, word_set
from .runner import CommandUse, Invocation, TaskRunner
from .targets import Targets, TaskFiles

NAMES = tuple(
    f"{stem}{middle}.{extension}"
    for middle in ("", ".dist")
    for extension in ("yml", "yaml")
    for stem in ("Taskfile", "taskfile")
)
_MOST_PREFIXES = 64


def read_taskfile(files: TaskFiles, path: str, directory: str) -> Targets:
    targets = Targets(path)
    _read(files, targets, path, ("",), (), frozenset())
    return targets


def _read(
    files: TaskFiles,
    targets: Targets,
    path: str,
    prefixes: Sequence[str],
    includers: tuple[str, ...],
    excluded: frozenset[str],
) -> None:
    """Read a file whose tasks go by each of the prefixes, such as `docs:`. An `internal` task cannot be run."""
    if path in includers:
        return
    shared = prefixes[0] if len(prefixes) == 1 else ""
    sections = files.settings_for(targets, path, "yaml as text", shared)
    for name, task in sections.get("tasks").pairs or ():
        if name in excluded or _is_set(task, "internal"):
            continue
        for spelling in (name, *task.get("aliases").texts()):
            for prefix in prefixes:
                _define(targets, prefix, spelling, path, task.line)
    for namespace, include in sections.get("includes").pairs or ():
        place = paths.join(paths.parent(path), include.table.get("taskfile", include).text or "")
        if _is_set(include, "internal"):
            continue
        inner = [f"{prefix}{name}:" for prefix in prefixes for name in (namespace, *include.get("aliases").texts())]
        if len(inner) > _MOST_PREFIXES:
            targets.doubt_all(path, include.line, f"{path} has too many namespaces to follow")
        else:
            included = files.first_in(place, NAMES) or place
            inner = prefixes if _is_set(include, "flatten") else inner
            # An exclusion names a task as the including file sees it, without the include's own namespace.
            passed_on = (name.removeprefix(f"{namespace}:") for name in excluded if name.startswith(f"{namespace}:"))
            left_out = frozenset((*include.get("excludes").texts(), *passed_on))
            _read(files, targets, included, inner, (*includers, path), left_out)


def _is_set(table: Setting, key: str) -> bool:
    return (table.get(key).text or "").lower() == "true"


def _define(targets: Targets, prefix: str, name: str, path: str, line: int) -> None:
    if name == "<<":
        targets.allow(prefix, "", path, line, f"{path} merges in tasks from elsewhere")
    elif "*" in name:
        targets.allow(prefix + name.partition("*")[0], name.rpartition("*")[2], path, line)
    else:
        targets.define(prefix + name, path, line)
    if name == "default" and prefix:
        targets.define(prefix.removesuffix(":"), path, line)


_FILE, _DIRECTORY = word_set("-t --taskfile"), word_set("-d --dir")
_VALUED = (
    _FILE
    | _DIRECTORY
    | word_set(
        """-o --output --output-group-begin --output-group-end -C --concurrency -I --interval --sort --completion
    --timeout --expiry --remote-cache-dir --trusted-hosts --cacert --cert --cert-key"""
    )
)
_ELSEWHERE = word_set("-g --global -i --init")


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    options = read_options(words, _VALUED)
    use = use.with_file(options.values(_FILE))
    targets = [] if options.has(_ELSEWHERE) else options.targets
    return Invocation([(word, use) for word in targets], options.values(_DIRECTORY))


RUNNER = TaskRunner("task", "Taskfile", NAMES, _read_line, read_taskfile)
