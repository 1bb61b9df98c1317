/* The functions of FMI 3.0, for model exchange and co-simulation. The declarations follow the standard's sections 2.2,
 * 2.3, 3.2 and 4.2, in plain C types. A value reference is a component's variable number. */
#include "runtime/fmi/host.h"

#include <math.h>

#ifdef FMI3_FUNCTION_PREFIX
#define NAMED(name) SIM_JOIN(FMI3_FUNCTION_PREFIX, name)
#else
#define NAMED(name) name
#endif

typedef void Logger(void *environment, FmiStatus status, const char *category, const char *text);

static void log_through(const SimLogger *logger, FmiStatus status, const char *category, const char *text) {
    ((Logger *)logger->function)(logger->environment, status, category, text);
}

EXPORT(const char *, fmi3GetVersion, (void)) {
    return "3.0";
}

EXPORT(SimHosted *, fmi3InstantiateModelExchange,
       (const char *name, const char *token, const char *resources, bool is_visible, bool is_logging, void *environment,
        Logger *logger)) {
    (void)resources, (void)is_visible;
    return hosted_instantiate((SimLogger){log_through, (void (*)(void))logger, environment, name, 0}, is_logging, token,
                              true);
}

EXPORT(SimHosted *, fmi3InstantiateCoSimulation,
       (const char *name, const char *token, const char *resources, bool is_visible, bool is_logging,
        bool uses_event_mode, bool may_return_early, const uint32_t *intermediates, size_t intermediate_count,
        void *environment, Logger *logger, void (*intermediate_update)(void))) {
    (void)resources, (void)is_visible, (void)may_return_early, (void)intermediates;
    (void)intermediate_count, (void)intermediate_update;
    if (uses_event_mode && logger)
        logger(environment, FMI_ERROR, "logStatusError", "this FMU handles its events itself");
    if (uses_event_mode) return NULL;
    return hosted_instantiate((SimLogger){log_through, (void (*)(void))logger, environment, name, 0}, is_logging, token,
                              false);
}

EXPORT(void, fmi3FreeInstance, (SimHosted * fmu)) {
    if (fmu) hosted_free(fmu);
}

EXPORT(FmiStatus, fmi3SetDebugLogging, (SimHosted * fmu, bool is_on, size_t count, const char *const *categories)) {
    return hosted_set_logging(fmu, is_on, count, categories);
}

EXPORT(FmiStatus, fmi3EnterInitializationMode,
       (SimHosted * fmu, bool has_tolerance, double tolerance, double start, bool has_stop, double stop)) {
    return hosted_status(fmu, sim_component_set_experiment(&fmu->component, start, has_stop ? stop : INFINITY,
                                                           has_tolerance ? tolerance : 0) &&
                                  sim_component_begin_initializing(&fmu->component));
}

EXPORT(FmiStatus, fmi3ExitInitializationMode, (SimHosted * fmu)) {
    return hosted_status(fmu, sim_component_end_initializing(&fmu->component));
}

EXPORT(FmiStatus, fmi3Terminate, (SimHosted * fmu)) {
    return hosted_status(fmu, sim_component_end(&fmu->component));
}

EXPORT(FmiStatus, fmi3Reset, (SimHosted * fmu)) {
    return hosted_status(fmu, hosted_reset(fmu));
}

#define ACCESSORS(Name, type)                                                                                          \
    EXPORT(FmiStatus, fmi3Get##Name,                                                                                   \
           (SimHosted * fmu, const uint32_t *variables, size_t count, void *values, size_t value_count)) {             \
        return hosted_get(fmu, variables, count, type, values, value_count);                                           \
    }                                                                                                                  \
    EXPORT(FmiStatus, fmi3Set##Name,                                                                                   \
           (SimHosted * fmu, const uint32_t *variables, size_t count, const void *values, size_t value_count)) {       \
        return hosted_set(fmu, variables, count, type, values, value_count);                                           \
    }

// clang-format off
ACCESSORS(Float64, FMI_REAL) ACCESSORS(Int32, FMI_INT32) ACCESSORS(Int64, FMI_INT64) ACCESSORS(Boolean, FMI_BOOLEAN)
ACCESSORS(String, FMI_STRING) ACCESSORS(Float32, FMI_ABSENT) ACCESSORS(Int8, FMI_ABSENT) ACCESSORS(UInt8, FMI_ABSENT)
ACCESSORS(Int16, FMI_ABSENT) ACCESSORS(UInt16, FMI_ABSENT) ACCESSORS(UInt32, FMI_ABSENT) ACCESSORS(UInt64, FMI_ABSENT)
    // clang-format on

    EXPORT(FmiStatus, fmi3GetFMUState, (SimHosted * fmu, SimSnapshot **state)) {
    return hosted_status(fmu, sim_component_save(&fmu->component, state));
}

EXPORT(FmiStatus, fmi3SetFMUState, (SimHosted * fmu, SimSnapshot *state)) {
    return hosted_status(fmu, sim_component_restore(&fmu->component, state));
}

EXPORT(FmiStatus, fmi3FreeFMUState, (SimHosted * fmu, SimSnapshot **state)) {
    return hosted_free_state(fmu, state);
}

EXPORT(FmiStatus, fmi3SerializedFMUStateSize, (SimHosted * fmu, SimSnapshot *state, size_t *size)) {
    return hosted_state_size(fmu, state, size);
}

EXPORT(FmiStatus, fmi3SerializeFMUState, (SimHosted * fmu, SimSnapshot *state, uint8_t *bytes, size_t size)) {
    return hosted_status(fmu, sim_component_store(&fmu->component, state, bytes, size));
}

EXPORT(FmiStatus, fmi3DeserializeFMUState, (SimHosted * fmu, const uint8_t *bytes, size_t size, SimSnapshot **state)) {
    *state = NULL;
    return hosted_status(fmu, sim_component_load(&fmu->component, bytes, size, state));
}

EXPORT(FmiStatus, fmi3GetDirectionalDerivative,
       (SimHosted * fmu, const uint32_t *unknowns, size_t unknown_count, const uint32_t *knowns, size_t known_count,
        const double *seeds, size_t seed_count, double *results, size_t result_count)) {
    SimComponent *component = &fmu->component;
    if (seed_count != known_count || result_count != unknown_count)
        return hosted_status(fmu, sim_component_refuse(component, "each variable has one value"));
    return hosted_status(
        fmu, sim_component_differentiate(component, unknowns, unknown_count, knowns, known_count, seeds, results));
}

/* ---- Model exchange. ---- */

EXPORT(FmiStatus, fmi3EnterEventMode, (SimHosted * fmu)) {
    return hosted_change_mode(fmu);
}

EXPORT(FmiStatus, fmi3EnterContinuousTimeMode, (SimHosted * fmu)) {
    return hosted_change_mode(fmu);
}

EXPORT(FmiStatus, fmi3UpdateDiscreteStates,
       (SimHosted * fmu, bool *needs_another_pass, bool *terminates, bool *nominals_have_changed,
        bool *states_have_changed, bool *has_next_time, double *next_time)) {
    *needs_another_pass = *nominals_have_changed = *states_have_changed = false;
    bool is_handled = sim_component_handle_event(&fmu->component, states_have_changed);
    *terminates = hosted_terminates(fmu);
    *next_time = sim_next_time_event(fmu->component.s);
    *has_next_time = isfinite(*next_time);
    return hosted_status(fmu, is_handled);
}

EXPORT(FmiStatus, fmi3CompletedIntegratorStep,
       (SimHosted * fmu, bool never_goes_back, bool *needs_event, bool *terminates)) {
    (void)never_goes_back;
    bool is_accepted = sim_component_accept(&fmu->component, needs_event);
    *terminates = hosted_terminates(fmu);
    return hosted_status(fmu, is_accepted);
}

EXPORT(FmiStatus, fmi3SetTime, (SimHosted * fmu, double time)) {
    return hosted_status(fmu, sim_component_set_time(&fmu->component, time));
}

EXPORT(FmiStatus, fmi3SetContinuousStates, (SimHosted * fmu, const double *states, size_t count)) {
    return hosted_status(fmu, sim_component_set_states(&fmu->component, states, count));
}

EXPORT(FmiStatus, fmi3GetContinuousStates, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_STATES, values, count));
}

EXPORT(FmiStatus, fmi3GetContinuousStateDerivatives, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_DERIVATIVES, values, count));
}

EXPORT(FmiStatus, fmi3GetNominalsOfContinuousStates, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_NOMINALS, values, count));
}

EXPORT(FmiStatus, fmi3GetEventIndicators, (SimHosted * fmu, double *values, size_t count)) {
    return hosted_status(fmu, sim_component_get_vector(&fmu->component, SIM_INDICATORS, values, count));
}

EXPORT(FmiStatus, fmi3GetNumberOfEventIndicators, (SimHosted * fmu, size_t *count)) {
    *count = (size_t)fmu->component.model->crossings.count;
    return FMI_OK;
}

EXPORT(FmiStatus, fmi3GetNumberOfContinuousStates, (SimHosted * fmu, size_t *count)) {
    *count = (size_t)fmu->component.model->summary.state_count;
    return FMI_OK;
}

/* ---- Co-simulation. ---- */

EXPORT(FmiStatus, fmi3DoStep,
       (SimHosted * fmu, double from, double step, bool never_goes_back, bool *needs_event, bool *terminates,
        bool *has_returned_early, double *reached)) {
    (void)never_goes_back;
    bool has_stepped = sim_component_step(&fmu->component, from, step);
    *needs_event = *has_returned_early = false;
    *terminates = hosted_terminates(fmu);
    *reached = fmu->component.v[SIM_TIME];
    return hosted_status(fmu, has_stepped);
}

/* The standard demands that the rest exist. The model description says that they cannot be used, and they read no more
 * than their first argument. */
EXPORT(SimHosted *, fmi3InstantiateScheduledExecution, (void)) {
    return NULL;
}

// clang-format off
REFUSED(fmi3GetBinary) REFUSED(fmi3SetBinary) REFUSED(fmi3GetClock) REFUSED(fmi3SetClock)
REFUSED(fmi3GetNumberOfVariableDependencies) REFUSED(fmi3GetVariableDependencies) REFUSED(fmi3GetAdjointDerivative)
REFUSED(fmi3EnterConfigurationMode) REFUSED(fmi3ExitConfigurationMode) REFUSED(fmi3GetIntervalDecimal)
REFUSED(fmi3GetIntervalFraction) REFUSED(fmi3GetShiftDecimal) REFUSED(fmi3GetShiftFraction)
REFUSED(fmi3SetIntervalDecimal) REFUSED(fmi3SetIntervalFraction) REFUSED(fmi3SetShiftDecimal)
REFUSED(fmi3SetShiftFraction) REFUSED(fmi3EvaluateDiscreteStates) REFUSED(fmi3EnterStepMode)
REFUSED(fmi3GetOutputDerivatives) REFUSED(fmi3ActivateModelPartition)
