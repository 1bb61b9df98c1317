/* The bodies of C functions: items as statements, and repetitions as loops. */
#ifndef SIMCC_EMIT_BODY_H
#define SIMCC_EMIT_BODY_H

#include "compiler/emit/schedule.h"
#include "compiler/emit/statement.h"

typedef struct {
    Emitter *emitter;
    Statements statements;
    Text functions;       /* all that are finished */
    Text names;           /* the enumerators that stand for places */
    const char **name_of; /* by place */
    KeyTable taken_names;
    int32_t *levels;  /* for schedule_order */
    IntVector values; /* for columns_of */
} Coder;

/* Writes `static void name(...)` for these items, in pieces if it is long, followed by the statements in `ending`. */
void body_write(Coder *coder, const char *name, ItemVector items, const char *ending);
/* Appends the places of the items to the table of indices. With a name, also writes a function that reads them from
 * `indices[offset]` on, and so serves every list of items of the same kinds. */
void body_write_shared(Coder *coder, const char *name, ItemVector items, int32_t offset);

/* ---- labels.c ---- */

/* A place as the reader of the C sees it: by name, until there are too many. */
void labels_write_place(Coder *coder, Text *text, int32_t place);
/* A comment with the file, line and text of a site, or nothing if there is none. Returns which. */
bool labels_write_origin(Coder *coder, Text *text, int32_t site);

#endif
