"""In a sparse checkout, what is tracked exists, and what is not on disk is unknown."""

import json

import pytest

from driftmap.workspace.scan import scan_directory
from support import commit, git, run, write

EXTRAS = {
    ".github/CODEOWNERS": "/src/shop/db/ @data\n",
    "docs/GUIDE.md": "# The money guide\n",
    "web/.gitignore": "made/\n",
    "src/shop/mail/AGENTS.md": (
        "Rows come from [SCHEMA:shop:ledger] and [CODE:src/shop/db/ledger.py:3], "
        "by [GRAPH:src/shop/pay->src/shop/db].\n\n"
        "- `web/kit/package.json`: the kit\n- `web/made/index.js`: the bundle\n\n"
        "## Relations\n\n- depends on [[The money guide]]\n"
    ),
}
CONES = [
    "src/shop/pay",
    "src/shop/db",
    "src/shop/mail",
    "src/shop/checkout",
    "src",
    "web/storefront",
    "web/kit",
    "docs",
    "execution/monthly-close",
    "execution/ledger-export",
    "tests",
]


def ids(root, command, key):
    return {entry["id"] for entry in run(root, command, "--json").result[key] if entry.get("code") != "ACC013"}


def test_no_cone_adds_a_finding_or_a_suggestion(demo):
    commit(demo, EXTRAS)
    (demo / "src/shop/log/CLAUDE.md").symlink_to("../db/AGENTS.md")
    commit(demo, {})
    findings, suggestions = ids(demo, "check", "diagnostics"), ids(demo, "discover", "suggestions")
    for cone in [*CONES, "src/shop/log"]:
        git(demo, "sparse-checkout", "set", cone)
        assert ids(demo, "check", "diagnostics") <= findings, cone
        assert ids(demo, "discover", "suggestions") <= suggestions, cone
        assert run(demo, "check", "--since", "HEAD", "--json").result["diagnostics"] == [], cone
        assert run(demo, "diff", "HEAD", "--json").result["changed"] == [], cone


def test_what_is_on_disk_is_still_checked_and_the_rest_is_named(demo):
    commit(demo, {})
    whole = scan_directory(demo)
    git(demo, "sparse-checkout", "set", "src/shop/pay")
    part = scan_directory(demo)
    assert part.tree.files == whole.tree.files
    assert part.code.imports_from("src/shop/pay") == whole.code.imports_from("src/shop/pay")
    assert "ACC024" in {finding.code for finding in part.findings}
    unknowns = json.loads(run(demo, "check", "--json").out)["unknowns"]
    assert {unknown["kind"] for unknown in unknowns} == {"not-checked-out"}
    assert {"docs", "src/shop/db", "web"} <= {unknown["path"] for unknown in unknowns}


@pytest.mark.parametrize(
    "call",
    [
        ["graph"],
        ["gaps"],
        ["impact", "src/shop/db"],
        ["slice", "src/shop/db"],
        ["skeleton"],
        ["audit"],
        ["touches"],
        ["search", "ledger"],
    ],
)
def test_every_question_is_answered(demo, call):
    commit(demo, {})
    status = run(demo, *call).status
    git(demo, "sparse-checkout", "set", "src/shop/pay")
    assert run(demo, *call).status <= status


def test_settings_and_decisions_apply_though_they_are_not_checked_out(tmp_path):
    config = "[[forbidden_deps]]\nfrom = 'app'\nto = ['db', 'ui']\n"
    commit(tmp_path, {".driftmap/config.toml": config, "app/a.py": "import db.b, ui.c", "db/b.py": "", "ui/c.py": ""})
    first, second = sorted(ids(tmp_path, "check", "diagnostics"))
    run(tmp_path, "dismiss", first, "--reason", "Agreed")
    commit(tmp_path, {})
    git(tmp_path, "sparse-checkout", "set", "app")
    assert ids(tmp_path, "check", "diagnostics") == {second}
    refused = run(tmp_path, "dismiss", second, "--reason", "Later")
    assert refused.status == 1
    assert "sparse-checkout add .driftmap" in " ".join(refused.err.split())
    assert not (tmp_path / ".driftmap").exists()


def test_a_file_that_is_marked_to_be_skipped_and_is_on_disk_is_read(tmp_path):
    commit(tmp_path, {"a.py": "", "b.py": ""})
    git(tmp_path, "update-index", "--skip-worktree", "a.py")
    write(tmp_path, {"a.py": "import b"})
    assert [found.target for found in scan_directory(tmp_path).code.imports] == ["b.py"]


def test_discover_says_why_a_sparse_checkout_is_offered_no_first_contract(tmp_path):
    workflow = {".github/workflows/ci.yml": "on: push\njobs: {test: {steps: [run: pytest]}}\n"}
    commit(tmp_path, workflow | {"app/a.py": "import db.b", "db/b.py": ""})
    assert "Create a first AGENTS.md" in run(tmp_path, "discover").out
    git(tmp_path, "sparse-checkout", "set", "app")
    assert "sparse checkout gets no new contracts" in " ".join(run(tmp_path, "discover").out.split())
