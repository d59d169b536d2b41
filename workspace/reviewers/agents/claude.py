"""Claude Code."""

import json
from typing import Any

from ....core.declared.agents.table import CLAUDE
from ....core.questions.review.exchange import ModelReply
from ..usage import sum_counts
from .program import MOST_TURNS, SERVER_NAME, AgentFailure, AgentProgram, Fault, Finished, Job, Launch, fault_of

_SETTINGS = {"disableAllHooks": True, "autoMemoryEnabled": False}
_VARIABLES = {
    # It would send the file that an `@path` in the prompt names, wherever that is.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    # By default it retries a rate limit or a refused key for minutes, and says nothing.
    "CLAUDE_CODE_MAX_RETRIES": "5",
    # An update would be stopped halfway, with the agent's other processes.
    "DISABLE_AUTOUPDATER": "1",
}
_INPUT_KEYS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def _launch(job: Job) -> Launch:
    server = {"command": job.server[0], "args": job.server[1:], "alwaysLoad": True}
    arguments = [
        *("--print", "--verbose", "--output-format", "stream-json", "--max-turns", str(MOST_TURNS)),
        *("--json-schema", json.dumps(job.prompt.schema(False))),
        # The stricter `--bare` and `--restricted` each drop a way of logging in, and `--safe-mode` drops our server.
        *("--setting-sources", "user", "--settings", job.file("settings.json", json.dumps(_SETTINGS))),
        *("--mcp-config", job.file("servers.json", json.dumps({"mcpServers": {SERVER_NAME: server}}))),
        *("--tools", "", "--allowedTools", f"mcp__{SERVER_NAME}", "--permission-mode", "dontAsk"),
        *("--strict-mcp-config", "--no-chrome", "--disable-slash-commands", "--no-session-persistence"),
    ]
    return Launch(arguments, job.prompt.text, _VARIABLES)


def _read(finished: Finished) -> ModelReply | AgentFailure:
    result: dict[str, Any] = {}
    attempt = None
    for event in finished.events():
        match event:
            case {"type": "system", "subtype": "init", "tools": [*tools]} if SERVER_NAME not in str(tools):
                return AgentFailure("no-tools")
            case {"type": "assistant", "message": {"content": [*_, {"name": "StructuredOutput", "input": given}]}}:
                attempt = given
            case {"type": "result"}:
                result = event
            case _:
                pass
    # An answer that missed the schema is still read, since one wrong proposal must not cost the others.
    answer = result.get("structured_output", attempt)
    if answer is None and result.get("is_error", True):
        return AgentFailure(_fault(result), _message(result))
    text = str(result.get("result", "")) if answer is None else json.dumps(answer)
    usage = result.get("usage")
    return ModelReply(text, sum_counts(usage, *_INPUT_KEYS), sum_counts(usage, "output_tokens"))


def _message(result: dict[str, Any]) -> str:
    match result:
        case {"result": str(message)} | {"errors": [str(message), *_]}:
            return message
        case _:
            return ""


def _fault(result: dict[str, Any]) -> Fault:
    match result:
        case {"api_error": "no_credential"}:
            return "login"
        case {"api_error": "usage_limit_reached"}:
            return "rate-limit"
        case {"terminal_reason": "max_turns" | "prompt_too_long"}:
            return "prompt"
        case {"api_error_status": int(status)}:
            return fault_of(status)
        case _:
            return "other"


PROGRAM = AgentProgram(CLAUDE, "Anthropic", "@anthropic-ai/claude-code", "2.1.358", "claude auth login", _launch, _read)
