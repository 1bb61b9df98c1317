/* From equations as written to equations in scalars. */
#include "compiler/xmile/translation.h"

#include <math.h>

/* A built-in function may use an argument twice, so nested calls can double the size of an equation at each level. */
static const double MAX_EQUATION_SIZE = 2e7;
enum { MAX_EQUATION_DEPTH = AST_MAX_DEPTH / 2 - 10, MAX_ALIAS_CHAIN = 100 };

const Node *scalar_node(const Context *context, Span span, Scalar *scalar) {
    if (!scalar) return NULL;
    Node *node = node_make(context->translation->arena, NODE_SCALAR, span, NULL, 0);
    node->scalar = scalar;
    return context->clamps_stocks && scalar->is_non_negative_stock ? FORMULA(context, span, "$max(#0, 0)", node) : node;
}

static double value_of_scalar(Scalar *scalar) {
    FOR_EACH (i, MAX_ALIAS_CHAIN) {
        if (scalar->graph || !scalar->variable || strcmp(scalar->variable->element->tag, "stock") == 0) break;
        const Node *equation = scalar->value ? scalar->value : scalar->written;
        scalar->is_structural = true;
        if (!equation || equation->kind != NODE_SCALAR) return equation ? constant_value(equation, false) : NAN;
        scalar = equation->scalar;
    }
    return NAN;
}

double constant_value(const Node *node, bool reads_constants) {
    if (node->kind == NODE_NUMBER) return node->number;
    if (node->kind == NODE_SCALAR && reads_constants) return value_of_scalar(node->scalar);
    if (node->kind == NODE_NEGATE) return -constant_value(node->children[0], reads_constants);
    double total = 0;
    if (node->kind == NODE_SUM) {
        FOR_EACH (i, node->count) total += constant_value(node->children[i], reads_constants);
        return total;
    }
    if (node->kind != NODE_BINARY || (node->op != AST_MULTIPLY && node->op != AST_DIVIDE)) return NAN;
    double left = constant_value(node->children[0], reads_constants),
           right = constant_value(node->children[1], reads_constants);
    return node->op == AST_MULTIPLY ? left * right : left / right;
}

static const Node *resolve_children(const Context *context, const Node *node) {
    Arena *arena = context->translation->arena;
    const Node **children = NEW_ARRAY(arena, const Node *, node->count);
    FOR_EACH (i, node->count) {
        Context inner = *context;
        if (node->kind == NODE_BINARY && node->op == AST_POWER && i == 0) {
            double exponent = constant_value(node->children[1], false);
            inner.clamps_stocks |= exponent != floor(exponent);
        }
        children[i] = resolve_node(&inner, node->children[i]);
        if (!children[i]) return NULL;
    }
    Node *resolved = node_make(arena, node->kind, node->span, children, node->count);
    resolved->op = node->op;
    resolved->text = node->text;
    if (resolved->size <= MAX_EQUATION_SIZE && resolved->depth <= MAX_EQUATION_DEPTH) return resolved;
    report_error(context->translation->compilation, node->span, "limit",
                 "the equation of %s is too large once its functions are expanded", context->owner->name);
    return NULL;
}

static const Node *resolve_name(const Context *context, const Node *node) {
    Translation *translation = context->translation;
    if (context->arguments) return resolve_builtin(context, node);
    const Node *argument = map_get(&context->module->arguments, name_key(translation, node->text));
    if (argument && node->count == 0) return argument;
    const XmileVariable *variable = xmile_find_variable(translation, context->module, node->text);
    if (variable) return resolve_element(context, variable, node, node->span);
    int32_t index = node->count == 0 ? resolve_index_name(context, node->text) : 0;
    return index ? node_number(translation->arena, node->span, index) : resolve_builtin(context, node);
}

static const Node *call_macro(const Context *context, const Node *call, const XmlElement *macro) {
    Translation *translation = context->translation;
    if (xml_child(macro, "sim_specs") || !xml_child(macro, "eqn")) {
        report_unsupported(translation->compilation, call->span, "the macro %s, which has %s,", call->text,
                           xml_child(macro, "eqn") ? "a time axis of its own" : "no equation");
        return NULL;
    }
    const char *prefix =
        arena_printf(translation->arena, "%s/%s %d.", context->owner->name, call->text, ++context->owner->helper_count);
    Context inner = {translation, declare_module(translation, macro, context->module, prefix, call->span),
                     .owner = context->owner};
    if (!inner.module) return NULL;
    int32_t count = 0, required = 0;
    FOR_EACH_CHILD (parameter, macro, "parm") {
        const char *fallback = xml_attribute(parameter, "default");
        const Node *value = NULL;
        if (count < call->count) {
            value = resolve_node(context, call->children[count]);
        } else if (fallback) {
            uint32_t *positions = NEW_ARRAY(translation->arena, uint32_t, strlen(fallback) + 1);
            for (size_t i = 0; i <= strlen(fallback); i++) positions[i] = parameter->span.begin;
            value =
                resolve_text(&inner, &(XmlElement){.span = parameter->span, .text = fallback, .positions = positions});
        }
        if (!value && (count < call->count || fallback)) return NULL;
        count++;
        if (!fallback) required = count;
        if (value) map_put(translation->arena, &inner.module->arguments, name_key(translation, parameter->text), value);
    }
    if (call->count < required || call->count > count) {
        report_error(translation->compilation, call->span, "arguments", "the macro %s takes %d arguments, not %d",
                     call->text, call->count > count ? count : required, call->count);
        return NULL;
    }
    resolve_module(translation, inner.module);
    return resolve_text(&inner, xml_child(macro, "eqn"));
}

static const Node *resolve_call(const Context *context, const Node *call) {
    Translation *translation = context->translation;
    if (context->arguments) return resolve_builtin(context, call);
    const XmlElement *macro = map_get(&translation->macros, name_key(translation, call->text));
    if (macro) return call_macro(context, call, macro);
    const XmileVariable *variable =
        call->count == 1 ? xmile_find_variable(translation, context->module, call->text) : NULL;
    if (!variable || !variable->scalars[0].graph) return resolve_builtin(context, call);
    return call_graph(context, variable, NULL, call->children[0], call->span);
}

const Node *resolve_node(const Context *context, const Node *node) {
    if (!node) return NULL;
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_SCALAR:
    case NODE_TIME:
    case NODE_INITIAL:
    case NODE_ACTIVE: return node;
    case NODE_NEGATE:
    case NODE_NOT:
    case NODE_SUM:
    case NODE_BINARY:
    case NODE_IF:
    case NODE_NATIVE: return resolve_children(context, node);
    case NODE_NAME: return resolve_name(context, node);
    case NODE_CALL: return resolve_call(context, node);
    case NODE_ARGUMENT: return context->arguments ? context->arguments[(int32_t)node->number] : NULL;
    case NODE_LIST:
    case NODE_WILDCARD:
    case NODE_RANGE: break;
    }
    report_error(context->translation->compilation, node->span, "xmile", "%s needs one value here",
                 context->owner->name);
    return NULL;
}

const Node *resolve_text(const Context *context, const XmlElement *element) {
    return resolve_node(context, node_parse(context->translation->compilation, context->translation->arena, element,
                                            context->owner->name));
}

const Node *resolve_formula(const Context *context, Span span, const char *text, const Node *const *arguments) {
    Context inner = *context;
    inner.arguments = arguments;
    return resolve_node(&inner,
                        node_parse_formula(context->translation->compilation, context->translation->arena, text, span));
}

static void resolve_scalar(const Context *context) {
    Scalar *scalar = context->owner;
    const XmileVariable *variable = scalar->variable;
    if (scalar->value || variable->leaves_conveyor) return; /* a connection or a conveyor defines it */
    if (!scalar->written) {
        report_error(context->translation->compilation, scalar->span, "xmile", "%s has no equation", scalar->name);
        return;
    }
    const Node *value = resolve_node(context, scalar->written);
    if (scalar->graph) value = apply_graph(context, scalar->graph, value, scalar->written->span);
    const XmlElement *at_start = xml_child(variable->element, "init_eqn"); /* Vensim's ACTIVE INITIAL */
    if (value && at_start) {
        const Node *parts[] = {value, resolve_text(context, at_start)};
        value = parts[1] ? node_make(context->translation->arena, NODE_ACTIVE, value->span, parts, 2) : NULL;
    }
    if (strcmp(variable->element->tag, "stock") == 0) {
        scalar->initial = value;
        if (value && !xml_child(variable->element, "conveyor")) resolve_stock(context);
    } else if (value && is_non_negative(context->translation, variable) && !(constant_value(value, false) >= 0)) {
        /* At zero, max has the derivative of its second argument, which an equilibrium without this flow needs. */
        scalar->value = FORMULA(context, value->span, "$max(0, #0)", value);
    } else {
        scalar->value = value;
    }
}

void resolve_module(Translation *translation, Module *module) {
    mark_conveyor_outflows(translation, module);
    FOR_EACH (round, 2)
        FOR_EACH (i, module->order.count) {
            const XmileVariable *variable = module->order.items[i];
            int32_t errors = translation->compilation->error_count;
            if (round == 1 && (errors > 0 || !xml_child(variable->element, "conveyor"))) continue;
            for (int32_t j = 0; j < variable->size && translation->compilation->error_count == errors; j++) {
                Context context = {translation, module, .owner = &variable->scalars[j]};
                (round == 0 ? resolve_scalar : resolve_conveyor)(&context);
            }
        }
}

static void resolve_connection(Translation *translation, const Module *module, const Module *inner,
                               const XmlElement *connection) {
    const char *to = xml_attribute(connection, "to"), *from = xml_attribute(connection, "from");
    if (!to || !from || !*from) return;
    const XmileVariable *target = xmile_require_variable(translation, inner, to, connection->span);
    const XmileVariable *source = xmile_find_variable(translation, module, from);
    if (!source) source = xmile_require_variable(translation, inner, from, connection->span);
    if (!target || !source || target->is_graph || target == source) return;
    FOR_EACH (i, target->size) {
        Scalar *scalar = &target->scalars[i];
        Context context = {translation, target->module, .owner = scalar};
        scalar->value = resolve_element(&context, source, NULL, connection->span);
        scalar->graph = NULL;
        if (!scalar->value) return;
    }
}

void resolve_connections(Translation *translation, const Module *module) {
    const XmlElement *holder = xml_child(module->element, "variables");
    FOR_EACH_CHILD (element, holder ? holder : module->element, "module") {
        const Module *inner = map_get(&module->modules, name_key(translation, xml_attribute(element, "name")));
        FOR_EACH_CHILD (connection, element, "connect") resolve_connection(translation, module, inner, connection);
    }
}
