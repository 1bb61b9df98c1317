/* Shared by the files of this folder: how terms are stored and walked. */
#ifndef SIMCC_SYMBOLIC_TABLES_H
#define SIMCC_SYMBOLIC_TABLES_H

#include "compiler/symbolic/symbolic.h"

/* Every Term is the head of a Node. */
typedef struct Node Node;
struct Node {
    Term term;
    Node *kin;               /* the first term that differs from this one only in the order of sums and products */
    int32_t stamp, position; /* `position` belongs to the search that last stamped the node */
    const Derived *derived;  /* NULL until it is asked for */
};

typedef struct {
    uint32_t hash;
    Node *node;
} Bucket;

/* What is remembered about a shape; NULL until it is asked for. */
typedef struct {
    Shape shape;
    const Term *const *partials;
    const SlotUse *uses;
    const Term *residual;
    const Solution **solutions; /* by slot */
} ShapeRecord;

typedef struct {
    const Term *written; /* NULL once it has been merged with another */
    const Term *core;    /* NULL for a number */
    double coefficient;
} Addend;

/* The distinct terms under a root, each after its arguments, with room for what a pass computes about each. */
typedef struct Walk Walk;
struct Walk {
    TermVector order;
    IntVector first_argument, argument_positions;
    TermVector results, arguments;
    VECTOR(double) numbers;
    IntVector marks;
    Walk *next_idle;
};

typedef struct {
    const Term *term;
    int32_t next_argument;
} WalkFrame;

struct SymbolicTables {
    Arena *arena, *bucket_arena;
    Bucket *buckets;
    uint32_t capacity;
    int32_t stamp;
    TermVector slots;
    VECTOR(Addend) addends;
    TermVector summands;
    VECTOR(WalkFrame) frames;
    Walk *idle_walks;
    Map shapes; /* by term: its ShapeRecord */
    Map bodies; /* by routine */
};

static inline Node *node_of(const Term *term) {
    return (Node *)term;
}

static inline ShapeRecord *record_of(const Shape *shape) {
    return (ShapeRecord *)shape;
}

/* Exactly this term, without simplifying. Its id is ignored. */
const Term *term_intern(Symbolic *symbolic, const Term *wanted);
/* An operator's value for these numbers; NAN for those that need a run. */
double term_apply(Operator op, int32_t index, int32_t count, const double *arguments);

/* Walks may nest. `results` and `marks` start as zeros, and the root comes last. */
Walk *walk_begin(Symbolic *symbolic, const Term *root);
void walk_end(Symbolic *symbolic, Walk *walk);
/* The results of a term's arguments; valid until the next call. */
const Term **walk_argument_results(Symbolic *symbolic, Walk *walk, int32_t position);

static inline int32_t walk_argument(const Walk *walk, int32_t position, int32_t argument) {
    return walk->argument_positions.items[walk->first_argument.items[position] + argument];
}

/* The most direct way in which a term depends on this argument of its own. */
SlotUse term_argument_use(const Term *term, int32_t argument);

/* What is known of one slot under one argument of a term. */
typedef struct {
    int32_t slot, argument;
    const Term *derivative;
    SlotUse use;
} SlotFact;

/* Facts for each position of a walk, filled in that order. */
typedef struct {
    Arena *arena;
    VECTOR(SlotFact) facts, gathered;
    IntVector ends;
} SlotFacts;

SlotFacts slot_facts_begin(Arena *arena, const Walk *walk);
/* Puts the facts of a term's arguments into `gathered`, sorted by slot, then by argument. */
void slot_facts_gather(SlotFacts *facts, const Walk *walk, int32_t position);
/* How many gathered facts from `first` on are about the same slot. */
int32_t slot_facts_run(const SlotFacts *facts, int32_t first);

static inline int32_t slot_facts_first(const SlotFacts *facts, int32_t position) {
    return position > 0 ? facts->ends.items[position - 1] : 0;
}

#endif
