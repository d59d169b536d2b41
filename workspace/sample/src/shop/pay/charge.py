from dataclasses import dataclass

from ..db import ledger
from ..log import audit
from . import gateway


@dataclass(frozen=True)
class Payment:
    reference: str
    cents: int


def charge(customer: str, card: str, cents: int) -> Payment:
    reference = gateway.post("charges", card=card, cents=cents)
    ledger.transfer(customer, "sales", cents)
    audit.record("charge", reference=reference)
    return Payment(reference, cents)
