import json
import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from driftmap.cli.main import COMMANDS
from driftmap.workspace.demo import copy_sample
from support import DRIFTMAP, commit, run, write

PROJECT = Path(__file__).parents[2]
CALLS = {
    "graph": [],
    "imports": [],
    "check": [],
    "statements": ["src/shop/pay", "--all"],
    "rules": [],
    "discover": [],
    "apply": ["src/shop/pay/AGENTS.md"],
    "dismiss": ["--list"],
    "audit": [],
    "impact": ["src/shop/db"],
    "uses": ["charge"],
    "touches": [],
    "why": ["src/shop/checkout", "src/shop/log"],
    "diff": ["HEAD"],
    "plan": ["--move", "src/shop/db", "src/shop/store"],
    "hotspots": [],
    "report": [],
    "gaps": [],
    "slice": ["src/shop/pay", "--task", "refund", "--budget", "1500"],
    "search": ["ledger transfer"],
    "skeleton": [],
    "context": ["web/storefront"],
    "claim": ["must not depend"],
    "brief": ["src/shop/pay"],
    "review": ["src/shop/pay", "--dry-run"],
    "setup": ["gemini"],
}


def test_every_headless_command_is_called_below():
    assert set(COMMANDS) - set(CALLS) == {"explore", "demo", "mcp", "confirm", "propose", "hook"}


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    roots = [copy_sample(tmp_path_factory.mktemp("twin") / name) for name in ("one", "the other")]
    for root in roots:
        commit(root, {})
        write(root, {"src/shop/db/café.py": "from ..mail import confirm\n"})
    return roots


@pytest.mark.parametrize("name", CALLS)
def test_two_fresh_processes_give_identical_bytes_and_never_load_textual(twins, name):
    script = (
        "import sys\nfrom driftmap.cli.main import main\n"
        "for extra in ([], ['--json']):\n    sys.argv += extra\n"
        "    try: main()\n    except SystemExit as exit: print('status', int(exit.code or 0))\n"
        "assert 'textual' not in sys.modules"
    )

    def call(root, seed, locale):
        environment = os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": locale}
        command = [sys.executable, "-c", script, name, *CALLS[name]]
        return subprocess.run(
            command, cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True
        ).stdout

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(call, twins, ("1", "2"), ("C", "C.UTF-8"))
    assert first == second
    assert b"status 2" not in first
    assert b"\x1b" not in first
    answer = json.loads(first.splitlines()[-2])
    assert list(answer) == ["basis", "command", "result", "schema_version", "unknowns"]
    assert (answer["command"], answer["basis"]["uncommitted"]) == (name, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--root", "nowhere"], "nowhere does not exist"),
        (["check", "--root", "AGENTS.md"], "AGENTS.md is not a directory"),
        (["nowhere"], "no such directory"),
        (["chekc"], "Did you mean `driftmap check`?"),
        (["impact", "src/shop/pya"], "Did you mean src/shop/pay?"),
        (["graph", "Ledger.py"], "Did you mean src/shop/db/ledger.py?"),
        (["slice", "../elsewhere"], "outside the repository"),
        (["imports", "\x1b[2J"], "\ufffd[2J is not in the repository"),
        ([], "needs a terminal"),
        (["demo"], "needs a terminal"),
        (["--since", "HEAD"], "git"),
    ],
)
def test_wrong_use_gets_a_message_and_status_2(demo, arguments, message):
    outcome = run(demo, *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


@pytest.mark.parametrize("name", ["graph", "check", "discover", "gaps"])
def test_an_empty_repository_is_fine_and_says_so(tmp_path, name):
    outcome = run(tmp_path, name)
    assert outcome.status == 0
    assert "the repository is empty" in outcome.out


def test_a_broken_contract_fails_check_and_the_rest_still_loads(demo):
    write(demo, {"src/shop/db/AGENTS.md": "# Base de données\n".encode("latin-1")})
    outcome = run(demo, "check", "--json")
    assert outcome.status == 1
    assert {"ACC001", "ACC024"} <= {diagnostic["code"] for diagnostic in outcome.result["diagnostics"]}


def test_with_no_clipboard_copying_says_so(demo, failing_clipboard):
    outcome = run(demo, "slice", "src/shop/pay", "--copy")
    assert outcome.status == 2
    assert "xclip failed: Can't open display." in outcome.err and "Copied" not in outcome.err


def test_paths_are_read_from_the_current_directory_and_the_root_is_the_git_root(demo):
    commit(demo, {})
    for given in ("receipt.py", "../pay/receipt.py", "src/shop/pay/receipt.py", demo / "src/shop/pay/receipt.py"):
        imports = run(demo / "src/shop/pay", "imports", given, "--json").result["imports"]
        assert {imported["from"] for imported in imports} == {"src/shop/pay/receipt.py"}


def test_a_bug_is_a_message_and_not_a_traceback(demo, monkeypatch):
    monkeypatch.delenv("DRIFTMAP_DEBUG")
    monkeypatch.setattr("driftmap.cli.commands.graph.ask_graph", lambda *_, **__: 1 / 0)
    outcome = run(demo, "graph")
    assert outcome.status == 2
    assert "a bug in driftmap: ZeroDivisionError" in outcome.err


def test_a_deleted_current_directory_is_explained(tmp_path):
    (gone := tmp_path / "gone").mkdir()
    done = subprocess.run([*DRIFTMAP, "check"], cwd=gone, preexec_fn=gone.rmdir, capture_output=True, text=True)
    assert done.returncode == 2
    assert "current directory no longer exists" in done.stderr


def test_the_demo_shows_every_kind_of_drift_and_never_overwrites(tmp_path):
    assert run(tmp_path, "demo", "--root", "shop").status == 0
    codes = {diagnostic["code"] for diagnostic in run(tmp_path / "shop", "check", "--json").result["diagnostics"]}
    assert codes >= {"ACC005", "ACC013", "ACC014", "ACC020", "ACC021", "ACC022", "ACC024", "ACC070"}
    assert run(tmp_path, "demo", "--root", "shop").status == 2


def test_the_version_and_every_package_are_in_the_distribution(tmp_path):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    assert run(tmp_path, "--version").out == f"driftmap {project['project']['version']}\n"
    tool = project["tool"]["setuptools"]
    folders = [file.parent for layer in tool["package-dir"].values() for file in (PROJECT / layer).rglob("__init__.py")]
    names = [".".join(("driftmap", *folder.relative_to(PROJECT).parts)) for folder in folders]
    assert tool["packages"] == sorted(name for name in names if ".sample." not in name)
