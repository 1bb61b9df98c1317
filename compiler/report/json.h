/* Writing one JSON value. `key` names a member of an object, and is NULL inside an array and at the top. */
#ifndef SIMCC_REPORT_JSON_H
#define SIMCC_REPORT_JSON_H

#include "compiler/base/arena.h"

#include <stdio.h>

typedef struct yajl_gen_t Json;

/* Lasts as long as the arena. */
Json *json_create(Arena *arena, FILE *stream);
void json_open_object(Json *json, const char *key);
void json_close_object(Json *json);
void json_open_array(Json *json, const char *key);
void json_close_array(Json *json);
/* null if it is not finite. */
void json_number(Json *json, const char *key, double number);
void json_string(Json *json, const char *key, const char *text);
void json_boolean(Json *json, const char *key, bool truth);
void json_null(Json *json, const char *key);

#endif
