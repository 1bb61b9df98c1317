/* The rates of change of stocks: reservoirs, and conveyors (section 3.7.2 of the standard). */
#include "compiler/xmile/translation.h"

#include <math.h>

bool is_non_negative(const Translation *translation, const XmileVariable *variable) {
    const char *tag = variable->element->tag;
    const XmlElement *stated = xml_child(variable->element, "non_negative");
    const XmlElement *behaviors[] = {xml_child(variable->module->element, "behavior"),
                                     xml_child(translation->file, "behavior")};
    FOR_EACH (i, strcmp(tag, "aux") == 0 ? 0 : COUNT_OF(behaviors)) {
        if (!stated) stated = xml_child(xml_child(behaviors[i], tag), "non_negative");
        if (!stated) stated = xml_child(behaviors[i], "non_negative");
    }
    return stated && (!*stated->text || xml_is_true(stated->text));
}

static Span text_span(const XmlElement *element) {
    return (Span){element->positions[0], element->positions[strlen(element->text)]};
}

/* A flow with more dimensions than the stock is summed over those. */
static const Node *flow_named(const Context *context, const XmlElement *name) {
    Arena *arena = context->translation->arena;
    Span span = text_span(name);
    const XmileVariable *flow = xmile_require_variable(context->translation, context->module, name->text, span);
    if (!flow) return NULL;
    if (flow->rank <= context->owner->variable->rank) return resolve_element(context, flow, NULL, span);
    const Node *subscripts[MAX_XMILE_RANK];
    FOR_EACH (i, flow->rank) {
        Node *subscript = node_make(arena, NODE_NAME, span, NULL, 0);
        subscript->text = flow->axes[i]->name;
        subscripts[i] = subscript;
    }
    Node *reference = node_make(arena, NODE_NAME, span, subscripts, flow->rank);
    reference->text = name->text;
    const Node *parts = resolve_all_elements(context, reference);
    return !parts              ? NULL
           : parts->count == 1 ? parts->children[0]
                               : node_make(arena, NODE_SUM, span, parts->children, parts->count);
}

/* Inflows less outflows. */
static const Node *net_flow(const Context *context) {
    Arena *arena = context->translation->arena;
    const XmlElement *stock = context->owner->variable->element;
    VECTOR(const Node *) terms = {0};
    FOR_EACH (is_outflow, 2)
        FOR_EACH_CHILD (name, stock, is_outflow ? "outflow" : "inflow") {
            const Node *flow = flow_named(context, name);
            if (!flow) return NULL;
            PUSH(arena, terms, is_outflow ? node_make(arena, NODE_NEGATE, flow->span, &flow, 1) : flow);
        }
    if (terms.count == 0) return node_number(arena, stock->span, 0);
    return terms.count == 1 ? terms.items[0] : node_make(arena, NODE_SUM, stock->span, terms.items, terms.count);
}

void resolve_stock(const Context *context) {
    Scalar *stock = context->owner;
    stock->value = net_flow(context);
    if (!stock->is_non_negative_stock) return;
    const char *clamp = context->translation->is_stepped ? "$max(#0, -#1/DT)" : "IF #1 <= 0 AND #0 < 0 THEN 0 ELSE #0";
    stock->value = FORMULA(context, stock->span, clamp, stock->value, scalar_node(context, stock->span, stock));
}

void mark_conveyor_outflows(Translation *translation, const Module *module) {
    FOR_EACH (i, module->order.count) {
        const XmlElement *stock = module->order.items[i]->element;
        FOR_EACH_CHILD (name, xml_child(stock, "conveyor") ? stock : NULL, "outflow") {
            XmileVariable *flow = xmile_require_variable(translation, module, name->text, text_span(name));
            if (flow) flow->leaves_conveyor = true;
        }
    }
}

/* What enters a conveyor leaves it one transit time later, less what leaks on the way. */
typedef struct {
    const Context *context;
    const XmlElement *element;
    Span span;
    const Node *contents, *transit;
    const Node *leakage; /* the sum of the leak fractions; NULL if nothing leaks */
    Scalar *exit;
    bool is_exponential;
} Conveyor;

#define EXPAND(conveyor, ...) FORMULA((conveyor)->context, (conveyor)->span, __VA_ARGS__)

static bool refuse(const Conveyor *conveyor, Span span, const char *feature) {
    report_unsupported(conveyor->context->translation->compilation, span, "the conveyor %s, with %s,",
                       conveyor->context->owner->name, feature);
    return false;
}

static const Node *helper_for(const Conveyor *conveyor, const char *purpose, const Node *value) {
    Scalar *helper = value ? declare_helper(conveyor->context, purpose, value->span) : NULL;
    if (!helper) return NULL;
    helper->value = value;
    return scalar_node(conveyor->context, conveyor->span, helper);
}

/* NULL, without an error, if the flow is not one scalar for each element of the conveyor. */
static Scalar *own_flow(const Conveyor *conveyor, const XmlElement *name) {
    const Node *flow = flow_named(conveyor->context, name);
    if (flow && flow->kind == NODE_SCALAR && flow->scalar->variable->size == conveyor->context->owner->variable->size)
        return flow->scalar;
    if (flow) refuse(conveyor, text_span(name), "a flow of other dimensions");
    return NULL;
}

static bool has_only_known_options(const Conveyor *conveyor) {
    static const char *const options[][3] = {{"arrest", "0", "an arrest condition"},
                                             {"sample", "1", "a sampled transit time"}};
    FOR_EACH (i, COUNT_OF(options)) {
        const XmlElement *option = xml_child(conveyor->element, options[i][0]);
        if (option && *option->text && strcmp(option->text, options[i][1]) != 0)
            return refuse(conveyor, option->span, options[i][2]);
    }
    return !xml_is_true(xml_attribute(conveyor->element, "discrete")) ||
           refuse(conveyor, conveyor->span, "discrete batches");
}

/* Until the leak has its equation, its value is its fraction. */
static bool read_leak(Conveyor *conveyor, Scalar *flow) {
    const XmlElement *element = flow->variable->element, *leak = xml_child(element, "leak");
    if (xml_number(element, "leak_start", 0) != 0 || xml_number(element, "leak_end", 1) != 1)
        return refuse(conveyor, element->span, "a leak zone");
    Context context = {conveyor->context->translation, flow->variable->module, .owner = flow};
    const Node *fraction = leak && *leak->text ? resolve_text(&context, leak)
                           : flow->written     ? resolve_node(&context, flow->written)
                                               : EXPAND(conveyor, "0", NULL);
    flow->value = helper_for(conveyor, "leak fraction", fraction);
    conveyor->leakage = conveyor->leakage ? EXPAND(conveyor, "#0 + #1", conveyor->leakage, flow->value) : flow->value;
    return conveyor->leakage;
}

static bool read_outflows(Conveyor *conveyor) {
    FOR_EACH_CHILD (name, conveyor->element->parent, "outflow") {
        Scalar *flow = own_flow(conveyor, name);
        if (!flow) return false;
        if (!conveyor->exit && !xml_child(flow->variable->element, "leak"))
            conveyor->exit = flow;
        else if (!read_leak(conveyor, flow))
            return false;
    }
    return conveyor->exit || refuse(conveyor, conveyor->span, "no outflow at its end");
}

/* The rate that the capacity and the inflow limit admit; NULL if there is neither. */
static const Node *admitted_rate(const Conveyor *conveyor) {
    const Node *room = NULL;
    FOR_EACH (is_capacity, 2) {
        const XmlElement *element = xml_child(conveyor->element, is_capacity ? "capacity" : "in_limit");
        const Node *limit = element && *element->text ? resolve_text(conveyor->context, element) : NULL;
        if (!limit || constant_value(limit, false) > 1e300) continue;
        if (is_capacity) limit = EXPAND(conveyor, "(#0 - #1)/DT", limit, conveyor->contents);
        FOR_EACH_CHILD (name, is_capacity ? conveyor->element->parent : NULL, "outflow")
            limit = EXPAND(conveyor, "#0 + #1", limit, flow_named(conveyor->context, name));
        room = room ? EXPAND(conveyor, "$min(#0, #1)", room, limit) : limit;
    }
    return room;
}

/* The sum of the inflows, which are served in their order. */
static const Node *limit_inflows(const Conveyor *conveyor) {
    const Node *room = admitted_rate(conveyor), *total = NULL;
    FOR_EACH_CHILD (name, conveyor->element->parent, "inflow") {
        Scalar *flow = own_flow(conveyor, name);
        if (!flow) return NULL;
        if (room && flow->variable->leaves_conveyor)
            return refuse(conveyor, text_span(name), "a limit on what another conveyor delivers"), NULL;
        if (!flow->variable->leaves_conveyor &&
            (room || !is_non_negative(conveyor->context->translation, flow->variable)))
            flow->value = !room ? EXPAND(conveyor, "$max(#0, 0)", flow->value)
                                : EXPAND(conveyor, total ? "$max($min(#0, #1 - #2), 0)" : "$max($min(#0, #1), 0)",
                                         flow->value, room, total);
        const Node *rate = scalar_node(conveyor->context, text_span(name), flow);
        total = total ? EXPAND(conveyor, "#0 + #1", total, rate) : rate;
    }
    return total ? total : EXPAND(conveyor, "0", NULL);
}

/* The integral of a rate over the stay of what leaves now. With a fixed step, a batch does not leak in the step in
 * which it enters, but in that in which it leaves. */
static const Node *exposure_to(const Conveyor *conveyor, const Node *rate) {
    const Node *change = EXPAND(conveyor, "#0 - DELAY(#0, #1)", rate, conveyor->transit);
    const Node *exposure = helper_for(conveyor, "exposure", change);
    if (exposure) exposure->scalar->initial = EXPAND(conveyor, "#0*#1", rate, conveyor->transit);
    return conveyor->context->translation->is_stepped ? EXPAND(conveyor, "#0 + DT*#1", exposure, change) : exposure;
}

/* The share of what entered that reaches the end, and the contents per unit of a steady inflow. */
static void describe_leakage(const Conveyor *conveyor, const Node **survival, const Node **residence) {
    bool is_stepped = conveyor->context->translation->is_stepped;
    const Node *leakage = conveyor->leakage, *transit = conveyor->transit;
    if (conveyor->is_exponential) {
        const Node *rate = is_stepped ? EXPAND(conveyor, "-LN($max(1 - #0*DT, 1e-300))/DT", leakage) : leakage;
        *survival = EXPAND(conveyor, "EXP(-#0)", exposure_to(conveyor, rate));
        *residence = EXPAND(conveyor, "SAFEDIV(1 - #1, #0, #2)", leakage, *survival, transit);
    } else {
        *survival = EXPAND(conveyor, "1 - #0/#1", exposure_to(conveyor, leakage), transit);
        *residence = EXPAND(conveyor, is_stepped ? "#1 - #0*(#1 - DT)/2" : "#1*(1 - #0/2)", leakage, transit);
    }
}

/* Linear leakage takes a fixed share of each batch as it entered, so it needs the contents as if nothing had leaked. */
static const Node *gross_contents(const Conveyor *conveyor, const Node *entering, const Node *leaving,
                                  const Node *initial_rate) {
    const Node *gross = helper_for(conveyor, "gross contents", EXPAND(conveyor, "#0 - #1", entering, leaving));
    if (gross) gross->scalar->initial = EXPAND(conveyor, "#0*#1", initial_rate, conveyor->transit);
    return EXPAND(conveyor, "#0/#1", gross, conveyor->transit);
}

void resolve_conveyor(const Context *context) {
    Scalar *stock = context->owner;
    const XmlElement *element = xml_child(stock->variable->element, "conveyor"), *length = xml_child(element, "len");
    if (stock->value) return; /* an input of a module */
    Conveyor conveyor = {context, element, element->span, scalar_node(context, stock->span, stock),
                         .is_exponential = xml_is_true(xml_attribute(element, "exponential_leak"))};
    if (!length)
        report_error(context->translation->compilation, element->span, "xmile",
                     "the conveyor %s has no transit time <len>", stock->name);
    if (!length || !has_only_known_options(&conveyor) || !read_outflows(&conveyor)) return;
    const Node *transit = resolve_text(context, length);
    if (context->translation->is_stepped) transit = EXPAND(&conveyor, "DT*$max(ROUND(#0/DT), 1)", transit);
    conveyor.transit = helper_for(&conveyor, "transit time", transit);
    if (!conveyor.transit) return;
    PUSH(context->translation->arena, context->translation->transit_times, conveyor.transit->scalar);
    const Node *survival = NULL, *residence = conveyor.transit, *entering = limit_inflows(&conveyor);
    if (conveyor.leakage) describe_leakage(&conveyor, &survival, &residence);
    const Node *initial_rate = EXPAND(&conveyor, "INIT(#0/#1)", conveyor.contents, residence);
    const Node *leaving = EXPAND(&conveyor, "DELAY(#0, #1, #2)", entering, conveyor.transit, initial_rate);
    conveyor.exit->value = conveyor.leakage ? EXPAND(&conveyor, "#0*#1", survival, leaving) : leaving;
    const Node *leaking = conveyor.leakage && !conveyor.is_exponential
                              ? gross_contents(&conveyor, entering, leaving, initial_rate)
                              : conveyor.contents;
    FOR_EACH_CHILD (name, element->parent, "outflow") {
        Scalar *flow = own_flow(&conveyor, name);
        if (flow && flow != conveyor.exit) flow->value = EXPAND(&conveyor, "#0*#1", flow->value, leaking);
    }
    stock->value = net_flow(context);
}
