#include "compiler/base/compilation.h"

#include <string.h>
#include <time.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Compilation *compilation_create(void) {
    Compilation *compilation = calloc(1, sizeof *compilation);
    if (!compilation) return NULL;
    compilation->clock = seconds_now();
    compilation->arena = arena_create(&compilation->escape);
    if (compilation->arena) return compilation;
    free(compilation);
    return NULL;
}

void compilation_destroy(Compilation *compilation) {
    arena_release(compilation->arena);
    free(compilation);
}

void compilation_end_pass(Compilation *compilation, const char *name) {
    double now = seconds_now();
    PUSH(compilation->arena, compilation->pass_times, (PassTime){name, now - compilation->clock});
    compilation->clock = now;
}

Name name_intern(Compilation *compilation, const char *text, size_t length) {
    int32_t number = key_intern(compilation->arena, &compilation->names, text, length);
    return compilation->names.keys.items[number].bytes;
}

Name name_of(Compilation *compilation, const char *text) {
    return name_intern(compilation, text, strlen(text));
}
