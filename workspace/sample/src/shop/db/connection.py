from contextlib import contextmanager

import psycopg

from ..log import audit


@contextmanager
def transaction():
    with psycopg.connect() as connection, connection.transaction():
        yield connection
    audit.record("commit")
