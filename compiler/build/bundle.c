/* The data that a built program carries: tables, default options and resources. */
#include "compiler/build/bundle.h"

#include "runtime/io/files.h"
#include "runtime/io/names.h"
#include "runtime/program/image.h"

#include <string.h>
#include <sys/stat.h>

static void write_section(Text *data, const void *bytes, size_t size) {
    if (size > 0) text_append_bytes(data, bytes, size);
    while (data->bytes.count % SIM_IMAGE_ALIGNMENT) text_append_char(data, '\0');
}

static void write_word(Text *words, const char *word) {
    text_append_bytes(words, word, strlen(word) + 1);
}

static void write_options(Text *words, const SimOption *option, const SimOptions *values) {
    for (; option->name; option++) {
        const void *field = (const char *)values + option->offset;
        SimWords given = option->kind == SIM_OPTION_WORDS ? *(const SimWords *)field : (SimWords){0};
        if (option->kind == SIM_OPTION_WORD && *(const char *const *)field) given = (SimWords){(const char **)field, 1};
        if (option->kind == SIM_OPTION_FLAG && *(const bool *)field) write_word(words, option->name);
        FOR_EACH (i, given.count) {
            write_word(words, option->name);
            write_word(words, given.items[i]);
        }
    }
}

/* A URI may also name a folder, to which the model adds the file's name. */
static bool is_resource(const FlatModel *flat, const char *text) {
    struct stat status;
    FOR_EACH (i, *text == '/' ? flat->resources.count : 0) {
        const char *path = flat->resources.items[i].path;
        if (strncmp(text, path, strlen(path)) == 0) return stat(text, &status) == 0 && S_ISREG(status.st_mode);
    }
    return false;
}

static bool write_resource(Bundle *bundle, Text *data, int32_t string) {
    SimPool pool = {.out_of_memory = &bundle->compilation->escape};
    size_t size;
    const char *bytes = sim_file_read(&pool, sim_text(bundle->model, bundle->model->strings.rows[string]), &size);
    if (bytes) {
        write_section(data, &(SimImageResource){string, (int64_t)size}, sizeof(SimImageResource));
        write_section(data, bytes, size);
    }
    sim_pool_release(&pool);
    return bytes != NULL;
}

static bool write_data(Bundle *bundle) {
    const SimModel *model = bundle->model;
    Arena *arena = bundle->compilation->arena;
    Text data = {.arena = arena}, words = {.arena = arena};
    write_options(&words, sim_parameter_options, &bundle->defaults);
    write_options(&words, sim_setting_options, &bundle->defaults);
    IntVector resources = {0};
    FOR_EACH (i, model->strings.count)
        if (is_resource(bundle->flat, sim_text(model, model->strings.rows[i]))) PUSH(arena, resources, i);

#define X(Row, name) model->name.count,
    SimImageHeader header = {model->summary, {SIM_TABLES(X)}, words.bytes.count, resources.count};
#undef X
    write_section(&data, &header, sizeof header);
#define X(Row, name) write_section(&data, model->name.rows, sizeof(Row) * (size_t)model->name.count);
    SIM_TABLES(X)
#undef X
    write_section(&data, words.bytes.items, (size_t)words.bytes.count);
    FOR_EACH (i, resources.count)
        if (!write_resource(bundle, &data, resources.items[i])) return false;
    bundle->data = (EmbeddedFile){"model.dat", data.bytes.items, (size_t)data.bytes.count};
    return true;
}

bool bundle_complete(Bundle *bundle) {
    const char *solver =
        bundle->defaults.solver ? bundle->defaults.solver : sim_text(bundle->model, bundle->model->summary.solver);
    bundle->needs_large_solvers =
        !sim_small_solvers_suffice(bundle->model) || (*solver && !sim_method_named(&sim_small_solvers, solver));
    return native_linkage(bundle->compilation, bundle->externals, &bundle->linkage) && write_data(bundle);
}

const char *bundle_image_text(const Bundle *bundle, const char *data_path) {
    Text text = {.arena = bundle->compilation->arena};
    text_printf(&text,
                "/* Defines sim_image of runtime/program/image.h. */\n"
                "    .section .data.rel.ro, \"aw\"\n"
                "    .balign 8\n"
                "    .globl sim_image\n"
                "sim_image:\n"
                "    .dc.a data, sim_code, sim_%s_solvers\n"
                "    .section .rodata\n"
                "    .balign 8\n"
                "data:\n"
                "    .incbin ",
                bundle->needs_large_solvers ? "all" : "small");
    bundle_write_string(&text, data_path);
    text_append(&text, "\n    .section .note.GNU-stack, \"\", %progbits\n");
    return text_string(&text);
}

bool bundle_needs_archive(const Bundle *bundle, const char *path) {
    return strncmp(path, "lib/", 4) == 0 &&
           (bundle->needs_large_solvers || strcmp(path, "lib/libsimrt.a") == 0 || strcmp(path, "lib/libcsv.a") == 0);
}
