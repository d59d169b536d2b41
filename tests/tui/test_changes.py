import pytest

from driftmap.workspace.revision_choices import Compared, compared
from driving import exploring, in_loop
from support import commit, git, write

LEDGER = "MAX_RETRY_ROUNDS = 3\n\n\ndef transfer(a, b):\n    return a\n"


@pytest.fixture
def branched(tmp_path):
    """On the branch `fees`, whose commit gives `transfer` a parameter and forgets one caller."""
    caller = "from app.ledger import transfer\n\n\ndef {}():\n    transfer({})\n"
    files = {
        "AGENTS.md": "# Shop\n\n- A transfer is tried `MAX_RETRY_ROUNDS` times.\n",
        "pyproject.toml": "[tool.pytest.ini_options]\n",
        "app/ledger.py": LEDGER,
        "app/charge.py": caller.format("charge", "1, 2"),
        "app/refund.py": caller.format("refund", "2, 1"),
        "tests/test_charge.py": "from app.charge import charge\n\n\ndef test_it():\n    charge()\n",
    }
    commit(tmp_path, files, "Start")
    git(tmp_path, "checkout", "-b", "fees")
    ledger = LEDGER.replace("b)", "b, fee)").replace("3", "5")
    commit(tmp_path, {"app/ledger.py": ledger, "app/charge.py": caller.format("charge", "1, 2, 0")}, "Take a fee")
    return tmp_path


@pytest.mark.parametrize("size", [(160, 48), (80, 24)])
@in_loop
async def test_a_branch_is_reviewed_from_one_key_and_left_again(branched, clipboard, size):
    async with exploring(branched, size) as person:
        await person.burst("B", "enter")
        assert "Δ against main" in person.drawn("Header")
        assert person.rows("changes") == [
            "2 files +3 −3",
            "· 1 test to run",
            "Δ app/ledger.py ✗ +2 −2",
            "Δ transfer() signature",
            "✗ refund() refund.py:5 not updated",
            "Δ MAX_RETRY_ROUNDS",
            "Δ app/charge.py +1 −1",
            "Δ charge()",
            "Contract lines at stake 1",
            "? AGENTS.md:3 - A transfer is tried `MAX_RETRY_ROUNDS` times.",
        ]
        await person.press("j", "y")
        assert "tests/test_charge.py" in clipboard[-1]
        await person.press("j", "j")
        for said in (
            "-def transfer(a, b):",
            "4 +def transfer(a, b, fee):",
            "refund.py:5",
            "test_charge",
            "AGENTS.md:3",
        ):
            assert said in person.seen
        assert "▶ -def transfer(a, b):" in person.seen
        await person.press("j")
        assert "▶5 transfer(2, 1)" in person.seen
        await person.press("enter")
        assert person.explorer.view.key == "app/refund.py::refund"
        assert person.explorer.pane.row.text.endswith("not updated")
        await person.burst("B", "enter")
        assert person.explorer.view.comparison is None and "against" not in person.drawn("Header")
        assert person.explorer.boundaries.has_focus


@in_loop
async def test_another_branch_is_shown_as_it_is_and_the_working_tree_comes_back_with_its_edits(branched):
    git(branched, "checkout", "main")
    async with exploring(branched) as person:
        await person.burst("B", *"fees", "enter")
        assert "Δ fees against main" in person.drawn("Header")
        assert "detached" not in person.drawn("Header")
        await person.press("5", "a")
        assert "B leads back" in person.told[-1] and not person.explorer.triage.staged
        await person.press("B", "j", "j", "D")
        assert "4 def transfer(a, b, fee):" in person.seen
        write(branched, {"new.py": ""})
        await person.press("R")
        assert "new.py" not in person.explorer.view.snapshot.tree
        await person.burst("B", *"stop", "enter")
        assert "new.py" in person.explorer.view.snapshot.tree and not person.explorer.feed.end


@in_loop
async def test_a_typed_revision_follows_the_files_and_a_wrong_one_is_no_choice(branched):
    async with exploring(branched) as person:
        await person.burst("B", *"HEAD~9", "enter")
        assert "Nothing has those letters" in person.drawn("Picker RowList")
        await person.burst("backspace", "0", "enter")
        assert "No file differs" in person.explorer.pane.page.empty
        write(branched, {"app/refund.py": ""})
        await person.press("R")
        assert "− refund()" in person.rows("changes")
        await person.press("G")
        assert "▶ -def refund():" in person.seen


@in_loop
async def test_since_opens_on_the_change_and_a_long_file_folds_its_definitions(branched):
    write(branched, {"app/ledger.py": LEDGER + "".join(f"def new_{n}(): ...\n" for n in range(9))})
    async with exploring(branched, compared=compared(branched, "HEAD")) as person:
        pane = person.explorer.panes["changes"]
        assert pane.has_focus
        pane.go(person.rows("changes").index("▸ 7 more"))
        await person.press("enter")
        assert pane.row.text == "+ new_2()" and "+ new_8()" in person.rows("changes")


@in_loop
async def test_a_private_diff_is_shown_and_no_key_copies_it(tmp_path, clipboard):
    commit(tmp_path, {".env": "TOKEN=oldsecret\n", "secrets/.env": "KEY=gonesecret\n"})
    write(tmp_path, {".env": "TOKEN=newsecret\n"})
    (tmp_path / "secrets/.env").unlink()
    async with exploring(tmp_path, compared=compared(tmp_path, "HEAD")) as person:
        seen = ""
        for _ in person.rows("changes"):
            await person.press("y", "0", "y", "P", "escape")
            seen += person.seen
            await person.press("j")
        assert all(word in seen for word in ("oldsecret", "newsecret", "gonesecret"))
        assert seen.count("private: never copied") == 2
        assert clipboard and not any(word in text for text in clipboard for word in ("TOKEN", "KEY="))


@in_loop
async def test_a_change_that_cannot_be_read_leaves_the_working_tree_on_the_screen(branched):
    async with exploring(branched, compared=Compared("lost", "0" * 40)) as person:
        assert person.explorer.view.proof and person.explorer.feed.compared is None
        assert any("is not a commit" in told for told in person.told)
        assert "picks a branch" in person.explorer.pane.page.empty


@in_loop
async def test_with_no_git_the_key_says_why(tmp_path):
    async with exploring(write(tmp_path, {"a.py": ""})) as person:
        await person.press("B")
        assert "not in a git repository" in person.told[-1]
