#include "compiler/base/text.h"

#include <stdio.h>
#include <string.h>

void text_append_bytes(Text *text, const char *bytes, size_t size) {
    if (size == 0) return;
    RESERVE(text->arena, text->bytes, (int64_t)size);
    memcpy(text->bytes.items + text->bytes.count, bytes, size);
    text->bytes.count += (int32_t)size;
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char character) {
    PUSH(text->arena, text->bytes, character);
}

/* Most of a large model's C text is subscripts, which printf would take several times as long to write. */
void text_append_integer(Text *text, int64_t integer) {
    char digits[sizeof "-9223372036854775808"], *first = digits + sizeof digits;
    uint64_t magnitude = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    do *--first = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (integer < 0) *--first = '-';
    text_append_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

static void append_formatted(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static void append_formatted(Text *text, const char *format, va_list arguments) {
    enum { USUAL_SIZE = 64 };
    va_list again;
    va_copy(again, arguments);
    RESERVE(text->arena, text->bytes, USUAL_SIZE);
    int room = text->bytes.capacity - text->bytes.count;
    int size = vsnprintf(text->bytes.items + text->bytes.count, (size_t)room, format, arguments);
    if (size >= room) {
        RESERVE(text->arena, text->bytes, size + 1);
        vsnprintf(text->bytes.items + text->bytes.count, (size_t)size + 1, format, again);
    }
    va_end(again);
    text->bytes.count += size;
}

/* Writing C text is mostly %s and %d, for which vsnprintf takes a fifth of a whole compilation. */
void text_vprintf(Text *text, const char *format, va_list arguments) {
    for (;; format += 2) {
        size_t length = strcspn(format, "%");
        text_append_bytes(text, format, length);
        format += length;
        if (*format == '\0') return;
        if (format[1] == 's')
            text_append(text, va_arg(arguments, const char *));
        else if (format[1] == 'd')
            text_append_integer(text, va_arg(arguments, int));
        else
            break;
    }
    append_formatted(text, format, arguments);
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(Text *text) {
    text_append_char(text, '\0');
    text->bytes.count--;
    return text->bytes.items;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    enum { USUAL_SIZE = 32 };
    Text text = {.arena = arena};
    RESERVE(arena, text.bytes, USUAL_SIZE);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    text_append_char(&text, '\0');
    return text.bytes.items;
}
