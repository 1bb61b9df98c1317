/* The solvers that need no library. Each set has a file of its own, so that a program links only the one it names. */
#include "runtime/integrators/method.h"
#include "runtime/taylor/taylor.h"

static const SimMethod *const METHODS[] = {&sim_automatic,  &sim_euler,  &sim_rk4, &sim_rk45,
                                           &sim_rosenbrock, &sim_taylor, NULL};

const SimSolvers sim_small_solvers = {METHODS, NULL, NULL};
