"""Putting a prompt to a coding agent, which runs away from the repository and has only our reading tools."""

import os
import re
import shutil
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ....core.errors import DriftmapError
from ....core.questions.review.exchange import Cancelled, ModelPrompt, ModelReply, NoReply, NoService
from ....core.text import one_line
from ...git import REPOSITORY_VARIABLES
from ..settings import where_to_set
from . import claude, codex, gemini
from .process import MOST_BYTES, ProcessRunner, TooMuchOutput, TooSlow
from .program import SERVER_NAME, AgentFailure, AgentProgram, Fault, Finished, Job
from .tool_server import ToolServer

PROGRAMS = (claude.PROGRAM, codex.PROGRAM, gemini.PROGRAM)
AGENT_TIMEOUT = 1200.0
"""An audit takes dozens of turns, in each of which the model may think for half a minute."""
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EXCERPT_CHARACTERS = 300


def program_named(name: str) -> AgentProgram:
    """Return the program of the agent with a name or title. Raises `DriftmapError`."""
    for program in PROGRAMS:
        if program.agent.is_called(name):
            return program
    names = ", ".join(program.agent.name for program in PROGRAMS)
    raise DriftmapError(
        f"{one_line(name)} is not an agent that driftmap can start. They are {names}. "
        "For any other, paste it the text of `driftmap brief`, and give its reply to `driftmap propose`."
    )


@dataclass(frozen=True)
class AgentReviewer:
    program: AgentProgram
    root: Path
    model: str
    """Empty for the agent's own choice."""
    timeout: float
    has_tools = True

    @property
    def name(self) -> str:
        return f"{self._title} ({self.model})" if self.model else self._title

    @property
    def destination(self) -> str:
        return f"{self.program.maker}, or the provider that your {self._title} is set to use"

    @property
    def _title(self) -> str:
        return self.program.agent.title

    def ask(self, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
        """Run the agent once, and return its reply. Raises `NoReply`."""
        if cancel.is_set():
            raise Cancelled
        executable = self._executable()
        try:
            with TemporaryDirectory(prefix="driftmap-", ignore_cleanup_errors=True) as folder:
                return self._ask_in(Path(folder).resolve(), executable, prompt, cancel)
        except TooSlow:
            raise NoService(
                f"{self._title} timed out: no reply came in {self.timeout:g} s, so it was stopped. "
                f"Raise --timeout, or `timeout` {where_to_set()}"
            ) from None
        except TooMuchOutput:
            raise NoReply(f"{self._title} printed over {MOST_BYTES // 10**6} MB, so it was stopped.") from None
        except OSError as error:
            raise NoService(f"{self._title} could not be started: {error}") from error

    def _executable(self) -> str:
        executable = shutil.which(self.program.agent.name)
        # A relative one lies in the current directory, so it may be the repository's.
        if not (executable and os.path.isabs(executable)):
            raise NoService(
                f"{self._title} is not installed: `{self.program.agent.name}` is not on the PATH. "
                f"Install it with `npm install -g {self.program.package}`, or choose another --agent."
            )
        return executable

    def _ask_in(self, folder: Path, executable: str, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
        if folder.is_relative_to(self.root):
            raise NoService(
                f"The temporary folder {folder.parent} is in the repository, whose settings {self._title} would then "
                "load. Set TMPDIR to a folder outside it."
            )
        directory = folder / SERVER_NAME
        directory.mkdir()
        environment = _environment(folder, directory)
        runner = ProcessRunner(self.root, folder, directory, time.monotonic() + self.timeout, cancel)
        server = ToolServer(self.root, folder)

        def run(arguments: Sequence[str]) -> Finished:
            return runner.run([executable, *arguments], environment)

        launch = self.program.launch(Job(prompt, server.command, folder, directory, run))
        if isinstance(launch, AgentFailure):
            raise self._error(launch.fault, _end_of(launch.said), server)
        command = [executable, *launch.arguments, *([f"--model={self.model}"] if self.model else [])]
        finished = runner.run(command, environment | dict(launch.variables), launch.stdin)
        outcome = self.program.read(finished)
        if isinstance(outcome, AgentFailure):
            said = _start_of(outcome.said) or _end_of(finished.complaint) or f"exit status {finished.status}"
            raise self._error(outcome.fault, said, server)
        if not server.was_used:
            raise self._error("no-tools", "", server)
        return outcome

    def _error(self, fault: Fault, said: str, server: ToolServer) -> NoReply:
        """Say what went wrong, and what the person can do."""
        program, title = self.program, self._title
        match fault:
            case "login":
                return NoService(f"{title} is not logged in ({said}). Run `{program.login}` to log in.")
            case "rate-limit":
                return NoService(f"{title} has reached a rate limit or quota ({said}). Try again later.")
            case "prompt":
                return NoReply(f"{title} gave up on this prompt ({said}). Try a lower `budget` {where_to_set()}")
            case "no-tools":
                cause = _end_of(server.complaint())
                advice = f"The server failed: {cause}" if cause else f"Let its settings allow the server {SERVER_NAME}."
                return NoService(f"{title} did not get driftmap's MCP tools, so it could not read the code. {advice}")
            case "other":
                return NoService(
                    f"{title} failed ({said}). See that `{program.agent.name}` works by itself, and is no older than "
                    f"{program.version}."
                )


def _environment(folder: Path, directory: Path) -> dict[str, str]:
    """Return the user's environment, which holds the agent's login, without what would lead it to the repository."""
    kept = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    # Gemini CLI leaves a report of each error among the temporary files, with the whole prompt in it.
    return kept | {"PWD": str(directory), "TMPDIR": str(folder)}


def _plain(text: str) -> str:
    return one_line(" ".join(_COLOUR.sub("", text).split()))


def _start_of(message: str) -> str:
    return _plain(message)[:_EXCERPT_CHARACTERS]


def _end_of(log: str) -> str:
    """Return the end of a log, where a program says why it stopped."""
    plain = _plain(log[-10 * _EXCERPT_CHARACTERS :])
    return plain if len(plain) <= _EXCERPT_CHARACTERS else f"…{plain[-_EXCERPT_CHARACTERS:]}"
