/* Reading the results of simcc, Dymola and OpenModelica, in both the "binTrans" and the "binNormal" layout. */
#include "runtime/io/mat.h"
#include "runtime/io/table_formats.h"

#include <stdlib.h>
#include <string.h>

/* As in "binTrans": each item is a name, a location, or a point in time. */
typedef struct {
    const char *bytes;
    int32_t type, item_size, item_count;
    bool is_transposed;
} Matrix;

enum { CLASS, NAMES, DESCRIPTIONS, LOCATIONS, CONSTANTS, TRAJECTORIES, MATRIX_COUNT };
/* Each constant is spread over all rows, which must not exhaust the memory. */
#define MOST_CELLS ((int64_t)1 << 28)

static size_t element_size(int32_t type) {
    return type == SIM_MAT_DOUBLE                             ? 8
           : type == SIM_MAT_FLOAT || type == SIM_MAT_INTEGER ? 4
                                                              : type / 10 == SIM_MAT_TEXT / 10;
}

static double element(const Matrix *matrix, int32_t item, int32_t position) {
    size_t index = matrix->is_transposed ? (size_t)position * matrix->item_count + item
                                         : (size_t)item * matrix->item_size + position;
    union {
        double number;
        float single;
        int32_t integer;
        unsigned char byte;
    } value = {0};
    memcpy(&value, matrix->bytes + index * element_size(matrix->type), element_size(matrix->type));
    if (matrix->type == SIM_MAT_DOUBLE) return value.number;
    if (matrix->type == SIM_MAT_FLOAT) return value.single;
    return matrix->type == SIM_MAT_INTEGER ? value.integer : value.byte;
}

static char *text_of(SimPool *pool, const Matrix *matrix, int32_t item) {
    char *text = SIM_POOL_NEW(pool, char, matrix->item_size + 1);
    for (int32_t i = 0; i < matrix->item_size; i++) text[i] = (char)(unsigned char)element(matrix, item, i);
    for (size_t size = strlen(text); size > 0 && text[size - 1] == ' '; size--) text[size - 1] = '\0';
    return text;
}

static void transpose(Matrix *matrix) {
    *matrix = (Matrix){matrix->bytes, matrix->type, matrix->item_count, matrix->item_size, true};
}

static bool find_matrices(SimPool *pool, const char *bytes, size_t size, Matrix *matrices) {
    static const char *const names[MATRIX_COUNT] = {"Aclass", "name", "description", "dataInfo", "data_1", "data_2"};
    SimMatHeader header;
    for (size_t at = 0; size - at >= sizeof header;) {
        memcpy(&header, bytes + at, sizeof header);
        at += sizeof header;
        size_t width = element_size(header.type);
        if (!width || header.is_complex || header.rows < 0 || header.columns < 0 || header.name_size < 1 ||
            (size_t)header.name_size > size - at)
            return false;
        const char *name = bytes + at;
        at += (size_t)header.name_size;
        if ((uint64_t)header.rows * (uint64_t)header.columns > (size - at) / width) return false;
        for (int32_t i = 0; i < MATRIX_COUNT; i++)
            if (strcmp(name, names[i]) == 0 && (i > DESCRIPTIONS || width == 1))
                matrices[i] = (Matrix){bytes + at, header.type, header.rows, header.columns, false};
        at += (size_t)header.rows * (size_t)header.columns * width;
    }
    transpose(&matrices[CLASS]);
    if (matrices[CLASS].item_count < 4) return false;
    if (strcmp(text_of(pool, &matrices[CLASS], 3), "binNormal") == 0)
        for (int32_t i = NAMES; i < MATRIX_COUNT; i++) transpose(&matrices[i]);
    return matrices[NAMES].item_count > 0 && matrices[LOCATIONS].item_count == matrices[NAMES].item_count &&
           matrices[LOCATIONS].item_size >= 2 && matrices[TRAJECTORIES].item_size > 0;
}

/* A description ends with [unit] or [unit|displayUnit], and Dymola adds :#(type) for other types than Real. */
static const char *unit_in(char *description) {
    char *bracket = strrchr(description, '[');
    if (!bracket || description[strlen(description) - 1] != ']') return "";
    bracket[strcspn(bracket, "|:]")] = '\0';
    return bracket + 1;
}

/* `shared` holds the values at each position of each matrix, and their negatives. */
static double *values_at(SimPool *pool, const Matrix *matrices, int32_t variable, double **shared[2]) {
    bool is_constant = element(&matrices[LOCATIONS], variable, 0) == 1;
    const Matrix *data = &matrices[is_constant ? CONSTANTS : TRAJECTORIES];
    double signed_position = element(&matrices[LOCATIONS], variable, 1);
    double magnitude = signed_position < 0 ? -signed_position : signed_position;
    if (!(magnitude >= 1 && magnitude <= data->item_size) || (is_constant && data->item_count == 0)) return NULL;
    int32_t position = (int32_t)magnitude - 1, count = matrices[TRAJECTORIES].item_count;
    double **values = &shared[is_constant][2 * position + (signed_position < 0)];
    if (*values) return *values;
    *values = SIM_POOL_NEW(pool, double, count);
    for (int32_t row = 0; row < count; row++)
        (*values)[row] = (signed_position < 0 ? -1 : 1) * element(data, is_constant ? 0 : row, position);
    return *values;
}

bool sim_table_from_mat(SimPool *pool, char *bytes, size_t size, SimTable *table) {
    Matrix matrices[MATRIX_COUNT] = {0};
    if (!find_matrices(pool, bytes, size, matrices))
        return sim_table_refuse(table, SIM_HEADING_ROW,
                                "this is not a complete result file in the layout of Dymola and OpenModelica");
    table->row_count = matrices[TRAJECTORIES].item_count;
    if (table->row_count == 0) return true;
    int32_t constant_count = matrices[CONSTANTS].item_count ? matrices[CONSTANTS].item_size : 0;
    if ((int64_t)constant_count * table->row_count > MOST_CELLS)
        return sim_table_refuse(table, SIM_HEADING_ROW, "this result is too large to read");
    table->column_count = matrices[NAMES].item_count;
    table->columns = SIM_POOL_NEW(pool, SimTableColumn, table->column_count);
    double **shared[2] = {SIM_POOL_NEW(pool, double *, 2 * (size_t)matrices[TRAJECTORIES].item_size),
                          SIM_POOL_NEW(pool, double *, 2 * (size_t)constant_count)};
    for (int32_t i = 0; i < table->column_count; i++) {
        SimTableColumn *column = &table->columns[i];
        column->heading = column->name = text_of(pool, &matrices[NAMES], i);
        column->unit = i < matrices[DESCRIPTIONS].item_count ? unit_in(text_of(pool, &matrices[DESCRIPTIONS], i)) : "";
        column->values = values_at(pool, matrices, i, shared);
        column->bad_row = -1;
        if (!column->values)
            return sim_table_refuse(table, SIM_HEADING_ROW, "the values of '%s' are missing", column->name);
    }
    return true;
}
