/* The functions of FMI 2.0, for model exchange and co-simulation. The declarations follow the standard's sections 2.1,
 * 3.2 and 4.2, in plain C types: a Boolean is an int, and a value reference is a component's variable number. */
#include "runtime/fmi/host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef FMI2_FUNCTION_PREFIX
#define NAMED(name) SIM_JOIN(FMI2_FUNCTION_PREFIX, name)
#else
#define NAMED(name) name
#endif

typedef void Logger(void *environment, const char *instance, FmiStatus status, const char *category, const char *format,
                    ...);

typedef struct {
    Logger *logger;
    void *(*allocate)(size_t count, size_t size);
    void (*free)(void *memory);
    void (*step_finished)(void *environment, FmiStatus status);
    void *environment;
} Callbacks;

typedef struct {
    int needs_another_pass, terminates, nominals_have_changed, states_have_changed, has_next_time;
    double next_time;
} EventInfo;

enum { MODEL_EXCHANGE };
enum { LAST_SUCCESSFUL_TIME = 2, TERMINATED = 3 };

/* A single # would begin the reference to a variable. */
static void log_through(const SimLogger *logger, FmiStatus status, const char *category, const char *text) {
    char *doubled = calloc(strlen(text) + 1, 2);
    for (size_t from = 0, to = 0; doubled && text[from]; from++) {
        if (text[from] == '#') doubled[to++] = '#';
        doubled[to++] = text[from];
    }
    ((Logger *)logger->function)(logger->environment, logger->instance_name, status, category, "%s",
                                 doubled ? doubled : text);
    free(doubled);
}

EXPORT(const char *, fmi2GetTypesPlatform, (void)) {
    return "default";
}

EXPORT(const char *, fmi2GetVersion, (void)) {
    return "2.0";
}

EXPORT(SimHosted *, fmi2Instantiate,
       (const char *name, int type, const char *guid, const char *resources, const Callbacks *callbacks, int is_visible,
        int is_logging)) {
    (void)resources, (void)is_visible;
    SimLogger logger = {log_through, callbacks ? (void (*)(void))callbacks->logger : NULL,
                        callbacks ? callbacks->environment : NULL, name, 0};
    return hosted_instantiate(logger, is_logging, guid, type == MODEL_EXCHANGE);
}

EXPORT(void, fmi2FreeInstance, (SimHosted * fmu)) {
    if (fmu) hosted_free(fmu);
}

EXPORT(FmiStatus, fmi2SetDebugLogging, (SimHosted * fmu, int is_on, size_t count, const char *const *categories)) {
    return hosted_set_logging(fmu, is_on, count, categories);
}

EXPORT(FmiStatus, fmi2SetupExperiment,
       (SimHosted * fmu, int has_tolerance, double tolerance, double start, int has_stop, double stop)) {
    return hosted_status(fmu, sim_component_set_experiment(&fmu->component, start, has_stop ? stop : INFINITY,
                                                           has_tolerance ? tolerance : 0));
}

EXPORT(FmiStatus, fmi2EnterInitializationMode, (SimHosted * fmu)) {
    return hosted_status(fmu, sim_component_begin_initializing(&fmu->component));
}

EXPORT(FmiStatus, fmi2ExitInitializationMode, (SimHosted * fmu)) {
    return hosted_status(fmu, sim_component_end_initializing(&fmu->component));
}

EXPORT(FmiStatus, fmi2Terminate, (SimHosted * fmu)) {
    return hosted_status(fmu, sim_component_end(&fmu->component));
}

EXPORT(FmiStatus, fmi2Reset, (SimHosted * fmu)) {
    return hosted_status(fmu, hosted_reset(fmu));
}

EXPORT(FmiStatus, fmi2GetReal, (SimHosted * fmu, const uint32_t *variables, size_t count, double *values)) {
    return hosted_get(fmu, variables, count, FMI_REAL, values, count);
}

EXPORT(FmiStatus, fmi2GetInteger, (SimHosted * fmu, const uint32_t *variables, size_t count, int *values)) {
    return hosted_get(fmu, variables, count, FMI_INT32, values, count);
}

EXPORT(FmiStatus, fmi2GetBoolean, (SimHosted * fmu, const uint32_t *variables, size_t count, int *values)) {
    return hosted_get(fmu, variables, count, FMI_BOOLEAN_AS_INT, values, count);
}

EXPORT(FmiStatus, fmi2GetString, (SimHosted * fmu, const uint32_t *variables, size_t count, const char **values)) {
    return hosted_get(fmu, variables, count, FMI_STRING, (void *)values, count);
}

EXPORT(FmiStatus, fmi2SetReal, (SimHosted * fmu, const uint32_t *variables, size_t count, const double *values)) {
    return hosted_set(fmu, variables, count, FMI_REAL, values, count);
}

EXPORT(FmiStatus, fmi2SetInteger, (SimHosted * fmu, const uint32_t *variables, size_t count, const int *values)) {
    return hosted_set(fmu, variables, count, FMI_INT32, values, count);
}

EXPORT(FmiStatus, fmi2SetBoolean, (SimHosted * fmu, const uint32_t *variables, size_t count, const int *values)) {
    return hosted_set(fmu, variables, count, FMI_BOOLEAN_AS_INT, values, count);
}

EXPORT(FmiStatus, fmi2SetString,
       (SimHosted * fmu, const uint32_t *variables, size_t count, const char *const *values)) {
    return hosted_set(fmu, variables, count, FMI_STRING, (const void *)values, count);
}

EXPORT(FmiStatus, fmi2GetFMUstate, (SimHosted * fmu, SimSnapshot **state)) {
    return hosted_status(fmu, sim_component_save(&fmu->component, state));
}

EXPORT(FmiStatus, fmi2SetFMUstate, (SimHosted * fmu, SimSnapshot *state)) {
    return hosted_status(fmu, sim_component_restore(&fmu->component, state));
}

EXPORT(FmiStatus, fmi2FreeFMUstate, (SimHosted * fmu, SimSnapshot **state)) {
    return hosted_free_state(fmu, state);
}

EXPORT(FmiStatus, fmi2SerializedFMUstateSize, (SimHosted * fmu, SimSnapshot *state, size_t *size)) {
    return hosted_state_size(fmu, state, size);
}

EXPORT(FmiStatus, fmi2SerializeFMUstate, (SimHosted * fmu, SimSnapshot *state, char *bytes, size_t size)) {
    return hosted_status(fmu, sim_component_store(&fmu->component, state, bytes, size));
}

EXPORT(FmiStatus, fmi2DeSerializeFMUstate, (SimHosted * fmu, const char *bytes, size_t size, SimSnapshot **state)) {
    *state = NULL;
    return hosted_status(fmu, sim_component_load(&fmu->component, bytes, size, state));
}

EXPORT(FmiStatus, fmi2GetDirectionalDerivative,
       (SimHosted * fmu, const uint32_t *unknowns, size_t unknown_count, const uint32_t *knowns, size_t known_count,
        const double *seeds, double *results)) {
    return hosted_status(fmu, sim_component_differentiate(&fmu->component, unknowns, unknown_count, knowns, known_count,
                                                          seeds, results));
}

/* ---- Model exchange. ---- */

EXPORT(FmiStatus, fmi2EnterEventMode, (SimHosted * fmu)) {
    return hosted_change_mode(fmu);
}

EXPORT(FmiStatus, fmi2EnterContinuousTimeMode, (SimHosted * fmu)) {
    return hosted_change_mode(fmu);
}

EXPORT(FmiStatus, fmi2NewDiscreteStates, (SimHosted * fmu, EventInfo *info)) {
    bool states_have_changed = false, is_handled = sim_component_handle_event(&fmu->component, &states_have_changed);
    double next_time = sim_next_time_event(fmu->component.s);
    *info = (EventInfo){false, hosted_terminates(fmu), false, states_have_changed, isfinite(next_time) != 0, next_time};
    return hosted_status(fmu, is_handled);
}

EXPORT(FmiStatus, fmi2CompletedIntegratorStep,
       (SimHosted * fmu, int never_goes_back, int *needs_event, int *terminates)) {
    (void)never_goes_back;
    bool is_due = false, is_accepted = sim_component_accept(&fmu->component, &is_due);
    *needs_event = is_due;
    *terminates = hosted_terminates(fmu);
    return hosted_status(fmu, is_accepted);
}

EXPORT(FmiStatus, fmi2SetTime, (SimHosted * fmu, double time)) {
    return hosted_status(fmu, sim_component_set_time(&fmu->component, time));
}

EXPORT(FmiStatus, fmi2SetContinuousStates, (SimHosted * fmu, const double *states, size_t count)) {
    return hosted_status(fmu, sim_component_set_states(&fmu->component, states, count));
}

EXPORT(FmiStatus, fmi2GetContinuousStates, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_STATES, values, count));
}

EXPORT(FmiStatus, fmi2GetDerivatives, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_DERIVATIVES, values, count));
}

EXPORT(FmiStatus, fmi2GetNominalsOfContinuousStates, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_NOMINALS, values, count));
}

EXPORT(FmiStatus, fmi2GetEventIndicators, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_INDICATORS, values, count));
}

/* ---- Co-simulation. ---- */

EXPORT(FmiStatus, fmi2DoStep, (SimHosted * fmu, double from, double step, int never_goes_back)) {
    (void)never_goes_back;
    FmiStatus status = hosted_status(fmu, sim_component_step(&fmu->component, from, step));
    return status == FMI_OK && hosted_terminates(fmu) ? FMI_DISCARD : status;
}

EXPORT(FmiStatus, fmi2GetRealStatus, (SimHosted * fmu, int kind, double *value)) {
    *value = fmu->component.v[SIM_TIME];
    return kind == LAST_SUCCESSFUL_TIME ? FMI_OK : FMI_DISCARD;
}

EXPORT(FmiStatus, fmi2GetBooleanStatus, (SimHosted * fmu, int kind, int *value)) {
    *value = hosted_terminates(fmu);
    return kind == TERMINATED ? FMI_OK : FMI_DISCARD;
}

/* The standard demands that these exist. The model description says that they cannot be used, and they read no more
 * than their first argument. */
#define WITHOUT_ANSWER(name)                                                                                           \
    EXPORT(FmiStatus, name, (void)) {                                                                                  \
        return FMI_DISCARD;                                                                                            \
    }

// clang-format off
WITHOUT_ANSWER(fmi2GetStatus) WITHOUT_ANSWER(fmi2GetIntegerStatus) WITHOUT_ANSWER(fmi2GetStringStatus)
REFUSED(fmi2SetRealInputDerivatives) REFUSED(fmi2GetRealOutputDerivatives) REFUSED(fmi2CancelStep)
