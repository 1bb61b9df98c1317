/* Instances of the one model that a library or an FMU carries. Each opens the image for itself, so they share nothing.
 */
#include "runtime/core/services.h"
#include "runtime/fmi/defaults.h"
#include "runtime/fmi/host.h"
#include "runtime/program/image.h"

#include <stdlib.h>

typedef struct SimCarried {
    jmp_buf out_of_memory;
    SimPool pool;
    SimOpenImage image;
} SimCarried;

static void apply_defaults(SimInstance *s, void *solvers) {
    const SimDefaults *given = &sim_defaults;
    *sim_settings(s) = (SimSettings){.start = given->start,
                                     .stop = given->stop,
                                     .interval = given->interval,
                                     .tolerance = given->tolerance,
                                     .step = given->step,
                                     .max_step = given->max_step,
                                     .method = sim_method_named(*(const SimSolvers **)solvers, given->solver),
                                     .order = given->order,
                                     .checks_bounds = given->checks_bounds};
    for (const SimDefaultValue *value = given->values; value->reference != 0; value++) {
        double number = value->string ? sim_string_handle(s, value->string) : value->number;
        if (value->is_start)
            sim_set_start(s, value->reference, number);
        else
            sim_set_given(s, value->reference, number);
    }
}

bool hosted_reset(SimHosted *hosted) {
    sim_component_reset(&hosted->component);
    return sim_guard(hosted->component.s, apply_defaults, (void *)&hosted->solvers) ||
           sim_component_refuse(&hosted->component, "out of memory");
}

static bool open_image(SimCarried *carried) {
    carried->pool.out_of_memory = &carried->out_of_memory;
    if (setjmp(carried->out_of_memory) != 0) return false;
    return sim_image_open(&carried->pool, &sim_image, &carried->image);
}

SimHosted *hosted_create(bool is_integrated_by_host) {
    SimHosted *hosted = calloc(1, sizeof *hosted);
    if (!hosted) return NULL;
    SimCarried *carried = hosted->carried = calloc(1, sizeof *carried);
    hosted->solvers = sim_image.solvers;
    if (carried && open_image(carried) &&
        sim_component_open(&hosted->component, sim_create(&carried->image.model, hosted->solvers),
                           is_integrated_by_host) &&
        hosted_reset(hosted))
        return hosted;
    hosted_free(hosted);
    return NULL;
}

void hosted_free(SimHosted *hosted) {
    sim_component_close(&hosted->component);
    if (hosted->carried) {
        sim_image_close(&hosted->carried->image);
        sim_pool_release(&hosted->carried->pool);
    }
    free(hosted->carried);
    free(hosted->name);
    free(hosted);
}
