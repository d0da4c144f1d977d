/*
 * libpg_query's deparser, with its assertions in every build. It chooses how to read a node by the
 * names in it, which an edit may have changed, and only those assertions check the choice. The shim
 * turns one that fails into an error.
 */
#undef USE_ASSERT_CHECKING
#define USE_ASSERT_CHECKING 1

#include "postgres_deparse.c"
