/* Failing and warning. A failure is recorded in the instance and jumps to the innermost guard. Solvers fail often and
 * recover, so the full report is written only when a failure reaches the caller of the runtime. */
#include "runtime/core/private.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/names.h"

#include <stdarg.h>
#include <stdlib.h>

const SimFailure *sim_failure(const SimInstance *s) {
    return &s->failure;
}

void sim_clear_failure(SimInstance *s) {
    s->message[0] = s->notes[0] = '\0';
    s->failure = (SimFailure){.message = s->message, .report = "", .site = SIM_NO_SITE, .zero_divisor = -1};
}

__attribute__((format(printf, 5, 0))) static void record(SimInstance *s, SimSeverity severity, int32_t site,
                                                         int32_t scope, const char *format, va_list arguments) {
    sim_clear_failure(s);
    vsnprintf(s->message, sizeof s->message, format, arguments);
    s->failure.status = SIM_FAILED;
    s->failure.site = site;
    s->failure.time = s->v ? s->v[SIM_TIME] : 0;
    s->failure.is_recoverable = severity == SIM_RETRY;
    s->failure_scope = scope;
}

void sim_begin_failure(SimInstance *s, SimSeverity severity, int32_t site, int32_t scope, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(s, severity, site, scope, format, arguments);
    va_end(arguments);
}

void sim_add_note(SimInstance *s, const char *format, ...) {
    size_t used = strlen(s->notes);
    if (used + 2 > sizeof s->notes) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->notes + used, sizeof s->notes - used - 1, format, arguments);
    va_end(arguments);
    memcpy(s->notes + strlen(s->notes), "\n", 2);
}

void sim_fail_again(SimInstance *s) {
    if (s->extension.unwind) s->extension.unwind(s->extension.state);
    _longjmp(*s->guard, 1);
}

void sim_fail(SimInstance *s, SimSeverity severity, int32_t site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(s, severity, site, 0, format, arguments);
    va_end(arguments);
    sim_fail_again(s);
}

void sim_interrupt(SimInstance *s) {
    sim_begin_failure(s, SIM_GIVE_UP, SIM_NO_SITE, 0, "the run was interrupted");
    s->failure.is_interrupted = true;
    sim_fail_again(s);
}

bool sim_try(SimInstance *s, void (*work)(SimInstance *s, void *context), void *context) {
    jmp_buf here;
    jmp_buf *outer = s->guard;
    s->guard = &here;
    if (_setjmp(here)) {
        s->guard = outer;
        return false;
    }
    work(s, context);
    s->guard = outer;
    return true;
}

/* The whole diagnostic, from malloc; NULL if memory runs out. */
static char *compose(const SimInstance *s, SimMessageKind kind, int32_t site, double time, const char *message,
                     const char *notes) {
    char headline[SIM_MESSAGE_SIZE + 64];
    if (s->phase == SIM_PHASE_INITIAL) {
        snprintf(headline, sizeof headline, "during initialization: %s", message);
    } else {
        snprintf(headline, sizeof headline, "at time %.9g: %s", time, message);
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return NULL;
    sim_print_at_site(stream, s->model, site, kind, headline);
    if (kind == SIM_ERROR && s->failure_scope > 0) {
        fprintf(stream, "note: in %s\n", sim_scope_name(s->model, s->failure_scope).text);
    }
    for (const char *end; (end = strchr(notes, '\n')); notes = end + 1) {
        fprintf(stream, "note: %.*s\n", (int)(end - notes), notes);
    }
    fclose(stream);
    return text;
}

bool sim_guard(SimInstance *s, void (*work)(SimInstance *s, void *context), void *context) {
    if (sim_try(s, work, context)) {
        if (s->failure.status != SIM_DONE) sim_clear_failure(s);
        return true;
    }
    s->search = NULL;
    s->is_diagnosing = s->is_tracking = false;
    s->needs_start = true;
    if (s->failure.is_interrupted) return false;
    free(s->report);
    s->report = compose(s, SIM_ERROR, s->failure.site, s->failure.time, s->message, s->notes);
    s->failure.report = s->report ? s->report : "error: out of memory\n";
    return false;
}

static void log_text(SimInstance *s, SimLogKind kind, const char *text) {
    if (s->hooks.log) {
        s->hooks.log(s->hooks.context, kind, text);
    } else {
        fputs(text, stderr);
    }
}

void sim_print(SimInstance *s, const char *text) {
    log_text(s, SIM_LOG_PRINT, text);
}

void sim_warn(SimInstance *s, int32_t site, const char *format, ...) {
    char message[SIM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    char *text = compose(s, SIM_WARNING, site, s->v[SIM_TIME], message, "");
    if (text) log_text(s, SIM_LOG_WARNING, text);
    free(text);
}

bool sim_is_first_warning(SimInstance *s, int32_t site) {
    if (site < 0 || site >= s->model->sites.count) site = s->model->sites.count;
    bool is_first = !s->warned[site];
    s->warned[site] = true;
    return is_first;
}
