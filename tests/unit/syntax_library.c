/* How models and libraries are found, seen from the command line. */
#include "tests/unit/test.h"

static void write_library(Sandbox *sandbox, const char *folder, const char *version, int value) {
    shell(sandbox, "mkdir -p '%s/Sub'", folder);
    Arena *arena = sandbox->arena;
    write_file(arena_printf(arena, "%s/package.mo", folder),
               arena_printf(arena, "package Lib constant Real c = %d; annotation(version = \"%s\"); end Lib;", value,
                            version));
    write_file(arena_printf(arena, "%s/Sub/package.mo", folder), "within Lib; package Sub end Sub;");
    write_file(arena_printf(arena, "%s/Sub/M.mo", folder), "within Lib.Sub; model M Real x = c; end M;");
}

static void check_x(Sandbox *sandbox, const char *command, double expected) {
    Outcome outcome = shell(sandbox, "%s", command);
    CHECK_STATUS(outcome, 0);
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK(results_final(&results, "x") == expected, "%s: x is not %g", command, expected);
}

static void check_refusal(Sandbox *sandbox, const char *command, int status, const char *text) {
    Outcome outcome = shell(sandbox, "%s", command);
    CHECK_STATUS(outcome, status);
    CHECK_CONTAINS(outcome.errors, text);
}

TEST(the_library_path_is_searched_in_order) {
    write_library(sandbox, ".openmodelica/libraries/Lib 1.0.0", "1.0.0", 1);
    write_library(sandbox, "path/Lib", "1.0.0", 2);
    write_library(sandbox, "my libs/Lib", "1.0.0", 3);
    check_x(sandbox, "simcc run Lib.Sub.M", 1);
    check_x(sandbox, "MODELICAPATH=none:path simcc run Lib.Sub.M", 2);
    check_x(sandbox, "MODELICAPATH=path simcc run -L 'my libs' Lib.Sub.M", 3);
    check_x(sandbox, "simcc run -L 'my libs/Lib' Lib.Sub.M", 3);
    check_refusal(sandbox, "simcc run -L none Lib.Sub.M", 2, "none");
}

TEST(uses_chooses_the_version) {
    write_library(sandbox, "libs/Lib 3.2.3", "3.2.3", 3);
    write_library(sandbox, "libs/Lib 4.9.0+maint", "4.9.0", 49);
    write_library(sandbox, "libs/Lib 4.10.0", "4.10.0", 410);
    static const struct {
        const char *version;
        double value;
    } cases[] = {{"3.2.3", 3}, {"3.1", 3}, {"4.9", 49}, {"4.0.0", 410}, {"2.0", 410}};
    FOR_EACH (i, COUNT_OF(cases)) {
        write_file("U.mo", arena_printf(sandbox->arena,
                                        "model U Real x = Lib.c; annotation(uses(Lib(version = \"%s\"))); end U;",
                                        cases[i].version));
        check_x(sandbox, "simcc run -L libs U.mo", cases[i].value);
    }
    CHECK_CONTAINS(shell(sandbox, "simcc check -L libs U.mo").errors, "asks for Lib 2.0, but 4.10.0 is used");
}

TEST(only_the_files_that_are_reached_are_parsed) {
    write_library(sandbox, "Lib", "1", 7);
    write_file("Lib/Broken.mo", "not Modelica");
    check_x(sandbox, "simcc run Lib Lib.Sub.M", 7);
    check_refusal(sandbox, "simcc check Lib Lib.Broken", 1, "Lib/Broken.mo:1:1: error");
}

TEST(within_brings_the_enclosing_package) {
    write_library(sandbox, "checkout", "1", 7);
    shell(sandbox, "mv checkout Lib");
    check_x(sandbox, "simcc run Lib/Sub/M.mo", 7);
    check_x(sandbox, "cd Lib/Sub && simcc run M.mo", 7);
    check_x(sandbox, "simcc run Lib/Sub", 7);
    check_x(sandbox, "simcc run Lib M", 7);
}

TEST(an_edited_copy_replaces_the_class_in_the_library) {
    write_library(sandbox, "libs/Lib", "1", 7);
    write_file("copy.mo", "within Lib.Sub; model M Real x = 2*c; end M;");
    check_x(sandbox, "simcc run -L libs copy.mo", 14);
}

TEST(the_default_model_follows_the_file_name_then_the_experiment) {
    const char *two =
        "model Tank Real x = 1; end Tank; model Other Real x = 2; annotation(experiment(StopTime = 1)); end Other;";
    write_file("tank.mo", two);
    write_file("both.mo", two);
    write_file("tie.mo", "package P model A end A; model B end B; partial model C end C; end P;");
    check_x(sandbox, "simcc run tank.mo", 1);
    check_x(sandbox, "simcc run both.mo", 2);
    check_refusal(sandbox, "simcc run tie.mo", 2, "P.B");
    check_refusal(sandbox, "simcc run tank.mo Othre", 2, "did you mean 'Other'");
    check_refusal(sandbox, "simcc run tank.mo both.mo", 1, "'Tank' is defined twice");
}

TEST(a_missing_library_is_explained_once) {
    write_file("U.mo", "model U Modelica.Blocks.Sources.Step a; Modelica.Blocks.Sources.Sine b; end U;");
    Outcome outcome = shell(sandbox, "simcc check U.mo 2>&1 | grep -c error:");
    CHECK_TEXT(outcome.output, "1\n");
    check_refusal(sandbox, "simcc check U.mo", 1, "Modelica Standard Library");
    check_refusal(sandbox, "simcc run Modelica.Blocks.Examples.PID_Controller", 2, "MODELICAPATH");
}

TEST(files_as_people_save_them_give_the_same_result) {
    write_file("a b.mo", "\xEF\xBB\xBFmodel A \"caf\xC3\xA9\"\r\n  // caf\xE9\r\n  Real 'h\xC3\xB6he' = 4, x = "
                         "'h\xC3\xB6he';\r\nend A;");
    check_x(sandbox, "simcc run 'a b.mo'", 4);
    shell(sandbox, "printf '\\377\\376m\\0o\\0' > wide.mo");
    check_refusal(sandbox, "simcc check wide.mo", 1, "save it as UTF-8");
    check_refusal(sandbox, "simcc check absent.mo", 2, "absent.mo");
}

TEST(a_class_in_a_library_is_parsed_when_it_is_reached) {
    shell(sandbox, "mkdir libs");
    write_file("libs/Lib.mo", "package Lib\n"
                              "  model Broken \"end Broken\" Real = ; // end Broken;\n  end Broken;\n"
                              "  package M encapsulated model M Real x = 5; end M; end M;\n"
                              "  replaceable model Short = M.M;\n"
                              "  model Fine extends M.M; /* end Fine; */ Real Finer = 1; end Fine;\n"
                              "  model User Broken broken; end User;\n"
                              "end Lib;");
    check_x(sandbox, "simcc run -L libs Lib.Fine", 5);
    check_refusal(sandbox, "simcc check -L libs Lib.User", 1, "Lib.mo:2:34: error: expected a name");
    check_refusal(sandbox, "simcc check -L libs Lib.Broken", 1, "Lib.mo:2:34: error: expected a name");
}

TEST(a_plain_folder_brings_all_its_files) {
    shell(sandbox, "mkdir loose empty");
    write_file("loose/Part.mo", "model Part Real y = 3; end Part;");
    write_file("loose/Whole.mo", "model Whole Part part; Real x = 2*part.y; end Whole;");
    check_x(sandbox, "simcc run loose/ Whole", 6);
    check_refusal(sandbox, "simcc run empty/", 2, "holds no .mo file");
}

TEST(a_file_runs_without_the_package_that_it_is_within) {
    write_file("Alone.mo", "within Gone.Deeper; model Alone Real x = 8; end Alone;");
    check_x(sandbox, "simcc run Alone.mo", 8);
    CHECK_CONTAINS(shell(sandbox, "simcc check Alone.mo").errors, "warning:");
}
