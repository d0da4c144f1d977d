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

/*
 * Bison evaluates YYLEX_PARAM each time it wants a token, with its stacks in scope. The other
 * macro has it define the names of its symbols.
 */
static inline void take_list_items(core_yyscan_t scanner, const short *state, union YYSTYPE *value);
#define YYLEX_PARAM (take_list_items(yyscanner, yyssp, yyvsp), yyscanner)
#define YYTOKEN_TABLE 1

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
    Token unread[2]; /* These were read ahead, and the last is the next to be given. */
    int unread_count;
} Feed;

/* The grammar's number for `expr_list`: the items of IN, of ARRAY, of a row of VALUES and so on. */
enum { EXPR_LIST = 1200 };

static inline int code_of(Token token)
{
    return (int) token.location_and_code;
}

static inline int location_of(Token token)
{
    return (int) (token.location_and_code >> 32);
}

static inline Token read_token(Feed *feed)
{
    return feed->unread_count > 0 ? feed->unread[--feed->unread_count] : feed->next(feed->lexer);
}

/* The real scanner always has a buffer. */
static inline bool is_feed(core_yyscan_t scanner)
{
    return pg_yyget_extra(scanner)->core_yy_extra.scanbuf == NULL;
}

static inline int next_token(YYSTYPE *value, int *location, core_yyscan_t scanner)
{
    if (unlikely(!is_feed(scanner)))
        return base_yylex(value, location, scanner);

    const Token token = read_token(scanner);

#ifdef WORDS_BIGENDIAN
#error "An integer is passed in the low half of a pointer, which must be its first half."
#endif
    value->str = (char *) token.value;
    *location = location_of(token);
    return code_of(token);
}

/* The node that the grammar makes of a number or string that stands alone. */
static inline Node *make_constant(Token token)
{
    switch (code_of(token)) {
    case ICONST:
        return makeIntConst((int) token.value, location_of(token));
    case FCONST:
        return makeFloatConst((char *) token.value, location_of(token));
    default:
        return makeStringConst((char *) token.value, location_of(token));
    }
}

/* Appends numbers and strings to the list for as long as a comma follows each. */
static pg_noinline List *append_constants(Feed *feed, List *list)
{
    for (;;) {
        const Token item = read_token(feed);
        const int code = code_of(item);

        if (code == ICONST || code == FCONST || code == SCONST) {
            const Token after = read_token(feed);

            if (code_of(after) == ',') {
                list = lappend(list, make_constant(item));
                continue;
            }
            feed->unread[feed->unread_count++] = after;
        }
        feed->unread[feed->unread_count++] = item;
        return list;
    }
}

/*
 * After `expr_list ','`, a constant and a comma take the grammar through several reductions and
 * back to the same state, with one more item in the list. This adds such items directly. No action
 * reads the location of that comma. `state` and `value` are the tops of the grammar's stacks.
 */
static inline void take_list_items(core_yyscan_t scanner, const short *state, YYSTYPE *value)
{
    if (yystos[state[0]] == yytranslate[','] && yystos[state[-1]] == EXPR_LIST && is_feed(scanner))
        value[-1].list = append_constants(scanner, value[-1].list);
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

    /* The compiler decides this. With another grammar, each text goes to the scanner instead. */
    if (EXPR_LIST >= lengthof(yytname) - 1 || strcmp(yytname[EXPR_LIST], "expr_list") != 0)
        elog(ERROR, "EXPR_LIST is out of date");
    state.core_yy_extra.scanbuf = NULL;
    parser_init(&state);
    base_yyparse(&feed);
    return state.parsetree;
}
