/* Routines: functions as equations see them. A routine is a function specialized to the sizes of one kind of call, with
 * all arguments and results spread into scalars. In C it is
 *     static void NAME(SimInstance *s, const double *in, double *out);
 * with values represented as in `v` (runtime/generated.h). */
#ifndef SIMCC_ROUTINES_ROUTINES_H
#define SIMCC_ROUTINES_ROUTINES_H

#include "compiler/flat/evaluate.h"
#include "compiler/native/native.h"

typedef struct Routines Routines;

typedef enum {
    PORT_DISCRETE, /* not Real: has no derivative */
    PORT_REAL,
    PORT_WEAK /* a Real input whose time derivative is never asked for: noDerivative, MLS 12.7.1 */
} PortKind;

typedef struct {
    int32_t index;
    const char *name;   /* for the modeller */
    const char *c_name; /* unique */
    int32_t input_count, output_count;
    const PortKind *inputs, *outputs;
    int32_t seed_count; /* of a derivative in time: its last inputs, the new derivatives, in which it is affine */
    bool is_impure;     /* also a constructor of an external object: calls must not be merged, repeated or folded */
} Routine;

typedef enum {
    DERIVATIVE_IN_TIME, /* follows derivative annotations; fails where only an external body exists */
    DERIVATIVE_PARTIAL  /* right for any seed, and always exists: finite differences serve external code */
} DerivativeKind;

Routines *routines_create(Compilation *compilation);
/* The same routine for calls of one function with the same sizes. The inputs are the leaves of the arguments in order
 * (for an EXPR_FUNCTION, of its bound arguments), and the outputs are the leaves of the call's type.
 * `argument_types` and `result_type` replace those in the tree, and have every size known. */
const Routine *routine_for_call(Routines *routines, const Expr *call, const Type *const *argument_types,
                                const Type *result_type);
/* Inputs: those of `routine`, then the derivative of each input marked in `is_active`; the others are constant.
 * Outputs: the derivative of each output of `routine`. The result can be differentiated in turn. NULL if none exists.
 */
const Routine *routine_derivative(Routines *routines, const Routine *routine, DerivativeKind kind,
                                  const bool *is_active);
/* For a routine with one output and an inverse annotation for this input: one that takes the output in that input's
 * position and gives the input. Else NULL. */
const Routine *routine_inverse(Routines *routines, const Routine *routine, int32_t input);

/* Gives rows of the model's tables, so that strings and places in the sources are data and not C text. */
typedef struct {
    void *context;
    int32_t (*string)(void *context, const char *text);
    int32_t (*site)(void *context, Span span);
} RoutineTables;

/* Appends the C of these routines and of all that they call. It follows `native_prelude` in the same file. */
void routines_emit(Routines *routines, Text *code, const Routine *const *used, int32_t count, RoutineTables tables);
/* The external functions that the text of the latest `routines_emit` calls. */
const Externals *routines_externals(Routines *routines);

/* Runs functions for `flat_evaluate`, through the same C and libtcc. */
FunctionRunner routines_runner(Compilation *compilation);
/* The same for a command that only inspects a model: it refuses an impure function that has external code. */
FunctionRunner routines_pure_runner(Compilation *compilation);

/* Runs routines at made-up points, for as long as `arena` lives. */
typedef struct Runner Prober;
Prober *routines_prober(Compilation *compilation, Arena *arena);
/* One output; NAN, and no message, if the routine fails there or has Strings or external code. */
double routine_probe(Prober *prober, const Routine *routine, const double *inputs, int32_t output);

/* What a routine stands for: a call of `function`, with one argument for each of its inputs. */
typedef struct {
    const Function *function;
    const Type *const *argument_types;
    const int32_t *sources; /* for each leaf of the arguments, the routine's input; negative where it is zero */
} RoutineCall;

/* An output of a routine, as a leaf of an output of that function. */
typedef struct {
    int32_t output; /* negative where the value is zero */
    const Type *type;
    int32_t leaf;
} RoutineLeaf;

RoutineCall routine_parts(const Routine *routine);
RoutineLeaf routine_output(const Routine *routine, int32_t port);

#endif
