/* Columns: the numbers that fill the holes of a statement, and how a loop gets them from its counter. */
#ifndef SIMCC_EMIT_COLUMNS_H
#define SIMCC_EMIT_COLUMNS_H

#include "compiler/emit/body.h"

enum { NO_ENTRY = -1 };

/* A column is first + stride * i, unless it has an entry in each round's part of the indices table. */
typedef struct {
    int32_t first, stride, entry;
} Progression;

typedef struct {
    SimRange rounds;            /* that the loop covers; the few others are written out */
    const Progression *columns; /* of the items of one round, end to end */
    /* From `first_index` on, the indices table has either `entry_count` entries for each round or, if the counter skips
     * values as it does over the inside of a grid, the beginning and the end of each of its runs. */
    int32_t first_index, entry_count, run_count;
} LoopLayout;

StatementText columns_statement(Coder *coder, const Item *item);
/* They last until the next call. */
IntVector columns_of(Coder *coder, const Item *item);
/* Adds to the indices table what the loop needs there. */
LoopLayout columns_lay_out(Coder *coder, Arena *arena, const Item *items, Repetition repetition);

#endif
