from .connection import transaction


def insert(customer: str, skus: list[str], payment: str) -> int:
    with transaction() as db:
        query = "INSERT INTO orders (customer, skus, payment) VALUES (%s, %s, %s) RETURNING number"
        return db.execute(query, (customer, skus, payment)).fetchone()[0]


def recent(limit: int = 50) -> list[tuple]:
    with transaction() as db:
        return db.execute("SELECT * FROM orders ORDER BY number DESC LIMIT %s", (limit,)).fetchall()
