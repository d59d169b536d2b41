"""The manual's recipe for a kind of statement, followed to the letter on a copy of core."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import DRIFTMAP, commit, write

PROJECT = Path(__file__).parents[3]
FILES = {
    "AGENTS.md": "`steps/` holds 3 files.\n\n`pages/` holds 2 files.\n",
    **dict.fromkeys(["steps/a.sql", "steps/b.sql", "pages/a.html", "pages/b.html"], ""),
}
EXPLORE = """
import asyncio, pathlib
from driving import exploring

async def main():
    async with exploring(pathlib.Path.cwd()) as person:
        await person.press("8", "n")
        print(person.detail)

asyncio.run(main())
"""


@pytest.fixture(scope="module")
def overlay(tmp_path_factory):
    recipe = (PROJECT / "docs/development.md").read_text().partition("## Adding a kind of statement")[2]
    [module] = re.findall(r"```python\n(.*?)```", recipe.partition("\n## ")[0], re.DOTALL)
    overlay = tmp_path_factory.mktemp("overlay")
    statements = shutil.copytree(PROJECT / "core", overlay / "driftmap/core") / "statements"
    registry = (statements / "registry.py").read_text().replace("\nKINDS =", "from .counts.kind import COUNT\nKINDS =")
    write(statements, {"counts/__init__.py": "", "counts/kind.py": module})
    write(statements, {"registry.py": registry.replace("RULE)", "RULE, COUNT)")})
    return overlay


@pytest.fixture
def start(overlay, tmp_path):
    commit(tmp_path, FILES)

    def start(*command):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(overlay), str(PROJECT / "tests")])}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.stdout, done.stderr
        return done.stdout

    return start


def test_its_verdict_makes_a_finding_and_that_a_fix(start, tmp_path):
    def ask(*arguments):
        return json.loads(start(*DRIFTMAP, *arguments, "--json"))["result"]

    [finding] = ask("check")["diagnostics"]
    assert (finding["code"], finding["message"]) == ("DM900", "steps holds 2 files. Correct the number.")
    counts = ask("statements", "--all", "--kind", "count")["statements"]
    assert [(one["line"], one["verdict"], one["finding"]) for one in counts] == [
        (1, "broken", finding["id"]),
        (3, "holds", None),
    ]
    [fix] = [one for one in ask("discover")["suggestions"] if one["finding"] == finding["id"]]
    ask("apply", fix["id"], "--yes")
    assert (tmp_path / "AGENTS.md").read_text() == FILES["AGENTS.md"].replace("3", "2")


def test_the_explorer_shows_its_verdict_and_its_fix(start):
    drawn = " ".join(start(sys.executable, "-c", EXPLORE).replace("│", "").split())
    assert "count DM900" in drawn
    assert "stages the fix: Say that steps holds 2 files." in drawn
