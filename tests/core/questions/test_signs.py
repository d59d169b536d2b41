import pytest

from driftmap.core.questions.briefs.change import ChangedFile
from driftmap.core.questions.signs.weighing import suspect_lines
from support import snapshot_of

CONTRACT = """\
The log keeps `BACKUP_COUNT` files.
Current version: **0.4.17**
Settings: `listen_port`, `share_url`, `base_branch` and so on.
Release with ship.sh, from `tools/`.
Lint with `uv run pyright --strict`.
The ledger reconciles overnight.
"""
BEFORE = {
    "AGENTS.md": CONTRACT,
    "pay/log.py": "BACKUP_COUNT = 5\n",
    "pay/sums.py": "# It reconciles the totals.\nx = 1\n",
    "pay/version.py": 'version = "0.4.17"\n',
    "pay/config.go": "type Config struct {\n\tListenPort int\n\tShareUrl string\n\tBaseBranch string\n}\n",
    "tools/ship.sh": "twine upload\n",
    "ci/lint.sh": "uv run pyright --strict\n",
    "tests/test_log.py": "assert BACKUP_COUNT\n",
}


def suspects(edits, before=BEFORE, least=1, saved=str):
    """Return the events of each line that the hook would speak of."""
    after = {path: saved(text) for path, text in (before | edits).items() if text is not None}
    files = [
        ChangedFile(
            *(path if path in end else "" for end in (before, after)), before.get(path, ""), after.get(path, "")
        )
        for path in edits
    ]
    return {
        one.number: one.signs[0].word or one.signs[0].event for one in suspect_lines(snapshot_of(after), files, least)
    }


def edited(path, old, new):
    assert old in BEFORE[path]
    return {path: BEFORE[path].replace(old, new)}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"pay/log.py": "KEPT = 5\n"}, {1: "BACKUP_COUNT"}),
        (edited("pay/version.py", "17", "18"), {2: "changed pay/version.py"}),
        (edited("pay/config.go", "}", "\tAuthToken string\n}"), {3: "added to a list in pay/config.go"}),
        ({"tools/ship.sh": None}, {4: "deleted tools/ship.sh"}),
        (edited("ci/lint.sh", "pyright", "ty check"), {5: "changed ci/lint.sh"}),
    ],
)
def test_each_kind_of_sign_points_at_its_own_line(edits, expected, saved):
    assert suspects(edits, saved=saved) == expected


@pytest.mark.parametrize(
    "edits",
    [
        {"pay/log.py": "", "pay/sums.py": BEFORE["pay/sums.py"] + "BACKUP_COUNT = 5\n"},
        {"ci/lint.sh": "", "ci/all.sh": "  uv run pyright --strict\n"},
        {"tests/test_log.py": None},
        {"pay/sums.py": "x = 1\n"},
        edited("pay/config.go", "}", "}\n\nfunc Load() {}"),
    ],
    ids=["a name moves", "a command moves", "a test goes", "a comment goes", "the addition is no entry"],
)
def test_a_change_that_leaves_the_lines_true_is_no_strong_sign(edits):
    assert suspects(edits) == {}


def test_a_name_is_gone_only_if_no_code_of_the_product_has_it():
    renamed = {"pay/log.py": "KEPT = 5\n"}
    assert suspects(renamed, BEFORE | {"pay/disk.py": "print(BACKUP_COUNT)\n"}) == {}
    assert suspects(renamed, BEFORE | {"pay/disk.py": "# It was BACKUP_COUNT.\n"}) == {1: "BACKUP_COUNT"}


def test_a_line_that_already_has_the_new_value_or_entry_is_left_alone():
    ahead = BEFORE | {"AGENTS.md": CONTRACT.replace("0.4.17", "0.4.18").replace("so on", "`auth_token`")}
    edits = edited("pay/version.py", "17", "18") | edited("pay/config.go", "}", "\tAuthToken string\n}")
    assert suspects(edits, ahead, least=0.5) == {}


def test_a_new_value_of_a_name_is_a_weaker_sign():
    assert suspects(edited("pay/log.py", "5", "7")) == {}
    assert suspects(edited("pay/log.py", "5", "7"), least=0.5) == {1: "changed pay/log.py"}


def test_shared_words_count_for_less_in_long_contracts_and_a_lost_name_or_path_does_not():
    long = BEFORE | {"AGENTS.md": CONTRACT + "Be kind.\n" * 3000}
    flagged = edited("ci/lint.sh", "--strict", "--strict --verbose")
    assert suspects(flagged, least=2).keys() == {5} and suspects(flagged, long, least=2) == {}
    assert suspects({"pay/log.py": "KEPT = 5\n", "tools/ship.sh": None}, long).keys() == {1, 4}
