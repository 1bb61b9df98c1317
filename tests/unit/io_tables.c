/* Data files as people save them. */
#include "tests/unit/test.h"

#define RUN "simcc run Meter.mo --stop 60 --interval 30 --input data.csv"

static Outcome run_with(Sandbox *sandbox, const char *data) {
    write_file("Meter.mo", "model Meter input Real q(unit = \"m3/s\"); input Real T(unit = \"K\"); end Meter;");
    write_file("data.csv", data);
    return shell(sandbox, RUN);
}

static void check_clean_result(Sandbox *sandbox, Outcome outcome, const char *data) {
    if (!CHECK(outcome.status == 0, "%s\nis refused: %s", data, outcome.errors)) return;
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK_NEAR(results_value(&results, 0, "q"), -0.5, 1e-12);
    CHECK_NEAR(results_value(&results, 1, "q"), 0.375, 1e-12);
    CHECK_NEAR(results_final(&results, "T"), 1273.65, 1e-9);
}

TEST(every_usual_form_gives_the_same_result) {
    static const char *const forms[] = {
        "time,q,T\n0,-0.5,300\n60,1.25,1273.65\n",
        "\xEF\xBB\xBF\"time\",\"q\",\"T\"\r\n\"0\",\"-0.5\",\"300\"\r\n\r\n\"60\",\"1.25\",\"1,273.65\"",
        "time,q,T\r0,-0.5,300\r60,1.25,1273.65\r",
        "sep=;\nZeit;Q;t\n0;-0,5;300;\n;;\n60;1,250;1.273,65;\n",
        "Run 7, pump A\nRate\t10\n\ntime\tq\tT\n0\t−0,5\t300\n60\t1,25\t1 273,65\n",
        "time,q,T\nmin,l/s,degC\n0,-500,20\n1,1250,1000.5\n",
        "time [min], q (l/s), T[°C], remark\n0, -500, 20, cold\n1, 1250, 1000.5, hot\nEnd of log\n",
        "time [min],q [l/s],T [degC]\nmin,-,-\n0,-500,20\n1,1250,1000.5\n",
        "# logger 3\n  t    q     T\n  0   -0.5   300\n# pause\n 60    1.25  1273.65\n",
        "time,q,T,note\n0,-0.5,300,\"two \"\"short\"\"\nlines\"\n60,1.25,1273.65,5\" pipe",
        ",time,q,T\n0,0,-0.5,300\n1,60,1.25,1273.65\n",
        "stamp,q,T\n2024-02-29 23:59:30,-0.5,300\n2024-03-01T00:00:30,1.25,1273.65\n",
        "clock;q;T\n08:00:00;-5E-1;300\n08:01:00;1,25;1273,65\n",
    };
    FOR_EACH (i, COUNT_OF(forms)) check_clean_result(sandbox, run_with(sandbox, forms[i]), forms[i]);
    write_file("clean.csv", forms[0]);
    check_clean_result(sandbox, shell(sandbox, "iconv -t UTF-16 clean.csv > data.csv && " RUN), "UTF-16");
}

TEST(a_broken_or_ambiguous_file_is_refused_with_its_line) {
    static const struct {
        const char *data, *place, *cause;
    } cases[] = {
        {"time,q,T\n0,1,2\n60,1O,2\n", "data.csv:3:", "'1O' is not a number"},
        {"time,q,T\n0,1,2\n\n30,,2\n60,1,2\n", "data.csv:4:", "no value"},
        {"time,q,T\n0,1,2\n60,1,2\n30,1,2\n", "data.csv:4:", "goes back"},
        {"time,q,T\n0,0,5,300\n", "data.csv:2:", "decimal commas"},
        {"time\tq\tT\n0\t1\t1,273\n", "data.csv:2:", "ambiguous"},
        {"time;q;T\n0;0,5;1.273\n", "data.csv:2:", "ambiguous"},
        {"time,q,T\n#REF!,1,2\n60,1,2\n", "data.csv:2:", "not a time"},
        {"time,q,T\n01/02/2024,1,2\n", "data.csv:2:", "not a time"},
        {"time,q [kg],T\n0,1,2\n", "data.csv:1:", "kg cannot be converted"},
        {"time,q [l/s],T\ns,m3/s,K\n0,1,2\n", "data.csv:1:", "two units"},
        {"time,q,q,T\n0,1,2,3\n", "data.csv:1:", "two columns"},
        {"0,1,2\n60,1,2\n", "data.csv:1:", "names the columns"},
        {"time,a,b\n0,1,2\n", "data.csv", "which has: q, T"},
        {"time,q\n0,1\n", "'T'", "nothing feeds"},
        {"time,q,T,note\n0,1,2,\"big\" valve\n30,5,2,\n60,1,2,\"ok\"\n", "data.csv:2:", "quote"},
        {"time,q,T,note\n0,1,2,\"big valve\n30,5,2,\n60,1,2,\"ok\"\n", "data.csv:2:", "quote"},
        {"time,q,T\n", "data.csv", "no rows"},
        {"", "data.csv", "no rows"},
    };
    FOR_EACH (i, COUNT_OF(cases)) {
        Outcome outcome = run_with(sandbox, cases[i].data);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome.errors, cases[i].place);
        CHECK_CONTAINS(outcome.errors, cases[i].cause);
    }
}

TEST(a_result_that_is_cut_short_is_refused) {
    CHECK_STATUS(shell(sandbox, "simcc run $ROOT/models/examples/Tank.mo -o whole.mat"), 0);
    for (int size = 1; size < 4000; size *= 3)
        CHECK_STATUS(shell(sandbox, "head -c %d whole.mat > cut.mat; simcc plot cut.mat", size), 2);
}

TEST(brackets_in_a_description_are_not_a_unit) {
    write_file("D.mo", "model D Real x(start = 1, fixed = true) \"As in [3]\"; equation der(x) = 1; end D;");
    Outcome outcome = shell(sandbox, "simcc run D.mo -o d.mat && simcc run D.mo --init d.mat");
    CHECK_STATUS(outcome, 0);
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK_NEAR(results_final(&results, "x"), 3, 1e-9);
}
