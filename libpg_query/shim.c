/*
 * PostgreSQL reports errors with longjmp, which must never cross a Rust frame, so every call that
 * can fail is made from here.
 *
 * Each call sets up all of the thread's state that PostgreSQL reads, and nothing reads that state
 * between calls. This takes the place of pg_query_init, which would use up a pthread key for each
 * thread.
 */
#include "shim.h"

#include "common/keywords.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "utils/guc.h"
#include "utils/guc_hooks.h"
#include "utils/memutils.h"

#include "postgres_deparse.h"

/* It comes last, because it defines a name for each keyword. */
#include "gramparse.h"

/* Copying the error allocates, so it can fail too. */
static void take_error(Call *call, sigjmp_buf *handler)
{
    ErrorContext = NULL; /* The copy asserts that this is not the current context. */
    if (!call->arena->is_exhausted) {
        if (sigsetjmp(*handler, 0) == 0)
            call->error = CopyErrorData();
    }
    call->arena->is_exhausted = false;
    FlushErrorState();
}

bool pgp_guarded(Call *call, void (*work)(void *), void *arguments)
{
    sigjmp_buf handler;

    CurrentMemoryContext = ErrorContext = (MemoryContext) call->arena;
    PG_exception_stack = &handler;
    error_context_stack = NULL;
    log_min_messages = ERROR; /* Nobody reads warnings, so they need not be formatted. */
    standard_conforming_strings = call->standard_strings;
    SetDatabaseEncoding(PG_UTF8);
    set_stack_base();
    assign_max_stack_depth(call->stack_kib, NULL);
    if (sigsetjmp(handler, 0) != 0) {
        take_error(call, &handler);
        return false;
    }
    work(arguments);
    return true;
}

/*
 * The deparser has assertions, and in debug builds so has the rest of libpg_query. It asserts on
 * some statements that it merely cannot handle. This takes the place of the library's handler, to
 * make those an error instead of an abort.
 */
void ExceptionalCondition(const char *condition, const char *file, int line)
{
    elog(ERROR, "libpg_query does not support this statement: it assumes %s", condition);
}

char *pgp_terminated(const char *text, size_t length)
{
    char *copy = palloc(length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

typedef struct {
    Token (*next)(void *lexer);
    void *lexer;
    List **statements;
} ParseTokens;

static void parse_tokens(void *arguments)
{
    ParseTokens *job = arguments;
    *job->statements = pgp_run_grammar(job->next, job->lexer);
}

/* A failure gives no error, and frees the unfinished tree if the arena holds nothing else. */
bool pgp_parse_tokens(Call *call, Token (*next)(void *), void *lexer, List **statements)
{
    const bool was_empty = pgp_arena_is_empty(call->arena);

    if (pgp_guarded(call, parse_tokens, &(ParseTokens){next, lexer, statements}))
        return true;
    call->error = NULL;
    if (was_empty)
        pgp_arena_clear(call->arena);
    return false;
}

typedef struct {
    const char *sql;
    size_t length;
    RawParseMode mode;
    List **statements;
} Parse;

static void parse(void *arguments)
{
    Parse *job = arguments;
    char *sql = pgp_terminated(job->sql, job->length);
    List *statements = raw_parser(sql, job->mode);

    /* Every other mode gives a list of RawStmt. */
    if (job->mode == RAW_PARSE_TYPE_NAME) {
        RawStmt *wrapper = makeNode(RawStmt);
        wrapper->stmt = linitial(statements);
        linitial(statements) = wrapper;
    }
    pfree(sql);
    *job->statements = statements;
}

bool pgp_parse(Call *call, const char *sql, size_t length, RawParseMode mode, List **statements)
{
    return pgp_guarded(call, parse, &(Parse){sql, length, mode, statements});
}

typedef struct {
    const char *sql;
    size_t length;
    void (*emit)(void *sink, Token token);
    void *sink;
} ReadTokens;

static void read_tokens(void *arguments)
{
    ReadTokens *job = arguments;
    char *sql = pgp_terminated(job->sql, job->length);
    base_yy_extra_type state = {.have_lookahead = false};
    core_yyscan_t scanner =
        scanner_init(sql, &state.core_yy_extra, &ScanKeywords, ScanKeywordTokens);
    YYSTYPE value = {0};
    int code, location;

    do {
        code = base_yylex(&value, &location, scanner);
        job->emit(job->sink, (Token){(uint64) location << 32 | code, (uintptr_t) value.str});
    } while (code != 0);
}

/* Gives the tokens that the grammar would get from the scanner, to check our lexer against. */
bool pgp_read_tokens(Call *call, const char *sql, size_t length, void (*emit)(void *, Token),
                     void *sink)
{
    return pgp_guarded(call, read_tokens, &(ReadTokens){sql, length, emit, sink});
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
    char *sql = pgp_terminated(job->sql, job->length);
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
    return pgp_guarded(call, scan, &(Scan){sql, length, state, emit, sink});
}

typedef struct {
    RawStmt *statement;
    PostgresDeparseOpts *options;
    StringInfoData *out;
} Deparse;

static void deparse(void *arguments)
{
    Deparse *job = arguments;
    initStringInfo(job->out);
    deparseRawStmtOpts(job->out, job->statement, job->options);
}

bool pgp_deparse(Call *call, RawStmt *statement, PostgresDeparseOpts *options, StringInfo out)
{
    return pgp_guarded(call, deparse, &(Deparse){statement, options, out});
}
