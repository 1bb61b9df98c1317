/* The scanner's helpers: its input, the values of literals, and the leaps over graphics, documentation and
 * the classes that are not needed yet. Those are most of a library's text, so they are crossed with memchr and never
 * reach the scanner. */
#include "compiler/syntax/parser.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* What was supplied beyond a skipped entry is thrown away, so the supply starts small and doubles. */
enum { FIRST_READ = 256 };

size_t token_supply(Parser *parser, char *buffer, size_t capacity) {
    if (parser->next_read == 0) parser->next_read = FIRST_READ;
    size_t size = parser->stop - parser->supplied;
    if (size > parser->next_read) size = parser->next_read;
    if (size > capacity) size = capacity;
    memcpy(buffer, parser->source->text + parser->supplied, size);
    parser->supplied += (uint32_t)size;
    if (size == parser->next_read) parser->next_read *= 2;
    return size;
}

static const char *first_byte(const Parser *parser, Span span) {
    return parser->source->text + (span.begin - parser->source->base);
}

const char *token_text(const Parser *parser, Span span) {
    return arena_string(parser->scratch, first_byte(parser, span), span.end - span.begin);
}

bool token_is(const Parser *parser, Span span, const char *text) {
    size_t size = strlen(text);
    return span.end - span.begin == size && memcmp(first_byte(parser, span), text, size) == 0;
}

void token_open_bracket(Parser *parser, char bracket) {
    PUSH(parser->scratch, parser->brackets, parser->token);
    parser->square_depth += bracket == '[';
    if (parser->brackets.count > AST_MAX_DEPTH) parser_refuse_nesting(parser, parser->token);
}

void token_close_bracket(Parser *parser, char bracket) {
    if (parser->brackets.count == parser->annotation_depth) parser->annotation_depth = 0;
    if (parser->brackets.count > 0) parser->brackets.count--;
    if (bracket == ']' && parser->square_depth > 0) parser->square_depth--;
}

/* After the closing quote; NULL if there is none. */
static const char *skip_quoted(const char *open, const char *end) {
    for (const char *at = open + 1; (at = memchr(at, *open, (size_t)(end - at))); at++) {
        const char *before = at;
        while (before[-1] == '\\') before--;
        if ((at - before) % 2 == 0) return at + 1;
    }
    return NULL;
}

/* After the comment, or after the '/' if it begins none; NULL if it does not end. */
static const char *skip_comment(const char *slash, const char *end) {
    const char *at = slash + 1;
    if (at < end && *at == '*') {
        at = memmem(at + 1, (size_t)(end - at - 1), "*/", 2);
        return at ? at + 2 : NULL;
    }
    if (at < end && *at == '/')
        while (at < end && *at != '\n' && *at != '\r') at++;
    return at;
}

/* The ',' or ')' that ends an entry. NULL if the entry is malformed, which the grammar can explain better. */
static const char *find_entry_end(const char *at, const char *end) {
    static const bool matters[256] = {['"'] = true, ['\''] = true, ['/'] = true, ['('] = true,
                                      [')'] = true, ['['] = true,  [']'] = true, [';'] = true};
    int32_t depth = 0, square_depth = 0;
    while (at && at < end) {
        if (depth == 0 && (*at == ')' || (*at == ',' && square_depth == 0))) return at;
        if (!matters[(unsigned char)*at]) {
            at++;
        } else if (*at == '"' || *at == '\'') {
            at = skip_quoted(at, end);
        } else if (*at == '/') {
            at = skip_comment(at, end);
        } else if (*at == ';' && square_depth == 0) {
            return NULL;
        } else {
            depth += (*at == '(') - (*at == ')');
            square_depth += (*at == '[') - (*at == ']');
            at++;
        }
    }
    return NULL;
}

static bool is_for_editors(const char *name) {
    static const char *const entries[] = {"Placement", "Line",    "Documentation", "Icon",       "Dialog",    "Diagram",
                                          "Text",      "choices", "IconMap",       "DiagramMap", "conversion"};
    FOR_EACH (i, COUNT_OF(entries))
        if (name[0] == entries[i][0] && strcmp(name, entries[i]) == 0) return true;
    return false;
}

static void skip_to(Parser *parser, const char *end) {
    parser->position = parser->supplied = (uint32_t)(end - parser->source->text);
    parser->token.end = parser->source->base + parser->position;
    parser->next_read = FIRST_READ;
}

bool token_skip_entry(Parser *parser, const char *name) {
    if (parser->annotation_depth == 0 || parser->annotation_depth != parser->brackets.count) return false;
    char before = *first_byte(parser, parser->previous_token);
    if ((before != '(' && before != ',') || parser->goal > GOAL_CLASS || !is_for_editors(name)) return false;
    const char *text = parser->source->text;
    const char *end = find_entry_end(text + parser->position, text + parser->stop);
    if (end) skip_to(parser, end);
    return end != NULL;
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

/* Whether the last word of [begin, end) is `word`. */
static bool ends_with_word(const char *begin, const char *end, const char *word) {
    while (end > begin && isspace((unsigned char)end[-1])) end--;
    size_t size = strlen(word);
    return (size_t)(end - begin) >= size && memcmp(end - size, word, size) == 0 && !is_name_byte((end - size)[-1]);
}

static bool may_name_class(const char *begin, const char *name) {
    static const char *const words[] = {"class", "model",   "record",   "block",    "connector",
                                        "type",  "package", "function", "operator", "extends"};
    FOR_EACH (i, COUNT_OF(words))
        if (ends_with_word(begin, name, words[i])) return true;
    return false;
}

/* After `end name`. NULL if there is none, or if a class inside might have the same name. */
static const char *find_class_end(const char *at, const char *end, const char *name) {
    const char stops[] = {'"', '\'', '/', name[0], '\0'};
    const char *code = at; /* since the latest string or comment */
    size_t size = strlen(name);
    while (at && (at += strcspn(at, stops)) < end && *at) {
        if (*at != name[0]) {
            code = at = *at == '/' ? skip_comment(at, end) : skip_quoted(at, end);
            continue;
        }
        if (!is_name_byte(at[-1]) && strncmp(at, name, size) == 0 && !is_name_byte(at[size])) {
            if (ends_with_word(code, at, "end")) return at + size;
            if (may_name_class(code, at)) return NULL;
        }
        at++;
    }
    return NULL;
}

bool token_skip_class(Parser *parser, const char *name) {
    if (!parser->source->is_library || parser->blocks.count == 0 || parser->brackets.count > 0) return false;
    const char *text = parser->source->text, *body = text + parser->position;
    char next = body[strspn(body, " \t\r\n\f\v")];
    const char *end = next == '"' || is_name_byte(next) ? find_class_end(body, text + parser->stop, name) : NULL;
    if (end) skip_to(parser, end);
    return end != NULL;
}

/* MLS 2.4.4. Zero if `letter` makes no escape. */
static char escaped_character(char letter) {
    static const char letters[] = "'\"?\\abfnrtv", meanings[] = "'\"?\\\a\b\f\n\r\t\v";
    const char *found = strchr(letters, letter);
    return found ? meanings[found - letters] : '\0';
}

const char *token_string(Parser *parser, bool is_utf8) {
    Span span = parser->token;
    const char *text = first_byte(parser, span);
    uint32_t last = span.end - span.begin - 1;
    char *string = arena_allocate(parser->arena, last), *next = string;
    if (!is_utf8)
        report_pedantic(parser->compilation, span, "encoding",
                        "this string is not UTF-8, so '?' stands for its special characters; save the file as UTF-8");
    for (uint32_t at = 1; at < last; at++) {
        char byte = text[at];
        if (byte == '\\' && escaped_character(text[at + 1])) {
            byte = escaped_character(text[++at]);
        } else if (byte == '\\') {
            report_pedantic(parser->compilation, (Span){span.begin + at, span.begin + at + 1}, "unknown-escape",
                            "this backslash begins no escape; write '\\\\' for a backslash");
        } else if (byte == '\r') {
            at += text[at + 1] == '\n';
            byte = '\n';
        } else if (!is_utf8 && (byte & 0x80)) {
            byte = '?';
        }
        *next++ = byte;
    }
    return string;
}

/* MLS 2.3.1: the redundant escapes \? and \" name the same thing as ? and ". */
Name token_quoted_name(Parser *parser) {
    Text name = {.arena = parser->scratch};
    for (const char *at = token_text(parser, parser->token); *at; at++) {
        if (*at == '\\') {
            at++;
            if (*at != '?' && *at != '"') text_append_char(&name, '\\');
        }
        text_append_char(&name, *at);
    }
    return name_of(parser->compilation, text_string(&name));
}

AstExpr *token_number(Parser *parser, const char *text, bool is_integer) {
    double number = strtod(text, NULL);
    if (isinf(number)) parser_error(parser, parser->token, "this number is too large for a Real");
    return ast_number(parser->arena, parser->token, is_integer && number <= INT32_MAX ? AST_INTEGER : AST_REAL, number);
}
