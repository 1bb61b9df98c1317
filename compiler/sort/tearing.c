/* Tearing: picks a few unknowns of a loop from which the others follow by plain assignments.
 * Input:  the equations of one strongly connected component, all in Reals.
 * Output: the tearing variables, the inner assignments in order, and as many residual equations.
 * Method: greedy, after Cellier and Kofman, Continuous System Simulation, 2006: tear the variable that lets most
 *         others be computed. An assignment never divides by anything that could become zero. */
#include "compiler/sort/sorter.h"

#include <math.h>

enum {
    /* Beyond these, a sparse factorization of the whole loop beats a dense one of the torn loop. */
    LONG_EQUATION = 100, /* slots */
    LARGEST_TORN_LOOP = 20000,
    MOST_TEARING_VARIABLES = 120,
    MOST_LINEAR_TEARING_VARIABLES = 40, /* fewer, since a linear loop has no guesses to lose */
    LARGEST_TORN_CONSTANT_LOOP = 100,   /* the factors of a constant matrix are found only once */
    FEW_LINEAR_UNKNOWNS = 6,
    LARGEST_RETRIED_LOOP = 2000,
    /* A ladder network can be torn at one end, but errors then grow exponentially along it. A chain longer than this
     * is cut again where it has amplified them by MOST_GAIN. */
    LONGEST_UNCHECKED_CHAIN = 8,
    /* The slope of a curve between two unknowns, such as a valve's, can change by many powers of ten in the run, and
     * that of a varying factor by some. A chain is also cut where the risks of its links add up to more than this. */
    MOST_RISK = 8,
    RISK_OF_CURVE = 5,
    RISK_OF_FACTOR = 1,
    /* Newton's method needs a good guess, so a start value is worth this many assignments to one. */
    START_BONUS = 4
};
static const double MOST_GAIN = 1e6;

typedef struct {
    int32_t unknown, slot;
    bool is_assignable;
    double coefficient; /* near the start; 1 if unknown */
} Occurrence;

typedef struct {
    const DaeEquation *equation;
    VECTOR(Occurrence) occurrences;
    int32_t open_count; /* of unknowns that have not been passed on yet */
    int32_t risk;
    bool is_used;
} Member;

typedef struct {
    int32_t variable;
    IntVector users; /* members */
    bool is_settled, is_assignable;
    int32_t depth, risk, covered_in_round;
    double gain;
} Unknown;

typedef struct {
    Sorter *sorter;
    Arena *arena;
    const int32_t *equations;
    int32_t count, settled_count, round;
    Member *members;
    Unknown *unknowns;
    IntVector wave;
    bool is_constant; /* linear, with parameters for coefficients */
    bool may_divide;  /* by parameters */
    bool is_initial;
    Tearing result;
} Tearer;

static bool is_safe_assignment(const Tearer *tearer, const DaeEquation *equation, int32_t slot) {
    Sorter *sorter = tearer->sorter;
    if (shape_slot_uses(sorter->symbolic, equation->shape)[slot] != SLOT_LINEAR) return false;
    /* Solving a long sum for each of its slots in turn would take the square of its length. */
    if (equation->shape->slot_count > LONG_EQUATION && !term_contents(sorter, equation->shape->term)) {
        const Term *partial = shape_partials(sorter->symbolic, equation->shape)[slot];
        if (partial->op == OP_NUMBER && partial->number != 0) return true;
    }
    Solution solution = shape_solve(sorter->symbolic, equation->shape, slot);
    if (!solution.value || !solution.divisor) return solution.value;
    Variability most = tearer->may_divide ? VARIABILITY_PARAMETER : VARIABILITY_CONSTANT;
    return term_variability(sorter, solution.divisor, equation->row) <= most &&
           fabs(probe_term(sorter, solution.divisor, equation->row, 0)) > 0;
}

static double coefficient(Tearer *tearer, const Member *member, int32_t slot) {
    Sorter *sorter = tearer->sorter;
    const DaeEquation *equation = member->equation;
    const Shape *shape = equation->shape;
    const Term *partial;
    if (term_contents(sorter, shape->term) & CONTAINS_CALL) {
        /* Differentiating a function's body is costly, so this is only for equations whose calls hold no unknown. */
        FOR_EACH (i, member->occurrences.count)
            if (shape_slot_uses(sorter->symbolic, shape)[member->occurrences.items[i].slot] != SLOT_LINEAR) return 1;
        const Term **seeds = NEW_ARRAY(tearer->arena, const Term *, shape->slot_count);
        seeds[slot] = term_number(sorter->symbolic, 1);
        partial =
            term_derivative(sorter->symbolic, shape_residual(sorter->symbolic, shape), seeds, DERIVATIVE_PARTIAL, NULL);
    } else {
        partial = shape_partials(sorter->symbolic, shape)[slot];
    }
    double value = probe_term(sorter, partial, equation->row, 0);
    return isfinite(value) ? value : 1;
}

/* Dividing by a coefficient that is tiny beside another would magnify the errors in that one's variable. */
static void refuse_small_pivots(Tearer *tearer, Member *member) {
    double largest = 0;
    FOR_EACH (i, member->occurrences.count) {
        Occurrence *occurrence = &member->occurrences.items[i];
        occurrence->coefficient = coefficient(tearer, member, occurrence->slot);
        if (occurrence->is_assignable) largest = fmax(largest, fabs(occurrence->coefficient));
    }
    FOR_EACH (i, member->occurrences.count) {
        Occurrence *occurrence = &member->occurrences.items[i];
        occurrence->is_assignable &= fabs(occurrence->coefficient) * MOST_GAIN > largest;
        tearer->unknowns[occurrence->unknown].is_assignable |= occurrence->is_assignable;
    }
}

static bool is_linear_member(Tearer *tearer, const Member *member, const int32_t *position) {
    Sorter *sorter = tearer->sorter;
    const DaeEquation *equation = member->equation;
    const SlotUse *uses = shape_slot_uses(sorter->symbolic, equation->shape);
    FOR_EACH (i, member->occurrences.count)
        if (uses[member->occurrences.items[i].slot] != SLOT_LINEAR) return false;
    FOR_EACH (i, member->occurrences.count) {
        const Term *partial = shape_partials(sorter->symbolic, equation->shape)[member->occurrences.items[i].slot];
        tearer->is_constant &= is_parameter_term(sorter, partial, equation->row);
        Derived factor = shape_of(sorter->symbolic, partial);
        FOR_EACH (k, factor.shape->slot_count)
            if (position[dae_row(sorter->dae, equation)[factor.sources[k]]] >= 0) return false;
    }
    return true;
}

static int32_t risk_of(Tearer *tearer, const Member *member) {
    Sorter *sorter = tearer->sorter;
    const DaeEquation *equation = member->equation;
    if (member->occurrences.count != 2 || tearer->count <= LONGEST_UNCHECKED_CHAIN) return 0;
    FOR_EACH (i, 2)
        if (shape_slot_uses(sorter->symbolic, equation->shape)[member->occurrences.items[i].slot] != SLOT_LINEAR)
            return RISK_OF_CURVE;
    FOR_EACH (i, 2) {
        const Term *divisor = shape_solve(sorter->symbolic, equation->shape, member->occurrences.items[i].slot).divisor;
        if (divisor && !is_parameter_term(sorter, divisor, equation->row)) return RISK_OF_FACTOR;
    }
    return 0;
}

static void describe(Tearer *tearer, const System *system, int32_t *position) {
    Sorter *sorter = tearer->sorter;
    FOR_EACH (i, tearer->count) {
        tearer->unknowns[i].variable = system->matching.variable_of.items[tearer->equations[i]];
        position[tearer->unknowns[i].variable] = i;
    }
    tearer->result.is_linear = tearer->is_constant = true;
    FOR_EACH (i, tearer->count) {
        Member *member = &tearer->members[i];
        const DaeEquation *equation = member->equation = &system->equations->items[tearer->equations[i]];
        FOR_EACH (slot, equation->shape->slot_count) {
            int32_t unknown = position[dae_row(sorter->dae, equation)[slot]];
            if (unknown < 0) continue;
            bool is_assignable =
                can_determine(sorter, equation, slot, system->program) && is_safe_assignment(tearer, equation, slot);
            PUSH(tearer->arena, member->occurrences, (Occurrence){unknown, slot, is_assignable, 1});
            PUSH(tearer->arena, tearer->unknowns[unknown].users, i);
        }
        refuse_small_pivots(tearer, member);
        /* Initialization stays near the start values, and has no guesses for further tearing variables. */
        member->risk = system->program == SIM_DYNAMIC_PROGRAM ? risk_of(tearer, member) : 0;
        member->open_count = member->occurrences.count;
        tearer->result.is_linear = tearer->result.is_linear && is_linear_member(tearer, member, position);
    }
    FOR_EACH (i, tearer->count) position[tearer->unknowns[i].variable] = -1;
}

/* Follows a change in the tearing variables through the assignment; false if it has grown too much. */
static bool pass_on_gain(Tearer *tearer, const Member *member, const Occurrence *target) {
    if (tearer->count <= LONGEST_UNCHECKED_CHAIN) return true;
    Unknown *unknown = &tearer->unknowns[target->unknown];
    double sum = 0;
    unknown->depth = unknown->risk = 0;
    FOR_EACH (i, member->occurrences.count) {
        const Occurrence *occurrence = &member->occurrences.items[i];
        if (occurrence == target) continue;
        const Unknown *operand = &tearer->unknowns[occurrence->unknown];
        sum += occurrence->coefficient * operand->gain;
        if (operand->depth >= unknown->depth) unknown->depth = operand->depth + 1;
        if (operand->risk > unknown->risk) unknown->risk = operand->risk;
    }
    unknown->risk += member->risk;
    unknown->gain = -sum / target->coefficient;
    return unknown->risk <= MOST_RISK && (unknown->depth <= LONGEST_UNCHECKED_CHAIN || fabs(unknown->gain) < MOST_GAIN);
}

static void try_assignment(Tearer *tearer, int32_t index, bool is_final) {
    Member *member = &tearer->members[index];
    FOR_EACH (i, member->occurrences.count) {
        Occurrence *occurrence = &member->occurrences.items[i];
        Unknown *unknown = &tearer->unknowns[occurrence->unknown];
        if (unknown->is_settled || !occurrence->is_assignable) continue;
        if (is_final && !pass_on_gain(tearer, member, occurrence)) return;
        unknown->is_settled = true;
        PUSH(tearer->arena, tearer->wave, occurrence->unknown);
        if (!is_final) return;
        member->is_used = true;
        PUSH(tearer->arena, tearer->result.inner, (Assignment){tearer->equations[index], unknown->variable});
    }
}

/* Settles `first` and all that follows from it, leaving them in `wave`. */
static void spread(Tearer *tearer, int32_t first, bool is_final) {
    tearer->wave.count = 0;
    tearer->unknowns[first].is_settled = true;
    PUSH(tearer->arena, tearer->wave, first);
    FOR_EACH (at, tearer->wave.count) {
        const IntVector *users = &tearer->unknowns[tearer->wave.items[at]].users;
        FOR_EACH (i, users->count)
            if (--tearer->members[users->items[i]].open_count == 1) try_assignment(tearer, users->items[i], is_final);
    }
}

static bool has_guess(Tearer *tearer, int32_t index) {
    return !tearer->result.is_linear && traits_of(tearer->sorter, tearer->unknowns[index].variable)->has_start;
}

static int64_t score_of(Tearer *tearer, int32_t candidate) {
    spread(tearer, candidate, false);
    FOR_EACH (at, tearer->wave.count) {
        int32_t index = tearer->wave.items[at];
        Unknown *unknown = &tearer->unknowns[index];
        unknown->is_settled = false;
        /* What follows from the candidate cannot settle more than the candidate does. */
        if (has_guess(tearer, candidate) || !has_guess(tearer, index)) unknown->covered_in_round = tearer->round;
        FOR_EACH (i, unknown->users.count) tearer->members[unknown->users.items[i]].open_count++;
    }
    int64_t reach = (int64_t)tearer->wave.count * (has_guess(tearer, candidate) ? START_BONUS : 1);
    return reach * (tearer->count + 1) + tearer->unknowns[candidate].users.count;
}

static void tear(Tearer *tearer, int32_t index) {
    Unknown *unknown = &tearer->unknowns[index];
    unknown->gain = 1 + probe_noise(index, 0);
    unknown->depth = unknown->risk = 0;
    PUSH(tearer->arena, tearer->result.unknowns, unknown->variable);
    spread(tearer, index, true);
    tearer->settled_count += tearer->wave.count;
}

/* Without a start value the first guess is zero, which suits a derivative better than a pressure or a density. */
static int32_t depth_of_guess(Tearer *tearer, int32_t index) {
    int32_t variable = tearer->unknowns[index].variable;
    if (has_guess(tearer, index)) return traits_of(tearer->sorter, variable)->start_depth;
    bool is_rate = variable_of(tearer->sorter, variable)->role == ROLE_DERIVATIVE;
    return UINT8_MAX - (is_rate && tearer->is_initial && !tearer->result.is_linear);
}

/* Of the variables that settle the same others, the one whose start the modeller set nearest the top. */
static int32_t best_candidate(Tearer *tearer) {
    tearer->round++;
    int32_t best = -1, best_depth = 0;
    int64_t best_score = -1;
    FOR_EACH (i, tearer->count) {
        const Unknown *unknown = &tearer->unknowns[i];
        if (unknown->is_settled) continue;
        int32_t depth = depth_of_guess(tearer, i);
        if (unknown->covered_in_round == tearer->round && depth >= best_depth) continue;
        int64_t score = score_of(tearer, i), lead = score / (tearer->count + 1) - best_score / (tearer->count + 1);
        if (best >= 0 &&
            (lead < 0 || (lead == 0 && (depth > best_depth || (depth == best_depth && score <= best_score)))))
            continue;
        best = i;
        best_score = score;
        best_depth = depth;
    }
    return best;
}

static Tearing tear_all(Tearer tearer, const System *system, int32_t *position) {
    Arena *arena = tearer.arena;
    int32_t count = tearer.count;
    tearer.members = NEW_ARRAY(arena, Member, count);
    tearer.unknowns = NEW_ARRAY(arena, Unknown, count);
    describe(&tearer, system, position);
    bool is_constant = tearer.is_constant && tearer.result.is_linear;
    bool is_worthwhile = count <= (is_constant ? LARGEST_TORN_CONSTANT_LOOP : LARGEST_TORN_LOOP);
    FOR_EACH (i, count)
        if (is_worthwhile && !tearer.unknowns[i].is_assignable) tear(&tearer, i);
    int32_t most = tearer.result.is_linear ? MOST_LINEAR_TEARING_VARIABLES : MOST_TEARING_VARIABLES;
    while (is_worthwhile && tearer.settled_count < count && tearer.result.unknowns.count <= most)
        tear(&tearer, best_candidate(&tearer));
    bool is_torn = tearer.settled_count == count;
    if (!is_torn) tearer.result.unknowns.count = tearer.result.inner.count = 0;
    FOR_EACH (i, count) {
        if (!is_torn) PUSH(arena, tearer.result.unknowns, tearer.unknowns[i].variable);
        if (!is_torn || !tearer.members[i].is_used) PUSH(arena, tearer.result.residuals, tearer.equations[i]);
    }
    return tearer.result;
}

/* A built model refuses a zero for any parameter that it divides by, so such steps must earn their place. */
Tearing tearing_find(Sorter *sorter, Arena *arena, const System *system, const int32_t *equations, int32_t count,
                     int32_t *position) {
    Tearer tearer = {.sorter = sorter,
                     .arena = arena,
                     .equations = equations,
                     .count = count,
                     .is_initial = system->program == SIM_INITIAL_PROGRAM};
    Tearing plain = tear_all(tearer, system, position);
    if (plain.unknowns.count <= (plain.is_linear ? FEW_LINEAR_UNKNOWNS : 1) || count > LARGEST_RETRIED_LOOP)
        return plain;
    tearer.may_divide = true;
    Tearing dividing = tear_all(tearer, system, position);
    return 4 * dividing.unknowns.count <= 3 * plain.unknowns.count ? dividing : plain;
}
