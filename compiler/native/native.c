/* Loads generated code. libtcc makes it runnable at once; `cc` compiles the same text into a shared library, at once or
 * in the background when a run lasts. Both give the same numbers, so it does not matter when one takes over. Of a long
 * text, the functions that every step calls are compiled first, and quickly. */
#include "compiler/base/embedded.h"
#include "compiler/native/foreign.h"
#include "runtime/model.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
    PATIENCE_MS = 40, /* about what cc takes for a small model: a shorter run cannot gain */
    POLL_MS = 4,
    LARGEST_IN_ONE_GO = 100 * 1000 /* bytes of C, which take cc a third of a second */
};

#ifdef __x86_64__
/* gcc 12 fuses multiplications and additions when it vectorizes, despite -ffp-contract=off. */
#define THIS_PROCESSOR "-march=native -mno-fma -mno-fma4 -mno-avx512f"
#else
#define THIS_PROCESSOR "-fno-tree-slp-vectorize"
#endif

struct Native {
    Arena *arena; /* its own, since any thread may hold `is_busy` */
    jmp_buf out_of_memory;
    const char *text, *table;
    _Atomic(const SimCode *) code;
    atomic_bool is_settled;
    atomic_flag is_busy;
    _Atomic int64_t next_look; /* 0 before the first */
    Arena *work;
    CcJob *job;
    const char *library;
    bool leaves_out_cold; /* in the compilation that is under way, or next */
    int64_t first_look;
};

/* Includes are left out: the files that they name come earlier in the text. */
static void append_header(Text *code, const char *path) {
    for (const char *line = embedded_find(path)->bytes; *line;) {
        const char *include = strstr(line, "\n#include");
        text_append_bytes(code, line, include ? (size_t)(include - line) : strlen(line));
        line = include ? strchr(include + 1, '\n') : "";
    }
}

static const char *const HEADERS[] = {"runtime/generated.h", "runtime/functions/elementary.h",
                                      "runtime/functions/support.h"};

void native_prelude(Text *code, bool uses_routines) {
    FOR_EACH (i, COUNT_OF(HEADERS) - !uses_routines) append_header(code, HEADERS[i]);
}

/* Offers libtcc each name in a header that a parenthesis follows, if this process has such a symbol. */
static void supply_symbols(Tcc *tcc, const char *header) {
    for (const char *end = strchr(header, '('); end; end = strchr(end + 1, '(')) {
        const char *start = end;
        while (start[-1] == '_' || (start[-1] >= 'a' && start[-1] <= 'z') || (start[-1] >= '0' && start[-1] <= '9'))
            start--;
        if (start == end || *start == '_') continue;
        const char *name = arena_string(tcc->messages.arena, start, (size_t)(end - start));
        void *address = tcc_get_symbol(tcc->state, name) ? NULL : dlsym(RTLD_DEFAULT, name);
        if (address) tcc_add_symbol(tcc->state, name, address);
    }
}

static void report_fault(Compilation *compilation, const char *messages) {
    if (strstr(messages, TCC_OUT_OF_MEMORY) || strstr(messages, "memory full (realloc)"))
        longjmp(compilation->escape, 1);
    if (strstr(messages, "mprotect failed")) {
        report_usage(compilation, (Span){0}, "executable-memory",
                     "this system does not let simcc run code from memory; use --engine cc");
        return;
    }
    Diagnostic *error = report_error(compilation, (Span){0}, "internal-error",
                                     "simcc wrote C that does not compile, which is a bug in simcc: %s", messages);
    error->status = SIM_INTERNAL_ERROR;
}

static void *load_with_tcc(Compilation *compilation, Arena *arena, const char *text, void *const *table,
                           const char *name) {
    Tcc *tcc = open_tcc(arena, TCC_OUTPUT_MEMORY);
    bool is_loaded = tcc_compile_string(tcc->state, text) == 0;
    bool uses_routines = strstr(text, "SIMCC_RUNTIME_FUNCTIONS_SUPPORT_H") != NULL;
    FOR_EACH (i, COUNT_OF(HEADERS) - !uses_routines) supply_symbols(tcc, embedded_find(HEADERS[i])->bytes);
    if (!uses_routines) supply_symbols(tcc, " memset( memmove("); /* for initializers and copies */
    if (table) tcc_add_symbol(tcc->state, "sim_externals", table);
    is_loaded = is_loaded && relocate_with_tcc(tcc);
    void *address = is_loaded ? tcc_get_symbol(tcc->state, name) : NULL;
    if (!address) report_fault(compilation, text_string(&tcc->messages));
    return address;
}

void *native_load_symbol(Compilation *compilation, Arena *arena, const char *text, const Externals *externals,
                         const char *name) {
    void *const *table = native_has_externals(externals) ? foreign_load(compilation, arena, externals, false) : NULL;
    return native_has_externals(externals) && !table ? NULL : load_with_tcc(compilation, arena, text, table, name);
}

/* A shared library cannot find the external code by name, so it is given the addresses. */
static const char *table_text(Arena *arena, void *const *table, int32_t count) {
    Text text = {.arena = arena};
    FOR_EACH (i, count)
        text_printf(&text, "%s(SimExternal *)0x%" PRIxPTR "%s", i ? ", " : "\nSimExternal *const sim_externals[] = {",
                    (uintptr_t)table[i], i == count - 1 ? "};\n" : "");
    return text_string(&text);
}

static bool start_cc(Native *native) {
    Arena *arena = native->work = arena_scratch(native->arena);
    Workspace *workspace = cc_exists(arena) ? workspace_open(arena) : NULL;
    const char *text = workspace ? arena_printf(arena, "%s%s", native->text, native->table) : "";
    const char *source = workspace ? workspace_write(workspace, "model.c", text, strlen(text)) : NULL;
    if (!source) return false;
    native->library = workspace_path(workspace, "model.so");
    CcArguments options = {0};
    cc_add_words(arena, &options, native->leaves_out_cold ? "-O1 -DSIM_COLD(function)=0" : cc_optimization(text));
    cc_add_words(arena, &options,
                 THIS_PROCESSOR " -w -pipe -shared -fPIC -fno-plt -Wl,-Bsymbolic " CC_EXACT_OPTIONS " -o");
    PUSH(arena, options, native->library);
    PUSH(arena, options, source);
    PUSH(arena, options, "-lm");
    native->job = cc_start(workspace, &options);
    return true;
}

/* `code`, with the functions that it lacks taken from `earlier`. */
static const SimCode *completed(Arena *arena, const SimCode *code, const SimCode *earlier) {
    SimCode *whole = COPY_ARRAY(arena, code, 1);
#define X(member, is_cold)                                                                                             \
    if (!whole->member) whole->member = earlier->member;
    SIM_FUNCTIONS(X)
#undef X
    SimLoopCode *loops = COPY_ARRAY(arena, code->loops, code->loop_count);
    FOR_EACH (i, code->loop_count)
        if (!loops[i].residuals) loops[i] = earlier->loops[i];
    whole->loops = loops;
    return whole;
}

static void adopt_library(Native *native) {
    void *handle = open_library(native->arena, native->library, RTLD_NOW);
    const SimCode *code = handle ? dlsym(handle, "sim_code") : NULL;
    if (code) native->code = native->leaves_out_cold ? completed(native->arena, code, native->code) : code;
}

static void end_job(Native *native) {
    if (native->work) arena_release(native->work);
    native->work = NULL;
    native->job = NULL;
}

static void settle(Native *native) {
    native->is_settled = true;
    end_job(native);
}

/* Returns how many milliseconds to wait for the next look. */
static int64_t advance(Native *native, int64_t now) {
    if (setjmp(native->out_of_memory) != 0) {
        settle(native);
        return 0;
    }
    CcState state = native->job ? cc_poll(native->job) : start_cc(native) ? CC_RUNNING : CC_FAILED;
    if (state == CC_RUNNING) return POLL_MS;
    if (state == CC_SUCCEEDED) adopt_library(native);
    if (state == CC_SUCCEEDED && native->leaves_out_cold) {
        native->leaves_out_cold = false;
        end_job(native);
        return now - native->first_look; /* the rest takes longer, so only a run that goes on as long again can gain */
    }
    settle(native);
    return 0;
}

const SimCode *native_code(Native *native) {
    if (atomic_load_explicit(&native->is_settled, memory_order_relaxed)) return native->code;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &clock);
    int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1000000, due = native->next_look;
    if (now >= due && !atomic_flag_test_and_set(&native->is_busy)) {
        if (due == 0) native->first_look = now;
        if (!native->is_settled) native->next_look = now + (due == 0 ? PATIENCE_MS : advance(native, now));
        atomic_flag_clear(&native->is_busy);
    }
    return native->code;
}

static void compile_now(Compilation *compilation, Native *native) {
    if (setjmp(native->out_of_memory) != 0) longjmp(compilation->escape, 1);
    if (!cc_exists(native->arena)) {
        report_usage(compilation, (Span){0}, "no-compiler",
                     "--engine cc needs a C compiler: install one as cc, or set CC");
    } else if (!start_cc(native)) {
        report_usage(compilation, (Span){0}, "temporary-folder", "cannot write a temporary file: %s", strerror(errno));
    } else if (!cc_wait(native->job)) {
        const char *output = cc_output(native->job);
        report_usage(compilation, (Span){0}, "compiler-failed", "the C compiler failed%s%s", *output ? ":\n" : "",
                     output);
    } else {
        adopt_library(native);
        if (!native->code)
            report_usage(compilation, (Span){0}, "compiler-failed", "cannot load the compiled model: %s", dlerror());
    }
    settle(native);
}

static void release_arena(void *arena) {
    arena_release(arena);
}

Native *native_load(Compilation *compilation, const char *text, const Externals *externals, NativeEngine engine) {
    Arena *arena = compilation->arena;
    void *const *table =
        native_has_externals(externals) ? foreign_load(compilation, arena, externals, engine == NATIVE_CC) : NULL;
    if (native_has_externals(externals) && !table) return NULL;
    Native *native = NEW(arena, Native);
    native->arena = arena_create(&native->out_of_memory);
    if (!native->arena) longjmp(compilation->escape, 1);
    arena_defer(arena, release_arena, native->arena);
    native->text = text;
    native->table = table ? table_text(arena, table, externals->functions.count) : "";
    atomic_flag_clear(&native->is_busy);
    native->is_settled = engine != NATIVE_AUTO;
    native->leaves_out_cold = engine == NATIVE_AUTO && strlen(text) > LARGEST_IN_ONE_GO;
    if (engine == NATIVE_CC)
        compile_now(compilation, native);
    else
        native->code = load_with_tcc(compilation, arena, text, table, "sim_code");
    return native->code ? native : NULL;
}
