/* simcc run: compile in memory and simulate. */
#include "compiler/cli/command.h"
#include "runtime/program/job.h"
#include "runtime/program/outputs.h"

typedef struct {
    Driver *driver;
} Observer;

static const SimCode *best_code(void *context) {
    const Observer *observer = context;
    return native_code(observer->driver->native);
}

static SimStatus run(Driver *driver, const void *own_options) {
    (void)own_options;
    if (!sim_outputs_check(&driver->options) || !driver_compile(driver)) return driver_failure(driver);
    Observer observer = {driver};
    SimJob job = {.setup = &driver->setup, .options = &driver->options, .context = &observer, .best_code = best_code};
    return sim_job_run(&job, driver_instance(driver));
}

const Command command_run = {"run", "MODEL", "compile in memory and simulate", TAKES_SIMULATION | TAKES_RESULTS, NULL,
                             0,     run};
