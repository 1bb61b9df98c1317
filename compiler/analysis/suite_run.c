/* Runs the cases in child processes, so that a crash or a hang costs one case, and judges them. */
#include "compiler/analysis/batch.h"
#include "compiler/analysis/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t process; /* 0 while the slot is free */
    SuiteCase *running;
    double start;
    Verdict verdict;
} Slot;

typedef struct {
    Slot *slots; /* shared with the children */
    int32_t slot_count;
    double timeout;
    CaseWork *work;
    void *context;
} Pool;

_Noreturn static void be_the_case(const Pool *pool, Slot *slot) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) dup2(nowhere, stream);
    int64_t microseconds = (int64_t)ceil(1e6 * fmin(pool->timeout, 1e9));
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {microseconds / 1000000, microseconds % 1000000}}, NULL);
    pool->work(pool->context, slot->running->name, &slot->verdict);
    slot->verdict.is_finished = true;
    _exit(0);
}

static bool start(const Pool *pool, SuiteCase *next) {
    Slot *slot = pool->slots;
    while (slot->process != 0) slot++;
    *slot = (Slot){.running = next, .start = batch_clock()};
    pid_t process = fork();
    if (process == 0) be_the_case(pool, slot);
    if (process < 0) return sim_refuse("cannot start a process: %s", strerror(errno));
    slot->process = process;
    return true;
}

static void explain_early_end(Arena *arena, const Pool *pool, Verdict *verdict, int status) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        verdict_fail(verdict, SIM_INTERNAL_ERROR, "time-out", arena_printf(arena, "not done in %g s", pool->timeout));
    else
        verdict_fail(verdict, SIM_INTERNAL_ERROR, "crash",
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                         : arena_printf(arena, "ended with status %d", WEXITSTATUS(status)));
}

/* A case that must be refused passes on an error in the model or a failed run, but never on a lack or fault of ours. */
static void judge(SuiteCase *finished) {
    SimStatus status = finished->verdict.status;
    finished->has_passed =
        finished->should_pass ? status == SIM_DONE : status == SIM_WRONG_MODEL || status == SIM_FAILED;
    if (!finished->should_pass && status == SIM_DONE)
        verdict_fail(&finished->verdict, status, "not-refused", "it ran, though it has shouldPass = false");
}

static const SuiteCase *finish_one(Arena *arena, const Pool *pool) {
    for (;;) {
        int status = 0;
        pid_t process = wait(&status);
        if (process < 0 && errno != EINTR) return NULL;
        FOR_EACH (i, pool->slot_count) {
            Slot *slot = &pool->slots[i];
            if (slot->process != process) continue;
            slot->process = 0;
            if (!slot->verdict.is_finished) explain_early_end(arena, pool, &slot->verdict, status);
            slot->running->seconds = batch_clock() - slot->start;
            slot->running->verdict = slot->verdict;
            judge(slot->running);
            return slot->running;
        }
    }
}

bool suite_run(Arena *arena, SuiteCases cases, int32_t jobs, double timeout, CaseWork *work, void *context) {
    size_t size = sizeof(Slot) * (size_t)jobs;
    Pool pool = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), jobs, timeout, work,
                 context};
    if (pool.slots == MAP_FAILED) return sim_refuse("cannot share memory: %s", strerror(errno));
    signal(SIGCHLD, SIG_DFL);
    int32_t started = 0, done = 0, failed = 0;
    while (done < cases.count) {
        if (started < cases.count && started - done < jobs) {
            if (!start(&pool, &cases.items[started++])) break;
            continue;
        }
        const SuiteCase *finished = finish_one(arena, &pool);
        if (!finished && !sim_refuse("lost a process: %s", strerror(errno))) break;
        failed += finished && !finished->has_passed;
        batch_show_progress(++done, cases.count, failed);
    }
    batch_hide_progress();
    munmap(pool.slots, size);
    return done == cases.count;
}
