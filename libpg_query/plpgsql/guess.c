/*
 * Guesses at the types that only a server's catalog could explain.
 *
 * libpg_query takes such a type for a record, or for a scalar if it is written with %TYPE or
 * %ROWTYPE, and it refuses some outright. So it rejects many valid functions. Those are compiled a
 * second time, under one rule: a variable of such a type is a record if the body ever writes a dot
 * after its name, and otherwise a scalar.
 */
#include "job.h"

#include "catalog/pg_namespace_d.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "parser/parse_type.h"
#include "utils/syscache.h"

bool pgp_is_built_in(const TypeName *type)
{
    const int parts = list_length(type->names);

    if (type->pct_type || parts > 2)
        return false;
    if (parts == 2 && strcmp(strVal(linitial(type->names)), "pg_catalog") != 0)
        return false;
    return OidIsValid(GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
                                      CStringGetDatum(strVal(llast(type->names))),
                                      ObjectIdGetDatum(PG_CATALOG_NAMESPACE)));
}

/* A scalar with no OID, as libpg_query makes for %TYPE. */
PLpgSQL_type *pgp_guessed_type(char *name)
{
    PLpgSQL_type *type = palloc0(sizeof(PLpgSQL_type));

    type->typname = name;
    type->ttype = PLPGSQL_TTYPE_SCALAR;
    return type;
}

static bool has_fields(const FunctionParameter *parameter, int number)
{
    return (parameter->name != NULL && pgp_job->has_fields(pgp_job->host, parameter->name)) ||
           pgp_job->has_fields(pgp_job->host, psprintf("$%d", number));
}

static TypeName *stand_in(const TypeName *written, char *name)
{
    TypeName *type = makeTypeName(name);

    type->setof = written->setof;
    return type;
}

/*
 * Gives each unknown type in the signature a built-in stand-in. Returns an item for each
 * parameter, which is the name of its type as written if it has become a scalar, or else NULL.
 */
List *pgp_guess_signature(CreateFunctionStmt *statement)
{
    List *written = NIL;
    char *result = "record";
    int outputs = 0;

    foreach_node(FunctionParameter, parameter, statement->parameters) {
        char *name = "record", *scalar = NULL;

        if (!pgp_is_built_in(parameter->argType)) {
            if (!has_fields(parameter, list_length(written) + 1)) {
                name = "text";
                scalar = TypeNameToString(parameter->argType);
            }
            parameter->argType = stand_in(parameter->argType, name);
        }
        written = lappend(written, scalar);

        /* libpg_query knows of no type that it is an array, which VARIADIC demands. */
        if (parameter->mode == FUNC_PARAM_VARIADIC)
            parameter->mode = FUNC_PARAM_IN;
        /* The result must have the type of the only output, if there is exactly one. */
        if (parameter->mode != FUNC_PARAM_IN && parameter->mode != FUNC_PARAM_DEFAULT)
            result = ++outputs == 1 ? name : "record";
    }
    if (statement->returnType != NULL && !pgp_is_built_in(statement->returnType))
        statement->returnType = stand_in(statement->returnType, result);
    return written;
}
