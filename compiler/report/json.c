/* JSON through yajl, with numbers in their shortest form. */
#include "compiler/report/json.h"

#include "runtime/io/escape.h"
#include "runtime/io/number.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

/* JSON is UTF-8, and yajl passes any bytes on. It hands over the runs between its escapes, so characters stay whole. */
static void print(void *stream, const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        int32_t character_size = sim_character_size(text);
        if (character_size > 0)
            fwrite(text, 1, (size_t)character_size, stream);
        else
            fputs("\\ufffd", stream);
        text += character_size > 0 ? character_size : 1;
    }
}

static void release(void *json) {
    yajl_gen_free(json);
}

Json *json_create(Arena *arena, FILE *stream) {
    yajl_gen json = yajl_gen_alloc(NULL);
    if (!json) abort();
    arena_defer(arena, release, json);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_indent_string, "  ");
    yajl_gen_config(json, yajl_gen_print_callback, print, stream);
    return json;
}

static void write_text(Json *json, const char *text) {
    if (text) yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

void json_open_object(Json *json, const char *key) {
    write_text(json, key);
    yajl_gen_map_open(json);
}

void json_close_object(Json *json) {
    yajl_gen_map_close(json);
}

void json_open_array(Json *json, const char *key) {
    write_text(json, key);
    yajl_gen_array_open(json);
}

void json_close_array(Json *json) {
    yajl_gen_array_close(json);
}

void json_number(Json *json, const char *key, double number) {
    char text[SIM_NUMBER_SIZE];
    write_text(json, key);
    if (isfinite(number))
        yajl_gen_number(json, text, (size_t)sim_number_print(text, number));
    else
        yajl_gen_null(json);
}

void json_string(Json *json, const char *key, const char *text) {
    write_text(json, key);
    write_text(json, text);
}

void json_boolean(Json *json, const char *key, bool truth) {
    write_text(json, key);
    yajl_gen_bool(json, truth);
}

void json_null(Json *json, const char *key) {
    write_text(json, key);
    yajl_gen_null(json);
}
