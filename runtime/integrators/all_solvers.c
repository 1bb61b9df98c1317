/* All solvers, those of SUNDIALS and SuiteSparse included. */
#include "runtime/algebra/matrix.h"

static const SimMethod *const METHODS[] = {&sim_automatic, &sim_euler, &sim_rk4, &sim_rk45, &sim_rosenbrock, &sim_cvode, NULL};

const SimSolvers sim_all_solvers = {METHODS, &sim_cvode, &sim_klu};
