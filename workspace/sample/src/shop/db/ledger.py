from .connection import transaction


def transfer(source: str, target: str, cents: int) -> None:
    with transaction() as db:
        db.execute("INSERT INTO ledger VALUES (%s, %s), (%s, %s)", (source, -cents, target, cents))


def balance(account: str) -> int:
    with transaction() as db:
        return db.execute("SELECT sum(cents) FROM ledger WHERE account = %s", (account,)).fetchone()[0] or 0
