/* Values that are settled before a run: those that only constants and folded parameters decide. */
#ifndef SIMCC_FLAT_KNOWN_H
#define SIMCC_FLAT_KNOWN_H

#include "compiler/flat/flat.h"

/* No value, and no message, if anything else decides the expression or it calls a function. */
Value flat_known_value(Compilation *compilation, Arena *arena, const FlatModel *model, const Expr *expr,
                       const Operand *row);
/* Whether the attribute of this variable is set and known; if so, it is stored in `number`. */
bool flat_known_attribute(Compilation *compilation, Arena *arena, const FlatModel *model, int32_t variable,
                          Attribute attribute, double *number);

#endif
