/* The C statement for a shape, with holes where its places go. */
#ifndef SIMCC_EMIT_STATEMENT_H
#define SIMCC_EMIT_STATEMENT_H

#include "compiler/emit/emitter.h"

/* A hole is this byte, the number of a column in decimal, and this byte again. */
enum { HOLE = '\1' };
/* Where the statement needs them, the detail is a row of the steps, indices or loops table. */
enum { COLUMN_TARGET, COLUMN_SITE, COLUMN_DETAIL, FIRST_SLOT_COLUMN };

typedef struct {
    const char *text; /* one statement or block; later lines are indented relative to the first */
    bool has_site, has_detail;
    int32_t column_count; /* no hole is beyond these */
} StatementText;

typedef struct {
    Symbolic *symbolic;
    Arena *arena;
    VECTOR(StatementText) statements; /* by shape, and by whether it has a target */
    VECTOR(const Routine *) routines; /* that they call */
    Map is_called;
    bool uses_listings, uses_sign, uses_min, uses_max;
} Statements;

StatementText statement_for(Statements *statements, const Shape *shape, bool has_target);
/* The small functions that the statements so far call. */
void statements_write_helpers(const Statements *statements, Text *code);

#endif
