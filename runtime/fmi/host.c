/* What both versions of FMI share: statuses, logging, and values in the host's types. */
#include "runtime/fmi/host.h"
#include "runtime/fmi/defaults.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* By status. */
static const char *const CATEGORIES[] = {"logEvents", "logStatusWarning", "logStatusDiscard", "logStatusError"};
enum { CATEGORY_COUNT = sizeof CATEGORIES / sizeof *CATEGORIES, ALL_CATEGORIES = (1 << CATEGORY_COUNT) - 1 };

/* FMI wants no line break at the end. */
static void write_log(const SimLogger *logger, FmiStatus status, const char *text) {
    if (!logger->function || !(logger->categories & 1U << status)) return;
    size_t size = strlen(text);
    char *line = strndup(text, size - (size > 0 && text[size - 1] == '\n'));
    logger->write(logger, status, CATEGORIES[status], line ? line : text);
    free(line);
}

static void pass_on(void *context, SimLogKind kind, const char *text) {
    write_log(context, kind == SIM_LOG_WARNING ? FMI_WARNING : FMI_OK, text);
}

SimHosted *hosted_instantiate(SimLogger logger, bool is_logging, const char *token, bool is_integrated_by_host) {
    logger.categories = is_logging ? ALL_CATEGORIES : 1U << FMI_ERROR;
    if (!logger.instance_name) logger.instance_name = "";
    if (!token || strcmp(token, sim_defaults.token) != 0) {
        write_log(&logger, FMI_ERROR, "the model description does not belong to this binary");
        return NULL;
    }
    SimHosted *fmu = hosted_create(is_integrated_by_host);
    if (fmu) fmu->name = strdup(logger.instance_name);
    if (!fmu || !fmu->name) {
        write_log(&logger, FMI_ERROR, "out of memory, or the model's resources cannot be unpacked");
        if (fmu) hosted_free(fmu);
        return NULL;
    }
    fmu->logger = logger;
    fmu->logger.instance_name = fmu->name;
    sim_set_hooks(fmu->component.s, (SimHooks){.context = &fmu->logger, .log = pass_on});
    return fmu;
}

FmiStatus hosted_set_logging(SimHosted *fmu, bool is_on, size_t count, const char *const *categories) {
    unsigned named = count == 0 ? ALL_CATEGORIES : 0;
    for (size_t i = 0; i < count; i++)
        for (int status = 0; status < CATEGORY_COUNT; status++)
            if (strcmp(categories[i], CATEGORIES[status]) == 0) named |= 1U << status;
    fmu->logger.categories = is_on ? fmu->logger.categories | named : fmu->logger.categories & ~named;
    return FMI_OK;
}

FmiStatus hosted_status(SimHosted *fmu, bool has_succeeded) {
    if (has_succeeded) return FMI_OK;
    FmiStatus status = fmu->component.is_recoverable ? FMI_DISCARD : FMI_ERROR;
    write_log(&fmu->logger, status, fmu->component.error);
    return status;
}

FmiStatus hosted_refuse(SimHosted *fmu, const char *function) {
    return hosted_status(fmu, sim_component_refuse(&fmu->component, "this FMU has no use for %s", function));
}

/* Discrete variables change only when the host asks for an event to be handled, so the modes need no state. */
FmiStatus hosted_change_mode(SimHosted *fmu) {
    return hosted_status(
        fmu, sim_component_expect(&fmu->component, SIM_PHASE_RUNNING, SIM_PHASE_RUNNING, "change the mode"));
}

bool hosted_terminates(const SimHosted *fmu) {
    return sim_termination(fmu->component.s) != NULL;
}

static unsigned model_types(FmiType type) {
    switch (type) {
    case FMI_REAL: return 1U << SIM_REAL;
    case FMI_INT32:
    case FMI_INT64: return 1U << SIM_INTEGER | 1U << SIM_ENUMERATION;
    case FMI_BOOLEAN:
    case FMI_BOOLEAN_AS_INT: return 1U << SIM_BOOLEAN;
    case FMI_STRING:
    case FMI_ABSENT: break;
    }
    return 0;
}

static bool get(SimComponent *component, uint32_t variable, FmiType type, void *values, size_t i) {
    if (type == FMI_STRING) return sim_component_get_string(component, variable, (const char **)values + i);
    double value;
    if (!sim_component_get(component, variable, model_types(type), &value)) return false;
    if (type != FMI_REAL && !(fabs(value) <= (type == FMI_INT64 ? 0x1p62 : INT32_MAX)))
        return sim_component_refuse(component, "the value %g of variable number %u does not fit its type", value,
                                    variable);
    if (type == FMI_REAL) ((double *)values)[i] = value;
    if (type == FMI_INT32 || type == FMI_BOOLEAN_AS_INT) ((int32_t *)values)[i] = (int32_t)value;
    if (type == FMI_INT64) ((int64_t *)values)[i] = (int64_t)value;
    if (type == FMI_BOOLEAN) ((bool *)values)[i] = value != 0;
    return true;
}

static bool set(SimComponent *component, uint32_t variable, FmiType type, const void *values, size_t i) {
    if (type == FMI_STRING) return sim_component_set_string(component, variable, ((const char *const *)values)[i]);
    double value = 0;
    if (type == FMI_REAL) value = ((const double *)values)[i];
    if (type == FMI_INT32) value = ((const int32_t *)values)[i];
    if (type == FMI_INT64) value = (double)((const int64_t *)values)[i];
    if (type == FMI_BOOLEAN) value = ((const bool *)values)[i];
    if (type == FMI_BOOLEAN_AS_INT) value = ((const int32_t *)values)[i] != 0;
    return sim_component_set(component, variable, model_types(type), value);
}

static bool has_one_each(SimHosted *fmu, size_t count, size_t value_count) {
    return count == value_count || sim_component_refuse(&fmu->component, "each variable has one value");
}

FmiStatus hosted_get(SimHosted *fmu, const uint32_t *variables, size_t count, FmiType type, void *values,
                     size_t value_count) {
    bool is_read = has_one_each(fmu, count, value_count);
    for (size_t i = 0; is_read && i < count; i++) is_read = get(&fmu->component, variables[i], type, values, i);
    return hosted_status(fmu, is_read);
}

FmiStatus hosted_set(SimHosted *fmu, const uint32_t *variables, size_t count, FmiType type, const void *values,
                     size_t value_count) {
    bool is_set = has_one_each(fmu, count, value_count);
    for (size_t i = 0; is_set && i < count; i++) is_set = set(&fmu->component, variables[i], type, values, i);
    return hosted_status(fmu, is_set);
}

FmiStatus hosted_state_size(SimHosted *fmu, const SimSnapshot *state, size_t *size) {
    if (state) *size = state->size;
    return hosted_status(fmu, state || sim_component_refuse(&fmu->component, "there is no saved state"));
}

FmiStatus hosted_free_state(SimHosted *fmu, SimSnapshot **state) {
    (void)fmu;
    if (state) {
        free(*state);
        *state = NULL;
    }
    return FMI_OK;
}
