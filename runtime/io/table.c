/* Data tables: the checks that all formats share, and the matching of columns to a model's variables. */
#include "runtime/io/table.h"

#include "runtime/io/excerpt.h"
#include "runtime/io/files.h"
#include "runtime/io/table_formats.h"
#include "runtime/units/unit.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool sim_table_refuse(const SimTable *table, int32_t row, const char *format, ...) {
    char message[2 * SIM_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    int32_t line = row < 0 ? table->heading_line : table->lines ? table->lines[row] : 0;
    if (line == 0) return sim_refuse("%s: %s", table->path, message);
    sim_print_at(stderr, table->path, line, 1, NULL, SIM_ERROR, message);
    return false;
}

bool sim_table_check_column(const SimTable *table, int32_t column, bool allows_gaps) {
    const SimTableColumn *checked = &table->columns[column];
    if (checked->bad_row >= 0)
        return sim_table_refuse(table, checked->bad_row, "in column '%s', %s", checked->name, checked->problem);
    for (int32_t row = 0; !allows_gaps && row < table->row_count; row++)
        if (!isfinite(checked->values[row]))
            return sim_table_refuse(table, row, "column '%s' has no value in this row", checked->name);
    return true;
}

bool sim_table_read(SimPool *pool, const char *path, SimTable *table) {
    *table = (SimTable){.path = path};
    size_t size;
    char *bytes = sim_file_read(pool, path, &size);
    if (!bytes ||
        !(sim_has_extension(path, ".mat") ? sim_table_from_mat : sim_table_from_csv)(pool, bytes, size, table))
        return false;
    sim_pool_free(bytes);
    if (table->row_count == 0)
        return sim_table_refuse(table, SIM_HEADING_ROW, "there are no rows that have a time and a value");
    if (!sim_table_check_column(table, 0, false)) return false;
    const double *times = table->columns[0].values;
    for (int32_t row = 1; row < table->row_count; row++)
        if (times[row] < times[row - 1])
            return sim_table_refuse(table, row, "the time goes back, from %.15g to %.15g", times[row - 1], times[row]);
    return true;
}

/* From worst to best. */
typedef enum { MATCH_NONE, MATCH_AMBIGUOUS, MATCH_LOOSE, MATCH_EXACT } Match;

typedef struct {
    const char *loose, *exact;
    int32_t column;
    bool is_whole; /* the heading, in which what looked like a unit is then a subscript */
} Key;

typedef struct {
    SimTable *table;
    const SimModel *model;
    Key *keys;
    int32_t key_count;
    Match *matches; /* by column */
    bool *is_whole;
} Binder;

/* Without case, quotes, blanks and underscores. */
static void loosen(const char *name, SimName *loose) {
    char *end = loose->text;
    for (; *name && end < loose->text + SIM_NAME_SIZE - 1; name++)
        if (!strchr("' _", *name)) *end++ = (char)tolower((unsigned char)*name);
    *end = '\0';
}

static void add_key(SimPool *pool, Binder *binder, const char *name, int32_t column, bool is_whole) {
    SimName loose, exact = sim_comparable_name(binder->model, name);
    loosen(exact.text, &loose);
    Key key = {sim_pool_text(pool, loose.text, strlen(loose.text)), sim_pool_text(pool, exact.text, strlen(exact.text)),
               column, is_whole};
    SIM_APPEND(pool, binder->keys, binder->key_count, key);
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(((const Key *)left)->loose, ((const Key *)right)->loose);
}

static bool offer(Binder *binder, SimVariable variable) {
    SimName name, loose;
    sim_write_element_name(&name, binder->model, variable.element, variable.order);
    if (sim_is_stock_flow(binder->model)) name = sim_stock_flow_name(name.text);
    loosen(name.text, &loose);
    Key wanted = {.loose = loose.text};
    const Key *first = bsearch(&wanted, binder->keys, (size_t)binder->key_count, sizeof wanted, compare_keys),
              *end = first;
    if (!first) return true;
    while (first > binder->keys && compare_keys(first - 1, &wanted) == 0) first--;
    while (end < binder->keys + binder->key_count && compare_keys(end, &wanted) == 0) end++;
    const Key *chosen = first;
    int32_t exact_count = 0;
    for (const Key *key = first; key < end; key++)
        if (strcmp(key->exact, name.text) == 0 && exact_count++ == 0) chosen = key;
    if (exact_count > 1)
        return sim_table_refuse(binder->table, SIM_HEADING_ROW, "two columns are named '%s'", name.text);
    for (const Key *key = exact_count ? chosen : first; key < (exact_count ? chosen + 1 : end); key++) {
        Match *match = &binder->matches[key->column];
        if (*match == MATCH_EXACT && !(exact_count && key->is_whole)) continue;
        *match = exact_count ? MATCH_EXACT : *match == MATCH_NONE && end - first == 1 ? MATCH_LOOSE : MATCH_AMBIGUOUS;
        binder->table->columns[key->column].variable = variable;
        binder->is_whole[key->column] = key->is_whole;
    }
    return true;
}

static bool offer_variables(Binder *binder) {
    const SimModel *model = binder->model;
    for (int32_t i = 0; i < model->declarations.count; i++) {
        const SimDeclaration *declaration = &model->declarations.rows[i];
        if (declaration->flags & SIM_IS_HIDDEN) continue;
        for (int32_t element = declaration->elements.first, j = 0; j < declaration->elements.count; j++, element++)
            if (!offer(binder, (SimVariable){element, 0, model->elements.rows[element].value})) return false;
    }
    for (int32_t i = 0; i < model->derivatives.count; i++) {
        const SimDerivative *row = &model->derivatives.rows[i];
        if (!offer(binder, (SimVariable){row->element, row->order, row->value})) return false;
    }
    return true;
}

bool sim_table_convert(SimPool *pool, SimTable *table, int32_t column, const char *unit, bool is_difference) {
    SimTableColumn *converted = &table->columns[column];
    if (!*converted->unit || strcmp(converted->unit, unit) == 0) return true;
    SimConversion conversion;
    SimUnitText problem;
    if (!sim_unit_conversion(converted->unit, unit, is_difference, &conversion, &problem))
        return sim_table_refuse(table, SIM_HEADING_ROW, "in column '%s', %s", converted->name, problem.text);
    double *values = SIM_POOL_NEW(pool, double, table->row_count);
    for (int32_t row = 0; row < table->row_count; row++) values[row] = sim_convert(conversion, converted->values[row]);
    converted->values = values;
    converted->unit = sim_pool_text(pool, unit, strlen(unit));
    return true;
}

/* `minutes` or `time_ms` suggests another unit, and a column without a name may only number the rows. */
static void warn_of_unclear_time(SimPool *pool, const SimTable *table, const char *unit) {
    const SimTableColumn *time = &table->columns[0];
    SimUnit named, own;
    if (*time->unit || strcasecmp(time->name, "time") == 0 || strcmp(time->name, "t") == 0 ||
        (sim_unit_parse_freely(time->name, &named) && sim_unit_parse_freely(unit, &own) &&
         sim_unit_agree(&named, &own)))
        return;
    sim_print_at(stderr, table->path, table->heading_line, 1, NULL, SIM_WARNING,
                 sim_pool_printf(pool,
                                 "the first column, '%s', is taken as the time in %s; a heading such as 'time [%s]' "
                                 "says which column and unit are meant",
                                 time->name, unit, unit));
}

bool sim_table_bind(SimPool *pool, SimTable *table, const SimModel *model, bool only_inputs) {
    Binder binder = {table,
                     model,
                     SIM_POOL_NEW(pool, Key, 0),
                     0,
                     SIM_POOL_NEW(pool, Match, table->column_count),
                     SIM_POOL_NEW(pool, bool, table->column_count)};
    for (int32_t i = 0; i < table->column_count; i++) {
        SimTableColumn *column = &table->columns[i];
        column->variable = (SimVariable){-1, 0, i == 0 ? SIM_TIME : 0};
        if (i > 0) add_key(pool, &binder, column->name, i, false);
        if (i > 0 && strcmp(column->heading, column->name) != 0) add_key(pool, &binder, column->heading, i, true);
    }
    warn_of_unclear_time(pool, table, sim_time_unit(model));
    qsort(binder.keys, (size_t)binder.key_count, sizeof(Key), compare_keys);
    if (!offer_variables(&binder) || !sim_table_convert(pool, table, 0, sim_time_unit(model), false)) return false;
    for (int32_t i = 1; i < table->column_count; i++) {
        SimTableColumn *column = &table->columns[i];
        if (binder.matches[i] == MATCH_NONE) continue;
        if (binder.matches[i] == MATCH_AMBIGUOUS)
            return sim_table_refuse(table, SIM_HEADING_ROW,
                                    "column '%s' is ambiguous; spell it as the model does, such as '%s'", column->name,
                                    sim_element_name(model, column->variable.element, column->variable.order).text);
        int32_t flags = sim_declaration_of(model, column->variable.element)->flags;
        if (binder.is_whole[i]) {
            column->name = column->heading;
            column->unit = "";
        }
        if (only_inputs && !(flags & SIM_IS_INPUT))
            column->variable.element = -1;
        else if (!sim_table_convert(pool, table, i, sim_variable_unit(model, column->variable).text,
                                    flags & SIM_IS_DIFFERENCE || column->variable.order > 0))
            return false;
    }
    return true;
}
