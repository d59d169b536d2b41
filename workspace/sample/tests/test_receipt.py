from shop.pay import receipt
from shop.pay.charge import Payment


def test_receipt_shows_the_amount(monkeypatch):
    monkeypatch.setattr(receipt.ledger, "balance", lambda account: 0)
    assert "$12.50" in receipt.receipt("customer-1", Payment("ref", 1250))
