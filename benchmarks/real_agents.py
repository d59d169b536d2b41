"""Runs the real coding agents against a stub model on loopback.

Each run has an empty home and no account. The agents' own telemetry, updates and downloads are switched off, and
whatever else they might try is sent to the stub as a proxy, which refuses it.
"""

import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from corpora import cached, run
from scripted_model import Calls, scripted_model

CLAUDE_SWITCHES = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
}
CODEX_CONFIG = """
model = "stub"
model_provider = "stub"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = {{ apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false }}
model_providers.stub = {{ name = "stub", base_url = "{address}/v1", wire_api = "responses", env_key = "STUB_KEY" }}
projects.{root}.trust_level = "trusted"
"""
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}
LOGINS = dict.fromkeys(("ANTHROPIC_API_KEY", "STUB_KEY", "GEMINI_API_KEY"), "none")
PLAIN_PROGRAMS = ("node", "git", "sh", "bash", "touch")


def install(packages):
    """Return the folder of the programs of some npm packages, each given as NAME@VERSION."""
    folder = cached(
        " ".join(packages), lambda folder: run("npm", "install", "--no-audit", "--prefix", folder, *packages)
    )
    return folder / "node_modules/.bin"


@contextmanager
def user_of(programs, address, root):
    """Give the environment of a new user, who trusts `root`, and whose agents are those in `programs` and no others."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        for name in ("bin", ".claude", ".codex", ".gemini"):
            (home / name).mkdir()
        for name in PLAIN_PROGRAMS:
            (home / "bin" / name).symlink_to(shutil.which(name))
        (home / ".codex/config.toml").write_text(CODEX_CONFIG.format(address=address, root=json.dumps(str(root))))
        (home / ".gemini/settings.json").write_text(json.dumps(GEMINI_SETTINGS))
        (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(root): "TRUST_FOLDER"}))
        addresses = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL")
        own = {"PATH": f"{programs}:{home / 'bin'}", "HOME": folder, "NO_PROXY": "127.0.0.1"}
        yield own | dict.fromkeys(addresses, address) | CLAUDE_SWITCHES | LOGINS


def requests_of(agent, programs, root, cwd, file):
    """Return the requests of an agent that starts in `cwd` and works on `file`, and the hosts that it was refused."""

    def script(request):
        is_due = "Read" in request.tools and not request.results
        return Calls([("Read", {"file_path": str(root / file)})]) if is_due else "Done."

    with scripted_model(script) as server, user_of(programs, server.address, root) as environment:
        arguments = ["-p", "Go.", "--allowedTools", "Read"] if agent == "claude" else ["exec", "Go."]
        done = subprocess.run(
            [programs / agent, *arguments],
            cwd=root / cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        if done.returncode or not server.requests:
            raise RuntimeError(f"{agent} failed: {done.stdout}{done.stderr}")
        return [request.body for request in server.requests], server.refused
