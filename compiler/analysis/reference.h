/* Comparing a run with a reference result, by the Modelica Association's rule. */
#ifndef SIMCC_ANALYSIS_REFERENCE_H
#define SIMCC_ANALYSIS_REFERENCE_H

#include "compiler/base/arena.h"
#include "runtime/io/table.h"

/* The reference file of a class; NULL if there is none, or it has no signals. For A.B.C it is A/B/C/C.csv, A/B/C.csv,
 * A.B.C.csv or A.B.C_res.csv in `folder`, or one of these with leading parts of the name left out. */
const char *reference_find(Arena *arena, const char *folder, const char *class_name);
/* The tolerance that a creation.txt beside the file names, or INFINITY. */
double reference_tolerance(Arena *arena, const char *path);

/* Reads it as a data file for this model, and converts its units. Returns NULL, or else why it cannot be used. */
const char *reference_read(Arena *arena, SimPool *pool, const char *path, const SimModel *model, SimTable *table);

typedef struct Comparison Comparison;

/* The table must outlive the comparison. */
Comparison *comparison_create(Arena *arena, const SimTable *reference);
/* Rows come in order of time. */
void comparison_add_row(Comparison *comparison, const double *v);

typedef struct {
    const char *cause; /* a stable word; NULL if the run agrees */
    const char *message;
} Disagreement;

Disagreement comparison_finish(const Comparison *comparison);

#endif
