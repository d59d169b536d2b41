import pytest
from random_keys import EVERY_KEY, confine, press_random_keys

from driftmap.workspace.revision_choices import Compared
from driving import in_loop
from support import commit


@pytest.mark.parametrize("seed", range(3))
@in_loop
async def test_no_keys_break_it_while_files_and_head_change_or_at_tiny_sizes(demo, tmp_path, monkeypatch, seed):
    confine(monkeypatch, tmp_path)
    if seed % 2:
        # As in a scan that outlasts the wait: keys reach the panes before their rows do.
        monkeypatch.setattr("driftmap.tui.type_ahead._LEAVING", set(EVERY_KEY))
    start = commit(demo, {})
    done = await press_random_keys(
        demo, seed, 120, monkeypatch, compared=Compared("the start", start) if seed == 2 else None
    )
    # Which actions can run depends on what has arrived by then, so this only shows that the keys got through.
    assert len(done) > 8
