#include "compiler/emit/columns.h"

#include <string.h>

enum { PIECE_SIZE = 100 }; /* statements; an optimizing compiler's time grows faster than a function's length */

typedef struct {
    Coder *coder;
    Arena *arena;
    Text text;
    int32_t depth, statement_count;
    int32_t latest_site;
    VECTOR(Progression) columns;
} Body;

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
    if (progression.entry != NO_ENTRY) {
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

static void fill_holes(Body *body, const char *pattern, const Progression *columns, const char *table) {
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
        write_column(body, columns[column], column, table);
    }
}

static void write_statement(Body *body, const Item *item, const Progression *columns, const char *table) {
    begin_line(body);
    if (item->kind != KIND_LOOP && item->tasks->site != body->latest_site) {
        body->latest_site = item->tasks->site;
        if (labels_write_origin(body->coder, &body->text, item->tasks->site)) {
            text_append_char(&body->text, '\n');
            begin_line(body);
        }
    }
    if (item->tasks->is_default) fill_holes(body, "if (!sim_is_given(s, \0010\001)) ", columns, table);
    fill_holes(body, columns_statement(body->coder, item).text, columns, table);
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

/* They last until the next call. */
static const Progression *fixed_columns(Body *body, const Item *item) {
    Coder *coder = body->coder;
    IntVector values = columns_of(coder, item);
    RESERVE(body->arena, body->columns, values.count);
    FOR_EACH (i, values.count) body->columns.items[i] = (Progression){values.items[i], 0, NO_ENTRY};
    return body->columns.items;
}

static void write_single_items(Body *body, const Item *items, int32_t count) {
    FOR_EACH (i, count) {
        if (items[i].kind == KIND_MIXED_LOOP)
            write_mixed_loop(body, &items[i]);
        else
            write_statement(body, &items[i], fixed_columns(body, &items[i]), NULL);
    }
}

static void write_loop_head(Body *body, const LoopLayout *layout) {
    if (layout->run_count > 1) {
        write_line(body, arena_printf(body->arena, "for (const int *run = indices + %d; run < indices + %d; run += 2)",
                                      layout->first_index, layout->first_index + 2 * layout->run_count));
        write_line(body, "for (int i = run[0], end = run[1]; i < end; i++) {");
    } else {
        write_line(body, arena_printf(body->arena, "for (int i = 0; i < %d; i++) {", layout->rounds.count));
    }
    body->depth++;
    if (layout->entry_count)
        write_line(body, arena_printf(body->arena, "const int *at = indices + %d + %d * i;", layout->first_index,
                                      layout->entry_count));
}

static void write_repetition(Body *body, const Item *items, Repetition repetition) {
    LoopLayout layout = columns_lay_out(body->coder, body->arena, items, repetition);
    int32_t before = layout.rounds.first * repetition.period;
    int32_t after = before + layout.rounds.count * repetition.period;
    write_single_items(body, items, before);
    write_loop_head(body, &layout);
    body->latest_site = -1;
    const Progression *columns = layout.columns;
    FOR_EACH (i, repetition.period) {
        write_statement(body, &items[before + i], columns, "at");
        columns += columns_statement(body->coder, &items[before + i]).column_count;
    }
    body->depth--;
    write_line(body, "}");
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
        IntVector values = columns_of(coder, &items.items[i]);
        int32_t count = values.count;
        FOR_EACH (column, count) PUSH(emitter->dae->arena, emitter->tables.indices, values.items[column]);
        if (!name) continue;
        Progression *columns = NEW_ARRAY(emitter->scratch, Progression, count);
        FOR_EACH (column, count) columns[column].entry = offset++;
        write_statement(&body, &items.items[i], columns, "indices");
    }
    if (name) write_function(coder, name, text_string(&body.text), "");
}
