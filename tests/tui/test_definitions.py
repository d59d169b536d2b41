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
        assert [row for row in person.rows("used") if ":" in row] == [
            "■ AGENTS.md:1 holds",
            "● bank.py:1 from reed import grow_reed",
            "● bank.py:3 grow_reed()",
        ]
        await person.press("3", "end", "enter")
        assert person.rows("depends") == ["● grow_reed reed.py line 3"]
        await person.press("backspace", "1", "left", "left")
        assert not [row for row in person.rows("tree") if "wilt" in row]
