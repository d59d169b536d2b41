"""What each agent loads for a path."""

import json
import re
from pathlib import Path

import pytest

from driftmap.core.declared.agents.table import AGENTS
from driftmap.workspace.tokens import count_tokens
from support import run, write

PROJECT = Path(__file__).parents[2]
CASES = json.loads((PROJECT / "tests/cases/context.json").read_text("utf-8"))
STORE = "src/db/store.py"
SHARED = "Every amount is a whole number of cents, never a float."


def context(root, files, agent, *options):
    write(root, {STORE: ""} | files)
    (answer,) = run(root, "context", STORE, "--agent", agent, "--json", *options).result["agents"]
    return answer


def loads(answer):
    return [(file["path"], file["when"]) for file in answer["files"]]


def misses(answer):
    return {missed["path"]: missed["reason"] for missed in answer["missed"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases(case, tmp_path):
    write(tmp_path, case["files"])
    for agent, expected in case["loads"].items():
        (answer,) = run(tmp_path, "context", case["path"], "--agent", agent, "--json").result["agents"]
        assert sorted(path for path, when in loads(answer) if when != "on-request") == sorted(expected)


def test_when_each_file_loads_what_it_costs_and_what_is_missed(tmp_path):
    files = {
        "CLAUDE.md": "@AGENTS.md\n\n<!-- A long remark that no agent gets. -->\n",
        "AGENTS.md": "Be brief.",
        "src/AGENTS.md": "Be exact.",
        "src/db/CLAUDE.md": "Close each cursor.",
        ".claude/rules/db.md": "---\npaths: db\n---\nName each column.",
        ".claude/rules/web.md": "---\npaths: web/**\n---\nNot here.",
        ".claude/skills/migrate/SKILL.md": "---\ndescription: Migrates\n---\nRun it.",
        ".cursorrules": "Use tabs.",
    }
    answer = context(tmp_path, files, "Claude Code")
    assert loads(answer) == [
        ("CLAUDE.md", "always"),
        ("AGENTS.md", "always"),
        (".claude/rules/db.md", "on-read"),
        ("src/db/CLAUDE.md", "on-read"),
        (".claude/skills/migrate/SKILL.md", "on-request"),
    ]
    assert answer["tokens"] == sum(
        map(count_tokens, ["@AGENTS.md", "Be brief.", "Name each column.", "Close each cursor."])
    )
    assert answer["files"][1]["provenance"] == {
        "kind": "declared",
        "source": "CLAUDE.md",
        "line": 1,
        "detail": "imported by CLAUDE.md",
    }
    assert misses(answer) == {
        "src/AGENTS.md": "CLAUDE.md turns off every AGENTS.md",
        ".cursorrules": "only Cursor and Cline read such a file",
    }


def test_the_working_directory_decides_what_codex_gets_and_its_limit_cuts_the_end(tmp_path):
    files = {"AGENTS.md": "word " * 6000, "src/AGENTS.md": "more " * 6000, "src/db/AGENTS.md": "Last."}
    assert "below the working directory" in misses(context(tmp_path, files, "codex"))["src/AGENTS.md"]
    answer = context(tmp_path, files, "codex", "--cwd", "src/db")
    assert loads(answer) == [("AGENTS.md", "always"), ("src/AGENTS.md", "always")]
    assert answer["files"][1]["tokens"] == count_tokens(files["src/AGENTS.md"][:2768])
    assert "cut after 2,768 bytes" in answer["files"][1]["caution"]
    assert "32,768 bytes" in misses(answer)["src/db/AGENTS.md"]


def test_claude_code_asks_before_an_import_from_outside_its_working_directory(tmp_path):
    answer = context(tmp_path, {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Be brief."}, "claude", "--cwd", "src")
    assert loads(answer) == [("CLAUDE.md", "always")]
    assert "a person must allow" in misses(answer)["AGENTS.md"]


def test_a_rule_with_globs_that_is_also_imported_loads_at_the_start(tmp_path):
    files = {"AGENTS.md": "@.claude/rules/a.md", ".claude/rules/a.md": "---\npaths: src/**\n---\nBe brief."}
    assert sorted(loads(context(tmp_path, files, "claude"))) == [
        (".claude/rules/a.md", "always"),
        ("AGENTS.md", "always"),
    ]


def test_a_passage_that_comes_twice_is_named_however_it_is_wrapped(tmp_path):
    files = {
        "CLAUDE.md": f"# Shop\n\n{SHARED}\n\nBe brief.",
        "src/CLAUDE.md": f"- Be brief.\n- {SHARED}".replace("cents, ", "cents,\n  "),
    }
    (repeat,) = context(tmp_path, files, "claude")["repeated"]
    assert (repeat["text"], repeat["tokens"]) == (SHARED, count_tokens(SHARED))
    assert [(place["source"], place["line"]) for place in repeat["places"]] == [("CLAUDE.md", 3), ("src/CLAUDE.md", 2)]


def test_a_link_loads_under_its_own_name_and_its_target_is_not_missed(tmp_path):
    write(tmp_path, {"AGENTS.md": "Be brief."})
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    answer = context(tmp_path, {}, "claude")
    assert [(file["path"], file["real_path"]) for file in answer["files"]] == [("CLAUDE.md", "AGENTS.md")]
    assert answer["missed"] == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--agent", "clippy"], "They are claude, codex"),
        (["--cwd", STORE], "is a file"),
        (["--cwd", "no"], "not in the repository"),
    ],
)
def test_bad_arguments_are_named(tmp_path, options, cause):
    outcome = run(write(tmp_path, {STORE: ""}), "context", *options)
    assert outcome.status == 2
    assert cause in outcome.err


def test_the_demo_has_a_contract_that_never_loads(demo):
    assert re.search(
        r"missed +web/storefront/AGENTS.md +web/storefront/CLAUDE.md is read",
        run(demo, "context", "web/storefront").out,
    )
    assert "DM008" in run(demo, "check").out


@pytest.mark.parametrize("agent", AGENTS, ids=lambda agent: agent.name)
def test_the_manual_has_each_agents_files_and_what_they_were_checked_against(agent):
    rows = "".join(
        row
        for row in (PROJECT / "docs/agents.md").read_text("utf-8").splitlines()
        if row.startswith(f"| {agent.title} ")
    )
    for fact in (
        agent.checked,
        *(f"`{kind.name}" for kind in agent.files),
        *(f"`{folder}" for folder in agent.skill_folders),
    ):
        assert fact in rows
