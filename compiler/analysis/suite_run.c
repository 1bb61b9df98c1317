/* Runs the cases in child processes, so that a crash or a hang costs one case, and judges them. */
#include "compiler/analysis/batch.h"
#include "compiler/analysis/suite.h"
#include "runtime/io/excerpt.h"
#include "runtime/program/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* What a case leaves behind, such as the keeper of its temporary folder, ends within moments of it. */
#define SECONDS_FOR_ORPHANS 1.0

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

static sigset_t end_of_child(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    return signals;
}

static void mask_end_of_child(int how) {
    sigset_t signals = end_of_child();
    sigprocmask(how, &signals, NULL);
}

/* As waitpid for any child, but 0 after a short while or at an interruption. */
static pid_t wait_briefly(int *status) {
    sigset_t signals = end_of_child();
    pid_t process = waitpid(-1, status, WNOHANG);
    if (process == 0) sigtimedwait(&signals, NULL, &(struct timespec){.tv_nsec = 100000000});
    return process;
}

_Noreturn static void be_the_case(const Pool *pool, Slot *slot) {
    mask_end_of_child(SIG_UNBLOCK);
    sim_signals_resume();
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

/* NULL if no case has ended just now. One that ends after an interruption may have died of it, and does not count. */
static const SuiteCase *finish_one(Arena *arena, const Pool *pool) {
    int status = 0;
    pid_t process = wait_briefly(&status);
    FOR_EACH (i, process > 0 ? pool->slot_count : 0) {
        Slot *slot = &pool->slots[i];
        if (slot->process != process) continue;
        slot->process = 0;
        if (sim_is_interrupted()) return NULL;
        if (!slot->verdict.is_finished) explain_early_end(arena, pool, &slot->verdict, status);
        slot->running->has_ended = true;
        slot->running->seconds = batch_clock() - slot->start;
        slot->running->verdict = slot->verdict;
        judge(slot->running);
        return slot->running;
    }
    return NULL;
}

static bool run_cases(Arena *arena, const Pool *pool, SuiteCases cases) {
    for (int32_t started = 0, done = 0, failed = 0; done < cases.count && !sim_is_interrupted();) {
        for (; started < cases.count && started - done < pool->slot_count; started++)
            if (!start(pool, &cases.items[started])) return false;
        const SuiteCase *finished = finish_one(arena, pool);
        if (!finished) continue;
        failed += !finished->has_passed;
        batch_show_progress(++done, cases.count, failed);
    }
    return true;
}

static void end_children(const Pool *pool) {
    FOR_EACH (i, pool->slot_count)
        if (pool->slots[i].process != 0) kill(pool->slots[i].process, SIGKILL);
    for (double end = batch_clock() + SECONDS_FOR_ORPHANS; wait_briefly(NULL) >= 0 && batch_clock() < end;) continue;
}

static void keep_ended(SuiteCases *cases) {
    int32_t count = 0;
    FOR_EACH (i, cases->count)
        if (cases->items[i].has_ended) cases->items[count++] = cases->items[i];
    if (count < cases->count) sim_print_message(SIM_NOTE, "interrupted after %d of %d cases", count, cases->count);
    cases->count = count;
}

bool suite_run(Arena *arena, SuiteCases *cases, int32_t jobs, double timeout, CaseWork *work, void *context) {
    size_t size = sizeof(Slot) * (size_t)jobs;
    Pool pool = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), jobs, timeout, work,
                 context};
    if (pool.slots == MAP_FAILED) return sim_refuse("cannot share memory: %s", strerror(errno));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    mask_end_of_child(SIG_BLOCK);
    sim_signals_defer();
    bool has_run = run_cases(arena, &pool, *cases);
    end_children(&pool);
    sim_signals_resume();
    mask_end_of_child(SIG_UNBLOCK);
    batch_hide_progress();
    munmap(pool.slots, size);
    if (has_run) keep_ended(cases);
    return has_run;
}
