/* Values as typed on the command line: Modelica literals whose numbers may carry a unit. */
#ifndef SIMCC_IO_LITERAL_H
#define SIMCC_IO_LITERAL_H

#include "runtime/io/options.h"
#include "runtime/model.h"

enum { SIM_MOST_LITERAL_RANK = 16 };

/* What each element is to be. */
typedef struct {
    SimType type;
    const char *unit; /* NULL or "" if there is none */
    bool is_difference;
    const char *const *literals; /* of an enumeration */
    int32_t literal_count;
} SimLiteralType;

typedef struct {
    double number;
    const char *string; /* NULL unless the type is String */
} SimLiteralItem;

typedef struct {
    int32_t rank, sizes[SIM_MOST_LITERAL_RANK];
    SimLiteralItem *items; /* in row-major order */
    int32_t count;
} SimLiteral;

/* Reads `2`, `30 cm`, `true`, `"text"`, `Mode.fast`, `{1, 2} kg` or `[1, 2; 3, 4]`. Returns NULL, or else why not. */
const char *sim_literal_read(SimPool *pool, const char *text, const SimLiteralType *type, SimLiteral *literal);

#endif
