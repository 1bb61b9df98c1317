/* One case: a model whose comments say what to run and what to expect. The format is in docs/testing.md. */
#ifndef SIMCC_TESTS_CASE_H
#define SIMCC_TESTS_CASE_H

#include "tests/support/sandbox.h"

/* `path` is an absolute file name. Prints each expectation that is not met. */
bool case_run(Sandbox *sandbox, const void *path);

#endif
