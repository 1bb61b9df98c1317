/* CSV and .mat are streamed. Pictures are drawn at the end, from a recording of bounded size. */
#include "runtime/program/outputs.h"

#include "runtime/io/files.h"
#include "runtime/program/writer.h"
#include "runtime/report/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_BUFFER_SIZE = 1 << 16 };

typedef enum { FORMAT_UNKNOWN, FORMAT_CSV, FORMAT_MAT, FORMAT_SVG, FORMAT_HTML, FORMAT_TERMINAL } Format;

typedef struct {
    const char *path;
    Format format;
    FILE *stream;
    bool is_new;
    int error; /* of the first write that failed */
    SimCsvWriter *csv;
    SimMatWriter *mat;
} Output;

struct SimOutputs {
    SimPool *pool;
    Output *items;
    int32_t count;
    SimRecording *recording; /* NULL if there is no picture */
};

static Format format_of(const char *path) {
    if (strcmp(path, "-") == 0 || sim_has_extension(path, ".csv")) return FORMAT_CSV;
    if (sim_has_extension(path, ".mat")) return FORMAT_MAT;
    if (sim_has_extension(path, ".svg")) return FORMAT_SVG;
    if (sim_has_extension(path, ".html")) return FORMAT_HTML;
    struct stat status;
    bool is_stream = strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
                     strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
                     (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)));
    return is_stream ? FORMAT_CSV : FORMAT_UNKNOWN;
}

bool sim_outputs_check_formats(SimWords paths) {
    for (int32_t i = 0; i < paths.count; i++)
        if (format_of(paths.items[i]) == FORMAT_UNKNOWN)
            return sim_refuse("-o %s: the name must end in .csv, .mat, .svg or .html, or be - for standard output",
                              paths.items[i]);
    return true;
}

/* Any String may be the name of a table that the model's functions read. */
bool sim_outputs_spare_inputs(SimWords paths, const SimOptions *options, const SimSetup *setup) {
    const SimModel *model = setup->model;
    SimWords strings = {0};
    for (int32_t i = 0; i < model->strings.count; i++)
        SIM_APPEND(setup->pool, strings.items, strings.count, sim_text(model, model->strings.rows[i]));
    for (int32_t i = 0; i < setup->assignment_count; i++)
        if (setup->assignments[i].string)
            SIM_APPEND(setup->pool, strings.items, strings.count, setup->assignments[i].string);
    for (int32_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        bool is_program = !strchr(basename(path), '.') && access(path, X_OK) == 0; /* perhaps named like a label */
        if (!sim_check_not_input(path, options->inputs) || (!is_program && !sim_check_not_input(path, strings)))
            return false;
    }
    return true;
}

/* Without emptying it yet. */
static bool open_file(Output *output) {
    /* Opened anew, a file behind standard output would lose what it has so far. */
    if (strcmp(output->path, "-") == 0 || strcmp(output->path, "/dev/stdout") == 0) {
        output->stream = stdout;
        return true;
    }
    output->is_new = access(output->path, F_OK) != 0;
    int file = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0) output->stream = fdopen(file, "wb");
    if (!output->stream) return sim_refuse_write(output->path);
    return output->format != FORMAT_MAT || lseek(file, 0, SEEK_CUR) >= 0 || sim_refuse_write(output->path);
}

static bool is_listed(const SimOutputs *outputs, const char *path) {
    for (int32_t i = 0; i < outputs->count; i++)
        if (strcmp(outputs->items[i].path, path) == 0 || sim_is_same_file(outputs->items[i].path, path)) return true;
    return false;
}

static bool open_files(SimOutputs *outputs, SimWords paths) {
    bool is_open = true;
    for (int32_t i = 0; is_open && i < paths.count; i++) {
        if (is_listed(outputs, paths.items[i])) continue;
        outputs->items[outputs->count] = (Output){.path = paths.items[i], .format = format_of(paths.items[i])};
        is_open = open_file(&outputs->items[outputs->count++]);
    }
    for (int32_t i = 0; !is_open && i < outputs->count; i++) {
        const Output *output = &outputs->items[i];
        if (output->stream && output->stream != stdout) fclose(output->stream);
        if (output->stream && output->is_new) unlink(output->path);
    }
    return is_open;
}

static void begin(SimPool *pool, Output *output, const SimColumns *columns, SimInstance *s) {
    struct stat status;
    int file = fileno(output->stream);
    if (output->stream != stdout) {
        setvbuf(output->stream, SIM_POOL_NEW(pool, char, STREAM_BUFFER_SIZE), _IOFBF, STREAM_BUFFER_SIZE);
        bool has_text = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
        if (has_text && ftruncate(file, 0) != 0) output->error = errno;
    }
    if (output->format == FORMAT_CSV) output->csv = sim_csv_begin(pool, output->stream, columns, s);
    if (output->format == FORMAT_MAT) output->mat = sim_mat_begin(pool, output->stream, columns, s);
}

SimOutputs *sim_outputs_open(SimPool *pool, SimWords paths, const SimColumns *columns, SimInstance *s) {
    SimOutputs *outputs = SIM_POOL_NEW(pool, SimOutputs, 1);
    *outputs = (SimOutputs){.pool = pool, .items = SIM_POOL_NEW(pool, Output, paths.count + 1)};
    if (!open_files(outputs, paths)) return NULL;
    if (paths.count == 0)
        outputs->items[outputs->count++] =
            (Output){.path = "-", .format = isatty(STDOUT_FILENO) ? FORMAT_TERMINAL : FORMAT_CSV, .stream = stdout};
    bool has_picture = false, has_page = false;
    for (int32_t i = 0; i < outputs->count; i++) {
        begin(pool, &outputs->items[i], columns, s);
        has_picture |= outputs->items[i].format >= FORMAT_SVG;
        has_page |= outputs->items[i].format == FORMAT_HTML;
    }
    if (has_picture) outputs->recording = sim_recording_begin(pool, columns, has_page);
    return outputs;
}

static bool is_sound(Output *output) {
    if (!output->error && ferror(output->stream)) output->error = errno;
    return !output->error;
}

bool sim_outputs_write(SimOutputs *outputs, const double *v) {
    bool is_written = true;
    for (Output *output = outputs->items; output < outputs->items + outputs->count; output++) {
        if (output->csv) sim_csv_write_row(output->csv, v);
        if (output->mat) sim_mat_write_row(output->mat, v);
        is_written &= is_sound(output);
    }
    if (outputs->recording) sim_recording_add(outputs->recording, v);
    return is_written;
}

bool sim_outputs_flush(SimOutputs *outputs) {
    bool is_written = true;
    for (Output *output = outputs->items; output < outputs->items + outputs->count; output++) {
        if (output->mat) sim_mat_commit(output->mat);
        fflush(output->stream);
        is_written &= is_sound(output);
    }
    return is_written;
}

bool sim_outputs_close(SimOutputs *outputs, const char *equations) {
    sim_outputs_flush(outputs);
    SimPicture picture = outputs->recording ? sim_recording_picture(outputs->recording) : (SimPicture){0};
    picture.equations = equations;
    bool is_written = true;
    for (Output *output = outputs->items; output < outputs->items + outputs->count; output++) {
        if (output->format == FORMAT_SVG) sim_picture_write_svg(outputs->pool, output->stream, &picture);
        if (output->format == FORMAT_HTML) sim_picture_write_page(output->stream, &picture);
        if (output->format == FORMAT_TERMINAL) {
            sim_picture_print(outputs->pool, output->stream, &picture);
            sim_recording_print_final(outputs->recording, output->stream);
        }
        if (output->error) errno = output->error;
        is_written &= sim_file_close(output->stream, output->path);
    }
    return is_written;
}
