/* `run --verify`: the equations as the modeller wrote them, evaluated along a result. It shares nothing with lowering,
 * sorting or the generated equations, so a wrong simplification shows as a residual. */
#ifndef SIMCC_VERIFY_VERIFY_H
#define SIMCC_VERIFY_VERIFY_H

#include "compiler/flat/flat.h"
#include "runtime/core/simulation.h"

typedef struct Verifier Verifier;

/* `model` is the one that was lowered. `checks_initial` is false where the user has replaced the initial state. */
Verifier *verify_create(Compilation *compilation, const FlatModel *model, SimInstance *instance, bool checks_initial);
/* For each row of the run, in order. */
void verify_row(Verifier *verifier, SimRowKind kind, const double *v);
/* Reports the worst residual: as a note, or as an error if the tolerance does not explain it. */
SimStatus verify_report(Verifier *verifier);

#endif
