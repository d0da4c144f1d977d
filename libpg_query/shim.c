/*
 * PostgreSQL reports errors with longjmp, which must never cross a Rust frame, so every call that
 * can fail is made from here.
 *
 * Each entry point installs its own memory contexts and puts the thread's state back afterwards.
 * That takes the place of pg_query_init, which would use up a pthread key for each thread.
 */
#include "postgres.h"

#include "common/keywords.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/memnodes.h"
#include "parser/parser.h"
#include "parser/scanner.h"
#include "utils/guc_hooks.h"
#include "utils/memutils.h"

#include "postgres_deparse.h"

enum { FIRST_BLOCK = 8192, LARGEST_BLOCK = 8 << 20 };

/* Mirrored by `Call` in src/ffi/call.rs. */
typedef struct {
    MemoryContext arena;   /* takes every allocation */
    MemoryContext reserve; /* where PostgreSQL formats an error */
    ErrorData *error;      /* out, in the arena; NULL after a failure means that memory ran out */
    int stack_kib;         /* PostgreSQL's own recursion checks fail beyond this */
    bool standard_strings;
} Call;

typedef struct {
    MemoryContext current, error;
    sigjmp_buf *handler;
    ErrorContextCallback *callbacks;
} ThreadState;

static ThreadState enter(MemoryContext arena, MemoryContext reserve, sigjmp_buf *handler)
{
    ThreadState outer = {
        CurrentMemoryContext, ErrorContext, PG_exception_stack, error_context_stack,
    };
    CurrentMemoryContext = arena;
    ErrorContext = reserve;
    PG_exception_stack = handler;
    error_context_stack = NULL;
    return outer;
}

static void leave(const ThreadState *outer)
{
    CurrentMemoryContext = outer->current;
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
    const pg_stack_base_t outer_base = set_stack_base();

    SetDatabaseEncoding(PG_UTF8);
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
 * PostgreSQL exits the process if an error is raised with no context to format it in, and creating
 * the first context can raise one. So a stand-in context answers the first allocation for that
 * message with this, which jumps to the handler.
 */
static void *give_up(MemoryContext context, size_t size, int flags)
{
    (void) context, (void) size, (void) flags;
    siglongjmp(*PG_exception_stack, 1);
}

/*
 * Returns NULL when memory has run out. With no parent, and a minimum size that keeps it off the
 * per-thread free lists, the context belongs to no thread.
 */
MemoryContext pgp_arena_new(void)
{
    static const MemoryContextMethods methods = {.alloc = give_up};
    MemoryContextData stand_in = {.type = T_AllocSetContext, .methods = &methods};
    sigjmp_buf handler;
    MemoryContext volatile arena = NULL;
    const ThreadState outer = enter(NULL, &stand_in, &handler);

    if (sigsetjmp(handler, 0) == 0) {
        arena = AllocSetContextCreateInternal(NULL, "pg_parameterize", FIRST_BLOCK, FIRST_BLOCK,
                                              LARGEST_BLOCK);
    } else {
        ErrorContext->isReset = true; /* so that flushing calls none of its methods */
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
    List **statements;
} Parse;

static void parse(void *arguments)
{
    Parse *job = arguments;
    char *sql = terminated(job->sql, job->length);
    *job->statements = raw_parser(sql, RAW_PARSE_DEFAULT);
    pfree(sql);
}

bool pgp_parse(Call *call, const char *sql, size_t length, List **statements)
{
    return guarded(call, parse, &(Parse){sql, length, statements});
}

typedef struct {
    const char *sql;
    size_t length;
    core_yy_extra_type *state;
    void (*emit)(void *sink, int token, int start);
    void *sink;
} Scan;

static void scan(void *arguments)
{
    Scan *job = arguments;
    char *sql = terminated(job->sql, job->length);
    core_yyscan_t scanner = scanner_init(sql, job->state, &ScanKeywords, ScanKeywordTokens);
    core_YYSTYPE value;
    int token, start;

    job->state->return_comments = true;
    while ((token = core_yylex(&value, &start, scanner)) != 0)
        job->emit(job->sink, token, start);
}

bool pgp_scan(Call *call, const char *sql, size_t length, core_yy_extra_type *state,
              void (*emit)(void *, int, int), void *sink)
{
    return guarded(call, scan, &(Scan){sql, length, state, emit, sink});
}

typedef struct {
    RawStmt *statement;
    PostgresDeparseOpts *options;
    StringInfoData *out;
} Deparse;

static __thread bool deparsing;

/*
 * Debug builds of libpg_query have assertions, and its deparser asserts on some statements that it
 * merely cannot write. This takes the place of the library's handler, to make those an error
 * instead of an abort.
 */
void ExceptionalCondition(const char *condition, const char *file, int line)
{
    if (deparsing && errstart(ERROR, NULL)) {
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

bool pgp_deparse(Call *call, RawStmt *statement, PostgresDeparseOpts *options, StringInfo out)
{
    deparsing = true;
    const bool done = guarded(call, deparse, &(Deparse){statement, options, out});
    deparsing = false;
    return done;
}
