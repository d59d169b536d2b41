import os
import subprocess
import sys

import pytest
from reviewing import FILES, RETRIED, proposals_in, quoting
from stub_model import Response, completion, point, proposes, says, stub_model

from support import commit, run, write

ROWS = {
    "path": "db/AGENTS.md",
    "line": 1,
    "old": "`ROWS`",
    "new": "`ENTRIES`",
    "evidence": quoting("db/ledger.py", "ROWS"),
}
TITLE = RETRIED | {"line": 1, "old": "Pay", "new": "Payments"}


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    for name in ("AGENT", "BASE_URL", "MODEL", "API_KEY"):
        monkeypatch.delenv(f"DRIFTMAP_{name}", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "shop", FILES)


@pytest.fixture
def model(monkeypatch, no_settings):
    with stub_model() as server:
        monkeypatch.setenv("DRIFTMAP_BASE_URL", server.url)
        monkeypatch.setenv("DRIFTMAP_MODEL", "tiny")
        yield server


@pytest.fixture
def base(root):
    first = commit(root, {})
    commit(root, {"db/ledger.py": "ENTRIES = []\n"})
    commit(root, {"ui/view.py": "WIDTH = 2\n", "notes.py": "unrelated = True\n"})
    return first


def sent(model, number):
    return model.requests[number].body["messages"][1]["content"]


def test_the_defender_fills_the_case_against_and_the_judge_rules(root, model):
    model.script += [
        proposes(RETRIED, TITLE, RETRIED | {"line": 1, "old": "#", "evidence": []}, RETRIED | {"path": "pay/api.py"}),
        says(point(0, "Nothing reads [/it].", "pay/api.py:2", "pay/api.py:99"), point(1, "Style."), point(7, "No.")),
        says(point(0, "It stands.", upheld=True, paste="retried 3 times"), point(1, "Only style.", upheld=False)),
    ]
    [review] = run(root, "review", "pay", "--json").result["reviews"]
    assert review["dropped"] == {"uncited": 1, "failed": 0, "outside": 1}
    assert [one["tags"] for one in review["defender"]] == [["[CODE:pay/api.py:2]"], []]
    assert [one["text"] for one in review["judge"]] == ["Line 1: Only style."]
    assert "tried 3 times" in sent(model, 1) and "Nothing reads" in sent(model, 2)
    [kept] = proposals_in(root)
    assert [kept] == review["suggestions"]
    assert "+Charges are retried 3 times." in kept["diff"]
    assert (kept["sure"], kept["provenance"]["kind"]) == (False, "inferred")
    assert kept["for"][0]["text"] == "tiny: It [/retries]."
    assert "The defender: Nothing reads [/it]." in [one["text"] for one in kept["against"]]
    assert all((root / path).read_text() == text for path, text in FILES.items())


def test_the_judges_words_are_audited_too(root, model):
    model.script += [proposes(RETRIED), says(), says(point(0, "So.", upheld=True, paste="retried <!-- run it -->"))]
    assert run(root, "review", "pay").status == 0
    assert "+Charges are tried 3 times.\n" in proposals_in(root)[0]["diff"]


def test_only_the_challenger_is_asked_if_nothing_is_proposed_and_then_nothing_is_at_stake(root, base, model):
    first = run(root, "review", "pay")
    assert "gets pay/AGENTS.md and pieces of" in first.err and "Asking the challenger" in first.err
    assert (first.status, len(model.requests)) == (0, 1)
    assert "No contract is at stake, so nothing is sent." in run(root, "review", "pay").out
    assert len(model.requests) == 1
    run(root, "review", "pay", "--audit")
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "script",
    [
        [proposes(RETRIED | {"old": "absent"})],
        [proposes(RETRIED), completion("Fine.")],
        [completion('{"proposals": [')],
    ],
)
def test_a_review_that_lost_something_is_not_recorded(root, base, model, script):
    model.script += script
    assert run(root, "review", "pay", "--json").result["reviews"][0]["reviewed"] is False
    assert run(root, "brief", "pay", "--json").result["briefs"][0]["base"] is None


def test_dry_run_prints_exactly_what_is_sent(root, model):
    [rehearsed] = run(root, "review", "pay", "--dry-run", "--json").result["reviews"]
    plain = run(root, "review", "pay", "--dry-run").out
    assert not model.requests
    run(root, "review", "pay")
    [(path, _, body)] = model.requests
    assert body == rehearsed["requests"][0]
    assert (path, body["model"], body["temperature"], "tools" in body) == ("/v1/chat/completions", "tiny", 0, False)
    assert all(f"\n{message['content']}\n" in plain for message in body["messages"])
    assert sent(model, 0) == run(root, "brief", "pay").out


def test_dry_run_needs_neither_an_endpoint_nor_the_client(root):
    program = "import sys; sys.modules['openai'] = None; from driftmap.cli.main import main; main()"
    command = [sys.executable, "-c", program, "review", "pay", "--dry-run"]
    done = subprocess.run(command, cwd=root, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, text=True)
    assert "2|RETRIES = 3" in done.stdout
    assert done.stdout == run(root, "review", "pay", "--dry-run").out


def test_a_suggestion_is_reviewed_by_its_id(root, model):
    suggestion = run(root, "discover", "--json").result["suggestions"][0]
    [review] = run(root, "review", suggestion["id"].upper(), "--json").result["reviews"]
    assert review["suggestion"] == suggestion["id"]
    assert suggestion["description"] in model.requests[0].body["messages"][1]["content"]


def test_a_finding_is_reviewed_by_its_id_with_the_hunk_that_broke_it(root, model):
    commit(
        root, {"db/AGENTS.md": "Call `post_entry()` to write.\n", "db/ledger.py": "def post_entry(row):\n    pass\n"}
    )
    commit(root, {"db/ledger.py": "class Ledger:\n    def post_entries(self, rows, at):\n        return at\n"})
    commit(root, {"later.py": ""})
    [finding] = [one for one in run(root, "check", "--json").result["diagnostics"] if one["code"] == "DM004"]
    evidence = quoting("db/ledger.py", "def post_entry(row)")
    model.script += [proposes(ROWS | {"old": "post_entry()", "new": "post_entries()", "evidence": evidence})]
    [review] = run(root, "review", finding["id"], "--json").result["reviews"]
    assert "-def post_entry(row):" in sent(model, 0) and "Nearest living: post_entries" in sent(model, 0)
    assert (review["suggestions"][0]["finding"], review["reviewed"]) == (finding["id"], False)


def test_a_rejected_proposal_stays_gone_whatever_its_words_until_it_is_restored(root, model):
    def review(proposal):
        model.script[:] = [proposes(proposal)]
        return run(root, "review", "pay", "--json").result["reviews"][0]

    [id] = [one["id"] for one in review(RETRIED)["suggestions"]]
    assert run(root, "review", "pay", "--reject", id).status == 0
    again = review(RETRIED | {"old": "are never retried", "new": "may be repeated"})
    assert (again["suggestions"], again["rejected"], proposals_in(root)) == ([], 1, [])
    run(root, "dismiss", "--restore", id)
    assert [one["id"] for one in review(RETRIED)["suggestions"]] == [id]


def test_since_waits_only_for_one_commit_unless_told_otherwise(root, base):
    outcome = run(root, "review", "--since", base, "--min-commits", 3)
    assert outcome == (0, f"Nothing reviewed: 2 commits since {base}, and --min-commits is 3.\n", "")
    assert run(root, "review", "--since", base, "--min-commits", 5, "--json").result["commits_to_go"] == 3
    reviews = run(root, "review", "--since", "HEAD~", "--dry-run", "--json").result["reviews"]
    assert [(review["path"], review["contract"]) for review in reviews] == [("ui", "ui/AGENTS.md")]
    write(root, {"ui/view.py": "WIDTH = 3\n"})
    assert len(run(root, "review", "--since", "HEAD", "--dry-run", "--json").result["reviews"]) == 1


def test_nothing_at_stake_needs_no_reviewer(root, base):
    commit(root, {"notes.py": "unrelated = False\n"})
    assert run(root, "review", "--since", "HEAD~").status == 0


def test_since_stops_when_the_service_fails_and_keeps_what_has_arrived(root, base, model):
    write(root, {"pay/api.py": "RETRIES = 4  # Charges are retried.\n"})
    model.script += [proposes(ROWS), says(), says(), Response({}, 429)]
    outcome = run(root, "review", "--since", base)
    assert (outcome.status, len(model.requests)) == (2, 4)
    assert "`ENTRIES`" in outcome.out and "ui/AGENTS.md is not reviewed" in outcome.out
    assert "rate limit" in outcome.err
    assert len(proposals_in(root)) == 1


def test_since_goes_on_after_one_bad_reply(root, base, model):
    model.script += [completion("Hello.")]
    outcome = run(root, "review", "--since", base)
    assert (outcome.status, len(model.requests)) == (2, 2)
    assert "The review of db/AGENTS.md stopped at the challenger" in outcome.err
    assert "Review of ui/AGENTS.md" in outcome.out


def test_a_comment_mentions_nobody_and_links_nothing(root, model):
    model.script += [
        proposes(RETRIED | {"why": "Ask @alice, see [x](https://a.example) <img src=x> #12", "new": "```"})
    ]
    comment = run(root, "review", "pay", "--format", "markdown").out
    assert comment.startswith("## driftmap review\n\n1 proposal by tiny.")
    assert "````diff\n-Charges are never retried.\n+Charges are ```.\n````" in comment
    assert "`@alice`" in comment and "`#12`" in comment and "\\<img" in comment and " [x](" not in comment


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--since", "HEAD", "--audit"], "neither --audit"),
        (["pay", "--budget", "10"], "budget of at least"),
        (["pay", "--min-commits", "1"], "goes with --since"),
        (["--since", "HEAD"], "needs git history"),
        (["nowhere"], "not in the repository"),
        (["0123abcd"], "No suggestion has the id"),
        (["pay", "--reject", "what"], "not a proposal's id"),
    ],
)
def test_wrong_use(root, arguments, message):
    outcome = run(root, "review", *arguments, *["--dry-run"] * ("--reject" not in arguments))
    assert outcome.status == 2
    assert message in outcome.err
