from pathlib import Path

from driftmap.cli import commands
from driftmap.cli.main import COMMANDS, GROUPS
from support import run


def test_each_command_is_in_exactly_one_group():
    modules = {file.stem for file in Path(commands.__file__).parent.glob("*.py")} - {"__init__"}
    assert sorted(COMMANDS) == sorted(modules)


def test_help_lists_each_command_on_one_line_under_its_job(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = run(tmp_path, "--help").out
    assert max(map(len, shown.splitlines())) <= 80
    for job, summaries in GROUPS.items():
        rows = shown.partition(f"\n{job}:\n")[2].partition("\n\n")[0].splitlines()
        assert [tuple(row.split(maxsplit=1)) for row in rows] == list(summaries.items())
