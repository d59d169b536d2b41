"""What the repository only carries is neither checked nor edited."""

import json

import pytest

from driftmap.core.fixes.suggestions.queue import suggest
from driftmap.core.questions.report import ReportRequest, ask_report
from support import commit, run, snapshot_of

STALE = "# Kit\n\n- `a.py` — here\n- `lib/gone.py` — made later\n\nSee [the guide](guide.md).\n"
APP = {"CLAUDE.md": "# Pots\n", "src/app.py": "", "src/db/rows.py": ""}


def said_of(files, folder):
    snapshot = snapshot_of(files)
    return [one for one in (*snapshot.findings, *suggest(snapshot, None)) if one.path.startswith(f"{folder}/")]


@pytest.mark.parametrize(
    "folder",
    [
        "vendor/kit",
        "src/third_party/kit",
        "cli/templates/kit",
        "cli/template",
        "cli/template-react",
        "cli/app-template/web",
        "cli/Scaffold",
        "{{cookiecutter.name}}",
        "tests/fixtures/kit",
    ],
)
def test_a_contract_that_is_not_ours_gets_no_finding_and_no_suggestion(folder):
    def with_kit(home):
        return APP | {f"{home}/AGENTS.md": STALE, f"{home}/a.py": "import src.db.rows\n"}

    assert said_of(with_kit(folder), folder) == []
    assert {one.code for one in said_of(with_kit("cli/kit"), "cli/kit")} >= {"ACC070", "DM008"}


@pytest.mark.parametrize(
    ("importer", "imported", "is_ours"),
    [
        ("src/app.py", "src.templates.mail.render", True),
        ("src/app.py", "src.templates.index", True),
        ("src/app.py", "src.templates.names", False),
        ("tests/test_app.py", "src.templates.mail.render", False),
    ],
)
def test_templates_whose_code_the_application_imports_are_ours(importer, imported, is_ours):
    files = APP | {
        "src/templates/index.py": "import src.templates.mail.render\n",
        "src/templates/names.py": "",
        "src/templates/mail/AGENTS.md": "Must not import `src/db/`.\n",
        "src/templates/mail/render.py": "import src.db.rows\n",
        importer: f"import {imported}\n",
    }
    assert any(finding.code == "ACC024" for finding in snapshot_of(files).findings) == is_ours


@pytest.mark.parametrize(
    ("lock", "entry", "is_checked"),
    [
        ("skills-lock.json", {"Comb Kit": {"sourceType": "github"}}, False),
        ("skills.lock", {"comb-kit": {"ref": "1a2b"}}, False),
        ("skills-lock.json", {"comb-kit": {"sourceType": "local"}}, True),
        ("skills-lock.json", {"other": {"sourceType": "github"}}, True),
        ("web/skills-lock.json", {"comb-kit": {"sourceType": "github"}}, True),
        ("skills-lock.json", ["comb-kit"], True),
    ],
)
def test_a_skill_is_checked_unless_a_lock_file_pins_it(tmp_path, lock, entry, is_checked):
    skill = "---\nname: comb-kit\ndescription: Combs.\n---\n\nAlways wrap a `CombCell` in `web/row.tsx`.\n"
    files = {".claude/skills/comb-kit/SKILL.md": skill, "web/comb.tsx": "export function CombCell() {}\n"}
    commit(tmp_path, APP | files | {"web/row.tsx": "", lock: json.dumps({"skills": entry}, indent="\t")})
    commit(tmp_path, {"web/comb.tsx": None})
    assert run(tmp_path, "check", "--strict").status == is_checked


def test_a_page_of_a_skill_is_no_contract():
    files = APP | {"kit/skills/comb/SKILL.md": "Comb.\n", "kit/skills/comb/pages/AGENTS.md": STALE}
    assert list(snapshot_of(files).declared.contracts) == ["CLAUDE.md"]
    assert "kit/skills/AGENTS.md" in snapshot_of(files | {"kit/skills/AGENTS.md": "Words.\n"}).declared.contracts


@pytest.mark.parametrize(
    ("folder", "beside", "is_offered"),
    [("roles/chief", "SOUL.md", False), ("docs", "a.md", True), ("pay", "a.py", True)],
)
def test_a_loader_is_not_offered_for_a_folder_of_prompts(folder, beside, is_offered):
    files = APP | {f"{folder}/AGENTS.md": "Be kind.\n", f"{folder}/{beside}": ""}
    assert any(one.code == "DM008" for one in said_of(files, folder)) == is_offered


def test_what_is_not_ours_is_no_part_of_the_overview():
    files = APP | {"lib/a.py": "", **{f"{top}/kit/m{n}.py": "" for top in ("vendor", "template") for n in range(9)}}
    page = ask_report(snapshot_of(files), ReportRequest()).markdown
    parts = page.partition("## Parts")[2].partition("\n## ")[0]
    assert "`lib" in parts and "vendor" not in parts and "template" not in parts
