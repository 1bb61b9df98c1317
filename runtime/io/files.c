#include "runtime/io/files.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* Counts of rows and cells fit 32 bits, and an endless device is refused soon. */
#define LARGEST_FILE ((size_t)1 << 30)

bool sim_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool sim_is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool sim_check_not_input(const char *path, SimWords inputs) {
    for (int32_t i = 0; i < inputs.count; i++)
        if (sim_is_same_file(path, inputs.items[i]))
            return sim_refuse("-o %s would overwrite a file that this command reads", path);
    return true;
}

char *sim_file_read(SimPool *pool, const char *path, size_t *size) {
    enum { CHUNK = 1 << 16 };
    FILE *stream = fopen(path, "rbe");
    char *bytes = NULL;
    *size = 0;
    while (stream && !feof(stream) && !ferror(stream) && *size <= LARGEST_FILE) {
        bytes = sim_pool_reserve(pool, bytes, *size + CHUNK + 1, 1);
        *size += fread(bytes + *size, 1, CHUNK, stream);
        bytes[*size] = '\0';
    }
    bool is_read = stream && feof(stream);
    if (!is_read) sim_refuse("cannot read '%s': %s", path, *size > LARGEST_FILE ? "it is over 1 GiB" : strerror(errno));
    if (stream) fclose(stream);
    return is_read ? bytes : NULL;
}

bool sim_refuse_write(const char *path) {
    if (strcmp(path, "-") == 0) return sim_refuse("cannot write to standard output: %s", strerror(errno));
    return sim_refuse("cannot write '%s': %s", path, strerror(errno));
}

FILE *sim_file_create(const char *path) {
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "wbe");
    if (!stream) sim_refuse_write(path);
    return stream;
}

bool sim_file_close(FILE *stream, const char *path) {
    bool is_written = fflush(stream) == 0 && !ferror(stream);
    clearerr(stream);
    if (stream != stdout && fclose(stream) != 0) is_written = false;
    return is_written || errno == EPIPE || sim_refuse_write(path);
}

bool sim_file_write(const char *path, const void *bytes, size_t size) {
    FILE *stream = sim_file_create(path);
    if (!stream) return false;
    fwrite(bytes, 1, size, stream);
    return sim_file_close(stream, path);
}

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

/* The size of the character at `text` if XML allows it, else 0. */
static int32_t markup_character_size(const unsigned char *text) {
    if (*text < 0x80) return *text >= ' ' || *text == '\n' || *text == '\t';
    int32_t size = *text < 0xC2 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : *text < 0xF5 ? 4 : 0;
    for (int32_t i = 1; i < size; i++)
        if ((text[i] & 0xC0) != 0x80) return 0;
    return size;
}

void sim_write_markup_text(FILE *stream, const char *text) {
    while (*text) {
        int32_t size = markup_character_size((const unsigned char *)text);
        if (size == 0)
            fputs("&#xFFFD;", stream);
        else if (*text == '<' || *text == '>' || *text == '&')
            fputs(*text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;", stream);
        else if (*text == '"')
            fputs("&quot;", stream);
        else
            fwrite(text, 1, (size_t)size, stream);
        text += size ? size : 1;
    }
}

void sim_write_base64(FILE *stream, const void *bytes, size_t size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        unsigned char group[3] = {0};
        size_t count = size - at < 3 ? size - at : 3;
        memcpy(group, (const char *)bytes + at, count);
        uint32_t bits = (uint32_t)(group[0] << 16 | group[1] << 8 | group[2]);
        for (size_t i = 0; i < 4; i++) putc(i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=', stream);
    }
}
