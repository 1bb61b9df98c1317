/* Text that grows in an arena. Start one with `Text text = {.arena = arena};`. */
#ifndef SIMCC_BASE_TEXT_H
#define SIMCC_BASE_TEXT_H

#include "compiler/base/arena.h"

#include <stdarg.h>

typedef struct {
    Arena *arena;
    VECTOR(char) bytes;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t size);
void text_append_char(Text *text, char character);
void text_append_integer(Text *text, int64_t integer);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Zero-terminated; valid until the text next grows. */
const char *text_string(Text *text);

#endif
