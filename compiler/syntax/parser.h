/* What the scanner, the grammar and their helpers share. Private to them. */
#ifndef SIMCC_SYNTAX_PARSER_H
#define SIMCC_SYNTAX_PARSER_H

#include "compiler/syntax/ast.h"

/* Prefix keywords, in the order in which they must be written. */
typedef enum {
    PREFIX_REDECLARE = 1 << 0,
    PREFIX_EACH = 1 << 1,
    PREFIX_FINAL = 1 << 2,
    PREFIX_INNER = 1 << 3,
    PREFIX_OUTER = 1 << 4,
    PREFIX_REPLACEABLE = 1 << 5,
    PREFIX_ENCAPSULATED = 1 << 6,
    PREFIX_PARTIAL = 1 << 7,
    PREFIX_EXPANDABLE = 1 << 8,
    PREFIX_PURE = 1 << 9,
    PREFIX_IMPURE = 1 << 10,
    PREFIX_FLOW = 1 << 11,
    PREFIX_STREAM = 1 << 12,
    PREFIX_DISCRETE = 1 << 13,
    PREFIX_PARAMETER = 1 << 14,
    PREFIX_CONSTANT = 1 << 15,
    PREFIX_INPUT = 1 << 16,
    PREFIX_OUTPUT = 1 << 17
} Prefix;

typedef struct {
    unsigned set;
    Span span;
} Prefixes;

typedef enum { PLACE_FILE, PLACE_CLASS, PLACE_MODIFICATION } Place;

/* A class whose text is being read. */
typedef struct {
    Prefixes prefixes;
    AstClass *definition;
    bool is_protected;
    int32_t level; /* its place in `Parser.blocks` */
} OpenClass;

/* A clause of components whose text is being read. */
typedef struct {
    Prefixes prefixes;
    AstName type;
    AstExprList dimensions;
    VECTOR(AstElement *) components;
} OpenClause;

typedef enum { GOAL_FILE, GOAL_CLASS, GOAL_NAME, GOAL_ANNOTATION } Goal;
typedef enum { READING_DECLARATIONS, READING_EQUATIONS, READING_ALGORITHM } Reading;

typedef struct {
    Compilation *compilation;
    Arena *arena, *scratch;
    const Source *source;
    Goal goal;

    void *scanner;
    uint32_t token_count;
    bool follows_restriction;
    uint32_t position, stop;      /* in the source's text: after the latest token, and where to end */
    uint32_t supplied, next_read; /* how far the scanner has been fed, and how much it gets next */
    Span token, previous_token;
    VECTOR(Span) brackets; /* those that are open */
    Span open_bracket;     /* the innermost one before the latest token */
    int32_t square_depth;
    int32_t annotation_depth; /* the number of open brackets at the entries of the current annotation; else 0 */

    VECTOR(Span) blocks; /* the names of the open classes, and the keywords of the open if, for, when and while */
    Reading reading;

    int32_t error_count;
    bool is_recovering; /* an error was reported in this statement, so a further one would be an echo */
    bool lacks_semicolon, is_abandoned;

    AstFile *file;
    AstClass *definition;
    AstName name;
    const AstModification *annotation;
} Parser;

/* grammar/: reads from `position` to `stop`. */
void parser_run(Parser *parser);

/* tokens.c */
size_t token_supply(Parser *parser, char *buffer, size_t capacity);
const char *token_text(const Parser *parser, Span span);
bool token_is(const Parser *parser, Span span, const char *text);
void token_open_bracket(Parser *parser, char bracket);
void token_close_bracket(Parser *parser, char bracket);
/* If the latest token begins an annotation entry that is of no use in a simulation, moves past the entry. */
bool token_skip_entry(Parser *parser, const char *name);
/* If the latest token names a long class that can be parsed later, moves past the name after its `end`. */
bool token_skip_class(Parser *parser, const char *name);
const char *token_string(Parser *parser, bool is_utf8);
Name token_quoted_name(Parser *parser);
AstExpr *token_number(Parser *parser, const char *text, bool is_integer);

/* errors.c */
Diagnostic *parser_error(Parser *parser, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
void parser_refuse_nesting(Parser *parser, Span span);
void parser_refuse_character(Parser *parser);
void parser_refuse_spelling(Parser *parser, const char *correct);
void parser_refuse_expression(Parser *parser, const AstExpr *expr);
/* Tokens go by the grammar's names for them. */
void parser_refuse_token(Parser *parser, const char *found, const char *const *expected, int32_t expected_count);

/* actions.c */
Prefixes parse_prefix(Parser *parser, Prefixes before, Prefix prefix, Span span);
int32_t parse_open_block(Parser *parser, Span opener);
void parse_close_block(Parser *parser, int32_t level, Span closer);
OpenClass *parse_class(Parser *parser, Prefixes prefixes, AstClassPrefix kind, Name name, Span span);
OpenClass *parse_skipped_class(Parser *parser, Prefixes prefixes, AstClassPrefix kind, Name name, Span span);
OpenClass *parse_long_class(Parser *parser, OpenClass *open, const char *description);
OpenClass *parse_short_class(Parser *parser, OpenClass *open, Prefixes prefixes, AstName base, AstExprList dimensions,
                             const AstModification *modification);
OpenClass *parse_class_end(Parser *parser, OpenClass *open, Name name, Span span);
OpenClass *parse_visibility(Parser *parser, OpenClass *open, bool is_protected);
OpenClass *parse_section(Parser *parser, OpenClass *open, AstSection section);
OpenClass *parse_class_annotation(Parser *parser, OpenClass *open, const AstModification *annotation);
AstElement *parse_class_element(Parser *parser, const OpenClass *open, Place place);
void parse_add_element(Parser *parser, OpenClass *open, AstElement *element);
OpenClause *parse_clause(Parser *parser, Prefixes prefixes, AstName type, AstExprList dimensions);
OpenClause *parse_add_component(Parser *parser, OpenClause *clause, AstElement *component, Place place);
AstElement *parse_component(Parser *parser, Name name, Span span, AstExprList dimensions,
                            const AstModification *modification);
AstElement *parse_constraint(Parser *parser, AstElement *element, const AstBase *constraint,
                             AstDescription description);
void parse_add_clause(Parser *parser, OpenClass *open, const OpenClause *clause, const AstBase *constraint,
                      AstDescription description);
AstBase *parse_base(Parser *parser, AstName type, const AstModification *modification);
AstElement *parse_extends(Parser *parser, AstName type, const AstModification *modification,
                          const AstModification *annotation);
AstElement *parse_import(Parser *parser, Name name, Span span, AstName imported);
void parse_add_imports(Parser *parser, OpenClass *open, AstName package, AstLiteralList names);
AstExternal *parse_external_call(Parser *parser, const AstExpr *result, const AstExpr *call);
AstModification *parse_value(Parser *parser, Span span, AstModification *modification, const AstExpr *value);
AstModification *parse_without_breaks(Parser *parser, AstModification *modification);
AstArgument *parse_modifier(Parser *parser, Span span, Prefixes prefixes, AstName name,
                            const AstModification *modification, const char *description);
AstArgument *parse_redeclaration(Parser *parser, Span span, Prefixes prefixes, const AstElement *element);
AstStatement *parse_sides(Parser *parser, Span span, AstStatementKind kind, const AstExpr *left, Span sign,
                          const AstExpr *right);
AstStatement *parse_call_statement(Parser *parser, const AstExpr *call);
AstStatement *parse_statement(Parser *parser, Span span, AstStatementKind kind);
AstStatement *parse_branches(Parser *parser, Span span, AstStatementKind kind, AstBranchList branches);
AstStatement *parse_loop(Parser *parser, Span span, AstIteratorList iterators, const AstExpr *condition,
                         AstStatementList body);
AstArguments *parse_positional(Parser *parser, AstArguments *arguments, const AstExpr *value);
AstExpr *parse_sum(Parser *parser, Span span, AstExpr *left, AstOperator op, const AstExpr *right);
AstExpr *parse_parentheses(Parser *parser, Span span, AstExprList items);
AstExpr *parse_empty_array(Parser *parser, Span span);
AstExpr *parse_checked_depth(Parser *parser, AstExpr *expr);

#endif
