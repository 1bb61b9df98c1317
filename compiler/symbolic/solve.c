/* Solving an equation for one slot.
 * Operations around the slot are undone from the outside in, as one would by hand, which keeps the result as accurate
 * and as readable as the equation. What remains when the slot occurs in several arguments must be linear in it. */
#include "compiler/symbolic/tables.h"

#include <math.h>

/* The term at `position` of the walk equals `value`. The walk's marks say which terms contain the slot. */
typedef struct {
    Symbolic *symbolic;
    Arena *arena;
    const Walk *walk;
    int32_t position;
    const Term *value, *divisor;
} Solver;

/* b - a rather than -(a - b). */
static const Term *opposite(Symbolic *symbolic, const Term *term) {
    if (term->op == OP_SUM && term->count == 2 && term_is_negative(term->arguments[1]))
        return term_subtract(symbolic, term_unary(symbolic, OP_NEGATE, term->arguments[1]), term->arguments[0]);
    return term_subtract(symbolic, term_number(symbolic, 0), term);
}

static const Term *divided(Solver *solver, const Term *dividend, const Term *divisor) {
    Symbolic *symbolic = solver->symbolic;
    if (term_is_number(divisor, 0)) return NULL;
    if (term_is_negative(divisor))
        return divided(solver, opposite(symbolic, dividend), term_unary(symbolic, OP_NEGATE, divisor));
    if (divisor->op == OP_DIVIDE)
        return divided(solver, term_binary(symbolic, OP_MULTIPLY, dividend, divisor->arguments[1]),
                       divisor->arguments[0]);
    if (divisor->op != OP_NUMBER)
        solver->divisor = solver->divisor ? term_binary(symbolic, OP_MULTIPLY, solver->divisor, divisor) : divisor;
    return term_binary(symbolic, OP_DIVIDE, dividend, divisor);
}

/* A root or a fractional power is never negative. */
static const Term *unless_negative(Symbolic *symbolic, const Term *value, const Term *result) {
    return term_if(symbolic, term_binary(symbolic, OP_LESS, value, term_number(symbolic, 0)),
                   term_number(symbolic, NAN), result);
}

static const Term *undo_power(Solver *solver, const Term *term, int32_t argument) {
    Symbolic *symbolic = solver->symbolic;
    const Term *value = solver->value, *other = term->arguments[1 - argument];
    if (other->op != OP_NUMBER) return NULL;
    if (argument == 1 && other->number <= 0) return NULL;
    if (argument == 1)
        return divided(solver, term_elementary(symbolic, ELEMENTARY_LOG, value),
                       term_elementary(symbolic, ELEMENTARY_LOG, other));
    if (fmod(other->number, 2) == 0) return NULL;
    const Term *reciprocal = term_number(symbolic, 1 / other->number);
    if (fmod(other->number, 1) != 0)
        return unless_negative(symbolic, value, term_binary(symbolic, OP_POWER, value, reciprocal));
    const Term *root = term_binary(symbolic, OP_POWER, term_elementary(symbolic, ELEMENTARY_ABS, value), reciprocal);
    return term_binary(symbolic, OP_MULTIPLY, term_elementary(symbolic, ELEMENTARY_SIGN, value), root);
}

static const Term *undo_elementary(Symbolic *symbolic, Elementary which, const Term *value) {
    switch (which) {
    case ELEMENTARY_EXP: return term_elementary(symbolic, ELEMENTARY_LOG, value);
    case ELEMENTARY_LOG: return term_elementary(symbolic, ELEMENTARY_EXP, value);
    case ELEMENTARY_LOG10: return term_binary(symbolic, OP_POWER, term_number(symbolic, 10), value);
    case ELEMENTARY_SQRT:
        return unless_negative(symbolic, value, term_binary(symbolic, OP_POWER, value, term_number(symbolic, 2)));
    default: return NULL;
    }
}

static const Term *undo_sum(Solver *solver, const Term *sum, int32_t argument) {
    const Term **addends = NEW_ARRAY(solver->arena, const Term *, sum->count);
    int32_t count = 0;
    addends[count++] = solver->value;
    FOR_EACH (i, sum->count)
        if (i != argument) addends[count++] = term_unary(solver->symbolic, OP_NEGATE, sum->arguments[i]);
    return term_make(solver->symbolic, OP_SUM, 0, count, addends);
}

static const Term *undo_call(Solver *solver, const Term *call, int32_t argument) {
    if (call->routine->is_impure) return NULL;
    const Routine *inverse = routine_inverse(solver->symbolic->routines, call->routine, argument);
    if (!inverse || inverse->is_impure) return NULL;
    const Term **arguments = COPY_ARRAY(solver->arena, call->arguments, call->count);
    arguments[argument] = solver->value;
    return term_unary(solver->symbolic, OP_RESULT, term_call(solver->symbolic, inverse, arguments));
}

/* What the argument equals; NULL if the operation has no unique inverse. */
static const Term *undo(Solver *solver, const Term *term, int32_t argument) {
    Symbolic *symbolic = solver->symbolic;
    const Term *value = solver->value;
    switch (term->op) {
    case OP_EQUATION: return term->arguments[1 - argument];
    case OP_SUM: return undo_sum(solver, term, argument);
    case OP_NEGATE: return opposite(symbolic, value);
    case OP_NOT: return term_unary(symbolic, OP_NOT, value);
    case OP_MULTIPLY: return divided(solver, value, term->arguments[1 - argument]);
    case OP_DIVIDE:
        if (argument == 1) return divided(solver, term->arguments[0], value);
        return term_is_number(term->arguments[1], 0) ? NULL
                                                     : term_binary(symbolic, OP_MULTIPLY, value, term->arguments[1]);
    case OP_POWER: return undo_power(solver, term, argument);
    case OP_ELEMENTARY: return undo_elementary(symbolic, (Elementary)term->index, value);
    case OP_RESULT: return term->arguments[0]->routine->output_count == 1 ? value : NULL;
    case OP_CALL: return undo_call(solver, term, argument);
    default: return NULL;
    }
}

/* The one argument of the current term that contains the slot; else -1. */
static int32_t only_argument_with_slot(const Solver *solver) {
    int32_t found = -1;
    FOR_EACH (i, solver->walk->order.items[solver->position]->count) {
        if (!solver->walk->marks.items[walk_argument(solver->walk, solver->position, i)]) continue;
        if (found >= 0) return -1;
        found = i;
    }
    return found;
}

static const Term *solve_linear(Solver *solver, const Term *term, const Shape *shape, int32_t slot) {
    Symbolic *symbolic = solver->symbolic;
    Derived part = shape_of(symbolic, term);
    FOR_EACH (i, part.shape->slot_count)
        if (part.sources[i] == slot && shape_slot_uses(symbolic, part.shape)[i] != SLOT_LINEAR) return NULL;
    if (term->op == OP_EQUATION) term = shape_residual(symbolic, shape);
    const Term **seeds = NEW_ARRAY(solver->arena, const Term *, shape->slot_count);
    seeds[slot] = term_number(symbolic, 1);
    const Term *coefficient = term_derivative(symbolic, term, seeds, DERIVATIVE_PARTIAL, NULL);
    const Term *rest = term_replace(symbolic, term, term_slot(symbolic, slot), term_number(symbolic, 0));
    return divided(solver, term_subtract(symbolic, solver->value, rest), coefficient);
}

static Solution solve(Symbolic *symbolic, const Shape *shape, int32_t slot) {
    Walk *walk = walk_begin(symbolic, shape->term);
    const Term *unknown = term_slot(symbolic, slot), *term = shape->term;
    FOR_EACH (i, walk->order.count) {
        walk->marks.items[i] = walk->order.items[i] == unknown;
        FOR_EACH (j, walk->order.items[i]->count) walk->marks.items[i] |= walk->marks.items[walk_argument(walk, i, j)];
    }
    Solver solver = {.symbolic = symbolic,
                     .arena = arena_scratch(symbolic->tables->arena),
                     .walk = walk,
                     .position = walk->order.count - 1,
                     .value = term_number(symbolic, 0)};
    while (term != unknown) {
        int32_t argument = only_argument_with_slot(&solver);
        const Term *value = argument < 0 ? NULL : undo(&solver, term, argument);
        if (!value) break;
        solver.value = value;
        solver.position = walk_argument(walk, solver.position, argument);
        term = term->arguments[argument];
    }
    const Term *value = term == unknown ? solver.value : solve_linear(&solver, term, shape, slot);
    arena_release(solver.arena);
    walk_end(symbolic, walk);
    return (Solution){value, value ? solver.divisor : NULL};
}

Solution shape_solve(Symbolic *symbolic, const Shape *shape, int32_t slot) {
    Arena *arena = symbolic->tables->arena;
    ShapeRecord *record = record_of(shape);
    if (!record->solutions) record->solutions = NEW_ARRAY(arena, const Solution *, shape->slot_count);
    if (!record->solutions[slot]) {
        Solution solution = solve(symbolic, shape, slot);
        record->solutions[slot] = COPY_ARRAY(arena, &solution, 1);
    }
    return *record->solutions[slot];
}
