"""`touches` and `diff`, on real git repositories."""

import json
import os

import pytest

from support import commit, git, run, write

SHOP = {
    "db/AGENTS.md": "# db\n",
    "db/ledger.py": "def post(entry):\n    return entry\n",
    "pay/AGENTS.md": "## Dependencies\n\n- db/\n",
    "pay/api.py": "import db.ledger\n",
    "log/out.py": "",
    "tests/test_pay.py": "import pay.api\n",
}
EDIT = {"db/ledger.py": "# edited\n"}
NEW_EDGE = {"pay/api.py": "import db.ledger\nimport log.out\n"}
AFFECTED = ["pay/api.py", "tests/test_pay.py"]


@pytest.fixture
def shop(tmp_path):
    commit(tmp_path / "shop", SHOP)
    return tmp_path / "shop"


def touched(root, *arguments):
    result = run(root, "touches", "--json", *arguments).result
    return result["changed"], [
        dependent["path"] for dependent in result["dependents"] if dependent["severity"] == "breaks"
    ]


def added(root, *arguments):
    return [(edge["from"], edge["to"]) for edge in run(root, "diff", "--json", *arguments).result["added"]]


def test_uncommitted_work_is_staged_unstaged_and_untracked(shop):
    assert "Nothing is uncommitted" in run(shop, "touches").out
    git(write(shop, {"log/out.py": "# staged\n"}), "add", ".")
    write(shop, EDIT | {"new folder/notes.txt": ""})
    assert touched(shop) == (["db/ledger.py", "log/out.py", "new folder/notes.txt"], AFFECTED)
    answer = json.loads(run(shop, "touches", "--json").out)
    assert answer["result"]["affected_tests"] == ["tests/test_pay.py"]
    assert (
        answer["result"]["unmapped"] == [unknown["path"] for unknown in answer["unknowns"]] == ["new folder/notes.txt"]
    )


@pytest.mark.parametrize("committed", [False, True])
def test_a_deleted_files_importers_are_affected(shop, committed):
    (commit if committed else write)(shop, {"db/ledger.py": None})
    assert touched(shop, *["HEAD"] * committed) == (["db/ledger.py"], AFFECTED)


def test_a_deleted_directory_affects_the_contract_that_declares_it(shop):
    commit(shop, {"pay/api.py": ""})
    write(shop, {"db/ledger.py": None, "db/AGENTS.md": None})
    assert [dependent["path"] for dependent in run(shop, "touches", "--json").result["dependents"]] == ["pay"]


def test_a_deleted_test_is_not_one_to_run(shop):
    result = run(write(shop, EDIT | {"tests/test_pay.py": None}), "touches", "--json").result
    assert (result["affected_tests"], result["unmapped"], result["deleted"]) == ([], [], ["tests/test_pay.py"])


def test_a_file_that_became_a_package(shop):
    write(shop, {"db/ledger.py": None, "db/ledger/__init__.py": ""})
    assert touched(shop) == (["db/ledger.py", "db/ledger/__init__.py"], AFFECTED)


def test_a_rename_affects_who_imports_the_old_name(shop):
    git(shop, "mv", "db/ledger.py", "db/books.py")
    assert touched(shop) == (["db/books.py", "db/ledger.py"], AFFECTED)
    commit(shop, {"pay/api.py": "import db.books\n"})
    assert touched(shop, "HEAD") == (["db/books.py", "db/ledger.py", "pay/api.py"], ["tests/test_pay.py"])
    result = run(shop, "diff", "HEAD~", "--json").result
    assert [result[key] for key in ("added", "removed", "diagnostics", "resolved")] == [[]] * 4


def test_a_root_commit_adds_everything(shop):
    assert touched(shop, "HEAD") == (sorted(SHOP), [])


def test_a_commit_is_judged_as_it_was(shop):
    edit = commit(shop, EDIT)
    commit(shop, {"pay/api.py": ""})
    assert touched(shop, edit) == (["db/ledger.py"], AFFECTED)
    assert json.loads(run(shop, "touches", edit, "--json").out)["basis"]["commit"] == edit


def test_ranges_and_a_merge(shop):
    git(shop, "switch", "-c", "side")
    commit(shop, EDIT)
    git(shop, "switch", "main")
    commit(shop, NEW_EDGE)
    assert touched(shop, "main...side")[0] == ["db/ledger.py"]
    assert touched(shop, "..side")[0] == ["db/ledger.py", "pay/api.py"]
    assert added(shop, "side...main") == [("pay", "log")]
    git(shop, "merge", "side", "-m", "Merge")
    assert touched(shop, "HEAD") == (["db/ledger.py"], AFFECTED)


def test_a_conflicted_file_is_uncommitted_work(shop):
    git(shop, "switch", "-c", "side")
    commit(shop, EDIT)
    git(shop, "switch", "main")
    commit(shop, {"db/ledger.py": "# otherwise\n"})
    git(shop, "read-tree", "-m", "main~", "main", "side")
    assert touched(shop) == (["db/ledger.py"], AFFECTED)


def test_a_shallow_clone(shop, tmp_path):
    commit(shop, EDIT)
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), "clone")
    clone = tmp_path / "clone"
    for arguments in (("touches", "HEAD"), ("diff", "HEAD~")):
        outcome = run(clone, *arguments)
        assert (outcome.status, "git fetch --unshallow" in outcome.err) == (2, True)
    assert added(write(clone, NEW_EDGE), "HEAD") == [("pay", "log")]


def test_a_lost_object_is_an_unknown(shop):
    lost = git(shop, "rev-parse", "HEAD:pay/api.py")
    commit(shop, NEW_EDGE)
    (shop / ".git/objects" / lost[:2] / lost[2:]).unlink()
    (unknown,) = json.loads(run(shop, "diff", "HEAD~", "--json").out)["unknowns"]
    assert (unknown["path"], unknown["detail"]) == ("pay/api.py", "before the change, git could not read its content")


def test_a_worktree(shop, tmp_path):
    git(shop, "worktree", "add", "-b", "other", tmp_path / "other")
    other = write(tmp_path / "other", NEW_EDGE)
    assert (touched(other), added(other, "main")) == ((["pay/api.py"], ["tests/test_pay.py"]), [("pay", "log")])
    assert touched(shop) == ([], [])


def test_a_root_below_the_git_root(tmp_path):
    commit(tmp_path, {"elsewhere.py": ""})
    commit(tmp_path, {f"apps/shop/{path}": text for path, text in SHOP.items()})
    write(tmp_path, {"apps/shop/db/ledger.py": None, "elsewhere.py": "# edited\n"})
    assert touched(tmp_path, "--root", "apps/shop") == (["db/ledger.py"], AFFECTED)
    commit(tmp_path, {})
    assert touched(tmp_path, "HEAD", "--root", "apps/shop") == (["db/ledger.py"], AFFECTED)
    assert added(tmp_path, "HEAD~2", "--root", "apps/shop") == [(".", "pay"), ("pay", "db")]


@pytest.mark.parametrize("arguments", [("touches",), ("touches", "HEAD"), ("diff", "HEAD")])
def test_no_git(tmp_path, arguments):
    outcome = run(write(tmp_path, SHOP), *arguments)
    assert (outcome.status, "not in a git repository" in outcome.err) == (2, True)


def test_no_commits(tmp_path):
    git(write(tmp_path, SHOP), "init")
    assert touched(tmp_path)[0] == sorted(SHOP)
    assert "no commits yet" in run(tmp_path, "diff", "HEAD").err


@pytest.mark.parametrize("command", ["touches", "diff"])
@pytest.mark.parametrize("revision", ["nope", "nope..HEAD", "HEAD...--output=made"])
def test_an_unknown_revision(shop, command, revision):
    outcome = run(shop, command, revision)
    assert (outcome.status, outcome.out, "is not a commit in this repository" in outcome.err) == (2, "", True)


def test_nothing_is_written_and_no_configured_program_runs(shop, tmp_path):
    commit(shop, {".gitattributes": "*.py filter=own diff=own\n"} | NEW_EDGE)
    program = f"touch {tmp_path / 'ran'}; cat"
    for key in ("filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        git(shop, "config", key, program)
    git(shop, "config", "filter.own.required", "true")
    os.utime(shop / "pay/api.py", (1, 1))
    write(shop, EDIT)

    def disk():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    before = disk()
    assert (touched(shop)[0], added(shop, "HEAD~")) == (["db/ledger.py"], [("pay", "log")])
    assert touched(shop, "HEAD")[0] == [".gitattributes", "pay/api.py"]
    assert disk() == before


def test_diff_for_people_and_for_a_pull_request(shop):
    write(shop, NEW_EDGE | {"`@all` <b>.txt": ""})
    plain, markdown = run(shop, "diff", "HEAD").out, run(shop, "diff", "HEAD", "--format", "markdown").out
    for shown in (plain, markdown):
        assert "Edges: 1 added, 0 removed, 0 changed. Findings: 2 new, 0 resolved." in shown
        assert all(part in shown for part in ("pay → log", "ACC022", "ACC073", "pay/api.py:2"))
    assert "- `` `@all` <b>.txt `` " in markdown
