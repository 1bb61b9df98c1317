/* Decides which code supplies each symbol, as a linker does with archives, but with C files as further members.
 * Nothing says which files make up a library that comes as source, so a file is compiled when it seems to define a
 * symbol that is missing, and taken if it does. Only if none seems to are the rest tried. */
#include "compiler/base/embedded.h"
#include "compiler/native/foreign.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LARGE_SOURCE = 200 * 1000 }; /* bytes; such a file takes seconds, and twice as many at -O2 */

typedef struct {
    Symbols symbols;
    const char *source; /* NULL for a member of an archive; "" for C of our own */
    Blob object;
} Member;

typedef enum { FOR_MODEL, FOR_SOURCE, FOR_ARCHIVE } Need;

typedef struct {
    Foreign *foreign;
    Arena *arena;
    Resolution result;
    VECTOR(Member) members;
    KeyTable offered; /* by members */
    IntVector offered_by;
    KeyTable defined, needed;
    VECTOR(Need) needs;
    const char **texts; /* of the source files; NULL until read */
    bool *is_compiled;
    Text stubs;
} Resolver;

CcArguments foreign_cc_options(const Foreign *foreign) {
    CcArguments options = {0};
    cc_add_words(foreign->arena, &options,
                 "-c -O2 -fPIC -D_GNU_SOURCE -Werror=implicit-function-declaration " CC_EXACT_OPTIONS);
    FOR_EACH (i, foreign->definitions.count) PUSH(foreign->arena, options, foreign->definitions.items[i]);
    FOR_EACH (i, foreign->include_folders.count)
        PUSH(foreign->arena, options, arena_printf(foreign->arena, "-I%s", foreign->include_folders.items[i]));
    return options;
}

static void add_members(Resolver *resolver, Blob file, const char *source) {
    SymbolsVector objects = {0};
    read_symbols(resolver->arena, file, &objects);
    FOR_EACH (i, objects.count) {
        FOR_EACH (k, objects.items[i].defined.count) {
            const char *name = objects.items[i].defined.items[k];
            if (key_intern(resolver->arena, &resolver->offered, name, strlen(name)) == resolver->offered_by.count)
                PUSH(resolver->arena, resolver->offered_by, resolver->members.count);
        }
        PUSH(resolver->arena, resolver->members, (Member){objects.items[i], source, file});
    }
}

static void take(Resolver *resolver, const Member *member, Need need) {
    FOR_EACH (i, member->symbols.defined.count) {
        const char *name = member->symbols.defined.items[i];
        key_intern(resolver->arena, &resolver->defined, name, strlen(name));
    }
    FOR_EACH (i, member->symbols.undefined.count) {
        const char *name = member->symbols.undefined.items[i];
        if (key_intern(resolver->arena, &resolver->needed, name, strlen(name)) == resolver->needs.count)
            PUSH(resolver->arena, resolver->needs, need);
    }
    if (member->symbols.needs_low_addresses) resolver->result.immovable = member->object.path;
    if (member->source && *member->source) PUSH(resolver->arena, resolver->result.sources, member->source);
    if (member->source) PUSH(resolver->arena, resolver->result.objects, member->object);
}

static bool take_offer(Resolver *resolver, const char *name) {
    int32_t offer = key_find(&resolver->offered, name, strlen(name));
    if (offer < 0) return false;
    const Member *member = &resolver->members.items[resolver->offered_by.items[offer]];
    take(resolver, member, member->source ? FOR_SOURCE : FOR_ARCHIVE);
    return true;
}

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The name on a line that is not indented, followed by a body, by old-style parameters or by an initializer. */
static bool seems_to_define(const char *text, const char *name) {
    for (const char *at = strstr(text, name); at; at = strstr(at + 1, name)) {
        const char *line = at, *next = at + strlen(name);
        while (line > text && line[-1] != '\n') line--;
        if (!is_name_character(*line) || (at > line && is_name_character(at[-1])) || is_name_character(*next)) continue;
        next += strspn(next, " \t");
        if (*next == '[' || *next == '=') return true;
        if (*next != '(') continue;
        for (int32_t depth = 1; depth > 0 && *++next;) depth += (*next == '(') - (*next == ')');
        next += *next != '\0';
        next += strspn(next, " \t\r\n");
        if (*next == '{' || isalpha((unsigned char)*next)) return true;
    }
    return false;
}

typedef struct {
    const char *source, *output;
    uint64_t key;
    CcJob *job;
} Compiling;

static Compiling start_compiling(Resolver *resolver, const char *source) {
    Foreign *foreign = resolver->foreign;
    Compiling compiling = {source, NULL, hash_string(foreign->fingerprint, source), NULL};
    const char *messages = NULL;
    Blob object = foreign->uses_cc ? cache_find(foreign, compiling.key, ".o")
                                   : compile_with_tcc(foreign, source, NULL, &messages);
    if (object.bytes) add_members(resolver, object, source);
    if (!object.bytes && !resolver->result.trouble) resolver->result.trouble = messages;
    if (object.bytes || !foreign->uses_cc || !foreign_workspace(foreign)) return compiling;
    compiling.output =
        workspace_path(foreign->workspace, arena_printf(resolver->arena, "%" PRIx64 ".o", compiling.key));
    CcArguments options = foreign_cc_options(foreign);
    if (read_blob(resolver->arena, source).size > LARGE_SOURCE) {
        PUSH(resolver->arena, options, "-O1");
        if (isatty(STDERR_FILENO))
            (void)fprintf(stderr, "note: compiling %s; later runs take it from the cache\n", source);
    }
    PUSH(resolver->arena, options, source);
    PUSH(resolver->arena, options, "-o");
    PUSH(resolver->arena, options, compiling.output);
    compiling.job = cc_start(foreign->workspace, &options);
    return compiling;
}

static void finish_compiling(Resolver *resolver, Compiling compiling) {
    if (!compiling.job) return;
    Blob object = cc_wait(compiling.job) ? read_blob(resolver->arena, compiling.output) : (Blob){0};
    if (object.bytes) object = cache_store(resolver->foreign, compiling.key, ".o", object);
    if (object.bytes) add_members(resolver, object, compiling.source);
    if (!object.bytes && !resolver->result.trouble) resolver->result.trouble = cc_output(compiling.job);
}

/* Compiles, on all processors, the files that seem to define this symbol or a later one that is missing; or all. */
static void compile_candidates(Resolver *resolver, int32_t first_needed, bool takes_all) {
    CcArguments files = resolver->foreign->source_files, missing = {0};
    for (int32_t i = first_needed; i < resolver->needed.keys.count; i++) {
        Key name = resolver->needed.keys.items[i];
        if (key_find(&resolver->offered, name.bytes, name.size) < 0 &&
            !find_loaded_symbol(resolver->foreign, name.bytes))
            PUSH(resolver->arena, missing, name.bytes);
    }
    VECTOR(Compiling) started = {0};
    int32_t finished = 0;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    FOR_EACH (i, files.count) {
        if (resolver->is_compiled[i]) continue;
        if (!resolver->texts[i]) resolver->texts[i] = read_blob(resolver->arena, files.items[i]).bytes;
        bool is_wanted = takes_all;
        FOR_EACH (k, resolver->texts[i] ? missing.count : 0)
            is_wanted = is_wanted || seems_to_define(resolver->texts[i], missing.items[k]);
        if (!is_wanted) continue;
        resolver->is_compiled[i] = true;
        if (finished < started.count && started.count - finished > processors)
            finish_compiling(resolver, started.items[finished++]);
        PUSH(resolver->arena, started, start_compiling(resolver, files.items[i]));
    }
    while (finished < started.count) finish_compiling(resolver, started.items[finished++]);
}

/* The C compiler's own support library, and a few functions of libc, exist only as archives that `cc` adds. */
static bool comes_with_cc(const char *name) {
    return *name == '_' || strcmp(name, "atexit") == 0 || strcmp(name, "pthread_atfork") == 0;
}

static void resolve(Resolver *resolver, int32_t number) {
    const char *name = resolver->needed.keys.items[number].bytes;
    Need need = resolver->needs.items[number];
    if (key_find(&resolver->defined, name, strlen(name)) >= 0 || take_offer(resolver, name)) return;
    if (find_loaded_symbol(resolver->foreign, name)) {
        PUSH(resolver->arena, resolver->result.imported, name);
        return;
    }
    compile_candidates(resolver, number, false);
    if (take_offer(resolver, name) || comes_with_cc(name)) return;
    bool is_broken = resolver->result.trouble != NULL;
    if (need != FOR_ARCHIVE && !is_broken) compile_candidates(resolver, number, true);
    if (!is_broken) resolver->result.trouble = NULL; /* among all files, some are for other systems */
    if (take_offer(resolver, name)) return;
    if (need == FOR_MODEL || is_broken) resolver->result.absent = name;
    /* A library may refer to a hook that only some of its users define. */
    if (need != FOR_MODEL &&
        name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] == '\0')
        text_printf(&resolver->stubs,
                    "void %s(void);\nvoid %s(void) {\n    ModelicaError(\"no library defines the function %s\");\n}\n",
                    name, name, name);
}

static void add_stubs(Resolver *resolver) {
    const char *text =
        arena_printf(resolver->arena, "void ModelicaError(const char *string);\n%s", text_string(&resolver->stubs));
    const char *name = arena_printf(resolver->arena, "undefined_%016" PRIx64 ".c", hash_string(0, text));
    const char *path = cache_provide(resolver->foreign, name, text);
    int32_t count = resolver->members.count;
    if (path) finish_compiling(resolver, start_compiling(resolver, path));
    if (resolver->members.count == count) return;
    resolver->result.stubs = text;
    LAST(resolver->members).source = "";
    take(resolver, &LAST(resolver->members), FOR_SOURCE);
    PUSH(resolver->arena, resolver->result.imported, "ModelicaError");
}

Resolution resolve_symbols(Foreign *foreign, Blob object) {
    Arena *arena = foreign->arena;
    Resolver resolver = {.foreign = foreign,
                         .arena = arena,
                         .stubs = {.arena = arena},
                         .texts = NEW_ARRAY(arena, const char *, foreign->source_files.count),
                         .is_compiled = NEW_ARRAY(arena, bool, foreign->source_files.count)};
    add_members(&resolver, object, NULL);
    if (resolver.members.count > 0) take(&resolver, &resolver.members.items[0], FOR_MODEL);
    FOR_EACH (i, foreign->archives.count) add_members(&resolver, read_blob(arena, foreign->archives.items[i]), NULL);
    const char *messages;
    if (!foreign->uses_cc)
        add_members(
            &resolver,
            compile_with_tcc(foreign, NULL, embedded_find("compiler/native/assets/tcc_helpers.h")->bytes, &messages),
            "");
    for (int32_t i = 0; i < resolver.needed.keys.count && !resolver.result.absent; i++) resolve(&resolver, i);
    if (resolver.stubs.bytes.count > 0) add_stubs(&resolver);
    return resolver.result;
}
