from shop.db import orders
from shop.mail.confirm import send_confirmation
from shop.pay.charge import charge

from .cart import Cart


def place_order(cart: Cart, card: str) -> int:
    payment = charge(cart.customer, card, cart.total())
    number = orders.insert(cart.customer, list(cart.prices), payment.reference)
    send_confirmation(cart.customer, number)
    return number
