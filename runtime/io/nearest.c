/* Nearest names, by the edit distance with transpositions (Damerau, CACM 7(3), 1964). */
#include "runtime/io/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A letter in the wrong case is nearer than any other slip. */
enum { CASE_COST = 1, EDIT_COST = 4, LEAST_PREFIX = 4 };

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t replacement_cost(char a, char b) {
    if (a == b) return 0;
    return tolower((unsigned char)a) == tolower((unsigned char)b) ? CASE_COST : EDIT_COST;
}

/* Gives up with a value above `limit` as soon as that is certain. */
static int32_t edit_distance(const char *a, int32_t a_size, const char *b, int32_t b_size, int32_t limit) {
    if (abs(a_size - b_size) * EDIT_COST > limit) return limit + 1;
    int32_t rows[3][SIM_NEAREST_NAME_SIZE];
    for (int32_t j = 0; j <= b_size; j++) rows[0][j] = j * EDIT_COST;
    for (int32_t i = 1; i <= a_size; i++) {
        int32_t *row = rows[i % 3], *above = rows[(i - 1) % 3], *two_above = rows[(i + 1) % 3];
        int32_t best = row[0] = i * EDIT_COST;
        for (int32_t j = 1; j <= b_size; j++) {
            row[j] =
                least(above[j - 1] + replacement_cost(a[i - 1], b[j - 1]), least(above[j], row[j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + EDIT_COST);
            best = least(best, row[j]);
        }
        if (best > limit + EDIT_COST) return limit + 1;
    }
    return rows[a_size % 3][b_size];
}

/* Whether `name` is `tail` inside some component, as tank.area is to area. */
static bool ends_with_component(const char *name, int32_t size, const char *tail, int32_t tail_size) {
    return size > tail_size && name[size - tail_size - 1] == '.' && strcmp(name + size - tail_size, tail) == 0;
}

void sim_nearest_offer(SimNearest *nearest, const char *candidate) {
    int32_t wanted_size = (int32_t)strnlen(nearest->wanted, SIM_NEAREST_NAME_SIZE);
    int32_t size = (int32_t)strnlen(candidate, SIM_NEAREST_NAME_SIZE);
    if (size == 0 || size == SIM_NEAREST_NAME_SIZE || wanted_size == SIM_NEAREST_NAME_SIZE) return;
    int32_t farthest = least((wanted_size + 2) / 3, 4) * EDIT_COST + 2 * CASE_COST;
    int32_t limit = nearest->count ? nearest->distance : farthest;
    int32_t distance = ends_with_component(candidate, size, nearest->wanted, wanted_size)
                           ? EDIT_COST - 1
                           : edit_distance(nearest->wanted, wanted_size, candidate, size, limit);
    /* A name that was cut short is the last resort. */
    if (wanted_size >= LEAST_PREFIX && strncasecmp(candidate, nearest->wanted, (size_t)wanted_size) == 0)
        distance = least(distance, farthest);
    if (distance == 0 || distance > limit) return;
    if (distance < nearest->distance) nearest->count = 0;
    for (int32_t i = 0; i < nearest->count; i++)
        if (strcmp(nearest->names[i], candidate) == 0) return;
    if (nearest->count == SIM_NEAREST_COUNT) return;
    nearest->distance = distance;
    memcpy(nearest->names[nearest->count++], candidate, (size_t)size + 1);
}

const char *sim_nearest_hint(SimNearest *nearest) {
    if (nearest->count == 0) return NULL;
    char *end = stpcpy(nearest->hint, "did you mean ");
    for (int32_t i = 0; i < nearest->count; i++) {
        const char *quote = nearest->names[i][0] == '\'' ? "" : "'";
        if (i > 0) end = stpcpy(end, i + 1 < nearest->count ? ", " : " or ");
        end = stpcpy(stpcpy(stpcpy(end, quote), nearest->names[i]), quote);
    }
    stpcpy(end, "?");
    return nearest->hint;
}
