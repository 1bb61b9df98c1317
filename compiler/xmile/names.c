/* Keeps the names of scalars apart. A file may use any text as a name, so no spelling is safe for what the translation
 * adds: such a name gets apostrophes at its end until it is free. Names count as equal if options would take them to
 * be. The runtime finds the settings and the starts of stocks by following the same rule, in sim_find_added. */
#include "compiler/xmile/translation.h"

#include "runtime/io/names.h"

/* The runtime cuts long names short, which no apostrophe would then set apart. */
static Name comparable_name(const Translation *translation, const char *name) {
    bool fits = strlen(name) < SIM_NAME_SIZE - 1;
    return name_of(translation->compilation, fits ? sim_stock_flow_name(name).text : name);
}

static const char *claim_added_name(Translation *translation, const Scalar *scalar, const char *name) {
    Name key;
    while (map_get(&translation->names, key = comparable_name(translation, name)))
        name = arena_printf(translation->arena, "%s'", name);
    map_put(translation->arena, &translation->names, key, scalar);
    return name;
}

/* `a.b` or `x[1]` may be a variable's own name, or that of a variable in a module or of an element. */
static void claim_own_name(Translation *translation, const Scalar *scalar) {
    Name key = comparable_name(translation, scalar->name);
    const Scalar *earlier = map_get(&translation->names, key);
    map_put(translation->arena, &translation->names, key, scalar);
    if (!earlier) return;
    Diagnostic *diagnostic = report_error(translation->compilation, scalar->span, "duplicate-name",
                                          "two variables would be called %s in results and options", scalar->name);
    diagnostic_add_note(translation->compilation, diagnostic, earlier->span, "this is the other");
}

void claim_names(Translation *translation) {
    FOR_EACH (i, translation->scalars.count)
        if (!translation->scalars.items[i]->is_hidden) claim_own_name(translation, translation->scalars.items[i]);
    /* What the runtime looks for comes first among the added names. */
    FOR_EACH (i, translation->scalars.count) {
        Scalar *scalar = translation->scalars.items[i];
        if (scalar->is_setting) scalar->name = claim_added_name(translation, scalar, scalar->name);
        if (scalar->initial && !scalar->is_hidden) scalar->start_name = claim_start_name(translation, scalar);
    }
    FOR_EACH (i, translation->scalars.count) {
        Scalar *scalar = translation->scalars.items[i];
        if (scalar->is_hidden && !scalar->is_setting)
            scalar->name = claim_added_name(translation, scalar, scalar->name);
    }
}

const char *claim_start_name(Translation *translation, const Scalar *scalar) {
    return claim_added_name(translation, scalar,
                            arena_printf(translation->arena, scalar->initial ? "%s.start" : "INIT(%s)", scalar->name));
}
