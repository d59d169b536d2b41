"""The reports, against the rules of the service that shows them."""

import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from driftmap.cli import annotations as sarif_report
from driftmap.core.documents.writing import comment_text
from driftmap.core.findings.registry import CHECKS
from support import commit, run, write

FILES = {
    "pay/AGENTS.md": "# Pay\n\nThis package must not import `ui/`.\n\n## Dependencies\n\n- db/\n",
    "pay/a.py": "from db import rows\nfrom ui import page\n",
    "pay/b.py": "from ui import page\nfrom log import audit\nfrom ui import menu\n",
    **dict.fromkeys(("db/rows.py", "ui/page.py", "ui/menu.py", "log/audit.py"), ""),
}
LIVE = ["@all", "@org/team", "#12", "org/repo#12", "GH-12", "www.example.com", "https://example.com", ":smile:", "$x$"]
LIVE += ["a5c3785", "me@example.com", "!12"]


def sarif_run(root, *arguments):
    [only] = json.loads(run(root, "check", "--format", "sarif", *arguments).out)["runs"]
    return only


def place(location):
    physical = location["physicalLocation"]
    return f"{physical['artifactLocation']['uri']}:{physical['region']['startLine']}"


def marked(root, code, *arguments):
    """The places of one code's SARIF results, which the annotations must equal."""
    results = sarif_run(root, *arguments)["results"]
    places = [place(result["locations"][0]) for result in results if result["ruleId"] == code]
    annotations = run(root, "check", "--format", "github", *arguments).out
    assert list(map(":".join, re.findall(rf"file=(.*),line=(\d+),title={code}", annotations))) == places
    return places


def test_every_line_that_a_pull_request_could_have_added_is_marked(tmp_path):
    write(tmp_path, FILES)
    assert marked(tmp_path, "ACC024") == ["pay/a.py:2", "pay/b.py:1", "pay/b.py:3"]
    assert marked(tmp_path, "ACC022") == ["pay/AGENTS.md:5", "pay/b.py:2"]


def test_since_marks_only_the_new_offenders(tmp_path):
    commit(tmp_path, FILES)
    write(tmp_path, dict.fromkeys(("pay/c.py", "pay/d.py"), "from ui import page\n"))
    assert marked(tmp_path, "ACC024", "--since", "HEAD") == ["pay/c.py:1", "pay/d.py:1"]


def test_fingerprints_differ_and_outlast_an_edit_above(tmp_path):
    def fingerprints():
        return [tuple(result["partialFingerprints"].values()) for result in sarif_run(tmp_path)["results"]]

    write(tmp_path, FILES)
    before = fingerprints()
    assert len(set(before)) == len(before)
    write(tmp_path, {"pay/b.py": "\n\n" + FILES["pay/b.py"]})
    assert fingerprints() == before


def test_a_symlink_is_reported_at_its_real_file(tmp_path):
    write(tmp_path, FILES | {"shared/c.py": "from ui import page\n"})
    (tmp_path / "pay/AGENTS.md").rename(tmp_path / "shared/rules.md")
    (tmp_path / "pay/AGENTS.md").symlink_to("../shared/rules.md")
    (tmp_path / "pay/c.py").symlink_to("../shared/c.py")
    assert marked(tmp_path, "ACC022")[0] == "shared/rules.md:5"
    assert marked(tmp_path, "ACC024")[-1] == "shared/c.py:1"
    assert place(sarif_run(tmp_path)["results"][0]["relatedLocations"][0]) == "shared/rules.md:3"


def test_rules_have_the_texts_that_github_requires(tmp_path):
    rules = {rule["id"]: rule for rule in sarif_run(write(tmp_path, FILES))["tool"]["driver"]["rules"]}
    assert rules["ACC024"]["fullDescription"] == {"text": "An import breaks a rule."}
    assert rules["ACC024"]["help"] == {"text": "Remove the import, or change the rule."}
    assert all(0 < len(text) < 1024 for check in CHECKS for text in (check.title, check.meaning, check.advice))


def test_a_report_at_the_limit_keeps_every_finding(tmp_path, monkeypatch):
    ids = [finding["id"] for finding in run(write(tmp_path, FILES), "check", "--json").result["diagnostics"]]
    monkeypatch.setattr(sarif_report, "_MOST_RESULTS", len(ids))
    report = sarif_run(tmp_path)
    assert [result["partialFingerprints"]["driftmap/v1"] for result in report["results"]] == ids
    assert report["properties"]["resultsLeftOut"] == 3


def test_the_code_scanning_recipe_works_in_a_private_repository():
    manual = (Path(__file__).parents[2] / "docs/ci.md").read_text()
    [recipe] = [block for block in re.findall("```yaml\n(.*?)```", manual, re.DOTALL) if "sarif" in block]
    job = yaml.safe_load(recipe)["jobs"]["drift"]
    assert job["permissions"] == {"contents": "read", "actions": "read", "security-events": "write"}
    assert job["steps"][-1]["uses"] == "github/codeql-action/upload-sarif@v4"


def inline_tokens(markdown):
    return [child for token in MarkdownIt("gfm-like").parse(markdown) for child in token.children or ()]


def outside_code(markdown):
    """GitHub looks for mentions and references in the rendered text, outside code."""
    return " ".join(token.content for token in inline_tokens(markdown) if token.type != "code_inline")


@pytest.mark.parametrize("command", ["check", "diff HEAD"])
def test_a_markdown_report_mentions_nobody(tmp_path, command):
    commit(tmp_path, FILES)
    contract = f"## Dependencies\n\n- db/ — only when {' '.join(LIVE)}\n- `./@all/#12/`\n"
    write(
        tmp_path,
        {
            "log/AGENTS.md": contract,
            "CODEOWNERS": "* GH-12\n!@all\n",
            ".github/x": "",
            "pay/@all/a.py": "import log.audit\n",
        },
    )
    report = run(tmp_path, *command.split(), "--format", "markdown").out
    assert "@all" in report and "GH-12" in report
    assert [word for word in LIVE if word in outside_code(report)] == []


@given(st.lists(st.sampled_from([*LIVE, *" `\\*_[]()<>|~&.,;!", "``", "&#64;", "<b>", "word"]), max_size=12))
def test_comment_text_reads_the_same_and_is_never_live(parts):
    text = f"Start {''.join(parts)} end"
    tokens = inline_tokens(comment_text(text))
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert "".join(token.content for token in tokens) == text
    assert not re.search(r"[@#$]|GH-12|://|www\.|:smile:|\ba5c3785\b|!12", outside_code(comment_text(text)))


def test_ordinary_words_stay_prose():
    assert comment_text("src/pay imports ui (a.py:3), see (@team).") == "src/pay imports ui (a.py:3), see (`@team`)."


def test_a_markdown_report_is_cut_unless_all_is_asked_for(tmp_path):
    write(tmp_path, {"AGENTS.md": "".join(f"See [it](gone{number}.md).\n" for number in range(45))})
    reports = (run(tmp_path, "check", "--format", "markdown", *flags).out for flags in ((), ("--all",)))
    assert [report.count("**ACC070**") for report in reports] == [40, 45]


def test_a_root_below_the_top_has_its_places_given_from_the_top(tmp_path):
    commit(tmp_path, {f"apps/shop/{path}": text for path, text in FILES.items()})
    results = sarif_run(tmp_path, "--root", "apps/shop")["results"]
    places = {place(one) for result in results for one in (*result["locations"], *result["relatedLocations"])}
    annotations = run(tmp_path, "check", "--format", "github", "--root", "apps/shop").out
    report = run(tmp_path, "check", "--format", "markdown", "--root", "apps/shop").out
    for found in (places, re.findall(r"file=([^,]+)", annotations), re.findall(r"(?m)^- \*\*.*?`(.*?)`", report)):
        assert found and all((tmp_path / one.partition(":")[0]).exists() for one in found)
