/* Equations, algorithms and calls. In an algorithm a variable without a unit takes that of each value assigned to it,
 * so the body of a function is read like one expression in its arguments. */
#include "compiler/units/walk.h"

#include <string.h>

/* Bodies read for one equation. Past this, results are unknown: calls that nest may double at each level. */
enum { MAX_BODIES = 256 };
/* A record with more fields than this is a table of data, not a quantity of whatever unit. */
enum { MAX_GENERIC_FIELDS = 16 };

void walk_bind(Walk *walk, const Local *local, Terms value) {
    if (map_get(&walk->frame->unsteady, local)) return;
    Terms bound = walk_overlay(walk, walk_declared(walk, local->type, local->units), value);
    map_put(walk->arena, &walk->frame->values, local, COPY_ARRAY(walk->arena, &bound, 1));
}

/* The first leaf of a target within its root, if it is one fixed run of leaves; else -1. */
static int32_t offset_in_root(Walk *walk, const Expr *target) {
    if (target->kind != EXPR_FIELD && target->kind != EXPR_SUBSCRIPT) return 0;
    const Type *whole = expr_child(target, 0)->type;
    int32_t offset = offset_in_root(walk, expr_child(target, 0)), element = 0;
    if (offset < 0 || type_leaf_count(whole) == SIZE_UNKNOWN) return -1;
    if (target->kind == EXPR_FIELD)
        return whole->rank > 0 ? -1 : offset + type_field_offset(whole->as.record, target->as.field.index);
    FOR_EACH (i, whole->rank) {
        const Expr *subscript = target->as.subscript.subscripts.items[i];
        Value value = subscript && target->type->rank == 0 ? walk_evaluate(walk, subscript) : (Value){0};
        double position = value.type ? value.leaves[0].number - (value.type->kind != TYPE_BOOLEAN) : -1;
        if (!(position >= 0 && position < whole->dimensions[i].size)) return -1;
        element = element * whole->dimensions[i].size + (int32_t)position;
    }
    return offset + element * type_leaf_count(target->type);
}

static void mark_target(Walk *walk, const Expr *target) {
    const Expr *root = expr_root(target);
    if (root->kind == EXPR_LOCAL) {
        map_put(walk->arena, &walk->frame->unsteady, root->as.local, root);
    } else if (root->kind == EXPR_SLOT && walk->assigned) {
        FOR_EACH (i, type_leaf_count(root->type))
            walk->assigned[walk->first_slot[root->as.slot + i]] = (Assigned){.term = &FREE_TERM, .is_unsteady = true};
    } else {
        FOR_EACH (i, expr_child_count(root))
            if (expr_child(root, i)) mark_target(walk, expr_child(root, i));
    }
}

static void mark_unsteady(Walk *walk, StatementList list, bool is_nested) {
    FOR_EACH (i, list.count) {
        const Statement *statement = list.items[i];
        if (statement->kind == STATEMENT_ASSIGNMENT && is_nested) mark_target(walk, statement->as.sides.left);
        if (statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_WHILE)
            mark_unsteady(walk, statement->as.loop.body, true);
        if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_WHEN)
            FOR_EACH (j, statement->as.branches.count) mark_unsteady(walk, statement->as.branches.items[j].body, true);
    }
}

static void assign_to_local(Walk *walk, const Expr *target, const Expr *root, Terms value) {
    if (target != root) {
        int32_t offset = offset_in_root(walk, target), count = type_leaf_count(root->type);
        Terms before = walk_expr(walk, root), part = value;
        value = terms_uniform(root->type, &FREE_TERM);
        if (offset >= 0 && (!part.items || type_leaf_count(part.type) == type_leaf_count(target->type))) {
            const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
            FOR_EACH (i, count) items[i] = terms_at(before, i);
            FOR_EACH (i, type_leaf_count(target->type)) items[offset + i] = terms_at(part, i);
            value = terms_of(root->type, items);
        }
    }
    walk_bind(walk, root->as.local, value);
}

static void assign_to_slots(Walk *walk, const Statement *statement, const Expr *target, Terms value) {
    int32_t offset = offset_in_root(walk, target), count = type_leaf_count(target->type);
    if (offset < 0 || (value.items && type_leaf_count(value.type) != count)) {
        mark_target(walk, target);
        return;
    }
    value = walk_overlay(walk, terms_uniform(target->type, &FREE_TERM), value);
    FOR_EACH (i, count) {
        Assigned *assigned = &walk->assigned[walk->first_slot[expr_root(target)->as.slot + offset + i]];
        if (!assigned->is_unsteady) *assigned = (Assigned){terms_at(value, i), statement, false};
    }
}

/* A variable whose sign is tested, and which the branches of an if-equation set, is a curve parameter: it stands for
 * another quantity on each piece of the curve. */
static bool is_curve_parameter(const Walk *walk, const Expr *expr) {
    if (walk->branch_depth == 0 || expr->kind != EXPR_SLOT || type_leaf_count(expr->type) <= 0) return false;
    return walk->row[expr->as.slot] >= 0 && catalog_sign_is_tested(walk->reading->catalog, walk->row[expr->as.slot]);
}

static Terms walk_left(Walk *walk, const Statement *statement, const Expr *left) {
    walk->reads_target = statement->kind == STATEMENT_ASSIGNMENT || is_curve_parameter(walk, left);
    Terms own = walk_expr(walk, left);
    walk->reads_target = false;
    return own;
}

static void relate(Walk *walk, const Statement *statement, const Expr *left, Terms own, Terms value) {
    bool assigns = statement->kind == STATEMENT_ASSIGNMENT;
    Meeting meeting = {.demand = assigns ? DEMAND_ASSIGNMENT : DEMAND_EQUATION,
                       statement->span,
                       left,
                       statement->as.sides.right,
                       NULL};
    walk_require_all(walk, meeting, own, value);
    const Expr *root = expr_root(left);
    if (assigns && root->kind == EXPR_LOCAL)
        assign_to_local(walk, left, root, value);
    else if (assigns && root->kind == EXPR_SLOT && walk->assigned)
        assign_to_slots(walk, statement, left, value);
    else if (assigns)
        mark_target(walk, left);
}

static void walk_sides(Walk *walk, const Statement *statement) {
    const Expr *left = statement->as.sides.left, *right = statement->as.sides.right;
    if (left->kind != EXPR_TUPLE) {
        /* The simpler side goes first, to tell which term of a sum on the other is the odd one. */
        bool is_left_first = left->kind != EXPR_SUM;
        Terms first = is_left_first ? walk_left(walk, statement, left) : walk_expr(walk, right);
        walk->side = is_left_first ? right : left;
        walk->opposite = terms_at(first, 0);
        Terms second = is_left_first ? walk_expr(walk, right) : walk_left(walk, statement, left);
        relate(walk, statement, left, is_left_first ? first : second, is_left_first ? second : first);
        return;
    }
    const Terms *outputs = right->kind == EXPR_CALL ? walk_call(walk, right) : NULL;
    FOR_EACH (i, left->as.items.count) {
        const Expr *target = left->as.items.items[i];
        if (target)
            relate(walk, statement, target, walk_left(walk, statement, target),
                   outputs ? outputs[i] : terms_uniform(target->type, &FREE_TERM));
    }
}

static void walk_statement(Walk *walk, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT: walk_sides(walk, statement); return;
    case STATEMENT_CALL: walk_expr(walk, statement->as.call); return;
    case STATEMENT_IF:
    case STATEMENT_WHEN:
        FOR_EACH (i, statement->as.branches.count) {
            const Branch *branch = &statement->as.branches.items[i];
            if (branch->condition) walk_expr(walk, branch->condition);
            walk->branch_depth += statement->kind == STATEMENT_IF;
            walk_statements(walk, branch->body);
            walk->branch_depth -= statement->kind == STATEMENT_IF;
        }
        return;
    case STATEMENT_FOR:
    case STATEMENT_WHILE: {
        const Local *iterator = statement->as.loop.iterator;
        Terms control = walk_expr(walk, statement->as.loop.control);
        if (iterator) walk_bind(walk, iterator, terms_uniform(iterator->type, walk_any_element(control)));
        walk_statements(walk, statement->as.loop.body);
        return;
    }
    case STATEMENT_BREAK:
    case STATEMENT_RETURN: return;
    }
}

void walk_statements(Walk *walk, StatementList list) {
    FOR_EACH (i, list.count) walk_statement(walk, list.items[i]);
}

void walk_algorithm(Walk *walk, StatementList list, int32_t row_size) {
    const Catalog *catalog = walk->reading->catalog;
    walk->assigned = NEW_ARRAY(walk->arena, Assigned, row_size);
    mark_unsteady(walk, list, false);
    walk_statements(walk, list);
    /* The rest of the model sees the value that was assigned last. */
    FOR_EACH (slot, row_size) {
        const Statement *last = walk->assigned[slot].statement;
        if (!last || walk->row[slot] < 0 || catalog->classes.items[catalog->class_of[walk->row[slot]]].term) continue;
        walk_require(
            walk, (Meeting){.demand = DEMAND_ASSIGNMENT, last->span, last->as.sides.left, last->as.sides.right, NULL},
            term_unknown(walk->arena, slot, 0), walk->assigned[slot].term);
    }
}

static void walk_body(Walk *walk, const Function *function) {
    mark_unsteady(walk, function->body, false);
    FOR_EACH (i, function->variables.count) {
        const Local *local = function->variables.items[i];
        if (!local->binding) continue;
        Terms value = walk_expr(walk, local->binding), declared = walk_declared(walk, local->type, local->units);
        walk_require_all(walk, (Meeting){.demand = DEMAND_BINDING, local->span, NULL, local->binding, local->name},
                         declared, value);
        walk_bind(walk, local, value);
    }
    walk_statements(walk, function->body);
}

void walk_function(Walk *walk, const Function *function) {
    walk->frame->function = function;
    walk_body(walk, function);
}

/* Modelica.Math wraps the elementary functions, and its wrappers mean what the built-in ones do. */
static const Expr *as_builtin(Walk *walk, const Expr *call) {
    static const char prefix[] = "Modelica.Math.";
    const char *name = call->as.call.function->name;
    if (strncmp(name, prefix, sizeof prefix - 1) != 0 || call->type->kind != TYPE_REAL) return NULL;
    for (Builtin which = BUILTIN_SIN; which <= BUILTIN_LOG10; which++) {
        if (strcmp(name + sizeof prefix - 1, builtin_name(which)) != 0) continue;
        if (call->as.call.arguments.count != (which == BUILTIN_ATAN2 ? 2 : 1)) return NULL;
        Expr *builtin = expr_new(walk->arena, EXPR_BUILTIN, call->type, call->variability, call->span);
        builtin->as.builtin.which = which;
        builtin->as.builtin.arguments = call->as.call.arguments;
        return builtin;
    }
    return NULL;
}

static bool has_undeclared(Walk *walk, LocalList locals) {
    FOR_EACH (i, locals.count) {
        Terms declared = walk_declared(walk, locals.items[i]->type, locals.items[i]->units);
        FOR_EACH (leaf, declared.items ? type_leaf_count(declared.type) : 1)
            if (terms_at(declared, leaf) == &FREE_TERM) return true;
    }
    return false;
}

static bool reads_body_for_call(Walk *walk, const Expr *call) {
    const Function *function = call->as.call.function;
    if (call->as.call.through || function->external || function->partial_of || function->is_unit_unchecked)
        return false;
    if (!walk->reading->includes_libraries && catalog_is_library(walk->reading->catalog, function->span)) return false;
    for (const Frame *frame = walk->frame; frame; frame = frame->caller)
        if (frame->function == function) return false;
    FOR_EACH (i, function->inputs.count) {
        const Type *type = function->inputs.items[i]->type;
        if (type_has_fields(type) && type->as.record->count > MAX_GENERIC_FIELDS) return false;
    }
    return (has_undeclared(walk, function->inputs) || has_undeclared(walk, function->outputs)) &&
           walk->bodies_read++ < MAX_BODIES;
}

const Terms *walk_call(Walk *walk, const Expr *call) {
    const Function *function = call->as.call.function;
    Terms *outputs = NEW_ARRAY(walk->arena, Terms, function->outputs.count + 1);
    const Expr *builtin = as_builtin(walk, call);
    outputs[0] = builtin ? walk_builtin(walk, builtin) : terms_uniform(call->type, &FREE_TERM);
    if (builtin) return outputs;
    Frame *caller = walk->frame;
    Frame frame = {.function = function, .call = caller->call ? caller->call : call, .caller = caller};
    bool reads_body = reads_body_for_call(walk, call);
    FOR_EACH (i, call->as.call.arguments.count) {
        const Local *input = function->inputs.items[i];
        const Expr *argument = call->as.call.arguments.items[i];
        bool is_checked =
            walk->reading->includes_libraries || !catalog_is_library(walk->reading->catalog, argument->span);
        if (!is_checked) continue; /* a default that a library supplies */
        Terms value = walk_expr(walk, argument);
        walk_require_all(walk, (Meeting){.demand = DEMAND_ARGUMENT, call->span, NULL, argument, input->name},
                         walk_declared(walk, input->type, input->units), value);
        walk->frame = &frame;
        if (reads_body) walk_bind(walk, input, value);
        walk->frame = caller;
    }
    walk->frame = &frame;
    if (reads_body) walk_body(walk, function);
    walk->frame = caller;
    caller->has_conflict |= frame.has_conflict;
    FOR_EACH (i, function->outputs.count) {
        const Local *output = function->outputs.items[i];
        const Terms *value = frame.has_conflict ? NULL : map_get(&frame.values, output);
        const Type *type = call->type->kind != TYPE_TUPLE     ? (i == 0 ? call->type : output->type)
                           : i < call->type->as.record->count ? call->type->as.record->fields[i].type
                                                              : output->type;
        outputs[i] = walk_declared(walk, type, output->units);
        if (value) outputs[i] = walk_overlay(walk, outputs[i], *value);
    }
    return outputs;
}
