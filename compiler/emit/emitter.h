/* What the stages of emitting share. */
#ifndef SIMCC_EMIT_EMITTER_H
#define SIMCC_EMIT_EMITTER_H

#include "compiler/emit/emit.h"
#include "compiler/state/rewrite.h"

/* Which functions of the model have to compute a value. */
enum { NEED_DERIVATIVES = 1, NEED_CROSSINGS = 2, NEED_OUTPUTS = 4, NEED_EVENT = 8, NEED_CHECKS = 16 };

/* One C statement: a step, or a part of one. A call is OP_PERFORM(guard, call), with its outputs from `target` on. */
typedef struct {
    Use use;
    int32_t target;
    int32_t loop, mixed;
    int32_t scope, site;
    int32_t detail; /* its row in the steps table, or where the indices table has its listed arguments */
    uint8_t needs;
    bool is_default; /* the binding of a parameter that the user can set */
} Task;

typedef VECTOR(Task) TaskList;

enum { NO_PLACE = -1 };

/* What emitting knows of a variable. */
typedef struct {
    Signed forward; /* itself, or what holds its value in the dynamic program */
    int32_t loop;   /* the latest that computes it, or NO_GROUP */
    int32_t place;
    uint8_t needs;
    bool is_parameter : 1; /* or a constant */
    bool is_varying : 1;   /* between events */
    bool is_momentary : 1; /* can differ from one pass of an event to the next */
    bool is_pinned : 1;    /* the runtime refers to it, so it keeps a place of its own */
    bool is_computed : 1;
    bool is_stored : 1; /* some task reads or writes it */
} Storage;

/* In a longer program, equal steps and weights are too rare to repay looking each one up. */
enum { MOST_STEPS_COMPARED = 100000 };

/* How often a term changes. A subterm that changes less often than the term around it becomes a task of its own. */
typedef enum { TEMPO_PARAMETER, TEMPO_PASS, TEMPO_ITERATION, TEMPO_ALWAYS_SPLIT } Tempo;

/* Where new tasks go. */
typedef struct {
    TaskList *outer; /* those that are not parameters and do not depend on `loop` */
    TaskList *inner; /* those that do */
    int32_t sharing; /* equal tasks are computed once among all with this number */
    Tempo tempo;
    int32_t loop, mixed, scope, site;
} Destination;

enum {
    SHARING_PARAMETERS,
    SHARING_INITIAL,
    SHARING_DYNAMIC,
    SHARING_PARTIALS,
    SHARING_OUTPUT_PARTIALS,
    SHARING_INITIAL_PARTIALS,
    SHARING_FIRST_LOOP
};

typedef struct {
    int32_t shape, row, sharing, target;
    uint32_t hash;
    int32_t next; /* in its chain, from 1 */
} SharedUse;

/* The tables while they grow. */
typedef struct {
#define X(Row, name) VECTOR(Row) name; /* NOLINT(bugprone-macro-parentheses) */
    SIM_TABLES(X)
#undef X
} Tables;

typedef struct {
    TaskList *program;
    int32_t first, count; /* its tasks there */
    TaskList partials;
    int32_t row; /* in the loops table; -1 if nothing needs the loop */
} LoopTasks;

typedef struct {
    Compilation *compilation;
    Arena *scratch;
    const StateForm *form;
    Dae *dae;
    Symbolic *symbolic;
    EmitOptions options;
    Rewriter rewriter;
    struct Planner *planner;
    VECTOR(SharedUse) shared_uses;
    IntVector shared_chains; /* by hash: the latest of those, from 1 */
    VECTOR(uint8_t) tempos;  /* of the operands of the use being split */
    IntVector part_targets;  /* likewise of its parts */
    struct TextPool *texts;
    VECTOR(Storage) storage; /* by variable; see storage_of */
    TaskList programs[SIM_PROGRAM_COUNT];
    TaskList partials, output_partials, initial_partials;
    int32_t step_count;          /* of the form's dynamic program */
    int all_needs;               /* of the dynamic program's tasks together */
    LoopTasks *loops;            /* as in the form */
    int32_t *rates;              /* by state: the variable in the place of its derivative */
    VECTOR(SimDivisor) divisors; /* with variables for places */
    IntVector placed;            /* by place: its variable */
    Tables tables;
    SimSummary summary;
} Emitter;

static inline const DaeVariable *emitter_variable(const Emitter *emitter, int32_t variable) {
    return &emitter->dae->variables.items[variable];
}

void storage_grow(Emitter *emitter);

/* By variable. The pointer lasts until a variable is added. */
static inline Storage *storage_table(Emitter *emitter) {
    if (emitter->storage.count < emitter->dae->variables.count) storage_grow(emitter);
    return emitter->storage.items;
}

static inline Storage *storage_of(Emitter *emitter, int32_t variable) {
    return &storage_table(emitter)[variable];
}

static inline const Term *task_call(const Task *task) {
    return task->use.shape->term->op == OP_PERFORM ? task->use.shape->term->arguments[1] : NULL;
}

static inline int32_t task_output_count(const Task *task) {
    if (task->target == NO_VARIABLE) return 0;
    return task_call(task) ? task_call(task)->routine->output_count : 1;
}

/* The call or selection in a task whose many arguments are listed in the indices table instead of the C; else NULL.
 * Each of those arguments is a number or a slot, perhaps negated. */
const Term *listing_of(const Term *root);

/* ---- plan.c ---- */

typedef struct {
    int32_t part, output;
} PartOutput;

/* How to take a shape apart. What the parts compute are further slots, numbered on from the shape's own. */
typedef struct {
    int32_t own_slot_count;
    VECTOR(Derived) parts;
    VECTOR(PartOutput) further_slots;
    Derived rest;
    Tempo surroundings;
    const uint8_t *tempos; /* of the operands that it is for */
} Plan;

const Plan *plan_for(Emitter *emitter, const Shape *shape, const uint8_t *tempos, Tempo surroundings);

/* ---- sharing.c ---- */

/* The target of an earlier task with this use; else NO_VARIABLE, and `target` is noted for later ones. */
int32_t sharing_find(Emitter *emitter, int32_t sharing, Use use, int32_t target);

/* ---- tasks.c ---- */

/* Adds tasks for the parts of a use that are best computed apart, and returns the rest. */
Use tasks_split(Emitter *emitter, const Destination *destination, Use use);
/* A variable with the value of the use, computed by new tasks if need be. */
Signed tasks_value(Emitter *emitter, Destination destination, Use use);
Tempo tasks_tempo(Emitter *emitter, const Destination *destination, Use use);
/* The first of the new variables that a task for the use computes, or of those of an equal task. */
int32_t tasks_add_shared(Emitter *emitter, const Destination *destination, Use use);
/* Appends a task, and works out how it and its targets vary. */
Task *tasks_add(Emitter *emitter, const Destination *destination, Tempo tempo, Use use, int32_t target);

/* ---- storage.c ---- */

/* Visits every list of tasks. Unless `is_all_needed`, a task without needs is never run. */
void storage_visit_tasks(Emitter *emitter, void (*visit)(Emitter *emitter, TaskList *tasks, bool is_all_needed));
/* Gives the next place to a variable that has none. */
int32_t storage_add_place(Emitter *emitter, int32_t variable);

/* What holds the value of a variable of the form. */
static inline Signed storage_resolve(Emitter *emitter, Signed variable) {
    Signed alias = signed_negate_if(state_form_alias(emitter->form, signed_variable(variable)), variable < 0);
    return signed_negate_if(storage_of(emitter, signed_variable(alias))->forward, alias < 0);
}

/* The variable's own place. */
static inline int32_t storage_place(Emitter *emitter, int32_t variable) {
    int32_t place = storage_of(emitter, variable)->place;
    return place == NO_PLACE ? storage_add_place(emitter, variable) : place;
}

/* The place of whatever holds its value. */
static inline SimReference storage_reference(Emitter *emitter, Signed variable) {
    Signed holder = storage_resolve(emitter, variable);
    int32_t place = storage_place(emitter, signed_variable(holder));
    return holder < 0 ? -place : place;
}

/* ---- texts.c ---- */

/* Offsets into the text table. `text` may be NULL, and must not change afterwards. */
int32_t texts_add(Emitter *emitter, const char *text);
int32_t texts_add_bytes(Emitter *emitter, const char *bytes, size_t size);
int32_t texts_site(Emitter *emitter, Span span);
/* The source that a site stands for. */
Span texts_site_span(const Emitter *emitter, int32_t site);

/* ---- The stages, in order. ---- */

void programs_translate(Emitter *emitter);
void needs_find(Emitter *emitter);
/* Fills the tables of steps and loops, with variables where places will be. */
void weights_find(Emitter *emitter);
void storage_assign_places(Emitter *emitter);
void program_tables_fill(Emitter *emitter);
void name_tables_fill(Emitter *emitter);
const char *code_write(Emitter *emitter);

#endif
