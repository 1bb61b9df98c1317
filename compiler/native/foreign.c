/* Loads a model's external code, once for the whole run, because it may hold state.
 * libtcc compiles the Include annotations afresh each time, so an edit to any file that they name is seen. If only
 * shared libraries are needed, or there is no `cc`, it also links them in memory. Otherwise its object serves as the
 * key under which the work of `cc` is cached as one shared library. */
#include "compiler/native/foreign.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static const char TABLE_NAME[] = "sim_externals";

const char *external_symbol(Arena *arena, const External *external) {
    if (!external->is_fortran) return external->symbol;
    char *symbol = arena_printf(arena, "%s_", external->symbol);
    for (char *c = symbol; *c; c++) *c = (char)tolower((unsigned char)*c);
    return symbol;
}

static void add_lines(Foreign *foreign, Diagnostic *error, const char *lines) {
    enum { MOST_LINES = 12 };
    for (int32_t i = 0; lines && *lines && i < MOST_LINES; i++) {
        int length = (int)strcspn(lines, "\n");
        diagnostic_add_detail(foreign->compilation, error, "%.*s", length, lines);
        lines += length + (lines[length] != '\0');
    }
}

/* The function that these messages mention, else the first with an Include, else the first. */
static const External *blamed(const Foreign *foreign, const char *messages) {
    const External *found = foreign->externals->functions.items[0]->external;
    FOR_EACH (i, foreign->externals->functions.count) {
        const External *external = foreign->externals->functions.items[i]->external;
        if (strstr(messages, external_symbol(foreign->arena, external))) return external;
        if (found->includes.count == 0 && external->includes.count > 0) found = external;
    }
    return found;
}

static void report_not_built(Foreign *foreign, const char *messages) {
    Diagnostic *error = report_error(foreign->compilation, blamed(foreign, messages)->span, "external-code",
                                     "the external code cannot be compiled and linked (MLS 12.9)");
    add_lines(foreign, error, messages);
    if (access("/usr/include/stdlib.h", F_OK) != 0)
        diagnostic_add_detail(foreign->compilation, error,
                              "the headers of the C library are missing; on Debian, install libc6-dev");
}

static void report_absent(Foreign *foreign, const Resolution *resolution) {
    Diagnostic *error =
        report_error(foreign->compilation, blamed(foreign, resolution->absent)->span, "external-symbol",
                     "no Include or Library defines the external function %s (MLS 12.9.4)", resolution->absent);
    FOR_EACH (i, foreign->unfound.count)
        diagnostic_add_detail(foreign->compilation, error,
                              "the library \"%s\" is neither in its LibraryDirectory nor on the system",
                              foreign->unfound.items[i]);
    add_lines(foreign, error, resolution->trouble);
}

static void *link_in_memory(Foreign *foreign, Blob object, const Resolution *resolution, const char **messages) {
    if (resolution->immovable) { /* libtcc would cut its addresses to 32 bits without a word */
        *messages = arena_printf(foreign->arena, "%s must be compiled with -fPIC", resolution->immovable);
        return NULL;
    }
    Tcc *tcc = open_tcc(foreign->lasting, TCC_OUTPUT_MEMORY);
    tcc_set_options(tcc->state, "-xb"); /* these paths have no extensions to tell that they are binary */
    bool is_linked = tcc_add_file(tcc->state, object.path) == 0;
    FOR_EACH (i, resolution->objects.count)
        is_linked &= tcc_add_file(tcc->state, resolution->objects.items[i].path) == 0;
    /* An archive may need members of any other, so each is offered as often as there are archives. */
    FOR_EACH (i, foreign->archives.count * foreign->archives.count)
        is_linked &= tcc_add_file(tcc->state, foreign->archives.items[i % foreign->archives.count]) == 0;
    FOR_EACH (i, resolution->imported.count)
        tcc_add_symbol(tcc->state, resolution->imported.items[i],
                       find_loaded_symbol(foreign, resolution->imported.items[i]));
    is_linked = is_linked && relocate_with_tcc(tcc);
    *messages = text_string(&tcc->messages);
    return is_linked ? tcc_get_symbol(tcc->state, TABLE_NAME) : NULL;
}

/* Runs `cc` with an output file added. With no bytes, `cc_messages` says why. */
static Blob run_cc(Foreign *foreign, CcArguments options, const char *name) {
    const char *output = workspace_path(foreign->workspace, name);
    PUSH(foreign->arena, options, "-o");
    PUSH(foreign->arena, options, output);
    CcJob *job = cc_start(foreign->workspace, &options);
    Blob result = cc_wait(job) ? read_blob(foreign->arena, output) : (Blob){0};
    foreign->cc_messages = cc_output(job);
    return result;
}

static Blob compile_with_cc(Foreign *foreign) {
    const char *text = foreign->externals->text;
    const char *path =
        foreign_workspace(foreign) ? workspace_write(foreign->workspace, "externals.c", text, strlen(text)) : NULL;
    if (!path) return (Blob){0};
    CcArguments options = foreign_cc_options(foreign);
    PUSH(foreign->arena, options, path);
    return run_cc(foreign, options, "externals.o");
}

static CcArguments library_options(const Foreign *foreign, Arena *arena) {
    CcArguments options = {0};
    if (foreign->archives.count > 0) PUSH(arena, options, "-Wl,--start-group");
    FOR_EACH (i, foreign->archives.count) PUSH(arena, options, foreign->archives.items[i]);
    if (foreign->archives.count > 0) PUSH(arena, options, "-Wl,--end-group");
    FOR_EACH (i, foreign->shared.count) {
        const char *path = foreign->shared.items[i], *slash = strrchr(path, '/');
        PUSH(arena, options, slash ? path : arena_printf(arena, "-l:%s", path));
        if (!slash) continue;
        cc_add_words(arena, &options, "-Xlinker -rpath -Xlinker");
        PUSH(arena, options, arena_string(arena, path, (size_t)(slash - path)));
    }
    return options;
}

static Blob link_with_cc(Foreign *foreign, Blob object, const Resolution *resolution) {
    CcArguments options = {0}, libraries = library_options(foreign, foreign->arena);
    cc_add_words(foreign->arena, &options, "-shared -Wl,-Bsymbolic,-z,noexecstack");
    PUSH(foreign->arena, options, object.path);
    FOR_EACH (i, resolution->objects.count) PUSH(foreign->arena, options, resolution->objects.items[i].path);
    FOR_EACH (i, libraries.count) PUSH(foreign->arena, options, libraries.items[i]);
    PUSH(foreign->arena, options, "-lm");
    return run_cc(foreign, options, "externals.so");
}

/* Reports nothing but a symbol that is absent; for any other failure it leaves `cc_messages`. */
static void *load_with_cc(Foreign *foreign, Blob tcc_object) {
    foreign->uses_cc = true;
    Blob object = tcc_object.bytes ? (Blob){0} : compile_with_cc(foreign),
         known = tcc_object.bytes ? tcc_object : object;
    if (!known.bytes) return NULL;
    uint64_t key = hash_bytes(foreign->fingerprint, known.bytes, known.size);
    Blob library = cache_find(foreign, key, ".so");
    if (!library.bytes) {
        if (!object.bytes) object = compile_with_cc(foreign);
        if (!object.bytes) return NULL;
        Resolution resolution = resolve_symbols(foreign, object);
        if (resolution.absent) report_absent(foreign, &resolution);
        if (!resolution.absent) library = link_with_cc(foreign, object, &resolution);
        if (library.bytes) library = cache_store(foreign, key, ".so", library);
        if (!library.bytes) return NULL;
    }
    void *handle = open_library(foreign->lasting, library.path, RTLD_NOW);
    if (!handle) foreign->cc_messages = arena_printf(foreign->arena, "%s", dlerror());
    return handle ? dlsym(handle, TABLE_NAME) : NULL;
}

/* Each compiler stands in where the other fails. */
static void *load(Foreign *foreign, bool prefers_cc) {
    int32_t errors = foreign->compilation->error_count;
    const char *messages = "";
    Blob object = compile_with_tcc(foreign, NULL, foreign->externals->text, &messages);
    bool has_cc = cc_exists(foreign->arena);
    prefers_cc |= !object.bytes || foreign->archives.count > 0 || foreign->source_files.count > 0;
    void *table = has_cc && prefers_cc ? load_with_cc(foreign, object) : NULL;
    if (!table && object.bytes && foreign->compilation->error_count == errors) {
        foreign->uses_cc = false;
        Resolution resolution = resolve_symbols(foreign, object);
        if (!resolution.absent) table = link_in_memory(foreign, object, &resolution, &messages);
        if (!table && has_cc && !prefers_cc) table = load_with_cc(foreign, object);
        if (!table && resolution.absent && foreign->compilation->error_count == errors)
            report_absent(foreign, &resolution);
    }
    if (!table && foreign->compilation->error_count == errors)
        report_not_built(foreign, foreign->cc_messages && *foreign->cc_messages ? foreign->cc_messages : messages);
    return table;
}

static Foreign foreign_create(Compilation *compilation, Arena *arena, Arena *lasting, const Externals *externals) {
    const char *compiler = getenv("CC");
    return (Foreign){.compilation = compilation,
                     .arena = arena,
                     .lasting = lasting,
                     .externals = externals,
                     .fingerprint = hash_string(hash_string(0, compiler ? compiler : ""), CC_EXACT_OPTIONS)};
}

void *const *foreign_load(Compilation *compilation, Arena *lasting, const Externals *externals, bool prefers_cc) {
    Foreign foreign = foreign_create(compilation, arena_scratch(lasting), lasting, externals);
    void *table = find_libraries(&foreign) ? load(&foreign, prefers_cc) : NULL;
    arena_release(foreign.arena);
    return table;
}

bool native_linkage(Compilation *compilation, const Externals *externals, NativeLinkage *linkage) {
    *linkage = (NativeLinkage){0};
    if (!native_has_externals(externals)) return true;
    Arena *arena = compilation->arena;
    int32_t errors = compilation->error_count;
    Foreign foreign = foreign_create(compilation, arena, arena, externals);
    if (!find_libraries(&foreign)) return false;
    foreign.uses_cc = cc_exists(arena);
    Blob object = foreign.uses_cc ? compile_with_cc(&foreign)
                                  : compile_with_tcc(&foreign, NULL, externals->text, &foreign.cc_messages);
    if (!object.bytes) {
        report_not_built(&foreign, foreign.cc_messages ? foreign.cc_messages : "");
        return false;
    }
    Resolution resolution = resolve_symbols(&foreign, object);
    if (resolution.absent) report_absent(&foreign, &resolution);
    foreign.include_folders.count -= foreign.headers != NULL;
    *linkage = (NativeLinkage){.include_folders = foreign.include_folders,
                               .definitions = foreign.definitions,
                               .sources = resolution.sources,
                               .stubs = resolution.stubs,
                               .libraries = library_options(&foreign, arena)};
    FOR_EACH (i, foreign.uses_cc ? resolution.objects.count : 0)
        PUSH(arena, linkage->objects, resolution.objects.items[i].path);
    return compilation->error_count == errors;
}
