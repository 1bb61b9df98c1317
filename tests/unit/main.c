/* Runs the unit tests whose `file:name` contains one of the arguments, or all of them. */
#include "tests/support/parallel.h"
#include "tests/unit/test.h"

#include <err.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

extern const Test *const __start_simcc_tests[], *const __stop_simcc_tests[];

static void destroy(void *compilation) {
    compilation_destroy(compilation);
}

Compilation *compilation_in(Sandbox *sandbox) {
    Compilation *compilation = compilation_create();
    REQUIRE(compilation);
    arena_defer(sandbox->arena, destroy, compilation);
    return compilation;
}

bool check_that(const char *file, int line, bool holds, const char *format, ...) {
    char message[4096] = "";
    va_list arguments;
    va_start(arguments, format);
    if (!holds) vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return CU_assertImplementation(holds, (unsigned)line, message, file, "", CU_FALSE);
}

bool check_near(const char *file, int line, const char *what, double actual, double expected, double tolerance) {
    return check_that(file, line, fabs(actual - expected) <= tolerance, "%s is %.17g, not %.17g within %g", what,
                      actual, expected, tolerance);
}

bool check_text(const char *file, int line, const char *actual, const char *expected) {
    return check_that(file, line, actual && expected && strcmp(actual, expected) == 0, "got \"%s\", not \"%s\"",
                      actual ? actual : "(nothing)", expected ? expected : "(nothing)");
}

bool check_contains(const char *file, int line, const char *text, const char *part) {
    return check_that(file, line, text && strstr(text, part), "no \"%s\" in \"%s\"", part, text ? text : "(nothing)");
}

bool check_status(const char *file, int line, Outcome outcome, int expected) {
    return check_that(file, line, outcome.status == expected, "status %d, not %d\n%s", outcome.status, expected,
                      outcome.errors);
}

/* CUnit passes nothing to a test function, so the one test of this process is kept here. */
static struct {
    const Test *test;
    Sandbox *sandbox;
} current;

static void run_current(void) {
    current.test->body(current.sandbox);
}

static bool run_test(Sandbox *sandbox, const void *context) {
    current.test = context;
    current.sandbox = sandbox;
    if (CU_initialize_registry() != CUE_SUCCESS ||
        !CU_add_test(CU_add_suite(current.test->file, NULL, NULL), current.test->name, run_current))
        errx(EXIT_FAILURE, "%s", CU_get_error_msg());
    CU_run_all_tests();
    enum { MOST_SHOWN = 10 };
    CU_pFailureRecord failure = CU_get_failure_list();
    for (int shown = 0; failure && shown < MOST_SHOWN; failure = failure->pNext, shown++)
        printf("%s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
    if (CU_get_number_of_asserts() == 0) printf("%s: %s asserts nothing\n", current.test->file, current.test->name);
    bool has_passed = CU_get_number_of_asserts() > 0 && CU_get_number_of_failure_records() == 0;
    CU_cleanup_registry();
    current.sandbox = NULL;
    return has_passed;
}

int main(int argc, char **argv) {
    jmp_buf out_of_memory;
    Arena *arena = arena_create(&out_of_memory);
    if (!arena) errx(EXIT_FAILURE, "out of memory");
    if (setjmp(out_of_memory)) errx(EXIT_FAILURE, "out of memory");
    VECTOR(Job) jobs = {0};
    for (const Test *const *test = __start_simcc_tests; test != __stop_simcc_tests; test++) {
        const char *name = arena_printf(arena, "%s:%s", (*test)->file, (*test)->name);
        bool is_selected = argc == 1;
        for (int i = 1; i < argc; i++) is_selected |= strstr(name, argv[i]) != NULL;
        if (is_selected) PUSH(arena, jobs, (Job){name, *test});
    }
    int status = run_jobs(jobs.items, jobs.count, run_test);
    arena_release(arena);
    return status;
}
