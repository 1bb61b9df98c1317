/* Source files, and the way from a span to a line and column. */
#include "compiler/base/compilation.h"

#include <string.h>

Source *source_add(Compilation *compilation, const char *path, const char *text, uint32_t size, bool is_library) {
    const Source *previous = compilation->sources.count ? LAST(compilation->sources) : NULL;
    uint32_t base = previous ? previous->base + previous->size + 1 : 1;
    if (size >= INT32_MAX - base) longjmp(compilation->escape, 1);
    Source *source = NEW(compilation->arena, Source);
    *source = (Source){.path = path, .text = text, .size = size, .base = base, .is_library = is_library};
    PUSH(compilation->arena, compilation->sources, source);
    return source;
}

Source *source_of(const Compilation *compilation, Span span) {
    if (span.begin == 0) return NULL;
    int32_t low = 0, high = compilation->sources.count;
    while (high - low > 1) {
        int32_t middle = (low + high) / 2;
        *(compilation->sources.items[middle]->base <= span.begin ? &low : &high) = middle;
    }
    return compilation->sources.items[low];
}

/* Whether the next eight bytes are all ASCII from the space on, as nearly all are. */
static bool is_plain_word(const char *bytes) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word | (word - ' ' * each)) & 0x80 * each) == 0;
}

static void index_lines(Arena *arena, Source *source) {
    PUSH(arena, source->line_starts, 0);
    for (uint32_t at = 0; at < source->size; at++) {
        while (at + sizeof(uint64_t) < source->size && is_plain_word(source->text + at)) at += sizeof(uint64_t);
        char byte = source->text[at];
        if ((byte & 0xC0) == 0x80) PUSH(arena, source->continuations, (int32_t)at);
        if (byte > '\r') continue;
        bool is_lone_return = byte == '\r' && (at + 1 == source->size || source->text[at + 1] != '\n');
        if (byte == '\n' || is_lone_return) PUSH(arena, source->line_starts, (int32_t)at + 1);
    }
}

static int32_t count_below(const IntVector *sorted, int32_t bound) {
    int32_t low = 0, high = sorted->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (sorted->items[middle] < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Location source_locate(Compilation *compilation, Span span) {
    Source *source = source_of(compilation, span);
    if (!source) return (Location){.line_text = ""};
    if (source->line_starts.count == 0) index_lines(compilation->arena, source);
    int32_t position = (int32_t)(span.begin - source->base), line = count_below(&source->line_starts, position + 1);
    int32_t start = source->line_starts.items[line - 1];
    int32_t end = line < source->line_starts.count ? source->line_starts.items[line] : (int32_t)source->size;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r')) end--;
    int32_t skipped = count_below(&source->continuations, position) - count_below(&source->continuations, start);
    return (Location){source,          line, 1 + position - start - skipped, source->text + start, end - start,
                      position - start};
}

bool span_is_users(const Compilation *compilation, Span span) {
    const Source *source = source_of(compilation, span);
    return source && !source->is_library;
}

Span span_join(Span first, Span last) {
    return (Span){first.begin, last.end};
}
