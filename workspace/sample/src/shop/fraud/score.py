from ..db import orders

HOLD_ABOVE = 70


def score(customer: str) -> int:
    return min(100, 20 * sum(order[1] == customer for order in orders.recent()))
