"""The MCP server that an agent starts for a review."""

import os
from pathlib import Path

from .interpreter import PYTHON, path_setup

_VARIABLES = ("PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG")
"""How the names start of the variables that find git and its settings. Those decide which files are private, and an
agent gives its servers only a part of its own environment."""


class ToolServer:
    """Writes the script that serves a repository's reading tools, and tells afterwards how that went."""

    def __init__(self, root: Path, folder: Path) -> None:
        script, self._log, self._mark = folder / "server.py", folder / "server.log", folder / "server.listed"
        variables = {name: value for name, value in os.environ.items() if name.startswith(_VARIABLES)}
        arguments = ["mcp", "--read-only", "--root", str(root), "--touch-when-listed", str(self._mark)]
        script.write_text(
            f"{path_setup(root)}import os\n"
            f"sys.stderr = open({str(self._log)!a}, 'w', encoding='utf-8', buffering=1)\n"
            f"os.environ.update({variables!a})\n"
            f"sys.argv[1:] = {arguments!a}\n"
            "from driftmap.cli.main import main\n"
            # The workers of a large scan import this script again.
            "if __name__ == '__main__':\n"
            "    main()\n"
        )
        self.command = (*PYTHON, str(script))

    @property
    def was_used(self) -> bool:
        """Whether the agent asked for the list of tools. Some agents go on in silence when a server fails."""
        return self._mark.exists()

    def complaint(self) -> str:
        """Return the errors that the server wrote."""
        return self._log.read_text("utf-8", errors="replace") if self._log.exists() else ""
