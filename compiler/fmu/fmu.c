/* Puts an FMU together, by FMI 2.0 section 2.3 and FMI 3.0 section 2.5. The same model gives the same bytes. */
#include "compiler/fmu/fmu.h"
#include "compiler/base/hash.h"
#include "compiler/fmu/description.h"
#include "runtime/io/files.h"
#include "runtime/io/names.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <minizip/zip.h>
#include <string.h>

#ifdef __aarch64__
#define PLATFORM_3 "aarch64-linux"
#else
#define PLATFORM_3 "x86_64-linux"
#endif

enum { WORDS_PER_LINE = 8, NAME_IS_UTF8 = 1 << 11 /* a flag of ZIP; without it, a name is in code page 437 */ };

typedef struct {
    const Bundle *bundle;
    Arena *arena;
    Workspace *workspace;
    FmuFacts facts;
    FileVector files;
} Package;

static void add(Package *package, const char *folder, EmbeddedFile file) {
    file.path = arena_printf(package->arena, "%s%s", folder, file.path);
    PUSH(package->arena, package->files, file);
}

static void add_source(Package *package, EmbeddedFile file) {
    if (sim_has_extension(file.path, ".c")) PUSH(package->arena, package->facts.sources, file.path);
    add(package, "sources/", file);
}

static const char *identifier_of(Arena *arena, const char *name) {
    char *identifier = arena_printf(arena, "%s%s", isalpha((unsigned char)*name) ? "" : "m", name);
    for (char *c = identifier; *c; c++)
        if (!isalnum((unsigned char)*c)) *c = '_';
    return identifier;
}

static const char *token_of(const Bundle *bundle) {
    uint64_t first = hash_string(0, bundle->code);
    uint64_t second = hash_string(hash_bytes(first, bundle->data.bytes, bundle->data.size), simcc_version);
    return arena_printf(bundle->compilation->arena,
                        "{%08" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%04" PRIx64 "-%012" PRIx64 "}", first >> 32,
                        first >> 16 & 0xffff, first & 0xffff, second >> 48, second & 0xffffffffffff);
}

/* Importers compile C and nothing else, so here the tables are numbers, and the solvers those that need only libm. */
static const char *image_text(const Package *package) {
    const EmbeddedFile *data = &package->bundle->data;
    Text text = {.arena = package->arena};
    text_append(
        &text,
        "#include \"runtime/program/image.h\"\n\nextern const SimCode sim_code;\nstatic const uint64_t data[] = {");
    for (size_t i = 0; i < data->size / sizeof(uint64_t); i++) {
        uint64_t word;
        memcpy(&word, data->bytes + i * sizeof word, sizeof word);
        text_printf(&text, "%s0x%" PRIx64 ",", i % WORDS_PER_LINE ? "" : "\n    ", word);
    }
    text_append(&text,
                "};\nconst SimImage sim_image = {(const SimImageHeader *)data, &sim_code, &sim_small_solvers};\n");
    return text_string(&text);
}

static bool is_part_of_fmu(const Package *package, const EmbeddedFile *file) {
    static const char *const PARTS[] = {"core/",          "algebra/",    "integrators/",  "taylor/",     "functions/",
                                        "fmi/c",          "fmi/host.",   "fmi/defaults.", "io/excerpt.", "io/files.",
                                        "io/names.",      "io/nearest.", "io/number.",    "io/options.", "io/pool.",
                                        "program/image.", "generated.",  "model.",        "status."};
    if (strncmp(file->path, "runtime/", strlen("runtime/")) != 0 || bundle_uses_large_solvers(file)) return false;
    const char *name = file->path + strlen("runtime/");
    if (strcmp(name, package->facts.version == 2 ? "fmi/fmi2.c" : "fmi/fmi3.c") == 0) return true;
    FOR_EACH (i, COUNT_OF(PARTS))
        if (strncmp(name, PARTS[i], strlen(PARTS[i])) == 0) return strcmp(name, "integrators/all_solvers.c") != 0;
    return sim_has_extension(name, ".h") || sim_has_extension(name, ".inc");
}

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} Memory;

static void close_memory(void *resource) {
    Memory *memory = resource;
    if (memory->stream) (void)fclose(memory->stream);
    free(memory->bytes);
}

static Memory *open_memory(const Package *package) {
    Memory *memory = NEW(package->arena, Memory);
    arena_defer(package->arena, close_memory, memory);
    memory->stream = open_memstream(&memory->bytes, &memory->size);
    if (!memory->stream) longjmp(package->bundle->compilation->escape, 1);
    return memory;
}

static void add_memory(Package *package, const char *path, Memory *memory) {
    if (fflush(memory->stream) != 0 || ferror(memory->stream)) longjmp(package->bundle->compilation->escape, 1);
    add(package, "", (EmbeddedFile){path, memory->bytes, memory->size});
}

static void add_sources(Package *package) {
    const Bundle *bundle = package->bundle;
    add_source(package, text_file("model.c", bundle->code));
    add_source(package, text_file("image.c", image_text(package)));
    add_source(package, text_file("defaults.c", bundle_defaults_text(bundle, package->facts.token)));
    NativeLinkage linkage = {0};
    if (native_has_externals(bundle->externals)) {
        FileVector files = {0};
        linkage = bundle_copy_externals(bundle, &files);
        add_source(package, text_file("externals.c", bundle->externals->text));
        FOR_EACH (i, files.count) add(package, "sources/", files.items[i]);
        FOR_EACH (i, linkage.sources.count) PUSH(package->arena, package->facts.sources, linkage.sources.items[i]);
    }
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (is_part_of_fmu(package, file)) add_source(package, *file);
    Memory *description = open_memory(package);
    fmu_write_build_description(description->stream, &package->facts, &linkage);
    add_memory(package, "sources/buildDescription.xml", description);
}

static const char *place(const Package *package, const char *name, const char *text) {
    const char *path = workspace_write(package->workspace, name, text, strlen(text));
    if (!path) sim_refuse_write(workspace_path(package->workspace, name));
    return path;
}

/* Only the functions of FMI are visible, so several FMUs can live in one process. */
static bool add_binary(Package *package) {
    Arena *arena = package->arena;
    int32_t version = package->facts.version;
    const char *script = place(package, "exports", arena_printf(arena, "{ global: fmi%d*; local: *; };\n", version));
    const char *defaults =
        script ? place(package, "defaults.c", bundle_defaults_text(package->bundle, package->facts.token)) : NULL;
    if (!defaults) return false;
    Bundle bundle = *package->bundle;
    bundle.linkage.objects = (CcArguments){0};
    FOR_EACH (i, package->bundle->linkage.objects.count)
        PUSH(arena, bundle.linkage.objects, package->bundle->linkage.objects.items[i]);
    PUSH(arena, bundle.linkage.objects, defaults);
    PUSH(arena, bundle.linkage.objects, "-Xlinker");
    PUSH(arena, bundle.linkage.objects, arena_printf(arena, "--version-script=%s", script));
    EmbeddedFile binary =
        bundle_link(&bundle, arena_printf(arena, "-shared -fPIC -Wl,-z,defs,-u,fmi%dGetVersion", version));
    binary.path = arena_printf(arena, "%s/%s.so", version == 2 ? "linux64" : PLATFORM_3, package->facts.identifier);
    if (binary.bytes) add(package, "binaries/", binary);
    return binary.bytes != NULL;
}

static EmbeddedFile zip_files(const Package *package) {
    static const zip_fileinfo EARLIEST_DATE = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    const char *path = workspace_path(package->workspace, "model.fmu");
    zipFile archive = zipOpen(path, APPEND_STATUS_CREATE);
    bool is_written = archive != NULL;
    FOR_EACH (i, package->files.count) {
        EmbeddedFile file = package->files.items[i];
        is_written = is_written &&
                     zipOpenNewFileInZip4(archive, file.path, &EARLIEST_DATE, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                          Z_BEST_SPEED, 0, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, NULL, 0, 0,
                                          NAME_IS_UTF8) == ZIP_OK &&
                     zipWriteInFileInZip(archive, file.bytes, (unsigned)file.size) == ZIP_OK &&
                     zipCloseFileInZip(archive) == ZIP_OK;
    }
    if (archive && zipClose(archive, NULL) != ZIP_OK) is_written = false;
    if (!is_written) sim_refuse_write(path);
    return is_written ? bundle_read_file(package->bundle, path) : (EmbeddedFile){0};
}

EmbeddedFile fmu_build(const Bundle *bundle, SimInstance *s, int32_t version) {
    Arena *arena = arena_scratch(bundle->compilation->arena);
    const char *name = sim_text(bundle->model, bundle->model->summary.name);
    Package package = {
        bundle, arena, workspace_open(arena), {version, identifier_of(arena, name), token_of(bundle), {0}}, {0}};
    EmbeddedFile fmu = {0};
    if (!package.workspace) sim_refuse("cannot make a temporary folder: %s", strerror(errno));
    if (package.workspace && add_binary(&package)) {
        add_sources(&package);
        Memory *description = open_memory(&package);
        fmu_write_description(arena, description->stream, s, &package.facts);
        add_memory(&package, "modelDescription.xml", description);
        fmu = zip_files(&package);
    }
    arena_release(arena);
    return fmu;
}
