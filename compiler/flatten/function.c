/* Typing a function, MLS 12: its variables, its body and its annotations. Each function node is typed once, when
 * something first calls it. */
#include "compiler/flatten/slips.h"
#include "compiler/flatten/typing.h"

#include <string.h>

Context function_context(Flattener *flattener, Node *function, const Body *scope) {
    Context context = context_at(flattener, (Body *)scope, flattener->root, 0);
    context.function = function;
    context.is_algorithm = true;
    return context;
}

/* A constant is used as its value, so that sizes and branches can depend on it. */
static const Expr *constant_value(const Context *context, Node *variable) {
    if (variable->prefix.variability != AST_CONSTANT || variable->prefix.causality) return NULL;
    const Expr *value = frame_default(context, FRAME_INITIAL, variable);
    if (!value || expr_fixity(context->flattener, value) > FIXITY_PARAMETRIC) return NULL;
    const Type *type = frame_type(context, FRAME_GENERIC, variable);
    value = convert_or_report(context, value, type, "the value of", variable->name);
    Value known = structure_decide(context, value);
    if (!known.type) return NULL;
    const Type *element = type->kind == TYPE_RECORD ? known.type : type;
    if (type_leaf_count(type) == SIZE_UNKNOWN) type = type_shaped(context, element, known.type);
    Expr *literal = expr_new(context->arena, EXPR_LITERAL, type, VARIABILITY_CONSTANT, variable->element->span);
    literal->as.literal.leaves = known.leaves;
    literal->as.literal.name = node_path(context->flattener, variable);
    literal->as.literal.units = attribute_units(context->flattener, variable);
    return literal;
}

const Expr *function_variable(Flattener *flattener, Node *variable) {
    if (variable->local) return variable->local;
    Context context = function_context(flattener, variable->parent, variable->scope);
    Span span = variable->element->span;
    if (!node_expand(flattener, variable)) return variable->local = build_error(&context, span);
    /* Until the type is known, for sizes that refer to the variable itself. */
    Local *local = NEW(flattener->arena, Local);
    *local = (Local){.name = variable->name,
                     .span = span,
                     .causality = variable->causality,
                     .type = variable->scalar ? variable->scalar : type_scalar(TYPE_ERROR)};
    FOR_EACH (i, variable->dimensions.count) local->type = type_array_of(flattener->arena, local->type, SIZE_UNKNOWN);
    variable->local = build_local(&context, local, VARIABILITY_CONTINUOUS, span);
    const Expr *constant = constant_value(&context, variable);
    if (constant) return variable->local = constant;
    local->type = frame_type(&context, FRAME_GENERIC, variable);
    local->units = attribute_units(flattener, variable);
    const Expr **sizes = NEW_ARRAY(flattener->arena, const Expr *, local->type->rank);
    FOR_EACH (i, local->type->rank) {
        int32_t size = local->type->dimensions[i].size;
        sizes[i] = size == SIZE_UNKNOWN ? frame_size(&context, variable, i) : build_integer(&context, size, span);
    }
    local->sizes = (ExprList){local->type->rank, sizes};
    if (local->type->kind == TYPE_OBJECT) function_complete_object(flattener, local->type);
    return variable->local = build_local(&context, local, VARIABILITY_CONTINUOUS, span);
}

static Local *local_of(Flattener *flattener, Node *variable) {
    const Expr *expr = function_variable(flattener, variable);
    return expr->kind == EXPR_LOCAL ? (Local *)expr->as.local : NULL;
}

static LocalList locals_of(Flattener *flattener, TypedFunction *typed, NodeList variables) {
    const Local **locals = NEW_ARRAY(flattener->arena, const Local *, variables.count);
    FOR_EACH (i, variables.count) {
        locals[i] = local_of(flattener, variables.items[i]);
        typed->is_broken |= !locals[i] || locals[i]->type->kind == TYPE_ERROR;
    }
    return (LocalList){variables.count, locals};
}

static void type_signature(Flattener *flattener, TypedFunction *typed) {
    const NodeList *variables = node_components(flattener, typed->node);
    FOR_EACH (i, variables->count) {
        Node *variable = variables->items[i];
        typed->is_broken |= !node_expand(flattener, variable);
        if (!variable->is_broken && !variable->causality && !variable->is_protected)
            (variable->variability <= VARIABILITY_PARAMETER && variable->prefix.variability
                 ? report_pedantic
                 : report_error)(flattener->compilation, variable->element->span, "function-restriction",
                                 "the public variable '%s' of a function must be an input or an output; else make it "
                                 "protected (MLS 12.2)",
                                 variable->name);
        if (variable->causality == CAUSALITY_INPUT) PUSH(flattener->arena, typed->inputs, variable);
        if (variable->causality == CAUSALITY_OUTPUT) PUSH(flattener->arena, typed->outputs, variable);
    }
    typed->function.inputs = locals_of(flattener, typed, typed->inputs);
    typed->function.outputs = locals_of(flattener, typed, typed->outputs);
    if (typed->is_broken) return;
    Field *fields = NEW_ARRAY(flattener->arena, Field, typed->outputs.count);
    FOR_EACH (i, typed->outputs.count) {
        const Local *output = typed->function.outputs.items[i];
        fields[i] = (Field){output->name, output->type, output->units};
    }
    typed->results = tuple_type_new(flattener, fields, typed->outputs.count);
    typed->has_signature = true;
}

/* Whether a local of this record type needs more than zeros to start with. */
static bool needs_default(Flattener *flattener, Node *variable, const Type *type) {
    if (node_binding(variable)) return true;
    if (type->kind != TYPE_RECORD) return false;
    FOR_EACH (i, type->as.record->count) {
        const Type *field = type->as.record->fields[i].type;
        if (type_element_count(field) == SIZE_UNKNOWN || needs_default(flattener, variable->components.items[i], field))
            return true;
    }
    return false;
}

static void type_binding(Flattener *flattener, Node *variable, Local *local) {
    if (!needs_default(flattener, variable, local->type)) return;
    Context context = function_context(flattener, variable->parent, variable->scope);
    const Expr *value = frame_default(&context, FRAME_INITIAL, variable);
    if (value) local->binding = convert_or_report(&context, value, local->type, "the value of", variable->name);
}

/* MLS 12.4.4: the variables, each after those that its sizes and its binding read. */
typedef struct {
    Flattener *flattener;
    Map progress; /* by Local */
    VECTOR(const Local *) ordered;
} Ordering;

static void place_local(Ordering *ordering, const Local *local);

static void place_dependencies(Ordering *ordering, const Expr *expr) {
    if (!expr) return;
    if (expr->kind == EXPR_LOCAL) place_local(ordering, expr->as.local);
    FOR_EACH (i, expr_child_count(expr)) place_dependencies(ordering, expr_child(expr, i));
}

static void place_local(Ordering *ordering, const Local *local) {
    Arena *arena = ordering->flattener->arena;
    Progress *progress = map_get(&ordering->progress, local);
    if (progress && *progress == IN_PROGRESS && local->type->rank == 0)
        report_error(ordering->flattener->compilation, local->span, "cyclic-definition",
                     "the value of '%s' depends on itself (MLS 12.4.4)", local->name);
    if (!progress || *progress != NOT_STARTED) return;
    *progress = IN_PROGRESS;
    FOR_EACH (i, local->sizes.count) place_dependencies(ordering, local->sizes.items[i]);
    place_dependencies(ordering, local->binding);
    *progress = FINISHED;
    PUSH(arena, ordering->ordered, local);
}

static void type_variables(Flattener *flattener, TypedFunction *typed) {
    Ordering ordering = {.flattener = flattener};
    NodeList variables = typed->node->components;
    FOR_EACH (i, variables.count) {
        Local *local = local_of(flattener, variables.items[i]);
        if (!local || local->causality == CAUSALITY_INPUT) continue;
        type_binding(flattener, variables.items[i], local);
        map_put(flattener->arena, &ordering.progress, local, NEW(flattener->arena, Progress));
    }
    FOR_EACH (i, variables.count) place_dependencies(&ordering, variables.items[i]->local);
    typed->function.variables = (LocalList){ordering.ordered.count, ordering.ordered.items};
}

/* Editors leave empty sections behind, which say nothing. */
static AstStatementList algorithm_of(const AstClass *text) {
    FOR_EACH (i, text->sections.count)
        if (text->sections.items[i].body.count > 0) return text->sections.items[i].body;
    return (AstStatementList){0};
}

static bool has_code(const AstClass *text) {
    return text->external || algorithm_of(text).count > 0;
}

static void find_main_body(Flattener *flattener, TypedFunction *typed) {
    for (const Body *body = typed->node->body; body; body = body_next(body)) {
        if (!has_code(body->text)) continue;
        if (!typed->main_body)
            typed->main_body = body;
        else if (body->text != typed->main_body->text)
            report_pedantic(flattener->compilation, typed->main_body->text->span, "several-algorithms",
                            "'%s' inherits an algorithm or external clause and has its own (MLS 12.2)",
                            typed->node->name);
    }
}

/* MLS 12.7.2. */
static void type_partial_derivative(Flattener *flattener, TypedFunction *typed, const Body *body) {
    Node *base = node_class(flattener, body->bases.items[0]->origin);
    const TypedFunction *original = base ? function_of(flattener, base) : NULL;
    if (!original) return;
    AstLiteralList names = body->text->literals;
    const Local **inputs = NEW_ARRAY(flattener->arena, const Local *, names.count);
    FOR_EACH (i, names.count) {
        FOR_EACH (j, original->inputs.count)
            if (original->inputs.items[j]->name == names.items[i].name) inputs[i] = original->function.inputs.items[j];
        if (!inputs[i] || inputs[i]->type->kind != TYPE_REAL || inputs[i]->type->rank > 0)
            report_error(flattener->compilation, names.items[i].span, "illegal-derivative",
                         "'%s' is not a scalar Real input of '%s' (MLS 12.7.2)", names.items[i].name, base->name);
    }
    typed->function.partial_of = &original->function;
    typed->function.partial_inputs = (LocalList){names.count, inputs};
    typed->calls_external |= original->calls_external;
}

/* An `external "builtin"` function calls the built-in function of that name. */
static StatementList builtin_body(const Context *context, const TypedFunction *typed, const AstExternal *external) {
    Name name = external->function ? external->function : typed->main_body->text->name;
    if (!map_get(&context->flattener->builtins, name) || typed->outputs.count != 1) {
        report_unsupported(context->flattener->compilation, external->span, "the built-in function '%s'", name);
        return (StatementList){0};
    }
    int32_t count = external->function ? external->arguments.count : typed->inputs.count;
    Arguments arguments = {count, NEW_ARRAY(context->arena, const Expr *, count), NULL};
    FOR_EACH (i, count)
        arguments.values[i] =
            external->function ? expression_type(context, external->arguments.items[i]) : typed->inputs.items[i]->local;
    Statement *assignment = build_statement(context, STATEMENT_ASSIGNMENT, external->span);
    assignment->as.sides.left = typed->outputs.items[0]->local;
    assignment->as.sides.right = builtin_apply(context, name, arguments, external->span);
    return (StatementList){1, COPY_ARRAY(context->arena, &assignment, 1)};
}

/* Libraries leave functions partial that a model calls only in branches that it never takes. */
static StatementList failing_body(const Context *context, const TypedFunction *typed) {
    Span span = typed->function.span;
    const char *message = arena_printf(context->arena, "the partial function %s is called", typed->function.name);
    const Expr *arguments[] = {expr_number(context->arena, type_scalar(TYPE_BOOLEAN), 0, span),
                               build_string(context, message, span)};
    Statement *call = build_statement(context, STATEMENT_CALL, span);
    call->as.call = builtin_apply(context, name_of(context->flattener->compilation, "assert"),
                                  (Arguments){2, arguments, NULL}, span);
    return (StatementList){1, COPY_ARRAY(context->arena, &call, 1)};
}

static void type_body(Flattener *flattener, TypedFunction *typed) {
    bool has_sections = false;
    for (const Body *body = typed->node->body; body; body = body_next(body)) {
        has_sections |= body->text->sections.count > 0;
        if (body->text->form != AST_DERIVATIVE_CLASS) continue;
        type_partial_derivative(flattener, typed, body);
        return;
    }
    Function *function = &typed->function;
    Context context = function_context(flattener, typed->node, typed->main_body ? typed->main_body : typed->node->body);
    const AstClass *text = typed->main_body ? typed->main_body->text : NULL;
    if (!text) {
        if (typed->node->is_partial)
            function->body = failing_body(&context, typed);
        else if (has_sections)
            slips_check_outputs(flattener->compilation, function);
    } else if (!text->external) {
        function->body = statements_type(&context, algorithm_of(text));
        if (flattener->compilation->error_count == 0) slips_check_outputs(flattener->compilation, function);
    } else if (text->external->language && strcmp(text->external->language, "builtin") == 0) {
        function->body = builtin_body(&context, typed, text->external);
        function->inline_hint = INLINE_EARLY;
    } else {
        function->external = external_type(&context, typed, text->external);
        typed->calls_external = true;
    }
}

static int32_t find_flag(const Node *node, const char *name) {
    for (const Body *body = node->body; body; body = body_next(body)) {
        const AstExpr *value = ast_find_value(body->text->description.annotation, name);
        if (value && value->kind == AST_BOOLEAN) return value->as.number != 0;
    }
    return -1;
}

/* MLS 18.3. */
static void read_hints(Function *function, const Node *node) {
    int32_t is_inline = find_flag(node, "Inline");
    if (find_flag(node, "InlineAfterIndexReduction") == 1 || find_flag(node, "LateInline") == 1)
        function->inline_hint = INLINE_LATE;
    else if (is_inline >= 0)
        function->inline_hint = is_inline ? INLINE_EARLY : INLINE_NEVER;
    function->generates_events = find_flag(node, "GenerateEvents") == 1;
    function->is_unit_unchecked = is_unit_unchecked(node->body, NULL);
    for (const Body *body = node->body; body; body = body_next(body))
        function->is_impure |= body->text->prefix.is_impure;
}

static bool may_change_object(const TypedFunction *typed) {
    for (const Body *body = typed->node->body; body; body = body_next(body))
        if (body->text->prefix.is_pure) return false;
    FOR_EACH (i, typed->function.inputs.count)
        if (typed->function.inputs.items[i]->type->kind == TYPE_OBJECT) return typed->calls_external;
    return false;
}

TypedFunction *function_of(Flattener *flattener, Node *node) {
    TypedFunction *typed = node->function;
    if (typed && !typed->has_signature && !typed->is_broken) {
        report_error(flattener->compilation, node->element->span, "cyclic-definition",
                     "the inputs or outputs of '%s' depend on a call of itself (MLS 12.4.4)", node->name);
        typed->is_broken = true;
    }
    if (typed) return typed->is_broken ? NULL : typed;
    if (!nesting_enter(flattener, node->element->span)) return NULL;
    int32_t known_errors = flattener->compilation->error_count;
    typed = node->function = NEW(flattener->arena, TypedFunction);
    typed->node = node;
    typed->function.name = node_path(flattener, node);
    typed->function.span = node->element->span;
    read_hints(&typed->function, node);
    find_main_body(flattener, typed);
    type_signature(flattener, typed);
    if (!typed->is_broken) {
        type_variables(flattener, typed);
        type_body(flattener, typed);
    }
    flattener->nesting--;
    typed->is_broken |= flattener->compilation->error_count > known_errors;
    if (typed->is_broken) return NULL;
    typed->is_complete = true;
    typed->function.may_change_object = may_change_object(typed);
    formula_find(typed);
    PUSH(flattener->arena, flattener->functions, node);
    return typed;
}

/* MLS 12.9.7. */
typedef struct {
    ExternalObject object;
    Node *node;
    bool is_completed;
} TypedObject;

const Type *function_object_type(Flattener *flattener, Node *node) {
    if (node->type) return node->type;
    TypedObject *typed = NEW(flattener->arena, TypedObject);
    *typed = (TypedObject){{.name = name_of(flattener->compilation, node_path(flattener, node))}, node, false};
    return node->type = COPY_ARRAY(flattener->arena, (&(Type){.kind = TYPE_OBJECT, .as.object = &typed->object}), 1);
}

static const Function *object_function(Flattener *flattener, Node *object, const char *name) {
    Node *member =
        node_expand(flattener, object) ? node_member(flattener, object, name_of(flattener->compilation, name)) : NULL;
    Node *function = member && member->is_class ? node_class(flattener, member) : NULL;
    if (!function || !node_is(function, RESTRICTION_FUNCTION)) {
        report_error(flattener->compilation, object->element->span, "illegal-object",
                     "an external object needs a function '%s' (MLS 12.9.7)", name);
        return NULL;
    }
    const TypedFunction *typed = function->function ? function->function : function_of(flattener, function);
    return typed ? &typed->function : NULL;
}

void function_complete_object(Flattener *flattener, const Type *type) {
    TypedObject *typed = (TypedObject *)type->as.object;
    if (typed->is_completed) return;
    typed->is_completed = true;
    typed->object.constructor = object_function(flattener, typed->node, "constructor");
    typed->object.destructor = object_function(flattener, typed->node, "destructor");
}
