/* What simcc printed, read back by code that shares nothing with its writers. */
#ifndef SIMCC_TESTS_RESULTS_H
#define SIMCC_TESTS_RESULTS_H

#include "compiler/base/arena.h"

typedef struct {
    VECTOR(const char *) names;
    VECTOR(double) cells; /* row by row; NAN where a cell is not a number */
    int32_t row_count;    /* 0 also if the text is malformed */
} Results;

Results results_from_csv(Arena *arena, const char *text);
/* One row, whose names are paths such as `equilibria[0].values.h`. Each array also has a `.count`. */
Results results_from_json(Arena *arena, const char *text);

/* -1 if absent. */
int32_t results_column(const Results *results, const char *name);
/* NAN if absent. */
double results_value(const Results *results, int32_t row, const char *name);
double results_final(const Results *results, const char *name);

#endif
