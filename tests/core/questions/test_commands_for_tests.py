import shlex

import pytest

from driftmap.core.questions.impact.commands import LONGEST_COMMAND
from support import impact, run, snapshot_of, write

TEST = "import kiln\n\ndef test_it(): ...\n"
KILN = {"pytest.ini": "[pytest]\npythonpath = .\n", "kiln.py": "def heat(): ...\ndef cool(): ...\n"}


def suite(affected, others):
    tests = {f"tests/test_number_{number:04}.py": TEST for number in range(affected)}
    return KILN | tests | {f"tests/test_other_{number}.py": "def test_it(): ...\n" for number in range(others)}


def lines(commands):
    return [command.from_root for command in commands]


@pytest.mark.parametrize(("affected", "others", "is_whole"), [(50, 0, False), (51, 50, True), (51, 51, False)])
def test_over_50_files_and_most_of_a_suite_get_the_suites_command(affected, others, is_whole):
    found = impact(snapshot_of(suite(affected, others)), ["kiln.py"])
    assert lines(found.commands) == [" ".join(["pytest", *([] if is_whole else found.affected_tests)])]
    said = "51 of the 101 test files of `pytest` are affected, so it is run whole."
    assert found.runs.remarks == ([said] if is_whole else [])


def test_a_command_that_a_shell_would_refuse_is_split_and_loses_no_test():
    found = impact(snapshot_of(suite(700, 700)), ["kiln.py"])
    assert len(found.commands) == 3
    assert max(map(len, lines(found.commands))) <= LONGEST_COMMAND
    assert [word for line in lines(found.commands) for word in shlex.split(line)[1:]] == found.affected_tests


def test_the_nearest_tests_are_those_that_reach_the_definition(tmp_path):
    write(tmp_path, suite(60, 1) | {"tests/test_z.py": "import kiln\n\ndef test_it():\n    kiln.heat()\n"})
    write(tmp_path, {"tests/build/test_y.py": "import kiln\n\ndef test_it():\n    kiln.heat()\n"})
    result = run(tmp_path, "impact", "kiln.py::heat", "--json").result
    assert result["nearest_test_commands"] == [{"directory": ".", "command": "pytest tests/test_z.py"}]
    assert result["test_commands"] == [{"directory": ".", "command": "pytest"}]
    reason = "pytest.ini leaves it out of the suite"
    assert result["tests_without_command"] == [{"path": "tests/build/test_y.py", "reason": reason}]
    assert (
        "To run the nearest 1\n  pytest tests/test_z.py\n\nTo run all 61\n"
        "  61 of the 62 test files of `pytest` are affected, so it is run whole.\n  pytest\n\n"
        f"No command runs (1)\n  tests/build/test_y.py  {reason}\n"
    ) in run(tmp_path, "impact", "kiln.py::heat").out


def test_the_nearest_tests_of_a_file_are_few_and_at_the_fewest_hops():
    files = suite(2, 0) | {"pot.py": "import kiln\n", "tests/test_a.py": "import pot\n\ndef test_it(): ...\n"}
    assert impact(snapshot_of(files), ["kiln.py"]).nearest_tests == sorted(suite(2, 0).keys() - KILN.keys())
    assert len(impact(snapshot_of(suite(30, 0)), ["kiln.py"]).nearest_tests) == 12


def test_helpers_are_no_tests_and_one_that_no_test_reaches_falls_back():
    helpers = dict.fromkeys(["tests/helpers.py", "tests/fixtures/pot.py", "tests/sub/__init__.py"], "import kiln\n")
    snapshot = snapshot_of(suite(1, 0) | helpers)
    assert impact(snapshot, ["kiln.py"]).affected_tests == ["tests/test_number_0000.py"]
    assert [test[:2] for test in impact(snapshot, ["tests/helpers.py"]).tests] == [
        ("tests/test_number_0000.py", "fallback")
    ]


JS_TEST = {"a.test.js": "it('runs', () => {})"}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"tests/test_a.c": ""}, "driftmap knows no runner for its language"),
        ({"test_a\tb.py": TEST}, "its command has a character that cannot be shown"),
        (
            {"package.json": '{"scripts": {"test": "API_TOKEN=hunter2hunter2 jest a"}}'} | JS_TEST,
            "its command would show a credential",
        ),
        (
            {"package.json": '{"scripts": {"test": "jest a"}}', ".cursorignore": "package.json"} | JS_TEST,
            "its command would quote package.json, which is private",
        ),
        (
            {"package.json": '{"scripts": {"test": "eslint ."}}'} | JS_TEST,
            "no script or config above it starts a known runner that takes it in",
        ),
    ],
)
def test_a_test_that_no_command_runs_is_named_with_the_reason(files, reason):
    test = list(files)[-1]
    found = impact(snapshot_of(files), [test])
    assert (found.commands, found.runs.without_command) == ([], [(test, reason)])


def test_a_package_with_no_tests_is_not_given_those_of_its_siblings():
    files = {
        "package.json": '{"workspaces": ["apps/*"]}',
        "apps/a/package.json": "{}",
        "apps/a/page.js": "",
        "apps/b/package.json": "{}",
        "apps/b/own.test.js": "test('it', () => {});",
    }
    assert impact(snapshot_of(files), ["apps/a/page.js"]).tests == []
    around = impact(snapshot_of(files | {"whole.test.js": "test('it', () => {});"}), ["apps/a/page.js"]).tests
    assert [(test.path, "package around" in test.reason) for test in around] == [("whole.test.js", True)]
