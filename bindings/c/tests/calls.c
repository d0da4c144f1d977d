/* Calls every function, with good arguments and bad ones. It is run under valgrind. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pg_parameterize.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == NULL)
#define FAILS(call, kind, words) fails((call), PGPARAM_ERROR_KIND_##kind, (words), __LINE__)
#define SQL(text) (text), sizeof(text) - 1
#define BYTES(text) (const uint8_t *) (text), sizeof(text) - 1

static void check(bool holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, what);
        exit(1);
    }
}

static void fails(pgparam_error *error, pgparam_error_kind kind, const char *words, int line)
{
    check(error != NULL, "it did not fail", line);
    check(error->kind == kind && strstr(error->message, words) != NULL, error->message, line);
    pgparam_error_free(error);
}

static bool equal(const char *left, const char *right)
{
    return left != NULL && strcmp(left, right) == 0;
}

static void statements(void)
{
    pgparam_statement *statement;
    char *sql = strdup("SELECT 'it''s', nosuch, 42");
    OK(pgparam_parameterize(sql, strlen(sql), NULL, &statement));
    free(sql);
    CHECK(equal(statement->sql, "SELECT $1, nosuch, $2") && statement->skipped == NULL);
    CHECK(statement->param_count == 2);
    CHECK(statement->param_types[0] == 0 && equal(statement->param_values[0], "it's"));
    CHECK(statement->param_types[1] == 23 && equal(statement->param_values[1], "42"));

    bool is_exact;
    size_t position;
    OK(pgparam_statement_is_exact_with(statement, (uint32_t[]){25, 23}, 2, &is_exact));
    CHECK(is_exact);
    OK(pgparam_statement_is_exact_with(statement, (uint32_t[]){1186, 23}, 2, &is_exact));
    CHECK(!is_exact);
    OK(pgparam_statement_original_position(statement, 12, &position));
    CHECK(position == 17);
    OK(pgparam_statement_original_position(statement, 0, &position));
    FAILS(pgparam_statement_is_exact_with(statement, NULL, 2, &is_exact), ARGUMENT, "inferred");
    FAILS(pgparam_statement_is_exact_with(NULL, NULL, 0, &is_exact), ARGUMENT, "statement");
    FAILS(pgparam_statement_original_position(statement, 1, NULL), ARGUMENT, "original");
    pgparam_statement_free(statement);

    OK(pgparam_parameterize(SQL("VACUUM"), NULL, &statement));
    CHECK(equal(statement->skipped, "utility") && statement->param_values == NULL);
    pgparam_statement_free(statement);
}

static void bad_text(void)
{
    pgparam_statement *statement = (pgparam_statement *) 8;
    pgparam_error *error = pgparam_parameterize(SQL("SELECT 'é' FORM t"), NULL, &statement);
    CHECK(error != NULL && error->position == 17 && statement == NULL);
    FAILS(error, SYNTAX, "syntax error");
    FAILS(pgparam_parameterize(SQL("SELECT 1\0"), NULL, &statement), SYNTAX, "NUL");
    FAILS(pgparam_parameterize(SQL("SELECT '\xff'"), NULL, &statement), ARGUMENT, "UTF-8 at byte 8");
    FAILS(pgparam_parameterize(NULL, 1, NULL, &statement), ARGUMENT, "`sql` is NULL");
    FAILS(pgparam_parameterize("SELECT", (size_t) -1, NULL, &statement), ARGUMENT, "length");
    FAILS(pgparam_parameterize(SQL("SELECT"), NULL, NULL), ARGUMENT, "`statement` is NULL");
    FAILS(pgparam_parameterize(SQL("SELECT"), (pgparam_dialect *) 0, (pgparam_statement **) 1),
          ARGUMENT, "misaligned");
}

static void texts(void)
{
    char *text;
    uint64_t fingerprint;
    OK(pgparam_normalize(SQL("ALTER ROLE ann PASSWORD 'hunter2'"), NULL, &text));
    CHECK(equal(text, "ALTER ROLE ann PASSWORD $1"));
    pgparam_string_free(text);
    OK(pgparam_normalize(NULL, 0, NULL, &text));
    CHECK(equal(text, ""));
    pgparam_string_free(text);
    OK(pgparam_fingerprint(SQL("select 2"), NULL, &fingerprint));
    CHECK(fingerprint == 0x50fde20626009aba);
    OK(pgparam_parse_json(SQL("LISTEN jobs"), NULL, &text));
    CHECK(strstr(text, "{\"ListenStmt\":{\"conditionname\":\"jobs\"}}") != NULL);
    pgparam_string_free(text);
    FAILS(pgparam_parse_json(SQL("SELEC"), NULL, &text), SYNTAX, "SELEC");
    FAILS(pgparam_parse_json(SQL("SELECT"), NULL, NULL), ARGUMENT, "json");
    FAILS(pgparam_normalize(SQL("SELEC"), NULL, &text), SYNTAX, "SELEC");
    FAILS(pgparam_normalize(SQL("SELECT"), NULL, NULL), ARGUMENT, "text");
    FAILS(pgparam_fingerprint(SQL("SELECT"), NULL, NULL), ARGUMENT, "fingerprint");

    pgparam_dialect *dialect;
    OK(pgparam_dialect_new(&dialect));
    FAILS(pgparam_normalize(SQL("SELECT 'it\\'s'"), dialect, &text), SYNTAX, "unterminated");
    OK(pgparam_dialect_set_parameter(dialect, "standard_conforming_strings", "off"));
    OK(pgparam_normalize(SQL("SELECT 'it\\'s'"), dialect, &text));
    CHECK(equal(text, "SELECT $1"));
    pgparam_string_free(text);
    FAILS(pgparam_dialect_set_parameter(dialect, NULL, "on"), ARGUMENT, "name");
    FAILS(pgparam_dialect_set_parameter(NULL, "a", "b"), ARGUMENT, "dialect");
    FAILS(pgparam_dialect_new(NULL), ARGUMENT, "dialect");
    pgparam_dialect_free(dialect);
}

static void *rewrite_many(void *rewriter)
{
    for (int number = 0; number < 20; number++) {
        char sql[32];
        pgparam_statement *statement;
        const int length = snprintf(sql, sizeof sql, "SELECT %d", number);
        OK(pgparam_rewriter_rewrite(rewriter, sql, (size_t) length, NULL, &statement));
        CHECK(equal(statement->sql, "SELECT $1") && atoi(statement->param_values[0]) == number);
        pgparam_statement_free(statement);
    }
    return NULL;
}

static void rewriters(void)
{
    pgparam_rewriter *rewriter;
    FAILS(pgparam_rewriter_new("literal=all", &rewriter), ARGUMENT, "no such setting");
    FAILS(pgparam_rewriter_new("literals", &rewriter), ARGUMENT, "name=value");
    FAILS(pgparam_rewriter_new("max_shapes=4000000000", &rewriter), ARGUMENT, "at most");
    FAILS(pgparam_rewriter_new("max_bytes=-1", &rewriter), ARGUMENT, "a number");
    OK(pgparam_rewriter_new(" literals=all\ndrop_comments=on ", &rewriter));

    pthread_t threads[3];
    for (int index = 0; index < 3; index++)
        CHECK(pthread_create(&threads[index], NULL, rewrite_many, rewriter) == 0);
    for (int index = 0; index < 3; index++)
        CHECK(pthread_join(threads[index], NULL) == 0);

    pgparam_statement *statement;
    FAILS(pgparam_rewriter_rewrite(NULL, SQL("SELECT"), NULL, &statement), ARGUMENT, "rewriter");
    FAILS(pgparam_rewriter_rewrite(rewriter, SQL("SELEC"), NULL, &statement), SYNTAX, "SELEC");
    OK(pgparam_rewriter_rewrite(rewriter, SQL("SELECT /* trace */ 7"), NULL, &statement));
    pgparam_rewriter_free(rewriter);
    CHECK(strstr(statement->sql, "trace") == NULL && equal(statement->param_values[0], "7"));
    pgparam_statement_free(statement);
}

static void relays(void)
{
    pgparam_group *group;
    pgparam_rewriter *rewriter;
    pgparam_relay *relay;
    const pgparam_relay_state *state;
    FAILS(pgparam_group_new("forbid=50fde2", &group), ARGUMENT, "16 hexadecimal");
    OK(pgparam_group_new(NULL, &group));
    FAILS(pgparam_group_reconfigure(group, "observe=yes"), ARGUMENT, "`on` or `off`");
    FAILS(pgparam_group_reconfigure(NULL, NULL), ARGUMENT, "group");
    OK(pgparam_group_reconfigure(group, "observe=on eager=on forbid="));
    OK(pgparam_rewriter_new("literals=all", &rewriter));
    FAILS(pgparam_relay_new(NULL, rewriter, &relay), ARGUMENT, "group");
    FAILS(pgparam_relay_after_startup(group, NULL, NULL, 1, &relay), ARGUMENT, "rewriter");
    OK(pgparam_relay_after_startup(group, rewriter, NULL, 1, &relay));
    pgparam_rewriter_free(rewriter);

    for (int run = 0; run < 5; run++) {
        OK(pgparam_relay_send(relay, BYTES("Q\0\0\0\x0eSELECT 42\0"), &state));
        CHECK(state->to_server_length == 15 && state->held_length == 0 && !state->is_ready);
        OK(pgparam_relay_receive(relay, BYTES("C\0\0\0\x0dSELECT 1\0Z\0\0\0\x05I"), &state));
        CHECK(state->to_client_length == 20 && state->to_client[0] == 'C');
        CHECK(state->is_ready && state->transaction_status == 'I');
    }
    pgparam_stats *stats;
    OK(pgparam_group_stats(group, &stats));
    CHECK(stats->simple_runs == 5 && stats->prepared_runs == 0);
    CHECK(stats->reason_count > 0 && strlen(stats->reasons[stats->reason_count - 1].reason) > 0);
    pgparam_stats_free(stats);
    pgparam_reports *reports;
    OK(pgparam_group_statements(group, &reports));
    FAILS(pgparam_group_stats(NULL, &stats), ARGUMENT, "group");
    FAILS(pgparam_group_statements(group, NULL), ARGUMENT, "reports");
    pgparam_group_free(group);
    CHECK(reports->count == 1 && equal(reports->items[0]->text, "SELECT $1"));
    CHECK(reports->items[0]->fingerprint == 0x50fde20626009aba);
    pgparam_reports_free(reports);

    int64_t milliseconds;
    OK(pgparam_relay_wind_down(relay, &milliseconds));
    CHECK(milliseconds == 0);
    FAILS(pgparam_relay_wind_down(NULL, &milliseconds), ARGUMENT, "relay");
    FAILS(pgparam_relay_send(relay, NULL, 1, &state), ARGUMENT, "from_client");
    FAILS(pgparam_relay_receive(relay, BYTES("Z"), NULL), ARGUMENT, "state");
    FAILS(pgparam_relay_receive(relay, BYTES("Z\0\0\0\0"), &state), PROTOCOL, "");
    CHECK(state == NULL);
    FAILS(pgparam_relay_send(relay, NULL, 0, &state), PROTOCOL, "");
    pgparam_relay_free(relay);
}

static void frees_ignore_null(void)
{
    pgparam_dialect_free(NULL);
    pgparam_error_free(NULL);
    pgparam_group_free(NULL);
    pgparam_relay_free(NULL);
    pgparam_reports_free(NULL);
    pgparam_rewriter_free(NULL);
    pgparam_statement_free(NULL);
    pgparam_stats_free(NULL);
    pgparam_string_free(NULL);
}

int main(void)
{
    statements();
    bad_text();
    texts();
    rewriters();
    relays();
    frees_ignore_null();
    return 0;
}
