"""Which lines of a contract name something that has changed since a commit."""

import pytest

from driftmap.core.statements.changes import lines_naming_changes
from driftmap.workspace.scan import scan_directory
from support import commit, write

CLAY = "def throw_pot(clay):\n    return clay\n\n\ndef fire_kiln():\n    pass\n"
SAYS = "- `throw_pot()`\n- `fire_kiln()`\n- `src/glaze.py`\n- `src/`\n- `make test`\n"
FILES = {"AGENTS.md": SAYS, "src/clay.py": CLAY, "src/glaze.py": "COAT = 1\n", "Makefile": "test:\n\tpytest\n"}


@pytest.mark.parametrize("save", [commit, write])
@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ({"README.md": "Pots.\n"}, []),
        ({"src/clay.py": "# Pots.\n" + CLAY}, []),
        ({"src/clay.py": CLAY.replace("return clay", "return None")}, [1]),
        ({"src/clay.py": CLAY.replace("fire_kiln", "heat_kiln")}, [2]),
        ({"src/glaze.py": "COAT = 2\n"}, [3]),
        ({"src/glaze.py": None}, [3, 4]),
        ({"src/wheel/spin.py": ""}, [4]),
        ({"Makefile": "test: lint\n\tpytest\nlint:\n\truff\n"}, [5]),
    ],
)
def test_a_line_counts_only_if_the_thing_that_it_names_changed(tmp_path, save, change, lines):
    reviewed = commit(tmp_path, FILES)
    save(tmp_path, change)
    verdicts = scan_directory(tmp_path).verdicts
    assert lines_naming_changes(verdicts.grounds, verdicts.all, reviewed) == lines
