/* Flattening asks about each parameter by name. What it never asks about, the runtime sets or refuses. */
#include "compiler/cli/overrides.h"

#include "runtime/io/literal.h"

#include <string.h>

typedef struct {
    const char *name, *value;
    bool is_taken;
} Override;

struct Overrides {
    Compilation *compilation;
    SimPool *pool;
    SimWords words;
    Override *items;
    bool is_stock_flow;
};

Overrides *overrides_create(Compilation *compilation, SimPool *pool, SimWords parameters, bool is_stock_flow) {
    Overrides *overrides = NEW(compilation->arena, Overrides);
    *overrides = (Overrides){compilation, pool, parameters, NEW_ARRAY(compilation->arena, Override, parameters.count),
                             is_stock_flow};
    FOR_EACH (i, parameters.count) {
        Override *item = &overrides->items[i];
        if (!sim_split_assignment(pool, "-p", parameters.items[i], &item->name, &item->value)) return NULL;
        item->name = name_of(compilation, (is_stock_flow ? sim_stock_flow_name : sim_tidy_name)(item->name).text);
    }
    return overrides;
}

static SimLiteralType literal_type(const Type *type, const UnitAttributes *units) {
    if (type->kind == TYPE_ENUMERATION)
        return (SimLiteralType){SIM_ENUMERATION, NULL, false, type->as.enumeration->literals,
                                type->as.enumeration->count};
    SimType scalar = type->kind == TYPE_REAL      ? SIM_REAL
                     : type->kind == TYPE_INTEGER ? SIM_INTEGER
                     : type->kind == TYPE_BOOLEAN ? SIM_BOOLEAN
                     : type->kind == TYPE_STRING  ? SIM_STRING
                                                  : SIM_OBJECT;
    return (SimLiteralType){
        .type = scalar, .unit = units ? units->unit : NULL, .is_difference = units && units->is_relative};
}

static Value value_of(Arena *arena, const Type *element_type, const SimLiteral *literal) {
    Dimension dimensions[SIM_MOST_LITERAL_RANK];
    FOR_EACH (i, literal->rank) dimensions[i] = (Dimension){literal->sizes[i], NULL};
    Leaf *leaves = NEW_ARRAY(arena, Leaf, literal->count);
    FOR_EACH (i, literal->count)
        leaves[i] = literal->items[i].string ? (Leaf){.string = literal->items[i].string}
                                             : (Leaf){.number = literal->items[i].number};
    return (Value){type_with_dimensions(arena, element_type, literal->rank, dimensions), leaves};
}

static Value override(void *context, const char *name, const Type *element_type, const UnitAttributes *units) {
    Overrides *overrides = context;
    const Override *latest = NULL;
    if (overrides->is_stock_flow) name = name_of(overrides->compilation, sim_stock_flow_name(name).text);
    FOR_EACH (i, overrides->words.count) {
        if (strcmp(overrides->items[i].name, name) != 0) continue;
        overrides->items[i].is_taken = true;
        latest = &overrides->items[i];
    }
    if (!latest) return (Value){0};
    SimLiteralType type = literal_type(element_type, units);
    SimLiteral literal;
    const char *problem = sim_literal_read(overrides->pool, latest->value, &type, &literal);
    if (!problem) return value_of(overrides->compilation->arena, element_type, &literal);
    report_usage(overrides->compilation, (Span){0}, "parameter-value", "-p %s: %s", name, problem);
    return (Value){0};
}

void overrides_offer(Overrides *overrides, FlattenOptions *options) {
    options->override = overrides->words.count ? override : NULL;
    options->override_context = overrides;
}

bool overrides_are_all_taken(const Overrides *overrides) {
    FOR_EACH (i, overrides->words.count)
        if (!overrides->items[i].is_taken) return false;
    return true;
}

static bool is_built_in(const Override *item, const SimModel *model) {
    SimSlice slice;
    if (!item->is_taken || !sim_find_slice(model, item->name, &slice)) return false;
    FOR_EACH (i, slice.elements.count)
        if (model->elements.rows[slice.elements.first + i].setting == SIM_STRUCTURAL) return true;
    return false;
}

SimWords overrides_remaining(const Overrides *overrides, const SimModel *model) {
    SimWords remaining = {0};
    FOR_EACH (i, overrides->words.count)
        if (!is_built_in(&overrides->items[i], model))
            SIM_APPEND(overrides->pool, remaining.items, remaining.count, overrides->words.items[i]);
    return remaining;
}
