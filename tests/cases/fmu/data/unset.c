/* Starts a model whose parameter k has no value, first without one and then with it. */
#include "runtime/fmi/simcc_model.h"

#include <stdio.h>

int main(void) {
    SimccModel *model = simcc_create();
    if (simcc_start(model, 0) != 0) (void)fprintf(stderr, "%s\n", simcc_error(model));
    int status = simcc_set(model, simcc_find(model, "k"), 2) || simcc_start(model, 0);
    simcc_free(model);
    return status;
}
