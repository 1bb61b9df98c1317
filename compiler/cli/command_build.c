/* simcc build and simcc emit: a model that runs without simcc. */
#include "compiler/build/bundle.h"
#include "compiler/cli/command.h"
#include "compiler/cli/overrides.h"
#include "compiler/cli/products.h"
#include "compiler/fmu/fmu.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/files.h"

#include <errno.h>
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

static SimStatus save_linked(Driver *driver, const char *path, EmbeddedFile linked, mode_t mode) {
    compilation_end_pass(driver->compilation, "link");
    linked.path = path;
    bool is_saved = linked.bytes && products_spare_inputs(driver, (SimWords){&path, 1}) &&
                    product_write(driver->arena, linked, mode);
    return is_saved ? SIM_DONE : driver_failure(driver);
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
    int32_t unset = sim_unset_parameter(s);
    if (unset >= 0) {
        SimName name = sim_element_name(driver->model, unset, 0);
        sim_refuse("an FMU needs a value for the parameter '%s'; give it with -p %s=VALUE", name.text, name.text);
        return SIM_WRONG_USAGE;
    }
    if (!sim_prepare(s)) {
        fputs(sim_failure(s)->report, stderr);
        return sim_failure(s)->status;
    }
    if (sim_is_stepped(driver->model))
        sim_print_message(SIM_NOTE,
                          "with a fixed step this FMU is for co-simulation only; --solver auto adds model exchange");
    return save_linked(driver, options->output, fmu_build(&bundle, s, *typed - '0'), 0666);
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
    return save_linked(driver, options->output, bundle_link(&bundle, ""), 0777);
}

static bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST || sim_refuse_write(path);
}

static bool is_current(Driver *driver, EmbeddedFile file) {
    size_t size = 0;
    char *old = access(file.path, R_OK) == 0 ? sim_file_read(&driver->pool, file.path, &size) : NULL;
    bool is_same = old && size == file.size && memcmp(old, file.bytes, size) == 0;
    sim_pool_free(old);
    return is_same;
}

/* A file that is already right keeps its date, so that make rebuilds only what has changed. */
static bool update_file(Driver *driver, const char *folder, EmbeddedFile file) {
    for (const char *slash = file.path + strlen(folder); (slash = strchr(slash + 1, '/')) != NULL;)
        if (!make_folder(arena_string(driver->arena, file.path, (size_t)(slash - file.path)))) return false;
    return is_current(driver, file) || product_write(driver->arena, file, 0666);
}

static bool was_emitted(Driver *driver, const char *folder) {
    size_t size;
    const char *path = arena_printf(driver->arena, "%s/Makefile", folder);
    const char *makefile = access(path, R_OK) == 0 ? sim_file_read(&driver->pool, path, &size) : NULL;
    return makefile && strncmp(makefile, BUNDLE_MAKEFILE_MARK, strlen(BUNDLE_MAKEFILE_MARK)) == 0;
}

/* In a folder of the user's, a Makefile or a model.c is the user's too. */
static bool spare_own_files(Driver *driver, const char *folder, FileVector files) {
    if (was_emitted(driver, folder)) return true;
    FOR_EACH (i, files.count)
        if (access(files.items[i].path, F_OK) == 0 && !is_current(driver, files.items[i]))
            return sim_refuse("-o %s would overwrite '%s', which simcc did not write; choose another folder", folder,
                              files.items[i].path);
    return true;
}

static bool emit_into(Driver *driver, const char *folder) {
    Bundle bundle;
    if (!folder) return sim_refuse("name the folder with -o DIR");
    if (!make_bundle(driver, &bundle)) return false;
    FileVector files = bundle_sources(&bundle);
    FOR_EACH (i, files.count) files.items[i].path = arena_printf(driver->arena, "%s/%s", folder, files.items[i].path);
    if (!spare_own_files(driver, folder, files) || !make_folder(folder)) return false;
    FOR_EACH (i, files.count)
        if (!update_file(driver, folder, files.items[i])) return false;
    return true;
}

static SimStatus emit(Driver *driver, const void *own_options) {
    const BuildOptions *options = own_options;
    return emit_into(driver, options->output) ? SIM_DONE : driver_failure(driver);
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
