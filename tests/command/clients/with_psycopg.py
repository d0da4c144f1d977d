"""Works on the tickets with psycopg 3, and prints all that comes back. Its argument is the mode."""
import datetime
import decimal
import sys

import psycopg

STAGES = ["new", "open", "held", "done", "void"]
cursor_type = {"simple": psycopg.ClientCursor, "unnamed": psycopg.Cursor}[sys.argv[1]]
connection = psycopg.connect(autocommit=True, prepare_threshold=None, cursor_factory=cursor_type)


def run(sql, *values):
    try:
        cursor = connection.execute(sql, values)
        print(cursor.statusmessage, [column.name for column in cursor.description], cursor.fetchall())
    except psycopg.Error as error:
        print(error.sqlstate, error)


for n in range(1, 201):
    title = None if n % 7 == 0 else f"it's \\ {n}"
    due = datetime.date(2024, 1, 1 + n % 28)
    row = (n, title, STAGES[n % 5], decimal.Decimal(n - 50) / 4, due, bytes([n, 0]), n % 2 == 0)
    run("INSERT INTO tickets VALUES (%s, %s, %s, %s, %s, %s, %s) RETURNING *", *row)
    ids = range(n, n + 1 + n % 4)
    run(f"SELECT * FROM tickets WHERE id IN ({', '.join(['%s'] * len(ids))}) ORDER BY id", *ids)
    with connection.transaction():
        run("UPDATE tickets SET stage = %s WHERE id = %s RETURNING stage", STAGES[n % 3], n)
        # Every fiftieth of these divides by zero.
        run("SELECT price / %s FROM tickets WHERE id = %s", n % 50, n)
