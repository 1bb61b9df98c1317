/* Plans: which parts of a shape become tasks of their own. Worked out once per shape and pattern of operands.
 * A part is taken out if it changes less often than the term around it, if other equations are likely to share it, or
 * if it can fail or has an effect. The last kind keeps the conditions of its branch as a guard, so what remains is pure
 * arithmetic that may be evaluated in any order. */
#include "compiler/emit/emitter.h"

enum {
    MOST_WRITTEN_ARGUMENTS = 40, /* more are a table, and go into the data */
    LONGEST_SUM = 32,  /* a longer one, or conjunction or disjunction, becomes a chain of like tasks: a loop */
    DEEPEST_PART = 32, /* libtcc holds 256 pending operands, and a level takes a few */
    FEW_STEPS = 50     /* below this, sharing sines gains nothing and makes the C harder to read */
};

struct Planner {
    KeyTable patterns;
    VECTOR(const Plan *) plans;
    VECTOR(const Plan *) latest; /* by shape */
    Text pattern;
};

typedef struct {
    Tempo tempo;
    int32_t links; /* of a chain of OP_AND or of OP_OR */
    int32_t depth; /* down to the slots and to the terms that are cut out for their depth */
    bool has_effect, has_string;
    const Term *rebuilt; /* outside any branch, or anywhere if it has no effect */
    Map guarded;         /* from guard to term otherwise */
} Node;

typedef struct {
    int32_t part;
    Map slots; /* by the number of the output */
} Extraction;

typedef struct {
    Emitter *emitter;
    Symbolic *symbolic;
    Arena *arena;
    const uint8_t *tempos;
    Map nodes, extracted;
    Plan *plan;
} Planning;

static bool is_listed(const Term *term) {
    return (term->op == OP_CALL || term->op == OP_SELECT) && term->count > MOST_WRITTEN_ARGUMENTS;
}

const Term *listing_of(const Term *root) {
    if (is_listed(root)) return root;
    FOR_EACH (i, root->op == OP_PERFORM || root->op == OP_IF ? root->count : 0)
        if (is_listed(root->arguments[i])) return root->arguments[i];
    return NULL;
}

static Node *node_of(Planning *planning, const Term *term) {
    Node *node = map_get(&planning->nodes, term);
    if (node) return node;
    node = NEW(planning->arena, Node);
    if (term->op == OP_SLOT) node->tempo = (Tempo)planning->tempos[term->index];
    if ((term->op == OP_CALL && term->routine->is_impure) || term->op == OP_DELAY || term->op == OP_TRANSPORT)
        node->tempo = TEMPO_PASS;
    node->has_effect = term->op == OP_CALL || term->op == OP_SELECT;
    node->has_string = term->op == OP_STRING;
    FOR_EACH (i, term->count) {
        const Node *argument = node_of(planning, term->arguments[i]);
        if (argument->tempo > node->tempo) node->tempo = argument->tempo;
        if ((term->op == OP_AND || term->op == OP_OR) && term->arguments[i]->op == term->op && i == 0)
            node->links = argument->links + 1;
        if (argument->depth < DEEPEST_PART && argument->depth >= node->depth) node->depth = argument->depth + 1;
        node->has_effect |= argument->has_effect;
        node->has_string |= argument->has_string && term->op != OP_CALL;
    }
    map_put(planning->arena, &planning->nodes, term, node);
    return node;
}

/* The slot for an output of a part. */
static const Term *extract(Planning *planning, const Term *term, int32_t output) {
    Plan *plan = planning->plan;
    Extraction *extraction = map_get(&planning->extracted, term);
    if (!extraction) {
        extraction = NEW(planning->arena, Extraction);
        extraction->part = plan->parts.count;
        PUSH(planning->emitter->scratch, plan->parts, shape_of(planning->symbolic, term));
        map_put(planning->arena, &planning->extracted, term, extraction);
    }
    const Term *key = term_number(planning->symbolic, output), *slot = map_get(&extraction->slots, key);
    if (!slot) {
        slot = term_slot(planning->symbolic, plan->own_slot_count + plan->further_slots.count);
        PUSH(planning->emitter->scratch, plan->further_slots, (PartOutput){extraction->part, output});
        map_put(planning->arena, &extraction->slots, key, slot);
    }
    return slot;
}

static const Term *as_operand(Planning *planning, const Term *term) {
    if (term->op == OP_NEGATE)
        return term_unary(planning->symbolic, OP_NEGATE, as_operand(planning, term->arguments[0]));
    return term->count == 0 ? term : extract(planning, term, 0);
}

static const Term *translate(Planning *planning, const Term *term, const Term *guard, Tempo surroundings);

/* The condition under which argument `index` is evaluated, given the first argument. NULL is always. */
static const Term *guard_of_argument(Planning *planning, const Term *term, int32_t index, const Term *first,
                                     const Term *guard) {
    if (index == 0 || !node_of(planning, term->arguments[index])->has_effect) return guard;
    bool if_true =
        term->op == OP_AND || term->op == OP_TERMINATE || term->op == OP_PERFORM || (term->op == OP_IF && index == 1);
    bool if_false = term->op == OP_OR || term->op == OP_ASSERT || (term->op == OP_IF && index == 2);
    if (!if_true && !if_false) return guard;
    const Term *condition = if_true ? first : term_unary(planning->symbolic, OP_NOT, first);
    return guard ? term_binary(planning->symbolic, OP_AND, guard, condition) : condition;
}

static const Term *chain_sum(Planning *planning, const Term *const *terms, int32_t count) {
    const Term *sum = terms[0];
    for (int32_t i = 1; i < count; i++)
        sum = term_binary(planning->symbolic, OP_SUM, as_operand(planning, sum), terms[i]);
    return sum;
}

static const Term *extract_call(Planning *planning, const Term *call, int32_t output, const Term *guard) {
    Symbolic *symbolic = planning->symbolic;
    const Term *always = term_binary(symbolic, OP_PERFORM, term_number(symbolic, 1), call);
    bool is_unguarded = !guard || map_get(&planning->extracted, always);
    return extract(planning, is_unguarded ? always : term_binary(symbolic, OP_PERFORM, guard, call), output);
}

static const Term *rebuild(Planning *planning, const Term *term, const Term *guard) {
    Symbolic *symbolic = planning->symbolic;
    const Term **arguments = NEW_ARRAY(planning->arena, const Term *, term->count);
    Tempo tempo = node_of(planning, term)->tempo;
    FOR_EACH (i, term->count) {
        arguments[i] =
            translate(planning, term->arguments[i], guard_of_argument(planning, term, i, arguments[0], guard), tempo);
        if (term->op == OP_CROSSING || is_listed(term)) arguments[i] = as_operand(planning, arguments[i]);
    }
    if (term->op == OP_RESULT) return extract_call(planning, arguments[0], term->index, guard);
    if (term->op == OP_SUM && term->count > LONGEST_SUM) return chain_sum(planning, arguments, term->count);
    const Term *result = term_rebuild(symbolic, term, arguments);
    if (result->op == OP_SELECT)
        return as_operand(planning, guard ? term_if(symbolic, guard, result, term_number(symbolic, 0)) : result);
    return result;
}

static bool is_often_shared(const Planning *planning, const Term *term) {
    return term->op == OP_ELEMENTARY && (term->index == ELEMENTARY_SIN || term->index == ELEMENTARY_COS) &&
           planning->emitter->step_count > FEW_STEPS;
}

static bool has_value(const Term *term) {
    return term->op != OP_CALL && term->op != OP_CROSSING && term->op < OP_EQUATION;
}

static const Term *translate(Planning *planning, const Term *term, const Term *guard, Tempo surroundings) {
    if (term->count == 0 && term->op != OP_CALL) return term;
    Node *node = node_of(planning, term);
    if (!node->has_effect) guard = NULL;
    const Term *result = node->rebuilt || !guard ? node->rebuilt : map_get(&node->guarded, guard);
    if (!result) {
        result = rebuild(planning, term, guard);
        if (guard)
            map_put(planning->arena, &node->guarded, guard, result);
        else
            node->rebuilt = result;
    }
    /* Strings are made only where they are used, which for a message is hardly ever. */
    bool is_slower = node->tempo < surroundings && (!node->has_string || surroundings == TEMPO_ALWAYS_SPLIT);
    bool is_deep = (node->depth == DEEPEST_PART || node->links > LONGEST_SUM) && !node->has_string;
    return has_value(term) && (is_slower || is_deep || is_often_shared(planning, result)) ? as_operand(planning, result)
                                                                                          : result;
}

static const Plan *make_plan(Emitter *emitter, const Shape *shape, const uint8_t *tempos, Tempo surroundings) {
    Plan *plan = NEW(emitter->scratch, Plan);
    *plan = (Plan){.own_slot_count = shape->slot_count,
                   .surroundings = surroundings,
                   .tempos = COPY_ARRAY(emitter->scratch, tempos, shape->slot_count)};
    Planning planning = {.emitter = emitter,
                         .symbolic = emitter->symbolic,
                         .arena = arena_scratch(emitter->scratch),
                         .tempos = tempos,
                         .plan = plan};
    plan->rest = shape_of(emitter->symbolic, translate(&planning, shape->term, NULL, surroundings));
    arena_release(planning.arena);
    return plan;
}

static bool fits(const Plan *plan, const uint8_t *tempos, Tempo surroundings) {
    if (!plan || plan->surroundings != surroundings) return false;
    FOR_EACH (slot, plan->own_slot_count)
        if (plan->tempos[slot] != tempos[slot]) return false;
    return true;
}

const Plan *plan_for(Emitter *emitter, const Shape *shape, const uint8_t *tempos, Tempo surroundings) {
    if (!emitter->planner) emitter->planner = NEW(emitter->scratch, struct Planner);
    struct Planner *planner = emitter->planner;
    while (planner->latest.count <= shape->id) PUSH(emitter->scratch, planner->latest, NULL);
    if (fits(planner->latest.items[shape->id], tempos, surroundings)) return planner->latest.items[shape->id];
    Text *pattern = &planner->pattern;
    pattern->arena = emitter->scratch;
    pattern->bytes.count = 0;
    text_append_bytes(pattern, (const char *)&shape->id, sizeof shape->id);
    text_append_char(pattern, (char)surroundings);
    text_append_bytes(pattern, (const char *)tempos, (size_t)shape->slot_count);
    int32_t key = key_intern(emitter->scratch, &planner->patterns, pattern->bytes.items, (size_t)pattern->bytes.count);
    if (key == planner->plans.count)
        PUSH(emitter->scratch, planner->plans, make_plan(emitter, shape, tempos, surroundings));
    return planner->latest.items[shape->id] = planner->plans.items[key];
}
