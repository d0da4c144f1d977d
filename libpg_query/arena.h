/*
 * The arena, which takes the place of PostgreSQL's memory contexts. A tree is built once and freed
 * whole, so most allocations only move a pointer.
 */
#ifndef PGP_ARENA_H
#define PGP_ARENA_H

#include "postgres.h"

#include "nodes/nodes.h"

/*
 * A chunk of at least this size comes from malloc, so that buffers and long lists can grow and be
 * freed without waste. Freeing a smaller chunk does nothing.
 */
enum { LARGE_CHUNK = 1024 };

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    NodeTag type;       /* PostgreSQL's assertions read this to recognize a memory context. */
    bool is_exhausted;  /* An allocation has failed and left the call through its handler. */
    char *next, *end;   /* The unused part of the newest block of small chunks. */
    ArenaBlock *blocks; /* Everything that came from malloc, but for the arena itself. */
    size_t block_size;  /* The size of the newest block of small chunks. */
} Arena;

Arena *pgp_arena_new(void);
void pgp_arena_clear(Arena *arena);
void pgp_arena_delete(Arena *arena);
bool pgp_arena_is_empty(const Arena *arena);

/* Returns NULL when memory has run out. */
void *pgp_arena_allocate(Arena *arena, size_t size);

/* Jumps to PostgreSQL's error handler when memory has run out. */
void *pgp_arena_allocate_or_throw(Arena *arena, size_t size);

/* Each chunk follows a word that holds its size. Returns NULL if this one needs malloc. */
static pg_attribute_always_inline void *carve(Arena *arena, size_t size)
{
    char *const start = arena->next;
    const size_t taken = sizeof(size_t) + MAXALIGN(size);

    if (unlikely(size >= LARGE_CHUNK || (uintptr_t) start + taken > (uintptr_t) arena->end))
        return NULL;
    arena->next = start + taken;
    *(size_t *) start = size;
    return start + sizeof(size_t);
}

static pg_attribute_always_inline void *allocate(size_t size)
{
    Arena *const arena = (Arena *) CurrentMemoryContext;
    void *const chunk = carve(arena, size);

    return likely(chunk != NULL) ? chunk : pgp_arena_allocate_or_throw(arena, size);
}

#endif
