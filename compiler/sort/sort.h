/* Sorting: from the hybrid DAE to explicit state form. */
#ifndef SIMCC_SORT_SORT_H
#define SIMCC_SORT_SORT_H

#include "compiler/state/state_form.h"

/* Takes the DAE over: its variables are added to and its equations are used up. NULL after reporting errors. */
StateForm *sort_dae(Compilation *compilation, Dae *dae);

#endif
