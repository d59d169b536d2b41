"""The paths and names that are wrong on the evidence of the files alone."""

import pytest

from support import snapshot_of

FILES = {
    "src/clay.py": "class Wheel:\n    def spin(self):\n        pass\n",
    "src/kiln/heat.py": "DEGREES = 1200\n",
    "lib/glaze.py": "COATS = 2\n",
    "docs/guide.md": "# Guide\n\n## Firing & cooling\n\n## Notes\n\n## Notes\n\n<a id='older'></a>\n",
}


def faults(text, at="AGENTS.md"):
    findings = snapshot_of({**FILES, at: text}).findings
    return [finding.target for finding in findings if finding.severity != "info"]


@pytest.mark.parametrize("anchor", ["guide", "firing--cooling", "Firing-Cooling", "notes-1", "older", "L3"])
def test_a_link_to_a_heading_or_line_that_exists_holds(anchor):
    assert faults(f"See [the guide](docs/guide.md#{anchor}).\n") == []


@pytest.mark.parametrize(
    "text", ["See [it](docs/guide.md#glazing).", "See [it](src/clay.py#L40).", "See `src/clay.py:40`."]
)
def test_a_missing_heading_or_a_line_past_the_end_is_broken(text):
    [judgement] = snapshot_of({**FILES, "AGENTS.md": text}).verdicts.all
    assert judgement.verdict == "broken"


@pytest.mark.parametrize("top", ["pots/", ".", ""])
@pytest.mark.parametrize(
    "drawing",
    [
        "├── src/\n│   ├── clay.py   # shapes\n│   ├── glaze.py\n│   └── kiln/\n│       └── heat.py\n└── lib/\n",
        "|-- src/\n|   |-- clay.py\n|   |-- glaze.py\n|   `-- kiln/\n|       `-- heat.py\n`-- lib/\n",
        "  src/\n    clay.py\n    glaze.py\n    kiln/\n      heat.py\n  lib/\n",
    ],
)
def test_a_trees_entry_is_placed_by_its_indentation_and_not_by_a_namesake(top, drawing):
    assert faults(f"```\n{top}\n{drawing}```\n") == ["src/glaze.py"]


def test_a_tree_of_some_other_project_is_no_drift():
    assert faults("```\nmy-app/\n├── main.py\n├── views/\n│   └── home.py\n└── setup.cfg\n```\n") == []


@pytest.mark.parametrize(("name", "is_broken"), [("Wheel", False), ("Wheel.spin", False), ("DEGREES", True)])
def test_a_name_after_its_path_needs_no_witness(name, is_broken):
    assert len(faults(f"Start at `src/clay.py::{name}`.\n")) == is_broken


@pytest.mark.parametrize("span", ["`./src/clay.py ./...`", "`src/clay.py lib/`", "`.test.js`", "Next.js"])
def test_a_command_a_product_or_the_ending_of_other_files_is_no_missing_path(span):
    snapshot = snapshot_of({**FILES, "src/clay.test.js": "", "AGENTS.md": f"Use {span} here.\n"})
    assert [found.reason for found in snapshot.verdicts.all if found.verdict != "holds"] == []


def test_a_namesake_outside_a_contracts_directory_does_not_make_a_list_one_of_its_files():
    text, kilns = "Your notes go in:\n\n- `kiln/`\n- `weekly/`\n", {"src/a/kiln/a.md": "", "src/b/kiln/a.md": ""}
    files = {"src/clay.py": "", "lib/glaze.py": "", "lib/AGENTS.md": text, "src/AGENTS.md": text}
    assert [found.target for found in snapshot_of(files | kilns).findings if found.severity != "info"] == ["src/weekly"]


def test_a_way_to_import_a_package_holds_only_if_its_manifest_exports_it():
    manifest = '{"name": "kiln", "exports": {".": "./dist/a.js", "./heat/high": "./dist/b.js"}}'
    files = {"package.json": manifest, "AGENTS.md": "Import `kiln/heat/high` or `kiln/heat/low`.\n"}
    assert [one.verdict for one in snapshot_of(files).verdicts.all] == ["holds", "doubtful"]
