/* A process per test, as many at a time as there are cores. */
#include "tests/support/parallel.h"

#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORKERS = 64, SECONDS_PER_TEST = 600 };

typedef struct {
    pid_t process;
    const Job *job;
} Worker;

static int32_t worker_limit(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) err(EXIT_FAILURE, "sched_getaffinity");
    return CPU_COUNT(&cores) < MOST_WORKERS ? CPU_COUNT(&cores) : MOST_WORKERS;
}

static Worker start(const Job *job, bool (*body)(Sandbox *, const void *)) {
    fflush(stdout);
    pid_t process = fork();
    if (process < 0) err(EXIT_FAILURE, "fork");
    if (process == 0) {
        alarm(SECONDS_PER_TEST);
        exit(sandbox_enter(body, job->context) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return (Worker){process, job};
}

/* Waits for one worker, takes it off the list, and says whether its test passed. */
static bool finish_one(Worker *workers, int32_t *busy) {
    int status = 0;
    pid_t process = wait(&status);
    FOR_EACH (i, *busy) {
        if (workers[i].process != process) continue;
        if (WIFSIGNALED(status)) printf("FAILED %s: %s\n", workers[i].job->name, strsignal(WTERMSIG(status)));
        if (WIFEXITED(status) && status != 0) printf("FAILED %s\n", workers[i].job->name);
        workers[i] = workers[--*busy];
        return status == 0;
    }
    err(EXIT_FAILURE, "wait");
}

int run_jobs(const Job *jobs, int32_t count, bool (*body)(Sandbox *, const void *)) {
    Worker workers[MOST_WORKERS];
    int32_t limit = worker_limit(), busy = 0, started = 0, passed = 0;
    while (started < count || busy > 0) {
        if (started < count && busy < limit)
            workers[busy++] = start(&jobs[started++], body);
        else
            passed += finish_one(workers, &busy);
    }
    printf("%d passed, %d failed\n", passed, count - passed);
    return count > 0 && passed == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
