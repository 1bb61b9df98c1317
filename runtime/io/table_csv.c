/* Reading CSV as spreadsheets and loggers save it. libcsv splits the text into cells; this file finds the delimiter,
 * the headings among title and unit rows, and the decimal mark. Nothing that could change a number is guessed. */
#include "runtime/io/cell.h"
#include "runtime/io/excerpt.h"
#include "runtime/io/table_formats.h"
#include "runtime/units/unit.h"

#include <csv.h>
#include <ctype.h>
#include <iconv.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    int32_t line, first, count; /* of its cells, without the empty ones at the end */
} Row;

typedef struct {
    SimPool *pool;
    SimTable *table;
    char delimiter;
    char *text; /* all cells, each followed by a zero byte */
    size_t text_size;
    size_t *cells;
    int32_t cell_count, line, row_start;
    int32_t ended_line; /* of the latest row */
    Row *rows;          /* without blank ones */
    int32_t row_count;
    int32_t margin;      /* empty columns on the left */
    int32_t time_column; /* it changes places with the first */
} Sheet;

static const char *cell_at(const Sheet *sheet, int32_t row, int32_t column) {
    const Row *cells = &sheet->rows[row];
    column = sheet->margin + (column == 0 ? sheet->time_column : column == sheet->time_column ? 0 : column);
    return column < cells->count ? sheet->text + sheet->cells[cells->first + column] : "";
}

static size_t line_size(const char *line) {
    size_t size = strcspn(line, "\r\n");
    return size + (line[size] == '\r' && line[size + 1] == '\n') + (line[size] != '\0');
}

/* Whether a word follows a comma before `mark`, which is then part of a remark, as in `0,1.5,open; noisy`. */
static bool is_in_remark(const char *line, const char *mark) {
    const char *comma = memchr(line, ',', (size_t)(mark - line));
    return comma && comma + strspn(comma, "0123456789,.+-eE\" \t") < mark;
}

/* Numbers hold no delimiter but perhaps a comma, so the lines that begin with one decide. */
static char find_delimiter(const char *text) {
    static const char candidates[] = ";\t|,";
    enum { CANDIDATE_COUNT = sizeof candidates - 1, SAMPLE_SIZE = 200 };
    int32_t votes[CANDIDATE_COUNT] = {0}, lines = 0;
    for (; *text && lines < SAMPLE_SIZE; text += line_size(text)) {
        if (!isdigit((unsigned char)text[strspn(text, " \t;|,\"+-.\xE2\x88\x92\xC2\xA0")])) continue;
        lines++;
        size_t size = line_size(text), indent = strspn(text, " \t");
        for (int32_t i = 0; i < CANDIDATE_COUNT; i++) {
            const char *found = memchr(text + indent, candidates[i], size - indent);
            votes[i] += found && !(*found == '\t' && found[-1] == ',') && !is_in_remark(text, found);
        }
    }
    for (int32_t i = 0; i < CANDIDATE_COUNT; i++)
        if (2 * votes[i] > lines) return candidates[i];
    return lines ? ' ' : ',';
}

static void end_cell(void *bytes, size_t size, void *context) {
    Sheet *sheet = context;
    const char *text = size ? bytes : "";
    for (; size > 0 && isspace((unsigned char)*text); size--) text++;
    while (size > 0 && isspace((unsigned char)text[size - 1])) size--;
    if (size >= 2 && memcmp(text, "\xC2\xA0", 2) == 0) text += 2, size -= 2;
    if (size >= 2 && memcmp(text + size - 2, "\xC2\xA0", 2) == 0) size -= 2;
    if (size == 0 && sheet->delimiter == ' ') return;
    SIM_APPEND(sheet->pool, sheet->cells, sheet->cell_count, sheet->text_size);
    memcpy(sheet->text + sheet->text_size, text, size);
    sheet->text_size += size + 1;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    Sheet *sheet = context;
    while (sheet->cell_count > sheet->row_start && !sheet->text[sheet->cells[sheet->cell_count - 1]])
        sheet->cell_count--;
    Row row = {sheet->line, sheet->row_start, sheet->cell_count - sheet->row_start};
    if (row.count > 0) SIM_APPEND(sheet->pool, sheet->rows, sheet->row_count, row);
    sheet->row_start = sheet->cell_count;
    sheet->ended_line = sheet->line;
}

/* Whether its quotes were in order. If not, libcsv reads on from the stray one without minding them. */
static bool parse_line(Sheet *sheet, struct csv_parser *parser, const char *line, size_t size) {
    csv_set_opts(parser, CSV_REPALL_NL | CSV_STRICT);
    size_t done = csv_parse(parser, line, size, end_cell, end_row, sheet);
    if (done == size) return true;
    csv_set_opts(parser, CSV_REPALL_NL);
    if (csv_parse(parser, line + done, size - done, end_cell, end_row, sheet) == size - done) return false;
    csv_free(parser);
    longjmp(*sheet->pool->out_of_memory, 1);
}

/* A stray quote is harmless in a row of one line. In a longer one, it has swallowed the rows after it. */
static bool split_cells(Sheet *sheet, const char *text) {
    sheet->delimiter = find_delimiter(text);
    sheet->text = SIM_POOL_NEW(sheet->pool, char, strlen(text) + 1);
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)sheet->delimiter);
    bool is_closed = true;
    int32_t first_line = 1; /* of the row */
    for (size_t size; *text && is_closed; text += size) {
        first_line = sheet->ended_line + 1;
        sheet->line++;
        size = line_size(text);
        is_closed = parse_line(sheet, &parser, text, size) ||
                    (first_line == sheet->line && (sheet->ended_line == sheet->line || !text[size]));
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    is_closed = is_closed && csv_fini(&parser, end_cell, end_row, sheet) == 0;
    csv_free(&parser);
    if (is_closed) return true;
    sheet->table->heading_line = first_line;
    return sim_table_refuse(sheet->table, SIM_HEADING_ROW, "a quote in this row is never closed, or text follows it");
}

static void find_margin(Sheet *sheet) {
    int32_t margin = INT32_MAX;
    for (int32_t row = 0; row < sheet->row_count; row++) {
        int32_t empty = 0;
        while (!*cell_at(sheet, row, empty)) empty++;
        if (empty < margin && sheet->rows[row].count > 1) margin = empty;
    }
    sheet->margin = margin == INT32_MAX ? 0 : margin;
}

static bool is_comment(const Sheet *sheet, int32_t row) {
    const char *text = sheet->text + sheet->cells[sheet->rows[row].first];
    bool is_spreadsheet_error = *text == '#' && !text[strspn(text, "#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ")] && text[1];
    return (*text == '#' && !is_spreadsheet_error) || *text == '%' || strncmp(text, "//", 2) == 0;
}

static bool is_numeric(const char *text) {
    SimCellKind kind = sim_cell_read(text).kind;
    return kind != SIM_CELL_EMPTY && kind != SIM_CELL_TEXT;
}

/* A title may begin with a number too, but has no second one. */
static bool is_data(const Sheet *sheet, int32_t row) {
    if (!isdigit((unsigned char)cell_at(sheet, row, 0)[strspn(cell_at(sheet, row, 0), "+-.,\xE2\x88\x92")]))
        return false;
    for (int32_t column = 1; column < sheet->rows[row].count; column++)
        if (is_numeric(cell_at(sheet, row, column))) return true;
    return false;
}

/* Without brackets. A dash says that there is none. */
static const char *bare_unit(SimPool *pool, const char *text, size_t size) {
    if (size >= 2 &&
        ((text[0] == '[' && text[size - 1] == ']') || (text[0] == '(' && strchr(text, ')') == text + size - 1)))
        return bare_unit(pool, text + 1, size - 2);
    return sim_pool_text(pool, text, size == 1 && *text == '-' ? 0 : size);
}

static bool is_unit_row(const Sheet *sheet, int32_t row) {
    const char *first = cell_at(sheet, row, 0), *unit = bare_unit(sheet->pool, first, strlen(first));
    if (row == 0 || sheet->rows[row - 1].count < sheet->rows[row].count || sheet->rows[row - 1].count < 2) return false;
    SimConversion conversion;
    SimUnitText problem;
    return !*unit || strcasecmp(unit, "unit") == 0 || strcasecmp(unit, "units") == 0 || strstr(unit, ":mm") ||
           sim_unit_conversion(unit, "s", false, &conversion, &problem);
}

/* As in a result, or in the table of a sweep. */
static bool is_call(const char *heading, const char *bracket) {
    static const char *const openings[] = {"der(", "final(", "max(", "min(", "mean("};
    size_t size = (size_t)(bracket - heading) + 1;
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        if (strlen(openings[i]) == size && strncasecmp(heading, openings[i], size) == 0) return true;
    return false;
}

/* `h [m]`, `h (m)` or `h / m`, but not `x[1]` or `der(h)`. */
static void read_heading(SimPool *pool, const char *heading, SimTableColumn *column) {
    size_t size = strlen(heading);
    column->name = column->heading = sim_pool_text(pool, heading, size);
    column->unit = "";
    const char *slash = strstr(heading, " / "), *start = NULL;
    if (size > 0 && (heading[size - 1] == ']' || heading[size - 1] == ')')) {
        int32_t depth = 0;
        start = heading + size;
        do {
            start--;
            depth += (*start == ']' || *start == ')') - (*start == '[' || *start == '(');
        } while (depth > 0 && start > heading);
        bool is_subscript =
            *start == '[' && start > heading && start[-1] != ' ' && start[1 + strspn(start + 1, "0123456789, ")] == ']';
        if (start == heading || is_subscript || is_call(heading, start)) start = NULL;
    }
    if (slash && (!start || start == slash + 3)) start = slash + 3;
    if (!start) return;
    const char *end = slash && start == slash + 3 ? slash : start;
    while (end > heading && end[-1] == ' ') end--;
    column->name = sim_pool_text(pool, heading, (size_t)(end - heading));
    column->unit = bare_unit(pool, start, strlen(start));
}

static bool take_row_unit(const SimTable *table, SimTableColumn *column, const char *unit) {
    if (!*unit || strncasecmp(unit, "unit", 4) == 0) return true;
    SimUnit parsed;
    if (*column->unit && strcmp(column->unit, unit) != 0 && sim_unit_parse_freely(column->unit, &parsed))
        return sim_table_refuse(table, SIM_HEADING_ROW, "column '%s' has two units, %s and %s", column->name,
                                column->unit, unit);
    column->heading = column->name;
    column->unit = unit;
    return true;
}

/* Time comes first, unless another column has that name: the first is then a row number, a date, or the like. */
static void find_time_column(Sheet *sheet) {
    SimTableColumn *columns = sheet->table->columns, first = columns[0];
    for (int32_t i = sheet->table->column_count - 1; i >= 0; i--)
        if (strcasecmp(columns[i].name, "time") == 0 || (i == 0 && strcmp(first.name, "t") == 0))
            sheet->time_column = i;
    columns[0] = columns[sheet->time_column];
    columns[sheet->time_column] = first;
}

static bool read_headings(Sheet *sheet, int32_t first_data) {
    SimTable *table = sheet->table;
    int32_t row = first_data - 1;
    while (row > 0 && (is_comment(sheet, row) || sheet->rows[row].count < 2) &&
           sheet->rows[row].count < sheet->rows[first_data].count && !is_unit_row(sheet, row))
        row--;
    table->heading_line = sheet->rows[row < 0 ? 0 : row].line;
    if (row < 0) return sim_table_refuse(table, SIM_HEADING_ROW, "the row that names the columns is missing");
    bool has_units = is_unit_row(sheet, row);
    row -= has_units;
    table->heading_line = sheet->rows[row].line;
    table->column_count = sheet->rows[row].count > sheet->margin ? sheet->rows[row].count - sheet->margin : 1;
    table->columns = SIM_POOL_NEW(sheet->pool, SimTableColumn, table->column_count);
    for (int32_t i = 0; i < table->column_count; i++) {
        SimTableColumn *column = &table->columns[i];
        read_heading(sheet->pool, cell_at(sheet, row, i), column);
        const char *unit = has_units ? cell_at(sheet, row + 1, i) : "";
        if (!take_row_unit(table, column, bare_unit(sheet->pool, unit, strlen(unit)))) return false;
        column->bad_row = -1;
    }
    find_time_column(sheet);
    return true;
}

static bool is_footer(const Sheet *sheet, int32_t row) {
    const char *time = cell_at(sheet, row, 0);
    bool is_alone = sheet->rows[row].count <= sheet->margin + 1;
    if (sim_cell_read(time).kind != SIM_CELL_TEXT) return is_alone && !*time;
    return is_alone || (isalpha((unsigned char)*time) && !strpbrk(time, "0123456789"));
}

/* Leaves only the rows of data. Text after the last of them is a footer; text among them is an error in the time. */
static bool select_rows(Sheet *sheet, int32_t first) {
    SimTable *table = sheet->table;
    int32_t end = sheet->row_count, count = 0;
    while (end > first && is_footer(sheet, end - 1)) end--;
    if (end < sheet->row_count)
        sim_print_at(stderr, table->path, sheet->rows[end].line, 1, NULL, SIM_NOTE,
                     "the text from this line on is not read as data");
    table->lines = SIM_POOL_NEW(sheet->pool, int32_t, end - first);
    for (int32_t row = first; row < end; row++) {
        if (is_comment(sheet, row)) continue;
        sheet->rows[count] = sheet->rows[row];
        table->lines[count] = sheet->rows[count].line;
        int32_t width = sheet->rows[count].count - sheet->margin;
        if (width > table->column_count)
            return sim_table_refuse(table, count, "this row has %d cells, but line %d names %d columns%s", width,
                                    table->heading_line, table->column_count,
                                    sheet->delimiter == ',' ? "; with decimal commas, separate the cells by semicolons"
                                                            : "");
        count++;
    }
    table->row_count = count;
    return true;
}

/* What the file shows about a mark. */
typedef struct {
    bool is_decimal, is_grouping;
} Evidence;

/* The factor that 1,234 or 1.234 needs when read as a decimal; NAN if the file does not tell. */
static double resolve_mark(const Sheet *sheet, char mark, const Evidence evidence[2]) {
    Evidence own = evidence[mark == ','], other = evidence[mark != ','];
    if (own.is_grouping && !own.is_decimal) return 1000;
    if (other.is_decimal) return NAN;
    return own.is_decimal || mark == '.' || sheet->delimiter == ';' ? 1 : NAN;
}

static void reject_cell(const Sheet *sheet, int32_t row, int32_t index, const char *reason) {
    SimTableColumn *column = &sheet->table->columns[index];
    column->values[row] = NAN;
    if (column->bad_row >= 0 && column->bad_row < row) return;
    column->bad_row = row;
    column->problem = sim_pool_printf(sheet->pool, "'%.60s' %s", cell_at(sheet, row, index), reason);
}

/* Leaves the mark of each ambiguous cell in `open_marks`. */
static void read_column(const Sheet *sheet, int32_t index, Evidence evidence[2], char *open_marks) {
    SimTableColumn *column = &sheet->table->columns[index];
    column->values = SIM_POOL_NEW(sheet->pool, double, sheet->table->row_count);
    SimCell first = sim_cell_read(cell_at(sheet, 0, index));
    bool is_clock = index == 0 && first.kind == SIM_CELL_CLOCK;
    for (int32_t row = 0; row < sheet->table->row_count; row++) {
        SimCell cell = sim_cell_read(cell_at(sheet, row, index));
        column->values[row] = cell.kind == SIM_CELL_EMPTY ? NAN : cell.number;
        if (cell.kind == SIM_CELL_TEXT || (cell.kind != SIM_CELL_EMPTY && (cell.kind == SIM_CELL_CLOCK) != is_clock))
            reject_cell(sheet, row, index,
                        index ? "is not a number"
                              : "is not a time; write a number, hh:mm:ss or yyyy-mm-dd hh:mm:ss in every row");
        else if (is_clock) /* A timestamp is exact to a microsecond at best. */
            column->values[row] = round((column->values[row] - first.number) * 1e6) / 1e6;
        else if (cell.kind == SIM_CELL_AMBIGUOUS)
            open_marks[row] = cell.mark;
        else if (cell.mark)
            evidence[cell.mark == ','].is_decimal = true;
        if (cell.is_grouped && cell.mark) evidence[cell.mark != ','].is_grouping = true;
    }
    if (is_clock) column->unit = "s";
}

static void read_numbers(const Sheet *sheet) {
    SimTable *table = sheet->table;
    size_t rows = (size_t)table->row_count;
    Evidence evidence[2] = {0}; /* of the point and of the comma */
    char *open_marks = SIM_POOL_NEW(sheet->pool, char, rows *(size_t)table->column_count);
    for (int32_t i = 0; i < table->column_count; i++) read_column(sheet, i, evidence, open_marks + i * rows);
    for (int32_t i = 0; i < table->column_count; i++)
        for (int32_t row = 0; row < table->row_count; row++) {
            char mark = open_marks[i * rows + row];
            double factor = mark ? resolve_mark(sheet, mark, evidence) : 1, *value = &table->columns[i].values[row];
            if (isnan(factor))
                reject_cell(sheet, row, i,
                            "is ambiguous, since its mark may separate thousands or decimals; write decimal points "
                            "throughout, and no other marks");
            else if (factor != 1)
                *value = round(*value * factor);
        }
    sim_pool_free(open_marks);
}

/* Excel's "Unicode text". NULL if it is broken. */
static char *from_utf16(SimPool *pool, char *bytes, size_t *size) {
    size_t room = 2 * *size;
    char *text = SIM_POOL_NEW(pool, char, room + 1), *end = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return NULL;
    bool is_converted = iconv(converter, &bytes, size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *size = (size_t)(end - text);
    return is_converted ? text : NULL;
}

bool sim_table_from_csv(SimPool *pool, char *bytes, size_t size, SimTable *table) {
    /* Short rows are padded, which must not exhaust the memory. */
    const int64_t most_cells = (int64_t)1 << 28;
    if (strncmp(bytes, "\xFF\xFE", 2) == 0 || strncmp(bytes, "\xFE\xFF", 2) == 0)
        bytes = from_utf16(pool, bytes, &size);
    if (!bytes || strlen(bytes) != size)
        return sim_table_refuse(table, SIM_HEADING_ROW, "this is not a text file; save it as CSV in UTF-8");
    Sheet sheet = {.pool = pool, .table = table};
    if (!split_cells(&sheet, strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? bytes + 3 : bytes)) return false;
    find_margin(&sheet);
    int32_t first = 0;
    while (first < sheet.row_count && !is_data(&sheet, first)) first++;
    if (first == sheet.row_count) return true;
    /* A first row with a missing or mistyped cell is data all the same. */
    while (first > 1 && (is_numeric(cell_at(&sheet, first - 1, 0)) || is_numeric(cell_at(&sheet, first - 1, 1))))
        first--;
    if (!read_headings(&sheet, first) || !select_rows(&sheet, first)) return false;
    if ((int64_t)table->row_count * table->column_count > most_cells)
        return sim_table_refuse(table, SIM_HEADING_ROW, "this table is too large to read");
    read_numbers(&sheet);
    sim_pool_free(sheet.text);
    sim_pool_free(sheet.cells);
    return true;
}
