/* The driver: from the words of a command to a model that can run. A function that returns false has reported why,
 * and the command then returns `driver_failure`. */
#ifndef SIMCC_CLI_DRIVER_H
#define SIMCC_CLI_DRIVER_H

#include "compiler/emit/emit.h"
#include "compiler/flatten/outline.h"
#include "compiler/native/native.h"
#include "compiler/sort/sort.h"
#include "compiler/units/units.h"
#include "runtime/program/setup.h"

/* As typed. */
typedef struct {
    SimWords folders;
    const char *units, *engine;
    bool checks_library_units, is_pedantic, watches;
} CompilerOptions;

typedef struct {
    Compilation *compilation;
    Arena *arena;
    SimPool pool;
    int32_t printed_count; /* of the diagnostics */
    int watch_channel;     /* to the process that watches the files, or 0 */

    /* The command line. */
    SimWords words; /* those that are not options: MODEL */
    SimOptions options;
    CompilerOptions compiler_options;
    bool needs_continuous_time; /* also of a stock-and-flow model; for the command to set */
    bool needs_bounds;          /* every min and max, likewise */
    bool only_simulates;        /* nothing but a simulation will follow, so the earlier forms need not be kept */
    bool keeps_calls;           /* as LowerOptions, for the text of the states; likewise */
    bool only_reads;            /* so impure external code must not run; likewise */
    SortOptions sort_options;   /* likewise */
    EmitOptions emit_options;   /* for the command to set before it compiles */

    /* What each pass has left. */
    const char *stage; /* the pass under way, or the one that failed */
    Library *library;
    bool is_stock_flow;
    const char *class_name; /* among the words, or NULL */
    const AstName *name;
    struct Overrides *overrides;
    VECTOR(const char *) folded; /* parameters that made a divisor zero */
    const FlatModel *flat;
    Routines *routines;
    Dae *dae;
    StateForm *form;
    EmittedModel *emitted;
    Native *native;
    const SimModel *model;
    SimSetup setup; /* the options, read against `model` */
} Driver;

/* Each does those above it first, unless they are done. */
bool driver_load(Driver *driver);    /* the files among the words */
bool driver_flatten(Driver *driver); /* of `name`, which is chosen unless the command has set it */
bool driver_lower(Driver *driver);   /* checks units first */
bool driver_sort(Driver *driver);
bool driver_emit(Driver *driver);    /* leaves `model` without code, and `setup` */
bool driver_compile(Driver *driver); /* gives `model` its code; a parameter that makes a divisor zero is folded */

/* Whether the emitted model has a structure that a parameter of zero could change. */
bool driver_may_have_zeros(const Driver *driver);
/* Whether the parameters' present values call for compiling again. If so, it has added to `folded` those behind each
 * divisor that is zero, or put the values into `sort_options`. */
bool driver_note_zeros(Driver *driver);
/* For a command that needs no code: only the emitted model can tell whether -p names something that can be set. */
bool driver_check_parameters(Driver *driver);
bool driver_read_units_options(Driver *driver, UnitsOptions *options);
/* In place of flattening. NULL as for false. */
const Outline *driver_outline(Driver *driver);
/* The text of `show states`, for a page; NULL if the model is too large for that, or has no such text. */
const char *driver_state_equations(Driver *driver);
/* The whole C text of the model. */
const char *driver_c_text(Driver *driver);
/* An instance with the setup applied, which moves to optimized code when that is ready. The caller frees it.
 * NULL if memory runs out. Any thread may call this. */
SimInstance *driver_new_instance(Driver *driver);
/* The same, freed with the driver; never NULL. */
SimInstance *driver_instance(Driver *driver);

/* Prints the diagnostics that have not been printed. Compiling and the end of a command do so anyway. */
void driver_print_diagnostics(Driver *driver);
/* The status of the first error; SIM_WRONG_USAGE after sim_refuse. */
SimStatus driver_failure(const Driver *driver);

#endif
