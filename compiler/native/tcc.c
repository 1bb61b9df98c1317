/* libtcc, without any file of TinyCC's. Only the thread that compiles models calls it. */
#include "compiler/native/foreign.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void collect_message(void *context, const char *message) {
    Tcc *tcc = context;
    text_printf(&tcc->messages, "%s%s", tcc->messages.bytes.count ? "\n" : "", message);
    if (tcc->way_out && strstr(message, "error: ")) longjmp(*tcc->way_out, 1);
}

static void delete_state(void *state) {
    tcc_delete(state);
}

Tcc *open_tcc(Arena *arena, int output_type) {
    Tcc *tcc = NEW(arena, Tcc);
    *tcc = (Tcc){.state = tcc_new(), .messages = {.arena = arena}}; /* it ends the process rather than give NULL */
    arena_defer(arena, delete_state, tcc->state);
    tcc_set_error_func(tcc->state, tcc, collect_message);
    tcc_set_options(tcc->state, "-nostdlib -nostdinc");
    tcc_set_output_type(tcc->state, output_type);
    return tcc;
}

/* After some errors in relocating, libtcc would end the process, so the message's handler does not return to it. */
bool relocate_with_tcc(Tcc *tcc) {
    jmp_buf way_out;
    tcc->way_out = &way_out;
    if (setjmp(way_out) != 0) {
        tcc->way_out = NULL;
        return false;
    }
    int size = tcc_relocate(tcc->state, NULL);
    void *memory = size < 0 ? NULL : malloc((size_t)size + 1);
    if (memory) arena_defer(tcc->messages.arena, free, memory);
    if (!memory && size >= 0) text_append(&tcc->messages, TCC_OUT_OF_MEMORY);
    bool is_relocated = memory && tcc_relocate(tcc->state, memory) == 0;
    tcc->way_out = NULL;
    return is_relocated;
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

/* The path of a file in memory, which lasts as long as the arena. */
static const char *memory_file(Arena *arena) {
    int *file = NEW(arena, int);
    *file = memfd_create("simcc", MFD_CLOEXEC);
    if (*file >= 0) arena_defer(arena, close_descriptor, file);
    return arena_printf(arena, "/proc/self/fd/%d", *file);
}

/* libtcc splits a folder's name at colons, and expands what is in braces. The descriptor ends with the process. */
static const char *plain_folder(Arena *arena, const char *folder) {
    return strpbrk(folder, ":{") ? arena_printf(arena, "/proc/self/fd/%d", open(folder, O_PATH | O_CLOEXEC)) : folder;
}

static bool compile_object(Foreign *foreign, const char *path, const char *text, const char *output, const char *log) {
    static const char *const SYSTEM_FOLDERS[] = {"/usr/local/include", ("/usr/include/" MULTIARCH), "/usr/include"};
    Arena *arena = foreign->arena;
    Tcc *tcc = open_tcc(arena, TCC_OUTPUT_OBJ);
    tcc_set_options(tcc->state, "-D_GNU_SOURCE -Wimplicit-function-declaration");
    FOR_EACH (i, foreign->definitions.count) tcc_set_options(tcc->state, foreign->definitions.items[i]);
    FOR_EACH (i, foreign->include_folders.count)
        tcc_add_include_path(tcc->state, plain_folder(arena, foreign->include_folders.items[i]));
    if (foreign->headers)
        tcc_add_sysinclude_path(tcc->state,
                                arena_printf(arena, "%s/freestanding", plain_folder(arena, foreign->headers)));
    FOR_EACH (i, COUNT_OF(SYSTEM_FOLDERS)) tcc_add_sysinclude_path(tcc->state, SYSTEM_FOLDERS[i]);
    /* An undeclared function would be taken to return int, and silently give wrong numbers. */
    bool is_compiled = (text ? tcc_compile_string(tcc->state, text) : tcc_add_file(tcc->state, path)) == 0 &&
                       !strstr(text_string(&tcc->messages), "implicit declaration") &&
                       tcc_output_file(tcc->state, output) == 0;
    int file = open(log, O_WRONLY | O_CLOEXEC);
    return dprintf(file, "%s", text_string(&tcc->messages)) >= 0 && is_compiled;
}

/* In a process of its own: an error inside a function leaves libtcc's globals in a state in which it later crashes. */
Blob compile_with_tcc(Foreign *foreign, const char *path, const char *text, const char **messages) {
    const char *output = memory_file(foreign->arena), *log = memory_file(foreign->arena);
    pid_t child = fork();
    if (child == 0) {
        if (setjmp(foreign->compilation->escape) != 0) _exit(1);
        (void)signal(SIGSEGV, SIG_DFL);
        _exit(compile_object(foreign, path, text, output, log) ? 0 : 1);
    }
    int status = 1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    Blob said = read_blob(foreign->arena, log);
    *messages = said.size > 0 || status == 0 ? said.bytes : "libtcc stopped without a message";
    return status == 0 ? read_blob(foreign->arena, output) : (Blob){0};
}
