/* The places of the tree being lowered, and what is known about terms over them. */
#include "compiler/lower/lowering.h"

#include <math.h>

const Term *place_add(Lowering *lowering, Place place) {
    PUSH(lowering->arena, lowering->places, place);
    return term_slot(lowering->symbolic, lowering->places.count - 1);
}

Place *place_of(const Lowering *lowering, const Term *term) {
    return term->op == OP_SLOT ? &lowering->places.items[term->index] : NULL;
}

int32_t first_position(const Lowering *lowering, int32_t position) {
    int32_t code = lowering->pattern[position];
    return code >= FIRST_REPEAT_CODE ? code - FIRST_REPEAT_CODE : position;
}

const Term *operand_term(Lowering *lowering, int32_t position) {
    position = first_position(lowering, position);
    int32_t code = lowering->pattern[position];
    if (code < 0) return lowering->lowerer->literals.items[~code];
    if (!lowering->operands[position]) {
        Place place = {.kind = PLACE_OPERAND,
                       .source = position,
                       .variability = (Variability)(code % CODE_IS_REAL),
                       .is_real = code >= CODE_IS_REAL};
        lowering->operands[position] = place_add(lowering, place);
    }
    return lowering->operands[position];
}

const Term *builtin_term(Lowering *lowering, const Term **cache, int32_t variable) {
    const DaeVariable *about = &lowering->lowerer->dae->variables.items[variable];
    Place place = {.kind = PLACE_BUILTIN,
                   .source = variable,
                   .variability = (Variability)about->variability,
                   .is_real = about->is_real};
    if (!*cache) *cache = place_add(lowering, place);
    return *cache;
}

const Term *auxiliary_term(Lowering *lowering, const Term *definition, Variability variability, bool is_real,
                           Span span) {
    const Term *slot = map_get(&lowering->auxiliaries, definition);
    if (slot && place_of(lowering, slot)->is_real == is_real) return slot;
    Place place = {.kind = PLACE_AUXILIARY,
                   .variability = variability,
                   .is_real = is_real,
                   .span = span,
                   .definition = definition};
    slot = place_add(lowering, place);
    map_put(lowering->arena, &lowering->auxiliaries, definition, slot);
    return slot;
}

const Term *as_variable(Lowering *lowering, const Term *value, Span span) {
    if (value->count == 0) return value;
    const Term *definition = term_if(lowering->symbolic, lowering->context.guard, value, number_term(lowering, 0));
    Variability variability = (Variability)facts_of(lowering, definition)->variability;
    if (variability < VARIABILITY_DISCRETE || lowering->context.is_in_when) variability = VARIABILITY_DISCRETE;
    if (lowering->is_initial || !lowering->use->form) variability = VARIABILITY_PARAMETER;
    return auxiliary_term(lowering, definition, variability, true, span);
}

const Term *kept_small(Lowering *lowering, const Term *value, Span span) {
    /* Inlining is worth more where its result stays whole. Sizes count a shared term each time. */
    enum { LARGEST = 64, LARGEST_IN_FUNCTION = 1024 };
    bool is_small = facts_of(lowering, value)->size <= (lowering->context.frame ? LARGEST_IN_FUNCTION : LARGEST);
    return is_small ? value : as_variable(lowering, value, span);
}

const Term **held_results(Lowering *lowering, const Term *call, Span span) {
    enum { MOST_UNHELD_RESULTS = 200 };
    Symbolic *symbolic = lowering->symbolic;
    int32_t count = call->routine->output_count;
    if (count <= MOST_UNHELD_RESULTS || lowering->is_initial || lowering->lowerer->options.keeps_calls) return NULL;
    bool is_formula = !lowering->use->form;
    if (!is_formula && !lowering->context.is_in_when && facts_of(lowering, call)->variability != VARIABILITY_DISCRETE)
        return NULL;
    Variability variability = is_formula ? VARIABILITY_PARAMETER : VARIABILITY_DISCRETE;
    const Term *holder = auxiliary_term(lowering, term_binary(symbolic, OP_PERFORM, lowering->context.guard, call),
                                        variability, true, span);
    const Term **results = new_leaves(lowering, count);
    FOR_EACH (i, count)
        results[i] = place_add(lowering, (Place){.kind = PLACE_OUTPUT,
                                                 .source = holder->index,
                                                 .output = i,
                                                 .variability = variability,
                                                 .is_real = true});
    lowering->lowerer->dae->has_held_calls = true;
    return results;
}

const Term *pre_term(Lowering *lowering, const Term *variable) {
    const Place *place = place_of(lowering, variable);
    if (!place || place->variability <= VARIABILITY_PARAMETER) return variable;
    if (place->pre) return place->pre;
    const Term *pre = place_add(lowering, (Place){.kind = PLACE_PRE,
                                                  .source = variable->index,
                                                  .variability = VARIABILITY_DISCRETE,
                                                  .is_real = place->is_real});
    return place_of(lowering, variable)->pre = pre;
}

const char *place_name(Lowering *lowering, const Term *slot) {
    const Place *place = place_of(lowering, slot);
    if (!place || place->kind != PLACE_OPERAND || lowering->use->row[place->source] < 0) return "this expression";
    return flat_variable_name(lowering->arena, lowering->lowerer->flat, lowering->use->row[place->source]);
}

static bool has_limited_domain(const Term *term) {
    switch (term->op) {
    case OP_DIVIDE: return term->arguments[1]->op != OP_NUMBER;
    case OP_POWER: return !term_is_number(term->arguments[1], 2);
    case OP_ELEMENTARY:
        return term->index == ELEMENTARY_SQRT || term->index == ELEMENTARY_ASIN || term->index == ELEMENTARY_ACOS ||
               term->index == ELEMENTARY_LOG || term->index == ELEMENTARY_LOG10;
    default: return term->op == OP_SELECT || term->op == OP_CALL;
    }
}

/* Recursion is as deep as the modeller's own expression, because algorithms ask about each value that they assign. */
TermFacts *facts_of(Lowering *lowering, const Term *term) {
    Lowerer *lowerer = lowering->lowerer;
    while (lowerer->facts.count < lowering->symbolic->term_count) PUSH(lowerer->arena, lowerer->facts, (TermFacts){0});
    if (lowerer->facts.items[term->id].stamp == lowerer->stamp) return &lowerer->facts.items[term->id];
    TermFacts facts = {lowerer->stamp, 1, VARIABILITY_CONSTANT, has_limited_domain(term), term->op == OP_CALL};
    if (term->op == OP_SLOT) facts.variability = (uint8_t)place_of(lowering, term)->variability;
    FOR_EACH (i, term->count) {
        TermFacts below = *facts_of(lowering, term->arguments[i]);
        facts.size = facts.size + below.size < UINT16_MAX ? (uint16_t)(facts.size + below.size) : UINT16_MAX;
        if (below.variability > facts.variability) facts.variability = below.variability;
        facts.may_fail |= below.may_fail;
        facts.has_call |= below.has_call;
    }
    lowerer->facts.items[term->id] = facts;
    return &lowerer->facts.items[term->id];
}

double operand_value(const Lowerer *lowerer, Operand operand) {
    if (operand >= 0) return lowerer->dae->variables.items[operand].value;
    int32_t counter = ~operand - lowerer->flat->numbers.count;
    return counter < 0 ? lowerer->flat->numbers.items[~operand] : lowerer->counters[counter];
}

const Term *settle(Lowering *lowering, const Term *term) {
    if (term->op == OP_NUMBER) return term;
    TermFacts facts = *facts_of(lowering, term);
    if (facts.variability != VARIABILITY_CONSTANT || facts.has_call) return term;
    const Term *settled = map_get(&lowering->settled, term);
    if (settled) return settled;
    Derived question = shape_of(lowering->symbolic, term);
    double *values = NEW_ARRAY(lowering->arena, double, question.shape->slot_count);
    FOR_EACH (i, question.shape->slot_count)
        values[i] =
            operand_value(lowering->lowerer, lowering->use->row[lowering->places.items[question.sources[i]].source]);
    double answer = term_evaluate(lowering->symbolic, question.shape->term, values);
    PUSH(lowering->arena, lowering->questions, ((Question){term, answer}));
    settled = isnan(answer) ? term : number_term(lowering, answer);
    map_put(lowering->arena, &lowering->settled, term, settled);
    return settled;
}

void add_action(Lowering *lowering, Operator op, int32_t count, const Term *const *arguments, Span span) {
    if (term_is_number(arguments[0], op == OP_ASSERT)) return;
    Line line = {term_make(lowering->symbolic, op, 0, count, arguments), span, EQUATION_ACTION, lowering->is_initial};
    PUSH(lowering->arena, lowering->actions, line);
}

Terms get_stuck(Lowering *lowering, Span span, const char *obstacle) {
    lowering->obstacle = obstacle;
    lowering->obstacle_span = span;
    return NO_TERMS;
}

bool fail_at(Lowering *lowering, Span span, const char *code, const char *format, ...) {
    Text message = {.arena = lowering->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    report_error(lowering->lowerer->compilation, span, code, "%s", text_string(&message));
    lowering->has_failed = true;
    return false;
}
