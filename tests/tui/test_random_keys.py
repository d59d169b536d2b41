import random

import pytest

from driftmap.tui.idle import settle
from driftmap.tui.keys import KEYS
from driving import exploring, in_loop

QUITTING = {"q", "ctrl+c", "ctrl+q"}
EVERY_KEY = sorted({name for keys in KEYS.values() for key in keys for name in key.names} - QUITTING)
SIZES = [(1, 1), (10, 3), (30, 8), (80, 24), (200, 60)]


@pytest.mark.parametrize("seed", range(len(SIZES)))
@pytest.mark.usefixtures("clipboard")
@in_loop
async def test_no_key_sequence_breaks_it_even_while_scanning_or_at_tiny_sizes(demo, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    if seed % 2:
        # As in a scan that outlasts the wait: keys reach the panes before their rows do.
        monkeypatch.setattr("driftmap.tui.type_ahead._LEAVING", set(EVERY_KEY))
    # The menu can quit too.
    monkeypatch.setattr("driftmap.tui.app.DriftmapApp.exit", lambda self: None)
    monkeypatch.setenv("VISUAL", "true")
    monkeypatch.chdir(tmp_path)
    chance = random.Random(seed)
    async with exploring(demo, size=SIZES[seed % len(SIZES)], wait=False) as person:
        for _ in range(25):
            # A burst arrives faster than the panes fill.
            for key in chance.choices([*EVERY_KEY, *["escape", "enter"] * 5], k=8):
                person.app.simulate_key(key)
            await person.pilot.pause(0)
            if chance.random() < 0.15:
                await person.pilot.resize_terminal(*chance.choice(SIZES))
        await settle(person.pilot)
        while person.app.screen is not person.explorer:
            await person.press("escape")
        await person.press("escape", "1", "escape")
        await person.go("schema.sql")
        assert person.selection == "src/shop/db/schema.sql"
