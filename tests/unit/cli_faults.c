/* Full disks, closed pipes, signals, and files that must survive. */
#include "tests/unit/faults.h"

#include <math.h>

#define ENDLESS "simcc run " TANK " --stop 1e9 --interval 0.001 --engine tcc"
#define SWEEP "simcc sweep " TANK " --vary 'Rh=uniform(1,9)' --samples 1000000 --jobs 2 --engine tcc --solver rk4"
#define FIT "simcc fit $ROOT/models/examples/DrainingTank.mo --data $ROOT/models/data/level.csv --free A,c"

TEST(a_failed_write_is_status_2) {
    static const char *const commands[] = {
        "simcc run " TANK " > /dev/full",
        "simcc show flat " TANK " > /dev/full",
        "ln -s /dev/full full.mat; simcc run " TANK " -o full.mat",
        "ln -s /dev/full full.html; simcc run " TANK " -o full.html",
        "ulimit -f 64; " ENDLESS " -o large.csv",
        "simcc run " TANK " -o missing/result.csv",
        "simcc build " TANK " -o missing/tank",
        "simcc build " TANK " -o missing/tank.fmu",
        "simcc emit " TANK " -o missing/tank",
        "ulimit -f 8; simcc emit " TANK " -o sources",
        "simcc check --json " TANK " > /dev/full",
        "simcc steady " TANK " > /dev/full",
        "ln -s /dev/full full.svg; simcc show diagram " TANK " -o full.svg",
        "simcc plot $ROOT/models/data/level.csv -o full.svg",
        "ln -s /dev/full full.py; simcc linearize " TANK " -o full.py",
        SWEEP " > /dev/full",
        SWEEP " -o missing/bands.svg",
        FIT " -o full.html",
        FIT " -o missing/fit.svg",
        "ln -s /dev/full full.xml; simcc test " TANK " -o full.xml",
        "simcc test " TANK " -o missing/junit.xml",
        "simcc build " TANK " -o tank && ./tank > /dev/full",
    };
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome outcome = shell(sandbox, "%s", commands[i]);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome.errors, "cannot write");
    }
    CHECK_STATUS(shell(sandbox, "test ! -e missing"), 0);
}

TEST(a_closed_pipe_ends_the_run_silently) {
    static const char *const commands[] = {
        ENDLESS,
        SWEEP,
        "simcc build " TANK " -o tank && ./tank --stop 1e9 --interval 0.001",
        "simcc show flat $ROOT/models/examples/HeatRodComponents.mo -p N=3000",
        "simcc check --json $ROOT/models/examples/HeatRod.mo -p N=30000",
    };
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome outcome = shell(sandbox, "{ %s; echo $? > status; } | head -1 | wc -l", commands[i]);
        CHECK_TEXT(outcome.output, "1\n");
        CHECK_TEXT(outcome.errors, "");
        CHECK_TEXT(read_file(sandbox, "status"), "0\n");
    }
}

TEST(no_command_writes_over_what_it_reads) {
    CHECK_STATUS(shell(sandbox, "mkdir Plant own && echo 'package Plant end Plant;' > Plant/package.mo"), 0);
    write_file("Plant/M.mo", "within Plant; model M input Real u(start = 0); parameter Real k = 1;\n"
                             "parameter String table = \"table.csv\"; Real x(start = 0, fixed = true);\n"
                             "equation der(x) = u - k*x; end M;");
    write_file("u.csv", "time,u,x\n0,1,0\n1,1,0\n");
    write_file("table.csv", "1,2\n");
    write_file("own/model.c", "int own;\n");
    static const char *const commands[] = {
        "linearize Plant/M.mo -o Plant/M.mo",
        "linearize Plant Plant.M -o Plant/package.mo",
        "show states -L . Plant.M -o Plant/M.mo",
        "sweep Plant/M.mo --vary k=1:2 --input u.csv -o u.csv",
        "sweep Plant/M.mo --vary k=1:2 --init u.csv -o u.csv",
        "run Plant/M.mo -o table.csv",
        "run Plant/M.mo -p table=u.csv -o u.csv",
        "emit Plant/M.mo -o own",
    };
    const char *listing = "cksum Plant/* own/* *.csv", *before = shell(sandbox, "%s", listing).output;
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome outcome = shell(sandbox, "simcc %s", commands[i]);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome.errors, "would overwrite");
    }
    CHECK_STATUS(shell(sandbox, "simcc sweep Plant/M.mo --vary k=1:2 -o u.csv -o missing/other.csv"), 2);
    CHECK_TEXT(shell(sandbox, "%s", listing).output, before);
}

TEST(a_shorter_result_leaves_nothing_of_the_earlier_one) {
    /* Paths below /dev may be ordinary files, as in /dev/shm. */
    CHECK_TEXT(shell(sandbox, "simcc run " TANK " -o a.csv && simcc run " TANK
                              " --stop 0 -o \"/dev/..$PWD/a.csv\" && wc -l < a.csv")
                   .output,
               "2\n");
    CHECK_TEXT(
        shell(sandbox, "echo first > log; simcc run " TANK " --stop 0 --vars h -o /dev/stdout >> log; cat log").output,
        "first\ntime,h\n0,0.5\n");
}

TEST(an_earlier_result_survives_a_command_that_fails_before_it_runs) {
    write_file("Wrong.mo", "model Wrong Real x = y; end Wrong;");
    write_file("old.csv", "time,u\n0,1\n");
    CHECK_STATUS(shell(sandbox, "simcc run Wrong.mo -o old.csv"), 1);
    CHECK_STATUS(shell(sandbox, "simcc run " TANK " -o old.csv --vars nothing"), 2);
    CHECK_STATUS(shell(sandbox, "simcc run " TANK " -o old.csv -o new.csv -o missing/other.csv"), 2);
    write_file("Fed.mo", "model Fed input Real u; end Fed;");
    CHECK_STATUS(shell(sandbox, "simcc run Fed.mo --input old.csv -o ./old.csv"), 2);
    CHECK_TEXT(read_file(sandbox, "old.csv"), "time,u\n0,1\n");
    CHECK_STATUS(shell(sandbox, "test ! -e new.csv"), 0);
}

TEST(an_interrupted_run_leaves_valid_files) {
    Outcome outcome =
        shell(sandbox, PATIENTLY ENDLESS " -o a.csv -o a.mat -o a.svg & await '[ -s a.csv ]'; kill -INT $!; wait $!");
    CHECK_STATUS(outcome, 130);
    CHECK_CONTAINS(outcome.errors, "the rows so far are kept");
    CHECK_CONTAINS(read_file(sandbox, "a.svg"), "</svg>");
    Results rows = results_from_csv(sandbox->arena, shell(sandbox, "head -1 a.csv; tail -1 a.csv").output);
    CHECK_NEAR(results_final(&rows, "h"), 2 - 1.5 * exp(-results_final(&rows, "time") / 10), 1e-4);
    Results resumed =
        results_from_csv(sandbox->arena, shell(sandbox, "simcc run " TANK " --init a.mat --stop 0").output);
    CHECK_NEAR(results_final(&resumed, "h"), results_final(&rows, "h"), 0);
}

/* The thread sanitizer holds a signal back until the program next calls something that it watches. */
#ifndef __SANITIZE_THREAD__
TEST(a_function_that_never_returns_can_be_interrupted) {
    write_file("Stuck.mo", "model Stuck function f input Real t; output Real y = t;\n"
                           "algorithm while t > 0.9 loop y := cos(y); end while; end f; Real x = f(time); end Stuck;");
    Outcome outcome =
        shell(sandbox, PATIENTLY "simcc run Stuck.mo --solver euler --interval 1e-4 --engine tcc -o a.csv & "
                                 "await '[ -s a.csv ]'; sleep 0.5; kill $!; wait $!");
    CHECK_STATUS(outcome, 143);
    Results rows = results_from_csv(sandbox->arena, read_file(sandbox, "a.csv"));
    CHECK_NEAR(results_final(&rows, "x"), results_final(&rows, "time"), 0);
}
#endif

TEST(an_interrupted_sweep_keeps_its_rows) {
    Outcome outcome =
        shell(sandbox, PATIENTLY SWEEP " -o a.csv --json > a.json & await 'grep -qs ok a.csv'; kill -INT $!; wait $!");
    CHECK_STATUS(outcome, 130);
    CHECK_CONTAINS(outcome.errors, "their rows are kept");
    CHECK_TEXT(shell(sandbox, "python3 -c 'import json; print(len(json.load(open(\"a.json\"))[\"runs\"]))'").output,
               shell(sandbox, "grep -c ',ok$' a.csv").output);
}

TEST(an_interrupted_suite_reports_the_cases_that_ended) {
    write_file("P.mo",
               "package P model A annotation(experiment(StopTime = 1)); end A;\n"
               "model B impure function stay output Real y; external \"C\" y = stay() annotation(Include = \"\n"
               "#include <stdio.h>\n#include <unistd.h>\n"
               "double stay(void) { fclose(fopen(\\\"began\\\", \\\"w\\\")); return sleep(100); }\"); end stay;\n"
               "Real x; initial equation x = stay(); equation der(x) = 0; annotation(experiment(StopTime = 1)); end B; "
               "end P;");
    Outcome outcome =
        shell(sandbox, PATIENTLY "simcc test P.mo --jobs 1 -o a.xml & await '[ -e began ]'; kill -INT $!; wait $!");
    CHECK_STATUS(outcome, 130);
    CHECK_CONTAINS(outcome.errors, "interrupted after 1 of 2 cases");
    CHECK_CONTAINS(read_file(sandbox, "a.xml"), "tests=\"1\" failures=\"0\"");
}

TEST(a_subscript_out_of_range_is_an_error_at_its_line_in_every_command) {
    write_file("M.mo", "model M function f input Integer i; output Real y; protected Real a[2] = {1, 2}; algorithm\n"
                       "  y := a[i];\n"
                       "annotation(Inline = false); end f; parameter Integer n = 3; Real x(start = 0, fixed = true);\n"
                       "equation der(x) = f(n + integer(time)) - x; annotation(experiment(StopTime = 1)); end M;");
    static const char *const commands[] = {
        "simcc run M.mo",       "simcc run M.mo --engine cc",   "simcc steady M.mo",
        "simcc linearize M.mo", "simcc build M.mo -o m && ./m", "simcc test M.mo >&2"};
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome outcome = shell(sandbox, "%s", commands[i]);
        CHECK_STATUS(outcome, 3);
        CHECK_CONTAINS(outcome.errors, "M.mo:2:");
        CHECK_CONTAINS(outcome.errors, "subscript 3 is out of range 1:2");
    }
}

TEST(a_failed_run_keeps_its_rows) {
    write_file("Root.mo", "model Root Real x = sqrt(0.55 - time); end Root;");
    CHECK_STATUS(shell(sandbox, "simcc run Root.mo --interval 0.1 -o root.csv"), 3);
    Results rows = results_from_csv(sandbox->arena, read_file(sandbox, "root.csv"));
    CHECK_NEAR(results_final(&rows, "x"), sqrt(0.05), 1e-9);
}

TEST(watching_survives_a_broken_model_and_a_renamed_file) {
    write_file("M.mo", "model M input Real u; Real x = 11*u; end M;");
    write_file("broken", "model M input Real u; Real x = 11*v; end M;");
    write_file("mended", "model M input Real u; Real x = 22*u; end M;");
    write_file("u.csv", "time,u\n0,1\n");
    write_file("next.csv", "time,u\n0,2\n");
    Outcome outcome = shell(sandbox, PATIENTLY "simcc run M.mo --input u.csv --stop 0 --watch > out 2> errors & "
                                               "await 'grep -qs ,11 out'; cat broken > M.mo; "
                                               "await 'grep -q unknown errors'; mv mended M.mo; "
                                               "await 'grep -q ,22 out'; cat next.csv > u.csv; "
                                               "await 'grep -q ,44 out'; kill -INT $!; wait $!");
    CHECK_STATUS(outcome, 130);
    CHECK_CONTAINS(read_file(sandbox, "errors"), "M.mo:1:35: error:");
    CHECK_CONTAINS(read_file(sandbox, "out"), "0,1,11\n");
    CHECK_CONTAINS(read_file(sandbox, "out"), "0,1,22\n");
    CHECK_CONTAINS(read_file(sandbox, "out"), "0,2,44\n");
}

TEST(a_wrong_command_is_status_2_with_a_hint) {
    static const struct {
        const char *words, *hint;
    } cases[] = {{"", "Usage"},
                 {"rnu " TANK, "did you mean 'run'"},
                 {"run", "name a model"},
                 {"run absent.mo", "absent.mo"},
                 {"run " TANK " --stpo 2", "did you mean '--stop'"},
                 {"run " TANK " --stop", "needs a value"},
                 {"run " TANK " --stop 2kg", "kg"},
                 {"run " TANK " --stop -1", "before the start"},
                 {"run " TANK " --interval 0", "greater than zero"},
                 {"run " TANK " --tolerance 2", "less than 1"},
                 {"run " TANK " --solver dassl", "rosenbrock"},
                 {"run " TANK " --order 3", "taylor"},
                 {"run " TANK " --engine gcc", "auto|tcc|cc"},
                 {"run " TANK " --units=loud", "strict"},
                 {"run " TANK " -o result.xlsx", ".csv"},
                 {"run " TANK " --stats=yes", "takes no value"},
                 {"run " TANK " One Two", "only one"},
                 {"show " TANK, "what to show"},
                 {"build " TANK, "-o NAME"}};
    FOR_EACH (i, COUNT_OF(cases)) {
        Outcome outcome = shell(sandbox, "simcc %s", cases[i].words);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome.errors, cases[i].hint);
        CHECK_TEXT(outcome.output, "");
    }
}
