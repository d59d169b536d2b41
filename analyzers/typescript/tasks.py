"""The scripts of a package.json and the tasks of a deno.json, and how their runners' command lines name them."""

import re
from collections.abc import Sequence

from ...core.code.tasks.options import Options, read_options, word_set
from ...core.code.tasks.runner import CommandUse, Invocation, TaskRunner
from ...core.code.tasks.targets import Targets, TaskFiles
from ...core.documents.settings import Setting
from ...core.documents.shell import Word
from ...core.errors import Unreadable
from ...core.repository import paths
from .task_packages import MANIFEST, NodePackages, read_manifest


def _read_scripts(files: TaskFiles, path: str, directory: str) -> Targets:
    targets = Targets(path)
    try:
        manifest = read_manifest(files, path)
    except Unreadable as error:
        targets.doubt_all(path, None, f"{path} cannot be read: {error}")
        return targets
    for name, script in manifest.get("scripts", Setting()).pairs or ():
        targets.define(name, path, script)
    # With no such script, `start` runs this file.
    if server := files.first_in(paths.parent(path), ("server.js",)):
        targets.define("start", server, None)
    return targets


_SHARED_COMMANDS = """add audit bin cache config create dedupe exec help i info init install link list login logout ls
    outdated pack patch publish rebuild remove rm uninstall unlink up update upgrade version whoami why"""
_BUILT_IN = {
    "pnpm": word_set(
        f"""{_SHARED_COMMANDS} access adduser approve-builds bugs c cat-file cat-index ci completion deploy deprecate
        dist-tag dlx docs doctor edit env fetch find find-hash get home ignored-builds import install-test issues it la
        licenses ll ln owner patch-commit patch-remove peers ping pkg prefix profile prune rb repo restart root runtime
        s sbom se search self-update server set set-script setup show star stars store team token un uni unpublish
        unstar v view with"""
    ),
    "yarn": word_set(
        f"""{_SHARED_COMMANDS} autoclean check constraints dlx explain generate-lock-entry global import licenses node
        npm owner patch-commit plugin policies search set stage tag team unplug upgrade-interactive versions
        workspaces"""
    ),
    "bun": word_set(f"{_SHARED_COMMANDS} a build c ci completions discord feedback pm repl test x"),
}
_NPM_SCRIPTS = word_set("test start stop")
_RUN = word_set("run run-script")
_FILTERS = {
    "npm": word_set("-w --workspace"),
    "pnpm": word_set("-F --filter --filter-prod"),
    "yarn": word_set(""),
    "bun": word_set("-F --filter"),
}
_SCRIPT_DIRECTORY = word_set("-C --dir --prefix --cwd")
_SCRIPT_VALUED = _SCRIPT_DIRECTORY | word_set(
    """--loglevel --reporter --workspace-concurrency --resume-from --registry --env-file --preload --config
    --elide-lines --script-shell --shell --node-options --userconfig --cache --test-pattern
    --changed-files-ignore-pattern"""
)
_SWITCHES = word_set(
    """--silent --quiet --verbose --recursive --workspaces --parallel --stream --sequential --workspace-root --top-level
    --bun --watch --hot --ignore-scripts --foreground-scripts --include-workspace-root --fail-if-no-match --color
    --aggregate-output --offline"""
)
"""Any other long option before the script may take a value, which would be mistaken for the script."""
_EVERY_PACKAGE = word_set("-r --recursive -ws --workspaces --parallel")
_NO_SCRIPT = word_set("--if-present -g --global -e --eval -p --print -h --help")
_WORKSPACE_ROOT = word_set("-w --workspace-root -T --top-level")
_RELATIVES = re.compile(r"^\.\.\.\^?|\^?\.\.\.$")
"""pnpm's marks for a package's dependents and dependencies."""


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    """Read npm, pnpm, yarn or bun. Only npm takes options of its own after the script's name."""
    program = use.program
    if program == "deno":
        return _read_deno_line(words, use._replace(runner=_DENO))
    # Yarn runs a script with a colon in its name from any package of the workspace.
    use = use._replace(shared_mark=":") if program == "yarn" else use
    valued = _SCRIPT_VALUED | _FILTERS[program]
    words = [word._replace(text="--workspaces") if word.text == "-ws" else word for word in words]
    given, operands = read_options(words, valued, only_leading=program != "npm")
    if program == "yarn" and len(operands) > 1 and operands[0].text == "workspace":
        given, operands = [*given, ("workspace", operands[1])], operands[2:]
    if is_run := bool(operands) and operands[0].text in _RUN:
        further, operands = read_options(operands[1:], valued, only_leading=True)
        given += further
    options = Options(given, operands)
    filters = options.values(_FILTERS[program] | {"workspace"})
    packages = [word._replace(text=_RELATIVES.sub("", word.text)) for word in filters]
    is_init = bool(operands) and not is_run and operands[0].text in ("init", "create")
    named = [] if is_init else [(word, use._replace(is_package=True)) for word in packages]
    script = operands[0].text if operands else ""
    is_built_in = script not in _NPM_SCRIPTS if program == "npm" else script in _BUILT_IN[program] or script == "t"
    is_file = program != "npm" and ("/" in script or (program == "bun" and "." in script))
    is_built_in = (is_built_in and not is_run) or (program == "npm" and script in ("env", "restart"))
    if script and not (is_built_in or is_file or options.has(_NO_SCRIPT) or _may_be_value(words, operands, valued)):
        # The marks for relatives bring in packages that the line does not name.
        is_wide = options.has(_EVERY_PACKAGE) or filters != packages
        chosen = ("*",) if is_wide else tuple(word.text for word in packages)
        if program != "npm" and options.has(_WORKSPACE_ROOT):
            chosen = (*chosen, "/")
        may_be_program = program != "npm" and ":" not in script and not (program == "pnpm" and is_run)
        named.append((operands[0], use._replace(packages=chosen, may_be_program=may_be_program)))
    return Invocation(named, options.values(_SCRIPT_DIRECTORY))


def _may_be_value(words: Sequence[Word], operands: Sequence[Word], valued: frozenset[str]) -> bool:
    """Tell whether the first of several operands follows an option that is not known."""
    index = words.index(operands[0])
    option = words[index - 1].text if index and operands[1:] else ""
    is_known = option in _SWITCHES or option in valued or option.startswith("--no-") or "=" in option
    return option.startswith("--") and not is_known


def _read_deno_tasks(files: TaskFiles, path: str, directory: str) -> Targets:
    """Read the tasks of a directory's config, with the scripts beside it. A member may run its workspace's too."""
    folder = paths.parent(path)
    manifest = files.first_in(folder, (MANIFEST,))
    targets = _read_scripts(files, manifest, directory) if manifest else Targets(path)
    targets.path, targets.falls_back = path, True
    for name, task in files.settings_for(targets, path, "json with comments").get("tasks").pairs or ():
        targets.define(name, path, task.line)
    return targets


def _read_deno_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    config, logging = word_set("-c --config"), word_set("-L --log-level")
    words = read_options(words, logging, only_leading=True).operands
    if not words or words[0].text != "task":
        return Invocation()
    options = read_options(words[1:], config | logging | word_set("--cwd -f --filter"), only_leading=True)
    if options.has(word_set("--eval -f --filter -r --recursive --lock")):
        return Invocation()
    return Invocation([(word, use.with_file(options.values(config))) for word in options.operands[:1]])


_DENO = TaskRunner("task", "deno.json", ("deno.json", "deno.jsonc", MANIFEST), _read_deno_line, _read_deno_tasks)
RUNNER = TaskRunner("script", MANIFEST, (MANIFEST,), _read_line, _read_scripts, NodePackages, runs_in_package=True)
