/* A component: a model as a part of someone else's program. FMUs and the C interface are thin layers over it.
 * Variables have numbers: 0 is time, then come the elements, the states, their derivatives, and the event indicators.
 * A function that returns false has left its reason in `error`. */
#ifndef SIMCC_RUNTIME_FMI_COMPONENT_H
#define SIMCC_RUNTIME_FMI_COMPONENT_H

#include "runtime/core/instance.h"

typedef enum {
    SIM_PHASE_SETTING,      /* parameters, starts and inputs may be set */
    SIM_PHASE_INITIALIZING, /* likewise, and reading solves the initial equations */
    SIM_PHASE_RUNNING,
    SIM_PHASE_ENDED
} SimPhase;

enum { SIM_ERROR_SIZE = 512 };

typedef struct {
    SimInstance *s;
    const SimModel *model;
    double *v;
    bool is_integrated_by_host;
    struct {
        int32_t phase;
        int32_t is_stale;       /* something was set since `v` was computed */
        int32_t has_new_inputs; /* their jump is an event */
    } now;
    double *work; /* a number for each place of `v` and each event indicator */
    const char *error;
    bool is_recoverable; /* the host may try other states or a shorter step */
    char refusal[SIM_ERROR_SIZE];
} SimComponent;

static inline int64_t sim_first_state_number(const SimModel *model) {
    return 1 + (int64_t)model->elements.count;
}

static inline int64_t sim_first_indicator_number(const SimModel *model) {
    return sim_first_state_number(model) + 2 * (int64_t)model->summary.state_count;
}

/* Takes over the instance, even if it returns false because memory has run out. */
bool sim_component_open(SimComponent *component, SimInstance *s, bool is_integrated_by_host);
void sim_component_close(SimComponent *component);
void sim_component_reset(SimComponent *component);
/* Always returns false. */
bool sim_component_refuse(SimComponent *component, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Whether the phase is from `first` to `last`; `action` is for the message. */
bool sim_component_expect(SimComponent *component, SimPhase first, SimPhase last, const char *action);

/* -1 if there is no such variable. */
int64_t sim_component_find(const SimModel *model, const char *name);
/* `types` has the bit 1 << type for each SimType that the caller means. */
bool sim_component_get(SimComponent *component, int64_t variable, unsigned types, double *value);
/* A parameter or the start of a variable before the run; an input at any time. */
bool sim_component_set(SimComponent *component, int64_t variable, unsigned types, double value);
bool sim_component_get_string(SimComponent *component, int64_t variable, const char **text);
bool sim_component_set_string(SimComponent *component, int64_t variable, const char *text);

/* A tolerance of 0 keeps the model's. */
bool sim_component_set_experiment(SimComponent *component, double start, double stop, double tolerance);
bool sim_component_begin_initializing(SimComponent *component);
bool sim_component_end_initializing(SimComponent *component);
bool sim_component_advance(SimComponent *component, double time);
/* The same for a host that says where it believes the component to be. */
bool sim_component_step(SimComponent *component, double from, double step);
bool sim_component_end(SimComponent *component);

/* ---- For a host that integrates. ---- */

typedef enum { SIM_STATES, SIM_DERIVATIVES, SIM_NOMINALS, SIM_INDICATORS } SimVectorKind;

bool sim_component_set_time(SimComponent *component, double time);
bool sim_component_set_states(SimComponent *component, const double *states, size_t count);
bool sim_component_get_vector(SimComponent *component, SimVectorKind kind, double *values, size_t count);
bool sim_component_accept(SimComponent *component, bool *needs_event);
bool sim_component_handle_event(SimComponent *component, bool *states_have_changed);
/* The derivatives of `unknowns` along `seeds` for the states and inputs in `knowns`. */
bool sim_component_differentiate(SimComponent *component, const uint32_t *unknowns, size_t unknown_count,
                                 const uint32_t *knowns, size_t known_count, const double *seeds, double *results);

/* ---- Saved states. ---- */

typedef struct {
    size_t size;
    char bytes[];
} SimSnapshot;

/* Each replaces `*snapshot`, which may be NULL, and which the caller frees. */
bool sim_component_save(SimComponent *component, SimSnapshot **snapshot);
bool sim_component_load(SimComponent *component, const void *bytes, size_t size, SimSnapshot **snapshot);
bool sim_component_store(SimComponent *component, const SimSnapshot *snapshot, void *bytes, size_t size);
bool sim_component_restore(SimComponent *component, const SimSnapshot *snapshot);

#endif
