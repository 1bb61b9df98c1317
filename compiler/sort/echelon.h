/* Sparse Gaussian elimination that takes its pivots from the least wanted columns. */
#ifndef SIMCC_SORT_ECHELON_H
#define SIMCC_SORT_ECHELON_H

#include "compiler/base/arena.h"

/* Each entry is carried at two points, which tells the constant ones from the rest. */
enum { POINT_COUNT = 2 };

typedef struct {
    int32_t column;
    double values[POINT_COUNT];
} Entry;

typedef struct {
    VECTOR(Entry) entries;
    bool may_vanish; /* its pivot varies, or that of a row subtracted from it does */
} Row;

typedef struct {
    int32_t rank;       /* a row pivots on a column of the lowest rank that it has */
    int32_t preference; /* among equally good pivots, the lowest is taken */
    int32_t remaining;  /* rows yet to come that have it */
    int32_t pivot_row;  /* -1 if none */
} Column;

/* Reduces the rows and moves the pivot of each to its front. Fills in `remaining` and `pivot_row`.
 * Returns a row that vanishes, or -1. */
int32_t echelon_reduce(Arena *arena, Row *rows, int32_t row_count, Column *columns, int32_t column_count);
/* Drops the constant entries that are a rounded zero beside the others, as sin(pi) is. */
void echelon_drop_noise(Row *row);
bool echelon_values_agree(double first, double second);

#endif
