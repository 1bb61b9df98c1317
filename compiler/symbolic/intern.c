/* Interning: one node for each distinct term.
 * The hash ignores the order of sums and products, so a lookup also meets a term's kin: a*b keeps its written order,
 * yet is known to cancel b*a. */
#include "compiler/symbolic/tables.h"

#include <math.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

Symbolic *symbolic_create(Compilation *compilation, Routines *routines) {
    Arena *arena = compilation->arena;
    struct SymbolicTables *tables = NEW(arena, struct SymbolicTables);
    tables->arena = arena;
    tables->capacity = FIRST_CAPACITY;
    tables->bucket_arena = arena_scratch(arena);
    tables->buckets = NEW_ARRAY(tables->bucket_arena, Bucket, FIRST_CAPACITY);
    Symbolic *symbolic = NEW(arena, Symbolic);
    *symbolic = (Symbolic){.compilation = compilation, .routines = routines, .tables = tables};
    key_intern(arena, &symbolic->strings, "", 0);
    return symbolic;
}

static bool is_commutative(Operator op) {
    return op == OP_SUM || op == OP_MULTIPLY;
}

static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15u;
    return bits ^ (bits >> 29);
}

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static uint32_t hash_of(const Term *term) {
    uint64_t hash = mix(bits_of(term->number) + ((uint64_t)term->op << 32) + (uint32_t)term->index);
    if (term->routine) hash += (uint64_t)term->routine->index;
    FOR_EACH (i, term->count) {
        uint64_t argument = mix((uint64_t)node_of(term->arguments[i])->kin->term.id + 1);
        hash = is_commutative(term->op) ? hash + argument : mix(hash) + argument;
    }
    return (uint32_t)mix(hash);
}

static bool same_head(const Term *left, const Term *right) {
    return left->op == right->op && left->index == right->index && left->count == right->count &&
           left->routine == right->routine && bits_of(left->number) == bits_of(right->number);
}

static bool same_arguments(const Term *left, const Term *right) {
    FOR_EACH (i, left->count)
        if (left->arguments[i] != right->arguments[i]) return false;
    return true;
}

static bool kindred_arguments(struct SymbolicTables *tables, const Term *left, const Term *right) {
    if (!is_commutative(left->op)) {
        FOR_EACH (i, left->count)
            if (node_of(left->arguments[i])->kin != node_of(right->arguments[i])->kin) return false;
        return true;
    }
    int32_t stamp = ++tables->stamp;
    FOR_EACH (i, left->count) {
        Node *kin = node_of(left->arguments[i])->kin;
        kin->position = kin->stamp == stamp ? kin->position + 1 : 1;
        kin->stamp = stamp;
    }
    FOR_EACH (i, right->count) {
        Node *kin = node_of(right->arguments[i])->kin;
        if (kin->stamp != stamp || kin->position-- == 0) return false;
    }
    return true;
}

static void grow(struct SymbolicTables *tables) {
    uint32_t capacity = 2 * tables->capacity;
    Arena *arena = arena_scratch(tables->arena);
    Bucket *buckets = NEW_ARRAY(arena, Bucket, capacity);
    for (uint32_t i = 0; i < tables->capacity; i++) {
        if (!tables->buckets[i].node) continue;
        uint32_t at = tables->buckets[i].hash & (capacity - 1);
        while (buckets[at].node) at = (at + 1) & (capacity - 1);
        buckets[at] = tables->buckets[i];
    }
    arena_release(tables->bucket_arena);
    tables->bucket_arena = arena;
    tables->buckets = buckets;
    tables->capacity = capacity;
}

static Node *new_node(Symbolic *symbolic, const Term *wanted) {
    Node *node = NEW(symbolic->tables->arena, Node);
    node->term = *wanted;
    node->term.id = symbolic->term_count++;
    node->term.arguments = wanted->count ? COPY_ARRAY(symbolic->tables->arena, wanted->arguments, wanted->count) : NULL;
    node->kin = node;
    return node;
}

const Term *term_intern(Symbolic *symbolic, const Term *wanted) {
    struct SymbolicTables *tables = symbolic->tables;
    if ((uint32_t)symbolic->term_count >= tables->capacity / 4 * 3) grow(tables);
    uint32_t hash = hash_of(wanted), mask = tables->capacity - 1, at = hash & mask;
    Node *kin = NULL;
    for (; tables->buckets[at].node; at = (at + 1) & mask) {
        Node *node = tables->buckets[at].node;
        if (tables->buckets[at].hash != hash || !same_head(&node->term, wanted)) continue;
        if (same_arguments(&node->term, wanted)) return &node->term;
        if (!kin && kindred_arguments(tables, &node->term, wanted)) kin = node->kin;
    }
    Node *node = new_node(symbolic, wanted);
    if (kin) node->kin = kin;
    tables->buckets[at] = (Bucket){hash, node};
    return &node->term;
}

const Term *term_number(Symbolic *symbolic, double number) {
    /* There is one zero and one NaN. */
    return term_intern(symbolic, &(Term){.op = OP_NUMBER, .number = number == 0 ? 0 : isnan(number) ? NAN : number});
}

const Term *term_string(Symbolic *symbolic, const char *text) {
    return term_number(symbolic, key_intern(symbolic->tables->arena, &symbolic->strings, text, strlen(text)));
}

const Term *term_slot(Symbolic *symbolic, int32_t slot) {
    struct SymbolicTables *tables = symbolic->tables;
    while (tables->slots.count <= slot) {
        Node *node = new_node(symbolic, &(Term){.op = OP_SLOT, .index = tables->slots.count});
        PUSH(tables->arena, tables->slots, &node->term);
    }
    return tables->slots.items[slot];
}

const Term *term_call(Symbolic *symbolic, const Routine *routine, const Term *const *arguments) {
    int32_t count = routine->input_count + routine->is_impure;
    return term_intern(symbolic, &(Term){.op = OP_CALL, .count = count, .routine = routine, .arguments = arguments});
}

const Term *const *symbolic_body_of(const Symbolic *symbolic, const Routine *routine) {
    return map_get(&symbolic->tables->bodies, routine);
}

void symbolic_set_body(Symbolic *symbolic, const Routine *routine, const Term *const *outputs) {
    struct SymbolicTables *tables = symbolic->tables;
    map_put(tables->arena, &tables->bodies, routine, COPY_ARRAY(tables->arena, outputs, routine->output_count));
}

bool term_is_number(const Term *term, double number) {
    return term->op == OP_NUMBER && term->number == number;
}

bool term_equivalent(const Term *left, const Term *right) {
    return node_of(left)->kin == node_of(right)->kin;
}
