/* The outline of a model, for its diagram: its components and their connectors, with redeclarations applied. */
#ifndef SIMCC_FLATTEN_OUTLINE_H
#define SIMCC_FLATTEN_OUTLINE_H

#include "compiler/flatten/flatten.h"

typedef struct Outline Outline;

struct Outline {
    Name name;
    const char *class_name;
    const AstModification *annotation; /* of the declaration; may be NULL */
    Causality causality;
    bool is_connector;
    VECTOR(const AstClass *) texts; /* of its class, each after those of its base classes */
    VECTOR(Outline *) parts;        /* those that are present: of the model all components, else only connectors */
    Map bindings;                   /* from the name of a parameter to its AstExpr */
};

/* The model may be partial or unbalanced. NULL after reporting errors. */
const Outline *outline_create(Compilation *compilation, Library *library, const AstName *name,
                              const FlattenOptions *options);

#endif
