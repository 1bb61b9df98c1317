/* What happens inside the process of one case. */
#include "compiler/analysis/reference.h"
#include "compiler/analysis/suite.h"
#include "runtime/core/simulation.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Cuts between characters, and keeps to one line. */
static void copy_line(char *target, size_t room, const char *text) {
    size_t size = strnlen(text, room - 1);
    while (size > 0 && ((unsigned char)text[size] & 0xc0) == 0x80) size--;
    for (size_t i = 0; i < size; i++) target[i] = iscntrl((unsigned char)text[i]) ? ' ' : text[i];
    target[size] = '\0';
}

void verdict_enter(Verdict *verdict, const char *stage) {
    copy_line(verdict->stage, sizeof verdict->stage, stage);
}

void verdict_fail(Verdict *verdict, SimStatus status, const char *cause, const char *message) {
    verdict->status = status;
    copy_line(verdict->cause, sizeof verdict->cause, cause);
    copy_line(verdict->message, sizeof verdict->message, message);
}

/* The words of a message without its names and numbers, which alike failures share. */
static const char *gist(Arena *arena, const char *message) {
    enum { MOST_WORDS = 7 };
    Text words = {.arena = arena};
    int32_t count = 0;
    for (const char *word = message; *word && count < MOST_WORDS; word += strspn(word, " ")) {
        size_t length = strcspn(word, " "), letters = strspn(word, "abcdefghijklmnopqrstuvwxyz-");
        bool is_plain = letters > 0 && (letters == length || (letters + 1 == length && strchr(",;:", word[letters])));
        text_printf(&words, "%s%.*s", count++ > 0 ? " " : "", is_plain ? (int)letters : 1, is_plain ? word : "_");
        if (word[length - 1] == ':') break;
        word += length;
    }
    return text_string(&words);
}

void verdict_from_diagnostics(Verdict *verdict, Compilation *compilation) {
    Arena *arena = compilation->arena;
    verdict_fail(verdict, SIM_WRONG_USAGE, "usage", "it cannot be run with these options; 'simcc run' says why");
    FOR_EACH (i, compilation->diagnostics.count) {
        const Diagnostic *diagnostic = compilation->diagnostics.items[i];
        if (diagnostic->severity != SEVERITY_ERROR) continue;
        Location place = source_locate(compilation, diagnostic->span);
        const char *message = diagnostic->message;
        verdict_fail(verdict, diagnostic->status,
                     diagnostic->status == SIM_UNSUPPORTED
                         ? arena_printf(arena, "unsupported: %s", gist(arena, message))
                         : diagnostic->code,
                     place.source ? arena_printf(arena, "%s:%d: %s", basename(place.source->path), place.line, message)
                                  : message);
        return;
    }
}

static void verdict_from_failure(Verdict *verdict, Arena *arena, const SimInstance *s) {
    const SimFailure *failure = sim_failure(s);
    const char *line = arena_string(arena, failure->report, strcspn(failure->report, "\n"));
    const char *place = arena_string(arena, line, strcspn(line, ":"));
    verdict_fail(verdict, failure->status, gist(arena, failure->message), line + (basename(place) - place));
}

static bool compare_row(void *comparison, SimRowKind kind, const double *v) {
    (void)kind;
    if (comparison) comparison_add_row(comparison, v);
    return true;
}

void verdict_from_run(Verdict *verdict, const Subject *subject, const char *reference) {
    Arena *arena = subject->arena;
    SimInstance *s = subject_instance(subject, subject->setup);
    Comparison *comparison = NULL;
    SimTable table;
    if (reference) {
        verdict_enter(verdict, "compare");
        const char *problem = reference_read(arena, subject->pool, reference, subject->model, &table);
        if (problem) {
            verdict_fail(verdict, SIM_WRONG_USAGE, "unreadable-reference", problem);
            return;
        }
        comparison = comparison_create(arena, &table);
        sim_settings(s)->tolerance = fmin(sim_settings(s)->tolerance, reference_tolerance(arena, reference));
    }
    verdict_enter(verdict, "initialize");
    bool has_started = sim_setup_initialize(subject->setup, s);
    if (has_started) verdict_enter(verdict, "simulate");
    if (!has_started || !sim_run(s, (SimRows){.context = comparison, .write = compare_row})) {
        verdict_from_failure(verdict, arena, s);
    } else if (comparison) {
        verdict_enter(verdict, "compare");
        Disagreement disagreement = comparison_finish(comparison);
        if (disagreement.cause) verdict_fail(verdict, SIM_FAILED, disagreement.cause, disagreement.message);
    }
}
