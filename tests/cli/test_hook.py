import io
import json
import subprocess
import sys

import pytest

from driftmap.analyzers.analysis import read_file
from driftmap.workspace import pool
from support import commit, git, run, write

FILES = {
    "AGENTS.md": "# Shop\n\nBe brief.\n\nThe log keeps `BACKUP_COUNT` files.\n\n"
    "Release with `scripts/ship.sh`.\n\n`pay/` must not import `ui/`.\n",
    "pay/log.py": "BACKUP_COUNT = 5\n",
    "pay/sums.py": "def add(a, b):\n    return a + b\n",
    "ui/page.py": "",
    "scripts/ship.sh": "twine upload\n",
}
RENAMED = {"pay/log.py": "KEPT = 5\n"}


@pytest.fixture
def root(tmp_path):
    commit(tmp_path, FILES)
    return tmp_path


@pytest.fixture
def hook(root, monkeypatch):
    def call(*arguments, raw=None, **event):
        event = {"session_id": "one", "cwd": str(root / "pay"), "stop_hook_active": False} | event
        data = json.dumps({key: value for key, value in event.items() if value is not None}) if raw is None else raw
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
        outcome = run(root, "hook", *arguments)
        assert outcome.status == 0
        return json.loads(outcome.out)

    return call


def commit_now(root, files):
    write(root, files)
    git(root, "add", "-A")
    git(root, "commit", "--message", "Work", "--date", "now")


def test_it_names_the_line_whose_word_was_removed_once_in_a_conversation(root, hook):
    assert hook() == {}
    write(root, RENAMED)
    said = hook()
    assert said["decision"] == "block" and "`propose`" in said["reason"]
    assert (
        "AGENTS.md:5: The log keeps `BACKUP_COUNT` files.\n    (you removed `BACKUP_COUNT` from pay/log.py)"
        in said["reason"]
    )
    assert "Be brief" not in said["reason"]
    assert hook() == {}

    (root / "scripts/ship.sh").unlink()
    later = hook()["reason"]
    assert "AGENTS.md:7" in later and "deleted scripts/ship.sh" in later and "AGENTS.md:5" not in later
    assert "AGENTS.md:5" in hook(session_id="two")["reason"]


def test_its_form_of_a_proposal_is_accepted_and_then_the_line_is_not_raised(root, hook):
    write(root, RENAMED)
    form = json.loads(hook()["reason"].splitlines()[-1])
    evidence = [{"path": "pay/log.py", "quote": "BACKUP_COUNT = 5"}]
    form["proposals"][0] |= {"path": "AGENTS.md", "line": 5, "old": "BACKUP_COUNT", "new": "KEPT", "evidence": evidence}
    write(root, {".git/reply": json.dumps(form)})
    assert run(root, "propose", root / ".git/reply").status == 0
    assert hook(session_id="two") == {}


@pytest.mark.parametrize(
    "change",
    [
        {"pay/sums.py": "def add(a, b):\n    return b + a\n"},
        {"tests/test_log.py": "BACKUP_COUNT = 1\n"},
        RENAMED | {"AGENTS.md": FILES["AGENTS.md"].replace("BACKUP_COUNT", "KEPT")},
    ],
)
def test_it_is_quiet_about_a_change_that_leaves_the_contract_true(root, hook, change):
    write(root, change)
    assert hook() == {}


def test_it_says_where_a_quoted_row_changed_and_shows_no_word_of_a_credential(root, hook):
    contract = "Lint with `uv run pyright --strict`.\nLog in with `password=hunter2secret`.\n"
    commit(root, {"AGENTS.md": contract, "a.sh": "set -e\nuv run pyright --strict\n", "b.sh": "login hunter2secret\n"})
    write(root, {"a.sh": "set -e\nuv run pyright --strict --warnings\n", "b.sh": "login\n"})
    said = hook()["reason"]
    assert "AGENTS.md:1: Lint with `uv run pyright --strict`.\n    (you changed a.sh:2)" in said
    assert "AGENTS.md:2" in said and "hunter2" not in said


def test_the_change_is_the_conversations_own_with_its_commits(root, hook):
    (root / "scripts/ship.sh").unlink()
    assert hook("--start") == {} and hook() == {}
    commit_now(root, RENAMED)
    assert hook("--start", source="compact") == {}
    said = hook()["reason"]
    assert "AGENTS.md:5" in said and "AGENTS.md:7" not in said


def test_commits_that_it_only_checked_out_are_not_its_own(root, hook):
    git(root, "switch", "--create", "other")
    write(root, RENAMED)
    git(root, "commit", "--all", "--message", "Earlier", "--date", "2020-01-01T00:00:00")
    git(root, "switch", "-")
    hook("--start")
    git(root, "merge", "other")
    assert hook() == {}
    assert "AGENTS.md:5" in hook("--since", "HEAD^")["reason"]


def test_it_names_a_rule_that_the_change_broke_and_none_that_was_broken_before(root, hook):
    commit(root, {"pay/old.py": "import ui.page\n"})
    write(root, {"pay/old.py": "import ui.page\n\nx = 1\n"})
    assert "import rule" not in hook().get("reason", "")
    write(root, {"pay/new.py": "import ui.page\n"})
    said = hook()["reason"]
    assert "pay/new.py:1" in said and "AGENTS.md:9 bans" in said
    write(root, {"pay/new.py": "import ui.page\n\ny = 2\n"})
    assert hook() == {}


def rule_table(text):
    return {".driftmap/config.toml": f"[[rules]]\n{text}\n"}


ALIASES = json.dumps({"compilerOptions": {"paths": {"@view/*": ["./web/view/*"], "@store/*": ["./web/store/*"]}}})


@pytest.mark.parametrize(
    ("before", "change", "place"),
    [
        pytest.param(
            rule_table('kind = "ban"\nfrom = "api"\nto = "ui"\nindirect = true') | {"api/a.py": "import lib.b\n"},
            {"lib/b.py": "import ui.page\n"},
            "api/a.py:1",
            id="a chain through a changed file",
        ),
        pytest.param(
            {
                "AGENTS.md": "`app/` must not import `db/`.\n",
                "db/Rows.java": "package shop.db;\npublic class Rows {}\n",
            },
            {"app/Main.java": "package shop.app;\nimport shop.db.Rows;\nclass Main {}\n"},
            "app/Main.java:2",
            id="an import of what another file declares",
        ),
        pytest.param(
            {
                "AGENTS.md": "`@view` must not import `@store`.\n",
                "tsconfig.json": ALIASES,
                "web/main.ts": 'import "@view/page";\n',
                "web/view/page.ts": "",
                "web/store/rows.ts": "",
            },
            {"web/view/page.ts": 'import "@store/rows";\n'},
            "web/view/page.ts:1",
            id="an alias that only another file uses",
        ),
        pytest.param(
            {"ui/page.py": "import pay.log\n"},
            {"AGENTS.md": FILES["AGENTS.md"] + "\n`ui/` must not import `pay/`.\n"},
            "ui/page.py:1",
            id="a new rule",
        ),
    ],
)
def test_it_names_a_breach_that_the_changed_files_alone_do_not_show(root, hook, before, change, place):
    commit(root, before)
    write(root, change)
    assert f"\n{place}: " in hook()["reason"].partition("import rule")[2]


def test_it_reads_no_other_source_file_while_the_rules_are_kept(root, hook, monkeypatch):
    read = []
    monkeypatch.setattr(pool, "read_file", lambda *given: read.append(given[1]) or read_file(*given))
    write(root, {"pay/sums.py": "import pay.log\n"})
    assert hook() == {} and read == ["pay/sums.py"]


def test_a_turn_that_a_hook_continued_or_a_person_ended_may_stop(root, hook):
    write(root, RENAMED)
    cursor = {"session_id": None, "cwd": None, "conversation_id": "c", "workspace_roots": [str(root)]}
    assert hook(stop_hook_active=True) == hook(**cursor, loop_count=1) == hook(**cursor, status="aborted") == {}
    assert list(hook(**cursor, loop_count=0, status="completed")) == ["followup_message"]
    assert hook(session_id=None, sessionId="p")["decision"] == "block"


def test_of_two_hooks_for_one_stop_only_one_speaks(root):
    write(root, RENAMED)
    line = [sys.executable, "-c", "from driftmap.cli.main import main; main()", "hook"]
    hooks = [subprocess.Popen(line, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for process in hooks:
        process.stdin.write(b'{"session_id": "one"}')
        process.stdin.close()
    assert sorted(bool(json.load(process.stdout)) for process in hooks) == [False, True]
    assert [process.wait() for process in hooks] == [0, 0]


def test_any_failure_lets_the_agent_stop(root, hook, monkeypatch, tmp_path_factory):
    monkeypatch.delenv("DRIFTMAP_DEBUG")
    write(root, RENAMED)
    assert hook(raw="") == hook(raw="[1]") == hook(raw="{") == hook(cwd=7) == hook(cwd=str(root / "gone")) == {}
    assert hook("--new-option") == hook("--since") == hook("--since", "nowhere") == {}
    assert hook(cwd=str(tmp_path_factory.mktemp("no-git"))) == {}
    monkeypatch.setenv("XDG_STATE_HOME", str(root / "AGENTS.md"))
    assert hook() == {}


def test_it_quotes_no_private_contract_and_no_private_file_moves_it(root, hook):
    commit(root, {".env": "BACKUP_COUNT=3\n"})
    write(root, {".env": ""})
    assert hook() == {}
    git(root, "update-index", "--skip-worktree", "AGENTS.md")
    write(root, RENAMED)
    assert hook() == {}


def test_a_large_change_gets_a_few_lines_and_the_way_to_the_rest(root, hook):
    names = [f"tools/job_{letter}x.sh" for letter in "abcdefghijkl"]
    commit(root, {"AGENTS.md": "".join(f"- `{name}`\n" for name in names), **dict.fromkeys(names, "true\n")})
    git(root, "rm", "-r", "tools")
    said = hook()["reason"]
    assert said.count("AGENTS.md:") == 8 and "4 more lines: `driftmap brief --since" in said


def test_weaker_lines_only_fill_a_short_list(root, hook):
    weak = ["zebra", "walrus", "ocelot", "gibbon", "marmot"]
    contract = FILES["AGENTS.md"] + "".join(f"Mind the {word}.\n" for word in weak)
    commit(root, {"AGENTS.md": contract, "pay/zoo.py": "".join(f"{word} = 1\n" for word in weak)})
    write(root, {"pay/zoo.py": "\n"})
    assert hook() == {}
    write(root, RENAMED)
    said = hook()["reason"]
    assert "AGENTS.md:5" in said and said.count("Mind the") == 3
