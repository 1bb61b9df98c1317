/* Clock partitioning, MLS 16.7: sub-clock partitions are the connected components of the lifted equations, and those
 * that sub-clock operators link share a base clock. */
#include "compiler/base/partition.h"
#include "compiler/clocked/clocking.h"

typedef struct {
    Clocking *clocking;
    Partition subs, bases;
    BaseClock **base_clocks; /* per set of `bases` */
} Partitions;

static void merge(Partitions *partitions, int32_t one, int32_t other) {
    partition_merge(partitions->subs, one, other);
    partition_merge(partitions->bases, one, other);
}

static void merge_clauses(Partitions *partitions) {
    Clocking *clocking = partitions->clocking;
    IntVector unknowns = {0};
    FOR_EACH (i, clocking->clauses.count) {
        Clause *clause = &clocking->clauses.items[i];
        if (clause_is_initial(clause)) continue;
        unknowns.count = 0;
        clause_collect_unknowns(clocking, clause, &unknowns);
        if (clause->anchor == NONE && unknowns.count > 0) clause->anchor = unknowns.items[0];
        FOR_EACH (j, unknowns.count) {
            merge(partitions, clause->anchor, unknowns.items[j]);
            if (flat_declaration_of(clocking->model, unknowns.items[j])->type->kind == TYPE_CLOCK)
                report_unsupported(clocking->compilation, clause->span,
                                   "a clock inside a record equation or an algorithm");
        }
    }
}

static void mark_clocked(Partitions *partitions, int32_t variable, Span span) {
    Clocking *clocking = partitions->clocking;
    BaseClock **base = &partitions->base_clocks[partition_find(partitions->bases, variable)];
    if (!*base) *base = arena_copy(clocking->scratch, &(BaseClock){.span = span, .tick = NONE}, sizeof **base);
    Membership *first = &clocking->members[partition_find(partitions->subs, variable)];
    if (first->clock) return;
    SubClock clock = {.base = *base, .span = span, .tick = NONE, .tick_count = NONE, .time = NONE, .elapsed = NONE};
    first->clock = arena_copy(clocking->scratch, &clock, sizeof clock);
    PUSH(clocking->scratch, clocking->clocks, first->clock);
}

static void mark_all_clocked(Partitions *partitions) {
    const Clocking *clocking = partitions->clocking;
    FOR_EACH (i, clocking->sources.count)
        mark_clocked(partitions, clocking->sources.items[i].clock, clocking->sources.items[i].span);
    FOR_EACH (i, clocking->links.count) {
        Link link = clocking->links.items[i];
        if (link.kind != LINK_HOLD) mark_clocked(partitions, link.result, link.span);
        if (link.kind != LINK_SAMPLE && link.argument != NONE) mark_clocked(partitions, link.argument, link.span);
    }
    FOR_EACH (i, clocking->member_count) {
        const Declaration *declaration = flat_declaration_of(clocking->model, i);
        if (declaration->type->kind == TYPE_CLOCK) mark_clocked(partitions, i, declaration->span);
        clocking->members[i].is_defined = declaration->is_top_level && declaration->causality == CAUSALITY_INPUT;
    }
    FOR_EACH (i, clocking->member_count)
        clocking->members[i].clock = clocking->members[partition_find(partitions->subs, i)].clock;
}

static void require_continuous(const Clocking *clocking, int32_t variable, Span span, const char *what) {
    const SubClock *clock = clocking->members[variable].clock;
    if (!clock) return;
    Diagnostic *error =
        report_error(clocking->compilation, span, "clock-mismatch",
                     "%s belongs to continuous time, but equations tie it to a clock (MLS 16.7.3)", what);
    diagnostic_add_note(clocking->compilation, error, clock->span, "the clock comes from here");
    diagnostic_add_detail(clocking->compilation, error,
                          "every signal must pass through sample() into a clock, and through hold() out of it");
}

static void check_boundaries(const Clocking *clocking) {
    FOR_EACH (i, clocking->links.count) {
        Link link = clocking->links.items[i];
        if (link.kind == LINK_SAMPLE) require_continuous(clocking, link.argument, link.span, "the argument of sample");
        if (link.kind == LINK_HOLD) require_continuous(clocking, link.result, link.span, "the result of hold");
    }
    FOR_EACH (i, clocking->sources.count) {
        const ClockSource *source = &clocking->sources.items[i];
        if (source->kind == SOURCE_EVENT)
            require_continuous(clocking, source->variable, source->span, "the condition of an event clock");
    }
}

SubClock *clause_clock(Clocking *clocking, Clause *clause) {
    return clause->anchor == NONE ? NULL : clocking->members[clause->anchor].clock;
}

/* MLS 16.9: only a discretized partition has initial equations. */
static void place_initial_clause(Clocking *clocking, int32_t index) {
    Clause *clause = &clocking->clauses.items[index];
    IntVector unknowns = {0};
    clause_collect_unknowns(clocking, clause, &unknowns);
    FOR_EACH (i, unknowns.count) {
        SubClock *clock = clocking->members[unknowns.items[i]].clock;
        if (!clock) continue;
        if (!clock->is_discretized)
            report_error(
                clocking->compilation, clause->span, "clock-mismatch",
                "the clocked variable '%s' cannot be used in an initial section; give it a start value (MLS 16.9)",
                flat_variable_name(clocking->scratch, clocking->model, unknowns.items[i]));
        clause->anchor = unknowns.items[i];
        PUSH(clocking->scratch, clock->clauses, index);
        return;
    }
}

static void place_clauses(Clocking *clocking) {
    FOR_EACH (i, clocking->clauses.count) {
        SubClock *clock = clause_clock(clocking, &clocking->clauses.items[i]);
        if (!clock) continue;
        PUSH(clocking->scratch, clock->clauses, i);
        clock->is_discretized |= statements_use(clocking->clauses.items[i].body, BUILTIN_DER, BUILTIN_DER);
    }
    FOR_EACH (i, clocking->clauses.count)
        if (clause_is_initial(&clocking->clauses.items[i])) place_initial_clause(clocking, i);
}

void clocked_partition(Clocking *clocking) {
    int32_t count = clocking->member_count = clocking->model->variables.count;
    clocking->members = NEW_ARRAY(clocking->scratch, Membership, count);
    Partitions partitions = {clocking, partition_create(clocking->scratch, count),
                             partition_create(clocking->scratch, count),
                             NEW_ARRAY(clocking->scratch, BaseClock *, count)};
    merge_clauses(&partitions);
    FOR_EACH (i, clocking->links.count) {
        Link link = clocking->links.items[i];
        if (link.kind <= LINK_PREVIOUS) merge(&partitions, link.result, link.argument);
        if (link.kind <= LINK_NO_CLOCK) partition_merge(partitions.bases, link.result, link.argument);
    }
    mark_all_clocked(&partitions);
    check_boundaries(clocking);
    place_clauses(clocking);
}
