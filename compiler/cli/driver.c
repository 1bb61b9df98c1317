/* The passes, in their order. */
#include "compiler/cli/driver.h"

#include "compiler/cli/overrides.h"
#include "compiler/cli/watch.h"
#include "compiler/clocked/clocked.h"
#include "compiler/lower/lower.h"
#include "compiler/native/instances.h"
#include "compiler/sort/sort.h"
#include "compiler/states/states.h"
#include "compiler/taylor/taylor.h"
#include "runtime/io/excerpt.h"

#include <stdlib.h>
#include <string.h>

static bool end_pass(Driver *driver, const void *result) {
    compilation_end_pass(driver->compilation, driver->stage);
    return result && driver->compilation->error_count == 0;
}

/* The position of `word` among `choices`; `fallback` if it is NULL; -1 after refusing it. */
static int32_t choose(const char *option, const char *word, const char *choices, int32_t fallback) {
    if (!word) return fallback;
    int32_t position = 0;
    for (const char *choice = choices; *choice; position++) {
        size_t size = strcspn(choice, "|");
        if (size == strlen(word) && strncmp(choice, word, size) == 0) return position;
        choice += size + (choice[size] != '\0');
    }
    sim_refuse("%s takes %s, not '%s'", option, choices, word);
    return -1;
}

bool driver_read_units_options(Driver *driver, UnitsOptions *options) {
    int32_t mode = choose("--units", driver->compiler_options.units, "off|warn|error|strict",
                          driver->is_stock_flow ? UNITS_WARN : UNITS_ERROR);
    if (mode >= 0) *options = (UnitsOptions){(UnitsMode)mode, driver->compiler_options.checks_library_units};
    return mode >= 0;
}

static bool begin_flattening(Driver *driver, FlattenOptions *options) {
    if (!driver_load(driver)) return false;
    driver->stage = "flatten";
    if (!driver->name) driver->name = library_choose_model(driver->library, driver->class_name);
    if (!driver->name) return false;
    driver->overrides =
        overrides_create(driver->compilation, &driver->pool, driver->options.parameters, driver->is_stock_flow);
    if (!driver->overrides) return false;
    *options = (FlattenOptions){.functions =
                                    (driver->only_reads ? routines_pure_runner : routines_runner)(driver->compilation),
                                .folded = {driver->folded.count, driver->folded.items}};
    options->avoids_external_code = driver->only_reads;
    overrides_offer(driver->overrides, options);
    return true;
}

const Outline *driver_outline(Driver *driver) {
    FlattenOptions options;
    return begin_flattening(driver, &options)
               ? outline_create(driver->compilation, driver->library, driver->name, &options)
               : NULL;
}

bool driver_flatten(Driver *driver) {
    if (driver->flat) return true;
    FlattenOptions options;
    if (!begin_flattening(driver, &options)) return false;
    driver->flat = flatten(driver->compilation, driver->library, driver->name, &options);
    return end_pass(driver, driver->flat);
}

/* The analyses search within min and max, and a built program may be asked to check them. */
static bool needs_bounds(const Driver *driver) {
    return driver->options.checks_bounds || driver->needs_bounds || driver->emit_options.has_output_weights ||
           driver->emit_options.has_sensitivities;
}

bool driver_lower(Driver *driver) {
    if (driver->dae) return true;
    UnitsOptions units;
    if (!driver_flatten(driver) || !driver_read_units_options(driver, &units)) return false;
    driver->stage = "units";
    driver->emit_options.time_unit = units_check(driver->compilation, driver->flat, units);
    if (!end_pass(driver, driver->flat)) return false;
    driver->stage = "lower";
    driver->flat = clocked_rewrite(driver->compilation, driver->flat);
    if (!driver->flat) return false;
    driver->routines = routines_create(driver->compilation);
    driver->dae = lower(driver->compilation, driver->flat, symbolic_create(driver->compilation, driver->routines),
                        &(LowerOptions){.wants_bounds = needs_bounds(driver), .keeps_calls = driver->keeps_calls});
    return end_pass(driver, driver->dae);
}

bool driver_sort(Driver *driver) {
    if (driver->form) return true;
    if (!driver_lower(driver)) return false;
    driver->stage = "sort";
    driver->form = sort_dae(driver->compilation, driver->dae, driver->sort_options);
    return end_pass(driver, driver->form);
}

/* Too large for its equations to be shown on a page. */
static bool is_large(const Driver *driver) {
    enum { MOST_SHOWN_EQUATIONS = 2000 };
    return driver->form->equation_count > MOST_SHOWN_EQUATIONS;
}

/* Whether each form is given back as soon as the next is made. */
static bool saves_memory(const Driver *driver) {
    return driver->only_simulates && is_large(driver);
}

/* Nothing but --verify reads these after sorting. */
static void discard_flat_equations(FlatModel *flat) {
    DISCARD(flat->equations);
    DISCARD(flat->connections);
    DISCARD(flat->operands);
    DISCARD(flat->numbers);
}

static void discard_form(StateForm *form) {
    DISCARD(form->starts);
    DISCARD(form->divisors);
    DISCARD(form->dae->bindings);
    DISCARD(form->dae->variables);
    DISCARD(form->dae->operands);
}

static bool needs_no_jacobian(const Driver *driver, const char *solver) {
    if (!driver->only_simulates || driver->options.init || !solver) return false;
    return strcmp(solver, "euler") == 0 || strcmp(solver, "rk4") == 0 || strcmp(solver, "rk45") == 0;
}

bool driver_emit(Driver *driver) {
    if (driver->emitted) return true;
    if (!driver_sort(driver)) return false;
    driver->stage = "emit";
    if (saves_memory(driver)) discard_flat_equations((FlatModel *)driver->flat);
    const char *solver = driver->options.solver ? driver->options.solver : driver->flat->experiment.solver;
    bool is_taylor = solver && strcmp(solver, "taylor") == 0;
    driver->emit_options.lists_places = is_taylor;
    driver->emit_options.discards_steps = saves_memory(driver) && !is_taylor;
    driver->emit_options.needs_no_jacobian = needs_no_jacobian(driver, solver);
    driver->emitted = emit_model(driver->compilation, driver->form, &driver->emit_options);
    if (driver->emitted && is_taylor) taylor_expand(driver->compilation, driver->form, driver->emitted);
    if (!end_pass(driver, driver->emitted)) return false;
    driver->stage = "options";
    if (driver->is_stock_flow) driver->emitted->model.summary.flags |= SIM_MODEL_IS_STOCK_FLOW;
    driver->model = &driver->emitted->model;
    if (!driver_may_have_zeros(driver)) driver_print_diagnostics(driver); /* else it may be sorted again */
    driver->setup = (SimSetup){.pool = &driver->pool, .model = driver->model};
    SimOptions options = driver->options;
    options.parameters = overrides_remaining(driver->overrides, driver->model);
    return sim_setup_read(&driver->setup, &options, &sim_all_solvers);
}

bool driver_check_parameters(Driver *driver) {
    return overrides_are_all_taken(driver->overrides) || driver_emit(driver);
}

const char *driver_state_equations(Driver *driver) {
    Compilation *compilation = driver->compilation;
    int32_t diagnostic_count = compilation->diagnostics.count, error_count = compilation->error_count;
    Text text = {.arena = driver->arena};
    bool has_text = !is_large(driver) && !driver->dae->has_held_calls && states_print(compilation, &text, driver->form);
    compilation->diagnostics.count = diagnostic_count;
    compilation->error_count = error_count;
    return has_text ? text_string(&text) : NULL;
}

const char *driver_c_text(Driver *driver) {
    Text text = {.arena = driver->arena};
    native_prelude(&text, driver->model->summary.flags & SIM_MODEL_CALLS_FUNCTIONS);
    text_append(&text, driver->emitted->code);
    return text_string(&text);
}

static bool load_native(Driver *driver) {
    int32_t engine = choose("--engine", driver->compiler_options.engine, "auto|tcc|cc", NATIVE_AUTO);
    if (engine < 0 || !driver_emit(driver)) return false;
    driver->stage = "native";
    driver->native = native_load(driver->compilation, driver_c_text(driver), routines_externals(driver->routines),
                                 (NativeEngine)engine);
    if (!end_pass(driver, driver->native)) return false;
    driver->emitted->model.code = native_code(driver->native);
    return true;
}

bool driver_compile(Driver *driver) {
    if (driver->native) return true;
    while (load_native(driver)) {
        if (!driver_note_zeros(driver)) {
            driver_print_diagnostics(driver);
            watch_announce(driver);
            if (saves_memory(driver)) discard_form(driver->form);
            return true;
        }
        diagnostics_withdraw(driver->compilation, driver->printed_count, "assumed-start");
        driver->flat = NULL;
        driver->dae = NULL;
        driver->form = NULL;
        driver->emitted = NULL;
    }
    return false;
}

SimInstance *driver_new_instance(Driver *driver) {
    SimInstance *s = sim_create(driver->model, &sim_all_solvers);
    if (!s) return NULL;
    sim_setup_apply(&driver->setup, s);
    instance_follow_code(s, driver->native);
    return s;
}

SimInstance *driver_instance(Driver *driver) {
    SimInstance *s = driver_new_instance(driver);
    if (!s) longjmp(driver->compilation->escape, 1);
    instance_free_with(driver->arena, s);
    return s;
}

void driver_print_diagnostics(Driver *driver) {
    diagnostics_print(driver->compilation, driver->printed_count, stderr, sim_stream_takes_colour(stderr));
    driver->printed_count = driver->compilation->diagnostics.count;
}

SimStatus driver_failure(const Driver *driver) {
    SimStatus status = diagnostics_status(driver->compilation);
    return status == SIM_DONE ? SIM_WRONG_USAGE : status;
}
