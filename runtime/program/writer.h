/* Writers of result files. They stream: memory does not grow with the number of rows.
 * A failed write shows in ferror of the stream. */
#ifndef SIMCC_PROGRAM_WRITER_H
#define SIMCC_PROGRAM_WRITER_H

#include "runtime/core/instance.h"
#include "runtime/io/columns.h"

typedef struct SimCsvWriter SimCsvWriter;

/* Writes the header. The instance gives the text of String variables. */
SimCsvWriter *sim_csv_begin(SimPool *pool, FILE *stream, const SimColumns *columns, SimInstance *s);
void sim_csv_write_row(SimCsvWriter *writer, const double *v);

typedef struct SimMatWriter SimMatWriter;

/* The stream must be seekable. */
SimMatWriter *sim_mat_begin(SimPool *pool, FILE *stream, const SimColumns *columns, SimInstance *s);
void sim_mat_write_row(SimMatWriter *writer, const double *v);
/* Makes the file valid as it stands. More rows may follow. */
void sim_mat_commit(SimMatWriter *writer);

#endif
