/* The variables that a result holds, besides time. */
#ifndef SIMCC_IO_COLUMNS_H
#define SIMCC_IO_COLUMNS_H

#include "runtime/io/names.h"
#include "runtime/io/options.h"

typedef struct {
    const SimModel *model;
    SimVariable *items;
    int32_t count;
    bool is_default;
    /* Aliases share a place: `places` lists the different ones, and `sources` gives each column's position there. */
    int32_t *places, *sources;
    int32_t place_count;
} SimColumns;

/* The variables that names and patterns select, in the order given and each once; with no names, every public variable
 * that is not a parameter or constant, and the states' derivatives. `option` is for messages. */
bool sim_columns_select(SimPool *pool, const SimModel *model, const char *option, SimWords names, SimColumns *columns);

/* Says that there is no such name, and which are nearest. */
bool sim_refuse_unknown_name(const SimModel *model, const char *option, const char *name, bool only_settable);

#endif
