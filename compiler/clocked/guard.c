/* Keeping the equations of a discrete-time partition still between its ticks.
 * Everything that enters the partition is held, so its equations would keep their values unaided. But they would also
 * be computed before the first tick, and at every event. So each that gives its variables explicitly, once the others
 * in it are known, is put inside a when; the rest, such as implicit equations and loops, are left for sorting. */
#include "compiler/clocked/clocking.h"

typedef struct {
    Clause *clause;
    IntVector unknowns; /* without repeats */
    int32_t open_count, size;
    bool is_settled, is_explicit;
} Candidate;

typedef struct {
    Clocking *clocking;
    Candidate *candidates;
    int32_t count;
    KeyTable numbers; /* of the variables; the vectors below go by these */
    VECTOR(IntVector) users;
    VECTOR(bool) is_known;
    IntVector queue;
    bool is_constrained;
} Peeling;

static int32_t number_of(Peeling *peeling, int32_t variable) {
    Clocking *clocking = peeling->clocking;
    int32_t number = key_intern(clocking->scratch, &peeling->numbers, &variable, sizeof variable);
    if (number < peeling->users.count) return number;
    PUSH(clocking->scratch, peeling->users, (IntVector){0});
    PUSH(clocking->scratch, peeling->is_known,
         variable < clocking->member_count && clocking->members[variable].is_defined);
    return number;
}

static void drop_repeats(IntVector *variables) {
    if (variables->count == 0) return;
    vector_sort(*variables);
    int32_t kept = 1;
    FOR_EACH (i, variables->count)
        if (variables->items[i] != variables->items[kept - 1]) variables->items[kept++] = variables->items[i];
    variables->count = kept;
}

static int32_t equation_count(StatementList body) {
    int32_t count = 0;
    FOR_EACH (i, body.count) {
        const Statement *statement = body.items[i];
        if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_WHEN)
            count += equation_count(statement->as.branches.items[0].body);
        if (statement->kind != STATEMENT_EQUATION) continue;
        const Expr *left = statement->as.sides.left;
        if (left->kind != EXPR_TUPLE) count += type_leaf_count(left->type);
        FOR_EACH (j, left->kind == EXPR_TUPLE ? left->as.items.count : 0)
            if (left->as.items.items[j]) count += type_leaf_count(left->as.items.items[j]->type);
    }
    return count;
}

static void learn(Peeling *peeling, int32_t variable) {
    int32_t number = number_of(peeling, variable);
    if (peeling->is_known.items[number]) return;
    peeling->is_known.items[number] = true;
    FOR_EACH (i, peeling->users.items[number].count) {
        int32_t user = peeling->users.items[number].items[i];
        if (--peeling->candidates[user].open_count == peeling->candidates[user].size ||
            peeling->candidates[user].open_count == 0)
            PUSH(peeling->clocking->scratch, peeling->queue, user);
    }
}

static void add_candidate(Peeling *peeling, Clause *clause) {
    Clocking *clocking = peeling->clocking;
    Candidate *candidate = &peeling->candidates[peeling->count];
    *candidate = (Candidate){.clause = clause, .size = equation_count(clause->body)};
    clause_collect_unknowns(clocking, clause, &candidate->unknowns);
    drop_repeats(&candidate->unknowns);
    FOR_EACH (i, candidate->unknowns.count) {
        int32_t number = number_of(peeling, candidate->unknowns.items[i]);
        candidate->open_count += !peeling->is_known.items[number];
        PUSH(clocking->scratch, peeling->users.items[number], peeling->count);
    }
    PUSH(clocking->scratch, peeling->queue, peeling->count++);
}

static bool is_open(Peeling *peeling, int32_t variable) {
    int32_t number = number_of(peeling, variable);
    return !peeling->is_known.items[number];
}

static int32_t count_open(Peeling *peeling, IntVector variables) {
    int32_t count = 0;
    FOR_EACH (i, variables.count) count += is_open(peeling, variables.items[i]);
    return count;
}

/* Whether the variables still open are just those on the left sides, and appear nowhere else. */
static bool defines_left_sides(Peeling *peeling, const Candidate *candidate, Clause *clause) {
    IntVector targets = {0}, mentions = {0};
    if (!clause_collect_targets(peeling->clocking, clause, &targets) || count_open(peeling, targets) < targets.count)
        return false;
    clause_collect_unknowns(peeling->clocking, clause, &mentions);
    if (count_open(peeling, mentions) != targets.count) return false;
    drop_repeats(&targets);
    return targets.count == candidate->size;
}

static bool make_explicit(Peeling *peeling, const Candidate *candidate) {
    Clocking *clocking = peeling->clocking;
    if (defines_left_sides(peeling, candidate, candidate->clause)) return true;
    const Statement *statement = candidate->clause->body.items[0];
    if (statement->kind != STATEMENT_EQUATION) return false;
    Composer composer = {clocking->composer.arena, statement->span};
    Clause turned = *candidate->clause;
    turned.body =
        compose_body(composer, compose_equation(composer, statement->as.sides.right, statement->as.sides.left));
    if (!defines_left_sides(peeling, candidate, &turned)) return false;
    clause_detach(clocking, &turned);
    *candidate->clause = turned;
    return true;
}

/* Algorithms, and calls that stand alone, are explicit whatever they read. */
static void settle_outright(Peeling *peeling, Candidate *candidate) {
    if (candidate->size > 0 && !clause_is_algorithm(candidate->clause)) return;
    IntVector targets = {0};
    candidate->is_explicit = clause_collect_targets(peeling->clocking, candidate->clause, &targets);
    candidate->is_settled = true;
    FOR_EACH (i, targets.count) learn(peeling, targets.items[i]);
}

static Peeling peel(Clocking *clocking, const SubClock *clock, const IntVector *states) {
    Peeling peeling = {.clocking = clocking,
                       .candidates = NEW_ARRAY(clocking->scratch, Candidate, clock->clauses.count)};
    FOR_EACH (i, clock->clauses.count) {
        Clause *clause = &clocking->clauses.items[clock->clauses.items[i]];
        if (!clause_is_initial(clause)) add_candidate(&peeling, clause);
    }
    FOR_EACH (i, states->count) learn(&peeling, states->items[i]);
    FOR_EACH (i, peeling.count) settle_outright(&peeling, &peeling.candidates[i]);
    FOR_EACH (next, peeling.queue.count) {
        Candidate *candidate = &peeling.candidates[peeling.queue.items[next]];
        if (candidate->is_settled || candidate->open_count > candidate->size) continue;
        candidate->is_settled = true;
        peeling.is_constrained |= candidate->open_count < candidate->size;
        candidate->is_explicit = candidate->open_count == candidate->size && make_explicit(&peeling, candidate);
        FOR_EACH (i, candidate->unknowns.count) learn(&peeling, candidate->unknowns.items[i]);
    }
    return peeling;
}

bool clocked_is_constrained(Clocking *clocking, const SubClock *clock, const IntVector *states) {
    return peel(clocking, clock, states).is_constrained;
}

static const Expr *hold_time(Rewriter *rewriter, const Expr *expr) {
    if (expr->kind != EXPR_TIME) return rewrite_children(rewriter, expr);
    int32_t time = clock_time(rewriter->clocking, rewriter->context);
    return clause_slot(rewriter->clocking, rewriter->clause, expr->type, &time);
}

void clause_hold_time(Clocking *clocking, Clause *clause, SubClock *clock) {
    clause->body = rewrite_statements(&(Rewriter){clocking, clause, hold_time, clock}, clause->body);
}

void clocked_emit_discrete(Clocking *clocking, SubClock *clock) {
    Peeling peeling = peel(clocking, clock, &(IntVector){0});
    FOR_EACH (i, peeling.count) {
        Clause *clause = peeling.candidates[i].clause;
        bool is_explicit = peeling.candidates[i].is_explicit;
        clocking->composer.span = clause->span;
        int32_t guard = machines_guard(clocking, clause->scope);
        if (guard != NONE && !is_explicit)
            report_unsupported(clocking->compilation, clause->span,
                               "an equation in a state that does not give its variable explicitly");
        IntVector targets = {0};
        clause_collect_targets(clocking, clause, &targets);
        FOR_EACH (j, is_explicit ? targets.count : 0)
            clocking->model->variables.items[targets.items[j]].is_fixed = clocking->members[targets.items[j]].is_held =
                true;
        if (!is_explicit) clause_hold_time(clocking, clause, clock);
        clause_emit(clocking, *clause, !is_explicit ? NONE : guard != NONE ? guard : clock_tick(clocking, clock));
    }
}
