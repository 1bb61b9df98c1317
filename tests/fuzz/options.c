/* Command lines, one word a line, and the values of -p. */
#include "runtime/io/literal.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void read_value(SimPool *pool, const char *text) {
    static const char *const modes[] = {"slow", "fast"};
    static const SimLiteralType types[] = {{.type = SIM_REAL, .unit = "m"},
                                           {.type = SIM_INTEGER},
                                           {.type = SIM_BOOLEAN},
                                           {.type = SIM_STRING},
                                           {.type = SIM_ENUMERATION, .literals = modes, .literal_count = 2}};
    FOR_EACH (i, COUNT_OF(types)) sim_literal_read(pool, text, &types[i], &(SimLiteral){0});
}

void fuzz_one(const Input *input) {
    SimPool *pool = input->pool;
    const char **words = SIM_POOL_NEW(pool, const char *, input->size + 2);
    char *rest = sim_pool_text(pool, input->text, input->size);
    for (int32_t i = 0; rest; i++) words[i] = strsep(&rest, "\n");
    SimOptions options = {0};
    const SimOptionGroup groups[] = {{sim_parameter_options, &options}, {sim_setting_options, &options},
                                     {sim_data_options, &options},      {sim_result_options, &options},
                                     {sim_general_options, &options},   {0}};
    sim_options_parse(pool, words, groups, &(SimWords){0});
    FOR_EACH (i, options.parameters.count) {
        const char *name, *value;
        if (sim_split_assignment(pool, "-p", options.parameters.items[i], &name, &value)) read_value(pool, value);
    }
    if (options.order) sim_read_integer("--order", options.order, 1, 100, &(int64_t){0});
}
