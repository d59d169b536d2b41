"""Offering the tools through the official SDK."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from inspect import getdoc, getmembers, ismethod
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ...core.errors import DriftmapError
from ...core.text import printable
from .bounds import STRING_LIMIT
from .repository import Repository
from .tools import McpTools

_INSTRUCTIONS = (
    "driftmap sets what this repository's AGENTS.md files say beside what its code imports. Call `slice` before a "
    "task, `impact` before changing shared code, and `check` and `touches` afterwards. Every fact has a provenance: "
    "declared (people's intent), discovered (the code), inferred (a guess) or memory (an agent's notes, never a rule). "
    "In a JSON answer, `cut` counts the entries left off each list."
)


def make_server(root: Path) -> MCPServer:
    server = MCPServer("driftmap", instructions=_INSTRUCTIONS, version=version("driftmap"), log_level="WARNING")
    read_only = ToolAnnotations(
        read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
    )
    for name, tool in getmembers(McpTools(Repository(root)), ismethod):
        if not name.startswith("_"):
            description = " ".join((getdoc(tool) or "").split())
            # Structured output would send each answer twice.
            server.add_tool(_explained(tool), description=description, annotations=read_only, structured_output=False)
    return server


def _explained(tool: Callable[..., str]) -> Callable[..., str]:
    """The SDK hides the message of any exception but its own."""

    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return tool(**arguments)
        except DriftmapError as error:
            raise ToolError(printable(str(error))[:STRING_LIMIT]) from error

    return call
