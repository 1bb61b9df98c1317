/* Clocks and state machines (MLS 16 and 17), rewritten as when-equations, pre and sample. */
#ifndef SIMCC_CLOCKED_CLOCKED_H
#define SIMCC_CLOCKED_CLOCKED_H

#include "compiler/flat/flat.h"

/* A model with no clocked operator and no variable of type Clock: `flat` itself if it has none. Variables keep their
 * ids, and a Clock becomes a Boolean that is true while it ticks. NULL after errors have been reported. */
const FlatModel *clocked_rewrite(Compilation *compilation, const FlatModel *flat);

#endif
