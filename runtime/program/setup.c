/* Reading the options against a model, and applying them to instances. */
#include "runtime/program/setup.h"

#include "runtime/analysis/steady.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/number.h"
#include "runtime/program/feed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_INTERVALS = 500, HIGHEST_ORDER = 60 };
#define DEFAULT_TOLERANCE 1e-6
/* Below this, rounding errors outweigh the tolerance. */
#define LEAST_TOLERANCE 1e-16

static double or_else(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

static bool read_time(const SimSetup *setup, const char *option, const char *text, double *time) {
    return !text || sim_read_quantity(option, text, sim_time_unit(setup->model), time);
}

static bool read_duration(const SimSetup *setup, const char *option, const char *text, double *duration) {
    if (!text) return true;
    if (!read_time(setup, option, text, duration)) return false;
    if (*duration <= 0) return sim_refuse("%s must be greater than zero, not %s", option, text);
    double latest = fmax(fabs(setup->settings.start), fabs(setup->settings.stop));
    return latest + *duration / 4 > latest || sim_refuse("%s %s is too short for the time to advance", option, text);
}

static bool has_fixed_step(const char *solver) {
    return strcmp(solver, "euler") == 0 || strcmp(solver, "rk4") == 0;
}

bool sim_is_stepped(const SimModel *model) {
    return sim_is_stock_flow(model) && has_fixed_step(sim_text(model, model->summary.solver));
}

static bool read_method(SimSetup *setup, const SimOptions *options, const SimSolvers *solvers) {
    const char *name = options->solver ? options->solver : sim_text(setup->model, setup->model->summary.solver);
    bool is_taylor = strcmp(name, "taylor") == 0;
    int64_t order = 0;
    if (options->order && !is_taylor) return sim_refuse("--order is for --solver taylor");
    if (options->order && !sim_read_integer("--order", options->order, 1, HIGHEST_ORDER, &order)) return false;
    setup->settings.order = (int32_t)order;
    setup->settings.method = sim_method_named(solvers, *name ? name : "auto");
    if (is_taylor ? setup->model->series.count == 0 : !setup->settings.method && strcmp(name, "cvode") == 0)
        return sim_refuse("this program lacks the solver %s; rebuild it with --solver %s", name, name);
    bool takes_step = is_taylor || has_fixed_step(name) || sim_is_stock_flow(setup->model);
    if (setup->settings.method && options->step && !takes_step)
        sim_print_message(SIM_WARNING, "--step has no effect on an adaptive method; use --max-step, or --solver rk4");
    if (options->max_step && has_fixed_step(name))
        sim_print_message(SIM_WARNING, "--max-step has no effect on %s; use --step", name);
    if (setup->settings.method && sim_is_stepped(setup->model) && !has_fixed_step(name))
        return sim_refuse("this model was compiled for euler and rk4; rebuild it with --solver %s", name);
    if (setup->settings.method) return true;
    const char *choices = sim_method_name(solvers, 0);
    for (int32_t i = 1; sim_method_name(solvers, i); i++)
        choices = sim_pool_printf(setup->pool, "%s, %s", choices, sim_method_name(solvers, i));
    return sim_refuse("there is no solver '%s'; choose from %s", name, choices);
}

static bool read_settings(SimSetup *setup, const SimOptions *options) {
    const SimSummary *summary = &setup->model->summary;
    SimSettings *settings = &setup->settings;
    settings->start = or_else(summary->start, 0);
    settings->stop = or_else(summary->stop, 1);
    settings->tolerance = or_else(summary->tolerance, DEFAULT_TOLERANCE);
    settings->step = or_else(summary->step, 0);
    settings->checks_bounds = options->checks_bounds;
    if (!read_time(setup, "--start", options->start, &settings->start) ||
        !read_time(setup, "--stop", options->stop, &settings->stop))
        return false;
    double span = settings->stop - settings->start;
    if (span < 0 || isinf(span))
        return sim_refuse("the stop time %s is %s the start time %s; set --stop", sim_number_text(settings->stop).text,
                          span < 0 ? "before" : "too far from", sim_number_text(settings->start).text);
    settings->interval = summary->interval > 0 ? summary->interval : (span > 0 ? span : 1) / DEFAULT_INTERVALS;
    if (options->tolerance) {
        if (!sim_read_quantity("--tolerance", options->tolerance, "1", &settings->tolerance)) return false;
        if (settings->tolerance < LEAST_TOLERANCE || settings->tolerance >= 1)
            return sim_refuse("--tolerance must be at least 1e-16 and less than 1, not %s", options->tolerance);
    }
    return read_duration(setup, "--interval", options->interval, &settings->interval) &&
           read_duration(setup, "--step", options->step, &settings->step) &&
           read_duration(setup, "--max-step", options->max_step, &settings->max_step);
}

static bool note_missing_states(const SimSetup *setup, const char *path, const bool *is_given, int32_t given_count) {
    const SimModel *model = setup->model;
    int32_t missing = 0, example = 0;
    for (int32_t i = model->summary.state_count - 1; i >= 0; i--) {
        if (is_given[i] || model->origins.rows[SIM_FIRST_STATE + i].element < 0) continue;
        missing++;
        example = SIM_FIRST_STATE + i;
    }
    if (missing > 0 && missing == model->summary.state_count)
        return sim_refuse("no column of '%s' names a state, such as '%s'", path, sim_place_name(model, example).text);
    if (given_count == 0) return sim_refuse("no column of '%s' names a variable of the model", path);
    if (missing > 0)
        sim_print_message(SIM_WARNING, "'%s' has no column for the state '%s'%s; the model's own start applies", path,
                          sim_place_name(model, example).text,
                          missing > 1 ? sim_pool_printf(setup->pool, " and %d more", missing - 1) : "");
    return true;
}

/* Every variable becomes a start, so that discrete variables and guesses carry over too. */
static bool read_init_file(SimSetup *setup, const char *path) {
    const SimModel *model = setup->model;
    SimTable table;
    if (!sim_table_read(setup->pool, path, &table) || !sim_table_bind(setup->pool, &table, model, false)) return false;
    bool *is_given = SIM_POOL_NEW(setup->pool, bool, model->summary.state_count);
    int32_t last = table.row_count - 1, given_count = 0;
    for (int32_t i = 1; i < table.column_count; i++) {
        const SimTableColumn *column = &table.columns[i];
        if (column->variable.element < 0) continue;
        const SimDeclaration *declaration = sim_declaration_of(model, column->variable.element);
        if (declaration->variability <= SIM_PARAMETER || declaration->flags & SIM_IS_INPUT ||
            declaration->type == SIM_STRING)
            continue;
        if (!isfinite(column->values[last]))
            return sim_table_refuse(&table, last, "the last row has no number for '%s'", column->name);
        SimAssignment assignment = {SIM_SET_START, column->variable, column->values[last], NULL};
        if (sim_is_state(model, abs(column->variable.value))) {
            assignment.kind = SIM_SET_STATE;
            is_given[abs(column->variable.value) - SIM_FIRST_STATE] = true;
        }
        SIM_APPEND(setup->pool, setup->assignments, setup->assignment_count, assignment);
        given_count++;
    }
    return note_missing_states(setup, path, is_given, given_count);
}

static const char *input_names(const SimSetup *setup) {
    enum { MOST_NAMES = 8 };
    const SimModel *model = setup->model;
    const char *names = "";
    for (int32_t i = 0, count = 0; i < model->declarations.count && count < MOST_NAMES; i++)
        if (model->declarations.rows[i].flags & SIM_IS_INPUT)
            names = sim_pool_printf(setup->pool, "%s%s%s", names, count++ ? ", " : "",
                                    sim_declaration_name(model, &model->declarations.rows[i]).text);
    return names;
}

static bool read_input_file(SimSetup *setup, const char *path) {
    const char *names = input_names(setup);
    if (!*names) return sim_refuse("--input %s: the model has no top-level inputs", path);
    SimTable table;
    if (!sim_table_read(setup->pool, path, &table) || !sim_table_bind(setup->pool, &table, setup->model, true))
        return false;
    bool feeds = false;
    for (int32_t i = 1; i < table.column_count; i++) feeds |= table.columns[i].variable.element >= 0;
    if (!feeds) return sim_refuse("no column of '%s' names an input of the model, which has: %s", path, names);
    double first = table.columns[0].values[0], last = table.columns[0].values[table.row_count - 1];
    if (!sim_setup_feed(setup, &table)) return false;
    if (table.row_count > 1 && (first > setup->settings.start || last < setup->settings.stop))
        sim_print_message(SIM_WARNING, "'%s' covers only the times from %g to %g; outside them its inputs are held",
                          path, first, last);
    return true;
}

static bool read_parameters(SimSetup *setup, SimWords parameters, bool follows_init_file) {
    for (int32_t i = 0; i < parameters.count; i++) {
        const char *name, *value;
        int32_t first = setup->assignment_count;
        if (!sim_split_assignment(setup->pool, "-p", parameters.items[i], &name, &value) ||
            !sim_setup_assign(setup, "-p", name, value))
            return false;
        for (SimAssignment *set = setup->assignments + first; first < setup->assignment_count; first++, set++) {
            if (set->kind == SIM_SET_VALUE && sim_feed_has(setup->feed, set->variable.value))
                return sim_refuse("-p %s: --input feeds this input already", name);
            if (follows_init_file && set->kind == SIM_SET_START && sim_is_state(setup->model, abs(set->variable.value)))
                set->kind = SIM_SET_STATE;
        }
    }
    return true;
}

bool sim_setup_read(SimSetup *setup, const SimOptions *options, const SimSolvers *solvers) {
    if (!read_settings(setup, options) || !read_method(setup, options, solvers)) return false;
    setup->starts_steady = options->init && strcmp(options->init, "steady") == 0;
    bool has_init_file = options->init && !setup->starts_steady;
    if (has_init_file && !read_init_file(setup, options->init)) return false;
    for (int32_t i = 0; i < options->inputs.count; i++)
        if (!read_input_file(setup, options->inputs.items[i])) return false;
    return read_parameters(setup, options->parameters, has_init_file);
}

static bool check_declaration(const SimSetup *setup, const SimDeclaration *declaration, const bool *is_given) {
    const SimModel *model = setup->model;
    bool is_input = declaration->flags & SIM_IS_INPUT, has_default = is_input && declaration->flags & SIM_HAS_START;
    if (has_default ? !setup->feed : !is_input && declaration->variability != SIM_PARAMETER) return true;
    for (int32_t i = 0; i < declaration->elements.count; i++) {
        const SimElement *element = &model->elements.rows[declaration->elements.first + i];
        if (!(is_input || element->setting == SIM_UNSET) || is_given[abs(element->value)] ||
            sim_feed_has(setup->feed, element->value))
            continue;
        SimName name = sim_element_name(model, declaration->elements.first + i, 0);
        if (has_default) { /* Its column may be misspelled. */
            sim_print_message(SIM_WARNING, "no column feeds the input '%s', so it keeps its start value", name.text);
            return true;
        }
        if (is_input)

            return sim_refuse("nothing feeds the input '%s'; give it with --input FILE or -p %s=VALUE", name.text,
                              name.text);
        return sim_refuse("the parameter '%s' has no value; give it with -p %s=VALUE", name.text, name.text);
    }
    return true;
}

bool sim_setup_check_complete(const SimSetup *setup) {
    bool *is_given = SIM_POOL_NEW(setup->pool, bool, setup->model->summary.value_count);
    for (int32_t i = 0; i < setup->assignment_count; i++)
        if (setup->assignments[i].kind == SIM_SET_VALUE) is_given[abs(setup->assignments[i].variable.value)] = true;
    bool is_complete = true;
    for (int32_t i = 0; i < setup->model->declarations.count; i++)
        is_complete &= check_declaration(setup, &setup->model->declarations.rows[i], is_given);
    sim_pool_free(is_given);
    return is_complete;
}

void sim_assignment_apply(const SimAssignment *assignment, SimInstance *s) {
    SimReference reference = assignment->variable.value;
    double value = assignment->string ? sim_string_handle(s, assignment->string) : assignment->number;
    if (assignment->kind == SIM_SET_VALUE) {
        sim_set_given(s, reference, value);
        return;
    }
    sim_set_start(s, reference, value);
    if (assignment->kind == SIM_SET_STATE) sim_set_initial_state(s, abs(reference), reference < 0 ? -value : value);
}

/* The equations of a stock-and-flow model can read the settings of the run. */
static void give_setting(SimInstance *s, const char *name, double value) {
    const SimModel *model = sim_model(s);
    SimSlice slice;
    if (sim_find_added(model, name, &slice)) sim_set_given(s, model->elements.rows[slice.elements.first].value, value);
}

void sim_setup_apply(const SimSetup *setup, SimInstance *s) {
    *sim_settings(s) = setup->settings;
    for (int32_t i = 0; i < setup->assignment_count; i++) sim_assignment_apply(&setup->assignments[i], s);
    if (setup->feed) sim_set_input_source(s, sim_feed_source(setup->feed));
    if (!sim_is_stock_flow(setup->model)) return;
    give_setting(s, "$start", setup->settings.start);
    give_setting(s, "$stop", setup->settings.stop);
    if (setup->settings.step > 0) give_setting(s, "$step", setup->settings.step);
}

bool sim_setup_initialize(const SimSetup *setup, SimInstance *s) {
    return setup->starts_steady ? sim_start_steady(s) : sim_initialize(s);
}
