/* A program of the state form as terms whose slots are the ids of variables, so that one step can be put into another.
 */
#ifndef SIMCC_STATE_DEFINITIONS_H
#define SIMCC_STATE_DEFINITIONS_H

#include "compiler/state/state_form.h"

typedef enum {
    DEFINITION_EXPLICIT, /* target = term */
    DEFINITION_IMPLICIT, /* the target is an unknown of a loop that is left to iteration */
    DEFINITION_RESIDUAL, /* 0 = term */
    DEFINITION_ACTION
} DefinitionKind;

typedef struct {
    DefinitionKind kind;
    int32_t target;
    const Term *term;
    Span span;
} Definition;

typedef VECTOR(Definition) DefinitionVector;

/* In order of evaluation, with constants as numbers. Linear loops with at most `largest_loop` unknowns are solved. */
DefinitionVector definitions_of(Arena *arena, const StateForm *form, SimProgram program, int32_t largest_loop);
/* A slot, a number, or the negative of one. */
const Term *definitions_operand(const Dae *dae, Signed operand);

#endif
