import pytest

from driving import exploring, in_loop
from support import write

FILES = {
    "AGENTS.md": "Call `grow_reed()` to start.\n",
    "reed.py": "def grow_reed(): ...\ndef wilt(): ...\n",
    "bank.py": "from reed import grow_reed\ndef spring():\n    grow_reed()\n",
}


@in_loop
async def test_a_definition_fills_the_panes_with_its_uses(tmp_path):
    async with exploring(write(tmp_path, FILES)) as person:
        await person.go("grow_reed")
        assert [row for row in person.rows("tree") if "()" in row] == ["grow_reed()", "wilt()"]
        assert person.rows("used") == ["▸ ● spring() bank.py", "▸ imports (1)", "■ AGENTS.md:1 holds"]
        await person.press("3", "enter")
        assert person.rows("depends") == ["▸ ● grow_reed() reed.py"]
        await person.press("backspace", "1", "left", "left")
        assert not [row for row in person.rows("tree") if "wilt" in row]


@pytest.mark.parametrize(
    ("typed", "found"),
    [("Pump.prime", "pump.ts::Pump.prime"), ("prime", "pump.ts::Pump.prime"), ("drain", "drain.c::drain")],
)
@in_loop
async def test_go_to_finds_a_definition_that_no_keyword_marks(tmp_path, typed, found):
    files = {"pump.ts": "class Pump {\n  prime() {}\n}\nfunction primer() {}\n", "drain.c": "int drain(void) {}\n"}
    async with exploring(write(tmp_path, files)) as person:
        await person.go(typed)
        assert person.explorer.view.key == found


@in_loop
async def test_go_to_opens_the_file_of_a_mention(tmp_path):
    async with exploring(write(tmp_path, FILES | {"ops/run.yaml": "env:\n  TOKEN_TIME: 5\n"})) as person:
        await person.go("token_time")
        assert person.explorer.view.key == "ops/run.yaml"


@in_loop
async def test_go_to_names_each_receiver_and_late_news_of_a_letter_does_not_lose_enter(tmp_path):
    code = "package a\ntype Pump struct{}\ntype Tap struct{}\nfunc (p Pump) Prime() {}\nfunc (t Tap) Prime() {}\n"
    async with exploring(write(tmp_path, {"a.go": code})) as person:
        await person.burst("g", *"Prime")
        picker = person.app.screen
        assert [row.key for row in picker.query_one("RowList").rows] == ["a.go::Pump.Prime", "a.go::Tap.Prime"]
        # The message that tells of this change is handled only after the choice.
        picker.query_one("Input").value = "Tap.Prime"
        picker.action_choose()
        await person.burst()
        assert person.explorer.view.key == "a.go::Tap.Prime"
