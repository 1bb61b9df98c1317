/* A linearization for a person to read, or as JSON. */
#include "compiler/analysis/linear.h"
#include "compiler/analysis/modes.h"

#include <math.h>
#include <string.h>

enum { NUMBER_WIDTH = 12, MOST_COLUMNS_AS_TABLE = 12 };

static int widest(const Signals *signals, int least) {
    int width = least;
    FOR_EACH (i, signals->variables.count)
        if ((int)strlen(signals->names[i]) > width) width = (int)strlen(signals->names[i]);
    return width;
}

static void print_signals(const Subject *subject, const char *title, const Signals *signals) {
    if (signals->variables.count > 0) printf("\n%s\n", title);
    FOR_EACH (i, signals->variables.count) {
        printf("  %s = %.6g%s\n", signals->names[i], signals->values[i],
               subject_unit_suffix(subject, signals->variables.items[i]));
    }
}

/* A wide matrix is listed by its entries that are not zero. */
static void print_matrix(const char *name, Matrix matrix, const Signals *rows, const Signals *columns) {
    if (matrix.rows == 0 || matrix.columns == 0) return;
    bool is_table = matrix.columns <= MOST_COLUMNS_AS_TABLE;
    int row_width = widest(rows, 1), column_width = widest(columns, NUMBER_WIDTH);
    printf("\n%-*s", is_table ? row_width + 2 : 1, name);
    FOR_EACH (j, is_table ? matrix.columns : 0) printf(" %*s", column_width, columns->names[j]);
    FOR_EACH (i, matrix.rows) {
        printf("\n  %-*s", row_width, rows->names[i]);
        FOR_EACH (j, matrix.columns)
            if (is_table)
                printf(" %*.6g", column_width, AT(matrix, i, j));
            else if (AT(matrix, i, j) != 0)
                printf("  %s: %.6g", columns->names[j], AT(matrix, i, j));
    }
    putchar('\n');
}

/* s^power, or that derivative of `variable`. */
static const char *power_text(Arena *arena, const char *variable, int32_t power) {
    if (!variable) return power == 0 ? "" : power == 1 ? "s" : arena_printf(arena, "s^%d", power);
    if (power > 3) return arena_printf(arena, "%s^(%d)", variable, power);
    return arena_printf(arena, "%s%.*s", variable, power, "'''");
}

static const char *polynomial_text(Arena *arena, double gain, Roots roots, const char *variable) {
    const double *coefficients = polynomial_with_roots(arena, gain, roots);
    Text text = {.arena = arena};
    FOR_EACH (i, roots.count + 1) {
        if (coefficients[i] == 0) continue;
        if (text.bytes.count > 0) text_append(&text, coefficients[i] < 0 ? " - " : " + ");
        if (text.bytes.count == 0 && coefficients[i] < 0) text_append(&text, "-");
        const char *power = power_text(arena, variable, roots.count - i);
        const char *number = arena_printf(arena, "%.6g", fabs(coefficients[i]));
        if (!*power || strcmp(number, "1") != 0) text_printf(&text, "%s%s", number, *power ? " " : "");
        text_append(&text, power);
    }
    return text.bytes.count > 0 ? text_string(&text) : "0";
}

static const char *grouped(Arena *arena, const char *text) {
    return strchr(text, ' ') ? arena_printf(arena, "(%s)", text) : text;
}

static void print_transfer(Arena *arena, const LinearModel *linear, const Transfer *transfer) {
    const char *input = linear->inputs.names[transfer->input], *output = linear->outputs.names[transfer->output];
    printf("\nFrom %s to %s\n", input, output);
    const char *numerator = polynomial_text(arena, transfer->gain, transfer->zeros, NULL);
    if (transfer->gain == 0 || linear->eigenvalues.count == 0) {
        printf("  %s\n", numerator);
        return;
    }
    printf("  %s/%s\n", grouped(arena, numerator),
           grouped(arena, polynomial_text(arena, 1, linear->eigenvalues, NULL)));
    printf("  %s = %s\n", polynomial_text(arena, 1, linear->eigenvalues, output),
           polynomial_text(arena, transfer->gain, transfer->zeros, input));
}

void linear_print(const Subject *subject, const LinearModel *linear) {
    printf("Linearized at time %g %s: %s\n", linear->time, sim_time_unit(subject->model),
           modes_stability_text(modes_stability(linear->eigenvalues, 0)));
    print_signals(subject, "States", &linear->states);
    print_signals(subject, "Inputs", &linear->inputs);
    print_signals(subject, "Outputs", &linear->outputs);
    print_matrix("A", linear->a, &linear->states, &linear->states);
    print_matrix("B", linear->b, &linear->states, &linear->inputs);
    print_matrix("C", linear->c, &linear->outputs, &linear->states);
    print_matrix("D", linear->d, &linear->outputs, &linear->inputs);
    modes_print(subject, linear->eigenvalues);
    FOR_EACH (k, linear->transfers.count) print_transfer(subject->arena, linear, &linear->transfers.items[k]);
}

static void write_numbers(Json *json, const char *key, const double *numbers, int32_t count) {
    json_open_array(json, key);
    FOR_EACH (i, count) json_number(json, NULL, numbers[i]);
    json_close_array(json);
}

static void write_signals(Json *json, const char *names_key, const char *values_key, const Signals *signals) {
    json_open_array(json, names_key);
    FOR_EACH (i, signals->variables.count) json_string(json, NULL, signals->names[i]);
    json_close_array(json);
    write_numbers(json, values_key, signals->values, signals->variables.count);
}

static void write_matrix(Json *json, const char *key, Matrix matrix) {
    json_open_array(json, key);
    FOR_EACH (i, matrix.rows) write_numbers(json, NULL, &AT(matrix, i, 0), matrix.columns);
    json_close_array(json);
}

void linear_write_json(const Subject *subject, const LinearModel *linear, bool is_equilibrium) {
    Arena *arena = subject->arena;
    Json *json = json_create(arena, stdout);
    json_open_object(json, NULL);
    json_number(json, "time", linear->time);
    json_boolean(json, "equilibrium", is_equilibrium);
    write_signals(json, "states", "x0", &linear->states);
    write_signals(json, "inputs", "u0", &linear->inputs);
    write_signals(json, "outputs", "y0", &linear->outputs);
    write_matrix(json, "A", linear->a);
    write_matrix(json, "B", linear->b);
    write_matrix(json, "C", linear->c);
    write_matrix(json, "D", linear->d);
    modes_write_json(json, linear->eigenvalues);
    json_boolean(json, "stable", modes_stability(linear->eigenvalues, 0) == STABLE);
    json_open_array(json, "transfer");
    FOR_EACH (k, linear->transfers.count) {
        const Transfer *transfer = &linear->transfers.items[k];
        json_open_object(json, NULL);
        json_string(json, "input", linear->inputs.names[transfer->input]);
        json_string(json, "output", linear->outputs.names[transfer->output]);
        write_numbers(json, "numerator", polynomial_with_roots(arena, transfer->gain, transfer->zeros),
                      transfer->zeros.count + 1);
        write_numbers(json, "denominator", polynomial_with_roots(arena, 1, linear->eigenvalues),
                      linear->eigenvalues.count + 1);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}
