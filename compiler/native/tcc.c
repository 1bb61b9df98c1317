/* libtcc, without any file of TinyCC's. It is not safe for threads: only the thread that compiles models calls it. */
#include "compiler/native/foreign.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void collect_message(void *context, const char *message) {
    Tcc *tcc = context;
    text_printf(&tcc->messages, "%s%s", tcc->messages.bytes.count ? "\n" : "", message);
}

static void delete_state(void *state) {
    tcc_delete(state);
}

Tcc *open_tcc(Arena *arena, int output_type) {
    Tcc *tcc = NEW(arena, Tcc);
    *tcc = (Tcc){tcc_new(), {.arena = arena}};
    if (!tcc->state) abort(); /* as libtcc itself does wherever else memory runs out */
    arena_defer(arena, delete_state, tcc->state);
    tcc_set_error_func(tcc->state, tcc, collect_message);
    tcc_set_options(tcc->state, "-nostdlib -nostdinc");
    tcc_set_output_type(tcc->state, output_type);
    return tcc;
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

Blob compile_with_tcc(Foreign *foreign, const char *path, const char *text, const char **messages) {
    static const char *const SYSTEM_FOLDERS[] = {"/usr/local/include", "/usr/include/" MULTIARCH, "/usr/include"};
    Arena *arena = foreign->arena;
    Tcc *tcc = open_tcc(arena, TCC_OUTPUT_OBJ);
    /* An undeclared function would be taken to return int, and silently give wrong numbers. */
    tcc_set_options(tcc->state, "-D_GNU_SOURCE -Wimplicit-function-declaration");
    FOR_EACH (i, foreign->definitions.count) tcc_set_options(tcc->state, foreign->definitions.items[i]);
    FOR_EACH (i, foreign->include_folders.count) tcc_add_include_path(tcc->state, foreign->include_folders.items[i]);
    if (foreign->headers) tcc_add_sysinclude_path(tcc->state, arena_printf(arena, "%s/freestanding", foreign->headers));
    FOR_EACH (i, COUNT_OF(SYSTEM_FOLDERS)) tcc_add_sysinclude_path(tcc->state, SYSTEM_FOLDERS[i]);
    bool is_compiled = (text ? tcc_compile_string(tcc->state, text) : tcc_add_file(tcc->state, path)) == 0;
    is_compiled &= !strstr(text_string(&tcc->messages), "implicit declaration");

    int *file = NEW(arena, int);
    *file = is_compiled ? memfd_create("object", MFD_CLOEXEC) : -1;
    if (*file >= 0) arena_defer(arena, close_descriptor, file);
    const char *output = arena_printf(arena, "/proc/self/fd/%d", *file);
    is_compiled = *file >= 0 && tcc_output_file(tcc->state, output) == 0;
    *messages = text_string(&tcc->messages);
    return is_compiled ? read_blob(arena, output) : (Blob){0};
}
