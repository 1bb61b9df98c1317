/* The annotations that give a function's derivatives (MLS 12.7.1) and inverses (12.8). */
#include "compiler/flatten/typing.h"

#include <string.h>

static bool is_named(const AstArgument *argument, const char *name) {
    return argument->name.parts.count == 1 && strcmp(argument->name.parts.items[0].name, name) == 0;
}

static int32_t input_index(const TypedFunction *typed, const AstName *name) {
    FOR_EACH (i, typed->inputs.count)
        if (typed->inputs.items[i]->name == name->parts.items[0].name) return i;
    return -1;
}

/* `noDerivative = x`, or the older `noDerivative(x = ...)`. */
static void restrict_inputs(const TypedFunction *typed, const AstModification *entry, InputRestriction restriction,
                            InputRestriction *restrictions) {
    const AstExpr *value = entry->value;
    int32_t index = value && value->kind == AST_REFERENCE ? input_index(typed, &value->as.reference) : -1;
    if (index >= 0) restrictions[index] = restriction;
    FOR_EACH (i, entry->arguments.count) {
        index = input_index(typed, &entry->arguments.items[i].name);
        if (index >= 0) restrictions[index] = restriction;
    }
}

static bool read_derivative(Flattener *flattener, const TypedFunction *typed, const Body *body,
                            const AstModification *entry, DerivativeAnnotation *annotation) {
    if (!entry->value || entry->value->kind != AST_REFERENCE) return false;
    Node *node = lookup_class(flattener, (Body *)body, &entry->value->as.reference);
    node = node ? node_class(flattener, node) : NULL;
    if (node && !node_is(node, RESTRICTION_FUNCTION))
        report_error(flattener->compilation, entry->value->span, "not-a-function",
                     "'%s' is not a function (MLS 12.7.1)", node->name);
    const TypedFunction *derivative =
        node && node_is(node, RESTRICTION_FUNCTION) && !node->is_partial ? function_of(flattener, node) : NULL;
    if (!derivative) return false;
    InputRestriction *restrictions = NEW_ARRAY(flattener->arena, InputRestriction, typed->inputs.count);
    *annotation = (DerivativeAnnotation){&derivative->function, 1, restrictions};
    FOR_EACH (i, entry->arguments.count) {
        const AstArgument *argument = &entry->arguments.items[i];
        const AstModification *setting = argument->modification;
        if (!setting) continue;
        if (is_named(argument, "order") && setting->value && setting->value->kind == AST_INTEGER)
            annotation->order = (int32_t)setting->value->as.number;
        if (is_named(argument, "noDerivative")) restrict_inputs(typed, setting, INPUT_NO_DERIVATIVE, restrictions);
        if (is_named(argument, "zeroDerivative")) restrict_inputs(typed, setting, INPUT_ZERO_DERIVATIVE, restrictions);
    }
    return true;
}

/* An inverse is only a hint, so one that cannot be typed is left out. */
static bool read_inverse(Flattener *flattener, const TypedFunction *typed, const Body *body, const AstArgument *entry,
                         InverseAnnotation *annotation) {
    int32_t index = input_index(typed, &entry->name);
    if (index < 0 || !entry->modification || !entry->modification->value) return false;
    bool has_failed = false;
    Context context = function_context(flattener, typed->node, body);
    context.trial = &has_failed;
    *annotation =
        (InverseAnnotation){typed->function.inputs.items[index], expression_type(&context, entry->modification->value)};
    return !has_failed && convert(&context, annotation->call, annotation->input->type);
}

void function_read_annotations(Flattener *flattener, TypedFunction *function) {
    VECTOR(DerivativeAnnotation) derivatives = {0};
    VECTOR(InverseAnnotation) inverses = {0};
    for (const Body *body = function->function.partial_of ? NULL : function->node->body; body; body = body_next(body)) {
        const AstModification *annotation = body->text->description.annotation;
        FOR_EACH (i, annotation ? annotation->arguments.count : 0) {
            const AstArgument *argument = &annotation->arguments.items[i];
            const AstModification *entry = argument->modification;
            DerivativeAnnotation derivative;
            InverseAnnotation inverse;
            if (entry && is_named(argument, "derivative") &&
                read_derivative(flattener, function, body, entry, &derivative))
                PUSH(flattener->arena, derivatives, derivative);
            FOR_EACH (j, entry && is_named(argument, "inverse") ? entry->arguments.count : 0)
                if (read_inverse(flattener, function, body, &entry->arguments.items[j], &inverse))
                    PUSH(flattener->arena, inverses, inverse);
        }
    }
    function->function.derivative_count = derivatives.count;
    function->function.derivatives = derivatives.items;
    function->function.inverse_count = inverses.count;
    function->function.inverses = inverses.items;
}
