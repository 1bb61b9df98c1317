/* Shapes: terms with their slots in a standard order, and how each slot occurs in them. */
#include "compiler/symbolic/tables.h"

#include <math.h>

static const Shape *intern_shape(Symbolic *symbolic, const Term *term, int32_t slot_count) {
    struct SymbolicTables *tables = symbolic->tables;
    ShapeRecord *record = map_get(&tables->shapes, term);
    if (record) return &record->shape;
    record = NEW(tables->arena, ShapeRecord);
    record->shape = (Shape){term, symbolic->shape_count++, slot_count};
    map_put(tables->arena, &tables->shapes, term, record);
    return &record->shape;
}

static const Derived *renumber(Symbolic *symbolic, const Term *term) {
    struct SymbolicTables *tables = symbolic->tables;
    Walk *walk = walk_begin(symbolic, term);
    int32_t slot_count = 0;
    FOR_EACH (i, walk->order.count) {
        Term part = *walk->order.items[i];
        if (part.op == OP_SLOT) {
            walk->marks.items[slot_count] = part.index;
            walk->results.items[i] = term_slot(symbolic, slot_count++);
        } else {
            /* Not simplified again, so that no slot can vanish. */
            part.arguments = walk_argument_results(symbolic, walk, i);
            walk->results.items[i] = term_intern(symbolic, &part);
        }
    }
    Derived *derived = NEW(tables->arena, Derived);
    derived->shape = intern_shape(symbolic, LAST(walk->results), slot_count);
    derived->sources = COPY_ARRAY(tables->arena, walk->marks.items, slot_count);
    walk_end(symbolic, walk);
    return derived;
}

Derived shape_of(Symbolic *symbolic, const Term *term) {
    if (!node_of(term)->derived) node_of(term)->derived = renumber(symbolic, term);
    return *node_of(term)->derived;
}

static bool is_data(const Term *term, int32_t argument) {
    const Term *number = term->arguments[argument];
    if (number->op != OP_NUMBER || number->number == 0 || fabs(number->number) == 1 || !isfinite(number->number))
        return false;
    return term->op == OP_SUM || term->op == OP_MULTIPLY || term->op == OP_DIVIDE || term->op == OP_ELEMENTARY ||
           term->op == OP_LESS || term->op == OP_LESS_EQUAL || term->op == OP_CROSSING ||
           (term->op == OP_IF && argument > 0) ||
           (term->op == OP_CALL && argument < term->routine->input_count &&
            term->routine->inputs[argument] != PORT_DISCRETE);
}

static const Term *add_leaf(Symbolic *symbolic, Arena *arena, const Term *leaf, TermVector *leaves) {
    PUSH(arena, *leaves, leaf);
    return term_slot(symbolic, leaves->count - 1);
}

const Term *term_skeleton(Symbolic *symbolic, Arena *arena, const Term *term, TermVector *leaves) {
    Walk *walk = walk_begin(symbolic, term);
    FOR_EACH (i, walk->order.count) {
        const Term *original = walk->order.items[i];
        if (original->count == 0) {
            walk->results.items[i] = original->op == OP_SLOT ? add_leaf(symbolic, arena, original, leaves) : original;
            continue;
        }
        const Term **arguments = walk_argument_results(symbolic, walk, i);
        FOR_EACH (k, original->count)
            if (is_data(original, k)) arguments[k] = add_leaf(symbolic, arena, original->arguments[k], leaves);
        Term part = *original;
        part.arguments = arguments;
        walk->results.items[i] = term_intern(symbolic, &part);
    }
    const Term *skeleton = LAST(walk->results);
    walk_end(symbolic, walk);
    return skeleton;
}

const Term *shape_residual(Symbolic *symbolic, const Shape *shape) {
    const Term *term = shape->term;
    if (term->op != OP_EQUATION) return term;
    ShapeRecord *record = record_of(shape);
    if (!record->residual) record->residual = term_subtract(symbolic, term->arguments[0], term->arguments[1]);
    return record->residual;
}

static SlotUse input_use(const Routine *routine, int32_t input) {
    if (input >= routine->input_count || routine->inputs[input] == PORT_DISCRETE) return SLOT_IN_CONDITION;
    return routine->inputs[input] == PORT_WEAK ? SLOT_WEAK : SLOT_NONLINEAR;
}

SlotUse term_argument_use(const Term *term, int32_t argument) {
    switch (term->op) {
    case OP_SUM:
    case OP_NEGATE:
    case OP_MULTIPLY:
    case OP_HOMOTOPY:
    case OP_EQUATION: return SLOT_LINEAR;
    case OP_DIVIDE: return argument == 0 ? SLOT_LINEAR : SLOT_NONLINEAR;
    case OP_IF:
    case OP_SELECT: return argument == 0 ? SLOT_IN_CONDITION : SLOT_LINEAR;
    case OP_POWER:
    case OP_NOT: return SLOT_NONLINEAR;
    case OP_ELEMENTARY:
        return term->index == ELEMENTARY_SIGN || term->index == ELEMENTARY_FLOOR || term->index == ELEMENTARY_TRUNCATE
                   ? SLOT_IN_CONDITION
                   : SLOT_NONLINEAR;
    case OP_CALL: return input_use(term->routine, argument);
    case OP_RESULT:
        return term->arguments[0]->routine->outputs[term->index] == PORT_DISCRETE ? SLOT_IN_CONDITION : SLOT_NONLINEAR;
    default: return SLOT_IN_CONDITION;
    }
}

static int compare_facts(const void *left, const void *right) {
    const SlotFact *first = left, *second = right;
    return first->slot != second->slot ? first->slot - second->slot : first->argument - second->argument;
}

SlotFacts slot_facts_begin(Arena *arena, const Walk *walk) {
    int32_t count = walk->order.count;
    return (SlotFacts){
        arena, {NEW_ARRAY(arena, SlotFact, count), 0, count}, {0}, {arena_integers(arena, count, 0), 0, count}};
}

void slot_facts_gather(SlotFacts *facts, const Walk *walk, int32_t position) {
    facts->gathered.count = 0;
    bool is_sorted = true;
    FOR_EACH (argument, walk->order.items[position]->count) {
        int32_t below = walk_argument(walk, position, argument);
        for (int32_t i = slot_facts_first(facts, below); i < facts->ends.items[below]; i++) {
            SlotFact fact = facts->facts.items[i];
            fact.argument = argument;
            if (facts->gathered.count > 0 && LAST(facts->gathered).slot > fact.slot) is_sorted = false;
            PUSH(facts->arena, facts->gathered, fact);
        }
    }
    if (!is_sorted) qsort(facts->gathered.items, (size_t)facts->gathered.count, sizeof(SlotFact), compare_facts);
}

int32_t slot_facts_run(const SlotFacts *facts, int32_t first) {
    int32_t end = first + 1;
    while (end < facts->gathered.count && facts->gathered.items[end].slot == facts->gathered.items[first].slot) end++;
    return end - first;
}

static SlotUse combined_use(const Term *term, const SlotFact *occurrences, int32_t count) {
    SlotUse most = SLOT_IN_CONDITION;
    bool is_linear = count == 1 || term->op != OP_MULTIPLY;
    FOR_EACH (i, count) {
        SlotUse use = term_argument_use(term, occurrences[i].argument);
        if (occurrences[i].use < use) use = occurrences[i].use;
        if (use > most) most = use;
        is_linear = is_linear && use == SLOT_LINEAR;
    }
    return most == SLOT_LINEAR && !is_linear ? SLOT_NONLINEAR : most;
}

const SlotUse *shape_slot_uses(Symbolic *symbolic, const Shape *shape) {
    ShapeRecord *record = record_of(shape);
    if (record->uses) return record->uses;
    Walk *walk = walk_begin(symbolic, shape->term);
    SlotFacts facts = slot_facts_begin(arena_scratch(symbolic->tables->arena), walk);
    FOR_EACH (i, walk->order.count) {
        const Term *term = walk->order.items[i];
        if (term->op == OP_SLOT) PUSH(facts.arena, facts.facts, ((SlotFact){.slot = term->index, .use = SLOT_LINEAR}));
        slot_facts_gather(&facts, walk, i);
        for (int32_t first = 0, count; first < facts.gathered.count; first += count) {
            count = slot_facts_run(&facts, first);
            SlotFact fact = facts.gathered.items[first];
            fact.use = combined_use(term, facts.gathered.items + first, count);
            PUSH(facts.arena, facts.facts, fact);
        }
        PUSH(facts.arena, facts.ends, facts.facts.count);
    }
    SlotUse *uses = NEW_ARRAY(symbolic->tables->arena, SlotUse, shape->slot_count);
    for (int32_t i = slot_facts_first(&facts, walk->order.count - 1); i < facts.facts.count; i++)
        uses[facts.facts.items[i].slot] = facts.facts.items[i].use;
    arena_release(facts.arena);
    walk_end(symbolic, walk);
    return record->uses = uses;
}
