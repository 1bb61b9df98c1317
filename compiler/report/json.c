/* JSON through yajl, with numbers in their shortest form. */
#include "compiler/report/json.h"

#include "runtime/io/number.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

static void print(void *stream, const char *text, size_t size) {
    fwrite(text, 1, size, stream);
}

static void release(void *json) {
    yajl_gen_free(json);
}

Json *json_create(Arena *arena, FILE *stream) {
    yajl_gen json = yajl_gen_alloc(NULL);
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
