import pytest

from driftmap.core.errors import DriftmapError
from driftmap.tui.content.names import arrow
from driftmap.tui.keymap import own_table
from driftmap.workspace.user_config import read_preferences
from driving import exploring, in_loop
from support import commit, write

FILES = {
    "pay/AGENTS.md": "## Dependencies\n\n- gone/\n",
    "pay/a.py": "import db.a\n",
    "ui/AGENTS.md": "# UI\n",
    "ui/a.py": "import db.a\n",
    "db/AGENTS.md": "## Dependencies\n\n- ui/\n- lost/\n",
    "db/a.py": "",
}


@pytest.fixture
def shop(tmp_path):
    for n in range(3):
        commit(tmp_path, FILES | {"ui/n.py": f"n = {n}\n"}, author="Ada")
    return tmp_path


@in_loop
async def test_the_optional_are_folded_uncounted_and_found_by_kind(shop):
    async with exploring(shop) as person:
        await person.press("5")
        assert "4 to triage" in person.drawn("Header")
        assert person.rows("queue")[-1].startswith("▸ Optional") and "ui/AGENTS.md" not in person.rows("queue")
        await person.press("slash")
        await person.type("unknown-owner")
        assert person.explorer.pane.row.item.kind == "unknown-owner"
        await person.press("escape", "end", "enter", "j", "A")
        assert [one.kind for one in person.explorer.triage.staged.values()] == ["missing-dependency"]


@in_loop
async def test_one_key_stages_all_fixes_and_a_hasty_key_writes_nothing(shop):
    async with exploring(shop) as person:
        await person.press("F")
        await person.burst("w", "w")
        assert "Nothing was written" in person.told[-1] and "gone/" in (shop / "pay/AGENTS.md").read_text()
        assert person.app.screen.rows.page.title == "Review 4 edits to 2 files"
        assert "-- gone/" in person.detail and "-- lost/" in person.detail
        await person.press("w")
        assert [finding for finding in person.explorer.view.snapshot.findings if finding.severity != "info"] == []
        assert (shop / "ui/AGENTS.md").read_text() == "# UI\n"


@in_loop
async def test_the_tree_opens_on_the_main_code_and_the_overview_on_what_is_broken(shop):
    write(shop, {f"src/app/m{n}.py": "" for n in range(9)} | {"docs/site/package.json": "{}", "tests/test_a.py": ""})
    async with exploring(shop, size=(80, 24)) as person:
        keys = [row.key for row in person.explorer.boundaries.rows]
        assert keys[1:3] == ["src/app", "db"] and "tests/test_a.py" not in keys
        assert person.detail.index("Broken") < person.detail.index("Parts") < person.detail.index("Hottest")


def test_long_names_lose_their_shared_start():
    ends = arrow("crates/acme_shop_checkout", "crates/acme_shop_payment_contracts")
    assert "".join(text for text, _ in ends) == "…checkout → …payment_contracts"


@in_loop
async def test_keys_are_remapped_everywhere_and_the_theme_is_kept(shop, user_config):
    rest = '  # Mine.\r\n[keys.queue]\r\na = "y, F2"\r\n[keys.explorer]\r\nw = "!"\r\n'
    user_config.write_bytes(f"\ufefftheme = 'Dark'{rest}".encode())
    async with exploring(shop, preferences=read_preferences()) as person:
        await person.press("5", "a")
        assert not person.explorer.triage.staged
        assert "y accept" in person.drawn("KeyBar") and "write" not in person.drawn("KeyBar")
        await person.press("f2")
        assert "! write" in person.drawn("KeyBar")
        await person.press("ctrl+t", "exclamation_mark")
        assert type(person.app.screen).__name__ == "Review"
    assert user_config.read_bytes() == f'\ufefftheme = "light"{rest}'.encode()


@in_loop
async def test_a_theme_that_cannot_be_saved_still_changes_and_the_person_is_told(shop, user_config):
    user_config.write_text('theme = "dark"')
    user_config.chmod(0o400)
    async with exploring(shop, preferences=read_preferences()) as person:
        await person.press("ctrl+t")
        assert person.app.theme == "light"
        assert f"is not saved in {user_config}" in person.told[-1] and "read-only" in person.told[-1]
    assert user_config.read_text() == 'theme = "dark"'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("theme = ", "cannot be read"),
        ("colour = 1", "only `theme`, `keys` and `review`"),
        ('[keys]\na = "b"', "should read like"),
        ('[keys.qeue]\na = "b"', "is none of"),
        ('[keys.queue]\nz = "b"', "has no key z"),
        ('[keys.queue]\na = "z"\nx = "z"', "would do two things"),
        ('[keys.queue]\na = "control-x"', "is no key"),
    ],
)
def test_a_faulty_config_is_explained(user_config, text, said):
    user_config.write_text(text)
    with pytest.raises(DriftmapError, match=said):
        own_table(read_preferences().keys)


@in_loop
async def test_a_queue_with_no_fix_left_says_that_problems_remain(tmp_path):
    files = {"AGENTS.md": "Start at `a.py::gone` and read on.\n", "a.py": ""}
    async with exploring(write(tmp_path, files)) as person:
        await person.press("5")
        assert person.rows("queue")[0] == "1 with no fix v asks a model"
