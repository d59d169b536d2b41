from ..log import audit
from ..pay.charge import Payment
from ..pay.refund import refund
from ..ui.money import format_cents


def refund_order(customer: str, payment: Payment) -> str:
    refund(customer, payment)
    audit.record("admin-refund", customer=customer)
    return f"Refunded {format_cents(payment.cents)}"
