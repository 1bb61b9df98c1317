/* What makes generated C readable: the model's names for places, and each equation's origin. */
#include "compiler/emit/body.h"

#include <string.h>

enum {
    MOST_NAMES = 1000, /* nobody reads further, and every name costs compile time */
    LONGEST_QUOTE = 90
};

static bool is_alphanumeric(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9');
}

static const char *prefix_of(const Emitter *emitter, int32_t place) {
    const DaeVariable *variable = emitter_variable(emitter, emitter->placed.items[place]);
    if (variable->variability <= VARIABILITY_PARAMETER) return "P";
    return place >= SIM_FIRST_STATE && place < SIM_FIRST_STATE + emitter->form->states.count ? "X" : "Y";
}

static const char *make_name(Coder *coder, int32_t place) {
    Emitter *emitter = coder->emitter;
    Text name = {.arena = emitter->scratch};
    text_append(&name, prefix_of(emitter, place));
    bool is_after_gap = true;
    for (const char *at = dae_variable_name(emitter->scratch, emitter->dae, emitter->placed.items[place]); *at; at++) {
        if (is_alphanumeric(*at) && is_after_gap) text_append_char(&name, '_');
        if (is_alphanumeric(*at)) text_append_char(&name, *at);
        is_after_gap = !is_alphanumeric(*at);
    }
    /* Headers and routines use no name of this form, and no other name here has two underscores together. */
    if (name.bytes.count == 1 || key_find(&coder->taken_names, name.bytes.items, (size_t)name.bytes.count) >= 0)
        text_printf(&name, "__%d", place);
    key_intern(emitter->scratch, &coder->taken_names, name.bytes.items, (size_t)name.bytes.count);
    text_printf(&coder->names, "    %s = %d,\n", text_string(&name), place);
    return text_string(&name);
}

void labels_write_place(Coder *coder, Text *text, int32_t place) {
    if (!coder->name_of[place] && place >= SIM_TIME && coder->taken_names.keys.count < MOST_NAMES)
        coder->name_of[place] = make_name(coder, place);
    if (coder->name_of[place])
        text_append(text, coder->name_of[place]);
    else
        text_append_integer(text, place);
}

/* On one line, in ASCII, and with nothing that could open or close a comment or form a trigraph. */
static void write_quoted(Text *text, const char *bytes, size_t size) {
    char previous = ' ';
    size_t at = 0;
    for (int32_t written = 0; at < size && written < LONGEST_QUOTE; at++) {
        unsigned char byte = (unsigned char)bytes[at];
        char character = (char)(byte <= ' ' || byte > '~' || byte == '\\' ? ' ' : byte);
        if (character == ' ' && previous == ' ') continue;
        if ((previous == '*' && character == '/') || (previous == '/' && character == '*') ||
            (previous == '?' && character == '?'))
            text_append_char(text, ' ');
        text_append_char(text, previous = character);
        written++;
    }
    if (at < size) text_append(text, "...");
}

bool labels_write_origin(Coder *coder, Text *text, int32_t site) {
    Emitter *emitter = coder->emitter;
    Span span = texts_site_span(emitter, site);
    const Source *source = source_of(emitter->compilation, span);
    if (!source) return false;
    const char *slash = strrchr(source->path, '/'), *file = slash ? slash + 1 : source->path;
    text_append(text, "/* ");
    write_quoted(text, file, strlen(file));
    text_printf(text, ":%d  ", emitter->tables.sites.items[site].line);
    uint32_t begin = span.begin - source->base, end = span.end - source->base;
    if (begin < end && end <= source->size) write_quoted(text, source->text + begin, end - begin);
    text_append(text, " */");
    return true;
}
