/* The life of an instance, its memory, and the values that the user gives it. */
#include "runtime/algebra/loops.h"
#include "runtime/io/names.h"

#include <stdlib.h>

/* The defaults of a model without an experiment annotation. */
static const double DEFAULT_TOLERANCE = 1e-6;
enum { DEFAULT_INTERVALS = 500 };

struct SimAllocation {
    _Alignas(max_align_t) SimAllocation *next;
    SimAllocation **link; /* what points here */
};

static void link_allocation(SimInstance *s, SimAllocation *allocation) {
    *allocation = (SimAllocation){s->allocations, &s->allocations};
    if (allocation->next) allocation->next->link = &allocation->next;
    s->allocations = allocation;
}

static void unlink_allocation(SimAllocation *allocation) {
    *allocation->link = allocation->next;
    if (allocation->next) allocation->next->link = allocation->link;
}

static _Noreturn void fail_for_memory(SimInstance *s) {
    sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "out of memory");
}

static size_t size_with_header(SimInstance *s, size_t count, size_t size) {
    if (count > (SIZE_MAX / 2) / size) fail_for_memory(s);
    return sizeof(SimAllocation) + count * size;
}

void *sim_allocate(SimInstance *s, size_t count, size_t size) {
    SimAllocation *allocation = calloc(1, size_with_header(s, count, size));
    if (!allocation) fail_for_memory(s);
    link_allocation(s, allocation);
    return allocation + 1;
}

void *sim_reallocate(SimInstance *s, void *memory, size_t count, size_t size) {
    if (!memory) return sim_allocate(s, count, size);
    size_t bytes = size_with_header(s, count, size);
    SimAllocation *old = (SimAllocation *)memory - 1;
    unlink_allocation(old);
    SimAllocation *moved = realloc(old, bytes);
    link_allocation(s, moved ? moved : old);
    if (!moved) fail_for_memory(s);
    return moved + 1;
}

void sim_release(SimInstance *s, void *memory) {
    (void)s;
    if (!memory) return;
    SimAllocation *allocation = (SimAllocation *)memory - 1;
    unlink_allocation(allocation);
    free(allocation);
}

static double stated_or(double stated, double otherwise) {
    return isnan(stated) ? otherwise : stated;
}

static SimSettings default_settings(const SimSummary *summary) {
    SimSettings settings = {.start = stated_or(summary->start, 0), .step = stated_or(summary->step, 0)};
    settings.stop = stated_or(summary->stop, settings.start + 1);
    settings.interval = stated_or(summary->interval, (settings.stop - settings.start) / DEFAULT_INTERVALS);
    settings.tolerance = stated_or(summary->tolerance, DEFAULT_TOLERANCE);
    return settings;
}

static void create_parts(SimInstance *s, void *unused) {
    (void)unused;
    size_t count = s->model->summary.value_count + SIM_FIRST_STATE;
    s->v = SIM_NEW(s, double, count);
    s->warned = SIM_NEW(s, uint8_t, s->model->sites.count + 1);
    /* Pages that are never touched cost nothing, and setting a value can then not fail. */
    s->given = (SimGiven){.values = SIM_NEW(s, double, count),
                          .starts = SIM_NEW(s, double, count),
                          .states = SIM_NEW(s, double, SIM_FIRST_STATE + s->model->summary.state_count),
                          .flags = SIM_NEW(s, uint8_t, count),
                          .places = SIM_NEW(s, int32_t, count),
                          .start_rows = SIM_NEW(s, const SimStart *, count)};
    sim_find_named_places(s);
    sim_create_loops(s);
    sim_create_events(s);
    sim_create_searches(s);
    sim_create_scanner(s);
    sim_create_path(s);
}

SimInstance *sim_create(const SimModel *model, const SimSolvers *solvers) {
    SimInstance *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    s->model = model;
    s->code = model->code;
    s->solvers = solvers;
    s->settings = default_settings(&model->summary);
    s->progress.termination = -1;
    sim_clear_failure(s);
    if (sim_try(s, create_parts, NULL)) return s;
    sim_free(s);
    return NULL;
}

static void release_extension(SimInstance *s, void *unused) {
    (void)unused;
    s->extension.release(s->extension.state);
}

void sim_free(SimInstance *s) {
    if (!s) return;
    if (s->extension.release) sim_try(s, release_extension, NULL);
    sim_release_path(s);
    sim_release_loops(s);
    for (SimAllocation *allocation = s->allocations, *next; allocation; allocation = next) {
        next = allocation->next;
        free(allocation);
    }
    free(s->report);
    free(s);
}

const SimModel *sim_model(const SimInstance *s) {
    return s->model;
}

double *sim_values(SimInstance *s) {
    return s->v;
}

SimSettings *sim_settings(SimInstance *s) {
    return &s->settings;
}

const SimStatistics *sim_statistics(const SimInstance *s) {
    return &s->statistics;
}

SimExtension *sim_extension(SimInstance *s) {
    return &s->extension;
}

void sim_set_hooks(SimInstance *s, SimHooks hooks) {
    s->hooks = hooks;
}

void sim_set_input_source(SimInstance *s, SimInputSource source) {
    s->input = source;
}

void sim_set_code(SimInstance *s, const SimCode *code) {
    s->code = code;
}

bool sim_is_trial(const SimInstance *s) {
    return s->phase == SIM_PHASE_TRIAL;
}

static void give(SimInstance *s, int flag, double *values, SimReference reference, double value) {
    int32_t place = sim_place_of(reference);
    if (!s->given.flags[place]) s->given.places[s->given.count++] = place;
    s->given.flags[place] |= flag;
    sim_write(values, reference, value);
}

void sim_set_given(SimInstance *s, SimReference element_value, double value) {
    give(s, SIM_GIVEN_VALUE, s->given.values, element_value, value);
    if (sim_read(s->v, element_value) == value) return;
    sim_write(s->v, element_value, value);
    s->epoch++;
    s->needs_start = s->has_new_values = true;
}

const SimStart *sim_start_of(SimInstance *s, SimReference element_value) {
    const SimStart *rows = s->model->starts.rows;
    for (int32_t i = s->given.knows_starts ? 0 : s->model->starts.count; i-- > 0;)
        s->given.start_rows[rows[i].named] = &rows[i];
    s->given.knows_starts = true;
    return s->given.start_rows[sim_place_of(element_value)];
}

bool sim_set_start(SimInstance *s, SimReference element_value, double value) {
    if (!sim_start_of(s, element_value)) return false;
    give(s, SIM_GIVEN_START, s->given.starts, element_value, value);
    return true;
}

void sim_set_initial_state(SimInstance *s, int32_t place, double value) {
    give(s, SIM_GIVEN_STATE, s->given.states, place, value);
}

void sim_forget_given(SimInstance *s) {
    while (s->given.count > 0) s->given.flags[s->given.places[--s->given.count]] = 0;
}

int32_t sim_unset_parameter(SimInstance *s) {
    const SimModel *model = s->model;
    for (int32_t i = 0; i < model->elements.count; i++)
        if (model->elements.rows[i].setting == SIM_UNSET && !sim_is_given(s, abs(model->elements.rows[i].value)))
            return i;
    return -1;
}

int sim_is_given(SimInstance *s, int value) {
    return s->given.flags[sim_place_of(value)] & SIM_GIVEN_VALUE;
}

double sim_nominal(const SimInstance *s, int32_t place) {
    int32_t element = s->model->origins.rows[place].element;
    SimReference reference;
    if (element < 0 || !sim_attribute_of(s->model, element, SIM_NOMINAL, &reference)) return 1;
    double nominal = fabs(sim_read(s->v, reference));
    return nominal > 0 && isfinite(nominal) ? nominal : 1;
}

const SimMethod *sim_method_named(const SimSolvers *solvers, const char *name) {
    const SimMethod *const *method = solvers->methods;
    while (*method && strcmp((*method)->name, name) != 0) method++;
    return *method;
}

const char *sim_method_name(const SimSolvers *solvers, int32_t index) {
    const SimMethod *const *method = solvers->methods;
    while (*method && index-- > 0) method++;
    return *method ? (*method)->name : NULL;
}
