/* libtcc, without any file of TinyCC's. It is not safe for threads: only the thread that compiles models calls it. */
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

/* The path of a file in memory, which lasts as long as the arena. */
static const char *memory_file(Arena *arena) {
    int *file = NEW(arena, int);
    *file = memfd_create("simcc", MFD_CLOEXEC);
    if (*file >= 0) arena_defer(arena, close_descriptor, file);
    return arena_printf(arena, "/proc/self/fd/%d", *file);
}

static bool compile_object(Foreign *foreign, const char *path, const char *text, const char *output, const char *log) {
    static const char *const SYSTEM_FOLDERS[] = {"/usr/local/include", ("/usr/include/" MULTIARCH), "/usr/include"};
    Arena *arena = foreign->arena;
    Tcc *tcc = open_tcc(arena, TCC_OUTPUT_OBJ);
    tcc_set_options(tcc->state, "-D_GNU_SOURCE -Wimplicit-function-declaration");
    FOR_EACH (i, foreign->definitions.count) tcc_set_options(tcc->state, foreign->definitions.items[i]);
    FOR_EACH (i, foreign->include_folders.count) tcc_add_include_path(tcc->state, foreign->include_folders.items[i]);
    if (foreign->headers) tcc_add_sysinclude_path(tcc->state, arena_printf(arena, "%s/freestanding", foreign->headers));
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
