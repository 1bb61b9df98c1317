/* Laying out a loop.
 * Method: the strides between two rounds in the middle are tried on all rounds. If they fit, the loop is over evenly
 *         spaced places and can be vectorized; if not, the columns that stray go into a table. */
#include "compiler/emit/columns.h"

enum {
    MOST_PEELED = 6, /* irregular rounds at the ends of a loop that are worth writing out, to spare it an index table */
    SHORTEST_RUN = 6 /* on average; shorter inner loops are no faster than a table */
};

StatementText columns_statement(Coder *coder, const Item *item) {
    if (item->kind == KIND_LOOP)
        return (StatementText){
            .text = "sim_solve_loop(s, \0012\001);", .has_detail = true, .column_count = FIRST_SLOT_COLUMN};
    return statement_for(&coder->statements, item->tasks->use.shape, item->tasks->target != NO_VARIABLE);
}

/* `values` has room for the columns before the slots, even if the statement has fewer. */
static inline void read_item(Emitter *emitter, const Item *item, const StatementText *statement, int32_t *values) {
    const Task *task = item->tasks;
    bool is_loop = item->kind == KIND_LOOP;
    values[COLUMN_TARGET] = is_loop || task->target == NO_VARIABLE ? 0 : storage_place(emitter, task->target);
    values[COLUMN_SITE] = statement->has_site ? task->site : 0;
    values[COLUMN_DETAIL] = is_loop ? emitter->loops[task->loop].row : statement->has_detail ? task->detail : 0;
    const int32_t *row = use_row(emitter->dae, task->use);
    const Storage *storages = emitter->storage.items; /* what a task reads has a place by now */
    for (int32_t column = FIRST_SLOT_COLUMN, count = statement->column_count; column < count; column++)
        values[column] = storages[row[column - FIRST_SLOT_COLUMN]].place;
}

IntVector columns_of(Coder *coder, const Item *item) {
    StatementText statement = columns_statement(coder, item);
    RESERVE(coder->emitter->scratch, coder->values, statement.column_count + FIRST_SLOT_COLUMN);
    read_item(coder->emitter, item, &statement, coder->values.items);
    return (IntVector){.items = coder->values.items, .count = statement.column_count};
}

/* A repetition as a matrix, with a row for each round. */
typedef struct {
    Emitter *emitter;
    Arena *arena;
    const Item *items;
    StatementText *statements; /* by item of a round */
    int32_t period, count, width;
    int32_t *values; /* of the round that was read last */
    Progression *columns;
} Rounds;

static const int32_t *read_round(const Rounds *rounds, int32_t round) {
    int32_t *values = rounds->values;
    FOR_EACH (i, rounds->period) {
        read_item(rounds->emitter, &rounds->items[round * rounds->period + i], &rounds->statements[i], values);
        values += rounds->statements[i].column_count;
    }
    return rounds->values;
}

/* Starts the columns at `round`, with the strides that lead to the next. Returns the size of all strides together. */
static int64_t take_strides(const Rounds *rounds, int32_t round) {
    read_round(rounds, round);
    FOR_EACH (column, rounds->width) rounds->columns[column] = (Progression){rounds->values[column], 0, NO_ENTRY};
    read_round(rounds, round + 1);
    int64_t size = 0;
    FOR_EACH (column, rounds->width) {
        rounds->columns[column].stride = rounds->values[column] - rounds->columns[column].first;
        size += abs(rounds->columns[column].stride);
    }
    return size;
}

static bool has_values_at(const Rounds *rounds, int32_t counter) {
    int64_t differences = 0;
    FOR_EACH (column, rounds->width)
        differences |=
            rounds->columns[column].first + (int64_t)rounds->columns[column].stride * counter - rounds->values[column];
    return differences == 0;
}

/* Whether some value of the counter gives this round. `counter` comes with a guess. */
static bool find_counter(const Rounds *rounds, int32_t round, int32_t *counter) {
    read_round(rounds, round);
    if (has_values_at(rounds, *counter)) return true;
    FOR_EACH (column, rounds->width) {
        if (rounds->columns[column].stride == 0) continue;
        *counter = (rounds->values[column] - rounds->columns[column].first) / rounds->columns[column].stride;
        return has_values_at(rounds, *counter);
    }
    return false;
}

/* Finds the rounds that fit the columns, and the runs of their rising counter. False if too many do not. */
static bool find_runs(const Rounds *rounds, SimRange *covered, IntVector *runs) {
    int32_t round = 0, counter = 0;
    while (round <= MOST_PEELED && !find_counter(rounds, round, &counter)) round++;
    covered->first = round;
    for (; round < rounds->count && find_counter(rounds, round, &counter); round++) {
        if (runs->count > 0 && counter < LAST(*runs)) break;
        if (runs->count == 0 || LAST(*runs) != counter) vector_append(rounds->arena, runs, (int32_t[]){counter, 0}, 2);
        LAST(*runs) = ++counter;
    }
    covered->count = round - covered->first;
    return rounds->count - covered->count <= MOST_PEELED;
}

/* A short run at either end is written out, if that leaves a single one. */
static void peel_runs(const Rounds *rounds, SimRange *covered, IntVector *runs) {
    int32_t before = 0;
    for (int32_t at = 0; at < runs->count; at += 2) {
        int32_t length = runs->items[at + 1] - runs->items[at];
        if (rounds->count - length <= MOST_PEELED && 2 * length > rounds->count) {
            *covered = (SimRange){covered->first + before, length};
            *runs = (IntVector){.items = runs->items + at, .count = 2};
            return;
        }
        before += length;
    }
}

static bool lay_out_evenly(const Rounds *rounds, LoopLayout *layout) {
    int32_t middle = rounds->count / 2;
    /* The larger of two successive steps may be a gap. */
    int64_t earlier_size = take_strides(rounds, middle - 1);
    if (take_strides(rounds, middle) > earlier_size) take_strides(rounds, middle - 1);
    IntVector runs = {0};
    if (!find_runs(rounds, &layout->rounds, &runs)) return false;
    peel_runs(rounds, &layout->rounds, &runs);
    int32_t run_count = runs.count / 2, origin = runs.items[0];
    if (run_count > layout->rounds.count / SHORTEST_RUN) return false;
    layout->run_count = run_count;
    FOR_EACH (column, rounds->width) rounds->columns[column].first += rounds->columns[column].stride * origin;
    FOR_EACH (i, run_count > 1 ? runs.count : 0)
        PUSH(rounds->emitter->dae->arena, rounds->emitter->tables.indices, runs.items[i] - origin);
    return true;
}

static void lay_out_in_table(const Rounds *rounds, LoopLayout *layout) {
    Progression *columns = rounds->columns;
    layout->rounds = (SimRange){0, rounds->count};
    take_strides(rounds, 0);
    for (int32_t round = 2; round < rounds->count; round++) {
        const int32_t *values = read_round(rounds, round);
        FOR_EACH (column, rounds->width)
            if (values[column] != columns[column].first + (int64_t)columns[column].stride * round)
                columns[column].entry = 0;
    }
    FOR_EACH (column, rounds->width)
        if (columns[column].entry != NO_ENTRY) columns[column].entry = layout->entry_count++;
    FOR_EACH (round, rounds->count) {
        const int32_t *values = read_round(rounds, round);
        FOR_EACH (column, rounds->width)
            if (columns[column].entry != NO_ENTRY)
                PUSH(rounds->emitter->dae->arena, rounds->emitter->tables.indices, values[column]);
    }
}

LoopLayout columns_lay_out(Coder *coder, Arena *arena, const Item *items, Repetition repetition) {
    Rounds rounds = {.emitter = coder->emitter,
                     .arena = arena,
                     .items = items,
                     .statements = NEW_ARRAY(arena, StatementText, repetition.period),
                     .period = repetition.period,
                     .count = repetition.repeats};
    FOR_EACH (i, repetition.period) {
        rounds.statements[i] = columns_statement(coder, &items[i]);
        rounds.width += rounds.statements[i].column_count;
    }
    rounds.values = arena_integers(arena, rounds.width + FIRST_SLOT_COLUMN, 0);
    rounds.columns = NEW_ARRAY(arena, Progression, rounds.width);
    LoopLayout layout = {.columns = rounds.columns, .first_index = coder->emitter->tables.indices.count};
    if (!lay_out_evenly(&rounds, &layout)) lay_out_in_table(&rounds, &layout);
    return layout;
}
