/* What the options mean for one model: read and checked once, then applied to any number of instances.
 * A function that returns false has printed why, and the exit status is SIM_WRONG_USAGE. */
#ifndef SIMCC_PROGRAM_SETUP_H
#define SIMCC_PROGRAM_SETUP_H

#include "runtime/core/instance.h"
#include "runtime/io/table.h"

typedef enum { SIM_SET_VALUE, SIM_SET_START, SIM_SET_STATE } SimAssignmentKind;

typedef struct {
    SimAssignmentKind kind;
    SimVariable variable;
    double number;
    const char *string; /* for a String, else NULL */
} SimAssignment;

typedef struct SimFeed SimFeed;

/* Start one with `SimSetup setup = {.pool = pool, .model = model};`. */
typedef struct {
    SimPool *pool;
    const SimModel *model;
    SimSettings settings;
    SimAssignment *assignments; /* a later one wins */
    int32_t assignment_count;
    SimFeed *feed; /* inputs from tables; NULL if there are none */
    bool starts_steady;
} SimSetup;

/* A stock-and-flow model that was translated for a fixed step. It has no events, so a long step could miss a pulse. */
bool sim_is_stepped(const SimModel *model);

/* The settings, --init, --input and -p. */
bool sim_setup_read(SimSetup *setup, const SimOptions *options, const SimSolvers *solvers);
/* Feeds the inputs that a table names; it has been through sim_table_bind. */
bool sim_setup_feed(SimSetup *setup, const SimTable *table);
/* Refuses an input that nothing feeds and that has no start value, and a parameter without a value. */
bool sim_setup_check_complete(const SimSetup *setup);

/* Any thread may apply a setup to its own instance. */
void sim_setup_apply(const SimSetup *setup, SimInstance *s);
void sim_assignment_apply(const SimAssignment *assignment, SimInstance *s);
/* sim_initialize, from equilibrium if --init steady asks for it. False leaves the reason in sim_failure. */
bool sim_setup_initialize(const SimSetup *setup, SimInstance *s);

/* Appends what NAME=VALUE says: one assignment for each element. `option` is for messages. */
bool sim_setup_assign(SimSetup *setup, const char *option, const char *name, const char *value);
/* The one scalar that `k` or `x.start` names, if -p could set it; the number is left at zero. */
bool sim_find_settable(const SimModel *model, const char *option, const char *name, SimAssignment *assignment);
/* A number that may carry a unit, converted to `unit`. `context` is for messages, such as "--stop". */
bool sim_read_quantity(const char *context, const char *text, const char *unit, double *number);

#endif
