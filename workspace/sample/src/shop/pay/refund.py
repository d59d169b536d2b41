from ..db import ledger
from ..log import audit
from . import gateway
from .charge import Payment


def refund(customer: str, payment: Payment) -> None:
    gateway.post("refunds", reference=payment.reference)
    ledger.transfer("sales", customer, payment.cents)
    audit.record("refund", reference=payment.reference)
