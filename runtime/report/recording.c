/* Choosing what to draw, and keeping it. Unless the user has chosen, a chart shows the outputs and the states. */
#include "runtime/report/recording.h"

#include "runtime/io/excerpt.h"
#include "runtime/report/envelope.h"
#include "runtime/units/unit.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CURVES = 8, DEFAULT_UNITS = 3, FINAL_VALUES = 20 };

struct SimRecording {
    SimPool *pool;
    const SimColumns *columns;
    bool *is_shown;     /* by column */
    int32_t *positions; /* in the envelope, by the position of a place in `columns`; 0 if it is not kept */
    int32_t *places;
    SimEnvelope envelope;
};

static const SimDeclaration *declaration_at(const SimColumns *columns, int32_t column) {
    return sim_declaration_of(columns->model, columns->items[column].element);
}

typedef enum { RANK_OUTPUT, RANK_STATE, RANK_OTHER, RANK_NONE } Rank;

static Rank rank_of(const SimColumns *columns, int32_t column) {
    SimVariable variable = columns->items[column];
    const SimDeclaration *declaration = declaration_at(columns, column);
    if (variable.order > 0 || declaration->type == SIM_STRING) return RANK_NONE;
    if (declaration->flags & SIM_IS_OUTPUT) return RANK_OUTPUT;
    return sim_is_state(columns->model, variable.value) &&
                   columns->model->origins.rows[variable.value].element == variable.element
               ? RANK_STATE
               : RANK_OTHER;
}

static bool take_unit(const char **units, int32_t *count, const char *unit) {
    for (int32_t i = 0; i < *count; i++)
        if (strcmp(units[i], unit) == 0) return true;
    if (*count == DEFAULT_UNITS) return false;
    units[(*count)++] = unit;
    return true;
}

/* Of a long list, such as the cells of a rod, it takes some from all along. */
static void choose_default(const SimColumns *columns, bool *is_shown) {
    const char *units[DEFAULT_UNITS];
    int32_t count = 0, unit_count = 0;
    for (Rank rank = RANK_OUTPUT; rank < RANK_NONE; rank++) {
        if (rank == RANK_OTHER && count > 0 && columns->count > DEFAULT_CURVES / 2) break;
        int64_t total = 0, seen = 0, room = DEFAULT_CURVES - count;
        for (int32_t i = 0; i < columns->count; i++) total += rank_of(columns, i) == rank;
        for (int32_t i = 0; i < columns->count && seen < total; i++) {
            if (rank_of(columns, i) != rank || seen++ * room % total >= room) continue;
            is_shown[i] = take_unit(units, &unit_count, sim_text(columns->model, declaration_at(columns, i)->unit));
            count += is_shown[i];
        }
    }
}

static void choose(const SimColumns *columns, bool *is_shown) {
    if (columns->is_default) {
        choose_default(columns, is_shown);
        return;
    }
    for (int32_t i = 0; i < columns->count && i < SIM_MOST_SHOWN_CURVES; i++) is_shown[i] = true;
    if (columns->count > SIM_MOST_SHOWN_CURVES)
        sim_print_message(SIM_NOTE, "the plot shows the first %d of %d variables", SIM_MOST_SHOWN_CURVES,
                          columns->count);
}

/* The final values of a large model are those of the curves. */
static bool is_listed(const SimRecording *recording, int32_t column) {
    return (recording->is_shown[column] || recording->columns->count <= FINAL_VALUES) &&
           declaration_at(recording->columns, column)->type != SIM_STRING;
}

SimRecording *sim_recording_begin(SimPool *pool, const SimColumns *columns, bool keeps_all) {
    SimRecording *recording = SIM_POOL_NEW(pool, SimRecording, 1);
    *recording = (SimRecording){pool,
                                columns,
                                SIM_POOL_NEW(pool, bool, columns->count),
                                SIM_POOL_NEW(pool, int32_t, columns->place_count),
                                SIM_POOL_NEW(pool, int32_t, columns->place_count + 1),
                                {0}};
    choose(columns, recording->is_shown);
    int32_t width = 0;
    recording->places[width++] = SIM_TIME;
    for (int32_t i = 0; i < columns->count; i++) {
        int32_t source = columns->sources[i];
        if (recording->positions[source] || !(keeps_all || is_listed(recording, i))) continue;
        recording->positions[source] = width;
        recording->places[width++] = columns->places[source];
    }
    recording->envelope = sim_envelope_create(pool, width);
    return recording;
}

void sim_recording_add(SimRecording *recording, const double *v) {
    double *row = sim_envelope_add(&recording->envelope);
    for (int32_t i = 0; i < recording->envelope.width; i++) row[i] = v[recording->places[i]];
}

static SimCurve curve_of(const SimRecording *recording, int32_t column) {
    const SimColumns *columns = recording->columns;
    const SimModel *model = columns->model;
    SimVariable variable = columns->items[column];
    const SimDeclaration *declaration = declaration_at(columns, column);
    SimCurve curve = {
        .name = sim_pool_printf(recording->pool, "%s", sim_element_name(model, variable.element, variable.order).text),
        .description = variable.order ? "" : sim_text(model, declaration->description),
        .unit = sim_pool_printf(recording->pool, "%s", sim_variable_unit(model, variable).text),
        .values = recording->positions[columns->sources[column]],
        .scale = variable.value < 0 ? -1 : 1,
        .is_shown = recording->is_shown[column]};
    const char *display_unit = sim_text(model, declaration->display_unit);
    /* As a display unit of rad/s, 1/min stands for rev/min. */
    if (strcmp(display_unit, "1/min") == 0 && strcmp(curve.unit, "rad/s") == 0) display_unit = "rev/min";
    SimConversion conversion;
    SimUnitText problem;
    if (variable.order == 0 && *curve.unit && *display_unit &&
        sim_unit_conversion(curve.unit, display_unit, declaration->flags & SIM_IS_DIFFERENCE, &conversion, &problem)) {
        curve.unit = display_unit;
        curve.scale *= conversion.multiplier / conversion.divisor;
        curve.offset = conversion.offset;
    }
    return curve;
}

SimPicture sim_recording_picture(const SimRecording *recording) {
    const SimColumns *columns = recording->columns;
    const SimModel *model = columns->model;
    SimPicture picture = {.title = sim_text(model, model->summary.name),
                          .subtitle = sim_text(model, model->summary.description),
                          .time_unit = sim_time_unit(model)};
    sim_envelope_finish(recording->pool, &recording->envelope, &picture);
    for (int32_t i = 0; i < columns->count; i++)
        if (recording->positions[columns->sources[i]] && declaration_at(columns, i)->type != SIM_STRING)
            SIM_APPEND(recording->pool, picture.curves, picture.curve_count, curve_of(recording, i));
    return picture;
}

static void print_value(const SimRecording *recording, FILE *stream, int32_t column, const double *row, int width) {
    const SimModel *model = recording->columns->model;
    SimVariable variable = recording->columns->items[column];
    const SimDeclaration *declaration = declaration_at(recording->columns, column);
    SimCurve curve = curve_of(recording, column);
    SimName unit = sim_variable_unit(model, variable);
    double stored = row[curve.values], value = (variable.value < 0 ? -stored : stored) + 0.0;
    fprintf(stream, "  %-*s = ", width, curve.name);
    if (declaration->type == SIM_BOOLEAN)
        fputs(value ? "true" : "false", stream);
    else if (declaration->type == SIM_ENUMERATION && value >= 1 && value <= declaration->literals.count)
        fputs(sim_text(model, model->labels.rows[declaration->literals.first + (int32_t)value - 1]), stream);
    else
        fprintf(stream, "%.*g%s%s", declaration->type == SIM_REAL ? 6 : 16, value, *unit.text ? " " : "", unit.text);
    if (strcmp(curve.unit, unit.text) != 0)
        fprintf(stream, " (%g %s)", curve.scale * stored + curve.offset, curve.unit);
    putc('\n', stream);
}

void sim_recording_print_final(const SimRecording *recording, FILE *stream) {
    const SimColumns *columns = recording->columns;
    const SimEnvelope *envelope = &recording->envelope;
    if (envelope->row_count == 0) return;
    const double *row = envelope->row_count == 1 ? envelope->first : envelope->latest;
    int width = 0;
    int32_t left_out = 0;
    for (int32_t i = 0; i < columns->count; i++) {
        int size = is_listed(recording, i) ? (int)strlen(curve_of(recording, i).name) : 0;
        width = size > width ? size : width;
        left_out += size == 0;
    }
    fprintf(stream, "At time %g %s:\n", row[0], sim_time_unit(columns->model));
    for (int32_t i = 0; i < columns->count; i++)
        if (is_listed(recording, i)) print_value(recording, stream, i, row, width);
    if (left_out) fprintf(stream, "  and %d more: choose with --vars, or keep all with -o FILE\n", left_out);
}
