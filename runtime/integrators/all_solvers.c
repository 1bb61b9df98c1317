/* All solvers, those of SUNDIALS and SuiteSparse included. */
#include "runtime/algebra/matrix.h"
#include "runtime/taylor/taylor.h"

static const SimMethod *const METHODS[] = {&sim_automatic,  &sim_euler,  &sim_rk4,   &sim_rk45,
                                           &sim_rosenbrock, &sim_taylor, &sim_cvode, NULL};

const SimSolvers sim_all_solvers = {METHODS, &sim_cvode, &sim_klu};
