/* Parsing equations, by precedence climbing. */
#include "compiler/xmile/node.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_NESTING = 400 }; /* a long chain of ELSE IF fits, and its translation stays within AST_MAX_DEPTH */

typedef struct {
    Compilation *compilation;
    Arena *arena;
    const char *text, *at, *token_end; /* `token_end` is just past the last token taken */
    const uint32_t *positions;         /* NULL in a formula */
    Span span;                         /* of a formula */
    const char *owner;
    int32_t depth;
} Parser;

typedef VECTOR(const Node *) NodeVector;

Node *node_make(Arena *arena, NodeKind kind, Span span, const Node *const *children, int32_t count) {
    Node *node = NEW(arena, Node);
    *node =
        (Node){.kind = kind, .span = span, .count = count, .size = 1, .children = COPY_ARRAY(arena, children, count)};
    FOR_EACH (i, count) {
        node->size += children[i]->size;
        if (children[i]->depth >= node->depth) node->depth = children[i]->depth + 1;
    }
    return node;
}

const Node *node_number(Arena *arena, Span span, double number) {
    Node *node = node_make(arena, NODE_NUMBER, span, NULL, 0);
    node->number = number;
    return node;
}

Name canonical_name(Compilation *compilation, const char *text, size_t size) {
    char buffer[256];
    char *name = size <= sizeof buffer ? buffer : arena_allocate(compilation->arena, size);
    size_t length = 0;
    bool has_gap = false;
    for (size_t i = 0; i < size; i++) {
        bool is_wide_gap = i + 1 < size && (strncmp(text + i, "\\n", 2) == 0 || strncmp(text + i, "\u00a0", 2) == 0);
        if (is_wide_gap || text[i] == '_' || isspace((unsigned char)text[i])) {
            i += is_wide_gap;
            has_gap = length > 0;
        } else if (text[i] == '\\' && i + 1 < size && text[i + 1] == '"') {
            continue;
        } else if (text[i] != '"') {
            if (has_gap) name[length++] = '_';
            name[length++] = (char)tolower((unsigned char)text[i]);
            has_gap = false;
        }
    }
    return name_intern(compilation, name, length);
}

static Span span_between(const Parser *parser, const char *begin, const char *end) {
    if (!parser->positions) return parser->span;
    return (Span){parser->positions[begin - parser->text], parser->positions[end - parser->text]};
}

static Node *finish(Parser *parser, NodeKind kind, const char *begin, const Node *const *children, int32_t count) {
    return node_make(parser->arena, kind, span_between(parser, begin, parser->token_end), children, count);
}

static void advance(Parser *parser, const char *token_end) {
    parser->at = parser->token_end = token_end;
    for (;;) {
        const char *comment_end = *parser->at == '{' ? strchr(parser->at, '}') : NULL;
        if (comment_end)
            parser->at = comment_end + 1;
        else if (isspace((unsigned char)*parser->at))
            parser->at++;
        else if (strncmp(parser->at, "\u00a0", 2) == 0)
            parser->at += 2;
        else
            return;
    }
}

static bool is_name_character(const char *at) {
    return isalnum((unsigned char)*at) || *at == '_' || *at == '$' || ((*at & 0x80) && strncmp(at, "\u00a0", 2) != 0);
}

static const Node *expected(Parser *parser, const char *what) {
    const char *end = parser->at;
    while (is_name_character(end) || *end == '?') end++;
    if (end == parser->at && *end) end++;
    Diagnostic *diagnostic = report_error(parser->compilation, span_between(parser, parser->at, end), "syntax",
                                          "in the equation of %s: expected %s %s%.*s%s", parser->owner, what,
                                          *parser->at ? "before '" : "at the end", (int)(end - parser->at), parser->at,
                                          *parser->at ? "'" : "");
    if (*parser->at == '?')
        diagnostic_add_detail(parser->compilation, diagnostic, "the tool that wrote this file left the equation out");
    else if (is_name_character(parser->at) && parser->token_end > parser->text &&
             is_name_character(parser->token_end - 1))
        diagnostic_add_detail(
            parser->compilation, diagnostic,
            "hint: a name with spaces needs underscores or quotes, and a macro must be defined in the file");
    return NULL;
}

static bool accept(Parser *parser, const char *token) {
    size_t size = strlen(token);
    if (strncasecmp(parser->at, token, size) != 0 ||
        (isalpha((unsigned char)*token) && is_name_character(parser->at + size)))
        return false;
    advance(parser, parser->at + size);
    return true;
}

/* Past a name, whose parts may be quoted and are joined by dots; `at` itself if there is none. */
static const char *name_end(const char *at) {
    for (;;) {
        if (*at == '"') {
            const char *end = at + 1;
            while (*end && *end != '"') end += end[0] == '\\' && end[1] ? 2 : 1;
            if (!*end) return at;
            at = end + 1;
        } else if (is_name_character(at) || (*at == '.' && (at[1] == '"' || is_name_character(at + 1)))) {
            at++;
        } else if (strncmp(at, "\\n", 2) == 0) {
            at += 2;
        } else {
            return at;
        }
    }
}

static const Node *parse_level(Parser *parser, int32_t level);

static const Node *parse_subscript(Parser *parser) {
    const char *begin = parser->at;
    if (accept(parser, "*")) {
        const char *name = accept(parser, ":") ? parser->at : NULL;
        if (name) advance(parser, name_end(name));
        Node *wildcard = finish(parser, NODE_WILDCARD, begin, NULL, 0);
        if (name) wildcard->text = arena_string(parser->arena, name, (size_t)(parser->token_end - name));
        return wildcard;
    }
    const Node *ends[2] = {parse_level(parser, 0)};
    if (!ends[0] || !accept(parser, ":")) return ends[0];
    ends[1] = parse_level(parser, 0);
    return ends[1] ? finish(parser, NODE_RANGE, begin, ends, 2) : NULL;
}

static bool parse_items(Parser *parser, const char *closer, NodeVector *items) {
    if (*closer == ')' && accept(parser, closer)) return true;
    do {
        const Node *item = *closer == ']' ? parse_subscript(parser) : parse_level(parser, 0);
        if (!item) return false;
        PUSH(parser->arena, *items, item);
    } while (accept(parser, ","));
    return accept(parser, closer) || expected(parser, *closer == ']' ? "',' or ']'" : "',' or ')'");
}

static const Node *parse_name(Parser *parser) {
    const char *begin = parser->at, *end = name_end(begin);
    if (end == begin) return expected(parser, "a value");
    advance(parser, end);
    NodeVector items = {0};
    bool is_call = accept(parser, "("), is_native = !parser->positions && *begin == '$';
    if (is_call ? !parse_items(parser, ")", &items) : accept(parser, "[") && !parse_items(parser, "]", &items))
        return NULL;
    Node *node = finish(parser,
                        is_native ? NODE_NATIVE
                        : is_call ? NODE_CALL
                                  : NODE_NAME,
                        begin, items.items, items.count);
    node->text = arena_string(parser->arena, begin + is_native, (size_t)(end - begin - is_native));
    return node;
}

static const Node *parse_number(Parser *parser) {
    const char *begin = parser->at;
    char *end;
    double number = strtod(begin, &end);
    if (!isfinite(number) || strspn(begin, "0123456789.eE+-") < (size_t)(end - begin))
        return expected(parser, "a decimal number");
    advance(parser, end);
    return node_number(parser->arena, span_between(parser, begin, end), number);
}

static const Node *parse_choice(Parser *parser, const char *begin) {
    static const char *const keywords[] = {"THEN", "ELSE"};
    const Node *parts[3];
    FOR_EACH (i, 3) {
        if (i > 0 && !accept(parser, keywords[i - 1])) return expected(parser, keywords[i - 1]);
        parts[i] = parse_level(parser, 0);
        if (!parts[i]) return NULL;
    }
    return finish(parser, NODE_IF, begin, parts, 3);
}

static const Node *parse_primary(Parser *parser) {
    const char *begin = parser->at;
    if (isdigit((unsigned char)begin[begin[0] == '.'])) return parse_number(parser);
    if (accept(parser, "IF")) return parse_choice(parser, begin);
    if (!parser->positions && accept(parser, "#")) {
        Node *argument = finish(parser, NODE_ARGUMENT, begin, NULL, 0);
        argument->number = *parser->at - '0';
        advance(parser, parser->at + 1);
        return argument;
    }
    if (!accept(parser, "(")) return parse_name(parser);
    const Node *inner = parse_level(parser, 0);
    return !inner || accept(parser, ")") ? inner : expected(parser, "')'");
}

enum { LEVEL_SUM = 4, LEVEL_UNARY = 6 };

/* A power groups to the right and binds tighter than a sign, also in its exponent. */
static const Node *parse_unary(Parser *parser) {
    const char *begin = parser->at;
    if (accept(parser, "+")) return parse_level(parser, LEVEL_UNARY);
    bool is_negation = accept(parser, "-");
    if (is_negation || accept(parser, "NOT")) {
        const Node *operand = parse_level(parser, LEVEL_UNARY);
        return operand ? finish(parser, is_negation ? NODE_NEGATE : NODE_NOT, begin, &operand, 1) : NULL;
    }
    const Node *parts[2] = {parse_primary(parser)};
    if (!parts[0] || !accept(parser, "^")) return parts[0];
    parts[1] = parse_level(parser, LEVEL_UNARY);
    if (!parts[1]) return NULL;
    Node *power = finish(parser, NODE_BINARY, begin, parts, 2);
    power->op = AST_POWER;
    return power;
}

typedef struct {
    const char *token;
    int32_t level;
    AstOperator op;
    const char *function; /* where the operator stands for a built-in function */
} Operator;

static const Operator *accept_operator(Parser *parser, int32_t least_level) {
    static const Operator operators[] = {{"OR", 0, AST_OR, NULL},         {"AND", 1, AST_AND, NULL},
                                         {"<>", 2, AST_NOT_EQUAL, NULL},  {"=", 2, AST_EQUAL, NULL},
                                         {"<=", 3, AST_LESS_EQUAL, NULL}, {">=", 3, AST_GREATER_EQUAL, NULL},
                                         {"<", 3, AST_LESS, NULL},        {">", 3, AST_GREATER, NULL},
                                         {"+", LEVEL_SUM, AST_ADD, NULL}, {"-", LEVEL_SUM, AST_SUBTRACT, NULL},
                                         {"*", 5, AST_MULTIPLY, NULL},    {"//", 5, AST_DIVIDE, "std.safediv"},
                                         {"/", 5, AST_DIVIDE, NULL},      {"MOD", 5, AST_DIVIDE, "std.mod"}};
    FOR_EACH (i, COUNT_OF(operators)) {
        Parser trial = *parser;
        if (!accept(&trial, operators[i].token)) continue;
        if (operators[i].level < least_level) return NULL;
        *parser = trial;
        return &operators[i];
    }
    return NULL;
}

static const Node *parse_sum(Parser *parser, const char *begin, const Node *first, const Operator *sign) {
    NodeVector terms = {0};
    PUSH(parser->arena, terms, first);
    for (; sign; sign = accept_operator(parser, LEVEL_SUM)) {
        const Node *term = parse_level(parser, LEVEL_SUM + 1);
        if (!term) return NULL;
        PUSH(parser->arena, terms,
             sign->op == AST_ADD ? term : node_make(parser->arena, NODE_NEGATE, term->span, &term, 1));
    }
    return finish(parser, NODE_SUM, begin, terms.items, terms.count);
}

static const Node *parse_operation(Parser *parser, const char *begin, const Node *left, const Operator *found) {
    if (found->level == LEVEL_SUM) return parse_sum(parser, begin, left, found);
    const Node *parts[] = {left, parse_level(parser, found->level + 1)};
    if (!parts[1]) return NULL;
    Node *node = finish(parser, found->function ? NODE_CALL : NODE_BINARY, begin, parts, 2);
    node->op = found->op;
    node->text = found->function;
    return node;
}

static const Node *too_deep(Parser *parser) {
    report_error(parser->compilation, span_between(parser, parser->at, parser->at), "limit",
                 "the equation of %s nests deeper than the limit of %d levels", parser->owner, MAX_NESTING);
    return NULL;
}

static const Node *parse_level(Parser *parser, int32_t level) {
    if (parser->depth == MAX_NESTING) return too_deep(parser);
    parser->depth++;
    const char *begin = parser->at;
    const Node *node = parse_unary(parser);
    for (const Operator *found; node && (found = accept_operator(parser, level));) {
        node = parse_operation(parser, begin, node, found);
        if (node && node->depth > MAX_NESTING) node = too_deep(parser);
    }
    parser->depth--;
    return node;
}

static const Node *parse_all(Parser parser) {
    advance(&parser, parser.text);
    const char *begin = parser.at;
    NodeVector items = {0};
    while (*parser.at) {
        const Node *item = parse_level(&parser, 0);
        if (!item) return NULL;
        PUSH(parser.arena, items, item);
        if (*parser.at && !accept(&parser, ",") && !accept(&parser, ";")) return expected(&parser, "an operator");
    }
    return items.count == 1 ? items.items[0]
                            : finish(&parser, NODE_LIST, items.count ? begin : parser.text, items.items, items.count);
}

const Node *node_parse(Compilation *compilation, Arena *arena, const XmlElement *element, const char *owner) {
    return parse_all((Parser){compilation, arena, element->text, .positions = element->positions, .owner = owner});
}

const Node *node_parse_formula(Compilation *compilation, Arena *arena, const char *text, Span span) {
    return parse_all((Parser){compilation, arena, text, .span = span, .owner = "a built-in function"});
}
