/* Hidden constraints: equations of a loop that are independent by structure but not by their coefficients.
 * The currents at the nodes of a floating subnetwork add up to a condition on the coils around it, although every one
 * of those equations has an unknown of its own; without a ground they add up to nothing at all. Input:  a perfect
 * matching of the highest derivatives. Output: one equation of each dependent set replaced by the set's sum, in which
 * the loop's unknowns have cancelled. Method: Gaussian elimination on the equations whose coefficients are constants,
 * after Otter and Elmqvist, Modelica Conference 2017.
 * Equations that only their parameters' values make dependent, as those of perfectly coupled coils, get a divisor that
 * is zero at such values, so that the model is compiled again with them folded. */
#include "compiler/sort/components.h"
#include "compiler/sort/echelon.h"

#include <math.h>

enum {
    /* In a larger loop only the sums of a network take part, since a grid's equations would fill in. */
    LARGEST_GENERAL_LOOP = 600,
    LARGEST_LOOP = 20000
};

/* What is left of coefficients that cancel, relative to their size. */
static const double ROUNDING = 1e-14;

typedef struct {
    Sorter *sorter;
    System *system;
    Arena *arena;
    int32_t *column_of; /* by variable; -1 outside the loop at hand */
    bool *is_excluded;  /* by equation */
    IntVector *replacements;
    Variability most; /* of the coefficients that take part */
} Search;

static bool fill_row(Search *search, Arena *arena, const DaeEquation *equation, bool takes_any, Row *row) {
    Sorter *sorter = search->sorter;
    if (equation->kind != EQUATION_REAL || term_contents(sorter, equation->shape->term)) return false;
    FOR_EACH (slot, equation->shape->slot_count) {
        int32_t column = search->column_of[dae_row(sorter->dae, equation)[slot]];
        if (column < 0) continue;
        if (shape_slot_uses(sorter->symbolic, equation->shape)[slot] != SLOT_LINEAR) return false;
        const Term *partial = shape_partials(sorter->symbolic, equation->shape)[slot];
        if (term_variability(sorter, partial, equation->row) > search->most) return false;
        double value = probe_term(sorter, partial, equation->row, 0);
        if (!isfinite(value) || (!takes_any && fabs(value) != 1)) return false;
        PUSH(arena, row->entries, (Entry){column, {value, value}});
    }
    return true;
}

/* The sum of the equations that `row` names, with zero for the loop's unknowns. */
static DaeEquation combine(Search *search, const Row *row, const int32_t *equations, int32_t count) {
    Sorter *sorter = search->sorter;
    Symbolic *symbolic = sorter->symbolic;
    IntVector bindings = {0};
    const Term **terms = NEW_ARRAY(search->arena, const Term *, row->entries.count), *zero = term_number(symbolic, 0);
    FOR_EACH (i, row->entries.count) {
        const DaeEquation *member = &sorter->equations.items[equations[row->entries.items[i].column - count]];
        const Term **slots = NEW_ARRAY(search->arena, const Term *, member->shape->slot_count);
        FOR_EACH (slot, member->shape->slot_count) {
            int32_t variable = dae_row(sorter->dae, member)[slot];
            slots[slot] = search->column_of[variable] >= 0 ? zero : term_slot(symbolic, bindings.count);
            PUSH(search->arena, bindings, variable);
        }
        terms[i] = term_binary(symbolic, OP_MULTIPLY, term_number(symbolic, row->entries.items[i].values[0]),
                               term_substitute(symbolic, shape_residual(symbolic, member->shape), slots));
    }
    const Term *sum = row->entries.count == 1 ? terms[0] : term_make(symbolic, OP_SUM, 0, row->entries.count, terms);
    DaeEquation combined = sorter->equations.items[equations[row->entries.items[0].column - count]];
    set_use(&combined,
            rewrite_bind_term(&sorter->rewriter, term_binary(symbolic, OP_EQUATION, sum, zero), bindings.items));
    return combined;
}

/* By how much the coefficients of the loop's unknowns fail to cancel in the sum that `row` names. */
static void add_divisor(Search *search, const Row *row, const int32_t *equations, int32_t count) {
    Sorter *sorter = search->sorter;
    Symbolic *symbolic = sorter->symbolic;
    IntVector bindings = {0};
    const Term **sums = NEW_ARRAY(search->arena, const Term *, count), *zero = term_number(symbolic, 0);
    const DaeEquation *member = NULL;
    double size = 0;
    bool has_derivative = false;
    FOR_EACH (i, row->entries.count) {
        member = &sorter->equations.items[equations[row->entries.items[i].column - count]];
        const int32_t *operands = dae_row(sorter->dae, member);
        const Term **slots = NEW_ARRAY(search->arena, const Term *, member->shape->slot_count);
        FOR_EACH (slot, member->shape->slot_count) slots[slot] = term_slot(symbolic, bindings.count + slot);
        vector_append(search->arena, &bindings, operands, member->shape->slot_count);
        FOR_EACH (slot, member->shape->slot_count) {
            int32_t column = search->column_of[operands[slot]];
            if (column < 0) continue;
            has_derivative |= variable_of(sorter, operands[slot])->role == ROLE_DERIVATIVE;
            const Term *share =
                term_binary(symbolic, OP_MULTIPLY, term_number(symbolic, row->entries.items[i].values[0]),
                            shape_partials(symbolic, member->shape)[slot]);
            size = fmax(size, fabs(probe_term(sorter, share, member->row, 0)));
            sums[column] =
                term_subtract(symbolic, sums[column] ? sums[column] : zero, term_substitute(symbolic, share, slots));
        }
    }
    if (!has_derivative) return;
    const Term *rest = term_number(symbolic, -ROUNDING * size);
    FOR_EACH (column, count)
        if (sums[column])
            rest = term_binary(symbolic, OP_SUM, rest, term_elementary(symbolic, ELEMENTARY_ABS, sums[column]));
    const Term *excess = term_make(symbolic, OP_ELEMENTARY, ELEMENTARY_MAX, 2, (const Term *[]){rest, zero});
    Divisor divisor = {rewrite_bind_term(&sorter->rewriter, excess, bindings.items), member->scope, member->span};
    PUSH(sorter->dae->arena, sorter->form->divisors, divisor);
}

/* Returns whether a row vanishes. With `is_traced` none does: column count + i then stands for equation i, and a row
 * that has only those left is a sum to put in place of its pivot's equation. */
static bool reduce_loop(Search *search, Arena *arena, const int32_t *equations, int32_t count, bool is_traced) {
    Sorter *sorter = search->sorter;
    Row *rows = NEW_ARRAY(arena, Row, count);
    Column *columns = NEW_ARRAY(arena, Column, 2 * count);
    int32_t row_count = 0;
    FOR_EACH (i, count) {
        Row row = {0};
        columns[count + i].rank = 1;
        if (search->is_excluded[equations[i]]) continue;
        if (!fill_row(search, arena, &sorter->equations.items[equations[i]], count <= LARGEST_GENERAL_LOOP, &row))
            continue;
        echelon_drop_noise(&row);
        if (is_traced) PUSH(arena, row.entries, (Entry){count + i, {1, 1}});
        rows[row_count++] = row;
    }
    if (echelon_reduce(arena, rows, row_count, columns, 2 * count) >= 0) return true;
    FOR_EACH (i, row_count) {
        if (rows[i].entries.items[0].column < count) continue;
        if (search->most == VARIABILITY_PARAMETER) {
            add_divisor(search, &rows[i], equations, count);
            continue;
        }
        DaeEquation combined = combine(search, &rows[i], equations, count);
        PUSH(sorter->scratch, *search->replacements, equations[rows[i].entries.items[0].column - count]);
        PUSH(sorter->scratch, sorter->equations, combined);
    }
    return false;
}

static void examine_loop(Search *search, const int32_t *equations, int32_t count) {
    const int32_t *variables = search->system->matching.variable_of.items;
    Arena *arena = arena_scratch(search->arena);
    FOR_EACH (i, count) search->column_of[variables[equations[i]]] = i;
    int32_t derivative_count = 0;
    FOR_EACH (i, count)
        derivative_count += variable_of(search->sorter, variables[equations[i]])->role == ROLE_DERIVATIVE;
    search->most = VARIABILITY_CONSTANT;
    bool is_dependent = reduce_loop(search, arena, equations, count, false);
    if (!is_dependent && derivative_count > 1 && count <= LARGEST_GENERAL_LOOP) {
        search->most = VARIABILITY_PARAMETER;
        is_dependent = reduce_loop(search, arena, equations, count, false);
    }
    if (is_dependent) reduce_loop(search, arena, equations, count, true);
    FOR_EACH (i, count) search->column_of[variables[equations[i]]] = -1;
    arena_release(arena);
}

IntVector dependence_find(Sorter *sorter, System *system) {
    Arena *arena = arena_scratch(sorter->scratch);
    IntVector replaced = {0};
    Search search = {sorter,
                     system,
                     arena,
                     arena_integers(arena, sorter->dae->variables.count, -1),
                     NEW_ARRAY(arena, bool, sorter->equations.count),
                     &replaced,
                     VARIABILITY_CONSTANT};
    FOR_EACH (i, sorter->variants.count) search.is_excluded[sorter->variants.items[i].equation] = true;
    ComponentSearch components =
        components_begin(arena, sorter->dae, &sorter->equations, system->matching.equation_of.items);
    Components found = {0};
    FOR_EACH (i, sorter->equations.count) {
        search.is_excluded[i] |= sorter->lineages.items[i].source >= 0;
        if (system->matching.variable_of.items[i] != UNMATCHED) components_add(&components, i, &found);
    }
    FOR_EACH (i, found.ends.count) {
        int32_t first = i ? found.ends.items[i - 1] : 0, count = found.ends.items[i] - first;
        if (count > 1 && count <= LARGEST_LOOP) examine_loop(&search, &found.equations.items[first], count);
    }
    arena_release(arena);
    return replaced;
}
