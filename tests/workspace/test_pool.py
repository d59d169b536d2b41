"""Reading in worker processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
import types
from pathlib import Path

import pytest

from driftmap.core.repository.history import Basis
from driftmap.core.repository.memory import MemorySource
from driftmap.workspace import pool
from driftmap.workspace.scan import scan
from support import write

FILES = {f"p/m{number}.py": f"from . import m{number + 1}" for number in range(40)} | {"p/m40.py": "import ("}
SMALL_POOL = """
from driftmap.workspace import pool
pool.BATCH_FILES, pool.FILES_PER_WORKER, pool.cores = 8, {"fork": 1, "spawn": 1}, lambda: 2
"""


@pytest.fixture(params=["fork"])
def workers(request, monkeypatch):
    # A spawned worker imports the main module, and pytest is slow to import.
    monkeypatch.setitem(sys.modules, "__main__", types.ModuleType("__main__"))
    monkeypatch.setattr(pool, "BATCH_FILES", 8)
    monkeypatch.setattr(pool, "FILES_PER_WORKER", {request.param: 1})
    monkeypatch.setattr(pool, "cores", lambda: 2)
    monkeypatch.setattr(pool, "start_method", lambda: request.param)


ALONE = scan(MemorySource(FILES), Basis()).code


@pytest.mark.parametrize("workers", ["fork", "spawn"], indirect=True)
def test_workers_give_the_same_answer(workers):
    alive = []
    code = scan(MemorySource(FILES), Basis(), lambda *_: alive.append(len(multiprocessing.active_children()))).code
    assert code == ALONE
    assert max(alive) == 2
    assert not multiprocessing.active_children()


def test_a_callers_own_work_is_done_while_the_workers_read(workers):
    alive, source, work = [], MemorySource(FILES), [(path, "python") for path in FILES]
    batches = list(pool.read_files(source, work, lambda: alive.append(len(multiprocessing.active_children()))))
    assert alive == [2]
    assert sorted(path for batch in batches for path in batch) == sorted(FILES)


def test_a_small_repository_stays_in_one_process():
    alive = []
    scan(MemorySource(FILES), Basis(), lambda *_: alive.extend(multiprocessing.active_children()))
    assert not alive


def test_a_worker_that_dies_costs_only_the_guilty_file(workers, tmp_path, monkeypatch):
    deadly = """
import os
from driftmap.core.repository.memory import MemorySource
class Deadly(MemorySource):
    def read(self, path, *limit):
        return os._exit(1) if path == "p/m7.py" else super().read(path, *limit)
"""
    monkeypatch.syspath_prepend(write(tmp_path, {"deadly.py": deadly}))
    code = scan(__import__("deadly").Deadly(FILES), Basis()).code
    assert list(code.imports) == [imported for imported in ALONE.imports if imported.source != "p/m7.py"]
    assert [(unknown.path, unknown.detail) for unknown in set(code.unknowns) - set(ALONE.unknowns)] == [
        ("p/m7.py", "it crashed the parser")
    ]


def test_where_processes_cannot_start_the_files_are_read_here(workers, monkeypatch):
    def refuse(_):
        raise OSError("no more processes")

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    assert scan(MemorySource(FILES), Basis()).code == ALONE


def test_an_exception_from_progress_cancels(workers):
    def cancel(done, _total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        scan(MemorySource(FILES), Basis(), cancel)
    assert not multiprocessing.active_children()


def test_workers_start_from_a_thread_under_a_running_app(tmp_path):
    script = """
import multiprocessing, pathlib
from textual.app import App
from driftmap.workspace.scan import Scanner
class Scanning(App):
    def on_mount(self):
        self.run_worker(self.scan, thread=True)
    def scan(self):
        alive = set()
        code = Scanner(pathlib.Path()).scan(lambda *_: alive.update(multiprocessing.active_children())).code
        self.call_from_thread(self.exit, ([type(each).__name__ for each in alive], len(code.imports)))
pool.start_resource_tracker()
print(Scanning().run(headless=True))
"""
    command = [sys.executable, "-c", SMALL_POOL + script]
    done = subprocess.run(command, cwd=write(tmp_path, FILES), capture_output=True, text=True, timeout=60)
    assert done.stdout.strip() == "(['SpawnProcess', 'SpawnProcess'], 40)", done.stderr


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("method", "ending"), [("fork", "interrupt"), ("fork", "kill"), ("spawn", "interrupt")])
def test_no_worker_outlives_the_command(tmp_path, method, ending):
    script = f"""
import contextlib, multiprocessing, time
from driftmap.cli import call, main
def stall(done, total):
    if done:
        print(*(each.pid for each in multiprocessing.active_children()), flush=True)
        time.sleep(60)
pool.start_method = lambda: {method!r}
call.scan_progress = lambda: contextlib.nullcontext(stall)
main.main()
"""
    with subprocess.Popen(
        [sys.executable, "-c", SMALL_POOL + script, "imports", "--root", write(tmp_path, FILES)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        pids = command.stdout.readline().split()
        assert len(pids) == 2
        if ending == "interrupt":
            os.killpg(command.pid, signal.SIGINT)
        else:
            command.kill()
        assert "Traceback" not in command.communicate(timeout=30)[1]
    deadline = time.monotonic() + 30
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
