/* Sorting: from the hybrid DAE to explicit state form. */
#ifndef SIMCC_SORT_SORT_H
#define SIMCC_SORT_SORT_H

#include "compiler/state/state_form.h"

typedef struct {
    bool keeps_wished_states; /* stateSelect = always holds even where that choice can turn singular */
    /* By flat variable, as a run computes them; NULL unless an earlier sort found `StateForm.may_have_false_states`. */
    const double *parameter_values;
} SortOptions;

/* Takes the DAE over: its variables are added to and its equations are used up. NULL after reporting errors. */
StateForm *sort_dae(Compilation *compilation, Dae *dae, SortOptions options);

#endif
