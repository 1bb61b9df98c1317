#include "runtime/io/escape.h"

#include <stdbool.h>
#include <string.h>

void sim_write_csv_text(FILE *stream, const char *text) {
    bool is_quoted = text[strcspn(text, ",\"\r\n")] != '\0';
    if (is_quoted) putc('"', stream);
    /* A spreadsheet would take it for a formula. */
    if (*text && strchr("=+-@\t\r", *text)) putc('\'', stream);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        fprintf(stream, "%.*s\"\"", (int)(quote - text), text);
    fputs(text, stream);
    if (is_quoted) putc('"', stream);
}

/* mbrlen would need a locale that the machine may lack. The limits on the second byte are those of RFC 3629. */
int32_t sim_character_size(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    int32_t size = *bytes < 0x80   ? 1
                   : *bytes < 0xC2 ? 0
                   : *bytes < 0xE0 ? 2
                   : *bytes < 0xF0 ? 3
                   : *bytes < 0xF5 ? 4
                                   : 0;
    for (int32_t i = 1; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80) return 0;
    bool is_overlong = (*bytes == 0xE0 && bytes[1] < 0xA0) || (*bytes == 0xF0 && bytes[1] < 0x90);
    bool is_out_of_range = (*bytes == 0xED && bytes[1] > 0x9F) || (*bytes == 0xF4 && bytes[1] > 0x8F);
    return is_overlong || is_out_of_range ? 0 : size;
}

/* NULL if the character may stand as it is. In an attribute, a parser would turn a tab or a line break into a blank. */
static const char *markup_for(const char *text, int32_t size) {
    switch (*text) {
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '&': return "&amp;";
    case '"': return "&quot;";
    case '\t': return "&#9;";
    case '\n': return "&#10;";
    case '\r': return "&#13;";
    default: break;
    }
    bool is_allowed = size > 0 && (unsigned char)*text >= ' ' && strncmp(text, "\xEF\xBF\xBE", 3) != 0 &&
                      strncmp(text, "\xEF\xBF\xBF", 3) != 0;
    return is_allowed ? NULL : "&#xFFFD;";
}

void sim_write_markup_text(FILE *stream, const char *text) {
    while (*text) {
        int32_t size = sim_character_size(text);
        const char *markup = markup_for(text, size);
        fwrite(markup ? markup : text, 1, markup ? strlen(markup) : (size_t)size, stream);
        text += size ? size : 1;
    }
}
