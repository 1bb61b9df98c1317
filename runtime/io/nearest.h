/* Suggestions for a mistyped name. Start with `SimNearest nearest = {.wanted = name};` and offer every candidate. */
#ifndef SIMCC_IO_NEAREST_H
#define SIMCC_IO_NEAREST_H

#include <stdint.h>

enum { SIM_NEAREST_COUNT = 3, SIM_NEAREST_NAME_SIZE = 160 };

typedef struct {
    const char *wanted;
    int32_t count, distance;
    char names[SIM_NEAREST_COUNT][SIM_NEAREST_NAME_SIZE]; /* copies of the first that are equally near */
    char hint[SIM_NEAREST_COUNT * (SIM_NEAREST_NAME_SIZE + 8) + 32];
} SimNearest;

void sim_nearest_offer(SimNearest *nearest, const char *candidate);
/* "did you mean 'a', 'b' or 'c'?", kept in `nearest`; NULL if no candidate was near. */
const char *sim_nearest_hint(SimNearest *nearest);

#endif
