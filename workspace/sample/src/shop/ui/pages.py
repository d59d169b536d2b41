from typing import TYPE_CHECKING

from .money import format_cents

if TYPE_CHECKING:
    from ..checkout.cart import Cart


def cart_page(cart: "Cart") -> str:
    return f"<h1>Your cart</h1><p>{format_cents(cart.total())}</p>"


def confirmation(number: int) -> str:
    return f"<h1>Order {number} is on its way</h1>"
