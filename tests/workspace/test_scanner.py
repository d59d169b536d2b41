"""Any sequence of changes gives the same snapshot as a fresh scan."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftmap.core.errors import DriftmapError
from driftmap.workspace import scan
from driftmap.workspace.scan import Scanner, scan_directory
from support import commit, git, write

VERSIONS = {
    "app/main.py": ["import lib.a", "from lib import b\nimport aid\nif __name__ == '__main__': 0", "import ("],
    "app/aid.py": ["", "import lib"],
    "code/lib/a.py": ["from . import b", "\0"],
    "code/lib/b.py": ["import app.main"],
    "code/lib/__init__.py": [""],
    "code/pyvenv.cfg": [""],
    "pyproject.toml": ["[tool.setuptools.package-dir]\n'' = 'code'", "[project]\nname = 'x'", "["],
    "web/tsconfig.json": ['{"extends": "./base.json"}', "{"],
    "web/base.json": [
        '{"compilerOptions": {"paths": {"@/*": ["./one/*"]}}}',
        '{"compilerOptions": {"baseUrl": "two"}}',
    ],
    "web/main.ts": ["import '@/x'; import 'x'", "import './one/x'", ""],
    "web/one/x.ts": [""],
    "web/two/x.ts": [""],
    "go.mod": ["module m", "module n"],
    "g/a.go": ['package g\nimport "m/h"', 'package other\nimport "n/h"'],
    "h/a.go": ["package h", "package main"],
    "Cargo.toml": ["[package]\nname = 'c'\nedition = '2021'"],
    "src/lib.rs": ["mod a; mod b;", "mod a;", "mod a; mod b; use a::X;"],
    "src/a.rs": ["use crate::b::Y;", ""],
    "src/b.rs": ["", "use super::a::X;"],
    "j/A.java": ["package p; import q.B; class A {}", "package p; class A {}"],
    "j/B.java": ["package q; class B {}", "package r; class B {}"],
    ".gitignore": ["", "code/", "b.*\n.acc-memory.md\n.driftmap/"],
    "web/.gitignore": ["one", "*"],
    ".driftmap/config.toml": ["", "ignore = ['app']", "ignore = 3"],
    "app/AGENTS.md": ["## Dependencies\nNone", "Must not import code/"],
    "app/.acc-memory.md": ["Notes"],
}
START = {path: texts[0] for path, texts in VERSIONS.items() if path not in ("code/pyvenv.cfg", "web/.gitignore")}
SAVES = [("save", path, text) for path, texts in VERSIONS.items() for text in texts]
OTHERS = [("delete", path, "") for path in (*VERSIONS, "app", "code/lib", "web/one")]
OTHERS += [("move", "code", "moved"), ("move", "moved", "code"), ("link", "app/aid.py", "../code/lib/b.py")]
OTHERS += [("link", "web/one", "two"), ("link", "web/alias.ts", "main.ts")]


def perform(root, action, path, argument):
    """Gives the paths that a watcher would name."""
    place = root / path
    if action == "save":
        write(root, {path + ".tmp": argument})
        (root / (path + ".tmp")).replace(place)
        return {path, path + ".tmp"}
    if action == "move":
        if place.exists() and not (root / argument).exists():
            place.rename(root / argument)
        return {path, argument}
    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place)
    place.unlink(missing_ok=True)
    if action == "link":
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(argument)
    return {path}


def facts(snapshot):
    code = snapshot.code
    return (
        snapshot.tree.files,
        code,
        list(code.files),
        snapshot.config,
        snapshot.basis,
        snapshot.findings,
        snapshot.memory,
    )


@settings(max_examples=12)
@given(
    st.lists(st.lists(st.sampled_from(SAVES) | st.sampled_from(OTHERS), min_size=1, max_size=2), min_size=3, max_size=6)
)
def test_any_sequence_of_changes_equals_a_fresh_scan(bursts):
    with tempfile.TemporaryDirectory() as folder:
        root = write(Path(folder), START)
        told, untold = Scanner(root), Scanner(root)
        facts(told.scan()), facts(untold.scan())
        for burst in bursts:
            try:
                changed = {path for change in burst for path in perform(root, *change)}
            except FileExistsError:  # A save into a link that leads nowhere.
                return
            fresh = facts(scan_directory(root))
            assert facts(told.update(changed)) == fresh
            assert facts(untold.refresh()) == fresh


def test_each_new_file_in_a_git_repository_equals_a_fresh_scan(tmp_path):
    waiting = "from . import c, d\nimport lib.e.f\nfrom lib.g import h\n"
    commit(tmp_path, START | {".gitignore": "secret*\n", "code/lib/a.py": waiting, "code/lib/e/f.py": "import g\n"})
    scanner = Scanner(tmp_path)
    scanner.scan()
    new = ["code/lib/c.py", "code/lib/g.py", "code/lib/e.py", "code/lib/secret.py", "code/lib/e/g.py", "web/x.ts"]
    for path in (*new, "code/lib/d/__init__.py", "code/lib/e/__init__.py", "app/notes.md", "web/.gitignore"):
        changed = perform(tmp_path, "save", path, "import lib.c\n" if path.endswith(".py") else "one\n")
        assert facts(scanner.update(changed)) == facts(scan_directory(tmp_path)), path


def test_a_save_reads_one_file_and_leaves_the_old_snapshot_alone(tmp_path, monkeypatch):
    scanner = Scanner(write(tmp_path, {"a.py": "import b", "b.py": "", "c.py": "import a"}))
    before = scanner.scan()
    monkeypatch.setattr(scan, "Linker", None)
    write(tmp_path, {"a.py": "import c"})
    told = []
    after = scanner.update(["a.py"], lambda *counts: told.append(counts))
    assert told[-1] == (1, 1)
    assert [imported.target for imported in before.code.imports] == ["b.py", "a.py"]
    assert [imported.target for imported in after.code.imports] == ["c.py", "a.py"]


def test_a_document_that_becomes_a_note_is_read_again(tmp_path):
    write(tmp_path, {"a.py": "", "why.md": "# Why\n"})
    scanner = Scanner(tmp_path)
    assert not scanner.scan().declared.notes
    write(tmp_path, {"why.md": "# Why\n\n## Relations\n\n- Grounded in: `a.py`\n"})
    assert list(scanner.update(["why.md"]).declared.notes) == ["why.md"]


def test_no_change_gives_the_same_snapshot(tmp_path):
    scanner = Scanner(write(tmp_path, {"a.py": "", ".gitignore": "*.log"}))
    first = scanner.scan()
    write(tmp_path, {"run.log": ""})
    assert scanner.refresh() is first
    assert scanner.update(["run.log", "gone.tmp"]) is first


def test_a_branch_switch(tmp_path):
    commit(tmp_path, {"a.py": "import b", "b.py": ""})
    git(tmp_path, "checkout", "-b", "other")
    commit(tmp_path, {"a.py": "import p.c", "b.py": None, "p/c.py": ""})
    scanner = Scanner(tmp_path)
    scanner.scan()
    git(tmp_path, "checkout", "main")
    after = scanner.update({"a.py", "b.py", "p", ".git"})
    assert after.basis.branch == "main"
    assert facts(after) == facts(scan_directory(tmp_path))


def test_the_count_of_uncommitted_files_follows_saves(tmp_path):
    commit(tmp_path, {"r/a/x.py": "", "r/a/b/y.py": "", "r/c/z.py": ""})
    commit(tmp_path / "r/nested", {"n.py": ""})
    root = tmp_path / "r"
    scanner = Scanner(root)
    counts = [scanner.scan().basis.uncommitted]
    for change in [{"a/b/y.py": "1"}, {"c/z.py": "1"}, {"a/x.py": "1"}, {"a/b/y.py": ""}, {"nested/n.py": "1"}]:
        write(root, change)
        basis = scanner.update(change).basis
        assert basis == scan_directory(root).basis
        counts.append(basis.uncommitted)
    assert counts == [1, 2, 3, 4, 3, 3]


def test_the_count_of_uncommitted_files_follows_any_kind_of_file(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    commit(tmp_path, {"top.py": "", "[id].py": "", "i.py": "", ":!x": "", "d/old.py": ""})
    scanner = Scanner(tmp_path)
    counts = [scanner.scan().basis.uncommitted]
    changes = [{"i.py": "1"}, {"[id].py": "1"}, {":!x": "1"}, {"n/new.py": "", "top.py": None}, {"d/old.py": None}]
    for change in [*changes, {"n/.gitignore": "*"}, {"[id].py": "", "top.py": ""}]:
        write(tmp_path, change)
        basis = scanner.update(change).basis
        assert basis == scan_directory(tmp_path).basis
        counts.append(basis.uncommitted)
    assert counts == [0, 1, 2, 3, 5, 6, 5, 3]


def test_a_cancelled_update_loses_no_change(tmp_path):
    def cancel(done, total):
        raise InterruptedError

    files = {"a.py": "import b", "b.py": "", ".gitignore": ".acc-memory.md"}
    scanner = Scanner(write(tmp_path, files))
    assert not scanner.scan().memory
    write(tmp_path, {".acc-memory.md": "Notes"})
    with pytest.raises(InterruptedError):
        scanner.refresh(cancel)
    assert scanner.refresh().memory
    write(tmp_path, {"a.py": ""})
    with pytest.raises(InterruptedError):
        scanner.update(["a.py"], cancel)
    assert scanner.update(["b.py"]).code.imports == []


def test_a_root_that_is_deleted_is_an_error(tmp_path):
    scanner = Scanner(write(tmp_path, {"r/a.py": ""}) / "r")
    scanner.scan()
    shutil.rmtree(tmp_path / "r")
    with pytest.raises(DriftmapError, match="no longer exists"):
        scanner.update(["a.py"])
