/* Inference: the units of variables that declare none.
 * Input:  uses of constraints, each a linear equation in the logarithms of the unknown units.
 * Output: the units that follow, and findings with the uses that led to them.
 * Method: a use takes part once it mentions a unit that is declared or has been solved. Those with one unknown are
 *         propagated in order, which gives the shortest explanations; the rest go through Gauss-Jordan elimination. */
#include "compiler/units/reading.h"

#include <math.h>

enum { MAX_ROW = 128 }; /* unknowns in one relation; a longer one is dropped, which bounds fill-in */

static const double NEGLIGIBLE = 1e-9;

/* unit * product of the powers: 1 for a relation, or the unit of a variable for its definition. */
typedef struct {
    UnitId unit;
    int32_t count;
    Power *powers;
    const Reason *reason;
} Row;

typedef struct Link {
    int32_t item;
    const struct Link *next;
} Link;

typedef struct {
    const Link *waiting; /* uses to try again once it is solved */
    const Link *users;   /* unknowns in whose definitions it occurs */
    int32_t user_count;
    bool is_defined;
    Row definition; /* in unknowns that are not defined; solved if in none */
} Unknown;

typedef enum { USE_FRESH, USE_WAITING, USE_DONE } UseState;

typedef struct {
    Reading *reading;
    Arena *arena;
    UnitTable *units;
    Unknown **unknowns; /* by variable, made on first use */
    uint8_t *states;    /* by use */
    IntVector agenda;
    bool eliminates;
} Solver;

static Unknown *unknown_of(Solver *solver, int32_t variable) {
    if (!solver->unknowns[variable]) solver->unknowns[variable] = NEW(solver->arena, Unknown);
    return solver->unknowns[variable];
}

static void prepend(Solver *solver, const Link **list, int32_t item) {
    *list = COPY_ARRAY(solver->arena, (&(Link){item, *list}), 1);
}

static const Reason *join_reasons(Solver *solver, const Reason *first, const Reason *second) {
    if (!first || !second || first == second) return first ? first : second;
    return COPY_ARRAY(solver->arena, (&(Reason){NULL, first, second}), 1);
}

static void add_power(Row *row, int32_t variable, double exponent) {
    int32_t at = 0;
    while (at < row->count && row->powers[at].place != variable) at++;
    if (at == MAX_ROW) {
        row->unit = UNIT_NONE;
        return;
    }
    if (at == row->count) row->powers[row->count++] = (Power){variable, 0};
    row->powers[at].exponent += exponent;
    if (fabs(row->powers[at].exponent) < NEGLIGIBLE) row->powers[at] = row->powers[--row->count];
}

/* Multiplies the row, which has room for MAX_ROW powers, by a power of a variable or of its definition. */
static void multiply(Solver *solver, Row *row, int32_t variable, double exponent) {
    const Unknown *unknown = solver->unknowns[variable];
    if (!unknown || !unknown->is_defined) {
        add_power(row, variable, exponent);
        return;
    }
    const Row *definition = &unknown->definition;
    row->unit = unit_product(solver->units, row->unit, definition->unit, exponent);
    row->reason = join_reasons(solver, row->reason, definition->reason);
    FOR_EACH (i, definition->count)
        add_power(row, definition->powers[i].place, definition->powers[i].exponent * exponent);
}

static bool mentions(const Row *row, int32_t variable) {
    FOR_EACH (i, row->count)
        if (row->powers[i].place == variable) return true;
    return false;
}

static void set_definition(Solver *solver, int32_t variable, Row row) {
    Unknown *unknown = unknown_of(solver, variable);
    FOR_EACH (i, row.count) {
        if (mentions(&unknown->definition, row.powers[i].place)) continue;
        Unknown *used = unknown_of(solver, row.powers[i].place);
        prepend(solver, &used->users, variable);
        used->user_count++;
    }
    row.powers = COPY_ARRAY(solver->arena, row.powers, row.count);
    unknown->definition = row;
    unknown->is_defined = true;
    if (row.count > 0 || row.unit == UNIT_NONE) return;
    solver->reading->inferred[variable] = row.unit;
    for (const Link *link = unknown->waiting; link; link = link->next) PUSH(solver->arena, solver->agenda, link->item);
}

/* Solves the relation for the unknown that the fewest definitions use, and rewrites those. */
static void eliminate(Solver *solver, Row relation) {
    int32_t best = 0;
    FOR_EACH (i, relation.count)
        if (unknown_of(solver, relation.powers[i].place)->user_count <
            unknown_of(solver, relation.powers[best].place)->user_count)
            best = i;
    Power pivot = relation.powers[best];
    relation.powers[best] = relation.powers[--relation.count];
    relation.unit = unit_product(solver->units, UNIT_ONE, relation.unit, -1 / pivot.exponent);
    FOR_EACH (i, relation.count) relation.powers[i].exponent /= -pivot.exponent;
    set_definition(solver, pivot.place, relation);
    for (const Link *user = solver->unknowns[pivot.place]->users; user; user = user->next) {
        const Row *old = &solver->unknowns[user->item]->definition;
        if (!mentions(old, pivot.place)) continue;
        Power powers[MAX_ROW];
        Row row = {old->unit, 0, powers, old->reason};
        FOR_EACH (i, old->count) multiply(solver, &row, old->powers[i].place, old->powers[i].exponent);
        set_definition(solver, user->item, row);
    }
}

static int32_t mention_count(const Constraint *constraint) {
    return constraint->left->unknown_count + constraint->right->unknown_count;
}

/* Mention number `index` of a use, as a variable with its exponent in left over right. */
static Power mention(const Solver *solver, const Use *use, int32_t index) {
    const Term *left = use->constraint->left, *right = use->constraint->right;
    bool is_left = index < left->unknown_count;
    Power power = is_left ? left->unknowns[index] : right->unknowns[index - left->unknown_count];
    return (Power){reading_unknown(solver->reading, use->row[power.place]), is_left ? power.exponent : -power.exponent};
}

static int32_t solved_mentions(const Solver *solver, const Use *use) {
    int32_t count = 0;
    FOR_EACH (i, mention_count(use->constraint))
        count += solver->reading->inferred[mention(solver, use, i).place] != UNIT_NONE;
    return count;
}

static Row relation_of(Solver *solver, const Use *use, Power *room) {
    Row row = {unit_product(solver->units, use->constraint->left->unit, use->constraint->right->unit, -1), 0, room,
               NULL};
    FOR_EACH (i, mention_count(use->constraint)) {
        Power power = mention(solver, use, i);
        multiply(solver, &row, power.place, power.exponent);
    }
    return row;
}

static void postpone(Solver *solver, int32_t number) {
    const Use *use = &solver->reading->uses.items[number];
    if (solver->states[number] == USE_WAITING) return;
    solver->states[number] = USE_WAITING;
    FOR_EACH (i, mention_count(use->constraint))
        prepend(solver, &unknown_of(solver, mention(solver, use, i).place)->waiting, number);
}

static void try_use(Solver *solver, int32_t number) {
    const Use *use = &solver->reading->uses.items[number];
    if (solver->states[number] == USE_DONE) return;
    if (!use->constraint->left->is_grounded && !use->constraint->right->is_grounded &&
        solved_mentions(solver, use) == 0) {
        postpone(solver, number);
        return;
    }
    Power powers[MAX_ROW];
    Row relation = relation_of(solver, use, powers);
    if (relation.count > 1 && !solver->eliminates) {
        postpone(solver, number);
        return;
    }
    solver->states[number] = USE_DONE;
    if (relation.count == 0) {
        reading_judge(solver->reading, use, relation.unit, relation.reason);
    } else if (relation.unit != UNIT_NONE) {
        relation.reason = COPY_ARRAY(solver->arena, (&(Reason){use, relation.reason, NULL}), 1);
        eliminate(solver, relation);
    }
}

static void sweep(Solver *solver) {
    FOR_EACH (number, solver->reading->uses.count) {
        if (!constraint_infers(solver->reading->uses.items[number].constraint)) continue;
        try_use(solver, number);
        FOR_EACH (i, solver->agenda.count) try_use(solver, solver->agenda.items[i]);
        solver->agenda.count = 0;
    }
}

void reading_infer(Reading *reading) {
    if (reading->uses.count == 0) return;
    int32_t variable_count = reading->catalog->model->variables.count;
    reading->inferred = arena_integers(reading->arena, variable_count, UNIT_NONE);
    Solver solver = {.reading = reading, .arena = reading->arena, .units = &reading->catalog->units};
    solver.unknowns = NEW_ARRAY(solver.arena, Unknown *, variable_count);
    solver.states = NEW_ARRAY(solver.arena, uint8_t, reading->uses.count);
    sweep(&solver);
    solver.eliminates = true;
    sweep(&solver);
    FOR_EACH (number, reading->uses.count) {
        const Use *use = &reading->uses.items[number];
        if (constraint_infers(use->constraint) || solved_mentions(&solver, use) < mention_count(use->constraint))
            continue;
        Power powers[MAX_ROW];
        Row relation = relation_of(&solver, use, powers);
        reading_judge(reading, use, relation.unit, relation.reason);
    }
}
