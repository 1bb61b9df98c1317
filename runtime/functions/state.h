/* What the functions of one instance keep between calls. */
#ifndef SIMCC_RUNTIME_FUNCTIONS_STATE_H
#define SIMCC_RUNTIME_FUNCTIONS_STATE_H

#include "runtime/core/services.h"
#include "runtime/functions/support.h"

typedef struct {
    void *address;
    SimDestructor *destructor;
} SimObject;

typedef struct {
    SimArray *bottom;
    SimArray **boxes; /* those past `box_count` are kept for their memory */
    long box_count, box_capacity, epoch;
    long doubles_held;
    long depth;
    uintptr_t outermost_frame;
    long work;
    SimObject *objects;
    long object_count, object_capacity;
    struct SimLentString *lent_strings; /* from ModelicaAllocateString, until the call returns */
} SimFunctionState;

SimFunctionState *sim_function_state(SimInstance *s);
/* `items` with room for more than `*capacity`, the new ones zeroed. */
void *sim_grow_list(SimInstance *s, void *items, long *capacity, size_t item_size);
void sim_free_lent_strings(SimFunctionState *state);

#endif
