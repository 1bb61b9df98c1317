/* Where parts must agree: constraints, sums, and the rules for degC and Hz. */
#include "compiler/units/walk.h"

#include <math.h>

static Use use_here(Walk *walk, Meeting meeting, const Term *left, const Term *right) {
    Constraint *constraint = NEW(walk->arena, Constraint);
    *constraint = (Constraint){meeting, left, right, walk->frame->function, walk->frame->call, false, false};
    return (Use){constraint, walk->row, walk->scope};
}

void walk_warn(Walk *walk, Meeting meeting, Fault fault, const Term *term) {
    Use use = use_here(walk, meeting, term, term);
    reading_add_finding(walk->reading, (Finding){use, fault, SEVERITY_WARNING, UNIT_ONE, NULL});
}

static bool mixes_temperatures(Tally tally) {
    return tally.celsius != 0 && tally.absolute != 0 && tally.offset * tally.celsius <= 0;
}

static bool refuse_celsius(Walk *walk, Meeting meeting, const Term *left, const Term *right) {
    Use use = use_here(walk, meeting, left, right);
    reading_add_finding(walk->reading, (Finding){use, FAULT_CELSIUS, SEVERITY_ERROR, UNIT_ONE, NULL});
    return false;
}

const Term *walk_settle(Walk *walk, const Expr *expr, const Term *term) {
    if (mixes_temperatures(term->tally))
        refuse_celsius(walk, (Meeting){.demand = DEMAND_SUM, .span = expr->span, .left = expr}, term, term);
    return term;
}

static bool are_lone(const Term *left, const Term *right, Lone one, Lone other) {
    return (left->lone == one && right->lone == other) || (left->lone == other && right->lone == one);
}

static bool check_kinds_of_quantity(Walk *walk, Meeting meeting, const Term *left, const Term *right) {
    bool equates = meeting.demand <= DEMAND_ARGUMENT;
    if (equates && are_lone(left, right, LONE_HERTZ, LONE_ANGULAR_SPEED))
        reading_add_finding(walk->reading, (Finding){use_here(walk, meeting, left, right), FAULT_HERTZ,
                                                     SEVERITY_WARNING, UNIT_ONE, NULL});
    if (meeting.demand == DEMAND_SUM) return true; /* a sum is judged as a whole, once it has ended */
    Tally difference = {left->tally.celsius - right->tally.celsius, left->tally.absolute - right->tally.absolute,
                        left->tally.offset - right->tally.offset};
    if (mixes_temperatures(difference) || (equates && are_lone(left, right, LONE_CELSIUS, LONE_KELVIN)))
        return refuse_celsius(walk, meeting, left, right);
    return true;
}

static bool has_unit(const Term *term) {
    return term->kind == TERM_QUANTITY || term->lone == LONE_TIME;
}

static bool require_units(Walk *walk, Meeting meeting, const Term *left, const Term *right) {
    if (!has_unit(left) || !has_unit(right)) return true;
    bool is_open = left->unknown_count + right->unknown_count > 0;
    if (!is_open && (left->unit == right->unit || (!left->is_grounded && !right->is_grounded))) return true;
    Use use = use_here(walk, meeting, left, right);
    use.constraint->applies_only_to_times =
        (left->kind == TERM_TIME || right->kind == TERM_TIME) && meeting.demand != DEMAND_COMPARISON;
    if (!is_open)
        return reading_judge(walk->reading, &use, unit_product(walk->units, left->unit, right->unit, -1), NULL);
    PUSH(walk->arena, walk->open, use.constraint);
    return true;
}

bool walk_require(Walk *walk, Meeting meeting, const Term *left, const Term *right) {
    if (left == right) return true;
    bool agrees = require_units(walk, meeting, left, right) && check_kinds_of_quantity(walk, meeting, left, right);
    walk->frame->has_conflict |= !agrees;
    return agrees;
}

/* The number of leaves of the parts that have several: 1 if none has, 0 if they differ. */
static int32_t common_leaf_count(const Terms *parts, int32_t count, const Type **type) {
    const Type *shape = NULL;
    FOR_EACH (i, count) {
        if (!parts[i].items) continue;
        if (shape && type_leaf_count(shape) != type_leaf_count(parts[i].type)) return 0;
        *type = shape = parts[i].type;
    }
    return shape ? type_leaf_count(shape) : 1;
}

/* Long arrays are mostly runs of like elements, which are judged once. */
static bool repeats_previous(const Terms *parts, int32_t count, int32_t leaf) {
    FOR_EACH (i, count)
        if (leaf == 0 || terms_at(parts[i], leaf) != terms_at(parts[i], leaf - 1)) return false;
    return true;
}

void walk_require_all(Walk *walk, Meeting meeting, Terms left, Terms right) {
    const Terms parts[] = {left, right};
    const Type *type;
    int32_t count = common_leaf_count(parts, 2, &type);
    FOR_EACH (i, count)
        if (!repeats_previous(parts, 2, i)) walk_require(walk, meeting, terms_at(left, i), terms_at(right, i));
}

Terms walk_map(Walk *walk, const Expr *expr, LeafOperation *operation, Terms first, Terms second) {
    if (!first.items && !second.items) return terms_uniform(expr->type, operation(walk, expr, first.each, second.each));
    const Terms parts[] = {first, second};
    const Type *type = expr->type;
    int32_t count = common_leaf_count(parts, 2, &type);
    if (count == 0) return terms_uniform(expr->type, &FREE_TERM);
    const Term **items = NEW_ARRAY(walk->arena, const Term *, count);
    FOR_EACH (i, count)
        items[i] = repeats_previous(parts, 2, i) ? items[i - 1]
                                                 : operation(walk, expr, terms_at(first, i), terms_at(second, i));
    return terms_of(type, items);
}

/* The part that speaks for all is the first of the highest rank. */
typedef enum { RANK_ZERO, RANK_NUMBER, RANK_CONSTANT, RANK_TIME, RANK_SOFT, RANK_FREE, RANK_OPEN, RANK_KNOWN } Rank;

static Rank rank_of(const Term *term) {
    switch (term->kind) {
    case TERM_NUMBER: return term->value == 0 ? RANK_ZERO : RANK_NUMBER;
    case TERM_TIME: return RANK_TIME;
    case TERM_FREE: return isnan(term->value) ? RANK_FREE : RANK_CONSTANT;
    case TERM_QUANTITY: return term_is_soft(term) ? RANK_SOFT : term->unknown_count > 0 ? RANK_OPEN : RANK_KNOWN;
    }
    UNREACHABLE();
}

static const Term *sum_of(Walk *walk, const Term *leader, const Term *const *terms, int32_t count) {
    Term *sum = term_derived(walk->arena, leader);
    sum->value = 0;
    sum->has_celsius = sum->has_hertz = false;
    FOR_EACH (i, count) {
        sum->value += terms[i]->value;
        sum->tally.celsius += terms[i]->tally.celsius;
        sum->tally.absolute += terms[i]->tally.absolute;
        sum->tally.offset += terms[i]->tally.offset;
        sum->has_hertz |= terms[i]->has_hertz && !terms[i]->has_number;
        if (sum->kind == TERM_NUMBER && !term_is_soft(sum)) sum->suspect = terms[i]->suspect;
    }
    if (sum->has_hertz) sum->has_number = false;
    if (sum->kind != TERM_NUMBER) return sum;
    sum->literals = &sum->value;
    sum->literal_count = isnormal(sum->value);
    return sum;
}

static const Term *choice_of(Walk *walk, const Term *leader, const Term *const *terms, int32_t count) {
    Term *choice = COPY_ARRAY(walk->arena, leader, 1);
    choice->value = NAN;
    FOR_EACH (i, count)
        if (choice->kind == TERM_NUMBER && !term_is_soft(choice)) choice->suspect = terms[i]->suspect;
    return choice;
}

static bool has_known_unit(const Term *term, UnitId unit) {
    return rank_of(term) == RANK_KNOWN && term->unit == unit;
}

/* How many parts have the unit of this one, the other side of the equation included. */
static int32_t support_for(const Walk *walk, Meeting meeting, const Term *term, const Term *const *terms,
                           int32_t count) {
    int32_t support =
        walk->side && walk->side->span.begin == meeting.span.begin && has_known_unit(walk->opposite, term->unit);
    FOR_EACH (i, count) support += has_known_unit(terms[i], term->unit);
    return support;
}

const Term *walk_join(Walk *walk, Meeting meeting, const Term *const *terms, const Expr *const *exprs, int32_t count) {
    if (count == 0) return &FREE_TERM;
    int32_t leader = 0;
    FOR_EACH (i, count)
        if (rank_of(terms[i]) > rank_of(terms[leader])) leader = i;
    FOR_EACH (i, count) {
        if (i == leader || (i > 0 && terms[i] == terms[i - 1])) continue;
        int32_t first = i < leader ? i : leader, second = i + leader - first;
        if (exprs) meeting.left = exprs[first];
        if (exprs) meeting.right = exprs[second];
        meeting.blames_left = terms[first]->unit != terms[second]->unit && rank_of(terms[i]) == RANK_KNOWN &&
                              support_for(walk, meeting, terms[second], terms, count) >
                                  support_for(walk, meeting, terms[first], terms, count);
        if (!walk_require(walk, meeting, terms[first], terms[second])) return &FREE_TERM;
    }
    if (terms[leader]->kind == TERM_TIME && count > 1) return &FREE_TERM;
    return (meeting.demand == DEMAND_SUM ? sum_of : choice_of)(walk, terms[leader], terms, count);
}

Terms walk_join_all(Walk *walk, Meeting meeting, const Terms *parts, const Expr *const *exprs, int32_t count) {
    const Type *type = NULL;
    int32_t leaf_count = common_leaf_count(parts, count, &type);
    if (leaf_count == 0) return terms_uniform(type, &FREE_TERM);
    const Term **items = NEW_ARRAY(walk->arena, const Term *, leaf_count);
    const Term **terms = NEW_ARRAY(walk->arena, const Term *, count);
    FOR_EACH (leaf, leaf_count) {
        FOR_EACH (i, count) terms[i] = terms_at(parts[i], leaf);
        items[leaf] =
            repeats_previous(parts, count, leaf) ? items[leaf - 1] : walk_join(walk, meeting, terms, exprs, count);
    }
    if (type) return terms_of(type, items);
    FOR_EACH (i, count)
        if (!type || parts[i].type->rank > type->rank) type = parts[i].type;
    return terms_uniform(type, items[0]);
}
