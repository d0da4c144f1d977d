/* PL/pgSQL's grammar, with stand-ins for some of the functions that it calls. */
#include "job.h"

#include "parser/parse_type.h"
#include "parser/parser.h"

/* PL/pgSQL's own counts the lines from the start after each compound statement. */
static int line_at(int offset, yyscan_t scanner)
{
    return offset < 0 ? 0 : pgp_job->line_at(pgp_job->host, offset);
}

/* A search for a label passes the variables without comparing their names. */
static PLpgSQL_nsitem *counted(PLpgSQL_nsitem *scope)
{
    for (const PLpgSQL_nsitem *item = scope; item != NULL; item = item->prev)
        take_step();
    return scope;
}

static PLpgSQL_nsitem *find_label(PLpgSQL_nsitem *scope, const char *name)
{
    return plpgsql_ns_lookup_label(counted(scope), name);
}

static PLpgSQL_nsitem *find_loop(PLpgSQL_nsitem *scope)
{
    return plpgsql_ns_find_nearest_loop(counted(scope));
}

/* The next four change nothing unless types are being guessed, as guess.c describes. */

static void look_up_type(ParseState *state, const TypeName *name, Oid *oid, int32 *modifier)
{
    *oid = InvalidOid;
    *modifier = -1;
    if (!pgp_job->guesses_types || pgp_is_built_in(name))
        typenameTypeIdAndMod(state, name, oid, modifier);
}

static PLpgSQL_type *build_type(Oid oid, int32 modifier, Oid collation, TypeName *name)
{
    if (pgp_job->guesses_types && !OidIsValid(oid))
        return pgp_guessed_type(TypeNameToString(name));
    return plpgsql_build_datatype(oid, modifier, collation, name);
}

static PLpgSQL_type *build_array_type(PLpgSQL_type *element)
{
    if (pgp_job->guesses_types)
        return pgp_guessed_type(psprintf("%s[]", element->typname));
    return plpgsql_build_datatype_arrayof(element);
}

static PLpgSQL_variable *build_variable(const char *name, int line, PLpgSQL_type *type, bool named)
{
    /* The scanner cuts any name short but one such as $001, and the JSON repeats it at each use. */
    if (strlen(name) >= NAMEDATALEN)
        ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
                errmsg("a variable's name is longer than %d bytes", NAMEDATALEN - 1));
    if (pgp_job->guesses_types && !OidIsValid(type->typoid) &&
        pgp_job->has_fields(pgp_job->host, name))
        type->ttype = PLPGSQL_TTYPE_REC;
    return plpgsql_build_variable(name, line, type, named);
}

#undef plpgsql_location_to_lineno
#undef plpgsql_ns_lookup_label
#undef plpgsql_ns_find_nearest_loop
#undef typenameTypeIdAndMod
#undef plpgsql_build_datatype
#undef plpgsql_build_datatype_arrayof
#undef plpgsql_build_variable
#define plpgsql_location_to_lineno line_at
#define plpgsql_ns_lookup_label find_label
#define plpgsql_ns_find_nearest_loop find_loop
#define typenameTypeIdAndMod look_up_type
#define plpgsql_build_datatype build_type
#define plpgsql_build_datatype_arrayof build_array_type
#define plpgsql_build_variable build_variable

/*
 * The grammar checks each piece of SQL through one call, which has the piece's offset in a variable
 * named `location`. The host takes the piece instead, and parses it later within its limits.
 */
#undef raw_parser
#define raw_parser(sql, mode) pgp_job->found_sql(pgp_job->host, sql, mode, location)

#include "src_pl_plpgsql_src_pl_gram.c"
