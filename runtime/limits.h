/* Limits that hold both at compile time and during a run; see docs/limits.md. */
#ifndef SIMCC_RUNTIME_LIMITS_H
#define SIMCC_RUNTIME_LIMITS_H

enum { SIM_LONGEST_STRING = 1 << 24 }; /* bytes; ends a string that doubles in a loop */

#endif
