/* simcc test: what passes, what fails, and why. */
#include "tests/unit/test.h"

#define EXPERIMENT "annotation(experiment(StopTime = 1));"
#define REFUSED "annotation(experiment(StopTime = 1), __ModelicaAssociation(TestCase(shouldPass = false)));"

TEST(each_kind_of_failure_is_isolated_and_named) {
    CHECK_STATUS(shell(sandbox, "mkdir P"), 0);
    write_file("P/Broken.mo", "within P; model Broken Real x = ; " REFUSED " end Broken;");
    write_file("P/package.mo",
               "package P\n"
               "  model Helper Real x; end Helper;\n"
               "  model Good Real x = time; " EXPERIMENT " end Good;\n"
               "  model Typo Real x = tmie; " EXPERIMENT " end Typo;\n"
               "  model Asserts equation assert(time < 0.5, \"a <late> failure\"); " REFUSED " end Asserts;\n"
               "  model Legal Real x = time; " REFUSED " end Legal;\n"
               "  impure function crash input Real t; output Real y;\n"
               "    external \"C\" y = die(t) annotation(Include = \"int raise(int); "
               "double die(double t) { return t + raise(9); }\"); end crash;\n"
               "  model Crashes Real x; initial equation x = crash(time); equation der(x) = 0; " REFUSED
               " end Crashes;\n"
               "end P;\n");
    Outcome outcome = shell(sandbox, "simcc test P -o out.json -o out.xml");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome.output, "3 passed, 3 failed");
    CHECK_CONTAINS(outcome.output, "1 failed in flatten: unknown-name\n  P.Typo");
    CHECK_CONTAINS(outcome.output, "not-refused\n  P.Legal");
    CHECK_CONTAINS(outcome.output, "crash\n  P.Crashes");
    CHECK_CONTAINS(read_file(sandbox, "out.xml"), "tests=\"6\" failures=\"3\"");
    Results json = results_from_json(sandbox->arena, shell(sandbox, "cat out.json").output);
    CHECK_NEAR(results_final(&json, "passed"), 3, 0);
    CHECK_NEAR(results_final(&json, "cases.count"), 6, 0);
    CHECK_STATUS(shell(sandbox, "simcc test P --only '*Good,*Asserts'"), 0);
}

TEST(a_case_that_never_ends_times_out) {
    write_file("Slow.mo", "model Slow Real x(start = 1, fixed = true); equation der(x) = cos(1e9*time); "
                          "annotation(experiment(StopTime = 1e6)); end Slow;");
    Outcome outcome = shell(sandbox, "simcc test Slow.mo --solver euler --step 1e-6 --timeout 100ms --engine tcc");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome.output, "time-out");
}

static void check_reference(Sandbox *sandbox, const char *reference, int status, const char *text) {
    write_file("M.csv", reference);
    Outcome outcome = shell(sandbox, "simcc test M.mo --reference .");
    CHECK_STATUS(outcome, status);
    CHECK_CONTAINS(outcome.output, text);
}

/* The tube is 0.002 wide and high to each side, so a ramp of slope 1 may be off by 0.004. */
TEST(results_must_stay_inside_the_tube) {
    write_file("M.mo",
               "model M Real step = if time < 0.5 then 0 else 1; protected Real ramp = time; " EXPERIMENT " end M;");
    check_reference(sandbox, "time,ramp\n0,0\n0.1,0.1039\n0.9,0.9039\n1,1\n", 0, "1 of the 1 cases");
    check_reference(sandbox, "time,ramp\n0,0\n0.1,0.1041\n0.9,0.9041\n1,1\n", 3, "outside-tube");
    check_reference(sandbox, "time,step\n0,0\n0.5019,0\n0.5019,1\n1,1\n", 0, "1 passed");
    check_reference(sandbox, "time,step\n0,0\n0.5021,0\n0.5021,1\n1,1\n", 3, "outside-tube");
    check_reference(sandbox, "time,other\n0,0\n1,1\n", 3, "missing-signal");
    check_reference(sandbox, "time,ramp\n0,0\n2,2\n", 3, "ends-early");
    check_reference(sandbox, "\"time\"\n0\n1\n", 0, "1 passed");
}

TEST(a_reference_is_read_as_any_data_file) {
    write_file("M.mo",
               "model M parameter Real v(unit = \"m/s\") = 2; Real x(unit = \"m\") = v*time; " EXPERIMENT " end M;");
    check_reference(sandbox, "time [ms];X [cm]\n0;0\n1000;200\n", 0, "1 of the 1 cases");
    check_reference(sandbox, "time,x\ns,cm\n0,0\n1,2\n", 3, "outside-tube");
    check_reference(sandbox, "time,x\n0,0\n0.5,1\n0.5,1O\n0.5,1\n1,2\n", 3,
                    "M.csv:4:1: error: in column 'x', '1O' is not a number");
    check_reference(sandbox, "time,x\n0,0\n1,2\n0.5,1\n", 3, "the time goes back");
    check_reference(sandbox, "time,x\n0,NaN\n1,2\n", 3, "the reference has no value of x at time 0");
}

TEST(the_reference_may_tighten_the_tolerance) {
    write_file("M.mo", "model M Real x(start = 1, fixed = true), y(start = 0, fixed = true), r = x^2 + y^2; equation "
                       "der(x) = y; der(y) = -x; annotation(experiment(StopTime = 300, Tolerance = 0.01)); end M;");
    check_reference(sandbox, "time,r\n0,1\n300,1\n", 3, "outside-tube");
    write_file("creation.txt", "StopTime=300\nTolerance=1e-08 // from the model\n");
    check_reference(sandbox, "time,r\n0,1\n300,1\n", 0, "1 passed");
}
