/* The commands that analyse one model: steady, linearize, sweep and fit. */
#include "compiler/analysis/equilibria.h"
#include "compiler/analysis/fit.h"
#include "compiler/analysis/linearize.h"
#include "compiler/analysis/sweep.h"
#include "compiler/cli/command.h"
#include "compiler/cli/products.h"
#include "compiler/cli/subject.h"

#define JSON_OPTION(Request)                                                                                           \
    { "--json", NULL, SIM_OPTION_FLAG, offsetof(Request, wants_json), "print one JSON object" }

bool driver_subject(Driver *driver, Subject *subject) {
    if (!driver_compile(driver)) return false;
    *subject = (Subject){.arena = driver->arena,
                         .pool = &driver->pool,
                         .model = driver->model,
                         .setup = &driver->setup,
                         .native = driver->native,
                         .calls_external_code = routines_externals(driver->routines)->functions.count > 0};
    return true;
}

static bool compile_complete(Driver *driver, Subject *subject) {
    return driver_subject(driver, subject) && sim_setup_check_complete(&driver->setup);
}

static SimStatus run_steady(Driver *driver, const void *request) {
    Subject subject;
    driver->needs_continuous_time = true;
    driver->needs_bounds = true;
    return compile_complete(driver, &subject) ? equilibria_report(&subject, request) : driver_failure(driver);
}

static const SimOption steady_options[] = {
    {"--all", NULL, SIM_OPTION_FLAG, offsetof(SteadyRequest, wants_all),
     "search for several, from the states' min to their max"},
    {"--nearest", NULL, SIM_OPTION_FLAG, offsetof(SteadyRequest, wants_nearest),
     "the one next to the start values, even if the model moves away from it"},
    {"--vars", "LIST", SIM_OPTION_LIST, offsetof(SteadyRequest, variables), "the variables to show"},
    JSON_OPTION(SteadyRequest),
    {0},
};

const Command command_steady = {.name = "steady",
                                .synopsis = "MODEL",
                                .summary = "equilibrium and its stability",
                                .shared_options = TAKES_SIMULATION,
                                .options = steady_options,
                                .options_size = sizeof(SteadyRequest),
                                .run = run_steady};

static SimStatus run_linearize(Driver *driver, const void *options) {
    const LinearizeRequest *request = options;
    Subject subject;
    driver->needs_continuous_time = true;
    driver->emit_options.has_output_weights = true;
    driver->emit_options.has_sensitivities = request->inputs.count > 0;
    bool is_ready = compile_complete(driver, &subject) && products_spare_inputs(driver, request->files);
    return is_ready ? linearize_report(&subject, request) : driver_failure(driver);
}

static const SimOption linearize_options[] = {
    {"--at", "POINT", SIM_OPTION_WORD, offsetof(LinearizeRequest, point),
     "start (the default), steady, nearest (equilibrium), or a time"},
    {"--inputs", "LIST", SIM_OPTION_LIST, offsetof(LinearizeRequest, inputs),
     "inputs or parameters; by default the model's inputs"},
    {"--outputs", "LIST", SIM_OPTION_LIST, offsetof(LinearizeRequest, outputs),
     "any variables; by default the model's outputs"},
    {"-o", "FILE", SIM_OPTION_WORDS, offsetof(LinearizeRequest, files),
     "matrices as .m, .py or .mo; Bode, step and pole plots as .svg or .html"},
    JSON_OPTION(LinearizeRequest),
    {0},
};

const Command command_linearize = {.name = "linearize",
                                   .synopsis = "MODEL",
                                   .summary = "A, B, C, D, modes and transfer functions",
                                   .shared_options = TAKES_SIMULATION,
                                   .options = linearize_options,
                                   .options_size = sizeof(LinearizeRequest),
                                   .run = run_linearize};

static SimStatus run_sweep(Driver *driver, const void *options) {
    const SweepRequest *request = options;
    Subject subject;
    bool is_ready = driver_subject(driver, &subject) && products_spare_inputs(driver, request->files);
    return is_ready ? sweep_report(&subject, request) : driver_failure(driver);
}

static const SimOption sweep_options[] = {
    {"--vary", "NAME=VALUES", SIM_OPTION_WORDS, offsetof(SweepRequest, variations),
     "1:0.5:10, {1,2,5}, uniform(LOW,HIGH), normal(MEAN,SD) or lognormal(MU,SIGMA)"},
    {"--report", "LIST", SIM_OPTION_LIST, offsetof(SweepRequest, reports), "final(x), max(x), min(x), mean(x)"},
    {"--samples", "N", SIM_OPTION_WORD, offsetof(SweepRequest, samples),
     "random runs for each point of the grid (100)"},
    {"--seed", "S", SIM_OPTION_WORD, offsetof(SweepRequest, seed), "of the random values (1)"},
    {"--jobs", "N", SIM_OPTION_WORD, offsetof(SweepRequest, jobs), "runs at a time; by default one for each core"},
    {"-o", "FILE", SIM_OPTION_WORDS, offsetof(SweepRequest, files), "the table as .csv; curves as .svg or .html"},
    JSON_OPTION(SweepRequest),
    {0},
};

const Command command_sweep = {.name = "sweep",
                               .synopsis = "MODEL --vary ...",
                               .summary = "many runs of one compiled model",
                               .shared_options = TAKES_SIMULATION,
                               .options = sweep_options,
                               .options_size = sizeof(SweepRequest),
                               .run = run_sweep};

static SimStatus run_fit(Driver *driver, const void *options) {
    FitRequest request = *(const FitRequest *)options;
    if (driver->options.stop && !sim_refuse("'fit' takes no --stop: the data set the time span"))
        return SIM_WRONG_USAGE;
    request.has_start = driver->options.start != NULL;
    request.has_tolerance = driver->options.tolerance != NULL;
    Subject subject;
    driver->emit_options.has_sensitivities = true;
    bool is_ready = driver_subject(driver, &subject) && products_check_writable(driver, request.files);
    return is_ready ? fit_report(&subject, &request) : driver_failure(driver);
}

static const SimOption fit_options[] = {
    {"--data", "FILE", SIM_OPTION_WORDS, offsetof(FitRequest, data), "the measurements and inputs of one experiment"},
    {"--free", "LIST", SIM_OPTION_LIST, offsetof(FitRequest, free_names), "the parameters and x.start to estimate"},
    {"-o", "FILE", SIM_OPTION_WORDS, offsetof(FitRequest, files), "the model over the data, as .svg or .html"},
    JSON_OPTION(FitRequest),
    {0},
};

const Command command_fit = {.name = "fit",
                             .synopsis = "MODEL --data FILE",
                             .summary = "estimate parameters from measurements",
                             .shared_options = TAKES_SIMULATION,
                             .options = fit_options,
                             .options_size = sizeof(FitRequest),
                             .run = run_fit};
