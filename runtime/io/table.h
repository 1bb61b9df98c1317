/* Result and measurement files, read into memory: CSV as people save it, or .mat. Column 0 is time. */
#ifndef SIMCC_IO_TABLE_H
#define SIMCC_IO_TABLE_H

#include "runtime/io/names.h"
#include "runtime/io/options.h"

typedef struct {
    const char *heading;     /* as in the file */
    const char *name, *unit; /* the heading without its unit; "" if the file gives none */
    double *values;          /* NAN where a cell is empty, or is not a number */
    int32_t bad_row;         /* the first of the latter kind, or -1 */
    const char *problem;     /* with that cell */
    SimVariable variable;    /* after sim_table_bind; its element is -1 if the column names nothing */
} SimTableColumn;

typedef struct {
    const char *path;
    SimTableColumn *columns;
    int32_t column_count, row_count; /* at least one row; times are finite and never fall */
    int32_t *lines;                  /* of each row; NULL for .mat */
    int32_t heading_line;
} SimTable;

enum { SIM_HEADING_ROW = -1 };

bool sim_table_read(SimPool *pool, const char *path, SimTable *table);
/* Matches the columns to the model's variables (only to its inputs, if asked), in any letter case where that is
 * unambiguous, and converts time and the matched columns to the model's units. */
bool sim_table_bind(SimPool *pool, SimTable *table, const SimModel *model, bool only_inputs);
/* To `unit`, if the column has a unit of its own. */
bool sim_table_convert(SimPool *pool, SimTable *table, int32_t column, const char *unit, bool is_difference);
/* Refuses a column that has text in it or, unless gaps are allowed, an empty cell. */
bool sim_table_check_column(const SimTable *table, int32_t column, bool allows_gaps);
/* Prints an error about a row, and returns false. */
bool sim_table_refuse(const SimTable *table, int32_t row, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
