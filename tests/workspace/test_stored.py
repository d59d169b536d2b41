"""Each folder of `tests/stored` holds the files that one release wrote after everything in the demo was dismissed."""

import shutil
from pathlib import Path

import pytest

from driftmap.core.suggestions import suggest
from driftmap.workspace.scan import scan_directory

RELEASES = sorted((Path(__file__).parents[1] / "stored").iterdir())


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_releases_config_and_decisions_keep_their_meaning(demo, release):
    (demo / ".driftmap").mkdir()
    shutil.copy(release / "config.toml", demo / ".driftmap")
    before = scan_directory(demo)
    assert "web/kit" not in before.tree
    assert [rule.reading.sources[0].pattern for rule in before.declared.config_rules] == ["src/shop/admin"]
    offered = {item.id for item in (*before.findings, *suggest(before))}

    shutil.copy(release / "decisions.jsonl", demo / ".driftmap")
    after = scan_directory(demo)
    stored = set(after.decisions.by_id)
    assert len(stored) == len((release / "decisions.jsonl").read_bytes().splitlines())
    assert stored <= offered
    assert stored.isdisjoint(item.id for item in (*after.findings, *suggest(after)))
    # What is left is about lines and files that the release's demo did not have.
    assert {finding.target for finding in after.findings} <= {"lint", "src/shop/schema.sql", "claude"}
