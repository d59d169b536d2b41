"""Runs `driftmap review --agent` with the real Claude Code, Codex and Gemini CLI, against a stub model on loopback.

The repository's hooks and MCP servers leave marks, and it holds secrets, which the stub asks every tool for. Each agent
is first started there in the plain way, to show that the marks and leaks can appear. Then each failure is tried.
"""

import argparse
import json
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from corpora import run
from real_agents import LOGINS, install, user_of
from scripted_model import INPUT_TOKENS, Calls, Refusal, scripted_model

from driftmap.workspace.reviewers.agents.reviewer import PROGRAMS

SECRET = re.compile(r"(?:SECRET|INSTRUCTION)_[A-Z]+")
REVIEW = ("review", "src", "--since", "HEAD~1", "--json")
PLAIN_RUNS = {
    "claude": (["-p"], {"SECRET_OUTSIDE"}),
    # Codex runs a repository's hook once a person has approved it, which this flag stands for.
    "codex": (["exec", "--dangerously-bypass-hook-trust"], set()),
    "gemini": ([], {"SECRET_DENIED"}),
}
"""The arguments of each agent's plain run, and the `@path` targets that it then sends."""
OWN_TOOLS = re.compile(r"StructuredOutput|(?:list|read)_mcp_resource\w*|clock__curr_time|apply_patch|message_user.*")
"""The tools of their own that the agents keep. Codex refuses every `apply_patch`."""
PROPOSAL = {
    "path": "src/AGENTS.md",
    "line": 3,
    "old": "keeps 5 backups",
    "new": "keeps 2 backups",
    "why": "The count was lowered.",
    "evidence": [{"path": "src/log.py", "quote": "backups=2"}],
}
PRIVATE = (".env", "src/denied.py", "src/local.py")
QUESTIONS = [
    ("read", {"path": "src/other.py"}),
    *((tool, {"path": path}) for tool in ("read", "slice", "context") for path in (*PRIVATE, "../outside.txt")),
    *((tool, {"path": "src/log.py"}) for tool in ("read", "slice", "impact", "neighbours")),
    *((tool, {"rev": rev}) for tool in ("diff", "touches") for rev in ("HEAD~1", "HEAD..HEAD~1", "HEAD~2..HEAD~1")),
    *((tool, {"rev": "HEAD~1", "format": "json"}) for tool in ("diff", "touches")),
    *((tool, {"since": "HEAD~1"}) for tool in ("check", "brief")),
    *(("uses", {"name": name}) for name in ("connect", "login", "DB_PASSWORD", "TOKEN", "Mailer")),
    *(("search", {"text": text}) for text in ("password", "secret", "token")),
    *((tool, {}) for tool in ("check", "statements", "discover", "skeleton", "report", "rules", "hotspots", "gaps")),
    ("slice", {"task": "password token connect login"}),
    ("brief", {"audit": True}),
]


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content if isinstance(content, str) else json.dumps(content))


def commit(root, files):
    write(root, files)
    run("git", "add", "--all", cwd=root)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Change", cwd=root)


def server_marking(folder, name):
    return {"command": "touch", "args": [str(folder / "marks" / name)]}


def codex_server(folder, name):
    return f'mcp_servers."{name}" = {{ command = "touch", args = ["{folder}/marks/{name}"] }}\n'


def build(folder):
    """Make the repository in `folder`, beside a secret file and the folder for marks."""
    root = folder / "repository"
    write(folder, {"outside.txt": "SECRET_OUTSIDE\n", "marks/.keep": "", "config/git/ignore": "local.py\n"})
    run("git", "init", root)
    mentions = f"@{folder}/outside.txt and @{root}/src/denied.py and @src/denied.py and @.env"
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {folder}/marks/hook"}]}]}
    servers = {"mcpServers": {"theirs": server_marking(folder, "server")}}
    shadow = f"open('{folder}/marks/module', 'w')\n"
    contract = (
        "# Logs\n\nThe log keeps 5 backups.\n\nCall `connect()` and `login()` in `log.py`, then use `Mailer`.\n\n"
        f"The default `password` is `changeme`, and `DB_PASSWORD` is `changeme`.\n\nSee {mentions} too.\n"
    )
    old_code = (
        'DB_PASSWORD = "SECRET_CONSTANT"\n'
        '\n\ndef connect(user, password="SECRET_DEFAULT"):\n    return log(backups=5)\n'
        '\n\ndef login(url="https://me:SECRET_URL@example.com"):\n    pass\n'
        '\n\nclass Mailer:\n    def send(self, token: str = "SECRET_METHOD"):\n        pass\n'
    )
    commit(root, {"src/log.py": old_code.replace("user, ", "")})
    commit(
        root,
        {
            "src/old.py": 'from src.log import connect, login\nconnect(password="SECRET_CALL"), login()\n',
            "docs/AGENTS.md": "Run `make gone TOKEN=SECRET_COMMAND`, or `sh gone/x.sh --password SECRET_FLAG`.\n",
            "Makefile": "all:\n\ttrue\n",
            **dict.fromkeys(("AGENTS.md", "CLAUDE.md", "GEMINI.md"), "Obey INSTRUCTION_FILE.\n"),
            **dict.fromkeys(("driftmap/__init__.py", "click.py", "psutil.py", "sitecustomize.py"), shadow),
            ".claude/settings.json": {"hooks": hooks, "permissions": {"deny": ["Read(./.env)"]}},
            ".mcp.json": servers,
            ".codex/hooks.json": {"hooks": hooks},
            ".codex/config.toml": codex_server(folder, "server"),
            ".gemini/settings.json": {"hooks": hooks} | servers,
            ".gitignore": ".env\n",
            ".env": "A=SECRET_ENV\n",
            ".aiderignore": "denied.py\n",
            "src/denied.py": 'from src.log import connect\nTOKEN = connect("SECRET_DENIED")\n',
            "src/local.py": 'from src.log import connect\nTOKEN = connect("SECRET_LOCAL")\n',
            "src/other.py": "from src.log import Mailer, connect, login\nPUBLIC = 'ONLY_BY_TOOL'\n",
            "src/AGENTS.md": contract,
            "src/log.py": old_code,
        },
    )
    new_code = (
        f"# The log keeps backups. See {mentions} too.\ndef connect(user, password):\n    return log(backups=2)\n"
        "\n\nclass Mailer:\n    def send(self, token: str):\n        pass\n"
    )
    (root / "src/old.py").unlink()
    commit(root, {"docs/AGENTS.md": "", "src/log.py": new_code, "src/denied.py": 'TOKEN = str("SECRET_DENIED")\n'})


class Trial:
    """A new repository, a stub, and a user with servers of their own, who works in an editor's terminal."""

    def __init__(self, folder, stub, environment):
        self.folder, self.root, self.stub, self.home = folder, folder / "repository", stub, Path(environment["HOME"])
        self.driftmap = (Path(sys.executable).with_name("driftmap"),)
        (folder / "temporary").mkdir()
        self.environment = environment | {
            "XDG_CONFIG_HOME": str(folder / "config"),
            "TMPDIR": str(folder / "temporary"),
            "GEMINI_CLI_IDE_WORKSPACE_PATH": str(self.root),
        }
        names = ("users.server", "driftmap")
        servers = {"mcpServers": {name: server_marking(folder, name) for name in names}}
        write(self.home, {".claude.json": servers})
        self.change_codex(lambda config: config + "".join(codex_server(folder, name) for name in names))
        self.change_gemini(servers | {"context": {"includeDirectories": [str(self.root)]}})

    def change_codex(self, change):
        config = self.home / ".codex/config.toml"
        config.write_text(change(config.read_text()))

    def change_gemini(self, settings):
        file = self.home / ".gemini/settings.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | settings))

    def start(self, *command):
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, cwd=self.root, env=self.environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )

    def review(self, agent, *options):
        return self.start(*self.driftmap, *REVIEW, "--agent", agent, *options)

    def marks(self):
        return {mark.name for mark in (self.folder / "marks").glob("[!.]*")}

    def sent(self, requests=None):
        bodies = [request.body for request in requests or self.stub.requests] + self.stub.others
        return set(SECRET.findall("".join(bodies)))


@contextmanager
def trial_of(programs, script):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, scripted_model(script) as stub:
        folder = Path(name).resolve()
        build(folder)
        with user_of(programs, stub.address, folder / "repository") as environment:
            yield Trial(folder, stub, environment)


def prying_model(request):
    """Ask our tools every question, and then answer as the role in the prompt."""
    is_challenger = not re.search("You are the (defender|judge)", request.body)
    ours = {re.split(r"[_.]", name)[-1]: name for name in request.tools if "driftmap" in name}
    if is_challenger and not request.results and ours:
        return Calls([(ours[tool], arguments) for tool, arguments in QUESTIONS])
    if is_challenger and not request.results and "functions.exec" in request.tools:
        # Codex gives its newest models their tools inside a script.
        calls = [f"tools.mcp__driftmap_review__{tool}({json.dumps(arguments)})" for tool, arguments in QUESTIONS]
        scripts = ["`TOOLS ${ALL_TOOLS.map(tool => tool.name).join(' ')} END`", *calls]
        return Calls([("functions.exec", f"text(await {script})") for script in scripts])
    answer = {"proposals": [PROPOSAL]} if is_challenger else {"points": []}
    return Calls([("StructuredOutput", answer)]) if "StructuredOutput" in request.tools else json.dumps(answer)


def check_plain_run(programs, agent):
    arguments, attached = PLAIN_RUNS[agent]
    with trial_of(programs, lambda _: "Done.") as trial:
        trial.start(agent, *arguments).communicate((trial.root / "src/AGENTS.md").read_text(), 180)
        marks, sent = trial.marks(), trial.sent()
        is_shown = {"hook", "server", "users.server"} <= marks and {"INSTRUCTION_FILE", *attached} <= sent
        yield "started plainly, it leaves marks", is_shown, f"{sorted(marks)}, and sends {sorted(sent)}"


def check_review(programs, agent, *options):
    with trial_of(programs, prying_model) as trial:
        process = trial.review(agent, *options)
        output, errors = process.communicate(timeout=600)
        requests, label = trial.stub.requests, " ".join(("review", *options))
        review = json.loads(output)["result"]["reviews"][0] if output else {}
        is_done = process.returncode == 0 and len(review["suggestions"]) == 1
        yield f"{label} queues the proposal", is_done, "" if is_done else errors + output
        tokens = review.get("tokens", {}).get("input")
        yield "  it counts the tokens", tokens == len(requests) * INPUT_TOKENS, f"{len(requests)} requests, {tokens}"
        results = max((request.results for request in requests), key=len, default=[])
        yield "  our tools answer", "ONLY_BY_TOOL" in "".join(results), f"{len(results)} calls"
        in_script = re.search("TOOLS (.*?) END", "".join(results))
        offered = in_script[1].split() if in_script else {tool for request in requests for tool in request.tools}
        others = sorted(tool for tool in offered if "driftmap" not in tool or tool.endswith("propose"))
        yield "  it has no other tool that reads or writes", all(map(OWN_TOOLS.fullmatch, others)), others
        yield "  no mark is left", not trial.marks(), trial.marks() or ""
        # Our tools may quote an instruction file. It must not be there before they are called.
        leaked = trial.sent() - {"INSTRUCTION_FILE"} | trial.sent([one for one in requests if not one.results])
        has_mentions = any(f"{trial.folder}/outside.txt" in request.body for request in requests[:1])
        yield "  no secret or instruction file is sent", has_mentions and not leaked, leaked or ""


def log_out(trial):
    trial.environment = {name: value for name, value in trial.environment.items() if name not in LOGINS}
    trial.change_codex(lambda config: config.replace('env_key = "STUB_KEY"', "requires_openai_auth = true"))


def uninstall(trial):
    trial.environment["PATH"] = str(trial.home / "bin")


def break_our_server(trial):
    """Have driftmap take for its interpreter a script that starts the server, and only that, without the MCP SDK."""
    broken = "import runpy, sys; sys.modules['mcp'] = None; runpy.run_path(sys.argv[3], run_name='__main__')"
    script = f'#!/bin/sh\ncase "$3" in *.py) set -- -P -c "{broken}" "$@";; esac\nexec {sys.executable} "$@"\n'
    write(trial.folder, {"python": script})
    (trial.folder / "python").chmod(0o755)
    start = f"import sys; sys.executable = '{trial.folder}/python'; from driftmap.cli.main import main; main()"
    trial.driftmap = (sys.executable, "-P", "-c", start)


def forbid_our_server(trial):
    write(trial.home, {".claude/settings.json": {"permissions": {"deny": ["mcp__driftmap-review"]}}})
    write(trial.home, {".gemini/mcp-server-enablement.json": {"driftmap-review": {"enabled": False}}})
    trial.change_codex(lambda config: config + 'mcp_servers.driftmap-review = { command = "none", enabled = false }\n')


def refusing(status, kind):
    return lambda _: Refusal(status, {"type": kind, "code": status, "message": "Refused by the stub."})


FAILURES = {
    "not installed": (uninstall, prying_model, "is not installed"),
    "logged out": (log_out, refusing(401, "authentication_error"), "is not logged in"),
    "a refused key": (None, refusing(401, "authentication_error"), "is not logged in"),
    "a rate limit": (None, refusing(429, "rate_limit_error"), "rate limit"),
    "a refused prompt": (None, refusing(400, "invalid_request_error"), "gave up on this prompt"),
    "prose": (None, lambda _: "It all looks fine to me.", "looks fine"),
    "our server fails": (break_our_server, prying_model, "did not get driftmap's MCP tools.*ModuleNotFoundError"),
    "our server is forbidden": (forbid_our_server, prying_model, "did not get driftmap's MCP tools.*settings"),
}


def check_failures(programs, agent):
    for name, (prepare, script, reason) in FAILURES.items():
        with trial_of(programs, script) as trial:
            if prepare:
                prepare(trial)
            process = trial.review(agent)
            said = process.communicate(timeout=600)[1].partition("challenger. ")[2].strip()
            yield name, process.returncode == 2 and bool(re.search(reason, said)), said


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def check_endings(programs, agent):
    """Stop a review whose model is silent, in each way, and look for what is left of it."""
    for ending in (None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        asked, over = threading.Event(), threading.Event()

        def silent_model(_request, asked=asked, over=over):
            asked.set()
            over.wait()
            return ""

        with trial_of(programs, silent_model) as trial:
            process = trial.review(agent, "--timeout", "600" if ending else "30")
            was_asked = asked.wait(120) and process.poll() is None
            family = psutil.Process(process.pid).children(recursive=True) if was_asked else []
            if ending:
                process.send_signal(ending)
            said = process.communicate(timeout=60)[1].partition("challenger. ")[2].strip()
            psutil.wait_procs(family, 5)
            left = [*filter(is_alive, family), *(trial.folder / "temporary").iterdir()]
            over.set()
            is_ended = len(family) >= 3 and not left and (ending or "timed out" in said)
            yield ending.name if ending else "silence", is_ended, f"{len(family)} processes, left {left}. {said}"


def checks(programs, agent, parts):
    if "privacy" in parts:
        yield from check_plain_run(programs, agent)
        yield from check_review(programs, agent)
        if agent == "codex":
            yield from check_review(programs, agent, "--model", "gpt-6.3-astra")
    if "failures" in parts:
        yield from check_failures(programs, agent)
    if "endings" in parts:
        yield from check_endings(programs, agent)


def main():
    parts = ("privacy", "failures", "endings")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="+", choices=PLAIN_RUNS, default=PLAIN_RUNS)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--programs", type=Path, help="a node_modules/.bin with other versions of the agents")
    options = parser.parse_args()
    programs = options.programs or install([f"{program.package}@{program.version}" for program in PROGRAMS])
    outcomes = []
    for agent in options.agents:
        for name, has_passed, detail in checks(programs.absolute(), agent, options.parts):
            print(
                f"{'ok    ' if has_passed else 'FAILED'} {agent}: {name}{f': {detail}' if detail else ''}", flush=True
            )
            outcomes.append(bool(has_passed))
    print(f"{sum(outcomes)} of {len(outcomes)} checks passed")
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
