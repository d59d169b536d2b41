import os
import sys
from pathlib import Path

import pytest

from layouts import LAYOUTS, run_commands
from support import impact, snapshot_of, write


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_a_layout_gets_the_commands_that_its_runner_was_seen_to_obey(layout):
    found = impact(snapshot_of(layout.files), [layout.change])
    assert sorted(command.from_root for command in found.commands) == sorted(layout.commands)
    assert sorted(test.path for test in found.runs.without_command) == layout.unrun


@pytest.mark.parametrize("layout", [one for one in LAYOUTS if one.runner in ("pytest", "unittest")], ids=str)
def test_the_commands_run_just_the_listed_tests(layout, tmp_path):
    found = impact(snapshot_of(layout.files), [layout.change])
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    commands = [command.from_root for command in found.commands]
    ran, failures = run_commands(write(tmp_path / "project", layout.files), commands, environment)
    assert (ran, failures) == (set(found.affected_tests) - set(layout.unrun), [])
