"""The commands, the MCP tools and the explorer are asked the same questions, and give the same answers."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

import pytest
from mcp import Client

from driftmap.cli.server.serve import make_server
from driving import exploring, in_loop
from support import commit, run, write

GLOB_RULE = ".cursor/rules/pay.mdc"
FILES = {
    "AGENTS.md": "# Shop\n\nThe pages are in `ui/page.py`, and the notes in `docs/old.md`.\n",
    GLOB_RULE: "---\nglobs: pay/**/*.py\n---\nThe tables are in `db/tables.py`.\n",
    "pay/AGENTS.md": "# Pay\n\nThis package must not import `ui/`.\n\n## Dependencies\n\n- db/\n",
    "pay/refund.py": "from db import ledger\nfrom log import audit\nfrom ui import page\n",
    "log/AGENTS.md": "# Log\n\nThis package must not import `db/`.\n",
    "log/audit.py": "def record(): ...\n",
    "db/ledger.py": "def post_entry(): ...\n",
    "db/totals.py": "from db.ledger import post_entry\n\n\ndef close_day():\n    post_entry()\n",
    "db/tables.py": "ORDERS = 'orders'\nREFUNDS = 'refunds'\n",
    "ui/page.py": "def render(): ...\n",
    "docs/old.md": "# Notes\n\nNothing yet.\n",
}
MOVES = {"db/tables.py": "db/schema.py", "docs/old.md": "docs/new.md"}


class Question(NamedTuple):
    """One question, and how to read the same list of facts from each view."""

    path: str
    """What the explorer selects."""
    command: str
    tool: str
    arguments: dict
    from_json: Callable
    """Reads the `result` of the command and of the tool."""
    keys: str
    """What is pressed in the explorer, with spaces between."""
    from_item: Callable | None
    """Reads the item of one of the explorer's rows. None leaves the row out."""
    holds: object
    """One fact that the answer must hold, so that three empty answers do not agree."""
    from_command: Callable | None = None
    """Reads the command's `result`, where it has another form than the tool's."""
    from_row: Callable | None = None
    """Reads one of the explorer's rows, in place of `from_item`."""


def listed(key, *fields):
    return lambda result: [tuple(row[field] for field in fields) for row in result[key]]


def of_type(name, read):
    return lambda item: read(item) if type(item).__name__ == name else None


def problems(result):
    return [(one["code"], one["path"]) for one in result["diagnostics"] if one["severity"] != "info"]


def problem(finding):
    return None if finding.severity == "info" else (finding.code, finding.path)


def in_report(result):
    return re.findall(r"^\| [^|]+ \| ((?:ACC|DM)\d+) \| `([^`:]+)", result["markdown"], re.MULTILINE)


def rules_of(path):
    return Question(
        path,
        f"rules {path}",
        "rules",
        {"path": path},
        listed("rules", "status", "text"),
        "L",
        of_type("CheckedRule", lambda checked: (checked.status, checked.rule.text)),
        ("broken", "This package must not import `ui/`."),
    )


def edges_from(result):
    edges = (*result["edges"], *result["violations"])
    return [(edge["from"], edge["to"], edge["status"], edge["imports"]) for edge in edges if edge["from"] == "pay"]


def code_in_slice(result):
    return re.findall(r"^`([\w/]+\.py)` \(", result["text"], re.MULTILINE)


def hot_file_in_db(row):
    """The tree marks a hot spot with a bar, and every other row with spaces."""
    return row.key if row.aside[-1][0].strip() and row.key.startswith("db/") else None


QUESTIONS = {
    "findings": Question(
        ".", "check", "check", {}, problems, "4", of_type("Finding", problem), ("ACC070", "AGENTS.md")
    ),
    "findings of a path whose rule file is scoped by a glob": Question(
        "pay",
        "report pay",
        "check",
        {"path": "pay"},
        problems,
        "4",
        of_type("Finding", problem),
        ("ACC070", GLOB_RULE),
        from_command=in_report,
    ),
    "statements": Question(
        "log",
        "statements log",
        "statements",
        {"path": "log"},
        listed("statements", "path", "kind", "verdict"),
        "8",
        of_type("Judgement", lambda statement: (statement.path, statement.kind, statement.verdict)),
        ("log/AGENTS.md", "rule", "holds"),
    ),
    "suggestions": Question(
        "pay",
        f"discover pay {GLOB_RULE}",  # To the command, a path names one contract.
        "discover",
        {"path": "pay"},
        listed("suggestions", "kind", "path"),
        "5",
        of_type("Suggestion", lambda suggestion: (suggestion.kind, suggestion.path)),
        ("stale-path", GLOB_RULE),
    ),
    "edges of a path": Question(
        "pay",
        "graph pay",
        "neighbours",
        {"path": "pay"},
        edges_from,
        "2",
        of_type("Edge", lambda edge: (edge.source, edge.target, edge.status, len(edge.imports))),
        ("pay", "ui", "banned", 1),
    ),
    "impact": Question(
        "db/ledger.py",
        "impact db/ledger.py",
        "impact",
        {"paths": ["db/ledger.py"]},
        listed("dependents", "path", "hop", "severity"),
        "6",
        of_type("Dependent", lambda dependent: (dependent.path, dependent.hop, dependent.severity)),
        ("pay/refund.py", 1, "breaks"),
    ),
    "uses": Question(
        "db/ledger.py::post_entry",
        "uses post_entry",
        "uses",
        {"name": "post_entry"},
        listed("uses", "path", "line"),
        # The last row is the fold of imports.
        "3 end l",
        None,
        ("db/totals.py", 5),
        from_row=lambda row: row.place and (row.place.source, row.place.line),
    ),
    "why": Question(
        "pay",
        "why pay ui",
        "why",
        {"source": "pay", "target": "ui"},
        lambda result: [" → ".join(chain) for chain in result["chains"]],
        "W u i enter",
        None,
        "pay/refund.py → ui/page.py",
        from_row=lambda row: row.label[-1][0],
    ),
    "slice": Question(
        "pay/refund.py",
        "slice pay/refund.py",
        "slice",
        {"paths": ["pay/refund.py"]},
        code_in_slice,
        "7",
        None,
        "db/ledger.py",
        from_row=lambda row: row.key if row.key == row.item and "::" not in row.key else None,
    ),
    "hot spots": Question(
        "db",
        "hotspots db",
        "hotspots",
        {"path": "db"},
        lambda result: [spot["path"] for spot in result["hotspots"]],
        "H l",
        None,
        "db/totals.py",
        from_row=hot_file_in_db,
    ),
    "rules": rules_of("."),
    "rules of a path": rules_of("ui"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    commit(root, FILES)
    write(root, dict.fromkeys(MOVES))
    commit(root, {new: FILES[old] for old, new in MOVES.items()})
    return root


@pytest.mark.parametrize("name", QUESTIONS)
@in_loop
async def test_the_three_views_agree(root, name):
    question = QUESTIONS[name]
    printed = run(root, *question.command.split(), "--json").result
    by_command = (question.from_command or question.from_json)(printed)
    async with Client(make_server(root)) as client:
        form = {} if question.tool == "slice" else {"format": "json"}
        (block,) = (await client.call_tool(question.tool, question.arguments | form)).content
    by_tool = question.from_json({"text": block.text} if question.tool == "slice" else json.loads(block.text)["result"])
    async with exploring(root) as person:
        await person.until(lambda: person.explorer.view.activity)
        if question.path != ".":
            await person.go(question.path)
        await person.press(*question.keys.split())
        read = question.from_row or (lambda row: question.from_item(row.item))
        by_explorer = [fact for row in person.app.screen.focused.rows if (fact := read(row))]
    assert question.holds in by_command
    assert sorted(by_command) == sorted(by_tool) == sorted(by_explorer)
