/* Jobs and progress. */
#include "compiler/analysis/batch.h"

#include "runtime/io/options.h"

#include <inttypes.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

enum { MOST_JOBS = 1024, BAR_WIDTH = 30 };

bool batch_read_jobs(const char *text, int32_t *jobs) {
    cpu_set_t cores;
    int64_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    if (text && !sim_read_integer("--jobs", text, 1, MOST_JOBS, &count)) return false;
    *jobs = (int32_t)count;
    return true;
}

double batch_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void batch_show_progress(int64_t done, int64_t total, int64_t failed) {
    if (!isatty(STDERR_FILENO)) return;
    char bar[BAR_WIDTH + 1] = "";
    for (int64_t i = 0; i < BAR_WIDTH; i++) bar[i] = i * total < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %" PRId64 " of %" PRId64 ", %" PRId64 " failed\033[K", bar, done, total, failed);
}

void batch_hide_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}
