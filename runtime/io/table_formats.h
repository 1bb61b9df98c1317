/* The readers behind sim_table_read. Neither keeps a pointer into the bytes. */
#ifndef SIMCC_IO_TABLE_FORMATS_H
#define SIMCC_IO_TABLE_FORMATS_H

#include "runtime/io/table.h"

bool sim_table_from_csv(SimPool *pool, char *bytes, size_t size, SimTable *table);
bool sim_table_from_mat(SimPool *pool, char *bytes, size_t size, SimTable *table);

#endif
