/* Rewrites of calls that wait until index reduction is over. */
#include "compiler/sort/sorter.h"

enum { MOST_SEEDS = 12 }; /* each costs a call */

typedef struct {
    Symbolic *symbolic;
    Arena *arena;
} Expansion;

/* The derivative of a call, f'(x, dx), is affine in its seeds dx, but that cannot be seen from outside. Written as
 *     f'(x, 0) + sum of (f'(x, e[k]) - f'(x, 0)) * dx[k]
 * it lets the balances of a fluid volume be solved for der(p) and der(T) without iteration. */
static const Term *expand_result(const void *context, const Term *term, const Term *const *arguments) {
    const Expansion *expansion = context;
    Symbolic *symbolic = expansion->symbolic;
    if (term->op != OP_RESULT || arguments[0]->op != OP_CALL) return NULL;
    const Term *call = arguments[0];
    const Routine *routine = call->routine;
    if (routine->seed_count == 0 || routine->seed_count > MOST_SEEDS || routine->is_impure) return NULL;
    const Term **inputs = COPY_ARRAY(expansion->arena, call->arguments, call->count), *zero = term_number(symbolic, 0);
    int32_t first_seed = routine->input_count - routine->seed_count;
    for (int32_t k = first_seed; k < routine->input_count; k++)
        if (inputs[k]->op != OP_NUMBER) inputs[k] = zero;
    const Term *at_rest = term_call(symbolic, routine, inputs);
    const Term *offset = term_make(symbolic, OP_RESULT, term->index, 1, &at_rest), *sum = offset;
    for (int32_t k = first_seed; k < routine->input_count; k++) {
        if (call->arguments[k]->op == OP_NUMBER) continue;
        inputs[k] = term_number(symbolic, 1);
        const Term *at_unit = term_call(symbolic, routine, inputs);
        const Term *slope = term_subtract(symbolic, term_make(symbolic, OP_RESULT, term->index, 1, &at_unit), offset);
        sum = term_binary(symbolic, OP_SUM, sum, term_binary(symbolic, OP_MULTIPLY, slope, call->arguments[k]));
        inputs[k] = zero;
    }
    return sum;
}

void calls_expand_seeds(Sorter *sorter, DaeEquation *equation) {
    const Shape *shape = equation->shape;
    if (!(term_contents(sorter, shape->term) & CONTAINS_CALL)) return;
    const Term *expanded = map_get(&sorter->expanded_seeds, shape->term);
    if (!expanded) {
        expanded =
            term_rewrite(sorter->symbolic, shape->term, expand_result, &(Expansion){sorter->symbolic, sorter->scratch});
        map_put(sorter->scratch, &sorter->expanded_seeds, shape->term, expanded);
    }
    if (expanded != shape->term) set_use(equation, rewrite_part(sorter->dae, expanded, equation->row));
}

static const Term *inline_result(const void *context, const Term *term, const Term *const *arguments) {
    Symbolic *symbolic = (Symbolic *)context;
    if (term->op != OP_RESULT || arguments[0]->op != OP_CALL) return NULL;
    const Term *const *body = symbolic_body_of(symbolic, arguments[0]->routine);
    return body ? term_substitute(symbolic, body[term->index], arguments[0]->arguments) : NULL;
}

const Term *calls_inline_late(Sorter *sorter, const Term *term) {
    if (!(term_contents(sorter, term) & CONTAINS_CALL)) return term;
    const Term *inlined = map_get(&sorter->inlined, term);
    if (!inlined) {
        inlined = term_rewrite(sorter->symbolic, term, inline_result, sorter->symbolic);
        map_put(sorter->scratch, &sorter->inlined, term, inlined);
    }
    return inlined;
}

static bool inline_use(Sorter *sorter, Use *use) {
    const Term *inlined = use->shape ? calls_inline_late(sorter, use->shape->term) : NULL;
    if (!inlined || inlined == use->shape->term) return false;
    *use = rewrite_part(sorter->dae, inlined, use->row);
    return true;
}

static bool inline_equations(Sorter *sorter, EquationVector *equations) {
    bool has_changed = false;
    FOR_EACH (i, equations->count) {
        Use use = use_of(&equations->items[i]);
        has_changed |= inline_use(sorter, &use);
        set_use(&equations->items[i], use);
    }
    return has_changed;
}

bool calls_inline_all(Sorter *sorter) {
    FOR_EACH (i, sorter->variants.count) inline_use(sorter, &sorter->variants.items[i].use);
    inline_equations(sorter, &sorter->initial_equations);
    return inline_equations(sorter, &sorter->equations);
}
