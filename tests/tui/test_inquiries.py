from driving import exploring, in_loop

LEDGER = "docs/decisions/0003-append-only-ledger.md"
CITED = ("[CODE:src/shop/pay/AGENTS.md:4]", "[CODE:src/shop/pay/gateway.py:11]")


@in_loop
async def test_notes_and_deliverables_are_edges_in_the_same_panes(demo):
    async with exploring(demo) as person:
        await person.go("db/ledger.py")
        assert f"■ {LEDGER} grounded in" in person.rows("used")
        await person.press("6")
        assert f"▲ {LEDGER} breaks" in person.rows("impact")
        await person.go("monthly-close")
        assert person.rows("depends").count("■ execution/ledger-export needs") == 2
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
