/* State selection: decides which differentiated variables are integrated.
 * Input:  the differentiated constraints.
 * Output: the states; where no fixed choice is safe, state sets with their equations.
 * Method: dummy derivatives (Mattsson and Soederlind, SIAM J. Sci. Comput. 14(3), 1993). For each order of
 *         differentiation, from the highest, the Jacobian of the constraints is reduced at two made-up points. A pivot
 *         column is a dummy. Where a pivot varies and another variable could take its place, the choice
 *         among them is left to the run. */
#include "compiler/sort/echelon.h"
#include "compiler/sort/sorter.h"

#include <math.h>

/* How much a variable is wanted as a state, MLS 4.8.7.1. */
enum {
    RANK_NEVER,
    RANK_NEW_DERIVATIVE,
    RANK_ALGEBRAIC,
    RANK_AVOID,
    RANK_DEFAULT,
    RANK_PREFER,
    RANK_ALWAYS,
    RANK_FIXED
};

typedef struct {
    Sorter *sorter;
    Arena *arena;
    IntVector constraints; /* equations */
    IntVector candidates;  /* derivatives, by column */
    int32_t *column_of;    /* by variable, or -1 */
    Column *columns;
    Row *rows;
    bool *is_dummy; /* by column */
} Level;

static int32_t rank_of(Sorter *sorter, int32_t variable) {
    const Traits *traits = traits_of(sorter, variable);
    if (traits->state_select == STATE_NEVER) return RANK_NEVER;
    if (traits->state_select == STATE_ALWAYS)
        return traits->is_reinitialized || sorter->options.keeps_wished_states ? RANK_FIXED : RANK_ALWAYS;
    if (traits->state_select == STATE_PREFER) return RANK_PREFER;
    if (traits->was_differentiated) return traits->state_select == STATE_AVOID ? RANK_AVOID : RANK_DEFAULT;
    return variable_of(sorter, variable)->role == ROLE_MODEL ? RANK_ALGEBRAIC : RANK_NEW_DERIVATIVE;
}

static Entry probe_entry(Level *level, const DaeEquation *equation, const Term *partial, int32_t row, int32_t column) {
    Entry entry = {.column = column};
    bool is_constant = is_parameter_term(level->sorter, partial, equation->row);
    FOR_EACH (point, POINT_COUNT) {
        double value = probe_term(level->sorter, partial, equation->row, point);
        /* A branch not taken at the made-up point may be taken in the run. */
        if (!isfinite(value) || (value == 0 && !is_constant))
            value = 1 + probe_noise(row, POINT_COUNT * column + (is_constant ? 0 : point));
        entry.values[point] = value;
    }
    return entry;
}

/* The derivative of a constraint depends on the derivatives of its variables as the constraint does on those. */
static void fill_row(Level *level, int32_t row) {
    Sorter *sorter = level->sorter;
    int32_t origin = level->constraints.items[row], order = 0;
    for (; sorter->lineages.items[origin].source >= 0; order++) origin = sorter->lineages.items[origin].source;
    const DaeEquation *equation = &sorter->equations.items[origin];
    const SlotUse *uses = shape_slot_uses(sorter->symbolic, equation->shape);
    FOR_EACH (slot, equation->shape->slot_count) {
        int32_t variable = dae_row(sorter->dae, equation)[slot];
        for (int32_t i = 0; i < order && variable != NO_VARIABLE; i++)
            variable = variable_of(sorter, variable)->derivative;
        if (variable == NO_VARIABLE || level->column_of[variable] < 0) continue;
        if (!slot_counts(sorter, equation->shape, slot)) continue;
        /* A call has no value at compile time, and differentiating its body only to learn that is costly. */
        const Term *partial = term_contents(sorter, equation->shape->term) & CONTAINS_CALL && uses[slot] != SLOT_LINEAR
                                  ? NULL
                                  : shape_partials(sorter->symbolic, equation->shape)[slot];
        int32_t column = level->column_of[variable];
        Entry entry = {column,
                       {1 + probe_noise(row, POINT_COUNT * column), 1 + probe_noise(row, POINT_COUNT * column + 1)}};
        if (partial) entry = probe_entry(level, equation, partial, row, column);
        PUSH(level->arena, level->rows[row].entries, entry);
    }
    echelon_drop_noise(&level->rows[row]);
}

static int32_t find_group(int32_t *groups, int32_t column) {
    while (groups[column] != column) column = groups[column] = groups[groups[column]];
    return column;
}

/* Whether the run may swap an entry's variable with the pivot's. A wish gives way where a differentiated
 * variable's own pivot varies, since holding on to it past that pivot's zero would give a wrong result. */
static bool is_rival(const Level *level, const Row *row, const Entry *entry) {
    const Entry *pivot = &row->entries.items[0];
    int32_t rank = level->columns[entry->column].rank, pivot_rank = level->columns[pivot->column].rank;
    bool varies = !echelon_values_agree(pivot->values[0], pivot->values[1]);
    return rank == pivot_rank || (varies && pivot_rank >= RANK_AVOID && rank < RANK_FIXED);
}

/* Whether the pivot could vanish while a rival does not. */
static bool is_unsafe(const Level *level, const Row *row) {
    const Entry *pivot = &row->entries.items[0];
    if (!row->may_vanish) return false;
    FOR_EACH (i, row->entries.count) {
        const Entry *entry = &row->entries.items[i];
        if (is_rival(level, row, entry) &&
            !echelon_values_agree(entry->values[0] / pivot->values[0], entry->values[1] / pivot->values[1]))
            return true;
    }
    return false;
}

/* total = sum over j of weight j times operand j. It holds only after initialization, which precedes the weights. */
static void add_set_equation(Sorter *sorter, int32_t total, int32_t first_weight, const IntVector *operands) {
    Symbolic *symbolic = sorter->symbolic;
    const Term **terms = NEW_ARRAY(sorter->scratch, const Term *, operands->count);
    Signed *bindings = arena_integers(sorter->scratch, 2 * operands->count + 1, total);
    FOR_EACH (j, operands->count) {
        terms[j] = term_binary(symbolic, OP_MULTIPLY, term_slot(symbolic, 2 * j + 1), term_slot(symbolic, 2 * j + 2));
        bindings[2 * j + 1] = first_weight + j;
        bindings[2 * j + 2] = operands->items[j];
    }
    const Term *sum = term_make(symbolic, OP_SUM, 0, operands->count, terms);
    DaeEquation equation = {.span = variable_span(sorter, operands->items[0]), .kind = EQUATION_REAL};
    set_use(&equation, rewrite_bind_term(&sorter->rewriter,
                                         term_binary(symbolic, OP_EQUATION, term_slot(symbolic, 0), sum), bindings));
    PUSH(sorter->scratch, sorter->variants, (InitialVariant){.equation = sorter->equations.count});
    PUSH(sorter->scratch, sorter->equations, equation);
}

static void add_state_set(Level *level, const IntVector *members) {
    Sorter *sorter = level->sorter;
    Dae *dae = sorter->dae;
    StateSet set = {0};
    IntVector derivatives = {0};
    int32_t *columns = arena_integers(level->arena, members->count, 0), last = members->count;
    FOR_EACH (i, members->count)
        if (level->columns[members->items[i]].rank >= RANK_ALWAYS) columns[set.wished_count++] = members->items[i];
    for (int32_t i = members->count - 1; i >= 0; i--)
        if (level->columns[members->items[i]].rank < RANK_ALWAYS) columns[--last] = members->items[i];
    FOR_EACH (i, members->count) {
        int32_t column = columns[i], derivative = level->candidates.items[column];
        int32_t base = variable_of(sorter, derivative)->base;
        PUSH(dae->arena, set.candidates, base);
        PUSH(level->arena, derivatives, derivative);
        if (level->is_dummy[column]) continue;
        level->is_dummy[column] = traits_of(sorter, base)->is_free_start = true;
        PUSH(dae->arena, set.first_choice, base);
        PUSH(dae->arena, set.states, dae_add_variable(dae, ROLE_AUXILIARY, VARIABILITY_CONTINUOUS, true));
    }
    set.first_weight = dae->variables.count;
    FOR_EACH (i, set.states.count * members->count) {
        int32_t weight = dae_add_variable(dae, ROLE_AUXILIARY, VARIABILITY_DISCRETE, true);
        variable_of(sorter, weight)->is_input = true;
    }
    FOR_EACH (i, set.states.count) {
        int32_t state = set.states.items[i], first_weight = set.first_weight + i * members->count;
        add_set_equation(sorter, state, first_weight, &set.candidates);
        add_set_equation(sorter, dae_derivative_of(dae, state), first_weight, &derivatives);
    }
    PUSH(dae->arena, sorter->form->state_sets, set);
}

static void find_state_sets(Level *level) {
    int32_t count = level->candidates.count;
    int32_t *groups = arena_integers(level->arena, count, 0);
    FOR_EACH (column, count) groups[column] = column;
    FOR_EACH (index, level->constraints.count) {
        const Row *row = &level->rows[index];
        FOR_EACH (i, row->entries.count)
            if (is_rival(level, row, &row->entries.items[i]))
                groups[find_group(groups, row->entries.items[i].column)] =
                    find_group(groups, row->entries.items[0].column);
    }
    bool *is_varying = NEW_ARRAY(level->arena, bool, count), *has_state = NEW_ARRAY(level->arena, bool, count);
    FOR_EACH (column, count) {
        int32_t group = find_group(groups, column), row = level->columns[column].pivot_row;
        has_state[group] |= row < 0;
        is_varying[group] |= row >= 0 && is_unsafe(level, &level->rows[row]);
    }
    IntVector *members = NEW_ARRAY(level->arena, IntVector, count);
    FOR_EACH (column, count) {
        int32_t group = find_group(groups, column);
        if (is_varying[group] && has_state[group]) PUSH(level->arena, members[group], column);
    }
    FOR_EACH (group, count)
        if (members[group].count) add_state_set(level, &members[group]);
}

static bool choose_dummies(Level *level) {
    Sorter *sorter = level->sorter;
    int32_t count = level->candidates.count;
    level->columns = NEW_ARRAY(level->arena, Column, count);
    level->is_dummy = NEW_ARRAY(level->arena, bool, count);
    level->rows = NEW_ARRAY(level->arena, Row, level->constraints.count);
    FOR_EACH (column, count) {
        int32_t base = variable_of(sorter, level->candidates.items[column])->base;
        level->column_of[level->candidates.items[column]] = column;
        level->columns[column].rank = rank_of(sorter, base);
        level->columns[column].preference = 2 * traits_of(sorter, base)->is_fixed + traits_of(sorter, base)->has_start;
    }
    FOR_EACH (row, level->constraints.count) fill_row(level, row);
    FOR_EACH (column, count) level->column_of[level->candidates.items[column]] = -1;
    int32_t vanished = echelon_reduce(level->arena, level->rows, level->constraints.count, level->columns, count);
    if (vanished >= 0) {
        report_error(sorter->compilation, sorter->equations.items[level->constraints.items[vanished]].span,
                     "singular-structure",
                     "the equations are singular: this constraint repeats or contradicts the others");
        return false;
    }
    FOR_EACH (column, count) level->is_dummy[column] = level->columns[column].pivot_row >= 0;
    find_state_sets(level);
    return true;
}

/* Steps down one order: to the constraints that these came from, and to the dummies' bases. */
static void descend(Level *level, bool *is_dummy) {
    Sorter *sorter = level->sorter;
    int32_t kept = 0;
    FOR_EACH (column, level->candidates.count) {
        if (!level->is_dummy[column]) continue;
        is_dummy[level->candidates.items[column]] = true;
        int32_t base = variable_of(sorter, level->candidates.items[column])->base;
        if (variable_of(sorter, base)->role == ROLE_DERIVATIVE) level->candidates.items[kept++] = base;
    }
    level->candidates.count = kept;
    kept = 0;
    FOR_EACH (row, level->constraints.count) {
        int32_t source = sorter->lineages.items[level->constraints.items[row]].source;
        if (sorter->lineages.items[source].source >= 0) level->constraints.items[kept++] = source;
    }
    level->constraints.count = kept;
}

static void check_wish(Sorter *sorter, int32_t variable) {
    uint8_t wish = sorter->dae->flat->variables.items[variable].state_select;
    if (wish != STATE_ALWAYS && wish != STATE_NEVER) return;
    if (flat_declaration_of(sorter->dae->flat, variable)->variability != VARIABILITY_CONTINUOUS) return;
    Signed alias = sorter->form->aliases[variable];
    const Traits *traits = traits_of(sorter, signed_variable(alias));
    if (wish == STATE_ALWAYS ? traits->is_free_start : !traits->is_state || traits->state_select != STATE_NEVER) return;
    report_pedantic(sorter->compilation, variable_span(sorter, variable), "state-select",
                    "%s has stateSelect = %s (MLS 4.8.7.1)", dae_variable_name(sorter->scratch, sorter->dae, variable),
                    wish == STATE_ALWAYS ? "always, but cannot be a state" : "never, but has to be a state");
}

bool states_select(Sorter *sorter) {
    Dae *dae = sorter->dae;
    Level level = {.sorter = sorter, .arena = arena_scratch(sorter->scratch)};
    int32_t variable_count = dae->variables.count;
    FOR_EACH (i, sorter->lineages.count)
        if (sorter->lineages.items[i].source >= 0 && sorter->lineages.items[i].derivative < 0)
            PUSH(level.arena, level.constraints, i);
    bool *is_dummy = NEW_ARRAY(level.arena, bool, variable_count);
    if (level.constraints.count) {
        level.column_of = arena_integers(level.arena, variable_count, -1);
        FOR_EACH (variable, variable_count) {
            const DaeVariable *entry = variable_of(sorter, variable);
            if (!entry->is_input && entry->derivative != NO_VARIABLE &&
                variable_of(sorter, entry->derivative)->derivative == NO_VARIABLE)
                PUSH(level.arena, level.candidates, entry->derivative);
        }
    }
    for (; level.constraints.count > 0; descend(&level, is_dummy))
        if (!choose_dummies(&level)) return false;
    FOR_EACH (variable, dae->variables.count) {
        int32_t derivative = variable_of(sorter, variable)->derivative;
        if (derivative == NO_VARIABLE || variable_of(sorter, variable)->is_input) continue;
        if (derivative < variable_count && is_dummy[derivative]) continue;
        traits_of(sorter, variable)->is_state = true;
        traits_of(sorter, variable)->is_free_start = variable < variable_count;
        PUSH(dae->arena, sorter->form->states, variable);
    }
    arena_release(level.arena);
    FOR_EACH (variable, dae->flat->variables.count) check_wish(sorter, variable);
    return sorter->compilation->error_count == 0;
}
