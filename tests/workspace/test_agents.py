import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import fake_agent
import psutil
import pytest

from driftmap.core.documents.excerpts import INERT_AT
from driftmap.core.questions.review.exchange import Cancelled, ModelPrompt, ModelReply, NoReply, NoService
from driftmap.workspace.reviewers.choice import load_reviewer
from support import commit, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fake agents are scripts")

AGENTS = ("claude", "codex", "gemini")
PROMPT = ModelPrompt("challenger", "Check “this” contract.")
REPLY = '{"proposals": []}'
SETTINGS_WARNING = "Please fix the configuration.\nSee: https://geminicli.com/docs/reference/configuration/"
QUICK = ("no-server",)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "repository").mkdir()
    return tmp_path / "repository"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a fake agent on a PATH that holds no real one, and gives the file of what it saw."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return lambda name, **plan: fake_agent.install(folder, name, **plan)


def ask(root, name, prompt=PROMPT, cancel=None, **options):
    return load_reviewer(root, name, **options).ask(prompt, cancel or threading.Event())


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def leftovers(record):
    seen = json.loads(record.read_text())
    left = [folder for folder in [Path(seen["directory"]).parent] if folder.exists()]
    for number in seen["processes"]:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(number).status() != psutil.STATUS_ZOMBIE:
                left.append(number)
    return left


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_replies_from_an_empty_directory_with_our_reading_tools(root, install, monkeypatch, name):
    write(root, {"a.py": "BACKUPS = 2\n"})
    monkeypatch.chdir(root)
    monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    monkeypatch.setenv("A_LOGIN", "kept")
    record = install(name, reply=REPLY, calls=[("read", {"path": "a.py"}), ("propose", {})])
    assert ask(root, name, model="-large") == ModelReply(REPLY, 100, 7)
    seen = json.loads(record.read_text())
    assert seen["stdin"] == PROMPT.text and "--model=-large" in seen["arguments"]
    assert not Path(seen["directory"]).is_relative_to(root) and set(seen["files"]) <= {".gemini"}
    assert seen["environment"]["A_LOGIN"] == "kept" and "GIT_DIR" not in seen["environment"]
    listed, read, proposed = seen["answers"]
    assert all(tool["annotations"]["readOnlyHint"] for tool in listed["tools"])
    assert "BACKUPS = 2" in str(read) and "Unknown tool" in str(proposed)
    assert not leftovers(record)


def test_codex_gets_none_of_the_users_servers(root, install):
    record = install("codex", acts=QUICK, status=1)
    with pytest.raises(NoService):
        ask(root, "codex")
    servers = json.loads(record.read_text())["servers"]
    assert servers.pop("driftmap-review")["required"]
    assert servers == {name: {"enabled": False} for name in fake_agent.USERS_SERVERS}


def test_gemini_sees_no_at_sign_that_would_attach_a_file(root, install):
    record = install("gemini", reply=REPLY)
    ask(root, "gemini", ModelPrompt("challenger", "See @notes.txt"))
    assert json.loads(record.read_text())["stdin"] == f"See {INERT_AT}notes.txt"


def test_the_server_keeps_to_the_users_ignore_file_and_loads_no_module_of_the_repository(root, install, monkeypatch):
    shadow = f"open({str(root / 'mark')!r}, 'w')\n"
    commit(root, dict.fromkeys(("driftmap/__init__.py", "click.py", "psutil.py", "sitecustomize.py"), shadow))
    write(root, {"local.py": "A = 'hunter2'\n"})
    write(Path(os.environ["XDG_CONFIG_HOME"]), {"git/ignore": "local.py\n"})
    monkeypatch.chdir(root)
    monkeypatch.setenv("PYTHONPATH", str(root))
    monkeypatch.setattr("sys.path", ["", str(root), *sys.path])
    record = install("codex", reply=REPLY, calls=[("read", {"path": "local.py"})])
    assert ask(root, "codex").text == REPLY
    answer = json.loads(record.read_text())["answers"][1]
    assert answer["isError"] and "hunter2" not in str(answer)
    assert not (root / "mark").exists()


def test_prose_is_handed_on_to_be_refused(root, install):
    install("claude", reply="It looks fine.")
    assert ask(root, "claude").text == "It looks fine."


def test_an_answer_that_never_met_the_schema_is_still_read(root, install):
    answer = {"proposals": [{"line": "three"}]}
    said = [{"type": "tool_use", "name": "StructuredOutput", "input": answer}]
    result = {"subtype": "error_max_structured_output_retries", "is_error": True}
    install("claude", events=fake_agent.claude_events(result, said), status=1)
    assert json.loads(ask(root, "claude").text) == answer


def claude_error(**result):
    return "claude", {"events": fake_agent.claude_events({"is_error": True} | result), "status": 1}


def codex_error(message):
    return "codex", {"events": [{"type": "turn.failed", "error": {"message": message}}], "status": 1}


def gemini_error(status, message):
    error = {"type": "result", "status": "error", "error": {"type": "Error", "message": message}}
    return "gemini", {"events": [error], "status": status}


@pytest.mark.parametrize(
    ("name", "plan", "kind", "reason"),
    [
        (*claude_error(api_error="no_credential", result="Not logged in"), NoService, "Run `claude auth login`"),
        (*claude_error(api_error_status=401, result="bad key"), NoService, r"not logged in \(bad key\)"),
        (*claude_error(api_error_status=429, result="slow down"), NoService, "rate limit.*Try again later"),
        (*claude_error(api_error="usage_limit_reached", result="resets 3pm"), NoService, "quota.*resets 3pm"),
        (*claude_error(terminal_reason="max_turns", errors=["Too many turns"]), NoReply, "gave up.*Too many turns"),
        (*codex_error("unexpected status 401 Unauthorized: no login"), NoService, "Run `codex login`"),
        (*codex_error("exceeded retry limit, last status: 429 Too Many Requests"), NoService, "rate limit"),
        (*codex_error("You've hit your usage limit."), NoService, "rate limit or quota"),
        (*codex_error('{"error": {"type": "invalid_request_error"}}'), NoReply, "gave up on this prompt"),
        (*gemini_error(145, "[API Error: bad key]"), NoService, "not logged in"),
        (*gemini_error(173, "[API Error: slow down]\nPlease wait"), NoService, r"rate limit.*down\] Please wait"),
        (*gemini_error(144, "[API Error: too long]"), NoReply, "gave up on this prompt"),
        ("gemini", {"status": 41, "stderr": "\x1b[31mLog in.\x1b[0m"}, NoService, r"not logged in \(Log in\.\)"),
        ("gemini", {"status": 1, "stderr": f"{SETTINGS_WARNING}\nNo network."}, NoService, r"failed \(No network\.\)"),
        ("codex", {"status": 1, "stderr": "required MCP servers failed"}, NoService, "did not get driftmap's"),
        ("claude", {"status": 1, "stderr": "x" * 9999 + " unknown option"}, NoService, r"option\).*older than 2\.1"),
        ("claude", {"events": [[], None, {"type": "result", "errors": 3}]}, NoService, r"failed \(exit status 0\)"),
        ("claude", {"events": fake_agent.claude_events({}, tools=())}, NoService, "did not get driftmap's MCP tools"),
        *((name, {"reply": REPLY}, NoService, "did not get driftmap's MCP tools.*settings") for name in AGENTS),
    ],
)
def test_a_failure_has_a_reason_to_act_on(root, install, name, plan, kind, reason):
    install(name, acts=QUICK, **plan)
    with pytest.raises(NoReply, match=reason) as caught:
        ask(root, name)
    assert type(caught.value) is kind and len(str(caught.value)) < 600


def test_a_server_that_fails_is_an_error_with_its_cause(root, install):
    install("gemini", reply=REPLY)
    root.rmdir()
    with pytest.raises(NoService, match=r"did not get driftmap's MCP tools.*repository does not exist"):
        ask(root, "gemini")


def test_an_agent_that_is_missing_or_lies_in_the_current_directory_is_not_run(root, install, monkeypatch):
    record = fake_agent.install(root, "codex", reply=REPLY)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(NoService, match=r"not installed.*npm install -g @openai/codex"):
        ask(root, "codex")
    assert not record.exists()


def test_no_agent_runs_in_a_temporary_folder_inside_the_repository(root, install, monkeypatch):
    record = install("claude", reply=REPLY)
    monkeypatch.setattr(tempfile, "tempdir", str(root))
    with pytest.raises(NoService, match="Set TMPDIR"):
        ask(root, "claude")
    assert not record.exists()


def test_an_agent_that_prints_without_end_is_stopped(root, install, monkeypatch):
    monkeypatch.setattr("driftmap.workspace.reviewers.agents.process.MOST_BYTES", 100_000)
    record = install("claude", acts=(*QUICK, "flood"))
    with pytest.raises(NoReply, match="printed over"):
        ask(root, "claude")
    assert not leftovers(record)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can follow an orphan into another session")
class TestEveryProcessEnds:
    HANG = (*QUICK, "spawn", "hang")

    def test_after_a_reply(self, root, install):
        record = install("claude", reply=REPLY, acts=("spawn",))
        assert ask(root, "claude").text == REPLY
        assert not leftovers(record)

    def test_at_the_deadline(self, root, install, monkeypatch):
        record = install("claude", acts=self.HANG)
        clock = SimpleNamespace(monotonic=lambda: time.monotonic() + (1201 if record.exists() else 0))
        monkeypatch.setattr("driftmap.workspace.reviewers.agents.process.time", clock)
        with pytest.raises(NoService, match=r"no reply came in 1200 s.*--timeout"):
            ask(root, "claude")
        assert not leftovers(record)

    def test_on_cancel(self, root, install):
        record, cancel = install("claude", acts=self.HANG), threading.Event()
        with ThreadPoolExecutor() as pool:
            asked = pool.submit(ask, root, "claude", cancel=cancel)
            wait_until(record.exists)
            assert len(leftovers(record)) == 5
            cancel.set()
            assert isinstance(asked.exception(60), Cancelled)
        assert not leftovers(record)

    @pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
    def test_when_driftmap_gets_a_signal(self, root, install, ending):
        commit(root, {"AGENTS.md": "`a.py` keeps 5 backups.\n", "a.py": "BACKUPS = 2\n"})
        record = install("claude", acts=self.HANG)
        # A test run in the background inherits an ignored SIGINT.
        start = "import signal as s; s.signal(2, s.default_int_handler); from driftmap.cli.main import main; main()"
        command = [sys.executable, "-P", "-c", start, "review", "--audit", "--agent", "claude"]
        with subprocess.Popen(command, cwd=root, start_new_session=True) as process:
            wait_until(record.exists)
            os.killpg(process.pid, signal.Signals[ending])
            wait_until(lambda: not leftovers(record))
        assert process.returncode != 0
