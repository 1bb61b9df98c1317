/* Syntax errors, worded from the tokens that the grammar expected and from the slips that people commonly make. */
#include "compiler/syntax/parser.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_ERRORS = 20, /* per file; more are seldom independent */
    LONGEST_QUOTE = 40
};

typedef struct {
    Parser *parser;
    const char *found;
    const char *const *expected;
    int32_t expected_count;
} Surprise;

Diagnostic *parser_error(Parser *parser, Span span, const char *format, ...) {
    if (parser->is_abandoned) return NEW(parser->arena, Diagnostic);
    Text message = {.arena = parser->scratch};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    parser->is_abandoned = ++parser->error_count == MOST_ERRORS;
    return report_error(parser->compilation, span, "syntax", "%s", text_string(&message));
}

void parser_refuse_nesting(Parser *parser, Span span) {
    if (parser->is_abandoned) return;
    report_error(parser->compilation, span, "too-deep", "this is nested more than %d levels deep", AST_MAX_DEPTH);
    parser->error_count++;
    parser->is_abandoned = true;
}

void parser_refuse_spelling(Parser *parser, const char *correct) {
    parser_error(parser, parser->token, "'%s' is written '%s' in Modelica", token_text(parser, parser->token), correct);
}

void parser_refuse_character(Parser *parser) {
    Span span = parser->token;
    const char *text = token_text(parser, span);
    unsigned char first = (unsigned char)text[0];
    bool is_fatal = first == '/' || first == '"' || first == '\0' || (first >= 0x80 && !text[1]);
    if (parser->is_recovering && !is_fatal) return;
    if (first == '/') {
        parser_error(parser, span, "this comment has no closing '*/'");
    } else if (first == '"') {
        parser_error(parser, span, "this string has no closing '\"'");
    } else if (first == '\'') {
        Diagnostic *error = parser_error(parser, span, "this quoted name is not closed on its line, or is not UTF-8");
        diagnostic_add_detail(parser->compilation, error, "the derivative of x is written der(x)");
    } else if (first == '#') {
        parser_error(parser, span, "a comment begins with '//' in Modelica");
        return;
    } else if (first == '%') {
        parser_error(parser, span, "'%%' is not Modelica; a comment begins with '//', and a remainder is mod(a, b)");
    } else if (is_fatal) {
        parser_error(parser, span, "this file is not UTF-8 text (byte 0x%02X); save it as UTF-8", first);
    } else if (first >= 0x80) {
        Diagnostic *error =
            parser_error(parser, span, "'%s' may stand only in strings, comments and quoted names", text);
        diagnostic_add_detail(parser->compilation, error, "a name in single quotes may hold any character");
    } else if (isprint(first)) {
        parser_error(parser, span, "unexpected character '%c'", first);
    } else {
        parser_error(parser, span, "unexpected control character 0x%02X", first);
    }
    parser->is_recovering = true;
    parser->is_abandoned |= is_fatal;
}

static bool token_begins_line(const Parser *parser) {
    return strpbrk(token_text(parser, (Span){parser->previous_token.end, parser->token.begin}), "\r\n") != NULL;
}

static bool token_is_word(const Parser *parser) {
    const char *text = token_text(parser, parser->token);
    return isalpha((unsigned char)text[0]) || text[0] == '_';
}

static Span after(Span span) {
    return (Span){span.end, span.end};
}

static void add_hint(Parser *parser, Diagnostic *error, const char *hint) {
    diagnostic_add_detail(parser->compilation, error, "%s", hint);
}

static const char *const DECLARATION_HINT = "declarations belong before 'equation' and 'algorithm'";
static const char *const PRODUCT_HINT = "a product needs its '*'";

void parser_refuse_expression(Parser *parser, const AstExpr *expr) {
    if (parser->is_recovering || parser->is_abandoned) return;
    parser->is_recovering = true;
    const char *sign = parser->reading == READING_ALGORITHM ? ":=" : "=";
    if (expr->kind == AST_BINARY && expr->as.binary.op == AST_EQUAL) {
        parser_error(parser, expr->span, "'==' only compares; write '%s' here", sign);
        return;
    }
    Diagnostic *error = parser_error(parser, after(expr->span), "expected '%s' after this expression", sign);
    if (token_is_word(parser) && !token_begins_line(parser))
        add_hint(parser, error, expr->kind == AST_REFERENCE ? DECLARATION_HINT : PRODUCT_HINT);
}

static bool expects(const Surprise *surprise, const char *token) {
    FOR_EACH (i, surprise->expected_count)
        if (strcmp(surprise->expected[i], token) == 0) return true;
    return false;
}

static bool found(const Surprise *surprise, const char *token) {
    return strcmp(surprise->found, token) == 0;
}

static const char *describe_found(const Surprise *surprise) {
    Parser *parser = surprise->parser;
    if (found(surprise, "end of file")) return parser->goal == GOAL_FILE ? "the end of the file" : "the end";
    if (found(surprise, "STRING")) return "a string";
    const char *text = token_text(parser, parser->token);
    if (strlen(text) > LONGEST_QUOTE) return "this";
    return text[0] == '\'' ? text : arena_printf(parser->scratch, "'%s'", text);
}

static const char *describe_expected(const Surprise *surprise) {
    static const struct {
        const char *token, *description;
    } telling[] = {{"import", "a declaration"},
                   {"connect", "an equation"},
                   {"NUMBER", "an expression"},
                   {"';'", "';'"},
                   {"then", "'then'"},
                   {"loop", "'loop'"},
                   {"IDENTIFIER", "a name"},
                   {"model", "'model', 'package' or another kind of class"},
                   {"else", "'else'"},
                   {"STRING", "a string"},
                   {"end of file", "nothing more"}};
    if (expects(surprise, "connect") && surprise->parser->reading == READING_ALGORITHM) return "a statement";
    if (expects(surprise, "']'")) return "',' or ']'";
    FOR_EACH (i, COUNT_OF(telling))
        if (expects(surprise, telling[i].token)) return telling[i].description;
    Text list = {.arena = surprise->parser->scratch};
    FOR_EACH (i, surprise->expected_count) {
        const char *token = surprise->expected[i];
        if (strcmp(token, "for") == 0) continue;
        text_printf(&list, token[0] == '\'' ? "%s%s" : "%s'%s'", list.bytes.count ? " or " : "", token);
    }
    return text_string(&list);
}

static const char *choose_hint(const Surprise *surprise) {
    Parser *parser = surprise->parser;
    bool wants_operand = expects(surprise, "NUMBER"), wants_name = expects(surprise, "IDENTIFIER");
    if (wants_operand && (found(surprise, "ADDITIVE") || found(surprise, "'+'")))
        return "a sign after an operator needs parentheses, as in a*(-b) or a^(-2)";
    if (wants_operand && found(surprise, "if")) return "an if-expression needs parentheses here";
    if (wants_operand && found(surprise, "end") && !expects(surprise, "connect"))
        return "'end' stands for the last index only inside a subscript";
    if (!wants_operand && !wants_name && found(surprise, "POWER")) return "write (a^b)^c or a^(b^c)";
    if (!wants_operand && !wants_name && found(surprise, "RELATION")) return "write a < b and b < c";
    if (found(surprise, "'='") && (expects(surprise, "then") || expects(surprise, "loop")))
        return expects(surprise, "then") ? "equality is tested with '=='" : "a loop is written: for i in 1:n loop";
    if (wants_name && found(surprise, "NUMBER") && token_is(parser, parser->previous_token, ","))
        return "a number is written with a decimal point";
    if (wants_name &&
        (token_is(parser, parser->previous_token, "equations") || token_is(parser, parser->previous_token, "Equation")))
        return "the section begins with the word 'equation'";
    if (expects(surprise, "connect") && found(surprise, "PREFIX")) return DECLARATION_HINT;
    if (expects(surprise, "connect") && (found(surprise, "else") || found(surprise, "elseif")))
        return "only 'if' has 'elseif' and a last 'else'; 'when' has 'elsewhen'";
    if (expects(surprise, "else") && !wants_operand) return "an if-expression always has an 'else'";
    if (parser->reading == READING_DECLARATIONS && parser->brackets.count <= found(surprise, "'('") && !wants_operand) {
        bool follows_name = wants_name && (found(surprise, "'='") || found(surprise, "'('") || found(surprise, "'*'"));
        bool is_statement = found(surprise, "der") || found(surprise, "connect") || found(surprise, "when") ||
                            found(surprise, "for") || found(surprise, "if") || found(surprise, "NUMBER");
        if (follows_name || (expects(surprise, "import") && is_statement))
            return "a declaration begins with a type; equations belong after the word 'equation'";
    }
    if (wants_name && found(surprise, "'='") && token_is(parser, parser->previous_token, "]"))
        return "a modifier sets a whole array, not one of its elements";
    if (wants_name && !expects(surprise, "end") && token_is_word(parser) && !token_begins_line(parser))
        return arena_printf(parser->scratch, "%s is a reserved word", describe_found(surprise));
    bool follows_number = isdigit((unsigned char)token_text(parser, parser->previous_token)[0]);
    if (wants_name || !(found(surprise, "IDENTIFIER") || found(surprise, "'('"))) return NULL;
    if (follows_number && found(surprise, "IDENTIFIER") && parser->reading == READING_DECLARATIONS)
        return "a product needs its '*', and a unit is declared as in Real m(unit = \"kg\") = 2";
    bool follows_operand =
        follows_number || (token_is(parser, parser->previous_token, ")") && parser->reading != READING_DECLARATIONS);
    return follows_operand ? PRODUCT_HINT : NULL;
}

/* What follows an unclosed block is out of step, so parsing ends here. */
static void refuse_open_block(Parser *parser, Span span) {
    Span opener = LAST(parser->blocks);
    const char *word = token_text(parser, opener);
    Diagnostic *error = parser_error(parser, span, "expected 'end %s;'", word);
    diagnostic_add_note(parser->compilation, error, opener, "'%s' begins here", word);
    if (strcmp(word, "if") == 0) add_hint(parser, error, "'else if' opens a second 'if'; 'elseif' does not");
    parser->is_abandoned = true;
}

void parser_refuse_token(Parser *parser, const char *found_token, const char *const *expected, int32_t expected_count) {
    if (parser->is_abandoned) return;
    const Surprise surprise = {parser, found_token, expected, expected_count};
    bool is_at_end = found(&surprise, "end of file");
    parser->lacks_semicolon = expects(&surprise, "';'") && !expects(&surprise, "']'") && !parser->is_recovering &&
                              (is_at_end || found(&surprise, "end") || token_begins_line(parser));
    if (parser->is_recovering) return;
    if (parser->lacks_semicolon) {
        parser_error(parser, after(parser->previous_token), "expected ';'");
    } else if (parser->blocks.count && token_is(parser, parser->previous_token, "end")) {
        refuse_open_block(parser, parser->previous_token);
    } else if (parser->blocks.count && is_at_end && expects(&surprise, "end")) {
        refuse_open_block(parser, after(parser->previous_token));
    } else {
        Diagnostic *error =
            parser_error(parser, is_at_end ? after(parser->previous_token) : parser->token, "expected %s, found %s",
                         describe_expected(&surprise), describe_found(&surprise));
        const char *hint = choose_hint(&surprise);
        bool wants_closer = expects(&surprise, "')'") || expects(&surprise, "']'") || expects(&surprise, "'}'");
        if (hint) add_hint(parser, error, hint);
        if (!hint && wants_closer && parser->open_bracket.begin)
            diagnostic_add_note(parser->compilation, error, parser->open_bracket, "this '%s' is still open",
                                token_text(parser, parser->open_bracket));
    }
}
