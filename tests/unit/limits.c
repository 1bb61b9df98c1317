/* The limits of docs/limits.md: large models of real use give the right numbers, and past a limit comes a refusal. All
 * of it runs under a cap on memory and processor time, which quadratic work would break. */
#include "compiler/base/text.h"
#include "tests/unit/test.h"

#include <math.h>
#include <string.h>

/* The sanitizers reserve terabytes of addresses. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CAPPED "exec simcc "
#else
#define CAPPED "ulimit -v 2000000; ulimit -t 60; exec simcc "
#endif

#define FUNCTION(locals, body) "function f input Integer n; output Integer y; " locals " algorithm " body " end f;"
#define XMILE(variables)                                                                                               \
    "<xmile version='1.0'><sim_specs><start>0</start><stop>1</stop><dt>1</dt></sim_specs>"                             \
    "<dimensions><dim name='D' size='100000'/></dimensions><model><variables>" variables                               \
    "</variables></model></xmile>"

/* `$N|text|` stands for N copies of the text, in which # counts from 1 and @ from 0. */
static void append_expanded(Text *text, const char *pattern) {
    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            text_append_char(text, *at);
            continue;
        }
        char *body = NULL;
        int32_t count = (int32_t)strtol(at + 1, &body, 10);
        at = strchrnul(++body, '|');
        FOR_EACH (i, count) {
            for (const char *part = body; part < at; part++) {
                if (*part == '#' || *part == '@')
                    text_append_integer(text, i + (*part == '#'));
                else
                    text_append_char(text, *part);
            }
        }
    }
}

/* The pattern is a whole XMILE file, or the inside of a model. Returns the file's name. */
static const char *write_model(Sandbox *sandbox, const char *pattern) {
    bool is_xmile = *pattern == '<';
    Text text = {.arena = sandbox->arena};
    append_expanded(&text, is_xmile ? pattern : arena_printf(sandbox->arena, "model M %s end M;", pattern));
    const char *path = is_xmile ? "M.xmile" : "M.mo";
    write_file(path, text_string(&text));
    return path;
}

static void check_final(Sandbox *sandbox, const char *what, Outcome outcome, double expected) {
    Results results = results_from_csv(sandbox->arena, outcome.output);
    double found = results_final(&results, "y");
    CHECK(outcome.status == 0 && fabs(found - expected) <= 1e-5 * fabs(expected),
          "%s: status %d, and y is %.9g, not %.9g\n%.500s", what, outcome.status, found, expected, outcome.errors);
}

typedef struct {
    const char *pattern;
    double y; /* at time 1 */
} Large;

static void check_runs(Sandbox *sandbox, const Large *models, int32_t count) {
    FOR_EACH (i, count) {
        const char *path = write_model(sandbox, models[i].pattern);
        check_final(sandbox, models[i].pattern,
                    shell(sandbox, CAPPED "run %s --engine tcc --interval 1 --vars y", path), models[i].y);
    }
}

static void check_every_command(Sandbox *sandbox, Large model) {
    static const char *const commands[] = {"check",       "show flat",   "show units",   "show dae",
                                           "show blocks", "show states", "show diagram", "emit -o sources"};
    write_model(sandbox, model.pattern);
    FOR_EACH (i, COUNT_OF(commands)) {
        Outcome outcome = shell(sandbox, CAPPED "%s M.mo > /dev/null", commands[i]);
        CHECK(outcome.status == 0, "%s: status %d\n%.500s", commands[i], outcome.status, outcome.errors);
    }
    check_final(sandbox, "run", shell(sandbox, CAPPED "run M.mo --verify --interval 1 --vars y"), model.y);
    CHECK_STATUS(shell(sandbox, CAPPED "build M.mo -o built"), 0);
    check_final(sandbox, "build", shell(sandbox, "./built --interval 1 --vars y"), model.y);
}

TEST(a_sum_of_20000_terms_passes_every_command) {
    check_every_command(sandbox, (Large){"$20000|Real x# = #*time;| Real y = 0 $20000|+ x#|;", 20000 * 20001 / 2.0});
}

TEST(a_chain_of_100000_equations_passes_every_command) {
    check_every_command(
        sandbox, (Large){"Real x0, y = x0 $100000|, x#|; equation $100000|x# = x@ - 1;| x100000 = time;", 100001});
}

TEST(deep_models_below_the_limits_run) {
    const Large models[] = {
        {"Real y = $990|(|time$990|)|;", 1},
        {"Real x(start = 0, fixed = true), y = x; equation der(x) = $490|(1 + time/2*|1$490|)|;", 2 * log(2)},
        {"function f input Real x; output Real y = 0; algorithm while y < 1 loop y := $490|(1 + x*|1$490|)|; end while;"
         "end f; Real y = f(time/2);",
         2},
        {"Real y = 1$990|*(1 + time/990)|;", pow(1 + 1 / 990.0, 990)},
        {"Real y = if time < 0 then 0 $990|elseif 500*time < # then #| else 0;", 501},
        {"Real y; equation $990|if time < # + 1 then |y = 7;$990| else y = 0; end if;|", 7},
        {"Real y; equation $990|for i# in 1:1 loop |y = time;$990| end for;|", 1},
        {"$190|model C@ C# c; Real x = c.x + 1; end C@;| model C190 Real x = time; end C190; C0 c; Real y = c.x;", 191},
        {"$190|model C@ extends C#; end C@;| model C190 Real x = time; end C190; C0 c; Real y = c.x;", 1},
        {"$900|parameter Integer n@ = n# + 1;| parameter Integer n900 = 0; Real y = sum(fill(time, n0));", 900},
        {"$700|function f@ input Real x; output Real y; algorithm y := 1 + x*f#(x); end f@;|"
         "function f700 input Real x; output Real y = 0; end f700; Real y = f0(time);",
         700},
        {"Real x0 = exp(time) $30|, x# = der(x@)|, y = x30;", exp(1)},
        {FUNCTION("", "y := if n == 0 then 0 else 1 + f(n - 1);") "Real y = f(5000 + integer(time/2));", 5000},
        {XMILE("<aux name='y'><eqn>$390|(|TIME$390|)|</eqn></aux>"), 1}};
    check_runs(sandbox, models, COUNT_OF(models));
}

TEST(wide_models_take_no_quadratic_work) {
    const Large models[] = {
        {"Real x[10000] = (1:10000)*(1 + time), z[10000], y = sum(z);"
         "equation for i in 1:10000 loop z[i] = x[i]/sum(x); end for;",
         1},
        {"Real x[10000](each start = 1, each fixed = true), y = x[7];"
         "equation for i in 1:10000 loop der(x[i]) = -max(x); end for;",
         exp(-1)},
        {"constant Real c0 = 0 $10000|, c# = c@ + 1|; Real y = c10000*time;", 10000},
        {"Real x0 = time $10000|, x#|, y = x10000; algorithm $10000|x# := x@ + 1;|", 10001},
        {"parameter Real a[:] = {0 $20000|, #|}; Real y = a[1 + integer(time + 0.5)*20000];", 20000},
        {XMILE("<aux name='x0'><eqn>TIME</eqn></aux>$10000|<aux name='x#'><eqn>x@ + 1</eqn></aux>|"
               "<aux name='y'><eqn>x10000 $20000|+ TIME|</eqn></aux>"),
         30001}};
    check_runs(sandbox, models, COUNT_OF(models));
}

TEST(past_a_limit_comes_a_refusal) {
    static const struct {
        const char *pattern, *message;
    } models[] = {
        {"Real y = $100000|(|time$100000|)|;", "nested more than 1000 levels"},
        {"Real y = 1$100000|*time|;", "nested more than 1000 levels"},
        {"Real y = if time < 0 then 0 $5000|elseif time < # then #| else 0;", "nested more than 1000 levels"},
        {"Real y; equation $100000|if time < 1 then |y = 7;$100000| end if;|", "nested more than 1000 levels"},
        {"$100000|model C |$100000|end C;|", "nested more than 1000 levels"},
        {"$300|model C@ C# c; end C@;| model C300 end C300; C0 c;", "components nest more than 200 deep"},
        {"$300|type T@ = T#;| type T300 = Real; T0 y = 1;", "base classes nest more than 200 deep"},
        {"$60|model C@ extends C#; extends C#; end C@;| model C60 end C60; C0 c;", "at most 10000 base classes"},
        {"$9000|parameter Integer n@ = n#;| parameter Integer n9000 = 1; Real y[n0];", "more than 3000 deep"},
        {"Real y[1$32|, 1|];", "at most 32 dimensions"},
        {"Real y[100000, 100000];", "more than 50000000 elements"},
        {"Real y[60000000];", "at most 50000000 elements"},
        {"Real y = sum(sum(i*j*time for i in 1:100000) for j in 1:100000);", "written out more than 5000000 times"},
        {"Real y; algorithm y := sum(sum(i*j*time for i in 1:100000) for j in 1:100000);",
         "repeat at most 100000000 times"},
        {"Real x0 = exp(time) $40|, x# = der(x@)|;", "32 differentiations"},
        {"constant String s0 = \"a\" $60|, s# = s@ + s@|; Real y = time;", "a string has at most"},
        {FUNCTION("protected String s = \"a\";", "for i in 1:n loop s := s + s; end for;") "Real y[f(60)];",
         "a string has at most"},
        {FUNCTION("", "y := 1 + f(n + 1);") "Real y[f(1)];", "recurses too deeply"},
        {FUNCTION("protected Real a[n, n];", "y := 1;") "Real y[f(100000)];", "would hold more than"},
        {FUNCTION("protected Real a[n, n];", "while true loop a := a*a; end while;") "Real y[f(100)];",
         "the limit at compile time"},
        {"function f $300|input Real a#;| output Real y = 0; algorithm while y < a1 loop y := y + 1; end while; end f;"
         "Real y = f(time$299|, time|);",
         "at most 200 inputs"},
        {XMILE("<aux name='y'><eqn>$100000|(|TIME$100000|)|</eqn></aux>"), "limit of 400 levels"},
        {XMILE("<aux name='y'><eqn>$60|SAFEDIV(1, |TIME$60|)|</eqn></aux>"), "too large"},
        {XMILE("<aux name='y'><dimensions><dim name='D'/><dim name='D'/></dimensions><eqn>1</eqn></aux>"),
         "limit of 5000000"},
        {"$20000|Real x# = y#;|", "19900 more errors"}};
    FOR_EACH (i, COUNT_OF(models)) {
        Outcome outcome = shell(sandbox, CAPPED "run %s", write_model(sandbox, models[i].pattern));
        CHECK(outcome.status == 1 && strstr(outcome.errors, models[i].message), "%s: status %d\n%.500s",
              models[i].pattern, outcome.status, outcome.errors);
    }
}
