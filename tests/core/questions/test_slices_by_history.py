import pytest

from driftmap.core.errors import DriftmapError
from driftmap.core.questions.slices.answer import ask_slice
from driftmap.core.questions.slices.model import SliceRequest
from driftmap.core.repository.history import NoHistory
from driftmap.workspace.scan import scan_directory
from driftmap.workspace.slicer import Slicer
from support import commit, git

TASK = "fix the rounding of a refund"


def module(*edited):
    """Sixty functions that match the task alike. The edited ones have another last line."""
    return "".join(
        f"def step_{n}(left):\n    note('refund')\n    return left {'-' if n in edited else '+'} {n}\n\n\n"
        for n in range(100, 160)
    )


def cut(snapshot, task=TASK, paths=()):
    return ask_slice(Slicer(snapshot), SliceRequest(paths, task, 500))


def body(snapshot, **options):
    """The text without its title, which names the commit."""
    return cut(snapshot, **options).text.partition("\n")[2]


@pytest.fixture
def shop(tmp_path):
    """A commit like the task edited `step_140` of c.py, and then an unlike one `step_150` of b.py."""
    root = tmp_path / "shop"
    commit(root, {"a.py": module(), "b.py": module(), "c.py": module() + "# hunter2\n"}, "Start")
    commit(root, {"c.py": module(140)}, "Mend the rounding for Zanzibar")
    commit(root, {"b.py": module(150)}, "Tidy up")
    for subject in ("Wait", "Pause", "Rest"):
        commit(root, {"log.txt": subject}, subject)
    return root


def test_what_a_like_commit_changed_comes_first_and_then_what_changed_lately(shop):
    snapshot = scan_directory(shop)
    made = cut(snapshot)
    assert [item.path for item in made.items if item.part == "code"][:2] == ["c.py", "b.py"]
    assert "left - 140" in made.text and "left - 140" not in body(snapshot.without_history())
    assert "left - 150" in body(snapshot, task="note each refund")


def test_no_subject_or_removed_line_is_quoted(shop):
    made = cut(scan_directory(shop))
    assert "Zanzibar" not in repr(made) and "hunter2" not in repr(made)


def test_history_brings_no_file_that_the_task_has_nothing_to_do_with(shop):
    commit(shop, {"mail.py": "send = 1\n"})
    commit(shop, {"mail.py": "send = 2\n"}, TASK)
    assert "mail.py" not in ask_slice(Slicer(scan_directory(shop)), SliceRequest((), TASK, 32000)).text


def test_later_commits_and_other_branches_play_no_part(shop):
    git(shop, "checkout", "--detach")
    before = cut(scan_directory(shop)).text
    git(shop, "checkout", "main")
    commit(shop, {"a.py": module(155)}, TASK)
    assert "left - 155" in body(scan_directory(shop))
    git(shop, "checkout", "--detach", "main^")
    assert cut(scan_directory(shop)).text == before


def test_a_slice_with_no_task_does_not_depend_on_history(shop):
    snapshot = scan_directory(shop)
    assert body(snapshot, task="") == body(snapshot.without_history(), task="")


def test_one_commit_and_unreadable_history_give_the_slice_of_no_history(shop, tmp_path):
    class Unreadable(NoHistory):
        def latest_edits(self):
            raise DriftmapError("git could not read the history")

    commit(shop, {}, TASK)
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), "shallow")
    shallow, whole = scan_directory(tmp_path / "shallow"), scan_directory(shop)
    expected = body(whole.without_history())
    assert body(shallow) == body(whole.with_history(Unreadable())) == expected != body(whole)
