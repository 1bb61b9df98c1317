/* The state of an instance as bytes. One function lists its parts, for counting, saving and restoring alike. */
#include "runtime/algebra/loops.h"

static _Noreturn void refuse(SimInstance *s) {
    sim_begin_failure(s, SIM_GIVE_UP, SIM_NO_SITE, 0, "the saved state is damaged, or belongs to another model");
    s->failure.status = SIM_WRONG_USAGE;
    sim_fail_again(s);
}

void sim_archive(SimInstance *s, SimArchive *archive, void *data, size_t size) {
    if (size == 0) return;
    if (archive->to) memcpy(archive->to + archive->position, data, size);
    if (archive->from) {
        if (size > archive->size - archive->position) refuse(s);
        memcpy(data, archive->from + archive->position, size);
    }
    archive->position += size;
}

int32_t sim_archive_count(SimInstance *s, SimArchive *archive, int32_t count, size_t item_size) {
    sim_archive(s, archive, &count, sizeof count);
    if (archive->from && (count < 0 || count * item_size > archive->size - archive->position)) refuse(s);
    return count;
}

static void archive_given(SimInstance *s, SimArchive *archive) {
    SimGiven *given = &s->given;
    int32_t count = sim_archive_count(s, archive, given->count, sizeof(int32_t));
    if (archive->from) sim_forget_given(s);
    for (int32_t i = 0; i < count; i++) {
        int32_t place = sim_archive_count(s, archive, given->places[i], 0);
        if (archive->from && (place >= s->model->summary.value_count || given->flags[place])) refuse(s);
        if (archive->from) given->places[given->count++] = place;
        sim_archive(s, archive, &given->flags[place], 1);
        sim_archive(s, archive, &given->values[place], sizeof(double));
        sim_archive(s, archive, &given->starts[place], sizeof(double));
        if (place < SIM_FIRST_STATE + s->path.size) sim_archive(s, archive, &given->states[place], sizeof(double));
    }
}

static void archive_instance(SimInstance *s, void *context) {
    SimArchive *archive = context;
    const SimModel *model = s->model;
    const int32_t sizes[] = {model->summary.value_count, model->steps.count, model->text.count};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sim_archive_count(s, archive, sizes[i], 0) != sizes[i]) refuse(s);
    }
    sim_archive(s, archive, s->v, model->summary.value_count * sizeof *s->v);
    sim_archive(s, archive, &s->progress, sizeof s->progress);
    if (archive->from && s->progress.accumulating >= s->watch_count) s->progress.accumulating = -1;
    sim_archive(s, archive, s->watches, s->watch_count * sizeof *s->watches);
    sim_archive(s, archive, s->sample_counts, model->samples.count * sizeof *s->sample_counts);
    archive_given(s, archive);
    sim_archive_strings(s, archive);
    sim_archive_delays(s, archive);
    sim_archive_transports(s, archive);
}

/* Only restoring changes the instance, or can fail. */
size_t sim_saved_size(const SimInstance *s) {
    SimArchive archive = {0};
    archive_instance((SimInstance *)s, &archive);
    return archive.position;
}

void sim_save(const SimInstance *s, void *bytes) {
    archive_instance((SimInstance *)s, &(SimArchive){.to = bytes});
}

static void restore(SimInstance *s, void *archive) {
    archive_instance(s, archive);
    s->epoch++;
    s->is_new_run = s->needs_start = true;
    sim_reset_loops(s);
    sim_rescale_loops(s);
}

bool sim_restore(SimInstance *s, const void *bytes, size_t size) {
    return sim_guard(s, restore, &(SimArchive){.from = bytes, .size = size});
}
