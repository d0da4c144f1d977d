/*
 * PostgreSQL reports errors with longjmp, which must never cross a Rust frame, so every call that can fail
 * is made from here.
 *
 * The pg_query crate does not tell dependents where its headers are, so this file declares what it uses.
 * tests/codegen compiles it against the real headers to check the declarations.
 *
 * Each entry point installs its own memory contexts and puts the thread's state back afterwards. It never
 * calls pg_query_init, which takes a pthread key per thread, and it can share a thread with the pg_query crate.
 */
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ErrorContextCallback;
struct ErrorData;
struct List;
struct MemoryContextData;
struct PostgresDeparseOpts;
struct RawStmt;
struct ScanKeywordList;
struct StringInfoData;
struct core_yy_extra_type;
union core_YYSTYPE;

typedef struct MemoryContextData *MemoryContext;

extern __thread MemoryContext CurrentMemoryContext, TopMemoryContext, ErrorContext;
extern __thread sigjmp_buf *PG_exception_stack;
extern __thread struct ErrorContextCallback *error_context_stack;
extern __thread bool standard_conforming_strings;
extern __thread int max_stack_depth;
extern const struct ScanKeywordList ScanKeywords;
extern const uint16_t ScanKeywordTokens[];

extern MemoryContext AllocSetContextCreateInternal(MemoryContext, const char *, size_t, size_t, size_t);
extern void *palloc(size_t);
extern void pfree(void *);
extern bool errstart(int, const char *);
extern int errmsg_internal(const char *, ...);
extern void errfinish(const char *, int, const char *);
extern struct ErrorData *CopyErrorData(void);
extern void FlushErrorState(void);
extern void SetDatabaseEncoding(int);
extern char *set_stack_base(void);
extern void restore_stack_base(char *);
extern void assign_max_stack_depth(int, void *);
extern struct List *raw_parser(const char *, unsigned);
extern void *scanner_init(const char *, struct core_yy_extra_type *, const struct ScanKeywordList *, const uint16_t *);
extern int core_yylex(union core_YYSTYPE *, int *, void *);
extern void initStringInfo(struct StringInfoData *);
extern void deparseRawStmtOpts(struct StringInfoData *, struct RawStmt *, struct PostgresDeparseOpts *);
extern char *pg_query_nodes_to_json(const void *);

enum { LEVEL_ERROR = 21, ENCODING_UTF8 = 6, WHOLE_STATEMENTS = 0, FIRST_BLOCK = 8192, LARGEST_BLOCK = 8 << 20 };

/* Mirrored by `Call` in src/ffi/call.rs. */
typedef struct {
    MemoryContext arena;     /* takes every allocation */
    MemoryContext reserve;   /* where PostgreSQL formats an error */
    struct ErrorData *error; /* out, in the arena; NULL after a failure means that memory ran out */
    int stack_kib;           /* PostgreSQL's own recursion checks fail beyond this */
    bool standard_strings;
} Call;

typedef struct {
    MemoryContext current, top, error;
    sigjmp_buf *handler;
    struct ErrorContextCallback *callbacks;
} ThreadState;

static ThreadState enter(MemoryContext arena, MemoryContext reserve, sigjmp_buf *handler)
{
    ThreadState outer = {CurrentMemoryContext, TopMemoryContext, ErrorContext, PG_exception_stack, error_context_stack};
    CurrentMemoryContext = arena;
    TopMemoryContext = NULL; /* otherwise a failed allocation prints statistics to stderr */
    ErrorContext = reserve;
    PG_exception_stack = handler;
    error_context_stack = NULL;
    return outer;
}

static void leave(const ThreadState *outer)
{
    CurrentMemoryContext = outer->current;
    TopMemoryContext = outer->top;
    ErrorContext = outer->error;
    PG_exception_stack = outer->handler;
    error_context_stack = outer->callbacks;
}

/* Copying the error allocates, so it can fail too. */
static void take_error(Call *call, sigjmp_buf *handler)
{
    CurrentMemoryContext = call->arena;
    error_context_stack = NULL;
    if (sigsetjmp(*handler, 0) == 0)
        call->error = CopyErrorData();
    CurrentMemoryContext = call->arena;
    FlushErrorState();
}

static bool guarded(Call *call, void (*work)(void *), void *arguments)
{
    sigjmp_buf handler;
    volatile bool done = false;
    const ThreadState outer = enter(call->arena, call->reserve, &handler);
    const bool outer_strings = standard_conforming_strings;
    char *const outer_base = set_stack_base();

    SetDatabaseEncoding(ENCODING_UTF8);
    standard_conforming_strings = call->standard_strings;
    assign_max_stack_depth(call->stack_kib, NULL);
    if (sigsetjmp(handler, 0) == 0) {
        work(arguments);
        done = true;
    } else {
        take_error(call, &handler);
    }
    assign_max_stack_depth(max_stack_depth, NULL);
    restore_stack_base(outer_base);
    standard_conforming_strings = outer_strings;
    leave(&outer);
    return done;
}

/*
 * PostgreSQL exits the process if an error is raised with no context to format it in, and creating the first
 * context can raise one. This stand-in answers the first allocation for that message by jumping to the handler.
 */
typedef struct {
    void *(*alloc)(MemoryContext, size_t, int);
} StandInMethods;

typedef struct {
    unsigned tag;
    bool is_reset, allow_in_critical_section;
    size_t allocated;
    const StandInMethods *methods;
    void *unused[7];
} StandIn;

static void *give_up(MemoryContext context, size_t size, int flags)
{
    (void) context, (void) size, (void) flags;
    siglongjmp(*PG_exception_stack, 1);
}

/*
 * Returns NULL when memory has run out. With no parent, and a minimum size that keeps it off the per-thread
 * free lists, the context belongs to no thread.
 */
MemoryContext pgp_arena_new(unsigned context_tag)
{
    static const StandInMethods methods = {give_up};
    StandIn stand_in = {.tag = context_tag, .methods = &methods};
    sigjmp_buf handler;
    MemoryContext volatile arena = NULL;
    const ThreadState outer = enter(NULL, (MemoryContext) &stand_in, &handler);

    if (sigsetjmp(handler, 0) == 0) {
        arena = AllocSetContextCreateInternal(NULL, "pg_parameterize", FIRST_BLOCK, FIRST_BLOCK, LARGEST_BLOCK);
    } else {
        ((StandIn *) ErrorContext)->is_reset = true; /* so that flushing calls none of its methods */
        FlushErrorState();
    }
    leave(&outer);
    return arena;
}

static char *terminated(const char *text, size_t length)
{
    char *copy = palloc(length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

typedef struct {
    const char *sql;
    size_t length;
    struct List **statements;
} Parse;

static void parse(void *arguments)
{
    Parse *job = arguments;
    char *sql = terminated(job->sql, job->length);
    *job->statements = raw_parser(sql, WHOLE_STATEMENTS);
    pfree(sql);
}

bool pgp_parse(Call *call, const char *sql, size_t length, struct List **statements)
{
    return guarded(call, parse, &(Parse){sql, length, statements});
}

typedef struct {
    const char *sql;
    size_t length;
    struct core_yy_extra_type *state;
    bool *return_comments; /* points into `state` */
    void (*emit)(void *sink, int token, int start);
    void *sink;
} Scan;

static void scan(void *arguments)
{
    Scan *job = arguments;
    void *scanner = scanner_init(terminated(job->sql, job->length), job->state, &ScanKeywords, ScanKeywordTokens);
    void *value;
    int token, start;

    *job->return_comments = true;
    while ((token = core_yylex((union core_YYSTYPE *) &value, &start, scanner)) != 0)
        job->emit(job->sink, token, start);
}

bool pgp_scan(Call *call, const char *sql, size_t length, struct core_yy_extra_type *state, bool *return_comments,
              void (*emit)(void *, int, int), void *sink)
{
    return guarded(call, scan, &(Scan){sql, length, state, return_comments, emit, sink});
}

typedef struct {
    struct RawStmt *statement;
    struct PostgresDeparseOpts *options;
    struct StringInfoData *out;
} Deparse;

static __thread bool deparsing;

/*
 * Debug builds of libpg_query have assertions, and its deparser asserts on some statements that it merely cannot
 * write. This takes the place of the library's handler, to make those an error instead of an abort.
 */
__attribute__((weak, noreturn)) void ExceptionalCondition(const char *condition, const char *file, int line)
{
    if (deparsing && errstart(LEVEL_ERROR, NULL)) {
        deparsing = false;
        errmsg_internal("the deparser does not support this statement");
        errfinish(file, line, __func__);
    }
    fprintf(stderr, "libpg_query: failed assertion \"%s\" at %s:%d\n", condition, file, line);
    abort();
}

static void deparse(void *arguments)
{
    Deparse *job = arguments;
    initStringInfo(job->out);
    deparseRawStmtOpts(job->out, job->statement, job->options);
}

bool pgp_deparse(Call *call, struct RawStmt *statement, struct PostgresDeparseOpts *options, struct StringInfoData *out)
{
    deparsing = true;
    const bool done = guarded(call, deparse, &(Deparse){statement, options, out});
    deparsing = false;
    return done;
}

static void describe_version(void *out)
{
    *(char **) out = pg_query_nodes_to_json(NULL);
}

/* An empty tree as JSON: the one place where the linked library states its version. */
bool pgp_version(Call *call, char **out)
{
    return guarded(call, describe_version, out);
}

#ifdef PGP_CHECK_AGAINST_HEADERS
_Static_assert(LEVEL_ERROR == ERROR, "error level");
_Static_assert((int) ENCODING_UTF8 == (int) PG_UTF8, "encoding");
_Static_assert((int) WHOLE_STATEMENTS == (int) RAW_PARSE_DEFAULT, "parse mode");
_Static_assert(sizeof(core_YYSTYPE) == sizeof(void *), "token value");
_Static_assert(sizeof(StandIn) == sizeof(MemoryContextData), "context size");
_Static_assert(offsetof(StandIn, tag) == offsetof(MemoryContextData, type), "context tag");
_Static_assert(offsetof(StandIn, is_reset) == offsetof(MemoryContextData, isReset), "context flag");
_Static_assert(offsetof(StandIn, methods) == offsetof(MemoryContextData, methods), "context methods");
_Static_assert(offsetof(StandInMethods, alloc) == offsetof(MemoryContextMethods, alloc), "allocator");
#endif
