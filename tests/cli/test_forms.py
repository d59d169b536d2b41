"""JSON that is written in pieces."""

import json

from support import run, write


def test_imports_are_written_as_the_json_module_would(tmp_path):
    odd = 'tests/"é\\'
    files = {f"{odd}/a.py": "from . import b", f"{odd}/b.py": "", "c.py": "def f():\n    import d", "d.py": ""}
    outcome = run(write(tmp_path, files), "imports", "--json")
    assert outcome.out == json.dumps(json.loads(outcome.out), sort_keys=True) + "\n"
    assert outcome.result["imports"] == [
        {"from": "c.py", "to": "d.py", "line": 2, "kind": "deferred", "test": False},
        {"from": f"{odd}/a.py", "to": f"{odd}/b.py", "line": 1, "kind": "runtime", "test": True},
    ]
    assert run(tmp_path, "imports", "--json", "d.py").result == {"imports": []}
