/* The functions that the text of a state form calls.
 * Input:  functions from the source, and derivatives, whose trees go beyond Modelica (flat/function_trees.h).
 * Output: copies with unique names, values for constants and Integers for enumerations, which print as Modelica.
 * Method: what has no expression, such as the second output of a call, gets a variable or a small function. */
#include "compiler/states/preamble.h"

#include "compiler/flat/function_trees.h"

#include <string.h>

enum { MOST_NODES = 1000000 }; /* shared parts of a derivative are written out, which multiplies them */

/* The copying of one function. */
typedef struct {
    Preamble *preamble;
    Arena *arena;
    Map locals, names;
    LocalVector variables;
    StatementVector *before; /* where a call can be made ahead of the expression in hand; else NULL */
    Map results;             /* of the calls made ahead of this statement, as tuples */
} Copier;

static void refuse(Preamble *preamble, const char *what) {
    if (!preamble->has_failed)
        report_unsupported(preamble->compilation, preamble->in_hand->span, "showing states that call %s, which %s,",
                           preamble->in_hand->name, what);
    preamble->has_failed = true;
}

/* ---- Names and types. ---- */

/* The names of classes are always quoted, so that no ordinary variable hides them. */
static Name unique_name(Preamble *preamble, Map *taken, const char *wanted, bool is_class) {
    Text bare = {.arena = preamble->arena}, text = {.arena = preamble->arena};
    for (const char *at = wanted; *at; at++)
        if (*at != '\'' && *at != '\\') text_append_char(&bare, *at);
    const char *stem = text_string(&bare);
    Name name = name_of(preamble->compilation, stem);
    for (int32_t number = 2; map_get(taken, name); number++)
        name = name_of(preamble->compilation, arena_printf(preamble->arena, "%s_%d", stem, number));
    map_put(preamble->arena, taken, name, name);
    if (is_class) return arena_printf(preamble->arena, "'%s'", name);
    flat_print_identifier(&text, name);
    return text_string(&text);
}

static const Record *copy_record(Preamble *preamble, const Record *record) {
    Record *copy = map_get(&preamble->copies, record);
    if (copy) return copy;
    Field *fields = COPY_ARRAY(preamble->arena, record->fields, record->count);
    Text form = {.arena = preamble->arena};
    text_append(&form, record->name);
    FOR_EACH (i, record->count) {
        if (type_leaf_count(fields[i].type) == SIZE_UNKNOWN) refuse(preamble, "uses a record of varying size");
        fields[i].type = preamble_type(preamble, fields[i].type);
        text_printf(&form, ";%s ", fields[i].name);
        type_print(&form, fields[i].type);
    }
    Name key = name_of(preamble->compilation, text_string(&form)); /* instances of one class share a copy */
    copy = map_get(&preamble->copies, key);
    if (!copy) {
        copy = NEW(preamble->arena, Record);
        *copy = (Record){unique_name(preamble, &preamble->names, record->name, true), record->count, fields};
        map_put(preamble->arena, &preamble->copies, key, copy);
        PUSH(preamble->arena, preamble->records, copy);
    }
    map_put(preamble->arena, &preamble->copies, record, copy);
    return copy;
}

const Type *preamble_type(Preamble *preamble, const Type *type) {
    Type *copy = COPY_ARRAY(preamble->arena, type, 1);
    Dimension *dimensions = NEW_ARRAY(preamble->arena, Dimension, type->rank);
    FOR_EACH (i, type->rank) {
        const Type *index = type->dimensions[i].index;
        if (index && index->kind == TYPE_BOOLEAN) refuse(preamble, "has an array with Boolean subscripts");
        dimensions[i].size = type->dimensions[i].size;
    }
    copy->dimensions = dimensions;
    if (type->kind == TYPE_ENUMERATION) copy->kind = TYPE_INTEGER;
    if (type->kind == TYPE_RECORD) copy->as.record = copy_record(preamble, type->as.record);
    if (type->kind == TYPE_RECORD && type_element_count(type) == 0) refuse(preamble, "has an empty array of records");
    if (type->kind == TYPE_OBJECT) refuse(preamble, "uses an external object");
    if (type->kind == TYPE_FUNCTION) refuse(preamble, "passes a function as an argument");
    return copy;
}

static Local *copy_local(Copier *copier, const Local *local) {
    Local *copy = map_get(&copier->locals, local);
    if (copy) return copy;
    copy = NEW(copier->arena, Local);
    copy->name = unique_name(copier->preamble, &copier->names, local->name, false);
    copy->type = preamble_type(copier->preamble, local->type);
    const Expr **sizes = NEW_ARRAY(copier->arena, const Expr *, local->type->rank);
    FOR_EACH (i, local->type->rank)
        if (local->type->dimensions[i].size != SIZE_UNKNOWN)
            sizes[i] = real_number(copier->arena, local->type->dimensions[i].size);
    copy->sizes = (ExprList){local->type->rank, sizes};
    map_put(copier->arena, &copier->locals, local, copy);
    return copy;
}

static const Expr *new_variable(Copier *copier, const char *name, const Type *type) {
    const Local *local = copy_local(copier, new_local(copier->arena, "", &(Local){.name = name, .type = type}));
    PUSH(copier->arena, copier->variables, local);
    return read_local(copier->arena, local);
}

/* ---- Selectors: functions that give a part of what another gives. They are made as originals, and then copied. ----
 */

static const Function *copy_selector(Preamble *preamble, const char *name, LocalList inputs, const Expr *value) {
    Arena *arena = preamble->arena;
    const Local *result = new_local(arena, "", &(Local){.name = "result", .type = value->type});
    const Statement *statement = assignment(arena, read_local(arena, result), value);
    LocalList outputs = {1, COPY_ARRAY(arena, &result, 1)};
    Function selector = {.name = name,
                         .span = preamble->in_hand->span,
                         .inputs = inputs,
                         .outputs = outputs,
                         .variables = outputs,
                         .body = {1, COPY_ARRAY(arena, &statement, 1)}};
    return preamble_function(preamble, COPY_ARRAY(arena, &selector, 1));
}

/* The place of the selector of this function or record; it holds NULL at first. */
static int32_t selector_place(Preamble *preamble, const void *owner, const char *name) {
    Text key = {.arena = preamble->arena};
    text_append_bytes(&key, (const char *)&owner, sizeof owner);
    text_append(&key, name);
    int32_t place = key_intern(preamble->arena, &preamble->selector_keys, key.bytes.items, (size_t)key.bytes.count);
    if (place == preamble->selectors.count) PUSH(preamble->arena, preamble->selectors, NULL);
    return place;
}

static const Function *selector_of(Preamble *preamble, const void *owner, const char *name, LocalList inputs,
                                   const Expr *value) {
    int32_t place = selector_place(preamble, owner, name);
    const Function *known = preamble->selectors.items[place];
    const Function *selector = known ? known : copy_selector(preamble, name, inputs, value);
    return preamble->selectors.items[place] = selector;
}

const Function *preamble_leaf(Preamble *preamble, const Function *function, int32_t output, const Type *type,
                              int32_t leaf) {
    Arena *arena = preamble->arena;
    const Function *whole = preamble_function(preamble, function);
    const Expr **arguments = NEW_ARRAY(arena, const Expr *, function->inputs.count);
    FOR_EACH (i, function->inputs.count) arguments[i] = read_local(arena, function->inputs.items[i]);
    const Expr *call = tree_call(arena, function, arguments), *value = tree_field(arena, call, output);
    Text name = {.arena = arena};
    text_printf(&name, "%s.%s", function->name, function->outputs.items[output]->name);
    while (type && (type->rank > 0 || type->kind == TYPE_RECORD)) {
        int32_t part = 0;
        if (type->rank > 0) {
            type = type_item(arena, type);
            part = leaf / type_leaf_count(type);
            leaf %= type_leaf_count(type);
            value = tree_element(arena, value, real_number(arena, part + 1));
            text_printf(&name, "[%d]", part + 1);
        } else {
            const Field *fields = type->as.record->fields;
            while (leaf >= type_leaf_count(fields[part].type)) leaf -= type_leaf_count(fields[part++].type);
            type = fields[part].type;
            value = tree_field(arena, value, part);
            text_printf(&name, ".%s", fields[part].name);
        }
    }
    if (preamble->has_failed || (output == 0 && expr_child(value, 0) == call)) return whole;
    return selector_of(preamble, function, text_string(&name), function->inputs, value);
}

/* ---- Expressions. ---- */

static const Expr *copy_expr(void *context, const Expr *expr);

/* Where the expression is not evaluated exactly once, so that nothing in it can be done ahead. */
static const Expr *copy_in_place(void *context, const Expr *expr) {
    Copier *copier = context;
    StatementVector *before = copier->before;
    copier->before = NULL;
    const Expr *copy = copy_expr(copier, expr);
    copier->before = before;
    return copy;
}

static Expr *copy_children(Copier *copier, const Expr *expr) {
    bool is_conditional = expr->kind == EXPR_IF || expr->kind == EXPR_COMPREHENSION ||
                          (expr->kind == EXPR_BINARY && expr->type->kind == TYPE_BOOLEAN);
    const Expr **children = NEW_ARRAY(copier->arena, const Expr *, expr_child_count(expr));
    FOR_EACH (i, expr_child_count(expr)) {
        children[i] = (is_conditional ? copy_in_place : copy_expr)(copier, expr_child(expr, i));
        if (!children[i] && expr->kind == EXPR_RECORD) refuse(copier->preamble, "gives values to a part of a record");
    }
    Expr *copy = expr_with_children(copier->arena, expr, children);
    copy->type = preamble_type(copier->preamble, expr->type);
    return copy;
}

/* Of a copied type, with these sizes where it has none. NULL if a size is missing. */
static const Expr *zeros_of(Arena *arena, const Type *type, const Expr *const *sizes) {
    const Type *element = type_with_dimensions(arena, type, 0, NULL);
    if (type_leaf_count(element) == SIZE_UNKNOWN) return NULL;
    const Expr **arguments = NEW_ARRAY(arena, const Expr *, type->rank + 1);
    arguments[0] = expr_literal(arena, (Value){element, NEW_ARRAY(arena, Leaf, type_leaf_count(element))}, (Span){0});
    FOR_EACH (i, type->rank) {
        int32_t size = type->dimensions[i].size;
        arguments[i + 1] = size == SIZE_UNKNOWN ? sizes[i] : real_number(arena, size);
        if (!arguments[i + 1]) return NULL;
    }
    return type->rank == 0 ? arguments[0] : tree_builtin(arena, type, BUILTIN_FILL, type->rank + 1, arguments);
}

static const Expr *copy_builtin(Copier *copier, const Expr *expr) {
    Arena *arena = copier->arena;
    Builtin which = expr->as.builtin.which;
    Expr *copy = copy_children(copier, expr);
    const Expr **arguments = (const Expr **)copy->as.builtin.arguments.items;
    if (which == BUILTIN_ORDINAL || which == BUILTIN_TO_ENUMERATION) return arguments[0];
    if (which == BUILTIN_STRING && expr_child(expr, 0)->type->kind == TYPE_ENUMERATION)
        refuse(copier->preamble, "turns an enumeration into a String");
    if (which == BUILTIN_ASSERT && arguments[2]->kind != EXPR_LITERAL)
        refuse(copier->preamble, "computes the level of an assertion");
    if (which == BUILTIN_ASSERT && arguments[2]->kind == EXPR_LITERAL)
        ((Expr *)arguments[2])->as.literal.name = "AssertionLevel.warning"; /* the level error is not printed */
    if (!is_zeros(expr)) return copy;
    const Expr **sizes = NEW_ARRAY(arena, const Expr *, expr->type->rank);
    FOR_EACH (i, expr_child_count(expr) > 0 ? expr->type->rank : 0)
        sizes[i] = tree_builtin(arena, type_scalar(TYPE_INTEGER), BUILTIN_SIZE, 2,
                                (const Expr *[]){arguments[0], real_number(arena, i + 1)});
    const Expr *zeros = zeros_of(arena, copy->type, sizes);
    if (!zeros) refuse(copier->preamble, "has a derivative of unknown size");
    return zeros ? zeros : copy;
}

static const Expr *copy_output(Copier *copier, const Expr *call, int32_t output) {
    Arena *arena = copier->arena;
    const Function *function = call->as.call.function;
    const Expr *results = map_get(&copier->results, call);
    if (!results && !copier->before) {
        Expr *copy = copy_children(copier, call);
        copy->as.call.function = preamble_leaf(copier->preamble, function, output, NULL, 0);
        copy->type = preamble_type(copier->preamble, function->outputs.items[output]->type);
        return copy;
    }
    if (!results) {
        const Expr *copy = copy_expr(copier, call), **targets = NEW_ARRAY(arena, const Expr *, function->outputs.count);
        FOR_EACH (i, function->outputs.count)
            targets[i] = new_variable(copier, function->outputs.items[i]->name, function->outputs.items[i]->type);
        results = tree_list(arena, EXPR_TUPLE, call->type, function->outputs.count, targets);
        PUSH(arena, *copier->before, assignment(arena, function->outputs.count > 1 ? results : targets[0], copy));
        map_put(arena, &copier->results, call, results);
    }
    return results->as.items.items[output];
}

/* Only a variable can be followed by the name of a field. */
static const Expr *copy_field(Copier *copier, const Expr *expr) {
    Arena *arena = copier->arena;
    const Type *type = expr->as.field.record->type;
    if (type->kind == TYPE_TUPLE) return copy_output(copier, expr->as.field.record, expr->as.field.index);
    const Expr *copy = copy_children(copier, expr);
    if (expr_is_reference(copy)) return copy;
    const Local *input = new_local(arena, "", &(Local){.name = "whole", .type = type});
    const char *name =
        arena_printf(arena, "%s.%s", type->as.record->name, type->as.record->fields[expr->as.field.index].name);
    const Function *selector = selector_of(copier->preamble, type->rank > 0 ? (const void *)type : type->as.record,
                                           name, (LocalList){1, COPY_ARRAY(arena, &input, 1)},
                                           tree_field(arena, read_local(arena, input), expr->as.field.index));
    Expr *call = (Expr *)tree_call(arena, selector, &copy->as.field.record);
    call->type = copy->type;
    return call;
}

static const Expr *copy_expr(void *context, const Expr *expr) {
    Copier *copier = context;
    Preamble *preamble = copier->preamble;
    if (++preamble->node_count > MOST_NODES) refuse(preamble, "has more than a million operations");
    if (!expr || preamble->has_failed) return expr;
    if (expr->kind == EXPR_LOCAL) return read_local(copier->arena, copy_local(copier, expr->as.local));
    if (expr->kind == EXPR_FIELD) return copy_field(copier, expr);
    if (expr->kind == EXPR_BUILTIN) return copy_builtin(copier, expr);
    Expr *copy = copy_children(copier, expr);
    if (expr->kind == EXPR_LITERAL) copy->as.literal.name = NULL;
    if (expr->kind == EXPR_CALL) copy->as.call.function = preamble_function(preamble, expr->as.call.function);
    if (expr->kind == EXPR_COMPREHENSION)
        copy->as.comprehension.iterator = copy_local(copier, expr->as.comprehension.iterator);
    if (expr->kind == EXPR_BINARY && binary_is_relation(expr->as.binary.op) && expr->type->rank > 0)
        refuse(preamble, "differentiates a whole array in cases");
    return copy;
}

/* ---- Statements and functions. ---- */

static bool reads(const Expr *expr, const Local *local) {
    if (expr && expr->kind == EXPR_LOCAL) return expr->as.local == local;
    FOR_EACH (i, expr ? expr_child_count(expr) : 0)
        if (reads(expr_child(expr, i), local)) return true;
    return false;
}

/* (a, b) := (x, y). A value waits in a variable while a later one reads its target. */
static void assign_in_turn(Copier *copier, StatementVector *list, const Expr *left, ExprList targets, ExprList values) {
    Arena *arena = copier->arena;
    StatementVector waiting = {0};
    FOR_EACH (i, targets.count) {
        const Expr *target = targets.items[i];
        bool is_read = false;
        for (int32_t k = i + 1; k < targets.count; k++) is_read |= reads(values.items[k], target_root(target));
        if (is_read) {
            target = new_variable(copier, "next", left->as.items.items[i]->type);
            PUSH(arena, waiting, assignment(arena, targets.items[i], target));
        }
        PUSH(arena, *list, assignment(arena, target, values.items[i]));
    }
    FOR_EACH (i, waiting.count) PUSH(arena, *list, waiting.items[i]);
}

static void copy_assignment(Copier *copier, StatementVector *list, const Statement *statement) {
    copier->before = list;
    const Expr *left = copy_expr(copier, statement->as.sides.left),
               *right = copy_expr(copier, statement->as.sides.right);
    copier->before = NULL;
    copier->results = (Map){0};
    if (copier->preamble->has_failed) return;
    if (right->kind == EXPR_TUPLE)
        assign_in_turn(copier, list, statement->as.sides.left, left->as.items, right->as.items);
    else
        PUSH(copier->arena, *list, assignment(copier->arena, left, right));
}

static StatementList copy_statements(void *context, StatementList statements) {
    Copier *copier = context;
    StatementVector list = {0};
    FOR_EACH (i, statements.count) {
        if (statements.items[i]->kind == STATEMENT_ASSIGNMENT) {
            copy_assignment(copier, &list, statements.items[i]);
            continue;
        }
        Statement *copy =
            statement_map(copier->arena, statements.items[i], (StatementMap){copy_statements, copy_expr, copier});
        if (copy->kind == STATEMENT_FOR) copy->as.loop.iterator = copy_local(copier, copy->as.loop.iterator);
        PUSH(copier->arena, list, copy);
    }
    return (StatementList){list.count, list.items};
}

static LocalList declare(Copier *copier, LocalList locals, Causality causality) {
    const Local **copies = NEW_ARRAY(copier->arena, const Local *, locals.count);
    FOR_EACH (i, locals.count) {
        Local *copy = copy_local(copier, locals.items[i]);
        copy->causality = causality;
        copies[i] = copy;
    }
    return (LocalList){locals.count, copies};
}

/* A derivative counts on its variables starting at zero. */
static void copy_variable(Copier *copier, const Local *local, bool starts_at_zero) {
    Local *copy = copy_local(copier, local);
    const Expr **sizes = (const Expr **)copy->sizes.items;
    FOR_EACH (i, local->sizes.count)
        if (!sizes[i]) sizes[i] = copy_expr(copier, local->sizes.items[i]);
    copy->binding = copy_expr(copier, local->binding);
    if (!copy->binding && starts_at_zero) copy->binding = zeros_of(copier->arena, copy->type, sizes);
    PUSH(copier->arena, copier->variables, copy);
}

const Function *preamble_function(Preamble *preamble, const Function *function) {
    Function *copy = map_get(&preamble->copies, function);
    if (copy) return copy;
    const Function *outer = preamble->in_hand;
    preamble->in_hand = function;
    if (function->external) refuse(preamble, "is external");
    if (function->is_impure) refuse(preamble, "is impure");
    if (function->partial_of) refuse(preamble, "is a partial derivative inside another function");
    Copier copier = {.preamble = preamble, .arena = preamble->arena};
    copy = NEW(preamble->arena, Function);
    map_put(preamble->arena, &preamble->copies, function, copy);
    copy->name = unique_name(preamble, &preamble->names, function->name, true);
    copy->inputs = declare(&copier, function->inputs, CAUSALITY_INPUT);
    copy->outputs = declare(&copier, function->outputs, CAUSALITY_OUTPUT);
    LocalList outputs = function->outputs;
    bool is_derivative = outputs.count > 1 && outputs.items[outputs.count - 1]->causality == CAUSALITY_NONE;
    FOR_EACH (i, function->variables.count) copy_variable(&copier, function->variables.items[i], is_derivative);
    copy->body = copy_statements(&copier, function->body);
    copy->variables = (LocalList){copier.variables.count, copier.variables.items};
    PUSH(preamble->arena, preamble->functions, copy);
    if (outer) preamble->in_hand = outer;
    return copy;
}

void preamble_print(const Preamble *preamble, Text *text) {
    FOR_EACH (i, preamble->records.count) flat_print_record(text, preamble->records.items[i]);
    FOR_EACH (i, preamble->functions.count) flat_print_function(text, preamble->functions.items[i]);
}
