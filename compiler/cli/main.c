/* simcc: finds the command, sorts its words, and runs it. */
#include "compiler/base/embedded.h"
#include "compiler/cli/command.h"
#include "compiler/cli/watch.h"
#include "runtime/io/files.h"
#include "runtime/program/signals.h"

#include <string.h>

#define FIELD(name) offsetof(CompilerOptions, name)

static const SimOption model_options[] = {
    {"-L", "DIR", SIM_OPTION_WORDS, FIELD(folders), "look for libraries here, before MODELICAPATH"},
    {"--units", "MODE", SIM_OPTION_WORD, FIELD(units), "off, warn, error (default), or strict: warnings stop too"},
    {"--units-libs", NULL, SIM_OPTION_FLAG, FIELD(checks_library_units), "also warn of unit faults inside libraries"},
    {"--pedantic", NULL, SIM_OPTION_FLAG, FIELD(is_pedantic), "refuse what the standard forbids but libraries do"},
    {"--watch", NULL, SIM_OPTION_FLAG, FIELD(watches), "do it again whenever a source or input file changes"},
    {0}};

static const SimOption engine_options[] = {{"--engine", "auto|tcc|cc", SIM_OPTION_WORD, FIELD(engine),
                                            "which C compiler runs the model; the numbers are the same"},
                                           {0}};

enum { MOST_GROUPS = 9 };

static void list_groups(const Command *command, Driver *driver, void *own_options, SimOptionGroup groups[MOST_GROUPS]) {
    const struct {
        int32_t flag;
        SimOptionGroup group;
    } shared[] = {{TAKES_RESULTS, {sim_result_options, &driver->options}},
                  {TAKES_PARAMETERS, {sim_parameter_options, &driver->options}},
                  {TAKES_SETTINGS, {sim_setting_options, &driver->options}},
                  {TAKES_DATA, {sim_data_options, &driver->options}},
                  {TAKES_MODEL, {model_options, &driver->compiler_options}},
                  {TAKES_ENGINE, {engine_options, &driver->compiler_options}}};
    if (command->options) *groups++ = (SimOptionGroup){command->options, own_options};
    FOR_EACH (i, COUNT_OF(shared))
        if (command->shared_options & shared[i].flag) *groups++ = shared[i].group;
    *groups++ = (SimOptionGroup){sim_general_options, &driver->options};
    *groups = (SimOptionGroup){0};
}

static void print_overview(FILE *stream) {
    fputs("simcc compiles Modelica models to C and runs them.\n\nUsage:\n", stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  simcc %-9s %-20s %s\n", (*command)->name, (*command)->synopsis, (*command)->summary);
    fputs(
        "\nMODEL is any number of paths (.mo file, package folder, .xmile or .stmx file) and at most one class name:\n"
        "  tank.mo    circuits.mo RC    Plant/ Plant.Examples.Startup    Modelica.Blocks.Examples.PID_Controller\n\n"
        "simcc COMMAND --help lists a command's options, and simcc --version prints the version.\n",
        stream);
}

static void print_pass_times(const Compilation *compilation) {
    FOR_EACH (i, compilation->pass_times.count)
        fprintf(stderr, "%-16s %12.3f ms\n", compilation->pass_times.items[i].name,
                1e3 * compilation->pass_times.items[i].seconds);
}

static SimStatus run_command(const Command *command, Driver *driver, const char *const *arguments) {
    void *own_options = arena_allocate(driver->arena, command->options_size);
    SimOptionGroup groups[MOST_GROUPS];
    list_groups(command, driver, own_options, groups);
    if (!sim_options_parse(&driver->pool, arguments, groups, &driver->words)) return SIM_WRONG_USAGE;
    if (driver->options.wants_help) {
        printf("Usage: simcc %s %s [OPTION...]\n%s\n\nOptions:\n", command->name, command->synopsis, command->summary);
        sim_options_print(stdout, groups);
        return SIM_DONE;
    }
    driver->compilation->is_pedantic = driver->compiler_options.is_pedantic;
    if (driver->compiler_options.watches && !watch_begin(driver, arguments)) return SIM_WRONG_USAGE;
    SimStatus status = command->run(driver, own_options);
    watch_announce(driver);
    driver_print_diagnostics(driver);
    if (driver->options.wants_statistics) print_pass_times(driver->compilation);
    return status;
}

static SimStatus refuse_size(const Driver *driver) {
    sim_refuse("out of memory%s%s", driver->stage ? " in the pass " : "", driver->stage ? driver->stage : "");
    return SIM_WRONG_MODEL;
}

static SimStatus run_guarded(const Command *command, Driver *driver, const char *const *arguments) {
    if (setjmp(driver->compilation->escape)) return refuse_size(driver);
    return run_command(command, driver, arguments);
}

static SimStatus run_with_driver(const Command *command, const char *const *arguments) {
    Driver driver = {.compilation = compilation_create()};
    if (!driver.compilation) return refuse_size(&driver);
    driver.arena = driver.compilation->arena;
    driver.pool.out_of_memory = &driver.compilation->escape;
    SimStatus status = run_guarded(command, &driver, arguments);
    compilation_destroy(driver.compilation);
    sim_pool_release(&driver.pool);
    return status;
}

static SimStatus dispatch(const char *const *arguments) {
    const char *word = arguments[0];
    if (!word) {
        print_overview(stderr);
        return SIM_WRONG_USAGE;
    }
    if (strcmp(word, "help") == 0 && arguments[1]) return dispatch((const char *const[]){arguments[1], "--help", NULL});
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_overview(stdout);
        return SIM_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        printf("simcc %s\n", simcc_version);
        return SIM_DONE;
    }
    SimNearest nearest = {.wanted = word};
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp(word, (*command)->name) == 0) return run_with_driver(*command, arguments + 1);
        sim_nearest_offer(&nearest, (*command)->name);
    }
    const char *hint = sim_nearest_hint(&nearest);
    if (sim_has_extension(word, ".mo")) hint = "to simulate a model, type simcc run MODEL";
    sim_refuse("unknown command '%s'; %s", word, hint ? hint : "simcc --help lists the commands");
    return SIM_WRONG_USAGE;
}

int main(int count, char **arguments) {
    SimCrashStack crash_stack;
    sim_process_begin(&crash_stack);
    arena_tune_heap();
    SimStatus status = dispatch((const char *const *)arguments + (count > 0));
    if (!sim_file_close(stdout, "-")) status = SIM_WRONG_USAGE;
    sim_signals_end();
    return (int)status;
}
