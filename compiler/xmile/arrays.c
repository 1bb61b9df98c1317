/* Subscripts and wildcards, section 3.7.1 of the standard. */
#include "compiler/xmile/translation.h"

#include <math.h>

enum { NO_POSITION = -1, FAILED = -2 };

/* The owner's position along the axis, at its `occurrence` among the owner's axes or else at the last. */
static int32_t own_position(const Context *context, const Axis *axis, int32_t occurrence) {
    const XmileVariable *variable = context->owner->variable;
    if (!variable || variable->module != context->module) return NO_POSITION;
    int32_t element = (int32_t)(context->owner - variable->scalars), block = variable->size, position = NO_POSITION;
    FOR_EACH (i, variable->rank) {
        block /= variable->axes[i]->size;
        if (variable->axes[i] == axis && occurrence-- >= 0) position = element / block % axis->size;
    }
    return position;
}

static const Axis *axis_named(const Context *context, const char *text) {
    return map_get(&context->translation->axes, name_key(context->translation, text));
}

int32_t resolve_index_name(const Context *context, const char *text) {
    const Axis *axis = axis_named(context, text);
    if (axis) return own_position(context, axis, 0) + 1;
    const char *dot = strchr(text, '.');
    if (dot) axis = axis_named(context, arena_string(context->translation->arena, text, (size_t)(dot - text)));
    if (axis) return axis_position(context->translation, axis, dot + 1) + 1;
    const XmileVariable *variable = context->owner->variable;
    FOR_EACH (i, variable ? variable->rank : 0) {
        int32_t position = axis_position(context->translation, variable->axes[i], text);
        if (position >= 0) return position + 1;
    }
    return 0;
}

/* One subscript of a reference. */
typedef struct {
    const Context *context;
    const XmileVariable *variable;
    const Axis *axis;
    int32_t occurrence; /* of the axis among the variable's */
    Span span;
} Selection;

static int32_t refuse(const Selection *selection, const char *problem) {
    report_error(selection->context->translation->compilation, selection->span, "subscript",
                 "%s: the subscript for %s %s", selection->variable->name, selection->axis->name, problem);
    return FAILED;
}

/* Where the owner lacks the axis but has one with the same elements, or some of them. */
static int32_t namesake_position(const Context *context, const Axis *axis) {
    const XmileVariable *variable = context->owner->variable;
    int32_t found = NO_POSITION, count = 0;
    FOR_EACH (i, variable ? variable->rank : 0) {
        const Axis *own = variable->axes[i];
        int32_t at = own_position(context, own, 0);
        int32_t position = own->labels && axis->labels && at >= 0
                               ? axis_position(context->translation, axis, own->labels[at])
                               : NO_POSITION;
        if (position >= 0 && count++ == 0) found = position;
    }
    return count == 1 ? found : NO_POSITION;
}

static int32_t wildcard_position(const Selection *selection, const Axis *axis, int32_t size) {
    Wildcards *wildcards = selection->context->wildcards;
    if (!wildcards) {
        int32_t position =
            size == axis->size ? own_position(selection->context, axis, selection->occurrence) : NO_POSITION;
        if (position < 0 && size == axis->size) position = namesake_position(selection->context, axis);
        return position >= 0 ? position : refuse(selection, "must select one element here");
    }
    FOR_EACH (i, wildcards->count)
        if (wildcards->items[i].axis == axis && wildcards->items[i].occurrence == selection->occurrence)
            return wildcards->items[i].size == size
                       ? wildcards->items[i].position
                       : refuse(selection, "selects another number of elements than the others");
    if (wildcards->count == MAX_XMILE_RANK) return refuse(selection, "is one wildcard too many");
    wildcards->items[wildcards->count].axis = axis;
    wildcards->items[wildcards->count].occurrence = selection->occurrence;
    wildcards->items[wildcards->count++].size = size;
    return 0;
}

/* A dimension that is part of another selects by the names of its elements. */
static int32_t map_position(const Selection *selection, const Axis *from, int32_t position) {
    if (from == selection->axis || position < 0) return position;
    int32_t mapped = from->labels
                         ? axis_position(selection->context->translation, selection->axis, from->labels[position])
                         : NO_POSITION;
    if (mapped >= 0) return mapped;
    return from->size == selection->axis->size || (!from->labels && position < selection->axis->size)
               ? position
               : refuse(selection, "names a dimension that does not fit");
}

/* NO_POSITION, with the resolved subscript in `computed`, if it is known only during the run. */
static int32_t position_of(const Selection *selection, const Node *subscript, const Node **computed) {
    const Context *context = selection->context;
    const Axis *named = subscript->text && subscript->count == 0 ? axis_named(context, subscript->text) : NULL;
    if (subscript->kind == NODE_WILDCARD) {
        if (subscript->text && !named) return refuse(selection, "names no dimension");
        const Axis *axis = named ? named : selection->axis;
        return map_position(selection, axis, wildcard_position(selection, axis, axis->size));
    }
    if (subscript->kind == NODE_RANGE) {
        int32_t first = position_of(selection, subscript->children[0], computed),
                last = position_of(selection, subscript->children[1], computed);
        if (first == FAILED || last == FAILED) return FAILED;
        if (first < 0 || last < first) return refuse(selection, "needs a fixed, ascending range");
        int32_t position = wildcard_position(selection, selection->axis, last - first + 1);
        return position < 0 ? position : first + position;
    }
    if (subscript->kind == NODE_NAME && subscript->count == 0) {
        int32_t position = axis_position(context->translation, selection->axis, subscript->text);
        if (position >= 0) return position;
        if (named) position = own_position(context, named, selection->occurrence);
        if (named)
            return map_position(selection, named,
                                position >= 0 ? position : wildcard_position(selection, named, named->size));
    }
    *computed = resolve_node(context, subscript);
    if (!*computed) return FAILED;
    double number = constant_value(*computed, false);
    if (number >= 1 && number < selection->axis->size + 1) return (int32_t)number - 1;
    return subscript->kind == NODE_NUMBER ? refuse(selection, "is out of range") : NO_POSITION;
}

const Node *choose_by_bounds(const Context *context, const Node *selector, const Node *const *bounds,
                             const Node *const *choices, int32_t count) {
    if (count == 1) return choices[0];
    int32_t half = count / 2;
    return FORMULA(context, selector->span, "IF #0 < #1 THEN #2 ELSE #3", selector, bounds[half],
                   choose_by_bounds(context, selector, bounds, choices, half),
                   choose_by_bounds(context, selector, bounds + half, choices + half, count - half));
}

typedef struct {
    int32_t positions[MAX_XMILE_RANK];
    const Node *computed[MAX_XMILE_RANK];
} Subscripts;

/* A computed subscript that is out of range gives 0, as the standard has it by default. */
static const Node *select_from(const Selection *selection, const Subscripts *subscripts, int32_t dimension,
                               int32_t element) {
    const Context *context = selection->context;
    const XmileVariable *variable = selection->variable;
    if (dimension == variable->rank) return scalar_node(context, selection->span, &variable->scalars[element]);
    int32_t size = variable->axes[dimension]->size;
    if (subscripts->positions[dimension] >= 0)
        return select_from(selection, subscripts, dimension + 1, element * size + subscripts->positions[dimension]);
    Arena *arena = context->translation->arena;
    const Node *zero = node_number(arena, selection->span, 0), *selector = subscripts->computed[dimension];
    if (!isnan(constant_value(selector, false))) return zero;
    const Node **bounds = NEW_ARRAY(arena, const Node *, size + 2),
               **choices = NEW_ARRAY(arena, const Node *, size + 2);
    FOR_EACH (i, size + 2) {
        bounds[i] = node_number(arena, selection->span, i);
        choices[i] =
            i == 0 || i > size ? zero : select_from(selection, subscripts, dimension + 1, element * size + i - 1);
    }
    return choose_by_bounds(context, selector, bounds, choices, size + 2);
}

const Node *locate_element(const Context *context, const XmileVariable *variable, const Node *subscripts, Span span) {
    int32_t count = subscripts ? subscripts->count : 0;
    if (count > 0 && count != variable->rank) {
        report_error(context->translation->compilation, span, "subscript", "%s has %d dimensions, not %d",
                     variable->name, variable->rank, count);
        return NULL;
    }
    Selection selection = {context, variable, .span = span};
    Subscripts chosen = {0};
    FOR_EACH (i, variable->rank) {
        selection.axis = variable->axes[i];
        selection.occurrence = 0;
        FOR_EACH (j, i) selection.occurrence += variable->axes[j] == selection.axis;
        chosen.positions[i] = count > 0 ? position_of(&selection, subscripts->children[i], &chosen.computed[i])
                                        : wildcard_position(&selection, selection.axis, selection.axis->size);
        if (chosen.positions[i] == FAILED) return NULL;
    }
    return select_from(&selection, &chosen, 0, 0);
}

const Node *resolve_element(const Context *context, const XmileVariable *variable, const Node *subscripts, Span span) {
    if (!variable->is_graph) return locate_element(context, variable, subscripts, span);
    report_error(context->translation->compilation, span, "arguments", "the graphical function %s needs an argument",
                 variable->name);
    return NULL;
}

static bool advance(Wildcards *wildcards) {
    for (int32_t i = wildcards->count - 1; i >= 0; i--) {
        if (++wildcards->items[i].position < wildcards->items[i].size) return true;
        wildcards->items[i].position = 0;
    }
    return false;
}

const Node *resolve_all_elements(const Context *context, const Node *argument) {
    Arena *arena = context->translation->arena;
    Wildcards wildcards = {0};
    Context inner = *context;
    inner.wildcards = &wildcards;
    VECTOR(const Node *) items = {0};
    do {
        const Node *item = resolve_node(&inner, argument);
        if (!item) return NULL;
        PUSH(arena, items, item);
        double count = 1;
        FOR_EACH (i, wildcards.count) count *= wildcards.items[i].size;
        if (count > MAX_SCALARS) {
            report_error(context->translation->compilation, argument->span, "limit",
                         "this has more than the limit of %d elements", MAX_SCALARS);
            return NULL;
        }
    } while (advance(&wildcards));
    return node_make(arena, NODE_LIST, argument->span, items.items, items.count);
}
