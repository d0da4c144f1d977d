/* What the files that compile PL/pgSQL share. */
#ifndef PGP_PLPGSQL_JOB_H
#define PGP_PLPGSQL_JOB_H

#include "../shim.h"

#include "plpgsql.h"

/* One function or DO block to compile. Mirrored by `Job` in src/ffi/plpgsql.rs. */
typedef struct {
    const char *sql; /* It holds one CREATE FUNCTION, CREATE PROCEDURE or DO. */
    size_t length;
    bool guesses_types; /* See guess.c. */
    uint64 steps_left;  /* This bounds the work of looking up names, which is quadratic. */

    /* The host's part. Each function returns without calling PostgreSQL. */
    void *host;
    void (*found_sql)(void *host, const char *sql, RawParseMode mode, int offset);
    int (*line_at)(void *host, int offset);
    bool (*has_fields)(void *host, const char *variable);

    const char *json; /* The result, in the arena. */
} Job;

extern __thread Job *pgp_job;

/* Counts one step in a search for a name, and raises an error if there have been too many. */
static inline void take_step(void)
{
    if (unlikely(pgp_job->steps_left-- == 0))
        ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
                errmsg("the function has too many variables for its length"));
}

/* Every search for a variable, a field or an argument compares names as it goes. */
static inline int compare_names(const char *left, const char *right)
{
    take_step();
    return strcmp(left, right);
}

#undef strcmp
#define strcmp compare_names

bool pgp_is_built_in(const TypeName *type);
PLpgSQL_type *pgp_guessed_type(char *name);
List *pgp_guess_signature(CreateFunctionStmt *statement);

#endif
