/* simcc test: runs every experiment in a package, and compares with references. */
#include "compiler/analysis/batch.h"
#include "compiler/analysis/reference.h"
#include "compiler/analysis/suite.h"
#include "compiler/cli/command.h"
#include "compiler/cli/products.h"
#include "compiler/cli/subject.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/files.h"

#include <string.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT 120.0

typedef struct {
    const char *references, *jobs, *timeout;
    SimWords patterns, files;
    bool wants_json, is_verbose;
} TestOptions;

typedef struct {
    Driver *driver; /* has loaded nothing, so that the errors of one file cannot reach another case */
    const TestOptions *options;
} Suite;

static bool compile_case(Driver *driver, const char *name, Verdict *verdict) {
    static const struct {
        const char *name;
        bool (*run)(Driver *driver);
    } stages[] = {{"flatten", driver_flatten},
                  {"lower", driver_lower},
                  {"sort", driver_sort},
                  {"emit", driver_emit},
                  {"compile", driver_compile}};
    verdict_enter(verdict, "syntax");
    if (!driver_load(driver)) return false;
    Compilation *compilation = driver->compilation;
    driver->name = syntax_parse_name(compilation, source_add(compilation, name, name, (uint32_t)strlen(name), false));
    FOR_EACH (i, COUNT_OF(stages)) {
        verdict_enter(verdict, stages[i].name);
        if (stages[i].run(driver)) continue;
        verdict_enter(verdict, driver->stage);
        return false;
    }
    return true;
}

static void run_case(void *context, const char *name, Verdict *verdict) {
    const Suite *suite = context;
    const char *folder = suite->options->references;
    const char *reference = folder ? reference_find(suite->driver->arena, folder, name) : NULL;
    verdict->is_compared = reference != NULL;
    Subject subject;
    if (compile_case(suite->driver, name, verdict) && driver_subject(suite->driver, &subject) &&
        sim_setup_check_complete(subject.setup))
        verdict_from_run(verdict, &subject, reference);
    else
        verdict_from_diagnostics(verdict, suite->driver->compilation);
}

static bool is_selected(const TestOptions *options, const char *name) {
    FOR_EACH (i, options->patterns.count)
        if (sim_pattern_matches(options->patterns.items[i], name)) return true;
    return options->patterns.count == 0;
}

static SimStatus select_cases(Driver *scout, const TestOptions *options, Arena *arena, SuiteCases *selected) {
    ClassNames packages =
        driver_load(scout) ? library_choose_packages(scout->library, scout->class_name) : (ClassNames){0};
    if (packages.count == 0) {
        driver_print_diagnostics(scout);
        return driver_failure(scout);
    }
    SuiteCases cases = suite_find_cases(scout->compilation, scout->library, packages);
    FOR_EACH (i, cases.count) {
        if (!is_selected(options, cases.items[i].name)) continue;
        PUSH(arena, *selected, cases.items[i]);
        LAST(*selected).name = arena_printf(arena, "%s", cases.items[i].name);
    }
    if (selected->count > 0) return SIM_DONE;
    driver_print_diagnostics(scout);
    sim_refuse("no class in '%s'%s %s", ast_name_text(arena, packages.items[0]),
               packages.count > 1 ? " or the others" : "",
               cases.count > 0 ? "fits --only" : "has an experiment annotation");
    return driver_failure(scout);
}

/* With a compilation of its own, which is gone before the cases start. */
static SimStatus find_cases(const Driver *driver, const TestOptions *options, SuiteCases *cases) {
    Compilation *compilation = compilation_create();
    if (!compilation) longjmp(driver->compilation->escape, 1);
    if (setjmp(compilation->escape)) {
        compilation_destroy(compilation);
        longjmp(driver->compilation->escape, 1);
    }
    Driver scout = *driver;
    scout.compilation = compilation;
    scout.arena = compilation->arena;
    scout.pool = (SimPool){.out_of_memory = &compilation->escape};
    SimStatus status = select_cases(&scout, options, driver->arena, cases);
    sim_pool_release(&scout.pool);
    compilation_destroy(compilation);
    return status;
}

static bool check_options(const TestOptions *options, int32_t *jobs, double *timeout) {
    FOR_EACH (i, options->files.count)
        if (!sim_has_extension(options->files.items[i], ".json") && !sim_has_extension(options->files.items[i], ".xml"))
            return sim_refuse("-o %s: 'test' writes .json, or JUnit as .xml", options->files.items[i]);
    if (options->references && access(options->references, R_OK | X_OK) != 0)
        return sim_refuse("--reference: cannot read the folder '%s'", options->references);
    if (options->timeout && !sim_read_quantity("--timeout", options->timeout, "s", timeout)) return false;
    return (*timeout > 0 || sim_refuse("--timeout must be positive")) && batch_read_jobs(options->jobs, jobs);
}

static bool save(Arena *arena, SuiteCases cases, const char *path) {
    FILE *stream = sim_file_create(path);
    if (!stream) return false;
    (sim_has_extension(path, ".xml") ? suite_write_junit : suite_write_json)(arena, cases, stream);
    return sim_file_close(stream, path);
}

static void warn_of_missing_references(const TestOptions *options, SuiteCases cases) {
    int32_t missing = 0;
    FOR_EACH (i, cases.count) missing += cases.items[i].should_pass && !cases.items[i].verdict.is_compared;
    if (options->references && missing > 0)
        sim_print_message(SIM_WARNING, "%d of %d cases have no reference in '%s', and were only run", missing,
                          cases.count, options->references);
}

static SimStatus run_test(Driver *driver, const void *values) {
    Suite suite = {driver, values};
    const TestOptions *options = values;
    int32_t jobs = 1;
    double timeout = DEFAULT_TIMEOUT;
    if (!check_options(options, &jobs, &timeout) || !products_check_writable(driver, options->files))
        return SIM_WRONG_USAGE;
    SuiteCases cases = {0};
    SimStatus status = find_cases(driver, options, &cases);
    if (status != SIM_DONE) return status;
    if (!suite_run(driver->arena, &cases, jobs, timeout, run_case, &suite)) return SIM_FAILED;
    warn_of_missing_references(options, cases);
    if (options->wants_json)
        suite_write_json(driver->arena, cases, stdout);
    else
        suite_print(driver->arena, cases, options->is_verbose);
    FOR_EACH (i, options->files.count)
        if (!save(driver->arena, cases, options->files.items[i])) return SIM_WRONG_USAGE;
    return suite_failed_count(cases) > 0 ? SIM_FAILED : SIM_DONE;
}

static const SimOption test_options[] = {
    {"--reference", "DIR", SIM_OPTION_WORD, offsetof(TestOptions, references), "compare with the CSV files there"},
    {"--only", "LIST", SIM_OPTION_LIST, offsetof(TestOptions, patterns), "the cases whose full names fit a * pattern"},
    {"--jobs", "N", SIM_OPTION_WORD, offsetof(TestOptions, jobs), "cases at a time; by default one for each core"},
    {"--timeout", "T", SIM_OPTION_WORD, offsetof(TestOptions, timeout), "for each case (120 s)"},
    {"--verbose", NULL, SIM_OPTION_FLAG, offsetof(TestOptions, is_verbose), "list every case"},
    {"-o", "FILE", SIM_OPTION_WORDS, offsetof(TestOptions, files), "the outcome as .json, or as JUnit .xml"},
    {"--json", NULL, SIM_OPTION_FLAG, offsetof(TestOptions, wants_json), "print one JSON object"},
    {0},
};

const Command command_test = {.name = "test",
                              .synopsis = "PACKAGE",
                              .summary = "run every experiment in a package; compare with references",
                              .shared_options = TAKES_MODEL | TAKES_SETTINGS | TAKES_ENGINE,
                              .options = test_options,
                              .options_size = sizeof(TestOptions),
                              .run = run_test};
