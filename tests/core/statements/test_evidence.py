"""A statement holds only on evidence of its own kind."""

import pytest

from support import commit, run, write

HIVE = """\
class Box:
    def close_lid(self):
        pass


class Hive(Box):
    def lift_frame(self):
        pass


class Smoker:
    pass


class BeeSuit:
    pass


def smoke_hive(hive, puffs=2):
    return hive
"""
NO_FUNCTION = HIVE.partition("def smoke_hive")[0]
MOVED_METHOD = HIVE.replace("    def lift_frame(self):\n        pass", "    pass").replace(
    "Smoker:\n    pass", "Smoker:\n    def lift_frame(self):\n        pass"
)
TEST = "class TestHive:\n    def test_lifts(self):\n        pass\n"
FILES = {"src/hive.py": HIVE, "tests/test_hive.py": TEST}


def judged(root, sentence, *changes):
    """The last statement of a sentence that is committed with `FILES`, after some more commits."""
    commit(root, {"AGENTS.md": f"{sentence}\n", **FILES})
    for change in changes:
        commit(root, change)
    statements = run(root, "statements", "--all", "--json").result["statements"]
    return max(statements, key=lambda statement: statement["kind"] == "name")


@pytest.mark.parametrize(
    "left",
    [
        {"src/log.py": "LOG = 'the function smoke_hive failed'\n"},
        {"src/log.py": "NAMES = ['smoke_hive']\n"},
        {"src/use.py": "from hive import smoke_hive\n\nsmoke_hive(1)\n"},
        {"src/use.py": "def tend():\n    smoke_hive = 1\n"},
        {"tests/test_smoke.py": "def test_smoke():\n    smoke_hive(1)\n"},
        {"tests/fakes.py": "class Fake:\n    def smoke_hive(self):\n        pass\n"},
        {"docs/smoke_hive.md": "# Smoke\n"},
    ],
)
def test_a_function_that_is_gone_is_broken_whatever_still_spells_it(tmp_path, left):
    assert judged(tmp_path, "Call `smoke_hive()`.", {"src/hive.py": NO_FUNCTION, **left})["verdict"] == "broken"


@pytest.mark.parametrize(
    "home",
    [
        {"src/smoke.py": "async def smoke_hive(\n    hive,\n):\n    pass\n"},
        {"web/smoke.ts": "export class Tools {\n  smoke_hive(\n    hive: string,\n  ) {\n    return 1;\n  }\n}\n"},
        {"tests/helpers.py": "def smoke_hive():\n    pass\n"},
        {"src/use.py": "from beekit import smoke_hive\n\nsmoke_hive(1)\n"},
    ],
)
def test_a_function_that_lives_elsewhere_or_in_a_library_is_not_broken(tmp_path, home):
    assert judged(tmp_path, "Call `smoke_hive()`.", {"src/hive.py": NO_FUNCTION, **home})["verdict"] == "holds"


@pytest.mark.parametrize(
    ("sentence", "change", "verdict"),
    [
        ("Call `Hive.lift_frame()`.", {}, "holds"),
        ("Call `Hive.close_lid()`.", {}, "holds"),
        ("Use `Box.Hive` and `Hive.Box`.", {}, "doubtful"),
        ("Call `Smoker.lift_frame()`.", {}, "doubtful"),
        ("Call `Hive.lift_frame()`.", {"src/hive.py": MOVED_METHOD}, "broken"),
        ("Use `Smoker`.", {"src/hive.py": "KIND = 'Smoker'\n"}, "broken"),
        ("Use `BeeSuit`.", {"src/hive.py": "", "web/a.ts": "class A {\n  BeeSuit() {}\n}\n"}, "broken"),
        ("Use `BeeSuit`.", {"src/hive.py": "from .air import Suit as BeeSuit\n"}, "holds"),
        ("Call `hive.smoke_hive()`.", {}, "holds"),
        ("Call `hive.smoke_hive()`.", {"src/hive.py": NO_FUNCTION, "src/air.py": "def smoke_hive(): ...\n"}, "broken"),
        ("Call `smoke_hive(hive, puffs=3)`.", {}, "holds"),
        ("Call `smoke_hive(box, 3)`.", {}, "unchecked"),
        ("Call `smoke_hive(hive, puffs)`.", {"src/hive.py": HIVE.replace(", puffs=2", "")}, "broken"),
        ("See `calm_bees()` in `src/hive.py`.", {}, "broken"),
        ("Run `tests/test_hive.py::TestHive::test_lifts`.", {}, "holds"),
        ("Run `tests/test_hive.py::test_lifts`.", {"tests/test_hive.py": "SKIPPED = ['test_lifts']\n"}, "broken"),
        ("Run `pytest tests/test_hive.py::TestHive::test_lifts`.", {"tests/test_hive.py": "X = 1\n"}, "broken"),
        ("Set `HIVE_URL`.", {"src/env.py": "import os\n\nos.getenv('HIVE_URL')\n"}, "holds"),
        ("Set `HIVE_URL`.", {"tests/test_env.py": "import os\n\nos.getenv('HIVE_URL')\n"}, "doubtful"),
        ("Use `HiveMap`.", {"docs/plan.json": '{"text": "HiveMap"}', "map.drawio": "HiveMap"}, "doubtful"),
        ("Call `calm_bees()`.", {"allowed.yaml": "- calm_bees\n"}, "doubtful"),
        ("`smoke_hive()` was removed.", {}, "unchecked"),
    ],
)
def test_a_name_needs_what_its_form_says(tmp_path, sentence, change, verdict):
    assert judged(tmp_path, sentence, change)["verdict"] == verdict


@pytest.mark.parametrize(
    ("later", "is_broken"),
    [
        ("PREFIX = 'HIVE_'\nmax_weight = 3\n", False),
        ("prefix('HIVE')\nread('max-weight')\n", False),
        ("KINDS = ['hive']\nread(f'{kind}_MAX_WEIGHT')\n", False),
        ("PREFIX = 'HIVE_'\n", True),
        ("max_weight = 3\n", True),
    ],
)
def test_a_name_is_not_gone_while_its_parts_remain(tmp_path, later, is_broken):
    changes = {"src/env.py": "read('HIVE_MAX_WEIGHT')\n"}, {"src/env.py": later}
    assert (judged(tmp_path, "Set `HIVE_MAX_WEIGHT`.", *changes)["verdict"] == "broken") == is_broken


@pytest.mark.parametrize("named", ["`calm_bees()`", "`src/calm/bees.py`", "`src/calm/`", "`bees.py`"])
@pytest.mark.parametrize(("sentence", "verdict"), [("Use {}.", "broken"), ("Use one such as {}.", "doubtful")])
def test_a_witness_may_come_after_the_mention(tmp_path, named, sentence, verdict):
    changes = (
        {"a.py": ""},
        {"src/calm/bees.py": "def calm_bees():\n    pass\n"},
        {"b.py": ""},
        {"src/calm/bees.py": None},
    )
    assert judged(tmp_path, sentence.format(named), *changes, {})["verdict"] == verdict


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "holds"),
        ({"src/hive.py": HIVE + "\n\nQUEENS = 1\n"}, "holds"),
        ({"src/hive.py": "import os\nimport re\n" + HIVE}, "doubtful"),
        (
            {"src/hive.py": "import os\nimport re\n" + HIVE, "AGENTS.md": "It is lifted at `src/hive.py:7`.\n"},
            "doubtful",
        ),
        ({"src/hive.py": "import os\nimport re\n" + HIVE, "AGENTS.md": "See `src/hive.py:9`.\n"}, "holds"),
    ],
)
def test_a_cited_line_needs_the_code_that_stood_there(tmp_path, change, verdict):
    statement = judged(tmp_path, "See `src/hive.py:7`.", change)
    assert statement["verdict"] == verdict and (verdict == "holds" or "now at line 9" in statement["reason"])


def test_a_cited_line_is_unchecked_with_no_history(tmp_path):
    write(tmp_path, {"AGENTS.md": "See `src/hive.py:7`.\n", **FILES})
    assert [one["verdict"] for one in run(tmp_path, "statements", "--all", "--json").result["statements"]] == [
        "unchecked"
    ]


@pytest.mark.parametrize("sentence", ["Use `count-bees` first.", "Use the `count-bees` skill."])
def test_a_skill_is_gone_though_its_link_is_left_behind(tmp_path, sentence):
    write(
        tmp_path, {".agents/skills/count-bees/SKILL.md": "---\nname: x\ndescription: y\n---\n", ".claude/skills/a": ""}
    )
    (tmp_path / ".claude/skills/count-bees").symlink_to("../../.agents/skills/count-bees")
    assert judged(tmp_path, sentence, {".agents/skills/count-bees/SKILL.md": None})["verdict"] == "broken"


TOOL = "add_command('weigh')\nadd_flag('--in-grams')\n"


@pytest.mark.parametrize(
    ("command", "later", "gone"),
    [
        ("python tool.py weigh --in-grams", {}, []),
        ("python tool.py weigh --in-grams", {"tool.py": "add_command('count')\n"}, ["--in-grams", "weigh"]),
        ("python tool.py weigh --in-grams", {"tool.py": "import parts\n", "parts.py": TOOL}, []),
        ("npm run tool -- --in-grams", {"tool.py": ""}, ["--in-grams"]),
        ("npm run tool -- --silent", {"package.json": '{"scripts": {"tool": "python tool.py"}}'}, []),
        ("python tool.py honey --verbose", {"tool.py": ""}, []),
    ],
)
def test_the_arguments_of_our_own_programs_need_a_witness(tmp_path, command, later, gone):
    manifest = '{"scripts": {"tool": "python tool.py --silent"}}'
    commit(tmp_path, {"AGENTS.md": f"```sh\n{command}\n```\n", "tool.py": TOOL, "package.json": manifest})
    commit(tmp_path, later)
    assert sorted(found["target"] for found in run(tmp_path, "check", "--json").result["diagnostics"]) == gone


@pytest.mark.parametrize(("target", "verdict"), [("tools", "broken"), ("other", "doubtful")])
def test_a_target_is_gone_though_its_makefile_still_has_the_word(tmp_path, target, verdict):
    lint = "lint:\n\ttools/lint\n"
    commit(tmp_path, {"Makefile": f"{lint}{target}:\n"})
    assert judged(tmp_path, "For example, run `make tools`.", {"Makefile": lint})["verdict"] == verdict


@pytest.mark.parametrize(
    ("sentence", "change", "verdict"),
    [
        ("Hives are in `src/hive/`.", {}, "broken"),
        ("Hives are in `src/hive.js`.", {"src/hive.js": "1\n", "a.js": ""}, "holds"),
        ("Bees are in `src/bees.js`.", {"src/bees.ts": "1\n", "a.js": ""}, "doubtful"),
        ("Escape the `src` attribute.", {}, "unchecked"),
        ("Look in the `src` folder.", {}, "holds"),
        ("Start the subject with `docs:`.", {"docs/package.json": '{"name": "docs"}'}, "unchecked"),
        ("Edit `hive.pkl`.", {"package.json": '{"name": "hive"}', "pkl/a.pkl": ""}, "unchecked"),
        ("It updates `settings.json`.", {".editor/settings.json": "{}"}, "unchecked"),
        ("See [roles](/docs/guides/roles).", {"docs/a.md": ""}, "doubtful"),
    ],
)
def test_a_path_needs_one_of_its_own_kind(tmp_path, sentence, change, verdict):
    assert judged(tmp_path, sentence, change)["verdict"] == verdict


@pytest.mark.parametrize(
    ("sentence", "gone", "left"),
    [
        ("Run `npm i -g hive.md`.", "hive.md", {}),
        ("```sh\npost send queen/\n```", "queen/a.md", {}),
        ("### 2024-03-01\n\n- Bees:\n  - Tidied `src/a.md`", "src/a.md", {}),
        ("Name them so (e.g., `src/a.md`, `src/hive.py`).", "src/a.md", {}),
        ("Tasks lie in `.hive/`.", ".hive/a.md", {"src/a.py": "HOME = '.hive'\n"}),
        ("Logs go to a file such as `var/a.json`.", "var/a.json", {"src/a.py": "LOG = 'var/a.json'\n"}),
    ],
)
def test_a_sentence_that_outlives_a_deleted_file_is_no_warning(tmp_path, sentence, gone, left):
    commit(tmp_path, {"AGENTS.md": f"{sentence}\n", gone: "", "a.json": "{}", **FILES})
    commit(tmp_path, {gone: None, **left})
    assert run(tmp_path, "check", "--json", "--strict").status == 0


def test_a_tests_id_does_not_hold_by_its_file(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Run `pytest tests/test_hive.py::test_other`.\n", **FILES})
    assert [one["verdict"] for one in run(tmp_path, "statements", "--all", "--json").result["statements"]] == [
        "doubtful"
    ]


def test_a_drawn_file_that_never_came_is_only_a_note(tmp_path):
    tree = "```\nsrc/\n├── hive.py\n├── air.py\n└── feature.py\n```\n"
    severities = []
    for files in ({"AGENTS.md": tree, "src/hive.py": "", "src/air.py": ""}, {"README.md": ""}):
        commit(tmp_path, files)
        severities += (found["severity"] for found in run(tmp_path, "check", "--json").result["diagnostics"])
    assert severities == ["warning", "info"]


@pytest.mark.parametrize(("sentence", "verdict"), [("Use `big_model`.", "doubtful"), ("- `big_model`: ours", "broken")])
def test_a_name_that_was_only_quoted_may_be_anothers(tmp_path, sentence, verdict):
    assert judged(tmp_path, sentence, {"src/a.py": "ask('big_model')\n"}, {"src/a.py": ""})["verdict"] == verdict


def test_a_path_that_is_elsewhere_is_not_said_not_to_exist(tmp_path):
    assert judged(tmp_path, "See `tests/hive.py`.")["reason"] == "tests/hive.py is not there, though src/hive.py is"


@pytest.mark.parametrize(
    ("link", "mended"), [("notes/wire.md#a", "../notes/wire.md#a"), ("#prunin", "#pruning"), ("#pruning/", "#pruning")]
)
def test_a_link_that_goes_astray_is_mended(tmp_path, link, mended):
    text = "# Pruning\n\nSee [this]({}).\n"
    write(tmp_path, {"barn/loft/AGENTS.md": text.format(link), "barn/notes/wire.md": "# A\n"})
    [fix] = (
        one for one in run(tmp_path, "discover", "--all", "--json").result["suggestions"] if one["code"] == "ACC070"
    )
    run(tmp_path, "apply", "--yes", fix["id"])
    assert (tmp_path / "barn/loft/AGENTS.md").read_text() == text.format(mended)


def severities(root, *states):
    """The severity of each finding about a statement, by its target, after some commits."""
    for files in states:
        commit(root, files)
    found = run(root, "check", "--all", "--json").result["diagnostics"]
    return {one["target"]: one["severity"] for one in found if one["code"] in ("ACC070", "DM004", "DM005")}


@pytest.mark.parametrize(
    ("name", "path", "text", "is_reported"),
    [
        ("calm_bees", "src/a.py", "def calm_bees():\n    pass\n", True),
        ("initialize", "src/a.py", "def initialize():\n    pass\n", False),
        ("paths-ignore", "ci/flow.yml", "paths-ignore: [docs]\n", False),
        ("/count", ".claude/commands/count.md", "Count.\n", False),
    ],
)
def test_a_line_written_after_a_name_had_gone_is_stale_only_if_it_can_mean_nothing_else(
    tmp_path, name, path, text, is_reported
):
    first = {"AGENTS.md": f"It has `{name}`.\n", path: text, **FILES}
    assert list(severities(tmp_path, first, {path: None}).values()) == ["warning"]
    assert bool(severities(tmp_path, {"AGENTS.md": f"Mind the `{name}` of the protocol.\n"})) == is_reported


@pytest.mark.parametrize(
    ("sentence", "before", "after", "expected"),
    [
        ("Pass `Bun.textWidth()`.", "Bun.run()\ntextWidth = 1\n", "Bun.run()\n", {}),
        (
            "Pass `Bun.textWidth()`.",
            "class Bun:\n    textWidth = 1\n",
            "class Bun: ...\n",
            {"Bun.textWidth": "warning"},
        ),
        ("It takes `puffs` from `src/a.py`.", "print(puffs)\n", "print(1)\n", {}),
        ("It takes `puffs` from `src/a.py`.", "puffs = 1\n", "print(1)\n", {"puffs": "warning"}),
        ("| Kind | Example |\n|-|-|\n| class | `WaxComb` |", "class WaxComb: ...\n", "", {"WaxComb": "info"}),
        ("| Kind | Name |\n|-|-|\n| class | `WaxComb` |", "class WaxComb: ...\n", "", {"WaxComb": "warning"}),
    ],
)
def test_a_witness_must_show_that_the_name_was_the_one_meant(tmp_path, sentence, before, after, expected):
    first = {"AGENTS.md": f"{sentence}\n", "src/a.py": before, **FILES}
    assert severities(tmp_path, first, {"src/a.py": after}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```sh\nmake lint / make lint\n```", {}),
        ("```sh\nmake lint / make gone\n```", {"gone": "warning"}),
        ("```bash\nother/\n├── old.md   # a page\n└── new.md\n```", {}),
        ("| Folder | State |\n|-|-|\n| `src/` | used |\n| `tests/` | used |\n| `lib/` | Does not exist |", {}),
        ("- `src/hive.py`: hives\n- `src/wax.py`: wax", {"src/wax.py": "info"}),
        ("See [wax](src/wax.py).", {"src/wax.py": "warning"}),
    ],
)
def test_what_was_never_there_is_a_warning_only_as_a_link_or_a_command(tmp_path, text, expected):
    first = {"AGENTS.md": f"{text}\n", "Makefile": "lint:\n", "old.md": "", **FILES}
    assert severities(tmp_path, first, {"old.md": None}) == expected


@pytest.mark.parametrize(("maker", "is_reported"), [("Create `out/plan.py`.", False), ("Be brief.", True)])
def test_a_file_that_one_prompt_makes_is_not_gone_for_another(tmp_path, maker, is_reported):
    prompts = {".claude/commands/plan.md": f"{maker}\n", ".claude/commands/go.md": "Follow `out/plan.py`.\n"}
    first = {"AGENTS.md": "Hives.\n", "out/plan.py": "A plan.\n", "out/keep.md": "", **prompts}
    assert bool(severities(tmp_path, first, {"out/plan.py": None})) == is_reported


@pytest.mark.parametrize(
    ("path", "text", "files", "verdicts"),
    [
        ("AGENTS.md", "- `feat`: new\n- `fix`: mended\n- `chore`: dull\n- `src`: a word", {}, ["unchecked"]),
        ("AGENTS.md", "- `src`: code\n- `tests`: tests", {}, ["holds", "holds"]),
        ("AGENTS.md", "Export it in `mod.rs`.", {"src/a/mod.rs": ""}, ["holds"]),
        ("AGENTS.md", "Export it in `mod.rs`.", {f"src/{name}/mod.rs": "" for name in "abc"}, ["unchecked"]),
        (".claude/commands/go.md", "Follow `design.md`.", {"old/one/design.md": ""}, ["unchecked"]),
        ("AGENTS.md", "See `hive.py:99`.", {}, ["broken"]),
        ("AGENTS.md", "See `docs/a.md#wax`.", {"docs/a.md": "# Honey\n"}, ["doubtful"]),
        ("AGENTS.md", "Use `web/pages.Routes`.", {"web/pages/a.go": "package pages\n"}, ["doubtful"]),
        ("AGENTS.md", "Use `web/pages.Routes`.", {"web/pages/a.go": "package pages\nvar Routes = 1\n"}, ["holds"] * 2),
        ("app/AGENTS.md", "## Dependencies\n\nNone.", {"app/main.dart": ""}, ["unchecked"]),
    ],
)
def test_a_namesake_or_a_part_is_not_enough_to_hold(tmp_path, path, text, files, verdicts):
    write(tmp_path, {"AGENTS.md": "Hives.\n", path: f"{text}\n", **FILES, **files})
    statements = run(tmp_path, "statements", "--all", "--json").result["statements"]
    assert [one["verdict"] for one in statements if one["text"] not in ("feat", "fix", "chore")] == verdicts


def test_a_paragraph_may_name_its_dependencies_in_any_words(tmp_path):
    text = "**Dependencies.** Imports `src/wax` (types) and, via `a.py`, the adapters `src/air` and `src/sun`.\n"
    packages = {f"src/{name}/__init__.py": "" for name in ("wax", "air", "sun", "sky", "box")}
    write(tmp_path, {"src/box/AGENTS.md": text, "src/box/a.py": "import wax, air, sun, sky\n", **packages})
    found = run(tmp_path, "check", "--json").result["diagnostics"]
    assert [one["target"] for one in found if one["code"] == "ACC022"] == ["src/sky"]


def test_dependencies_that_no_analyzer_can_show_are_one_note(tmp_path):
    contracts = {f"{name}/AGENTS.md": "## Dependencies\n\n- `wax/`\n" for name in ("air", "sun", "sky")}
    write(tmp_path, contracts | {f"{name}/a.dart": "" for name in ("air", "sun", "sky", "wax")})
    for options, expected in (((), 1), (("--all",), 3)):
        found = run(tmp_path, "check", "--json", *options).result["diagnostics"]
        assert [one["code"] for one in found].count("ACC013") == expected


@pytest.mark.parametrize(
    ("reworded", "expected"),
    [
        (None, {"src/wax.py": "warning", "melt_wax": "warning"}),
        ("Now see `src/wax.py` for `melt_wax()`.", {"src/wax.py": "warning", "melt_wax": "warning"}),
        ("Each hive has its own `melt_wax`.", {"melt_wax": "info"}),
        ("Старый `src/wax.py` удалён.", {"src/wax.py": "info"}),
        ("- `melt_wax()`: melts", {"melt_wax": "warning"}),
    ],
)
def test_prose_that_was_written_after_a_thing_had_gone_may_tell_of_that(tmp_path, reworded, expected):
    first = {"AGENTS.md": "See `src/wax.py`. Call `melt_wax()`.\n", "src/wax.py": "def melt_wax(): ...\n", **FILES}
    later = {"AGENTS.md": f"{reworded}\n"} if reworded else {}
    assert severities(tmp_path, first, {"src/wax.py": None}, later) == expected


@pytest.mark.parametrize(
    ("sentence", "severity"),
    [
        ("Number them, such as `wax_01.py`.", "info"),
        ("連番で命名する（`wax_01.py` など）。", "info"),
        ("It works (tried in #347 on `src/wax_01.py`).", "info"),
        ("Since #347 (a long story), all wax is in `src/wax_01.py`.", "warning"),
        ("Copy one, such as `src/wax_01.py`.", "warning"),
    ],
)
def test_a_form_or_a_record_outlives_the_file_that_it_names(tmp_path, sentence, severity):
    first = {"AGENTS.md": f"{sentence}\n", "src/wax_01.py": "", **FILES}
    assert severities(tmp_path, first, {"src/wax_01.py": None}) == {"src/wax_01.py": severity}


@pytest.mark.parametrize(("code", "is_reported"), [("", False), ("read('HIVE_TRACE')\n", True)])
def test_a_variable_that_only_a_workflow_set_is_another_programs(tmp_path, code, is_reported):
    first = {"AGENTS.md": "Set `HIVE_TRACE`.\n", ".ci/test.yml": "env:\n  HIVE_TRACE: 1\n", "src/a.py": code}
    assert bool(severities(tmp_path, first, {".ci/test.yml": None, "src/a.py": ""})) == is_reported


def test_a_method_that_the_code_still_calls_is_a_librarys(tmp_path):
    user = {"src/use.py": "def tend(model):\n    model.lift_frame()\n"}
    assert judged(tmp_path, "Call `lift_frame()`.", user, {"src/hive.py": ""})["verdict"] == "holds"


def test_a_command_that_was_written_after_its_move_means_the_new_place(tmp_path):
    script = '{"scripts": {"spin": "x"}}'
    first = {"AGENTS.md": "Run `npm run spin`.\n", "package.json": script, "demo/package.json": script}
    assert severities(tmp_path, first, {"package.json": "{}"}) == {"spin": "warning"}
    assert severities(tmp_path, {"AGENTS.md": "Each app has `npm run spin`.\n"}) == {}


def test_a_route_is_no_file_and_a_record_is_no_code(tmp_path):
    text = "- `/hive`: a page\n- `/docs/terms`: another\n\nCall `router.hydrate`.\n"
    write(tmp_path, {"AGENTS.md": text, "docs/a.md": "", "chat.jsonl": '{"said": "router.hydrate"}\n', **FILES})
    statements = run(tmp_path, "statements", "--all", "--json").result["statements"]
    assert {one["verdict"] for one in statements} <= {"doubtful", "unchecked"} and len(statements) == 3
    assert run(tmp_path, "check", "--json").result["diagnostics"] == []


@pytest.mark.parametrize(
    ("text", "path", "is_reported"),
    [
        ("Read `.work/STATE.md`.", ".work/STATE.md", False),
        ("Look in `work/plans/`.", "work/plans/a.json", False),
        ("```sh\nif [ -f tools/local.sh ]; then exit; fi\n```", "tools/local.sh", False),
        ("Run `tools/local.sh`.", "tools/local.sh", True),
        ("Read `notes/wax.md`.", ".claude/skills/go/notes/wax.md", True),
        ("Read [this](../../../docs/wax.md).", "docs/wax.md", True),
    ],
)
def test_a_skills_work_files_come_and_go(tmp_path, text, path, is_reported):
    first = {"AGENTS.md": "Hives.\n", ".claude/skills/go/SKILL.md": f"{text}\n", path: "1\n", "a.sh": "", **FILES}
    assert bool(severities(tmp_path, first, {path: None})) == is_reported


@pytest.mark.parametrize(("path", "severity"), [("plan.md", "warning"), ("work/one/plan.md", "info")])
def test_a_page_of_another_folder_was_one_of_a_kind(tmp_path, path, severity):
    first = {"AGENTS.md": "The design is in `plan.md`.\n", path: "A plan.\n", **FILES}
    assert severities(tmp_path, first, {path: None}) == {path: severity}


def test_a_library_or_a_keyword_is_not_read_as_ours(tmp_path):
    text = "Use `pub(crate)` and shared/log.{A,B}.\n\n## Dependencies\n\n- `database/sql`\n- `database/gone`\n"
    code = {"shared/database/a.go": 'package database\n\nimport "database/sql"\n', "shared/log/a.go": "package log\n"}
    write(
        tmp_path,
        {"shared/database/AGENTS.md": text, "go.mod": "module m\n", "a.rs": "pub(crate) struct A {\n}\n", **code},
    )
    statements = run(tmp_path, "statements", "--all", "--json").result["statements"]
    decided = [one["text"] for one in statements if one["verdict"] in ("holds", "broken")]
    assert sorted(decided) == ["The list is complete", "database/gone"]


@pytest.mark.parametrize(
    ("text", "name", "is_reported"),
    [
        ("The library has `melt_wax()`.", "melt_wax", False),
        ("Start from `src/hive.py`. Then call `melt_wax()`.", "melt_wax", True),
        ("Start from `src/hive.py`. Then call `melt()`.", "melt", False),
        ("Call `melt()` in `src/wax.py`.", "melt", True),
    ],
)
def test_a_skill_may_share_a_name_with_the_code_by_chance(tmp_path, text, name, is_reported):
    skill = {".claude/skills/go/SKILL.md": f"{text}\n", "src/wax.py": f"def {name}(): ...\n"}
    assert bool(severities(tmp_path, {"AGENTS.md": "Hives.\n", **skill, **FILES}, {"src/wax.py": "\n"})) == is_reported


@pytest.mark.parametrize(("page", "severity"), [("STYLE.md", "warning"), ("PROGRESS.md", "info")])
def test_an_imported_record_of_work_tells_of_the_past(tmp_path, page, severity):
    first = {"CLAUDE.md": f"@{page}\n", page: "Look at `src/wax.py`.\n", "src/wax.py": "", **FILES}
    assert severities(tmp_path, first, {"src/wax.py": None}) == {"src/wax.py": severity}


def test_a_filter_of_tests_and_a_constructor_are_no_paths(tmp_path):
    text = "It is set in `__init__`.\n\n```sh\nnpm test wax.test.ts\n```\n"
    first = {"AGENTS.md": text, "__init__.py": "", "wax.test.ts": "1\n"}
    assert severities(tmp_path, first, {"wax.test.ts": None, "web/wax.test.ts": "1\n"}) == {}
    assert {one["verdict"] for one in run(tmp_path, "statements", "--all", "--json").result["statements"]} == {
        "unchecked"
    }


def test_a_list_may_leave_out_the_root_of_its_crate(tmp_path):
    code = {"src/lib.rs": "mod wax;\nmod air;\npub struct Bee;\n", "src/air.rs": "pub struct Air;\n"}
    code |= {"src/wax/mod.rs": "use crate::Bee;\nuse crate::air::Air;\n", "Cargo.toml": '[package]\nname = "a"\n'}
    write(tmp_path, {"src/wax/AGENTS.md": "## Dependencies\n\nNone.\n", **code})
    found = run(tmp_path, "check", "--json").result["diagnostics"]
    assert {one["target"]: one["severity"] for one in found} == {"src/lib.rs": "info", "src/air.rs": "warning"}


@pytest.mark.parametrize(("file", "severity"), [("out/a.json", "info"), ("out/a.py", "warning")])
def test_a_folder_that_held_no_code_may_only_be_empty(tmp_path, file, severity):
    first = {"AGENTS.md": "Results are in `out/`.\n", file: "1\n", **FILES}
    assert severities(tmp_path, first, {file: None}) == {"out": severity}


@pytest.mark.parametrize(
    ("filler", "severity"), [("Api volano sopra i fiori. ", "info"), ("The bees fly. ", "warning")]
)
def test_prose_in_an_unknown_tongue_may_say_anything(tmp_path, filler, severity):
    text = f"{filler * 100}\n\nFile eliminati: `src/wax.py`.\n\n- `src/air.py`: aria\n"
    first = {"AGENTS.md": text, "src/wax.py": "", "src/air.py": "", **FILES}
    found = severities(tmp_path, first, {"src/wax.py": None, "src/air.py": None})
    assert found == {"src/wax.py": severity, "src/air.py": "warning"}


def warned(root):
    found = run(root, "check", "--json").result["diagnostics"]
    return [one["target"] for one in found if one["severity"] != "info"]


@pytest.mark.parametrize(
    ("contract", "text", "gone", "is_warned"),
    [
        ("AGENTS.md", "```sh\ngit clone https://example.org/a/hive.git\ncd hive\n```", "hive/a.py", False),
        ("AGENTS.md", "```sh\nmkdir hive\ncd hive\n```", "hive/a.py", False),
        ("AGENTS.md", "```sh\ncd hive\n```", "hive/a.py", True),
        ("AGENTS.md", "- `plan.md` - what is to be done", "work/oak/plan.md", False),
        ("AGENTS.md", "The oak has these pages.\n\n- `plan.md` - what is to be done", "work/oak/plan.md", True),
        ("AGENTS.md", "Kinds of commit: `feat`, `fix`, `docs`.", "docs/a.py", False),
        ("AGENTS.md", "Create helpers in `tools.py` or `wax.py`.", "src/wax.py", False),
        ("AGENTS.md", "- [x] Mended a crash in `src/wax.py`", "src/wax.py", False),
        ("AGENTS.md", "```\nsrc/\n├── hive.py\n└── wax.py  # if needed\n```", "src/wax.py", False),
        ("AGENTS.md", "```\nsrc/\n├── hive.py\n└── wax.py  # melts\n```", "src/wax.py", True),
        ("archive/AGENTS.md", "Run `src/wax.py` first.", "src/wax.py", False),
        ("shed/AGENTS.md", "Run `src/wax.py` first.", "src/wax.py", True),
    ],
)
def test_a_line_may_not_mean_the_thing_that_went(tmp_path, contract, text, gone, is_warned):
    commit(tmp_path, {**FILES, contract: f"{text}\n", gone: "WAX = 1\n", "tests/test_a.py": 'PAGES = "docs"\n'})
    commit(tmp_path, {gone: None})
    assert bool(warned(tmp_path)) == is_warned


@pytest.mark.parametrize(
    ("path", "text", "is_warned"),
    [
        ("test_data/.codex/skills/bad/SKILL.md", "---\nname: bad\n---\n", False),
        ("shed/.codex/skills/bad/SKILL.md", "---\nname: bad\n---\n", True),
        ("src/agents/agents.md", "# How our agents work\n", False),
        ("src/bees/agents.md", "# Bees\n", True),
        (".github/instructions/a.instructions.md", '---\napplyTo: "plans/**/*.md"\n---\nTick it.\n', False),
        (".cursor/rules/a.mdc", "---\nglobs: plans/**/*.{md,mdx}\n---\nTick it.\n", False),
        (".claude/rules/a.md", '---\npaths:\n  - "{plans,notes}/*.md"\n---\nTick it.\n', False),
        (".claude/rules/a.md", '---\npaths:\n  - "plans/*.{md,py}"\n---\nTick it.\n', True),
        (".github/instructions/a.instructions.md", '---\napplyTo: "plans/**/*.py"\n---\nTick it.\n', True),
    ],
)
def test_a_file_that_loads_nowhere_may_be_meant_so(tmp_path, path, text, is_warned):
    commit(tmp_path, {**FILES, "AGENTS.md": "# Hive\n", path: text})
    assert bool(warned(tmp_path)) == is_warned


def test_a_qualified_name_is_shown_where_it_is_spelled_whole(tmp_path):
    files = {"a.ts": "const all: Promise<number>[] = [];\n", "b.ts": "await Promise.all([]);\n"}
    commit(tmp_path, {**files, "AGENTS.md": "Wait with `Promise.all`.\n"})
    (statement,) = run(tmp_path, "statements", "--all", "--json").result["statements"]
    assert statement["evidence"][0]["source"] == "b.ts"


@pytest.mark.parametrize(
    ("text", "before", "after", "is_warned"),
    [
        ("Run `./go.sh start`.", {"go.sh": "echo 'start'\n"}, {"go.sh": "case $1 in\n  start) up ;;\nesac\n"}, False),
        ("Run `./go.sh start`.", {"go.sh": "echo 'start'\n"}, {"go.sh": "case $1 in\n  up) up ;;\nesac\n"}, True),
        ("Set `HIVE_KEY`.", {"a.yaml": "HIVE_KEY: 1\n"}, {"a.yaml": "", "s.py": "class S:\n    hive_key = 1\n"}, False),
        ("Set `HIVE_KEY`.", {"a.py": "HIVE_KEY = 1\n"}, {"a.py": "", "s.py": "class S:\n    hive_key = 1\n"}, True),
        ("Give it `NET_RAW`.", {"a.yaml": "a: NET_RAW\n"}, {"a.yaml": "", "e2e/a.yaml": "a: NET_RAW\n"}, False),
        ("Install `a.md`.", {"a.md": "", "package.json": '{"name": "a.md"}', "a.js": ""}, {"a.md": None}, False),
        ("Look in `docs/out/`.", {"docs/out/a.py": HIVE}, {"docs/out/a.py": None, "tools/a.py": HIVE}, False),
        ("Look in `docs/out/`.", {"docs/out/a.py": HIVE}, {"docs/out/a.py": None, "tools/out/a.py": HIVE}, True),
    ],
)
def test_a_thing_may_outlive_the_only_file_that_showed_it(tmp_path, text, before, after, is_warned):
    commit(tmp_path, {"src/a.py": "", "docs/a.md": "", "AGENTS.md": f"{text}\n", **before})
    commit(tmp_path, after)
    assert bool(warned(tmp_path)) == is_warned


@pytest.mark.parametrize(("entry", "is_warned"), [("src/hooks/", False), ("src/hooks.py", True)])
def test_a_folder_that_was_never_committed_may_be_empty(tmp_path, entry, is_warned):
    commit(tmp_path, FILES)
    commit(tmp_path, {"AGENTS.md": f"- `src/hive.py` - the hive\n- `{entry}` - hooks\n"})
    assert bool(warned(tmp_path)) == is_warned


@pytest.mark.parametrize(("more", "holds"), [("", False), ("It is read in `src/hive.py`.\n", True)])
def test_a_skill_about_another_tool_does_not_hold_by_our_words(tmp_path, more, holds):
    skill = f"---\nname: a\ndescription: A\n---\nPass `--new-line` to it.\n{more}"
    commit(
        tmp_path, {**FILES, "src/b.py": 'KEY = "new_line"\n', "AGENTS.md": "# A\n", ".claude/skills/a/SKILL.md": skill}
    )
    statements = run(tmp_path, "statements", "--all", "--json").result["statements"]
    assert any(one["verdict"] == "holds" and "new-line" in one["text"] for one in statements) == holds


@pytest.mark.parametrize("written", ["./...", "hive#frame"])
def test_a_wildcard_or_two_plain_words_do_not_hold(tmp_path, written):
    commit(tmp_path, {"a.py": "hive = 1\nframe = 2\n", "AGENTS.md": f"Give it `{written}` in the folder.\n"})
    statements = run(tmp_path, "statements", "--all", "--json").result["statements"]
    assert "holds" not in [one["verdict"] for one in statements]


@pytest.mark.parametrize(("title", "is_warned"), [("How the hive works", True), ("The hive on 2024-05-01", False)])
def test_a_dated_guide_tells_of_the_past(tmp_path, title, is_warned):
    files = {"AGENTS.md": "Always follow `docs/hive.md`.\n", "docs/hive.md": f"# {title}\n\nCall `smoke_hive()`.\n"}
    commit(tmp_path, {**FILES, **files})
    commit(tmp_path, {"src/hive.py": NO_FUNCTION})
    assert bool(warned(tmp_path)) == is_warned


def test_an_entry_in_the_wrong_place_is_one_fault(tmp_path):
    contract = "# Api\n\n## Dependencies\n\n- `../types/`\n"
    commit(tmp_path, {"src/api/AGENTS.md": contract, "src/api/a.ts": "import '../../types/t';\n", "types/t.ts": ""})
    assert warned(tmp_path) == ["src/types"]


def test_a_contract_that_links_to_nothing_is_said_to(tmp_path):
    (tmp_path / "CLAUDE.md").symlink_to("gone.md")
    commit(tmp_path, FILES)
    assert "it is a link to a file that is not there" in " ".join(run(tmp_path, "check").out.split())
