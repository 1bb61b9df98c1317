/* The vector operations in which CVODE spends its time. Debian compiles SUNDIALS without optimization, so its own take
 * ten times as long. */
#ifndef SIMCC_RUNTIME_INTEGRATORS_VECTOR_H
#define SIMCC_RUNTIME_INTEGRATORS_VECTOR_H

#include <nvector/nvector_serial.h>

/* As N_VNew_Serial. Clones inherit the operations. */
N_Vector sim_vector_create(sunindextype size, SUNContext context);

#endif
