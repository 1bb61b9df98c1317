/* Inputs that follow columns of tables: linear between rows, and held before the first and after the last. */
#ifndef SIMCC_PROGRAM_FEED_H
#define SIMCC_PROGRAM_FEED_H

#include "runtime/program/setup.h"

/* `feed` may be NULL. */
bool sim_feed_has(const SimFeed *feed, SimReference input);
/* It keeps no state, so all instances can share it. */
SimInputSource sim_feed_source(SimFeed *feed);

#endif
