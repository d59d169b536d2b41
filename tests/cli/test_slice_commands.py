import os
import re
import subprocess

import pytest

from driftmap.workspace import clipboard
from driftmap.workspace.tokens import count_tokens
from support import DRIFTMAP, run, write

FILES = {
    "AGENTS.md": "# Shop\n\nSells things\non the web.\n",
    "pay/AGENTS.md": (
        "# Pay\n\nOwner: payments\n\n## Purpose\n\nMoves money.\n\n"
        "## Rules\n\nThis package must not import `ui/`.\n\n## Dependencies\n\n- db/ — atomic transfers\n"
    ),
    "pay/.acc-memory.md": "Chargebacks arrive late.\n",
    "pay/refund.py": "from db import ledger\n\n\ndef issueRefund(order): ...\n",
    "db/ledger.py": "def post_entry(): ...\n",
    "ui/page.py": "from pay import refund\n",
    "tests/test_refund.py": "from pay import refund\n",
}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path, FILES)


def test_slice_answers_in_json_and_as_plain_text(root):
    result = run(root, "slice", "pay", "--json").result
    assert run(root, "slice", "pay").out == result["text"]
    assert result["tokens"] == count_tokens(result["text"])
    assert (result["items"][0]["path"], result["items"][0]["detail"]) == ("pay/refund.py", "full")
    assert len({item["path"] for item in result["items"]}) == len(result["items"])
    assert result["governed_by"] == ["pay/AGENTS.md", "AGENTS.md"]
    assert [(edge["to"], edge["provenance"]["kind"]) for edge in result["depends_on"]] == [("db", "declared")]
    assert [edge["from"] for edge in result["dependents"]] == ["ui"]
    assert result["tested_by"] == ["tests/test_refund.py"]
    assert result["impact"]["files"] == 2
    assert result["dropped"] == result["owns"] == result["requires"] == []


def test_a_small_budget_exits_2_and_names_one_that_works(root):
    status, out, err = run(root, "slice", "pay", "--budget", "5")
    (least,) = re.findall(r"\d+", err)
    assert (status, out) == (2, "")
    assert "must not import" in run(root, "slice", "pay", "--budget", least).out
    assert run(root, "slice", "pay", "--budget", int(least) - 1).status == 2


def test_copy_reports_the_tokens_and_the_route(root, monkeypatch):
    copied = []
    monkeypatch.setattr(clipboard, "copy", lambda text: copied.append(text) or "the tmux buffer")
    _, out, err = run(root, "slice", "--task", "refund", "--exclude", "db", "--copy")
    assert copied == [out] and "post_entry" not in out
    assert err == f"Copied {count_tokens(out)} tokens to the tmux buffer.\n"


def test_a_slice_does_not_depend_on_the_hash_seed(root):
    command = [*DRIFTMAP, "slice", "pay", "ui", "--task", "post a refund", "--budget", "400", "--json", "--root", root]
    outputs = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("words", "path", "kind", "line"),
    [
        ("issuing refunds", "pay/refund.py", "file", 4),
        ("postEntry", "db/ledger.py", "file", 1),
        ("money", "pay/AGENTS.md", "contract", 7),
        ("chargeback", "pay/.acc-memory.md", "memory", 1),
    ],
)
def test_search_ranks_files_contracts_and_memory(root, words, path, kind, line):
    best = run(root, "search", words, "--json").result["hits"][0]
    assert (best["path"], best["kind"], best["provenance"]["line"]) == (path, kind, line)
    assert run(root, "search", words).out.startswith(f"{path}:{line}")


def test_search_with_no_words_or_no_hits(root):
    assert run(root, "search", "*?").status == 2
    assert "No file" in run(root, "search", "zebra").out


def test_the_skeleton_holds_the_decisions_and_no_code(root):
    result = run(root, "skeleton", "--json").result
    top, pay = result["boundaries"]
    assert (top["purpose"]["text"], pay["purpose"]["text"]) == ("Sells things on the web.", "Moves money.")
    for expected in ("`payments` owns `pay`", "`pay` must not import `ui`", "`pay` → `db`", "atomic transfers"):
        assert expected in result["text"]
    assert "def " not in result["text"]


def test_a_short_skeleton_keeps_the_bans_and_says_what_it_left_out(root):
    text = run(root, "skeleton", "--budget", "70").out
    assert count_tokens(text) <= 70 and "must not import" in text and "Left out" in text
