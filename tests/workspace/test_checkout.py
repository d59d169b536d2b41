"""Inside git, the repository's files are the ones that git counts."""

import json
import os
import shutil
import unicodedata

import pytest

from driftmap.workspace.scan import Scanner, scan_directory
from support import commit, git, run, snapshot_of, write

BANNED = {
    "app/AGENTS.md": "Never import `db/`.\n",
    "app/lib/report.py": "import db.rows\nNEEDLE = 'private words'\n",
    "app/main.py": "from app.lib import report\n",
    "db/rows.py": "",
}
WORKSPACE = {
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/ui/package.json": '{"name": "@x/ui"}',
    "packages/ui/index.ts": "",
    "packages/api/package.json": '{"name": "@x/api", "dependencies": {"@x/ui": "*"}}',
    "packages/api/index.ts": "import '@x/ui'",
    "packages/api/AGENTS.md": "Never import `@x/ui`.\n",
}


def files(root):
    return scan_directory(root).tree.sorted_files


def codes(root, *arguments):
    return [(found["code"], found["path"]) for found in run(root, "check", "--json", *arguments).result["diagnostics"]]


def quoted(root):
    """All that the commands which quote files print."""
    calls = [["slice", ".", "--task", "private words needle"], ["search", "needle"], ["skeleton"]]
    return "".join(run(root, *call, "--root", root).out for call in calls)


@pytest.mark.parametrize("ignore_file", [".gitignore", "app/.gitignore", ".git/info/exclude"])
def test_a_tracked_file_that_is_ignored_is_checked_and_never_quoted(tmp_path, ignore_file):
    commit(tmp_path, BANNED)
    assert "report.py" in quoted(tmp_path)
    write(tmp_path, {ignore_file: "lib/\n", "app/lib/built.py": "import db.rows"})
    assert run(tmp_path, "check", "--strict").status == 1
    assert codes(tmp_path) == [("ACC024", "app/lib/report.py")]
    assert "app/lib/built.py" not in files(tmp_path)
    assert "report.py" not in quoted(tmp_path)
    commit(tmp_path, {})
    assert codes(tmp_path, "--since", "HEAD") == []


def test_the_files_are_the_tracked_ones_on_disk_and_the_untracked_ones_that_git_shows(tmp_path):
    commit(tmp_path, dict.fromkeys(["kept.py", "deleted.py", "dropped.py", "assumed.py", "d/moved.py", "to_dir"], ""))
    git(tmp_path, "rm", "--cached", "dropped.py")
    git(tmp_path, "update-index", "--assume-unchanged", "assumed.py")
    write(tmp_path, {"deleted.py": None, "assumed.py": None, "to_dir": None, ".git/info/exclude": "dropped.py\nmine*"})
    write(tmp_path, dict.fromkeys(["new.py", "mine.py", "to_dir/x.py", "node_modules/a.js", "env/pyvenv.cfg"], ""))
    (tmp_path / "d").rename(tmp_path / "e")
    (tmp_path / "d").symlink_to("e")
    assert files(tmp_path) == ["e/moved.py", "kept.py", "new.py", "to_dir/x.py"]


@pytest.mark.parametrize("is_added", [False, True])
def test_other_checkouts_are_skipped(tmp_path, is_added):
    commit(tmp_path, WORKSPACE)
    before = files(tmp_path), codes(tmp_path)
    git(tmp_path, "worktree", "add", ".claude/worktrees/feat")
    if is_added:
        commit(tmp_path, {})
        assert codes(tmp_path, "--since", "HEAD") == []
    git(tmp_path, "clone", ".", "scratch")
    assert (files(tmp_path), codes(tmp_path)) == before
    assert before[1] == [("ACC024", "packages/api/index.ts")]
    assert codes(tmp_path / ".claude/worktrees/feat") == before[1]


def test_a_name_that_two_packages_have_means_the_nearest():
    copy = {f".copy/{path}": text for path, text in WORKSPACE.items()}
    broken = [(found.path, found.target) for found in snapshot_of(WORKSPACE | copy).findings if found.code == "ACC024"]
    assert broken == [(".copy/packages/api/index.ts", ".copy/packages/ui"), ("packages/api/index.ts", "packages/ui")]
    assert (
        snapshot_of(WORKSPACE | copy | {"AGENTS.md": "See `@x/ui`."})
        .declared.contracts["AGENTS.md"]
        .named_paths[0]
        .target
        == "packages/ui"
    )


def test_a_checked_out_submodule_is_in_with_its_own_ignore_rules(tmp_path):
    commit(tmp_path / "library", {"a.py": "", "old.log": "NEEDLE"})
    commit(tmp_path / "library", {".gitignore": "*.log"})
    root = tmp_path / "app"
    commit(root, {"main.py": "", ".gitignore": "new.py"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "../library", "lib")
    write(root, {"lib/new.py": "", "lib/run.log": ""})
    assert [file for file in files(root) if file.startswith("lib/")] == [
        "lib/.gitignore",
        "lib/a.py",
        "lib/new.py",
        "lib/old.log",
    ]
    assert "old.log" not in quoted(root)


def test_a_subfolder_obeys_the_ignore_files_above_it(tmp_path):
    contract = "Never import `db/`.\n\n- `app/main.py`: the entry\n- `app/made/api.py`: written by the build\n"
    commit(
        tmp_path,
        {
            ".gitignore": "/one/two/app/made/",
            "one/two/app/main.py": "",
            "one/two/db/rows.py": "",
            "one/two/app/AGENTS.md": contract,
        },
    )
    root = tmp_path / "one/two"
    assert codes(tmp_path, "--root", root) == []
    write(root, {"app/made/api.py": "import db.rows"})
    assert codes(tmp_path, "--root", root) == []


@pytest.mark.parametrize("pattern", ["scratch/", "*", "/scratch/*"])
def test_a_root_that_git_ignores_is_walked(tmp_path, pattern):
    commit(tmp_path, {".gitignore": pattern})
    root = write(tmp_path / "scratch/project", BANNED | {".gitignore": "*.log", "run.log": ""})
    assert files(root) == sorted([".gitignore", *BANNED])
    assert "report.py" in quoted(root)


def test_an_update_follows_what_git_counts(tmp_path):
    commit(tmp_path, {"a.py": "", "lib/b.py": ""})
    commit(tmp_path, {".gitignore": "lib/"})
    scanner = Scanner(tmp_path)
    scanner.scan()

    def follows(*named):
        now = scanner.update(named)
        fresh = scan_directory(tmp_path)
        assert (now.tree.files, now.tree.absent, now.code, now.basis) == (
            fresh.tree.files,
            fresh.tree.absent,
            fresh.code,
            fresh.basis,
        )
        return now.tree

    for change in [{"lib/b.py": "import a"}, {"lib/b.py": None}, {"lib/b.py": ""}, {"lib/c.py": ""}, {"n/d.py": ""}]:
        write(tmp_path, change)
        follows(*change)
    git(tmp_path, "add", "--force", "lib/c.py")
    assert "lib/c.py" in follows(".git")
    git(tmp_path / "n", "init")
    assert "n/d.py" not in follows("n/.git")
    commit(tmp_path / "n", {})
    commit(tmp_path, {})
    git(tmp_path, "sparse-checkout", "set", "other")
    assert follows(".git", "lib").absent == {"lib/b.py", "lib/c.py"}


@pytest.mark.parametrize(("on_disk", "written"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_match_however_they_are_stored(tmp_path, on_disk, written):
    code = {
        "café/menü.py": "",
        "app/main.ts": "import '../café/prix'",
        "café/prix.ts": "",
        "thé/x.ts": "import '../café/prix'",
        "ignoré/y.ts": "\0",
    }
    said = {
        "app/AGENTS.md": (
            "Never import `café/`.\n\n- `café/menü.py`: dishes\n- [Menu](../café/menü.py)\n"
            "- café/menü.py [CODE:café/menü.py]\n- `café/thé.py`: gone\n"
        ),
        ".driftmap/config.toml": "ignore = ['ignoré/']\n[[forbidden_deps]]\nfrom = 'thé'\nto = 'café/*.ts'\n",
    }
    write(
        tmp_path,
        {unicodedata.normalize(on_disk, path): unicodedata.normalize(on_disk, text) for path, text in code.items()},
    )
    write(tmp_path, {path: unicodedata.normalize(written, text) for path, text in said.items()})
    found = run(tmp_path, "check", "--json").result["diagnostics"]
    assert [(finding["code"], unicodedata.normalize("NFC", finding["target"])) for finding in found] == [
        ("ACC024", "café"),
        ("ACC024", "café/prix.ts"),
        ("ACC070", "café/thé.py"),
    ]
    assert run(tmp_path, "impact", unicodedata.normalize(written, "café/prix.ts")).status == 0


def fake_git(tmp_path, monkeypatch, script):
    folder = write(tmp_path / "bin", {"git": f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n'})
    (folder / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def private(tmp_path):
    root = tmp_path / "repository"
    commit(root, BANNED)
    return write(root, {".git/info/exclude": "mine.py", "mine.py": "NEEDLE = 'private words'"})


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1",
            "dubious ownership",
        ),
        ('[ "$1" = --version ] && echo git version 2.30.2 && exit', "git 2.30 is too old"),
    ],
)
def test_when_git_will_not_answer_the_cause_is_named_and_nothing_is_quoted(private, monkeypatch, script, cause):
    fake_git(private.parent, monkeypatch, script)
    checked = run(private, "check")
    assert checked.status == 1
    assert cause in checked.out.splitlines()[-1]
    (unknown,) = json.loads(run(private, "check", "--json").out)["unknowns"]
    assert unknown["kind"] == "git-failed"
    assert cause in unknown["detail"]
    for call in (["slice", "."], ["search", "needle"], ["skeleton"], ["review", "app", "--dry-run"]):
        refused = run(private, *call)
        assert (refused.status, refused.out) == (2, "")
        assert cause in " ".join(refused.err.split())


def test_an_old_git_is_asked_for_nothing_but_its_version(private, monkeypatch):
    log = private.parent / "calls"
    fake_git(private.parent, monkeypatch, f'echo "$@" >> {log}; echo git version 2.30.2; exit')
    for call in (["check"], ["discover"], ["touches"], ["diff", "HEAD"]):
        run(private, *call)
    assert set(log.read_text().splitlines()) == {"--version"}


def test_with_no_git_installed_the_private_ignore_file_still_counts(private, monkeypatch):
    monkeypatch.setenv("PATH", str(private / "nothing"))
    assert "git is not installed" in run(private, "check").out
    shown = quoted(private)
    assert "report.py" in shown
    assert "mine.py" not in shown
