#include "compiler/native/instances.h"

static void free_instance(void *s) {
    sim_free(s);
}

void instance_free_with(Arena *arena, SimInstance *s) {
    arena_defer(arena, free_instance, s);
}

static bool take_best_code(void *native, SimInstance *s) {
    sim_set_code(s, native_code(native));
    return true;
}

void instance_follow_code(SimInstance *s, Native *native) {
    sim_set_hooks(s, (SimHooks){.context = native, .between_steps = take_best_code});
}

void instance_ignore_text(void *context, SimLogKind kind, const char *text) {
    (void)context, (void)kind, (void)text;
}

void instance_silence(SimInstance *s) {
    sim_set_hooks(s, (SimHooks){.log = instance_ignore_text});
}
