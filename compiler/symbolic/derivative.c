/* Derivatives of terms, in forward mode, so that the derivative of a branch stays inside that branch.
 * Partial derivatives carry a sparse gradient up the term, which costs a long sum no more than its length. */
#include "compiler/symbolic/tables.h"

#include <math.h>

typedef struct {
    Symbolic *symbolic;
    DerivativeKind kind;
    Arena *arena;
    TermVector buffer;
} Differentiator;

static const Term *times(Symbolic *symbolic, const Term *left, const Term *right) {
    /* An argument that does not change adds nothing, even beside an infinite factor. */
    if (term_is_number(left, 0)) return left;
    return term_is_number(right, 0) ? right : term_binary(symbolic, OP_MULTIPLY, left, right);
}

static const Term *over(Symbolic *symbolic, const Term *left, const Term *right) {
    return term_binary(symbolic, OP_DIVIDE, left, right);
}

static const Term *plus(Symbolic *symbolic, const Term *left, const Term *right) {
    return term_binary(symbolic, OP_SUM, left, right);
}

static const Term *squared(Symbolic *symbolic, const Term *term) {
    return term_binary(symbolic, OP_POWER, term, term_number(symbolic, 2));
}

static const Term *derive_elementary(Symbolic *symbolic, const Term *term, const Term *dx, const Term *dy) {
    const Term *x = term->arguments[0], *y = term->arguments[term->count - 1], *one = term_number(symbolic, 1);
    switch ((Elementary)term->index) {
    case ELEMENTARY_ABS:
        return term_if(symbolic, term_binary(symbolic, OP_LESS, x, term_number(symbolic, 0)),
                       term_unary(symbolic, OP_NEGATE, dx), dx);
    case ELEMENTARY_SQRT: return over(symbolic, dx, times(symbolic, term_number(symbolic, 2), term));
    case ELEMENTARY_SIN: return times(symbolic, term_elementary(symbolic, ELEMENTARY_COS, x), dx);
    case ELEMENTARY_COS:
        return times(symbolic, term_elementary(symbolic, ELEMENTARY_SIN, x), term_unary(symbolic, OP_NEGATE, dx));
    case ELEMENTARY_TAN: return times(symbolic, plus(symbolic, one, squared(symbolic, term)), dx);
    case ELEMENTARY_ASIN:
    case ELEMENTARY_ACOS:
        return over(symbolic, term->index == ELEMENTARY_ASIN ? dx : term_unary(symbolic, OP_NEGATE, dx),
                    term_elementary(symbolic, ELEMENTARY_SQRT, term_subtract(symbolic, one, squared(symbolic, x))));
    case ELEMENTARY_ATAN: return over(symbolic, dx, plus(symbolic, one, squared(symbolic, x)));
    case ELEMENTARY_ATAN2:
        return over(symbolic, term_subtract(symbolic, times(symbolic, y, dx), times(symbolic, x, dy)),
                    plus(symbolic, squared(symbolic, x), squared(symbolic, y)));
    case ELEMENTARY_SINH: return times(symbolic, term_elementary(symbolic, ELEMENTARY_COSH, x), dx);
    case ELEMENTARY_COSH: return times(symbolic, term_elementary(symbolic, ELEMENTARY_SINH, x), dx);
    case ELEMENTARY_TANH: return times(symbolic, term_subtract(symbolic, one, squared(symbolic, term)), dx);
    case ELEMENTARY_EXP: return times(symbolic, term, dx);
    case ELEMENTARY_LOG: return over(symbolic, dx, x);
    case ELEMENTARY_LOG10: return over(symbolic, dx, times(symbolic, term_number(symbolic, M_LN10), x));
    case ELEMENTARY_MIN: return term_if(symbolic, term_binary(symbolic, OP_LESS, x, y), dx, dy);
    case ELEMENTARY_MAX: return term_if(symbolic, term_binary(symbolic, OP_LESS, y, x), dx, dy);
    case ELEMENTARY_SIGN:
    case ELEMENTARY_FLOOR:
    case ELEMENTARY_TRUNCATE: break;
    }
    UNREACHABLE();
}

static const Term *derive_power(Symbolic *symbolic, const Term *term, const Term *dx, const Term *dy) {
    const Term *x = term->arguments[0], *y = term->arguments[1], *zero = term_number(symbolic, 0);
    const Term *lowered = term_binary(symbolic, OP_POWER, x, plus(symbolic, y, term_number(symbolic, -1)));
    const Term *by_base = times(symbolic, times(symbolic, y, lowered), dx);
    if (dy == zero) return by_base;
    /* x^y*log(x) tends to zero with x. */
    const Term *growth = term_if(symbolic, term_binary(symbolic, OP_LESS, zero, x),
                                 times(symbolic, term, term_elementary(symbolic, ELEMENTARY_LOG, x)), zero);
    return plus(symbolic, by_base, times(symbolic, growth, dy));
}

/* The call of the derivative routine; NULL if there is none. */
static const Term *derive_call(Differentiator *differentiator, const Term *call, const SlotFact *changes,
                               int32_t count) {
    int32_t input_count = call->routine->input_count;
    bool *is_active = NEW_ARRAY(differentiator->arena, bool, input_count);
    FOR_EACH (i, count) is_active[changes[i].argument] = true;
    const Routine *routine =
        routine_derivative(differentiator->symbolic->routines, call->routine, differentiator->kind, is_active);
    if (!routine) return NULL;
    const Term **arguments = NEW_ARRAY(differentiator->arena, const Term *, input_count + count + 1);
    FOR_EACH (i, input_count) arguments[i] = call->arguments[i];
    FOR_EACH (i, count) arguments[input_count + i] = changes[i].derivative;
    arguments[input_count + count] =
        call->routine->is_impure ? call->arguments[input_count] : term_number(differentiator->symbolic, 0);
    return term_call(differentiator->symbolic, routine, arguments);
}

/* One derivative per argument; the conditions of a choice stand for themselves. */
static const Term **dense_changes(Differentiator *differentiator, const Term *term, const SlotFact *changes,
                                  int32_t count) {
    RESERVE(differentiator->arena, differentiator->buffer, term->count);
    const Term **dense = differentiator->buffer.items, *zero = term_number(differentiator->symbolic, 0);
    FOR_EACH (i, term->count) dense[i] = zero;
    FOR_EACH (i, count) dense[changes[i].argument] = changes[i].derivative;
    if (term->op == OP_IF || term->op == OP_SELECT) dense[0] = term->arguments[0];
    return dense;
}

/* The chain rule, from the arguments that change, of which there is at least one. NULL if a call has no derivative. */
static const Term *derive(Differentiator *differentiator, const Term *term, const SlotFact *changes, int32_t count) {
    Symbolic *symbolic = differentiator->symbolic;
    if (term->op == OP_CALL) return derive_call(differentiator, term, changes, count);
    if (term->op == OP_SUM) {
        RESERVE(differentiator->arena, differentiator->buffer, count);
        FOR_EACH (i, count) differentiator->buffer.items[i] = changes[i].derivative;
        return term_make(symbolic, OP_SUM, 0, count, differentiator->buffer.items);
    }
    const Term *x = term->arguments[0], *y = term->arguments[term->count > 1];
    if (term->op == OP_SELECT && count == 1)
        return term_if(symbolic, term_binary(symbolic, OP_EQUAL, x, term_number(symbolic, changes[0].argument)),
                       changes[0].derivative, term_number(symbolic, 0));
    const Term **dense = dense_changes(differentiator, term, changes, count);
    const Term *dx = dense[0], *dy = dense[term->count > 1];
    switch (term->op) {
    case OP_MULTIPLY: return plus(symbolic, times(symbolic, dx, y), times(symbolic, x, dy));
    case OP_DIVIDE: return over(symbolic, term_subtract(symbolic, dx, times(symbolic, term, dy)), y);
    case OP_POWER: return derive_power(symbolic, term, dx, dy);
    case OP_ELEMENTARY: return derive_elementary(symbolic, term, dx, dy);
    default: return term_make(symbolic, term->op, term->index, term->count, dense);
    }
}

static bool carries_change(const Term *term, int32_t argument, DerivativeKind kind) {
    SlotUse use = term_argument_use(term, argument);
    return term->op != OP_NOT && use >= (kind == DERIVATIVE_PARTIAL ? SLOT_WEAK : SLOT_NONLINEAR);
}

/* Marks the terms whose derivatives the root needs: not those that stand only in conditions. */
static void mark_needed(Walk *walk, DerivativeKind kind) {
    LAST(walk->marks) = true;
    for (int32_t i = walk->order.count - 1; i >= 0; i--) {
        if (!walk->marks.items[i]) continue;
        FOR_EACH (argument, walk->order.items[i]->count)
            if (carries_change(walk->order.items[i], argument, kind))
                walk->marks.items[walk_argument(walk, i, argument)] = true;
    }
}

/* Leaves the derivatives in the walk's results, NULL for zero. Returns the obstacle, if there is one. */
static const Term *derive_walk(Differentiator *differentiator, Walk *walk, const Term *const *seeds) {
    VECTOR(SlotFact) changes = {0};
    FOR_EACH (i, walk->order.count) {
        const Term *term = walk->order.items[i];
        if (!walk->marks.items[i]) continue;
        if (differentiator->kind == DERIVATIVE_IN_TIME && (term->op == OP_DELAY || term->op == OP_TRANSPORT))
            return term;
        changes.count = 0;
        FOR_EACH (argument, term->count) {
            const Term *change = walk->results.items[walk_argument(walk, i, argument)];
            if (change && carries_change(term, argument, differentiator->kind))
                PUSH(differentiator->arena, changes, ((SlotFact){.argument = argument, .derivative = change}));
        }
        const Term *result = term->op == OP_SLOT ? seeds[term->index] : NULL;
        if (changes.count > 0) {
            result = derive(differentiator, term, changes.items, changes.count);
            if (!result) return term;
        }
        if (result && !term_is_number(result, 0)) walk->results.items[i] = result;
    }
    return NULL;
}

const Term *term_derivative(Symbolic *symbolic, const Term *term, const Term *const *seeds, DerivativeKind kind,
                            const Term **obstacle) {
    Differentiator differentiator = {symbolic, kind, arena_scratch(symbolic->tables->arena), {0}};
    Walk *walk = walk_begin(symbolic, term);
    mark_needed(walk, kind);
    const Term *found = derive_walk(&differentiator, walk, seeds), *result = LAST(walk->results);
    walk_end(symbolic, walk);
    arena_release(differentiator.arena);
    if (obstacle) *obstacle = found;
    if (found || result) return result;
    const Term *zero = term_number(symbolic, 0);
    return term->op == OP_EQUATION ? term_binary(symbolic, OP_EQUATION, zero, zero) : zero;
}

static void add_gradient(Differentiator *differentiator, SlotFacts *facts, const Walk *walk, int32_t position) {
    const Term *term = walk->order.items[position];
    if (term->op == OP_SLOT) {
        const Term *one = term_number(differentiator->symbolic, 1);
        PUSH(facts->arena, facts->facts, ((SlotFact){.slot = term->index, .derivative = one}));
    }
    slot_facts_gather(facts, walk, position);
    int32_t kept = 0;
    FOR_EACH (i, facts->gathered.count)
        if (carries_change(term, facts->gathered.items[i].argument, DERIVATIVE_PARTIAL))
            facts->gathered.items[kept++] = facts->gathered.items[i];
    facts->gathered.count = kept;
    for (int32_t first = 0, count; first < kept; first += count) {
        count = slot_facts_run(facts, first);
        SlotFact fact = facts->gathered.items[first];
        fact.derivative = derive(differentiator, term, facts->gathered.items + first, count);
        if (fact.derivative && !term_is_number(fact.derivative, 0)) PUSH(facts->arena, facts->facts, fact);
    }
}

const Term *const *shape_partials(Symbolic *symbolic, const Shape *shape) {
    ShapeRecord *record = record_of(shape);
    if (record->partials) return record->partials;
    Differentiator differentiator = {symbolic, DERIVATIVE_PARTIAL, arena_scratch(symbolic->tables->arena), {0}};
    Walk *walk = walk_begin(symbolic, shape_residual(symbolic, shape));
    mark_needed(walk, DERIVATIVE_PARTIAL);
    SlotFacts facts = slot_facts_begin(differentiator.arena, walk);
    FOR_EACH (i, walk->order.count) {
        if (walk->marks.items[i]) add_gradient(&differentiator, &facts, walk, i);
        PUSH(facts.arena, facts.ends, facts.facts.count);
    }
    const Term **partials = NEW_ARRAY(symbolic->tables->arena, const Term *, shape->slot_count);
    const Term *zero = term_number(symbolic, 0);
    FOR_EACH (i, shape->slot_count) partials[i] = zero;
    for (int32_t i = slot_facts_first(&facts, walk->order.count - 1); i < facts.facts.count; i++)
        partials[facts.facts.items[i].slot] = facts.facts.items[i].derivative;
    arena_release(differentiator.arena);
    walk_end(symbolic, walk);
    return record->partials = partials;
}
