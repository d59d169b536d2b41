import os
import pickle

import pytest

from driftmap.core.errors import DriftmapError, Unreadable
from driftmap.workspace.disk import DiskSource
from driftmap.workspace.objects import RevisionSource
from driftmap.workspace.revision import snapshot_at
from driftmap.workspace.scan import scan_directory
from support import commit, git, write

FILES = {
    ".gitignore": "build/\n",
    "a.py": "import lib.b\n",
    "lib/b.py": "",
    "lib/ünï cödé\t[x].py": "import a\n",
    "-dash.py": "import a\n",
    "build/tracked.py": "import a\n",
    "node_modules/x/index.js": "",
    "big.txt": "x" * 200,
}
LINKS = {
    "alias.py": "lib/../a.py",
    "folder": "lib",
    "through.py": "folder/b.py",
    "lib/up.py": "../alias.py",
    "loop.py": "loop.py",
    "dangling.py": "gone.py",
    "outside.py": "../outside.py",
    "round.py": "../root/a.py",
}


def outcome(source, path):
    try:
        return source.read(path, 100)
    except Unreadable as error:
        return type(error), str(error)


@pytest.mark.parametrize("top", [".", "root"], ids=["below the git root", "at the git root"])
def test_a_revision_reads_as_its_checkout_does(tmp_path, top):
    root = write(tmp_path / "root", FILES)
    write(tmp_path, {"outside.py": "import a\n"})
    for name, target in (LINKS | {"absolute.py": root / "a.py"}).items():
        os.symlink(target, root / name)
    git(tmp_path / top, "init", "-b", "main")
    git(root, "add", "--force", ".")
    source, disk = RevisionSource(root, commit(tmp_path / top, {})), DiskSource(root)
    assert snapshot_at(root, "HEAD").tree.files == scan_directory(root).tree.files
    for path in (*FILES, *LINKS, "absolute.py", "folder/b.py", "lib", "absent", "a.py/x"):
        assert outcome(source, path) == outcome(disk, path), path
    assert pickle.loads(pickle.dumps(source)).read("a.py") == b"import lib.b\n"
    assert snapshot_at(root, "HEAD").code == scan_directory(root).code


def test_a_submodule_is_not_a_file(tmp_path):
    head = commit(tmp_path, {"a.py": ""})
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{head},vendor")
    git(tmp_path, "commit", "-m", "Add a submodule")
    assert snapshot_at(tmp_path, "HEAD").tree.sorted_files == ["a.py"]


def test_a_checked_out_submodule_is_read_at_the_commit_that_the_revision_names(tmp_path):
    (inner := tmp_path / "lib").mkdir()
    commit(inner, {"b.py": "old"})
    commit(tmp_path, {"a.py": ""})
    commit(inner, {"b.py": "new", "c.py": ""})
    before = snapshot_at(tmp_path, "HEAD")
    assert before.tree.sorted_files == ["a.py", "lib/b.py"]
    assert before.source.read("lib/b.py") == b"old"


def test_tags_and_searches_name_commits(tmp_path):
    first = commit(tmp_path, {"a.py": ""}, "Begin")
    git(tmp_path, "tag", "-a", "v1", "-m", "One")
    commit(tmp_path, {"v1": ""})
    assert {snapshot_at(tmp_path, name).basis.commit for name in ("v1", ":/Begin", "HEAD~", first[:8])} == {first}


@pytest.mark.parametrize("name", ["nope", "", "--all", "--output=made", "HEAD:a.py", "HEAD^{tree}", "^HEAD", "a\0b"])
def test_what_is_not_a_commit_is_refused(tmp_path, name):
    commit(tmp_path, {"a.py": ""})
    with pytest.raises(DriftmapError, match="is not a commit"):
        snapshot_at(tmp_path, name)
    assert git(tmp_path, "status", "--porcelain") == ""


def test_a_partial_clone_is_not_fetched_into(tmp_path):
    origin = tmp_path / "origin"
    commit(origin, {"a.py": "old = 1\n"})
    commit(origin, {"a.py": "new = 1\n"})
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", "--no-checkout", origin.as_uri(), "clone")
    with pytest.raises(DriftmapError, match="lacks"):
        snapshot_at(tmp_path / "clone", "HEAD~")


def test_a_git_hooks_variables_do_not_move_the_root(tmp_path, monkeypatch):
    commit(tmp_path, {"top.py": "", "app/a.py": ""})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert snapshot_at(tmp_path / "app", "HEAD").tree.sorted_files == ["a.py"]
