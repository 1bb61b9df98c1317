/* Reading literals by recursive descent. */
#include "runtime/io/literal.h"

#include "runtime/io/names.h"
#include "runtime/units/unit.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef struct {
    SimPool *pool;
    const SimLiteralType *type;
    SimLiteral *literal;
    const char *at;
    const char *unit; /* what follows a whole array */
    const char *problem;
} Reader;

static bool fail(Reader *reader, const char *problem) {
    reader->problem = problem;
    return false;
}

static bool accept(Reader *reader, char character) {
    while (isspace((unsigned char)*reader->at)) reader->at++;
    if (*reader->at != character) return false;
    reader->at++;
    return true;
}

/* The shell removes one level of quotes, so text without any is taken as it stands. */
static bool read_string(Reader *reader, char *text, SimLiteralItem *item) {
    static const char escapes[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    item->string = text;
    if (*text != '"') return true;
    const char *at = text + 1;
    for (; *at && *at != '"'; at++) {
        const char *escape = *at == '\\' && at[1] ? strchr(escapes, *++at) : NULL;
        *text++ = *(escape ? &meanings[escape - escapes] : at);
    }
    *text = '\0';
    return (*at && !at[1]) || fail(reader, "a string must end with its closing quote");
}

static bool read_enumeration(Reader *reader, const char *text, SimLiteralItem *item) {
    const SimLiteralType *type = reader->type;
    const char *choices = "";
    for (int32_t i = 0; i < type->literal_count; i++) {
        item->number = i + 1;
        if (sim_literal_matches(type->literals[i], text, strlen(text))) return true;
        choices = sim_pool_printf(reader->pool, "%s%s%s", choices, i ? ", " : "", type->literals[i]);
    }
    return fail(reader, sim_pool_printf(reader->pool, "'%s' is not one of %s", text, choices));
}

static bool read_number(Reader *reader, const char *text, SimLiteralItem *item) {
    const SimLiteralType *type = reader->type;
    if (*reader->unit) text = sim_pool_printf(reader->pool, "%s %s", text, reader->unit);
    SimUnitText problem;
    if (!sim_quantity_read(text, type->unit, type->is_difference, &item->number, &problem))
        return fail(reader, sim_pool_printf(reader->pool, "%s", problem.text));
    bool is_integer = item->number == floor(item->number) && fabs(item->number) <= 0x1p53;
    return type->type != SIM_INTEGER || is_integer ||
           fail(reader, sim_pool_printf(reader->pool, "'%s' is not an Integer", text));
}

static bool read_item(Reader *reader, char *text, SimLiteralItem *item) {
    switch (reader->type->type) {
    case SIM_REAL:
    case SIM_INTEGER: return read_number(reader, text, item);
    case SIM_BOOLEAN:
        item->number = strcmp(text, "true") == 0;
        return item->number || strcmp(text, "false") == 0 ||
               fail(reader, sim_pool_printf(reader->pool, "'%s' is neither true nor false", text));
    case SIM_STRING: return read_string(reader, text, item);
    case SIM_ENUMERATION: return read_enumeration(reader, text, item);
    case SIM_OBJECT: break;
    }
    return fail(reader, "an external object has no literal");
}

static bool read_scalar(Reader *reader, int32_t depth) {
    SimLiteral *literal = reader->literal;
    if (literal->rank > depth) return fail(reader, "the rows of the array differ in shape");
    while (isspace((unsigned char)*reader->at)) reader->at++;
    const char *begin = reader->at;
    while (*reader->at && (depth == 0 || !strchr(",;}]", *reader->at))) reader->at = sim_skip_token(reader->at);
    const char *end = reader->at;
    while (end > begin && isspace((unsigned char)end[-1])) end--;
    if (end == begin) return fail(reader, "an element is missing");
    SimLiteralItem item = {0};
    if (!read_item(reader, sim_pool_text(reader->pool, begin, (size_t)(end - begin)), &item)) return false;
    SIM_APPEND(reader->pool, literal->items, literal->count, item);
    return true;
}

static bool set_size(Reader *reader, int32_t depth, int32_t size) {
    int32_t *known = &reader->literal->sizes[depth];
    if (*known && *known != size) return fail(reader, "the rows of the array differ in size");
    *known = size;
    return true;
}

static bool read_matrix(Reader *reader) {
    reader->literal->rank = 2;
    do {
        int32_t size = 1;
        for (;; size++) {
            if (!read_scalar(reader, 2)) return false;
            if (!accept(reader, ',')) break;
        }
        if (!set_size(reader, 1, size)) return false;
        reader->literal->sizes[0]++;
    } while (accept(reader, ';'));
    return accept(reader, ']') || fail(reader, "a ] is missing");
}

static bool read_nested(Reader *reader, int32_t depth) {
    if (!accept(reader, '{')) return read_scalar(reader, depth);
    SimLiteral *literal = reader->literal;
    if (depth == SIM_MOST_LITERAL_RANK) return fail(reader, "the array has too many dimensions");
    if (literal->count == 0) literal->rank = depth + 1;
    if (depth >= literal->rank) return fail(reader, "the rows of the array differ in shape");
    int32_t size = 1;
    for (;; size++) {
        if (!read_nested(reader, depth + 1)) return false;
        if (!accept(reader, ',')) break;
    }
    return (accept(reader, '}') || fail(reader, "a } is missing")) && set_size(reader, depth, size);
}

const char *sim_literal_read(SimPool *pool, const char *text, const SimLiteralType *type, SimLiteral *literal) {
    *literal = (SimLiteral){0};
    Reader reader = {pool, type, literal, text, "", NULL};
    const char *closing = *text == '{' ? strrchr(text, '}') : *text == '[' ? strrchr(text, ']') : NULL;
    if (closing && (type->type == SIM_REAL || type->type == SIM_INTEGER)) reader.unit = closing + 1;
    bool is_read = accept(&reader, '[') ? read_matrix(&reader) : read_nested(&reader, 0);
    if (is_read && *reader.at && reader.at != reader.unit) return sim_pool_printf(pool, "unexpected '%s'", reader.at);
    return reader.problem;
}
