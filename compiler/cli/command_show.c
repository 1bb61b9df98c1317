/* simcc show: the model as one of the passes leaves it. */
#include "compiler/cli/command.h"
#include "runtime/io/files.h"

#include <string.h>

typedef struct {
    const char *output;
} ShowOptions;

static bool show_flat(Driver *driver, Text *text) {
    if (!driver_flatten(driver)) return false;
    flat_print(text, driver->flat);
    return true;
}

static bool show_units(Driver *driver, Text *text) {
    UnitsOptions options;
    if (!driver_flatten(driver) || !driver_read_units_options(driver, &options)) return false;
    units_print(text, driver->compilation, driver->flat, options);
    return true;
}

static bool show_dae(Driver *driver, Text *text) {
    if (!driver_lower(driver)) return false;
    dae_print(text, driver->dae);
    return true;
}

static bool show_blocks(Driver *driver, Text *text) {
    if (!driver_sort(driver)) return false;
    state_form_print_blocks(text, driver->form);
    return true;
}

static const struct {
    const char *name;
    bool (*print)(Driver *driver, Text *text);
} views[] = {{"flat", show_flat}, {"units", show_units}, {"dae", show_dae}, {"blocks", show_blocks}};

static SimStatus show(Driver *driver, const void *own_options) {
    const ShowOptions *options = own_options;
    int32_t view = 0;
    while (view < COUNT_OF(views) &&
           (driver->words.count == 0 || strcmp(views[view].name, driver->words.items[0]) != 0))
        view++;
    if (view == COUNT_OF(views)) {
        sim_refuse("say what to show: simcc show flat|units|dae|blocks MODEL");
        return SIM_WRONG_USAGE;
    }
    driver->words = (SimWords){driver->words.items + 1, driver->words.count - 1};
    driver->needs_continuous_time = true;
    const char *path = options->output ? options->output : "-";
    Text text = {.arena = driver->arena};
    bool is_shown = sim_check_not_input(path, driver->words) && views[view].print(driver, &text) &&
                    (driver->compilation->error_count > 0 || driver_check_parameters(driver)) &&
                    sim_file_write(path, text_string(&text), (size_t)text.bytes.count);
    return is_shown && driver->compilation->error_count == 0 ? SIM_DONE : driver_failure(driver);
}

static const SimOption show_options[] = {
    {"-o", "FILE", SIM_OPTION_WORD, offsetof(ShowOptions, output), "write to a file"}, {0}};

const Command command_show = {"show",
                              "WHAT MODEL",
                              "WHAT is flat, units, dae or blocks",
                              TAKES_MODEL | TAKES_PARAMETERS,
                              show_options,
                              sizeof(ShowOptions),
                              show};
