/* Where the rows of a run go: the files of -o, or else a pipe or the terminal. */
#ifndef SIMCC_PROGRAM_OUTPUTS_H
#define SIMCC_PROGRAM_OUTPUTS_H

#include "runtime/io/columns.h"
#include "runtime/program/setup.h"

typedef struct SimOutputs SimOutputs;

/* These two touch no file. The second refuses a path that the run reads; --init is read before, so a run may continue
 * its own result. */
bool sim_outputs_check_formats(SimWords paths);
bool sim_outputs_spare_inputs(SimWords paths, const SimOptions *options, const SimSetup *setup);
/* NULL after printing why not; earlier files are then as they were. */
SimOutputs *sim_outputs_open(SimPool *pool, SimWords paths, const SimColumns *columns, SimInstance *s);
/* Each of these two is false once a write has failed. */
bool sim_outputs_write(SimOutputs *outputs, const double *v);
/* Leaves the streamed files valid as they stand. */
bool sim_outputs_flush(SimOutputs *outputs);
/* Draws the pictures; a page shows `equations` unless that is NULL. False after printing what could not be written. */
bool sim_outputs_close(SimOutputs *outputs, const char *equations);

#endif
