/* The built-in functions, section 3.5 of the standard. Most are formulas; those with a memory add hidden stocks. */
#include "compiler/xmile/translation.h"

#include <math.h>

enum { MAX_ARGUMENTS = 5, MAX_ORDER = 10000, MAX_RANKED = 1000 /* ranking takes the square of this */ };

typedef struct {
    const Context *context;
    const Node *node;
    const struct Builtin *builtin;
    Span span;
    int32_t count;
    const Node *arguments[MAX_ARGUMENTS];
} Call;

typedef struct Builtin {
    const char *name;
    int32_t least, most; /* arguments */
    const char *formula;
    const char *stepped; /* for a fixed step, if it differs */
    const Node *(*expand)(Call *call);
    bool takes_unresolved; /* `expand` resolves the arguments itself */
} Builtin;

#define EXPAND(call, ...) FORMULA((call)->context, (call)->span, __VA_ARGS__)

static Arena *arena_of(const Call *call) {
    return call->context->translation->arena;
}

static const Node *number(const Call *call, double value) {
    return node_number(arena_of(call), call->span, value);
}

static const Node *refuse(const Call *call, const char *problem) {
    report_error(call->context->translation->compilation, call->span, "arguments", "%s %s", call->node->text, problem);
    return NULL;
}

/* ---- Time and the settings of the run. ---- */

static const Node *expand_time(Call *call) {
    return node_make(arena_of(call), NODE_TIME, call->span, NULL, 0);
}

static const Node *expand_setting(Call *call) {
    static const char *const names[SETTING_COUNT] = {"$start", "$stop", "$step"};
    Translation *translation = call->context->translation;
    const char *name = call->builtin->name;
    Setting setting = strcmp(name, "starttime") == 0  ? SETTING_START
                      : strcmp(name, "stoptime") == 0 ? SETTING_STOP
                                                      : SETTING_STEP;
    Scalar **scalar = &translation->setting_scalars[setting];
    if (!*scalar) {
        *scalar = NEW(translation->arena, Scalar);
        **scalar = (Scalar){.name = names[setting],
                            .span = call->span,
                            .value = number(call, translation->settings[setting]),
                            .is_hidden = true,
                            .is_setting = true};
        PUSH(translation->arena, translation->scalars, *scalar);
    }
    return scalar_node(call->context, call->span, *scalar);
}

static const Node *expand_self(Call *call) {
    return scalar_node(call->context, call->span, call->context->owner);
}

static const Node *expand_initial(Call *call) {
    return node_make(arena_of(call), NODE_INITIAL, call->span, call->arguments, 1);
}

/* ---- Delays and smoothing. ---- */

/* A fixed step delays by a whole number of steps. */
static const Node *expand_delay(Call *call) {
    const Node *input = call->arguments[0], *initial = call->count == 3 ? call->arguments[2] : input;
    bool is_stepped = call->context->translation->is_stepped;
    const Node *duration = is_stepped ? EXPAND(call, "DT*$floor(#0/DT + 0.5)", call->arguments[1]) : call->arguments[1];
    const char *text = is_stepped ? "IF TIME + 1e-6*DT < STARTTIME + #1 THEN INIT(#2) ELSE $delay(#0, #1, #3)"
                                  : "IF TIME < STARTTIME + #1 THEN INIT(#2) ELSE $delay(#0, #1, #3)";
    bool is_fixed = !isnan(constant_value(call->arguments[1], false));
    const Node *parts[] = {EXPAND(call, text, input, duration, initial, is_fixed ? duration : number(call, 1e300)),
                           initial};
    return parts[0] ? node_make(arena_of(call), NODE_ACTIVE, call->span, parts, 2) : NULL;
}

/* A stage that is faster than the step overshoots. The run checks it, since -p, --step and time can all change that. */
static void check_stage_time(const Call *call, const Node *stage_time, int32_t order) {
    Translation *translation = call->context->translation;
    const Node *condition = translation->is_stepped ? EXPAND(call, "$noEvent(#0 >= 0.999999*DT)", stage_time) : NULL;
    if (!condition) return;
    const char *least = order == 1 ? "DT" : arena_printf(arena_of(call), "%d*DT", order);
    const char *message = arena_printf(arena_of(call),
                                       "the delay or smoothing time in %s is below %s, so the result overshoots and "
                                       "may be unstable; use a smaller --step, or --solver auto",
                                       call->context->owner->name, least);
    PUSH(arena_of(call), translation->cautions, ((Caution){condition, message}));
}

/* A cascade of first-order stages. Those of a material delay hold what is in transit, so that it is conserved when the
 * delay time changes. */
static const Node *expand_cascade(Call *call) {
    const char *name = call->builtin->name, *suffix = name + strlen(name) - 1;
    bool has_order = *suffix == 'n', is_material = *name == 'd';
    double order = has_order ? constant_value(call->arguments[2], true) : *suffix - '0';
    if (!(order >= 1 && order <= MAX_ORDER && order == floor(order)))
        return refuse(call, arena_printf(arena_of(call), "needs an order that is a constant whole number from 1 to %d",
                                         MAX_ORDER));
    const Node *signal = call->arguments[0],
               *initial = call->count == 3 + has_order ? call->arguments[2 + has_order] : signal;
    const Node *duration =
        order == 1 ? call->arguments[1] : EXPAND(call, "#0/#1", call->arguments[1], number(call, order));
    check_stage_time(call, duration, (int32_t)order);
    FOR_EACH (i, (int32_t)order) {
        Scalar *stage = declare_helper(call->context, name, call->span);
        if (!stage) return NULL;
        const Node *level = scalar_node(call->context, call->span, stage);
        stage->initial = is_material ? EXPAND(call, "#0*#1", initial, duration) : initial;
        stage->value = EXPAND(call, is_material ? "#0 - #1/#2" : "(#0 - #1)/#2", signal, level, duration);
        signal = is_material ? EXPAND(call, "#0/#1", level, duration) : level;
    }
    return signal;
}

/* ---- Random numbers: a function of the stream and of the number of the step. ---- */

static const Node *expand_random(Call *call) {
    int32_t seed = call->builtin->most - 1;
    if (call->count == seed) call->arguments[seed] = number(call, -++call->context->translation->stream_count);
    call->arguments[seed + 1] = EXPAND(call, "$floor((TIME - STARTTIME)/DT + 1e-6)", NULL);
    return resolve_formula(call->context, call->span, call->builtin->formula, call->arguments);
}

/* ---- Arrays. ---- */

static const Node *extreme_of(const Call *call, const Node *const *items, int32_t count) {
    if (count == 1) return items[0];
    return EXPAND(call,
                  strcmp(call->builtin->name, "min") == 0   ? "$min(#0, #1)"
                  : strcmp(call->builtin->name, "max") == 0 ? "$max(#0, #1)"
                                                            : "#0*#1",
                  extreme_of(call, items, count / 2), extreme_of(call, items + count / 2, count - count / 2));
}

static const Node *sum_of(const Call *call, const Node *const *items, int32_t count) {
    FOR_EACH (i, count)
        if (!items[i]) return NULL;
    return count == 1 ? items[0] : node_make(arena_of(call), NODE_SUM, call->span, items, count);
}

static const Node *deviation_of(const Call *call, const Node *const *items, int32_t count) {
    Scalar *mean = declare_helper(call->context, "mean", call->span);
    if (!mean) return NULL;
    mean->value = EXPAND(call, "#0/#1", sum_of(call, items, count), number(call, count));
    const Node **squares = NEW_ARRAY(arena_of(call), const Node *, count);
    FOR_EACH (i, count)
        squares[i] = EXPAND(call, "(#0 - #1)^2", items[i], scalar_node(call->context, call->span, mean));
    return EXPAND(call, "$sqrt(#0/#1)", sum_of(call, squares, count), number(call, count));
}

/* Of all elements of the one argument, or of several single values. */
static const Node *expand_reduction(Call *call) {
    VECTOR(const Node *) items = {0};
    FOR_EACH (i, call->count) {
        const Node *argument = call->node->children[i];
        const Node *values =
            call->count == 1 ? resolve_all_elements(call->context, argument) : resolve_node(call->context, argument);
        if (!values) return NULL;
        FOR_EACH (j, call->count == 1 ? values->count : 1)
            PUSH(arena_of(call), items, call->count == 1 ? values->children[j] : values);
    }
    const char *name = call->builtin->name;
    if (strcmp(name, "sum") == 0) return sum_of(call, items.items, items.count);
    if (strcmp(name, "mean") == 0)
        return EXPAND(call, "#0/#1", sum_of(call, items.items, items.count), number(call, items.count));
    return strcmp(name, "stddev") == 0 ? deviation_of(call, items.items, items.count)
                                       : extreme_of(call, items.items, items.count);
}

static const Node *expand_size(Call *call) {
    Translation *translation = call->context->translation;
    const Node *argument = call->node->children[0];
    const Axis *axis =
        argument->kind == NODE_NAME ? map_get(&translation->axes, name_key(translation, argument->text)) : NULL;
    const Node *values = axis ? NULL : resolve_all_elements(call->context, argument);
    return axis || values ? number(call, axis ? axis->size : values->count) : NULL;
}

/* The index of the element that is number n in ascending order; of equal ones the first comes first. */
static const Node *expand_rank(Call *call) {
    const Node *values = resolve_all_elements(call->context, call->node->children[0]),
               *wanted = resolve_node(call->context, call->node->children[1]);
    if (!values || !wanted) return NULL;
    int32_t count = values->count;
    if (count > MAX_RANKED) return refuse(call, arena_printf(arena_of(call), "takes at most %d elements", MAX_RANKED));
    const Node **terms = NEW_ARRAY(arena_of(call), const Node *, count),
               **before = NEW_ARRAY(arena_of(call), const Node *, count);
    FOR_EACH (i, count) {
        FOR_EACH (j, count)
            before[j] = j == i ? number(call, 0.5)
                               : EXPAND(call, j < i ? "#0 <= #1" : "#0 < #1", values->children[j], values->children[i]);
        terms[i] = EXPAND(call, "IF $abs(#0 + 0.5 - #1) < 0.5 THEN #2 ELSE 0", sum_of(call, before, count), wanted,
                          number(call, i + 1));
    }
    return sum_of(call, terms, count);
}

/* ---- The rest. ---- */

static const Node *expand_lookup(Call *call) {
    const Node *table = call->node->children[0];
    if (table->kind != NODE_NAME) return refuse(call, "needs the name of a graphical function");
    const XmileVariable *variable =
        xmile_require_variable(call->context->translation, call->context->module, table->text, table->span);
    return variable ? call_graph(call->context, variable, table, call->node->children[1], call->span) : NULL;
}

static const Node *expand_root(Call *call) {
    Context inner = *call->context;
    inner.clamps_stocks = true;
    return EXPAND(call, "$sqrt(#0)", resolve_node(&inner, call->node->children[0]));
}

static const Node *expand_rounding(Call *call) {
    const char *text = !call->context->translation->truncates ? call->builtin->formula
                       : call->count == 1                     ? "$div(#0, 1)"
                                                              : "$rem(#0, #1)";
    return resolve_formula(call->context, call->span, text, call->arguments);
}

/* With a fixed step, time is nudged so that a step that rounding leaves just short of an instant counts as at it. */
// clang-format off
static const Builtin BUILTINS[] = {
    {"abs", 1, 1, .formula = "$abs(#0)"},
    {"arccos", 1, 1, .formula = "$acos(#0)"},
    {"arcsin", 1, 1, .formula = "$asin(#0)"},
    {"arctan", 1, 1, .formula = "$atan(#0)"},
    {"cos", 1, 1, .formula = "$cos(#0)"},
    {"cosh", 1, 1, .formula = "$cosh(#0)"},
    {"exp", 1, 1, .formula = "$exp(#0)"},
    {"inf", 0, 0, .formula = "1.7976931348623157e308"},
    {"int", 1, 1, "$floor(#0)", .expand = expand_rounding},
    {"ln", 1, 1, .formula = "$log(#0)"},
    {"log10", 1, 1, .formula = "$log10(#0)"},
    {"mod", 2, 2, "$mod(#0, #1)", .expand = expand_rounding},
    {"pi", 0, 0, .formula = "3.141592653589793"},
    {"round", 1, 1, .formula = "$floor(#0 + 0.5)"},
    {"safediv", 2, 2, .formula = "SAFEDIV(#0, #1, 0)"},
    {"safediv", 3, 3, .formula = "IF $noEvent(#1 = 0) THEN #2 ELSE #0/#1"},
    {"sin", 1, 1, .formula = "$sin(#0)"},
    {"sinh", 1, 1, .formula = "$sinh(#0)"},
    {"sqrt", 1, 1, .expand = expand_root, .takes_unresolved = true},
    {"tan", 1, 1, .formula = "$tan(#0)"},
    {"tanh", 1, 1, .formula = "$tanh(#0)"},
    {"exprnd", 1, 2, "#0*$" XMILE_FUNCTIONS "exponential(#1, #2)", .expand = expand_random},
    {"lognormal", 2, 3, "$" XMILE_FUNCTIONS "logNormal(#0, #1, #2, #3)", .expand = expand_random},
    {"normal", 2, 3, "#0 + #1*$" XMILE_FUNCTIONS "normal(#2, #3)", .expand = expand_random},
    {"poisson", 1, 2, "$" XMILE_FUNCTIONS "poisson(#0, #1, #2)", .expand = expand_random},
    {"random", 2, 3, "#0 + (#1 - #0)*$" XMILE_FUNCTIONS "uniform(#2, #3)", .expand = expand_random},
    {"uniform", 2, 3, "#0 + (#1 - #0)*$" XMILE_FUNCTIONS "uniform(#2, #3)", .expand = expand_random},
    {"delay", 2, 3, .expand = expand_delay},
    {"delay1", 2, 3, .expand = expand_cascade},
    {"delay3", 2, 3, .expand = expand_cascade},
    {"delayn", 3, 4, .expand = expand_cascade},
    {"smth1", 2, 3, .expand = expand_cascade},
    {"smth3", 2, 3, .expand = expand_cascade},
    {"smthn", 3, 4, .expand = expand_cascade},
    {"trend", 2, 2, .formula = "TREND(#0, #1, 0)"},
    {"trend", 3, 3, .formula = "(SAFEDIV(#0, SMTH1(#0, #1, #0/(1 + #2*#1)), 1) - 1)/#1"},
    {"forcst", 3, 3, .formula = "#0*(1 + #2*TREND(#0, #1))"},
    {"forcst", 4, 4, .formula = "#0*(1 + #2*TREND(#0, #1, #3))"},
    {"pulse", 2, 2, "IF TIME >= #1 AND TIME < #1 + DT THEN #0/DT ELSE 0",
     .stepped = "IF TIME + 1e-6*DT >= #1 AND TIME + 1e-6*DT < #1 + DT THEN #0/DT ELSE 0"},
    {"pulse", 3, 3, "IF TIME >= #1 AND $mod(TIME - #1, IF #2 > 0 THEN #2 ELSE 1e300) < DT THEN #0/DT ELSE 0",
     .stepped = "IF TIME + 1e-6*DT >= #1 AND $mod(TIME + 1e-6*DT - #1, IF #2 > 0 THEN #2 ELSE 1e300) < DT THEN #0/DT ELSE 0"},
    {"ramp", 2, 2, .formula = "IF TIME > #1 THEN #0*(TIME - #1) ELSE 0"},
    {"ramp", 3, 3, .formula = "IF TIME > #1 THEN #0*((IF TIME < #2 THEN TIME ELSE #2) - #1) ELSE 0"},
    {"step", 2, 2, "IF TIME >= #1 THEN #0 ELSE 0", .stepped = "IF TIME + 1e-6*DT >= #1 THEN #0 ELSE 0"},
    {"dt", 0, 0, .expand = expand_setting},
    {"starttime", 0, 0, .expand = expand_setting},
    {"stoptime", 0, 0, .expand = expand_setting},
    {"time", 0, 0, .expand = expand_time},
    {"if_then_else", 3, 3, .formula = "IF #0 THEN #1 ELSE #2"},
    {"init", 1, 1, .expand = expand_initial},
    {"previous", 1, 1, .formula = "DELAY(#0, DT, 0)"},
    {"previous", 2, 2, .formula = "DELAY(#0, DT, #1)"},
    {"self", 0, 0, .expand = expand_self},
    {"lookup", 2, 2, .expand = expand_lookup, .takes_unresolved = true},
    {"max", 1, INT32_MAX, .expand = expand_reduction, .takes_unresolved = true},
    {"mean", 1, INT32_MAX, .expand = expand_reduction, .takes_unresolved = true},
    {"min", 1, INT32_MAX, .expand = expand_reduction, .takes_unresolved = true},
    {"prod", 1, INT32_MAX, .expand = expand_reduction, .takes_unresolved = true},
    {"stddev", 1, INT32_MAX, .expand = expand_reduction, .takes_unresolved = true},
    {"sum", 1, INT32_MAX, .expand = expand_reduction, .takes_unresolved = true},
    {"rank", 2, 2, .expand = expand_rank, .takes_unresolved = true},
    {"size", 1, 1, .expand = expand_size, .takes_unresolved = true},
};
// clang-format on

static const Node *refuse_unknown(const Context *context, const Node *node, const char *name) {
    /* Functions that Stella adds to the standard. */
    static const char vendor_names[] =
        " allocate cgrowth coswave counter derivn endval factorial gammaln history interpolate irr"
        " lookuparea lookupinv lookupmean montecarlo nan npv pct pmt pv fv rootn runcount sinwave"
        " beta binomial gamma geometric logistic negbinomial pareto triangular weibull ";
    Translation *translation = context->translation;
    if (node->kind == NODE_CALL && strstr(vendor_names, arena_printf(translation->arena, " %s ", name)))
        report_unsupported(translation->compilation, node->span, "the function %s in %s", node->text,
                           context->owner->name);
    else if (node->kind == NODE_CALL)
        report_error(translation->compilation, node->span, "unknown-name", "there is no function or macro %s",
                     node->text);
    else
        xmile_require_variable(translation, context->module, node->text, node->span);
    return NULL;
}

const Node *resolve_builtin(const Context *context, const Node *node) {
    const char *name = name_key(context->translation, node->text);
    if (strncmp(name, "std.", 4) == 0 || strncmp(name, "isee.", 5) == 0) name = strchr(name, '.') + 1;
    Call call = {context, node, .span = node->span, .count = node->count};
    int32_t least = INT32_MAX, most = 0;
    for (const Builtin *builtin = BUILTINS; builtin < BUILTINS + COUNT_OF(BUILTINS); builtin++) {
        if (*builtin->name != *name || strcmp(builtin->name, name) != 0 ||
            (node->kind == NODE_NAME && (builtin->most > 0 || node->count > 0)))
            continue;
        if (node->count >= builtin->least && node->count <= builtin->most) call.builtin = builtin;
        if (builtin->least < least) least = builtin->least;
        most = builtin->most;
    }
    if (least == INT32_MAX) return refuse_unknown(context, node, name);
    if (!call.builtin)
        return refuse(&call, arena_printf(arena_of(&call), "takes at %s %d arguments, not %d",
                                          node->count < least ? "least" : "most", node->count < least ? least : most,
                                          node->count));
    FOR_EACH (i, call.builtin->takes_unresolved ? 0 : node->count) {
        call.arguments[i] = resolve_node(context, node->children[i]);
        if (!call.arguments[i]) return NULL;
    }
    if (call.builtin->expand) return call.builtin->expand(&call);
    bool is_stepped = context->translation->is_stepped && call.builtin->stepped;
    return resolve_formula(context, node->span, is_stepped ? call.builtin->stepped : call.builtin->formula,
                           call.arguments);
}
