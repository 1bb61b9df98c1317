/* A rectangle slides along each reference curve, and no point of the result may lie outside the tube that it sweeps.
 * The curve is connected, so a point is inside if it is within the rectangle's half-height of the range that the curve
 * covers within a half-width of its time. */
#include "compiler/analysis/reference.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define TUBE_TOLERANCE 0.002
#define LEAST_EXTENT 0.001 /* gives a constant zero signal a tube */

typedef struct {
    const SimTableColumn *column;
    SimReference value;
    double half_height;
    double first_miss, worst_excess; /* the latter in half-heights; 0 while the signal agrees */
    double worst_time, worst_value, worst_expected;
} Signal;

struct Comparison {
    Arena *arena;
    const double *times;
    int32_t row_count;
    double half_width, last_time;
    int32_t first, end; /* the reference's rows within a half-width of the latest time */
    VECTOR(Signal) signals;
    VECTOR(const char *) missing;
};

static bool has_only_time(const char *path) {
    char line[16] = "";
    FILE *file = fopen(path, "r");
    if (!file) return false;
    if (fgets(line, sizeof line, file)) line[strcspn(line, "\r\n")] = '\0';
    fclose(file);
    return strcmp(line, "time") == 0 || strcmp(line, "\"time\"") == 0;
}

const char *reference_find(Arena *arena, const char *folder, const char *class_name) {
    const char *last_dot = strrchr(class_name, '.'), *short_name = last_dot ? last_dot + 1 : class_name;
    for (const char *name = class_name;; name = strchr(name, '.') + 1) {
        char *nested = arena_printf(arena, "%s", name);
        for (char *dot = nested; (dot = strchr(dot, '.'));) *dot = '/';
        const char *paths[] = {
            arena_printf(arena, "%s/%s/%s.csv", folder, nested, short_name),
            arena_printf(arena, "%s/%s.csv", folder, nested),
            arena_printf(arena, "%s/%s.csv", folder, name),
            arena_printf(arena, "%s/%s_res.csv", folder, name),
        };
        FOR_EACH (i, COUNT_OF(paths))
            if (access(paths[i], F_OK) == 0) return has_only_time(paths[i]) ? NULL : paths[i];
        if (name == short_name) return NULL;
    }
}

double reference_tolerance(Arena *arena, const char *path) {
    FILE *file = fopen(arena_printf(arena, "%.*s/creation.txt", (int)(strrchr(path, '/') - path), path), "r");
    if (!file) return INFINITY;
    double tolerance = 0;
    char line[256];
    while (tolerance == 0 && fgets(line, sizeof line, file))
        if (strncmp(line, "Tolerance", strlen("Tolerance")) == 0 && strchr(line, '='))
            tolerance = strtod(strchr(line, '=') + 1, NULL);
    fclose(file);
    return tolerance > 0 ? tolerance : INFINITY;
}

static bool is_signal(const SimTableColumn *column) {
    return column->variable.element >= 0 || column->variable.value == SIM_TIME;
}

/* A reference may also hold what data files cannot name: constants of packages, and subscripts that are qualified. */
static bool read_signals(SimPool *pool, const char *path, const SimModel *model, SimTable *table) {
    if (!sim_table_read(pool, path, table) || !sim_table_bind(pool, table, model, false)) return false;
    for (int32_t i = 1; i < table->column_count; i++) {
        SimVariable exact = table->columns[i].variable;
        const char *heading = table->columns[i].heading;
        if (strcmp(sim_element_name(model, exact.element, exact.order).text, heading) != 0 &&
            sim_find_variable(model, heading, &exact))
            table->columns[i].variable = exact;
        if (is_signal(&table->columns[i]) && !sim_table_check_column(table, i, true)) return false;
    }
    return true;
}

/* The reader speaks on standard error, which a case's process has closed off, and its last line is the error. */
const char *reference_read(Arena *arena, SimPool *pool, const char *path, const SimModel *model, SimTable *table) {
    enum { ROOM = 4 * SIM_NAME_SIZE };
    char *said = arena_allocate(arena, ROOM + 1);
    FILE *own = stderr, *memory = fmemopen(said, ROOM, "w");
    if (!memory) longjmp(*pool->out_of_memory, 1);
    stderr = memory;
    bool is_read = read_signals(pool, path, model, table);
    stderr = own;
    fclose(memory);
    if (is_read) return NULL;
    const char *line = "";
    for (const char *next; (next = strsep(&said, "\n")) && *next;) line = next;
    return line;
}

static double half_extent(const double *values, int32_t count, double least) {
    double low = INFINITY, high = -INFINITY;
    FOR_EACH (i, count) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    return TUBE_TOLERANCE * fmax(fmax(high - low, fabs(low)), least);
}

Comparison *comparison_create(Arena *arena, const SimTable *reference) {
    Comparison *comparison = NEW(arena, Comparison);
    *comparison = (Comparison){.arena = arena,
                               .times = reference->columns[0].values,
                               .row_count = reference->row_count,
                               .half_width = half_extent(reference->columns[0].values, reference->row_count, 0),
                               .last_time = -INFINITY};
    for (int32_t i = 1; i < reference->column_count; i++) {
        const SimTableColumn *column = &reference->columns[i];
        if (is_signal(column))
            PUSH(arena, comparison->signals,
                 (Signal){.column = column,
                          .value = column->variable.value,
                          .half_height = half_extent(column->values, reference->row_count, LEAST_EXTENT)});
        else if (*column->heading)
            PUSH(arena, comparison->missing, column->heading);
    }
    return comparison;
}

/* The curve where it enters or leaves the window, between rows `row` - 1 and `row`; NAN beyond its ends. */
static double at_edge(const Comparison *comparison, const double *values, int32_t row, double time) {
    if (row == 0 || row == comparison->row_count) return NAN;
    const double *times = comparison->times;
    return values[row - 1] + (values[row] - values[row - 1]) * (time - times[row - 1]) / (times[row] - times[row - 1]);
}

static void compare_signal(const Comparison *comparison, Signal *signal, double time, double value) {
    const double *values = signal->column->values;
    double entering = at_edge(comparison, values, comparison->first, time - comparison->half_width);
    double leaving = at_edge(comparison, values, comparison->end, time + comparison->half_width);
    double low = fmin(entering, leaving), high = fmax(entering, leaving);
    for (int32_t row = comparison->first; row < comparison->end; row++) {
        low = fmin(low, values[row]);
        high = fmax(high, values[row]);
        if (value >= low - signal->half_height && value <= high + signal->half_height) return;
    }
    double nearest = fmax(low, fmin(high, value));
    double excess = isnan(low) || isnan(value) ? INFINITY : fabs(value - nearest) / signal->half_height;
    if (excess <= fmax(1, signal->worst_excess)) return;
    if (signal->worst_excess == 0) signal->first_miss = time;
    signal->worst_excess = excess;
    signal->worst_time = time;
    signal->worst_value = value;
    signal->worst_expected = isnan(low) ? NAN : nearest;
}

void comparison_add_row(Comparison *comparison, const double *v) {
    double time = comparison->last_time = v[SIM_TIME], half_width = comparison->half_width;
    while (comparison->first < comparison->row_count && comparison->times[comparison->first] < time - half_width)
        comparison->first++;
    while (comparison->end < comparison->row_count && comparison->times[comparison->end] <= time + half_width)
        comparison->end++;
    FOR_EACH (i, comparison->signals.count) {
        Signal *signal = &comparison->signals.items[i];
        compare_signal(comparison, signal, time, sim_read(v, signal->value));
    }
}

Disagreement comparison_finish(const Comparison *comparison) {
    Arena *arena = comparison->arena;
    if (comparison->missing.count > 0)
        return (Disagreement){"missing-signal",
                              arena_printf(arena, "the model lacks %d of the reference's signals, such as %s",
                                           comparison->missing.count, comparison->missing.items[0])};
    const Signal *earliest = NULL;
    int32_t miss_count = 0;
    FOR_EACH (i, comparison->signals.count) {
        const Signal *signal = &comparison->signals.items[i];
        if (signal->worst_excess == 0) continue;
        miss_count++;
        if (!earliest || signal->first_miss < earliest->first_miss) earliest = signal;
    }
    if (earliest && isnan(earliest->worst_expected))
        return (Disagreement){"outside-tube", arena_printf(arena, "the reference has no value of %s at time %g",
                                                           earliest->column->heading, earliest->worst_time)};
    if (earliest)
        return (Disagreement){
            "outside-tube",
            arena_printf(arena, "%d of %d signals differ; first %s from time %g; at %g it is %g, not %g (%.3g tubes)",
                         miss_count, comparison->signals.count, earliest->column->heading, earliest->first_miss,
                         earliest->worst_time, earliest->worst_value, earliest->worst_expected,
                         earliest->worst_excess)};
    double end = comparison->times[comparison->row_count - 1];
    if (comparison->last_time < end - comparison->half_width)
        return (Disagreement){"ends-early", arena_printf(arena, "the run ends at time %g, and the reference at %g",
                                                         comparison->last_time, end)};
    return (Disagreement){0};
}
