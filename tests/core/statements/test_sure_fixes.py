"""Which fixes are sure, and that taking fixes in bulk makes no true line false."""

from itertools import pairwise

import pytest

from support import commit, git, run, write


def body(name):
    return "".join(f"{name}_{number} = {number}\n" for number in range(12))


CODE = {f"src/{name}.py": body(name) for name in ("clay", "glaze", "kiln")}
LIST = "- `src/clay.py` — clay\n- `src/glaze.py` — glazes\n- `src/kiln.py` — the kiln\n"


def moved(files, old, new):
    inside = {path: text for path, text in files.items() if path == old or path.startswith(f"{old}/")}
    return dict.fromkeys(inside) | {new + path.removeprefix(old): text for path, text in inside.items()}


def fixes(root):
    """Whether each fix that changes text is sure, by its description."""
    found = run(root, "discover", "--all", "--json").result["suggestions"]
    return {one["description"]: one["sure"] for one in found if one["kind"].startswith("stale-")}


def after_bulk(root, *names):
    assert run(root, "apply", *(names or ["AGENTS.md"]), "--yes").status == 0
    return (root / "AGENTS.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "is_sure"),
    [
        ("conf/kiln.json", "settings/kiln.json", True),
        ("conf/kiln.js", "lib/kiln.ts", True),
        ("conf/kiln.md", "docs/firing.mdx", True),
        ("old/kiln.json", "old/conf/kiln.json", True),
        ("conf/kiln.json", "conf/kiln.json.txt", False),
        ("conf/kiln.json", "docs/archive/kiln.json", False),
        ("conf/kiln.css", "web/dist/kiln.css", False),
        ("conf/kiln.css", "web/generated/kiln.css", False),
        ("conf/kiln.css", "web/kiln.min.css", False),
        ("conf/kiln.css", "vendor/kiln.css", False),
        ("conf/kiln.css", "tests/fixtures/kiln.css", False),
    ],
)
def test_a_move_is_sure_only_to_a_live_file_of_its_kind(tmp_path, old, new, is_sure):
    says = f"The options are read from `{old}`.\n"
    files = {**CODE, "AGENTS.md": says, old: body("heat"), "conf/a.json": "{}", "conf/a.css": "", "conf/a.js": ""}
    commit(tmp_path, files)
    commit(tmp_path, moved(files, old, new))
    assert fixes(tmp_path) == {f"Replace {old} with {new}": is_sure}
    assert after_bulk(tmp_path) == (says.replace(old, new) if is_sure else says)


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize(
    ("new", "deleted", "is_sure"), [("lib/oven", 0, True), ("lib/oven", 3, False), ("src", 0, False)]
)
def test_a_folder_is_followed_only_if_it_moved_whole_to_a_place_of_its_own(
    tmp_path, is_committed, new, deleted, is_sure
):
    parts = {f"lib/heat/part{number}.py": body(f"part{number}") for number in range(5)}
    commit(tmp_path, {**CODE, **parts, "lib/a.py": "", "AGENTS.md": "All that heats is in `lib/heat/`.\n"})
    change = dict.fromkeys(parts) | moved(dict(list(parts.items())[deleted:]), "lib/heat", new)
    (commit if is_committed else write)(tmp_path, change)
    assert fixes(tmp_path) == {f"Replace lib/heat with {new}": is_sure}


def test_a_folder_of_which_any_part_went_elsewhere_is_a_guess(tmp_path):
    files = {f"web/app/locale{number}.json": body(f"words{number}") for number in range(9)}
    files |= {"web/app/main.py": body("main"), "web/a.py": "", "AGENTS.md": "The source is in `web/app/`.\n"}
    commit(tmp_path, files)
    change = moved(files, "web/app", "web/public") | moved(files, "web/app/main.py", "web/entry/main.py")
    del change["web/public/main.py"]
    commit(tmp_path, change)
    assert fixes(tmp_path) == {"Replace web/app with web/public": False}


def test_a_file_that_was_split_into_a_folder_is_a_guess(tmp_path):
    commit(tmp_path, {**CODE, "AGENTS.md": "A simple part is one file, as `src/kiln.py` is.\n"})
    commit(tmp_path, moved(CODE, "src/kiln.py", "src/kiln/heat.py") | {"src/kiln/door.py": body("door")})
    assert fixes(tmp_path) == {"Replace src/kiln.py with src/kiln/heat.py": False}


def test_a_folder_that_is_a_small_part_of_its_new_place_is_a_guess(tmp_path):
    files = {**CODE, "lib/heat/gas.py": body("gas"), "lib/a.py": "", "AGENTS.md": "Only `lib/heat/` heats.\n"}
    commit(tmp_path, files)
    commit(tmp_path, moved(files, "lib/heat", "kit") | moved(files, "src", "kit"))
    assert fixes(tmp_path) == {"Replace lib/heat with kit": False}


def test_a_line_that_tests_for_a_file_is_only_guessed_at(tmp_path):
    commit(tmp_path, {**CODE, "AGENTS.md": "Stop if `src/kiln.py` exists.\n"})
    commit(tmp_path, moved(CODE, "src/kiln.py", "patterns/kiln.py"))
    assert fixes(tmp_path) == {"Replace src/kiln.py with patterns/kiln.py": False}


def test_a_namesake_is_a_guess_that_only_its_id_takes(tmp_path):
    says = LIST + "- `.keeper/settings.json` — the keeper's list\n"
    commit(tmp_path, {**CODE, "AGENTS.md": says, ".keeper/a.txt": "", ".editor/settings.json": "{}"})
    (guess,) = (one for one in run(tmp_path, "discover", "--json").result["suggestions"] if one["code"] == "ACC070")
    for name in ("AGENTS.md", ".", "ACC070"):
        outcome = run(tmp_path, "apply", name, "--yes", "--json")
        assert (outcome.status, outcome.result["written"], outcome.result["passed_over"]) == (0, [], [guess["id"]])
    assert "Passed over 1 guess." in run(tmp_path, "apply", "ACC070", "--yes").out
    assert after_bulk(tmp_path, guess["id"]) == says.replace(".keeper", ".editor")


@pytest.mark.parametrize(
    ("change", "is_sure"),
    [({}, True), ({"lib/glaze.py": "other = 1\n"}, False), ({"src/glaze/mix.py": "other = 1\n"}, False)],
)
def test_an_entry_is_surely_deleted_only_if_it_has_no_namesake(tmp_path, change, is_sure):
    commit(tmp_path, {**CODE, "AGENTS.md": LIST})
    commit(tmp_path, {"src/glaze.py": None, **change})
    assert fixes(tmp_path) == {"Remove the entry for src/glaze.py, which does not exist": is_sure}


def test_an_entry_that_was_never_true_may_be_a_plan(tmp_path):
    says = LIST + "- `src/wheel.py` — the wheel\n"
    commit(tmp_path, {**CODE, "AGENTS.md": says})
    assert list(fixes(tmp_path).values()) == [False]
    assert after_bulk(tmp_path) == says


@pytest.mark.parametrize(("pages", "is_sure"), [(0, True), (3, False)])
def test_a_dependency_is_surely_unused_only_where_imports_show_what_a_folder_uses(tmp_path, pages, is_sure):
    prompts = {f"skills/prompt{number}.md": "" for number in range(pages)}
    write(tmp_path, {**CODE, **prompts, "skills/AGENTS.md": "## Dependencies\n\n- `src/`\n", "skills/a.py": ""})
    assert fixes(tmp_path) == {"Remove the dependency of skills on src": is_sure}


NOTES = """
## Notes

- `src/glaze.py` → `src/coat.py`

`fire_up()` is now `heat_up()`, and `make lint` is now `make vet`.

| Old | New |
|---|---|
| `src/glaze.py` | `src/coat.py` |

## Deleted

- `src/kiln.py` — do not bring it back
"""


@pytest.mark.parametrize("notes_come", ["with the change", "after it", "uncommitted"])
def test_a_line_that_tells_of_a_change_is_kept_while_the_stale_ones_are_mended(tmp_path, notes_come):
    says = f"Call `fire_up()`. Run `make lint`.\n\n{LIST}"
    files = {**CODE, "AGENTS.md": says, "src/k.py": "def fire_up(): pass\n", "Makefile": "lint:\n\techo\n"}
    commit(tmp_path, files)
    change = {"src/kiln.py": None, "src/k.py": "def heat_up(): pass\n", "Makefile": "vet:\n\techo\n"}
    write(tmp_path, change | moved(files, "src/glaze.py", "src/coat.py"))
    if notes_come == "after it":
        commit(tmp_path, {})
    (write if notes_come == "uncommitted" else commit)(tmp_path, {"AGENTS.md": says + NOTES})
    mended = "Call `heat_up()`. Run `make vet`.\n\n- `src/clay.py` — clay\n- `src/coat.py` — glazes\n"
    assert after_bulk(tmp_path, "ACC070", "DM004", "DM005") == mended + NOTES
    assert not any(fixes(tmp_path).values())
    warned = [one["target"] for one in run(tmp_path, "check", "--json").result["diagnostics"] if one["broken_by"]]
    assert set(warned) <= {"src/kiln.py"}


def test_a_name_under_another_qualifier_is_not_renamed(tmp_path):
    says = "Call `Kiln.fire_up()`, `kiln.Kiln.fire_up()` or `fire_up()`, which does what `otherlib.fire_up()` does.\n"
    code = "import otherlib\n\n\nclass Kiln:\n    def fire_up(self):\n        pass\n"
    commit(tmp_path, {"AGENTS.md": says, "src/kiln.py": code})
    commit(tmp_path, {"src/kiln.py": code.replace("fire_up", "heat_up")})
    assert after_bulk(tmp_path) == says.replace("fire_up", "heat_up", 3)


@pytest.mark.parametrize(
    ("code", "is_sure"),
    [("def glaze_mix():\n    pass\n", True), ('MODEL = "glaze_mix"\n', False), ("fire(\n    glaze_mix=1,\n)\n", False)],
)
@pytest.mark.parametrize("is_renamed", [True, False])
def test_only_a_name_that_the_code_defined_is_surely_renamed_or_gone(tmp_path, code, is_sure, is_renamed):
    commit(tmp_path, {"AGENTS.md": "- `glaze_mix` — the smallest\n", "src/kiln.py": code})
    commit(tmp_path, {"src/kiln.py": code.replace("glaze_mix", "slip_mix") if is_renamed else ""})
    assert list(fixes(tmp_path).values()) == [is_sure]


@pytest.mark.parametrize(("new", "is_sure"), [("web/parts/kit", True), ("packages/kit", False)])
def test_a_module_is_surely_respelled_only_under_the_same_root(tmp_path, new, is_sure):
    files = {"web/AGENTS.md": "Import from `@/ui/kit`, never from subpaths.\n", "web/ui/kit/a.ts": body("kit")}
    commit(tmp_path, files | {"web/ui/b.ts": ""})
    commit(tmp_path, moved(files, "web/ui/kit", new))
    assert fixes(tmp_path) == {f"Replace web/ui/kit with {new}": is_sure}


def test_a_command_that_is_only_spelled_alike_is_a_guess(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Run `make test_unit`.\n", "Makefile": "test-unit:\n\techo\n"})
    assert fixes(tmp_path) == {"Replace test_unit with test-unit": False}


def test_a_relative_path_that_is_right_from_another_folder_is_left(tmp_path):
    says = "From `jobs/*.js`, import `weigh` from `../weigh.js`.\n"
    files = {"lib/AGENTS.md": says, "lib/weigh.js": "export function weigh() {}\n", "lib/jobs/daily.js": ""}
    commit(tmp_path, files)
    assert [one for one in run(tmp_path, "check", "--json").result["diagnostics"] if one["code"] == "ACC070"] == []


def test_a_folder_that_left_its_drawn_parent_keeps_its_remarks(tmp_path):
    says = "```\nsrc/\n├── clay.py\n├── glaze.py\n├── kiln.py\n└── heat/\n    └── gas.py  # Never above 1300.\n```\n"
    files = {**CODE, "AGENTS.md": says, "src/heat/gas.py": body("gas")}
    commit(tmp_path, files)
    commit(tmp_path, moved(files, "src/heat", "lib/heat"))
    assert run(tmp_path, "check", "--strict").status == 1
    assert fixes(tmp_path) == {}


PACKAGE = {
    "pay/AGENTS.md": "Call `take_card()`, from `cards.py`. Rates are in `rates/vat.py`. Fees are in `fees.py`.\n",
    "pay/cards.py": "def take_card():\n    pass\n" + body("cards"),
    "pay/rates/vat.py": body("vat"),
    "pay/rates/duty.py": body("duty"),
    "pay/fees.py": body("fees"),
}


@pytest.mark.parametrize("how", ["committed", "twice", "staged", "unstaged", "before the break"])
def test_moving_a_package_with_its_contract_keeps_its_warnings_and_their_fixes(tmp_path, how):
    def breakage(home):
        renamed = {f"{home}/cards.py": PACKAGE["pay/cards.py"].replace("take_card", "take_payment")}
        return {f"{home}/rates/vat.py": None, f"{home}/fees.py": None, f"{home}/costs.py": body("fees"), **renamed}

    commit(tmp_path, {**CODE, **PACKAGE})
    broke = None if how == "before the break" else commit(tmp_path, breakage("pay"))
    homes = ["pay", "billing", "src/pay"] if how == "twice" else ["pay", "src/pay"]
    for old, new in pairwise(homes):
        (tmp_path / old).rename(tmp_path / new)
        if how == "staged":
            git(tmp_path, "add", "-A")
        elif how != "unstaged":
            commit(tmp_path, {})
    broke = broke or commit(tmp_path, breakage("src/pay"))
    found = run(tmp_path, "check", "--json").result["diagnostics"]
    assert {one["target"]: one["broken_by"] for one in found if one["severity"] == "warning"} == dict.fromkeys(
        ("take_card", "src/pay/rates/vat.py", "src/pay/fees.py"), broke
    )
    assert fixes(tmp_path) == {
        "Replace take_card with take_payment": True,
        "Replace src/pay/fees.py with src/pay/costs.py": True,
    }


def test_moving_a_package_keeps_the_member_that_its_list_lacks(tmp_path):
    says = LIST.replace("src/", "parts/")
    files = {"pot/AGENTS.md": says} | {path.replace("src/", "pot/parts/"): text for path, text in CODE.items()}
    commit(tmp_path, files)
    added = commit(tmp_path, {"pot/parts/wheel.py": body("wheel")})
    (tmp_path / "pot").rename(tmp_path / "jug")
    commit(tmp_path, {})
    found = run(tmp_path, "check", "--json").result["diagnostics"]
    assert {one["target"]: one["broken_by"] for one in found if one["code"] == "DM007"} == {"jug/parts/wheel.py": added}


def test_a_line_is_no_newer_for_coming_from_another_contract(tmp_path):
    files = {**CODE, "CLAUDE.md": LIST}
    commit(tmp_path, files)
    commit(tmp_path, moved(files, "src/glaze.py", "src/coat.py"))
    commit(tmp_path, {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": LIST})
    assert fixes(tmp_path) == {"Replace src/glaze.py with src/coat.py": True}


def test_a_name_under_a_heading_that_gives_its_folder_stays_a_bare_name(tmp_path):
    contract = "### Commands (`app/cmd/`)\n- `root.py` - the root\n- `old_sync.py` - syncing\n"
    code = "def sync():\n    return 1\n"
    commit(tmp_path, {"AGENTS.md": contract, "app/cmd/root.py": "", "app/cmd/old_sync.py": code, "lib/sync.py": ""})
    commit(tmp_path, {"app/cmd/old_sync.py": None, "app/cmd/sync.py": code})
    run(tmp_path, "apply", "AGENTS.md", "--yes")
    assert (tmp_path / "AGENTS.md").read_text() == contract.replace("old_sync", "sync")


@pytest.mark.parametrize(
    ("with_it", "later", "is_sure"),
    [
        ({"src/oven.py": body("oven")}, {}, False),
        ({}, {"src/_kiln.py": body("oven")}, False),
        ({}, {"src/oven.py": body("oven")}, True),
        ({"src/oven.txt": "Hot.\n"}, {}, True),
    ],
)
def test_an_entry_may_live_on_in_a_file_that_came_as_its_own_went(tmp_path, with_it, later, is_sure):
    commit(tmp_path, {**CODE, "AGENTS.md": LIST})
    commit(tmp_path, {"src/kiln.py": None, **with_it})
    commit(tmp_path, later)
    assert fixes(tmp_path) == {"Remove the entry for src/kiln.py, which does not exist": is_sure}


@pytest.mark.parametrize("was_there", [True, False])
def test_a_link_is_one_step_off_only_if_it_never_led_anywhere(tmp_path, was_there):
    files = {"a/b/AGENTS.md": "See [the guide](../guide.md).\n", "guide.md": "All of it.\n"}
    commit(tmp_path, files | ({"a/guide.md": "Only a.\n"} if was_there else {}))
    commit(tmp_path, {"a/guide.md": None} if was_there else {})
    assert fixes(tmp_path).get("Replace a/guide.md with guide.md") is (None if was_there else True)


def test_a_link_is_not_pointed_at_its_own_file(tmp_path):
    commit(tmp_path, {"src/AGENTS.md": "Up to [the root](../AGENTS.md).\n", **CODE})
    assert not any(text.startswith("Replace") for text in fixes(tmp_path))


def test_a_cited_line_that_has_slid_leaves_its_path_alone(tmp_path):
    commit(tmp_path, {**CODE, "AGENTS.md": "The heat is set at `kiln.py:5`.\n"})
    commit(tmp_path, {"src/kiln.py": "\n\n" + body("kiln")})
    assert [one["code"] for one in run(tmp_path, "check", "--json").result["diagnostics"]] == ["ACC070"]
    assert fixes(tmp_path) == {}


@pytest.mark.parametrize(
    ("line", "is_sure"),
    [
        ("- `most_pots` (default: `3`): how many are fired\n", True),
        ("- `most_pots` (default: `3`): so 3 are fired\n", False),
        ("Ids are always UUID v4.\n", False),
    ],
)
def test_a_value_is_sure_only_as_a_default_that_its_line_gives_once(tmp_path, line, is_sure):
    files = {"kiln.py": "def fire(most_pots=5): ...\n", "package.json": '{"dependencies": {"uuid": "^13.0.0"}}'}
    commit(tmp_path, {**files, "AGENTS.md": line})
    assert list(fixes(tmp_path).values()) == [is_sure]


@pytest.mark.parametrize(
    ("remark", "other", "is_sure"),
    [
        (" — the commands that we invoke", {"back/package.json": '{"name": "back"}'}, False),
        (" — changes our state", {"back/b.ts": "import '../front/a';\n"}, False),
        ("", {"back/package.json": '{"name": "back"}'}, True),
        (" — stores the pots", {}, True),
    ],
)
def test_an_explained_dependency_may_never_have_meant_an_import(tmp_path, remark, other, is_sure):
    contract = f"# Front\n\n## Dependencies\n\n- `back/`{remark}\n"
    commit(tmp_path, {"front/AGENTS.md": contract, "front/a.ts": "", "back/b.ts": "", **other})
    assert fixes(tmp_path) == {"Remove the dependency of front on back": is_sure}


@pytest.mark.parametrize(
    ("text", "kept", "is_sure"),
    [
        ("It is fired in `src/kiln.py`.", 12, True),
        ("It is fired in `src/kiln.py`.", 3, False),
        ("- `src/kiln.py:5` fires it.", 12, False),
        ("`glaze_3` is fired in `src/kiln.py`.", 12, False),
        ("It starts at `glaze_3`. It is fired in `src/kiln.py`.", 12, True),
    ],
)
def test_a_move_is_a_guess_if_the_sentence_may_stay_untrue(tmp_path, text, kept, is_sure):
    commit(tmp_path, {**CODE, "AGENTS.md": f"{text}\n"})
    commit(tmp_path, moved(CODE, "src/kiln.py", "src/oven.py"))
    commit(tmp_path, {"src/glaze.py": "", "src/oven.py": "".join(body("kiln").splitlines(True)[:kept])})
    assert fixes(tmp_path)["Replace src/kiln.py with src/oven.py"] is is_sure


@pytest.mark.parametrize(("joiner", "is_advised"), [(" feeds ", True), (" dips. Fire it in ", False)])
def test_check_advises_a_review_just_where_a_fix_is_a_guess(tmp_path, joiner, is_advised):
    entries = "- `src/clay.py` — clay\n- `src/glaze.py` — glazes\n"
    commit(tmp_path, {**CODE, "AGENTS.md": f"{entries}\n`src/glaze.py`{joiner}`src/kiln.py`.\n"})
    commit(tmp_path, moved(CODE, "src/kiln.py", "src/oven.py"))
    commit(tmp_path, {"src/glaze.py": None})
    assert fixes(tmp_path)["Replace src/kiln.py with src/oven.py"] is not is_advised
    assert ("Where no fix is sure" in run(tmp_path, "check").out) is is_advised


def test_a_member_may_not_have_followed_its_renamed_type(tmp_path):
    code = "class KilnConfig:\n    def most_heat(self): ...\n" + body("kiln")
    commit(tmp_path, {"kiln.py": code, "AGENTS.md": "Ask `KilnConfig.most_heat` first.\n"})
    commit(tmp_path, {"kiln.py": code.replace("KilnConfig", "OvenConfig")})
    assert fixes(tmp_path) == {"Replace KilnConfig.most_heat with OvenConfig.most_heat": False}


@pytest.mark.parametrize(
    ("title", "added", "is_sure"),
    [("## 2. Steps", "", True), ("## Steps", "def cool(a, b):\n    return a\n", False), ("## Its 2 steps", "", False)],
)
def test_a_names_entry_may_live_on_or_be_counted(tmp_path, title, added, is_sure):
    kept = "def fire_kiln(): ...\n" + body("kiln")
    contract = f"{title}\n\n- `fire_kiln()`: heats\n- `let_it_cool()`: waits\n"
    commit(tmp_path, {"kiln.py": "def let_it_cool(): ...\n" + kept, "AGENTS.md": contract})
    commit(tmp_path, {"kiln.py": kept + added})
    assert fixes(tmp_path) == {"Remove the entry for let_it_cool, which does not exist": is_sure}


@pytest.mark.parametrize(
    ("agents", "is_written"),
    [
        ("# Kiln\n\nNever rush.\n", True),
        ("# Other\n\nFire slowly.\n\nCool it.\n", False),
        ("Read `CLAUDE.md`.\n", False),
    ],
)
def test_a_contract_is_not_imported_by_a_file_that_says_it_already(tmp_path, agents, is_written):
    commit(tmp_path, {**CODE, "AGENTS.md": agents, "CLAUDE.md": "# Notes\n\nFire slowly.\n\nCool it.\n"})
    run(tmp_path, "apply", "DM008", "--yes")
    assert ("@AGENTS.md" in (tmp_path / "CLAUDE.md").read_text()) is is_written


@pytest.mark.parametrize(
    ("change", "is_sure"),
    [
        ({"src/firing/start.py": body("start")}, False),
        ({"src/clay.py": body("clay") + "class FireBox: ...\n"}, False),
        ({"src.kiln.py": body("start")}, False),
        ({"tools/start.py": body("start")}, True),
    ],
)
def test_a_file_may_have_been_split_or_merged(tmp_path, change, is_sure):
    commit(tmp_path, {**CODE, "src/kiln.py": "class FireBox: ...\n" + body("kiln"), "AGENTS.md": LIST})
    commit(tmp_path, {"src/kiln.py": None, **change})
    assert fixes(tmp_path) == {"Remove the entry for src/kiln.py, which does not exist": is_sure}


@pytest.mark.parametrize(
    "text",
    [
        "Then create these:\n\n- `src/clay.py` for clay\n- `src/kiln.py` for heat\n",
        "- `a.py` - one\n- `kiln.py` - all\n",
    ],
)
def test_a_list_of_what_to_make_or_of_patterns_loses_no_entry_in_bulk(tmp_path, text):
    commit(tmp_path, {**CODE, "AGENTS.md": text})
    commit(tmp_path, {"src/kiln.py": None})
    assert fixes(tmp_path) == {"Remove the entry for src/kiln.py, which does not exist": False}


@pytest.mark.parametrize(
    ("text", "is_sure"),
    [
        ("See [the kiln](src/kiln.py).", True),
        ("Run `python src/kiln.py --hot`.", True),
        ("Run `cp src/kiln.py src/mine.py`.", False),
    ],
)
def test_a_new_path_must_fit_the_rest_of_its_line(tmp_path, text, is_sure):
    commit(tmp_path, {**CODE, "AGENTS.md": f"{text}\n"})
    commit(tmp_path, moved(CODE, "src/kiln.py", "lib/oven.py"))
    assert fixes(tmp_path) == {"Replace src/kiln.py with lib/oven.py": is_sure}


def test_a_name_is_not_surely_renamed_to_a_plain_word(tmp_path):
    commit(tmp_path, {"kiln.py": "def wait_for_heat(): ...\n" + body("kiln"), "AGENTS.md": "Call `wait_for_heat()`.\n"})
    commit(tmp_path, {"kiln.py": "def wait(): ...\n" + body("kiln")})
    assert fixes(tmp_path) == {"Replace wait_for_heat with wait": False}


def test_a_skill_loses_no_entry_in_bulk(tmp_path):
    commit(tmp_path, {**CODE, "AGENTS.md": "# A\n", ".claude/skills/a/SKILL.md": f"---\ndescription: A\n---\n{LIST}"})
    commit(tmp_path, {"src/kiln.py": None})
    assert fixes(tmp_path) == {"Remove the entry for src/kiln.py, which does not exist": False}


def test_a_folder_of_data_may_only_have_left_git(tmp_path):
    commit(tmp_path, {**CODE, "data/a.csv": "1\n", "AGENTS.md": "- `src/` — code\n- `data/` — samples\n"})
    commit(tmp_path, {"data/a.csv": None, ".gitignore": "*.csv\n"})
    assert not any(fixes(tmp_path).values())


@pytest.mark.parametrize(
    ("shown", "mended"),
    [
        ("kiln.py", "oven.py"),
        ("`kiln.py`", "`oven.py`"),
        ("src/kiln.py", "lib/hot/oven.py"),
        ("`src/kiln.py`", "`lib/hot/oven.py`"),
        ("../src/kiln.py", "../lib/hot/oven.py"),
        ("the kiln", "the kiln"),
        ("n.py", "n.py"),
    ],
)
def test_a_link_that_shows_its_path_shows_the_new_one(tmp_path, shown, mended):
    commit(tmp_path, {**CODE, "web/AGENTS.md": f"See [{shown}](../src/kiln.py).\n"})
    commit(tmp_path, moved(CODE, "src/kiln.py", "lib/hot/oven.py"))
    assert run(tmp_path, "apply", "web/AGENTS.md", "--yes").status == 0
    assert (tmp_path / "web/AGENTS.md").read_text() == f"See [{mended}](../lib/hot/oven.py).\n"
