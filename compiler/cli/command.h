/* Commands: each has a file of its own, and a line in commands.c. */
#ifndef SIMCC_CLI_COMMAND_H
#define SIMCC_CLI_COMMAND_H

#include "compiler/cli/driver.h"

/* The shared options that a command takes, besides --help and --stats. */
enum {
    TAKES_MODEL = 1,      /* -L, --units, --units-libs, --pedantic, --watch */
    TAKES_PARAMETERS = 2, /* -p */
    TAKES_SETTINGS = 4,   /* --stop, --solver and the like */
    TAKES_DATA = 8,       /* --input, --init */
    TAKES_RESULTS = 16,   /* --vars, -o */
    TAKES_ENGINE = 32,
    TAKES_SIMULATION = TAKES_MODEL | TAKES_PARAMETERS | TAKES_SETTINGS | TAKES_DATA | TAKES_ENGINE
};

typedef struct {
    const char *name, *synopsis, *summary; /* "sweep", "MODEL --vary NAME=VALUES", "many runs of one compiled model" */
    int32_t shared_options;
    const SimOption *options; /* its own, or NULL */
    size_t options_size;      /* of the struct that they fill */
    /* Standard output is flushed and checked afterwards. */
    SimStatus (*run)(Driver *driver, const void *options);
} Command;

/* In the order of --help; ends with NULL. */
extern const Command *const commands[];

#endif
