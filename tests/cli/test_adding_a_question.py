"""The manual's recipe for a question is run as it is written, and the views keep to the questions."""

import ast
import json
import re
import sys
from pathlib import Path
from types import ModuleType

from mcp import Client

from driftmap.cli import main
from driftmap.cli.server import tools
from driftmap.cli.server.serve import make_server
from driving import in_loop
from support import run, write

PROJECT = Path(__file__).parents[2]
FILES = {"pay/AGENTS.md": "# Pay\n", "db/AGENTS.md": "# Db\n", "ui/AGENTS.md": "# Ui\n", "CODEOWNERS": "db/ @ann\n"}
FOR_VIEWS = re.compile(r"core\.(questions|snapshot|errors|text|provenance|legend|repository\.paths)\.")


@in_loop
async def test_the_question_in_the_manual_works_as_a_command_and_as_a_tool(tmp_path, monkeypatch):
    recipe = (PROJECT / "docs/development.md").read_text().partition("## Adding a question")[2].partition("\n## ")[0]
    *sources, method = re.findall(r"```python\n(.*?)```", recipe, re.DOTALL)
    question, command = ModuleType("driftmap.core.questions.unowned"), ModuleType("driftmap.cli.commands.unowned")
    for module, source in zip((question, command), sources, strict=True):
        module.__package__ = module.__name__.rpartition(".")[0]
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(source, vars(module))
    monkeypatch.setattr(main, "COMMANDS", (*main.COMMANDS, "unowned"))
    defined = {}
    exec(method, vars(question) | vars(tools) | {"unowned": command}, defined)
    monkeypatch.setattr(tools.McpTools, "unowned", defined["unowned"], raising=False)

    root = write(tmp_path, FILES)
    assert run(root, "unowned").out.startswith("pay/AGENTS.md\nui/AGENTS.md\n")
    async with Client(make_server(root)) as client:
        assert (await client.call_tool("unowned", {})).content[0].text == "pay/AGENTS.md\nui/AGENTS.md"
        (block,) = (await client.call_tool("unowned", {"path": "ui", "format": "json"})).content
    assert json.loads(block.text)["result"] == run(root, "unowned", "ui", "--json").result
    assert json.loads(block.text)["result"] == {"contracts": ["ui/AGENTS.md"]}


def names_imported_by(file):
    place = file.relative_to(PROJECT).parts
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = [*place[: -node.level], *filter(None, [node.module])]
            yield from (".".join([*module, alias.name]) for alias in node.names)


def test_the_views_import_only_questions_and_the_base_from_core():
    files = [file for layer in ("cli", "tui") for file in (PROJECT / layer).rglob("*.py")]
    imported = {name for file in files for name in names_imported_by(file) if name.startswith("core.")}
    assert "core.questions.gaps.ask_gaps" in imported
    assert {name for name in imported if not FOR_VIEWS.match(f"{name}.")} == set()
