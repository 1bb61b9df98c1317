/* Splits a case into commands and their expectations, runs each command, and compares. */
#include "tests/runner/case.h"

#include "compiler/base/text.h"
#include "tests/runner/formula.h"

#include <err.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A hundred times the solvers' default tolerance, which bounds the error of a step and not of a run. */
#define DEFAULT_TOLERANCE 1e-4

typedef struct {
    int32_t line;
    const char *key, *text; /* of `// key: text` */
} Directive;

typedef VECTOR(Directive) Directives;

typedef struct {
    Directive command;
    Directives expectations;
} Section;

typedef struct {
    Sandbox *sandbox;
    const char *path;
    VECTOR(Section) sections;
    Directives marks; /* `// error: code` and the like; they belong to the first command */
    double tolerance;
    Outcome outcome;
    Results results;
    int32_t failure_count;
} Case;

static bool is(const Directive *directive, const char *key) {
    return strcmp(directive->key, key) == 0;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

PRINTF_LIKE(3, 4) static void fail(Case *self, int32_t line, const char *format, ...) {
    printf("%s:%d: ", self->path, line);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    self->failure_count++;
}

/* ---- Reading. ---- */

static void read_marks(Case *self, const char *line, int32_t number) {
    static const char *const severities[] = {"error", "warning", "note"};
    Arena *arena = self->sandbox->arena;
    for (const char *comment = line; (comment = strstr(comment, "// "));) {
        comment += strlen("// ");
        FOR_EACH (i, COUNT_OF(severities)) {
            const char *code = comment;
            if (!skip_word(&code, severities[i]) || !skip_word(&code, ":")) continue;
            PUSH(arena, self->marks, (Directive){number, severities[i], arena_string(arena, code, strcspn(code, " "))});
        }
    }
}

/* A comment line is a directive if it begins with a word in lower case and has a colon; prose begins with a capital. */
static void read_line(Case *self, const char *line, int32_t number) {
    Arena *arena = self->sandbox->arena;
    int32_t marks_before = self->marks.count;
    read_marks(self, line, number);
    const char *key = line + strspn(line, " ");
    if (self->marks.count > marks_before || !skip_word(&key, "// ") || *key < 'a' || *key > 'z') return;
    const char *text = strchr(key, ':');
    if (!text) return;
    Directive directive = {number, arena_string(arena, key, (size_t)(text - key)), text + 1 + strspn(text + 1, " ")};
    if (is(&directive, "run") || is(&directive, "shell"))
        PUSH(arena, self->sections, (Section){.command = directive});
    else if (self->sections.count > 0)
        PUSH(arena, LAST(self->sections).expectations, directive);
    else
        fail(self, number, "`// %s:` comes before any `// run:`", directive.key);
}

/* ---- Values. ---- */

static bool check_row(Case *self, const Directive *directive, int32_t row) {
    const char *text = directive->text;
    double left = formula_evaluate(&text, &self->results, row);
    bool may_be_less = skip_word(&text, "<"), may_be_more = !may_be_less && skip_word(&text, ">");
    double right = skip_word(&text, "=") ? formula_evaluate(&text, &self->results, row) : NAN;
    double allowed = skip_word(&text, "within") ? formula_evaluate(&text, &self->results, row)
                                                : self->tolerance * fmax(1, fabs(right));
    if (*text) {
        fail(self, directive->line, "no such column, or a malformed formula, at `%s`", text);
        return false;
    }
    if (fabs(left - right) <= allowed || (may_be_less && left < right) || (may_be_more && left > right)) return true;
    fail(self, directive->line, "%s: the sides are %.12g and %.12g in row %d, time %.12g", directive->text, left, right,
         row + 1, results_value(&self->results, row, "time"));
    return false;
}

typedef struct {
    int32_t first, end;
} Rows;

/* The rows at one time, allowing for the rounding of output points. */
static Rows rows_at(const Results *results, double time) {
    double slack = 1e-9 * fmax(1e-3, fabs(time));
    Rows rows = {0, 0};
    while (results_value(results, rows.first, "time") < time - slack) rows.first++;
    rows.end = rows.first;
    while (results_value(results, rows.end, "time") <= time + slack) rows.end++;
    return rows;
}

static Rows select_rows(const Results *results, const char *key) {
    if (skip_word(&key, "always") || skip_word(&key, "json")) return (Rows){0, *key ? 0 : results->row_count};
    if (strcmp(key, "final") == 0) return (Rows){results->row_count - 1, results->row_count};
    if (skip_word(&key, "row ")) {
        double row = formula_evaluate(&key, results, 0);
        return row >= 1 && row <= results->row_count ? (Rows){(int32_t)row - 1, (int32_t)row} : (Rows){0, 0};
    }
    if (skip_word(&key, "from ")) {
        int32_t first = rows_at(results, formula_evaluate(&key, results, 0)).end;
        return (Rows){first, skip_word(&key, "to ") ? rows_at(results, formula_evaluate(&key, results, 0)).first : 0};
    }
    bool is_before = skip_word(&key, "before ");
    if (!is_before && !skip_word(&key, "at ")) return (Rows){0, 0};
    Rows rows = rows_at(results, formula_evaluate(&key, results, 0));
    if (rows.first == rows.end) return rows;
    return is_before ? (Rows){rows.first, rows.first + 1} : (Rows){rows.end - 1, rows.end};
}

static void check_values(Case *self, const Directive *directive) {
    if (self->results.row_count == 0)
        self->results =
            (is(directive, "json") ? results_from_json : results_from_csv)(self->sandbox->arena, self->outcome.output);
    if (is(directive, "rows")) {
        if (self->results.row_count != strtol(directive->text, NULL, 10))
            fail(self, directive->line, "there are %d rows", self->results.row_count);
        return;
    }
    Rows rows = self->results.row_count > 0 ? select_rows(&self->results, directive->key) : (Rows){0, 0};
    if (rows.first >= rows.end) fail(self, directive->line, "`%s` is unknown, or selects no row", directive->key);
    for (int32_t row = rows.first; row < rows.end && check_row(self, directive, row);) row++;
}

/* ---- Messages. ---- */

static bool line_matches_mark(const Case *self, const char *line, const Directive *mark) {
    Arena *arena = self->sandbox->arena;
    return strstr(line, arena_printf(arena, "%s:%d:", strrchr(self->path, '/'), mark->line)) &&
           strstr(line, arena_printf(arena, ": %s: ", mark->key)) &&
           (!*mark->text || strstr(line, arena_printf(arena, "[%s]", mark->text)));
}

/* Each mark has its message, and where errors are marked at all, each error in the file has its mark. */
static void check_marks(Case *self, bool has_marked_error) {
    Arena *arena = self->sandbox->arena;
    bool *is_seen = NEW_ARRAY(arena, bool, self->marks.count);
    char *rest = arena_printf(arena, "%s", self->outcome.errors);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        bool is_marked = false;
        FOR_EACH (i, self->marks.count)
            if (line_matches_mark(self, line, &self->marks.items[i])) is_seen[i] = is_marked = true;
        if (has_marked_error && !is_marked && starts_with(line, self->path) && strstr(line, ": error: "))
            fail(self, self->sections.items[0].command.line, "an error is not marked: %s", line);
    }
    FOR_EACH (i, self->marks.count) {
        const Directive *mark = &self->marks.items[i];
        if (!is_seen[i]) fail(self, mark->line, "no %s [%s] on this line", mark->key, mark->text);
    }
}

static void check_expectation(Case *self, const Directive *directive) {
    if (is(directive, "status") || is(directive, "unverified")) return;
    if (is(directive, "tolerance")) {
        self->tolerance = strtod(directive->text, NULL);
    } else if (is(directive, "expect") || is(directive, "absent")) {
        bool is_present =
            strstr(self->outcome.output, directive->text) || strstr(self->outcome.errors, directive->text);
        if (is_present != is(directive, "expect"))
            fail(self, directive->line, "the output %s `%s`", is_present ? "has" : "lacks", directive->text);
    } else {
        check_values(self, directive);
    }
}

/* ---- Running. ---- */

static const Directive *find(const Directives *directives, const char *key) {
    FOR_EACH (i, directives->count)
        if (is(&directives->items[i], key)) return &directives->items[i];
    return NULL;
}

static Outcome run_command(const Case *self, const Section *section, long status) {
    const char *command = section->command.text;
    if (is(&section->command, "shell")) return shell(self->sandbox, "%s", command);
    bool is_verified = status == 0 && starts_with(command, "run") && !find(&section->expectations, "unverified");
    return shell(self->sandbox, "simcc %s \"$CASE\"%s", command, is_verified ? " --verify" : "");
}

static void run_section(Case *self, const Section *section) {
    bool is_first = section == self->sections.items, has_marked_error = is_first && find(&self->marks, "error");
    const Directive *stated = find(&section->expectations, "status");
    long status = stated ? strtol(stated->text, NULL, 10) : has_marked_error;
    int32_t failures_before = self->failure_count;
    self->outcome = run_command(self, section, status);
    self->results = (Results){0};
    self->tolerance = DEFAULT_TOLERANCE;
    if (self->outcome.status != status) {
        fail(self, section->command.line, "status %d, not %ld", self->outcome.status, status);
    } else {
        if (is_first) check_marks(self, has_marked_error);
        FOR_EACH (i, section->expectations.count) check_expectation(self, &section->expectations.items[i]);
    }
    if (self->failure_count == failures_before) return;
    printf("%.1500s", self->outcome.errors);
    if (self->results.row_count == 0 && *self->outcome.output) printf("%.1000s\n", self->outcome.output);
}

bool case_run(Sandbox *sandbox, const void *path) {
    Case self = {.sandbox = sandbox, .path = path};
    char *rest = read_file(sandbox, self.path);
    if (!rest) err(EXIT_FAILURE, "%s", self.path);
    int32_t number = 0;
    for (char *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "\r")] = '\0';
        read_line(&self, line, ++number);
    }
    if (self.sections.count == 0) fail(&self, 1, "there is no `// run:` line");
    setenv("CASE", self.path, true);
    setenv("HERE", dirname(arena_printf(sandbox->arena, "%s", self.path)), true);
    FOR_EACH (i, self.sections.count) run_section(&self, &self.sections.items[i]);
    return self.failure_count == 0;
}
