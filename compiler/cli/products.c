#include "compiler/cli/products.h"

#include "runtime/io/files.h"
#include "runtime/program/outputs.h"
#include "runtime/program/signals.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool products_spare_inputs(Driver *driver, SimWords paths) {
    SimWords inputs = {0};
    FOR_EACH (i, driver->compilation->sources.count)
        SIM_APPEND(&driver->pool, inputs.items, inputs.count, driver->compilation->sources.items[i]->path);
    FOR_EACH (i, driver->flat ? driver->flat->resources.count : 0)
        SIM_APPEND(&driver->pool, inputs.items, inputs.count, driver->flat->resources.items[i].path);
    if (driver->options.init) SIM_APPEND(&driver->pool, inputs.items, inputs.count, driver->options.init);
    FOR_EACH (i, paths.count)
        if (!sim_check_not_input(paths.items[i], inputs)) return false;
    return !driver->model || sim_outputs_spare_inputs(paths, &driver->options, &driver->setup);
}

bool products_check_writable(Driver *driver, SimWords paths) {
    FOR_EACH (i, paths.count)
        if (!sim_check_writable(&driver->pool, paths.items[i])) return false;
    return true;
}

/* Renaming replaces even a program that is running. */
static bool write_and_rename(const char *draft, EmbeddedFile file, mode_t mode) {
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream) return sim_refuse_write(file.path);
    fwrite(file.bytes, 1, file.size, stream);
    bool is_written =
        sim_file_close(stream, file.path) && (rename(draft, file.path) == 0 || sim_refuse_write(file.path));
    if (!is_written) unlink(draft);
    return is_written;
}

bool product_write(Arena *arena, EmbeddedFile file, mode_t mode) {
    struct stat status;
    if (stat(file.path, &status) == 0 && !S_ISREG(status.st_mode))
        return sim_file_write(file.path, file.bytes, file.size);
    sim_signals_defer();
    bool is_written = write_and_rename(arena_printf(arena, "%s.%ld.new", file.path, (long)getpid()), file, mode);
    sim_signals_resume();
    return is_written && !sim_is_interrupted();
}
