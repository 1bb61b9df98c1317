/* Sub-clock inference, MLS 16.7.5 and 16.8.4: the interval and the shift of each sub-clock as exact fractions, spread
 * from the Clock constructors along the sub-clock operators, and likewise the solver methods. */
#include "compiler/clocked/clocking.h"
#include "compiler/flat/known.h"

#include <string.h>

/* A fraction that overflowed has a zero denominator, and so has every result from it. */
static const Ratio OVERFLOWED = {0, 0}, ZERO = {0, 1}, ONE = {1, 1};

static int64_t common_divisor(int64_t one, int64_t other) {
    while (other != 0) {
        int64_t remainder = one % other;
        one = other;
        other = remainder;
    }
    return llabs(one);
}

static Ratio ratio(int64_t numerator, int64_t denominator) {
    if (denominator == 0) return OVERFLOWED;
    int64_t divisor = common_divisor(numerator, denominator);
    return (Ratio){numerator / divisor, denominator / divisor};
}

static Ratio product(Ratio left, Ratio right) {
    if (left.denominator == 0 || right.denominator == 0) return OVERFLOWED;
    Ratio one = ratio(left.numerator, right.denominator), other = ratio(right.numerator, left.denominator), result;
    if (__builtin_mul_overflow(one.numerator, other.numerator, &result.numerator) ||
        __builtin_mul_overflow(one.denominator, other.denominator, &result.denominator))
        return OVERFLOWED;
    return result;
}

static Ratio quotient(Ratio left, Ratio right) {
    return product(left, (Ratio){right.denominator, right.numerator});
}

/* Brings both to their least common denominator. */
static bool align(Ratio *left, Ratio *right) {
    if (left->denominator == 0 || right->denominator == 0) return false;
    Ratio scales = ratio(right->denominator, left->denominator);
    return !__builtin_mul_overflow(left->numerator, scales.numerator, &left->numerator) &&
           !__builtin_mul_overflow(left->denominator, scales.numerator, &left->denominator) &&
           !__builtin_mul_overflow(right->numerator, scales.denominator, &right->numerator);
}

static Ratio sum(Ratio left, Ratio right) {
    if (!align(&left, &right) || __builtin_add_overflow(left.numerator, right.numerator, &left.numerator))
        return OVERFLOWED;
    return ratio(left.numerator, left.denominator);
}

static Ratio common_step(Ratio left, Ratio right) {
    return align(&left, &right) ? ratio(common_divisor(left.numerator, right.numerator), left.denominator) : OVERFLOWED;
}

static bool is_equal(Ratio left, Ratio right) {
    return left.numerator == right.numerator && left.denominator == right.denominator;
}

static void report_conflict(const Clocking *clocking, Span span, Span other, const char *message) {
    Diagnostic *error = report_error(clocking->compilation, span, "clock-mismatch", "%s", message);
    if (other.begin != span.begin)
        diagnostic_add_note(clocking->compilation, error, other, "the other clock comes from here");
}

/* Returns whether this was news. */
static bool settle(const Clocking *clocking, SubClock *clock, Ratio interval, Ratio shift, Span span) {
    if (clock->is_inferred) {
        if (!is_equal(clock->interval, interval) || !is_equal(clock->shift, shift))
            report_conflict(clocking, span, clock->span,
                            "equations tie this to a clock that ticks at other times; convert with subSample, "
                            "superSample or shiftSample (MLS 16.7.5)");
        return false;
    }
    clock->is_inferred = true;
    clock->interval = interval;
    clock->shift = shift;
    return true;
}

static bool have_one_period(const Clocking *clocking, const ClockSource *one, const ClockSource *other) {
    if (one->kind != SOURCE_PERIODIC || other->kind != SOURCE_PERIODIC || one->resolution != other->resolution)
        return false;
    const FlatModel *model = clocking->model;
    Formula left = flat_declaration_of(model, one->variable)->binding,
            right = flat_declaration_of(model, other->variable)->binding;
    const Operand *left_row = model->operands.items + left.row, *right_row = model->operands.items + right.row;
    if (left.expr->kind == EXPR_SLOT && right.expr->kind == EXPR_SLOT &&
        left_row[left.expr->as.slot] == right_row[right.expr->as.slot])
        return true;
    Value first = flat_known_value(clocking->compilation, clocking->scratch, model, left.expr, left_row);
    Value second = flat_known_value(clocking->compilation, clocking->scratch, model, right.expr, right_row);
    return first.type && second.type && first.leaves[0].number == second.leaves[0].number;
}

static void apply_source(const Clocking *clocking, const ClockSource *source) {
    static const char *const two_clocks =
        "equations tie two clocks together; declare one Clock variable and use it in both places (MLS 16.3)";
    SubClock *clock = clocking->members[source->clock].clock;
    const ClockSource *earlier = clock->base->source;
    if (source->kind == SOURCE_INFERRED) return;
    if (source->kind == SOURCE_SOLVER) {
        if (clock->method && strcmp(clock->method, source->method) != 0)
            report_conflict(clocking, source->span, clock->span,
                            "this clock has two different solver methods (MLS 16.8.4)");
        clock->method = source->method;
        return;
    }
    if (!earlier)
        clock->base->source = source;
    else if (have_one_period(clocking, earlier, source))
        report_pedantic(clocking->compilation, source->span, "clock-mismatch", "%s", two_clocks);
    else if (earlier->kind != SOURCE_RATIONAL || source->kind != SOURCE_RATIONAL)
        report_conflict(clocking, source->span, earlier->span, two_clocks);
    settle(clocking, clock, source->kind == SOURCE_RATIONAL ? ratio(source->count, source->resolution) : ONE, ZERO,
           source->span);
}

static bool is_scaling(Link link) {
    return link.kind == LINK_SUB_SAMPLE || link.kind == LINK_SUPER_SAMPLE;
}

static bool spread_along(const Clocking *clocking, Link link) {
    if (link.kind < LINK_SUB_SAMPLE || link.kind > LINK_BACK_SAMPLE || (is_scaling(link) && link.count == 0))
        return false;
    SubClock *from = clocking->members[link.argument].clock, *to = clocking->members[link.result].clock;
    bool is_forward = from->is_inferred;
    if (!is_forward && !to->is_inferred) return false;
    const SubClock *known = is_forward ? from : to;
    Ratio interval = known->interval, shift = known->shift;
    bool grows = is_forward == (link.kind == LINK_SUB_SAMPLE || link.kind == LINK_SHIFT_SAMPLE);
    if (is_scaling(link))
        interval = product(interval, grows ? ratio(link.count, 1) : ratio(1, link.count));
    else
        shift = sum(shift, product(interval, ratio(grows ? link.count : -link.count, link.resolution)));
    return settle(clocking, is_forward ? to : from, interval, shift, link.span);
}

/* Sweeps alternate in direction, so a chain is crossed in one or two however it was written. */
static void spread(const Clocking *clocking) {
    int32_t count = clocking->links.count;
    for (bool has_news = true; has_news;) {
        has_news = false;
        FOR_EACH (i, count) has_news |= spread_along(clocking, clocking->links.items[i]);
        FOR_EACH (i, count) has_news |= spread_along(clocking, clocking->links.items[count - 1 - i]);
    }
}

static void make_fastest_the_unit(const Clocking *clocking, const BaseClock *base) {
    Ratio fastest = ONE;
    FOR_EACH (i, clocking->clocks.count) {
        const SubClock *clock = clocking->clocks.items[i];
        Ratio relative = quotient(clock->interval, fastest);
        if (clock->base == base && relative.numerator < relative.denominator) fastest = clock->interval;
    }
    FOR_EACH (i, clocking->clocks.count) {
        SubClock *clock = clocking->clocks.items[i];
        if (clock->base != base) continue;
        clock->interval = quotient(clock->interval, fastest);
        clock->shift = quotient(clock->shift, fastest);
    }
}

/* MLS 16.3: the default clock is that of the fastest partition. */
static void choose_default_clocks(const Clocking *clocking) {
    FOR_EACH (i, clocking->clocks.count) {
        SubClock *clock = clocking->clocks.items[i];
        if (clock->base->source || clock->base->step.denominator != 0) continue;
        report_warning(clocking->compilation, clock->span, "default-clock",
                       "nothing gives this a clock, so it ticks once a second (MLS 16.3)");
        clock->base->step = ONE;
        settle(clocking, clock, ONE, ZERO, clock->span);
        spread(clocking);
        make_fastest_the_unit(clocking, clock->base);
    }
}

static void check_inferred_factor(const Clocking *clocking, Link link) {
    if (!is_scaling(link) || link.count != 0) return;
    const SubClock *from = clocking->members[link.argument].clock, *to = clocking->members[link.result].clock;
    if (!from->is_inferred || !to->is_inferred) return;
    Ratio factor =
        link.kind == LINK_SUB_SAMPLE ? quotient(to->interval, from->interval) : quotient(from->interval, to->interval);
    if (factor.denominator != 1 || !is_equal(from->shift, to->shift))
        report_error(clocking->compilation, link.span, "clock-mismatch",
                     "no whole factor converts between the clocks on the two sides of this (MLS 16.7.5)");
}

static void find_steps(const Clocking *clocking) {
    FOR_EACH (i, clocking->clocks.count) {
        BaseClock *base = clocking->clocks.items[i]->base;
        base->step = base->source && base->source->kind > SOURCE_PERIODIC ? ONE : ZERO;
    }
    FOR_EACH (i, clocking->clocks.count) {
        const SubClock *clock = clocking->clocks.items[i];
        BaseClock *base = clock->base;
        const char *problem = NULL;
        if (clock->is_inferred) base->step = common_step(common_step(base->step, clock->interval), clock->shift);
        if (!clock->is_inferred)
            problem =
                "the clock of this cannot be inferred; give the factor of its subSample or superSample (MLS 16.7.5)";
        else if (quotient(clock->interval, base->step).denominator == 0)
            problem = "the factors between the clocks around this need more than 63 bits (MLS 16.7.5)";
        else if (clock->shift.numerator < 0)
            problem = "this clock would tick before its base clock does (MLS 16.5.2)";
        else if (base->source && base->source->kind == SOURCE_EVENT &&
                 (clock->interval.denominator > 1 || clock->shift.denominator > 1))
            problem = "this clock would tick between the ticks of an event clock (MLS 16.5.2)";
        if (problem) report_error(clocking->compilation, clock->span, "clock-mismatch", "%s", problem);
    }
}

/* Floods the partitions that have no method of their own, starting from a discretized one. */
static void infer_method(const Clocking *clocking, SubClock *clock) {
    Map reached = {0};
    map_put(clocking->scratch, &reached, clock, clock);
    const char *method = NULL;
    for (int32_t known_count = 0; known_count < reached.count;) {
        known_count = reached.count;
        FOR_EACH (i, clocking->links.count) {
            Link link = clocking->links.items[i];
            if (link.kind < LINK_SUB_SAMPLE || link.kind > LINK_NO_CLOCK) continue;
            const SubClock *from = clocking->members[link.argument].clock, *to = clocking->members[link.result].clock;
            const SubClock *next = map_get(&reached, from) ? to : map_get(&reached, to) ? from : NULL;
            if (!next) continue;
            if (!next->method) map_put(clocking->scratch, &reached, next, next);
            if (next->method && method && strcmp(method, next->method) != 0)
                report_conflict(clocking, clock->span, next->span,
                                "two different solver methods are inferred for this (MLS 16.8.4)");
            if (next->method) method = next->method;
        }
    }
    clock->method = method;
    if (method) return;
    Diagnostic *error =
        report_error(clocking->compilation, clock->span, "clock-mismatch",
                     "equations with der() are tied to this clock, but it has no solver method (MLS 16.8.4)");
    diagnostic_add_detail(
        clocking->compilation, error,
        "separate them from it with sample() and hold(), or write Clock(c, solverMethod = \"ExplicitEuler\")");
}

void clocked_infer(Clocking *clocking) {
    FOR_EACH (i, clocking->sources.count) apply_source(clocking, &clocking->sources.items[i]);
    spread(clocking);
    choose_default_clocks(clocking);
    FOR_EACH (i, clocking->links.count) check_inferred_factor(clocking, clocking->links.items[i]);
    find_steps(clocking);
    FOR_EACH (i, clocking->clocks.count)
        if (clocking->clocks.items[i]->is_discretized && !clocking->clocks.items[i]->method)
            infer_method(clocking, clocking->clocks.items[i]);
}
