#include "runtime/program/image.h"

#include "runtime/io/files.h"
#include "runtime/io/names.h"

#include <stdlib.h>
#include <string.h>

static const void *take_section(const char **at, size_t size) {
    const char *section = *at;
    *at += (size + SIM_IMAGE_ALIGNMENT - 1) / SIM_IMAGE_ALIGNMENT * SIM_IMAGE_ALIGNMENT;
    return section;
}

static bool read_defaults(SimPool *pool, const char *text, size_t size, SimOptions *options) {
    SimWords words = {0}, others = {0};
    for (const char *word = text; word < text + size; word += strlen(word) + 1)
        SIM_APPEND(pool, words.items, words.count, word);
    SIM_APPEND(pool, words.items, words.count, NULL);
    const SimOptionGroup groups[] = {{sim_parameter_options, options}, {sim_setting_options, options}, {0}};
    return sim_options_parse(pool, words.items, groups, &others);
}

static void replace_string(SimPool *pool, SimModel *model, int32_t *strings, int64_t row, const char *text) {
    size_t size = strlen(text) + 1;
    char *texts = sim_pool_reserve(pool, (void *)model->text.rows, (size_t)model->text.count + size, 1);
    memcpy(texts + model->text.count, text, size);
    strings[row] = model->text.count;
    model->text.rows = texts;
    model->text.count += (int32_t)size;
}

/* Each file keeps its name, whose extension may matter to the code that reads it. */
static bool unpack_resources(SimPool *pool, const char *at, int64_t count, SimOpenImage *open) {
    const char *temporary = getenv("TMPDIR");
    char *folder = sim_pool_printf(pool, "%s/simcc-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) return sim_refuse_write(folder);
    SIM_APPEND(pool, open->unpacked.items, open->unpacked.count, folder);
    SimModel *model = &open->model;
    int32_t *strings = SIM_POOL_NEW(pool, int32_t, model->strings.count);
    model->strings.rows = memcpy(strings, model->strings.rows, sizeof *strings * (size_t)model->strings.count);
    model->text.rows = sim_pool_text(pool, model->text.rows, (size_t)model->text.count);
    for (int32_t i = 0; i < count; i++) {
        const SimImageResource *resource = take_section(&at, sizeof *resource);
        const char *path =
            sim_pool_printf(pool, "%s/%d-%s", folder, i, strrchr(sim_text(model, strings[resource->string]), '/') + 1);
        SIM_APPEND(pool, open->unpacked.items, open->unpacked.count, path);
        if (!sim_file_write(path, take_section(&at, (size_t)resource->size), (size_t)resource->size)) return false;
        replace_string(pool, model, strings, resource->string, path);
    }
    return true;
}

bool sim_image_open(SimPool *pool, const SimImage *image, SimOpenImage *open) {
    const char *at = (const char *)image->data;
    const SimImageHeader *header = take_section(&at, sizeof *header);
    *open = (SimOpenImage){.model = {.summary = header->summary, .code = image->code}, .solvers = image->solvers};
#define X(Row, name)                                                                                                   \
    open->model.name.count = (int32_t)header->counts.name;                                                             \
    open->model.name.rows = take_section(&at, sizeof(Row) * (size_t)header->counts.name);
    SIM_TABLES(X)
#undef X
    const char *defaults = take_section(&at, (size_t)header->default_size);
    return read_defaults(pool, defaults, (size_t)header->default_size, &open->defaults) &&
           (header->resource_count == 0 || unpack_resources(pool, at, header->resource_count, open));
}

void sim_image_close(SimOpenImage *open) {
    while (open->unpacked.count > 0) remove(open->unpacked.items[--open->unpacked.count]);
}
