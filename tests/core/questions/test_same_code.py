"""A change of layout or remarks affects nothing, and one of a comment that a tool obeys affects the importers."""

import pytest

from driftmap.core.questions.touches import TouchesRequest, ask_touches
from driftmap.core.repository.memory import MemorySource
from support import snapshot_of

PROJECT = {
    "a.py": 'import os\n\n\ndef run(x):\n    """Run it."""\n    y = x  # Keep it.\n    return y\n',
    "test_a.py": "import a\ndef test_it(): ...\n",
    "a.ts": "// Runs.\nexport function run(x: number) {\n  return x\n}\n",
    "a.test.ts": "import { run } from './a'\n",
    "go.mod": "module m\n",
    "a.go": "// Runs.\npackage m\n\nfunc Run() {}\n",
    "a_test.go": "package m\n\nfunc TestRun(t *testing.T) {}\n",
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/lib.rs": "/// Runs.\npub fn run() {}\n",
    "tests/it.rs": "use m::run;\n#[test]\nfn it() {}\n",
}


def touches(edits, files=PROJECT):
    after = dict(files)
    for path, old, new in edits:
        assert old in files[path]
        after[path] = files[path].replace(old, new)
    before = MemorySource({path: text.encode() for path, text in files.items()})
    return ask_touches(snapshot_of(after), TouchesRequest([path for path, *_ in edits], before))


@pytest.mark.parametrize(
    "edit",
    [
        ("a.py", "Keep it.", "Note: we keep it."),
        ("a.py", "Run it.", "Run it.\n\n    Args:\n        x: a thing\n    "),
        ("a.py", "run(x)", "run(\n    x,\n)"),
        ("a.py", "\n", "\r\n"),
        ("a.ts", "// Runs.", "/**\n * Runs.\n * @param x how far\n */"),
        ("a.ts", "  return", "\n\treturn"),
        ("a.go", "Runs.", "Package m runs. See https://example.com."),
        ("src/lib.rs", "Runs.", "Runs `it`."),
    ],
)
def test_layout_and_remarks_affect_nothing(edit):
    answer = touches([edit])
    assert (answer.same_code, answer.impact.dependents, answer.impact.tests) == ([edit[0]], [], [])
    assert answer.impact.describe_no_dependents().startswith("No code changed")


@pytest.mark.parametrize(
    "edit",
    [
        ("a.py", "import os", "#!/bin/python\nimport os"),
        ("a.py", "import os", "# coding=latin-1\nimport os"),
        ("a.py", "import os", "# /// script\n# ///\nimport os"),
        ("a.py", "Keep it.", "type: int"),
        ("a.py", "Keep it.", "Keep it.  # noqa"),
        ("a.py", "Keep it.", "pragma: no cover"),
        ("a.py", "Run it.", ">>> run(1)\n    1\n    "),
        ("a.py", "    return", "      return"),
        ("a.py", "    return", "return"),
        ("a.py", "import os", "import sys"),
        ("a.py", "import os", "import os"),
        ("a.ts", "Runs.", "@ts-nocheck"),
        ("a.ts", "// Runs.", '/// <reference types="node" />'),
        ("a.ts", "Runs.", "eslint-disable-next-line"),
        ("a.ts", "// Runs.", "/* istanbul ignore next */"),
        ("a.ts", "// Runs.", "/*#__NO_SIDE_EFFECTS__*/"),
        ("a.ts", "// Runs.", "/** @param {string} x */"),
        ("a.ts", "return x", "return\n  x"),
        ("a.go", "// Runs.", "//go:build linux\n"),
        ("a.go", "// Runs.", "// +build linux\n"),
        ("src/lib.rs", "Runs.", "```\n/// m::run();\n/// ```"),
    ],
)
def test_code_modes_and_comments_that_tools_obey_affect_the_tests(edit):
    answer = touches([edit])
    assert not answer.same_code
    assert answer.impact.tests


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.ts", "// @ts-ignore\nf()\ng()\n", "// @ts-ignore\nf()", "f()\n// @ts-ignore"),
        ("a.ts", "// @ts-ignore\nf(1)\n", "f(1)", "f(\n  1\n)"),
        ("a.go", 'package m\n\n// int one() { return 1; }\nimport "C"\n', "1", "2"),
        ("a_test.go", "package m\n\nfunc Example() {\n\t// Output:\n\t// 1\n}\n", "1", "2"),
        ("src/lib.rs", "/// ```\n/// assert!(true);\n/// ```\npub fn run() {}\n", "true", "false"),
        ("a.py", '"""Usage: a"""\nprint(__doc__)\n', "Usage", "Use"),
        ("tests/fixtures/b.py", "# one\n", "one", "two"),
    ],
)
def test_a_plain_line_may_be_part_of_what_a_tool_reads(path, text, old, new):
    assert not touches([(path, old, new)], PROJECT | {path: text}).same_code


def test_a_file_that_a_test_opens_is_data_but_not_one_whose_module_it_patches():
    edit = ("pkg/tool.py", "one", "two")
    files = {"pkg/__init__.py": "", "pkg/tool.py": "# one\n"}
    opened = touches([edit], files | {"test_b.py": 'def test_it():\n    open("pkg/tool.py")\n'})
    patched = touches([edit], files | {"test_b.py": 'def test_it():\n    patch("pkg.tool.x")\n'})
    assert (opened.impact.affected_tests, patched.impact.affected_tests) == (["test_b.py"], [])


def test_other_files_of_the_change_keep_their_impact():
    answer = touches([("a.py", "Keep it.", "Keep."), ("a.ts", "return x", "return 1")])
    assert (answer.same_code, answer.impact.affected_tests) == (["a.py"], ["a.test.ts"])
