from ..log import audit


def send_confirmation(customer: str, number: int) -> None:
    from ..ui.pages import confirmation

    audit.record("mail", to=customer, body=confirmation(number))
