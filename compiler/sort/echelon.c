/* Method: row by row, as Gilbert and Peierls, SIAM J. Sci. Stat. Comput. 9(5), 1988. Since every pivot is of the lowest
 *         rank in its row, the columns left without one are the most wanted set that the rows allow. */
#include "compiler/sort/echelon.h"

#include <float.h>
#include <math.h>

/* What is left of a sum, relative to its largest term, when it is rounding noise. */
static const double CANCELLATION = 1e-10;
static const double ROUNDED_ZERO = 8 * DBL_EPSILON;
/* Pivots within this factor of each other count as equally stable. */
static const double PIVOT_SPREAD = 3;

typedef struct {
    double values[POINT_COUNT], largest;
    bool is_present;
} Sum;

typedef struct {
    Arena *arena;
    Row *rows;
    IntVector pivoted; /* rows, in the order in which they got their pivots */
    int32_t *turn_of;  /* by row: its position there */
    Column *columns;
    Sum *sums;               /* by column */
    IntVector present, heap; /* the latter of the turns of rows yet to subtract, least first */
} Elimination;

bool echelon_values_agree(double first, double second) {
    return fabs(first - second) <= 100 * CANCELLATION * fabs(first);
}

void echelon_drop_noise(Row *row) {
    double largest = 0;
    FOR_EACH (i, row->entries.count) largest = fmax(largest, fabs(row->entries.items[i].values[0]));
    int32_t kept = 0;
    FOR_EACH (i, row->entries.count) {
        Entry entry = row->entries.items[i];
        if (entry.values[0] != entry.values[1] || fabs(entry.values[0]) > ROUNDED_ZERO * largest)
            row->entries.items[kept++] = entry;
    }
    row->entries.count = kept;
}

static void heap_push(Arena *arena, IntVector *heap, int32_t item) {
    PUSH(arena, *heap, item);
    int32_t at = heap->count - 1;
    for (; at > 0 && heap->items[(at - 1) / 2] > item; at = (at - 1) / 2) heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

static int32_t heap_pop(IntVector *heap) {
    int32_t least = heap->items[0], item = heap->items[--heap->count], at = 0;
    for (int32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count && heap->items[child + 1] < heap->items[child]) child++;
        if (item <= heap->items[child]) break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = item;
    return least;
}

static void accumulate(Elimination *elimination, const Entry *entry, const double *factors) {
    Sum *sum = &elimination->sums[entry->column];
    if (!sum->is_present) {
        sum->is_present = true;
        PUSH(elimination->arena, elimination->present, entry->column);
        int32_t pivot_row = elimination->columns[entry->column].pivot_row;
        if (pivot_row >= 0) heap_push(elimination->arena, &elimination->heap, elimination->turn_of[pivot_row]);
    }
    FOR_EACH (point, POINT_COUNT) sum->values[point] += factors[point] * entry->values[point];
    sum->largest = fmax(sum->largest, fabs(factors[0] * entry->values[0]));
}

static bool has_cancelled(const Sum *sum) {
    return fabs(sum->values[0]) <= CANCELLATION * sum->largest;
}

static void subtract_pivot_row(Elimination *elimination, Row *row, const Row *pivot_row) {
    const Entry *entries = pivot_row->entries.items;
    const Sum *sum = &elimination->sums[entries[0].column];
    if (has_cancelled(sum)) return;
    double factors[POINT_COUNT];
    FOR_EACH (point, POINT_COUNT) factors[point] = -sum->values[point] / entries[0].values[point];
    for (int32_t i = 1; i < pivot_row->entries.count; i++) accumulate(elimination, &entries[i], factors);
    row->may_vanish |= pivot_row->may_vanish;
}

static void reduce_row(Elimination *elimination, Row *row) {
    FOR_EACH (i, row->entries.count) accumulate(elimination, &row->entries.items[i], (double[POINT_COUNT]){1, 1});
    while (elimination->heap.count > 0)
        subtract_pivot_row(elimination, row,
                           &elimination->rows[elimination->pivoted.items[heap_pop(&elimination->heap)]]);
    row->entries.count = 0;
    FOR_EACH (i, elimination->present.count) {
        int32_t column = elimination->present.items[i];
        Sum *sum = &elimination->sums[column];
        if (elimination->columns[column].pivot_row < 0 && !has_cancelled(sum))
            PUSH(elimination->arena, row->entries, (Entry){column, {sum->values[0], sum->values[1]}});
        *sum = (Sum){0};
    }
    elimination->present.count = 0;
}

/* A constant pivot never vanishes during a run; of the others, a large one is furthest from doing so. */
static bool is_better_pivot(const Column *columns, const Entry *entry, const Entry *best) {
    const Column *column = &columns[entry->column], *rival = &columns[best->column];
    if (column->rank != rival->rank) return column->rank < rival->rank;
    bool is_constant = echelon_values_agree(entry->values[0], entry->values[1]);
    if (is_constant != echelon_values_agree(best->values[0], best->values[1])) return is_constant;
    double ratio = fabs(entry->values[0] / best->values[0]);
    if (!is_constant && (ratio > PIVOT_SPREAD || ratio < 1 / PIVOT_SPREAD)) return ratio > 1;
    if (column->preference != rival->preference) return column->preference < rival->preference;
    if (column->remaining != rival->remaining) return column->remaining < rival->remaining;
    return entry->column > best->column;
}

static void bring_pivot_to_front(const Column *columns, Entry *entries, int32_t count) {
    FOR_EACH (i, count) {
        if (!is_better_pivot(columns, &entries[i], &entries[0])) continue;
        Entry displaced = entries[0];
        entries[0] = entries[i];
        entries[i] = displaced;
    }
}

static void count_entries(Column *columns, const Row *row, int32_t change) {
    FOR_EACH (i, row->entries.count) columns[row->entries.items[i].column].remaining += change;
}

int32_t echelon_reduce(Arena *arena, Row *rows, int32_t row_count, Column *columns, int32_t column_count) {
    Elimination elimination = {.arena = arena,
                               .rows = rows,
                               .turn_of = arena_integers(arena, row_count, -1),
                               .columns = columns,
                               .sums = NEW_ARRAY(arena, Sum, column_count)};
    FOR_EACH (column, column_count) columns[column].pivot_row = -1;
    FOR_EACH (index, row_count) count_entries(columns, &rows[index], 1);
    /* Rows with constant pivots go first, so that a varying one casts its doubt on as few others as possible. */
    FOR_EACH (round, 2)
        FOR_EACH (index, row_count) {
            Row *row = &rows[index];
            if (elimination.turn_of[index] >= 0) continue;
            count_entries(columns, row, -1);
            reduce_row(&elimination, row);
            if (row->entries.count == 0) return index;
            bring_pivot_to_front(columns, row->entries.items, row->entries.count);
            const Entry *pivot = row->entries.items;
            bool varies = !echelon_values_agree(pivot->values[0], pivot->values[1]);
            if (varies && round == 0) {
                count_entries(columns, row, 1);
                continue;
            }
            row->may_vanish |= varies;
            columns[pivot->column].pivot_row = index;
            elimination.turn_of[index] = elimination.pivoted.count;
            PUSH(arena, elimination.pivoted, index);
        }
    return -1;
}
