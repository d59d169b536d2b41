import json
import os
import subprocess
import tomllib

import pyjson5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftmap.core.declared.agents.setups import SETUPS
from driftmap.core.documents.json_edits import with_entry, without_entry
from support import commit, run, write


def files_in(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file() and ".git" not in path.parts
    }


@pytest.mark.parametrize("agent", SETUPS)
def test_it_writes_only_when_told_and_once_and_can_be_taken_back(tmp_path, agent):
    commit(tmp_path, {"AGENTS.md": "Be brief.\n"})
    before = files_in(tmp_path)
    shown = run(tmp_path, "setup", agent)
    assert "+" in shown.out and "driftmap hook" in shown.out and files_in(tmp_path) == before

    assert " ".join(SETUPS[agent].approval.split()[:4]) in run(tmp_path, "setup", agent, "--yes").out
    after = files_in(tmp_path)
    assert after.keys() - before.keys() == {addition.path for addition in SETUPS[agent].additions}
    assert not any(os.sep.encode() + b"tmp" in data or b"python" in data for data in after.values())
    assert run(tmp_path, "check", "--strict").status == 0

    assert json.loads(run(tmp_path, "setup", agent, "--yes", "--json").out)["result"]["changes"] == []
    assert run(tmp_path, "setup", agent, "--remove", "--yes").status == 0
    assert files_in(tmp_path) == before


THEIRS = {"hooks": [{"type": "command", "command": "make lint"}]}
SETTINGS = {"model": "é", "hooks": {"Stop": [THEIRS], "AfterAgent": [THEIRS]}, "limit": 1.50}


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("claude", ".claude/settings.json", json.dumps(SETTINGS, ensure_ascii=False)),
        ("claude", ".claude/settings.json", json.dumps(SETTINGS, indent="\t") + "\n"),
        ("claude", ".claude/settings.json", "\ufeff" + json.dumps(SETTINGS, indent=4).replace("\n", "\r\n")),
        ("gemini", ".gemini/settings.json", '// top\n{\n  /* a */ "ui": {"x": "}//"}, // b\n  "n": 1 // c\n}\n'),
        ("copilot", ".vscode/mcp.json", '{\n  "servers": {\n    "a": {"url": "http://localhost"},\n  },\n}\n'),
        ("codex", ".codex/config.toml", '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y" # why\n'),
        ("codex", ".codex/config.toml", 'model = "x"\r\n'),
        ("codex", ".codex/config.toml", 'model = "x"'),
    ],
)
def test_every_other_byte_stays(tmp_path, agent, path, text):
    write(tmp_path, {path: text.encode()})
    assert run(tmp_path, "setup", agent, "--yes").status == 0
    edited = (tmp_path / path).read_bytes().decode()
    rest = iter(edited)
    assert all(character in rest for character in text)
    assert "driftmap" in repr((tomllib if path.endswith("toml") else pyjson5).loads(edited.removeprefix("\ufeff")))
    assert ("\r\n" in text) == ("\r\n" in edited) and ("\r" not in text or edited.count("\n") == edited.count("\r"))
    run(tmp_path, "setup", agent, "--remove", "--yes")
    assert files_in(tmp_path) == {path: text.encode()}


def test_removing_leaves_what_a_person_has_put_beside_ours(tmp_path):
    ours = {"type": "command", "command": "uv run driftmap hook || true"}
    write(
        tmp_path,
        {
            ".codex/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [ours, *THEIRS["hooks"]]}]}}),
            ".codex/config.toml": '[mcp_servers.driftmap]\ncommand = "uv"\n\n[mcp_servers.driftmap.env]\nA = "1"\n'
            '\n# about b\n[mcp_servers.b]\ncommand = "b"\n',
        },
    )
    run(tmp_path, "setup", "codex", "--remove", "--yes")
    assert json.loads((tmp_path / ".codex/hooks.json").read_text()) == {"hooks": {"Stop": [THEIRS]}}
    assert (tmp_path / ".codex/config.toml").read_text().strip() == '# about b\n[mcp_servers.b]\ncommand = "b"'


@pytest.mark.parametrize(
    ("agent", "path", "text", "line"),
    [
        ("claude", ".claude/settings.json", '{\n "a": 1\n "b": 2\n}\n\n', 3),
        ("claude", ".claude/settings.json", '{\n "a": 1,\n "hooks": {\n  "Stop": "x"}\n}\n', 4),
        ("claude", ".claude/settings.json", "[]\n", 1),
        ("gemini", ".gemini/settings.json", '{\n // é\n "a": ?,\n "b": 2\n}\n', 3),
        ("codex", ".codex/config.toml", "a = 1\nb = = 2\nc = 3\n", 2),
        ("codex", ".codex/config.toml", 'a = 1\nmcp_servers = { b = { command = "b" } }\n', 2),
    ],
)
def test_a_malformed_file_is_refused_with_its_line_and_no_file_changes(tmp_path, agent, path, text, line):
    write(tmp_path, {path: text})
    refused = run(tmp_path, "setup", agent, "--yes")
    assert refused.status and f"{path}:{line} " in refused.err
    assert files_in(tmp_path) == {path: text.encode()}


def test_the_diff_shows_no_credential_and_no_line_of_a_private_file(tmp_path):
    commit(tmp_path, {".gitignore": ".claude/\n", ".mcp.json": '{"mcpServers": {"a": {"API_KEY": "hunter2hunter2"}}}'})
    write(tmp_path, {".claude/settings.json": '{"note": "quince"}'})
    shown = run(tmp_path, "setup", "claude", "--yes").out
    assert "driftmap hook" in shown and "hunter2" not in shown and "quince" not in shown
    assert "hunter2hunter2" in (tmp_path / ".mcp.json").read_text()


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("program", [None, "echo 'hook is not a command' >&2; exit 2"])
def test_the_command_succeeds_where_driftmap_is_absent_or_old(tmp_path, program):
    run(tmp_path, "setup", "claude", "--yes")
    if program:
        write(tmp_path, {"bin/driftmap": f"#!/bin/sh\n{program}\n"})
        (tmp_path / "bin/driftmap").chmod(0o755)
    for groups in json.loads((tmp_path / ".claude/settings.json").read_text())["hooks"].values():
        line = groups[0]["hooks"][0]["command"]
        done = subprocess.run(["/bin/sh", "-c", line], env={"PATH": str(tmp_path / "bin")}, capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"{}\n")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\/{}[],:#* é', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('ab"/', max_size=2), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text("ab", max_size=2), VALUES, max_size=4), VALUES, st.sampled_from([None, 0, 2, "\t"]))
def test_an_entry_is_added_and_taken_out_of_any_json(table, value, indent):
    text = json.dumps(table, indent=indent)
    added = with_entry(text, (), "new", value)
    assert json.loads(added) == table | {"new": value}
    assert not table or without_entry(added, ("new",)) == text
    for key in table:
        assert json.loads(without_entry(text, (key,))) == {name: one for name, one in table.items() if name != key}
