/* Strings as handles: each text is stored once, so equal strings have equal handles. Between steps a handle lives only
 * among the instance's values, so the texts that none of those could name are dropped from time to time. */
#include "runtime/core/private.h"
#include "runtime/limits.h"

#include <stdarg.h>

/* Wider than any use, and narrow enough that a typing error cannot exhaust memory. */
enum { LONGEST_FIELD = 1 << 20, FORMAT_SIZE = 32 };

enum { SPARE_STRINGS = 1024 }; /* made between two sweeps, at least */

static int32_t *slot_of(const SimStrings *strings, const char *text) {
    uint32_t hash = 2166136261U, mask = 2 * strings->capacity - 1;
    for (const char *at = text; *at; at++) hash = (hash ^ (unsigned char)*at) * 16777619U;
    while (strings->slots[hash & mask] && strcmp(strings->texts[strings->slots[hash & mask] - 1], text) != 0) hash++;
    return &strings->slots[hash & mask];
}

static void rehash(SimInstance *s, int32_t capacity) {
    SimStrings *strings = &s->strings;
    strings->texts = sim_reallocate(s, strings->texts, capacity, sizeof *strings->texts);
    int32_t *slots = SIM_NEW(s, int32_t, 2 * (size_t)capacity);
    sim_release(s, strings->slots);
    strings->slots = slots;
    strings->capacity = capacity;
    for (int32_t i = 0; i < strings->count; i++) {
        if (strings->texts[i]) *slot_of(strings, strings->texts[i]) = i + 1;
    }
}

static double put(SimInstance *s, int32_t handle, const char *text) {
    SimStrings *strings = &s->strings;
    if (handle == strings->capacity) rehash(s, strings->capacity ? 2 * strings->capacity : 16);
    strings->count += handle == strings->count;
    strings->texts[handle] = text;
    if (text) *slot_of(strings, text) = handle + 1;
    return handle;
}

static double append(SimInstance *s, const char *text) {
    SimStrings *strings = &s->strings;
    while (strings->first_free < strings->count && strings->texts[strings->first_free]) strings->first_free++;
    strings->recent_count++;
    return put(s, strings->first_free, text);
}

static int32_t literal_count(const SimInstance *s) {
    return s->model->strings.count > 0 ? s->model->strings.count : 1;
}

static const char *literal(const SimInstance *s, int32_t handle) {
    return handle == 0 ? "" : s->model->text.rows + s->model->strings.rows[handle];
}

static int32_t find(SimInstance *s, const char *text) {
    while (s->strings.count < literal_count(s)) append(s, literal(s, s->strings.count));
    return *slot_of(&s->strings, text) - 1;
}

/* Takes over a text from sim_allocate. */
static double adopt(SimInstance *s, char *text) {
    int32_t handle = find(s, text);
    if (handle < 0) return append(s, text);
    sim_release(s, text);
    return handle;
}

double sim_string_handle(SimInstance *s, const char *text) {
    int32_t handle = find(s, text);
    if (handle >= 0) return handle;
    size_t size = strlen(text) + 1;
    return append(s, memcpy(SIM_NEW(s, char, size), text, size));
}

const char *sim_string_text(SimInstance *s, double handle) {
    if (handle >= 0 && handle < literal_count(s)) return literal(s, (int32_t)handle);
    const char *text = handle >= 0 && handle < s->strings.count ? s->strings.texts[(int32_t)handle] : NULL;
    return text ? text : "";
}

__attribute__((format(printf, 2, 0))) static double print_arguments(SimInstance *s, const char *format,
                                                                    va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0 || length > SIM_LONGEST_STRING)
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "a string has at most %d bytes", SIM_LONGEST_STRING);
    char *text = SIM_NEW(s, char, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return adopt(s, text);
}

__attribute__((format(printf, 2, 3))) static double printed(SimInstance *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    double handle = print_arguments(s, format, arguments);
    va_end(arguments);
    return handle;
}

double sim_string_join(SimInstance *s, double left, double right) {
    return printed(s, "%s%s", sim_string_text(s, left), sim_string_text(s, right));
}

double sim_string_compare(SimInstance *s, double left, double right) {
    int order = strcmp(sim_string_text(s, left), sim_string_text(s, right));
    return order;
}

static int field_size(SimInstance *s, double size) {
    if (!(size <= LONGEST_FIELD)) {
        sim_fail(s, SIM_RETRY, SIM_NO_SITE, "String() is asked for %.9g characters; the limit is %d", size,
                 LONGEST_FIELD);
    }
    return size > 0 ? (int)size : 0;
}

double sim_string_of_number(SimInstance *s, double number, double significant_digits) {
    return printed(s, "%.*g", field_size(s, significant_digits), number);
}

double sim_string_pad(SimInstance *s, double string, double minimum_length, double is_left_justified) {
    int width = field_size(s, minimum_length);
    return printed(s, "%*s", is_left_justified != 0 ? -width : width, sim_string_text(s, string));
}

static const char *skip_size(SimInstance *s, const char *at) {
    size_t digits = strspn(at, "0123456789");
    double size = 0;
    for (size_t i = 0; i < digits; i++) size = 10 * size + (at[i] - '0');
    field_size(s, size);
    return at + digits;
}

/* MLS 3.7.1.2: the format is [flags][width][.precision]conversion, which is checked before printf sees it. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
double sim_string_format(SimInstance *s, double number, double format) {
    const char *text = sim_string_text(s, format);
    const char *end = skip_size(s, text + strspn(text, "-+ #0"));
    if (*end == '.') end = skip_size(s, end + 1);
    int length = (int)(end - text);
    if (strlen(end) != 1 || !strchr("feEgGdiouxXc", *end) || length > FORMAT_SIZE) {
        sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "\"%s\" is not a format that String() knows", text);
    }
    bool is_real = strchr("feEgG", *end);
    char conversion[FORMAT_SIZE + sizeof "%llf"];
    snprintf(conversion, sizeof conversion, "%%%.*s%s%c", length, text, is_real || *end == 'c' ? "" : "ll", *end);
    if (is_real) return printed(s, conversion, number);
    if (!(fabs(number) < 0x1p63) || number != floor(number)) {
        sim_fail(s, SIM_RETRY, SIM_NO_SITE, "the format \"%s\" needs an Integer, not %.9g", text, number);
    }
    return *end == 'c' ? printed(s, conversion, (int)fmod(number, 256)) : printed(s, conversion, (long long)number);
}
#pragma GCC diagnostic pop

static void drop(SimInstance *s, int32_t handle) {
    sim_release(s, (char *)s->strings.texts[handle]);
    s->strings.texts[handle] = NULL;
    s->strings.first_free = 0;
}

/* Any number that could be a handle is taken for one. */
static void mark(const SimInstance *s, uint8_t *is_named, const double *values, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (values[i] >= 0 && values[i] < s->strings.count) is_named[(int32_t)values[i]] = true;
    }
}

void sim_sweep_strings(SimInstance *s) {
    int32_t value_count = s->model->summary.value_count;
    if (s->strings.recent_count < SPARE_STRINGS + value_count) return;
    uint8_t *is_named = SIM_NEW(s, uint8_t, s->strings.count);
    const double *holders[] = {s->v, s->given.values, s->given.starts, s->initial_point};
    for (size_t i = 0; i < sizeof holders / sizeof *holders; i++)
        mark(s, is_named, holders[i], holders[i] ? value_count : 0);
    mark(s, is_named, &s->progress.termination, 1);
    for (int32_t handle = literal_count(s); handle < s->strings.count; handle++) {
        if (!is_named[handle]) drop(s, handle);
    }
    sim_release(s, is_named);
    s->strings.recent_count = 0;
    rehash(s, s->strings.capacity);
}

/* A restored string must get its old handle, so all others go. A dropped one is saved as empty. */
void sim_archive_strings(SimInstance *s, SimArchive *archive) {
    SimStrings *strings = &s->strings;
    int32_t first = literal_count(s);
    int32_t count = sim_archive_count(s, archive, strings->count > first ? strings->count - first : 0, 1);
    if (archive->from) {
        find(s, "");
        while (strings->count > first) drop(s, --strings->count);
        rehash(s, strings->capacity);
    }
    for (int32_t handle = first; handle < first + count; handle++) {
        char *text = archive->from ? NULL : (char *)strings->texts[handle];
        int32_t length = sim_archive_count(s, archive, text ? (int32_t)strlen(text) : 0, 1);
        if (archive->from && length > 0) text = SIM_NEW(s, char, (size_t)length + 1);
        sim_archive(s, archive, text, length);
        if (archive->from) put(s, handle, text);
    }
}

typedef struct {
    const char *text;
    double handle;
} Interning;

static void intern(SimInstance *s, void *context) {
    Interning *interning = context;
    interning->handle = sim_string_handle(s, interning->text);
}

bool sim_try_string_handle(SimInstance *s, const char *text, double *handle) {
    Interning interning = {text ? text : "", 0};
    bool has_handle = sim_guard(s, intern, &interning);
    *handle = interning.handle;
    return has_handle;
}
