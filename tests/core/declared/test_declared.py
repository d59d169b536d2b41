"""Which file is the contract, owners, skills and standards, and the findings that span contracts."""

import pytest

from support import run, snapshot_of, write

LIST = "## Dependencies\n\n- `db/`\n"
DB = {"db/rows.ts": ""}


def found(files, *codes):
    return [(f.code, f.severity, f.path, f.line, f.target) for f in snapshot_of(files).findings if f.code in codes]


@pytest.mark.parametrize(
    ("files", "contract"),
    [
        ({"pay/CLAUDE.md": LIST}, "pay/CLAUDE.md"),
        ({"pay/AGENTS.md": LIST, "pay/CLAUDE.md": "@AGENTS.md\n"}, "pay/AGENTS.md"),
        ({"pay/AGENTS.md": LIST, "pay/CLAUDE.md": "AGENTS.md"}, "pay/AGENTS.md"),
        ({"pay/AGENTS.md": "@CLAUDE.md\n", "pay/CLAUDE.md": LIST}, "pay/CLAUDE.md"),
        ({"pay/agents.md": LIST, "pay/README.md": ""}, "pay/agents.md"),
        ({"pay/Claude.MD": LIST}, "pay/Claude.MD"),
        ({"pay/agents.md": "", "pay/AGENTS.md": LIST}, "pay/AGENTS.md"),
    ],
)
def test_a_pointer_or_a_second_name_adds_no_declaration(files, contract):
    snapshot = snapshot_of(files | DB)
    assert [(dependency.provenance.source, dependency.target) for dependency in snapshot.declared.dependencies] == [
        (contract, "db")
    ]
    is_miscased = any(
        path.lower().endswith(("agents.md", "claude.md")) and not path.endswith(("AGENTS.md", "CLAUDE.md"))
        for path in files
    )
    assert [finding.code for finding in snapshot.findings] == ["DM009"] * is_miscased + ["ACC013"]


def test_a_page_about_agents_is_no_contract():
    files = {"docs/agents.md": LIST, "guide/agents.md": LIST, "guide/tools.md": "", "pay/subagents.md": LIST}
    assert snapshot_of(files | DB).declared.contracts == {}


def test_a_linked_contract_is_read_once(tmp_path):
    write(tmp_path, {"pay/AGENTS.md": LIST, "pay/cards/a.ts": ""} | DB)
    (tmp_path / "pay/CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "pay/cards/CLAUDE.md").symlink_to("../AGENTS.md")
    edges = run(tmp_path, "graph", "--json").result["edges"]
    assert [(edge["from"], edge["to"], edge["provenance"]["source"]) for edge in edges] == [
        ("pay", "db", "pay/AGENTS.md")
    ]


def test_a_path_behind_a_link_or_the_ignore_setting_is_not_gone(tmp_path):
    files = {"AGENTS.md": "[a](linked/rows.ts) [b](vendor/x.md)", ".driftmap/config.toml": 'ignore = ["vendor/"]'}
    write(tmp_path, files | DB | {"vendor/x.md": ""})
    (tmp_path / "linked").symlink_to("db")
    assert run(tmp_path, "check", "--json").result["diagnostics"] == []


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"# Pay\ncaf\xe9\n", "ACC001", "not UTF-8 text (line 2)"),
        (LIST.encode("utf-16"), "ACC001", "not UTF-8"),
        (LIST.encode("utf-16-le"), "ACC001", "not UTF-8"),
        (b"x" * 300_000, "ACC041", "256 KB"),
    ],
    ids=["latin-1", "utf-16", "utf-16 without BOM", "too large"],
)
def test_an_unreadable_contract_names_the_cause_and_stays_a_boundary(content, code, cause):
    snapshot = snapshot_of({"pay/AGENTS.md": content, "fixtures/a/AGENTS.md": content})
    (finding,) = snapshot.findings
    assert (finding.code, finding.path) == (code, "pay/AGENTS.md")
    assert cause in finding.message
    assert "pay" in snapshot.graph.boundaries


def test_a_contract_under_fixtures_raises_nothing():
    text = "Dependencies: `../gone/`\n\n[CODE:gone.py:1] [a](gone.md)"
    assert len(snapshot_of({"tests/a/AGENTS.md": text}).findings) == 3
    assert snapshot_of({"fixtures/a/AGENTS.md": text}).findings == []


def owners(files, path):
    return [owner.name for owner in snapshot_of(files).declared.owners(path)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_codeowners_last_match_wins(end):
    rows = ["\ufeff* @all", "*.md @docs", "/db/\t@data  @dba # ask @nobody", "/db/free/", "/web/* @web", r"/a\ b/ @ab"]
    files = dict.fromkeys(["db/rows.ts", "db/free/x.ts", "web/a.ts", "web/deep/b.ts", "a b/c.ts", "README.md"], "")
    files[".github/CODEOWNERS"] = end.join(rows)
    expected = {
        ".": ["@all"],
        "README.md": ["@docs"],
        "db": ["@data", "@dba"],
        "db/free": [],
        "web": ["@web"],
        "web/deep": ["@all"],
        "a b": ["@ab"],
    }
    assert {path: owners(files, path) for path in expected} == expected
    assert snapshot_of(files).declared.owners("db")[0].provenance.place == ".github/CODEOWNERS:3"


def test_gitlab_sections_each_give_an_owner():
    assert owners(DB | {"CODEOWNERS": "[Data][2] @data\ndb/\n^[Review]\n* @review\n"}, "db") == ["@data", "@review"]


def test_a_bad_codeowners_line_costs_only_itself():
    files = DB | {"CODEOWNERS": "db/ @data\n/ @x x\nweb/ web-team\n"}
    assert [line for *_, line, _ in found(files, "ACC060")] == [2, 3]
    assert owners(files, "db") == ["@data"]


def test_owners_are_inherited_claimed_and_joined_with_codeowners():
    files = DB | {"AGENTS.md": "Owner: core", "pay/AGENTS.md": "Owner: pay\nOwns: db/", "web/AGENTS.md": ""}
    files["CODEOWNERS"] = "/db/ @dba"
    assert owners(files, "web") == ["core"]
    assert owners(files, "db/rows.ts") == ["pay", "@dba"]


def test_two_claims_on_one_path():
    files = DB | {"pay/AGENTS.md": "Owns: `db/`", "web/AGENTS.md": "## Owns\n\n- `../db`\n- Routing"}
    assert found(files, "ACC030") == [("ACC030", "error", "web/AGENTS.md", 3, "db")]
    files = {"pay/AGENTS.md": "Owner: pay\nOwns: `db/`"}
    assert found(files | {"db/AGENTS.md": "Owner: data"}, "ACC030") == [("ACC030", "error", "pay/AGENTS.md", 2, "db")]
    assert found(files | {"db/AGENTS.md": "Owner: pay"}, "ACC030") == []


def test_an_unowned_dependency_is_noted_only_where_owners_are_declared():
    files = DB | {"pay/AGENTS.md": LIST}
    assert found(files, "ACC031") == []
    assert found(files | {"CODEOWNERS": "/pay/ @pay"}, "ACC031") == [("ACC031", "info", "pay/AGENTS.md", 3, "db")]
    assert found(files | {"CODEOWNERS": "* @all"}, "ACC031") == []


def test_a_long_chain_is_noted_once_where_it_first_passes_the_limit():
    half = "x" * 16_384
    files = {"AGENTS.md": half, "a/AGENTS.md": half, "a/b/AGENTS.md": "x", "a/b/c/AGENTS.md": half}
    assert found(files, "DM002") == [("DM002", "info", "a/b/AGENTS.md", None, None)]


def test_skills_and_standards_are_required_by_name_or_path():
    skills = [".agents/skills/release/SKILL.md", ".claude/skills/db-review/SKILL.md", ".claude/skills/lint/SKILL.md"]
    files = dict.fromkeys([*skills, ".acc/config/standards/naming.md"], "")
    files["AGENTS.md"] = "Run `lint`. Use the `release` skill.\n\n[Review](.claude/skills/db-review/)\n\n"
    files["AGENTS.md"] += "## Standards\n\n- naming\n"
    requires = snapshot_of(files).declared.contracts["AGENTS.md"].requires
    assert [(require.target, require.provenance.line) for require in requires] == [
        (skills[0], 1),
        (skills[1], 3),
        (".acc/config/standards/naming.md", 7),
    ]


def test_a_source_file_over_the_size_limit_is_an_unknown_and_no_finding():
    files = dict.fromkeys(("dist/app.js", "web/app.min.js", "bridge/cli.cjs"), "x;" * 1_100_000)
    assert found(files, "ACC041") == []
    assert {unknown.path for unknown in snapshot_of(files).unknowns} == files.keys()
