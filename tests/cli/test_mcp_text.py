"""What an agent reads: the order of an answer, its source lines, its pages, and what the tools cost to list."""

import json
import re

from mcp_client import converse, every_page

from driftmap.cli.server.serve import make_server
from driftmap.workspace.tokens import count_tokens
from support import commit, run, write

SHOP = {
    "shop/cart.py": """\
class Priced:
    def total(self): ...


class Cart(Priced):
    def total(self):
        return 1
""",
    "a/guess.py": "import shop.cart\n\n\ndef guess(thing):\n    return thing.total()\n",
    "b/base.py": "from shop.cart import Priced\n\n\ndef price(one: Priced):\n    return one.total()\n",
    "c/far.py": "from shop.cart import Cart\n\n\ndef far():\n    return Cart().total()\n",
    "shop/pay.py": "from shop.cart import Cart\n\n\ndef pay(cart: Cart):\n    return cart.total() + 1\n",
    "a/tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_it():\n    assert Cart().total()\n",
    "docs/cart.md": "Call `Cart.total` last.\n",
}


def test_uses_come_surest_and_nearest_first_each_with_its_line(tmp_path):
    async def conversation(_client, ask):
        assert (await ask("uses", name="Cart.total")).split("\n") == [
            "shop/cart.py:6|def total(self):",
            "5 uses in 5 files, and 1 mention",
            "# Uses (2)",
            "shop/pay.py",
            "5 pay|return cart.total() + 1",
            "c/far.py",
            "5 far|return Cart().total()",
            "# Through a base or an interface (1)",
            "b/base.py",
            "5 price|return one.total()",
            "# Matched by name only (1)",
            "a/guess.py",
            "5 guess|return thing.total()",
            "# In tests (1)",
            "a/tests/test_cart.py",
            "5 test_it|assert Cart().total()",
            "# Mentions (1)",
            "docs/cart.md",
            "1|Call `Cart.total` last.",
        ]
        assert re.findall(r"\S+::\S+", await ask("uses", name="total")) == [
            "shop/cart.py::Priced.total",
            "shop/cart.py::Cart.total",
        ]

    converse(make_server(write(tmp_path, SHOP)), conversation)


def test_a_path_limits_the_places_and_not_the_definition(tmp_path):
    async def conversation(_client, ask):
        answer = await ask("uses", name="Cart.total", path="c")
        assert answer.endswith("1 use and 0 mentions in c\n# Uses (1)\nc/far.py\n5 far|return Cart().total()")
        assert "0 mentions in c" in await ask("uses", name="last", path="c")
        assert re.findall(r"\S+\.py", await ask("search", text="total", path="b")) == ["b/base.py"]
        assert "shop/nowhere" in await ask("uses", name="Cart.total", path="shop/nowhere", fails=True)

    converse(make_server(write(tmp_path, SHOP)), conversation)


def test_the_pages_hold_every_use_once_with_the_product_before_the_tests(tmp_path):
    def user(folder, number):
        return f"from hub import send\n\n\ndef f():\n    send('{folder}-{number}', '{'語' * 40}')\n"

    users = {
        f"{folder}/test_{n}.py" if folder == "a" else f"z/use_{n}.py": user(folder, n)
        for folder in "az"
        for n in range(150)
    }
    write(tmp_path, users | {"hub.py": "def send(*words): ...\n"})

    async def conversation(_client, ask):
        pages = await every_page(ask, "uses", name="send")
        calls = re.findall(r"send\('(\w)-(\d+)'", "\n".join(pages))
        assert [folder for folder, _ in calls] == ["z"] * 150 + ["a"] * 150 and len(set(calls)) == 300
        assert re.search(
            r"\nPage 1 of \d\. Add page=2 for \d+ of “Uses \(300\)” and 300 of “In tests \(300\)”\.$", pages[0]
        )
        assert re.match(r"# Uses \(300\)\nz/use_\d+\.py\n\d", pages[1])
        assert f"has {len(pages)} pages" in await ask("uses", name="send", page=len(pages) + 1, fails=True)
        assert "Only text has pages" in await ask("uses", name="send", page=2, format="json", fails=True)
        assert "page" in await ask("uses", name="send", page=0, fails=True)
        assert "format" in await ask("uses", name="send", format="xml", fails=True)

    converse(make_server(tmp_path), conversation)


def test_a_list_that_a_command_draws_has_pages_too(tmp_path):
    contract = "# Shop\n\n" + "".join(f"See `src/part_{n}.py`.\n\n" for n in range(60))
    write(tmp_path, {"AGENTS.md": contract} | {f"src/part_{n}.py": "" for n in range(60)})

    async def conversation(_client, ask):
        first, second = await every_page(ask, "statements")
        assert first.endswith("Add page=2 for 45 of “holds (60)”.") and second.startswith(
            "# holds (60)\n AGENTS.md:33 "
        )
        assert re.findall(r"AGENTS\.md:(\d+) ", first + second) == [str(3 + 2 * n) for n in range(60)]

    converse(make_server(tmp_path), conversation)


def test_a_quoted_line_is_one_line_with_its_name_in_view_and_no_credential(tmp_path):
    files = {
        "db.py": "def connect(**settings): ...\n",
        "app.py": "from db import connect\nconnect(password='hunter2')\n"
        f"x = ['{'a' * 300}', connect(), '\x1b[2J\u2028']\n",
        "odd\nPage 1 of 9.py": "from db import connect\n",
        "config.yml": "DB_PASSWORD: hunter2\n",
    }

    async def conversation(_client, ask):
        answer = await ask("uses", name="connect")
        assert "2|connect(password='***')" in answer
        assert re.search(r"\n3 x\|…a+', connect\(\), '\ufffd\[2J\ufffd'\]\n", answer)
        assert "\nPage" not in answer
        assert (await ask("uses", name="DB_PASSWORD")).endswith("config.yml\n1|DB_PASSWORD: ***")
        assert "hunter2" not in await ask("search", text="db password")

    converse(make_server(write(tmp_path, files)), conversation)


def test_search_puts_the_code_above_prose_that_shares_a_question_s_everyday_words(tmp_path):
    pledge = "Anyone who is unkind may be removed. Those who report it are allowed to stay, and an account is kept.\n"
    files = {f"app/part_{n}.py": f"def load_{n}(account): ...\n" if n % 4 == 0 else "x = 1\n" for n in range(20)}
    files |= {"app/admin.py": "def remove_account(user):\n    return is_allowed(user)\n", "HOUSE_RULES.md": pledge}

    async def conversation(_client, ask):
        answer = await ask("search", text="who is allowed to remove an account?", limit=2)
        assert answer.split("\n")[:2] == [
            "# The best 2 of 7 files. Raise `limit` for more.",
            " app/admin.py:1|def remove_account(user):",
        ]
        assert (await ask("search", text="house rules for an account")).split("\n")[1].startswith(" HOUSE_RULES.md")

    converse(make_server(write(tmp_path, files)), conversation)


CONTRACT = """\
# Pay

The ledger is in `pay/ledger.py`.

Run `make refunds`.

`RETRY_LIMIT` defaults to `3`.

Call `issue_refund()`.

It was in `pay/older.py`, and is now in `pay/old.py`.

`pay/` must not import `ui/`.

`void_charge()` stays.
"""
CODE = "RETRY_LIMIT = 3\n\n\ndef issue_refund(): ...\n\n\ndef void_charge(): ...\n"


def test_touches_gives_every_statement_that_the_change_broke_and_no_older_one(tmp_path):
    files = {"AGENTS.md": CONTRACT, "pay/ledger.py": "", "pay/old.py": "", "pay/code.py": CODE, "ui/page.py": ""}
    commit(tmp_path, files | {"Makefile": "refunds:\n\ttrue\n"})
    commit(tmp_path, {"pay/old.py": None})
    code = CODE.replace("3", "5").replace("issue_refund", "pay_back").replace("void_charge()", "void_charge(why)")
    write(
        tmp_path, {"pay/ledger.py": None, "Makefile": "all:\n\ttrue\n", "pay/code.py": f"from ui import page\n{code}"}
    )

    async def conversation(_client, ask):
        for is_committed in (False, True):
            rev = {"rev": "HEAD"} if is_committed else {}
            answer = await ask("touches", **rev)
            assert re.findall(r"^(\d+) broken\|", answer, re.MULTILINE) == ["3", "5", "7", "9", "13"], answer
            assert "3 broken|The ledger is in `pay/ledger.py`." in answer
            assert "pay/code.py:1|from ui import page" in answer
            rows = json.loads(await ask("touches", **rev, format="json"))["result"]["statements"]
            verdicts = {(row["line"], row["verdict"]) for row in rows}
            assert {line for line, verdict in verdicts if verdict == "broken"} == {3, 5, 7, 9, 13}
            assert (15, "holds") in verdicts and (9, "holds") not in verdicts
            assert "Statements that the change broke (5)" in run(tmp_path, "touches", *rev.values()).out
            commit(tmp_path, {"ui/page.py": f"# {is_committed}\n"})
        assert "broke" not in await ask("touches", rev="HEAD")

    converse(make_server(tmp_path), conversation)


def test_a_statement_that_only_history_shows_to_be_broken_is_not_blamed_on_a_later_change(tmp_path):
    contract = "# Notes\n\nCall `read_note(identifier, page_size)`.\n"
    commit(tmp_path, {"AGENTS.md": contract, "notes.py": "def read_note(identifier, page_size): ...\n", "a.py": ""})
    commit(tmp_path, {"notes.py": "def read_note(identifier): ...\n"})
    write(tmp_path, {"a.py": "x = 1\n"})

    async def conversation(_client, ask):
        assert "AGENTS.md:3 warning" in await ask("check", since="HEAD~1")
        assert "3 broken|" in await ask("touches", rev="HEAD")
        assert await ask("check", since="HEAD") == "No findings since HEAD."
        assert "broke" not in await ask("touches")

    converse(make_server(tmp_path), conversation)


def test_the_tools_are_cheap_to_list_and_each_says_when_to_use_it(tmp_path):
    async def conversation(client, _ask):
        tools = (await client.list_tools()).tools
        listing = json.dumps([[tool.name, tool.description, tool.input_schema] for tool in tools], separators=",:")
        assert count_tokens(listing) < 2400
        assert [tool.name for tool in tools if not re.search("(?i)prefer it|in place of|use ", tool.description)] == []

    converse(make_server(tmp_path), conversation)
