/* Interned units, so that a unit is an integer and each product is computed once. */
#ifndef SIMCC_UNITS_ALGEBRA_H
#define SIMCC_UNITS_ALGEBRA_H

#include "compiler/base/map.h"
#include "runtime/units/unit.h"

typedef int32_t UnitId;
enum { UNIT_NONE = -1, UNIT_ONE = 0 };

typedef struct {
    SimUnit unit;     /* without an offset */
    const char *name; /* the user's spelling, or the shortest form once it has been asked for */
} KnownUnit;

typedef struct {
    Arena *arena;
    KeyTable keys, product_keys;
    VECTOR(KnownUnit) units;
    IntVector products;
} UnitTable;

void unit_table_start(UnitTable *table, Arena *arena);
UnitId unit_intern(UnitTable *table, const SimUnit *unit);
/* left * right^exponent; UNIT_NONE if either is, or if the result cannot be represented. */
UnitId unit_product(UnitTable *table, UnitId left, UnitId right, double exponent);
bool unit_is_one(const UnitTable *table, UnitId unit);
bool unit_has_dimension(const UnitTable *table, UnitId unit);
bool unit_is_time(const UnitTable *table, UnitId unit);
const char *unit_spelling(UnitTable *table, UnitId unit);

#endif
