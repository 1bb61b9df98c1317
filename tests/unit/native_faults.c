/* A C compiler that fails, a damaged cache, and what a command leaves behind. */
#include "tests/unit/faults.h"

#define PRIVATELY "mkdir -p private; export TMPDIR=$PWD/private; " PATIENTLY
#define ENDLESS "simcc run " TANK " --stop 1e9 --interval 1e3 --solver rk4 --step 0.1 -o a.csv"

/* It notes its process and its folder's mode before it does `what`. */
static void write_compiler(Sandbox *sandbox, const char *what) {
    write_file("fake",
               arena_printf(sandbox->arena, "#!/bin/sh\nstat -c %%a \"$TMPDIR\" > mode\necho $$ > pid\n%s\n", what));
    CHECK_STATUS(shell(sandbox, "chmod +x fake; rm -f pid a.csv"), 0);
}

TEST(a_run_goes_on_whatever_becomes_of_cc) {
    static const char *const fates[] = {"echo broken >&2; exit 1", "kill -KILL $$", "exit 0",
                                        "echo junk > \"$TMPDIR/model.so\""};
    FOR_EACH (i, COUNT_OF(fates)) {
        write_compiler(sandbox, fates[i]);
        Outcome outcome =
            shell(sandbox, PRIVATELY "CC=./fake " ENDLESS " & await '[ -s pid ]'; await 'rmdir private 2>&-'; "
                                     "rows=$(wc -l < a.csv); await '[ $(wc -l < a.csv) -gt $((rows + 1)) ]'; "
                                     "kill -INT $!; wait $!");
        CHECK_STATUS(outcome, 130);
        CHECK_TEXT(shell(sandbox, "test ! -e private && cat mode").output, "700\n");
        Results rows = results_from_csv(sandbox->arena, read_file(sandbox, "a.csv"));
        CHECK_NEAR(results_final(&rows, "h"), 2, 1e-9);
    }
}

/* Its C is long, and has a loop in the initial program and one in the dynamic program. */
static void write_long_model(Sandbox *sandbox) {
    Text text = {.arena = sandbox->arena};
    text_append(&text,
                "model Long Real x, z; initial equation x^3 + x = 2; equation der(x) = sin(time) - z; z^3 + z = x;"
                " when x < 0 then reinit(x, 1); end when;\n");
    FOR_EACH (i, 900)
        text_printf(&text, "public Real a_name_that_makes_the_text_long_%d = sin(%d*x + z) + %d.5;\n", i, i, i);
    text_append(&text, "end Long;");
    write_file("Long.mo", text_string(&text));
}

TEST(a_long_text_is_compiled_in_two_stages_with_the_same_numbers) {
    write_long_model(sandbox);
    write_compiler(sandbox, "cc \"$@\" && echo \"$@\" >> log");
    Outcome outcome =
        shell(sandbox, PRIVATELY "run='simcc run Long.mo --stop 1e9 --interval 1e3 --vars x,z'; touch log; "
                                 "CC=./fake $run -o a.csv & await '[ $(wc -l < log) = 2 ]'; "
                                 "await 'rmdir private 2>&-'; kill -INT $!; wait $!; "
                                 "rows=$(($(wc -l < a.csv) - 1)); head -n $rows a.csv > mixed.csv; "
                                 "$run --engine tcc | head -n $rows | cmp - mixed.csv && "
                                 "test $rows -gt 2 && grep -n -o SIM_COLD log && wc -l < log");
    CHECK_STATUS(outcome, 0);
    CHECK_TEXT(outcome.output, "1:SIM_COLD\n2\n");
}

TEST(neither_cc_nor_its_folder_outlives_simcc) {
    static const char *const commands[] = {ENDLESS, "simcc build " TANK " -o tank.fmu",
                                           "simcc test " TANK " --engine cc"};
    static const char *const signals[] = {"TERM", "KILL"};
    FOR_EACH (i, COUNT_OF(commands) * COUNT_OF(signals)) {
        write_compiler(sandbox, "exec sleep 1000");
        /* A process without a parent may stay a zombie, which has no command line. */
        Outcome outcome =
            shell(sandbox,
                  PRIVATELY "CC=./fake %s & await '[ -s pid ]'; kill -%s $!; wait $!; "
                            "lives() { grep -qs sleep /proc/$(cat pid)/cmdline; }; "
                            "await '! lives && rmdir private 2>&-'; [ -s pid ] && ! lives && [ ! -e private ]",
                  commands[i / COUNT_OF(signals)], signals[i % COUNT_OF(signals)]);
        CHECK_STATUS(outcome, 0);
    }
}

/* A library that comes as source, with a resource, and a function that crashes on request. */
static void write_package(Sandbox *sandbox) {
    CHECK_STATUS(shell(sandbox, "mkdir -p P/Resources/Source && echo 1 > P/table.txt"), 0);
    write_file("P/Resources/Source/the gain.c", "#include <stdlib.h>\ndouble gain(double t, const char *file) {\n"
                                                "    if (t > 1.25) abort();\n    return 3 * t;\n}\n");
    write_file(
        "P/package.mo",
        "package P function gain input Real t; input String file; output Real y;\n"
        "  external \"C\" annotation(Library = \"gain\"); end gain;\n"
        "  model M Real y = gain(time, ModelicaServices.ExternalReferences.loadResource(\"modelica://P/table.txt\"));\n"
        "  annotation(experiment(StopTime = 1, Interval = 0.5)); end M; end P;");
    write_file("ModelicaServices.mo", "package ModelicaServices package ExternalReferences function loadResource\n"
                                      "input String uri; output String path; external \"C\"; end loadResource; end "
                                      "ExternalReferences; end ModelicaServices;");
}

#define ROWS "time,y\n0,0\n0.5,1.5\n1,3\n"

TEST(runs_share_a_cache_and_survive_its_damage) {
    write_package(sandbox);
    static const char *const damages[] = {
        "true",
        "find cache -type f -exec truncate -s 100 {} +",
        "find cache -type f -exec sh -c 'printf junk | dd of=\"$0\" conv=notrunc status=none' {} \\;",
        "find cache -type f -exec sh -c 'rm \"$0\"; mkdir \"$0\"' {} \\;",
        "rm -r cache; touch cache",
    };
    FOR_EACH (i, COUNT_OF(damages)) {
        Outcome outcome =
            shell(sandbox,
                  PRIVATELY "export XDG_CACHE_HOME=$PWD/cache; %s; "
                            "for i in 1 2 3; do simcc run -L . P P.M > $i & done; wait; cat 1 2 3; rmdir private",
                  damages[i]);
        CHECK_STATUS(outcome, 0);
        CHECK_TEXT(outcome.output, ROWS ROWS ROWS);
        CHECK_TEXT(outcome.errors, "");
    }
}

TEST(a_parent_that_ignores_its_children_does_no_harm) {
    write_package(sandbox);
    CHECK_TEXT(shell(sandbox, "env --ignore-signal=CHLD simcc run -L . P P.M").output, ROWS);
}

TEST(a_crash_in_external_code_keeps_the_rows_and_removes_the_resources) {
    write_package(sandbox);
    Outcome outcome = shell(sandbox, PRIVATELY "simcc build -L . P P.M -o m && ./m --stop 2 --solver euler -o a.csv");
    CHECK_STATUS(outcome, 70);
    CHECK_TEXT(read_file(sandbox, "a.csv"), ROWS);
    CHECK_STATUS(shell(sandbox, "rmdir private"), 0);
    outcome =
        shell(sandbox, PRIVATELY "mkfifo never; ./m --init never & await '[ -s private/*/*.txt ]'; kill $!; wait $!");
    CHECK_STATUS(outcome, 143);
    CHECK_STATUS(shell(sandbox, "rmdir private"), 0);
}

TEST(emitting_again_rebuilds_edited_external_code) {
    write_package(sandbox);
    const char *build = "simcc emit -L . P P.M -o out && env -u MAKEFLAGS make -C out CFLAGS=-O0 >&2 && out/model";
    CHECK_TEXT(shell(sandbox, "%s", build).output, ROWS);
    CHECK_TEXT(shell(sandbox, "sed -i 's/3 \\* t/4 * t/' P/Resources/Source/*.c && %s", build).output,
               "time,y\n0,0\n0.5,2\n1,4\n");
}

#define PICKER(annotation)                                                                                             \
    "package P function pick input Real t; output Real y; external \"C\" annotation(" annotation "); end pick;\n"      \
    "  model M Real y = pick(time); annotation(experiment(Interval = 0.5)); end M; end P;"
#define PICK "double pick(double t) { static const double table[] = {0, 1.5, 3}; return table[(int)(2 * t)]; }\n"

TEST(an_archive_that_cannot_be_moved_is_refused) {
    CHECK_STATUS(shell(sandbox, "mkdir -p P/Resources/Library"), 0);
    write_file("P/package.mo", PICKER("Library = \"pick\""));
    write_file("pick.c", PICK);
    static const char *const compilers[] = {"none", "cc"};
    FOR_EACH (i, 2 * COUNT_OF(compilers)) {
        bool is_movable = i < COUNT_OF(compilers);
        Outcome outcome = shell(
            sandbox, "cc -g -O2 -c %s pick.c && ar rc P/Resources/Library/libpick.a pick.o && CC=%s simcc run P P.M",
            is_movable ? "-fPIC" : "-fno-pic", compilers[i % COUNT_OF(compilers)]);
        CHECK_STATUS(outcome, is_movable ? 0 : 1);
        CHECK_CONTAINS(is_movable ? outcome.output : outcome.errors, is_movable ? ROWS : "-fPIC");
    }
}

TEST(headers_are_found_in_a_folder_with_a_colon) {
    CHECK_STATUS(shell(sandbox, "mkdir -p '12:30 {B}/P/Resources/Include'"), 0);
    write_file("12:30 {B}/P/package.mo", PICKER("Include = \"#include <pick.h>\""));
    write_file("12:30 {B}/P/Resources/Include/pick.h", "#include <stddef.h>\n" PICK);
    CHECK_TEXT(shell(sandbox, "cd 12* && CC=none XDG_CACHE_HOME=\"$PWD\" simcc run P P.M").output, ROWS);
}

/* As under SELinux, or systemd's MemoryDenyWriteExecute. */
TEST(a_ban_on_code_in_memory_is_named) {
    write_file("ban.c", "#include <sys/mman.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
                        "int mprotect(void *at, size_t size, int rights) {\n"
                        "    return rights & PROT_EXEC ? -1 : syscall(SYS_mprotect, at, size, rights);\n}\n");
    CHECK_STATUS(shell(sandbox, "cc -shared -fPIC ban.c -o ban.so"), 0);
    const char *banned = "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/ban.so simcc run " TANK;
    Outcome outcome = shell(sandbox, "%s", banned);
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome.errors, "use --engine cc");
    CHECK_STATUS(shell(sandbox, "%s --engine cc", banned), 0);
}
