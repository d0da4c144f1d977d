/*
 * pg_parameterize: runs literal PostgreSQL statements as prepared statements.
 *
 * These rules hold for every function.
 *
 * - A function that can fail returns NULL on success, and otherwise an error for you to free with
 *   pgparam_error_free. It then has made nothing else, and a pointer that it was to give is NULL.
 * - A NULL or misaligned pointer, or text that is not UTF-8, is such an error. NULL is allowed only
 *   where a function says so, and for bytes whose length is 0. Any other pointer must be valid: an
 *   object must be one that this library made and that has not been freed.
 * - SQL is given as a pointer and a length in bytes. Every other string ends with a NUL.
 * - Nothing that you pass is kept after the call, so objects may be freed in any order.
 * - What the library makes, only the library frees. Each of those functions ignores NULL.
 * - Do not change, copy or allocate the structs that the library gives. They may gain fields.
 * - Any thread may use any object. Only a dialect that is being changed, and a relay, must not be
 *   used by two threads at once.
 *
 * This file is generated: UPDATE_GENERATED=1 cargo test -p pg_parameterize_c
 */

#ifndef PG_PARAMETERIZE_H
#define PG_PARAMETERIZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The cause of an error. More may be added.
typedef enum pgparam_error_kind {
    // An argument is NULL, misaligned or not UTF-8, or a setting is unknown or has a bad value.
    PGPARAM_ERROR_KIND_ARGUMENT = 1,
    // PostgreSQL's scanner or grammar rejects the text, or it holds a NUL byte.
    PGPARAM_ERROR_KIND_SYNTAX = 2,
    // The text is too long or too deeply nested.
    PGPARAM_ERROR_KIND_LIMIT = 3,
    // The parser could not allocate memory.
    PGPARAM_ERROR_KIND_OUT_OF_MEMORY = 4,
    // A peer sent bytes that are not the PostgreSQL protocol. Close the connection.
    PGPARAM_ERROR_KIND_PROTOCOL = 5,
    // A fault in this library. If it came from a relay, close the connection.
    PGPARAM_ERROR_KIND_INTERNAL = 6,
} pgparam_error_kind;

// The server settings that change how SQL is read. Wherever one is taken, NULL is right for any
// server from 15 to 18 that uses UTF-8 and standard-conforming strings.
typedef struct pgparam_dialect pgparam_dialect;

// The settings, counters and verdicts that relays share. Make one for the process.
typedef struct pgparam_group pgparam_group;

// Runs a client's queries as prepared statements on one server connection, and turns the replies
// back into what the client would have got. It does no I/O. Give it every byte in both directions,
// in any chunks.
typedef struct pgparam_relay pgparam_relay;

// A cache of rewrites, so that a repeated shape never reaches the parser.
typedef struct pgparam_rewriter pgparam_rewriter;

// Why a call failed.
typedef struct pgparam_error {
    // The cause.
    enum pgparam_error_kind kind;
    // What went wrong. A syntax error has PostgreSQL's own message, which may quote the text.
    const char *message;
    // Where in the SQL, in characters from 1 as PostgreSQL counts, or 0 if nowhere.
    size_t position;
} pgparam_error;

// How many queries were sent as they came for one reason.
typedef struct pgparam_reason_count {
    // The reason's name, such as "cold".
    const char *reason;
    // The number of queries.
    uint64_t runs;
} pgparam_reason_count;

// A group's counters at one moment.
typedef struct pgparam_stats {
    // Queries that ran as prepared statements.
    uint64_t prepared_runs;
    // Queries sent as they came, fallbacks included.
    uint64_t simple_runs;
    // Statements that the server has prepared.
    uint64_t prepares;
    // Queries sent as they came after an attempt to bind them.
    uint64_t fallbacks;
    // The server's time that prepared runs have saved, in seconds.
    double saved_seconds;
    // The server's time that preparing has cost, in seconds.
    double spent_seconds;
    // The length of `reasons`.
    size_t reason_count;
    // The simple runs, for each reason that has occurred.
    const struct pgparam_reason_count *reasons;
} pgparam_stats;

// One statement that has repeated. It holds no values.
typedef struct pgparam_report {
    // Its text, with `$n` for every value.
    const char *text;
    // Its fingerprint, which the setting `forbid` takes.
    uint64_t fingerprint;
    // "warming", "prepared" or "simple". More may be added.
    const char *state;
    // NULL, or the name of the reason for which it stays simple.
    const char *reason;
    // How often it was sent as it came.
    uint64_t simple_runs;
    // How often it ran as a prepared statement.
    uint64_t prepared_runs;
    // The server's time that its prepared runs have saved, in seconds.
    double saved_seconds;
    // The server's time that preparing it has cost, in seconds.
    double spent_seconds;
} pgparam_report;

// A group's statements, with the most runs first.
typedef struct pgparam_reports {
    // The length of `items`.
    size_t count;
    // A pointer to each.
    const struct pgparam_report *const *items;
} pgparam_reports;

// What to write after one call, and where the relay stands. It belongs to the relay, and holds
// until the next call on that relay. Do not pass its bytes back in.
typedef struct pgparam_relay_state {
    // Write these to the server.
    const uint8_t *to_server;
    // How many there are.
    size_t to_server_length;
    // Give these to the client.
    const uint8_t *to_client;
    // How many there are.
    size_t to_client_length;
    // How many of the client's bytes wait behind a prepared run. They are sent as its reply comes.
    // To bound them, stop reading from the client while this is not 0.
    size_t held_length;
    // Whether the server has answered everything that was sent.
    bool is_ready;
    // What the client was last told: 'I' for idle, 'T' in a transaction, 'E' in a failed one.
    char transaction_status;
} pgparam_relay_state;

// A statement as `$n` text and bind values, in the form that libpq's PQexecParams takes.
typedef struct pgparam_statement {
    // The text to prepare.
    const char *sql;
    // NULL, or the name of the reason for which you must send the original instead.
    const char *skipped;
    // The length of the next two arrays, which are NULL if it is 0.
    size_t param_count;
    // The type to declare for each parameter. It is 0 for a string, whose type the server infers.
    const uint32_t *param_types;
    // The value of each parameter, to be bound in text format.
    const char *const *param_values;
} pgparam_statement;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Frees an error and its message.
void pgparam_error_free(struct pgparam_error *error);

// Makes a group. Free it with pgparam_group_free.
//
// `settings` is NULL, or any of these with spaces between them. The values shown are the defaults.
// `forbid` takes fingerprints with commas between them.
//
//     capacity=512 max_server_bytes=16777216 max_query_bytes=24576 observe=off eager=off forbid=
struct pgparam_error *pgparam_group_new(const char *settings, struct pgparam_group **group);

// Replaces all the settings, which each relay follows from its next query on. One that is left out
// returns to its default. It makes nothing to free.
struct pgparam_error *pgparam_group_reconfigure(const struct pgparam_group *group,
                                                const char *settings);

// Frees a group. Its relays stay valid.
void pgparam_group_free(struct pgparam_group *group);

// Gives the counters of all the group's relays together. Free them with pgparam_stats_free.
struct pgparam_error *pgparam_group_stats(const struct pgparam_group *group,
                                          struct pgparam_stats **stats);

// Frees counters, with their reasons.
void pgparam_stats_free(struct pgparam_stats *stats);

// Lists the statements that have repeated. The first listing of each parses it, so call this away
// from the threads that relay queries. Free the list with pgparam_reports_free.
struct pgparam_error *pgparam_group_statements(const struct pgparam_group *group,
                                               struct pgparam_reports **reports);

// Frees a list, with its reports and their strings.
void pgparam_reports_free(struct pgparam_reports *reports);

// Makes a relay for a connection whose start-up packet has just been sent. Authentication passes
// through it, and TLS goes under it. Do not use one on a replication connection. Free it with
// pgparam_relay_free.
struct pgparam_error *pgparam_relay_new(const struct pgparam_group *group,
                                        const struct pgparam_rewriter *rewriter,
                                        struct pgparam_relay **relay);

// Makes a relay for a connection that has logged in, is idle outside any transaction, and has
// reported the settings in `dialect`. `backend_pid` is from its BackendKeyData, and lets the relay
// notice a pooler behind it. Free it with pgparam_relay_free.
struct pgparam_error *pgparam_relay_after_startup(const struct pgparam_group *group,
                                                  const struct pgparam_rewriter *rewriter,
                                                  const struct pgparam_dialect *dialect,
                                                  uint32_t backend_pid,
                                                  struct pgparam_relay **relay);

// Takes all these bytes from the client. Write out what `state` then holds, and do not free it.
struct pgparam_error *pgparam_relay_send(struct pgparam_relay *relay,
                                         const uint8_t *from_client,
                                         size_t length,
                                         const struct pgparam_relay_state **state);

// Takes all these bytes from the server. Write out what `state` then holds, which may be bytes for
// either side or for neither, and do not free it.
struct pgparam_error *pgparam_relay_receive(struct pgparam_relay *relay,
                                            const uint8_t *from_server,
                                            size_t length,
                                            const struct pgparam_relay_state **state);

// Says that the client will send no more, and gives how long to wait before you shut down the
// server's connection. With -1, receive more and call again: the relay may yet have to send the
// client's query in another form. It makes nothing to free.
struct pgparam_error *pgparam_relay_wind_down(struct pgparam_relay *relay, int64_t *milliseconds);

// Frees a relay, with its state.
void pgparam_relay_free(struct pgparam_relay *relay);

// Makes the default dialect. Free it with pgparam_dialect_free.
struct pgparam_error *pgparam_dialect_new(struct pgparam_dialect **dialect);

// Takes in one ParameterStatus of the server's. Those that matter are server_version,
// standard_conforming_strings, client_encoding and server_encoding. It makes nothing to free.
struct pgparam_error *pgparam_dialect_set_parameter(struct pgparam_dialect *dialect,
                                                    const char *name,
                                                    const char *value);

// Frees a dialect.
void pgparam_dialect_free(struct pgparam_dialect *dialect);

// Turns every literal that is safe to lift into a parameter. Each call parses. A statement that
// cannot be prepared is not an error: see `skipped`. Free the result with pgparam_statement_free.
struct pgparam_error *pgparam_parameterize(const char *sql,
                                           size_t length,
                                           const struct pgparam_dialect *dialect,
                                           struct pgparam_statement **statement);

// Makes a rewriter. Free it with pgparam_rewriter_free.
//
// `settings` is NULL, or any of these with spaces between them. The values shown are the defaults.
//
//     literals=varying drop_comments=off skip_first_sight=off max_shapes=16384 max_bytes=33554432
struct pgparam_error *pgparam_rewriter_new(const char *settings,
                                           struct pgparam_rewriter **rewriter);

// As pgparam_parameterize, from the cache. With `literals=varying`, a literal is lifted only once
// it has shown more than three values. Free the result with pgparam_statement_free.
struct pgparam_error *pgparam_rewriter_rewrite(const struct pgparam_rewriter *rewriter,
                                               const char *sql,
                                               size_t length,
                                               const struct pgparam_dialect *dialect,
                                               struct pgparam_statement **statement);

// Frees a rewriter. Its statements and its relays stay valid.
void pgparam_rewriter_free(struct pgparam_rewriter *rewriter);

// Says whether binding is still exact, given the types in the server's ParameterDescription. If
// not, send the original. It makes nothing to free.
struct pgparam_error *pgparam_statement_is_exact_with(const struct pgparam_statement *statement,
                                                      const uint32_t *inferred_types,
                                                      size_t count,
                                                      bool *is_exact);

// Maps a position in the statement's `sql`, such as an error's, to the original text. Both count
// characters from 1. It makes nothing to free.
struct pgparam_error *pgparam_statement_original_position(const struct pgparam_statement *statement,
                                                          size_t position,
                                                          size_t *original);

// Frees a statement, with its strings and arrays.
void pgparam_statement_free(struct pgparam_statement *statement);

// Replaces every value with `$n`, in any kind of statement. The result is for logs and statistics,
// and not for running. Free it with pgparam_string_free.
struct pgparam_error *pgparam_normalize(const char *sql,
                                        size_t length,
                                        const struct pgparam_dialect *dialect,
                                        char **text);

// Gives a digest of the statements' structure, equal to libpg_query's. Its usual spelling is 16
// hexadecimal digits. It makes nothing to free.
struct pgparam_error *pgparam_fingerprint(const char *sql,
                                          size_t length,
                                          const struct pgparam_dialect *dialect,
                                          uint64_t *fingerprint);

// Gives the parse tree as JSON, byte for byte as libpg_query's pg_query_parse writes it. Free it
// with pgparam_string_free.
struct pgparam_error *pgparam_parse_json(const char *sql,
                                         size_t length,
                                         const struct pgparam_dialect *dialect,
                                         char **json);

// Frees a string that a function gave by itself, and not as a field of a struct.
void pgparam_string_free(char *text);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PG_PARAMETERIZE_H */
