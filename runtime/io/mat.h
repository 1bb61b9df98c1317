/* MATLAB's level 4 format, in which Dymola and OpenModelica keep results: a series of matrices, each with this header,
 * its name, and its elements column by column. */
#ifndef SIMCC_IO_MAT_H
#define SIMCC_IO_MAT_H

#include <stdint.h>

/* For little-endian numbers. */
enum { SIM_MAT_DOUBLE = 0, SIM_MAT_FLOAT = 10, SIM_MAT_INTEGER = 20, SIM_MAT_TEXT = 51 };

typedef struct {
    int32_t type, rows, columns, is_complex, name_size;
} SimMatHeader;

/* A column of the matrix dataInfo. */
typedef struct {
    int32_t matrix;   /* 0 for time, 1 for data_1 (constant), 2 for data_2 (one column per point in time) */
    int32_t position; /* from 1; negative if the values are to be negated */
    int32_t interpolation, extrapolation;
} SimMatLocation;

#endif
