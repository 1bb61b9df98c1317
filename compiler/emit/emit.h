/* Emitting: from the state form to C text and the tables that go with it. */
#ifndef SIMCC_EMIT_EMIT_H
#define SIMCC_EMIT_EMIT_H

#include "compiler/state/state_form.h"

typedef struct {
    const char *time_unit;   /* NULL for seconds */
    bool has_output_weights; /* every variable can be differentiated, not only the states' derivatives */
    bool has_sensitivities;  /* also by parameters; implies the above */
    bool needs_no_jacobian;  /* only an explicit method will run it; excludes the two above */
    bool lists_places;
    bool discards_steps; /* of the form, to save memory */
} EmitOptions;

typedef struct {
    /* Defines `const SimCode sim_code`. It is to follow runtime/generated.h, declarations of the functions of <math.h>
     * and, if SIM_MODEL_CALLS_FUNCTIONS is set, the support for routines. */
    const char *code;
    SimModel model;             /* all but `code` */
    const SimReference *places; /* if `lists_places`: of each variable of the DAE, or 0 if it is not computed */
} EmittedModel;

/* Adds variables to the form's DAE, and otherwise leaves the form as it is unless `discards_steps`. NULL after
 * reporting errors. */
EmittedModel *emit_model(Compilation *compilation, StateForm *form, const EmitOptions *options);

#endif
