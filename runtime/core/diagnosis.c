/* Explains a failure in the modeller's names, by following the step tables back from a bad value. Also the run-time
 * checks that generated code calls. Nothing here needs to be fast, except that a search may be repeated. */
#include "runtime/core/private.h"
#include "runtime/io/names.h"

enum {
    LISTED_VALUES = 12,   /* more would bury the message */
    EXPANDED_PLACES = 64, /* intermediate results that a list looks through */
};

/* Redundant initial conditions agree if they are this close, relative to their size or to 1. */
static const double REDUNDANCY_TOLERANCE = 1e-8;

static int32_t last_step_before(const SimModel *model, int32_t end, int32_t first, int32_t place) {
    for (int32_t step = end - 1; step >= first; step--) {
        if (model->steps.rows[step].target == place) return step;
    }
    return -1;
}

/* Looks in the program of step `end`, then among the parameters. */
static int32_t producer(const SimModel *model, int32_t end, int32_t place) {
    const SimRange *programs = model->summary.programs;
    for (int program = 0; program < SIM_PROGRAM_COUNT; program++) {
        SimRange steps = programs[program];
        if (end <= steps.first || end > steps.first + steps.count) continue;
        int32_t step = last_step_before(model, end, steps.first, place);
        if (step >= 0) return step;
    }
    SimRange steps = programs[SIM_PARAMETER_PROGRAM];
    if (end >= steps.first && end <= steps.first + steps.count) return -1;
    return last_step_before(model, steps.first + steps.count, steps.first, place);
}

int32_t sim_step_of(const SimInstance *s, SimProgram program, int32_t place) {
    const SimModel *model = s->model;
    SimRange steps = model->summary.programs[program];
    for (int32_t i = 0; i < model->loops.count; i++) {
        const SimLoop *loop = &model->loops.rows[i];
        if (loop->steps.first < steps.first || loop->steps.first >= steps.first + steps.count) continue;
        for (int32_t j = 0; j < loop->unknowns.count; j++) {
            if (model->indices.rows[loop->unknowns.first + j] == place) return loop->steps.first;
        }
    }
    return producer(model, steps.first + steps.count, place);
}

int32_t sim_site_of(const SimInstance *s, SimProgram program, int32_t place) {
    int32_t step = sim_step_of(s, program, place);
    return step < 0 ? SIM_NO_SITE : s->model->steps.rows[step].site;
}

static bool is_named(const SimModel *model, int32_t place) {
    return place == SIM_TIME || model->origins.rows[place].element >= 0;
}

typedef struct {
    int32_t places[LISTED_VALUES];
    int32_t count, expanded;
    bool is_cut;
} Listing;

static void list_place(Listing *listing, int32_t place) {
    for (int32_t i = 0; i < listing->count; i++) {
        if (listing->places[i] == place) return;
    }
    if (listing->count == LISTED_VALUES) {
        listing->is_cut = true;
    } else {
        listing->places[listing->count++] = place;
    }
}

static void list_operands(const SimModel *model, Listing *listing, int32_t step) {
    SimRange operands = sim_operands_of(model, step, 1);
    for (int32_t i = 0; i < operands.count; i++) {
        int32_t place = model->operands.rows[operands.first + i];
        if (is_named(model, place)) {
            list_place(listing, place);
        } else if (place >= SIM_FIRST_STATE && listing->expanded++ < EXPANDED_PLACES) {
            int32_t earlier = producer(model, step, place);
            if (earlier >= 0) list_operands(model, listing, earlier);
        }
    }
}

void sim_note_operands(SimInstance *s, int32_t step) {
    Listing listing = {0};
    list_operands(s->model, &listing, step);
    char text[SIM_NOTES_SIZE / 2];
    size_t used = 0;
    for (int32_t i = 0; i < listing.count && used < sizeof text; i++) {
        int32_t place = listing.places[i];
        used += snprintf(text + used, sizeof text - used, "%s%s = %.9g", i ? ", " : "",
                         sim_place_name(s->model, place).text, s->v[place]);
    }
    if (used > 0) sim_add_note(s, "with %s%s", text, listing.is_cut ? ", ..." : "");
}

/* The step that computed an operand of `step` that is not finite, or -1. */
static int32_t earlier_fault(const SimInstance *s, int32_t step) {
    SimRange operands = sim_operands_of(s->model, step, 1);
    for (int32_t i = 0; i < operands.count; i++) {
        int32_t place = s->model->operands.rows[operands.first + i];
        int32_t earlier = isfinite(s->v[place]) ? -1 : producer(s->model, step, place);
        if (earlier >= 0) return earlier;
    }
    return -1;
}

void sim_fail_not_finite(SimInstance *s, SimProgram program, int32_t place) {
    const SimModel *model = s->model;
    int32_t step = sim_step_of(s, program, place), named = place, shown = step;
    for (int32_t earlier = step; earlier >= 0; earlier = earlier_fault(s, step)) {
        step = earlier;
        const SimStep *row = &model->steps.rows[step];
        if (is_named(model, row->target)) named = row->target;
        if (row->site >= 0) shown = step;
    }
    SimStep where = shown >= 0 ? model->steps.rows[shown] : (SimStep){.site = SIM_NO_SITE};
    bool is_nan = isnan(s->v[step >= 0 && model->steps.rows[step].target ? model->steps.rows[step].target : place]);
    sim_begin_failure(s, SIM_RETRY, where.site, where.scope, "%s %s",
                      is_named(model, named) ? sim_place_name(model, named).text : "the value of this equation",
                      is_nan ? "is not a number: a value is outside a function's domain, or zero is divided by zero"
                             : "is infinite: a division by zero, or an overflow");
    if (step >= 0) sim_note_operands(s, step);
    sim_fail_again(s);
}

/* Where several components share a site, the values of one would mislead about another. */
static int32_t only_check_at(const SimInstance *s, int32_t site) {
    SimRange steps =
        s->model->summary.programs[s->phase == SIM_PHASE_INITIAL ? SIM_INITIAL_PROGRAM : SIM_DYNAMIC_PROGRAM];
    int32_t found = -1;
    for (int32_t step = steps.first; step < steps.first + steps.count; step++) {
        if (s->model->steps.rows[step].site != site || s->model->steps.rows[step].target != 0) continue;
        if (found >= 0) return -1;
        found = step;
    }
    return found;
}

static bool is_provisional(const SimInstance *s) {
    return s->phase == SIM_PHASE_INITIAL && s->v[SIM_HOMOTOPY] < 1;
}

void sim_assertion_failed(SimInstance *s, int site, int level, double message) {
    if (level == 2) {
        if (sim_is_trial(s) || is_provisional(s) || !sim_is_first_warning(s, site)) return;
        sim_warn(s, site, "assertion failed: %s", sim_string_text(s, message));
        return;
    }
    int32_t step = sim_is_trial(s) ? -1 : only_check_at(s, site);
    sim_begin_failure(s, SIM_RETRY, site, step < 0 ? 0 : s->model->steps.rows[step].scope, "assertion failed: %s",
                      sim_string_text(s, message));
    if (step >= 0) sim_note_operands(s, step);
    sim_fail_again(s);
}

int sim_subscript(SimInstance *s, int site, double subscript, int size) {
    if (subscript >= 1 && subscript <= size) return (int)subscript - 1;
    sim_fail(s, SIM_RETRY, site, "the subscript %.17g is outside 1:%d", subscript, size);
}

void sim_check_redundant(SimInstance *s, int step, double left, double right) {
    double size = sim_larger(1, sim_larger(fabs(left), fabs(right)));
    if (is_provisional(s) || left == right || fabs(left - right) <= REDUNDANCY_TOLERANCE * size) return;
    const SimStep *row = &s->model->steps.rows[step];
    sim_begin_failure(s, SIM_RETRY, row->site, row->scope,
                      "the initial conditions conflict: this one needs %.9g = %.9g, given the others", left, right);
    sim_note_operands(s, step);
    sim_fail_again(s);
}
