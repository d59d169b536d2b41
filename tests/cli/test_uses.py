import json
from pathlib import Path

import pytest

from support import commit, run, write

FILES = {
    "AGENTS.md": "Call `grow_reed()` to start.\n",
    "reed.py": "def grow_reed(): ...\ndef wilt(): ...\n",
    "weed.py": "def wilt(): ...\n",
    "bank.py": "from reed import grow_reed\ndef spring():\n    grow_reed()\n",
    "test_bank.py": "import bank\ndef test_it():\n    bank.spring()\n",
}


def test_uses_gives_each_use_and_the_statements_that_name_it(tmp_path):
    found = run(write(tmp_path, FILES), "uses", "grow_reed", "--json").result
    assert found["definitions"] == [
        {"path": "reed.py", "name": "grow_reed", "kind": "function", "line": 1, "end_line": 1}
    ]
    assert [(use["path"], use["line"], use["within"]) for use in found["uses"]] == [
        ("bank.py", 1, None),
        ("bank.py", 3, "spring"),
    ]
    assert found["statements"] == [{"path": "AGENTS.md", "line": 1, "text": "grow_reed()", "verdict": "holds"}]


def test_an_ambiguous_name_gives_the_candidates(tmp_path):
    found = run(write(tmp_path, FILES), "uses", "wilt", "--json").result
    assert [row["path"] for row in found["definitions"]] == ["reed.py", "weed.py"]
    assert len(run(tmp_path, "uses", "weed.py::wilt", "--json").result["definitions"]) == 1


def test_touches_finds_who_still_uses_a_removed_definition(tmp_path):
    commit(tmp_path, FILES)
    found = run(write(tmp_path, {"reed.py": "def wilt(): ...\n"}), "touches", "--json").result
    assert [(row["name"], row["change"]) for row in found["definitions"]] == [("grow_reed", "removed")]
    assert [use["line"] for use in found["uses"]] == [1, 3]
    assert [test["tier"] for test in found["tests"]] == ["uses"]
    assert found["test_commands"] == [{"directory": ".", "command": "python -m pytest test_bank.py"}]


def test_text_that_is_no_definition_gives_its_mentions_and_no_private_line(tmp_path):
    write(tmp_path, {"a.py": 'get("TOKEN_TIME")\n', "secrets.yaml": "a: b\nTOKEN_TIME: hunter2\n"})
    found = run(tmp_path, "uses", "TOKEN_TIME", "--json").result
    assert found["definitions"] == found["uses"] == []
    assert found["mentions"] == [{"path": "a.py", "line": 1}, {"path": "secrets.yaml", "line": 2}]
    shown = run(tmp_path, "uses", "TOKEN_TIME")
    assert shown.status == 0 and 'get("TOKEN_TIME")' in shown.out and "hunter2" not in shown.out
    assert run(tmp_path, "uses", "TOKEN_DATE").status == 2


CASES = json.loads((Path(__file__).parents[1] / "cases/uses.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases(case, tmp_path):
    found = run(write(tmp_path, case["files"]), "uses", case["ask"], "--json").result["uses"]
    assert sorted(f"{use['path']}:{use['line']}" for use in found) == sorted(case["uses"])
    assert all(use["resolved"] for use in found)


BEASTS = {
    "beast.py": "class Beast:\n    def feed(self): ...\nclass Goat(Beast):\n    def feed(self): ...\n",
    "care.py": "from beast import Beast\ndef care(one: Beast, other):\n    one.feed()\n    print(other.feed)\n",
}


def test_uses_gives_the_implementations_and_the_calls_that_may_dispatch(tmp_path):
    def rows(found):
        return [(use["line"], use["kind"], use["resolved"], use["through"]) for use in found["uses"]]

    base = run(write(tmp_path, BEASTS), "uses", "Beast.feed", "--json").result
    assert base["implementations"] == [{"path": "beast.py", "name": "Goat.feed", "line": 4}]
    assert rows(base) == [(4, "override", True, None), (3, "call", True, None), (4, "read", False, None)]
    override = run(tmp_path, "uses", "Goat.feed", "--json").result
    assert override["implementations"] == []
    assert rows(override) == [(3, "call", False, "beast.py::Beast.feed"), (4, "read", False, None)]


def test_touches_and_diff_name_the_callers_that_were_not_updated(tmp_path):
    commit(tmp_path, FILES | {"own.py": "def _dig(): ...\n_dig()\nclass Pit(A): ...\nPit()\n"})
    write(tmp_path, {"reed.py": "def grow_reed(days): ...\ndef wilt(): ...\n"})
    write(tmp_path, {"own.py": "def _dig(deep): ...\n_dig()\n_dig(1)\nclass Pit(B): ...\nPit()\n"})
    for command in (["touches"], ["diff", "HEAD"]):
        found = run(tmp_path, *command, "--json").result["callers_not_updated"]
        assert [(use["path"], use["line"], use["of"]) for use in found] == [
            ("own.py", 2, "own.py::_dig"),
            ("bank.py", 3, "reed.py::grow_reed"),
        ]
        shown = run(tmp_path, *command).out
        assert "Callers not updated (2)" in shown and "calls grow_reed" in shown


def test_a_property_that_becomes_an_assigned_field_is_not_removed(tmp_path):
    start, prop = "class Pot:\n    def __init__(self):\n        ", "    @property\n    def %s(self): return 1\n"
    user = "from pot import Pot\ndef f(pot: Pot):\n    return pot.size + pot.age\n"
    commit(tmp_path, {"pot.py": start + "pass\n" + prop % "size" + prop % "age", "use.py": user})
    write(tmp_path, {"pot.py": start + "self.size = 1\n"})
    shown = run(tmp_path, "diff", "HEAD").out
    assert "1 removed" in shown and "Pot.age" in shown and "Pot.size" not in shown
    changes = {one["name"]: one["change"] for one in run(tmp_path, "touches", "--json").result["definitions"]}
    assert (changes["Pot.size"], changes["Pot.age"]) == ("changed", "removed")


@pytest.mark.parametrize(
    ("ending", "gone", "user"),
    [
        ("go", "package a\nfunc Dig() {}\n", "package a\nfunc Use() { Dig() }\n"),
        ("java", "package a;\nclass Dig {}\n", "package a;\nclass Use { Dig d = new Dig(); }\n"),
        ("kt", "package a\nfun Dig() {}\n", "package a\nfun use() { Dig() }\n"),
        ("cs", "namespace A;\nclass Dig {}\n", "namespace A;\nclass Use { Dig d = new Dig(); }\n"),
    ],
)
def test_a_deleted_file_is_followed_to_the_neighbours_that_name_it(tmp_path, ending, gone, user):
    commit(tmp_path, {"go.mod": "module a\n", f"a/Dig.{ending}": gone, f"a/Use.{ending}": user})
    commit(tmp_path, {f"a/Dig.{ending}": None})
    assert f"a/Use.{ending}" in {use["path"] for use in run(tmp_path, "touches", "HEAD", "--json").result["uses"]}


def test_a_test_that_has_a_functions_name_for_its_title_makes_it_no_less_clear(tmp_path):
    test = 'import { tidy } from "./tidy";\ndescribe("tidy", () => {\n  tidy();\n});\n'
    result = run(
        write(tmp_path, {"tidy.ts": "export function tidy() {}\n", "tidy.test.ts": test}), "uses", "tidy", "--json"
    ).result
    assert [definition["path"] for definition in result["definitions"]] == ["tidy.ts"]
    assert 3 in [use["line"] for use in result["uses"]]
