/* Verifying a result.
 * Input:  the flat model, and the rows of a run.
 * Output: the worst scaled residual, with its equation and time.
 * Method: a residual is scaled to a backward error: by how much, relative to their sizes, the operands would have to
 *         move to explain it. Trials move them by the allowance in fixed pseudo-random directions. A condition that is
 *         about to switch flips in some trial, so an event needs no case of its own. */
#include "compiler/verify/verify.h"

#include "compiler/routines/routines.h"
#include "compiler/verify/probe.h"

#include <math.h>
#include <string.h>

enum {
    FEW_TRIALS = 4,
    MANY_TRIALS = 64,       /* before a failure stands: several conditions may have to flip at once */
    CHECKS_PER_ARENA = 4096 /* bounds the memory of a row */
};

/* The allowance is this many tolerances, within bounds: differences are no more exact than the lower, and a slip in a
 * simplification is rarely smaller than the upper. */
static const double TOLERANCES = 100, LEAST_ALLOWANCE = 1e-7, GREATEST_ALLOWANCE = 1e-3;
static const double ROUNDING = 1e-15;

typedef enum { CHECK_EQUATIONS, CHECK_DERIVATIVE, CHECK_WHEN, CHECK_BINDING } CheckKind;

typedef struct {
    CheckKind kind;
    const Equation *equation;
    const Declaration *declaration;
    int32_t branch;
} Check;

typedef struct {
    double scaled; /* NAN if the check could not be made */
    Sides sides;
    Check check;
    double time;
} Residual;

struct Verifier {
    Scene scene;
    bool checks_initial;
    double *before;
    bool *is_checked, *lacks_derivative; /* by equation */
    int64_t row_count, check_count;
    Residual worst;
};

static bool run_probe(Scene *scene, Check check, int32_t trial, SidesVector *sides) {
    const Template *form = check.equation ? check.equation->form : NULL;
    Probe probe;
    probe_start(&probe, scene,
                scene->flat->operands.items + (form ? check.equation->row : check.declaration->binding.row), trial);
    probe.is_initial = form && form->is_initial;
    bool is_evaluated = !form                            ? probe_binding(&probe, check.declaration)
                        : check.kind == CHECK_DERIVATIVE ? probe_differentiated(&probe, form->body.items[0])
                        : check.kind == CHECK_WHEN       ? probe_when_branch(&probe, form->body.items[0], check.branch)
                        : form->kind == TEMPLATE_ALGORITHM ? probe_algorithm(&probe, form->body)
                                                           : probe_equations(&probe, form->body);
    *sides = probe.sides;
    return is_evaluated;
}

static double difference(Sides sides) {
    return sides.left == sides.right ? 0 : sides.left - sides.right;
}

/* `change` is the most that a trial has moved the residual. */
static double scale_residual(const Scene *scene, Sides sides, double change) {
    double residual = fabs(difference(sides)), size = fabs(sides.left) + fabs(sides.right);
    if (!isfinite(residual)) return 1;
    bool is_switching = change >= residual / 2 && residual > sqrt(scene->allowance) * size;
    return residual == 0 || is_switching ? 0 : residual / (size + change / scene->allowance);
}

static Residual worst_of(const Scene *scene, Check check, SidesVector sides, const double *changes) {
    Residual worst = {.check = check, .time = scene->v[SIM_TIME]};
    FOR_EACH (i, sides.count) {
        double scaled = scale_residual(scene, sides.items[i], changes[i]);
        if (i > 0 && scaled <= worst.scaled) continue;
        worst.scaled = scaled;
        worst.sides = sides.items[i];
    }
    return worst;
}

/* Trials only lower a residual, so they stop once it is no longer the worst. */
static Residual measure(Verifier *verifier, Check check) {
    Scene *scene = &verifier->scene;
    SidesVector sides, others;
    if (!run_probe(scene, check, 0, &sides)) return (Residual){.scaled = NAN};
    double *changes = NEW_ARRAY(scene->arena, double, sides.count);
    Residual residual = worst_of(scene, check, sides, changes);
    int32_t evaluated = 0;
    for (int32_t trial = 1; residual.scaled > fmax(verifier->worst.scaled, ROUNDING); trial++) {
        if (trial > (residual.scaled > scene->allowance ? MANY_TRIALS : FEW_TRIALS))
            return evaluated > 0 ? residual : (Residual){.scaled = NAN};
        if (!run_probe(scene, check, trial, &others)) continue;
        if (others.count != sides.count) return (Residual){.scaled = NAN};
        evaluated++;
        FOR_EACH (i, sides.count)
            changes[i] = fmax(changes[i], fabs(difference(others.items[i]) - difference(sides.items[i])));
        residual = worst_of(scene, check, sides, changes);
    }
    return residual;
}

/* If what a when-clause sets has changed, one of its branches must explain it. */
static Residual measure_when(Verifier *verifier, const Equation *equation) {
    Scene *scene = &verifier->scene;
    const Statement *when = equation->form->body.items[0];
    Probe probe;
    probe_start(&probe, scene, scene->flat->operands.items + equation->row, 0);
    Residual best = {.scaled = NAN};
    FOR_EACH (i, scene->before && probe_when_has_fired(&probe, when) ? when->as.branches.count : 0) {
        Residual residual = measure(verifier, (Check){CHECK_WHEN, equation, .branch = i});
        if (isnan(residual.scaled)) return residual;
        if (i == 0 || residual.scaled < best.scaled) best = residual;
    }
    return best;
}

/* False if there was nothing to record. */
static bool record(Verifier *verifier, Residual residual) {
    if (residual.scaled > verifier->worst.scaled || (!verifier->worst.sides.span.begin && residual.sides.span.begin))
        verifier->worst = residual;
    if (++verifier->check_count % CHECKS_PER_ARENA == 0) {
        arena_release(verifier->scene.arena);
        verifier->scene.arena = arena_scratch(verifier->scene.lasting);
    }
    return !isnan(residual.scaled);
}

static void check_equation(Verifier *verifier, int32_t number) {
    const Equation *equation = &verifier->scene.flat->equations.items[number];
    const Template *form = equation->form;
    if (form->body.count == 0 || (form->is_initial && (verifier->row_count > 0 || !verifier->checks_initial))) return;
    bool is_when = form->kind != TEMPLATE_ALGORITHM && form->body.items[0]->kind == STATEMENT_WHEN;
    Residual residual =
        is_when ? measure_when(verifier, equation) : measure(verifier, (Check){CHECK_EQUATIONS, .equation = equation});
    verifier->is_checked[number] |= record(verifier, residual);
    if (form->is_initial || verifier->lacks_derivative[number]) return;
    verifier->scene.lacks_derivative = false;
    record(verifier, measure(verifier, (Check){CHECK_DERIVATIVE, .equation = equation}));
    verifier->lacks_derivative[number] = verifier->scene.lacks_derivative;
}

static void start_run(Verifier *verifier) {
    Scene *scene = &verifier->scene;
    const SimSettings *settings = sim_settings(scene->instance);
    double duration = settings->stop - settings->start;
    scene->time_scale = isnormal(duration) ? duration : 1;
    scene->allowance = fmin(fmax(TOLERANCES * settings->tolerance, LEAST_ALLOWANCE), GREATEST_ALLOWANCE);
    FOR_EACH (place, scene->model->summary.value_count)
        scene->peaks[place] = fmax(sim_nominal(scene->instance, place), fabs(scene->v[place]));
    FOR_EACH (i, scene->flat->declarations.count) {
        const Declaration *declaration = scene->flat->declarations.items[i];
        if (declaration->binding.expr)
            record(verifier, measure(verifier, (Check){CHECK_BINDING, .declaration = declaration}));
    }
}

Verifier *verify_create(Compilation *compilation, const FlatModel *model, SimInstance *instance, bool checks_initial) {
    Arena *arena = compilation->arena;
    Verifier *verifier = NEW(arena, Verifier);
    const SimModel *compiled = sim_model(instance);
    verifier->scene = (Scene){.compilation = compilation,
                              .flat = model,
                              .model = compiled,
                              .instance = instance,
                              .runner = routines_runner(compilation),
                              .lasting = arena,
                              .arena = arena_scratch(arena),
                              .peaks = NEW_ARRAY(arena, double, compiled->summary.value_count)};
    /* The first row comes after the events at the start, which may undo what initialization set. */
    verifier->checks_initial = checks_initial && !(compiled->summary.flags & SIM_MODEL_HAS_EVENT_CODE);
    verifier->before = NEW_ARRAY(arena, double, compiled->summary.value_count);
    verifier->is_checked = NEW_ARRAY(arena, bool, model->equations.count);
    verifier->lacks_derivative = NEW_ARRAY(arena, bool, model->equations.count);
    return verifier;
}

void verify_row(Verifier *verifier, SimRowKind kind, const double *v) {
    Scene *scene = &verifier->scene;
    int32_t value_count = scene->model->summary.value_count;
    scene->v = v;
    if (scene->time_scale == 0) start_run(verifier);
    /* Here the conditions are still held at their old values, which the equations as written do not know of. */
    if (kind == SIM_ROW_BEFORE_EVENT) {
        scene->before = memcpy(verifier->before, v, (size_t)value_count * sizeof *v);
        return;
    }
    FOR_EACH (place, value_count) scene->peaks[place] = fmax(scene->peaks[place], fabs(v[place]));
    FOR_EACH (i, scene->flat->equations.count) check_equation(verifier, i);
    scene->before = NULL;
    verifier->row_count++;
}

SimStatus verify_report(Verifier *verifier) {
    const Scene *scene = &verifier->scene;
    const Residual *worst = &verifier->worst;
    Compilation *compilation = scene->compilation;
    const Equation *equation = worst->check.equation;
    Span span = equation && equation->form->kind == TEMPLATE_CONNECTION ? equation->span : worst->sides.span;
    if (!span.begin) span = scene->flat->span;
    int32_t unchecked = 0, count = scene->flat->equations.count;
    FOR_EACH (i, count) unchecked += !verifier->is_checked[i];
    if (!(worst->scaled > scene->allowance)) {
        report_note(compilation, span, "verify",
                    "verified %d of %d equations at %lld points; the worst residual is %.2g, here at time %g",
                    count - unchecked, count, (long long)verifier->row_count, worst->scaled, worst->time);
        return SIM_DONE;
    }
    Diagnostic *diagnostic = report_error(compilation, span, "verify",
                                          "the result does not satisfy %sthis equation at time %.10g: the residual is "
                                          "%.2g, where the tolerance explains %.2g",
                                          worst->check.kind == CHECK_DERIVATIVE ? "the derivative of " : "",
                                          worst->time, worst->scaled, scene->allowance);
    diagnostic->status = SIM_FAILED;
    diagnostic_add_detail(compilation, diagnostic, "the left side is %.15g and the right side is %.15g",
                          worst->sides.left, worst->sides.right);
    if (equation && equation->scope > 0) {
        Text scope = {.arena = compilation->arena};
        flat_print_scope(&scope, scene->flat, equation->scope);
        diagnostic_add_detail(compilation, diagnostic, "in %s", text_string(&scope));
    }
    return SIM_FAILED;
}
