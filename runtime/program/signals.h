/* Signals: a closed pipe is an error of the write, and Ctrl-C lets a run finish its files. */
#ifndef SIMCC_PROGRAM_SIGNALS_H
#define SIMCC_PROGRAM_SIGNALS_H

#include <stdbool.h>

/* The first act of main: makes room on the stack, and lets a write to a closed pipe or past the limit on file size
 * fail instead of ending the process. */
void sim_process_begin(void);
/* Between these two, SIGINT, SIGTERM and SIGHUP only set the flag. Code that does not look is ended after a while. */
void sim_signals_defer(void);
void sim_signals_resume(void);
/* Until sim_signals_resume, the signal handler that ends such code calls this first. */
void sim_signals_set_salvage(void (*salvage)(void *context), void *context);
bool sim_is_interrupted(void);
/* The last act of main: ends the process by the signal that was deferred, if any, so that a shell's loop stops too. */
void sim_signals_end(void);

#endif
