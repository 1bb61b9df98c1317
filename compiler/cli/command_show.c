/* simcc show: the model as one of the passes leaves it. */
#include "compiler/cli/command.h"
#include "compiler/cli/products.h"
#include "compiler/report/diagram.h"
#include "compiler/report/stocks.h"
#include "compiler/states/states.h"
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

static bool show_states(Driver *driver, Text *text) {
    driver->sort_options.keeps_wished_states = driver->keeps_calls = true;
    return driver_sort(driver) && states_print(driver->compilation, text, driver->form);
}

/* The extension of the file chooses the format; without a file, the model's annotations do. */
static bool show_diagram(Driver *driver, const char *path) {
    bool wants_svg = sim_has_extension(path, ".svg"),
         wants_dot = sim_has_extension(path, ".dot") || sim_has_extension(path, ".gv");
    if (!wants_svg && !wants_dot && strcmp(path, "-") != 0)
        return sim_refuse("-o %s: a diagram's name must end in .svg or .dot", path);
    const Outline *outline = driver_outline(driver);
    if (!outline) return false;
    bool is_placed = !wants_dot && diagram_has_placements(driver->compilation, outline);
    Graph graph = diagram_graph(driver->compilation, outline);
    if (!is_placed && !diagram_has_connections(driver->arena, outline)) {
        if (!driver_flatten(driver)) return false;
        graph = stocks_graph(driver->arena, driver->flat);
    }
    FILE *stream = sim_file_create(path);
    if (!stream) return false;
    if (is_placed)
        diagram_write_svg(driver->compilation, stream, outline);
    else if (wants_svg)
        graph_write_svg(driver->arena, stream, &graph);
    else
        graph_write_dot(driver->arena, stream, &graph);
    return sim_file_close(stream, path);
}

static bool show_view(Driver *driver, const char *view, const char *path) {
    static const struct {
        const char *name;
        bool (*print)(Driver *driver, Text *text);
    } views[] = {{"flat", show_flat},
                 {"units", show_units},
                 {"dae", show_dae},
                 {"blocks", show_blocks},
                 {"states", show_states}};
    if (strcmp(view, "diagram") == 0) return show_diagram(driver, path);
    Text text = {.arena = driver->arena};
    FOR_EACH (i, COUNT_OF(views))
        if (strcmp(view, views[i].name) == 0)
            return views[i].print(driver, &text) &&
                   (driver->compilation->error_count > 0 || driver_check_parameters(driver)) &&
                   products_spare_inputs(driver, (SimWords){&path, 1}) &&
                   sim_file_write(path, text_string(&text), (size_t)text.bytes.count);
    return sim_refuse("say what to show: simcc show flat|units|dae|blocks|states|diagram MODEL");
}

static SimStatus show(Driver *driver, const void *own_options) {
    const ShowOptions *options = own_options;
    const char *view = driver->words.count > 0 ? driver->words.items[0] : "",
               *path = options->output ? options->output : "-";
    if (driver->words.count > 0) driver->words = (SimWords){driver->words.items + 1, driver->words.count - 1};
    driver->needs_continuous_time = driver->only_reads = true;
    bool is_shown = show_view(driver, view, path);
    return is_shown && driver->compilation->error_count == 0 ? SIM_DONE : driver_failure(driver);
}

static const SimOption show_options[] = {
    {"-o", "FILE", SIM_OPTION_WORD, offsetof(ShowOptions, output), "write to a file"}, {0}};

const Command command_show = {"show",
                              "WHAT MODEL",
                              "WHAT is flat, units, dae, blocks, states or diagram",
                              TAKES_MODEL | TAKES_PARAMETERS,
                              show_options,
                              sizeof(ShowOptions),
                              show};
