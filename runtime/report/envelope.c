#include "runtime/report/envelope.h"

#include <math.h>
#include <string.h>

/* A page of a few megabytes opens at once. A wide result keeps a screen's width of rows, as far as memory allows. */
enum { USUAL_VALUES = 1 << 19, MOST_VALUES = 1 << 24, MOST_ROWS = 1 << 17, SCREEN_ROWS = 1024 };

SimEnvelope sim_envelope_create(SimPool *pool, int32_t width) {
    int32_t rows = MOST_ROWS;
    while (rows > 4 && (int64_t)rows * width > (rows > SCREEN_ROWS ? USUAL_VALUES : MOST_VALUES)) rows /= 2;
    return (SimEnvelope){width,
                         rows / 2,
                         SIM_POOL_NEW(pool, double, width),
                         SIM_POOL_NEW(pool, double, width),
                         SIM_POOL_NEW(pool, double, (size_t)rows *(size_t)width),
                         0,
                         2};
}

static double *pair_at(const SimEnvelope *envelope, int64_t index) {
    return envelope->pairs + 2 * index * envelope->width;
}

static void merge(int32_t width, double *pair, const double *row) {
    double *earlier = pair, *later = pair + width;
    later[0] = row[0];
    for (int32_t i = 1; i < width; i++) {
        double low = fmin(earlier[i], later[i]), high = fmax(earlier[i], later[i]);
        if ((row[i] >= low && row[i] <= high) || isnan(row[i])) continue;
        earlier[i] = row[i] > high ? low : high;
        later[i] = row[i];
    }
}

static void halve(SimEnvelope *envelope) {
    int32_t width = envelope->width;
    for (int64_t i = 0; i < envelope->capacity / 2; i++) {
        memmove(pair_at(envelope, i), pair_at(envelope, 2 * i), 2 * sizeof(double) * (size_t)width);
        merge(width, pair_at(envelope, i), pair_at(envelope, 2 * i + 1));
        merge(width, pair_at(envelope, i), pair_at(envelope, 2 * i + 1) + width);
    }
    envelope->rows_per_pair *= 2;
}

double *sim_envelope_add(SimEnvelope *envelope) {
    int64_t inner = envelope->row_count++ - 2; /* the number of the latest row among those between the two ends */
    if (inner < 0) return inner == -2 ? envelope->first : envelope->latest;
    if (inner == envelope->capacity * envelope->rows_per_pair) halve(envelope);
    double *pair = pair_at(envelope, inner / envelope->rows_per_pair);
    int64_t position = inner % envelope->rows_per_pair;
    if (position < 2)
        memcpy(pair + position * envelope->width, envelope->latest, sizeof(double) * (size_t)envelope->width);
    else
        merge(envelope->width, pair, envelope->latest);
    return envelope->latest;
}

void sim_envelope_finish(SimPool *pool, const SimEnvelope *envelope, SimPicture *picture) {
    int64_t ends = envelope->row_count < 2 ? envelope->row_count : 2, inner = envelope->row_count - ends;
    int64_t rest = inner % envelope->rows_per_pair;
    int32_t count = (int32_t)(ends + 2 * (inner / envelope->rows_per_pair) + (rest < 2 ? rest : 2));
    for (int32_t column = 0; column < envelope->width; column++) {
        double *values = SIM_POOL_NEW(pool, double, count + 1);
        for (int64_t row = 1; row + 1 < count; row++)
            values[row] = envelope->pairs[(row - 1) * envelope->width + column];
        if (count > 1) values[count - 1] = envelope->latest[column];
        values[0] = envelope->first[column];
        SIM_APPEND(pool, picture->arrays, picture->array_count, (SimSamples){values, count});
    }
}
