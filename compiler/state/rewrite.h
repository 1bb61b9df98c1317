/* New uses from old ones. The symbolic work is done once per shape and pattern of operands. */
#ifndef SIMCC_STATE_REWRITE_H
#define SIMCC_STATE_REWRITE_H

#include "compiler/state/state_form.h"

typedef struct {
    Dae *dae;
    Arena *arena; /* for the tables below */
    KeyTable patterns;
    VECTOR(Derived) results; /* by pattern */
    KeyTable numbers;
    IntVector number_variables;
    IntVector slot_of; /* by variable; -1 between calls */
    IntVector pattern, distinct, bindings;
} Rewriter;

/* The variable that stands for a number. Binding a slot to it puts the number into the shape. */
int32_t rewrite_number(Rewriter *rewriter, double number);

static inline bool rewrite_is_number(const Dae *dae, int32_t variable) {
    const DaeVariable *entry = &dae->variables.items[variable];
    return entry->role == ROLE_BUILTIN && entry->variability == VARIABILITY_CONSTANT;
}

/* Room for `count` bindings, valid until the next call. */
static inline Signed *rewrite_bindings(Rewriter *rewriter, int32_t count) {
    RESERVE(rewriter->arena, rewriter->bindings, count + 1);
    return rewriter->bindings.items;
}

/* Binds each slot; bindings may repeat. */
Use rewrite_bind(Rewriter *rewriter, const Shape *shape, const Signed *bindings);
/* Likewise for a term, whose slots need not all occur. `bindings` must not come from rewrite_bindings. */
Use rewrite_bind_term(Rewriter *rewriter, const Term *term, const Signed *bindings);
/* A term in the slots of the row that begins at `row`. */
Use rewrite_part(Dae *dae, const Term *term, int32_t row);
/* The same for a term that is a shape already. */
Use rewrite_derived(Dae *dae, Derived derived, int32_t row);
/* Whether the use is just a number or a variable, perhaps negated. */
bool rewrite_as_operand(Rewriter *rewriter, Use use, Signed *operand);

#endif
