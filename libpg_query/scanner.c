/*
 * The scanner and what it calls for every token, compiled as one file so that those calls can be
 * inlined. It cannot join grammar.c, because flex and Bison define some of the same names.
 */
#include "src_backend_parser_scansup.c"
#include "src_backend_utils_adt_numutils.c"
#include "src_common_keywords.c"
#include "src_common_kwlookup.c"

#include "src_backend_parser_scan.c"
