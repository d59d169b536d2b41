"""An edit looks as if the file's author wrote it."""

import pytest

from driftmap.core.fixes.edits.planning import plan
from driftmap.core.fixes.suggestions.queue import suggest
from support import snapshot_of

PAY = "src/pay/AGENTS.md"
CODE = {f"src/{name}/x.ts": "export const x = 1;\n" for name in ("db", "log", "ui")} | {
    "src/pay/charge.ts": 'import "../db/x";\nimport "../log/x";\n',
    "src/ui/page.ts": 'import "../db/x";\n',
}
LIST = "## Dependencies\n\n- src/db/\n- src/log/\n"


def edited(contract, more=None):
    snapshot = snapshot_of(CODE | {PAY: contract} | (more or {}))
    [change] = plan(snapshot, [suggestion for suggestion in suggest(snapshot) if suggestion.path == PAY])
    return change.after.decode()


@pytest.mark.parametrize(
    "form",
    [
        "## Dependencies\n\n{}\n",
        "## Dependencies\n\n- {}\n",
        "## Dependencies\n\n- **Internal**: {}.\n- **External**: zod\n",
        "**Depends on:** {}\n",
    ],
)
@pytest.mark.parametrize("names", ["`src/db`, `src/gone`", "`src/db`, `src/ui`", "`src/db`,\n  `src/ui`"])
def test_a_list_with_commas_is_edited_in_place(form, names):
    assert " ".join(edited(form.format(names)).split()) == " ".join(form.format("`src/db`, `src/log`").split())


@pytest.mark.parametrize(
    "footer",
    [
        "---\n\n_Ask in the channel._\n",
        "## See also\n\n- The wiki\n",
        "<!-- BEGIN:tool -->\n# Tool\nText.\n<!-- END:tool -->\n",
        "[wiki]: https://example.invalid\n",
        "_Last updated: in spring_\n",
    ],
)
def test_a_list_starts_above_the_footer(footer):
    body = "# Pay\n\n## Style\n\nBe brief.\n\n"
    assert edited(body + footer) == f"{body}{LIST}\n{footer}"


@pytest.mark.parametrize(
    ("sibling", "added"),
    [
        ("## Depends on\n\n* `../db`\n", "## Depends on\n\n* `../db`\n* `../log`\n"),
        ("**Dependencies:** `src/db/`\n", "**Dependencies:** `src/db/`, `src/log/`\n"),
    ],
)
@pytest.mark.parametrize("above", ["", "Pasted\u2028text.\n\n", "One page.\fAnother.\n\n"])
def test_a_list_starts_in_the_style_of_a_sibling(sibling, added, above):
    assert edited("# Pay\n", {"src/ui/AGENTS.md": f"# UI\n\n{above}{sibling}"}) == f"# Pay\n\n{added}"


def test_a_list_starts_under_its_own_subheading():
    start, rest = "# Pay\n\n## Dependencies\n\n### Internal\n\n", "### External\n\n- zod\n"
    assert edited(start + rest) == f"{start}- src/db/\n- src/log/\n\n{rest}"


def test_a_directory_is_not_listed_with_a_boundary_inside_it():
    more = {"src/db/sql/AGENTS.md": "# SQL\n", "src/db/sql/q.ts": "", "src/pay/query.ts": 'import "../db/sql/q";\n'}
    assert edited("# Pay\n", more) == f"# Pay\n\n{LIST}"


def test_fixes_come_before_what_is_optional():
    found = suggest(snapshot_of(CODE | {PAY: "# Pay\n", "src/ui/AGENTS.md": "## Dependencies\n\n- src/log/\n"}))
    assert [(one.path, one.is_optional) for one in found] == [("src/ui/AGENTS.md", False)] * 2 + [(PAY, True)] * 2


def test_a_list_that_names_a_part_of_a_directory_gains_its_other_parts_and_not_the_directory():
    more = {"src/log/sinks/AGENTS.md": "", "src/log/sinks/file.ts": "", "src/pay/b.ts": 'import "../log/sinks/file";'}
    listed = "## Dependencies\n\n- src/db/\n- src/log/sinks/\n"
    assert edited(listed, more) == listed + "- src/log/x.ts\n"
    more |= {"src/pay/charge.ts": 'import "../db/x";\nimport "../log/levels/x";', "src/log/levels/x.ts": ""}
    assert edited(listed, more) == listed + "- src/log/levels/\n"
