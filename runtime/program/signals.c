#include "runtime/program/signals.h"
#include "runtime/status.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* For recursion down to the stated depth limits. Linux leaves at least 128 MiB free below the stack. */
#define STACK_SIZE ((rlim_t)120 << 20)

/* For a model's function that never returns. */
enum { SECONDS_OF_GRACE = 3 };

typedef struct {
    void (*function)(void *context);
    void *context;
} LastAct;

/* A handler can reach nothing but a global. */
static volatile sig_atomic_t deferred_signal;
static volatile LastAct salvage, cleanup;

static void perform(volatile LastAct *act) {
    void (*function)(void *context) = act->function;
    act->function = NULL; /* once only, even if it crashes */
    if (function) function(act->context);
}

static void give_up(int number) {
    if (!deferred_signal) deferred_signal = number;
    perform(&salvage);
    perform(&cleanup);
    sim_signals_end();
}

static void report_crash(int number) {
    (void)number;
    static const char message[] = "error: internal error; this is a bug in simcc, or in the model's external C code\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    /* The crash may have left a stream or the heap locked. */
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS_OF_GRACE);
    perform(&salvage);
    perform(&cleanup);
    _exit(SIM_INTERNAL_ERROR);
}

/* A sanitizer's handler says more, and stays. */
static void catch_crashes(SimCrashStack *stack) {
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction action = {.sa_flags = SA_ONSTACK | SA_NODEFER}, old;
    action.sa_handler = report_crash;
    if (sigaction(SIGSEGV, NULL, &old) != 0 || old.sa_handler != SIG_DFL) return;
    sigaltstack(&(stack_t){.ss_sp = stack->bytes, .ss_size = sizeof stack->bytes}, NULL);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaction(numbers[i], &action, NULL);
}

static void defer(int number) {
    if (deferred_signal) return;
    deferred_signal = number;
    struct sigaction action = {0};
    action.sa_handler = give_up;
    sigaction(SIGALRM, &action, NULL);
    alarm(SECONDS_OF_GRACE);
}

/* Under nohup, SIGHUP stays ignored. */
static void handle_interruptions(void (*handler)(int)) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action = {.sa_flags = SA_RESTART}, old;
        action.sa_handler = handler;
        if (sigaction(numbers[i], NULL, &old) == 0 && (old.sa_handler != SIG_IGN || numbers[i] != SIGHUP))
            sigaction(numbers[i], &action, NULL);
    }
}

static void enlarge_stack(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= STACK_SIZE) return;
    limit.rlim_cur = limit.rlim_max < STACK_SIZE ? limit.rlim_max : STACK_SIZE;
    setrlimit(RLIMIT_STACK, &limit);
}

void sim_process_begin(SimCrashStack *stack) {
    catch_crashes(stack);
    enlarge_stack();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if the parent left it ignored, no child's status could be had */
}

void sim_signals_set_salvage(void (*function)(void *context), void *context) {
    salvage.context = context;
    salvage.function = function;
}

void sim_signals_set_cleanup(void (*function)(void *context), void *context) {
    cleanup.context = context;
    cleanup.function = function;
    sim_signals_resume();
}

void sim_signals_defer(void) {
    handle_interruptions(defer);
}

void sim_signals_resume(void) {
    salvage.function = NULL;
    if (deferred_signal)
        alarm(0);
    else
        handle_interruptions(cleanup.function ? give_up : SIG_DFL);
}

bool sim_is_interrupted(void) {
    return deferred_signal != 0;
}

void sim_signals_end(void) {
    if (!deferred_signal) return;
    signal(deferred_signal, SIG_DFL);
    raise(deferred_signal);
}
