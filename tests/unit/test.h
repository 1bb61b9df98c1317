/* Unit tests. `TEST(name) { ... }` registers itself, and its body may use `sandbox`. See docs/testing.md. */
#ifndef SIMCC_TESTS_TEST_H
#define SIMCC_TESTS_TEST_H

#include "compiler/base/compilation.h"
#include "tests/support/random.h"
#include "tests/support/results.h"
#include "tests/support/sandbox.h"

#include <CUnit/CUnit.h>

typedef struct {
    const char *file, *name;
    void (*body)(Sandbox *sandbox);
} Test;

/* The linker gathers the pointers into one array. */
#define TEST(name)                                                                                                     \
    static void test_##name(Sandbox *sandbox);                                                                         \
    static const Test entry_##name = {__FILE__, #name, test_##name};                                                   \
    __attribute__((used, section("simcc_tests"))) static const Test *const pointer_##name = &entry_##name;             \
    static void test_##name(Sandbox *sandbox __attribute__((unused)))

/* CUnit assertions that also show the values. Each gives whether it held. */
#define CHECK(condition, ...) check_that(__FILE__, __LINE__, (condition), __VA_ARGS__)
#define CHECK_NEAR(actual, expected, tolerance) check_near(__FILE__, __LINE__, #actual, actual, expected, tolerance)
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected)
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)
#define CHECK_STATUS(outcome, expected) check_status(__FILE__, __LINE__, outcome, expected)
/* Leaves the test if the condition fails, in a way that static analysis can follow. */
#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            CU_FAIL_FATAL(condition);                                                                                  \
            UNREACHABLE();                                                                                             \
        }                                                                                                              \
    } while (0)

/* It ends with the test. */
Compilation *compilation_in(Sandbox *sandbox);

bool check_that(const char *file, int line, bool holds, const char *format, ...) PRINTF_LIKE(4, 5);
bool check_near(const char *file, int line, const char *what, double actual, double expected, double tolerance);
bool check_text(const char *file, int line, const char *actual, const char *expected);
bool check_contains(const char *file, int line, const char *text, const char *part);
bool check_status(const char *file, int line, Outcome outcome, int expected);

#endif
