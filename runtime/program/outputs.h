/* Where the rows of a run go: the files of -o, or else a pipe or the terminal. */
#ifndef SIMCC_PROGRAM_OUTPUTS_H
#define SIMCC_PROGRAM_OUTPUTS_H

#include "runtime/core/instance.h"
#include "runtime/io/columns.h"

typedef struct SimOutputs SimOutputs;

/* Refuses an unknown format, or a file that is also an input. It touches no file. */
bool sim_outputs_check(const SimOptions *options);
/* NULL after printing why not; earlier files are then as they were. */
SimOutputs *sim_outputs_open(SimPool *pool, SimWords paths, const SimColumns *columns, SimInstance *s);
/* Each of these two is false once a write has failed. */
bool sim_outputs_write(SimOutputs *outputs, const double *v);
/* Leaves the streamed files valid as they stand. */
bool sim_outputs_flush(SimOutputs *outputs);
/* Draws the pictures; a page shows `equations` unless that is NULL. False after printing what could not be written. */
bool sim_outputs_close(SimOutputs *outputs, const char *equations);

#endif
