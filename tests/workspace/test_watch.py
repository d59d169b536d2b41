"""Watching a real folder."""

import os
import shutil
import threading
from contextlib import contextmanager

import pytest
import watchfiles

from driftmap.core.errors import DriftmapError
from driftmap.workspace.scan import Scanner
from driftmap.workspace.watch import changes
from support import commit, git, write


@contextmanager
def following(root):
    """Gives a function that applies changes until the snapshot passes a test, and the paths that were named."""
    scanner, stop, named = Scanner(root), threading.Event(), set()
    scanner.scan()
    bursts = changes(scanner, stop)
    deadline = threading.Timer(30, stop.set)
    deadline.start()

    def until(test):
        for burst in bursts:
            named.update(burst)
            if test(scanner.update(burst)):
                return True
        return False

    try:
        yield until, named
    finally:
        deadline.cancel()
        deadline.join()
        stop.set()
        assert list(bursts) == []


def imports(*expected):
    return lambda snapshot: [imported.target for imported in snapshot.code.imports] == list(expected)


def test_saves_and_new_and_replaced_directories(tmp_path):
    write(tmp_path, {"a.py": "", "b.py": "", ".gitignore": "*.log\nbuild/", "build/x.py": ""})
    with following(tmp_path) as (until, named):
        write(tmp_path, {"a.py": "import b"})
        assert until(imports("b.py")), "a change made before the watch began"
        write(tmp_path, {"run.log": "", "build/x.py": "1", "a.tmp": ""})
        (tmp_path / "a.tmp").replace(tmp_path / "a.py")
        assert until(imports())
        write(tmp_path, {"p/q/c.py": "import a"})
        assert until(imports("a.py"))
        write(tmp_path, {"p/q/c.py": "import b"})
        assert until(imports("b.py"))
        shutil.rmtree(tmp_path / "p")
        write(tmp_path, {"p/q/c.py": ""})
        assert until(imports())
        write(tmp_path, {"p/q/c.py": "import a"})
        assert until(imports("a.py"))
        write(tmp_path, {os.fsdecode(b"\xff.py"): ""})
        assert until(lambda snapshot: snapshot.code.unknowns)
        assert not named & {"run.log", "build/x.py"}


def test_head_moving_is_noticed(tmp_path):
    commit(tmp_path, {"sub/a.py": ""})
    with following(tmp_path / "sub") as (until, _):
        git(tmp_path, "checkout", "-b", "other")
        assert until(lambda snapshot: snapshot.basis.branch == "other")
        head = commit(tmp_path, {})
        assert until(lambda snapshot: snapshot.basis.commit == head)


def test_where_watching_is_impossible_the_cause_is_given(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    with pytest.raises(DriftmapError, match="watch limit reached"):
        next(changes(Scanner(tmp_path), threading.Event()))


def test_the_watch_follows_what_git_counts(tmp_path):
    commit(tmp_path, {"a.py": "", "lib/b.py": ""})
    commit(tmp_path, {".gitignore": "lib/"})
    git(tmp_path, "worktree", "add", "trees/feature")
    (tmp_path / "empty").mkdir()
    with following(tmp_path) as (until, named):
        write(tmp_path, {"lib/b.py": "import a"})
        assert until(imports("a.py"))
        write(tmp_path, {"trees/feature/lib/b.py": "1", "empty/c.py": ""})
        assert until(lambda snapshot: "empty/c.py" in snapshot.tree)
        write(tmp_path, {".git/info/exclude": "empty/"})
        assert until(lambda snapshot: "empty/c.py" not in snapshot.tree)
        assert "trees/feature/lib/b.py" not in named
