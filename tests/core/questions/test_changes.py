from driftmap.core.questions.changes.answer import ChangesRequest, ask_changes
from driftmap.core.questions.diff.comparison import compare
from support import snapshot_of

BEFORE = {
    "AGENTS.md": "# Shop\n\n- `transfer` retries `MAX_RETRY_ROUNDS` times.\n- Be kind.\n- See `app/old.py`.\n",
    "app/ledger.py": "MAX_RETRY_ROUNDS = 3\n\n\ndef transfer(a, b):\n    return a\n\n\ndef total():\n    return 0\n",
    "app/charge.py": "from app.ledger import transfer\n\n\ndef charge():\n    transfer(1, 2)\n",
    "app/refund.py": "from app.ledger import transfer\n\n\ndef refund():\n    transfer(2, 1)\n",
    "app/report.py": "from app.ledger import total\n\n\ndef report():\n    return total()\n",
    "app/old.py": "x = 1\n",
    "tests/test_charge.py": "from app.charge import charge\n\n\ndef test_it():\n    charge()\n",
    "tests/test_report.py": "from app.report import report\n",
    "README.md": "One\n",
}


def changes(edits, before=BEFORE):
    after = {path: text for path, text in (before | edits).items() if text is not None}
    comparison = compare(snapshot_of(before), snapshot_of(after))
    return ask_changes(comparison.after, ChangesRequest(comparison))


def edited(path, old, new):
    return {path: BEFORE[path].replace(old, new)}


def test_a_small_change_that_leaves_a_caller_comes_before_larger_ones():
    answer = changes(
        edited("app/ledger.py", "(a, b)", "(a, b, c)")
        | edited("app/charge.py", "(1, 2)", "(1, 2, 3)" + "\n    print()" * 30)
        | {"README.md": "Two\n" * 500, "tests/test_new.py": "x = 1\n" * 900, "vendor/lib.py": "y = 1\n" * 2000}
    )
    assert [file.diff.path for file in answer.files] == [
        "app/ledger.py",
        "app/charge.py",
        "README.md",
        "tests/test_new.py",
        "vendor/lib.py",
    ]
    ledger = answer.files[0]
    assert (ledger.faults, ledger.users, ledger.diff.added, ledger.diff.removed) == (["1 caller not updated"], 2, 1, 1)
    assert "-def transfer(a, b):\n+def transfer(a, b, c):\n" in ledger.diff.text
    (transfer,) = ledger.definitions
    assert [(one.place.place, one.within.name) for one in transfer.not_updated] == [("app/refund.py:5", "refund")]
    assert answer.tests_of(ledger) == ["tests/test_charge.py", "tests/test_report.py"]


def test_a_removed_definition_lists_the_lines_that_still_name_it():
    (file,) = changes(edited("app/ledger.py", "def total():\n    return 0\n", "")).files
    (total,) = file.definitions
    assert total.changed.change == "removed"
    assert [caller.place.place for caller in total.not_updated] == ["app/report.py:1", "app/report.py:5"]


def test_only_the_lines_that_the_change_bears_on_are_at_stake():
    answer = changes(edited("app/ledger.py", "= 3", "= 5") | {"app/old.py": None})
    assert {line.place.line: dict(line.files) for line in answer.lines} == {
        3: {"app/ledger.py": 1},
        5: {"app/old.py": None},
    }
    assert changes({"README.md": "Two\n"}).lines == []


def test_a_moved_file_has_one_diff_and_none_of_its_definitions_is_news():
    text = BEFORE["app/report.py"]
    (file,) = changes({"app/report.py": None, "app/summary.py": text + "# Done.\n"}).files
    assert file.diff[:3] == ("app/summary.py", "app/report.py", "moved")
    assert (file.diff.added, file.diff.removed, file.definitions) == (1, 0, [])


def test_line_ends_make_no_diff_and_a_binary_file_says_why_it_has_none():
    saved = BEFORE["app/charge.py"].replace("(1, 2)", "(1, 3)").replace("\n", "\r\n").rstrip()
    code, image = changes({"app/charge.py": saved, "logo.png": b"\x89PNG\0\0\0\1" * 9}).files
    assert (code.diff.added, code.diff.removed, code.diff.text[-1]) == (1, 1, "\n")
    assert not image.diff.text and "binary" in image.diff.problem


def test_a_private_file_has_its_diff_but_bears_on_no_line():
    (file,) = (answer := changes({".env": None}, BEFORE | {".env": "MAX_RETRY_ROUNDS=3\n"})).files
    assert file.diff.is_private and "-MAX_RETRY_ROUNDS=3" in file.diff.text
    assert answer.lines == []


def test_the_files_alone_have_their_diffs_and_a_lock_file_is_last():
    edits = {"go.sum": "a\n" * 99, "pnpm-lock.yaml": "b: 1\n" * 9, "Makefile": "all:\n", "app/old.py": "x = 2\n"}
    comparison = compare(snapshot_of(BEFORE), snapshot_of(BEFORE | edits))
    answer = ask_changes(comparison.after, ChangesRequest(comparison, files_only=True))
    assert [file.diff.path for file in answer.files] == ["app/old.py", "Makefile", "go.sum", "pnpm-lock.yaml"]
    assert "+x = 2" in answer.files[0].diff.text and answer.impact is None


def test_source_that_is_named_like_a_lockfile_comes_before_one():
    answer = changes({"app/file-lock.py": "x = 1\n", "README.md": "Two\n", "package-lock.json": "{}\n" * 99})
    assert [file.diff.path for file in answer.files] == ["app/file-lock.py", "README.md", "package-lock.json"]
