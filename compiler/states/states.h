/* `simcc show states`: the state form as a Modelica model that runs, and A, B, C and D if it is linear. */
#ifndef SIMCC_STATES_STATES_H
#define SIMCC_STATES_STATES_H

#include "compiler/state/state_form.h"

/* False after reporting what has no such text. */
bool states_print(Compilation *compilation, Text *text, const StateForm *form);

#endif
