/* The files that a command writes: none may be one that it reads, and a failure leaves the earlier one. */
#ifndef SIMCC_CLI_PRODUCTS_H
#define SIMCC_CLI_PRODUCTS_H

#include "compiler/base/embedded.h"
#include "compiler/cli/driver.h"

#include <sys/types.h>

/* Refuses a path that is a source, a resource or a data file of the passes that the driver has been through. */
bool products_spare_inputs(Driver *driver, SimWords paths);
/* Refuses, before the work, a path that could not be written after it. */
bool products_check_writable(Driver *driver, SimWords paths);
/* The file appears whole or not at all. False after printing why not. */
bool product_write(Arena *arena, EmbeddedFile file, mode_t mode);

#endif
