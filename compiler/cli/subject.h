/* From the driver to the analyses. */
#ifndef SIMCC_CLI_SUBJECT_H
#define SIMCC_CLI_SUBJECT_H

#include "compiler/analysis/subject.h"
#include "compiler/cli/driver.h"

/* Compiles the model. False as for the driver's functions. */
bool driver_subject(Driver *driver, Subject *subject);

#endif
