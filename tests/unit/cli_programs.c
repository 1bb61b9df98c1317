/* Built executables, emitted sources, and the packaging. */
#include "tests/unit/test.h"

#include <math.h>
#include <string.h>

#define TANK "$ROOT/models/examples/Tank.mo"
#define ROD "$ROOT/models/examples/HeatRod.mo"

TEST(an_executable_needs_only_libc_and_gives_the_numbers_of_run) {
    CHECK_STATUS(
        shell(sandbox, "mkdir 'a \"b' && TMPDIR=\"$PWD/a \\\"b\" simcc build " TANK " -o 'my tank' && rmdir 'a \"b'"),
        0);
    CHECK_TEXT(shell(sandbox, "'./my tank' -p Rh=7").output, shell(sandbox, "simcc run " TANK " -p Rh=7").output);
    CHECK_TEXT(shell(sandbox, "readelf -d 'my tank' | grep -o 'lib[a-z]*\\.so' | sort | xargs").output,
               "libc.so libm.so\n");
    CHECK_CONTAINS(shell(sandbox, "'./my tank' --help").output, "Rh = 5 s/m2");
    CHECK_CONTAINS(shell(sandbox, "'./my tank' --solver cvode").errors, "rebuild it with --solver cvode");
    CHECK_CONTAINS(shell(sandbox, "'./my tank' --solver taylor").errors, "rebuild it with --solver taylor");
}

TEST(options_given_at_build_time_are_the_defaults) {
    CHECK_STATUS(shell(sandbox, "simcc build " TANK " -o tank -p Rh=10 -p h.start=1 --stop 20 --solver cvode"), 0);
    Results results = results_from_csv(sandbox->arena, shell(sandbox, "./tank").output);
    CHECK_NEAR(results_final(&results, "h"), 4 - 3 * exp(-1), 1e-4);
    results = results_from_csv(sandbox->arena, shell(sandbox, "./tank -p h.start=2 --stop 40").output);
    CHECK_NEAR(results_final(&results, "h"), 4 - 2 * exp(-2), 1e-4);
}

TEST(an_executable_refuses_a_structural_parameter) {
    CHECK_STATUS(shell(sandbox, "simcc build " ROD " -p N=3 -o rod"), 0);
    CHECK_CONTAINS(shell(sandbox, "./rod").output, "T[3],der(T[1])");
    Outcome outcome = shell(sandbox, "./rod -p N=4");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome.errors, "rebuild");
}

TEST(an_executable_for_a_fixed_step_refuses_an_adaptive_solver) {
    write_file(
        "jar.xmile",
        "<xmile version=\"1.0\"><sim_specs><start>0</start><stop>2</stop><dt>1</dt></sim_specs><model><variables>"
        "<stock name=\"full jar\"><eqn>40</eqn><outflow>leak</outflow></stock>"
        "<flow name=\"leak\"><eqn>full_jar/10</eqn></flow></variables></model></xmile>");
    CHECK_CONTAINS(shell(sandbox, "simcc check --json jar.xmile").output, "\"full jar\"");
    Results results = results_from_csv(sandbox->arena,
                                       shell(sandbox, "simcc build jar.xmile -o jar && ./jar -p Full_Jar=100").output);
    CHECK_NEAR(results_final(&results, "full jar"), 81, 1e-12);
    CHECK_STATUS(shell(sandbox, "./jar --solver auto"), 2);
}

TEST(an_executable_carries_its_resources) {
    CHECK_STATUS(shell(sandbox, "mkdir Plant private && echo 42 > Plant/gain.txt"), 0);
    write_file("Plant/package.mo",
               "package Plant\n"
               "  function read input String path; output Real value;\n"
               "    external \"C\" annotation(Include = \"#include <stdio.h>\ndouble read_gain(const char *p) {\n"
               "      double x = 0; FILE *f = fopen(p, \\\"r\\\"); if (f) { if (fscanf(f, \\\"%lf\\\", &x)) {} "
               "fclose(f); } return x; }\n"
               "#define read read_gain\");\n"
               "  end read;\n"
               "  model M Real y = "
               "time*read(ModelicaServices.ExternalReferences.loadResource(\"modelica://Plant/gain.txt\")); end M;\n"
               "end Plant;\n");
    write_file("ModelicaServices.mo", "package ModelicaServices package ExternalReferences function loadResource\n"
                                      "input String uri; output String path; external \"C\"; end loadResource; end "
                                      "ExternalReferences; end ModelicaServices;");
    CHECK_STATUS(shell(sandbox, "simcc build -L . Plant Plant.M -o plant && rm -r Plant"), 0);
    Results results = results_from_csv(sandbox->arena, shell(sandbox, "TMPDIR=private ./plant").output);
    CHECK_NEAR(results_final(&results, "y"), 42, 0);
    CHECK_STATUS(shell(sandbox, "rmdir private"), 0);
}

TEST(building_without_a_compiler_is_status_2) {
    Outcome outcome =
        shell(sandbox, "program=$(command -v simcc); unset CC; PATH=/absent $program build " TANK " -o tank");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome.errors, "C compiler");
}

TEST(emitted_sources_are_the_same_each_time_and_build_with_make) {
    CHECK_STATUS(shell(sandbox, "for d in one 'and two'; do simcc emit " TANK
                                " --solver cvode -o \"$d\"; done; diff -r one 'and two'"),
                 0);
    CHECK_STATUS(shell(sandbox, "env -u MAKEFLAGS make -C 'and two' CFLAGS='-Wall -Wextra -Werror'"), 0);
    CHECK_TEXT(shell(sandbox, "'and two/model'").output, shell(sandbox, "simcc run " TANK " --solver cvode").output);
    write_file("Makefile", "mine:\n");
    CHECK_STATUS(shell(sandbox, "simcc emit " TANK " -o ."), 2);
    CHECK_TEXT(read_file(sandbox, "Makefile"), "mine:\n");
}

TEST(the_man_page_and_the_completion_follow_the_help) {
    Outcome page = shell(sandbox, "sh $ROOT/compiler/packaging/manual.sh simcc");
    CHECK_CONTAINS(page.output, ".SS simcc linearize MODEL");
    CHECK_CONTAINS(page.output, ".B \\-\\-max\\-step T\nlongest step");
    Outcome words = shell(
        sandbox, "bash -c '. $ROOT/compiler/packaging/completion.bash; COMP_CWORD=2; COMP_WORDS=(simcc run --sto); "
                 "_simcc simcc; "
                 "echo ${COMPREPLY[@]}; COMP_CWORD=1; COMP_WORDS=(simcc li); _simcc simcc; echo ${COMPREPLY[@]}'");
    CHECK_TEXT(words.output, "--stop\nlinearize\n");
    CU_ASSERT(strncmp(shell(sandbox, "simcc --version").output, "simcc 1.", 8) == 0);
}
