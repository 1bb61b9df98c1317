/* Holds the level of ControlledTank.mo at 1.5 m with a PI controller that runs every 0.1 s.
 *     simcc emit ControlledTank.mo -o tank && make -C tank libmodel.a
 *     cc -Itank control.c tank/libmodel.a -lm -o control && ./control */
#include "runtime/fmi/simcc_model.h"

#include <stdio.h>

static int control(SimccModel *tank) {
    const double period = 0.1, target = 1.5;
    int inflow = simcc_find(tank, "inflow"), level = simcc_find(tank, "h");
    if (simcc_set(tank, simcc_find(tank, "A"), 1.0) || simcc_set_solver(tank, "rk4", 0.01, 0) || simcc_start(tank, 0))
        return -1;
    double integral = 0;
    puts("time,h,inflow");
    for (int i = 1; i <= 600; i++) {
        double error = target - simcc_get(tank, level);
        integral += period * error;
        if (simcc_set(tank, inflow, error + 0.5 * integral) || simcc_run_to(tank, i * period)) return -1;
        printf("%g,%.9g,%.9g\n", i * period, simcc_get(tank, level), simcc_get(tank, inflow));
    }
    return 0;
}

int main(void) {
    SimccModel *tank = simcc_create();
    if (!tank) return 1;
    int status = control(tank);
    if (status != 0) (void)fprintf(stderr, "%s\n", simcc_error(tank));
    simcc_free(tank);
    return status != 0;
}
