"""What the runner needs to know of an agent's program: how to start it, and how to read what it prints."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ....core.declared.agents.table import Agent
from ....core.questions.review.exchange import ModelPrompt, ModelReply

SERVER_NAME = "driftmap-review"
"""The agent's name for our server. Its settings would be merged with those of a user's own server of the same name."""
MOST_TURNS = 150

Fault = Literal["login", "rate-limit", "no-tools", "prompt", "other"]
"""Why an agent failed. Only with `prompt` may another prompt fare better."""
_FAULTS: Mapping[int, Fault] = {400: "prompt", 401: "login", 403: "login", 413: "prompt", 429: "rate-limit"}


class Finished(NamedTuple):
    """What a program left when it ended."""

    status: int
    output: str
    complaint: str
    """What it wrote to stderr."""

    def events(self) -> Iterator[Any]:
        """Yield the value of each line of the output that is JSON."""
        for line in self.output.split("\n"):
            with suppress(ValueError, RecursionError):
                yield json.loads(line)


class AgentFailure(NamedTuple):
    fault: Fault
    said: str = ""
    """The agent's own words. Without them, the end of its stderr is shown."""


class Job(NamedTuple):
    """One prompt for an agent, with what its command line is made from."""

    prompt: ModelPrompt
    server: Sequence[str]
    """The command that starts our server."""
    folder: Path
    """A temporary folder for the files that the command line names."""
    directory: Path
    """The empty directory in which the agent runs."""
    run: Callable[[Sequence[str]], Finished]
    """Runs the agent's program with other arguments, to ask about its settings."""

    def file(self, name: str, text: str) -> str:
        """Write a file in the folder, and return its path."""
        (self.folder / name).write_text(text, encoding="utf-8")
        return str(self.folder / name)


class Launch(NamedTuple):
    arguments: Sequence[str]
    stdin: str
    variables: Mapping[str, str] = {}


class AgentProgram(NamedTuple):
    agent: Agent
    """Its name is also the name of its program."""
    maker: str
    package: str
    """The npm package that installs it."""
    version: str
    """The release that the command line was run with."""
    login: str
    """The command by which a person logs in."""
    launch: Callable[[Job], Launch | AgentFailure]
    read: Callable[[Finished], ModelReply | AgentFailure]


def fault_of(http_status: int) -> Fault:
    return _FAULTS.get(http_status, "other")
