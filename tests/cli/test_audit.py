from support import run, write

FILES = {
    "app.py": "x = 1\n",
    "docs/good.md": "Set here [CODE:app.py:1]. Why [INFERRED:no record].\n",
    "docs/bad.md": "# Title\n\nSet here [CODE:app.py:2].\n",
    "fixtures/sample.md": "[CODE:gone.py:1]\n",
}


def test_each_tag_gets_a_verdict_and_a_failure_sets_the_status(tmp_path):
    outcome = run(write(tmp_path, FILES), "audit", "--json")
    assert outcome.status == 1
    assert [(row["path"], row["line"], row["verdict"]) for row in outcome.result["citations"]] == [
        ("docs/bad.md", 3, "fail"),
        ("docs/good.md", 1, "pass"),
        ("docs/good.md", 1, "gap"),
    ]
    assert outcome.result["summary"] == {"pass": 1, "fail": 1, "gap": 1, "attestation": 0, "not-checkable": 0}


def test_a_gap_fails_only_when_strict(tmp_path):
    outcome = run(write(tmp_path, FILES), "audit", "docs/good.md")
    assert outcome.status == 0
    assert "[CODE:app.py:1]" in outcome.out
    assert "2 citations: 1 pass, 1 gap." in outcome.out
    assert run(tmp_path, "audit", "docs/good.md", "--strict").status == 1


def test_an_unreadable_file_is_named_with_the_cause(tmp_path):
    write(tmp_path, {"old.md": b"caf\xe9"})
    assert "old.md was not audited: it is not UTF-8" in run(tmp_path, "audit").out
    named = run(tmp_path, "audit", "old.md")
    assert named.status == 2
    assert "not UTF-8" in named.err
