"""Contracts that never load, and instruction files that cannot work."""

import pytest

from support import run, snapshot_of, write

CODE = {"src/clay/mix.py": "", "src/glaze/dip.py": ""}
CLAY = "src/clay/AGENTS.md"
OFF = CODE | {"AGENTS.md": "Be brief.\n", "CLAUDE.md": "@AGENTS.md\n", CLAY: "Keep it damp.\n"}
SKILL = "---\nname: fire\ndescription: Use when the kiln is full\n---\nFire it.\n"


def found(files, code):
    return [
        (finding.severity, finding.path, finding.target)
        for finding in snapshot_of(files).findings
        if finding.code == code
    ]


def rule(front):
    return f"---\n{front}\n---\nBe brief.\n"


@pytest.mark.parametrize(
    ("changes", "unloaded"),
    [
        ({}, [(CLAY, "claude")]),
        ({"CLAUDE.md": "Be kind."}, [("AGENTS.md", "claude"), (CLAY, "claude")]),
        ({"CLAUDE.md": "AGENTS.md"}, [(CLAY, "claude")]),
        ({"CLAUDE.md": "<!-- Nothing yet. -->\n"}, []),
        ({"CLAUDE.md": None, ".claude/settings.json": "{}"}, []),
        ({"CLAUDE.md": None, "src/CLAUDE.md": "Be kind."}, []),
        ({"CLAUDE.md": None, "src/clay/CLAUDE.md": "Be kind."}, [(CLAY, "claude")]),
        ({"CLAUDE.md": f"@AGENTS.md\n@{CLAY}\n"}, []),
        ({"src/clay/CLAUDE.md": "Keep it damp.\n"}, []),
        ({"src/clay/CLAUDE.md": "Read `@AGENTS.md`."}, [(CLAY, "claude")]),
        ({"CLAUDE.md": None, "AGENTS.override.md": "Mine."}, [("AGENTS.md", "codex")]),
        ({"CLAUDE.md": None, ".codex/config.toml": ""}, []),
        ({"CLAUDE.md": None, "GEMINI.md": "@AGENTS.md"}, [(CLAY, "gemini")]),
        ({"CLAUDE.md": None, ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'}, []),
        ({"CLAUDE.md": None, ".gemini/config.yaml": "", ".cursor/rules/a.mdc": "Be kind."}, []),
        ({CLAY: None, "tests/fixtures/a/AGENTS.md": "Data.", ".agents/skills/a/AGENTS.md": "Part of a skill."}, []),
    ],
)
def test_a_contract_that_never_reaches_an_agent_in_use(changes, unloaded):
    files = {path: text for path, text in (OFF | changes).items() if text is not None}
    assert found(files, "DM008") == [("info", *pair) for pair in unloaded]


def test_one_command_makes_them_all_load(tmp_path):
    more = {
        "src/glaze/AGENTS.md": "Stir.\n",
        "src/glaze/CLAUDE.md": "# Glaze\r\n\r\nDip once.\r\n",
        "GEMINI.md": "Hello.\n",
    }
    write(tmp_path, OFF | more)
    assert run(tmp_path, "apply", "dm008", "--yes").status == 0
    assert (tmp_path / "src/glaze/CLAUDE.md").read_bytes() == b"# Glaze\r\n\r\nDip once.\r\n\r\n@AGENTS.md\r\n"
    assert run(tmp_path, "check", "--json").result["diagnostics"] == []
    agents = {agent["name"]: agent for agent in run(tmp_path, "context", "src/clay", "--json").result["agents"]}
    assert all(CLAY in [file["path"] for file in agents[name]["files"]] for name in ("claude", "gemini"))


@pytest.mark.parametrize("is_linked", [False, True])
def test_an_import_is_not_written_where_it_would_not_work(tmp_path, is_linked):
    write(tmp_path, OFF | {".gitignore": "" if is_linked else "src/**/CLAUDE.md"})
    if is_linked:
        (tmp_path / "src/clay/CLAUDE.md").symlink_to("../../AGENTS.md")
    result = run(tmp_path, "apply", "DM008", "--yes", "--json").result
    assert result["written"] == []
    assert ("a link" if is_linked else "ignored") in result["changes"][0]["paste_only"][0]["why"]


@pytest.mark.parametrize(("claude", "written"), [("@AGENTS.md", ["AGENTS.md", "CLAUDE.md"]), ("", ["AGENTS.md"])])
def test_a_new_contract_comes_with_what_it_needs_to_load(tmp_path, claude, written):
    write(tmp_path, {"AGENTS.md": "Be brief.", "CLAUDE.md": claude, "pay/api.py": "import db.rows", "db/rows.py": ""})
    assert run(tmp_path, "apply", "pay", "--yes", "--json").result["written"] == [f"pay/{name}" for name in written]
    assert run(tmp_path, "check", "--json").result["diagnostics"] == []


@pytest.mark.parametrize(
    ("path", "text", "faults"),
    [
        (".claude/rules/a.md", rule("paths: src/clay/**, src/gone/**"), [("info", "src/gone/**")]),
        (".claude/rules/a.md", rule("paths: ./src/**"), [("warning", "./src/**")]),
        (".claude/rules/a.md", rule('paths: "src/{clay,gone}/**"'), []),
        (".claude/rules/a.md", rule("paths: made/**"), []),
        (".claude/rules/a.md", rule("paths: *.py\ndescription: Types: all"), []),
        (".claude/rules/a.md", rule("paths:\n  - **/*.py"), [("warning", "front matter")]),
        (".claude/rules/a.md", "---\npaths: src/**\n\nBe brief.", [("warning", "front matter")]),
        (".claude/rules/a.md", "\n" + rule("paths: src/**"), [("warning", "front matter")]),
        (".claude/rules/a.md", "---\n\nA rule under a line.", []),
        (".claude/rules/a.md", rule("globs: src/**"), [("info", "globs")]),
        (".claude/rules/a.mdc", "Be brief.", [("warning", "a.mdc")]),
        (".cursor/rules/a.mdc", rule("globs:\n  - **/*.py"), []),
        (".cursor/rules/a.mdc", rule("globs: gone/**\nalwaysApply: true"), []),
        (".cursor/rules/a.mdc", rule("alwaysApply: always"), [("warning", "alwaysApply")]),
        (".cursor/rules/a.md", "Be brief.", [("warning", "a.md")]),
        (".cursor/rules/README.md", "About the rules.", []),
        (".github/instructions/a.instructions.md", rule('applyTo: "*.py"'), [("warning", "*.py")]),
        (".github/instructions/a.instructions.md", rule("paths: src/**"), [("warning", "paths")]),
        (".github/instructions/a.md", "Be brief.", [("warning", "a.md")]),
        (".github/copilot_instructions.md", "Be brief.", [("warning", "copilot_instructions.md")]),
        (".windsurf/rules/a.md", rule("trigger: always_on") + "Word. " * 2000, [("warning", "size")]),
        ("agents.md", "Be brief.", [("warning", "agents.md")]),
        ("Gemini.md", "Be brief.", [("warning", "Gemini.md")]),
        (".gemini/settings.json", "{", [("warning", "settings")]),
        ("AGENTS.md", "```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n```\n", []),
        (".agents/skills/a/SKILL.md", SKILL, []),
        (".agents/skills/a/SKILL.md", SKILL.replace("when", "when:"), []),
        (".cursor/skills/a/SKILL.md", SKILL.replace("when", "when:"), [("info", "front matter")]),
        (".agents/skills/group/a/SKILL.md", SKILL, []),
        (".gemini/skills/a/SKILL.md", rule("description: Fires pots"), [("info", "name")]),
        (".gemini/skills/group/a/SKILL.md", SKILL, [("info", ".gemini/skills")]),
        ("CLAUDE.md", "@import ./src/clay/mix.py", [("warning", "src/clay/mix.py")]),
        ("CLAUDE.md", "```css\n@import 'src/clay/mix.py';\n```", []),
        (".agents/skills/a/SKILL.md", "Fire it.", [("warning", "description")]),
        (".claude/skills/a/SKILL.md", "Fire it.", [("info", "description")]),
        (".claude/skills/a/SKILL.md", rule('description: "a\n  b: ['), [("warning", "front matter")]),
        (".claude/skills/a/SKILL.md", SKILL + "<<<<<<< HEAD\n", [("warning", "conflict")]),
        (".claude/skills/a/SKILL.md", SKILL.encode("utf-16"), [("warning", "encoding")]),
        (".claude/skills/a/skill.md", SKILL, [("warning", "skill.md")]),
        (".claude/skills/group/a/SKILL.md", SKILL, [("info", ".claude/skills")]),
        ("tests/fixtures/.cursor/rules/a.md", "Data.", []),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_file_that_cannot_work(path, text, faults):
    files = CODE | {".gitignore": "made/", path: text}
    assert found(files, "DM009") == [(severity, path, target) for severity, target in faults]


def test_a_page_in_a_rules_folder_that_a_contract_points_to_is_no_fault():
    assert (
        found({"AGENTS.md": "See [tests](.cursor/rules/tests.md).", ".cursor/rules/tests.md": "Run them."}, "DM009")
        == []
    )


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"CLAUDE.md": "@a.md", "a.md": "@b.md", "b.md": "@a.md"}, ("b.md", "a.md")),
        ({"CLAUDE.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 5)}, "5.md": "Far."}, ("4.md", "5.md")),
        ({".claude/CLAUDE.md": "@docs/a.md", "docs/a.md": "Near."}, (".claude/CLAUDE.md", "docs/a.md")),
        (
            {"CLAUDE.md": "@.cursor/rules/a.mdc", ".cursor/rules/a.mdc": "Be brief."},
            ("CLAUDE.md", ".cursor/rules/a.mdc"),
        ),
    ],
)
def test_an_import_that_fails(files, fault):
    assert found(files, "DM009") == [("warning", *fault)]


def test_a_bad_file_stops_nothing_else():
    files = {
        "CLAUDE.md": "@a.md @huge.md @odd.md",
        "a.md": "@CLAUDE.md\n\n`src/clay/` must not import `src/glaze/`.",
        "huge.md": "Word. " * 50_000,
        "odd.md": b"\xff\xfe",
        ".claude/rules/braces.md": rule("paths: " + "{a,b}" * 40),
        "src/clay/mix.ts": "import '../glaze/dip'",
        "src/glaze/dip.ts": "",
    }
    assert sorted((finding.code, finding.path) for finding in snapshot_of(files).findings) == [
        ("ACC001", "odd.md"),
        ("ACC024", "src/clay/mix.ts"),
        ("ACC041", "huge.md"),
        ("DM009", ".claude/rules/braces.md"),
        ("DM009", "a.md"),
    ]


@pytest.mark.parametrize(
    ("files", "noted"),
    [
        ({"CLAUDE.md": 40}, []),
        ({"AGENTS.md": 20, "CLAUDE.md": 21, ".claude/rules/a.md": 22}, []),
        ({"AGENTS.md": 40, "AGENTS.override.md": 1}, []),
        ({"AGENTS.md": 20, "a/AGENTS.override.md": 21}, ["a/AGENTS.override.md"]),
    ],
)
def test_only_what_codex_loads_counts_toward_its_limit(files, noted):
    sized = {path: "x" * 1024 * size for path, size in files.items()}
    assert [path for _, path, _ in found(sized, "DM002")] == noted
    assert found(sized | {".codex/config.toml": "project_doc_max_bytes = 65536"}, "DM002") == []


@pytest.mark.parametrize(("sign", "expected"), [("CLAUDE.md", 0), (".github/copilot-instructions.md", 1)])
def test_a_skill_that_is_not_yaml_is_noted_only_for_an_agent_that_may_drop_it(sign, expected):
    files = {sign: "Be brief.\n", ".claude/skills/fire/SKILL.md": SKILL.replace("when", "when:")}
    assert len(found(files, "DM009")) == expected
