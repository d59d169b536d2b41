"""What each agent's project settings need, for it to use driftmap's MCP server and its hook."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

SERVER = "driftmap"
HOOK = "driftmap hook"
_SECONDS = 30
_SERVE = {"command": "driftmap", "args": ["mcp"]}
_SERVE_WORKSPACE = {"type": "stdio", "command": "driftmap", "args": ["mcp", "--root", "${workspaceFolder}"]}
"""For an editor, which may start a server in any directory."""


class Addition(NamedTuple):
    """One value that is added to one file."""

    path: str
    keys: tuple[str, ...]
    value: object
    is_hook: bool = False
    """Whether the keys lead to a list of hooks, which it joins. Otherwise they name the value itself."""


class AgentSetup(NamedTuple):
    additions: tuple[Addition, ...]
    approval: str
    """What a person must still do before the agent uses them."""


NEW_FILES: Mapping[str, Mapping[str, object]] = {
    ".cursor/hooks.json": {"version": 1},
    ".github/hooks/driftmap.json": {"version": 1},
}
"""What a file must have beside the additions."""
WITH_COMMENTS = (".gemini/settings.json", ".vscode/mcp.json")


def _hooks(path: str, start: str, stop: str, entry: Callable[[str], object]) -> tuple[Addition, ...]:
    """Return the hooks for two events. They succeed where driftmap is old or absent, so that no agent loops."""
    commands = {start: f"{HOOK} --start || echo {{}}", stop: f"{HOOK} || echo {{}}"}
    return tuple(Addition(path, ("hooks", event), entry(line), is_hook=True) for event, line in commands.items())


def _in_group(timeout: int) -> Callable[[str], object]:
    return lambda line: {"hooks": [{"type": "command", "command": line, "timeout": timeout}]}


SETUPS: Mapping[str, AgentSetup] = {
    "claude": AgentSetup(
        (
            Addition(".mcp.json", ("mcpServers", SERVER), _SERVE),
            *_hooks(".claude/settings.json", "SessionStart", "Stop", _in_group(_SECONDS)),
        ),
        "Start Claude Code here, and approve the `driftmap` server. It also asks before a tool's first use.",
    ),
    "codex": AgentSetup(
        (
            Addition(".codex/config.toml", ("mcp_servers", SERVER), _SERVE),
            *_hooks(".codex/hooks.json", "SessionStart", "Stop", _in_group(_SECONDS)),
        ),
        "Start Codex here, trust the project, and approve both hooks under `/hooks`. Until then it skips them.",
    ),
    "gemini": AgentSetup(
        (
            Addition(".gemini/settings.json", ("mcpServers", SERVER), _SERVE),
            *_hooks(".gemini/settings.json", "SessionStart", "AfterAgent", _in_group(_SECONDS * 1000)),
        ),
        "Start Gemini CLI here, and trust the folder. It also asks before a tool's first use.",
    ),
    "cursor": AgentSetup(
        (
            Addition(".cursor/mcp.json", ("mcpServers", SERVER), _SERVE_WORKSPACE),
            *_hooks(".cursor/hooks.json", "sessionStart", "stop", lambda line: {"command": line, "timeout": _SECONDS}),
        ),
        "Trust the workspace in Cursor, and turn on the `driftmap` server in its MCP settings.",
    ),
    "copilot": AgentSetup(
        (
            Addition(".github/mcp.json", ("mcpServers", SERVER), {"type": "stdio", **_SERVE, "tools": ["*"]}),
            Addition(".vscode/mcp.json", ("servers", SERVER), _SERVE_WORKSPACE),
            *_hooks(
                ".github/hooks/driftmap.json",
                "sessionStart",
                "agentStop",
                lambda line: {"type": "command", "bash": line, "powershell": line, "timeoutSec": _SECONDS},
            ),
        ),
        "Trust the folder in Copilot CLI. VS Code asks before it starts the `driftmap` server.",
    ),
}
