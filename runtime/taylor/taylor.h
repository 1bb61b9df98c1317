/* The integrator `taylor`, for a model whose `series` table is filled. */
#ifndef SIMCC_RUNTIME_TAYLOR_TAYLOR_H
#define SIMCC_RUNTIME_TAYLOR_TAYLOR_H

#include "runtime/integrators/method.h"

extern const SimMethod sim_taylor;

#endif
