/* The functions that the text of a state form calls, copied into a form that prints as valid Modelica. */
#ifndef SIMCC_STATES_PREAMBLE_H
#define SIMCC_STATES_PREAMBLE_H

#include "compiler/flat/flat.h"

typedef struct {
    Compilation *compilation;
    Arena *arena;
    Map copies; /* of functions and records, by original */
    Map names;  /* of the copies */
    KeyTable selector_keys;
    VECTOR(const Function *) selectors; /* by key */
    VECTOR(const Function *) functions;
    VECTOR(const Record *) records;
    const Function *in_hand; /* the original that a refusal names */
    int32_t node_count;
    bool has_failed;
} Preamble;

/* The copy of a function. All that it needs is copied too, and what has no valid text is reported. */
const Function *preamble_function(Preamble *preamble, const Function *function);
/* A function with the inputs of `function` whose first output is one leaf of its `output`, which has this type.
 * Without a type, it is all of that output. */
const Function *preamble_leaf(Preamble *preamble, const Function *function, int32_t output, const Type *type,
                              int32_t leaf);
/* With Integers for enumerations, and copies for records. */
const Type *preamble_type(Preamble *preamble, const Type *type);
void preamble_print(const Preamble *preamble, Text *text);

#endif
