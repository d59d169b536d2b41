"""`impact`, `why` and `gaps`."""

import subprocess

import pytest

from support import DRIFTMAP, run, write

SHOP = {
    "CODEOWNERS": "/pay/ @payments\n",
    "db/ledger.py": "",
    "pay/AGENTS.md": "## Open Questions\n\n- Is [/x] safe?\n",
    "pay/api.py": "\nimport db.ledger\n",
    "pay/hints.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import pay.api\n",
    "tests/test_pay.py": "import pay.api\n",
}
DEPTH = 5000


@pytest.fixture
def shop(tmp_path):
    return write(tmp_path, SHOP)


def test_impact_json(shop):
    result = run(shop, "impact", "db/ledger.py", "--json").result
    assert result["dependents"][0] == {
        "path": "pay/api.py",
        "hop": 1,
        "severity": "breaks",
        "is_test": False,
        "via": ["db/ledger.py", "pay/api.py"],
        "provenance": {
            "kind": "discovered",
            "source": "pay/api.py",
            "line": 2,
            "detail": "runtime import of db/ledger.py",
        },
    }
    assert result["dependents"][2]["via"] == ["db/ledger.py", "pay/api.py", "pay/hints.py"]
    assert result["affected_tests"] == ["tests/test_pay.py"]
    assert result["totals"] == {"files": 3, "boundaries": 2, "tests": 1, "contracts": 1}


@pytest.mark.parametrize(
    ("option", "left"),
    [
        ("--depth=1", ["pay/api.py"]),
        ("--no-tests", ["pay/api.py", "pay/hints.py"]),
        ("--no-types", ["pay/api.py", "tests/test_pay.py"]),
    ],
)
def test_impact_options(shop, option, left):
    assert [dependent["path"] for dependent in run(shop, "impact", "db", option, "--json").result["dependents"]] == left


def test_impact_leads_with_totals_tests_and_owners(shop):
    shown = run(shop, "impact", "db").out
    parts = ("3 files · 2 boundaries · 1 test", "breaks 2", "2 at hop 2", "test_pay.py", "@payments", "pay/api.py:2")
    places = [shown.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize(
    "arguments", [("impact", "nope"), ("impact",), ("impact", "db", "--depth=0"), ("why", "db", "db")]
)
def test_wrong_use(shop, arguments):
    outcome = run(shop, *arguments)
    assert (outcome.status, outcome.out) == (2, "")


def test_why(shop):
    result = run(shop, "why", "tests", "db", "--json").result
    assert result["chains"] == [["tests/test_pay.py", "pay/api.py", "db/ledger.py"]]
    assert [link["provenance"]["line"] for link in result["links"][0]] == [1, 2]
    none = run(shop, "why", "db", "tests")
    assert (none.status, "No chain" in none.out, "But tests depends on db" in none.out) == (0, True, True)


def test_gaps(shop):
    result = run(shop, "gaps", "--json").result
    assert ([gap["text"] for gap in result["gaps"]], result["totals"]) == (["Is [/x] safe?"], {"open-question": 1})
    assert "Is [/x] safe?  pay/AGENTS.md:3" in run(shop, "gaps").out


def test_the_answer_does_not_depend_on_the_hash_seed(tmp_path, monkeypatch):
    write(tmp_path, {f"m{n}.py": "".join(f"import m{n * step % 23}\n" for step in (2, 3, 5)) for n in range(23)})
    answers = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        answers.add(subprocess.check_output([*DRIFTMAP, "impact", "m1.py", "m2.py", "--json"], cwd=tmp_path))
    assert len(answers) == 1


def test_a_chain_five_thousand_deep(tmp_path):
    write(tmp_path, {"m0.py": ""} | {f"m{number + 1}.py": f"import m{number}\n" for number in range(DEPTH)})
    shown = run(tmp_path, "impact", "m0.py").out
    assert "5,000 files" in shown and "4,992 at hop 9–5,000" in shown and len(shown.splitlines()) < 30
    (chain,) = run(tmp_path, "why", f"m{DEPTH}.py", "m0.py", "--json").result["chains"]
    assert chain == [f"m{number}.py" for number in range(DEPTH, -1, -1)]
