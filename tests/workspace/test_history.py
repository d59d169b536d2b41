import pytest

from driftmap.workspace.scan import scan_directory
from support import commit, git, write


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("history")
    commit(root, {"app/old dir/é.py": "one = 1\n", "app/old dir/b.py": "two = 2\n", "c.py": "import a\n"}, author="A")
    commit(root, {}, author="Empty")
    git(root, "mv", "app/old dir", "app/middle")
    commit(root, {}, author="B")
    git(root, "mv", "app/middle", "app/new")
    commit(root, {}, author="dependabot[bot]")
    commit(root, {"c.py": "import a\nimport b\n"}, author="C")
    git(root, "mv", "app/new/b.py", "app/staged.py")
    return write(root, {"c.py": "\nimport a\nimport b\n"})


def test_moves_are_followed_to_the_end(root):
    find_move = scan_directory(root).past.moves.find_move
    assert (find_move("app/old dir").to, find_move("app/old dir").commit.author) == ("app/new", "dependabot[bot]")
    assert find_move("app/old dir/é.py").to == "app/new/é.py"
    assert find_move("app/old dir/b.py") == ("app/staged.py", None)
    assert find_move("never") is None


def test_a_root_below_the_top_of_git_has_its_own_paths(root):
    assert scan_directory(root / "app").past.moves.find_move("old dir").to == "new"


def test_authors_are_people_who_changed_the_directory(root):
    assert [entry.author for entry in scan_directory(root).history.commits("app")] == ["B", "A"]


def test_a_line_of_the_last_commit_is_new_wherever_it_is_now(root):
    history = scan_directory(root).history
    assert [history.is_new("c.py", line) for line in (2, 3, 9)] == [False, True, False]


@pytest.mark.parametrize("state", ["no git", "no commits", "shallow"])
def test_with_no_past_nothing_is_guessed(root, tmp_path, state):
    if state == "no commits":
        git(tmp_path, "init")
    elif state == "shallow":
        git(tmp_path, "clone", "--depth=1", root.as_uri(), ".")
        git(tmp_path, "commit", "--allow-empty", "-m", "Nothing")
    past = scan_directory(tmp_path).past
    history = past.history
    assert not any((past.moves.find_move("app/middle"), history.commits("."), history.is_new("c.py", 2)))


def test_each_commit_differs_from_the_tip_as_git_says_whichever_others_are_asked_for(tmp_path):
    states = [
        {"back": "1", "gone": "1", "turns/a": "1"},
        {"back": "2", "brief": "1"},
        {"back": "1", "gone": None, "brief": None},
        {"back": "3", "gone": "2", "turns/a": None},
        {"back": "1", "gone": None, "turns": "1"},
    ]
    for files in states:
        for path in (path for path, text in files.items() if text is None):
            git(tmp_path, "rm", "-q", path)
        commit(tmp_path, {path: text for path, text in files.items() if text})
    commits = git(tmp_path, "rev-list", "HEAD").split()

    def files_at(id):
        return {row.split()[3]: row.split()[2] for row in git(tmp_path, "ls-tree", "-r", id).splitlines()}

    tip = files_at("HEAD")
    expected = {
        id: {path: then.get(path) for path in {*tip, *then} if then.get(path) != tip.get(path)}
        for id, then in zip(commits, map(files_at, commits), strict=True)
    }
    history = scan_directory(tmp_path).history
    assert history.differences(commits) == expected
    history.commits_since(commits)
    assert history.differences(commits) == expected
    assert history.differences(commits[1::2]) == {id: expected[id] for id in commits[1::2]}
