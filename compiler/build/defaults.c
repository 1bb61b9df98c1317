/* defaults.c, for a library or an FMU: see runtime/fmi/defaults.h. */
#include "compiler/build/bundle.h"

void bundle_write_string(Text *text, const char *string) {
    text_append_char(text, '"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        text_printf(text, *at < ' ' || *at > '~' || *at == '"' || *at == '\\' || *at == '?' ? "\\%03o" : "%c", *at);
    text_append_char(text, '"');
}

static const char *method_name(const SimMethod *method) {
    for (int32_t i = 0; sim_method_name(&sim_all_solvers, i); i++)
        if (sim_method_named(&sim_all_solvers, sim_method_name(&sim_all_solvers, i)) == method)
            return sim_method_name(&sim_all_solvers, i);
    return "auto";
}

const char *bundle_defaults_text(const Bundle *bundle, const char *token) {
    Text text = {.arena = bundle->compilation->arena};
    text_printf(&text, "%s\nstatic const SimDefaultValue values[] = {\n",
                embedded_find("runtime/fmi/defaults.h")->bytes);
    FOR_EACH (i, bundle->setup->assignment_count) {
        const SimAssignment *given = &bundle->setup->assignments[i];
        text_printf(&text, "    {%d, %d, %a, ", given->kind != SIM_SET_VALUE, given->variable.value, given->number);
        if (given->string) bundle_write_string(&text, given->string);
        text_append(&text, given->string ? "},\n" : "0},\n");
    }
    const SimSettings *settings = &bundle->setup->settings;
    text_printf(&text, "    {0, 0, 0, 0}};\n\nconst SimDefaults sim_defaults = {\n    \"%s\", \"%s\",\n", token,
                method_name(settings->method));
    text_printf(&text, "    %a, %a, %a, %a, %a, %a,\n    %d, %d, values};\n", settings->start, settings->stop,
                settings->interval, settings->tolerance, settings->step, settings->max_step, settings->order,
                settings->checks_bounds);
    return text_string(&text);
}
