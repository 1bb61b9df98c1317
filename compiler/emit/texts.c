/* The model's table of text, and its table of places in the sources. */
#include "compiler/emit/emitter.h"

#include <string.h>

struct TextPool {
    KeyTable contents, site_keys;
    IntVector offsets; /* by content */
    Map offset_of;     /* by address, which spares hashing a long text again */
    VECTOR(Span) site_spans;
    int32_t latest_site;
};

static struct TextPool *pool_of(Emitter *emitter) {
    if (!emitter->texts) {
        emitter->texts = NEW(emitter->scratch, struct TextPool);
        PUSH(emitter->dae->arena, emitter->tables.text, '\0');
    }
    return emitter->texts;
}

int32_t texts_add_bytes(Emitter *emitter, const char *bytes, size_t size) {
    struct TextPool *pool = pool_of(emitter);
    if (size == 0) return 0;
    int32_t key = key_intern(emitter->scratch, &pool->contents, bytes, size);
    if (key == pool->offsets.count) {
        PUSH(emitter->scratch, pool->offsets, emitter->tables.text.count);
        RESERVE(emitter->dae->arena, emitter->tables.text, (int64_t)size + 1);
        memcpy(emitter->tables.text.items + emitter->tables.text.count, pool->contents.keys.items[key].bytes, size + 1);
        emitter->tables.text.count += (int32_t)size + 1;
    }
    return pool->offsets.items[key];
}

static int32_t add_by_address(Emitter *emitter, const char *text, int32_t size) {
    struct TextPool *pool = pool_of(emitter);
    int32_t *offset = map_get(&pool->offset_of, text);
    if (!offset) {
        offset =
            arena_integers(emitter->scratch, 1, texts_add_bytes(emitter, text, size < 0 ? strlen(text) : (size_t)size));
        map_put(emitter->scratch, &pool->offset_of, text, offset);
    }
    return *offset;
}

int32_t texts_add(Emitter *emitter, const char *text) {
    return add_by_address(emitter, text ? text : "", -1);
}

int32_t texts_site(Emitter *emitter, Span span) {
    struct TextPool *pool = pool_of(emitter);
    if (pool->site_spans.count && pool->site_spans.items[pool->latest_site].begin == span.begin)
        return pool->latest_site;
    pool->latest_site = key_intern(emitter->scratch, &pool->site_keys, &span.begin, sizeof span.begin);
    if (pool->latest_site == pool->site_spans.count) {
        Location location = source_locate(emitter->compilation, span);
        SimSite site = {.line = location.line, .column = location.column};
        site.file = texts_add(emitter, location.source ? location.source->path : NULL);
        site.line_text = add_by_address(emitter, location.line_text, location.line_size);
        PUSH(emitter->scratch, pool->site_spans, span);
        PUSH(emitter->dae->arena, emitter->tables.sites, site);
    }
    return pool->latest_site;
}

Span texts_site_span(const Emitter *emitter, int32_t site) {
    return emitter->texts->site_spans.items[site];
}
