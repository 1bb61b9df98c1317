/* Rows of numbers in bounded memory. When they no longer fit, neighbours merge into pairs of rows that hold each
 * column's least and greatest value in the order in which they came, so every peak survives. Column 0 is time. */
#ifndef SIMCC_REPORT_ENVELOPE_H
#define SIMCC_REPORT_ENVELOPE_H

#include "runtime/report/picture.h"

typedef struct {
    int32_t width, capacity; /* in columns, and in pairs */
    double *first, *latest;  /* these two rows stay as they are */
    double *pairs;
    int64_t row_count, rows_per_pair;
} SimEnvelope;

SimEnvelope sim_envelope_create(SimPool *pool, int32_t width);
/* Returns the row to fill. */
double *sim_envelope_add(SimEnvelope *envelope);
/* Appends one array per column to the picture. */
void sim_envelope_finish(SimPool *pool, const SimEnvelope *envelope, SimPicture *picture);

#endif
