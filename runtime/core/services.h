/* What an instance offers to the code that it calls: failing, logging, and a place for the state of functions. */
#ifndef SIMCC_RUNTIME_CORE_SERVICES_H
#define SIMCC_RUNTIME_CORE_SERVICES_H

#include "runtime/core/instance.h"

typedef enum {
    SIM_RETRY,  /* the values are at fault: a solver that was only trying them tries others, else the run ends */
    SIM_GIVE_UP /* nothing can help, as when memory runs out */
} SimSeverity;

enum { SIM_NO_SITE = -1 };

/* Returns to the innermost sim_guard. The time is added to the message. `site` is a row of the sites table. */
_Noreturn void sim_fail(SimInstance *s, SimSeverity severity, int32_t site, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Runs `work`; false if it failed. Every function of instance.h has its own guard. */
bool sim_guard(SimInstance *s, void (*work)(SimInstance *s, void *context), void *context);
/* sim_string_handle under that guard, for callers outside a run. NULL is the empty string. */
bool sim_try_string_handle(SimInstance *s, const char *text, double *handle);

void sim_warn(SimInstance *s, int32_t site, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Text that the model prints, passed on as it is. */
void sim_print(SimInstance *s, const char *text);
/* Whether a solver is only trying the present values out, so that a warning about them would mislead. */
bool sim_is_trial(const SimInstance *s);

/* Zeroed memory that lasts until sim_release or sim_free. These fail, rather than return NULL. */
void *sim_allocate(SimInstance *s, size_t count, size_t size);
/* What is added is not zeroed. `memory` may be NULL. */
void *sim_reallocate(SimInstance *s, void *memory, size_t count, size_t size);
void sim_release(SimInstance *s, void *memory);

#define SIM_NEW(s, Type, count) ((Type *)sim_allocate(s, count, sizeof(Type)))

/* The state of the model's functions. It starts as zeros; any function may be NULL. */
typedef struct {
    void *state;
    void (*unwind)(void *state);  /* a failure is about to leave all calls in progress */
    void (*reset)(void *state);   /* sim_prepare begins a new run: external objects end; called under a guard */
    void (*release)(void *state); /* from sim_free; called under a guard */
} SimExtension;

SimExtension *sim_extension(SimInstance *s);

#endif
