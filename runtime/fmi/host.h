/* The one model that a library or an FMU carries, and what both versions of FMI share. */
#ifndef SIMCC_RUNTIME_FMI_HOST_H
#define SIMCC_RUNTIME_FMI_HOST_H

#include "runtime/fmi/component.h"

#define SIM_JOIN_NOW(prefix, name) prefix##name
#define SIM_JOIN(prefix, name) SIM_JOIN_NOW(prefix, name)

/* The functions of FMI, under the prefix that the including file's NAMED adds. Each is its own declaration, since only
 * hosts call them. */
#define EXPORT(Result, name, parameters)                                                                               \
    Result NAMED(name) parameters; /* NOLINT(bugprone-macro-parentheses) */                                            \
    Result NAMED(name) parameters
#define REFUSED(name)                                                                                                  \
    EXPORT(FmiStatus, name, (SimHosted * fmu)) {                                                                       \
        return hosted_refuse(fmu, #name);                                                                              \
    }

typedef enum { FMI_OK, FMI_WARNING, FMI_DISCARD, FMI_ERROR } FmiStatus;

typedef struct SimLogger {
    void (*write)(const struct SimLogger *logger, FmiStatus status, const char *category, const char *text);
    void (*function)(void); /* the host's, of the type that `write` knows; may be NULL */
    void *environment;
    const char *instance_name;
    unsigned categories; /* the bit 1 << status for each that is on */
} SimLogger;

typedef struct {
    SimComponent component;
    const SimSolvers *solvers;
    SimLogger logger;
    char *name;
    struct SimCarried *carried;
} SimHosted;

/* ---- carried.c ---- */

/* NULL if memory runs out or the model's resources cannot be unpacked. */
SimHosted *hosted_create(bool is_integrated_by_host);
void hosted_free(SimHosted *hosted);
/* Returns to the state after hosted_create. */
bool hosted_reset(SimHosted *hosted);

/* ---- host.c ---- */

typedef enum { FMI_REAL, FMI_INT32, FMI_INT64, FMI_BOOLEAN, FMI_BOOLEAN_AS_INT, FMI_STRING, FMI_ABSENT } FmiType;

/* Errors are logged even if `is_logging` is false, since a status alone does not say what went wrong. */
SimHosted *hosted_instantiate(SimLogger logger, bool is_logging, const char *token, bool is_integrated_by_host);
FmiStatus hosted_set_logging(SimHosted *fmu, bool is_on, size_t count, const char *const *categories);
/* Logs the component's error if there is one. */
FmiStatus hosted_status(SimHosted *fmu, bool has_succeeded);
FmiStatus hosted_refuse(SimHosted *fmu, const char *function);
FmiStatus hosted_change_mode(SimHosted *fmu);
bool hosted_terminates(const SimHosted *fmu);
FmiStatus hosted_get(SimHosted *fmu, const uint32_t *variables, size_t count, FmiType type, void *values,
                     size_t value_count);
FmiStatus hosted_set(SimHosted *fmu, const uint32_t *variables, size_t count, FmiType type, const void *values,
                     size_t value_count);
FmiStatus hosted_state_size(SimHosted *fmu, const SimSnapshot *state, size_t *size);
FmiStatus hosted_free_state(SimHosted *fmu, SimSnapshot **state);

#endif
