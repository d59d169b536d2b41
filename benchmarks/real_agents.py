"""Runs the real Claude Code and Codex against a stub model on loopback, and returns what they send to it.

Each run has an empty home and no account. The agents' own telemetry, updates and downloads are switched off, and
whatever else they might try is sent to the stub as a proxy, which refuses it.
"""

import json
import os
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CLAUDE_SWITCHES = {
    "ANTHROPIC_API_KEY": "none",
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
model_providers.stub = {{ name = "stub", base_url = "{address}/v1", wire_api = "responses" }}
projects.{root}.trust_level = "trusted"
"""


class Stub(BaseHTTPRequestHandler):
    """Tells Claude Code to read one file, and otherwise ends the turn at once."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(body)
        events = codex_events() if self.path.endswith("/responses") else self.claude_events(json.loads(body))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode())

    def claude_events(self, request):
        if request.get("tools") and not any(message["role"] == "assistant" for message in request["messages"]):
            block = {"type": "tool_use", "id": "toolu_1", "name": "Read", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps({"file_path": self.server.file})}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "stub",
            "content": [],
            "usage": usage,
        }
        reason = "tool_use" if block["type"] == "tool_use" else "end_turn"
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]

    def do_CONNECT(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    def log_message(self, *_):
        pass


def codex_events():
    return [{"type": f"response.{step}", "response": {"id": "response_1"}} for step in ("created", "completed")]


@contextmanager
def stub(file):
    with ThreadingHTTPServer(("127.0.0.1", 0), Stub) as server:
        server.file, server.requests, server.refused = str(file), [], []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def requests_of(agent, programs, root, cwd, file):
    """Return the requests of an agent that starts in `cwd` and works on `file`, and the hosts that it was refused."""
    with stub(root / file) as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        address = f"http://127.0.0.1:{server.server_port}"
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), address) | {"NO_PROXY": "127.0.0.1"}
        environment = {"PATH": os.environ["PATH"], "HOME": home} | proxies
        if agent == "claude":
            environment |= CLAUDE_SWITCHES | {"ANTHROPIC_BASE_URL": address}
            arguments = ["-p", "Go.", "--allowedTools", "Read"]
        else:
            Path(home, ".codex").mkdir()
            config = CODEX_CONFIG.format(address=address, root=json.dumps(str(root)))
            Path(home, ".codex/config.toml").write_text(config)
            arguments = ["exec", "Go."]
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
        return server.requests, server.refused
