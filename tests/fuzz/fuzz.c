/* The entry that libFuzzer calls. */
#include "tests/fuzz/fuzz.h"
#include "compiler/cli/driver.h"

#include <sys/mman.h>
#include <unistd.h>

static void remove_file(void *path) {
    unlink(path);
}

const char *fuzz_file(const Input *input, const char *extension) {
    char *path = arena_printf(input->compilation->arena, "input-%d%s", (int)getpid(), extension);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(input->text, 1, input->size, file) != input->size || fclose(file) != 0) abort();
    arena_defer(input->compilation->arena, remove_file, path);
    return path;
}

static void release_driver(void *driver) {
    sim_pool_release(&((Driver *)driver)->pool);
}

void fuzz_check(const Input *input, const char *extension) {
    Compilation *compilation = input->compilation;
    const char *path = fuzz_file(input, extension);
    Driver *driver = NEW(compilation->arena, Driver);
    *driver = (Driver){.compilation = compilation,
                       .arena = compilation->arena,
                       .pool = {&compilation->escape, NULL},
                       .words = {&path, 1}};
    arena_defer(compilation->arena, release_driver, driver);
    /* A refusal without a message is a fault too. */
    if (!driver_sort(driver) && compilation->error_count == 0) abort();
    driver_print_diagnostics(driver);
}

/* Messages are printed, to test that too, and libFuzzer discards them. */
__attribute__((constructor)) static void buffer_messages(void) {
    (void)setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
}

/* The linker sends mmap here, so arenas get no large blocks. That keeps a model with huge arrays quick, and tests the
 * way out when memory ends. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__wrap_mmap(void);

void *__wrap_mmap(void) {
    return MAP_FAILED;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Compilation *compilation = compilation_create();
    if (!compilation) abort();
    SimPool *pool = NEW(compilation->arena, SimPool);
    pool->out_of_memory = &compilation->escape;
    if (!setjmp(compilation->escape))
        fuzz_one(&(Input){compilation, pool, arena_string(compilation->arena, (const char *)bytes, size), size});
    sim_pool_release(pool);
    compilation_destroy(compilation);
    return 0;
}
