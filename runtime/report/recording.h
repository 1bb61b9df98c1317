/* Recording a run for its pictures. */
#ifndef SIMCC_REPORT_RECORDING_H
#define SIMCC_REPORT_RECORDING_H

#include "runtime/io/columns.h"
#include "runtime/report/picture.h"

typedef struct SimRecording SimRecording;

/* Unless it `keeps_all`, as a page needs, it keeps only the columns that a chart or the final values show. */
SimRecording *sim_recording_begin(SimPool *pool, const SimColumns *columns, bool keeps_all);
void sim_recording_add(SimRecording *recording, const double *v);
/* In display units. */
SimPicture sim_recording_picture(const SimRecording *recording);
void sim_recording_print_final(const SimRecording *recording, FILE *stream);

#endif
