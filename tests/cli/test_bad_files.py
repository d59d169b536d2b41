"""One bad file never stops a command: it becomes an unknown that names the file and the cause."""

import dataclasses
import json
import os
import subprocess

import pytest

from driftmap.analyzers import python
from driftmap.analyzers.registry import LANGUAGES, analyzer
from driftmap.core.repository.source import CODE_LIMIT
from driftmap.workspace.disk import DiskSource
from support import DRIFTMAP, git, run, write


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "repo", {"good.py": "import other", "other.py": ""})


def unknowns(root):
    """Checks on the way that the rest of the repository is still read, and that other commands cope."""
    outcome = run(root, "imports", "--json")
    assert outcome.status == 0
    assert ("good.py", "other.py") in [(imported["from"], imported["to"]) for imported in outcome.result["imports"]]
    assert run(root, "check").status == run(root, "graph").status == 0
    return {unknown["path"]: unknown["detail"] for unknown in json.loads(outcome.out)["unknowns"]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", "def lift(load:\n", "syntax error"),
        ("a.py", "x = 1\nfrom a import\n", "the import on line 2 has a syntax error"),
        ("a.py", b"\x7fELF\0\0", "binary"),
        ("a.py", "import other".encode("utf-16"), "UTF-16"),
        ("a.py", b"#" * (CODE_LIMIT + 1), "over the limit of 2,048 KB"),
        ("a.py", "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + "(", "indented too deeply"),
        ("pyproject.toml", "[project", "Expected ']'"),
        ("pyproject.toml", "a = " + "[" * 20_000, "nested more than"),
        ("setup.cfg", "no section", "no section headers"),
        ("setup.py", "setup(name=)", "syntax"),
        ("package.json", "{", ""),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_content(root, name, content, cause):
    assert cause in unknowns(write(root, {name: content}))[name]


def test_text_in_another_encoding_keeps_its_imports(root):
    write(root, {"good.py": "# coding: latin-1\nx = 'é'\nimport other".encode("latin-1")})
    assert unknowns(root) == {}


def test_odd_bytes_in_names(root):
    write(root, {os.fsdecode(b"caf\xe9.py"): "", os.fsdecode(b"\xff/a.py"): "", "new\nline\x1b[31m.py": "import other"})
    assert unknowns(root) == dict.fromkeys(["caf\\xe9.py", "\\xff/a.py"], "its name is not UTF-8")
    assert "\x1b" not in run(root, "imports").out


def test_links_and_special_files(root):
    write(root.parent, {"outside/private.py": "import other"})
    for name, target in {
        "loop.py": "loop.py",
        "again": ".",
        "dangling.py": "gone.py",
        "out.py": "../outside/private.py",
        "out": "../outside",
        "alias.py": "good.py",
    }.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.py")
    os.mkfifo(root / ".gitignore")
    assert unknowns(root) == {
        "loop.py": "too many levels of symbolic links",
        "dangling.py": "there is no such file",
        "out.py": "it links to a place outside the repository",
        "out": "it links to a place outside the repository",
        "pipe.py": "it is not a regular file",
    }
    assert [imported["from"] for imported in run(root, "imports", "--json").result["imports"]] == [
        "alias.py",
        "good.py",
    ]


def test_no_permission(root, monkeypatch):
    """Simulated, because permissions do not bind the superuser that CI may run as."""

    def guarded(function):
        def call(path, *arguments, **options):
            if "locked" in str(path):
                raise PermissionError(13, "Permission denied")
            return function(path, *arguments, **options)

        return call

    write(root, {"locked.py": "", "locked/a.py": ""})
    monkeypatch.setattr(os, "scandir", guarded(os.scandir))
    monkeypatch.setattr(os, "open", guarded(os.open))
    assert unknowns(root) == {"locked": "permission denied", "locked.py": "permission denied"}


def test_a_file_that_vanishes_after_the_walk(root, monkeypatch):
    walk = DiskSource.walk

    def walk_then_delete(source, rules):
        write(root, {"brief.py": ""})
        listing = walk(source, rules)
        write(root, {"brief.py": None})
        return listing

    monkeypatch.setattr(DiskSource, "walk", walk_then_delete)
    assert unknowns(root) == {"brief.py": "there is no such file"}


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_nesting_20000_deep(root, language):
    files = {
        f"deep{index}{language.extensions[0]}": "<?php " * (language.name == "php")
        + f"x = {left * 20_000}1{right * 20_000};"
        for index, (left, right) in enumerate(["()", "{}"])
    }
    assert set(unknowns(write(root, files))) <= set(files)
    assert run(root, "slice", next(iter(files))).status == 0


def fail(*_):
    raise KeyError("oops")


@pytest.mark.parametrize("part", ["extract", "packages", "resolver", "resolve"])
def test_a_fault_in_an_analyzer_spares_the_other_languages(root, monkeypatch, request, part):
    broken = {"resolver": lambda _: fail} if part == "resolve" else {part: fail}
    monkeypatch.setattr(python, "ANALYZER", dataclasses.replace(python.ANALYZER, **broken))
    analyzer.cache_clear()
    request.addfinalizer(analyzer.cache_clear)
    outcome = run(write(root, {"a.js": "import './b.js'", "b.js": ""}), "imports", "--json")
    assert [imported["to"] for imported in outcome.result["imports"]] == ["b.js"]
    first = json.loads(outcome.out)["unknowns"][0]
    assert first["path"] == "good.py"
    assert "KeyError: 'oops'" in first["detail"]


def test_no_git_no_commits_and_no_files(tmp_path, root, monkeypatch):
    empty = tmp_path / "empty"
    empty.mkdir()
    assert run(empty, "imports", "--json").result == {"imports": []}
    git(root, "init")
    assert unknowns(root) == {}
    monkeypatch.setenv("PATH", str(empty))
    assert "git is not installed" in unknowns(root)["."]


@pytest.mark.parametrize("arguments", [["imports"], ["imports", "--json"], ["graph"]], ids=" ".join)
def test_a_closed_pipe(root, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run([*DRIFTMAP, *arguments], cwd=root, env=buffered, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
