/* Private folders for tests, and commands run inside them. */
#include "tests/support/sandbox.h"

#include "compiler/base/text.h"

#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ends a hang. Far above what any command needs under the sanitizers on a busy machine. */
#define TIME_LIMIT "180"

static char *absolute_path(Arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) err(EXIT_FAILURE, "%s", path);
    arena_defer(arena, free, resolved);
    return resolved;
}

static void set_environment(Sandbox *sandbox) {
    const char *named = getenv("SIMCC");
    const char *program = named ? named : "build/simcc";
    const char *path = getenv("PATH");
    const char *program_folder = absolute_path(sandbox->arena, dirname(arena_printf(sandbox->arena, "%s", program)));
    setenv("PATH", arena_printf(sandbox->arena, "%s:%s", program_folder, path ? path : ""), true);
    setenv("ROOT", sandbox->root, true);
    setenv("HOME", sandbox->folder, true);
    setenv("XDG_CACHE_HOME", arena_printf(sandbox->arena, "%s/.cache", sandbox->folder), true);
    unsetenv("MODELICAPATH");
    unsetenv("MAKEFLAGS");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

bool sandbox_enter(bool (*body)(Sandbox *, const void *), const void *context) {
    char folder[] = "/tmp/simcc-test-XXXXXX";
    Sandbox sandbox = {.folder = mkdtemp(folder)};
    sandbox.arena = arena_create(&sandbox.out_of_memory);
    if (!sandbox.folder || !sandbox.arena) err(EXIT_FAILURE, "cannot make a sandbox");
    if (setjmp(sandbox.out_of_memory)) errx(EXIT_FAILURE, "out of memory");
    sandbox.root = absolute_path(sandbox.arena, ".");
    set_environment(&sandbox);
    if (chdir(folder) != 0) err(EXIT_FAILURE, "%s", folder);
    bool has_passed = body(&sandbox, context);
    if (chdir(sandbox.root) != 0) err(EXIT_FAILURE, "%s", sandbox.root);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_release(sandbox.arena);
    return has_passed;
}

static char *read_and_close(Sandbox *sandbox, int descriptor) {
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size < 0) err(EXIT_FAILURE, "lseek");
    char *text = arena_allocate(sandbox->arena, (size_t)size + 1);
    if (pread(descriptor, text, (size_t)size, 0) != size) err(EXIT_FAILURE, "pread");
    close(descriptor);
    return text;
}

Outcome shell(Sandbox *sandbox, const char *format, ...) {
    Text command = {.arena = sandbox->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&command, format, arguments);
    va_end(arguments);

    int output = memfd_create("output", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC);
    pid_t child = output < 0 || errors < 0 ? -1 : fork();
    if (child < 0) err(EXIT_FAILURE, "cannot start a command");
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        execlp("timeout", "timeout", "-k5", TIME_LIMIT, "sh", "-c", text_string(&command), (char *)NULL);
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return (Outcome){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     .output = read_and_close(sandbox, output),
                     .errors = read_and_close(sandbox, errors)};
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) err(EXIT_FAILURE, "%s", path);
}

char *read_file(Sandbox *sandbox, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? NULL : read_and_close(sandbox, descriptor);
}
