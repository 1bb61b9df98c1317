/* The recurrences for `--solver taylor`. */
#ifndef SIMCC_TAYLOR_TAYLOR_H
#define SIMCC_TAYLOR_TAYLOR_H

#include "compiler/emit/emit.h"

/* Fills the model's `series` table. False after naming an equation that has no power series. */
bool taylor_expand(Compilation *compilation, const StateForm *form, EmittedModel *emitted);

#endif
