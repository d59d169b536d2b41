from shop.checkout.cart import Cart


def test_total_adds_up_repeated_items():
    cart = Cart("customer-1")
    cart.add("mug", 900)
    cart.add("mug", 900)
    assert cart.total() == 1800
