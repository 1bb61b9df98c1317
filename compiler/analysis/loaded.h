/* Libraries that only some commands need. Linking them would add to the start-up time of every run. */
#ifndef SIMCC_ANALYSIS_LOADED_H
#define SIMCC_ANALYSIS_LOADED_H

#include "compiler/base/arena.h"

typedef struct {
    const char *file, *package; /* the latter for the message */
} SharedLibrary;

typedef void AnyFunction(void);

/* The library stays loaded. Each returns NULL after printing what to install. */
void *loaded_object(SharedLibrary library, const char *name);
AnyFunction *loaded_function(SharedLibrary library, const char *name);

#endif
