/* Sorting the variables into classes by their declarations. */
#include "compiler/units/catalog.h"

#include "compiler/flat/evaluate.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_CONSTANT_DEPTH = 16, MAX_CONSTANT_READS = 256 }; /* past these a constant's value counts as not known */

static const double LEAST_ABSOLUTE_TEMPERATURE = 200; /* in K; differences are rarely as large */

typedef struct Spelling {
    int32_t number;
    const char *text;
    UnitId unit; /* UNIT_NONE if it is misspelled */
    const char *mended;
    Lone lone;
} Spelling;

bool catalog_is_library(Catalog *catalog, Span span) {
    const Source *source = catalog->recent_source;
    if (!source || span.begin - source->base > source->size)
        catalog->recent_source = source = source_of(catalog->compilation, span);
    return !source || source->is_library;
}

Diagnostic *catalog_report(const Catalog *catalog, Severity severity, Span span, const char *code,
                           const char *message) {
    UnitsMode mode = catalog->options.mode;
    if (mode == UNITS_OFF) return NEW(catalog->arena, Diagnostic);
    bool stops = mode == UNITS_STRICT || (mode == UNITS_ERROR && severity == SEVERITY_ERROR);
    return (stops ? report_error : report_warning)(catalog->compilation, span, code, "%s", message);
}

static void note_time_units(Catalog *catalog, const char *text) {
    static const char *const names[] = {"min", "h", "d", "week", "month", "quarter", "year"};
    for (size_t size; *text; text += size ? size : 1) {
        for (size = 0; isalpha((unsigned char)text[size]);) size++;
        SimUnit word, candidate;
        if (size == 0 || !sim_unit_parse_freely(arena_string(catalog->arena, text, size), &word)) continue;
        if (word.exponents[SIM_SECOND] != 1 || word.scale <= 1) continue;
        FOR_EACH (i, COUNT_OF(names)) {
            bool is_new = sim_unit_parse_freely(names[i], &candidate) && sim_unit_agree(&word, &candidate);
            FOR_EACH (j, catalog->time_units.count) is_new &= catalog->time_units.items[j] != names[i];
            if (is_new) PUSH(catalog->arena, catalog->time_units, names[i]);
        }
    }
}

static Lone lone_of(const char *text, const SimUnit *unit) {
    const SimUnit kelvin = {.scale = 1, .exponents[SIM_KELVIN] = 1}, rate = {.scale = 1, .exponents[SIM_SECOND] = -1};
    if (sim_unit_agree(unit, &kelvin)) return unit->offset != 0 ? LONE_CELSIUS : LONE_KELVIN;
    if (!sim_unit_same_dimension(unit, &rate)) return LONE_OTHER;
    return strstr(text, "Hz") ? LONE_HERTZ : unit->angle == 1 && unit->scale == 1 ? LONE_ANGULAR_SPEED : LONE_OTHER;
}

static Spelling *read_spelling(Catalog *catalog, const char *text) {
    Spelling *spelling = NEW(catalog->arena, Spelling);
    *spelling = (Spelling){.number = catalog->spellings.count, .text = text, .unit = UNIT_NONE};
    SimUnit unit;
    SimUnitText mended;
    if (sim_unit_parse(text, &unit, &mended)) {
        spelling->unit = unit_intern(&catalog->units, &unit);
        spelling->lone = lone_of(text, &unit);
    }
    spelling->mended = arena_printf(catalog->arena, "%s", mended.text);
    return spelling;
}

/* Products are named as the user spells their unit elsewhere, unless that spelling says more than the unit does. */
static void adopt_spelling(Catalog *catalog, const Spelling *spelling) {
    KnownUnit *known = &catalog->units.units.items[spelling->unit];
    if (known->name || spelling->unit == UNIT_ONE || spelling->lone != LONE_OTHER) return;
    if (!strstr(spelling->text, "rad") && !strstr(spelling->text, "degF")) known->name = spelling->text;
}

static Spelling *spelling_of(Catalog *catalog, const char *text, Span span) {
    Spelling *spelling = map_get(&catalog->spelling_at, text);
    if (!spelling) {
        int32_t number = key_intern(catalog->arena, &catalog->spelling_keys, text, strlen(text));
        if (number == catalog->spellings.count) {
            spelling = read_spelling(catalog, text);
            PUSH(catalog->arena, catalog->spellings, spelling);
        }
        spelling = catalog->spellings.items[number];
        map_put(catalog->arena, &catalog->spelling_at, text, spelling);
    }
    if (spelling->unit != UNIT_NONE || (catalog_is_library(catalog, span) && !catalog->options.checks_libraries))
        return spelling;
    const char *message = arena_printf(catalog->arena, "\"%s\" is not a unit, so it is not checked", text);
    Diagnostic *diagnostic = catalog_report(catalog, SEVERITY_WARNING, span, "unit-spelling", message);
    if (spelling->mended[0])
        diagnostic_add_detail(catalog->compilation, diagnostic, "hint: write \"%s\"", spelling->mended);
    return spelling;
}

static void check_display_unit(Catalog *catalog, const UnitAttributes *units, const Spelling *own, Span span) {
    if (!units->display_unit || (catalog_is_library(catalog, span) && !catalog->options.checks_libraries)) return;
    UnitId display = spelling_of(catalog, units->display_unit, units->span)->unit;
    UnitId ratio = unit_product(&catalog->units, display, own->unit, -1);
    if (ratio == UNIT_NONE || !unit_has_dimension(&catalog->units, ratio)) return;
    catalog_report(
        catalog, SEVERITY_WARNING, span, "unit-display",
        arena_printf(catalog->arena, "a value in %s cannot be displayed in %s", own->text, units->display_unit));
}

static int32_t add_class(Catalog *catalog, const Term *term) {
    PUSH(catalog->arena, catalog->classes, (UnitClass){.term = term});
    return catalog->classes.count - 1;
}

typedef enum { KEY_DECLARED, KEY_CONSTANT, KEY_UNKNOWN } KeyKind;

/* The class with this key, which equals `classes.count` if the caller has yet to add it. */
static int32_t find_class(Catalog *catalog, KeyKind kind, int32_t first, int32_t second, double value) {
    double key[] = {kind, first, second, isnan(value) ? INFINITY : value};
    return CLASS_OF_UNCHECKED + 1 + key_intern(catalog->arena, &catalog->class_keys, key, sizeof key);
}

typedef struct {
    bool is_absolute, is_relative;
    int32_t offset; /* the sign of its value, if that is 273.15 */
    double value;   /* of a constant */
} Traits;

static int32_t declared_class(Catalog *catalog, const Spelling *spelling, Traits traits, Span span) {
    if (spelling->unit == UNIT_NONE) return CLASS_OF_UNCHECKED;
    bool is_temperature = spelling->lone == LONE_CELSIUS || spelling->lone == LONE_KELVIN;
    int32_t flags = is_temperature ? traits.is_absolute + 2 * traits.is_relative + 4 * traits.offset : 0;
    /* Only an exponent needs the value, and a constant of value zero keeps its unit. */
    double value = spelling->unit == UNIT_ONE && traits.value != 0 ? traits.value : NAN;
    int32_t number = find_class(catalog, KEY_DECLARED, spelling->number, flags, value);
    if (number < catalog->classes.count) return number;
    if (!catalog_is_library(catalog, span)) adopt_spelling(catalog, spelling);
    note_time_units(catalog, spelling->text);
    Term *term = NEW(catalog->arena, Term);
    *term = (Term){.kind = TERM_QUANTITY,
                   .unit = spelling->unit,
                   .value = value,
                   .spelling = spelling->text,
                   .lone = is_temperature && traits.is_relative ? LONE_OTHER : spelling->lone,
                   .is_grounded = true};
    term->has_hertz = term->lone == LONE_HERTZ;
    term->has_celsius = term->lone == LONE_CELSIUS;
    term->tally =
        (Tally){term->has_celsius, term->lone == LONE_KELVIN && traits.is_absolute, is_temperature ? traits.offset : 0};
    return add_class(catalog, term);
}

static const char *unit_text(const UnitAttributes *units, int32_t element) {
    const char *text = units->element_units ? units->element_units[element] : units->unit;
    return text && *text ? text : NULL;
}

const Term *catalog_term(Catalog *catalog, const UnitAttributes *units, int32_t element, double value) {
    if (!units) return NULL;
    if (units->is_unchecked) return term_derived(catalog->arena, &FREE_TERM);
    const char *text = unit_text(units, element);
    if (!text) return NULL;
    Traits traits = {units->is_absolute, units->is_relative, celsius_offset_sign(value), value};
    int32_t number = declared_class(catalog, spelling_of(catalog, text, units->span), traits, units->span);
    return catalog->classes.items[number].term;
}

/* ---- The values of constants. ---- */

typedef struct {
    const FlatModel *model;
    const Operand *row;
    int32_t depth, reads;
    Leaf leaf;
} ConstantReader;

static double value_of_variable(Evaluator *evaluator, int32_t variable) {
    ConstantReader *reader = evaluator->context;
    const Variable *own = &reader->model->variables.items[variable];
    const Declaration *declaration = flat_declaration_of(reader->model, variable);
    const Expr *binding = declaration->binding.expr;
    if (own->is_folded) return own->value.number;
    if (!binding || !type_is_number(binding->type) || reader->depth == MAX_CONSTANT_DEPTH) return NAN;
    const Operand *row = reader->row;
    reader->row = reader->model->operands.items + declaration->binding.row;
    reader->depth++;
    double value;
    bool is_known = flat_evaluate_number(evaluator, binding, &value);
    reader->depth--;
    reader->row = row;
    return is_known ? value : NAN;
}

static Value read_constant(Evaluator *evaluator, const Expr *expr) {
    ConstantReader *reader = evaluator->context;
    if (expr->kind != EXPR_SLOT || !type_is_number(expr->type) || ++reader->reads > MAX_CONSTANT_READS)
        return (Value){0};
    Operand operand = reader->row[expr->as.slot];
    double value = operand < 0 ? reader->model->numbers.items[~operand] : value_of_variable(evaluator, operand);
    reader->leaf.number = value;
    return isnan(value) ? (Value){0} : (Value){expr->type, &reader->leaf};
}

static double value_of_declaration(Catalog *catalog, const Declaration *declaration) {
    if (declaration->type->rank > 0) return NAN;
    ConstantReader reader = {.model = catalog->model};
    Evaluator evaluator = {.compilation = catalog->compilation,
                           .arena = catalog->arena,
                           .read = read_constant,
                           .context = &reader,
                           .is_quiet = true};
    return value_of_variable(&evaluator, declaration->first_variable);
}

/* The number written in a formula, or its first if it is an array; else NAN. */
static double literal_of(const FlatModel *model, Formula formula) {
    const Expr *expr = formula.expr;
    double sign = 1;
    while (expr && ((expr->kind == EXPR_ARRAY && expr->as.items.count > 0) || expr->kind == EXPR_NEGATE ||
                    (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_FILL))) {
        if (expr->kind == EXPR_NEGATE) sign = -sign;
        expr = expr_child(expr, 0);
    }
    if (!expr || type_leaf_count(expr->type) <= 0) return NAN;
    if (expr->kind == EXPR_LITERAL) return sign * expr->as.literal.leaves[0].number;
    Operand operand = expr->kind == EXPR_SLOT ? model->operands.items[formula.row + expr->as.slot] : 0;
    return operand < 0 ? sign * model->numbers.items[~operand] : NAN;
}

/* Also through a parameter, as in T(start = T0). */
static bool is_hot(const FlatModel *model, Formula formula) {
    if (literal_of(model, formula) >= LEAST_ABSOLUTE_TEMPERATURE) return true;
    if (!formula.expr || formula.expr->kind != EXPR_SLOT || formula.expr->type->rank > 0) return false;
    Operand operand = model->operands.items[formula.row + formula.expr->as.slot];
    return operand >= 0 &&
           literal_of(model, flat_declaration_of(model, operand)->binding) >= LEAST_ABSOLUTE_TEMPERATURE;
}

static Traits traits_of(Catalog *catalog, const Declaration *declaration, const Spelling *spelling) {
    const FlatModel *model = catalog->model;
    Traits traits = {declaration->units->is_absolute, declaration->units->is_relative, 0, NAN};
    if (declaration->variability == VARIABILITY_CONSTANT) traits.value = value_of_declaration(catalog, declaration);
    if (spelling->lone != LONE_KELVIN && spelling->lone != LONE_CELSIUS) return traits;
    traits.offset = celsius_offset_sign(isnan(traits.value) ? literal_of(model, declaration->binding) : traits.value);
    traits.is_absolute |=
        is_hot(model, declaration->binding) || is_hot(model, declaration->attributes[ATTRIBUTE_START]);
    return traits;
}

static int32_t class_of_element(Catalog *catalog, const Declaration *declaration, int32_t element) {
    const UnitAttributes *units = declaration->units;
    TypeKind kind = declaration->type->kind;
    if (kind != TYPE_REAL && kind != TYPE_INTEGER) return CLASS_OF_NUMBERS;
    if (units && units->is_unchecked) return CLASS_OF_UNCHECKED;
    const char *text = units ? unit_text(units, element) : NULL;
    if (text) {
        const Spelling *spelling = spelling_of(catalog, text, units->span);
        check_display_unit(catalog, units, spelling, declaration->span);
        return declared_class(catalog, spelling, traits_of(catalog, declaration, spelling), units->span);
    }
    if (kind == TYPE_INTEGER && declaration->variability > VARIABILITY_PARAMETER) return CLASS_OF_NUMBERS;
    if (kind == TYPE_INTEGER || declaration->variability == VARIABILITY_CONSTANT) {
        double value = value_of_declaration(catalog, declaration);
        /* A parameter that is zero today still has its unit checked. */
        if (value == 0 && declaration->variability == VARIABILITY_PARAMETER) value = NAN;
        int32_t number = find_class(catalog, KEY_CONSTANT, kind, 0, value);
        if (number < catalog->classes.count) return number;
        return add_class(catalog, term_constant(catalog->arena, value, kind == TYPE_INTEGER));
    }
    /* Two levels tell the pins of a resistor from each other and from those of a capacitor. */
    const Scope *scope = &catalog->model->scopes.items[declaration->scope];
    uint32_t outer = declaration->scope > 0 ? catalog->model->scopes.items[scope->parent].span.begin : 0;
    int32_t offset = celsius_offset_sign(literal_of(catalog->model, declaration->binding));
    int32_t number = find_class(catalog, KEY_UNKNOWN, (int32_t)declaration->span.begin, (int32_t)scope->span.begin,
                                outer + offset / 4.0);
    if (number == catalog->classes.count)
        PUSH(catalog->arena, catalog->classes, (UnitClass){NULL, declaration->first_variable + element, offset});
    return number;
}

Catalog *catalog_create(Compilation *compilation, Arena *arena, const FlatModel *model, UnitsOptions options) {
    Catalog *catalog = NEW(arena, Catalog);
    *catalog = (Catalog){.compilation = compilation, .arena = arena, .model = model, .options = options};
    unit_table_start(&catalog->units, arena);
    add_class(catalog, &PLAIN_TERM);
    add_class(catalog, term_derived(arena, &FREE_TERM));
    catalog->class_of = NEW_ARRAY(arena, int32_t, model->variables.count);
    FOR_EACH (i, model->declarations.count) {
        const Declaration *declaration = model->declarations.items[i];
        bool is_mixed = declaration->units && declaration->units->element_units;
        int32_t count = type_element_count(declaration->type), number = CLASS_OF_NUMBERS;
        FOR_EACH (element, count) {
            if (element == 0 || is_mixed) number = class_of_element(catalog, declaration, element);
            catalog->class_of[declaration->first_variable + element] = number;
        }
    }
    return catalog;
}

typedef struct {
    Catalog *catalog;
    const Operand *row;
} SignSearch;

static bool note_sign_tests(void *context, const Expr *expr) {
    const SignSearch *search = context;
    FOR_EACH (side, expr->kind == EXPR_BINARY && binary_is_relation(expr->as.binary.op) ? 2 : 0) {
        const Expr *tested = expr_child(expr, side), *other = expr_child(expr, 1 - side);
        if (tested->kind != EXPR_SLOT || other->kind != EXPR_LITERAL || !type_is_number(other->type) ||
            other->as.literal.leaves[0].number != 0)
            continue;
        Operand operand = search->row[tested->as.slot];
        if (operand >= 0) search->catalog->sign_is_tested[search->catalog->class_of[operand]] = true;
    }
    FOR_EACH (i, expr_child_count(expr))
        if (expr_child(expr, i)) note_sign_tests(context, expr_child(expr, i));
    return true;
}

bool catalog_sign_is_tested(Catalog *catalog, int32_t variable) {
    const FlatModel *model = catalog->model;
    if (catalog->classes.items[catalog->class_of[variable]].term) return false;
    if (!catalog->sign_is_tested) {
        catalog->sign_is_tested = NEW_ARRAY(catalog->arena, bool, catalog->classes.count);
        int32_t *recent_scope = arena_integers(catalog->arena, model->templates.count, -1);
        FOR_EACH (i, model->equations.count) {
            const Equation *equation = &model->equations.items[i];
            if (recent_scope[equation->form->index] == equation->scope) continue;
            recent_scope[equation->form->index] = equation->scope;
            statements_visit(equation->form->body, note_sign_tests,
                             &(SignSearch){catalog, model->operands.items + equation->row});
        }
    }
    return catalog->sign_is_tested[catalog->class_of[variable]];
}
