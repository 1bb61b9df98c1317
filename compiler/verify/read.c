/* What the evaluator reads: variables, derivatives, the operators of events, and calls.
 * A row lies between events or after one has settled, so pre(x) is x and sample, edge and change are false. */
#include "compiler/verify/probe.h"

#include "runtime/io/names.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Parameters, discrete variables and time carry only rounding errors; this much of the allowance covers those. */
static const double SHARE_OF_EXACT_VALUES = 1e-4;
/* The relative change of the fastest operand in a difference quotient: near the cube root of the precision. */
static const double DIFFERENCE_STEP = 1e-5;

/* From 0.5 to 1 in magnitude, the same for each read of one place in one trial. */
static double displacement(const Probe *probe, int32_t place) {
    if (probe->trial == 0) return 0;
    uint64_t bits = ((uint64_t)place << 8) + (uint64_t)(probe->trial + 1) / 2;
    FOR_EACH (round, 2) bits = (bits ^ bits >> 31) * UINT64_C(0x9E3779B97F4A7C15);
    double size = 0.5 + (double)(bits >> 20 & 1023) / 2048;
    return ((bits >> 40) + (uint64_t)probe->trial) % 2 ? size : -size;
}

/* Aliases move apart, since the equation that made them equal is among those checked. */
static double moved(const Probe *probe, const double *v, SimReference reference, int32_t identity, bool is_exact) {
    double value = sim_read(v, reference);
    double scale = is_exact ? SHARE_OF_EXACT_VALUES * fabs(value) : probe->scene->peaks[abs(reference)];
    return value + displacement(probe, identity) * probe->scene->allowance * scale;
}

static bool find_reference(const SimModel *model, int32_t variable, int32_t order, SimReference *reference) {
    *reference = model->elements.rows[variable].value;
    for (const SimDerivative *row = order ? sim_first_derivative(model, variable) : NULL; row;
         row = sim_next_derivative(model, row))
        if (row->order == order) {
            *reference = row->value;
            return true;
        }
    return order == 0;
}

static bool contains(IntVector list, int32_t item) {
    FOR_EACH (i, list.count)
        if (list.items[i] == item) return true;
    return false;
}

/* The passes of an event are not in the result, so only what cannot have changed in between is beyond doubt. */
static const double *row_in_when(Probe *probe, int32_t variable, SimReference reference, bool is_pre) {
    const Scene *scene = probe->scene;
    Variability variability = flat_declaration_of(scene->flat, variable)->variability;
    if (contains(probe->reinitialized, variable)) return scene->before;
    bool has_changed = sim_read(scene->before, reference) != sim_read(scene->v, reference);
    if (!contains(probe->own, variable) && (has_changed || variability == VARIABILITY_DISCRETE))
        probe->is_doubtful = true;
    return is_pre ? scene->before : scene->v;
}

static bool read_leaf(Probe *probe, int32_t variable, int32_t order, bool is_pre, Leaf *leaf) {
    const Scene *scene = probe->scene;
    const Declaration *declaration = flat_declaration_of(scene->flat, variable);
    bool is_exact = declaration->variability != VARIABILITY_CONTINUOUS;
    SimReference reference, rate;
    if (declaration->type->kind == TYPE_OBJECT || declaration->type->kind == TYPE_CLOCK) return false;
    if (scene->flat->variables.items[variable].is_folded || (order > 0 && is_exact)) {
        *leaf = order > 0 ? (Leaf){0} : scene->flat->variables.items[variable].value;
        return true;
    }
    if (!find_reference(scene->model, variable, order, &reference)) return false;
    const double *v = probe->is_in_when ? row_in_when(probe, variable, reference, is_pre) : scene->v;
    if (declaration->type->kind == TYPE_STRING)
        leaf->string = sim_string_text(scene->instance, sim_read(v, reference));
    else if (declaration->type->kind == TYPE_REAL)
        leaf->number = moved(probe, v, reference, 4 * variable + order + 1, is_exact);
    else
        leaf->number = sim_read(v, reference);
    if (!probe->is_differentiating || is_exact) return true;
    probe->scene->lacks_derivative = !find_reference(scene->model, variable, order + 1, &rate);
    if (scene->lacks_derivative) return false;
    probe->fastest_rate = fmax(probe->fastest_rate, fabs(sim_read(v, rate)) / scene->peaks[abs(reference)]);
    leaf->number += probe->shift * moved(probe, v, rate, 4 * variable + order + 2, false);
    return true;
}

bool probe_read_variable(Probe *probe, int32_t variable, Leaf *leaf) {
    return read_leaf(probe, variable, 0, false, leaf);
}

/* Before an algorithm assigns it, a continuous variable has its start value, which the result does not tell. */
static bool read_operand(Probe *probe, Operand operand, int32_t order, bool is_pre, Leaf *leaf) {
    const FlatModel *flat = probe->scene->flat;
    if (operand < 0) {
        leaf->number = order > 0 ? 0 : flat->numbers.items[~operand];
        return true;
    }
    const Assignment *assignment = is_pre ? NULL : map_get(&probe->assigned, &flat->variables.items[operand]);
    if (!assignment) return read_leaf(probe, operand, order, is_pre, leaf);
    if (order > 0 || probe->is_differentiating) return false;
    *leaf = assignment->leaf;
    return assignment->is_set || (flat_declaration_of(flat, operand)->variability == VARIABILITY_DISCRETE &&
                                  read_leaf(probe, operand, 0, false, leaf));
}

static bool read_in_slot(Probe *probe, const Expr *slot, int32_t position, int32_t order, bool is_pre, Leaf *leaf) {
    Operand operand = probe->row[slot->as.slot + position];
    if (slot != probe->target_root) return read_operand(probe, operand, order, is_pre, leaf);
    leaf->number = operand;
    return true;
}

static bool read_element(Evaluator *evaluator, const Expr *slot, int32_t element, double *number) {
    Leaf leaf = {0};
    bool is_read = read_in_slot(evaluator->context, slot, element, 0, false, &leaf);
    *number = leaf.number;
    return is_read;
}

static Value read_slot(Probe *probe, const Expr *slot, int32_t order, bool is_pre) {
    int32_t count = type_leaf_count(slot->type);
    Leaf *leaves = type_is_number(slot->type) ? &probe->scalar : NEW_ARRAY(probe->evaluator.arena, Leaf, count);
    FOR_EACH (i, count)
        if (!read_in_slot(probe, slot, i, order, is_pre, &leaves[i])) return (Value){0};
    return (Value){slot->type, leaves};
}

static Value uniform_value(Probe *probe, const Type *type, double number) {
    int32_t count = type_leaf_count(type);
    if (count == SIZE_UNKNOWN) return (Value){0};
    Leaf *leaves = NEW_ARRAY(probe->evaluator.arena, Leaf, count);
    FOR_EACH (i, count) leaves[i].number = number;
    return (Value){type, leaves};
}

static Value shifted_value(Probe *probe, const Expr *expr, double shift) {
    probe->shift = shift;
    return flat_evaluate(&probe->evaluator, expr);
}

/* Two central differences. Their gap and their rounding are the error, by which the trials move the result. The jump
 * between the one-sided slopes shrinks with the step, except at a kink. */
static Value differentiate(Probe *probe, const Expr *expr) {
    enum { POINT_COUNT = 5 };
    static const double offsets[POINT_COUNT] = {0, -1, 1, -4, 4};
    Value values[POINT_COUNT];
    double step = 0;
    probe->fastest_rate = 1 / probe->scene->time_scale;
    FOR_EACH (i, POINT_COUNT) {
        values[i] = shifted_value(probe, expr, offsets[i] * step);
        if (!values[i].type || type_leaf_count(values[i].type) != type_leaf_count(values[0].type)) return (Value){0};
        if (i == 0) step = DIFFERENCE_STEP / probe->fastest_rate;
    }
    int32_t count = type_leaf_count(values[0].type);
    Leaf *slopes = NEW_ARRAY(probe->evaluator.arena, Leaf, count);
    FOR_EACH (leaf, count) {
        double y[POINT_COUNT];
        FOR_EACH (i, POINT_COUNT) y[i] = values[i].leaves[leaf].number;
        double near = (y[2] - y[1]) / (2 * step), far = (y[4] - y[3]) / (8 * step),
               rounding = 16 * DBL_EPSILON * fabs(y[0]) / step;
        double near_jump = fabs(y[2] - 2 * y[0] + y[1]) / step, far_jump = fabs(y[4] - 2 * y[0] + y[3]) / (4 * step);
        if (near_jump > far_jump / 2 + rounding) return (Value){0};
        slopes[leaf].number =
            near + displacement(probe, (int32_t)expr->span.begin) * 16 * (fabs(near - far) + rounding);
    }
    return (Value){values[0].type, slopes};
}

Value probe_derivative(Probe *probe, const Expr *expr) {
    if (probe->is_differentiating) return (Value){0};
    probe->is_differentiating = true;
    Value derivative = differentiate(probe, expr);
    probe->is_differentiating = false;
    probe->shift = 0;
    return derivative;
}

static bool is_builtin(const Expr *expr, Builtin which) {
    return expr->kind == EXPR_BUILTIN && expr->as.builtin.which == which;
}

static Value read_derivative(Probe *probe, const Expr *expr) {
    enum { MAX_ORDER = 2 };
    const Expr *inner = expr;
    int32_t order = 0;
    for (; is_builtin(inner, BUILTIN_DER) && order < MAX_ORDER; order++) inner = inner->as.builtin.arguments.items[0];
    return inner->kind == EXPR_SLOT ? read_slot(probe, inner, order, false)
                                    : probe_derivative(probe, expr->as.builtin.arguments.items[0]);
}

static Value read_operator(Probe *probe, const Expr *expr) {
    const Expr *argument = expr->as.builtin.arguments.count > 0 ? expr->as.builtin.arguments.items[0] : NULL;
    switch (expr->as.builtin.which) {
    case BUILTIN_DER: return read_derivative(probe, expr);
    case BUILTIN_PRE:
        if (argument && argument->kind == EXPR_SLOT) return read_slot(probe, argument, 0, true);
        return !argument || probe->is_in_when || probe->targets.count > 0 ? (Value){0}
                                                                          : flat_evaluate(&probe->evaluator, argument);
    case BUILTIN_INITIAL: return uniform_value(probe, expr->type, probe->is_initial);
    case BUILTIN_TERMINAL:
        return probe->scene->model->summary.flags & SIM_MODEL_USES_TERMINAL && probe->scene->before
                   ? (Value){0}
                   : uniform_value(probe, expr->type, probe->scene->v[SIM_TERMINAL]);
    case BUILTIN_EDGE:
    case BUILTIN_CHANGE:
    case BUILTIN_SAMPLE: return probe->is_in_when ? (Value){0} : uniform_value(probe, expr->type, 0);
    default: return (Value){0}; /* delay and spatialDistribution need the history between the rows */
    }
}

static Value read(Evaluator *evaluator, const Expr *expr) {
    Probe *probe = evaluator->context;
    const Scene *scene = probe->scene;
    if (expr->kind == EXPR_SLOT) return read_slot(probe, expr, 0, false);
    if (expr->kind == EXPR_BUILTIN) return read_operator(probe, expr);
    if (expr->kind == EXPR_LOCAL) {
        const Value *value = map_get(&probe->iterators, expr->as.local);
        return value ? *value : (Value){0};
    }
    double time = scene->v[SIM_TIME];
    probe->scalar.number =
        time + probe->shift +
        displacement(probe, 0) * scene->allowance * SHARE_OF_EXACT_VALUES * fmax(fabs(time), scene->time_scale);
    return (Value){expr->type, &probe->scalar};
}

/* ---- Calls. ---- */

static bool is_repeatable(Scene *scene, const Function *function);

static bool expr_is_repeatable(void *scene, const Expr *expr) {
    if (!expr) return true;
    bool is_call = expr->kind == EXPR_CALL || expr->kind == EXPR_FUNCTION;
    if (is_call && !expr->as.call.through && !is_repeatable(scene, expr->as.call.function)) return false;
    FOR_EACH (i, expr_child_count(expr))
        if (!expr_is_repeatable(scene, expr_child(expr, i))) return false;
    return true;
}

/* External code may print or keep a state, so calling it again could change the run. */
static bool is_repeatable(Scene *scene, const Function *function) {
    static const bool yes = true, no = false;
    const bool *known = map_get(&scene->function_verdicts, function);
    if (known) return *known;
    map_put(scene->lasting, &scene->function_verdicts, function, &yes);
    bool only_fails =
        function->external && function->outputs.count == 0 && strcmp(function->external->symbol, "ModelicaError") == 0;
    bool verdict = only_fails || (!function->is_impure && !function->external &&
                                  statements_visit(function->body, expr_is_repeatable, scene));
    FOR_EACH (i, function->variables.count)
        verdict = verdict && expr_is_repeatable(scene, function->variables.items[i]->binding);
    map_put(scene->lasting, &scene->function_verdicts, function, verdict ? &yes : &no);
    return verdict;
}

/* A derivative annotation may differ from the slope of its function, and a moved argument may fail an assertion. */
static Value run_call(void *context, Arena *arena, const Expr *call, const Value *arguments) {
    Probe *probe = context;
    Scene *scene = probe->scene;
    if ((probe->is_differentiating && call->as.call.function->derivative_count > 0) || !expr_is_repeatable(scene, call))
        return (Value){0};
    Compilation *compilation = scene->compilation;
    int32_t diagnostic_count = compilation->diagnostics.count, error_count = compilation->error_count;
    Value outputs = scene->runner.run(scene->runner.context, arena, call, arguments);
    compilation->diagnostics.count = diagnostic_count;
    compilation->error_count = error_count;
    return outputs;
}

void probe_start(Probe *probe, Scene *scene, const Operand *row, int32_t trial) {
    *probe = (Probe){.scene = scene, .row = row, .trial = trial};
    probe->evaluator = (Evaluator){.compilation = scene->compilation,
                                   .arena = scene->arena,
                                   .functions = {run_call, probe},
                                   .read = read,
                                   .read_element = read_element,
                                   .context = probe,
                                   .is_quiet = true};
}
