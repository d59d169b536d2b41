"""Listing, confirming and drafting rules in the explorer."""

from driving import exploring, in_loop
from support import run, write

FILES = {
    "AGENTS.md": "# Shop\n\nHandlers must not import `db/`.\n\nNo circular imports.\n",
    "handlers/[id].ts": "import '../db/rows';\nimport '../jobs/sync';\n",
    "jobs/sync.ts": "import '../db/rows';\nimport '../db/rows';\n",
    "db/rows.ts": "import '../jobs/sync';\n",
}


def readings(root):
    return [(rule["status"], rule["reading"]) for rule in run(root, "rules", "--json").result["rules"] if rule["kind"]]


@in_loop
async def test_the_list_shows_each_rule_and_one_key_confirms_it(tmp_path):
    async with exploring(write(tmp_path, FILES)) as person:
        await person.press("L")
        assert "handlers must not import db" in person.drawn("RowList") and "No circular" in person.drawn("RowList")
        assert "Handlers must not import `db/`." in person.detail and "handlers/[id].ts" in person.detail
        await person.press("a")
        await person.until(lambda: "Broken" in person.drawn("RowList"))
        await person.press("u")
        await person.until(lambda: "Unconfirmed" in person.drawn("RowList"))
        assert not (tmp_path / ".driftmap").exists()


@in_loop
async def test_a_subject_can_be_chosen_from_the_drift_panel(tmp_path):
    async with exploring(write(tmp_path, FILES)) as person:
        await person.press("4")
        assert (
            person.rows("drift")[:2] == ["Rules to confirm 1", "? handlers → db unconfirmed"]
            and "a confirms" in person.detail
        )
        await person.choose("subject")
        await person.press("down", "enter")
        assert readings(tmp_path) == [("broken", "the repository must not import db")]


@in_loop
async def test_a_ban_and_the_layers_are_drafted_and_written_only_after_review(tmp_path):
    async with exploring(write(tmp_path, FILES | {"AGENTS.md": "# Shop\n"})) as person:
        await person.go("db")
        await person.press("2", "b")
        assert "db must not import jobs" in person.told[-1] and not (tmp_path / ".driftmap").exists()
        await person.press("u", "1", "backspace", "m", "L", "w")
        assert "no layer may import one above it: handlers › jobs › db" in person.detail
        assert "Accept today's 1 import" in person.detail and "import '../jobs/sync'" in person.detail
        assert not {"{", "[", "="} & set(person.detail)
        await person.press("w")
        assert person.app.screen is person.explorer
        assert readings(tmp_path) == [("broken", "no layer may import one above it: handlers > jobs > db")]
        assert run(tmp_path, "check", "--strict").status == 0
