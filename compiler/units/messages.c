/* A finding as a diagnostic: the two parts with their units, where those come from, and how to mend it. */
#include "compiler/units/reading.h"

#include <math.h>

enum { MAX_CITED = 8, MAX_OFFERED = 3 };

typedef struct {
    const Reading *reading;
    Catalog *catalog;
    Compilation *compilation;
    Arena *arena;
    const Finding *finding;
    const Constraint *constraint;
    const Meeting *meeting;
    const char *left_unit, *right_unit; /* NULL where unknowns are left */
    Diagnostic *diagnostic;
    Location location;
    Text citations;
    VECTOR(const void *) cited;
} Message;

static const char *name_of_part(const Message *message, const Term *term) {
    if (term->spelling) return term->spelling;
    if (term->kind == TERM_NUMBER || term->kind == TERM_FREE) return NULL;
    UnitId unit = reading_unit_of(message->reading, term, message->finding->use.row);
    return unit == UNIT_NONE ? NULL : arena_printf(message->arena, "%s", unit_spelling(&message->catalog->units, unit));
}

static const char *subject_of(const Message *message) {
    const Expr *left = message->meeting->left;
    if (!left || left->kind != EXPR_SLOT || type_leaf_count(left->type) <= 0) return message->meeting->subject;
    const FlatModel *model = message->catalog->model;
    Text name = {.arena = message->arena};
    flat_print_declaration_name(&name, model, flat_declaration_of(model, message->finding->use.row[left->as.slot]));
    return text_string(&name);
}

static const char *describe_mismatch(const Message *message) {
    Arena *arena = message->arena;
    const Meeting *meeting = message->meeting;
    const char *left = message->left_unit ? message->left_unit : "its unit";
    const char *right = message->right_unit ? message->right_unit : "another unit";
    switch (meeting->demand) {
    case DEMAND_EQUATION: return "the two sides of this equation have different units";
    case DEMAND_ASSIGNMENT: return "this value does not have the unit of the variable that it is assigned to";
    case DEMAND_BINDING:
        return arena_printf(arena, "%s is in %s, but this value is in %s", subject_of(message), left, right);
    case DEMAND_ATTRIBUTE:
        return arena_printf(arena, "%s is in %s, but its %s is in %s", subject_of(message), left, meeting->subject,
                            right);
    case DEMAND_CONNECTION: return arena_printf(arena, "this connects a variable in %s to one in %s", left, right);
    case DEMAND_ARGUMENT:
        return arena_printf(arena, "the argument %s must be in %s, not %s", meeting->subject, left, right);
    case DEMAND_COMPARISON: return "the two sides of this comparison have different units";
    case DEMAND_SUM: return "the terms of this sum have different units";
    case DEMAND_BRANCHES: return "the branches of this if-expression have different units";
    case DEMAND_OPERANDS: return arena_printf(arena, "the values in %s have different units", meeting->subject);
    case DEMAND_PURE:
    case DEMAND_LOGARITHM:
        return arena_printf(arena, "%s must be a pure number, but is in %s", meeting->subject, right);
    case DEMAND_DURATION: return arena_printf(arena, "%s needs a time in %s, not %s", meeting->subject, left, right);
    }
    UNREACHABLE();
}

static const char *describe(const Message *message) {
    switch (message->finding->fault) {
    case FAULT_CELSIUS: return "a temperature in degC is mixed with an absolute one in K";
    case FAULT_CELSIUS_FACTOR:
        return arena_printf(message->arena, "a temperature in degC is %s", message->meeting->subject);
    case FAULT_HERTZ: return "a frequency in Hz is used as an angular frequency";
    case FAULT_INVERTED_CONVERSION: return "this conversion between units goes the wrong way";
    default: return describe_mismatch(message);
    }
}

static const char *code_of(Fault fault) {
    static const char *const codes[] = {[FAULT_DIMENSION] = "unit-mismatch",        [FAULT_SCALE] = "unit-scale",
                                        [FAULT_INVERTED_CONVERSION] = "unit-scale", [FAULT_CELSIUS] = "unit-celsius",
                                        [FAULT_CELSIUS_FACTOR] = "unit-celsius",    [FAULT_HERTZ] = "unit-frequency"};
    return codes[fault];
}

static void show_part(Message *message, const Expr *part, const char *unit) {
    if (!part || !part->span.begin || !unit) return;
    Location location = source_locate(message->compilation, part->span);
    if (location.source == message->location.source && location.line == message->location.line)
        diagnostic_add_label(message->compilation, message->diagnostic, part->span, unit);
    else
        diagnostic_add_note(message->compilation, message->diagnostic, part->span, "this part is in %s", unit);
}

/* ---- Where the units come from. ---- */

static void cite(Message *message, const void *identity, const char *name, const char *unit, Span declared) {
    FOR_EACH (i, message->cited.count)
        if (message->cited.items[i] == identity) return;
    if (!unit || message->cited.count == MAX_CITED) return;
    text_printf(&message->citations, "%s%s is %s", message->cited.count ? ", " : "", name, unit);
    PUSH(message->arena, message->cited, identity);
    Location location = source_locate(message->compilation, declared);
    if (!location.source)
        text_append(&message->citations, " (inferred)");
    else if (location.source == message->location.source)
        text_printf(&message->citations, " (line %d)", location.line);
    else
        text_printf(&message->citations, " (%s:%d)", location.source->path, location.line);
}

static void cite_variable(Message *message, int32_t variable) {
    const Catalog *catalog = message->catalog;
    const Reading *reading = message->reading;
    const Declaration *declaration = flat_declaration_of(catalog->model, variable);
    const Term *term = catalog->classes.items[catalog->class_of[variable]].term;
    Text name = {.arena = message->arena};
    if (term) {
        flat_print_declaration_name(&name, catalog->model, declaration);
        cite(message, declaration, text_string(&name), term->spelling, declaration->span);
    } else if (reading->inferred && reading->inferred[reading_unknown(reading, variable)] != UNIT_NONE) {
        flat_print_variable(&name, catalog->model, variable);
        cite(message, &catalog->model->variables.items[variable], text_string(&name),
             unit_spelling(&message->catalog->units, reading->inferred[reading_unknown(reading, variable)]), (Span){0});
    }
}

static void cite_local(Message *message, const Local *local, const char *name) {
    if (local->units) cite(message, local, name, local->units->unit, local->span);
}

static void cite_expr(Message *message, const Expr *expr) {
    if (!expr) return;
    const Operand *row = message->finding->use.row;
    if (expr->kind == EXPR_SLOT)
        FOR_EACH (i, type_leaf_count(expr->type))
            if (row[expr->as.slot + i] >= 0 && i < MAX_CITED) cite_variable(message, row[expr->as.slot + i]);
    if (expr->kind == EXPR_LOCAL) cite_local(message, expr->as.local, expr->as.local->name);
    if (expr->kind == EXPR_CALL && expr->as.call.function->outputs.count > 0)
        cite_local(message, expr->as.call.function->outputs.items[0], expr->as.call.function->name);
    if (expr->kind == EXPR_LITERAL && expr->as.literal.name && expr->as.literal.units)
        cite(message, expr->as.literal.units, expr->as.literal.name, expr->as.literal.units->unit,
             expr->as.literal.units->span);
    for (int32_t i = expr->kind == EXPR_IF; i < expr_child_count(expr); i++) cite_expr(message, expr_child(expr, i));
}

static void note_step(Message *message, const Use *use) {
    const Constraint *constraint = use->constraint;
    const Term *sides[] = {constraint->left, constraint->right};
    Text units = {.arena = message->arena};
    Map named = {0};
    FOR_EACH (side, 2)
        FOR_EACH (i, sides[side]->unknown_count) {
            int32_t variable = use->row[sides[side]->unknowns[i].place];
            if (map_get(&named, &message->catalog->model->variables.items[variable])) continue;
            map_put(message->arena, &named, &message->catalog->model->variables.items[variable], use);
            UnitId unit = message->reading->inferred[reading_unknown(message->reading, variable)];
            text_append(&units, units.bytes.count ? ", " : "");
            flat_print_variable(&units, message->catalog->model, variable);
            if (unit != UNIT_NONE) text_printf(&units, " is %s", unit_spelling(&message->catalog->units, unit));
        }
    diagnostic_add_note(message->compilation, message->diagnostic, constraint->meeting.span, "inferred from this: %s",
                        text_string(&units));
}

/* Each line on the way once, from the finding back to the declarations. */
static void note_reasons(Message *message, Arena *scratch) {
    VECTOR(const Reason *) pending = {0};
    Map seen = {0};
    KeyTable lines = {0};
    if (message->finding->reason) PUSH(scratch, pending, message->finding->reason);
    FOR_EACH (i, pending.count) {
        const Reason *reason = pending.items[i], *parents[] = {reason->first, reason->second};
        FOR_EACH (j, 2) {
            if (!parents[j] || map_get(&seen, parents[j])) continue;
            map_put(scratch, &seen, parents[j], parents[j]);
            PUSH(scratch, pending, parents[j]);
        }
        if (!reason->use) continue;
        Location location = source_locate(message->compilation, reason->use->constraint->meeting.span);
        int32_t known = lines.keys.count;
        if (key_intern(scratch, &lines, &location.line_text, sizeof location.line_text) == known)
            note_step(message, reason->use);
    }
}

/* ---- Hints. ---- */

typedef struct {
    Text names;
    int32_t count;
} Offers;

static void offer(Message *message, Offers *offers, const char *name, const Term *term, UnitId wanted) {
    UnitTable *units = &message->catalog->units;
    if (!term || term->kind != TERM_QUANTITY) return;
    for (int32_t exponent = -1; exponent <= 1 && offers->count < MAX_OFFERED; exponent += 2) {
        UnitId rest = unit_product(units, wanted, term->unit, exponent);
        if (rest == UNIT_NONE || !unit_is_one(units, rest)) continue;
        text_printf(&offers->names, "%s%s%s",
                    offers->count++ ? ", " : "; in scope with that unit: ", exponent > 0 ? "1/" : "", name);
    }
}

static const char *names_in_scope(Message *message, UnitId wanted) {
    Catalog *catalog = message->catalog;
    Offers offers = {.names.arena = message->arena};
    const Function *function = message->constraint->function;
    FOR_EACH (i, function ? function->inputs.count + function->variables.count : 0) {
        const Local *local = i < function->inputs.count ? function->inputs.items[i]
                                                        : function->variables.items[i - function->inputs.count];
        offer(message, &offers, local->name, catalog_term(catalog, local->units, 0, NAN), wanted);
    }
    FOR_EACH (i, function ? 0 : catalog->model->declarations.count) {
        const Declaration *declaration = catalog->model->declarations.items[i];
        if (declaration->scope != message->finding->use.scope || type_element_count(declaration->type) == 0) continue;
        offer(message, &offers, declaration->name,
              catalog->classes.items[catalog->class_of[declaration->first_variable]].term, wanted);
    }
    return text_string(&offers.names);
}

static const char *part_word(const Meeting *meeting) {
    if (meeting->demand == DEMAND_EQUATION || meeting->demand == DEMAND_COMPARISON) return "the right side";
    if (meeting->demand == DEMAND_CONNECTION) return "the second variable";
    bool is_pair = meeting->demand >= DEMAND_SUM && meeting->demand <= DEMAND_OPERANDS;
    return !is_pair ? "the value" : meeting->blames_left ? "the first part" : "the second part";
}

/* The exponent, 1 or -1, with which the suspect literal stands in its term. */
static double suspect_exponent(const Term *term) {
    FOR_EACH (i, term->literal_count)
        if (fabs(fabs(term->literals[i] * term->suspect) - 1) < 1e-12) return -1;
    return 1;
}

/* What the part that is blamed would have to be multiplied by. */
static UnitId lacking_factor(const Message *message) {
    return unit_product(&message->catalog->units, UNIT_ONE, message->finding->ratio,
                        message->meeting->blames_left ? -1 : 1);
}

static const char *hint_for_dimension(Message *message) {
    UnitTable *units = &message->catalog->units;
    const Constraint *constraint = message->constraint;
    UnitId ratio = message->finding->ratio, lacking = lacking_factor(message);
    if (message->meeting->demand == DEMAND_LOGARITHM) return "divide it by a reference value of that unit";
    if (message->meeting->demand == DEMAND_CONNECTION || lacking == UNIT_NONE) return NULL;
    const Term *soft = term_is_soft(constraint->right) ? constraint->right : constraint->left;
    if (!term_is_soft(soft) && message->meeting->demand == DEMAND_PURE && message->right_unit)
        return arena_printf(message->arena, "divide it by something of unit %s%s", message->right_unit,
                            names_in_scope(message, unit_product(units, UNIT_ONE, ratio, -1)));
    if (!term_is_soft(soft))
        return arena_printf(message->arena, "%s lacks a factor of unit %s%s", part_word(message->meeting),
                            unit_spelling(units, lacking), names_in_scope(message, lacking));
    UnitId hidden = unit_product(units, UNIT_ONE, ratio, (soft == constraint->right ? 1 : -1) * suspect_exponent(soft));
    if (hidden == UNIT_NONE) return NULL;
    const char *name = unit_spelling(units, hidden);
    return arena_printf(message->arena,
                        "%.10g would need the unit %s; declare it as parameter Real k(unit = \"%s\") = %.10g;",
                        soft->suspect, name, name, soft->suspect);
}

static const char *hint_for_scale(const Message *message) {
    double scale = message->catalog->units.units.items[message->finding->ratio].unit.scale;
    if (message->meeting->blames_left) scale = 1 / scale;
    const char *ending = message->finding->fault == FAULT_INVERTED_CONVERSION ? " instead" : "";
    bool divides = scale > 1 && fabs(scale - round(scale)) < 1e-9 * scale;
    return arena_printf(message->arena, "%s %s by %.6g%s", divides ? "divide" : "multiply", part_word(message->meeting),
                        divides ? scale : 1 / scale, ending);
}

static const char *hint_for(Message *message) {
    switch (message->finding->fault) {
    case FAULT_NONE: return NULL;
    case FAULT_DIMENSION: return hint_for_dimension(message);
    case FAULT_SCALE:
    case FAULT_INVERTED_CONVERSION: return hint_for_scale(message);
    case FAULT_CELSIUS:
    case FAULT_CELSIUS_FACTOR: return "add 273.15 to the temperature in degC to get K";
    case FAULT_HERTZ: return "multiply the frequency by 2*pi";
    }
    UNREACHABLE();
}

void reading_report(const Reading *reading, const Finding *finding) {
    Compilation *compilation = reading->catalog->compilation;
    const Constraint *constraint = finding->use.constraint;
    const Meeting *meeting = &constraint->meeting;
    Span span = finding_span(reading, finding);
    Message message = {reading,
                       reading->catalog,
                       compilation,
                       compilation->arena,
                       finding,
                       constraint,
                       meeting,
                       .location = source_locate(compilation, span),
                       .citations.arena = compilation->arena};
    message.left_unit = name_of_part(&message, constraint->left);
    message.right_unit = name_of_part(&message, constraint->right);
    const char *text = describe(&message);
    if (constraint->call)
        text = arena_printf(message.arena, "with these arguments, in %s, %s", constraint->function->name, text);
    message.diagnostic = catalog_report(reading->catalog, finding->severity, span, code_of(finding->fault), text);
    if (meeting->right || constraint->left == constraint->right || constraint->call) {
        if (meeting->right || finding->fault != FAULT_CELSIUS) show_part(&message, meeting->left, message.left_unit);
        show_part(&message, meeting->right, message.right_unit);
    } else if (message.left_unit && message.right_unit) {
        diagnostic_add_detail(compilation, message.diagnostic, "one element is in %s and another in %s",
                              message.left_unit, message.right_unit);
    }
    cite_expr(&message, constraint->call ? constraint->call : meeting->left);
    cite_expr(&message, constraint->call ? NULL : meeting->right);
    if (message.cited.count > 0)
        diagnostic_add_detail(compilation, message.diagnostic, "%s", text_string(&message.citations));
    const char *hint = constraint->call ? NULL : hint_for(&message);
    if (hint) diagnostic_add_detail(compilation, message.diagnostic, "hint: %s", hint);
    note_reasons(&message, reading->arena);
}
