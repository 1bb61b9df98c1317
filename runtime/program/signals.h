/* Signals: a closed pipe is an error of the write, and Ctrl-C lets a run finish its files. */
#ifndef SIMCC_PROGRAM_SIGNALS_H
#define SIMCC_PROGRAM_SIGNALS_H

#include <stdbool.h>

/* For the handler of a crash, which may be an overflow of the usual stack. It lives in main's frame. */
typedef struct {
    char bytes[1 << 16];
} SimCrashStack;

/* The first act of main: makes room on the stack, turns a crash into status 70, and lets a write to a closed pipe or
 * past the limit on file size fail instead of ending the process. */
void sim_process_begin(SimCrashStack *stack);
/* Between these two, SIGINT, SIGTERM and SIGHUP only set the flag. Code that does not look is ended after a while. */
void sim_signals_defer(void);
void sim_signals_resume(void);
/* Until sim_signals_resume, the handler that ends such code, or that of a crash, calls this first. */
void sim_signals_set_salvage(void (*function)(void *context), void *context);
/* Called if a signal other than SIGKILL ends the process. NULL for none. Not while signals are deferred. */
void sim_signals_set_cleanup(void (*function)(void *context), void *context);
bool sim_is_interrupted(void);
/* The last act of main: ends the process by the signal that was deferred, if any, so that a shell's loop stops too. */
void sim_signals_end(void);

#endif
