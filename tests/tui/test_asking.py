"""Asking a model from the explorer, and bringing in a reply by hand."""

import json
import os
import sys
from pathlib import Path

import fake_agent
import psutil
import pytest
from reviewing import FILES, RETRIED, proposals_in, propose, quoting
from stub_model import SILENCE, Response, proposes, says, stub_model
from textual._xterm_parser import XTermParser

from driftmap.core.proposals.reply import REPLY_LIMIT
from driftmap.workspace.demo import SAMPLE_REPLY, make_demo
from driving import exploring, in_loop
from support import commit, git, run, write

REPLY = f"Here, with quick words:\n```json\n{json.dumps({'proposals': [RETRIED]}, indent=1)}\n```\n"


@pytest.fixture(autouse=True)
def no_reviewer(monkeypatch):
    for name in ("AGENT", "BASE_URL", "MODEL"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)


@pytest.fixture
def shop(tmp_path):
    commit(tmp_path / "shop", FILES | {".env": "TOKEN=hunter2\n"})
    return tmp_path / "shop"


@pytest.fixture
def model(monkeypatch):
    with stub_model() as server:
        monkeypatch.setenv("DRIFTMAP_BASE_URL", server.url)
        monkeypatch.setenv("DRIFTMAP_MODEL", "tiny")
        yield server


def dialog(person):
    return " ".join(" ".join(str(part.content) for part in person.app.screen.query("Static")).split())


async def paste(person, text, *, is_marked=True):
    """Send text through Textual's own parser, as a terminal does."""
    text = text.replace("\n", "\r")
    for event in XTermParser().feed(f"\x1b[200~{text}\x1b[201~" if is_marked else text):
        person.app.post_message(event)
    await person.burst()


@in_loop
async def test_nothing_is_sent_before_consent_and_what_arrived_outlasts_a_failure(shop, model):
    model.script += [proposes(), proposes(RETRIED), says(), says(), Response({"error": {"message": "[/slow]"}}, 429)]
    async with exploring(shop) as person:
        await person.press("v")
        assert model.url in dialog(person) and "db/AGENTS.md, pay/AGENTS.md and ui/AGENTS.md" in dialog(person)
        await person.press("escape", "v")
        assert not model.requests
        await person.press("y")
        await person.until(lambda: person.told and not person.explorer.reviews.is_running)
        assert "Reviewed 2 of 3 contracts" in person.told[-1] and "rate limit" in person.told[-1]
        await person.press("5")
        assert person.explorer.pane.row.item.is_proposal and "tiny: It [/retries]." in person.detail
    assert "hunter2" not in json.dumps([request.body for request in model.requests])


@in_loop
async def test_a_review_shows_progress_leaves_the_keys_free_and_can_be_stopped(shop, model):
    model.script += [proposes(RETRIED), SILENCE]
    model.script[0].body["usage"] = {"prompt_tokens": 2000, "completion_tokens": 50}
    async with exploring(shop, size=(80, 24)) as person:
        await person.go("pay")
        await person.press("v", "y")
        await person.until(lambda: len(model.requests) == 2)
        assert "Review 1/1, defender: pay/AGENTS.md" in person.drawn("#reviewing")
        assert "2,050 tokens" in person.drawn("#reviewing")
        await person.go("ui")
        await person.press("v", "s")
        await person.until(lambda: not person.explorer.reviews.is_running)
        assert person.selection == "ui" and "cancelled" in person.told[-1] and len(model.requests) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can follow an orphan into another session")
@in_loop
async def test_quitting_leaves_no_process_of_the_agent(shop, tmp_path, monkeypatch):
    record = fake_agent.install(tmp_path / "bin", "claude", acts=("no-server", "spawn", "hang"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("DRIFTMAP_AGENT", "claude")
    async with exploring(shop) as person:
        await person.press("v")
        assert "may read any other file that is not private" in dialog(person)
        await person.press("y")
        await person.until(record.exists)
        processes = [psutil.Process(id) for id in json.loads(record.read_text())["processes"]]
    assert processes and not [one for one in processes if one.is_running() and one.status() != psutil.STATUS_ZOMBIE]


@in_loop
async def test_with_nothing_at_stake_an_audit_is_offered(shop, model):
    propose(shop, reviewed=["db/AGENTS.md", "pay/AGENTS.md", "ui/AGENTS.md"])
    async with exploring(shop) as person:
        await person.press("v")
        assert "No contract is at stake, so nothing is sent." in dialog(person)
        await person.press("y", "a")
        assert model.url in dialog(person) and not model.requests


@in_loop
async def test_on_a_finding_or_its_commit_the_brief_is_about_those_lines(tmp_path, clipboard):
    contract = "Call `save_order()` first.\n\nCall `load_order()` last.\n"
    commit(tmp_path, {"AGENTS.md": contract, "a.py": "def save_order(): ...\ndef load_order(): ...\n"})
    commit(tmp_path, {"a.py": "x = 1\n"})
    async with exploring(tmp_path) as person:
        await person.press("4", "v", "escape", "end", "v")
        assert "nothing is sent" in dialog(person) and "paste the reply here" in dialog(person)
    assert [("Line 1:" in brief, "Line 3:" in brief) for brief in clipboard] == [(True, True), (False, True)]


@pytest.mark.parametrize("is_marked", [True, False])
@pytest.mark.usefixtures("clipboard")
@in_loop
async def test_a_pasted_reply_is_taken_in_and_none_of_it_acts_as_keys(shop, is_marked):
    async with exploring(shop) as person:
        await person.go("ui")
        await person.press("v")
        await paste(person, REPLY, is_marked=is_marked)
        assert person.app.screen is person.explorer and person.explorer.pane.row.item.is_proposal
        assert not person.explorer.triage.staged
    assert git(shop, "status", "--porcelain") == "?? .driftmap/"


@in_loop
async def test_an_escape_code_in_a_paste_presses_no_key(shop):
    propose(shop, RETRIED)
    async with exploring(shop) as person:
        await person.press("5")
        await paste(person, "\x1b[ax" + " axF" * 20)
        assert "holds no JSON" in dialog(person) and not person.explorer.triage.staged
    assert len(proposals_in(shop)) == 1


@in_loop
async def test_each_refusal_has_its_reason_and_a_text_field_keeps_its_paste(shop, clipboard):
    private = RETRIED | {"old": "Charges", "new": "Fees", "evidence": quoting(".env", "TOKEN")}
    async with exploring(shop) as person:
        await paste(person, json.dumps({"proposals": [RETRIED | {"old": "[/b]"}, RETRIED, private]}))
        said = dialog(person)
        assert "Put 1 proposal in the queue" in said and "Proposal 0 is refused. `old` does not stand" in said
        assert "Proposal 2 is refused" in said and "private" in said and "hunter2" not in said
        await person.press("y", "slash")
        assert "Proposal 2 is refused" in clipboard[0]
        await paste(person, "pay")
        assert person.explorer.pane.filter == "pay"
        await person.press("escape", "5", "r")
        await paste(person, ",\x07\nin all")
        await person.press("enter")
        assert [one.edit.new for one in person.explorer.triage.staged.values()] == ["tried 3 times,\ufffd\nin all"]


@pytest.mark.parametrize(
    ("data", "said"),
    [(None, "There is no file"), (b"\xff\xfe{", "not UTF-8"), (b" " * (REPLY_LIMIT + 1), "limit of 1,024 KB")],
    ids=["missing", "not UTF-8", "too large"],
)
@in_loop
async def test_a_reply_comes_from_a_file_too(shop, monkeypatch, data, said):
    monkeypatch.chdir(write(shop.parent, {"good": "\ufeff" + REPLY}))
    if data:
        Path("bad").write_bytes(data)
    async with exploring(shop) as person:
        await person.choose("reply file")
        await person.type("bad")
        assert said in dialog(person)
        await person.press("escape")
        await person.choose("reply file")
        await person.type("'good'")
        assert person.explorer.pane.row.item.is_proposal


@pytest.mark.usefixtures("clipboard")
@in_loop
async def test_the_tour_takes_a_sentence_that_no_check_catches_through_the_queue(tmp_path):
    root, contract = make_demo(tmp_path / "shop"), "src/shop/fraud/AGENTS.md"
    findings = run(root, "check", "--json").result["diagnostics"]
    assert [one["severity"] for one in findings if one["path"] == contract] == ["info"]
    assert "-HOLD_ABOVE = 80" in run(root, "brief", contract, "--since", "HEAD~").out
    assert SAMPLE_REPLY in (Path(__file__).parents[2] / "docs/tour.md").read_text(encoding="utf-8")
    async with exploring(root, sample_reply=SAMPLE_REPLY) as person:
        await person.go("fraud")
        await person.press("v")
        assert "sample reply" in dialog(person)
        await person.press("t")
        assert "sample" in person.detail and "HOLD_ABOVE = 70" in person.detail
        await person.press("a", "a", "w", "w")
    assert "80" not in (root / contract).read_text()
