/* CSV results. Printing is often the largest cost of a run, so a value is printed once for all its aliases, and not
 * again until it changes. */
#include "runtime/io/escape.h"
#include "runtime/io/number.h"
#include "runtime/program/writer.h"

#include <math.h>
#include <string.h>

enum { CELL_SIZE = 32, BUFFER_SIZE = 1 << 16 };

typedef struct {
    double value;
    int32_t size;
    char text[SIM_NUMBER_SIZE]; /* of the magnitude */
} Printed;

typedef struct {
    int32_t source;
    bool is_negated, is_string;
} Cell;

struct SimCsvWriter {
    FILE *stream;
    SimInstance *s;
    const SimColumns *columns;
    Printed *printed; /* by place */
    Cell *cells;
    char buffer[BUFFER_SIZE + SIM_NUMBER_SIZE];
};

SimCsvWriter *sim_csv_begin(SimPool *pool, FILE *stream, const SimColumns *columns, SimInstance *s) {
    SimCsvWriter *writer = SIM_POOL_NEW(pool, SimCsvWriter, 1);
    writer->stream = stream;
    writer->s = s;
    writer->columns = columns;
    writer->printed = SIM_POOL_NEW(pool, Printed, columns->place_count);
    writer->cells = SIM_POOL_NEW(pool, Cell, columns->count);
    fputs("time", stream);
    for (int32_t i = 0; i < columns->count; i++) {
        SimVariable variable = columns->items[i];
        writer->cells[i] = (Cell){columns->sources[i], variable.value < 0,
                                  sim_declaration_of(columns->model, variable.element)->type == SIM_STRING};
        SimName name;
        sim_write_element_name(&name, columns->model, variable.element, variable.order);
        putc(',', stream);
        sim_write_csv_text(stream, name.text);
    }
    putc('\n', stream);
    return writer;
}

static char *drain(SimCsvWriter *writer, const char *end) {
    fwrite(writer->buffer, 1, (size_t)(end - writer->buffer), writer->stream);
    return writer->buffer;
}

void sim_csv_write_row(SimCsvWriter *writer, const double *v) {
    const SimColumns *columns = writer->columns;
    for (int32_t i = 0; i < columns->place_count; i++) {
        Printed *printed = &writer->printed[i];
        double value = v[columns->places[i]];
        if (value == printed->value && printed->size) continue;
        printed->value = value;
        printed->size = sim_number_print(printed->text, fabs(value));
    }
    char *end = writer->buffer + sim_number_print(writer->buffer, v[SIM_TIME]);
    for (int32_t i = 0, count = columns->count; i < count; i++) {
        Cell cell = writer->cells[i];
        const Printed *printed = &writer->printed[cell.source];
        if (end >= writer->buffer + BUFFER_SIZE) end = drain(writer, end);
        *end++ = ',';
        if (cell.is_string) {
            end = drain(writer, end);
            sim_write_csv_text(writer->stream, sim_string_text(writer->s, printed->value));
            continue;
        }
        *end = '-';
        end += cell.is_negated ? printed->value > 0 : printed->value < 0;
        memcpy(end, printed->text, CELL_SIZE);
        end += printed->size;
    }
    *end++ = '\n';
    drain(writer, end);
}
