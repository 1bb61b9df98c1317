/* Full disks, closed pipes, signals, and files that must survive. */
#include "tests/unit/test.h"

#include <math.h>

#define TANK "$ROOT/models/examples/Tank.mo"
#define ENDLESS "simcc run " TANK " --stop 1e9 --interval 0.001 --engine tcc"
/* Shell: waits for a condition, for a minute at most. */
#define UNTIL(condition) "n=0; until " condition "; do n=$((n + 1)); [ $n -lt 3000 ] || break; sleep 0.02; done; "

TEST(a_failed_write_is_status_2) {
    static const char *const commands[] = {
        "simcc run " TANK " > /dev/full",
        "simcc show flat " TANK " > /dev/full",
        "ln -s /dev/full full.mat; simcc run " TANK " -o full.mat",
        "ln -s /dev/full full.html; simcc run " TANK " -o full.html",
        "ulimit -f 64; " ENDLESS " -o large.csv",
        "simcc run " TANK " -o missing/result.csv",
        "simcc build " TANK " -o missing/tank",
        "simcc emit " TANK " -o missing/tank",
    };
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome outcome = shell(sandbox, "%s", commands[i]);
        CHECK_STATUS(outcome, 2);
        CHECK_CONTAINS(outcome.errors, "cannot write");
    }
    CHECK_STATUS(shell(sandbox, "test ! -e missing"), 0);
}

TEST(a_closed_pipe_ends_the_run_silently) {
    Outcome outcome = shell(sandbox, "{ " ENDLESS "; echo $? > status; } | head -1");
    CHECK_TEXT(outcome.output, "time,h,q_out,der(h)\n");
    CHECK_TEXT(outcome.errors, "");
    CHECK_TEXT(read_file(sandbox, "status"), "0\n");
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
        shell(sandbox, ENDLESS " -o a.csv -o a.mat -o a.svg & " UNTIL("[ -s a.csv ]") "kill -INT $!; wait $!");
    CHECK_STATUS(outcome, 130);
    CHECK_CONTAINS(outcome.errors, "the rows so far are kept");
    CHECK_CONTAINS(read_file(sandbox, "a.svg"), "</svg>");
    Results rows = results_from_csv(sandbox->arena, shell(sandbox, "head -1 a.csv; tail -1 a.csv").output);
    CHECK_NEAR(results_final(&rows, "h"), 2 - 1.5 * exp(-results_final(&rows, "time") / 10), 1e-4);
    Results resumed =
        results_from_csv(sandbox->arena, shell(sandbox, "simcc run " TANK " --init a.mat --stop 0").output);
    CHECK_NEAR(results_final(&resumed, "h"), results_final(&rows, "h"), 0);
}

TEST(a_function_that_never_returns_can_be_interrupted) {
    write_file("Stuck.mo", "model Stuck function f input Real t; output Real y = t;\n"
                           "algorithm while t > 0.9 loop y := cos(y); end while; end f; Real x = f(time); end Stuck;");
    CHECK_STATUS(shell(sandbox, "simcc run Stuck.mo --solver euler --interval 1e-4 --engine tcc -o a.csv & " UNTIL(
                                    "[ -s a.csv ]") "sleep 0.5; kill $!; wait $!"),
                 143);
    Results rows = results_from_csv(sandbox->arena, read_file(sandbox, "a.csv"));
    CHECK_NEAR(results_final(&rows, "x"), results_final(&rows, "time"), 0);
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
    Outcome
        outcome =
            shell(
                sandbox, "simcc run M.mo --input u.csv --stop 0 --watch > out 2> errors & " UNTIL("grep -qs ,11 out") "cat broken > M.mo; " UNTIL(
                             "grep -q unknown errors") "mv mended M.mo; " UNTIL("grep -q ,22 out") "printf "
                                                                                                   "'time,u\\n0,2\\n' "
                                                                                                   "> u.csv; " UNTIL(
                                                                                                       "g"
                                                                                                       "r"
                                                                                                       "e"
                                                                                                       "p"
                                                                                                       " "
                                                                                                       "-"
                                                                                                       "q"
                                                                                                       " "
                                                                                                       ","
                                                                                                       "4"
                                                                                                       "4"
                                                                                                       " "
                                                                                                       "o"
                                                                                                       "u"
                                                                                                       "t") "kill -INT "
                                                                                                            "$!; wait "
                                                                                                            "$!");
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
