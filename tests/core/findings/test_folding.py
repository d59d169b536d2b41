"""Notes that have one cause are listed as one."""

import pytest

from support import commit, run

NESTED = {f"{part}/{name}": text for part in "abc" for name, text in (("AGENTS.md", "Be brief.\n"), ("x.py", ""))}
LISTED = {"AGENTS.md": "".join(f"- `src/{n}.py`\n" for n in "abcd"), **{f"src/{n}.py": "" for n in "abcd"}}


def notes(root, code, *options):
    return [found for found in run(root, "check", "--json", *options).result["diagnostics"] if found["code"] == code]


@pytest.mark.parametrize(
    ("code", "first", "second", "others"),
    [
        ("DM008", NESTED, {"CLAUDE.md": "Be kind.\n"}, "b/AGENTS.md and c/AGENTS.md"),
        ("DM007", LISTED, {f"src/{n}.py": "" for n in "xyz"}, "src/y.py and src/z.py"),
    ],
)
def test_one_note_names_the_others_and_each_keeps_its_id(tmp_path, code, first, second, others):
    commit(tmp_path, first)
    commit(tmp_path, second)
    [folded], each = notes(tmp_path, code), notes(tmp_path, code, "--all")
    assert f"The same goes for {others}" in folded["message"] and len(each) == 3 and each[0]["id"] == folded["id"]
    run(tmp_path, "dismiss", each[1]["id"])
    assert [note["id"] for note in notes(tmp_path, code)] == [each[0]["id"], each[2]["id"]]
