/* How a command ends. The numbers are the exit statuses of simcc and of built executables. */
#ifndef SIMCC_RUNTIME_STATUS_H
#define SIMCC_RUNTIME_STATUS_H

typedef enum {
    SIM_DONE = 0,
    SIM_WRONG_MODEL = 1,
    SIM_WRONG_USAGE = 2, /* also a file that cannot be read, understood or written */
    SIM_FAILED = 3,
    SIM_UNSUPPORTED = 4,
    SIM_INTERNAL_ERROR = 70
} SimStatus;

#endif
