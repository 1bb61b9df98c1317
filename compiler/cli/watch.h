/* --watch: a command again whenever one of its files changes. */
#ifndef SIMCC_CLI_WATCH_H
#define SIMCC_CLI_WATCH_H

#include "compiler/cli/driver.h"

/* Returns in a new process for each round, and that one does the work; false in the watcher, once it is interrupted.
 * Nothing that a broken model does can thus end the watch. */
bool watch_begin(Driver *driver, const char *const *arguments);
/* Tells the watcher, if there is one and it has not been told, which sources this round has read. */
void watch_announce(Driver *driver);

#endif
