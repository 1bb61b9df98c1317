/* Subscripts and conditions that are linear in the iterators, as nearly all in a loop are. Reduced to their
 * coefficients once, they spare each iteration a walk over the tree. */
#ifndef SIMCC_FLATTEN_LINEAR_H
#define SIMCC_FLATTEN_LINEAR_H

#include "compiler/flatten/typing.h"

/* Each returns NULL unless all is linear. The values that they read must have been evaluated. */
const LinearRelation *linear_relation(Arena *arena, const Expr *condition);
const LinearRow *linear_row(Arena *arena, const Variant *variant);

bool linear_relation_holds(const LinearRelation *relation, const double *loop);
/* Appends the operands at a place to the flat model. False, without a message, if one does not exist. */
bool linear_row_write(Flattener *flattener, const LinearRow *row, Place place);

#endif
