/* Recording diagnostics. */
#include "compiler/base/compilation.h"

#include <string.h>

/* Sets `message` from the arguments that follow `format` in the enclosing function. */
#define FORMAT_MESSAGE(message)                                                                                        \
    Text message = {.arena = compilation->arena}; /* NOLINT(bugprone-macro-parentheses) */                             \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    text_vprintf(&(message), format, arguments);                                                                       \
    va_end(arguments)

static bool is_first_report(Compilation *compilation, const Diagnostic *diagnostic) {
    const char *key =
        arena_printf(compilation->arena, "%u %u %d %s %s", diagnostic->span.begin, diagnostic->span.end,
                     diagnostic->severity, diagnostic->code, diagnostic->span.begin ? "" : diagnostic->message);
    int32_t known = compilation->reported.keys.count;
    return key_intern(compilation->arena, &compilation->reported, key, strlen(key)) == known;
}

static Diagnostic *report(Compilation *compilation, Severity severity, SimStatus status, Span span, const char *code,
                          Text *message) {
    Diagnostic *diagnostic = NEW(compilation->arena, Diagnostic);
    *diagnostic = (Diagnostic){
        .severity = severity, .status = status, .code = code, .span = span, .message = text_string(message)};
    compilation->error_count += severity == SEVERITY_ERROR;
    if (is_first_report(compilation, diagnostic)) PUSH(compilation->arena, compilation->diagnostics, diagnostic);
    return diagnostic;
}

Diagnostic *report_error(Compilation *compilation, Span span, const char *code, const char *format, ...) {
    FORMAT_MESSAGE(message);
    return report(compilation, SEVERITY_ERROR, SIM_WRONG_MODEL, span, code, &message);
}

Diagnostic *report_warning(Compilation *compilation, Span span, const char *code, const char *format, ...) {
    FORMAT_MESSAGE(message);
    return report(compilation, SEVERITY_WARNING, SIM_DONE, span, code, &message);
}

Diagnostic *report_note(Compilation *compilation, Span span, const char *code, const char *format, ...) {
    FORMAT_MESSAGE(message);
    return report(compilation, SEVERITY_NOTE, SIM_DONE, span, code, &message);
}

Diagnostic *report_pedantic(Compilation *compilation, Span span, const char *code, const char *format, ...) {
    FORMAT_MESSAGE(message);
    if (compilation->is_pedantic) return report(compilation, SEVERITY_ERROR, SIM_WRONG_MODEL, span, code, &message);
    const Source *source = source_of(compilation, span);
    if (source && source->is_library) return NEW(compilation->arena, Diagnostic);
    return report(compilation, SEVERITY_WARNING, SIM_DONE, span, code, &message);
}

Diagnostic *report_unsupported(Compilation *compilation, Span span, const char *format, ...) {
    FORMAT_MESSAGE(message);
    text_append(&message, " is not supported yet");
    return report(compilation, SEVERITY_ERROR, SIM_UNSUPPORTED, span, "unsupported", &message);
}

Diagnostic *report_usage(Compilation *compilation, Span span, const char *code, const char *format, ...) {
    FORMAT_MESSAGE(message);
    return report(compilation, SEVERITY_ERROR, SIM_WRONG_USAGE, span, code, &message);
}

void diagnostic_add_label(Compilation *compilation, Diagnostic *diagnostic, Span span, const char *text) {
    PUSH(compilation->arena, diagnostic->labels, (Label){span, text});
}

void diagnostic_add_note(Compilation *compilation, Diagnostic *diagnostic, Span span, const char *format, ...) {
    FORMAT_MESSAGE(message);
    PUSH(compilation->arena, diagnostic->notes, (Label){span, text_string(&message)});
}

void diagnostic_add_detail(Compilation *compilation, Diagnostic *diagnostic, const char *format, ...) {
    FORMAT_MESSAGE(message);
    PUSH(compilation->arena, diagnostic->details, text_string(&message));
}

void diagnostics_withdraw(Compilation *compilation, int32_t first, const char *code) {
    int32_t kept = 0;
    compilation->reported = (KeyTable){0};
    FOR_EACH (i, compilation->diagnostics.count) {
        Diagnostic *diagnostic = compilation->diagnostics.items[i];
        if (i >= first && strcmp(diagnostic->code, code) == 0) continue;
        is_first_report(compilation, diagnostic);
        compilation->diagnostics.items[kept++] = diagnostic;
    }
    compilation->diagnostics.count = kept;
}

SimStatus diagnostics_status(const Compilation *compilation) {
    FOR_EACH (i, compilation->diagnostics.count)
        if (compilation->diagnostics.items[i]->severity == SEVERITY_ERROR)
            return compilation->diagnostics.items[i]->status;
    return SIM_DONE;
}
