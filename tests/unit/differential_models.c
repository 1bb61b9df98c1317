/* A model grows part by part, each reading only the signals before it, so it is always balanced and solvable.
 * Its states are damped, and it jumps only at times or at the crossings of a rising variable, so every correct solver
 * gives nearly the same answer. */
#include "tests/unit/differential_models.h"
#include "compiler/base/text.h"
#include "tests/support/random.h"

typedef VECTOR(const char *) Lines;

typedef struct {
    Arena *arena;
    Random random;
    Lines signals, declarations, equations;
    int32_t part;
} Generator;

static const char *const CLASSES =
    "  connector Pin Real v; flow Real i; end Pin;\n"
    "  partial model Branch Pin p, n; Real v = p.v - n.v; equation p.i + n.i = 0; end Branch;\n"
    "  model Resistor extends Branch; parameter Real r = 1; equation v = r*p.i; end Resistor;\n"
    "  model Diode extends Branch; equation p.i = v + 0.2*v^3; end Diode;\n"
    "  model Capacitor extends Branch(v(start = 0)); parameter Real c = 1; equation c*der(v) = p.i; end Capacitor;\n"
    "  model Source extends Branch; input Real u; equation v = u; end Source;\n"
    "  model Ground Pin p; equation p.v = 0; end Ground;\n"
    "  record Point Real x, y; end Point;\n"
    "  function turn input Point p; input Real a = 0.5; output Point q;\n"
    "  algorithm q := Point(cos(a)*p.x - sin(a)*p.y, sin(a)*p.x + cos(a)*p.y); end turn;\n"
    "  function extremes input Real u[:]; output Real low = u[1], high = u[1];\n"
    "  algorithm for i in 2:size(u, 1) loop\n"
    "    if u[i] < low then low := u[i]; elseif u[i] > high then high := u[i]; end if; end for; end extremes;\n"
    "  function series input Real u; input Integer n; output Real y;\n"
    "  algorithm y := if n == 0 then 1 else 1 + sin(u)*series(u, n - 1)/n; end series;\n";

static int32_t pick(Generator *generator, int32_t limit) {
    return random_below(&generator->random, limit);
}

static const char *expand(Generator *generator, const char *pattern, int32_t depth);

static const char *expression(Generator *generator, int32_t depth) {
    static const char *const leaves[] = {"$", "$", "$", "$", "$", "#", "time", "0", "1", "2"};
    static const char *const forms[] = {"(? + ?)",
                                        "(? - ?)",
                                        "(-?)",
                                        "(? - ? + #)",
                                        "(#*?)",
                                        "(?*sin(?))",
                                        "(?/(2 + cos(?)))",
                                        "tanh(?)",
                                        "(sin(?)^2)",
                                        "((2 + sin(?))^(-#))",
                                        "sqrt(1 + ?^2)",
                                        "log(2 + sin(?))",
                                        "exp(-?^2)",
                                        "atan2(?, 1 + #)",
                                        "abs(?)",
                                        "min(?, ?)",
                                        "max({?, ?, #})",
                                        "(if time > # then ? else ?)",
                                        "(if rising < # and not time > # then ? else ?)",
                                        "noEvent(if k > 0.5 then ? else ?)",
                                        "(floor(3*rising + #)/4)",
                                        "mod(time + #, 0.37)",
                                        "sum(sin(j*?)/j for j in 1:3)",
                                        "({?, ?}*{#, -#})",
                                        "series(?, 3)"};
    if (depth == 0 || pick(generator, 4) == 0) return expand(generator, leaves[pick(generator, COUNT_OF(leaves))], 0);
    return expand(generator, forms[pick(generator, COUNT_OF(forms))], depth - 1);
}

/* In a pattern, ? is an expression, $ an earlier signal, # a number between 0.1 and 0.9, and @ the part's number. */
static const char *expand(Generator *generator, const char *pattern, int32_t depth) {
    Text text = {.arena = generator->arena};
    for (const char *at = pattern; *at; at++) {
        if (*at == '?')
            text_append(&text, expression(generator, depth));
        else if (*at == '$')
            text_append(&text, generator->signals.items[pick(generator, generator->signals.count)]);
        else if (*at == '#')
            text_printf(&text, "%.5f", random_between(&generator->random, 0.1, 0.9));
        else if (*at == '@')
            text_append_integer(&text, generator->part);
        else
            text_append_char(&text, *at);
    }
    return text_string(&text);
}

enum { MOST_LINES = 12, DEPTH = 3 };

typedef struct {
    const char *declarations[MOST_LINES], *equations[MOST_LINES], *signals[MOST_LINES];
} Part;

static const Part PARTS[] = {
    {{"Real a@"}, {"a@ = ?"}, {"a@"}},
    {{"Real a@ = ?"}, {0}, {"a@"}},
    {{"Real a@"}, {"? = 3*a@ - (a@ - ?)"}, {"a@"}},
    {{"Real a@, b@"}, {"a@ + $ = 0", "b@ = -a@"}, {"a@", "b@"}},
    {{"Real a@"}, {"exp(a@) = 2 + sin(?)"}, {"a@"}},
    {{"Real a@"}, {"a@ + #*sin(a@)/2 = ?"}, {"a@"}},
    {{"Real a@, b@"}, {"2*a@ + sin(?)*b@ = ?", "#*a@ - 3*b@ = ?"}, {"a@", "b@"}},
    {{"Real a@, b@"}, {"2*a@ + tanh(b@) = ?", "3*b@ - sin(a@) = ?"}, {"a@", "b@"}},
    {{"parameter Real p@ = #", "final parameter Real q@ = k*p@ + #"}, {0}, {"p@", "q@"}},
    {{"Real x@(start = #, fixed = true)"}, {"(1 + k)*der(x@) + x@ = ?"}, {"x@", "der(x@)"}},
    {{"Real x@(start = #, fixed = true)"}, {"der(x@) = 300*(sin(?) - x@)"}, {"x@"}},
    {{"Real x@(start = #, fixed = true), v@(start = 0, fixed = true)"},
     {"v@ = der(x@)", "der(v@) + v@ + 9*x@ = ?"},
     {"x@", "v@"}},
    {{"Real x@(start = #, fixed = true), y@, f@"},
     {"der(x@) = f@ - x@", "der(y@) = ? - f@", "y@ = 2*x@ + sin(time)"},
     {"y@", "f@"}},
    {{"Real x@[4](each start = #, each fixed = true)"},
     {"der(x@[1]) = ? - x@[1]", "for i in 2:4 loop der(x@[i]) = i*(x@[i - 1] - x@[i]) + #*$; end for"},
     {"x@[end]", "sum(x@)", "x@[2]"}},
    {{"Real u@[3]"}, {"[4, #, #; #, 5, -#; -#, #, 3]*u@ = {?, ?, ?}"}, {"u@[1]", "max(u@)", "sum(u@[2:3])"}},
    {{"Real m@[2, 2], u@[2]"},
     {"m@ = transpose({{?, #}, {#, ?}})", "u@ = sin(m@[:, 1]) .* {#, #} + m@[2, :]"},
     {"u@[1]", "u@[2]"}},
    {{"Real a@, b@"}, {"if time < # then a@ = ?; b@ = ?; else b@ = ?; a@ + b@/2 = ?; end if"}, {"a@", "b@"}},
    {{"Real a@, b@"}, {"(a@, b@) = extremes({?, ?, ?})"}, {"a@", "b@"}},
    {{"Point r@"}, {"r@ = turn(Point(?, ?), a = #)"}, {"r@.x", "r@.y"}},
    {{"Real d@(start = #, fixed = true)"}, {"when sample(#, 0.1 + #/3) then d@ = pre(d@)/2 + ?; end when"}, {"d@"}},
    {{"Integer n@(start = 0, fixed = true)", "Boolean c@ = rising > #"},
     {"when c@ then n@ = pre(n@) + 1; elsewhen time > # then n@ = pre(n@) - 2; end when"},
     {"n@", "(if c@ then 1 else #)"}},
    {{"Real x@(start = #, fixed = true)"},
     {"der(x@) = ? - x@", "when rising > # then reinit(x@, -pre(x@)/2); end when"},
     {"x@"}},
    {{"Source s@(u = ?)", "Resistor r@[2](r = {#, #})", "Diode d@", "Capacitor c@(c = #, v(fixed = true)), e@(c = #)",
      "Ground g@"},
     {"connect(s@.p, r@[1].p)", "connect(r@[1].n, d@.p)", "connect(r@[2].p, d@.p)", "connect(d@.n, c@.p)",
      "connect(e@.p, c@.p)", "connect(c@.n, g@.p)", "connect(e@.n, r@[2].n)", "connect(g@.p, e@.n)",
      "connect(s@.n, c@.n)"},
     {"c@.v", "d@.p.i"}}};

static void add_lines(Generator *generator, Lines *lines, const char *const *patterns) {
    for (; *patterns; patterns++) {
        const char *line = expand(generator, *patterns, pick(generator, DEPTH + 1));
        PUSH(generator->arena, *lines, line);
    }
}

static void add_part(Generator *generator, const Part *part) {
    generator->part++;
    add_lines(generator, &generator->declarations, part->declarations);
    add_lines(generator, &generator->equations, part->equations);
    add_lines(generator, &generator->signals, part->signals);
}

static void print_shuffled(Text *text, Lines lines, Random *order) {
    int32_t *places = NEW_ARRAY(text->arena, int32_t, lines.count);
    FOR_EACH (i, lines.count) places[i] = i;
    random_shuffle(order, places, lines.count);
    FOR_EACH (i, lines.count) text_printf(text, "  %s;\n", lines.items[places[i]]);
}

const char *generate_model(Arena *arena, uint64_t seed, uint64_t order) {
    static const Part first = {{"parameter Real k = #", "Real rising(start = 0, fixed = true)"},
                               {"der(rising) = 1 + #*cos(5*time)"},
                               {"k", "rising"}};
    Generator generator = {.arena = arena, .random = {seed}};
    add_part(&generator, &first);
    for (int32_t count = 2 + pick(&generator, 8); count > 0; count--)
        add_part(&generator, &PARTS[pick(&generator, COUNT_OF(PARTS))]);
    Text text = {.arena = arena};
    Random shuffler = {order};
    text_printf(&text, "model Generated\n%s", CLASSES);
    print_shuffled(&text, generator.declarations, &shuffler);
    text_append(&text, "equation\n");
    print_shuffled(&text, generator.equations, &shuffler);
    text_append(&text, "end Generated;\n");
    return text_string(&text);
}
