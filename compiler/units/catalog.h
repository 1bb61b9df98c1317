/* What the declarations say about units. Variables that say the same share a *class*. */
#ifndef SIMCC_UNITS_CATALOG_H
#define SIMCC_UNITS_CATALOG_H

#include "compiler/units/term.h"
#include "compiler/units/units.h"

typedef struct {
    const Term *term; /* NULL for Real variables without a unit, which are the unknowns */
    int32_t first_variable;
    int32_t offset; /* of unknowns: 1 or -1 if they are bound to 273.15 or its negative */
} UnitClass;

enum { CLASS_OF_NUMBERS = 0, CLASS_OF_UNCHECKED = 1 };

typedef struct {
    Compilation *compilation;
    Arena *arena;
    const FlatModel *model;
    UnitsOptions options;
    UnitTable units;
    /* Unknowns share a class if they come from one line of source: the elements of an array, or a variable of each
     * element of an array of components. */
    VECTOR(UnitClass) classes;
    int32_t *class_of; /* by variable */
    KeyTable class_keys, spelling_keys;
    VECTOR(struct Spelling *) spellings;
    Map spelling_at;
    const Source *recent_source;
    bool *sign_is_tested;            /* by class; NULL until asked for */
    VECTOR(const char *) time_units; /* other than s, that the unit strings mention */
} Catalog;

/* Also reports unit strings that are misspelled. */
Catalog *catalog_create(Compilation *compilation, Arena *arena, const FlatModel *model, UnitsOptions options);
/* For a variable of a function, a field or a package constant: NULL if it declares no unit. `value` may be NAN. */
const Term *catalog_term(Catalog *catalog, const UnitAttributes *units, int32_t element, double value);
/* Whether an equation compares this variable, or another of its class, with zero. */
bool catalog_sign_is_tested(Catalog *catalog, int32_t variable);
bool catalog_is_library(Catalog *catalog, Span span);
/* A warning, an error or nothing, as the mode has it. */
Diagnostic *catalog_report(const Catalog *catalog, Severity severity, Span span, const char *code, const char *message);

#endif
