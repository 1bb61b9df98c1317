/* Expanding the derivatives of the states in power series.
 * Input:  the state form, and the places of its variables.
 * Output: rows of operations on series (runtime/taylor/series.h), grouped so that like operations follow each other.
 * Method: the recurrences of automatic differentiation; Jorba and Zou, Experimental Mathematics 14(1), 2005.
 *         Factors that hold throughout a step are kept outside, so that terms which differ only in them share rows. */
#include "compiler/taylor/taylor.h"

#include "compiler/state/definitions.h"
#include "runtime/taylor/series.h"

#include <math.h>

enum {
    LARGEST_SOLVED_LOOP = 8, /* Cramer's rule needs 2^n minors */
    LARGEST_MULTIPLIED_POWER = 64
};

/* factor * row, or the factor alone if the row is 0. The factor reads only what holds throughout a step. */
typedef struct {
    const Term *factor;
    int32_t row;
} Series;

typedef struct {
    Arena *arena;
    const Dae *dae;
    Symbolic *symbolic;
    const SimReference *places;
    VECTOR(SimSeriesStep) rows;
    KeyTable row_keys;
    IntVector keyed_rows;
    Map series, values;   /* by term: its Series, and the row of a factor */
    const char *obstacle; /* in the equation in hand */
} Expander;

static int32_t new_row(Expander *expander, SimSeriesStep row) {
    PUSH(expander->arena, expander->rows, row);
    return expander->rows.count - 1;
}

static int32_t shared_row(Expander *expander, SimSeriesStep row) {
    int32_t key = key_intern(expander->arena, &expander->row_keys, &row, sizeof row);
    if (key == expander->keyed_rows.count) PUSH(expander->arena, expander->keyed_rows, new_row(expander, row));
    return expander->keyed_rows.items[key];
}

static int32_t operation(Expander *expander, SimSeriesOperation which, int32_t left, int32_t right, int32_t third) {
    return shared_row(expander, (SimSeriesStep){(int32_t)which, left, right, third, 0});
}

static int32_t number_row(Expander *expander, double number) {
    return shared_row(expander, (SimSeriesStep){.operation = SIM_VALUE_NUMBER, .number = number});
}

static int32_t refuse(Expander *expander, const Term *term) {
    const Term *call = term->op == OP_RESULT ? term->arguments[0] : term;
    if (expander->obstacle) return 0;
    expander->obstacle =
        call->op == OP_CALL ? arena_printf(expander->arena, "calls %s, which is not inlined", call->routine->name)
        : term->op == OP_DELAY || term->op == OP_TRANSPORT ? "reads the past of a variable"
        : term->op == OP_SELECT                            ? "has a subscript that is decided during the run"
        : term->op == OP_STRING                            ? "computes a String"
                                : "can switch or bend without an event, as abs, min, max and noEvent do";
    return 0;
}

/* ---- Values. ---- */

static SimSeriesOperation value_operation(const Term *term) {
    static const SimSeriesOperation elementaries[] = {
#define X(constant, name, count) SIM_VALUE_##constant,
        SYMBOLIC_ELEMENTARIES(X)
#undef X
    };
    switch (term->op) {
    case OP_ELEMENTARY: return elementaries[term->index];
    case OP_MULTIPLY: return SIM_VALUE_MULTIPLY;
    case OP_DIVIDE: return SIM_VALUE_DIVIDE;
    case OP_POWER: return SIM_VALUE_POWER;
    case OP_LESS: return SIM_VALUE_LESS;
    case OP_EQUAL: return SIM_VALUE_EQUAL;
    default: return SIM_VALUE_NUMBER;
    }
}

static int32_t value_row(Expander *expander, const Term *term);

static int32_t new_value_row(Expander *expander, const Term *term) {
    if (term->op == OP_NUMBER) return number_row(expander, term->number);
    if (term->op == OP_SLOT) return operation(expander, SIM_VALUE_PLACE, expander->places[term->index], 0, 0);
    if (term->op > OP_IF) return refuse(expander, term);
    int32_t left = value_row(expander, term->arguments[0]);
    int32_t right = term->count > 1 ? value_row(expander, term->arguments[1]) : 0;
    switch (term->op) {
    case OP_SUM:
        for (int32_t i = 1; i < term->count; i++)
            left = operation(expander, SIM_VALUE_ADD, left, value_row(expander, term->arguments[i]), 0);
        return left;
    case OP_NEGATE: return operation(expander, SIM_VALUE_MULTIPLY, left, number_row(expander, -1), 0);
    case OP_LESS_EQUAL:
        return operation(expander, SIM_VALUE_EQUAL, operation(expander, SIM_VALUE_LESS, right, left, 0), 0, 0);
    case OP_NOT: return operation(expander, SIM_VALUE_EQUAL, left, 0, 0);
    case OP_AND: return operation(expander, SIM_VALUE_CHOOSE, right, left, left);
    case OP_OR: return operation(expander, SIM_VALUE_CHOOSE, left, right, left);
    case OP_IF: return operation(expander, SIM_VALUE_CHOOSE, right, value_row(expander, term->arguments[2]), left);
    default: return operation(expander, value_operation(term), left, right, 0);
    }
}

static int32_t value_row(Expander *expander, const Term *term) {
    int32_t *row = map_get(&expander->values, term);
    if (row) return *row;
    row = NEW(expander->arena, int32_t);
    *row = new_value_row(expander, term);
    map_put(expander->arena, &expander->values, term, row);
    return *row;
}

/* ---- Series. ---- */

static Series plain_series(const Expander *expander, int32_t row) {
    return (Series){term_number(expander->symbolic, 1), row};
}

/* The row of total + addend. */
static int32_t accumulate(Expander *expander, int32_t total, Series addend) {
    if (!addend.row)
        return total ? operation(expander, SIM_SERIES_ADD, total, value_row(expander, addend.factor),
                                 number_row(expander, 1))
                     : value_row(expander, addend.factor);
    if (!total && term_is_number(addend.factor, 1)) return addend.row;
    return operation(expander, SIM_SERIES_ADD, total, addend.row, value_row(expander, addend.factor));
}

static int32_t row_of(Expander *expander, Series series) {
    return accumulate(expander, 0, series);
}

static void remember(Expander *expander, const Term *term, Series series) {
    map_put(expander->arena, &expander->series, term, COPY_ARRAY(expander->arena, &series, 1));
}

static Series expand(Expander *expander, const Term *term);

/* The lowest row with the factor 1 or -1 leads and lends its sign, so that a - b and b - a are one row. */
static Series expand_sum(Expander *expander, const Series *addends, int32_t count) {
    Symbolic *symbolic = expander->symbolic;
    int32_t first = -1;
    FOR_EACH (i, count) {
        bool is_unit =
            addends[i].row && (term_is_number(addends[i].factor, 1) || term_is_number(addends[i].factor, -1));
        if (is_unit && (first < 0 || addends[i].row < addends[first].row)) first = i;
    }
    Series total = first < 0 ? plain_series(expander, 0) : addends[first];
    FOR_EACH (i, count) {
        Series addend = {term_binary(symbolic, OP_MULTIPLY, total.factor, addends[i].factor), addends[i].row};
        if (i != first) total.row = accumulate(expander, total.row, addend);
    }
    return total;
}

static Series multiply(Expander *expander, Series left, Series right) {
    int32_t low = left.row < right.row ? left.row : right.row, high = left.row + right.row - low;
    int32_t row =
        !low ? high : operation(expander, low == high ? SIM_SERIES_SQUARE : SIM_SERIES_MULTIPLY, low, high, 0);
    return (Series){term_binary(expander->symbolic, OP_MULTIPLY, left.factor, right.factor), row};
}

static Series divide(Expander *expander, Series left, Series right) {
    int32_t row = left.row;
    if (right.row) row = operation(expander, SIM_SERIES_DIVIDE, row ? row : number_row(expander, 1), right.row, 0);
    return (Series){term_binary(expander->symbolic, OP_DIVIDE, left.factor, right.factor), row};
}

/* By products, since the recurrence for powers divides by the base, which may pass through zero. */
static Series natural_power(Expander *expander, Series base, int32_t exponent) {
    if (exponent == 1) return base;
    Series half = natural_power(expander, base, exponent / 2), square = multiply(expander, half, half);
    return exponent % 2 ? multiply(expander, square, base) : square;
}

static Series expand_power(Expander *expander, const Term *term, Series base, const Term *exponent) {
    if (exponent->op == OP_NUMBER && exponent->number >= 1 && exponent->number <= LARGEST_MULTIPLIED_POWER &&
        fmod(exponent->number, 1) == 0)
        return natural_power(expander, base, (int32_t)exponent->number);
    int32_t row = row_of(expander, base), power = value_row(expander, exponent);
    int32_t value = operation(expander, value_operation(term), row, term->count > 1 ? power : 0, 0);
    return plain_series(expander, operation(expander, SIM_SERIES_POWER, row, power, value));
}

/* f(x, y) is its value at the start plus the integrals of its partial derivatives, which may involve f again. */
static Series expand_by_chain_rule(Expander *expander, const Term *term, const Series *arguments) {
    Symbolic *symbolic = expander->symbolic;
    int32_t rows[2] = {0}, chains[2] = {0}, total = 0;
    FOR_EACH (i, term->count) rows[i] = row_of(expander, arguments[i]);
    int32_t value = operation(expander, value_operation(term), rows[0], rows[1], 0);
    FOR_EACH (i, term->count) {
        if (!arguments[i].row) continue;
        chains[i] = new_row(expander, (SimSeriesStep){SIM_SERIES_CHAIN, rows[i], 0, total ? 0 : value, 0});
        total = accumulate(expander, total, plain_series(expander, chains[i]));
    }
    remember(expander, term, plain_series(expander, total));
    const Term *general =
        term_rebuild(symbolic, term, (const Term *[]){term_slot(symbolic, 0), term_slot(symbolic, 1)});
    const Term *const *partials = shape_partials(symbolic, shape_of(symbolic, general).shape);
    FOR_EACH (i, term->count) {
        if (!chains[i]) continue;
        const Term *partial =
            term->op != OP_POWER ? term_substitute(symbolic, partials[i], term->arguments)
            : i == 0 ? term_binary(symbolic, OP_DIVIDE, term_binary(symbolic, OP_MULTIPLY, term->arguments[1], term),
                                   term->arguments[0])
                     : term_binary(symbolic, OP_MULTIPLY, term,
                                   term_elementary(symbolic, ELEMENTARY_LOG, term->arguments[0]));
        int32_t slope = row_of(expander, expand(expander, partial));
        expander->rows.items[chains[i]].right = slope;
    }
    return plain_series(expander, total);
}

static bool is_analytic(const Term *term) {
    return term->op == OP_ELEMENTARY && term->index >= ELEMENTARY_SQRT && term->index <= ELEMENTARY_LOG10;
}

static Series expand_operation(Expander *expander, const Term *term, const Series *arguments) {
    Series first = arguments[0], second = arguments[term->count > 1];
    if (term->op == OP_SUM) return expand_sum(expander, arguments, term->count);
    if (term->op == OP_NEGATE) return (Series){term_unary(expander->symbolic, OP_NEGATE, first.factor), first.row};
    if (term->op == OP_MULTIPLY) return multiply(expander, first, second);
    if (term->op == OP_DIVIDE) return divide(expander, first, second);
    if (term->op == OP_POWER && !second.row) return expand_power(expander, term, first, second.factor);
    if (term->op == OP_ELEMENTARY && term->index == ELEMENTARY_SQRT)
        return expand_power(expander, term, first, term_number(expander->symbolic, 0.5));
    if (term->op == OP_POWER || is_analytic(term)) return expand_by_chain_rule(expander, term, arguments);
    if (term->op != OP_IF || first.row) return plain_series(expander, refuse(expander, term));
    int32_t then = row_of(expander, second), otherwise = row_of(expander, arguments[2]);
    return plain_series(expander,
                        operation(expander, SIM_SERIES_CHOOSE, then, otherwise, value_row(expander, first.factor)));
}

static Series expand_slot(Expander *expander, const Term *slot) {
    const DaeVariable *variable = &expander->dae->variables.items[slot->index];
    if (slot->index == expander->dae->time)
        return plain_series(expander, operation(expander, SIM_SERIES_TIME, 0, 0, 0));
    if (variable->variability != VARIABILITY_CONTINUOUS || variable->role != ROLE_MODEL) return (Series){slot, 0};
    return plain_series(expander, operation(expander, SIM_SERIES_INPUT, expander->places[slot->index], 0, 0));
}

static Series expand(Expander *expander, const Term *term) {
    const Series *known = map_get(&expander->series, term);
    if (known) return *known;
    if (term->op == OP_NUMBER) return (Series){term, 0};
    if (term->op == OP_SLOT) return expand_slot(expander, term);
    if (term->op > OP_IF) return plain_series(expander, refuse(expander, term));
    Series *arguments = NEW_ARRAY(expander->arena, Series, term->count);
    const Term **factors = NEW_ARRAY(expander->arena, const Term *, term->count);
    bool is_moving = false;
    FOR_EACH (i, term->count) {
        arguments[i] = expand(expander, term->arguments[i]);
        factors[i] = arguments[i].factor;
        is_moving = is_moving || arguments[i].row;
    }
    Series series = is_moving ? expand_operation(expander, term, arguments)
                              : (Series){term_rebuild(expander->symbolic, term, factors), 0};
    remember(expander, term, series);
    return series;
}

/* ---- The whole program. ---- */

/* By variable: whether the derivatives of the states depend on it continuously. */
static const bool *find_needed(const Expander *expander, const StateForm *form, const DefinitionVector *definitions) {
    const DaeVariable *variables = form->dae->variables.items;
    bool *is_needed = NEW_ARRAY(expander->arena, bool, form->dae->variables.count);
    FOR_EACH (i, form->states.count) is_needed[variables[form->states.items[i]].derivative] = true;
    for (int32_t i = definitions->count - 1; i >= 0; i--) {
        const Definition *definition = &definitions->items[i];
        if (definition->kind != DEFINITION_EXPLICIT || !is_needed[definition->target]) continue;
        Derived parts = shape_of(expander->symbolic, definition->term);
        FOR_EACH (k, parts.shape->slot_count)
            if (variables[parts.sources[k]].variability == VARIABILITY_CONTINUOUS) is_needed[parts.sources[k]] = true;
    }
    return is_needed;
}

static bool report_obstacle(Compilation *compilation, Span span, const char *obstacle) {
    diagnostic_add_detail(compilation,
                          report_unsupported(compilation, span, "the solver taylor on an equation that %s,", obstacle),
                          "every other solver takes this model");
    return false;
}

static bool expand_program(Compilation *compilation, Expander *expander, const StateForm *form) {
    DefinitionVector definitions = definitions_of(expander->arena, form, SIM_DYNAMIC_PROGRAM, LARGEST_SOLVED_LOOP);
    const bool *is_needed = find_needed(expander, form, &definitions);
    FOR_EACH (i, definitions.count) {
        const Definition *definition = &definitions.items[i];
        if (definition->kind > DEFINITION_IMPLICIT || !is_needed[definition->target]) continue;
        if (definition->kind == DEFINITION_IMPLICIT)
            return report_obstacle(compilation, definition->span, "is part of a nonlinear or large algebraic loop");
        Series series = expand(expander, definition->term);
        /* A long chain of equations must not build one deep factor. */
        value_row(expander, series.factor);
        if (expander->obstacle) return report_obstacle(compilation, definition->span, expander->obstacle);
        remember(expander, term_slot(expander->symbolic, definition->target), series);
    }
    return true;
}

typedef struct {
    int32_t level, operation, row;
} Rank;

static int compare_ranks(const void *left, const void *right) {
    const Rank *first = left, *second = right;
    if (first->level != second->level) return first->level - second->level;
    return first->operation != second->operation ? first->operation - second->operation : first->row - second->row;
}

static bool left_is_place(const SimSeriesStep *row) {
    return row->operation == SIM_VALUE_PLACE || row->operation == SIM_SERIES_INPUT;
}

/* Rows at the same depth are independent, and the processor overlaps them best when they are alike. */
static const SimSeriesStep *grouped_rows(const Expander *expander, Arena *arena, int32_t state_count) {
    int32_t count = expander->rows.count;
    Rank *ranks = NEW_ARRAY(expander->arena, Rank, count);
    FOR_EACH (i, count) {
        const SimSeriesStep *row = &expander->rows.items[i];
        int32_t below[] = {left_is_place(row) ? 0 : row->left, row->operation == SIM_SERIES_CHAIN ? 0 : row->right,
                           row->third};
        ranks[i] = (Rank){0, row->operation, i};
        FOR_EACH (k, i > state_count ? COUNT_OF(below) : 0)
            if (ranks[below[k]].level >= ranks[i].level) ranks[i].level = ranks[below[k]].level + 1;
    }
    qsort(ranks, (size_t)count, sizeof *ranks, compare_ranks);
    int32_t *positions = arena_integers(expander->arena, count, 0);
    FOR_EACH (i, count) positions[ranks[i].row] = i;
    SimSeriesStep *rows = NEW_ARRAY(arena, SimSeriesStep, count);
    FOR_EACH (i, count) {
        SimSeriesStep row = expander->rows.items[i];
        rows[positions[i]] = (SimSeriesStep){row.operation, left_is_place(&row) ? row.left : positions[row.left],
                                             positions[row.right], positions[row.third], row.number};
    }
    return rows;
}

bool taylor_expand(Compilation *compilation, const StateForm *form, EmittedModel *emitted) {
    const Dae *dae = form->dae;
    if (form->state_sets.count > 0)
        return report_obstacle(compilation, dae->flat->span, "has its states chosen during the run");
    Expander expander = {
        .arena = arena_scratch(compilation->arena), .dae = dae, .symbolic = dae->symbolic, .places = emitted->places};
    number_row(&expander, 0);
    FOR_EACH (i, form->states.count) {
        new_row(&expander, (SimSeriesStep){.operation = SIM_SERIES_STATE});
        int32_t state = form->states.items[i];
        remember(&expander, term_slot(dae->symbolic, state),
                 plain_series(&expander, emitted->places[state] - SIM_FIRST_STATE + 1));
    }
    bool is_expanded = expand_program(compilation, &expander, form);
    FOR_EACH (i, is_expanded ? form->states.count : 0) {
        int32_t state = form->states.items[i];
        Series slope = expand(&expander, term_slot(dae->symbolic, dae->variables.items[state].derivative));
        SimSeriesStep row = {SIM_SERIES_STATE, 0, slope.row ? slope.row : number_row(&expander, 1),
                             value_row(&expander, slope.factor), 0};
        expander.rows.items[emitted->places[state] - SIM_FIRST_STATE + 1] = row;
    }
    if (is_expanded) {
        emitted->model.series.rows = grouped_rows(&expander, compilation->arena, form->states.count);
        emitted->model.series.count = expander.rows.count;
    }
    arena_release(expander.arena);
    return is_expanded;
}
