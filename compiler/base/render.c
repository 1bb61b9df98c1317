/* Printing diagnostics. */
#include "compiler/base/compilation.h"
#include "runtime/io/excerpt.h"

typedef struct {
    Compilation *compilation;
    Arena *scratch;
    FILE *stream;
    bool use_colour;
} Printer;

static SimMark mark_of(Location location, Span span, const char *text) {
    int64_t end = (int64_t)location.offset + (span.end > span.begin ? span.end - span.begin : 0);
    return (SimMark){location.offset, end < location.line_size ? (int32_t)end : location.line_size, text};
}

static bool is_on_line(const Printer *printer, Span span, Location line) {
    Location location = source_locate(printer->compilation, span);
    return line.source && location.source == line.source && location.line == line.line;
}

static void print_place(const Printer *printer, SimMessageKind kind, Span span, const char *message,
                        const Label *labels, int32_t label_count) {
    Location location = source_locate(printer->compilation, span);
    SimMark *marks = NEW_ARRAY(printer->scratch, SimMark, label_count + 1);
    int32_t count = 0;
    marks[count++] = mark_of(location, span, NULL);
    FOR_EACH (i, label_count)
        if (is_on_line(printer, labels[i].span, location))
            marks[count++] =
                mark_of(source_locate(printer->compilation, labels[i].span), labels[i].span, labels[i].text);
    SimExcerpt excerpt = {location.source ? location.source->path : NULL,
                          location.line,
                          location.column,
                          location.line_text,
                          location.line_size,
                          marks,
                          count};
    sim_print_excerpt(printer->stream, printer->use_colour, kind, message, &excerpt);
    FOR_EACH (i, label_count)
        if (labels[i].text && !is_on_line(printer, labels[i].span, location))
            print_place(printer, SIM_NOTE, labels[i].span, labels[i].text, NULL, 0);
}

static void print_diagnostic(const Printer *printer, const Diagnostic *diagnostic) {
    static const SimMessageKind kinds[] = {
        [SEVERITY_NOTE] = SIM_NOTE, [SEVERITY_WARNING] = SIM_WARNING, [SEVERITY_ERROR] = SIM_ERROR};
    const char *heading = arena_printf(printer->scratch, "%s [%s]", diagnostic->message, diagnostic->code);
    print_place(printer, kinds[diagnostic->severity], diagnostic->span, heading, diagnostic->labels.items,
                diagnostic->labels.count);
    FOR_EACH (i, diagnostic->details.count) fprintf(printer->stream, "      = %s\n", diagnostic->details.items[i]);
    FOR_EACH (i, diagnostic->notes.count)
        print_place(printer, SIM_NOTE, diagnostic->notes.items[i].span, diagnostic->notes.items[i].text, NULL, 0);
}

void diagnostics_print(Compilation *compilation, int32_t first, FILE *stream, bool use_colour) {
    if (first >= compilation->diagnostics.count) return;
    Printer printer = {compilation, arena_scratch(compilation->arena), stream, use_colour};
    int32_t errors = 0;
    for (int32_t i = first; i < compilation->diagnostics.count; i++) {
        const Diagnostic *diagnostic = compilation->diagnostics.items[i];
        errors += diagnostic->severity == SEVERITY_ERROR;
        if (errors <= MOST_PRINTED_ERRORS) print_diagnostic(&printer, diagnostic);
    }
    if (errors > MOST_PRINTED_ERRORS)
        fprintf(stream, "note: %d more errors are not shown\n", errors - MOST_PRINTED_ERRORS);
    arena_release(printer.scratch);
}
