"""Stands in for a coding agent's program. It starts our server as the real one would, and prints what that prints.

`install` puts it on the PATH. The shapes of the output are those of Claude Code 2.1.358, Codex 0.177.4 and Gemini CLI
0.72.0, without the keys that we do not read.
"""

import json
import os
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

USERS_SERVERS = ("driftmap", "with.a.dot")


def install(folder, name, **plan):
    """Write the program `name` in a folder, and return the file in which each run records what it was given.

    The plan has a `reply`, or else `events`, `stderr` and `status`. It may have `calls` of our tools, and `acts`:
    "no-server", "spawn", "hang" and "flood".
    """
    folder.mkdir(exist_ok=True)
    record = folder / f"{name}.json"
    call = f"main({name!r}, {plan!r}, Path({str(record)!r}))"
    (folder / name).write_text(f"#!{sys.executable} -I\nfrom pathlib import Path\nimport runpy\n")
    with (folder / name).open("a") as script:
        script.write(f"main = runpy.run_path({__file__!r})['main']\n{call}\n")
    (folder / name).chmod(0o755)
    return record


def claude_events(result, said=(), tools=("StructuredOutput", "mcp__driftmap-review__read")):
    usage = {"input_tokens": 20, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 50, "output_tokens": 7}
    return [
        {"type": "system", "subtype": "init", "tools": list(tools)},
        *({"type": "assistant", "message": {"content": [block]}} for block in said),
        {"type": "result", "subtype": "success", "is_error": False, "usage": usage, "api_error_status": None} | result,
    ]


def reply_events(name, reply):
    """Return the events of a run that spoke, called a tool, and then replied, for 100 tokens in and 7 out."""
    if name == "claude":
        structured = {"structured_output": json.loads(reply)} if reply.startswith("{") else {}
        return claude_events({"result": reply} | structured, [{"type": "text", "text": "I will look."}])
    if name == "codex":
        items = [
            {"type": "error", "message": "Model metadata for `stub` not found."},
            {"type": "agent_message", "text": "I will look."},
            {"type": "mcp_tool_call", "server": "driftmap-review", "tool": "read"},
            {"type": "agent_message", "text": reply},
        ]
        return [
            {"type": "error", "message": "Reconnecting... 1/5"},
            *({"type": "item.completed", "item": item} for item in items),
            {"type": "turn.completed", "usage": {"input_tokens": 100, "cached_input_tokens": 50, "output_tokens": 7}},
        ]
    return [
        {"type": "message", "role": "user", "content": "The prompt."},
        {"type": "message", "role": "assistant", "content": "I will look.", "delta": True},
        {"type": "tool_use", "tool_name": "mcp_driftmap-review_read"},
        *({"type": "message", "role": "assistant", "content": part, "delta": True} for part in (reply[:3], reply[3:])),
        {"type": "result", "status": "success", "stats": {"input_tokens": 100, "output_tokens": 7, "cached": 50}},
    ]


def _servers(name, arguments):
    if name == "codex":
        return tomllib.loads(next(word for word in arguments if word.startswith("mcp_servers=")))["mcp_servers"]
    file = arguments[arguments.index("--mcp-config") + 1] if name == "claude" else ".gemini/settings.json"
    return json.loads(Path(file).read_text())["mcpServers"]


def _ask_server(server, calls):
    """Return the answers to `tools/list` and to each call. As under Codex, the server gets few variables."""
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "fake", "version": "1"}}
    requests = [("initialize", client), ("tools/list", {})]
    requests += [("tools/call", {"name": tool, "arguments": arguments}) for tool, arguments in calls]
    variables = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    pipe, answers = subprocess.PIPE, []
    with subprocess.Popen([server["command"], *server["args"]], env=variables, stdin=pipe, stdout=pipe) as process:
        for number, (method, parameters) in enumerate(requests):
            messages = [{"method": "notifications/initialized"}] if number == 1 else []
            for message in (*messages, {"id": number, "method": method, "params": parameters}):
                os.write(process.stdin.fileno(), json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
            if not (line := process.stdout.readline()):
                break
            answers.append(json.loads(line)["result"])
    return answers[1:]


def _spawn():
    """Start a child that ignores SIGTERM, and a grandchild that is an orphan in a session of its own."""
    sleeper = [sys.executable, "-c", "import time; time.sleep(120)"]
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = subprocess.Popen(sleeper)
    signal.signal(signal.SIGTERM, before)
    start = f"import subprocess as s; print(s.Popen({sleeper!r}, stdout=s.DEVNULL, start_new_session=True).pid)"
    return [child.pid, int(subprocess.check_output([sys.executable, "-c", start]))]


def main(name, plan, record):
    arguments, acts = sys.argv[1:], plan.get("acts", ())
    if arguments[-3:] == ["mcp", "list", "--json"]:
        return print(json.dumps([{"name": server, "enabled": True} for server in USERS_SERVERS]))
    servers = _servers(name, arguments)
    seen = {
        "arguments": arguments,
        "stdin": sys.stdin.buffer.read().decode(),
        "directory": os.getcwd(),
        "files": os.listdir(),
        "environment": dict(os.environ),
        "servers": servers,
        "answers": [] if "no-server" in acts else _ask_server(servers["driftmap-review"], plan.get("calls", ())),
        "processes": [os.getpid(), os.getppid(), *(_spawn() if "spawn" in acts else ())],
    }
    record.with_suffix(".part").write_text(json.dumps(seen))
    record.with_suffix(".part").replace(record)
    while "flood" in acts:
        print("x" * 10_000, flush=True)
        time.sleep(0.001)
    if "hang" in acts:
        time.sleep(120)
    print("A line that is not JSON.")
    for event in reply_events(name, plan["reply"]) if "reply" in plan else plan.get("events", ()):
        print(json.dumps(event))
    print(plan.get("stderr", ""), file=sys.stderr)
    sys.exit(plan.get("status", 0))
