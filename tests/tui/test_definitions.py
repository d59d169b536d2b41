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
