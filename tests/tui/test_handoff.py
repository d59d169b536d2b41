import sys

from driftmap.workspace.tokens import count_tokens
from driving import exploring, in_loop
from support import write


@in_loop
async def test_a_slice_is_copied_within_its_budget(demo, clipboard):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("7", "enter")
        await person.type("retry a refund")
        await person.press(*["minus"] * 4, "y")
        tokens = count_tokens(clipboard[0])
        assert 800 < tokens <= 1000
        assert "retry a refund" in clipboard[0]
        assert "Must not depend on `src/shop/ui/`" in clipboard[0]
        assert person.told[-1] == f"Copied the slice ({tokens:,} tokens) to the system clipboard. s saves it to a file."


@in_loop
async def test_items_are_pinned_and_excluded_and_a_tiny_budget_is_explained(demo, clipboard):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("7", "slash")
        await person.type("gateway.py")
        await person.press("p")
        assert "pinned full" in person.explorer.pane.row.text
        await person.press("x", "y", "escape")
        assert "ENDPOINT" not in clipboard[0]
        await person.choose("type a budget")
        await person.type("10")
        assert "smallest budget" in " ".join(person.drawn("#slice").split())


@in_loop
async def test_a_definition_in_the_slice_is_pinned_and_excluded(tmp_path, clipboard):
    bodies = (f"def step_{n}(order):\n    return order.total + {n}\n\n\n" for n in range(1500))
    (tmp_path / "steps.py").write_text("".join(bodies))
    async with exploring(tmp_path) as person:
        await person.press("7", "enter")
        await person.type("fix step_700")
        await person.press("slash")
        await person.type("step_700")
        await person.press("j", "p", "y")
        assert person.explorer.pane.row.item == "steps.py::step_700"
        assert "pinned whole" in person.explorer.pane.row.text
        await person.press("x", "y")
        assert ["order.total + 700" in text for text in clipboard] == [True, False]


@in_loop
async def test_with_no_clipboard_it_says_so_and_saves_to_a_new_file_only(demo, tmp_path, failing_clipboard):
    async with exploring(demo) as person:
        await person.press("7", "y")
        assert "xclip failed" in person.told[-1] and "(OSC 52), which may ignore it" in person.told[-1]
        assert "s saves it" in person.told[-1]
        for expected in ("Saved the slice", "exists already"):
            await person.press("s")
            await person.type(str(tmp_path / "out.md"))
            assert expected in person.told[-1]
        assert (tmp_path / "out.md").read_text() == person.app.clipboard


@in_loop
async def test_the_review_copies_the_text_and_the_diff(demo, clipboard):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("5", "a", "w", "y", "Y")
    assert clipboard[0].strip() == "- `src/shop/log/`"
    assert clipboard[1].startswith("--- a/src/shop/pay/AGENTS.md\n")


@in_loop
async def test_the_editor_opens_at_the_line_and_its_edit_shows(demo, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys\nrows = open(sys.argv[2]).readlines()\ndel rows[int(sys.argv[1]) - 1]\n"
        "open(sys.argv[2], 'w').writelines(rows)\n"
    )
    monkeypatch.delenv("VISUAL", raising=False)
    async with exploring(demo) as person:
        await person.go("pay")
        for setting, message in (("", "Set $EDITOR"), ("no-such-editor", "did not start")):
            monkeypatch.setenv("EDITOR", setting)
            await person.press("4", "e")
            assert message in person.told[-1]
        monkeypatch.setenv("EDITOR", f"{sys.executable} {editor}")
        await person.press("e")
        assert not any("banned" in row for row in person.rows("drift"))


@in_loop
async def test_the_tests_of_a_definition_are_copied_as_a_command(demo, clipboard):
    async with exploring(demo) as person:
        await person.go("cart.py::Cart")
        await person.press("6", "down", "y")
        assert clipboard == ["pytest tests/test_cart.py"]


@in_loop
async def test_only_the_nearest_tests_are_copied(demo, clipboard):
    write(demo, {"tests/test_far.py": "import shop.checkout.cart\n\ndef test_it(): ...\n"})
    async with exploring(demo) as person:
        await person.go("cart.py::Cart")
        await person.press("6", "down")
        assert "pytest tests/test_cart.py tests/test_far.py" in person.detail
        await person.press("y")
        assert clipboard == ["pytest tests/test_cart.py"]
