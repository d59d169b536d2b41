import json
import re

import pytest
from mcp import StdioServerParameters, stdio_client
from mcp_client import converse, every_page

from driftmap.cli.server.bounds import ANSWER_BYTES, JSON_CHARACTERS, Budgeted
from driftmap.cli.server.serve import Server, make_server
from driftmap.core.questions.slices.model import BudgetTooSmall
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
    "uses": ({"name": "db/ledger.py::post_entry"}, "uses db/ledger.py::post_entry"),
    "touches": ({"rev": "HEAD"}, "touches HEAD"),
    "why": ({"source": "tests", "target": "db"}, "why tests db"),
    "neighbours": ({"path": "pay"}, "graph pay"),
    "plan": ({"move": [["db", "store"]], "cut": [["tests", "pay"]]}, "plan --move db store --cut tests pay"),
    "hotspots": ({"path": "pay"}, "hotspots pay"),
    "check": ({"since": "HEAD"}, "check --since HEAD"),
    "diff": ({}, "diff HEAD"),
    "discover": ({}, "discover"),
    "report": ({"path": "pay"}, "report pay"),
    "statements": ({"path": "pay", "verdict": "broken"}, "statements pay --verdict broken"),
    "rules": ({"path": "pay"}, "rules pay"),
    "claim": ({"text": "pay ui"}, "claim pay ui"),
    "gaps": ({}, "gaps"),
    "brief": ({"path": "pay"}, "brief pay"),
    "context": (
        {"path": "pay/refund.py", "agent": "codex", "cwd": "pay"},
        "context pay/refund.py --agent codex --cwd pay",
    ),
}


def test_a_real_client_calls_every_tool_over_stdio_and_sees_an_edit(tmp_path):
    commit(tmp_path, FILES)

    async def conversation(client, ask):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {*CALLS, "read", "propose"}
        assert all(tool.annotations.read_only_hint == (tool.name != "propose") and tool.description for tool in tools)
        for tool, (arguments, command) in CALLS.items():
            answer, expected = await ask(tool, **arguments), run(tmp_path, *command.split(), "--json")
            if tool in ("slice", "skeleton"):
                assert answer == expected.result["text"] and "must not import" in answer
            elif tool == "brief":
                assert answer == expected.result["briefs"][0]["text"] and "must not import" in answer
            elif tool == "report":
                assert answer == expected.result["markdown"] and "must not import" in answer
            else:
                as_json = await ask(tool, **arguments, format="json")
                assert json.loads(as_json) == json.loads(expected.out) | {"command": tool, "cut": {}}
                assert 0 < count_tokens(answer) < count_tokens(as_json)
                assert not re.search(r"--(all|limit|agent|verdict)", answer), answer
        assert git(tmp_path, "status", "--porcelain", "--ignored") == ""
        assert "Did you mean pay/refund.py?" in await ask("slice", paths=["refund.py"], fails=True)

        assert "ACC024" not in await ask("check")
        write(tmp_path, {"pay/refund.py": "from ui import page\n\n\ndef void_charge(): ...\n", "db/ledger.py": None})
        assert "ACC024" in await ask("check", path="pay/refund.py")
        assert "ACC024" not in await ask("check", path="tests")
        assert "ACC024" in await ask("check", path="pay", since="HEAD")
        assert "void_charge" in await ask("slice", task="void")
        assert json.loads(await ask("search", text="post entry", format="json"))["result"]["hits"] == []
        touched = json.loads(await ask("touches", format="json"))["result"]
        assert touched == run(tmp_path, "touches", "--json").result
        changed = json.loads(await ask("diff", format="json"))["result"]
        assert changed == run(tmp_path, "diff", "HEAD", "--json").result and changed["added"]
        assert touched["affected_tests"] == ["tests/test_refund.py"]

    command, *arguments = DRIFTMAP
    server = StdioServerParameters(command=command, args=[*arguments, "mcp", "--root", str(tmp_path)])
    converse(stdio_client(server), conversation)


def test_an_agent_reads_lines_and_proposes_and_only_the_proposals_are_written(tmp_path):
    long = "".join(f"N{number} = {number}\n" for number in range(1, 501))
    commit(tmp_path, FILES | {"db/long.py": long, "db/login.py": "password = 'hunter2'\n"})
    proposal = {"path": "pay/AGENTS.md", "line": 3, "old": "Moves money", "new": "Refunds money"}
    evidence = [{"path": "pay/refund.py", "quote": "def issue_refund"}]

    async def conversation(_client, ask):
        assert (
            await ask("read", path="db/long.py", start=7, end=8)
            == "db/long.py: 7-8 of 500. Go on with start=9.\n7|N7 = 7\n8|N8 = 8"
        )
        assert (await ask("read", path="db/long.py")).endswith("400|N400 = 400")
        assert "has 500 lines" in await ask("read", path="db/long.py", start=501, fails=True)
        assert "db/ledger.py" in await ask("read", path="db")
        assert "is private" in await ask("read", path=".env", fails=True)
        assert "password = '***'" in await ask("read", path="db/login.py")
        proposals = ["prose", proposal | {"evidence": evidence}]
        said = await ask("propose", proposals=proposals)
        answer = json.loads(await ask("propose", proposals=proposals, format="json"))["result"]
        assert f"proposals[0]: {answer['refused'][0]['reason']}" in said
        assert f"proposals[1] id {answer['accepted'][0]['id']}: " in said
        assert [one["index"] for one in answer["refused"]] == [0]
        assert git(tmp_path, "status", "--porcelain", "-uall").strip() == "?? .driftmap/proposals.jsonl"
        assert answer["accepted"][0]["id"] in await ask("discover")

    converse(make_server(tmp_path), conversation)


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
        for tool, argument in (("touches", "rev"), ("diff", "rev"), ("check", "since")):
            assert "git" in await ask(tool, fails=True, **{argument: "--output=x"})

    converse(make_server(root), conversation)


def test_large_answers_are_cut_and_say_so(tmp_path):
    users = {f"users/user_{n}.py": f"import hub\nfrom . import gone_{n}\nfrom .lost_{n} import x\n" for n in range(300)}
    write(tmp_path, users | {"hub.py": "x = 1\n"})

    async def conversation(_client, ask):
        text = await ask("impact", paths=["hub.py"], format="json")
        answer, whole = json.loads(text), json.loads(run(tmp_path, "impact", "hub.py", "--json").out)
        assert len(text) <= JSON_CHARACTERS
        shown = answer["result"]["dependents"]
        assert shown and shown == whole["result"]["dependents"][: len(shown)]
        assert answer["cut"]["result.dependents"] == 300 - len(shown)
        assert answer["cut"]["unknowns"] == len(whole["unknowns"]) - 10
        assert count_tokens(await ask("slice", paths=["users"], budget=900)) <= 900

    converse(make_server(tmp_path), conversation)


def test_no_test_command_is_cut_short(tmp_path):
    tests = {f"tests/test_schedule_number_{n}.py": "import hub\ndef test_it(): ...\n" for n in range(700)}
    others = {f"tests/test_other_{n}.py": "def test_it(): ...\n" for n in range(700)}
    write(tmp_path, tests | others | {"hub.py": ""})

    async def conversation(_client, ask):
        answer = json.loads(await ask("impact", paths=["hub.py"], format="json"))
        shown, whole = answer["result"], run(tmp_path, "impact", "hub.py", "--json").result
        assert shown["nearest_test_commands"] == whole["nearest_test_commands"]
        assert shown["test_commands"] == whole["test_commands"][:1]
        assert answer["cut"]["result.test_commands"] == len(whole["test_commands"]) - 1 == 2
        pages = await every_page(ask, "impact", paths=["hub.py"])
        lines = [line.strip() for page in pages for line in page.split("\n")]
        assert all(one["command"] in lines for one in (*whole["nearest_test_commands"], *whole["test_commands"]))
        assert "“To run all 700”" in pages[0].split("\n")[-1]

    converse(make_server(tmp_path), conversation)


def sent(text):
    return len(json.dumps(text, ensure_ascii=False).encode())


def test_every_tool_refuses_an_unknown_argument(tmp_path):
    async def conversation(client, ask):
        for tool in (await client.list_tools()).tools:
            said = await ask(tool.name, fails=True, file="pay")
            assert "does not take `file`" in said
            assert all(f"`{name}`" in said for name in tool.input_schema["properties"])
        assert "does not take `path`" in await ask("gaps", path="pay", fails=True)
        assert sent(await ask("gaps", fails=True, **{"語" * 50_000: 1})) <= ANSWER_BYTES
        assert sent(await ask("impact", paths=list(range(5000)), fails=True)) <= ANSWER_BYTES

    converse(make_server(write(tmp_path, FILES)), conversation)


def test_path_and_paths_stand_for_each_other(tmp_path):
    async def conversation(_client, ask):
        for tool in ("slice", "impact", "skeleton", "neighbours", "check"):
            spellings = ({"paths": ["db"]}, {"path": "db"}, {"paths": "db"}, {"path": ["db"]}, {"paths": '["db"]'})
            (answer,) = {await ask(tool, **arguments) for arguments in spellings}
            assert answer != await ask(tool, path="pay")
        assert (await ask("slice", path="db", paths=["[1]"])).startswith("# Slice of `db`, `[1]`")
        assert "takes one path" in await ask("neighbours", paths=["db", "pay"], fails=True)
        assert "paths" in await ask("impact", paths=[], fails=True)

    converse(
        make_server(write(tmp_path, FILES | {"[1]/page.py": "", "pay/view.py": "from ui import page\n"})), conversation
    )


@pytest.mark.parametrize("word", ["ledger", "台帳の記録", 'a"\\'], ids=["English", "Japanese", "escapes"])
def test_a_large_budget_is_lowered_until_the_answer_arrives_whole(tmp_path, word):
    for n in range(200):
        contract = f"# Part {n}\n\nKeeps {f'{word} ' * 30}.\n\n## Dependencies\n\n- gone/{'語' * 70}{n}/\n"
        write(
            tmp_path, {f"p{n}/AGENTS.md": contract, f"p{n}/code.py": f"def f():\n    # {f'{word} ' * 200}\n    ...\n"}
        )

    async def conversation(_client, ask):
        for tool in ("slice", "skeleton"):
            for budget in (16_000, 10**9):
                arguments = {"task": word} if tool == "slice" else {}
                text = await ask(tool, budget=budget, **arguments)
                assert ANSWER_BYTES * 0.8 < sent(text) <= ANSWER_BYTES < 40_000
                whole, lowered = re.fullmatch(
                    rf"(.*)\nThe budget was lowered from {budget:,} to ([\d,]+) tokens.*", text, re.DOTALL
                ).groups()
                assert whole == await ask(tool, budget=int(lowered.replace(",", "")), **arguments)
        pages = await every_page(ask, "check")
        assert len(pages) > 1 and all(sent(page) <= ANSWER_BYTES for page in pages)
        checked = await ask("check", format="json")
        assert sent(checked) <= ANSWER_BYTES and json.loads(checked)["cut"]

    converse(make_server(tmp_path), conversation)


def test_any_new_tool_is_bounded():
    class Tools:
        def prose(self):
            return "語\n" * 100_000

        def rows(self):
            return {"result": ["語" * 900] * 25}

        def table(self):
            return {"result": {f"file_{n}.py": n for n in range(5000)}}

        def rules(self, least: int):
            def write(tokens):
                if tokens < least:
                    raise BudgetTooSmall(least)
                return " word" * tokens

            return Budgeted(write, 20_000)

    async def conversation(_client, ask):
        answers = {tool: await ask(tool) for tool in ("prose", "rows", "table")}
        assert all(sent(text) <= ANSWER_BYTES for text in answers.values())
        assert "Left out: the last" in answers["prose"]
        for tool, total in (("rows", 25), ("table", 5000)):
            answer = json.loads(answers[tool])
            assert answer["result"] and answer["cut"] == {"result": total - len(answer["result"])}
        assert "to 7,700 tokens" in await ask("rules", least=7700)
        for least in (9000, 18_000):
            assert "Ask about less" in await ask("rules", least=least, fails=True)

    converse(Server(Tools()), conversation)
