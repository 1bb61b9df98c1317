/* Reads CSV and JSON output into named columns of numbers. */
#include "tests/support/results.h"

#include <csv.h>
#include <math.h>
#include <string.h>
#include <yajl/yajl_tree.h>

typedef struct {
    Arena *arena;
    Results results;
    bool is_past_header, is_ragged;
} Reader;

static void read_field(void *field, size_t size, void *context) {
    Reader *reader = context;
    if (!reader->is_past_header) {
        PUSH(reader->arena, reader->results.names, arena_string(reader->arena, field, size));
        return;
    }
    char *end = NULL;
    double number = strtod(field, &end);
    PUSH(reader->arena, reader->results.cells, size > 0 && *end == '\0' ? number : NAN);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    Reader *reader = context;
    Results *results = &reader->results;
    results->row_count += reader->is_past_header;
    reader->is_past_header = true;
    reader->is_ragged |= results->cells.count != results->row_count * results->names.count;
}

Results results_from_csv(Arena *arena, const char *text) {
    Reader reader = {.arena = arena};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    bool is_valid = csv_parse(&parser, text, strlen(text), read_field, end_row, &reader) == strlen(text) &&
                    csv_fini(&parser, read_field, end_row, &reader) == 0;
    csv_free(&parser);
    return is_valid && !reader.is_ragged ? reader.results : (Results){0};
}

static void add_value(Arena *arena, Results *results, const char *name, double value) {
    PUSH(arena, results->names, name);
    PUSH(arena, results->cells, value);
}

static void add_json(Arena *arena, Results *results, const char *path, yajl_val value) {
    if (value->type == yajl_t_object) {
        for (size_t i = 0; i < value->u.object.len; i++) {
            const char *member = arena_printf(arena, "%s%s%s", path, *path ? "." : "", value->u.object.keys[i]);
            add_json(arena, results, member, value->u.object.values[i]);
        }
    } else if (value->type == yajl_t_array) {
        add_value(arena, results, arena_printf(arena, "%s.count", path), (double)value->u.array.len);
        for (size_t i = 0; i < value->u.array.len; i++)
            add_json(arena, results, arena_printf(arena, "%s[%zu]", path, i), value->u.array.values[i]);
    } else if (value->type == yajl_t_number) {
        add_value(arena, results, path, value->u.number.d);
    } else if (value->type == yajl_t_true || value->type == yajl_t_false) {
        add_value(arena, results, path, value->type == yajl_t_true);
    }
}

Results results_from_json(Arena *arena, const char *text) {
    yajl_val root = yajl_tree_parse(text, NULL, 0);
    Results results = {.row_count = root != NULL};
    if (root) add_json(arena, &results, "", root);
    yajl_tree_free(root);
    return results;
}

int32_t results_column(const Results *results, const char *name) {
    FOR_EACH (i, results->names.count)
        if (strcmp(results->names.items[i], name) == 0) return i;
    return -1;
}

double results_value(const Results *results, int32_t row, const char *name) {
    int32_t column = results_column(results, name);
    if (column < 0 || row < 0 || row >= results->row_count) return NAN;
    return results->cells.items[row * results->names.count + column];
}

double results_final(const Results *results, const char *name) {
    return results_value(results, results->row_count - 1, name);
}
