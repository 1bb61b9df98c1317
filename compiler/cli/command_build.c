/* simcc build and simcc emit: a model that runs without simcc. */
#include "compiler/build/bundle.h"
#include "compiler/cli/command.h"
#include "compiler/cli/overrides.h"
#include "compiler/fmu/fmu.h"
#include "runtime/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *output, *fmi_version;
} BuildOptions;

/* Code is loaded only to learn whether a divisor is zero. */
static bool make_bundle(Driver *driver, Bundle *bundle) {
    driver->needs_bounds = true;
    if (!driver_emit(driver) || (driver_may_have_zeros(driver) && !driver_compile(driver))) return false;
    *bundle = (Bundle){.compilation = driver->compilation,
                       .flat = driver->flat,
                       .model = driver->model,
                       .code = driver_c_text(driver),
                       .externals = routines_externals(driver->routines),
                       .defaults = driver->options,
                       .setup = &driver->setup};
    bundle->defaults.parameters = overrides_remaining(driver->overrides, driver->model);
    return bundle_complete(bundle);
}

/* Renaming replaces even a program that is running, and a failure leaves the earlier one. */
static bool write_product(Arena *arena, const char *path, EmbeddedFile program, mode_t mode) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) return sim_file_write(path, program.bytes, program.size);
    const char *draft = arena_printf(arena, "%s.%ld.new", path, (long)getpid());
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *stream = file < 0 ? NULL : fdopen(file, "wb");
    if (!stream) return sim_refuse_write(path);
    fwrite(program.bytes, 1, program.size, stream);
    bool is_written = sim_file_close(stream, path) && (rename(draft, path) == 0 || sim_refuse_write(path));
    if (!is_written) unlink(draft);
    return is_written;
}

static bool check_program_name(const Driver *driver, const char *path) {
    if (!path || strcmp(path, "-") == 0) return sim_refuse("name the executable with -o NAME");
    if (sim_has_extension(path, ".mo"))
        return sim_refuse("-o %s: that is the name of a model, not of an executable", path);
    return sim_check_not_input(path, driver->words);
}

/* The start values in the description are those that the model's own code computes. */
static SimStatus build_fmu(Driver *driver, const BuildOptions *options) {
    const char *typed = options->fmi_version ? options->fmi_version : "2";
    if ((*typed != '2' && *typed != '3') || (typed[1] && strcmp(typed + 1, ".0") != 0)) {
        sim_refuse("--fmi is 2 or 3, not '%s'", typed);
        return SIM_WRONG_USAGE;
    }
    driver->emit_options.has_output_weights = true;
    Bundle bundle;
    if (!driver_compile(driver) || !make_bundle(driver, &bundle)) return driver_failure(driver);
    SimInstance *s = driver_instance(driver);
    if (!sim_prepare(s)) {
        fputs(sim_failure(s)->report, stderr);
        return sim_failure(s)->status;
    }
    EmbeddedFile fmu = fmu_build(&bundle, s, *typed - '0');
    compilation_end_pass(driver->compilation, "link");
    return fmu.bytes && write_product(driver->arena, options->output, fmu, 0666) ? SIM_DONE : driver_failure(driver);
}

static SimStatus build(Driver *driver, const void *own_options) {
    const BuildOptions *options = own_options;
    Bundle bundle;
    if (!check_program_name(driver, options->output)) return driver_failure(driver);
    if (sim_has_extension(options->output, ".fmu")) return build_fmu(driver, options);
    if (options->fmi_version) {
        sim_refuse("--fmi is for an FMU; name one with -o NAME.fmu");
        return SIM_WRONG_USAGE;
    }
    if (!make_bundle(driver, &bundle)) return driver_failure(driver);
    EmbeddedFile program = bundle_link(&bundle, "");
    compilation_end_pass(driver->compilation, "link");
    return program.bytes && write_product(driver->arena, options->output, program, 0777) ? SIM_DONE
                                                                                         : driver_failure(driver);
}

static bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST || sim_refuse_write(path);
}

/* A file that is already right keeps its date, so that make rebuilds only the model. */
static bool update_file(Driver *driver, const char *folder, const EmbeddedFile *file) {
    char *path = arena_printf(driver->arena, "%s/%s", folder, file->path);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')) != NULL;)
        if (!make_folder(arena_string(driver->arena, path, (size_t)(slash - path)))) return false;
    size_t size = 0;
    char *old = access(path, R_OK) == 0 ? sim_file_read(&driver->pool, path, &size) : NULL;
    bool is_current = old && size == file->size && memcmp(old, file->bytes, size) == 0;
    sim_pool_free(old);
    return is_current || sim_file_write(path, file->bytes, file->size);
}

static bool check_folder(Driver *driver, const char *folder) {
    if (!folder) return sim_refuse("name the folder with -o DIR");
    size_t size;
    const char *path = arena_printf(driver->arena, "%s/Makefile", folder);
    if (access(path, F_OK) != 0) return true;
    const char *makefile = sim_file_read(&driver->pool, path, &size);
    return makefile &&
           (strncmp(makefile, BUNDLE_MAKEFILE_MARK, strlen(BUNDLE_MAKEFILE_MARK)) == 0 ||
            sim_refuse("-o %s: this folder has a Makefile that simcc did not write; choose another", folder));
}

static SimStatus emit(Driver *driver, const void *own_options) {
    const BuildOptions *options = own_options;
    Bundle bundle;
    if (!check_folder(driver, options->output) || !make_bundle(driver, &bundle) || !make_folder(options->output))
        return driver_failure(driver);
    FileVector files = bundle_sources(&bundle);
    FOR_EACH (i, files.count)
        if (!update_file(driver, options->output, &files.items[i])) return SIM_WRONG_USAGE;
    return SIM_DONE;
}

static const SimOption build_options[] = {{"-o", "NAME", SIM_OPTION_WORD, offsetof(BuildOptions, output),
                                           "the executable, or NAME.fmu; -p and the settings become its defaults"},
                                          {"--fmi", "2|3", SIM_OPTION_WORD, offsetof(BuildOptions, fmi_version),
                                           "the version of FMI for an FMU; 2 by default"},
                                          {0}};
static const SimOption emit_options[] = {{"-o", "DIR", SIM_OPTION_WORD, offsetof(BuildOptions, output),
                                          "the folder; -p and the settings become the defaults"},
                                         {0}};

const Command command_build = {"build",
                               "MODEL -o NAME",
                               "a standalone executable; NAME.fmu gives an FMU",
                               TAKES_MODEL | TAKES_PARAMETERS | TAKES_SETTINGS,
                               build_options,
                               sizeof(BuildOptions),
                               build};
const Command command_emit = {"emit",
                              "MODEL -o DIR",
                              "C sources, runtime and Makefile; make -C DIR gives DIR/model",
                              TAKES_MODEL | TAKES_PARAMETERS | TAKES_SETTINGS,
                              emit_options,
                              sizeof(BuildOptions),
                              emit};
