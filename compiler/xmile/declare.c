/* Dimensions, modules and variables, spread into scalars with their equations as written. */
#include "compiler/xmile/translation.h"

#include "runtime/io/nearest.h"

#include <math.h>

static const char *required_name(Translation *translation, const XmlElement *element) {
    const char *name = xml_attribute(element, "name");
    if (name && *name_key(translation, name)) return name;
    report_error(translation->compilation, element->span, "xmile", "this <%s> has no name", element->tag);
    return NULL;
}

static Axis *read_axis(Translation *translation, const XmlElement *element, const char *name) {
    Axis *axis = NEW(translation->arena, Axis);
    axis->name = name;
    FOR_EACH_CHILD (label, element, "elem") axis->size++;
    double number = axis->size > 0 ? axis->size : xml_number(element, "size", 0);
    if (!(number >= 1 && number <= MAX_SCALARS && number == floor(number))) {
        report_error(translation->compilation, element->span, "xmile",
                     "the dimension %s needs elements, or a size from 1 to %d", name, MAX_SCALARS);
        return NULL;
    }
    axis->labels = axis->size > 0 ? NEW_ARRAY(translation->arena, const char *, axis->size) : NULL;
    axis->size = (int32_t)number;
    const char **next = axis->labels;
    for (const XmlElement *label = xml_child(element, "elem"); label && next; label = xml_next(label)) {
        *next = required_name(translation, label);
        if (!*next) return NULL;
        map_put(translation->arena, &axis->positions, name_key(translation, *next), next);
        next++;
    }
    return axis;
}

void declare_axes(Translation *translation) {
    FOR_EACH_CHILD (element, xml_child(translation->file, "dimensions"), "dim") {
        const char *name = required_name(translation, element);
        if (name)
            map_put(translation->arena, &translation->axes, name_key(translation, name),
                    read_axis(translation, element, name));
    }
}

int32_t axis_position(Translation *translation, const Axis *axis, const char *label) {
    Name key = name_key(translation, label), own = name_key(translation, axis->name);
    size_t own_size = strlen(own);
    const char **found = map_get(&axis->positions, key);
    if (!found && strncmp(key, own, own_size) == 0 && key[own_size] == '.') {
        key = name_of(translation->compilation, key + own_size + 1);
        found = map_get(&axis->positions, key);
    }
    if (found) return (int32_t)(found - axis->labels);
    char *end;
    long number = strtol(key, &end, 10);
    return !*end && number >= 1 && number <= axis->size ? (int32_t)number - 1 : -1;
}

static bool has_room(Translation *translation, double count, Span span) {
    if (translation->scalars.count + count <= MAX_SCALARS) return true;
    report_error(translation->compilation, span, "limit", "the model has more than the limit of %d variables",
                 MAX_SCALARS);
    return false;
}

Scalar *declare_helper(const Context *context, const char *purpose, Span span) {
    Translation *translation = context->translation;
    if (!has_room(translation, 1, span)) return NULL;
    Scalar *helper = NEW(translation->arena, Scalar);
    *helper = (Scalar){.name = arena_printf(translation->arena, "%s/%s %d", context->owner->name, purpose,
                                            ++context->owner->helper_count),
                       .span = span,
                       .is_hidden = true};
    PUSH(translation->arena, translation->scalars, helper);
    return helper;
}

static bool read_axes(Translation *translation, XmileVariable *variable) {
    double size = 1;
    FOR_EACH_CHILD (element, xml_child(variable->element, "dimensions"), "dim") {
        const char *name = required_name(translation, element);
        const Axis *axis = name ? map_get(&translation->axes, name_key(translation, name)) : NULL;
        if (name && !axis)
            report_error(translation->compilation, element->span, "unknown-name", "there is no dimension %s", name);
        if (axis && variable->rank == MAX_XMILE_RANK)
            report_error(translation->compilation, element->span, "limit", "an array has at most %d dimensions",
                         MAX_XMILE_RANK);
        if (!axis || variable->rank == MAX_XMILE_RANK) return false;
        variable->axes[variable->rank++] = axis;
        size *= axis->size;
    }
    if (!has_room(translation, size, variable->element->span)) return false;
    variable->size = (int32_t)size;
    return true;
}

static const char *element_name(Translation *translation, const XmileVariable *variable, int32_t element) {
    if (variable->rank == 0) return variable->name;
    Text name = {.arena = translation->arena};
    text_append(&name, variable->name);
    int32_t block = variable->size;
    FOR_EACH (i, variable->rank) {
        const Axis *axis = variable->axes[i];
        block /= axis->size;
        int32_t position = element / block % axis->size;
        text_append_char(&name, i == 0 ? '[' : ',');
        if (axis->labels)
            text_append(&name, axis->labels[position]);
        else
            text_append_integer(&name, position + 1);
    }
    text_append_char(&name, ']');
    return text_string(&name);
}

/* The scalar that <element subscript="a, b"> defines. */
static Scalar *scalar_of_entry(Translation *translation, const XmileVariable *variable, const XmlElement *entry) {
    const char *subscript = xml_attribute(entry, "subscript"), *at = subscript ? subscript : "";
    int32_t element = 0;
    FOR_EACH (i, variable->rank) {
        size_t size = i + 1 < variable->rank ? strcspn(at, ",") : strlen(at);
        int32_t position = axis_position(translation, variable->axes[i], arena_string(translation->arena, at, size));
        if (position < 0) {
            report_error(translation->compilation, entry->span, "unknown-name", "%s has no element [%s]",
                         variable->name, subscript ? subscript : "");
            return NULL;
        }
        element = element * variable->axes[i]->size + position;
        at += size + (at[size] == ',');
    }
    return &variable->scalars[element];
}

static const Node *parse_equation(Translation *translation, const XmlElement *equation, const char *owner) {
    const Node *node = equation ? node_parse(translation->compilation, translation->arena, equation, owner) : NULL;
    return node && node->kind == NODE_LIST && node->count == 0 ? NULL : node;
}

/* One equation for all, one <eqn> or one item of a list for each, or one <element> for each. */
static void read_equations(Translation *translation, const XmileVariable *variable) {
    VECTOR(const Node *) nodes = {0};
    FOR_EACH_CHILD (equation, variable->element, "eqn") {
        const Node *node = parse_equation(translation, equation, variable->name);
        bool is_list = node && node->kind == NODE_LIST;
        FOR_EACH (i, is_list ? node->count : 1) PUSH(translation->arena, nodes, is_list ? node->children[i] : node);
    }
    if (nodes.count > 1 && xml_child(variable->element, "conveyor") && nodes.count != variable->size)
        report_unsupported(translation->compilation, variable->element->span,
                           "the list of initial contents of the conveyor %s", variable->name);
    else if (nodes.count > 1 && nodes.count != variable->size)
        report_error(translation->compilation, variable->element->span, "size-mismatch",
                     "%s has %d elements, but %d values", variable->name, variable->size, nodes.count);
    FOR_EACH (i, nodes.count == 1 || nodes.count == variable->size ? variable->size : 0)
        variable->scalars[i].written = nodes.items[nodes.count == 1 ? 0 : i];
    FOR_EACH_CHILD (entry, variable->element, "element") {
        Scalar *scalar = scalar_of_entry(translation, variable, entry);
        if (!scalar) continue;
        if (xml_child(entry, "eqn"))
            scalar->written = parse_equation(translation, xml_child(entry, "eqn"), scalar->name);
        if (xml_child(entry, "gf")) scalar->graph = xml_child(entry, "gf");
    }
}

static void refuse_features(Translation *translation, const XmileVariable *variable) {
    static const char *const features[][2] = {{"queue", "the queue"},
                                              {"oven", "the oven"},
                                              {"overflow", "the overflow"},
                                              {"multiplier", "the unit multiplier of"},
                                              {"leak_integers", "the integer leakage of"}};
    FOR_EACH (i, COUNT_OF(features)) {
        const XmlElement *feature = xml_child(variable->element, features[i][0]);
        if (feature)
            report_unsupported(translation->compilation, feature->span, "%s %s", features[i][1], variable->name);
    }
    FOR_EACH_CHILD (threshold, xml_child(variable->element, "event_poster"), "threshold")
        FOR_EACH_CHILD (event, threshold, "event") {
            const char *action = xml_attribute(event, "sim_action");
            if (action && strcmp(action, "stop") == 0)
                report_unsupported(translation->compilation, event->span, "stopping the run at a threshold of %s",
                                   variable->name);
        }
}

static void declare_scalars(Translation *translation, XmileVariable *variable) {
    const XmlElement *element = variable->element;
    const char *unit = translate_unit(translation, xml_child(element, "units")),
               *description = xml_child_text(element, "doc");
    variable->scalars = NEW_ARRAY(translation->arena, Scalar, variable->size);
    FOR_EACH (i, variable->size) {
        variable->scalars[i] = (Scalar){.name = element_name(translation, variable, i),
                                        .unit = unit,
                                        .description = *description ? description : NULL,
                                        .span = element->span,
                                        .variable = variable,
                                        .graph = strcmp(element->tag, "gf") == 0 ? element : xml_child(element, "gf"),
                                        .is_hidden = variable->module->is_macro};
    }
    read_equations(translation, variable);
    refuse_features(translation, variable);
    variable->is_graph = true;
    FOR_EACH (i, variable->size) variable->is_graph &= variable->scalars[i].graph && !variable->scalars[i].written;
    FOR_EACH (i, variable->is_graph ? 0 : variable->size) {
        Scalar *scalar = &variable->scalars[i];
        scalar->is_non_negative_stock = strcmp(element->tag, "stock") == 0 && is_non_negative(translation, variable);
        PUSH(translation->arena, translation->scalars, scalar);
    }
}

static void declare_variable(Translation *translation, Module *module, const XmlElement *element) {
    const char *name = required_name(translation, element);
    if (!name) return;
    const XmileVariable *earlier = map_get(&module->variables, name_key(translation, name));
    if (earlier || strcmp(name_key(translation, name), "time") == 0) {
        Diagnostic *diagnostic =
            report_error(translation->compilation, element->span, "duplicate-name", "the name %s is taken", name);
        if (earlier)
            diagnostic_add_note(translation->compilation, diagnostic, earlier->element->span, "by this variable");
        return;
    }
    XmileVariable *variable = NEW(translation->arena, XmileVariable);
    *variable =
        (XmileVariable){element, module, arena_printf(translation->arena, "%s%s", module->prefix, name), .size = 1};
    if (!read_axes(translation, variable)) return;
    map_put(translation->arena, &module->variables, name_key(translation, name), variable);
    declare_scalars(translation, variable);
    if (!variable->is_graph) PUSH(translation->arena, module->order, variable);
}

static void declare_submodule(Translation *translation, Module *module, const XmlElement *element) {
    const char *name = required_name(translation, element), *model_name = xml_attribute(element, "model_name");
    if (!name) return;
    const XmlElement *model = map_get(&translation->models, name_key(translation, model_name ? model_name : name));
    if (xml_child(element, "dimensions"))
        report_unsupported(translation->compilation, element->span, "the array of modules %s", name);
    else if (!model && xml_attribute(element, "resource"))
        report_unsupported(translation->compilation, element->span, "reading the module %s from another file", name);
    else if (!model)
        report_error(translation->compilation, element->span, "unknown-name", "there is no <model> for the module %s",
                     name);
    else
        map_put(translation->arena, &module->modules, name_key(translation, name),
                declare_module(translation, model, module,
                               arena_printf(translation->arena, "%s%s.", module->prefix, name), element->span));
}

Module *declare_module(Translation *translation, const XmlElement *element, Module *parent, const char *prefix,
                       Span span) {
    for (const Module *outer = parent; outer; outer = outer->parent) {
        if (outer->element != element && parent->depth < MAX_MODULE_DEPTH) continue;
        if (outer->element == element && outer->is_macro)
            report_unsupported(translation->compilation, span, "the recursive macro %s",
                               xml_attribute(element, "name"));
        else
            report_error(translation->compilation, span, "limit",
                         "this contains itself, or nests deeper than %d levels", MAX_MODULE_DEPTH);
        return NULL;
    }
    /* Modules that each hold two of the next would otherwise double without declaring a variable. */
    if (translation->compilation->error_count > 0 || !has_room(translation, 16.0 * ++translation->instance_count, span))
        return NULL;
    Module *module = NEW(translation->arena, Module);
    *module = (Module){element, prefix, parent, parent ? parent->depth + 1 : 0,
                       .is_macro = strcmp(element->tag, "macro") == 0};
    if (!module->is_macro) PUSH(translation->arena, translation->modules, module);
    /* Drafts of the standard had no <variables>. */
    const XmlElement *holder = xml_child(element, "variables") ? xml_child(element, "variables") : element;
    for (const XmlElement *child = holder->first_child; child; child = child->next) {
        const char *tag = child->tag;
        if (strcmp(tag, "module") == 0) declare_submodule(translation, module, child);
        if (strcmp(tag, "stock") == 0 || strcmp(tag, "flow") == 0 || strcmp(tag, "aux") == 0 || strcmp(tag, "gf") == 0)
            declare_variable(translation, module, child);
    }
    return module;
}

static XmileVariable *find_below(Translation *translation, const Module *module, Name key) {
    XmileVariable *variable = map_get(&module->variables, key);
    for (const char *dot = strchr(key, '.'); !variable && dot; dot = strchr(dot + 1, '.')) {
        const Module *inner =
            map_get(&module->modules, canonical_name(translation->compilation, key, (size_t)(dot - key)));
        if (inner) variable = find_below(translation, inner, name_key(translation, dot + 1));
    }
    return variable;
}

XmileVariable *xmile_find_variable(Translation *translation, const Module *module, const char *text) {
    Name key = name_key(translation, text);
    XmileVariable *variable = find_below(translation, module, key);
    if (variable || module->is_macro || !strchr(key, '.')) return variable;
    if (*key == '.')
        return find_below(translation, translation->modules.items[0], name_of(translation->compilation, key + 1));
    /* The path may start at any enclosing module, and Stella writes only the last module of it. */
    for (const Module *outer = module->parent; outer && !variable; outer = outer->parent)
        variable = find_below(translation, outer, key);
    for (int32_t i = 0; i < translation->modules.count && !variable; i++)
        variable = find_below(translation, translation->modules.items[i], key);
    return variable;
}

XmileVariable *xmile_require_variable(Translation *translation, const Module *module, const char *text, Span span) {
    XmileVariable *variable = xmile_find_variable(translation, module, text);
    if (variable) return variable;
    Diagnostic *diagnostic =
        report_error(translation->compilation, span, "unknown-name", "there is no variable %s", text);
    if (translation->compilation->error_count > MOST_PRINTED_ERRORS) return NULL;
    SimNearest nearest = {.wanted = name_key(translation, text)};
    FOR_EACH (i, module->order.count)
        sim_nearest_offer(&nearest, name_key(translation, xml_attribute(module->order.items[i]->element, "name")));
    const char *hint = sim_nearest_hint(&nearest);
    if (hint) diagnostic_add_detail(translation->compilation, diagnostic, "hint: %s", hint);
    return NULL;
}
