"""The listing of every statement, and its counts."""

import pytest

from driftmap.core.declared.config import CONFIG
from driftmap.core.findings.proof import Proof
from driftmap.core.statements.tally import Tally, describe_tally
from support import snapshot_of

CONTRACT = "src/a/AGENTS.md"
CODE = {"src/a/x.py": "import src.b.y\n", "src/b/y.py": "", "src/c/z.py": "", "web/main.ts": ""}


def listed(text, kind, files=()):
    proof = Proof(snapshot_of(CODE | {CONTRACT: text} | dict(files)))
    statements = [(found, proof.finding_of(found)) for found in proof.in_file(CONTRACT)]
    return [
        (found.text, found.verdict, finding and finding.code, [place.place for place in found.evidence])
        for found, finding in statements
        if found.kind == kind
    ]


def test_each_entry_of_a_list_has_a_verdict_and_so_has_the_list():
    entries = "".join(f"- `{name}`\n" for name in ("src/b/", "src/c/", "src/gone/", "web/", "../../../far/"))
    assert listed(f"## Dependencies\n\n{entries}", "dependency") == [
        ("The list is complete", "holds", None, []),
        ("src/b/", "holds", None, ["src/a/x.py:1"]),
        ("src/c/", "broken", "ACC020", []),
        ("src/gone/", "broken", "ACC010", []),
        ("web/", "unchecked", "ACC013", []),
        ("../../../far/", "unchecked", "ACC011", []),
    ]
    assert listed("Dependencies: `src/c`\n", "dependency", {"src/c/z.py": "import src.a.x\n"}) == [
        ("src/c", "broken", "ACC021", ["src/c/z.py:1"]),
        ("The list is complete", "broken", "ACC022", ["src/a/x.py:1"]),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Must not import `src/c/`.", ("holds", None, [])),
        ("Must not import `src/b/`.", ("broken", "ACC024", ["src/a/x.py:1"])),
        ("Avoid importing `src/b/`.", ("unchecked", "DM010", ["src/a/x.py:1"])),
    ],
)
def test_a_ban_is_kept_broken_or_unconfirmed(text, expected):
    assert [found[1:] for found in listed(text, "rule")] == [expected]


def test_two_bans_on_one_import_are_both_broken():
    config = {CONFIG: 'forbidden_deps = [{ from = "src/*", to = "src/b" }]'}
    proof = Proof(snapshot_of(CODE | config | {CONTRACT: "Must not import `src/b/`."}))
    assert [(found.path, found.verdict) for found in proof.statements if found.kind == "rule"] == [
        (CONFIG, "broken"),
        (CONTRACT, "broken"),
    ]


def test_a_ban_over_no_analysed_code_is_not_said_to_hold():
    [rule] = (
        found
        for found in Proof(snapshot_of(CODE | {"docs/AGENTS.md": "Must not import `src/b/`."})).statements
        if found.kind == "rule"
    )
    assert rule.verdict == "unchecked"


def test_owners_and_claims():
    assert listed("Owner: @team", "owner") == [("@team", "unchecked", None, [])]
    assert listed("Owner: @team", "owner", {"CODEOWNERS": "/src/ @Team"}) == [
        ("@team", "holds", None, ["CODEOWNERS:1"])
    ]
    rival = {"AGENTS.md": "Owns: `src/b/`"}
    assert listed("Owns: `src/b/`, `src/c/`", "owner", rival) == [
        ("Owns src/b", "broken", "ACC030", ["AGENTS.md:1"]),
        ("Owns src/c", "holds", None, []),
    ]


def test_citations():
    found = listed("It imports [CODE:src/a/x.py:1], says [CODE:src/a/x.py:9] and is quick [INFERRED].", "citation")
    assert [row[1:3] for row in found] == [("holds", None), ("broken", "DM001"), ("unchecked", None)]


def test_what_is_switched_off_is_counted_apart():
    files = CODE | {CONTRACT: "Dependencies: `src/b`, `src/c`\n\nSee [the guide](docs/guide.md).\n"}
    assert Proof(snapshot_of(files)).summary == Tally(holds=2, broken=2)
    off = {CONFIG: '[severity]\nACC020 = "off"\nACC070 = "off"'}
    assert Proof(snapshot_of(files | off)).summary == Tally(holds=2, switched_off=2)


def test_a_path_keeps_the_contracts_under_it_or_else_the_nearest():
    proof = Proof(snapshot_of(CODE | {CONTRACT: "See `src/b/`.", "AGENTS.md": "See `web/`."}))
    texts = {path: [found.text for found in proof.under(path)] for path in (".", "src", "src/a/x.py", "web")}
    assert texts == {".": ["web/", "src/b/"], "src": ["src/b/"], "src/a/x.py": ["src/b/"], "web": ["web/"]}


@pytest.mark.parametrize(
    ("tally", "words"),
    [
        (Tally(), "No references to check."),
        (Tally(holds=1), "1 reference holds, 0 broken. What the prose says of them is not checked."),
        (Tally(holds=1412, broken=3, dismissed=1), "1,412 references hold, 3 broken, 1 broken but dismissed."),
    ],
)
def test_wording(tally, words):
    assert describe_tally(tally).startswith(words)
