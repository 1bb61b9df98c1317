/* The main function of a built executable. */
#include "runtime/io/files.h"
#include "runtime/io/number.h"
#include "runtime/program/image.h"
#include "runtime/program/job.h"
#include "runtime/program/outputs.h"
#include "runtime/program/signals.h"

#include <string.h>

/* Beyond this, a list is of no use to a reader. */
enum { MOST_LISTED = 200 };

typedef struct {
    jmp_buf out_of_memory;
    SimPool pool;
    SimOpenImage image;
    SimInstance *s;
} Program;

static bool is_settable(const SimModel *model, const SimDeclaration *declaration) {
    if (declaration->elements.count == 0 || declaration->flags & (SIM_IS_FINAL | SIM_IS_HIDDEN | SIM_IS_PROTECTED))
        return false;
    int32_t setting = model->elements.rows[declaration->elements.first].setting;
    return declaration->variability == SIM_PARAMETER && declaration->type != SIM_OBJECT &&
           (setting == SIM_SETTABLE || setting == SIM_UNSET);
}

static bool is_input(const SimModel *model, const SimDeclaration *declaration) {
    (void)model;
    return declaration->flags & SIM_IS_INPUT;
}

static const char *value_text(Program *program, const SimDeclaration *declaration) {
    const SimModel *model = &program->image.model;
    if (declaration->dimensions.count > 0)
        return sim_pool_printf(&program->pool, " (%d values)", declaration->elements.count);
    const SimElement *element = &model->elements.rows[declaration->elements.first];
    if (declaration->variability != SIM_PARAMETER || element->setting == SIM_UNSET) return "";
    double value = sim_read(sim_values(program->s), element->value);
    if (declaration->type == SIM_STRING)
        return sim_pool_printf(&program->pool, " = \"%s\"", sim_string_text(program->s, value));
    if (declaration->type == SIM_BOOLEAN) return value ? " = true" : " = false";
    if (declaration->type == SIM_ENUMERATION && value >= 1 && value <= declaration->literals.count)
        return sim_pool_printf(&program->pool, " = %s",
                               sim_text(model, model->labels.rows[declaration->literals.first + (int32_t)value - 1]));
    return sim_pool_printf(&program->pool, " = %s", sim_number_text(value).text);
}

static void list_declarations(Program *program, const char *heading,
                              bool (*is_wanted)(const SimModel *, const SimDeclaration *)) {
    const SimModel *model = &program->image.model;
    int32_t count = 0;
    for (int32_t i = 0; i < model->declarations.count; i++) {
        const SimDeclaration *declaration = &model->declarations.rows[i];
        if (!is_wanted(model, declaration) || ++count > MOST_LISTED) continue;
        if (count == 1) printf("\n%s:\n", heading);
        int width =
            printf("  %s%s%s%s", sim_declaration_name(model, declaration).text, value_text(program, declaration),
                   declaration->unit ? " " : "", sim_text(model, declaration->unit));
        printf("%*s%s\n",
               !declaration->description ? 0
               : width < 24              ? 25 - width
                                         : 2,
               "", sim_text(model, declaration->description));
    }
    if (count > MOST_LISTED) printf("  and %d more\n", count - MOST_LISTED);
}

static void print_help(Program *program, const char *name, const SimOptionGroup *groups, const SimSettings *settings) {
    const SimModel *model = &program->image.model;
    printf("Usage: %s [OPTION...]\nSimulates %s%s%s\n\nOptions:\n", name, sim_text(model, model->summary.name),
           model->summary.description ? ": " : "", sim_text(model, model->summary.description));
    sim_options_print(stdout, groups);
    printf("\nDefaults: --start %g --stop %g --interval %g --tolerance %g\n", settings->start, settings->stop,
           settings->interval, settings->tolerance);
    /* If some parameter cannot be computed, the help still lists the others. */
    sim_prepare(program->s);
    list_declarations(program, "Parameters", is_settable);
    list_declarations(program, "Inputs", is_input);
}

static void remove_resources(void *image) {
    sim_image_close(image);
}

static SimStatus run(Program *program, const char *const *arguments) {
    if (sim_image.data->resource_count > 0) sim_signals_set_cleanup(remove_resources, &program->image);
    if (!sim_image_open(&program->pool, &sim_image, &program->image)) return SIM_WRONG_USAGE;
    SimOptions *options = &program->image.defaults;
    const char *built_solver = options->solver, *built_order = options->order;
    const SimOptionGroup groups[] = {{sim_result_options, options},  {sim_parameter_options, options},
                                     {sim_setting_options, options}, {sim_data_options, options},
                                     {sim_general_options, options}, {0}};
    SimWords others = {0};
    if (!sim_options_parse(&program->pool, arguments + 1, groups, &others)) return SIM_WRONG_USAGE;
    if (others.count > 0) {
        sim_refuse("unexpected '%s'; --help lists the options", others.items[0]);
        return SIM_WRONG_USAGE;
    }
    /* The order that was built in belongs to the solver that was. */
    if (options->solver != built_solver && options->order == built_order) options->order = NULL;
    SimSetup setup = {.pool = &program->pool, .model = &program->image.model};
    if (!sim_outputs_check_formats(options->outputs) || !sim_setup_read(&setup, options, program->image.solvers))
        return SIM_WRONG_USAGE;
    program->s = sim_create(setup.model, program->image.solvers);
    if (!program->s) longjmp(program->out_of_memory, 1);
    sim_setup_apply(&setup, program->s);
    if (!options->wants_help) return sim_job_run(&(SimJob){.setup = &setup, .options = options}, program->s);
    print_help(program, arguments[0], groups, &setup.settings);
    return sim_file_close(stdout, "-") ? SIM_DONE : SIM_WRONG_USAGE;
}

static SimStatus run_guarded(Program *program, const char *const *arguments) {
    if (setjmp(program->out_of_memory) == 0) return run(program, arguments);
    sim_refuse("out of memory");
    return SIM_FAILED;
}

int main(int count, char **arguments) {
    if (count == 0) return SIM_WRONG_USAGE;
    SimCrashStack crash_stack;
    sim_process_begin(&crash_stack);
    Program program = {.pool = {.out_of_memory = &program.out_of_memory}};
    SimStatus status = run_guarded(&program, (const char *const *)arguments);
    if (program.s) sim_free(program.s);
    sim_image_close(&program.image);
    sim_pool_release(&program.pool);
    sim_signals_end();
    return (int)status;
}
