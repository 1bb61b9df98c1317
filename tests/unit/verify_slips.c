/* A wrong simplification is played by running one model and verifying the result against a slightly different one. */
#include "tests/unit/test.h"

#include "compiler/cli/driver.h"
#include "compiler/verify/verify.h"

#include <string.h>

static const char MODEL[] = "model M\n"
                            "  function f input Real u; output Real y; algorithm y := u; y := y*y + 1; end f;\n"
                            "  parameter Real k = 2, twice = 2*k;\n"
                            "  Real x(start = 1, fixed = true), ball(start = 0.3, fixed = true);\n"
                            "  Real a, b, c[2], d, e, area, rate;\n"
                            "  discrete Real held(start = 0, fixed = true);\n"
                            "  Integer count(start = 0, fixed = true);\n"
                            "  Boolean late;\n"
                            "equation\n"
                            "  der(x) = -k*x;\n"
                            "  a + exp(a) = x + 1000;\n"
                            "  b = if x > 0.5 then 3*x else f(x);\n"
                            "  c = {x, 5*a};\n"
                            "  d = der(x^3);\n"
                            "  late = time >= 0.25;\n"
                            "  der(ball) = -1;\n"
                            "  area = sin(6*time);\n"
                            "  der(area) = rate;\n"
                            "  when ball < 0 then reinit(ball, 0.35 + pre(ball)); end when;\n"
                            "  when sample(0.1, 0.2) then held = 7*x; count = pre(count) + 1; end when;\n"
                            "algorithm\n"
                            "  e := 0;\n"
                            "  for i in 1:2 loop e := e + c[i]/8; end for;\n"
                            "end M;\n";

static void start_driver(Driver *driver, const char **path) {
    Compilation *compilation = compilation_create();
    REQUIRE(compilation);
    *driver = (Driver){.compilation = compilation,
                       .arena = compilation->arena,
                       .pool = {&compilation->escape, NULL},
                       .words = {path, 1}};
}

static void end_driver(Driver *driver) {
    compilation_destroy(driver->compilation);
    sim_pool_release(&driver->pool);
}

typedef struct {
    Verifier *verifier;
    double *v;
    size_t size;
    int32_t scaled_place; /* 0 for none */
} Observer;

static bool observe(void *context, SimRowKind kind, const double *v) {
    const Observer *observer = context;
    memcpy(observer->v, v, observer->size);
    observer->v[observer->scaled_place] *= 1.01;
    verify_row(observer->verifier, kind, observer->v);
    return true;
}

/* The line at which the result of MODEL fails against MODEL with a replacement, or 0 if it passes.
 * The variable `scaled`, which may be NULL, is made 1 % too large. */
static int32_t failing_line(Sandbox *sandbox, const char *old, const char *new, const char *scaled) {
    const char *paths[] = {"Run.mo", "Written.mo"};
    const char *at = strstr(MODEL, old);
    REQUIRE(at);
    write_file(paths[0], MODEL);
    write_file(paths[1], arena_printf(sandbox->arena, "%.*s%s%s", (int)(at - MODEL), MODEL, new, at + strlen(old)));
    Driver run, written;
    start_driver(&run, &paths[0]);
    start_driver(&written, &paths[1]);
    REQUIRE(driver_compile(&run) && driver_flatten(&written));
    SimInstance *s = driver_instance(&run);
    SimVariable variable = {0};
    REQUIRE(!scaled || sim_find_variable(run.model, scaled, &variable));
    size_t size = (size_t)run.model->summary.value_count * sizeof(double);
    Observer observer = {verify_create(written.compilation, written.flat, s, true),
                         arena_allocate(sandbox->arena, size), size, abs(variable.value)};
    REQUIRE(sim_initialize(s) && sim_run(s, (SimRows){.context = &observer, .write = observe}));
    bool has_failed = verify_report(observer.verifier) == SIM_FAILED;
    int32_t line =
        has_failed ? source_locate(written.compilation, LAST(written.compilation->diagnostics)->span).line : 0;
    end_driver(&written);
    end_driver(&run);
    return line;
}

TEST(a_right_result_passes) {
    CU_ASSERT_EQUAL(failing_line(sandbox, "", "", NULL), 0);
}

TEST(each_kind_of_slip_is_found_at_its_line) {
    static const struct {
        const char *old, *new;
        int32_t line;
    } slips[] = {{"y*y + 1", "y*y + 1.01", 12},
                 {"2*k", "2.01*k", 3},
                 {"-k*x", "-k*x*1.01", 10},
                 {"1000", "1010", 11},
                 {"x > 0.5", "x > 0.51", 12},
                 {"5*a", "5.05*a", 13},
                 {"x^3", "x^3.1", 14},
                 {"0.25", "0.26", 15},
                 {"0.35", "0.36", 19},
                 {"7*x", "7.1*x", 20},
                 {"+ 1; end when", "+ 2; end when", 20},
                 {"/8", "/8.1", 23}};
    FOR_EACH (i, COUNT_OF(slips)) {
        int32_t line = failing_line(sandbox, slips[i].old, slips[i].new, NULL);
        CHECK(line == slips[i].line, "%s gives line %d, not %d", slips[i].new, line, slips[i].line);
    }
}

/* der(area) = rate still holds, since the two share a place. */
TEST(a_wrong_derivative_from_index_reduction_is_found) {
    CU_ASSERT_EQUAL(failing_line(sandbox, "", "", "der(area)"), 17);
}
