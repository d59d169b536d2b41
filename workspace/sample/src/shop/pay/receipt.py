"""The text of a receipt."""

from ..db import ledger
from ..ui import money
from .charge import Payment


def receipt(customer: str, payment: Payment) -> str:
    balance = money.format_cents(ledger.balance(customer))
    return f"Paid {money.format_cents(payment.cents)}. Balance {balance}."
