"""Proposals and readings of rules in the queue: arriving, being read, and being accepted, rejected or reworded."""

import json

import pytest
from reviewing import FILES, RETRIED, proposals_in, propose, quoting

from driftmap.core.proposals.store import PROPOSALS
from driving import exploring, in_loop
from support import commit, run, write

WIDER = {"path": "ui/AGENTS.md", "line": 1, "old": "Draws to", "new": "Paints to"} | {
    "evidence": quoting("ui/view.py", "WIDTH = 1")
}
LEDGER = WIDER | {"path": "db/AGENTS.md", "old": "the ledger", "new": "every entry"}
READING = {"path": "pay/AGENTS.md", "line": 3, "old": "Charges are never retried."} | {
    "rule": {"kind": "ban", "from": ["pay"], "to": ["db"]}
}
GONE = "# Shop\n\nOrders are kept by\n`save_order()` and read by\n`load_order()`, at night.\n"


@pytest.fixture
def shop(tmp_path):
    commit(tmp_path / "shop", FILES)
    return tmp_path / "shop"


@pytest.fixture
def broken(tmp_path):
    """One commit has taken away two functions that a paragraph names, with nothing in their place."""
    code = "def save_order(): ...\n\n\ndef load_order(): ...\n"
    commit(tmp_path / "shop", {"AGENTS.md": GONE, "orders.py": code})
    commit(tmp_path / "shop", {"orders.py": "ORDERS = []\n"})
    return tmp_path / "shop"


def text_of(root, path="pay/AGENTS.md"):
    return (root / path).read_text()


@in_loop
async def test_a_proposal_shows_its_words_its_risks_and_its_quotation_on_a_small_screen(shop):
    propose(shop, RETRIED)
    async with exploring(shop, size=(80, 24)) as person:
        await person.press("5")
        assert person.rows("queue")[:2] == ["pay/AGENTS.md proposed", "◇ never retried → tried 3 times ! :3"]
        assert "1 proposal" in person.drawn("Header")
        seen = person.seen.partition("Details ─ ")[2]
        assert seen.startswith("! 1 point against pay/AGENTS.md:3 − Charges are never retried. + Charges are tried 3")
        assert 'it drops "never"' in seen and "▶ 2 RETRIES = 3" in seen
        assert "A reader: It [/retries]." in person.detail


@in_loop
async def test_one_key_decides_each_and_what_is_written_leaves_the_store_until_it_is_undone(shop):
    propose(shop, LEDGER, RETRIED, WIDER)
    stored = text_of(shop, PROPOSALS)
    async with exploring(shop) as person:
        await person.burst("5", "a", "x", "r", *", in all", "enter")
        assert [one.edit.new for one in person.explorer.triage.staged.values()] == ["every entry", "Paints to, in all"]
        assert [one["path"] for one in proposals_in(shop)] == ["db/AGENTS.md", "ui/AGENTS.md"]
        await person.press("w", "w")
        assert text_of(shop, "ui/AGENTS.md") == "Paints to, in all a `WIDTH` of 1.\n"
        assert "every entry" not in text_of(shop, PROPOSALS) and "Paints" not in text_of(shop, PROPOSALS)
        await person.press("u", "u", "u", "u")
        assert text_of(shop, PROPOSALS) == stored and text_of(shop, "ui/AGENTS.md") == FILES["ui/AGENTS.md"]
        assert sum(row.startswith("◇") for row in person.rows("queue")) == 3


@in_loop
async def test_a_rejected_proposal_cannot_be_accepted_while_the_scan_is_on_its_way(shop, monkeypatch):
    propose(shop, LEDGER, RETRIED)
    async with exploring(shop) as person:
        monkeypatch.setattr(person.explorer.feed, "refresh", lambda changed: None)
        await person.press("5", "x", "k", "a")
        assert person.rows("queue")[1].endswith("decided") and not person.explorer.triage.staged
        await person.press("u", "a")
        assert len(person.explorer.triage.staged) == 1


@in_loop
async def test_words_that_cannot_be_written_are_kept_with_the_reason_and_may_span_lines(shop):
    propose(shop, RETRIED)
    async with exploring(shop) as person:
        await person.press("5", "r", "ctrl+u")
        await person.type("never retried")
        assert "These words change nothing." in person.drawn(".fault") and not person.explorer.triage.staged
        await person.burst(".", "ctrl+n", *"Nor are refunds", "enter")
        await person.press("w", "w")
    assert text_of(shop) == "# Pay\n\nCharges are never retried.\nNor are refunds.\n"


@pytest.mark.parametrize("ignored", ["", ".driftmap/\n", "proposals.jsonl\n"])
@in_loop
async def test_proposals_arrive_from_another_process_and_the_cursor_stays(shop, ignored):
    commit(shop, {".gitignore": ignored})
    async with exploring(shop, watch=True) as person:
        await person.press("5")
        under_cursor = person.explorer.pane.row.key
        for number, proposal in enumerate((WIDER, LEDGER), 1):
            propose(shop, proposal)
            await person.until(lambda number=number: sum("proposed" in row for row in person.rows("queue")) == number)
            assert person.explorer.pane.row.key == under_cursor


@in_loop
async def test_no_group_key_takes_a_proposal_and_its_finding_leads_to_it(broken):
    new = {"path": "AGENTS.md", "line": 4, "old": "`save_order()`", "new": "`ORDERS`"}
    propose(broken, new | {"evidence": quoting("orders.py", "ORDERS = []")})
    async with exploring(broken) as person:
        await person.press("F", "4", "a", "j", "A", "5", "A", "4")
        assert not person.explorer.triage.staged and "Passed over 1 proposal" in person.told[0]
        await person.press("slash")
        await person.type("save_order")
        assert person.rows("drift")[-1].endswith("◇ proposal") and "a goes to a proposal" in person.detail
        await person.press("a")
        assert person.explorer.pane.id == "queue" and person.explorer.pane.row.item.is_proposal
        assert not person.explorer.triage.staged


@in_loop
async def test_the_proof_marks_a_line_with_a_proposal_and_leads_to_it(shop):
    propose(shop, LEDGER, RETRIED)
    async with exploring(shop) as person:
        await person.go("pay/api.py")
        await person.press("8", "n")
        assert "◇3 Charges are never retried. ‹◇\xa0proposal›" in person.drawn("MainView")
        await person.press("f", "a")
        assert [one.path for one in person.explorer.triage.staged.values()] == ["pay/AGENTS.md"]
        assert "db/AGENTS.md proposed" not in person.rows("queue")


@in_loop
async def test_a_reading_shows_what_would_break_it_first_and_is_no_violation_until_confirmed(shop):
    propose(shop, READING)
    async with exploring(shop) as person:
        await person.press("5")
        assert person.rows("queue")[1] == "? pay must not import db ✗1"
        assert person.detail.index("from db import ledger") < person.detail.index("Charges are never retried.")
        assert "violation" not in person.drawn("Header") and "0 broken" in person.drawn("Header")
        await person.press("a")
        assert "1 violation" in person.drawn("Header") and run(shop, "check").status == 1
        await person.press("u", "home", "x")
        assert "Readings of rules 1" not in person.rows("queue") and run(shop, "check").status == 0


@in_loop
async def test_a_stored_proposal_is_only_text_and_one_that_quotes_a_private_file_is_not_shown(shop):
    write(shop, {".env": "TOKEN=hunter2\n"})
    propose(shop, RETRIED | {"new": "[/b] [red]tried", "why": "\x1b[2J[/x]\x1b]0;title\x07"}, WIDER)
    lines = [json.loads(line) for line in text_of(shop, PROPOSALS).splitlines()]
    lines[1]["evidence"] = quoting(".env", "TOKEN=hunter2")
    write(shop, {PROPOSALS: "".join(f"{json.dumps(line)}\n" for line in lines) + "[/oops]\x1b\n"})
    async with exploring(shop) as person:
        await person.press("5")
        assert "proposals.jsonl:3 is kept but ignored" in person.detail
        await person.press("j")
        assert "[/b] [red]tried" in person.drawn("#queue") and "\ufffd[2J[/x]" in person.detail
        assert "\x1b" not in person.drawn("#queue") + person.detail
        assert "ui/AGENTS.md proposed" not in person.rows("queue")
        await person.press("r")
        assert "[/b] [red]tried" in person.drawn("TextArea")


@in_loop
async def test_findings_of_one_commit_are_together_and_can_be_reworded_in_place(broken):
    id = run(broken, "check", "--json").result["diagnostics"][0]["broken_by"][:7]
    said = run(broken, "check").out
    assert said.startswith(f"Caused by {id}") and "`driftmap review`" in said and "Docs ahead" not in said
    async with exploring(broken) as person:
        await person.press("4")
        assert person.rows("drift")[0].startswith(id) and "caused 2 findings" in person.detail
        await person.press("end")
        assert "No fix is sure. v asks a model for new words. r lets you reword it here." in person.detail
        await person.press("r", "ctrl+u")
        await person.type("the report.")
        assert person.rows("drift")[2].endswith("reworded") and not person.rows("drift")[1].endswith("reworded")
        await person.press("k", "r", "up", "ctrl+u")
        assert "save_order" not in person.drawn("TextArea")
        await person.press("ctrl+k")
        await person.type("`ORDERS` and read by")
        await person.press("w", "w")
    assert text_of(broken, "AGENTS.md") == "# Shop\n\nOrders are kept by\n`ORDERS` and read by\nthe report.\n"


def test_check_names_no_reader_where_every_fix_is_sure(tmp_path):
    write(tmp_path, {"a/AGENTS.md": "## Dependencies\n\n- None\n", "a/x.py": "import b.y\n", "b/y.py": ""})
    said = run(tmp_path, "check").out
    assert "1 warning" in said and "asks your agent" not in said


@in_loop
async def test_the_last_decision_leads_to_the_review_and_a_rejection_keeps_its_line(shop):
    propose(shop, LEDGER, RETRIED)
    async with exploring(shop) as person:
        await person.press("5", "x", "a")
        assert "− proposal db/AGENTS.md:1" in person.rows("queue")
        assert "1 staged" in person.drawn("Header") and "proposal" not in person.drawn("Header")
        assert "1 edit staged, and not written yet w shows the diff" in person.detail
        await person.press("enter", "w")
        assert "tried 3 times" in text_of(shop)
