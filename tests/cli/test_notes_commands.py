"""Notes and deliverables, through the commands and the MCP server."""

import json
import re

import anyio
import pytest
from mcp import Client

from driftmap.cli.server.serve import make_server
from support import commit, run, write

CLOSE = """id: DEL-2
name: Close
code_paths: [src/db/, src/pay/*.py]
needs:
  - from: DEL-1
    condition: every day is exported
  - from: DEL-1
    condition: refunds are marked
    gating: false
  - {from: external:bank, condition: the statement came, when: sign-off}
  - {from: unknown, condition: somebody audits it}
"""
CODE = {
    "src/db/ledger.py": "from src.log import trail\n",
    "src/log/trail.py": "",
    "src/pay/charge.py": "import src.db.ledger\n",
}
NOTES = {
    "adr/cents.md": "# Cents\n\n> [!summary] Money is whole cents.\n\n" + "Filler of no use.\n" * 200,
    "adr/ledger.md": (
        "# Ledger\n\n> [!warning] Never delete a row.\n\nIt is fast [INFERRED: never timed].\n\n## Relations\n\n"
        "- Depends on: [[cents]] — exact sums\n- Grounded in: `src/db/ledger.py`\n- Evidence: `src/pay/charge.py`\n"
        "- See also: [[refunds]]\n- Supersedes: [[old]]\n"
    ),
    "adr/refunds.md": "> [!important] A refund is a transfer.\n\n## Relations\n\n- Depends on: [[ledger]]\n",
    "adr/old.md": "> [!important] Update it.\n\n## Relations\n- Contradicts: [[refunds]]\n- Part of: [[ledger]]\n",
    "adr/loose.md": "Mentions [[ledger]].\n\n## Relations\n\n- Evidence: [[ledger-test]]\n",
}
DELIVERABLES = {
    "work/export/deliverable.yaml": (
        "id: DEL-1\ncode_paths: src/pay/**\nneeds:\n- {from: doc:adr/cents.md, condition: agreed}\n"
    ),
    "work/export/ScopeOfWork.md": "# Export\n\nA CSV file.\n",
    "work/close/deliverable.yaml": CLOSE,
    "work/report/deliverable.yaml": "id: DEL-3\nneeds:\n- {from: DEL-2, condition: closed, gating: false}\n",
}


@pytest.fixture
def root(tmp_path):
    commit(tmp_path, CODE | NOTES | DELIVERABLES)
    return tmp_path


def ask(root, *arguments):
    """The JSON result, once the plain form has been seen to work too."""
    plain = run(root, *arguments)
    assert (plain.status, plain.err) == (0, "")
    return run(root, *arguments, "--json").result


def severities(result):
    return {dependent["path"]: dependent["severity"] for dependent in result["dependents"]}


def test_the_graph_gains_notes_and_needs_and_keeps_the_code(root, tmp_path_factory):
    graph = ask(root, "graph")
    bare = ask(write(tmp_path_factory.mktemp("bare"), CODE), "graph")
    assert [edge for edge in graph["edges"] if "relation" not in edge] == bare["edges"] != []
    assert [edge for edge in ask(root, "graph", "src")["edges"] if "relation" not in edge] == bare["edges"]
    types = {node["id"]: node["type"] for node in graph["nodes"]}
    assert all(edge[end] in types for edge in graph["edges"] for end in ("from", "to"))
    assert [types[id] for id in ("adr/cents.md", "work/close", "external:bank")] == ["note", "boundary", "external"]
    needs = [edge for edge in ask(root, "graph", "del-2")["edges"] if edge["from"] == "work/close"]
    assert [(edge["to"], edge["condition"], edge["severity"], edge["provenance"]["line"]) for edge in needs] == [
        ("external:bank", "the statement came (when: sign-off)", "breaks", 10),
        ("unknown", "somebody audits it", "breaks", 11),
        ("work/export", "every day is exported", "breaks", 5),
        ("work/export", "refunds are marked", "review", 7),
    ]
    assert [edge["from"] for edge in ask(root, "graph", "DEL-1")["edges"]].count("work/close") == 2
    assert "adr/ledger.md" in [edge["from"] for edge in ask(root, "graph", "src/db")["edges"]]
    assert "Did you mean DEL-" in run(root, "impact", "DEL-9").err


def test_only_a_missing_target_and_a_cycle_are_found_and_neither_fails_the_check(root):
    assert [(diagnostic["code"], diagnostic["path"]) for diagnostic in ask(root, "check")["diagnostics"]] == [
        ("DM003", "adr/loose.md")
    ]
    write(root, {"work/export/deliverable.yaml": "id: DEL-1\nneeds:\n- {from: DEL-3, condition: x}\n"})
    (cycle,) = [diagnostic for diagnostic in ask(root, "check")["diagnostics"] if diagnostic["code"] == "ACC014"]
    assert cycle["severity"] == "info" and "work/close, work/export and work/report" in cycle["message"]


def test_a_code_change_reaches_the_decisions_and_deliverables_that_rest_on_it(root):
    result = ask(root, "impact", "src/log/trail.py")
    assert severities(result) == {
        **dict.fromkeys(["src/db/ledger.py", "src/pay/charge.py", "adr/ledger.md", "adr/refunds.md"], "breaks"),
        "work/close": "breaks",
        "work/export": "breaks",
        "adr/old.md": "review",
        "work/report": "review",
    }
    assert result["cycles"] == []
    assert severities(ask(root, "impact", "DEL-1")) == {"work/close": "breaks", "work/report": "review"}
    assert severities(ask(root, "impact", "adr/old.md")) == {}
    assert ask(root, "why", "DEL-3", "DEL-1")["chains"] == [["work/report", "work/close", "work/export"]]


def test_touches_maps_a_file_to_every_deliverable_that_claims_it(root):
    write(root, {"src/pay/charge.py": None, "adr/loose.md": "## Relations\n"})
    result = ask(root, "touches")
    assert [(deliverable["id"], deliverable["files"]) for deliverable in result["deliverables"]] == [
        ("DEL-2", ["src/pay/charge.py"]),
        ("DEL-1", ["src/pay/charge.py"]),
    ]
    assert (severities(result)["work/report"], result["unmapped"]) == ("review", [])
    commit(root, {})
    write(root, {"work/close/deliverable.yaml": None})
    assert severities(ask(root, "touches")) == {"work/report": "review"}


def test_diff_tells_two_needs_on_one_supplier_apart(root):
    rows = CLOSE.splitlines(keepends=True)
    reordered = "".join([*rows[:4], *rows[6:9], *rows[4:6], *rows[9:]])
    write(root, {"work/close/deliverable.yaml": reordered})
    assert "as they were" in run(root, "diff", "HEAD").out
    write(
        root,
        {
            "work/close/deliverable.yaml": reordered.replace("every day", "every week").replace("false", "true"),
            "adr/refunds.md": "## Relations\n- Grounded in: [[cents]]\n",
        },
    )
    result = ask(root, "diff", "HEAD")
    assert [[(e["condition"], e["severity"]) for e in (c["before"], c["after"])] for c in result["changed_edges"]] == [
        [("refunds are marked", "review"), ("refunds are marked", "breaks")],
        [("every day is exported", "breaks"), ("every week is exported", "breaks")],
    ]
    assert [[edge["to"] for edge in result[key]] for key in ("added", "removed")] == [
        ["adr/cents.md"],
        ["adr/ledger.md"],
    ]
    assert "every day is exported → every week is exported" in run(root, "diff", "HEAD", "--format", "markdown").out


def test_claim_gives_the_whole_case(root):
    def case(*words):
        found = ask(root, "claim", *words)["claims"][0]
        return {
            key: [entry.get("path") or entry["kind"] for entry in v]
            for key, v in found.items()
            if v and type(v) is list
        }

    assert case("deleting", "ROWS") == {
        "grounds": ["adr/cents.md", "src/db/ledger.py"],
        "evidence": ["src/pay/charge.py"],
        "used_in": ["adr/refunds.md"],
        "supersedes": ["adr/old.md"],
        "missing": ["admitted"],
    }
    assert case("a refund is a transfer") == {
        "grounds": ["adr/ledger.md", "adr/cents.md", "src/db/ledger.py"],
        "contradicted_by": ["adr/old.md"],
        "missing": ["evidence", "admitted"],
    }
    assert case("adr/old.md")["superseded_by"] == ["adr/ledger.md"]
    assert case("loose") == {"missing": ["grounds", "evidence", "target"]}
    assert ask(root, "claim", "zebra", "crossing", "row")["claims"] == []
    assert run(root, "claim", " ").status == 2


def test_no_budget_gives_a_note_without_all_that_it_rests_on(root):
    smallest = int(re.search(r"(\d+) tokens", run(root, "slice", "adr/refunds.md", "--budget", 5).err)[1])
    for budget in (smallest, smallest + 40, 400, 3000):
        made = ask(root, "slice", "adr/refunds.md", "--budget", budget)
        assert made["tokens"] <= budget
        assert all(part in made["text"] for part in ("Never delete a row", "Money is whole cents", "src/db/ledger.py"))
    assert "Never delete a row" in ask(root, "slice", "src/db", "--budget", 1500)["text"]
    text = ask(root, "slice", "DEL-2")["text"]
    assert all(part in text for part in ("external:bank", "refunds are marked", "import src.db.ledger"))


def test_a_withheld_ground_stays_out(root):
    write(root, {"adr/cents.md": "> [!summary] hunter2\n\n-----BEGIN RSA PRIVATE" + " KEY-----\n"})
    assert "hunter2" not in run(root, "slice", "adr/ledger.md").out + run(root, "skeleton", "--json").out


def test_skeleton_gaps_and_discover(root):
    made = ask(root, "skeleton")
    for part in ("Never delete a row", "exact sums", "Supersedes `adr/old.md`", "A CSV file", "`src/pay` → `src/db`"):
        assert part in made["text"]
    assert [note["path"] for note in made["notes"]] == sorted(NOTES)
    assert [(gap["kind"], gap["provenance"]["source"]) for gap in ask(root, "gaps")["gaps"]] == [
        ("admitted", "adr/ledger.md"),
        ("no-grounds", "adr/old.md"),
        ("no-supplier", "work/close/deliverable.yaml"),
    ]
    (offer,) = [
        suggestion for suggestion in ask(root, "discover")["suggestions"] if suggestion["kind"] == "missing-link"
    ]
    assert (offer["path"], offer["paste"]) == ("adr/loose.md", "- See also: [[ledger]]\n")
    run(root, "apply", offer["id"], "--yes")
    assert (root / "adr/loose.md").read_text() == NOTES["adr/loose.md"]


def test_the_server_answers_as_the_commands_do_and_sees_an_edit(root):
    async def main():
        async with Client(make_server(root)) as client:

            async def call(tool, **arguments):
                return json.loads((await client.call_tool(tool, arguments | {"format": "json"})).content[0].text)[
                    "result"
                ]

            assert await call("claim", text="delete a row") == ask(root, "claim", "delete a row")
            assert await call("impact", paths=["DEL-1"]) == ask(root, "impact", "work/export")
            assert await call("neighbours", path="DEL-2") == ask(root, "graph", "work/close")
            write(root, {"adr/new.md": "## Relations\n- Supersedes: [[ledger]]\n"})
            (found,) = (await call("claim", text="refund is a transfer"))["claims"]
            assert "superseded-ground" in [entry["kind"] for entry in found["missing"]]

    anyio.run(main)
