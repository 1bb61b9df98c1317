/* Every kind of file that simcc reads, as editors save it, in a folder with an awkward name and under a locale that
 * writes decimal commas. io_tables.c has the forms of tables. */
#include "tests/unit/test.h"

#include <math.h>
#include <string.h>

#define FOLDER "Jörg's models (new) & 模型"
#define IN_FOLDER "cd \"" FOLDER "\" && "

static const struct {
    const char *path, *text;
} FILES[] = {{"Lib/package.mo", "package Lib \"Größen\"\n  constant Real c = 1.5; // €\nend Lib;\n"},
             {"Lib/package.order", "Zeta\nAlpha\n"},
             {"Lib/Alpha.mo",
              "within Lib;\nmodel Alpha\n  Real x = time;\n  annotation(experiment(StopTime = 0.5));\nend Alpha;\n"},
             {"Lib/Zeta.mo", "within Lib;\nmodel Zeta \"two\nlines\"\n  input Real 'höhe' = 0;\n  Real x = c*time;\n"
                             "  annotation(experiment(StopTime = 0.5));\nend Zeta;\n"},
             {"Fed.mo", "model Fed\n  parameter Real k = 1;\n  input Real 'höhe';\n  Real x(start = 0, fixed = true);\n"
                        "equation\n  der(x) = k*'höhe';\n  assert(String(0.5) == \"0.5\", \"a comma\");\nend Fed;\n"},
             {"Wrong.mo", "model Wrong\n  // é\n  Real 'é' = y;\nend Wrong;\n"},
             {"feed.csv", "time,höhe\n0,0.5\n1,1.5\n"},
             {"start.csv", "time,x\n0,0.25\n"},
             {"Jar.xmile",
              "<?xml version=\"1.0\"?>\n<xmile version=\"1.0\">\n<sim_specs><start>0</start><stop>1</stop><dt>0.5</dt>"
              "</sim_specs>\n<model><variables>\n<aux name=\"Höhe\"><eqn>TIME\n* 0.5</eqn>\n<gf><xscale min=\"0\" "
              "max=\"2.5\"/><ypts>0,\n7.5</ypts></gf></aux>\n<aux name=\"x\"><eqn>Höhe { é }\n</eqn></aux>\n"
              "</variables></model>\n</xmile>\n"}};

/* The locale is made here, since few machines have a suitable one. */
static void enter_comma_locale(Sandbox *sandbox) {
    write_file("ascii", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    write_file("numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    shell(sandbox, "localedef -c -f ./ascii -i ./numbers ./comma");
    unsetenv("LC_ALL");
    setenv("LANG", "C", true);
    setenv("LOCPATH", sandbox->folder, true);
    setenv("LC_NUMERIC", "comma", true);
    CHECK_TEXT(shell(sandbox, "env printf %%.1f 1").output, "1,0");
}

/* `filter` is a command that turns the clean text into the saved one. */
static void save_files(Sandbox *sandbox, const char *filter) {
    shell(sandbox, "mkdir -p \"" FOLDER "/Lib\"");
    FOR_EACH (i, COUNT_OF(FILES)) {
        write_file("clean", FILES[i].text);
        CHECK_STATUS(shell(sandbox, "{ %s; } < clean > \"" FOLDER "/%s\"", filter, FILES[i].path), 0);
    }
}

static void check_x(Sandbox *sandbox, const char *command, double expected) {
    Outcome outcome = shell(sandbox, "%s", command);
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK(outcome.status == 0 && fabs(results_final(&results, "x") - expected) < 1e-6, "%s: x is not %g\n%s", command,
          expected, outcome.errors);
}

static void check_readers(Sandbox *sandbox) {
    check_x(sandbox, "simcc run -L \"" FOLDER "\" Lib.Zeta", 0.75);
    check_x(sandbox, "simcc run \"" FOLDER "/Lib/Zeta.mo\"", 0.75);
    check_x(sandbox, "simcc run \"" FOLDER "/Jar.xmile\"", 1.5);
    check_x(sandbox, IN_FOLDER "simcc run Fed.mo --input \"$PWD/feed.csv\" --init start.csv -p k=2.5", 2.75);
    CHECK_CONTAINS(shell(sandbox, IN_FOLDER "simcc check Wrong.mo").errors, "Wrong.mo:3:14: error:");
    const char *listed = shell(sandbox, IN_FOLDER "simcc test Lib --json").output;
    const char *first = strstr(listed, "Lib.Zeta");
    CHECK(first && strstr(first, "Lib.Alpha"), "package.order is not followed: %s", listed);
}

TEST(byte_order_marks_and_line_endings_change_nothing) {
    static const char *const filters[] = {"cat", "printf '\\357\\273\\277'; sed 's/$/\\r/'", "tr '\\n' '\\r'",
                                          "head -c -1", "sed 's/$/  /'; echo"};
    enter_comma_locale(sandbox);
    FOR_EACH (i, COUNT_OF(filters)) {
        save_files(sandbox, filters[i]);
        check_readers(sandbox);
    }
}

TEST(programs_are_built_in_any_folder_and_locale) {
    enter_comma_locale(sandbox);
    save_files(sandbox, "sed 's/$/\\r/'");
    check_x(sandbox, IN_FOLDER "TMPDIR=$PWD simcc run \"$PWD/Fed.mo\" --engine cc --input feed.csv", 1);
    check_x(sandbox, IN_FOLDER "simcc build \"$PWD/Fed.mo\" -o \"$PWD/fed\" && ./fed --input feed.csv -p k=0.5", 0.5);
}

TEST(a_decimal_comma_in_xmile_is_refused) {
    static const char *const edits[] = {"s/2\\.5/2,5/", "s/<dt>0\\.5/<dt>0,5/", "s/\\* 0\\.5/* 0,5/",
                                        "s/<sim_specs/& isee:save_interval=\"1,5\"/"};
    FOR_EACH (i, COUNT_OF(edits)) {
        save_files(sandbox, arena_printf(sandbox->arena, "sed '%s'", edits[i]));
        CHECK_STATUS(shell(sandbox, IN_FOLDER "simcc run Jar.xmile"), 1);
    }
}

TEST(an_entity_from_another_file_is_not_left_out) {
    static const char *const types[] = {"[<!ENTITY e \"0\">]", "[<!ENTITY e SYSTEM \"e.txt\">]", "SYSTEM \"e.dtd\""};
    FOR_EACH (i, COUNT_OF(types)) {
        write_file("E.xmile", arena_printf(sandbox->arena,
                                           "<!DOCTYPE xmile %s><xmile><sim_specs><stop>1</stop></sim_specs><model>"
                                           "<aux name=\"x\"><eqn>1&e;</eqn></aux></model></xmile>",
                                           types[i]));
        if (i == 0)
            check_x(sandbox, "simcc run E.xmile", 10);
        else
            CHECK_CONTAINS(shell(sandbox, "simcc run E.xmile").errors, "an entity must be defined in the file");
    }
}
