"""What history shows of the names, paths and lists that a contract gets wrong."""

import pytest

from driftmap.workspace.history import GitHistory
from support import commit, git, run, write

CLAY = "def throw_pot(clay):\n    return clay\n\n\ndef fire_kiln():\n    pass\n"
RENAMED = CLAY.replace("throw_pot", "shape_pot")
REMOVED = "def fire_kiln():\n    pass\n"
GLAZE = "".join(f"COAT_{number} = {number}\n" for number in range(20))
SAYS = "Shape with `throw_pot()`. The recipes are in `src/glaze.py`.\n"
FILES = {"AGENTS.md": SAYS, "src/clay.py": CLAY, "src/glaze.py": GLAZE}
MENDS = ("ACC070", "DM004", "DM007")


def drift(root, *options):
    """The errors and warnings, and the notes that have a commit, by their targets."""
    found = run(root, "check", "--json", *options).result["diagnostics"]
    return {finding["target"]: finding for finding in found if finding["severity"] != "info" or finding["broken_by"]}


def story(root, *options):
    """Each finding's target, with the commit that broke it and where it went."""
    return {target: (found["broken_by"], found["moved_to"]) for target, found in drift(root, *options).items()}


def mend(root):
    ids = [
        found["id"]
        for found in run(root, "discover", "--all", "--json").result["suggestions"]
        if found["code"] in MENDS
    ]
    assert run(root, "apply", "--yes", *ids).status == 0
    return (root / "AGENTS.md").read_bytes().decode()


@pytest.fixture
def root(tmp_path):
    commit(tmp_path / "pots", FILES)
    return tmp_path / "pots"


@pytest.mark.parametrize(
    ("sentence", "is_drift"),
    [
        ("Shape with `throw_pot()`.", True),
        ("Use a helper, e.g. `throw_pot()`.", True),
        ("Avoid `throw_pot()`.", False),
        ("Never call `throw_pot()`.", False),
        ("`throw_pot()` was removed.", False),
        ("Call `fire_kiln()` instead of `throw_pot()`.", False),
        ("Shape with `spin_wheel()`.", False),
    ],
)
def test_a_name_that_is_gone_is_drift_unless_the_sentence_or_history_excuses_it(tmp_path, sentence, is_drift):
    commit(tmp_path, {"AGENTS.md": f"{sentence}\n", "src/clay.py": CLAY})
    broke = commit(tmp_path, {"src/clay.py": REMOVED})
    commit(tmp_path, {})
    assert story(tmp_path) == ({"throw_pot": (broke, None)} if is_drift else {})


@pytest.mark.parametrize(
    ("left", "is_alive"),
    [
        ({"src/notes.py": "# Once throw_pot.\n"}, False),
        ({"src/notes.py": '"""Once throw_pot."""\n'}, False),
        ({"web/notes.ts": "/* throw_pot */ export const url = 'http://x'; // throw_pot\n"}, False),
        ({"docs/old.md": "`throw_pot`\n", "CHANGELOG": "throw_pot\n", "uv.lock": "throw_pot\n"}, False),
        ({"src/other.py": "def rethrow_pots():\n    pass\n"}, False),
        ({"src/other.py": "HOOKS = ['# throw_pot']\n"}, False),
        ({"web/wheel.ts": "export function throw_pot() {}\n"}, True),
    ],
)
def test_only_code_keeps_a_name_alive(root, left, is_alive):
    commit(root, {"src/clay.py": REMOVED, **left})
    assert list(drift(root)) == ([] if is_alive else ["throw_pot"])


def test_a_name_is_not_kept_alive_by_its_own_dismissal_or_by_another_contract(root):
    commit(root, {"src/clay.py": REMOVED})
    run(root, "dismiss", "--findings")
    commit(root, {".cursorrules": "Use `throw_pot()`.\n"})
    verdicts = {
        (found["path"], found["text"]): found for found in run(root, "statements", "--json").result["statements"]
    }
    assert (
        verdicts["AGENTS.md", "throw_pot()"]["verdict"]
        == verdicts[".cursorrules", "throw_pot()"]["verdict"]
        == "broken"
    )


def test_a_librarys_name_that_the_code_stopped_using_has_no_witness(tmp_path):
    using = "import itertools\n\npairs = itertools.zip_longest([], [])\n"
    commit(tmp_path, {"AGENTS.md": "Pair with `zip_longest()`.\n", "src/clay.py": using})
    commit(tmp_path, {"src/clay.py": REMOVED})
    assert drift(tmp_path) == {}


def test_a_line_that_was_reworded_after_the_break_is_witnessed_by_its_first_mention(root):
    broke = commit(root, {"src/clay.py": RENAMED})
    commit(root, {"AGENTS.md": None, "CLAUDE.md": "# Pots\n\n- `throw_pot()` gives the shape.\n"})
    assert story(root) == {"throw_pot": (broke, "shape_pot")}


def test_a_name_that_was_gone_before_any_contract_spoke_of_it_has_no_witness(tmp_path):
    commit(tmp_path, {"src/clay.py": CLAY})
    commit(tmp_path, {"src/clay.py": REMOVED})
    commit(tmp_path, {"AGENTS.md": "Shape with `throw_pot()`.\n"})
    commit(tmp_path, {})
    assert drift(tmp_path) == {}


def test_a_name_is_followed_into_another_file_to_the_commit_that_ended_it(root):
    commit(root, {"src/clay.py": REMOVED, "src/wheel.py": "def throw_pot(clay):\n    return clay\n"})
    broke = commit(root, {"src/wheel.py": "def shape_pot(clay):\n    return clay\n"})
    assert story(root) == {"throw_pot": (broke, "shape_pot")}


def test_the_last_removal_is_named_however_many_edits_came_after_it(root):
    commit(root, {"src/clay.py": REMOVED})
    commit(root, {"src/clay.py": CLAY})
    broke = commit(root, {"src/clay.py": RENAMED})
    for number in range(10):
        commit(root, {"src/clay.py": f"{RENAMED}HEAT = {number}\n"})
    assert story(root) == {"throw_pot": (broke, "shape_pot")}


def test_a_branch_that_is_older_than_the_sentence_breaks_it_when_it_is_merged(tmp_path):
    commit(tmp_path, {"src/clay.py": CLAY, "src/glaze.py": GLAZE})
    git(tmp_path, "switch", "-c", "older")
    git(tmp_path, "mv", "src/glaze.py", "src/coats.py")
    broke = commit(tmp_path, {"src/clay.py": RENAMED})
    git(tmp_path, "switch", "main")
    commit(tmp_path, {"AGENTS.md": SAYS})
    git(tmp_path, "merge", "older")
    assert story(tmp_path) == {"throw_pot": (broke, "shape_pot"), "src/glaze.py": (broke, "src/coats.py")}


def test_the_base_of_a_change_may_have_gone_on(root):
    git(root, "branch", "work")
    commit(root, {"src/wheel.py": ""})
    git(root, "switch", "work")
    broke = commit(root, {"src/clay.py": RENAMED})
    assert story(root, "--since", "main") == {"throw_pot": (broke, "shape_pot")}


def test_no_new_name_is_guessed_where_more_than_the_name_changed(root):
    broke = commit(root, {"src/clay.py": RENAMED.replace("(clay)", "(clay, speed)")})
    assert story(root) == {"throw_pot": (broke, None)}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_rename_and_two_moves_are_mended_in_place(tmp_path, saved):
    commit(tmp_path, {**FILES, "AGENTS.md": saved(SAYS), "src/clay.py": saved(CLAY)})
    broke = commit(tmp_path, {"src/clay.py": saved(RENAMED), "src/glaze.py": None, "src/coat.py": GLAZE})
    commit(tmp_path, {"src/coat.py": None, "lib/coat.py": GLAZE})
    assert story(tmp_path) == {"throw_pot": (broke, "shape_pot"), "src/glaze.py": (broke, "lib/coat.py")}
    assert mend(tmp_path) == saved("Shape with `shape_pot()`. The recipes are in `lib/coat.py`.\n")
    assert drift(tmp_path) == {}


def test_a_path_that_was_moved_and_then_deleted_has_nowhere_to_go(root):
    broke = commit(root, {"src/glaze.py": None, "src/coat.py": GLAZE})
    commit(root, {"src/coat.py": None})
    assert story(root) == {"src/glaze.py": (broke, None)}
    assert "moved away" in drift(root)["src/glaze.py"]["message"]


@pytest.mark.parametrize("pattern", ["glaze.py", "src/gl*", "/src/glaze.py"])
def test_a_path_that_is_now_ignored_is_no_drift(root, pattern):
    commit(root, {"src/glaze.py": None, ".gitignore": f"{pattern}\n"})
    assert drift(root) == {}


def test_a_folder_that_became_a_link_is_no_drift(root):
    write(root, {"src/clay.py": None, "src/glaze.py": None, "lib/clay.py": CLAY, "lib/glaze.py": GLAZE})
    (root / "src").symlink_to("lib")
    commit(root, {})
    assert drift(root) == {}


def test_a_file_that_the_code_now_writes_as_it_runs_is_no_drift(tmp_path):
    commit(
        tmp_path,
        {
            "AGENTS.md": "Firings are kept in `firings.json`.\n",
            "firings.json": "{}",
            "a.json": "{}",
            "src/clay.py": CLAY,
        },
    )
    commit(tmp_path, {"firings.json": None})
    assert list(drift(tmp_path)) == ["firings.json"]
    commit(tmp_path, {"src/log.py": "LOG = open('firings.json', 'w')\n"})
    assert drift(tmp_path) == {}


def test_uncommitted_work_is_witnessed_by_the_last_commit(root):
    write(root, {"src/clay.py": RENAMED, "src/glaze.py": None, "src/coat.py": GLAZE})
    assert story(root) == {"throw_pot": (None, "shape_pot"), "src/glaze.py": (None, "src/coat.py")}


def test_a_root_below_the_top_of_the_repository_has_its_history(tmp_path):
    commit(tmp_path, {f"pots/{path}": text for path, text in FILES.items()})
    broke = commit(tmp_path, {"pots/src/clay.py": RENAMED, "pots/src/glaze.py": None, "pots/src/coat.py": GLAZE})
    expected = {"throw_pot": (broke, "shape_pot"), "src/glaze.py": (broke, "src/coat.py")}
    assert story(tmp_path, "--root", "pots") == expected


def test_a_clone_of_two_commits_tells_what_the_last_made_untrue_and_no_more(root, tmp_path):
    commit(root, {"src/glaze.py": None})
    broke = commit(root, {"src/clay.py": RENAMED})
    git(tmp_path, "clone", "--depth", "2", root.as_uri(), "ci")
    for clone in (root, tmp_path / "ci"):
        assert story(clone, "--since", "HEAD^") == {"throw_pot": (broke, "shape_pot")}


def test_a_partial_clone_fetches_nothing_and_says_what_lacked_a_witness(root, tmp_path):
    commit(root, {"src/clay.py": RENAMED})
    broke = commit(root, {"src/glaze.py": None})
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", root.as_uri(), "partial")
    clone = tmp_path / "partial"
    before = git(clone, "count-objects", "-v")
    summary = run(clone, "check", "--json").result["summary"]["statements"]
    assert (summary["history"], summary["lacking_witness"]) == ("partial", 1)
    assert story(clone) == {"src/glaze.py": (broke, None)}
    assert git(clone, "count-objects", "-v") == before


def test_a_lost_object_costs_only_its_own_file(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Use `throw_pot()` and `COAT_19`.\n", "src/clay.py": CLAY, "src/glaze.py": GLAZE})
    lost = git(tmp_path, "rev-parse", "HEAD:src/clay.py")
    broke = commit(tmp_path, {"src/clay.py": REMOVED, "src/glaze.py": "COAT = 1\n"})
    (tmp_path / ".git/objects" / lost[:2] / lost[2:]).unlink()
    assert story(tmp_path) == {"COAT_19": (broke, None)}


def test_a_name_may_be_in_what_a_sparse_checkout_leaves_out(root):
    commit(root, {"src/clay.py": REMOVED, "far/wheel.py": CLAY})
    git(root, "sparse-checkout", "set", "src")
    [name] = run(root, "statements", "--kind", "name", "--json").result["statements"]
    assert name["verdict"] == "unchecked" and drift(root) == {}


def test_no_history_is_read_while_every_statement_holds(root, monkeypatch):
    asked = []
    for name in ("edits", "deletions", "differences", "renames", "read"):
        method = getattr(GitHistory, name)
        monkeypatch.setattr(GitHistory, name, lambda *given, n=name, m=method: asked.append(n) or m(*given))
    assert (drift(root), asked) == ({}, [])
    commit(root, {"src/clay.py": RENAMED})
    assert list(drift(root)) == ["throw_pot"] and "differences" in asked


def test_a_skill_is_wrong_only_where_history_shows_it(root):
    skill = "---\nname: pot\ndescription: Make one.\n---\n\n- `src/clay.py`\n- `src/glaze.py`\n- `src/theirs.py`\n"
    commit(root, {"AGENTS.md": "Pots.\n", ".claude/skills/pot/SKILL.md": skill})
    commit(root, {"src/glaze.py": None})
    assert {target: found["path"] for target, found in drift(root).items()} == {
        "src/glaze.py": ".claude/skills/pot/SKILL.md"
    }


STEPS = ("dry", "fire", "glaze", "throw", "wedge")
LISTS = {
    "list": ("# Steps\n\n", "- `steps/{}.py`: a step\n", ""),
    "table": ("| file | job |\n|---|---|\n", "| `steps/{}.py` | a step |\n", ""),
    "tree": ("```\nsteps/\n", "├── {}.py\n", "```\n"),
}


def with_list(root, form, listed=STEPS, existing=STEPS):
    head, entry, foot = LISTS[form]
    steps = {f"steps/{step}.py": f"NAME = '{step}'\n" for step in existing}
    commit(root, {"AGENTS.md": head + "".join(map(entry.format, listed)) + foot, **steps})


@pytest.mark.parametrize("form", LISTS)
def test_a_list_of_a_folder_gains_a_new_member_and_loses_a_dead_one(tmp_path, form):
    with_list(tmp_path, form)
    came = commit(tmp_path, {"steps/pack.py": "BOXES = 2\n"})
    went = commit(tmp_path, {"steps/fire.py": None})
    assert story(tmp_path) == {"steps/pack.py": (came, None), "steps/fire.py": (went, None)}
    mended = mend(tmp_path)
    assert "fire" not in mended and LISTS[form][1].format("pack").partition(".py")[0] in mended
    assert drift(tmp_path) == {}


@pytest.mark.parametrize("older", [("trim",), ("trim", "sand", "sign", "sell")])
def test_what_a_list_left_out_when_it_was_written_is_no_drift(tmp_path, older):
    with_list(tmp_path, "list", existing=STEPS + older)
    commit(tmp_path, {"steps/pack.py": "BOXES = 2\n"})
    is_selection = len(older) > 1
    assert list(drift(tmp_path)) == ([] if is_selection else ["steps/pack.py"])


def test_a_dependency_that_moved_is_worded_as_a_path(tmp_path):
    commit(tmp_path, {"app/AGENTS.md": "## Dependencies\n- glaze/\n", "app/main.py": CLAY, "glaze/coats.py": GLAZE})
    git(tmp_path, "mv", "glaze", "slip")
    commit(tmp_path, {})
    finding = drift(tmp_path)["glaze"]
    assert finding["code"] == "ACC010" and "It moved to slip with " in finding["message"]
