/* Two parsers in one program: ours, and the libpg_query that the pg_query crate builds. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <pg_parameterize.h>
#include <pg_query.h>

int main(void)
{
    uint64_t ours;
    if (pgparam_fingerprint("SELECT 1", 8, NULL, &ours) != NULL)
        return 1;
    PgQueryFingerprintResult theirs = pg_query_fingerprint("SELECT 1");
    printf("%016" PRIx64 " %s\n", ours, theirs.fingerprint_str);
    pg_query_free_fingerprint_result(theirs);

    char *json;
    if (pgparam_parse_json("SELECT 1", 8, NULL, &json) != NULL)
        return 1;
    PgQueryParseResult tree = pg_query_parse("SELECT 1");
    const bool is_same = strcmp(json, tree.parse_tree) == 0;
    pg_query_free_parse_result(tree);
    pgparam_string_free(json);
    return is_same ? 0 : 1;
}
