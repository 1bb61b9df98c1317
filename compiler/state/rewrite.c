#include "compiler/state/rewrite.h"

int32_t rewrite_number(Rewriter *rewriter, double number) {
    int32_t key = key_intern(rewriter->arena, &rewriter->numbers, &number, sizeof number);
    if (key == rewriter->number_variables.count) {
        int32_t variable = dae_add_variable(rewriter->dae, ROLE_BUILTIN, VARIABILITY_CONSTANT, true);
        rewriter->dae->variables.items[variable].value = number;
        PUSH(rewriter->arena, rewriter->number_variables, variable);
    }
    return rewriter->number_variables.items[key];
}

Use rewrite_derived(Dae *dae, Derived derived, int32_t row) {
    int32_t count = derived.shape->slot_count, consecutive = 0;
    while (consecutive < count && derived.sources[consecutive] == derived.sources[0] + consecutive) consecutive++;
    /* Rows never change, so a stretch of one can be another. */
    if (consecutive == count) return (Use){derived.shape, count ? row + derived.sources[0] : row};
    RESERVE(dae->arena, dae->operands, count);
    return (Use){derived.shape, dae_add_row(dae, derived, dae->operands.items + row)};
}

Use rewrite_part(Dae *dae, const Term *term, int32_t row) {
    return rewrite_derived(dae, shape_of(dae->symbolic, term), row);
}

/* A pattern is the shape's id and, for each slot, (2 * new slot + sign), or ~(2 * variable + sign) for a number.
 * Returns whether the slots only get other names. */
static bool find_pattern(Rewriter *rewriter, const Shape *shape, const Signed *bindings) {
    Arena *arena = rewriter->arena;
    while (rewriter->slot_of.count < rewriter->dae->variables.count) PUSH(arena, rewriter->slot_of, -1);
    int32_t *slot_of = rewriter->slot_of.items;
    rewriter->pattern.count = rewriter->distinct.count = 0;
    PUSH(arena, rewriter->pattern, shape->id);
    bool is_renaming = true;
    FOR_EACH (i, shape->slot_count) {
        int32_t variable = signed_variable(bindings[i]), is_negated = bindings[i] < 0, code;
        if (rewrite_is_number(rewriter->dae, variable)) {
            code = ~(2 * variable + is_negated);
        } else {
            if (slot_of[variable] < 0) {
                slot_of[variable] = rewriter->distinct.count;
                PUSH(arena, rewriter->distinct, variable);
            }
            code = 2 * slot_of[variable] + is_negated;
        }
        is_renaming &= code == 2 * i;
        PUSH(arena, rewriter->pattern, code);
    }
    FOR_EACH (i, rewriter->distinct.count) slot_of[rewriter->distinct.items[i]] = -1;
    return is_renaming;
}

static Derived apply_pattern(Rewriter *rewriter, const Shape *shape) {
    Symbolic *symbolic = rewriter->dae->symbolic;
    const Term **replacements = NEW_ARRAY(rewriter->arena, const Term *, shape->slot_count);
    FOR_EACH (i, shape->slot_count) {
        int32_t code = rewriter->pattern.items[i + 1], signed_index = code < 0 ? ~code : code;
        const Term *term = code < 0 ? term_number(symbolic, rewriter->dae->variables.items[signed_index / 2].value)
                                    : term_slot(symbolic, signed_index / 2);
        replacements[i] = signed_index % 2 ? term_unary(symbolic, OP_NEGATE, term) : term;
    }
    return shape_of(symbolic, term_substitute(symbolic, shape->term, replacements));
}

Use rewrite_bind(Rewriter *rewriter, const Shape *shape, const Signed *bindings) {
    Dae *dae = rewriter->dae;
    if (find_pattern(rewriter, shape, bindings)) {
        Use use = {shape, dae->operands.count};
        vector_append(dae->arena, &dae->operands, rewriter->distinct.items, shape->slot_count);
        return use;
    }
    int32_t key = key_intern(rewriter->arena, &rewriter->patterns, rewriter->pattern.items,
                             sizeof(int32_t) * (size_t)rewriter->pattern.count);
    if (key == rewriter->results.count) PUSH(rewriter->arena, rewriter->results, apply_pattern(rewriter, shape));
    Derived result = rewriter->results.items[key];
    return (Use){result.shape, dae_add_row(dae, result, rewriter->distinct.items)};
}

Use rewrite_bind_term(Rewriter *rewriter, const Term *term, const Signed *bindings) {
    Derived derived = shape_of(rewriter->dae->symbolic, term);
    Signed *used = rewrite_bindings(rewriter, derived.shape->slot_count);
    FOR_EACH (i, derived.shape->slot_count) used[i] = bindings[derived.sources[i]];
    return rewrite_bind(rewriter, derived.shape, used);
}

bool rewrite_as_operand(Rewriter *rewriter, Use use, Signed *operand) {
    const Term *term = use.shape->term;
    bool is_negated = term->op == OP_NEGATE;
    if (is_negated) term = term->arguments[0];
    if (term->op != OP_NUMBER && term->op != OP_SLOT) return false;
    int32_t variable = term->op == OP_NUMBER ? rewrite_number(rewriter, term->number) : use_row(rewriter->dae, use)[0];
    *operand = signed_negate_if(variable, is_negated);
    return true;
}
