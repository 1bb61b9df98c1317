/* Flattening, MLS 5.6: from a class in a library to the flat model. */
#ifndef SIMCC_FLATTEN_FLATTEN_H
#define SIMCC_FLATTEN_FLATTEN_H

#include "compiler/flat/evaluate.h"
#include "compiler/syntax/syntax.h"

typedef struct {
    FunctionRunner functions;
    /* May be NULL. Asked, perhaps repeatedly, about each parameter that is not final, by its full name such as
     * "pipe[2].k", and about each element ("k[3]") of an array that is folded. `units` may be NULL. A value of the
     * element type, or an array of it, replaces the binding; it can change sizes. */
    Value (*override)(void *context, const char *name, const Type *element_type, const UnitAttributes *units);
    void *override_context;
    /* Full names of parameters to fold, as if they had Evaluate = true. */
    StringList folded;
    /* For a model that will not be run: a constant that a function reads keeps its binding if that calls external code.
     */
    bool avoids_external_code;
} FlattenOptions;

/* NULL after reporting errors. `name` is the full name, as library_choose_model gives it. */
FlatModel *flatten(Compilation *compilation, Library *library, const AstName *name, const FlattenOptions *options);

#endif
