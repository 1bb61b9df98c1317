/* simcc plot: result and measurement files, drawn over each other. */
#include "compiler/cli/command.h"
#include "runtime/io/files.h"
#include "runtime/report/envelope.h"

#include <string.h>
#include <strings.h>

/* Of each file, unless --vars chooses. */
enum { DEFAULT_CURVES = 8 };

typedef struct {
    SimWords variables, outputs;
} PlotOptions;

typedef struct {
    Driver *driver;
    SimWords patterns;
    bool *is_matched; /* by pattern */
    SimPicture picture;
    Map units; /* from a variable's name to the first unit that a file gives it */
} Plot;

static bool is_chosen(Plot *plot, const SimTableColumn *column) {
    bool is_found = plot->patterns.count == 0;
    FOR_EACH (i, plot->patterns.count) {
        SimName pattern = sim_tidy_name(plot->patterns.items[i]), name = sim_tidy_name(column->name);
        size_t size = strlen(pattern.text);
        bool is_array = strncmp(pattern.text, name.text, size) == 0 && name.text[size] == '[';
        if (!is_array && strcasecmp(pattern.text, name.text) != 0 && !sim_pattern_matches(pattern.text, name.text) &&
            strcmp(plot->patterns.items[i], column->heading) != 0)
            continue;
        is_found = plot->is_matched[i] = true;
    }
    return is_found;
}

/* One variable is drawn in one unit: that of the first file. Where that gives time no unit, it is in seconds. */
static bool agree_on_unit(Plot *plot, SimTable *table, int32_t index) {
    const SimTableColumn *column = &table->columns[index];
    Name name = name_of(plot->driver->compilation, index == 0 ? "time" : column->name);
    const char *unit = map_get(&plot->units, name);
    if (!unit) {
        map_put(plot->driver->arena, &plot->units, name, column->unit);
        return true;
    }
    if (*unit) return sim_table_convert(&plot->driver->pool, table, index, unit, false);
    return index > 0 || !*column->unit || sim_table_convert(&plot->driver->pool, table, index, "s", false);
}

static void add_curves(Plot *plot, const SimTable *table, IntVector chosen, int32_t file) {
    SimPool *pool = &plot->driver->pool;
    SimPicture *picture = &plot->picture;
    SimEnvelope envelope = sim_envelope_create(pool, chosen.count);
    FOR_EACH (row, table->row_count) {
        double *values = sim_envelope_add(&envelope);
        FOR_EACH (i, chosen.count) values[i] = table->columns[chosen.items[i]].values[row];
    }
    int32_t times = picture->array_count, shown = 0;
    sim_envelope_finish(pool, &envelope, picture);
    for (int32_t i = 1; i < chosen.count; i++) {
        const SimTableColumn *column = &table->columns[chosen.items[i]];
        const char *first_unit = map_get(&plot->units, name_of(plot->driver->compilation, column->name));
        SimCurve curve = {plot->driver->words.count > 1 ? sim_pool_printf(pool, "%s (%s)", column->name, table->path)
                                                        : column->name,
                          "",
                          *column->unit ? column->unit : first_unit,
                          times,
                          times + i,
                          1,
                          0,
                          true,
                          file % 2 == 1};
        if (plot->patterns.count == 0)
            curve.is_shown = strncmp(column->name, "der(", 4) != 0 && shown++ < DEFAULT_CURVES;
        SIM_APPEND(pool, picture->curves, picture->curve_count, curve);
    }
}

static bool add_file(Plot *plot, int32_t file) {
    Driver *driver = plot->driver;
    SimTable table;
    if (!sim_table_read(&driver->pool, driver->words.items[file], &table)) return false;
    IntVector chosen = {0};
    FOR_EACH (i, table.column_count) {
        const SimTableColumn *column = &table.columns[i];
        bool is_text = column->bad_row == 0 && plot->patterns.count == 0;
        if (i > 0 && (!*column->name || is_text || !is_chosen(plot, column))) continue;
        if (!sim_table_check_column(&table, i, true) || !agree_on_unit(plot, &table, i)) return false;
        PUSH(driver->arena, chosen, i);
    }
    if (!*plot->picture.time_unit) plot->picture.time_unit = table.columns[0].unit;
    add_curves(plot, &table, chosen, file);
    return true;
}

static bool write_picture(Plot *plot, const char *path) {
    FILE *stream = sim_file_create(path);
    if (!stream) return false;
    if (sim_has_extension(path, ".svg"))
        sim_picture_write_svg(&plot->driver->pool, stream, &plot->picture);
    else
        sim_picture_write_page(stream, &plot->picture);
    return sim_file_close(stream, path);
}

static bool plot_files(Driver *driver, const PlotOptions *options) {
    if (driver->words.count == 0) return sim_refuse("name one or more result or measurement files");
    FOR_EACH (i, options->outputs.count)
        if (!sim_has_extension(options->outputs.items[i], ".svg") &&
            !sim_has_extension(options->outputs.items[i], ".html"))
            return sim_refuse("-o %s: a picture's name must end in .svg or .html", options->outputs.items[i]);
    Plot plot = {.driver = driver,
                 .patterns = options->variables,
                 .is_matched = NEW_ARRAY(driver->arena, bool, options->variables.count),
                 .picture = {.title = driver->words.count == 1 ? driver->words.items[0] : NULL, .time_unit = ""}};
    FOR_EACH (i, driver->words.count)
        if (!add_file(&plot, i)) return false;
    FOR_EACH (i, plot.patterns.count)
        if (!plot.is_matched[i]) return sim_refuse("--vars: no column matches '%s'", plot.patterns.items[i]);
    if (options->outputs.count == 0) sim_picture_print(&driver->pool, stdout, &plot.picture);
    FOR_EACH (i, options->outputs.count)
        if (!write_picture(&plot, options->outputs.items[i])) return false;
    return true;
}

static SimStatus plot(Driver *driver, const void *options) {
    return plot_files(driver, options) ? SIM_DONE : SIM_WRONG_USAGE;
}

static const SimOption plot_options[] = {
    {"--vars", "LIST", SIM_OPTION_LIST, offsetof(PlotOptions, variables), "names or * patterns of the columns to draw"},
    {"-o", "FILE", SIM_OPTION_WORDS, offsetof(PlotOptions, outputs),
     "write .svg or .html; without it, draw on the terminal"},
    {0}};

const Command command_plot = {
    "plot", "RESULT... -o FILE", "draw result or measurement files", 0, plot_options, sizeof(PlotOptions), plot};
