/* A message, its source line, and marks beneath that line:
 *
 *     Tank.mo:8:3: error: the two sides of this equation have different units
 *         8 |   A * der(h) = q - h;
 *           |   ^~~~~~~~~~   ~~~~~
 *           |   |            m
 *           |   m3/s
 */
#include "runtime/io/excerpt.h"

#include "runtime/io/names.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A longer line is clipped around its first mark. */
enum { WINDOW_SIZE = 140, LEAD_SIZE = 40, TAB_WIDTH = 4, MOST_MARKS = 8, MOST_COLUMNS = TAB_WIDTH * (WINDOW_SIZE + 8) };

typedef struct {
    FILE *stream;
    bool use_colour;
    const SimExcerpt *excerpt;
    int32_t begin, end;               /* the bytes shown */
    int32_t columns[WINDOW_SIZE + 8]; /* where each of them stands */
} Window;

bool sim_stream_takes_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void set_style(const Window *window, const char *style) {
    if (window->use_colour) fprintf(window->stream, "\033[%sm", style);
}

static bool is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Control characters in a user's text must not steer the terminal. */
static char printable(char byte) {
    return (unsigned char)byte < ' ' || byte == 0x7F ? '?' : byte;
}

static void choose_bytes(Window *window) {
    const SimExcerpt *excerpt = window->excerpt;
    int32_t focus = excerpt->mark_count ? excerpt->marks[0].begin : 0;
    window->begin = 0;
    if (excerpt->size > WINDOW_SIZE && focus > LEAD_SIZE) {
        window->begin =
            focus - LEAD_SIZE < excerpt->size - WINDOW_SIZE ? focus - LEAD_SIZE : excerpt->size - WINDOW_SIZE;
        for (int32_t i = 0; i < 3 && is_continuation(excerpt->text[window->begin]); i++) window->begin++;
    }
    window->end = excerpt->size < window->begin + WINDOW_SIZE ? excerpt->size : window->begin + WINDOW_SIZE;
    for (int32_t i = 0; i < 3 && window->end < excerpt->size && is_continuation(excerpt->text[window->end]); i++)
        window->end++;
}

static void print_line(Window *window) {
    const SimExcerpt *excerpt = window->excerpt;
    fprintf(window->stream, "%5d | %s", excerpt->line, window->begin > 0 ? "..." : "");
    int32_t column = window->begin > 0 ? 3 : 0;
    for (int32_t at = window->begin; at < window->end; at++) {
        char byte = excerpt->text[at];
        window->columns[at - window->begin] = column;
        int32_t width = byte == '\t' ? TAB_WIDTH - column % TAB_WIDTH : !is_continuation(byte);
        if (byte == '\t')
            fprintf(window->stream, "%*s", width, "");
        else
            putc(printable(byte), window->stream);
        /* From U+3000 to U+DFFF, and past U+FFFF, most characters take two cells. */
        unsigned char lead = (unsigned char)byte;
        column += width + ((lead >= 0xE3 && lead <= 0xED) || lead >= 0xF0);
    }
    window->columns[window->end - window->begin] = column;
    fputs(window->end < excerpt->size ? "...\n" : "\n", window->stream);
}

static int32_t column_of(const Window *window, int32_t byte) {
    byte = byte < window->begin ? window->begin : byte > window->end ? window->end : byte;
    return window->columns[byte - window->begin];
}

static void print_annotation(const Window *window, const char *cells, int32_t width, const char *text) {
    fprintf(window->stream, "%*s | ", snprintf(NULL, 0, "%5d", window->excerpt->line), "");
    set_style(window, "1;32");
    fprintf(window->stream, "%.*s%s", width, cells, text);
    set_style(window, "0");
    putc('\n', window->stream);
}

static void print_underlines(const Window *window, int32_t count) {
    const SimMark *marks = window->excerpt->marks;
    char cells[MOST_COLUMNS];
    memset(cells, ' ', sizeof cells);
    int32_t caret = column_of(window, marks[0].begin), width = caret + 1;
    /* Named parts stand out only if the whole is not underlined too. */
    for (int32_t i = count > 1; i < count; i++) {
        int32_t first = column_of(window, marks[i].begin), last = column_of(window, marks[i].end);
        if (last > first) memset(cells + first, '~', (size_t)(last - first));
        if (last > first && last > width) width = last;
    }
    cells[caret] = '^';
    print_annotation(window, cells, width, "");
}

/* From right to left, each on a row of its own, with bars leading down to those still to come. */
static void print_labels(const Window *window, int32_t count) {
    const SimMark *marks = window->excerpt->marks, *pending[MOST_MARKS];
    int32_t pending_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!marks[i].text) continue;
        int32_t at = pending_count++;
        for (; at > 0 && pending[at - 1]->begin > marks[i].begin; at--) pending[at] = pending[at - 1];
        pending[at] = &marks[i];
    }
    while (pending_count-- > 0) {
        char cells[MOST_COLUMNS];
        memset(cells, ' ', sizeof cells);
        for (int32_t i = 0; i < pending_count; i++) cells[column_of(window, pending[i]->begin)] = '|';
        print_annotation(window, cells, column_of(window, pending[pending_count]->begin), pending[pending_count]->text);
    }
}

static void print_heading(const Window *window, SimMessageKind kind, const char *message) {
    static const char *const words[] = {"note", "warning", "error"}, *const styles[] = {"1;36", "1;35", "1;31"};
    const SimExcerpt *excerpt = window->excerpt;
    set_style(window, "1");
    if (excerpt->file) fprintf(window->stream, "%s:%d:%d: ", excerpt->file, excerpt->line, excerpt->column);
    set_style(window, styles[kind]);
    fprintf(window->stream, "%s: ", words[kind]);
    set_style(window, kind == SIM_NOTE ? "0" : "0;1");
    for (; *message; message++)
        putc(*message == '\n' || *message == '\t' ? *message : printable(*message), window->stream);
    set_style(window, "0");
    putc('\n', window->stream);
}

void sim_print_excerpt(FILE *stream, bool use_colour, SimMessageKind kind, const char *message,
                       const SimExcerpt *excerpt) {
    Window window = {.stream = stream, .use_colour = use_colour, .excerpt = excerpt};
    print_heading(&window, kind, message);
    if (!excerpt->file || !excerpt->text) return;
    choose_bytes(&window);
    print_line(&window);
    int32_t count = excerpt->mark_count < MOST_MARKS ? excerpt->mark_count : MOST_MARKS;
    if (count == 0) return;
    print_underlines(&window, count);
    print_labels(&window, count);
}

void sim_print_at(FILE *stream, const char *file, int32_t line, int32_t column, const char *line_text,
                  SimMessageKind kind, const char *message) {
    SimMark mark = {0};
    SimExcerpt excerpt = {file, line, column, line_text && *line_text ? line_text : NULL, 0, &mark, 1};
    if (excerpt.text) excerpt.size = (int32_t)strlen(excerpt.text);
    for (int32_t passed = 1; mark.begin < excerpt.size && passed < column;)
        passed += !is_continuation(excerpt.text[++mark.begin]);
    sim_print_excerpt(stream, sim_stream_takes_colour(stream), kind, message, &excerpt);
}

void sim_print_at_site(FILE *stream, const SimModel *model, int32_t site, SimMessageKind kind, const char *message) {
    const SimSite *row = site >= 0 && site < model->sites.count ? &model->sites.rows[site] : NULL;
    if (row && row->line > 0)
        sim_print_at(stream, sim_text(model, row->file), row->line, row->column, sim_text(model, row->line_text), kind,
                     message);
    else
        sim_print_at(stream, NULL, 0, 0, NULL, kind, message);
}

void sim_vprint_message(SimMessageKind kind, const char *format, va_list arguments) {
    char message[2 * SIM_NAME_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    sim_print_at(stderr, NULL, 0, 0, NULL, kind, message);
}

void sim_print_message(SimMessageKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sim_vprint_message(kind, format, arguments);
    va_end(arguments);
}
