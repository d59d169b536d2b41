"""`statements`, what `check` says was checked, and the demo's history."""

import os

import pytest

from driftmap.workspace.demo import make_demo
from support import commit, git, run, write

FILES = {
    "AGENTS.md": "# Pots\n\nShape with `throw_pot()`, then call `fire_kiln()`. The recipes are in `src/glaze.py`.\n",
    "src/clay.py": "from . import glaze\n\n\ndef throw_pot():\n    pass\n\n\ndef fire_kiln():\n    pass\n",
    "src/glaze.py": "DEPTH = 1\n",
}
SUBJECT = "Rename @everyone's [b]wheel[/b], closes #12"


@pytest.fixture
def root(tmp_path):
    commit(tmp_path / "pots", FILES)
    commit(tmp_path / "pots", {"src/clay.py": FILES["src/clay.py"].replace("throw_pot", "shape_pot")}, SUBJECT)
    commit(tmp_path / "pots", {"README.md": "Pots.\n"})
    return tmp_path / "pots"


def test_json_gives_each_statement_with_its_evidence_and_finding(root):
    result, [finding] = run(root, "statements", "--json").result, run(root, "check", "--json").result["diagnostics"]
    broken, name, path = result["statements"]
    assert (broken["text"], broken["verdict"], broken["finding"]) == ("throw_pot()", "broken", finding["id"])
    assert (name["kind"], name["verdict"], name["finding"]) == ("name", "holds", None)
    assert [(place["source"], place["line"]) for place in name["evidence"]] == [("src/clay.py", 8)]
    assert (path["path"], path["line"], path["kind"]) == ("AGENTS.md", 3, "path")
    assert result["summary"] == run(root, "check", "--json").result["summary"]["statements"]
    assert (result["summary"]["total"], result["summary"]["holds"], result["summary"]["broken"]) == (3, 2, 1)


def test_a_finding_names_the_commit_that_broke_it(root):
    [finding] = run(root, "check", "--json").result["diagnostics"]
    id = git(root, "rev-parse", "HEAD^")
    assert (finding["broken_by"], finding["moved_to"]) == (id, "shape_pot")
    assert finding["breaking_commit"] == {"id": id, "subject": SUBJECT, "author": "Test", "date": "2024-01-01"}


def test_text_leads_with_what_is_broken_and_filters_choose_the_rest(root):
    usual = run(root, "statements")
    assert usual.status == 0 and usual.out.startswith("✗ broken (1)")
    assert SUBJECT in usual.out and "fire_kiln" not in usual.out and "2 references hold, 1 broken." in usual.out
    assert "src/clay.py:8" in run(root, "statements", "--all").out
    chosen = run(root, "statements", "--verdict", "holds", "--kind", "name", "--json").result
    assert [found["text"] for found in chosen["statements"]] == ["fire_kiln()"] and chosen["summary"]["total"] == 3


@pytest.mark.parametrize("form", [[], ["--format", "markdown"], ["--format", "github"], ["--since", "HEAD"]])
def test_every_report_says_what_was_checked(root, form):
    assert "2 references hold, 1 broken." in run(root, "check", *form).out


def test_a_commits_subject_mentions_nobody_in_markdown(root):
    report = run(root, "check", "--format", "markdown").out
    assert " @everyone" not in report and " #12" not in report and "everyone" in report


def test_a_dismissed_statement_is_counted_apart(root):
    run(root, "dismiss", "--findings")
    assert "2 references hold, 0 broken, 1 broken but dismissed." in run(root, "check").out
    assert run(root, "statements", "--json").result["statements"][0]["waiver"] == "dismissed"


def test_with_little_or_no_history_it_says_how_many_lacked_a_witness(root, tmp_path):
    git(tmp_path, "clone", "--depth", "1", root.as_uri(), "shallow")
    plain = write(tmp_path / "plain", {name: (root / name).read_text() for name in FILES})
    for place, reach, words in ((tmp_path / "shallow", "shallow", "--unshallow"), (plain, "none", "no git history")):
        summary = run(place, "check", "--json").result["summary"]["statements"]
        assert (summary["doubtful"], summary["lacking_witness"], summary["history"]) == (1, 1, reach)
        assert "1 statement lacked a witness" in (said := run(place, "check").out) and words in said


def test_the_demo_shows_a_renamed_function_a_moved_file_and_a_dead_command(tmp_path):
    run(tmp_path, "demo", "--root", "shop")
    found = run(tmp_path / "shop", "check", "--json").result["diagnostics"]
    witnessed = {finding["target"]: finding for finding in found if finding["broken_by"]}
    assert witnessed.keys() == {"format_price", "src/shop/schema.sql", "src/shop/emails", "lint"}
    assert witnessed["src/shop/schema.sql"]["moved_to"] == "src/shop/db/schema.sql"
    assert len({finding["broken_by"] for finding in witnessed.values()}) == 4
    assert git(tmp_path / "shop", "status", "--porcelain") == ""


def test_the_demos_commits_are_the_same_whatever_the_users_git_settings(tmp_path, monkeypatch):
    usual = git(make_demo(tmp_path / "usual"), "rev-parse", "HEAD")
    hook = write(tmp_path, {"template/hooks/reference-transaction": "#!/bin/sh\nexit 1\n"}) / "template/hooks"
    (hook / "reference-transaction").chmod(0o755)
    settings = f"[commit]\ngpgsign = true\n[core]\nautocrlf = true\nhooksPath = {hook}\n[init]\ndefaultBranch = x\n"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path, {"gitconfig": settings}) / "gitconfig"))
    monkeypatch.setenv("GIT_TEMPLATE_DIR", str(hook.parent))
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert git(make_demo(tmp_path / "odd"), "rev-parse", "main") == usual


def test_with_no_git_the_demo_is_a_plain_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert run(tmp_path, "demo", "--root", "shop").status == 0
    assert not (tmp_path / "shop/.git").exists()
    assert "lacked a witness" in run(tmp_path / "shop", "check").out
