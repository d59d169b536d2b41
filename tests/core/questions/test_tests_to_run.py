import json
from pathlib import Path

import pytest

from driftmap.core.code.uses import walk
from support import impact, snapshot_of, why

CASES = json.loads((Path(__file__).parents[2] / "cases" / "tests.json").read_text("utf-8"))
POND = {
    "reed.py": "def grow(): ...\ndef wilt(): ...\n",
    "bank.py": "from reed import grow, wilt\ndef spring():\n    grow()\ndef fall():\n    wilt()\n",
    "far.py": "from bank import fall\nfall()\n",
    "tests/test_a.py": "from bank import fall\ndef test_a():\n    fall()\n",
    "tests/test_b.py": "from bank import spring\ndef test_b():\n    spring()\n",
    "tests/test_c.py": "import reed\ndef test_c():\n    reed.grow()\n",
    "tests/test_none.py": "",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    found = impact(snapshot_of(case["files"]), case["change"])
    assert set(case["must_include_tests"]) <= {test.path for test in found.tests if test.tier != "fallback"}
    assert set(case["must_exclude_tests"]).isdisjoint(found.affected_tests)
    commands = " ".join(command.command for command in found.commands)
    assert all(words in commands for words in case.get("command_holds", ()))


def test_definitions_rank_the_tests_and_drop_none():
    found = impact(snapshot_of(POND), ["reed.py::grow"])
    assert found.tests == [
        ("tests/test_c.py", "uses", "uses grow"),
        ("tests/test_b.py", "uses", "uses spring, which leads to grow"),
        ("tests/test_a.py", "imports", "imports bank.py"),
    ]
    assert [dependent.path for dependent in found.dependents] == ["bank.py", "tests/test_c.py", "tests/test_b.py"]


def test_a_walk_that_meets_its_bound_says_so_and_drops_no_test(monkeypatch):
    monkeypatch.setattr(walk, "FILE_BOUND", 1)
    found = impact(snapshot_of(POND), ["reed.py::grow"])
    assert found.walk.cut_at == 2
    assert found.affected_tests == ["tests/test_c.py", "tests/test_a.py", "tests/test_b.py"]


def test_why_follows_definitions():
    snapshot = snapshot_of(POND)
    (chain,) = why(snapshot, "tests/test_b.py::test_b", "reed.py::grow").chains
    assert chain.paths == ["tests/test_b.py::test_b", "bank.py::spring", "reed.py::grow"]
    assert not why(snapshot, "tests/test_a.py", "reed.py::grow").chains


def test_a_file_that_nothing_explains_falls_back_to_its_package_and_a_document_does_not():
    files = {"a/pyproject.toml": "", "a/rates.csv": "", "a/guide.md": "", "a/test_a.py": "", "b/test_b.py": ""}
    snapshot = snapshot_of(files)
    assert [test[:2] for test in impact(snapshot, ["a/rates.csv"]).tests] == [("a/test_a.py", "fallback")]
    assert not impact(snapshot, ["a/guide.md"]).tests


@pytest.mark.parametrize(
    ("code", "imports"),
    [
        ("from importlib import import_module as load\nload('reed')\n", True),
        ("import importlib as lib\nlib.import_module('reed')\n", True),
        ("loader.import_module('reed')\n", False),
    ],
)
def test_only_the_standard_import_module_imports(code, imports):
    assert bool(snapshot_of({"a.py": code, "reed.py": ""}).code.imports) == imports
