"""The scripts of a composer.json, and how Composer's command line names them."""

from collections.abc import Sequence

from ...core.code.tasks.options import read_options, word_set
from ...core.code.tasks.runner import CommandUse, Invocation, TaskRunner
from ...core.code.tasks.targets import Targets, TaskFiles
from ...core.documents.shell import Word

MANIFEST = "composer.json"

_DIRECTORY = word_set("-d --working-dir")
_RUN = word_set("run run-script")
_BUILT_IN = word_set(
    """about archive audit browse bump cc check-platform-reqs clear-cache clearcache completion config create-project
    depends diagnose dump-autoload dumpautoload exec fund global help home i info init install licenses list outdated
    prohibits r reinstall remove repo repository require rm search self-update selfupdate show status suggests u
    uninstall update upgrade validate why why-not"""
)


def _read_scripts(files: TaskFiles, path: str, directory: str) -> Targets:
    targets = Targets(path)
    manifest = files.settings_for(targets, path, "json")
    for name, script in manifest.get("scripts").pairs or ():
        targets.define(name, path, script.line)
    for _, aliases in manifest.get("scripts-aliases").pairs or ():
        for alias in aliases.texts():
            targets.define(alias, path, aliases.line)
    return targets


def _read_line(words: Sequence[Word], use: CommandUse) -> Invocation:
    """Read a line. Without `run`, a word may also be a plug-in's command, or the start of a command's name."""
    options = read_options(words, _DIRECTORY | {"--timeout"})
    operands, directories = options.operands, options.values(_DIRECTORY)
    if operands and operands[0].text in _RUN:
        return Invocation([(word, use) for word in operands[1:2]], directories)
    scripts = (word for word in operands[:1] if word.text not in _BUILT_IN)
    return Invocation([(word, use._replace(may_be_program=True)) for word in scripts], directories)


RUNNER = TaskRunner("script", MANIFEST, (MANIFEST,), _read_line, _read_scripts, looks_upward=False)
