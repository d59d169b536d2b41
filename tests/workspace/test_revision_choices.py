import pytest

from driftmap.core.errors import DriftmapError
from driftmap.workspace.revision_choices import compared, revision_choices, typed_choice
from support import commit, git, write


def test_this_branch_comes_first_and_starts_where_it_left_the_trunk(tmp_path):
    base = commit(tmp_path, {"a.py": ""}, "Start")
    git(tmp_path, "checkout", "-b", "other")
    other = commit(tmp_path, {"o.py": ""}, "Other")
    git(tmp_path, "checkout", "-b", "mine", base)
    mine = commit(tmp_path, {"m.py": ""}, "Mine")
    git(tmp_path, "checkout", "main")
    commit(tmp_path, {"later.py": ""}, "Later")
    git(tmp_path, "checkout", "mine")
    write(tmp_path, {"m.py": "x = 1\n"})
    assert [(one.label, *compared(tmp_path, one.revisions)[1:]) for one in revision_choices(tmp_path)] == [
        ("This branch, against main", base, ""),
        ("Uncommitted work", mine, ""),
        ("Branch other", base, other),
        (f"{mine[:7]} Mine", base, mine),
    ]


def test_a_merge_stands_for_all_that_its_branch_brought(tmp_path):
    base = commit(tmp_path, {"a.py": ""})
    git(tmp_path, "checkout", "-b", "topic")
    commit(tmp_path, {"b.py": ""})
    commit(tmp_path, {"c.py": ""})
    git(tmp_path, "checkout", "main")
    git(tmp_path, "merge", "--no-ff", "-m", "Merge topic", "topic")
    merge = git(tmp_path, "rev-parse", "HEAD")
    assert [one.revisions for one in revision_choices(tmp_path)] == [f"{base}..{merge}"]


@pytest.mark.parametrize("text", ["nothing", "--all", "HEAD~9", "HEAD..nothing", "a.py", "\0"])
def test_what_names_no_commit_is_no_choice(tmp_path, text):
    commit(tmp_path, {"a.py": ""})
    assert typed_choice(tmp_path, text) is None
    assert typed_choice(tmp_path, "HEAD").name == "against HEAD"


def test_with_no_git_the_error_says_so(tmp_path):
    with pytest.raises(DriftmapError, match="not in a git repository"):
        revision_choices(tmp_path)
