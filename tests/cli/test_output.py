"""The real process, with an output that cannot be written."""

import os
import subprocess

import pytest

from support import DRIFTMAP

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
FULL = "driftmap: The output cannot be written: No space left on device.\n"


@pytest.fixture(autouse=True)
def as_a_user_runs_it(monkeypatch, plain_environment):
    for name in ("DRIFTMAP_DEBUG", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)


def redirected(root, command):
    ping = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
    shell = ["sh", "-c", f'"$@" {command}', "sh", *DRIFTMAP]
    done = subprocess.run(shell, cwd=root, input=ping, capture_output=True, text=True)
    return done.returncode, done.stderr


@pytest.mark.parametrize("command", ["check", "check --format sarif", "gaps --json", "demo --json", "--help", "mcp"])
def test_a_full_output_is_no_bug(demo, command):
    assert redirected(demo, f"{command} >/dev/full") == (2, FULL)


def test_a_closed_output_is_no_bug(demo):
    assert redirected(demo, "check >&-") == (2, "driftmap: The output cannot be written: it is closed.\n")


def test_the_status_does_not_look_like_findings_when_no_message_can_be_written(demo):
    assert redirected(demo, "check >/dev/full 2>&1") == (2, "")
