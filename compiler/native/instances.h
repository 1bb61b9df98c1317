/* What the users of an instance inside this process share. */
#ifndef SIMCC_NATIVE_INSTANCES_H
#define SIMCC_NATIVE_INSTANCES_H

#include "compiler/native/native.h"
#include "runtime/core/simulation.h"

void instance_free_with(Arena *arena, SimInstance *s);
/* Sets the hooks so that the instance moves to better code between its steps. */
void instance_follow_code(SimInstance *s, Native *native);
/* A `log` hook for trial runs, whose messages would be many, and about values that are not the result. */
void instance_ignore_text(void *context, SimLogKind kind, const char *text);
/* Makes that the only hook. */
void instance_silence(SimInstance *s);

#endif
