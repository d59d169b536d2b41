import json

import anyio
from mcp import Client, StdioServerParameters

from driftmap.cli.server.bounds import ANSWER_LIMIT
from driftmap.cli.server.serve import make_server
from driftmap.workspace.tokens import count_tokens
from support import DRIFTMAP, commit, git, run, write

FILES = {
    "pay/AGENTS.md": "# Pay\n\nMoves money.\n\nThis package must not import `ui/`.\n\n## Dependencies\n\n- db/\n",
    "pay/refund.py": "from db import ledger\n\n\ndef issue_refund(): ...\n",
    "db/ledger.py": "def post_entry(): ...\n",
    "ui/page.py": "def render(): ...\n",
    "tests/test_refund.py": "from pay import refund\n",
    "app.swift": "import Foundation\n",
    ".env": "TOKEN=hunter2\n",
}
CALLS = {
    "slice": ({"paths": ["pay"], "task": "refund", "budget": 500}, "slice pay --task refund --budget 500"),
    "skeleton": ({}, "skeleton"),
    "search": ({"text": "postEntry"}, "search postEntry"),
    "impact": ({"paths": ["db/ledger.py"]}, "impact db/ledger.py"),
    "touches": ({"rev": "HEAD"}, "touches HEAD"),
    "why": ({"source": "tests", "target": "db"}, "why tests db"),
    "neighbours": ({"path": "pay"}, "graph pay"),
    "check": ({}, "check"),
    "claim": ({"text": "pay ui"}, "claim pay ui"),
    "gaps": ({}, "gaps"),
}


def converse(server, conversation):
    async def main():
        async with Client(server) as client:

            async def ask(tool, *, fails=False, **arguments):
                answer = await client.call_tool(tool, arguments)
                (block,) = answer.content
                assert answer.is_error == fails, block.text
                return block.text

            await conversation(client, ask)

    anyio.run(main)


def test_a_real_client_calls_every_tool_over_stdio_and_sees_an_edit(tmp_path):
    commit(tmp_path, FILES)

    async def conversation(client, ask):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == set(CALLS)
        assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
        for tool, (arguments, command) in CALLS.items():
            answer, expected = await ask(tool, **arguments), run(tmp_path, *command.split(), "--json")
            if tool in ("slice", "skeleton"):
                assert answer == expected.result["text"] and "must not import" in answer
            else:
                assert json.loads(answer) == json.loads(expected.out) | {"command": tool, "cut": {}}
        assert git(tmp_path, "status", "--porcelain", "--ignored") == ""
        assert "Did you mean pay/refund.py?" in await ask("slice", paths=["refund.py"], fails=True)

        assert "ACC024" not in await ask("check")
        write(tmp_path, {"pay/refund.py": "from ui import page\n\n\ndef void_charge(): ...\n", "db/ledger.py": None})
        assert "ACC024" in await ask("check", path="pay/refund.py")
        assert "ACC024" not in await ask("check", path="tests")
        assert "void_charge" in await ask("slice", task="void")
        assert json.loads(await ask("search", text="post entry"))["result"]["hits"] == []
        touched = json.loads(await ask("touches"))["result"]
        assert touched == run(tmp_path, "touches", "--json").result
        assert touched["affected_tests"] == ["tests/test_refund.py"]

    command, *arguments = DRIFTMAP
    converse(StdioServerParameters(command=command, args=[*arguments, "mcp", "--root", str(tmp_path)]), conversation)


def test_bad_calls_say_why_and_stay_inside_the_root(tmp_path):
    root = write(tmp_path / "shop", FILES)
    write(tmp_path, {"outside.py": "TOKEN = 'hunter2'\n"})
    (root / "link.py").symlink_to("../outside.py")

    async def conversation(_client, ask):
        for path in ("../outside.py", str(tmp_path / "outside.py"), "pay/../../outside.py"):
            for tool, arguments in (("slice", {"paths": [path]}), ("neighbours", {"path": path})):
                assert "outside the repository" in await ask(tool, fails=True, **arguments)
        for path in ("link.py", ".env", "/a\0b"):
            assert path[:2] in await ask("slice", paths=[path], fails=True)
        assert "hunter2" not in await ask("slice", task="token") + await ask("search", text="token")
        assert "issue_refund" in await ask("slice", paths=[str(root / "pay")])
        assert "smallest budget that works" in await ask("slice", paths=["pay"], budget=3, fails=True)
        assert "16000" in await ask("slice", budget=10**6, fails=True)
        assert "git" in await ask("touches", rev="--output=x", fails=True)

    converse(make_server(root), conversation)


def test_large_answers_are_cut_and_say_so(tmp_path):
    users = {f"users/user_{n}.py": f"import hub\nfrom . import gone_{n}\nfrom .lost_{n} import x\n" for n in range(300)}
    write(tmp_path, users | {"hub.py": "x = 1\n"})

    async def conversation(_client, ask):
        text = await ask("impact", paths=["hub.py"])
        answer, whole = json.loads(text), json.loads(run(tmp_path, "impact", "hub.py", "--json").out)
        assert len(text) <= ANSWER_LIMIT
        shown = answer["result"]["dependents"]
        assert shown and shown == whole["result"]["dependents"][: len(shown)]
        assert answer["cut"]["result.dependents"] == 300 - len(shown)
        assert answer["cut"]["unknowns"] == len(whole["unknowns"]) - 10
        assert count_tokens(await ask("slice", paths=["users"], budget=900)) <= 900

    converse(make_server(tmp_path), conversation)
