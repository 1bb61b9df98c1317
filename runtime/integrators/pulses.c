/* Error control sees nothing coming, so steps that grow while a model is at rest would leap over a pulse. This bounds
 * them where a pulse is possible. */
#include "runtime/core/private.h"

/* In a run. The fraction keeps the steps from meeting a periodic input at the same phase each time. */
static const double FEWEST_STEPS = 100, ODD_FRACTION = 0.6180339887498949;
/* A pulse in time is the likeliest. A small model can afford more steps against it: so many, or so many operands. */
static const double FINEST_STEPS = 2000, AFFORDABLE_OPERANDS = 40000;
/* Between the pulses of a train, steps are held to a share of the recent gaps between rejected ones. */
static const double SHARE_OF_GAP = 0.05, GAP_MEMORY = 0.95;

double sim_default_step_bound(const SimInstance *s) {
    const SimModel *model = s->model;
    bool may_hide_pulses = s->path.size > 0 && model->summary.flags & SIM_MODEL_MAY_HIDE_PULSES;
    if (!may_hide_pulses && !s->path.reads_time) return INFINITY;
    double count = FEWEST_STEPS;
    if (may_hide_pulses && s->path.reads_time) {
        SimRange steps = model->summary.programs[SIM_DYNAMIC_PROGRAM];
        double affordable = floor(AFFORDABLE_OPERANDS / sim_operands_of(model, steps.first, steps.count).count);
        count = sim_larger(count, sim_smaller(affordable, FINEST_STEPS));
    }
    double bound = sim_time_scale(s) / (count + ODD_FRACTION);
    if (!may_hide_pulses || isnan(s->kinks.latest)) return bound;
    double gap = sim_larger(s->kinks.gap, s->path.time - s->kinks.latest);
    return sim_smaller(bound, sim_larger(SHARE_OF_GAP * gap, s->kinks.step));
}

void sim_note_kink(SimInstance *s, double step) {
    double gap = s->path.time - (isnan(s->kinks.latest) ? s->settings.start : s->kinks.latest);
    s->kinks = (SimKinks){s->path.time, sim_larger(GAP_MEMORY * s->kinks.gap, gap), step};
}
