/* External functions, MLS 12.9. The model's C describes the arguments and the runtime converts them. The call itself is
 * in a second C file, with the Include annotations, so that foreign names and headers never meet those of the model. */
#include "compiler/routines/writer.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Writer *w;
    const External *external;
    Text descriptions;           /* SimArguments */
    Text parameters, values;     /* of the call in the second file */
    Text lengths, length_values; /* FORTRAN takes the length of each string after all other arguments */
    int32_t count;
} Call;

static bool has_wide_field(const Type *type) {
    FOR_EACH (i, type->kind == TYPE_RECORD ? type->as.record->count : 0)
        if (has_wide_field(type->as.record->fields[i].type)) return true;
    return type->kind == TYPE_REAL || type->kind == TYPE_STRING || type->kind == TYPE_OBJECT;
}

/* As in SimArgument. `units` counts the size so far in fours of bytes. */
static void append_layout(Text *layout, const Type *type, int32_t *units) {
    bool is_wide = has_wide_field(type);
    if (is_wide && *units % 2) text_append_char(layout, '_'), ++*units;
    if (type->kind != TYPE_RECORD) {
        static const char LETTERS[] = {[TYPE_REAL] = 'd',   [TYPE_INTEGER] = 'i',     [TYPE_BOOLEAN] = 'b',
                                       [TYPE_STRING] = 's', [TYPE_ENUMERATION] = 'i', [TYPE_OBJECT] = 'o'};
        text_append_char(layout, LETTERS[type->kind]);
        *units += is_wide ? 2 : 1;
        return;
    }
    FOR_EACH (i, type->as.record->count) {
        const Type *field = type->as.record->fields[i].type;
        FOR_EACH (k, type_element_count(field)) append_layout(layout, field, units);
    }
    if (is_wide && *units % 2) text_append_char(layout, '_'), ++*units;
}

static const char *type_in_c(char letter) {
    return letter == 'd'   ? "double"
           : letter == 's' ? "const char *"
           : letter == 'o' ? "void *"
           : letter == 'z' ? "__SIZE_TYPE__"
                           : "int";
}

static const char *layout_of(Call *call, const Expr *argument) {
    if (type_has_boxes(argument->type))
        report_unsupported(call->w->unit->compilation, argument->span, "a record of variable size in an external call");
    bool is_size = argument->kind == EXPR_BUILTIN && argument->as.builtin.which == BUILTIN_SIZE;
    if (is_size && !call->external->is_fortran) return "z";
    Text layout = {.arena = call->w->arena};
    append_layout(&layout, argument->type, &(int32_t){0});
    return text_string(&layout);
}

static bool is_written(const Function *function, const Expr *argument) {
    while (argument->kind == EXPR_FIELD || argument->kind == EXPR_SUBSCRIPT) argument = expr_child(argument, 0);
    FOR_EACH (i, argument->kind == EXPR_LOCAL ? function->variables.count : 0)
        if (function->variables.items[i] == argument->as.local) return true;
    return false;
}

static bool is_output(const Function *function, const Expr *argument) {
    FOR_EACH (i, is_written(function, argument) ? function->outputs.count : 0)
        if (function->outputs.items[i] == target_root(argument)) return true;
    return false;
}

static void describe(Call *call, const Expr *argument, const char *layout, bool is_changed) {
    Writer *w = call->w;
    Item item = item_convert(w, write_value(w, argument, NULL), argument->type);
    const char *address =
        !item.base && is_changed ? arena_printf(w->arena, "&%s", item.code.text) : item_address(w, item);
    text_printf(&call->descriptions, "%s\n        {%s, \"%s\", %s%s, %d, %s}", call->count++ ? "," : "", address,
                layout, is_changed ? "SIM_ARGUMENT_IS_WRITTEN" : "0",
                call->external->is_fortran ? " | SIM_ARGUMENT_IS_FORTRAN" : "", item.type->rank,
                code_size_list(w, item.sizes, item.type->rank));
}

/* In C, a scalar goes by value unless it is an output. A protected scalar is passed as an input is. */
static void pass(Call *call, const Function *function, const Expr *argument) {
    const char *layout = layout_of(call, argument), *comma = call->count ? ", " : "";
    bool is_single = type_is_single(argument->type), is_fortran = call->external->is_fortran;
    bool is_text = is_single && layout[0] == 's' && is_fortran;
    bool is_by_value = is_text || (is_single && !is_fortran && !is_output(function, argument));
    text_printf(&call->parameters, "%s%s", comma, is_by_value ? type_in_c(layout[0]) : "void *");
    text_append(&call->values, comma);
    if (is_by_value) text_printf(&call->values, "*(%s *)", type_in_c(layout[0]));
    text_printf(&call->values, "sim_at[%d]", call->count);
    if (is_text) {
        text_append(&call->lengths, ", __SIZE_TYPE__");
        text_printf(&call->length_values, ", sim_length(*(const char **)sim_at[%d])", call->count);
    }
    describe(call, argument, layout, !is_by_value && is_written(function, argument));
}

static bool is_c_name(const char *name) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return *name && !isdigit((unsigned char)*name) && !name[strspn(name, LETTERS)];
}

/* Without an Include, the function is declared under a name of ours, which no header can contradict. */
static void write_wrapper(Call *call, int32_t number, const char *result_layout) {
    Arena *arena = call->w->arena;
    Text *text = &call->w->unit->wrappers;
    const External *external = call->external;
    const char *callee = external_symbol(arena, external), *result = result_layout ? type_in_c(*result_layout) : "void";
    const char *values = arena_printf(arena, "%s%s", text_string(&call->values), text_string(&call->length_values));
    bool is_record = result_layout && external->result->type->kind == TYPE_RECORD;
    text_append_char(text, '\n');
    if (external->includes.count == 0 || external->is_fortran) {
        if (is_record) text_append(text, "struct {");
        for (int32_t i = 0; is_record && result_layout[i]; i++)
            if (result_layout[i] != '_') text_printf(text, " %s field_%d;", type_in_c(result_layout[i]), i);
        text_printf(text, "%s sim_foreign_%d(%s%s) __asm__(\"%s\");\n", is_record ? " }" : result, number,
                    call->parameters.bytes.count ? text_string(&call->parameters) : "void", text_string(&call->lengths),
                    callee);
        callee = arena_printf(arena, "sim_foreign_%d", number);
    }
    if (is_record) result = arena_printf(arena, "__typeof__(%s(%s))", callee, values);
    text_printf(text, "static void sim_call_%d(void *const *sim_at) {\n    %s", number,
                call->count ? "" : "(void)sim_at;\n    ");
    if (result_layout) text_printf(text, "*(%s *)sim_at[%d] = ", result, call->count - 1);
    text_printf(text, "%s(%s);\n}\n", callee, values);
}

static void write_ownership(Writer *w, const Local *output) {
    const Function *destructor = output->type->as.object->destructor;
    if (!destructor) return;
    Definition *definition = unit_definition(w->unit, destructor);
    PUSH(w->arena, w->definition->callees, definition);
    write_line(w, "sim_own_object(s, %s, %s);", ((const Item *)map_get(&w->variables, output))->code.text,
               definition->name);
}

void write_external_call(Writer *w, const Function *function) {
    const External *external = function->external;
    Unit *unit = w->unit;
    Text empty = {.arena = w->arena};
    Call call = {w, external, empty, empty, empty, empty, empty, 0};
    w->span = external->span;
    if (!is_c_name(external->symbol))
        report_error(unit->compilation, external->span, "external-name",
                     "%s cannot be the name of an external function", external->symbol);
    FOR_EACH (i, external->arguments.count) pass(&call, function, external->arguments.items[i]);
    const char *result_layout = external->result ? layout_of(&call, external->result) : NULL;
    if (external->result) describe(&call, external->result, result_layout, true);
    int32_t number = unit->externals->functions.count;
    PUSH(unit->compilation->arena, unit->externals->functions, function);
    write_wrapper(&call, number, result_layout);
    const char *arguments = call.count ? writer_name(w, "arguments") : "0";
    if (call.count) write_line(w, "const SimArgument %s[] = {%s};", arguments, text_string(&call.descriptions));
    write_line(w, "sim_call_external(s, %d, %s, sim_externals[%d], %s, %d);", writer_site(w, external->span), w->top,
               number, arguments, call.count);
    FOR_EACH (i, function->outputs.count)
        if (function->outputs.items[i]->type->kind == TYPE_OBJECT) write_ownership(w, function->outputs.items[i]);
}

const char *externals_text(Unit *unit) {
    Text text = {.arena = unit->compilation->arena};
    text_append(&text, "/* The model's external functions. */\n");
    KeyTable included = {0};
    FOR_EACH (i, unit->externals->functions.count) {
        const External *external = unit->externals->functions.items[i]->external;
        FOR_EACH (k, external->includes.count) {
            const char *include = external->includes.items[k];
            int32_t known = included.keys.count;
            if (key_intern(unit->arena, &included, include, strlen(include)) < known) continue;
            if (known == 0) text_append(&text, "#include \"ModelicaUtilities.h\"\n");
            text_printf(&text, "\n%s\n", include);
        }
    }
    if (strstr(text_string(&unit->wrappers), "sim_length("))
        text_append(&text, "\n__SIZE_TYPE__ sim_length(const char *) __asm__(\"strlen\");\n");
    text_append(&text, text_string(&unit->wrappers));
    text_append(&text, "\nvoid (*const sim_externals[])(void *const *) = {");
    FOR_EACH (i, unit->externals->functions.count) text_printf(&text, "%ssim_call_%d", i ? ", " : "", i);
    text_append(&text, "};\n");
    return text_string(&text);
}
