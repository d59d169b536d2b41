"""The scripts of a package.json that start a test runner, and the package manager that runs them."""

import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import NamedTuple

from ....core.code.tasks.options import ASSIGNMENT, Options, read_options, word_set
from ....core.documents.shell import ShellCommand, Word, read_shell
from ....core.repository import paths
from ....core.repository.globs import matching
from ....core.repository.tree import Tree
from ...builds import reachable
from ...interface import LinkedProject
from ...shapes import string, table
from .runner import JsRunner

_FOR_TESTS = re.compile(r"(?<![a-z])(?:tests?|specs?|e2e|unit|integration|jest|vitest|mocha|playwright)(?![a-z])")
_VARIANT = re.compile(r"watch|debug|update|cov|\b(?:ui|ci|dev|live)\b")
_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_NO_WRAPPERS = word_set("echo rm rimraf cp mv mkdir cat turbo nx lerna run-s run-p npm-run-all concurrently docker")
_STARTS_ITSELF = word_set("node npx bunx env") | set(_MANAGERS)
_ALIASES = {"_mocha": "mocha", "tsx": "node"}
_RUN_FILE = re.compile(r"\b(?:node|tsx|ts-node) (?:\./)?(\S+)")
_MANAGERS_BY_FILE = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "pnpm-workspace.yaml": "pnpm",
}
_OTHER_RUNNERS = re.compile(
    r"(?:^|\s)(?:ava|tap|tape|uvu|borp|lab|qunit|jasmine|rstest|wtr|web-test-runner|karma start"
    r"|(?:ng|deno|react-scripts|craco|ember) test|vue-cli-service test:unit)(?:\s|$)"
)


class Manager(NamedTuple):
    name: str

    def run(self, script: str) -> tuple[str, ...]:
        is_short = script == "test" and self.name != "bun"
        return (self.name, script) if is_short else (self.name, "run", script)

    @property
    def separator(self) -> tuple[str, ...]:
        """What stands before the arguments that a script is given."""
        return ("--",) if self.name == "npm" else ()

    def execute(self, program: str) -> tuple[str, ...]:
        """Return the words that go before a program which a dependency installs."""
        if program in _STARTS_ITSELF:
            # Only Yarn's own `node` finds the packages of an install with no node_modules.
            return ("yarn",) if (self.name, program) == ("yarn", "node") else ()
        return {"npm": ("npx",), "pnpm": ("pnpm", "exec"), "yarn": ("yarn", "run"), "bun": ("bunx",)}[self.name]


def manager_of(project: LinkedProject, directory: str) -> Manager:
    for above in paths.lineage(directory):
        manifest = project.manifest_contents.get(paths.child(above, "package.json"))
        by_file = (name for file, name in _MANAGERS_BY_FILE.items() if paths.child(above, file) in project.tree)
        for name in (string(manifest, "packageManager").partition("@")[0], *by_file):
            if name in _MANAGERS:
                return Manager(name)
    return Manager("npm")


class ScriptLine(NamedTuple):
    """A command that starts a runner."""

    runner: JsRunner
    directory: str
    start: tuple[str, ...]
    """The words up to the runner's program, with its subcommand."""
    options: Options
    flags: tuple[str, ...] = ()
    """The words after the start, without the operands and what the runner's `dropped` names."""
    environment: tuple[str, ...] = ()
    script: str = ""
    is_extensible: bool = False
    """Whether a file that is added to the script is all that its runner runs."""
    is_repeatable: bool = True
    """Whether its words mean the same outside the script."""
    is_trimmed: bool = False
    """Whether the script has an option that `flags` goes without."""


def ordered_scripts(project: LinkedProject, home: str) -> dict[str, str]:
    """Return a package's test scripts: first `test` and those that it runs, then the others, the plainest first."""
    listed = table(project.manifest_contents.get(paths.child(home, "package.json")), "scripts")
    scripts = {name: text for name, text in listed.items() if isinstance(text, str) and not name.startswith("-")}
    others = [name for name in scripts if _FOR_TESTS.search(name)]
    others.sort(key=lambda name: (bool(_VARIANT.search(name)), len(scripts[name])))
    return {name: scripts[name] for name in (*run_by_test(scripts), *others)}


def run_by_test(scripts: Mapping[str, str]) -> Collection[str]:
    """Return `test`, and the scripts that it runs."""

    def run_by(name: str) -> list[str]:
        called = re.findall(r"\b(?:npm|pnpm|yarn|bun)(?::| run | )([\w:.-]+)", scripts[name])
        return [other for other in called if other in scripts]

    return reachable(["test"] if "test" in scripts else [], run_by)


def files_run_by(script: str) -> list[str]:
    """Return the files that a script runs as plain programs."""
    return _RUN_FILE.findall(script)


def runs_other_runner(script: str) -> bool:
    return _OTHER_RUNNERS.search(script) is not None


def read_script(tree: Tree, home: str, name: str, text: str, runners: Sequence[JsRunner]) -> Iterator[ScriptLine]:
    """Yield each command of a script that starts a runner."""
    # The reader of shell takes what follows a wide gap for a remark, which a script has none of.
    text = re.sub(r"(?<=\S) {2,}", " ", text)
    commands = [step for step in read_shell(text) if isinstance(step, ShellCommand)]
    directory, exported, is_first = home, list[str](), True
    for command in commands:
        written = [text[word.start : word.end] for word in command.words]
        words = [word._replace(text=_unquoted(raw)) for word, raw in zip(command.words, written, strict=True)]
        assigned = [word.text for word in takewhile(lambda word: ASSIGNMENT.match(word.text), words)]
        words = words[len(assigned) :]
        texts = [word.text for word in words]
        if texts[:1] == ["cd"]:
            directory = paths.join(directory, *texts[1:2])
        elif texts[:1] == ["export"]:
            exported += filter(ASSIGNMENT.match, texts[1:])
        elif started := _find_runner(texts, runners):
            runner, end = started
            options, flags, is_trimmed = _read_arguments(tree, directory, runner, words[end:])
            operands = [_as_the_shell_reads(tree, directory, word, text) for word in options.operands]
            is_last = command is commands[-1] and not text[command.words[-1].end :].strip()
            yield ScriptLine(
                runner,
                directory,
                tuple(texts[:end]),
                options._replace(operands=operands),
                flags,
                (*exported, *assigned),
                name,
                is_first and is_last and directory == home and not operands and not is_trimmed,
                not re.search(r"[$`]", " ".join(written)),
                is_trimmed,
            )
            is_first = False
        elif re.search(r"\b(?:npm|pnpm|yarn|bun) (?:run )?test", " ".join(texts)):
            is_first = False


def _unquoted(word: str) -> str:
    with suppress(ValueError):
        return "".join(shlex.split(word))
    return word


def _as_the_shell_reads(tree: Tree, directory: str, operand: Word, script: str) -> Word:
    """Return an operand as the runner gets it. Unquoted, `**` is `*` to `sh`, wherever that matches a file."""
    shallow = operand.text.replace("**", "*")
    is_bare = script[operand.start : operand.end] == operand.text != shallow
    return operand._replace(text=shallow) if is_bare and matching(tree, paths.join(directory, shallow)) else operand


def _find_runner(words: Sequence[str], runners: Sequence[JsRunner]) -> tuple[JsRunner, int] | None:
    """Return the runner that some words start, through any wrapper, and where its own arguments begin."""
    if not words or words[0] in _NO_WRAPPERS or list(words[:2]) in (["npm", "run"], ["bun", "run"], ["pnpm", "run"]):
        return None
    if words[0] in _MANAGERS and words[1:2] and (words[1].startswith("-") or words[1].startswith("workspace")):
        return None
    by_program: Mapping[str, JsRunner] = {runner.command[0]: runner for runner in runners}
    for index, word in enumerate(words):
        program = re.sub(r"\.[cm]?js$", "", paths.name(word)) if "node_modules/" in word else word
        if runner := by_program.get(_ALIASES.get(program, program)):
            rest, mark = list(words[index + 1 :]), list(runner.command[1:])
            if mark and mark[0].startswith("-"):
                if mark[0] in rest:
                    return runner, index + 1
            elif rest[: len(mark)] == mark and rest[:1] not in (["bench"], ["typecheck"], ["list"], ["related"]):
                return runner, index + len(runner.command)
    return None


def _read_arguments(
    tree: Tree, directory: str, runner: JsRunner, words: Sequence[Word]
) -> tuple[Options, tuple[str, ...], bool]:
    """Return a runner's options, the words to keep for a run of some files, and whether any option is not kept."""
    dropped, subcommands = word_set(runner.dropped), {*runner.once, *runner.dropped.split()}
    kept_first = [word.text for word in words[:1] if word.text in runner.once and not word.text.startswith("-")]
    rest = words[1:] if words and words[0].text in subcommands and not words[0].text.startswith("-") else words
    valued = set(runner.valued.split())
    for option, following in pairwise(word.text for word in rest):
        # No list has every option, so a word that follows one is its value unless it could be a path.
        is_path = "*" in following or paths.join(directory, following) in tree
        if option.startswith("-") and not (is_path or following.startswith("-") or option in runner.switches.split()):
            valued.add(option)
    options = read_options(rest, valued)
    left_out = {word.start for word in options.operands}
    left_out |= {word.start for word in rest if word.text.partition("=")[0] in dropped or word.text == "--"}
    left_out |= {value.start for value in options.values(dropped)}
    flags = (*kept_first, *(word.text for word in rest if word.start not in left_out))
    return options, flags, len(flags) + len(options.operands) < len(words)
