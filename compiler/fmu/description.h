/* The model description of an FMU. Private to this folder. */
#ifndef SIMCC_FMU_DESCRIPTION_H
#define SIMCC_FMU_DESCRIPTION_H

#include "compiler/native/native.h"
#include "runtime/core/instance.h"

typedef enum { ROLE_LOCAL, ROLE_PARAMETER, ROLE_CALCULATED_PARAMETER, ROLE_INPUT, ROLE_OUTPUT, ROLE_TIME } FmuCausality;
typedef enum { FMU_CONSTANT, FMU_FIXED, FMU_DISCRETE, FMU_CONTINUOUS } FmuVariability;

/* Other variables are named by their positions in the list. */
typedef struct {
    const char *name, *unit;
    const SimDeclaration *declaration; /* NULL for time, a derivative and what the compiler made */
    int32_t element;
    int64_t number; /* the value reference: see runtime/fmi/component.h */
    SimReference value;
    FmuCausality causality;
    FmuVariability variability;
    bool has_start;  /* the host may set it, unless it is constant */
    bool is_state;   /* continuous */
    int32_t rate_of; /* the state whose derivative it is, or -1 */
} FmuVariable;

typedef struct {
    VECTOR(FmuVariable) all;
    IntVector rates; /* in the order of the states */
    int32_t
        *known_at; /* for each place, the known that it holds (time, a state, an input, in FMI 3 a parameter), or -1 */
    int32_t *step_of;   /* for each place, the step that computes it, or -1 */
    int32_t *loop_of;   /* for each place, the loop of which it is an unknown, or -1 */
    bool *is_parameter; /* for each place */
    int32_t *visits, visit;
    int64_t work_left; /* of finding dependencies */
} FmuVariables;

/* In version 3 of FMI, event indicators are variables too. */
FmuVariables fmu_variables(Arena *arena, const SimModel *model, int32_t version);
/* Appends the knowns on which a variable depends, ascending. False if that cannot be told, or takes too long. */
bool fmu_dependencies(Arena *arena, const SimModel *model, FmuVariables *variables, int32_t variable,
                      IntVector *knowns);

typedef struct {
    int32_t version; /* 2 or 3 */
    const char *identifier, *token;
    CcArguments sources;
} FmuFacts;

/* `s` has been through sim_prepare, and gives the start values. */
void fmu_write_description(Arena *arena, FILE *stream, SimInstance *s, const FmuFacts *facts);
void fmu_write_build_description(FILE *stream, const FmuFacts *facts, const NativeLinkage *linkage);

#endif
