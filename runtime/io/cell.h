/* The cells of a data file, as people and spreadsheets of any country write them. */
#ifndef SIMCC_IO_CELL_H
#define SIMCC_IO_CELL_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SIM_CELL_EMPTY, /* also NaN, NA and the like */
    SIM_CELL_NUMBER,
    SIM_CELL_AMBIGUOUS, /* 1,234 or 1.234 */
    SIM_CELL_CLOCK,     /* 12:30:05 or 2024-03-01 12:30:05, in seconds */
    SIM_CELL_TEXT
} SimCellKind;

typedef struct {
    SimCellKind kind;
    double number;   /* if ambiguous, with `mark` read as the decimal mark */
    char mark;       /* the decimal mark, '.' or ',', that the cell shows or implies; else 0 */
    bool is_grouped; /* it has marks between thousands */
} SimCell;

SimCell sim_cell_read(const char *text);

#endif
