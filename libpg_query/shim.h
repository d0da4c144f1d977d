/* What the shim's files share. */
#ifndef PGP_SHIM_H
#define PGP_SHIM_H

#include "arena.h"

#include "nodes/pg_list.h"
#include "parser/scanner.h"

/* Mirrored by `Call` in src/ffi/call.rs. */
typedef struct {
    Arena *arena;     /* It takes every allocation. */
    ErrorData *error; /* It is set after a failure, in the arena, unless memory ran out. */
    int stack_kib;    /* PostgreSQL's own recursion checks fail beyond this. */
    bool standard_strings;
} Call;

/* Runs `work`, and returns whether it finished without an error. Calls must not nest. */
bool pgp_guarded(Call *call, void (*work)(void *), void *arguments);

/* Returns a copy of the text in the current arena, with a NUL after it. */
char *pgp_terminated(const char *text, size_t length);

/* Mirrored by `Token` in src/ffi/lexer.rs. */
typedef struct {
    uint64 location_and_code; /* The location is in the high half. */
    uintptr_t value;          /* It is an integer, or the address of a string. */
} Token;

/* Runs the grammar on the tokens that `next` gives. An error has no useful message or position. */
List *pgp_run_grammar(Token (*next)(void *lexer), void *lexer);

#endif
