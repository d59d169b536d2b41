"""Each folder of `tests/stored` holds the files that one release wrote after everything in the demo was dismissed.

With 805b597, a ban was also drafted in the explorer, one unclear rule was confirmed and one rejected, and Ctrl+T saved
the theme in the user's own config. With 0.3.0, `propose` kept a correction and a reading of a rule.
"""

import json
import shutil
from pathlib import Path

from driftmap.core.fixes.suggestions.queue import suggest
from driftmap.core.questions.review.exchange import RequestOptions
from driftmap.tui.keymap import own_table
from driftmap.workspace.reviewers.choice import load_reviewer
from driftmap.workspace.reviewers.endpoint import Endpoint
from driftmap.workspace.scan import scan_directory
from driftmap.workspace.user_config import read_preferences, save_theme
from support import run, write

STORED = Path(__file__).parents[1] / "stored"
UNCLEAR_RULES = "# Mail\n\nHandlers must not import `src/shop/db/`.\n\nAvoid importing `src/shop/ui/`.\n"


def test_the_first_releases_config_and_decisions_keep_their_meaning(demo):
    release = STORED / "190d57b"
    (demo / ".driftmap").mkdir()
    shutil.copy(release / "config.toml", demo / ".driftmap")
    before = scan_directory(demo)
    assert "web/kit" not in before.tree
    assert [rule.reading.sources[0].pattern for rule in before.rules.in_config] == ["src/shop/admin"]
    offered = {item.id for item in (*before.findings, *suggest(before))}

    shutil.copy(release / "decisions.jsonl", demo / ".driftmap")
    after = scan_directory(demo)
    stored = set(after.decisions.by_id)
    assert len(stored) == len((release / "decisions.jsonl").read_bytes().splitlines())
    assert stored <= offered
    assert stored.isdisjoint(item.id for item in (*after.findings, *suggest(after)))
    # What is left is about lines and files that the release's demo did not have.
    assert {finding.target for finding in after.findings} <= {"lint", "src/shop/schema.sql", "claude"}


def test_confirmed_rules_drafted_rules_and_accepted_imports_keep_their_meaning(demo):
    release = STORED / "805b597"
    write(demo, {"src/shop/mail/AGENTS.md": UNCLEAR_RULES})
    (demo / ".driftmap").mkdir()
    for name in ("config.toml", "decisions.jsonl"):
        shutil.copy(release / name, demo / ".driftmap")
    snapshot = scan_directory(demo)
    lines = [json.loads(line) for line in (release / "decisions.jsonl").read_bytes().splitlines()]
    assert {id: one.decision for id, one in snapshot.decisions.by_id.items()} == {
        line["id"]: line["decision"] for line in lines
    }
    assert not snapshot.config.mistakes and "web/kit" not in snapshot.tree
    assert {rule.reading.sources[0].pattern for rule in snapshot.rules.in_config} == {
        "src/shop/admin",
        "src/shop/checkout",
    }
    assert snapshot.rules.is_banned("src/shop/mail", "src/shop/ui")
    assert not snapshot.rules.is_banned("src/shop/mail", "src/shop/db")
    assert run(demo, "check").status == 0
    assert set(snapshot.decisions.by_id).isdisjoint(item.id for item in (*snapshot.findings, *suggest(snapshot)))

    # What was accepted is the import that was there, and no later one.
    write(demo, {"src/shop/checkout/later.py": "from shop.pay import refund\n"})
    assert run(demo, "check").status == 1


def test_a_users_own_config_opens_whole_and_keeps_its_bytes(user_config, monkeypatch):
    for name in ("BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    saved = (STORED / "805b597/user-config.toml").read_bytes()
    user_config.write_bytes(saved)
    preferences = read_preferences()
    assert preferences[1:] == ("light", {"queue": {"a": "y, f2"}, "app": {"ctrl+t": "ctrl+t, f3"}})
    keys = {(context, key.action): key.keys for context, keys in own_table(preferences.keys).items() for key in keys}
    assert (keys["queue", "accept"], keys["app", "next_theme"]) == ("y,f2", "ctrl+t,f3")
    options = RequestOptions(temperature=None, max_tokens=None, max_completion_tokens=16000, strict_schema=True)
    assert load_reviewer(Path()) == Endpoint("http://localhost:11434/v1", "MODEL", "KEY", 120, options)
    save_theme(user_config, "dark")
    assert user_config.read_bytes() == saved.replace(b'"light"', b'"dark"')


def test_stored_proposals_keep_their_ids_and_the_last_review(demo):
    (demo / ".driftmap").mkdir()
    shutil.copy(STORED / "0.3.0" / "proposals.jsonl", demo / ".driftmap")
    snapshot = scan_directory(demo)
    assert not snapshot.proposals.faults
    assert snapshot.proposals.reviewed == {"src/shop/fraud/AGENTS.md": "14c1efd974d9c6fbe8c8328d2cce305983c8a8ab"}
    assert [one.id for one in suggest(snapshot) if one.is_proposal] == ["2ed3e980"]
    assert run(demo, "discover", "--json").result["readings"] == ["f36e31db"]
