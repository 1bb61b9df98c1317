/* What a test works in: an arena, a private folder that is removed afterwards, and a shell that finds simcc. */
#ifndef SIMCC_TESTS_SANDBOX_H
#define SIMCC_TESTS_SANDBOX_H

#include "compiler/base/arena.h"

typedef struct {
    Arena *arena;
    const char *folder; /* the working directory, HOME and the cache */
    const char *root;   /* of the repository; $ROOT in commands */
    jmp_buf out_of_memory;
} Sandbox;

typedef struct {
    int status; /* 128 plus the signal if there was one; 124 after a time-out */
    const char *output, *errors;
} Outcome;

/* Runs `body` in a new sandbox. It changes the environment and the working directory, so each test has its own
 * process. The program under test is $SIMCC, or else build/simcc. */
bool sandbox_enter(bool (*body)(Sandbox *, const void *), const void *context);

/* Runs a command line with sh, in the sandbox's folder. */
Outcome shell(Sandbox *sandbox, const char *format, ...) PRINTF_LIKE(2, 3);
void write_file(const char *path, const char *text);
/* NULL if it cannot be read. */
char *read_file(Sandbox *sandbox, const char *path);

#endif
