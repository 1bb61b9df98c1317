/* Native code: from the C text of a model to functions that can be called in this process.
 * Generated code finds the runtime (sim_*), Modelica's utility functions and libm among the program's dynamic symbols.
 */
#ifndef SIMCC_NATIVE_NATIVE_H
#define SIMCC_NATIVE_NATIVE_H

#include "compiler/flat/flat.h"
#include "compiler/native/cc.h"
#include "runtime/generated.h"

/* Begins a C text: runtime/generated.h, the functions of <math.h>, and what routines need if there are any. */
void native_prelude(Text *code, bool uses_routines);

/* The external functions that a C text calls (MLS 12.9), from `routines_externals`. All zeros is none. */
typedef struct {
    const char *text; /* a C file of its own: the Include annotations, and the table `sim_externals` */
    VECTOR(const Function *) functions;
} Externals;

/* The name that the linker sees. */
const char *external_symbol(Arena *arena, const External *external);

/* Compiles a text with libtcc, to last as long as `arena`, and gives the address of a name in it. NULL after reporting.
 */
void *native_load_symbol(Compilation *compilation, Arena *arena, const char *text, const Externals *externals,
                         const char *name);

typedef enum { NATIVE_AUTO, NATIVE_TCC, NATIVE_CC } NativeEngine;

typedef struct Native Native;

/* Loads a text that defines `sim_code`, for as long as the compilation lives. NULL after reporting why not. */
Native *native_load(Compilation *compilation, const char *text, const Externals *externals, NativeEngine engine);
/* The best code so far. To be called between steps, from any thread; it costs one look at a coarse clock. Under
 * NATIVE_AUTO it starts `cc` once the run has lasted, and later returns the optimized code. Older code stays valid. */
const SimCode *native_code(Native *native);

/* What a standalone program needs besides the model's text and `Externals.text`. */
typedef struct {
    CcArguments include_folders; /* for `Externals.text` and `sources`, besides that of ModelicaUtilities.h */
    CcArguments definitions;     /* -D options for `sources` */
    CcArguments sources;         /* C files of libraries that come as source only */
    const char *stubs;           /* C for the functions that libraries name and nothing defines; else NULL */
    CcArguments objects;         /* both, compiled as position-independent code, in the cache */
    CcArguments libraries;       /* options and paths for the linker, after either of the two */
} NativeLinkage;

/* Finds the libraries, and compiles into the cache what is not there yet. False after reporting why not. */
bool native_linkage(Compilation *compilation, const Externals *externals, NativeLinkage *linkage);

static inline bool native_has_externals(const Externals *externals) {
    return externals && externals->functions.count > 0;
}

#endif
