/* What commands with many runs share: how many go at once, and a progress bar. */
#ifndef SIMCC_ANALYSIS_BATCH_H
#define SIMCC_ANALYSIS_BATCH_H

#include <stdbool.h>
#include <stdint.h>

/* The value of --jobs, or the number of cores if `text` is NULL. False after printing why not. */
bool batch_read_jobs(const char *text, int32_t *jobs);
/* Seconds since some fixed moment. */
double batch_clock(void);

/* On standard error, and only if that is a terminal. */
void batch_show_progress(int64_t done, int64_t total, int64_t failed);
void batch_hide_progress(void);

#endif
