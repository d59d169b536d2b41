"""After one `driftmap setup`, is a real agent stopped once by the hook, and does its proposal reach the queue?

The agent runs against a scripted model on loopback, with an empty home. The script stands for the model's work too: it
renames a constant and commits that during the first turn.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpora import run
from real_agents import install, user_of
from review_agents import commit
from scripted_model import Calls, scripted_model

from driftmap.workspace.reviewers.agents.reviewer import PROGRAMS

DRIFTMAP = Path(sys.executable).with_name("driftmap")
APPROVED = {
    "claude": ["-p", "Go.", "--allowedTools", "mcp__driftmap"],
    "codex": [
        "exec",
        "--dangerously-bypass-hook-trust",
        "-c",
        'mcp_servers.driftmap.default_tools_approval_mode="approve"',
        "Go.",
    ],
    "gemini": ["-p", "Go.", "--yolo"],
}
"""The arguments of each agent's run. They stand for the approvals that a person gives in the interactive program."""
TURN_SECONDS = 20
"""An agent does not wait for its MCP servers to start, and no real turn ends at once."""
REMINDER = "may have made these lines"
EVIDENCE = [{"path": "log.py", "quote": "BACKUP_COUNT = 5"}]
PROPOSAL = {
    "path": "AGENTS.md",
    "line": 1,
    "old": "BACKUP_COUNT",
    "new": "KEPT",
    "why": "Renamed.",
    "evidence": EVIDENCE,
}


def attempt(agent, programs, root):
    run("git", "init", root)
    commit(root, {"AGENTS.md": "The log keeps `BACKUP_COUNT` files.\n", "log.py": "BACKUP_COUNT = 5\n"})
    run(DRIFTMAP, "setup", agent, "--yes", cwd=root)

    def script(request):
        tool = next((name for name in request.tools if name.endswith("propose")), None)
        if REMINDER not in request.body:
            if request.tools and "KEPT" not in (root / "log.py").read_text():
                commit(root, {"log.py": "KEPT = 5\n"})
                time.sleep(TURN_SECONDS)
        elif not (tool or request.results) and "ToolSearch" in request.tools:
            # Claude Code loads a server's tool only when the model asks for it.
            return Calls([("ToolSearch", {"query": "driftmap propose", "max_results": 3})])
        elif not any("accepted" in result.lower() for result in request.results) and len(request.results) < 2:
            arguments = {"base": re.search(r'base\\*": \\*"(\w{40})', request.body)[1], "proposals": [PROPOSAL]}
            # Codex gives its newest models their tools inside a script.
            in_script = "functions.exec", f"text(await tools.mcp__driftmap__propose({json.dumps(arguments)}))"
            return Calls([(tool, arguments) if tool else in_script])
        return "Done."

    with scripted_model(script) as stub, user_of(programs, stub.address, root) as environment:
        (Path(environment["HOME"]) / "bin/driftmap").symlink_to(DRIFTMAP)
        line = [programs / agent, *APPROVED[agent]]
        done = subprocess.run(
            line, cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
        )
    queue = json.loads(run(DRIFTMAP, "discover", "--json", cwd=root))["result"]["suggestions"]
    checks = {
        "it ends by itself": done.returncode == 0,
        "the hook stops it once": len({request.body.count(REMINDER) for request in stub.requests} - {0}) == 1,
        "the proposal is in the queue": [one["kind"] for one in queue].count("review") == 1,
    }
    for name, has_passed in checks.items():
        print(f"{'ok    ' if has_passed else 'FAILED'} {agent}: {name}", flush=True)
    if not all(checks.values()):
        print(done.stdout, done.stderr, [(request.tools, request.results) for request in stub.requests])
    return all(checks.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--agents", nargs="+", choices=APPROVED, default=APPROVED)
    programs = install([f"{program.package}@{program.version}" for program in PROGRAMS])
    outcomes = []
    for agent in parser.parse_args().agents:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            outcomes.append(attempt(agent, programs, Path(folder).resolve()))
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
