/*
 * The grammar and what it calls for every node, compiled as one file so that those calls can be
 * inlined. The grammar comes after its helpers because it defines a macro for each keyword.
 */
#include "src_backend_utils_mmgr_aset.c"
#include "src_backend_utils_mmgr_mcxt.c"

#include "src_backend_nodes_list.c"
#include "src_backend_nodes_makefuncs.c"
#include "src_backend_nodes_value.c"

#include "src_backend_parser_gram.c"
#include "src_backend_parser_parser.c"
