/* simcc check: syntax, types, units, balance and structure. */
#include "compiler/cli/command.h"
#include "compiler/report/json.h"

typedef struct {
    bool wants_json;
} CheckOptions;

static void write_diagnostic(Json *json, Compilation *compilation, const Diagnostic *diagnostic) {
    static const char *const severities[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    Location location = source_locate(compilation, diagnostic->span);
    json_open_object(json, NULL);
    json_string(json, "severity", severities[diagnostic->severity]);
    json_string(json, "code", diagnostic->code);
    json_string(json, "file", location.source ? location.source->path : "");
    json_number(json, "line", location.line);
    json_number(json, "column", location.column);
    json_string(json, "message", diagnostic->message);
    json_open_array(json, "details");
    FOR_EACH (i, diagnostic->details.count) json_string(json, NULL, diagnostic->details.items[i]);
    json_close_array(json);
    json_close_object(json);
}

/* A stock has the name that its file gives it, without the quotes that Modelica would need. */
static const char *state_name(const Driver *driver, int32_t state) {
    if (driver->is_stock_flow && state < driver->flat->variables.count)
        return flat_declaration_of(driver->flat, state)->name;
    return dae_variable_name(driver->arena, driver->dae, state);
}

static void write_json(Driver *driver) {
    const StateForm *form = driver->form;
    Json *json = json_create(driver->arena, stdout);
    json_open_object(json, NULL);
    json_number(json, "equations", form ? form->equation_count : 0);
    json_open_array(json, "states");
    FOR_EACH (i, form ? form->states.count : 0)
        json_string(json, NULL, state_name(driver, state_form_namesake(form, form->states.items[i])));
    json_close_array(json);
    json_open_array(json, "diagnostics");
    FOR_EACH (i, driver->compilation->diagnostics.count)
        write_diagnostic(json, driver->compilation, driver->compilation->diagnostics.items[i]);
    json_close_array(json);
    json_close_object(json);
}

static SimStatus check(Driver *driver, const void *own_options) {
    const CheckOptions *options = own_options;
    driver->only_reads = true;
    bool is_right = driver_sort(driver) && driver_check_parameters(driver);
    driver_print_diagnostics(driver);
    if (options->wants_json) {
        write_json(driver);
    } else if (is_right) {
        int32_t equations = driver->form->equation_count, states = driver->form->states.count;
        printf("%s is OK: %d equation%s, %d state%s\n", driver->flat->name, equations, equations == 1 ? "" : "s",
               states, states == 1 ? "" : "s");
    }
    return is_right ? SIM_DONE : driver_failure(driver);
}

static const SimOption check_options[] = {
    {"--json", NULL, SIM_OPTION_FLAG, offsetof(CheckOptions, wants_json), "print one JSON object"}, {0}};

const Command command_check = {"check",
                               "MODEL",
                               "syntax, types, units, balance and structure; runs nothing",
                               TAKES_MODEL | TAKES_PARAMETERS,
                               check_options,
                               sizeof(CheckOptions),
                               check};
