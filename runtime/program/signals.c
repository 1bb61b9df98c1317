#include "runtime/program/signals.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* For recursion down to the stated depth limits. Linux leaves at least 128 MiB free below the stack. */
#define STACK_SIZE ((rlim_t)120 << 20)

/* For a model's function that never returns. */
enum { SECONDS_OF_GRACE = 3 };

/* A handler can reach nothing but a global. */
static volatile sig_atomic_t deferred_signal;
static void (*volatile last_resort)(void *context), *volatile last_resort_context;

static void give_up(int number) {
    (void)number;
    if (last_resort) last_resort(last_resort_context);
    sim_signals_end();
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

void sim_process_begin(void) {
    enlarge_stack();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void sim_signals_set_salvage(void (*salvage)(void *context), void *context) {
    last_resort_context = context;
    last_resort = salvage;
}

void sim_signals_defer(void) {
    handle_interruptions(defer);
}

void sim_signals_resume(void) {
    last_resort = NULL;
    if (deferred_signal)
        alarm(0);
    else
        handle_interruptions(SIG_DFL);
}

bool sim_is_interrupted(void) {
    return deferred_signal != 0;
}

void sim_signals_end(void) {
    if (!deferred_signal) return;
    signal(deferred_signal, SIG_DFL);
    raise(deferred_signal);
}
