/* Unit checking: docs/units.md has the rules. */
#ifndef SIMCC_UNITS_UNITS_H
#define SIMCC_UNITS_UNITS_H

#include "compiler/flat/flat.h"

typedef enum {
    UNITS_OFF, /* nothing is reported; the time unit is still found */
    UNITS_WARN,
    UNITS_ERROR,
    UNITS_STRICT /* warnings are errors too */
} UnitsMode;

typedef struct {
    UnitsMode mode;
    bool checks_libraries; /* --units-libs */
} UnitsOptions;

/* Reports what disagrees. Returns the unit in which the model's time runs, such as "h", or NULL for seconds. */
const char *units_check(Compilation *compilation, const FlatModel *model, UnitsOptions options);
/* The same, and lists each variable's unit and whether it was declared or inferred: `simcc show units`. */
const char *units_print(Text *text, Compilation *compilation, const FlatModel *model, UnitsOptions options);

#endif
