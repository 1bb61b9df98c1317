/* The pairs of numbers that equations, when-clauses, algorithms and bindings say are equal. */
#include "compiler/verify/probe.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 10000000 }; /* of one algorithm; a moved operand might keep a loop from ending */

static void add_sides(Probe *probe, TypeKind kind, Leaf left, Leaf right, Span span) {
    Sides sides = {left.number, right.number, span};
    if (kind == TYPE_STRING)
        sides = (Sides){0, strcmp(left.string ? left.string : "", right.string ? right.string : "") != 0, span};
    PUSH(probe->evaluator.arena, probe->sides, sides);
}

static bool add_values(Probe *probe, Value left, Value right, Span span) {
    if (!left.type || !right.type || type_leaf_count(left.type) != type_leaf_count(right.type)) return false;
    const TypeKind *kinds = type_leaf_kinds(probe->evaluator.arena, left.type);
    int32_t count = type_leaf_count(left.type);
    FOR_EACH (i, count) add_sides(probe, kinds[i], left.leaves[i], right.leaves[i], span);
    return true;
}

typedef bool Pairing(Probe *probe, const Expr *left, Value right, Span span);

/* Applies `pairing` to the two sides, or to each item of a tuple and its output. */
static bool pair_up(Probe *probe, const Statement *statement, Pairing *pairing) {
    const Expr *left = statement->as.sides.left;
    Value right = flat_evaluate(&probe->evaluator, statement->as.sides.right);
    if (!right.type || left->kind != EXPR_TUPLE) return right.type && pairing(probe, left, right, statement->span);
    if (right.type->kind != TYPE_TUPLE) return false;
    const Record *outputs = right.type->as.record;
    FOR_EACH (i, left->as.items.count) {
        Value output = {outputs->fields[i].type, right.leaves + type_field_offset(outputs, i)};
        if (left->as.items.items[i] && !pairing(probe, left->as.items.items[i], output, statement->span)) return false;
    }
    return true;
}

static bool equate(Probe *probe, const Expr *left, Value right, Span span) {
    return add_values(probe, flat_evaluate(&probe->evaluator, left), right, span);
}

static bool choose_branch(Probe *probe, const Statement *statement, StatementList *body) {
    *body = (StatementList){0};
    FOR_EACH (i, statement->as.branches.count) {
        const Branch *branch = &statement->as.branches.items[i];
        double holds = 1;
        if (branch->condition && !flat_evaluate_number(&probe->evaluator, branch->condition, &holds)) return false;
        if (holds == 0) continue;
        *body = branch->body;
        break;
    }
    return true;
}

static bool is_reinit(const Statement *statement) {
    return statement->kind == STATEMENT_CALL && statement->as.call->kind == EXPR_BUILTIN &&
           statement->as.call->as.builtin.which == BUILTIN_REINIT;
}

static bool probe_reinit(Probe *probe, const Statement *statement) {
    ExprList arguments = statement->as.call->as.builtin.arguments;
    Value value = flat_evaluate(&probe->evaluator, arguments.items[1]);
    probe->is_in_when = false;
    bool is_evaluated = equate(probe, arguments.items[0], value, statement->span);
    probe->is_in_when = true;
    return is_evaluated;
}

bool probe_equations(Probe *probe, StatementList list) {
    FOR_EACH (i, list.count) {
        const Statement *statement = list.items[i];
        StatementList body;
        if (statement->kind == STATEMENT_EQUATION && !pair_up(probe, statement, equate)) return false;
        if (statement->kind == STATEMENT_IF &&
            !(choose_branch(probe, statement, &body) && probe_equations(probe, body)))
            return false;
        if (probe->is_in_when && is_reinit(statement) && !probe_reinit(probe, statement)) return false;
    }
    return true;
}

bool probe_differentiated(Probe *probe, const Statement *equation) {
    if (equation->kind != STATEMENT_EQUATION || equation->as.sides.left->type->kind != TYPE_REAL) return false;
    Value left = probe_derivative(probe, equation->as.sides.left);
    return left.type && add_values(probe, left, probe_derivative(probe, equation->as.sides.right), equation->span);
}

bool probe_binding(Probe *probe, const Declaration *declaration) {
    Value value = flat_evaluate(&probe->evaluator, declaration->binding.expr);
    int32_t count = type_element_count(declaration->type);
    if (!value.type || (value.type->rank > 0 && type_leaf_count(value.type) != count)) return false;
    FOR_EACH (i, count) {
        int32_t variable = declaration->first_variable + i;
        const SimElement *element = &probe->scene->model->elements.rows[variable];
        bool is_given = element->setting == SIM_STRUCTURAL ||
                        (element->setting == SIM_SETTABLE && sim_is_given(probe->scene->instance, abs(element->value)));
        Leaf leaf;
        if (is_given || !probe_read_variable(probe, variable, &leaf)) continue;
        add_sides(probe, declaration->type->kind, leaf, value.leaves[value.type->rank ? i : 0],
                  declaration->binding.expr->span);
    }
    return true;
}

/* ---- What statements set. ---- */

static void collect_variables(Probe *probe, const Expr *target, IntVector *variables) {
    const Expr *root = target ? expr_root(target) : NULL;
    if (root && root->kind == EXPR_SLOT)
        vector_append(probe->evaluator.arena, variables, probe->row + root->as.slot, type_leaf_count(root->type));
    else
        FOR_EACH (i, root ? expr_child_count(root) : 0) collect_variables(probe, expr_child(root, i), variables);
}

static void collect_targets(Probe *probe, StatementList list, IntVector *variables, bool enters_when) {
    FOR_EACH (i, list.count) {
        const Statement *statement = list.items[i];
        StatementKind kind = statement->kind;
        if (kind == STATEMENT_EQUATION || kind == STATEMENT_ASSIGNMENT)
            collect_variables(probe, statement->as.sides.left, variables);
        if (is_reinit(statement))
            collect_variables(probe, statement->as.call->as.builtin.arguments.items[0], &probe->reinitialized);
        if (kind == STATEMENT_FOR || kind == STATEMENT_WHILE)
            collect_targets(probe, statement->as.loop.body, variables, enters_when);
        FOR_EACH (j, kind == STATEMENT_IF || (kind == STATEMENT_WHEN && enters_when) ? statement->as.branches.count : 0)
            collect_targets(probe, statement->as.branches.items[j].body, variables, enters_when);
    }
}

static bool has_jumped(const Scene *scene, IntVector variables) {
    FOR_EACH (i, variables.count) {
        if (variables.items[i] < 0) continue;
        SimReference reference = scene->model->elements.rows[variables.items[i]].value;
        if (fabs(sim_read(scene->v, reference) - sim_read(scene->before, reference)) >
            scene->allowance * scene->peaks[abs(reference)])
            return true;
    }
    return false;
}

bool probe_when_has_fired(Probe *probe, const Statement *when) {
    collect_targets(probe, (StatementList){1, &when}, &probe->own, true);
    return has_jumped(probe->scene, probe->own.count > 0 ? probe->own : probe->reinitialized);
}

bool probe_when_branch(Probe *probe, const Statement *when, int32_t branch) {
    StatementList body = when->as.branches.items[branch].body;
    collect_targets(probe, body, &probe->own, true);
    probe->is_in_when = true;
    return probe_equations(probe, body) && !probe->is_doubtful;
}

/* ---- Algorithms, MLS 11.1.2. Their when-statements are at rest in every row. ---- */

typedef enum { RUN_ON, RUN_BREAK, RUN_STUCK } Outcome;

static bool assign(Probe *probe, const Expr *target, Value value, Span span) {
    probe->target_root = expr_root(target);
    Value variables = probe->target_root->kind == EXPR_SLOT ? flat_evaluate(&probe->evaluator, target) : (Value){0};
    probe->target_root = NULL;
    if (!variables.type || type_leaf_count(variables.type) != type_leaf_count(value.type)) return false;
    FOR_EACH (i, type_leaf_count(value.type)) {
        int32_t variable = (int32_t)variables.leaves[i].number;
        Assignment *assignment =
            variable < 0 ? NULL : map_get(&probe->assigned, &probe->scene->flat->variables.items[variable]);
        if (!assignment) return false;
        *assignment = (Assignment){true, value.leaves[i], span};
    }
    return true;
}

static Outcome run_statements(Probe *probe, StatementList list);

static Outcome run_loop(Probe *probe, const Statement *loop) {
    const Local *iterator = loop->as.loop.iterator;
    Value range = iterator ? flat_evaluate(&probe->evaluator, loop->as.loop.control) : (Value){0};
    if (iterator && !range.type) return RUN_STUCK;
    Value *item = NEW(probe->evaluator.arena, Value);
    if (iterator) item->type = type_item(probe->evaluator.arena, range.type);
    if (iterator) map_put(probe->evaluator.arena, &probe->iterators, iterator, item);
    for (int32_t round = 0; !iterator || round < range.type->dimensions[0].size; round++) {
        double holds = 1;
        if (iterator) item->leaves = range.leaves + round * type_leaf_count(item->type);
        if (--probe->step_budget < 0 ||
            (!iterator && !flat_evaluate_number(&probe->evaluator, loop->as.loop.control, &holds)))
            return RUN_STUCK;
        Outcome outcome = holds != 0 ? run_statements(probe, loop->as.loop.body) : RUN_BREAK;
        if (outcome != RUN_ON) return outcome == RUN_BREAK ? RUN_ON : outcome;
    }
    return RUN_ON;
}

static Outcome run_statement(Probe *probe, const Statement *statement) {
    StatementList body;
    switch (statement->kind) {
    case STATEMENT_ASSIGNMENT: return pair_up(probe, statement, assign) ? RUN_ON : RUN_STUCK;
    case STATEMENT_IF: return choose_branch(probe, statement, &body) ? run_statements(probe, body) : RUN_STUCK;
    case STATEMENT_FOR:
    case STATEMENT_WHILE: return run_loop(probe, statement);
    case STATEMENT_BREAK: return RUN_BREAK;
    case STATEMENT_CALL:
    case STATEMENT_WHEN: return RUN_ON;
    case STATEMENT_EQUATION:
    case STATEMENT_RETURN: return RUN_STUCK;
    }
    UNREACHABLE();
}

static Outcome run_statements(Probe *probe, StatementList list) {
    Outcome outcome = RUN_ON;
    for (int32_t i = 0; i < list.count && outcome == RUN_ON; i++) outcome = run_statement(probe, list.items[i]);
    return outcome;
}

bool probe_algorithm(Probe *probe, StatementList list) {
    Arena *arena = probe->evaluator.arena;
    const FlatModel *flat = probe->scene->flat;
    collect_targets(probe, list, &probe->targets, false);
    FOR_EACH (i, probe->targets.count)
        if (probe->targets.items[i] >= 0)
            map_put(arena, &probe->assigned, &flat->variables.items[probe->targets.items[i]], NEW(arena, Assignment));
    probe->step_budget = MAX_STEPS;
    if (run_statements(probe, list) == RUN_STUCK) return false;
    FOR_EACH (i, probe->targets.count) {
        int32_t variable = probe->targets.items[i];
        const Assignment *assignment =
            variable < 0 ? NULL : map_get(&probe->assigned, &flat->variables.items[variable]);
        Leaf leaf;
        if (!assignment || !assignment->is_set || !probe_read_variable(probe, variable, &leaf)) continue;
        add_sides(probe, flat_declaration_of(flat, variable)->type->kind, leaf, assignment->leaf, assignment->span);
    }
    return true;
}
