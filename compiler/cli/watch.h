/* --watch: a command again whenever one of its files changes. */
#ifndef SIMCC_CLI_WATCH_H
#define SIMCC_CLI_WATCH_H

#include "compiler/cli/driver.h"

/* Returns in a new process for each round, and that one does the work; false in the watcher, once it is interrupted.
 * Nothing that a broken model does can thus end the watch. `channel` is for `watch_announce`. */
bool watch_begin(Driver *driver, int *channel);
/* Tells the watcher which sources this round has read. */
void watch_announce(const Driver *driver, int channel);

#endif
