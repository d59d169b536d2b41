"""What agents load, and the contracts that they miss, in the explorer."""

from driftmap.core.fixes.suggestions.queue import QUEUE_LIMIT
from driving import exploring, in_loop
from support import write


@in_loop
async def test_the_contract_tab_shows_what_each_agent_loads_for_the_selection(demo):
    async with exploring(demo) as person:
        await person.go("web/storefront")
        await person.press("8")
        contracts = person.rows("contract")
        await person.choose("agent loads")
        await person.press("enter")
        await person.until(lambda: "Missed" in person.rows("contract"))
        summary, *rows = person.rows("contract")
        assert summary.startswith("Claude Code")
        assert "2 files" in person.detail and "misses 1 contract" in person.detail
        assert "web/storefront/CLAUDE.md is read in its place" in rows[-1]
        await person.press("enter")
        await person.type("codex")
        await person.go("src/shop/pay")
        assert person.rows("contract")[0].startswith("Codex")
        assert "starts in src/shop/pay" in person.rows("contract")[-1]
        await person.go("web/storefront")
        await person.press("8", "enter", "enter")
        assert person.rows("contract") == contracts


@in_loop
async def test_one_key_makes_every_contract_load_however_many_there_are(tmp_path):
    names = [f"p{number}" for number in range(QUEUE_LIMIT + 5)]
    write(tmp_path, {"CLAUDE.md": "Be brief.", **{f"{name}/AGENTS.md": "Be exact." for name in names}})
    write(tmp_path, {f"{name}/main.py": "" for name in names})
    async with exploring(tmp_path) as person:
        await person.press("4", "A")
        assert len(person.explorer.triage.staged) == len(names)
        await person.press("u", "4", "a")
        assert len(person.explorer.triage.staged) == 1
        await person.press("u", "5", "A", "w", "w")
        await person.until(lambda: not person.explorer.view.snapshot.findings)
    assert {(tmp_path / name / "CLAUDE.md").read_text() for name in names} == {"@AGENTS.md\n"}
