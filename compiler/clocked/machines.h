/* The state machines of a model, MLS 17. Private to compiler/clocked. */
#ifndef SIMCC_CLOCKED_MACHINES_H
#define SIMCC_CLOCKED_MACHINES_H

#include "compiler/clocked/clocking.h"

typedef struct Machine Machine;

typedef struct {
    int32_t scope;
    Span span;
    Machine *machine;
    int32_t number; /* from 1 within its machine */
    bool is_initial, has_exit;
    /* Variables: it is active; that, while the clock ticks; and its variables start over at this tick. */
    int32_t active, guard, reset;
} MachineState;

typedef struct {
    MachineState *from, *to;
    int32_t condition;
    int64_t priority;
    bool is_immediate, resets, synchronizes;
    Span span;
} Transition;

struct Machine {
    VECTOR(MachineState *) states;
    VECTOR(Transition) transitions; /* the strongest last */
    const MachineState *initial;
    const MachineState *parent; /* the state that it lies in, or NULL */
    /* Variables: the number of the active state; whether that was entered at this tick; for how many ticks it has been
     * active; and since when. */
    int32_t current, entered, ticks, entry_time;
};

/* One use of activeState, ticksInState or timeInState. */
typedef struct {
    Builtin which;
    int32_t result;
    int32_t scope;      /* of the state in question, or of the equation */
    int32_t transition; /* in whose condition it stands; else NONE */
    Span span;
    const MachineState *state; /* the one in question, or any of the machine in question */
} Query;

/* A state's own copy of a variable that is declared outside it, MLS 17.3.5. */
typedef struct {
    int32_t variable, copy;
    const MachineState *state;
    Span span;
} Writer;

typedef struct Machines {
    MachineState **state_of_scope; /* NULL for a scope that is no state */
    VECTOR(MachineState *) states;
    VECTOR(Transition) transitions;
    VECTOR(Query) queries;
    VECTOR(Writer) writers; /* those of one variable together */
    VECTOR(Machine *) machines;
} Machines;

#endif
