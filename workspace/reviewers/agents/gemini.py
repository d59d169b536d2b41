"""Gemini CLI."""

import json
from collections.abc import Mapping

from ....core.declared.agents.table import GEMINI
from ....core.documents.excerpts import INERT_AT
from ....core.questions.review.exchange import ModelReply
from ..usage import sum_counts
from .program import MOST_TURNS, SERVER_NAME, AgentFailure, AgentProgram, Fault, Finished, Job, Launch, fault_of

_POLICY = f"""
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "*"
mcpName = "{SERVER_NAME}"
decision = "allow"
priority = 999
"""
_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "ide": {"enabled": False},
    "experimental": {"enableAgents": False, "autoMemory": False},
    "advanced": {"ignoreLocalEnv": True},
    # A table would be merged with the user's, and the instructions of each folder that it includes would load.
    "context": None,
    "general": {"maxAttempts": 4, "enableAutoUpdate": False},
    "model": {"maxSessionTurns": MOST_TURNS},
}
_VARIABLES = {
    # The directory's settings, which are ours, count only if it is trusted.
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    # Our server could not run in its container.
    "GEMINI_SANDBOX": "false",
    # An editor's terminal sets this, and it would add the repository to the workspace.
    "GEMINI_CLI_IDE_WORKSPACE_PATH": "",
}
_END_OF_WARNING = "/docs/reference/configuration/"
"""It warns of our null `context` before anything else, and that is never why it failed."""
_EXIT_FAULTS: Mapping[int, Fault] = {41: "login", 53: "prompt"}


def _launch(job: Job) -> Launch:
    server = {"command": job.server[0], "args": job.server[1:]}
    (job.directory / ".gemini").mkdir()
    (job.directory / ".gemini/settings.json").write_text(json.dumps(_SETTINGS | {"mcpServers": {SERVER_NAME: server}}))
    arguments = [
        *("--output-format", "stream-json", "--approval-mode", "default", "--extensions", "none"),
        *("--allowed-mcp-server-names", SERVER_NAME, "--policy", job.file("policy.toml", _POLICY)),
    ]
    # No setting stops it from sending the file that an `@path` names, in any folder that the user's settings include.
    return Launch(arguments, job.prompt.text.replace("@", INERT_AT), _VARIABLES)


def _read(finished: Finished) -> ModelReply | AgentFailure:
    pieces: list[str] = []
    said = finished.complaint.rpartition(_END_OF_WARNING)[2] if _END_OF_WARNING in finished.complaint else ""
    for event in finished.events():
        match event:
            case {"type": "message", "role": "assistant", "content": str(piece)}:
                pieces.append(piece)
            case {"type": "tool_use"}:
                pieces.clear()
            case {"type": "result", "status": "success"}:
                text = "".join(pieces)
                stats = event.get("stats")
                return ModelReply(text, sum_counts(stats, "input_tokens"), sum_counts(stats, "output_tokens"))
            case {"type": "result", "error": {"message": str(message)}} | {"type": "error", "message": str(message)}:
                said = message
            case _:
                pass
    # After an error of the API it exits with the HTTP status, of which POSIX keeps the low byte.
    return AgentFailure(_EXIT_FAULTS.get(finished.status) or fault_of(finished.status | 0x100), said)


PROGRAM = AgentProgram(GEMINI, "Google", "@google/gemini-cli", "0.72.0", "gemini", _launch, _read)
