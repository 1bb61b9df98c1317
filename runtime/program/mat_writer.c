/* Results in the "binTrans" layout. Aliases share their numbers, and parameters are stored once. The format has no
 * place for String variables. */
#include "runtime/io/mat.h"
#include "runtime/program/writer.h"

#include <string.h>

struct SimMatWriter {
    FILE *stream;
    SimInstance *s;
    const SimModel *model;
    SimVariable *variables; /* time first */
    SimMatLocation *locations;
    int32_t count;
    int32_t *places[2], place_counts[2]; /* of data_1 and data_2 */
    double *row;
    off_t row_count_offset; /* 0 until data_2 has begun */
    int32_t row_count;
};

static void write_header(FILE *stream, const char *name, int32_t type, int32_t rows, int32_t columns) {
    SimMatHeader header = {type, rows, columns, 0, (int32_t)strlen(name) + 1};
    fwrite(&header, sizeof header, 1, stream);
    fwrite(name, 1, (size_t)header.name_size, stream);
}

static void write_class(FILE *stream) {
    static const char lines[4][12] = {"Atrajectory", "1.1        ", "           ", "binTrans   "};
    write_header(stream, "Aclass", SIM_MAT_TEXT, 4, 11);
    for (int32_t i = 0; i < 4 * 11; i++) putc(lines[i % 4][i / 4], stream);
}

static void name_of(const SimModel *model, SimVariable variable, SimName *text) {
    sim_write_element_name(text, model, variable.element, variable.order);
}

static void description_of(const SimModel *model, SimVariable variable, SimName *text) {
    const char *description =
        variable.element < 0 ? "Time" : sim_text(model, sim_declaration_of(model, variable.element)->description);
    SimName unit = sim_variable_unit(model, variable);
    char *end = text->text + strnlen(description, SIM_NAME_SIZE / 4);
    memcpy(text->text, description, (size_t)(end - text->text));
    *end = '\0';
    bool seems_to_have_unit = end > text->text && end[-1] == ']'; /* so it gets empty brackets */
    if ((*unit.text || seems_to_have_unit) && strlen(unit.text) < SIM_NAME_SIZE / 4)
        stpcpy(stpcpy(stpcpy(end, *description ? " [" : "["), unit.text), "]");
}

static void write_texts(const SimMatWriter *writer, const char *name,
                        void (*text_of)(const SimModel *, SimVariable, SimName *)) {
    SimName text;
    size_t width = 1;
    for (int32_t i = 0; i < writer->count; i++) {
        text_of(writer->model, writer->variables[i], &text);
        if (strlen(text.text) >= width) width = strlen(text.text) + 1;
    }
    write_header(writer->stream, name, SIM_MAT_TEXT, (int32_t)width, writer->count);
    for (int32_t i = 0; i < writer->count; i++) {
        text_of(writer->model, writer->variables[i], &text);
        memset(text.text + strlen(text.text), 0, width - strlen(text.text));
        fwrite(text.text, 1, width, writer->stream);
    }
}

static void locate_variables(SimPool *pool, SimMatWriter *writer, const SimColumns *columns) {
    int32_t *positions[2];
    for (int32_t matrix = 0; matrix < 2; matrix++) {
        positions[matrix] = SIM_POOL_NEW(pool, int32_t, columns->place_count);
        writer->places[matrix] = SIM_POOL_NEW(pool, int32_t, columns->place_count + 1);
        writer->places[matrix][writer->place_counts[matrix]++] = SIM_TIME;
    }
    writer->variables[0] = sim_variable_at(columns->model, SIM_TIME);
    writer->locations[writer->count++] = (SimMatLocation){0, 1, 0, -1};
    for (int32_t i = 0; i < columns->count; i++) {
        const SimDeclaration *declaration = sim_declaration_of(columns->model, columns->items[i].element);
        if (declaration->type == SIM_STRING) continue;
        int32_t matrix = declaration->variability > SIM_PARAMETER, *position = &positions[matrix][columns->sources[i]];
        if (!*position) {
            writer->places[matrix][writer->place_counts[matrix]++] = columns->places[columns->sources[i]];
            *position = writer->place_counts[matrix];
        }
        writer->variables[writer->count] = columns->items[i];
        writer->locations[writer->count++] =
            (SimMatLocation){matrix + 1, columns->items[i].value < 0 ? -*position : *position, 0, -matrix};
    }
}

SimMatWriter *sim_mat_begin(SimPool *pool, FILE *stream, const SimColumns *columns, SimInstance *s) {
    SimMatWriter *writer = SIM_POOL_NEW(pool, SimMatWriter, 1);
    *writer = (SimMatWriter){.stream = stream,
                             .s = s,
                             .model = columns->model,
                             .variables = SIM_POOL_NEW(pool, SimVariable, columns->count + 1),
                             .locations = SIM_POOL_NEW(pool, SimMatLocation, columns->count + 1),
                             .row = SIM_POOL_NEW(pool, double, columns->place_count + 1)};
    locate_variables(pool, writer, columns);
    write_class(stream);
    write_texts(writer, "name", name_of);
    write_texts(writer, "description", description_of);
    write_header(stream, "dataInfo", SIM_MAT_INTEGER, 4, writer->count);
    fwrite(writer->locations, sizeof *writer->locations, (size_t)writer->count, stream);
    return writer;
}

static void write_values(SimMatWriter *writer, int32_t matrix, double time, const double *v) {
    const int32_t *places = writer->places[matrix], count = writer->place_counts[matrix];
    writer->row[0] = time;
    for (int32_t i = 1; i < count; i++) writer->row[i] = v[places[i]];
    fwrite(writer->row, sizeof(double), (size_t)count, writer->stream);
}

/* Parameters are known only after initialization. */
static void begin_data(SimMatWriter *writer, const double *v) {
    write_header(writer->stream, "data_1", SIM_MAT_DOUBLE, writer->place_counts[0], 2);
    write_values(writer, 0, sim_settings(writer->s)->start, v);
    write_values(writer, 0, sim_settings(writer->s)->stop, v);
    writer->row_count_offset = ftello(writer->stream) + (off_t)offsetof(SimMatHeader, columns);
    write_header(writer->stream, "data_2", SIM_MAT_DOUBLE, writer->place_counts[1], 0);
}

void sim_mat_write_row(SimMatWriter *writer, const double *v) {
    if (!writer->row_count_offset) begin_data(writer, v);
    write_values(writer, 1, v[SIM_TIME], v);
    writer->row_count += writer->row_count < INT32_MAX;
}

void sim_mat_commit(SimMatWriter *writer) {
    if (!writer->row_count_offset) begin_data(writer, sim_values(writer->s));
    if (ferror(writer->stream) || fseeko(writer->stream, writer->row_count_offset, SEEK_SET) != 0) return;
    fwrite(&writer->row_count, sizeof writer->row_count, 1, writer->stream);
    fseeko(writer->stream, 0, SEEK_END);
}
