/*
 * The arena, and PostgreSQL's memory functions on top of it.
 *
 * During a call every memory context is the caller's one arena, which only its owner clears. So
 * nothing that PostgreSQL allocates can outlive the arena, and an arena belongs to no thread.
 */
#include "arena.h"

#include "utils/memutils.h"

enum { FIRST_BLOCK = 8 << 10, LARGEST_BLOCK = 8 << 20 };

/* The header of a large chunk. A block of small chunks is a large chunk too. */
struct ArenaBlock {
    ArenaBlock *next;
    ArenaBlock **link; /* The pointer that leads to this block. */
    size_t size;       /* It comes last, which is where a small chunk has its size. */
};

__thread MemoryContext CurrentMemoryContext;
__thread MemoryContext ErrorContext;
__thread MemoryContext CacheMemoryContext;

/* The first block is the rest of the arena's own allocation. */
static void start_afresh(Arena *arena)
{
    *arena = (Arena){
        .type = T_AllocSetContext,
        .next = (char *) (arena + 1),
        .end = (char *) arena + FIRST_BLOCK,
        .block_size = FIRST_BLOCK,
    };
}

Arena *pgp_arena_new(void)
{
    Arena *arena = malloc(FIRST_BLOCK);

    if (arena != NULL)
        start_afresh(arena);
    return arena;
}

void pgp_arena_clear(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *next; block != NULL; block = next) {
        next = block->next;
        free(block);
    }
    start_afresh(arena);
}

void pgp_arena_delete(Arena *arena)
{
    pgp_arena_clear(arena);
    free(arena);
}

bool pgp_arena_is_empty(const Arena *arena)
{
    return arena->blocks == NULL && arena->next == (const char *) (arena + 1);
}

/* Points the neighbours of a new or moved block at it, and returns its chunk. */
static void *attach(ArenaBlock *block, size_t size)
{
    *block->link = block;
    if (block->next != NULL)
        block->next->link = &block->next;
    block->size = size;
    return block + 1;
}

static void *allocate_large(Arena *arena, size_t size)
{
    ArenaBlock *block = AllocSizeIsValid(size) ? malloc(sizeof(ArenaBlock) + size) : NULL;

    if (block == NULL)
        return NULL;
    block->next = arena->blocks;
    block->link = &arena->blocks;
    return attach(block, size);
}

void *pgp_arena_allocate(Arena *arena, size_t size)
{
    void *const chunk = carve(arena, size);

    if (chunk != NULL)
        return chunk;
    if (size >= LARGE_CHUNK)
        return allocate_large(arena, size);

    const size_t block_size = Min(2 * arena->block_size, LARGEST_BLOCK);
    char *const block = allocate_large(arena, block_size);

    if (block == NULL)
        return NULL;
    arena->next = block;
    arena->end = block + block_size;
    arena->block_size = block_size;
    return carve(arena, size);
}

/* A failure is not raised as an error, because formatting its message would need memory. */
static void *or_throw(Arena *arena, void *chunk)
{
    if (chunk == NULL) {
        arena->is_exhausted = true;
        pg_re_throw();
    }
    return chunk;
}

void *pgp_arena_allocate_or_throw(Arena *arena, size_t size)
{
    return or_throw(arena, pgp_arena_allocate(arena, size));
}

static size_t size_of(const void *chunk)
{
    return ((const size_t *) chunk)[-1];
}

void *palloc(Size size)
{
    return allocate(size);
}

void *palloc0(Size size)
{
    return memset(allocate(size), 0, size);
}

char *pstrdup(const char *text)
{
    const size_t size = strlen(text) + 1;

    return memcpy(allocate(size), text, size);
}

void pfree(void *chunk)
{
    if (size_of(chunk) < LARGE_CHUNK)
        return;

    ArenaBlock *const block = (ArenaBlock *) chunk - 1;

    *block->link = block->next;
    if (block->next != NULL)
        block->next->link = block->link;
    free(block);
}

void *repalloc(void *chunk, Size size)
{
    if (size <= size_of(chunk))
        return chunk;
    if (size_of(chunk) < LARGE_CHUNK)
        return memcpy(allocate(size), chunk, size_of(chunk));

    ArenaBlock *const old = (ArenaBlock *) chunk - 1;
    ArenaBlock *const moved = AllocSizeIsValid(size) ? realloc(old, sizeof(ArenaBlock) + size) : NULL;

    return attach(or_throw((Arena *) CurrentMemoryContext, moved), size);
}

/* The rest of PostgreSQL's interface is about telling contexts apart, which here are all one. */

void *MemoryContextAlloc(MemoryContext context, Size size)
{
    return palloc(size);
}

char *MemoryContextStrdup(MemoryContext context, const char *text)
{
    return pstrdup(text);
}

MemoryContext GetMemoryChunkContext(void *chunk)
{
    return CurrentMemoryContext;
}

MemoryContext AllocSetContextCreateInternal(MemoryContext parent, const char *name, Size least,
                                            Size first, Size largest)
{
    return CurrentMemoryContext;
}

void MemoryContextReset(MemoryContext context) {}

void MemoryContextDelete(MemoryContext context) {}

void MemoryContextSetParent(MemoryContext context, MemoryContext parent) {}

void MemoryContextSetIdentifier(MemoryContext context, const char *identifier) {}
