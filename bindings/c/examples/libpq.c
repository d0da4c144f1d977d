/*
 * Rewrites a literal query, and runs it with libpq as `$n` text and values.
 *
 *     cc libpq.c $(pkg-config --cflags --libs pg_parameterize libpq) -o libpq
 *     PGHOST=localhost PGUSER=postgres ./libpq "SELECT 40 + 2"
 */
#include <stdio.h>
#include <string.h>

#include <libpq-fe.h>
#include <pg_parameterize.h>

static PGresult *run(PGconn *connection, const char *sql, const pgparam_statement *statement)
{
    if (statement->skipped != NULL)
        return PQexec(connection, sql);
    return PQexecParams(connection, statement->sql, (int) statement->param_count,
                        statement->param_types, statement->param_values, NULL, NULL, 0);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: libpq QUERY\n");
        return 2;
    }
    const char *sql = argv[1];
    pgparam_statement *statement;
    pgparam_error *error = pgparam_parameterize(sql, strlen(sql), NULL, &statement);
    if (error != NULL) {
        fprintf(stderr, "%s at character %zu\n", error->message, error->position);
        pgparam_error_free(error);
        return 1;
    }
    printf("%s\n", statement->sql);

    PGconn *connection = PQconnectdb("");
    PGresult *result = run(connection, sql, statement);
    const bool has_rows = PQresultStatus(result) == PGRES_TUPLES_OK;
    for (int row = 0; row < PQntuples(result); row++)
        printf("%s\n", PQgetvalue(result, row, 0));
    fputs(PQerrorMessage(connection), stderr);

    PQclear(result);
    PQfinish(connection);
    pgparam_statement_free(statement);
    return has_rows ? 0 : 1;
}
