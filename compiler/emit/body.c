#include "compiler/emit/body.h"

#include <string.h>

enum {
    PIECE_SIZE = 100, /* statements; an optimizing compiler's time grows faster than a function's length */
    MOST_PEELED = 6 /* irregular rounds at the ends of a loop that are worth writing out, to spare it an index table */
};

/* How a column changes from one round of a loop to the next. */
typedef struct {
    int32_t first, stride;
    int32_t entry; /* where it is looked up, if it does not change evenly; else -1 */
} Progression;

typedef struct {
    Coder *coder;
    Arena *arena;
    Text text;
    int32_t depth, statement_count;
    int32_t latest_site;
} Body;

static StatementText statement_of(Coder *coder, const Item *item) {
    if (item->kind == KIND_LOOP)
        return (StatementText){
            .text = "sim_solve_loop(s, \0012\001);", .has_detail = true, .column_count = FIRST_SLOT_COLUMN};
    return statement_for(&coder->statements, item->tasks->use.shape, item->tasks->target != NO_VARIABLE);
}

static int32_t column_count(Coder *coder, const Item *item) {
    return statement_of(coder, item).column_count;
}

static int32_t column_value(Coder *coder, const Item *item, int32_t column) {
    Emitter *emitter = coder->emitter;
    const Task *task = item->tasks;
    if (column >= FIRST_SLOT_COLUMN)
        return storage_place(emitter, use_row(emitter->dae, task->use)[column - FIRST_SLOT_COLUMN]);
    if (item->kind == KIND_LOOP) return column == COLUMN_DETAIL ? emitter->loops[task->loop].row : 0;
    if (column == COLUMN_TARGET) return task->target == NO_VARIABLE ? 0 : storage_place(emitter, task->target);
    if (column == COLUMN_SITE) return statement_of(coder, item).has_site ? task->site : 0;
    return statement_of(coder, item).has_detail ? task->detail : 0;
}

static void begin_line(Body *body) {
    FOR_EACH (i, body->depth) text_append(&body->text, "    ");
}

static void write_line(Body *body, const char *line) {
    begin_line(body);
    text_append(&body->text, line);
    text_append_char(&body->text, '\n');
}

static void write_column(Body *body, Progression progression, int32_t column, const char *table) {
    Text *text = &body->text;
    if (progression.entry >= 0) {
        text_printf(text, "%s[%d]", table, progression.entry);
        return;
    }
    if (column == COLUMN_SITE || column == COLUMN_DETAIL)
        text_append_integer(text, progression.first);
    else
        labels_write_place(body->coder, text, progression.first);
    if (progression.stride == 0) return;
    text_append(text, progression.stride < 0 ? " - " : " + ");
    if (abs(progression.stride) > 1) text_printf(text, "%d * ", abs(progression.stride));
    text_append_char(text, 'i');
}

static void fill_holes(Body *body, const char *pattern, const Item *item, const Progression *columns,
                       const char *table) {
    for (;;) {
        size_t length = strcspn(pattern, "\n\001");
        text_append_bytes(&body->text, pattern, length);
        pattern += length;
        if (*pattern == '\0') return;
        if (*pattern++ == '\n') {
            text_append_char(&body->text, '\n');
            begin_line(body);
            continue;
        }
        int32_t column = 0;
        for (; *pattern != HOLE; pattern++) column = 10 * column + (*pattern - '0');
        pattern++;
        write_column(body, columns ? columns[column] : (Progression){column_value(body->coder, item, column), 0, -1},
                     column, table);
    }
}

/* Without `columns`, the item's own places are written. */
static void write_statement(Body *body, const Item *item, const Progression *columns, const char *table) {
    begin_line(body);
    if (item->kind != KIND_LOOP && item->tasks->site != body->latest_site) {
        body->latest_site = item->tasks->site;
        if (labels_write_origin(body->coder, &body->text, item->tasks->site)) {
            text_append_char(&body->text, '\n');
            begin_line(body);
        }
    }
    if (item->tasks->is_default) fill_holes(body, "if (!sim_is_given(s, \0010\001)) ", item, columns, table);
    fill_holes(body, statement_of(body->coder, item).text, item, columns, table);
    text_append_char(&body->text, '\n');
    body->statement_count++;
}

static void write_items(Body *body, const ItemVector *items, int32_t *at, int32_t most_statements);

static void write_mixed_loop(Body *body, const Item *item) {
    int32_t mixed = item->tasks->mixed, at = 0;
    write_line(body, arena_printf(body->arena, "sim_mixed_begin(s, %d);", mixed));
    write_line(body, "do {");
    body->depth++;
    bool is_dynamic = false;
    FOR_EACH (i, item->count) is_dynamic |= item->tasks[i].needs;
    ItemVector members =
        schedule_items(body->arena, item->tasks, item->count, GROUP_LOOPS, is_dynamic ? NEED_EVENT : 0, 0);
    write_items(body, &members, &at, INT32_MAX);
    body->depth--;
    write_line(body, arena_printf(body->arena, "} while (sim_mixed_repeat(s, %d));", mixed));
}

static void write_single_items(Body *body, const Item *items, int32_t count) {
    FOR_EACH (i, count) {
        if (items[i].kind == KIND_MIXED_LOOP)
            write_mixed_loop(body, &items[i]);
        else
            write_statement(body, &items[i], NULL, NULL);
    }
}

/* The columns of a repetition as a matrix, with a row for each round. */
typedef struct {
    int32_t *values;
    int32_t width, rounds;
} Rounds;

static Rounds tabulate(Body *body, const Item *items, Repetition repetition) {
    Rounds rounds = {.rounds = repetition.repeats};
    FOR_EACH (i, repetition.period) rounds.width += column_count(body->coder, &items[i]);
    int32_t *next = rounds.values = NEW_ARRAY(body->arena, int32_t, (int64_t)rounds.width * rounds.rounds);
    FOR_EACH (i, repetition.period * repetition.repeats) {
        int32_t count = column_count(body->coder, &items[i]);
        FOR_EACH (column, count) *next++ = column_value(body->coder, &items[i], column);
    }
    return rounds;
}

static int32_t step_into(Rounds rounds, int32_t round, int32_t column) {
    const int32_t *value = &rounds.values[(int64_t)round * rounds.width + column];
    return *value - value[-rounds.width];
}

static bool steps_alike(Rounds rounds, int32_t round, int32_t other) {
    FOR_EACH (column, rounds.width)
        if (step_into(rounds, round, column) != step_into(rounds, other, column)) return false;
    return true;
}

/* The rounds that the loop is to cover: all, or those in the middle if only a few at the ends are irregular. */
static SimRange regular_rounds(Rounds rounds) {
    int32_t middle = rounds.rounds / 2, first = middle - 1, end = middle + 1;
    while (first > 0 && steps_alike(rounds, first, middle)) first--;
    while (end < rounds.rounds && steps_alike(rounds, end, middle)) end++;
    return rounds.rounds - (end - first) <= MOST_PEELED ? (SimRange){first, end - first} : (SimRange){0, rounds.rounds};
}

static void write_loop(Body *body, const Item *items, int32_t period, Rounds rounds) {
    Emitter *emitter = body->coder->emitter;
    Progression *columns = NEW_ARRAY(body->arena, Progression, rounds.width);
    FOR_EACH (column, rounds.width)
        columns[column] = (Progression){rounds.values[column], step_into(rounds, 1, column), -1};
    for (int32_t round = 2; round < rounds.rounds; round++)
        FOR_EACH (column, rounds.width)
            if (step_into(rounds, round, column) != columns[column].stride) columns[column].entry = 0;
    int32_t entry_count = 0, offset = emitter->tables.indices.count;
    FOR_EACH (column, rounds.width)
        if (columns[column].entry == 0) columns[column].entry = entry_count++;
    FOR_EACH (round, entry_count ? rounds.rounds : 0)
        FOR_EACH (column, rounds.width)
            if (columns[column].entry >= 0)
                PUSH(emitter->dae->arena, emitter->tables.indices,
                     rounds.values[(int64_t)round * rounds.width + column]);
    write_line(body, arena_printf(body->arena, "for (int i = 0; i < %d; i++) {", rounds.rounds));
    body->depth++;
    if (entry_count)
        write_line(body, arena_printf(body->arena, "const int *at = indices + %d + %d * i;", offset, entry_count));
    body->latest_site = -1;
    FOR_EACH (i, period) {
        write_statement(body, &items[i], columns, "at");
        columns += column_count(body->coder, &items[i]);
    }
    body->depth--;
    write_line(body, "}");
}

static void write_repetition(Body *body, const Item *items, Repetition repetition) {
    Rounds rounds = tabulate(body, items, repetition);
    SimRange regular = regular_rounds(rounds);
    int32_t before = regular.first * repetition.period, after = (regular.first + regular.count) * repetition.period;
    write_single_items(body, items, before);
    write_loop(body, items + before, repetition.period,
               (Rounds){rounds.values + (int64_t)regular.first * rounds.width, rounds.width, regular.count});
    write_single_items(body, items + after, repetition.period * repetition.repeats - after);
}

static void write_items(Body *body, const ItemVector *items, int32_t *at, int32_t most_statements) {
    while (*at < items->count && body->statement_count < most_statements) {
        Repetition repetition = schedule_repetition(items, *at);
        if (repetition.repeats == 1)
            write_single_items(body, &items->items[*at], 1);
        else
            write_repetition(body, &items->items[*at], repetition);
        *at += repetition.period * repetition.repeats;
    }
}

static Body begin_body(Coder *coder, Arena *arena) {
    return (Body){.coder = coder, .arena = arena, .text.arena = arena, .depth = 1, .latest_site = -1};
}

static void write_function(Coder *coder, const char *name, const char *statements, const char *ending) {
    text_printf(&coder->functions, "\nMODEL_FUNCTION void %s(SimInstance *s, double *v, const int *indices) {\n", name);
    text_append(&coder->functions, "    (void)s, (void)v, (void)indices;\n");
    text_append(&coder->functions, statements);
    text_append(&coder->functions, ending);
    text_append(&coder->functions, "}\n");
}

void body_write(Coder *coder, const char *name, ItemVector items, const char *ending) {
    Arena *arena = arena_scratch(coder->emitter->scratch);
    schedule_order(coder->emitter, arena, &items, coder->levels);
    Text calls = {.arena = arena};
    for (int32_t at = 0, piece = 1;; piece++) {
        Body body = begin_body(coder, arena);
        write_items(&body, &items, &at, PIECE_SIZE);
        if (at == items.count) {
            text_append(&calls, text_string(&body.text));
            break;
        }
        const char *piece_name = arena_printf(arena, "%s_part%d", name, piece);
        write_function(coder, piece_name, text_string(&body.text), "");
        text_printf(&calls, "    %s(s, v, indices);\n", piece_name);
    }
    write_function(coder, name, text_string(&calls), ending);
    arena_release(arena);
}

void body_write_shared(Coder *coder, const char *name, ItemVector items, int32_t offset) {
    Emitter *emitter = coder->emitter;
    Body body = begin_body(coder, emitter->scratch);
    FOR_EACH (i, items.count) {
        int32_t count = column_count(coder, &items.items[i]);
        FOR_EACH (column, count)
            PUSH(emitter->dae->arena, emitter->tables.indices, column_value(coder, &items.items[i], column));
        if (!name) continue;
        Progression *columns = NEW_ARRAY(emitter->scratch, Progression, count);
        FOR_EACH (column, count) columns[column].entry = offset++;
        write_statement(&body, &items.items[i], columns, "indices");
    }
    if (name) write_function(coder, name, text_string(&body.text), "");
}
