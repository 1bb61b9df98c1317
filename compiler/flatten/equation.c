/* The equation and algorithm sections of one component, in each of its occurrences. For-equations and if-equations with
 * parameter conditions are walked here; what they contain becomes templates that are typed once for all iterations. */
#include "compiler/flatten/typing.h"

/* What has been typed of one equation; it mirrors the syntax. */
typedef struct Plan {
    const AstStatement *ast;
    bool has_connections, has_equations, is_unit_unchecked;
    Variants variants;
    Variants *controls;   /* per iterator or branch */
    struct Plan **bodies; /* per branch, or one for a loop; each has a plan per equation */
} Plan;

typedef struct {
    Pass pass;
    bool is_initial;
    double loop[AST_MAX_DEPTH];
    int32_t depth;
    double repeats; /* of what is being walked, if all iterations are like the present ones */
} Walk;

static Plan *plans_new(const Context *context, AstStatementList list, Plan *parent) {
    Plan *plans = NEW_ARRAY(context->arena, Plan, list.count);
    FOR_EACH (i, list.count) {
        const AstStatement *ast = list.items[i];
        Plan *plan = &plans[i];
        plan->ast = ast;
        plan->is_unit_unchecked = parent->is_unit_unchecked || is_unit_unchecked(NULL, ast->description.annotation);
        if (ast->kind == AST_FOR || ast->kind == AST_IF_STATEMENT) {
            int32_t count = ast->kind == AST_FOR ? 1 : ast->as.branches.count;
            plan->controls =
                NEW_ARRAY(context->arena, Variants, ast->kind == AST_FOR ? ast->as.loop.iterators.count : count);
            plan->bodies = NEW_ARRAY(context->arena, Plan *, count);
            FOR_EACH (j, count)
                plan->bodies[j] =
                    plans_new(context, ast->kind == AST_FOR ? ast->as.loop.body : ast->as.branches.items[j].body, plan);
        } else {
            plan->has_connections = connection_is(ast);
            plan->has_equations = !plan->has_connections;
        }
        parent->has_connections |= plan->has_connections;
        parent->has_equations |= plan->has_equations;
    }
    return plans;
}

static void make_equation(const Context *context, const void *source, Variant *variant) {
    Statements statements = {0};
    statement_type(context, source, &statements);
    variant->statements = (StatementList){statements.count, statements.items};
}

static void add_template(const Context *context, const Walk *walk, Plan *plan) {
    template_equation(context, &plan->variants, make_equation, plan->ast,
                      (Template){.kind = TEMPLATE_EQUATION,
                                 .span = plan->ast->span,
                                 .is_initial = walk->is_initial,
                                 .is_unit_unchecked = plan->is_unit_unchecked});
}

static void walk_plans(const Context *context, Walk *walk, Plan *plans, int32_t count);

static void make_condition(const Context *context, const void *source, Variant *variant) {
    variant->expr = expression_scalar(context, source, TYPE_BOOLEAN, "a condition");
    variant->fixity = expr_fixity(context->flattener, variant->expr);
}

/* -1 if that depends on loops or conditions. */
static int32_t count_equations(AstStatementList body) {
    int32_t count = 0;
    FOR_EACH (i, body.count) {
        if (body.items[i]->kind == AST_FOR || body.items[i]->kind == AST_IF_STATEMENT) return -1;
        count += body.items[i]->kind != AST_CALL_STATEMENT;
    }
    return count;
}

/* Whether the run cannot be left to choose the branch, so that even external code is called to do it now. */
static bool shapes_model(const Plan *plan) {
    AstBranchList branches = plan->ast->as.branches;
    int32_t count = LAST(branches).condition ? 0 : count_equations(LAST(branches).body);
    bool differs = count < 0;
    FOR_EACH (i, branches.count) differs |= count_equations(branches.items[i].body) != count;
    return differs || plan->has_connections;
}

static void walk_if(const Context *context, Walk *walk, Plan *plan) {
    FOR_EACH (i, plan->ast->as.branches.count) {
        const AstBranch *branch = &plan->ast->as.branches.items[i];
        double truth = 1;
        if (branch->condition) {
            const Variant *variant =
                template_variant(context, &plan->controls[i], make_condition, branch->condition, NULL);
            if (!variant) return;
            if (variant->fixity > FIXITY_EXTERNAL || (variant->fixity == FIXITY_EXTERNAL && !shapes_model(plan))) {
                add_template(context, walk, plan);
                return;
            }
            if (!structure_number(context->flattener, variant->expr, context->place, false, &truth)) return;
        }
        if (truth == 0) continue;
        walk_plans(context, walk, plan->bodies[i], branch->body.count);
        return;
    }
}

typedef struct {
    const AstStatement *ast;
    int32_t level;
} Loop;

static void make_range(const Context *context, const void *source, Variant *variant) {
    const Loop *loop = source;
    variant->expr =
        iterator_range(context, &loop->ast->as.loop.iterators.items[loop->level], NULL, loop->ast->as.loop.body);
    variant->is_broken = !structure_require(context, variant->expr, "the range of a for-equation");
}

static void walk_for(const Context *context, Walk *walk, Plan *plan, int32_t level) {
    const AstStatement *ast = plan->ast;
    Flattener *flattener = context->flattener;
    if (level == ast->as.loop.iterators.count) {
        walk_plans(context, walk, plan->bodies[0], ast->as.loop.body.count);
        return;
    }
    const AstIterator *text = &ast->as.loop.iterators.items[level];
    const Variant *range = template_variant(context, &plan->controls[level], make_range, &(Loop){ast, level}, NULL);
    if (!range) return;
    double repeats = walk->repeats;
    if (walk->depth == COUNT_OF(walk->loop) || repeats * range->expr->type->dimensions[0].size > MAX_VARIABLES) {
        typing_error(context, text->span, "limit",
                     "for-equations nest at most %d deep, and repeat at most %d times in all", COUNT_OF(walk->loop),
                     MAX_VARIABLES);
        return;
    }
    bool is_varying = false;
    Value values = structure_evaluate(flattener, range->expr, context->place, false, &is_varying);
    if (!values.type) return;
    walk->repeats *= values.type->dimensions[0].size;
    const Type *type = type_element(context, range->expr->type);
    Slot *slot = slot_new(context, SLOT_ITERATOR, flattener->root, type, VARIABILITY_CONSTANT, text->span);
    slot->index = walk->depth++;
    Iterator iterator = {text->name, &slot->expr, context->iterators};
    Context inner = *context;
    inner.iterators = &iterator;
    int32_t known_errors = flattener->compilation->error_count;
    for (int32_t i = 0; i < values.type->dimensions[0].size && flattener->compilation->error_count == known_errors;
         i++) {
        walk->loop[slot->index] = values.leaves[i].number;
        if (!type_is_number(type)) {
            /* Only numbers can be operands, so the body is typed anew for each string or record. */
            iterator.value = select_item(context, expr_literal(context->arena, values, text->span),
                                         build_integer(context, i + 1, text->span));
            plan->bodies[0] = plans_new(context, ast->as.loop.body, plan);
            for (int32_t j = level + 1; j < ast->as.loop.iterators.count; j++) plan->controls[j] = (Variants){0};
        }
        walk_for(&inner, walk, plan, level + 1);
    }
    walk->depth--;
    walk->repeats = repeats;
}

static void walk_plans(const Context *context, Walk *walk, Plan *plans, int32_t count) {
    FOR_EACH (i, count) {
        Plan *plan = &plans[i];
        if (walk->pass == PASS_CONNECTIONS ? !plan->has_connections : plan->has_connections && !plan->has_equations)
            continue;
        if (plan->ast->kind == AST_FOR)
            walk_for(context, walk, plan, 0);
        else if (plan->ast->kind == AST_IF_STATEMENT)
            walk_if(context, walk, plan);
        else if (plan->has_connections)
            connection_add(context, &plan->variants, plan->ast);
        else
            add_template(context, walk, plan);
    }
}

static bool has_connections(AstStatementList list) {
    FOR_EACH (i, list.count) {
        const AstStatement *ast = list.items[i];
        if (connection_is(ast) || (ast->kind == AST_FOR && has_connections(ast->as.loop.body))) return true;
        FOR_EACH (j, ast->kind == AST_IF_STATEMENT ? ast->as.branches.count : 0)
            if (has_connections(ast->as.branches.items[j].body)) return true;
    }
    return false;
}

static void make_algorithm(const Context *context, const void *source, Variant *variant) {
    const AstSection *section = source;
    variant->statements = statements_type(context, section->body);
}

static void add_section(Flattener *flattener, Body *body, const AstSection *section, Pass pass) {
    if (pass == PASS_CONNECTIONS && (section->is_algorithm || !has_connections(section->body))) return;
    Walk walk;
    walk.pass = pass;
    walk.is_initial = section->is_initial;
    walk.depth = 0;
    walk.repeats = body->node->count;
    Context context = context_at(flattener, body, body->node, 0);
    context.place.loop = walk.loop;
    context.is_algorithm = section->is_algorithm;
    Plan whole = {.is_unit_unchecked = is_unit_unchecked(body, NULL)};
    Plan *plans = section->is_algorithm ? NULL : plans_new(&context, section->body, &whole);
    Template algorithm = {.kind = TEMPLATE_ALGORITHM,
                          .span = section->span,
                          .is_initial = section->is_initial,
                          .is_unit_unchecked = whole.is_unit_unchecked};
    int32_t known_errors = flattener->compilation->error_count;
    for (int32_t i = 0; i < body->node->count && flattener->compilation->error_count == known_errors; i++) {
        context.place.occurrence = i;
        if (plans)
            walk_plans(&context, &walk, plans, section->body.count);
        else
            template_equation(&context, &whole.variants, make_algorithm, section, algorithm);
    }
}

/* MLS 7.1: the equations of a class that is inherited twice count once. */
static bool is_repeated(const Body *body) {
    for (const Body *earlier = body->node->body; earlier != body; earlier = body_next(earlier))
        if (earlier->text == body->text) return true;
    return false;
}

static void add_body(Flattener *flattener, Body *body, Pass pass) {
    FOR_EACH (i, body->bases.count) add_body(flattener, body->bases.items[i], pass);
    if (body->text->sections.count == 0 || is_repeated(body)) return;
    FOR_EACH (i, body->text->sections.count) add_section(flattener, body, &body->text->sections.items[i], pass);
}

void equations_add(Flattener *flattener, Node *component, Pass pass) {
    add_body(flattener, component->body, pass);
}
