"""Works on the tickets with psycopg 3's pipelines, and prints all that comes back."""
import psycopg

INSERT = "INSERT INTO tickets (id, title, price) VALUES (%s, %s, %s) RETURNING *"
connection = psycopg.connect(autocommit=True, prepare_threshold=None)

for n in range(1, 201):
    cursors = [connection.cursor() for _ in range(4)]
    try:
        with connection.pipeline():
            cursors[0].execute(INSERT, (n, f"it's \\ {n}", n / 4))
            # Every fiftieth of these divides by zero, which undoes the INSERT and skips the rest.
            cursors[1].execute("SELECT price / %s FROM tickets WHERE id = %s", (n % 50, n))
            cursors[2].execute("UPDATE tickets SET urgent = %s WHERE id = %s RETURNING *", (n % 2 == 0, n))
            cursors[3].execute("SELECT * FROM tickets WHERE id = %s", (n - 1,))
    except psycopg.Error as error:
        # Which of the pipeline's errors is raised depends on when its replies come.
        while not error.sqlstate:
            error = error.__context__
        print(error.sqlstate, error)
    for cursor in cursors:
        print(cursor.statusmessage, cursor.description and cursor.fetchall())

with connection.transaction():
    connection.cursor().executemany(INSERT, [(n, f"it's \\ {n}", n / 4) for n in range(201, 301)])
print(connection.execute("SELECT * FROM tickets ORDER BY id").fetchall())
