/* What the tests of faults share. */
#ifndef SIMCC_TESTS_FAULTS_H
#define SIMCC_TESTS_FAULTS_H

#include "tests/unit/test.h"

#define TANK "$ROOT/models/examples/Tank.mo"
/* Begins a command line that may say `await CONDITION`, which waits for a minute at most. */
#define PATIENTLY "await() { n=0; until eval \"$1\" || [ $n -ge 3000 ]; do n=$((n + 1)); sleep 0.02; done; }; "

#endif
