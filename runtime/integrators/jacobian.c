/* The Jacobian of the derivatives by the states, for callers outside the integrators. */
#include "runtime/integrators/iteration.h"

typedef struct {
    bool may_extend, is_finite;
} Request;

static void differentiate(SimInstance *s, void *context) {
    Request *request = context;
    SimTape **kept = &s->state_tapes[request->may_extend];
    s->needs_start = true;
    sim_run_stages(s, SIM_STAGE_DERIVATIVES, SIM_STAGE_DERIVATIVES);
    if (!*kept) {
        SimTape *tape = SIM_NEW(s, SimTape, 1);
        sim_tape_build_for_states(s, tape, request->may_extend);
        *kept = tape;
    }
    sim_call(s, s->code->partials);
    request->is_finite = sim_tape_evaluate(s, *kept);
}

const SimSparse *sim_state_jacobian(SimInstance *s, bool may_extend, bool *is_finite) {
    Request request = {.may_extend = may_extend};
    if (!sim_guard(s, differentiate, &request)) return NULL;
    if (is_finite) *is_finite = request.is_finite;
    return &s->state_tapes[may_extend]->result;
}

typedef struct {
    double gamma, *vectors;
    int32_t count;
} Systems;

static void solve_systems(SimInstance *s, void *context) {
    const Systems *systems = context;
    sim_iteration_create(&s->path);
    sim_iteration_update(&s->path);
    bool is_solved = sim_iteration_factor(&s->path, systems->gamma);
    for (int32_t i = 0; is_solved && i < systems->count; i++)
        is_solved = sim_iteration_solve(&s->path, systems->vectors + (size_t)i * s->path.size);
    if (!is_solved) sim_fail(s, SIM_RETRY, SIM_NO_SITE, "the matrix of an implicit step is singular");
}

bool sim_solve_implicit(SimInstance *s, double gamma, int32_t count, double *vectors) {
    return s->path.size == 0 || sim_guard(s, solve_systems, &(Systems){gamma, vectors, count});
}
