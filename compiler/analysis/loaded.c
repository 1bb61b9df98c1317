/* Finding symbols in shared libraries. */
#include "compiler/analysis/loaded.h"

#include "runtime/io/options.h"

#include <dlfcn.h>

void *loaded_object(SharedLibrary library, const char *name) {
    /* Global, because Open MPI's plug-ins look for its symbols there. */
    void *handle = dlopen(library.file, RTLD_LAZY | RTLD_GLOBAL);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (!symbol) sim_refuse("%s; this command needs the package %s", dlerror(), library.package);
    return symbol;
}

AnyFunction *loaded_function(SharedLibrary library, const char *name) {
    union {
        void *object;
        AnyFunction *function;
    } symbol = {loaded_object(library, name)};
    return symbol.function;
}
