/* simcc run: compile in memory and simulate. */
#include "compiler/cli/command.h"
#include "compiler/verify/verify.h"
#include "runtime/io/files.h"
#include "runtime/program/job.h"
#include "runtime/program/outputs.h"

typedef struct {
    bool verifies;
} RunOptions;

typedef struct {
    Native *native;
    Verifier *verifier;
} Observer;

static const SimCode *best_code(void *context) {
    const Observer *observer = context;
    return native_code(observer->native);
}

static void inspect_row(void *context, SimRowKind kind, const double *v) {
    const Observer *observer = context;
    verify_row(observer->verifier, kind, v);
}

static SimStatus run(Driver *driver, const void *own_options) {
    const RunOptions *options = own_options;
    driver->only_simulates = !options->verifies;
    if (!sim_outputs_check_formats(driver->options.outputs) || !driver_compile(driver)) return driver_failure(driver);
    SimInstance *s = driver_instance(driver);
    Observer observer = {.native = driver->native};
    SimJob job = {.setup = &driver->setup, .options = &driver->options, .context = &observer, .best_code = best_code};
    FOR_EACH (i, driver->options.outputs.count)
        if (!job.equations && sim_has_extension(driver->options.outputs.items[i], ".html"))
            job.equations = driver_state_equations(driver);
    if (options->verifies) {
        observer.verifier = verify_create(driver->compilation, driver->flat, s, !driver->options.init);
        job.inspect_row = inspect_row;
    }
    SimStatus status = sim_job_run(&job, s);
    return status == SIM_DONE && options->verifies ? verify_report(observer.verifier) : status;
}

static const SimOption run_options[] = {{"--verify", NULL, SIM_OPTION_FLAG, offsetof(RunOptions, verifies),
                                         "check the result against the equations as written"},
                                        {0}};

const Command command_run = {
    "run", "MODEL", "compile in memory and simulate", TAKES_SIMULATION | TAKES_RESULTS, run_options, sizeof(RunOptions),
    run};
