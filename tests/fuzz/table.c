/* Data tables, as CSV and as .mat. */
#include "runtime/io/table.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Input *input) {
    SimTable table;
    if (!sim_table_read(input->pool, fuzz_file(input, input->size > 1 && input->text[1] == '\0' ? ".mat" : ".csv"),
                        &table))
        return;
    FOR_EACH (i, table.column_count)
        if (sim_table_check_column(&table, i, false)) sim_table_convert(input->pool, &table, i, "m", false);
}
