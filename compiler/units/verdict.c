/* From the ratio of two units to a finding. */
#include "compiler/units/reading.h"

#include <math.h>

static const double CONVERSION_TOLERANCE = 0.005; /* lets 57.3 and 365 pass */

bool constraint_infers(const Constraint *constraint) {
    return !term_is_soft(constraint->left) && !term_is_soft(constraint->right) && !constraint->call &&
           !constraint->applies_only_to_times && constraint->meeting.demand != DEMAND_LOGARITHM;
}

/* Whether some of the literals from number `next` on, those of the left part inverted, multiply to `wanted`. */
static bool literals_give(const Constraint *constraint, int32_t next, double wanted) {
    enum { MAX_TRIED = 16 };
    const Term *left = constraint->left, *right = constraint->right;
    for (; next < left->literal_count + right->literal_count && next < MAX_TRIED; next++) {
        double literal =
            next < right->literal_count ? right->literals[next] : 1 / left->literals[next - right->literal_count];
        double rest = wanted / fabs(literal);
        if (fabs(rest - 1) <= CONVERSION_TOLERANCE || literals_give(constraint, next + 1, rest)) return true;
    }
    return false;
}

static Fault fault_of_scale(const Constraint *constraint, double scale) {
    if (literals_give(constraint, 0, 1 / scale)) return FAULT_NONE;
    /* A frequency counts turns, so n = 60*f is right for n in rev/min. */
    if ((constraint->left->has_hertz && literals_give(constraint, 0, 1 / (2 * M_PI * scale))) ||
        (constraint->right->has_hertz && literals_give(constraint, 0, 2 * M_PI / scale)))
        return FAULT_NONE;
    return literals_give(constraint, 0, scale) ? FAULT_INVERTED_CONVERSION : FAULT_SCALE;
}

bool reading_judge(Reading *reading, const Use *use, UnitId ratio, const Reason *reason) {
    const UnitTable *units = &reading->catalog->units;
    const Constraint *constraint = use->constraint;
    if (ratio == UNIT_NONE || unit_is_one(units, ratio)) return true;
    bool has_dimension = unit_has_dimension(units, ratio),
         is_logarithm = constraint->meeting.demand == DEMAND_LOGARITHM;
    if (has_dimension ? constraint->applies_only_to_times : is_logarithm) return true;
    Fault fault = has_dimension ? FAULT_DIMENSION : fault_of_scale(constraint, units->units.items[ratio].unit.scale);
    if (fault == FAULT_NONE) return true;
    bool is_soft = term_is_soft(constraint->left) || term_is_soft(constraint->right);
    bool is_certain = fault == FAULT_INVERTED_CONVERSION || (!is_soft && !is_logarithm);
    reading_add_finding(reading, (Finding){*use, fault, is_certain ? SEVERITY_ERROR : SEVERITY_WARNING, ratio, reason});
    return !is_certain;
}

typedef struct {
    uint32_t source;
    int32_t line;
} LineKey;

static LineKey line_of(const Reading *reading, Span span) {
    Location location = source_locate(reading->catalog->compilation, span);
    return (LineKey){location.source ? location.source->base : 0, location.line};
}

static Span span_of_parts(const Reading *reading, const Meeting *meeting) {
    if (!meeting->right || !meeting->right->span.begin || meeting->demand <= DEMAND_CONNECTION) return meeting->span;
    LineKey whole = line_of(reading, meeting->span), right = line_of(reading, meeting->right->span);
    return whole.source == right.source && whole.line != right.line ? meeting->right->span : meeting->span;
}

Span finding_span(const Reading *reading, const Finding *finding) {
    const Constraint *constraint = finding->use.constraint;
    return constraint->call ? constraint->call->span : span_of_parts(reading, &constraint->meeting);
}

bool reading_has_finding_at(const Reading *reading, Span span) {
    LineKey line = line_of(reading, span);
    return key_find(&reading->finding_lines, &line, sizeof line) >= 0;
}

void reading_add_finding(Reading *reading, Finding finding) {
    Constraint *constraint = finding.use.constraint;
    if (constraint->has_failed) return;
    constraint->has_failed = true;
    reading->has_open_finding |= constraint->left->unknown_count + constraint->right->unknown_count > 0;
    if (constraint->call) {
        /* What is wrong with the body whatever the arguments has been found there. */
        if (reading_has_finding_at(reading, span_of_parts(reading, &constraint->meeting))) return;
        finding.severity = SEVERITY_WARNING;
    }
    LineKey line = line_of(reading, finding_span(reading, &finding));
    int32_t number = key_intern(reading->arena, &reading->finding_lines, &line, sizeof line);
    if (number < reading->findings.count && reading->findings.items[number].severity >= finding.severity) return;
    reading->error_count += finding.severity == SEVERITY_ERROR;
    if (number == reading->findings.count)
        PUSH(reading->arena, reading->findings, finding);
    else
        reading->findings.items[number] = finding;
}

UnitId reading_unit_of(const Reading *reading, const Term *term, const Operand *row) {
    UnitId unit = term->unit;
    FOR_EACH (i, term->unknown_count) {
        Power power = term->unknowns[i];
        UnitId factor = reading->inferred ? reading->inferred[reading_unknown(reading, row[power.place])] : UNIT_NONE;
        unit = unit_product(&reading->catalog->units, unit, factor, power.exponent);
    }
    return unit;
}
