/* The words of MODEL: any number of paths, and at most one class name. */
#include "compiler/base/embedded.h"
#include "compiler/cli/driver.h"
#include "compiler/xmile/xmile.h"
#include "runtime/io/files.h"

#include <string.h>
#include <unistd.h>

static void embed_own_library(Library *library) {
    static const char folder[] = "models/", package[] = "models/Simcc/";
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strncmp(file->path, package, strlen(package)) == 0)
            library_embed(library, file->path + strlen(folder), file->bytes, file->size);
}

static const char *const stock_flow_extensions[] = {".xmile", ".stmx", ".itmx"};

static bool is_stock_flow_path(const char *word) {
    FOR_EACH (i, COUNT_OF(stock_flow_extensions))
        if (sim_has_extension(word, stock_flow_extensions[i])) return true;
    return false;
}

static void add_translators(Driver *driver) {
    const char *solver = driver->options.solver;
    bool is_stepped =
        !driver->needs_continuous_time && (!solver || strcmp(solver, "euler") == 0 || strcmp(solver, "rk4") == 0);
    FOR_EACH (i, COUNT_OF(stock_flow_extensions))
        library_add_translator(driver->library, stock_flow_extensions[i],
                               is_stepped ? xmile_translate_stepped : xmile_translate_continuous);
}

/* A bare word may be a class although something has that name, such as the executable that was built from it. */
static bool is_path(Arena *arena, const char *word) {
    if (sim_has_extension(word, ".mo") || is_stock_flow_path(word)) return true;
    if (strchr(word, '\'')) return access(word, F_OK) == 0;
    if (strchr(word, '/') || access(arena_printf(arena, "%s/package.mo", word), F_OK) == 0) return true;
    return strchr(word, '.') && access(word, F_OK) == 0;
}

bool driver_load(Driver *driver) {
    if (driver->library) return true;
    driver->stage = "parse";
    SimWords folders = driver->compiler_options.folders;
    if (driver->words.count == 0) return sim_refuse("name a model: a .mo file, a package folder, or a class");
    driver->library = library_create(driver->compilation, folders.items, folders.count);
    embed_own_library(driver->library);
    add_translators(driver);
    FOR_EACH (i, driver->words.count) {
        const char *word = driver->words.items[i];
        driver->is_stock_flow |= is_stock_flow_path(word);
        if (is_path(driver->arena, word))
            library_load(driver->library, word);
        else if (driver->class_name)
            return sim_refuse("'%s' and '%s' are both taken for class names, but only one may be given",
                              driver->class_name, word);
        else
            driver->class_name = word;
    }
    compilation_end_pass(driver->compilation, driver->stage);
    return driver->compilation->error_count == 0;
}
