import pytest
from rich.cells import cell_len

from driftmap.cli.launch import theme_option
from driftmap.core.legend import MARKS
from driftmap.core.questions.go_to import best_paths
from driftmap.themes.palettes import PALETTES
from driftmap.tui.app import DriftmapApp
from driftmap.tui.idle import settle
from driftmap.tui.widgets.paint import justify
from driving import exploring, in_loop


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4 for channel in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
def test_every_kind_of_fact_is_legible_on_every_background(palette):
    for name in (*MARKS, "text", "muted", "accent"):
        for background in (palette.background, palette.panel, palette.cursor):
            darker, lighter = sorted((luminance(palette.styles[name].color.name), luminance(background)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (name, background)


def test_the_theme_option_offers_every_palette():
    [option] = theme_option(lambda: None).__click_params__
    assert list(option.type.choices) == list(PALETTES)


@pytest.mark.parametrize("width", range(24, 70, 5))
def test_a_long_row_keeps_its_glyph_its_files_name_and_its_count(width):
    line = justify(
        (("■ ", ""), ("packages/日本語/source/deeply/nested/api.ts", "")), (("declared", ""), (" 14", "")), width
    )
    text = "".join(text for text, _ in line)
    assert cell_len(text) == width
    assert text.startswith("■ ") and "api.ts" in text and text.endswith(" 14")


def test_go_to_prefers_whole_names_then_short_paths():
    candidates = ["docs/dashboard", "src/db_old", "a/b/c/db", "src/db", "src/ui"]
    assert best_paths(candidates, "DB") == ["src/db", "a/b/c/db", "src/db_old", "docs/dashboard"]
    assert best_paths(["app/[id]/page.tsx", "app/id"], "[id]^-\\") == []
    assert best_paths(["app/[id]/page.tsx", "app/id"], "[id]") == ["app/[id]/page.tsx"]


@in_loop
async def test_without_colour_the_cursor_and_provenance_still_show(demo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("2")
        assert person.drawn("#depends").splitlines()[0].split()[:3] == ["▌✗", "src/shop/ui", "banned"]


@pytest.mark.parametrize("size", [(80, 24), (140, 36)], ids=["narrow", "wide"])
def test_the_layout(snap_compare, demo, size):
    async def browse(pilot):
        for key in ["1", "g", *"pay", "enter", "4"]:
            await settle(pilot)
            await pilot.press(key)
        await settle(pilot)

    assert snap_compare(DriftmapApp(demo, watch=False), terminal_size=size, run_before=browse)
