/*
 * The grammar and what it calls for every node, compiled as one file so that those calls can be
 * inlined. It takes its tokens either from PostgreSQL's scanner or from our own lexer.
 */
#include "shim.h"

/* With its size known, a node is allocated and zeroed in a few instructions. */
static pg_attribute_always_inline void *new_node(size_t size, NodeTag tag)
{
    Node *const node = memset(allocate(size), 0, size);

    node->type = tag;
    return node;
}

#undef makeNode
#define makeNode(type) ((type *) new_node(sizeof(type), T_##type))
#undef palloc
#define palloc(size) allocate(size)

/* The grammar comes after its helpers, because it defines a macro for each keyword. */
#include "src_backend_nodes_list.c"
#include "src_backend_nodes_makefuncs.c"
#include "src_backend_nodes_value.c"

/* These stand in for the three functions through which the grammar reaches the scanner. */
union YYSTYPE;
static inline int next_token(union YYSTYPE *value, int *location, core_yyscan_t scanner);
static int add_position(int location, core_yyscan_t scanner);
pg_noreturn static void reject_token(const char *message, core_yyscan_t scanner);

#pragma push_macro("base_yylex")
#pragma push_macro("scanner_errposition")
#pragma push_macro("scanner_yyerror")
#undef base_yylex
#undef scanner_errposition
#undef scanner_yyerror
#define base_yylex next_token
#define scanner_errposition add_position
#define scanner_yyerror reject_token

#include "src_backend_parser_gram.c"

#pragma pop_macro("base_yylex")
#pragma pop_macro("scanner_errposition")
#pragma pop_macro("scanner_yyerror")

int base_yylex(YYSTYPE *value, int *location, core_yyscan_t scanner);
#include "src_backend_parser_parser.c"

/* What the grammar has in place of the scanner when it reads from our lexer. */
typedef struct {
    base_yy_extra_type *state; /* The grammar expects this first, where the scanner has it. */
    Token (*next)(void *lexer);
    void *lexer;
} Feed;

/* The real scanner always has a buffer. */
static inline bool is_feed(core_yyscan_t scanner)
{
    return pg_yyget_extra(scanner)->core_yy_extra.scanbuf == NULL;
}

static inline int next_token(YYSTYPE *value, int *location, core_yyscan_t scanner)
{
    if (unlikely(!is_feed(scanner)))
        return base_yylex(value, location, scanner);

    const Feed *const feed = scanner;
    const Token token = feed->next(feed->lexer);
    const int code = (int) token.location_and_code;

#ifdef WORDS_BIGENDIAN
#error "An integer is passed in the low half of a pointer, which must be its first half."
#endif
    value->str = (char *) token.value;
    *location = (int) (token.location_and_code >> 32);
    return code;
}

static int add_position(int location, core_yyscan_t scanner)
{
    return is_feed(scanner) ? 0 : scanner_errposition(location, scanner);
}

static void reject_token(const char *message, core_yyscan_t scanner)
{
    if (is_feed(scanner))
        elog(ERROR, "%s", message);
    scanner_yyerror(message, scanner);
}

List *pgp_run_grammar(Token (*next)(void *lexer), void *lexer)
{
    base_yy_extra_type state;
    Feed feed = {&state, next, lexer};

    state.core_yy_extra.scanbuf = NULL;
    parser_init(&state);
    base_yyparse(&feed);
    return state.parsetree;
}
