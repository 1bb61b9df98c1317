/* FMUs: a compiled model as a ZIP archive with a description, a shared library and its sources. */
#ifndef SIMCC_FMU_FMU_H
#define SIMCC_FMU_FMU_H

#include "compiler/build/bundle.h"

/* An FMU of FMI `version` 2 or 3, for model exchange and co-simulation. The model was emitted with output weights, and
 * `s` is an instance of it after sim_prepare. The bytes are NULL after reporting why not. */
EmbeddedFile fmu_build(const Bundle *bundle, SimInstance *s, int32_t version);

#endif
