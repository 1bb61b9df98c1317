/* What the options of `simcc build` or `simcc emit` have chosen for a library or an FMU. It is kept as numbers, so that
 * a host's locale cannot change it. The generated defaults.c begins with this file, which therefore includes no other.
 */
#ifndef SIMCC_RUNTIME_FMI_DEFAULTS_H
#define SIMCC_RUNTIME_FMI_DEFAULTS_H

typedef struct {
    int is_start, reference;
    double number;
    const char *string; /* for a String, else NULL */
} SimDefaultValue;

typedef struct {
    const char *token; /* the GUID or instantiation token of an FMU */
    const char *solver;
    double start, stop, interval, tolerance, step, max_step;
    int order, checks_bounds;
    const SimDefaultValue *values; /* ends with the reference 0 */
} SimDefaults;

extern const SimDefaults sim_defaults;

#endif
