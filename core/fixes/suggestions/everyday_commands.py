"""Which of the commands that CI runs a person would run too, to set up, build, test and check the code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, get_args

from ...code.conventions import EverydayJob, Toolchain
from ...code.tasks.catalogue import Catalogue, read_invocation
from ...code.tasks.options import unwrap
from ...code.tasks.targets import TaskFiles
from ...code.tasks.workflows import CiCommand, CiJob, read_jobs
from ...documents.shell import Word
from ...provenance import Provenance
from ...repository import paths
from ...repository.credentials import holds_credential
from ...repository.source import read_or_nothing
from ...snapshot import Snapshot
from ...text import lines

_TASK_WORDS: dict[EverydayJob, str] = {
    "Set up": "^(?:install|setup|bootstrap|deps|dependencies)$",
    "Check types": "type-?check|check-?types|typing|types",
    "Format": "format|fmt",
    "Lint": "lint|vet",
    "Test": "tests?|specs?",
    "Build": "^(?:build|compile)$",
    "Check": "^(?:check|verify|validate|ci)$",
}
"""Each job, with a pattern for the words of a task or a script that does it. The first that fits counts."""
_OF_NO_LANGUAGE = Toolchain(
    tools={"Lint": r"(?:pre-commit|prek) run .*(?:--all-files|-a)\b"},
    actions={"pre-commit/action": "pre-commit run --all-files"},
)
_ELSEWHERE = re.compile(
    r"(?<![a-z])(?:docker\w*|podman|images?|cross\w*|docs?|documentation|pages|website|bench\w*|perf\w*|fuzz\w*|codeql"
    r"|e2e|smoke|nightly|helm|android|ios|wasm\w*|examples?|autofix|msrv|lowest|downstream)(?![a-z])",
    re.IGNORECASE,
)
"""What marks a workflow, a job or a command as one for another purpose or platform."""
_SECONDARY = re.compile(r"coverage|minimum|min.version|oldest|legacy|windows|macos", re.IGNORECASE)
"""What marks a job whose commands are given only if no other has one for the purpose."""
_SHIPPING = re.compile(r"docker|podman|releas|deploy|publish|\bcross\b(?!-env)|ARCH=|--target\b", re.IGNORECASE)
"""What marks a build, or its job, as one for others' machines."""
_FOR_CI_ALONE = re.compile(
    r""" \ (?: --(?:colou?r|output-format|format|reporter|logger|junit-?xml|cov-report|durations|verbosity)[=\ ]\S+
      | --(?:cov|coverage|outputFile)\b\S* | -v+ | -q | --(?:verbose|quiet|silent|show-diff-on-failure)
      | --no-(?:progress|interaction|ansi|audit|fund|build|restore)
    )(?=\ |$)""",
    re.VERBOSE,
)
"""Options that only shape a log or a report, or that lean on an earlier step."""
_FURTHER_OPTIONS = re.compile(r"\W*\w*(?:args|flags|opts|options|features)\W*", re.IGNORECASE)
"""A variable that may be empty, going by its name."""
_LONGEST_COMMAND, _MOST_OF_JOB = 90, 3
_PROJECT_SHARE = 0.2
"""How much of the source a directory must hold for its own commands to be given."""


class EverydayCommand(NamedTuple):
    job: EverydayJob
    line: str
    directory: str
    provenance: Provenance
    services: tuple[str, ...]
    """What CI starts for it, such as a database."""

    @property
    def runs_tests(self) -> bool:
        return self.job in ("Test", "Build and test")


class _Purpose(NamedTuple):
    job: EverydayJob
    tool: str
    """What tells its variants from other commands for the same job. All tasks and scripts share one."""
    task: str = ""
    qualifiers: int = 0
    """How many words of the task's name go beyond its job, as `unit` does in `test:unit`."""
    definition: str = ""
    """The text of the task."""
    ci_options: str = ""


class _Candidate(NamedTuple):
    command: EverydayCommand
    purpose: _Purpose
    is_secondary: bool
    set_up: tuple["_Candidate", ...]
    """The steps that prepare its job for it."""

    @property
    def program(self) -> str:
        return self.command.line.split()[0]


def everyday_commands(snapshot: Snapshot) -> list[EverydayCommand]:
    """Return the plainest command for each job and tool, after those with which CI sets up for it."""
    candidates = list(_CandidateReader(snapshot).read())
    programs = Counter(one.program for one in candidates)
    by_job: dict[tuple[str, str], list[_Candidate]] = defaultdict(list)
    for one in sorted(
        candidates,
        key=lambda one: (
            (one.purpose.qualifiers, bool(one.command.services), one.is_secondary),
            (-programs[one.program], one.command.line.count(" -")),
        ),
    ):
        by_job[one.command.directory, "Test" if one.command.runs_tests else one.command.job].append(one)
    projects = {paths.ROOT, *(one.command.directory for one in candidates if one.command.runs_tests)}
    chosen = [one for (directory, _), ranked in by_job.items() if directory in projects for one in _plainest(ranked)]
    set_up: dict[tuple[str, str], _Candidate] = {}
    # The tests' own set-up serves the other jobs too, which CI may set up with less.
    for step in (step for one in sorted(chosen, key=lambda one: not one.command.runs_tests) for step in one.set_up):
        set_up.setdefault((step.command.directory, step.purpose.tool), step)
    commands = [one.command for one in (*set_up.values(), *chosen)]
    return sorted(commands, key=lambda command: (command.directory, get_args(EverydayJob).index(command.job)))


def _plainest(ranked: Sequence[_Candidate]) -> list[_Candidate]:
    """Choose the first command of each tool or, where each task does only a part of the job, the first few tasks."""
    is_in_parts, firsts = ranked[0].purpose.qualifiers > 0, dict[str, _Candidate]()
    for one in ranked:
        if is_in_parts or not one.purpose.qualifiers:
            firsts.setdefault(one.purpose.task if is_in_parts else one.purpose.tool, one)
    return list(firsts.values())[:_MOST_OF_JOB]


def _for_a_person(words: Sequence[str]) -> str:
    """Return a command without the options that CI alone needs or fills in. It is empty if it needs a variable."""
    kept: list[str] = []
    for word in words:
        option = kept[-1].lstrip("-") if kept and kept[-1].startswith("-") else ""
        if "$" not in word:
            kept.append(word)
        elif option and not word.startswith("-") and option.replace("-", "_") in word.lower():
            kept.pop()
        elif not kept or not (word.startswith("-") or _FURTHER_OPTIONS.fullmatch(word)):
            return ""
    line = _FOR_CI_ALONE.sub("", " ".join(kept)).removesuffix(" --")
    is_plain = len(line) <= _LONGEST_COMMAND and not re.search(r"[`%\n]|\bsudo\b", line)
    return line if is_plain and not holds_credential(line) else ""


class _CandidateReader:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._toolchains = [_OF_NO_LANGUAGE, *snapshot.code.toolchains.values()]
        self._catalogue = Catalogue(TaskFiles(snapshot.privacy, snapshot.tree, snapshot.code.manifest_contents))

    def read(self) -> Iterator[_Candidate]:
        actions = {name: line for toolchain in self._toolchains for name, line in toolchain.actions.items()}
        for job in read_jobs(self._catalogue.files, actions):
            set_up: list[_Candidate] = []
            for found in () if _ELSEWHERE.search(f"{job.workflow_title} {job.title}") else job.commands:
                line = _for_a_person(found.words) if self._is_project(found.directory) else ""
                if line and (purpose := self._purpose(line, found, job)):
                    line = re.sub(rf" (?:{purpose.ci_options})(?= |$)", "", line)
                    services = job.services if purpose.job == "Test" else ()
                    command = EverydayCommand(purpose.job, line, found.directory, found.provenance, services)
                    is_secondary = found.is_conditional or bool(_SECONDARY.search(job.title))
                    candidate = _Candidate(command, purpose, is_secondary, tuple(set_up))
                    if purpose.job == "Set up":
                        set_up.append(candidate)
                    else:
                        yield candidate

    def _is_project(self, directory: str) -> bool:
        tree, source = self._snapshot.tree, self._snapshot.code.files
        if directory == paths.ROOT or directory not in tree.directories:
            return directory == paths.ROOT
        return sum(file in source for file in tree.files_under(directory)) >= _PROJECT_SHARE * len(source)

    def _purpose(self, line: str, found: CiCommand, job: CiJob) -> _Purpose | None:
        words = unwrap(self._snapshot.code, [Word(text, 0, 0) for text in line.split()]).words
        purpose = next(self._purposes(words, found.directory), None) if words and not _ELSEWHERE.search(line) else None
        if purpose is None or not purpose.job.startswith("Build"):
            return purpose
        return None if _SHIPPING.search(" ".join((job.title, *found.words, purpose.definition))) else purpose

    def _purposes(self, words: Sequence[Word], directory: str) -> Iterator[_Purpose]:
        """Yield what a command may be for, the likeliest first."""
        bare = " ".join(word.text for word in words)
        for number, toolchain in enumerate(self._toolchains):
            for job, pattern in toolchain.tools.items():
                if match := re.match(rf"(?:{pattern})(?= |$)", bare):
                    yield _Purpose(job, f"{number} {''.join(match.groups(''))}", ci_options=toolchain.ci_options)
        for name, definition in self._tasks(words, bare, directory):
            task = "-".join(re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", "-", name).lower()))
            for job, pattern in _TASK_WORDS.items():
                if match := re.search(rf"(?<![^-])(?:{pattern})(?![^-])", task):
                    yield _Purpose(job, "", task, task.count("-") - match[0].count("-"), definition)

    def _tasks(self, words: Sequence[Word], bare: str, directory: str) -> Iterator[tuple[str, str]]:
        """Yield the name of each task or script that a command runs, with its text if that is known."""
        snapshot = self._snapshot
        for toolchain in self._toolchains:
            if toolchain.task_call and (match := re.match(toolchain.task_call, bare)):
                yield match[1], ""
        invocation = read_invocation(snapshot.code, words)
        home = paths.join(directory, "/".join(word.text for word in invocation.directories))
        for word, use in invocation.named:
            for targets in self._catalogue.read_by(use._replace(directories=(home,))):
                if word.text in targets.defined and not use.is_package:
                    yield word.text, self._definition(word.text, targets.place_of(word.text))
        program, *operands = (word.text for word in words[words[0].text in ("sh", "bash") :] or words)
        script = paths.join(directory, program)
        if script in snapshot.tree.files and paths.extension(script) in ("", ".sh"):
            names = (operand for operand in operands[:1] if operand[0].isalpha())
            # What a script with a longer name tests is anyone's guess.
            if name := re.fullmatch(r"(?:run[-_])?([a-z]+)(?:\.sh)?", next(names, paths.name(script))):
                yield name[1], read_or_nothing(snapshot.privacy, script)

    def _definition(self, name: str, place: Provenance) -> str:
        """Return a task's entry in JSON, or else the line that defines it and those indented under that."""
        rows = lines(read_or_nothing(self._snapshot.privacy, place.source))[(place.line or 1) - 1 :] or [""]
        if entry := re.search(rf'"{re.escape(name)}" *: *"(?:[^"\\]|\\.)*"', rows[0]):
            return entry[0]
        margin = rows[0].removesuffix(rows[0].lstrip())
        return "\n".join([rows[0], *takewhile(lambda row: row.removeprefix(margin)[:1].isspace(), rows[1:])])
