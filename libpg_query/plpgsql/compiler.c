/* Compiles one function or DO block, and writes it as libpg_query's JSON. */
#include "job.h"

#include "src_pl_plpgsql_src_pl_funcs.c"

/* `#option dump` would print to the host's standard output. */
#undef plpgsql_dumptree
#define plpgsql_dumptree(function) ((void) 0)
/* This serves only execution, and takes quadratic time. */
#undef plpgsql_mark_local_assignment_targets
#define plpgsql_mark_local_assignment_targets(function) ((void) 0)

#include "src_pl_plpgsql_src_pl_comp.c"

/* Only its static functions are used. Its entry point needs these four, and is never called. */
#include "pg_query.h"
#include "pg_query_internal.h"
#define pg_query_enter_memory_context() NULL
#define pg_query_exit_memory_context(context) ((void) 0)
#define pg_query_raw_parse(sql, options) ((PgQueryInternalParsetreeAndError){0})
#define pg_query_free_error(error) ((void) 0)

#include "pg_query_parse_plpgsql.c"

__thread Job *pgp_job;

/* A server checks these first. Without that, the compiler would write past the end of an array. */
static void check_parameter_count(const CreateFunctionStmt *statement)
{
    int inputs = 0;

    foreach_node(FunctionParameter, parameter, statement->parameters)
        inputs += parameter->mode != FUNC_PARAM_OUT && parameter->mode != FUNC_PARAM_TABLE;
    if (inputs > FUNC_MAX_ARGS)
        elog(ERROR, "functions cannot have more than %d arguments", FUNC_MAX_ARGS);
    if (list_length(statement->parameters) - inputs > MaxTupleAttributeNumber)
        elog(ERROR, "functions cannot return more than %d columns", MaxTupleAttributeNumber);
}

static PLpgSQL_function *compile_function(CreateFunctionStmt *statement)
{
    check_parameter_count(statement);

    const List *written = pgp_job->guesses_types ? pgp_guess_signature(statement) : NIL;
    PLpgSQL_function *function = compile_create_function_stmt_via_callback(statement);

    /* The parameters are the first variables, except in a trigger, which has no inputs. */
    for (int index = 0; index < list_length(written); index++) {
        if (list_nth(written, index) != NULL && function->fn_is_trigger == PLPGSQL_NOT_TRIGGER)
            ((PLpgSQL_var *) function->datums[index])->datatype->typname = list_nth(written, index);
    }
    return function;
}

static void compile(void *arguments)
{
    pgp_job = arguments;

    List *statements = raw_parser(pgp_terminated(pgp_job->sql, pgp_job->length), RAW_PARSE_DEFAULT);
    Node *statement = statements == NIL ? NULL : linitial_node(RawStmt, statements)->stmt;
    PLpgSQL_function *function;

    if (statement != NULL && IsA(statement, DoStmt))
        function = compile_do_stmt((DoStmt *) statement);
    else if (statement != NULL && IsA(statement, CreateFunctionStmt))
        function = compile_function((CreateFunctionStmt *) statement);
    else
        elog(ERROR, "the statement is neither a function nor a DO block");

    /* libpg_query writes broken JSON for a trigger's own variables, unless they are plain ones. */
    for (int index = 0; index < function->ndatums; index++) {
        if (function->datums[index]->dtype == PLPGSQL_DTYPE_PROMISE)
            function->datums[index]->dtype = PLPGSQL_DTYPE_VAR;
    }
    pgp_job->json = plpgsqlToJSON(function);
}

bool pgp_plpgsql(Call *call, Job *job)
{
    return pgp_guarded(call, compile, job);
}
