/* Runs tests in processes of their own, one per core, so that a crash costs one test. */
#ifndef SIMCC_TESTS_PARALLEL_H
#define SIMCC_TESTS_PARALLEL_H

#include "tests/support/sandbox.h"

typedef struct {
    const char *name;
    const void *context;
} Job;

/* Prints `N passed, N failed` and returns the exit status. Having no job at all is a failure. */
int run_jobs(const Job *jobs, int32_t count, bool (*body)(Sandbox *, const void *));

#endif
