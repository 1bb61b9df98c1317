/* Feeding inputs from tables. A piece of the time axis lies between two rows; a repeated time is a jump. */
#include "runtime/program/feed.h"

#include <math.h>

typedef struct {
    const double *values;
    SimReference place, slope; /* the latter is 0 unless the model takes der() of the input */
    bool is_held;              /* a discrete input keeps its value until the next row */
} Signal;

typedef struct {
    const double *times;
    int32_t row_count;
    bool *is_jump;       /* by row */
    int32_t *next_break; /* the first row with a kink or a jump from each one on, or `row_count` */
    Signal *signals;
    int32_t signal_count;
} Source;

struct SimFeed {
    Source *sources;
    int32_t count;
};

/* The number of rows at or before `time`. */
static int32_t rows_until(const Source *source, double time) {
    int32_t low = 0, high = source->row_count;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (source->times[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* On the piece that ends at row `end`. */
static double slope_before(const Source *source, const Signal *signal, int32_t end) {
    if (signal->is_held || end == 0 || end == source->row_count) return 0;
    double span = source->times[end] - source->times[end - 1];
    return span > 0 ? (signal->values[end] - signal->values[end - 1]) / span : 0;
}

static void read_source(const Source *source, double since, double time, double *v) {
    /* Rows without a kink do not end a piece, so the nearest of those inside it gives the most exact value. */
    int32_t first = rows_until(source, since), last = source->next_break[first], end = rows_until(source, time);
    end = end < first ? first : end > last ? last : end;
    int32_t row = end > 0 ? end - 1 : 0;
    for (int32_t i = 0; i < source->signal_count; i++) {
        const Signal *signal = &source->signals[i];
        double slope = slope_before(source, signal, end);
        bool is_at_end = slope != 0 && time == source->times[end];
        v[signal->place] = is_at_end ? signal->values[end] : signal->values[row] + slope * (time - source->times[row]);
        if (signal->slope) v[signal->slope] = slope;
    }
}

static void read_inputs(void *context, double since, double time, double *v) {
    const SimFeed *feed = context;
    for (int32_t i = 0; i < feed->count; i++) read_source(&feed->sources[i], since, time, v);
}

static double next_break(void *context, double time, bool *is_jump) {
    const SimFeed *feed = context;
    double first = INFINITY;
    *is_jump = false;
    for (int32_t i = 0; i < feed->count; i++) {
        const Source *source = &feed->sources[i];
        int32_t row = source->next_break[rows_until(source, time)];
        if (row == source->row_count || source->times[row] > first) continue;
        *is_jump = source->is_jump[row] || (*is_jump && source->times[row] == first);
        first = source->times[row];
    }
    return first;
}

SimInputSource sim_feed_source(SimFeed *feed) {
    return (SimInputSource){feed, read_inputs, next_break};
}

bool sim_feed_has(const SimFeed *feed, SimReference input) {
    for (int32_t i = 0; feed && i < feed->count; i++)
        for (int32_t j = 0; j < feed->sources[i].signal_count; j++)
            if (feed->sources[i].signals[j].place == input) return true;
    return false;
}

/* A kink in an input is a jump in its derivative. */
static void find_breaks(SimPool *pool, Source *source) {
    int32_t count = source->row_count;
    source->is_jump = SIM_POOL_NEW(pool, bool, count);
    source->next_break = SIM_POOL_NEW(pool, int32_t, count + 1);
    source->next_break[count] = count;
    for (int32_t row = count - 1; row >= 0; row--) {
        bool is_jump = row + 1 < count && source->times[row + 1] == source->times[row], is_kink = false;
        for (int32_t i = 0; i < source->signal_count; i++) {
            const Signal *signal = &source->signals[i];
            bool bends = slope_before(source, signal, row) != slope_before(source, signal, row + 1);
            is_kink |= bends;
            is_jump |=
                signal->is_held ? row > 0 && signal->values[row] != signal->values[row - 1] : bends && signal->slope;
        }
        source->is_jump[row] = is_jump;
        source->next_break[row] = is_jump || is_kink ? row : source->next_break[row + 1];
    }
}

static bool check_discrete(const SimTable *table, const SimTableColumn *column, const SimDeclaration *declaration) {
    double least = declaration->type == SIM_INTEGER ? -INFINITY : declaration->type == SIM_ENUMERATION;
    double most = declaration->type == SIM_INTEGER   ? INFINITY
                  : declaration->type == SIM_BOOLEAN ? 1.0
                                                     : declaration->literals.count;
    for (int32_t row = 0; declaration->type != SIM_REAL && row < table->row_count; row++) {
        double value = column->values[row];
        if (value != floor(value) || value < least || value > most || declaration->type == SIM_STRING)
            return sim_table_refuse(table, row, "%g does not fit the type of the input '%s'", value, column->name);
    }
    return true;
}

bool sim_setup_feed(SimSetup *setup, const SimTable *table) {
    const SimModel *model = setup->model;
    Source source = {.times = table->columns[0].values, .row_count = table->row_count};
    for (int32_t i = 1; i < table->column_count; i++) {
        const SimTableColumn *column = &table->columns[i];
        if (column->variable.element < 0 || column->variable.order != 0) continue;
        const SimDeclaration *declaration = sim_declaration_of(model, column->variable.element);
        if (!(declaration->flags & SIM_IS_INPUT)) continue;
        if (!sim_table_check_column(table, i, false) || !check_discrete(table, column, declaration)) return false;
        if (sim_feed_has(setup->feed, column->variable.value))
            return sim_refuse("'%s' feeds the input '%s', which another file does already", table->path, column->name);
        Signal signal = {column->values, column->variable.value, 0, declaration->variability != SIM_CONTINUOUS};
        const SimDerivative *derivative = sim_first_derivative(model, column->variable.element);
        if (derivative && derivative->order == 1) signal.slope = derivative->value;
        SIM_APPEND(setup->pool, source.signals, source.signal_count, signal);
    }
    if (source.signal_count == 0) return true;
    find_breaks(setup->pool, &source);
    if (!setup->feed) setup->feed = SIM_POOL_NEW(setup->pool, SimFeed, 1);
    SIM_APPEND(setup->pool, setup->feed->sources, setup->feed->count, source);
    return true;
}
