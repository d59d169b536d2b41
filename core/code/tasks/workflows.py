"""The commands that a repository's GitHub workflows run on each change."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from ...documents.settings import Setting, read_settings
from ...documents.shell import read_shell
from ...errors import Unreadable
from ...provenance import Provenance
from ...repository import paths
from .targets import TaskFiles

_EXPRESSION = re.compile(r"\$\{\{(.*?)\}\}", re.DOTALL)
_ON_CHANGE = frozenset({"pull_request", "merge_group", "workflow_call"})
_ENTANGLING = frozenset({"if", "for", "while", "until", "case", "function", "source", "."})
"""The words after which a script's commands cannot be run by themselves."""


class CiCommand(NamedTuple):
    words: tuple[str, ...]
    """Each as it is written, with its quotes. An expression such as `${{ matrix.os }}` is spelled `${matrix_os}`."""
    directory: str
    provenance: Provenance
    is_conditional: bool


class CiJob(NamedTuple):
    title: str
    """Its id and its name."""
    workflow_title: str
    """The names of its workflow and of that one's file."""
    commands: list[CiCommand]
    services: tuple[str, ...]


def read_jobs(files: TaskFiles, actions: Mapping[str, str]) -> Iterator[CiJob]:
    """Yield the jobs that a push or a pull request starts. `actions` gives the command that an action stands for."""
    for path in files.tree.children(".github/workflows") if ".github/workflows" in files.tree.directories else ():
        workflow = _read(files, path)
        for name, job in (workflow.get("jobs").pairs or ()) if _runs_on_change(workflow.get("on")) else ():
            homes = (one.get("defaults", "run", "working-directory").text for one in (job, workflow))
            steps = _steps(files, path, job.get("steps"))
            variables = dict(pair for one in (workflow, job) for pair in one.get("env").pairs or ())
            yield CiJob(
                f"{name} {job.get('name').text}",
                f"{paths.name(path)} {workflow.get('name').text}",
                list(_job_commands(steps, next(filter(None, homes), paths.ROOT), actions, variables)),
                tuple(service for service, _ in job.get("services").pairs or ()),
            )


def _read(files: TaskFiles, path: str) -> Setting:
    try:
        return read_settings(files.source, path) if path.endswith((".yml", ".yaml")) else Setting()
    except Unreadable:
        return Setting()


def _runs_on_change(triggers: Setting) -> bool:
    names, push = {*triggers.table, *triggers.texts()}, triggers.get("push").table
    return bool(names & _ON_CHANGE) or ("push" in names and ("tags" not in push or "branches" in push))


def _steps(files: TaskFiles, path: str, steps: Setting) -> Iterator[tuple[str, Setting]]:
    """Yield each step with its file. An action of the repository's own gives its steps."""
    for step in steps.entries or ():
        used = step.get("uses").text or ""
        own = used.startswith("./") and files.first_in(paths.join(paths.ROOT, used), ("action.yml", "action.yaml"))
        if own:
            yield from ((own, inner) for inner in _read(files, own).get("runs", "steps").entries or ())
        else:
            yield path, step


def _job_commands(
    steps: Iterator[tuple[str, Setting]], home: str, actions: Mapping[str, str], variables: Mapping[str, Setting]
) -> Iterator[CiCommand]:
    """Yield a job's commands, up to one that needs what the job has started or fetched for it."""
    for path, step in steps:
        action, given = (step.get("uses").text or "").partition("@")[0].lower(), step.get("with")
        script = step.get("run") if step.get("run").text else step.get("uses")
        text = (
            actions.get(action, "")
            if action
            else _EXPRESSION.sub(partial(_spelled, variables), str(script.value or ""))
        )
        is_elsewhere = action == "actions/checkout" and (given.get("path").text or given.get("repository").text)
        if is_elsewhere or re.search(r"(?m) &$", text):
            return
        if not any("secrets." in (value.text or "") for value in step.get("env").table.values()):
            directory = (given if action else step).get("working-directory").text or (paths.ROOT if action else home)
            place = Provenance("discovered", path, script.line, "a step of CI")
            for words, where in _script_commands(text, paths.join(paths.ROOT, directory)):
                yield CiCommand(words, where, place, bool(step.get("if").text))


def _spelled(variables: Mapping[str, Setting], expression: re.Match[str]) -> str:
    """Return the program that an expression stands for, if the workflow names one, or else a variable of the shell."""
    names = re.findall(r"\w+", expression[1])
    value = variables.get(names[-1], Setting()).text if names[:-1] == ["env"] else None
    is_program = not expression.string[: expression.start()].rpartition("\n")[2].strip()
    return value if value and value.isalpha() and is_program else "${" + "_".join(names) + "}"


def _script_commands(text: str, directory: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield the words of each command with its directory, as far as each can stand alone."""
    for step in read_shell(text):
        if isinstance(step, str):
            if step == "(":
                return
        elif step.words[0].text in _ENTANGLING:
            return
        elif step.words[0].text in ("cd", "pushd", "popd"):
            directory = paths.join(directory, step.words[1].text if step.words[1:] else "~")
        else:
            yield tuple(text[word.start : word.end] for word in step.words), directory
