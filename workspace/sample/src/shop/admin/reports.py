from ..db import ledger, orders
from ..fraud.score import HOLD_ABOVE, score
from ..ui.money import format_cents


def daily_sales() -> str:
    return format_cents(ledger.balance("sales"))


def held_orders() -> list[tuple]:
    return [order for order in orders.recent() if score(order[1]) > HOLD_ABOVE]
