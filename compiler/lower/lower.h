/* Lowering: from the flat model's typed trees to scalar equations on shapes. */
#ifndef SIMCC_LOWER_LOWER_H
#define SIMCC_LOWER_LOWER_H

#include "compiler/dae/dae.h"

typedef struct {
    bool wants_bounds; /* also keep the min and max attributes that need code */
    bool keeps_calls;  /* in every equation that uses a result, however many there are */
} LowerOptions;

/* NULL after errors have been reported. */
Dae *lower(Compilation *compilation, const FlatModel *flat, Symbolic *symbolic, const LowerOptions *options);

#endif
