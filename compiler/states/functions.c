/* The functions that the text of a state form calls.
 * Input:  functions from the source, and derivatives, whose trees go beyond Modelica (routines/rewrite.h).
 * Output: copies with unique names, values for constants and Integers for enumerations, which print as Modelica.
 * Method: what has no expression, such as the second output of a call, gets a variable or a small function. */
#include "compiler/states/functions.h"

#include "compiler/routines/rewrite.h"

#include <string.h>

enum { MOST_NODES = 1000000 }; /* shared parts of a derivative are written out, which multiplies them */

/* The copying of one function. */
typedef struct {
    Library *library;
    Arena *arena;
    Map locals, names;
    LocalVector variables;
    StatementVector *before; /* where a call can be made ahead of the expression in hand; else NULL */
    Map results;             /* of the calls made ahead of this statement, as tuples */
} Copier;

static void refuse(Library *library, const char *what) {
    if (!library->has_failed)
        report_unsupported(library->compilation, library->in_hand->span, "showing states that call %s, which %s,",
                           library->in_hand->name, what);
    library->has_failed = true;
}

/* ---- Names and types. ---- */

/* The names of classes are always quoted, so that no ordinary variable hides them. */
static Name unique_name(Library *library, Map *taken, const char *wanted, bool is_class) {
    Text bare = {.arena = library->arena}, text = {.arena = library->arena};
    for (const char *at = wanted; *at; at++)
        if (*at != '\'' && *at != '\\') text_append_char(&bare, *at);
    const char *stem = text_string(&bare);
    Name name = name_of(library->compilation, stem);
    for (int32_t number = 2; map_get(taken, name); number++)
        name = name_of(library->compilation, arena_printf(library->arena, "%s_%d", stem, number));
    map_put(library->arena, taken, name, name);
    if (is_class) return arena_printf(library->arena, "'%s'", name);
    flat_print_identifier(&text, name);
    return text_string(&text);
}

static const Record *copy_record(Library *library, const Record *record) {
    Record *copy = map_get(&library->copies, record);
    if (copy) return copy;
    Field *fields = COPY_ARRAY(library->arena, record->fields, record->count);
    Text form = {.arena = library->arena};
    text_append(&form, record->name);
    FOR_EACH (i, record->count) {
        if (type_leaf_count(fields[i].type) == SIZE_UNKNOWN) refuse(library, "uses a record of varying size");
        fields[i].type = library_type(library, fields[i].type);
        text_printf(&form, ";%s ", fields[i].name);
        type_print(&form, fields[i].type);
    }
    Name key = name_of(library->compilation, text_string(&form)); /* instances of one class share a copy */
    copy = map_get(&library->copies, key);
    if (!copy) {
        copy = NEW(library->arena, Record);
        *copy = (Record){unique_name(library, &library->names, record->name, true), record->count, fields};
        map_put(library->arena, &library->copies, key, copy);
        PUSH(library->arena, library->records, copy);
    }
    map_put(library->arena, &library->copies, record, copy);
    return copy;
}

const Type *library_type(Library *library, const Type *type) {
    Type *copy = COPY_ARRAY(library->arena, type, 1);
    Dimension *dimensions = NEW_ARRAY(library->arena, Dimension, type->rank);
    FOR_EACH (i, type->rank) {
        const Type *index = type->dimensions[i].index;
        if (index && index->kind == TYPE_BOOLEAN) refuse(library, "has an array with Boolean subscripts");
        dimensions[i].size = type->dimensions[i].size;
    }
    copy->dimensions = dimensions;
    if (type->kind == TYPE_ENUMERATION) copy->kind = TYPE_INTEGER;
    if (type->kind == TYPE_RECORD) copy->as.record = copy_record(library, type->as.record);
    if (type->kind == TYPE_RECORD && type_element_count(type) == 0) refuse(library, "has an empty array of records");
    if (type->kind == TYPE_OBJECT) refuse(library, "uses an external object");
    if (type->kind == TYPE_FUNCTION) refuse(library, "passes a function as an argument");
    return copy;
}

static Local *copy_local(Copier *copier, const Local *local) {
    Local *copy = map_get(&copier->locals, local);
    if (copy) return copy;
    copy = NEW(copier->arena, Local);
    copy->name = unique_name(copier->library, &copier->names, local->name, false);
    copy->type = library_type(copier->library, local->type);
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

static const Function *copy_selector(Library *library, const char *name, LocalList inputs, const Expr *value) {
    Arena *arena = library->arena;
    const Local *result = new_local(arena, "", &(Local){.name = "result", .type = value->type});
    const Statement *statement = assignment(arena, read_local(arena, result), value);
    LocalList outputs = {1, COPY_ARRAY(arena, &result, 1)};
    Function selector = {.name = name,
                         .span = library->in_hand->span,
                         .inputs = inputs,
                         .outputs = outputs,
                         .variables = outputs,
                         .body = {1, COPY_ARRAY(arena, &statement, 1)}};
    return library_function(library, COPY_ARRAY(arena, &selector, 1));
}

/* The place of the selector of this function or record; it holds NULL at first. */
static int32_t selector_place(Library *library, const void *owner, const char *name) {
    Text key = {.arena = library->arena};
    key_add(&key, owner);
    text_append(&key, name);
    int32_t place = key_intern(library->arena, &library->selector_keys, key.bytes.items, (size_t)key.bytes.count);
    if (place == library->selectors.count) PUSH(library->arena, library->selectors, NULL);
    return place;
}

static const Function *selector_of(Library *library, const void *owner, const char *name, LocalList inputs,
                                   const Expr *value) {
    int32_t place = selector_place(library, owner, name);
    const Function *known = library->selectors.items[place];
    const Function *selector = known ? known : copy_selector(library, name, inputs, value);
    return library->selectors.items[place] = selector;
}

const Function *library_leaf(Library *library, const Function *function, int32_t output, const Type *type,
                             int32_t leaf) {
    Arena *arena = library->arena;
    const Function *whole = library_function(library, function);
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
    if (library->has_failed || (output == 0 && expr_child(value, 0) == call)) return whole;
    return selector_of(library, function, text_string(&name), function->inputs, value);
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
        if (!children[i] && expr->kind == EXPR_RECORD) refuse(copier->library, "gives values to a part of a record");
    }
    Expr *copy = expr_with_children(copier->arena, expr, children);
    copy->type = library_type(copier->library, expr->type);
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
        refuse(copier->library, "turns an enumeration into a String");
    if (which == BUILTIN_ASSERT && arguments[2]->kind != EXPR_LITERAL)
        refuse(copier->library, "computes the level of an assertion");
    if (which == BUILTIN_ASSERT && arguments[2]->kind == EXPR_LITERAL)
        ((Expr *)arguments[2])->as.literal.name = "AssertionLevel.warning"; /* the level error is not printed */
    if (!is_zeros(expr)) return copy;
    const Expr **sizes = NEW_ARRAY(arena, const Expr *, expr->type->rank);
    FOR_EACH (i, expr_child_count(expr) > 0 ? expr->type->rank : 0)
        sizes[i] = tree_builtin(arena, type_scalar(TYPE_INTEGER), BUILTIN_SIZE, 2,
                                (const Expr *[]){arguments[0], real_number(arena, i + 1)});
    const Expr *zeros = zeros_of(arena, copy->type, sizes);
    if (!zeros) refuse(copier->library, "has a derivative of unknown size");
    return zeros ? zeros : copy;
}

static const Expr *copy_output(Copier *copier, const Expr *call, int32_t output) {
    Arena *arena = copier->arena;
    const Function *function = call->as.call.function;
    const Expr *results = map_get(&copier->results, call);
    if (!results && !copier->before) {
        Expr *copy = copy_children(copier, call);
        copy->as.call.function = library_leaf(copier->library, function, output, NULL, 0);
        copy->type = library_type(copier->library, function->outputs.items[output]->type);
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
    const Function *selector = selector_of(copier->library, type->rank > 0 ? (const void *)type : type->as.record, name,
                                           (LocalList){1, COPY_ARRAY(arena, &input, 1)},
                                           tree_field(arena, read_local(arena, input), expr->as.field.index));
    Expr *call = (Expr *)tree_call(arena, selector, &copy->as.field.record);
    call->type = copy->type;
    return call;
}

static const Expr *copy_expr(void *context, const Expr *expr) {
    Copier *copier = context;
    Library *library = copier->library;
    if (++library->node_count > MOST_NODES) refuse(library, "has more than a million operations");
    if (!expr || library->has_failed) return expr;
    if (expr->kind == EXPR_LOCAL) return read_local(copier->arena, copy_local(copier, expr->as.local));
    if (expr->kind == EXPR_FIELD) return copy_field(copier, expr);
    if (expr->kind == EXPR_BUILTIN) return copy_builtin(copier, expr);
    Expr *copy = copy_children(copier, expr);
    if (expr->kind == EXPR_LITERAL) copy->as.literal.name = NULL;
    if (expr->kind == EXPR_CALL) copy->as.call.function = library_function(library, expr->as.call.function);
    if (expr->kind == EXPR_COMPREHENSION)
        copy->as.comprehension.iterator = copy_local(copier, expr->as.comprehension.iterator);
    if (expr->kind == EXPR_BINARY && binary_is_relation(expr->as.binary.op) && expr->type->rank > 0)
        refuse(library, "differentiates a whole array in cases");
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
    if (copier->library->has_failed) return;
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

const Function *library_function(Library *library, const Function *function) {
    Function *copy = map_get(&library->copies, function);
    if (copy) return copy;
    const Function *outer = library->in_hand;
    library->in_hand = function;
    if (function->external) refuse(library, "is external");
    if (function->is_impure) refuse(library, "is impure");
    if (function->partial_of) refuse(library, "is a partial derivative inside another function");
    Copier copier = {.library = library, .arena = library->arena};
    copy = NEW(library->arena, Function);
    map_put(library->arena, &library->copies, function, copy);
    copy->name = unique_name(library, &library->names, function->name, true);
    copy->inputs = declare(&copier, function->inputs, CAUSALITY_INPUT);
    copy->outputs = declare(&copier, function->outputs, CAUSALITY_OUTPUT);
    LocalList outputs = function->outputs;
    bool is_derivative = outputs.count > 1 && outputs.items[outputs.count - 1]->causality == CAUSALITY_NONE;
    FOR_EACH (i, function->variables.count) copy_variable(&copier, function->variables.items[i], is_derivative);
    copy->body = copy_statements(&copier, function->body);
    copy->variables = (LocalList){copier.variables.count, copier.variables.items};
    PUSH(library->arena, library->functions, copy);
    if (outer) library->in_hand = outer;
    return copy;
}

void library_print(const Library *library, Text *text) {
    FOR_EACH (i, library->records.count) flat_print_record(text, library->records.items[i]);
    FOR_EACH (i, library->functions.count) flat_print_function(text, library->functions.items[i]);
}
