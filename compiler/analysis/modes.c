/* Stability, time constants and damping. */
#include "compiler/analysis/modes.h"

#include <math.h>

Stability modes_stability(Roots eigenvalues, int32_t conserved_count) {
    Stability stability = STABLE;
    FOR_EACH (i, eigenvalues.count) {
        double complex eigenvalue = eigenvalues.items[i];
        if (creal(eigenvalue) < 0) break;
        int32_t nearer_count = 0;
        FOR_EACH (j, eigenvalues.count)
            nearer_count +=
                j < i ? cabs(eigenvalues.items[j]) <= cabs(eigenvalue) : cabs(eigenvalues.items[j]) < cabs(eigenvalue);
        if (nearer_count < conserved_count) continue;
        if (creal(eigenvalue) > 0) return UNSTABLE;
        stability = MARGINAL;
    }
    return stability;
}

const char *modes_stability_text(Stability stability) {
    switch (stability) {
    case STABLE: return "stable";
    case MARGINAL: return "marginal, since a mode neither decays nor grows";
    case UNSTABLE: return "unstable";
    }
    UNREACHABLE();
}

static void print_mode(const Subject *subject, double complex eigenvalue) {
    Arena *arena = subject->arena;
    const char *unit = sim_time_unit(subject->model);
    double real = creal(eigenvalue), imaginary = cimag(eigenvalue);
    printf("  %-26s ",
           imaginary > 0 ? arena_printf(arena, "%.6g +- %.6gi", real, imaginary) : arena_printf(arena, "%.6g", real));
    if (real == 0)
        printf(imaginary > 0 ? "undamped" : "neither decays nor grows");
    else
        printf("%stime constant %.6g %s", real > 0 ? "grows with " : "", 1 / fabs(real), unit);
    if (imaginary > 0)
        printf(", natural frequency %.6g rad/%s, damping %.4g", cabs(eigenvalue), unit, 0 - real / cabs(eigenvalue));
    putchar('\n');
}

void modes_print(const Subject *subject, Roots eigenvalues) {
    enum { MOST_SHOWN = 40 };
    if (eigenvalues.count > 0) printf("\nModes\n");
    FOR_EACH (i, eigenvalues.count < MOST_SHOWN ? eigenvalues.count : MOST_SHOWN)
        if (cimag(eigenvalues.items[i]) >= 0) print_mode(subject, eigenvalues.items[i]);
    if (eigenvalues.count > MOST_SHOWN)
        printf("  and %d faster eigenvalues, which --json lists\n", eigenvalues.count - MOST_SHOWN);
}

void modes_write_json(Json *json, Roots eigenvalues) {
    json_open_array(json, "eigenvalues");
    FOR_EACH (i, eigenvalues.count) {
        json_open_object(json, NULL);
        json_number(json, "re", creal(eigenvalues.items[i]));
        json_number(json, "im", cimag(eigenvalues.items[i]));
        json_close_object(json);
    }
    json_close_array(json);
}
