/* Unit checking.
 * Input:  the flat model as written.
 * Output: diagnostics, the time unit, and for `show units` the unit of each variable.
 * Method: variables are sorted into classes (catalog.c); each tree is walked once per pattern of classes (collect.c),
 *         which gives constraints; those with unknowns are solved by elimination (infer.c). */
#include "compiler/units/reading.h"

#include <math.h>
#include <string.h>

static Reading *read_once(Reading settings) {
    settings.arena = arena_scratch(settings.catalog->arena);
    Reading *reading = COPY_ARRAY(settings.arena, &settings, 1);
    reading_collect(reading);
    reading_infer(reading);
    return reading;
}

static Reading *read_model(Reading settings, const char *time_name) {
    SimUnit unit = SIM_UNIT_ONE;
    const char *spelling = time_name ? time_name : "s";
    sim_unit_parse_freely(spelling, &unit);
    Term time = {.kind = TERM_TIME,
                 .unit = unit_intern(&settings.catalog->units, &unit),
                 .value = NAN,
                 .spelling = spelling,
                 .lone = LONE_TIME};
    settings.time = COPY_ARRAY(settings.catalog->arena, &time, 1);
    settings.time_name = time_name;
    Reading *reading = read_once(settings);
    if (!reading->is_lumped || !reading->has_open_finding) return reading;
    arena_release(reading->arena);
    settings.is_lumped = false;
    return read_once(settings);
}

static bool is_timeless(void *context, const Expr *expr) {
    if (expr->kind == EXPR_TIME || (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_DER)) return false;
    FOR_EACH (i, expr_child_count(expr))
        if (expr_child(expr, i) && !is_timeless(context, expr_child(expr, i))) return false;
    return true;
}

/* Library equations count in seconds, unless they are exempt from checking. */
static bool library_fixes_time(Catalog *catalog) {
    FOR_EACH (i, catalog->model->templates.count) {
        const Template *form = catalog->model->templates.items[i];
        if (!form->is_unit_unchecked && catalog_is_library(catalog, form->span) &&
            !statements_visit(form->body, is_timeless, NULL))
            return true;
    }
    return false;
}

static bool is_better(const Reading *reading, const Reading *other) {
    if (reading->error_count + other->error_count > 0) return reading->error_count < other->error_count;
    return reading->findings.count < other->findings.count;
}

static const char *stated_time_unit(Catalog *catalog) {
    const FlatModel *model = catalog->model;
    SimUnit unit;
    if (sim_unit_parse_freely(model->time_unit, &unit) &&
        unit_is_time(&catalog->units, unit_intern(&catalog->units, &unit)))
        return unit.scale == 1 ? NULL : model->time_unit;
    report_error(catalog->compilation, model->span, "unit-time",
                 "timeUnit must be a unit of time such as \"h\", not \"%s\"", model->time_unit);
    return NULL;
}

static Reading *choose_reading(Reading settings) {
    Catalog *catalog = settings.catalog;
    if (catalog->model->time_unit) return read_model(settings, stated_time_unit(catalog));
    Reading *best = read_model(settings, NULL);
    if (best->findings.count == 0 || catalog->time_units.count == 0 || library_fixes_time(catalog)) return best;
    FOR_EACH (i, catalog->time_units.count) {
        Reading *other = read_model(settings, catalog->time_units.items[i]);
        bool wins = is_better(other, best);
        arena_release((wins ? best : other)->arena);
        if (wins) best = other;
    }
    if (best->time_name && catalog->options.mode != UNITS_OFF)
        report_note(catalog->compilation, catalog->model->span, "time-unit", "time is read in %s", best->time_name);
    return best;
}

static int compare_findings(const void *first, const void *second, void *reading) {
    uint32_t left = finding_span(reading, first).begin, right = finding_span(reading, second).begin;
    return (left > right) - (left < right);
}

/* `reported` is a reading whose lines are left out, and makes the others warnings. */
static void report_findings(Reading *reading, const Reading *reported) {
    if (reading->catalog->options.mode == UNITS_OFF || reading->findings.count == 0) return;
    Finding *findings = COPY_ARRAY(reading->arena, reading->findings.items, reading->findings.count);
    qsort_r(findings, (size_t)reading->findings.count, sizeof *findings, compare_findings, reading);
    FOR_EACH (i, reading->findings.count) {
        if (reported && reading_has_finding_at(reported, finding_span(reading, &findings[i]))) continue;
        if (reported) findings[i].severity = SEVERITY_WARNING;
        reading_report(reading, &findings[i]);
    }
}

static const Reading *check(Catalog *catalog, bool is_lumped) {
    Reading settings = {.catalog = catalog, .is_lumped = is_lumped};
    Reading *reading = choose_reading(settings);
    report_findings(reading, NULL);
    /* A reading of its own, so that looking into libraries changes no verdict on the user's code. */
    settings.includes_libraries = true;
    if (catalog->options.checks_libraries) report_findings(read_model(settings, reading->time_name), reading);
    return reading;
}

static void print_variable(Text *text, const Reading *reading, int32_t variable, const char *name, int32_t width) {
    Catalog *catalog = reading->catalog;
    const Term *term = catalog->classes.items[catalog->class_of[variable]].term;
    UnitId inferred = !term && reading->inferred ? reading->inferred[variable] : UNIT_NONE;
    const char *unit = inferred != UNIT_NONE    ? unit_spelling(&catalog->units, inferred)
                       : term && term->spelling ? term->spelling
                                                : "-";
    const char *origin = inferred != UNIT_NONE                               ? "inferred"
                         : term && term->spelling                            ? "declared"
                         : catalog->class_of[variable] == CLASS_OF_UNCHECKED ? "not checked"
                         : term                                              ? "a number"
                                                                             : "unknown";
    text_printf(text, "%-*s  %-12s  %s\n", width, name, unit, origin);
}

static bool is_uniform(const Reading *reading, int32_t first, int32_t count) {
    FOR_EACH (i, count)
        if (reading->catalog->class_of[first + i] != reading->catalog->class_of[first] ||
            (reading->inferred && reading->inferred[first + i] != reading->inferred[first]))
            return false;
    return true;
}

/* An array whose elements are alike takes one line. */
static void print_units(Text *text, const Reading *reading) {
    enum { MAX_NAME_COLUMN = 48 };
    const FlatModel *model = reading->catalog->model;
    VECTOR(const char *) names = {0};
    IntVector variables = {0};
    int32_t width = (int32_t)strlen("time");
    FOR_EACH (i, model->declarations.count) {
        const Declaration *declaration = model->declarations.items[i];
        int32_t count = type_element_count(declaration->type), first = declaration->first_variable;
        if (declaration->type->kind != TYPE_REAL || declaration->is_package_constant || count == 0) continue;
        bool is_whole = is_uniform(reading, first, count);
        FOR_EACH (element, is_whole ? 1 : count) {
            Text name = {.arena = reading->arena};
            flat_print_declaration_name(&name, model, declaration);
            if (!is_whole) flat_print_subscripts(&name, declaration->type, element);
            if (name.bytes.count > width && name.bytes.count <= MAX_NAME_COLUMN) width = name.bytes.count;
            PUSH(reading->arena, names, text_string(&name));
            PUSH(reading->arena, variables, first + element);
        }
    }
    text_printf(text, "%-*s  %-12s  %s\n", width, "time", reading->time->spelling,
                model->time_unit     ? "declared"
                : reading->time_name ? "inferred"
                                     : "by default");
    FOR_EACH (i, names.count) print_variable(text, reading, variables.items[i], names.items[i], width);
}

const char *units_print(Text *text, Compilation *compilation, const FlatModel *model, UnitsOptions options) {
    Arena *scratch = arena_scratch(compilation->arena);
    const Reading *reading = check(catalog_create(compilation, scratch, model, options), text == NULL);
    if (text) print_units(text, reading);
    const char *time_name = reading->time_name;
    arena_release(scratch);
    return time_name;
}

const char *units_check(Compilation *compilation, const FlatModel *model, UnitsOptions options) {
    /* Every finding rests on a declared unit. */
    if (!model->has_units && !model->time_unit) return NULL;
    return units_print(NULL, compilation, model, options);
}
