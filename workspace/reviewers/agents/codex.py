"""Codex."""

import json
import re
from collections.abc import Sequence
from typing import Any

from ....core.declared.agents.table import CODEX
from ....core.questions.review.exchange import ModelReply
from ..usage import sum_counts
from .program import SERVER_NAME, AgentFailure, AgentProgram, Fault, Finished, Job, Launch, fault_of

_FEATURES = (
    # Each of these runs programs, reads files or adds tools.
    *("hooks", "shell_tool", "shell_snapshot", "view_image", "apps", "plugins", "memories", "goals"),
    *("browser_use", "computer_use", "image_generation", "sleep_tool"),
    # With no network, it would wait until the deadline.
    "unbounded_connection_retries",
)
_SETTINGS = (
    'approval_policy="never"',
    'web_search="disabled"',
    "agents.enabled=false",
    "notify=[]",
    "project_doc_max_bytes=0",
    "project_root_markers=[]",
    "skills.include_instructions=false",
)
_OPTIONS = (
    *(word for feature in _FEATURES for word in ("--disable", feature)),
    *(word for setting in _SETTINGS for word in ("-c", setting)),
)
_HTTP_STATUS = re.compile(r"\bstatus:? (\d{3})\b")
_PROSE_FAULTS: dict[Fault, str] = {
    "rate-limit": r"usage limit|rate limit|quota",
    "login": r"(?:sign|log) in again",
    "prompt": r"invalid_request_error|context window",
}


def _launch(job: Job) -> Launch | AgentFailure:
    # `--ignore-user-config` would stop the user's own servers too, but it also drops their model and provider.
    listed = job.run([*_OPTIONS, "mcp", "list", "--json"])
    try:
        others = [server["name"] for server in json.loads(listed.output)]
    except (ValueError, LookupError, TypeError):
        return AgentFailure("other", listed.complaint)
    arguments = [
        *("exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", *_OPTIONS),
        *("--output-schema", job.file("schema.json", json.dumps(job.prompt.schema(True)))),
        *("-c", f"mcp_servers={_servers(job.server, others)}"),
    ]
    return Launch(arguments, job.prompt.text)


def _servers(command: Sequence[str], others: Sequence[str]) -> str:
    """Write the TOML table that adds our server and turns the others off. A dotted key could not hold every name."""
    ours = f"command={_toml(command[0])},args={_toml(command[1:])},required=true"
    tables = dict.fromkeys(others, "enabled=false")
    tables[SERVER_NAME] = f"{ours},startup_timeout_sec=60,tool_timeout_sec=300"
    return "{" + ",".join(f"{_toml(name)}={{{table}}}" for name, table in tables.items()) + "}"


def _toml(value: str | Sequence[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _read(finished: Finished) -> ModelReply | AgentFailure:
    text = ""
    for event in finished.events():
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(message)}}:
                text = message
            case {"type": "turn.completed"}:
                usage: Any = event.get("usage")
                return ModelReply(text, sum_counts(usage, "input_tokens"), sum_counts(usage, "output_tokens"))
            case {"type": "turn.failed", "error": {"message": str(said)}}:
                return AgentFailure(_fault(said), said)
            case _:
                pass
    return AgentFailure("no-tools" if "required MCP servers failed" in finished.complaint else "other")


def _fault(said: str) -> Fault:
    """Tell the fault from Codex's message, which is all that it gives."""
    if status := _HTTP_STATUS.search(said):
        return fault_of(int(status[1]))
    for fault, words in _PROSE_FAULTS.items():
        if re.search(words, said, re.IGNORECASE):
            return fault
    return "other"


PROGRAM = AgentProgram(CODEX, "OpenAI", "@openai/codex", "0.177.4", "codex login", _launch, _read)
