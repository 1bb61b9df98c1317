/* Warnings about what can be simulated, but is almost never meant. A library's own code gets none. */
#ifndef SIMCC_FLATTEN_SLIPS_H
#define SIMCC_FLATTEN_SLIPS_H

#include "compiler/flat/flat.h"
#include "compiler/syntax/ast.h"

/* A setting such as `stopTime` in the annotation of the model, which would be ignored. */
void slips_check_experiment(Compilation *compilation, const AstModification *annotation);
/* A number as the value or the start, outside a number as min or max. */
void slips_check_bounds(Compilation *compilation, const Declaration *declaration, const Expr *value);
/* An output that the algorithm never mentions. */
void slips_check_outputs(Compilation *compilation, const Function *function);
/* `n = n + 1` inside a when. */
void slips_check_update(Compilation *compilation, const Expr *left, const Expr *right);

#endif
