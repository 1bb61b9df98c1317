/* The values of -p as flattening sees them, so that they can decide sizes and structure. */
#ifndef SIMCC_CLI_OVERRIDES_H
#define SIMCC_CLI_OVERRIDES_H

#include "compiler/flatten/flatten.h"
#include "runtime/program/setup.h"

typedef struct Overrides Overrides;

/* NULL after refusing one that is not NAME=VALUE. */
Overrides *overrides_create(Compilation *compilation, SimPool *pool, SimWords parameters, bool is_stock_flow);
void overrides_offer(Overrides *overrides, FlattenOptions *options);
bool overrides_are_all_taken(const Overrides *overrides);
/* The words that are left for the runtime: all but those that became part of the code. */
SimWords overrides_remaining(const Overrides *overrides, const SimModel *model);

#endif
