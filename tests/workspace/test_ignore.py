"""One ignore filter for every source, and the same as git's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftmap.core.repository.memory import MemorySource
from driftmap.workspace.disk import DiskSource
from driftmap.workspace.scan import scan_directory
from support import git, snapshot_of, write

FILES = ["x.py", "x.log", "a/x.py", "a/b/x.py", "a/b/a", "a/c/x.log", "b/a/x.py", "b/b", ".d/x.py", "s p/#x", "!x"]
FILES += ["1", "a/7.py", "Q", "b/:", "d]"]
GLOBS = "a b x.py *.log * ** a/ b/ /a /b/ a/b a/* a/** a/**/ **/b **/a/x.py a/**/x.py */ */x.py x.[lp]* ?/x.py /* / ["
GLOBS += " [[:digit:]] [[:digit:]].py [![:lower:]] [[:upper:][:punct:]] [b[:digit:]]*"
GLOBS += " [:digit:]] [[:none:]] a[[:print:]]b"
DEEP_GLOBS = ["/**", "/**/", "/**/*", "/**/**", "/**/*/", "/***", "a/***", "***/x.py", "/**/x.py"]
GLOBS += " " + " ".join(DEEP_GLOBS)
PATTERNS = st.sampled_from([*GLOBS.split(), "s p", "\\#x", "#x", "\\!x", "a  ", " a", "", "x\\"])
IGNORE_FILE = st.lists(st.builds("{}{}".format, st.sampled_from(["", "", "!"]), PATTERNS), max_size=4).map("\n".join)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("ignore"), dict.fromkeys(FILES, ""))
    git(root, "init")
    return root


@given(top=IGNORE_FILE, nested=IGNORE_FILE)
def test_the_disk_and_other_sources_list_what_git_lists(root, top, nested):
    rules = {".gitignore": top, "a/.gitignore": nested}
    write(root, rules)
    expected = sorted(git(root, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore").split("\0")[:-1])
    assert DiskSource(root).list() == expected
    assert MemorySource(dict.fromkeys(FILES, "") | rules).list() == expected


@pytest.mark.parametrize("glob", DEEP_GLOBS)
def test_stars_alone_reach_every_depth(root, glob):
    write(root, {".gitignore": f"{glob}\n!a/\n", "a/.gitignore": ""})
    expected = sorted(git(root, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore").split("\0")[:-1])
    assert DiskSource(root).list() == expected
    assert len(expected) < len(FILES)


def test_environments_dependencies_and_configured_paths_are_left_out(tmp_path):
    files = {
        ".gitignore": "\ufeff*.log\r\n",
        ".driftmap/config.toml": "ignore = ['gen/', '.*']",
        **dict.fromkeys(["a.py", "a.log", "env/pyvenv.cfg", "env/lib/b.py", "w/node_modules/c.js", "w/gen/d.py"], ""),
    }
    assert scan_directory(write(tmp_path, files)).tree.files == snapshot_of(files).tree.files == {"a.py"}


@pytest.mark.parametrize(
    "name",
    ["alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit"],
)
def test_a_named_class_matches_what_git_matches(tmp_path, name):
    names = [f"x{chr(code)}x" for code in range(1, 128) if chr(code) not in "/\r"]
    root = write(tmp_path, dict.fromkeys([*names, "x/x"], "") | {".gitignore": f"/x[[:{name}:]]x"})
    git(root, "init")
    expected = sorted(git(root, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1])
    assert DiskSource(root).list() == expected
    assert len(expected) < len(names) + 2
