/* A linearization as a MATLAB script, a Python module or a Modelica block. */
#include "compiler/analysis/linear.h"
#include "compiler/flat/flat.h"
#include "runtime/io/files.h"
#include "runtime/io/number.h"

#include <ctype.h>
#include <string.h>

/* What differs between the three languages. */
typedef struct {
    const char *extension;
    const char *indent, *ending;
    const char *list_open, *list_close, *row_open, *row_close, *row_separator, *names_open, *names_close;
    const char *zeros_open, *zeros_close; /* around the sizes of a matrix without entries */
    char quote, escape;
    bool has_declarations;
} Language;

static const Language languages[] = {
    {".m", "", ";", "[", "]", "", "", ";", "{", "}", "zeros(", ")", '\'', '\'', false},
    {".py", "", "", "np.array([", "])", "[", "]", ",", "[", "]", "np.zeros((", "))", '"', '\\', false},
    {".mo", "  parameter ", ";", "{", "}", "{", "}", ",", "{", "}", "zeros(", ")", '"', '\\', true},
};

typedef struct {
    FILE *stream;
    const Language *language;
} Export;

static const Language *language_of(const char *path) {
    FOR_EACH (i, COUNT_OF(languages))
        if (sim_has_extension(path, languages[i].extension)) return &languages[i];
    return NULL;
}

bool linear_can_export(const char *path) {
    return language_of(path) != NULL;
}

static void write_string(Export export, const char *text) {
    fputc(export.language->quote, export.stream);
    for (; *text; text++) {
        if (*text == export.language->quote || *text == export.language->escape)
            fputc(export.language->escape, export.stream);
        fputc(iscntrl((unsigned char)*text) ? ' ' : *text, export.stream);
    }
    fputc(export.language->quote, export.stream);
}

static void write_row(Export export, const char *open, const double *numbers, int32_t count, const char *close) {
    fputs(open, export.stream);
    FOR_EACH (i, count) fprintf(export.stream, "%s%s", i > 0 ? ", " : "", sim_number_text(numbers[i]).text);
    fputs(close, export.stream);
}

static void write_signals(Export export, const char *names, const char *values, const Signals *signals) {
    const Language *language = export.language;
    int32_t count = signals->variables.count;
    if (language->has_declarations && count == 0) return;
    fprintf(export.stream, language->has_declarations ? "%sString %s[:] = %s" : "%s%s = %s", language->indent, names,
            language->names_open);
    FOR_EACH (i, count) {
        if (i > 0) fputs(", ", export.stream);
        write_string(export, signals->names[i]);
    }
    fprintf(export.stream, "%s%s\n", language->names_close, language->ending);
    fprintf(export.stream, language->has_declarations ? "%sReal %s[:] = " : "%s%s = ", language->indent, values);
    write_row(export, language->list_open, signals->values, count, language->list_close);
    fprintf(export.stream, "%s\n", language->ending);
}

static void write_matrix(Export export, const char *name, Matrix matrix) {
    const Language *language = export.language;
    if (language->has_declarations)
        fprintf(export.stream, "%sReal %s[%d, %d] = ", language->indent, name, matrix.rows, matrix.columns);
    else
        fprintf(export.stream, "%s = ", name);
    if (matrix.rows == 0 || matrix.columns == 0) {
        fprintf(export.stream, "%s%d, %d%s%s\n", language->zeros_open, matrix.rows, matrix.columns,
                language->zeros_close, language->ending);
        return;
    }
    fputs(language->list_open, export.stream);
    FOR_EACH (i, matrix.rows) {
        fprintf(export.stream, "%s\n    ", i > 0 ? language->row_separator : "");
        write_row(export, language->row_open, &AT(matrix, i, 0), matrix.columns, language->row_close);
    }
    fprintf(export.stream, "%s%s\n", language->list_close, language->ending);
}

/* The block is named like its file, where that is an identifier. */
static const char *block_name(Arena *arena, const char *path) {
    Text name = {.arena = arena};
    flat_print_identifier(&name, arena_string(arena, basename(path), strlen(basename(path)) - strlen(".mo")));
    return *text_string(&name) == '\'' ? "Linearized" : text_string(&name);
}

bool linear_export(const Subject *subject, const LinearModel *linear, const char *path) {
    static const char summary[] = "der(x) = A x + B u and y = C x + D u, in deviations from x0, u0 and y0";
    Export export = {sim_file_create(path), language_of(path)};
    if (!export.stream) return false;
    const char *name = export.language->has_declarations ? block_name(subject->arena, path) : NULL;
    if (name)
        fprintf(export.stream, "block %s \"%s\"\n", name, summary);
    else
        fprintf(export.stream, sim_has_extension(path, ".m") ? "%% %s\n" : "# %s\nimport numpy as np\n\n", summary);
    write_signals(export, "states", "x0", &linear->states);
    write_signals(export, "inputs", "u0", &linear->inputs);
    write_signals(export, "outputs", "y0", &linear->outputs);
    write_matrix(export, "A", linear->a);
    write_matrix(export, "B", linear->b);
    write_matrix(export, "C", linear->c);
    write_matrix(export, "D", linear->d);
    if (name)
        fprintf(export.stream,
                "  input Real u[%d](each start = 0);\n  output Real y[%d];\n"
                "  Real x[%d](each start = 0, each fixed = true);\n"
                "equation\n  der(x) = A*x + B*u;\n  y = C*x + D*u;\nend %s;\n",
                linear->d.columns, linear->d.rows, linear->a.rows, name);
    return sim_file_close(export.stream, path);
}
