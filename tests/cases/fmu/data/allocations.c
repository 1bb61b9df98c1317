/* Counts allocations while two instances take fixed steps. Linked with --wrap for the three functions. */
#include "runtime/fmi/simcc_model.h"

#include <stdio.h>

static int allocations;

#define COUNTED(name, parameters, arguments)                                                                           \
    void *__real_##name parameters, *__wrap_##name parameters;                                                         \
    void *__wrap_##name parameters {                                                                                   \
        allocations++;                                                                                                 \
        return __real_##name arguments;                                                                                \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))

int main(void) {
    SimccModel *models[] = {simcc_create(), simcc_create()};
    int inflow = simcc_find(models[0], "inflow"), level = simcc_find(models[0], "h"), failures = 0;
    for (int k = 0; k < 2; k++) failures += simcc_set_solver(models[k], "euler", 1, 0) + simcc_start(models[k], 0);
    int before = allocations;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 2; k++) failures += simcc_set(models[k], inflow, k * i) + simcc_step(models[k], 1);
    printf("time,before,during,failures,first,second\n3,%d,%d,%d,%.17g,%.17g\n", before, allocations - before, failures,
           simcc_get(models[0], level), simcc_get(models[1], level));
    if (simcc_set(models[0], simcc_find(models[0], "A"), 1) != 0) (void)fprintf(stderr, "%s\n", simcc_error(models[0]));
    for (int k = 0; k < 2; k++) simcc_free(models[k]);
    return 0;
}
