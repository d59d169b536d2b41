"""The commit that removes a leaked password holds it, and no answer about that change may."""

import asyncio
import re

import pytest

from driftmap.cli.server.serve import make_server
from support import commit, git, run

CODE = """\
DB_PASSWORD = "LEAK_constant"


def connect(user, password="LEAK_default"):
    pass


def login(url="https://me:LEAK_url@example.com"):
    pass


class Mailer:
    def send(self, token: str = "LEAK_method"):
        pass
"""
CONTRACT = """\
# App

Run `make gone TOKEN=LEAK_command`, or `sh tools/gone.sh --password LEAK_flag`.

Put password=LEAK_sentence in `tools/gone.sh`.

Call `vanished(password="LEAK_name")`.

## Dependencies

- `db/`: with password=LEAK_entry
- `tools/`: with password=LEAK_stale

## Constraints

- Must not import `web/`, whose token=LEAK_rule is old.
"""
CLEAN = {
    "db/log.py": "def connect(user, password): pass\nclass Mailer:\n    def send(self, token: Token): pass\n",
    "app/main.py": "from db.log import connect\n\nconnect(1, 2)\n",
    "app/AGENTS.md": "# App\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    first = {"tools/gone.sh": "", "tools/a.py": "def vanished(): pass\n", "Makefile": "gone:\n\ttrue\n", "web/a.py": ""}
    commit(root, CLEAN | first | {"app/AGENTS.md": CONTRACT})
    git(root, "rm", "-q", "tools/gone.sh")
    main = 'import web.a\nfrom db.log import connect, login\n\nconnect(1, password="LEAK_call")\n'
    commit(root, {"db/log.py": CODE, "app/main.py": main, "Makefile": "all:\n\ttrue\n", "tools/a.py": ""})
    commit(root, CLEAN)
    return root


def ask(root, tool, **arguments):
    """Return every page of an answer."""
    answer = asyncio.run(make_server(root).call_tool(tool, arguments)).content[0].text
    more = re.search(r"Add page=(\d+)", answer)
    return answer + (ask(root, tool, **arguments | {"page": int(more[1])}) if more else "")


@pytest.mark.parametrize("revisions", ["HEAD~1", "HEAD..HEAD~1", "HEAD~2..HEAD~1"])
@pytest.mark.parametrize("tool", ["diff", "touches"])
@pytest.mark.parametrize("form", ["text", "json"])
def test_no_answer_about_a_change_quotes_a_credential(root, tool, revisions, form):
    answer = ask(root, tool, rev=revisions, format=form)
    assert "db/log.py" in answer
    assert re.findall(r".{0,90}LEAK_\w+", answer) == []


@pytest.mark.parametrize("revisions", ["HEAD~1", "HEAD..HEAD~1", "HEAD~2..HEAD~1"])
@pytest.mark.parametrize(
    "command",
    ["diff", "diff --json", "diff --format markdown", "diff --format markdown --json", "touches", "touches --json"],
)
def test_nor_does_a_command(root, command, revisions):
    answer = run(root, *command.split(), revisions, "--all").out
    assert "db/log.py" in answer
    assert re.findall(r".{0,90}LEAK", answer) == []


def test_a_signature_keeps_its_types(root):
    answer = ask(root, "diff", rev="HEAD~1", format="json")
    assert "token: Token" in answer and "token: str = " in answer


@pytest.mark.parametrize("tool", ["check", "brief"])
def test_nor_does_an_answer_since_that_commit(root, tool):
    assert "LEAK" not in ask(root, tool, since="HEAD~1")
