from stub_model import Response, point, says, stub_model

from driving import exploring, in_loop

LEDGER = "docs/decisions/0003-append-only-ledger.md"
CITED = ("[CODE:src/shop/pay/AGENTS.md:4]", "[CODE:src/shop/pay/gateway.py:11]")


@in_loop
async def test_notes_and_deliverables_are_edges_in_the_same_panes(demo):
    async with exploring(demo) as person:
        await person.go("db/ledger.py")
        assert f"□ {LEDGER} declared grounded in" in person.rows("used")
        await person.press("6")
        assert f"▲ {LEDGER} breaks" in person.rows("impact")
        await person.go("monthly-close")
        assert person.rows("depends").count("□ execution/ledger-export declared needs") == 2
        await person.press("2", "end")
        assert "The month's statement has arrived" in person.detail
        await person.press("enter")
        assert person.selection == "execution/monthly-close"


@in_loop
async def test_a_claim_shows_its_grounds_and_leads_to_its_note(demo):
    async with exploring(demo) as person:
        await person.press("C")
        await person.type("never update a ledger row")
        assert "grounded in src/shop/db/ledger.py" in person.detail
        assert "No evidence" in person.detail
        await person.press("enter")
        assert person.selection == LEDGER


@in_loop
async def test_a_second_opinion_is_sent_only_when_confirmed_and_can_never_write(demo, monkeypatch):
    before = (demo / "src/shop/pay/AGENTS.md").read_bytes()
    with stub_model() as model:
        async with exploring(demo) as person:
            await person.go("pay")
            await person.press("v")
            assert "DRIFTMAP_BASE_URL" in person.told[-1]
            monkeypatch.setenv("DRIFTMAP_BASE_URL", model.url)
            monkeypatch.setenv("DRIFTMAP_MODEL", "tiny[/x]")
            await person.press("v", "escape")
            assert model.requests == []

            model.script += [
                says(point("A key is sent", *CITED)),
                says(point("A retry makes a new key", *CITED), point("Uncited")),
                says(point("The key is not stable", *CITED, paste="Keys are made for each call.")),
            ]
            await person.press("v", "y", "5", "home")
            assert person.rows("queue")[0] == "tiny[/x] on src/shop/pay"
            assert "A key is sent" in person.detail
            assert "A retry makes a new key" in person.detail
            assert "dropped 1 point" in person.detail
            await person.press("j")
            assert "Paste-ready only" in person.detail
            await person.press("a")
            assert "by hand" in person.told[-1] and "Staged" not in person.told[-1]
            assert person.explorer.pane.row.text.endswith("by hand") and not person.explorer.triage.staged

            model.script += [says(point("Still fine", *CITED)), Response({}, 429)]
            await person.press("escape", "1", "v", "y")
            assert "stopped at the challenger" in person.told[-1]
            await person.press("5", "home")
            assert "Still fine" in person.detail
    assert (demo / "src/shop/pay/AGENTS.md").read_bytes() == before
