"""The files and the forms of writing whose statements are read, each with a change that makes one untrue."""

import json
import shutil

import pytest

from support import commit, git, run, snapshot_of

CODE = {
    "pyproject.toml": '[project]\nname = "k"\nversion = "2.1.0"\ndependencies = ["pydantic>=2.4", "Django>=4.2,<5"]\n',
    "kiln/__init__.py": "",
    "kiln/fire.py": "import os\nclass FireBox:\n    heat = os.getenv('KILN_HEAT')\n\n\ndef stoke_fire():\n    pass\n",
    "kiln/clay.py": "DAMP = 1\n",
    "tools/glaze.sh": "echo glaze\n",
    "tools/sweep.sh": "echo sweep twice\n",
}
NO_SCRIPT, NO_FIRE = {"tools/glaze.sh": None}, {"kiln/fire.py": "COLD = 1\n"}
RUNS = "Run `tools/glaze.sh` first.\n"


def warnings(root, before, after):
    commit(root, CODE | before)
    commit(root, after)
    findings = run(root, "check", "--json").result["diagnostics"]
    return [(one["code"], one["path"], one["target"]) for one in findings if one["severity"] != "info"]


def verdicts(text, files=CODE):
    judgements = snapshot_of({**files, "AGENTS.md": text}).verdicts.all
    return {judgement.subject: judgement.verdict for judgement in judgements}


def hook(command):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}, indent=2)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".claude/agents/potter.md", RUNS),
        (".claude/commands/pots/glaze.md", RUNS),
        (".github/prompts/glaze.prompt.md", RUNS),
        (".opencode/agents/potter.md", RUNS),
        (".claude/settings.json", hook('"$CLAUDE_PROJECT_DIR"/tools/glaze.sh --all')),
        (".claude/settings.json", hook("bash tools/glaze.sh > tools/log.txt")),
        (".mcp.json", json.dumps({"mcpServers": {"a": {"command": "sh", "args": ["./tools/glaze.sh"]}}}, indent=2)),
        (".codex/config.toml", '[mcp_servers.a]\ncommand = "tools/glaze.sh"\n'),
    ],
)
def test_a_prompt_or_a_hook_is_checked_and_is_no_contract(path, text, tmp_path):
    assert warnings(tmp_path, {path: text}, NO_SCRIPT) == [("ACC070", path, "tools/glaze.sh")]
    assert all(not agent["files"] for agent in run(tmp_path, "context", "kiln", "--json").result["agents"])


def test_a_hook_follows_its_script(tmp_path):
    settings = ".claude/settings.json"
    commit(tmp_path, CODE | {settings: hook('"$CLAUDE_PROJECT_DIR"/tools/glaze.sh --all')})
    commit(tmp_path, NO_SCRIPT | {"bin/glaze.sh": CODE["tools/glaze.sh"]})
    run(tmp_path, "apply", "ACC070", "--yes")
    assert (tmp_path / settings).read_text() == hook('"$CLAUDE_PROJECT_DIR"/bin/glaze.sh --all')


@pytest.mark.parametrize(
    "files",
    [
        {".claude/agents/potter.md": "- `tools/never.sh`: runs\n- `tools/sweep.sh`: sweeps\n\n[a](a.md) `make x`\n"},
        {".claude/commands/glaze.md": "Create `tools/glaze.sh`.\n\n" + RUNS},
        {"tests/fixtures/.claude/agents/potter.md": RUNS},
        {".claude/settings.json": hook("cd ../other && tools/glaze.sh")},
        {".claude/settings.json": json.dumps({"permissions": {"allow": ["tools/glaze.sh"]}})},
        {".claude/settings.json": "{"},
    ],
)
def test_a_supplement_needs_a_witness_of_ours(files, tmp_path):
    assert warnings(tmp_path, files, NO_SCRIPT) == []


def test_a_private_prompt_is_not_quoted(tmp_path):
    commit(tmp_path, CODE | {".claude/agents/potter.md": RUNS, ".cursorignore": "potter.md\n"})
    commit(tmp_path, NO_SCRIPT)
    for command in (["check"], ["statements", "--all"], ["discover", "--all"]):
        assert "glaze.sh" not in json.dumps(run(tmp_path, *command, "--json").result)


@pytest.mark.parametrize(
    ("text", "page", "is_checked"),
    [
        ("See [this](HOW.md) for full instructions.", "HOW.md", True),
        ("Read `docs/pots.md` before you start.", "docs/pots.md", True),
        ("See the [testing guide](docs/pots.md).", "docs/pots.md", True),
        ("Follow these conventions:\n\n- `docs/pots.md`", "docs/pots.md", True),
        ("The story is in [a page](docs/pots.md).", "docs/pots.md", False),
        ("Do not read `docs/pots.md`.", "docs/pots.md", False),
        ("Read `docs/plans/pots.md` first.", "docs/plans/pots.md", False),
        ("Read `CHANGELOG.md` first.", "CHANGELOG.md", False),
    ],
)
def test_a_guide_is_checked_one_hop_away(text, page, is_checked, tmp_path):
    files = {"AGENTS.md": text + "\n", page: RUNS + "\nRead `far.md` first.\n", "far.md": RUNS}
    assert warnings(tmp_path, files, NO_SCRIPT) == ([("ACC070", page, "tools/glaze.sh")] if is_checked else [])


@pytest.mark.parametrize(
    ("text", "file", "name"),
    [
        ("Run `/count-pots 3`, then `/clear`.", ".claude/commands/count-pots.md", "count-pots"),
        ("Run `/pots:count`.", ".claude/commands/pots/count.md", "pots:count"),
        ("Run `/count`.", ".claude/skills/count/SKILL.md", "count"),
        ("Use the `count` skill.", ".agents/skills/count/SKILL.md", "count"),
    ],
)
def test_a_deleted_command_or_skill_is_a_name_that_is_gone(text, file, name, tmp_path):
    prompt = {file: "---\nname: count\ndescription: Counts\n---\nCount.\n"}
    assert verdicts(text, CODE | prompt)[name] == "holds"
    assert warnings(tmp_path, {"CLAUDE.md": text, **prompt}, {file: None}) == [("DM004", "CLAUDE.md", name)]


def test_a_symlink_that_was_committed_as_text_loads_nothing(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Be brief.\n", "CLAUDE.md": "AGENTS.md"})
    assert [one["code"] for one in run(tmp_path, "check", "--json").result["diagnostics"]] == ["DM008"]
    git(tmp_path, "config", "core.symlinks", "false")
    content = git(tmp_path, "rev-parse", "HEAD:CLAUDE.md").strip()
    git(tmp_path, "update-index", "--cacheinfo", f"120000,{content},CLAUDE.md")
    assert run(tmp_path, "check", "--json").result["diagnostics"] == []


@pytest.mark.parametrize(
    ("text", "change", "code", "target"),
    [
        ("See @tools/glaze.sh for more.", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("See `@tools/glaze.sh` for more.", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("Copy `.env.sample` first.", {".env.sample": None}, "ACC070", ".env.sample"),
        ("The rules are in .kilnrc at the root.", {".kilnrc": None}, "ACC070", ".kilnrc"),
        ("上釉见tools/glaze.sh和tools/sweep.sh，请先阅读。", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("釉薬はtools/glaze.shを使う。", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("먼저 tools/glaze.sh를 실행한다.", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("- **FireBox**: holds the heat\n- **GitHub**: holds the code", NO_FIRE, "DM004", "FireBox"),
        ("```sh\nKILN_HEAT=9 OTHER_TOOL=1 tools/sweep.sh\n```", NO_FIRE, "DM004", "KILN_HEAT"),
        ("```sh\nexport KILN_HEAT=9\n```", NO_FIRE, "DM004", "KILN_HEAT"),
        ("```py\nfrom kiln.fire import stoke_fire\nfrom other import FireBox\n```", NO_FIRE, "DM004", "stoke_fire"),
        ("- Cobrir as tigelas no forno: `sh tools/glaze.sh`", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("O esmalte fica no arquivo `tools/glaze.sh`.", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
        ("删除旧文件时运行 `tools/glaze.sh`。旧的做法已经删除。", NO_SCRIPT, "ACC070", "tools/glaze.sh"),
    ],
)
def test_a_form_is_read(text, change, code, target, tmp_path):
    files = {"AGENTS.md": text + "\n", ".env.sample": "A=\n", ".kilnrc": "b\n"}
    assert verdicts(text, CODE | files)[target] == "holds"
    assert "doubtful" not in verdicts(text, CODE | files).values()
    assert warnings(tmp_path, files, change) == [(code, "AGENTS.md", target)]


@pytest.mark.parametrize("path", ["docs/設計書.md", "文档/api.md", "docs/需求API.md", "设计v2.md"])
def test_a_path_may_hold_letters_of_an_unspaced_script(path):
    assert verdicts(f"见 {path} 。", {path: ""}) == {path: "holds"}


@pytest.mark.parametrize(
    "text",
    [
        "`tools/glaze.sh` 已经删除，请勿加回。",
        "禁止使用 `tools/glaze.sh`。",
        "`tools/glaze.sh` は削除されました。",
        "`tools/glaze.sh` の使用は禁止です。",
        "`tools/glaze.sh`는 삭제되었습니다.",
        "`tools/glaze.sh` 사용 금지.",
        "`tools/glaze.sh` wurde entfernt und darf nicht zurückkommen.",
        "Die Datei `tools/glaze.sh` ist verboten.",
        "El archivo `tools/glaze.sh` fue eliminado.",
        "No uses el archivo `tools/glaze.sh` para nada.",
        "O arquivo `tools/glaze.sh` foi removido.",
        "Le fichier `tools/glaze.sh` a été supprimé.",
    ],
)
def test_a_sentence_in_another_tongue_may_excuse_a_path(text, tmp_path):
    assert warnings(tmp_path, {"AGENTS.md": RUNS}, NO_SCRIPT | {"AGENTS.md": text + "\n"}) == []


@pytest.mark.parametrize(
    ("text", "is_noted"),
    [
        ("Das Skript ist klein, z. B. `tools/new.sh`.", False),
        ("良い例は `tools/new.sh` です。", False),
        ("脚本放在这里，例如 `tools/new.sh`。", False),
        ("Un script de la casa, por ejemplo `tools/new.sh`.", False),
        ("例外は `tools/new.sh` にある。", True),
        ("The ex of the nie is in `tools/new.sh`.", True),
    ],
)
def test_an_example_is_known_only_by_the_words_of_its_own_tongue(text, is_noted):
    assert bool(snapshot_of(CODE | {"AGENTS.md": text}).findings) == is_noted


def test_each_passage_of_a_mixed_document_keeps_its_own_no():
    text = "O código fica no arquivo `kiln/clay.py` e não é grande.\n\nThere is no `kiln/fire.py` in the tests.\n"
    ruled_out = snapshot_of(CODE | {"AGENTS.md": text}).declared.contracts["AGENTS.md"].reading.ruled_out
    assert [reference.written for reference in ruled_out] == ["kiln/fire.py"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- React 18", {"React": "broken"}),
        ("Built with React 19 and Next.js 14.", {"React": "holds", "Next.js": "broken"}),
        ("- **Styles**: Tailwind CSS v4", {"Tailwind CSS": "holds"}),
        ("- React 18+", {"React": "unchecked"}),
        ("- React 19.0", {"React": "unchecked"}),
        ("- Pydantic v1", {"Pydantic": "broken"}),
        ("- Pydantic v3", {"Pydantic": "unchecked"}),
        ("- Django 5", {"Django": "broken"}),
        ("Current version: 1.4.0", {"project version": "broken"}),
        ("We migrated from React 18.", {}),
        ("Hooks came in React 16.", {}),
        ("Project 2: then the Next 3 steps.", {}),
    ],
)
def test_a_major_version_is_compared_with_the_manifests(text, expected):
    needs = {"react": "^19.1.0", "next": "15.0.1", "tailwindcss": "^4"}
    assert verdicts(text, CODE | {"package.json": json.dumps({"dependencies": needs}), "a.ts": ""}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Dependencies.** `b/`, `c/`", "bc"),
        ("**Depends on.** Only these.\n\n- `b/`", "b"),
        ("## Dependencies\n- `b/`\n**Used by.** `c/`", "b"),
        ("## Dependencies\n- `b/`\n\n**Tests.** These cover it.\n- `c/`", "b"),
        ("## Dependencies\n- `b/`\nKey files:\n- `c/`", "b"),
        ("**Dependencies**\n- `b/`\n**Key files:** `c/`", "b"),
        ("## Dependencies\n- `b/`\n\nOptional:\n- `c/`", "bc"),
        ("## Dependencies\n**Front**\n- `b/`\n\n**Back**\n- `c/`", "bc"),
    ],
)
def test_a_label_opens_and_ends_a_list(text, expected):
    snapshot = snapshot_of({"a/AGENTS.md": f"# A\n\n{text}\n", "a/x.py": "", "b/x.py": "", "c/x.py": ""})
    assert "".join(dependency.target for dependency in snapshot.declared.dependencies) == expected


NO_TOOLS = {"tools/glaze.sh": None, "tools/sweep.sh": None}


def warned_of(root):
    findings = run(root, "check", "--json").result["diagnostics"]
    return [finding["target"] for finding in findings if finding["severity"] != "info"]


@pytest.mark.parametrize("line", [RUNS, "See `@tools/glaze.sh` for more.\n"])
@pytest.mark.parametrize("left", [None, "tools", "tools/__pycache__"])
def test_a_file_is_gone_with_its_folder_whether_or_not_the_disk_keeps_that(tmp_path, line, left):
    commit(tmp_path, CODE | {"AGENTS.md": line})
    commit(tmp_path, NO_TOOLS)
    shutil.rmtree(tmp_path / "tools", ignore_errors=True)
    if left:
        (tmp_path / left).mkdir(parents=True)
    assert warned_of(tmp_path) == ["tools/glaze.sh"]


@pytest.mark.parametrize(
    "wall",
    [
        {".gitmodules": '[submodule "t"]\r\n\tpath = tools\r\n'},
        {".driftmap/config.toml": 'ignore = ["tools/"]\n'},
    ],
)
def test_a_file_may_be_in_a_folder_that_the_tree_leaves_out(tmp_path, wall):
    commit(tmp_path, CODE | {"AGENTS.md": RUNS})
    commit(tmp_path, NO_TOOLS | wall)
    (tmp_path / "tools").mkdir(exist_ok=True)
    assert warned_of(tmp_path) == []


def test_a_listed_package_with_a_dot_in_its_name_is_no_path():
    manifest = json.dumps({"devDependencies": {"@types/lodash.get": "4"}})
    judgements = snapshot_of({"package.json": manifest, "AGENTS.md": "We use `@types/lodash.get`.\n"}).verdicts.all
    assert [(one.kind, one.verdict) for one in judgements] == [("name", "holds")]
