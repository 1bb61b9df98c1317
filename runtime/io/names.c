/* From elements and places to names, and back. */
#include "runtime/io/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *end, *limit;
} Cursor;

static Cursor cursor_at(SimName *name) {
    name->text[0] = '\0';
    return (Cursor){name->text, name->text + SIM_NAME_SIZE - 1};
}

static void append(Cursor *cursor, const char *text) {
    while (*text && cursor->end < cursor->limit) *cursor->end++ = *text++;
    *cursor->end = '\0';
}

static void append_integer(Cursor *cursor, int32_t integer) {
    char digits[12] = {0}, *first = digits + sizeof digits - 1;
    do *--first = (char)('0' + integer % 10);
    while (integer /= 10);
    append(cursor, first);
}

static void append_scope(Cursor *cursor, const SimModel *model, int32_t scope) {
    if (scope <= 0) return;
    const SimScope *row = &model->scopes.rows[scope];
    append_scope(cursor, model, row->parent);
    if (row->parent > 0) append(cursor, ".");
    append(cursor, sim_text(model, row->name));
}

static void append_declaration(Cursor *cursor, const SimModel *model, const SimDeclaration *declaration) {
    append_scope(cursor, model, declaration->scope);
    if (declaration->scope > 0) append(cursor, ".");
    append(cursor, sim_text(model, declaration->name));
}

static const SimDimension *dimension_of(const SimModel *model, const SimDeclaration *declaration, int32_t index) {
    return &model->dimensions.rows[declaration->dimensions.first + index];
}

static void append_subscripts(Cursor *cursor, const SimModel *model, const SimDeclaration *declaration,
                              int32_t offset) {
    int32_t stride = declaration->elements.count;
    for (int32_t i = 0; i < declaration->dimensions.count; i++) {
        const SimDimension *dimension = dimension_of(model, declaration, i);
        stride /= dimension->size;
        int32_t position = offset / stride % dimension->size;
        append(cursor, i == 0 ? "[" : ",");
        if (dimension->labels < 0)
            append_integer(cursor, position + 1);
        else
            append(cursor, sim_text(model, model->labels.rows[dimension->labels + position]));
    }
    if (declaration->dimensions.count > 0) append(cursor, "]");
}

const SimDeclaration *sim_declaration_of(const SimModel *model, int32_t element) {
    const SimDeclaration *rows = model->declarations.rows;
    int32_t low = 0, high = model->declarations.count - 1;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (rows[middle].elements.first + rows[middle].elements.count <= element)
            low = middle + 1;
        else
            high = middle;
    }
    return &rows[low];
}

bool sim_attribute_of(const SimModel *model, int32_t element, SimAttributeKind kind, SimReference *reference) {
    const SimDeclaration *declaration = sim_declaration_of(model, element);
    SimRange range = declaration->attributes[kind];
    if (range.count == 0) return false;
    *reference = model->indices.rows[range.first + (range.count == 1 ? 0 : element - declaration->elements.first)];
    return true;
}

SimName sim_scope_name(const SimModel *model, int32_t scope) {
    SimName name;
    Cursor cursor = cursor_at(&name);
    append_scope(&cursor, model, scope);
    return name;
}

SimName sim_declaration_name(const SimModel *model, const SimDeclaration *declaration) {
    SimName name;
    Cursor cursor = cursor_at(&name);
    append_declaration(&cursor, model, declaration);
    return name;
}

void sim_write_element_name(SimName *name, const SimModel *model, int32_t element, int32_t order) {
    Cursor cursor = cursor_at(name);
    if (element < 0) {
        append(&cursor, "time");
        return;
    }
    const SimDeclaration *declaration = sim_declaration_of(model, element);
    for (int32_t i = 0; i < abs(order); i++) append(&cursor, order == SIM_ORDER_PRE ? "pre(" : "der(");
    append_declaration(&cursor, model, declaration);
    append_subscripts(&cursor, model, declaration, element - declaration->elements.first);
    for (int32_t i = 0; i < abs(order); i++) append(&cursor, ")");
}

SimName sim_element_name(const SimModel *model, int32_t element, int32_t order) {
    SimName name;
    sim_write_element_name(&name, model, element, order);
    return name;
}

SimVariable sim_variable_at(const SimModel *model, int32_t place) {
    if (place == SIM_TIME) return (SimVariable){-1, 0, SIM_TIME};
    SimOrigin origin = model->origins.rows[place];
    return (SimVariable){origin.element, origin.order, place};
}

SimName sim_place_name(const SimModel *model, int32_t place) {
    SimVariable variable = sim_variable_at(model, place);
    if (variable.element < 0 && place != SIM_TIME) return (SimName){""};
    return sim_element_name(model, variable.element, variable.order);
}

const char *sim_time_unit(const SimModel *model) {
    return model->summary.time_unit ? sim_text(model, model->summary.time_unit) : "s";
}

SimName sim_variable_unit(const SimModel *model, SimVariable variable) {
    SimName name;
    Cursor cursor = cursor_at(&name);
    const char *time = sim_time_unit(model);
    const char *unit = variable.element < 0 ? time : sim_text(model, sim_declaration_of(model, variable.element)->unit);
    if (variable.order <= 0 || !*unit) {
        append(&cursor, unit);
        return name;
    }
    /* MLS 19.1 allows one slash outside parentheses, so m/s becomes m/s2, and W/K becomes (W/K)/s. */
    const char *slash = strrchr(unit, '/');
    bool is_per_time = slash && strcmp(slash + 1, time) == 0;
    if (slash && !is_per_time) append(&cursor, "(");
    append(&cursor, strcmp(unit, "degC") == 0 ? "K" : unit);
    if (!is_per_time) {
        append(&cursor, slash ? ")/" : "/");
        append(&cursor, time);
    }
    if (variable.order + is_per_time > 1) append_integer(&cursor, variable.order + is_per_time);
    return name;
}

const char *sim_skip_token(const char *text) {
    char quote = *text++;
    if (quote != '\'' && quote != '"') return text;
    while (*text && *text != quote) text += text[0] == '\\' && text[1] ? 2 : 1;
    return text + (*text == quote);
}

SimName sim_tidy_name(const char *text) {
    SimName name;
    Cursor cursor = cursor_at(&name);
    while (*text) {
        const char *next = sim_skip_token(text);
        for (bool is_kept = !isspace((unsigned char)*text); text < next; text++)
            if (is_kept && cursor.end < cursor.limit) *cursor.end++ = *text;
    }
    *cursor.end = '\0';
    return name;
}

SimName sim_stock_flow_name(const char *text) {
    SimName name;
    Cursor cursor = cursor_at(&name);
    for (bool follows_gap = false, is_quoted = false; *text; text++) {
        bool is_line_break = text[0] == '\\' && text[1] == 'n';
        if (is_line_break || isspace((unsigned char)*text) || *text == '_') {
            follows_gap = true;
            text += is_line_break;
        } else if (*text == '\'' && (is_quoted || cursor.end == name.text || strchr("([,.", cursor.end[-1]))) {
            is_quoted = !is_quoted;
        } else if (*text != '"') {
            if (follows_gap && cursor.end > name.text && !strchr("[],", *text) && !strchr("[,", cursor.end[-1]))
                append(&cursor, "_");
            append(&cursor, (const char[]){(char)tolower((unsigned char)*text), '\0'});
            follows_gap = false;
        }
    }
    return name;
}

SimName sim_comparable_name(const SimModel *model, const char *text) {
    return sim_is_stock_flow(model) ? sim_stock_flow_name(text) : sim_tidy_name(text);
}

/* Compares from the end, where most names differ. */
static bool is_named(const SimModel *model, const SimDeclaration *declaration, const char *name, size_t size) {
    if (sim_is_stock_flow(model)) {
        SimName own = sim_stock_flow_name(sim_text(model, declaration->name));
        return strlen(own.text) == size && memcmp(own.text, name, size) == 0;
    }
    int32_t text = declaration->name, scope = declaration->scope;
    for (;;) {
        const char *part = sim_text(model, text);
        size_t part_size = strlen(part);
        if (part_size > size || memcmp(name + size - part_size, part, part_size) != 0) return false;
        size -= part_size;
        if (scope <= 0) return size == 0;
        if (size == 0 || name[--size] != '.') return false;
        text = model->scopes.rows[scope].name;
        scope = model->scopes.rows[scope].parent;
    }
}

static const SimDeclaration *find_declaration(const SimModel *model, const char *name, size_t size) {
    for (int32_t i = 0; i < model->declarations.count; i++)
        if (is_named(model, &model->declarations.rows[i], name, size)) return &model->declarations.rows[i];
    return NULL;
}

const SimDeclaration *sim_find_declaration(const SimModel *model, const char *name) {
    SimName tidy = sim_comparable_name(model, name);
    return find_declaration(model, tidy.text, strlen(tidy.text));
}

/* The position from 0 that the subscript [text, end) selects, or -1. A literal need not be qualified. */
static int32_t find_position(const SimModel *model, const SimDimension *dimension, const char *text, const char *end) {
    if (dimension->labels < 0) {
        char *stop;
        long number = strtol(text, &stop, 10);
        return stop == end && number >= 1 && number <= dimension->size ? (int32_t)number - 1 : -1;
    }
    for (int32_t i = 0; i < dimension->size; i++)
        if (sim_literal_matches(sim_text(model, model->labels.rows[dimension->labels + i]), text, (size_t)(end - text)))
            return i;
    return -1;
}

bool sim_literal_matches(const char *literal, const char *text, size_t size) {
    size_t literal_size = strlen(literal), common = size < literal_size ? size : literal_size;
    const char *literal_tail = literal + literal_size - common, *tail = text + size - common;
    return common > 0 && memcmp(literal_tail, tail, common) == 0 &&
           (literal_tail == literal || literal_tail[-1] == '.') && (tail == text || tail[-1] == '.');
}

static bool find_slice(const SimModel *model, const char *name, SimSlice *slice) {
    const char *end = name + strlen(name), *bracket = end;
    if (end > name && end[-1] == ']' && !sim_is_stock_flow(model))
        for (const char *at = name; *at; at = sim_skip_token(at))
            if (*at == '[') bracket = at;
    const SimDeclaration *declaration = find_declaration(model, name, (size_t)(bracket - name));
    if (!declaration) return false;
    *slice = (SimSlice){declaration, declaration->elements, 0};
    for (const char *at = bracket; at + 1 < end; slice->subscript_count++) {
        const char *subscript = ++at;
        while (*at && *at != ',' && *at != ']') at = sim_skip_token(at);
        if (slice->subscript_count == declaration->dimensions.count) return false;
        const SimDimension *dimension = dimension_of(model, declaration, slice->subscript_count);
        int32_t position = find_position(model, dimension, subscript, at);
        if (position < 0) return false;
        slice->elements.count /= dimension->size;
        slice->elements.first += position * slice->elements.count;
    }
    return true;
}

bool sim_find_slice(const SimModel *model, const char *name, SimSlice *slice) {
    SimName tidy = sim_comparable_name(model, name);
    return find_slice(model, tidy.text, slice);
}

bool sim_find_added(const SimModel *model, const char *name, SimSlice *slice) {
    SimName wanted;
    Cursor cursor = cursor_at(&wanted);
    for (append(&cursor, name); cursor.end < cursor.limit && sim_find_slice(model, wanted.text, slice);
         append(&cursor, "'"))
        if (slice->declaration->flags & SIM_IS_PROTECTED) return true;
    return false;
}

const SimDerivative *sim_first_derivative(const SimModel *model, int32_t element) {
    int32_t low = 0, high = model->derivatives.count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (model->derivatives.rows[middle].element < element)
            low = middle + 1;
        else
            high = middle;
    }
    return low < model->derivatives.count && model->derivatives.rows[low].element == element
               ? &model->derivatives.rows[low]
               : NULL;
}

const SimDerivative *sim_next_derivative(const SimModel *model, const SimDerivative *derivative) {
    const SimDerivative *next = derivative + 1;
    return next < model->derivatives.rows + model->derivatives.count && next->element == derivative->element ? next
                                                                                                             : NULL;
}

bool sim_variable_of(const SimModel *model, int32_t element, int32_t order, SimVariable *variable) {
    SimReference value = model->elements.rows[element].value;
    if (order != 0) {
        const SimDerivative *row = sim_first_derivative(model, element);
        while (row && row->order != order) row = sim_next_derivative(model, row);
        if (!row) return false;
        value = row->value;
    }
    *variable = (SimVariable){element, order, value};
    return true;
}

bool sim_find_variable(const SimModel *model, const char *name, SimVariable *variable) {
    SimName tidy = sim_comparable_name(model, name);
    char *inner = tidy.text, *end = inner + strlen(inner);
    int32_t order = 0;
    for (; strncmp(inner, "der(", 4) == 0 && end[-1] == ')'; order++) {
        inner += 4;
        *--end = '\0';
    }
    SimSlice slice;
    if (!find_slice(model, inner, &slice) || slice.subscript_count < slice.declaration->dimensions.count) {
        *variable = sim_variable_at(model, SIM_TIME);
        return order == 0 && strcmp(inner, "time") == 0;
    }
    return sim_variable_of(model, slice.elements.first, order, variable);
}

void sim_offer_names(const SimModel *model, SimNearest *nearest, bool only_settable) {
    for (int32_t i = 0; i < model->declarations.count; i++) {
        const SimDeclaration *declaration = &model->declarations.rows[i];
        bool is_settable = (declaration->variability == SIM_PARAMETER && !(declaration->flags & SIM_IS_FINAL)) ||
                           declaration->flags & SIM_IS_INPUT;
        if (declaration->flags & SIM_IS_HIDDEN || (only_settable && !is_settable)) continue;
        SimName name = sim_declaration_name(model, declaration);
        if (sim_is_stock_flow(model)) name = sim_stock_flow_name(name.text);
        sim_nearest_offer(nearest, name.text);
    }
}

bool sim_pattern_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}
