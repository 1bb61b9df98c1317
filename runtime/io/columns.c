/* Choosing the variables of a result. */
#include "runtime/io/columns.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    SimPool *pool;
    const SimModel *model;
    SimColumns *columns;
    uint8_t *taken; /* by element: a bit for each order of derivative */
    SimName name;
} Selection;

static void add(Selection *selection, SimVariable variable) {
    uint8_t bit = variable.order < 8 ? 1u << variable.order : 0;
    if (variable.element < 0 || selection->taken[variable.element] & bit) return;
    selection->taken[variable.element] |= bit;
    SIM_APPEND(selection->pool, selection->columns->items, selection->columns->count, variable);
}

static SimVariable element_variable(const SimModel *model, int32_t element) {
    return (SimVariable){element, 0, model->elements.rows[element].value};
}

static bool add_if_matching(Selection *selection, const char *pattern, SimVariable variable) {
    if (pattern) {
        sim_write_element_name(&selection->name, selection->model, variable.element, variable.order);
        if (sim_is_stock_flow(selection->model)) selection->name = sim_stock_flow_name(selection->name.text);
        if (!sim_pattern_matches(pattern, selection->name.text)) return false;
    }
    add(selection, variable);
    return true;
}

static bool is_public(const SimDeclaration *declaration) {
    return !(declaration->flags & (SIM_IS_PROTECTED | SIM_IS_HIDDEN)) && declaration->type != SIM_OBJECT;
}

/* A NULL pattern stands for the default. */
static bool add_matches(Selection *selection, const char *pattern) {
    const SimModel *model = selection->model;
    bool is_found = false, takes_parameters = pattern || sim_is_stock_flow(model);
    for (int32_t i = 0; i < model->declarations.count; i++) {
        const SimDeclaration *declaration = &model->declarations.rows[i];
        if (!is_public(declaration) || (!takes_parameters && declaration->variability <= SIM_PARAMETER)) continue;
        for (int32_t j = 0; j < declaration->elements.count; j++)
            is_found |= add_if_matching(selection, pattern, element_variable(model, declaration->elements.first + j));
    }
    for (int32_t i = 0; i < model->derivatives.count && !sim_is_stock_flow(model); i++) {
        const SimDerivative *row = &model->derivatives.rows[i];
        if (row->is_of_state && is_public(sim_declaration_of(model, row->element)))
            is_found |= add_if_matching(selection, pattern, (SimVariable){row->element, row->order, row->value});
    }
    return is_found;
}

/* A scalar, an array, a pattern, a component, or the derivative of an array. */
static bool add_named(Selection *selection, const char *name) {
    SimVariable variable;
    SimSlice slice;
    if (sim_find_slice(selection->model, name, &slice)) {
        for (int32_t i = 0; i < slice.elements.count; i++)
            add(selection, element_variable(selection->model, slice.elements.first + i));
        return true;
    }
    if (sim_find_variable(selection->model, name, &variable)) {
        add(selection, variable);
        return true;
    }
    SimName tidy = sim_comparable_name(selection->model, name);
    if (!*tidy.text) return false;
    if (strchr(tidy.text, '*')) return add_matches(selection, tidy.text);
    int size = (int)strlen(tidy.text) - (tidy.text[strlen(tidy.text) - 1] == ')');
    return add_matches(selection, sim_pool_printf(selection->pool, "%.*s.*", size, tidy.text)) ||
           add_matches(selection, sim_pool_printf(selection->pool, "%.*s[*", size, tidy.text));
}

static void find_places(SimPool *pool, SimColumns *columns) {
    int32_t *positions = SIM_POOL_NEW(pool, int32_t, columns->model->summary.value_count); /* from 1 */
    columns->places = SIM_POOL_NEW(pool, int32_t, columns->count);
    columns->sources = SIM_POOL_NEW(pool, int32_t, columns->count);
    for (int32_t i = 0; i < columns->count; i++) {
        int32_t place = abs(columns->items[i].value);
        if (!positions[place]) {
            columns->places[columns->place_count++] = place;
            positions[place] = columns->place_count;
        }
        columns->sources[i] = positions[place] - 1;
    }
    sim_pool_free(positions);
}

bool sim_columns_select(SimPool *pool, const SimModel *model, const char *option, SimWords names, SimColumns *columns) {
    *columns = (SimColumns){.model = model, .is_default = names.count == 0};
    Selection selection = {
        .pool = pool, .model = model, .columns = columns, .taken = SIM_POOL_NEW(pool, uint8_t, model->elements.count)};
    if (columns->is_default) add_matches(&selection, NULL);
    for (int32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (add_named(&selection, name)) continue;
        if (strchr(name, '*')) return sim_refuse("%s: no variable matches '%s'", option, name);
        return sim_refuse_unknown_name(model, option, name, false);
    }
    find_places(pool, columns);
    return true;
}

bool sim_refuse_unknown_name(const SimModel *model, const char *option, const char *name, bool only_settable) {
    SimName whole = sim_comparable_name(model, name);
    char *bracket = strrchr(whole.text, '[');
    if (bracket && whole.text[strlen(whole.text) - 1] == ']') *bracket = '\0';
    const SimDeclaration *array = sim_find_declaration(model, whole.text);
    if (array && array->elements.count > 0)
        return sim_refuse("%s: there is no element '%s'; the last is '%s'", option, name,
                          sim_element_name(model, array->elements.first + array->elements.count - 1, 0).text);
    SimNearest nearest = {.wanted = whole.text};
    sim_offer_names(model, &nearest, only_settable);
    const char *hint = sim_nearest_hint(&nearest);
    return sim_refuse("%s: %s has no %s '%s'%s%s", option, sim_text(model, model->summary.name),
                      only_settable ? "parameter or input" : "variable", name, hint ? "; " : "", hint ? hint : "");
}
