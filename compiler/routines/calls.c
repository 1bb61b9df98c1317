/* Functions as C: their signatures, variables and calls, and the text that holds them. */
#include "compiler/routines/writer.h"

#include <string.h>

Unit *unit_create(Compilation *compilation, Arena *arena, Rewriter *rewriter, RoutineTables tables) {
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){.compilation = compilation,
                   .arena = arena,
                   .rewriter = rewriter,
                   .tables = tables,
                   .declarations = {.arena = arena},
                   .externals = NEW(compilation->arena, Externals),
                   .wrappers = {.arena = arena}};
    return unit;
}

Definition *unit_definition(Unit *unit, const Function *function) {
    Definition *definition = map_get(&unit->definition_of, function);
    if (definition) return definition;
    const char *dot = strrchr(function->name, '.');
    const char *owner = dot ? arena_string(unit->arena, function->name, (size_t)(dot - function->name)) : "function";
    definition = NEW(unit->arena, Definition);
    definition->function = function;
    definition->name = unit_new_name(unit, owner, dot ? dot + 1 : function->name);
    map_put(unit->arena, &unit->definition_of, function, definition);
    PUSH(unit->arena, unit->definitions, definition);
    return definition;
}

static bool is_returned(const Function *function, int32_t output) {
    return output == 0 && function->outputs.count > 0 && type_is_single(function->outputs.items[0]->type);
}

static void append_argument(Writer *w, Text *list, const Type *type, Item argument) {
    if (type_is_single(type)) {
        text_printf(list, ", %s", argument.code.text);
        return;
    }
    argument = item_convert(w, argument, type);
    text_printf(list, ", %s", item_address(w, argument));
    FOR_EACH (d, type->rank) {
        if (type->dimensions[d].size == SIZE_UNKNOWN)
            text_printf(list, ", %s", argument.sizes[d].text);
        else
            item_check_size(w, argument.sizes[d], code_whole(w, type->dimensions[d].size));
    }
}

/* A call is a statement of its own: it may have effects, and it uses the stack above the present top. */
Item write_call_with(Writer *w, const Function *function, const Item *arguments, const Item *hint) {
    Definition *callee = unit_definition(w->unit, function);
    if (w->definition) PUSH(w->arena, w->definition->callees, callee);
    Text list = {.arena = w->arena};
    FOR_EACH (i, function->inputs.count) append_argument(w, &list, function->inputs.items[i]->type, arguments[i]);
    Item *outputs = NEW_ARRAY(w->arena, Item, function->outputs.count);
    const char *receiver = "";
    FOR_EACH (i, function->outputs.count) {
        const Type *type = function->outputs.items[i]->type;
        if (is_returned(function, i)) {
            outputs[i] = hint ? *hint : item_scalar(type, code_format(w, C_ATOM, false, "%s", writer_temporary(w)));
            receiver = arena_printf(w->arena, "%s%s = ", hint ? "" : "double ", outputs[i].code.text);
        } else if (type_is_fixed(type)) {
            outputs[i] = item_new(w, type, NULL, i == 0 ? hint : NULL, NULL);
            text_printf(&list, outputs[i].base ? ", %s" : ", &%s",
                        outputs[i].base ? item_address(w, outputs[i]) : outputs[i].code.text);
        } else {
            outputs[i] = item_new_resizable(w, type);
            text_printf(&list, ", %s", outputs[i].resizable);
            outputs[i].resizable = NULL;
        }
    }
    write_line(w, "%s%s(s, %s%s);", receiver, callee->name, w->top, text_string(&list));
    return (Item){.type = outputs_type(w->arena, function), .parts = outputs};
}

Item write_call(Writer *w, const Expr *call, const Item *hint) {
    call = first_order_call(w->unit->rewriter, call);
    ExprList list = call->as.call.arguments;
    Item *arguments = NEW_ARRAY(w->arena, Item, list.count);
    FOR_EACH (i, list.count) arguments[i] = write_value(w, list.items[i], NULL);
    return write_call_with(w, call->as.call.function, arguments, hint);
}

static void bind(Writer *w, const Local *local, Item item) {
    map_put(w->arena, &w->variables, local, arena_copy(w->arena, &item, sizeof item));
}

static void declare_input(Writer *w, Text *parameters, const Local *input) {
    const Type *type = input->type;
    const char *name = writer_name(w, input->name);
    text_printf(parameters, type_is_single(type) ? ", double %s" : ", const double *%s", name);
    Code *sizes = NEW_ARRAY(w->arena, Code, type->rank);
    FOR_EACH (d, type->rank) {
        if (type->dimensions[d].size != SIZE_UNKNOWN) continue;
        sizes[d] = code_format(w, C_ATOM, true, "%s", writer_name(w, arena_printf(w->arena, "%s_size%d", name, d + 1)));
        text_printf(parameters, ", long %s", sizes[d].text);
    }
    bind(w, input,
         type_is_single(type) ? item_scalar(type, code_format(w, C_ATOM, false, "%s", name))
                              : item_at(w, type, name, sizes));
}

static void declare_output(Writer *w, Text *parameters, const Local *output) {
    const char *name = writer_name(w, output->name);
    bool is_fixed = type_is_fixed(output->type);
    text_printf(parameters, is_fixed ? ", double *%s" : ", SimArray *%s", name);
    Item item = is_fixed ? item_at(w, output->type, name, NULL) : item_in_array(w, output->type, name);
    Code extent = item_extent(w, item, 0);
    if (!is_fixed)
        item.resizable = name;
    else if (!item.base)
        write_line(w, "%s = 0;", item.code.text);
    else if (extent.number > 0)
        write_line(w, "SIM_CLEAR(%s, %s);", name, extent.text);
    bind(w, output, item);
}

static const Expr *declared_size(const Local *local, int32_t dimension) {
    bool is_open = local->type->dimensions[dimension].size == SIZE_UNKNOWN && dimension < local->sizes.count;
    return is_open ? local->sizes.items[dimension] : NULL;
}

static void check_input_sizes(Writer *w, const Local *input) {
    const Item *item = map_get(&w->variables, input);
    w->span = input->span;
    FOR_EACH (d, input->type->rank)
        if (declared_size(input, d))
            item_check_size(w, item->sizes[d], code_as_whole(w, write_scalar(w, declared_size(input, d))));
}

/* An array with a dimension ':' starts empty, and takes the sizes of whatever is assigned to it, MLS 12.4.5. */
static void size_variable(Writer *w, const Local *local) {
    const Type *type = local->type;
    Code *sizes = NEW_ARRAY(w->arena, Code, type->rank);
    bool is_flexible = false;
    FOR_EACH (d, type->rank) {
        const Expr *size = declared_size(local, d);
        sizes[d] = size ? code_as_whole(w, write_scalar(w, size)) : code_whole(w, 0);
        is_flexible |= !size && type->dimensions[d].size == SIZE_UNKNOWN;
    }
    const Item *output = map_get(&w->variables, local);
    if (!output && !is_flexible) {
        bind(w, local, item_new(w, type, sizes, NULL, writer_name(w, local->name)));
        return;
    }
    Item item = output ? *output : item_new_resizable(w, type);
    item_resize(w, item, sizes);
    if (!is_flexible) {
        write_line(w, "SIM_CLEAR(%s, %s->count);", item.base, item.resizable);
        item.resizable = NULL;
    }
    bind(w, local, item);
}

static void note_targets(Arena *arena, Map *assigned, StatementList statements) {
    FOR_EACH (i, statements.count) {
        const Statement *statement = statements.items[i];
        if (statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_WHILE)
            note_targets(arena, assigned, statement->as.loop.body);
        FOR_EACH (k, statement->kind == STATEMENT_IF ? statement->as.branches.count : 0)
            note_targets(arena, assigned, statement->as.branches.items[k].body);
        if (statement->kind != STATEMENT_ASSIGNMENT) continue;
        const Expr *left = statement->as.sides.left;
        ExprList targets = left->kind == EXPR_TUPLE ? left->as.items : (ExprList){1, &left};
        FOR_EACH (k, targets.count)
            if (targets.items[k]) map_put(arena, assigned, target_root(targets.items[k]), statement);
    }
}

/* Tables of coefficients are common in protected variables, and need no copy for each call. */
static bool bind_to_table(Writer *w, const Local *local) {
    if (!local->binding || type_is_single(local->type) || map_get(&w->variables, local)) return false;
    Value table = table_value(w, local->binding);
    FOR_EACH (d, table.type ? local->type->rank : 0) {
        int32_t size = local->type->dimensions[d].size;
        if (declared_size(local, d) || (size != SIZE_UNKNOWN && size != table.type->dimensions[d].size)) return false;
    }
    if (table.type) bind(w, local, item_literal(w, table.type, table.leaves));
    return table.type != NULL;
}

static void write_variables(Writer *w, const Function *function) {
    LocalList variables = function->variables;
    Map assigned = {0};
    note_targets(w->arena, &assigned, function->body);
    bool *is_table = NEW_ARRAY(w->arena, bool, variables.count);
    FOR_EACH (i, variables.count) {
        const Local *local = variables.items[i];
        w->span = local->span;
        is_table[i] = !function->external && !map_get(&assigned, local) && bind_to_table(w, local);
        if (type_is_fixed(local->type) && !map_get(&w->variables, local))
            bind(w, local, item_new(w, local->type, NULL, NULL, writer_name(w, local->name)));
    }
    FOR_EACH (i, variables.count) {
        const Local *local = variables.items[i];
        w->span = local->span;
        if (!is_table[i] && !type_is_fixed(local->type)) size_variable(w, local);
        if (is_table[i] || !local->binding) continue;
        const Statement *binding = assignment(w->arena, read_local(w->arena, local), local->binding);
        write_statements(w, (StatementList){1, &binding});
    }
}

static bool has_object(LocalList locals) {
    FOR_EACH (i, locals.count)
        if (locals.items[i]->type->kind == TYPE_OBJECT) return true;
    return false;
}

static void check_parameter_count(Unit *unit, const Definition *definition) {
    enum { MOST_PARAMETERS = 200 }; /* libtcc holds 256 pending operands */
    int32_t count = -1;
    for (const char *at = definition->signature; *at; at++) count += *at == ',';
    if (count > MOST_PARAMETERS)
        report_error(unit->compilation, definition->function->span, "limit",
                     "a function takes at most %d inputs, outputs and open sizes, with those of its derivative; "
                     "pass an array or a record",
                     MOST_PARAMETERS);
}

static void write_function(Unit *unit, Definition *definition) {
    const Function *function = definition->function;
    Writer writer = writer_create(unit, definition), *w = &writer;
    w->span = function->span;
    Text signature = {.arena = w->arena};
    text_printf(&signature, "static %s %s(SimInstance *s, SimArray *top", is_returned(function, 0) ? "double" : "void",
                definition->name);
    FOR_EACH (i, function->inputs.count) declare_input(w, &signature, function->inputs.items[i]);
    FOR_EACH (i, function->outputs.count)
        if (!is_returned(function, i)) declare_output(w, &signature, function->outputs.items[i]);
    text_append_char(&signature, ')');
    definition->signature = text_string(&signature);
    check_parameter_count(unit, definition);

    write_work(w, function->span);
    bool owns_objects = has_object(function->variables) && !has_object(function->outputs);
    Code objects = owns_objects ? code_hoist(w, code_format(w, C_CALL, true, "sim_object_count(s)")) : (Code){0};
    FOR_EACH (i, function->inputs.count) check_input_sizes(w, function->inputs.items[i]);
    write_variables(w, function);
    if (function->external)
        write_external_call(w, function);
    else
        write_statements(w, function->body);
    if (w->has_return) text_append(&w->text, "done:;\n");
    if (owns_objects) write_line(w, "sim_destroy_objects(s, %s, %s);", w->top, objects.text);
    definition->body = text_string(&w->text);
    if (is_returned(function, 0))
        definition->result = ((const Item *)map_get(&w->variables, function->outputs.items[0]))->code.text;
}

void unit_write_functions(Unit *unit) {
    FOR_EACH (i, unit->definitions.count)
        if (!unit->definitions.items[i]->body) write_function(unit, unit->definitions.items[i]);
}

/* Callees come first, so that only a recursive function needs a prototype. */
static void append_definition(Text *prototypes, Text *bodies, Unit *unit, Definition *definition) {
    if (definition->visit == ON_PATH && !definition->is_recursive) {
        definition->is_recursive = true;
        text_printf(prototypes, "%s;\n", definition->signature);
    }
    if (definition->visit != UNVISITED) return;
    definition->visit = ON_PATH;
    FOR_EACH (i, definition->callees.count) append_definition(prototypes, bodies, unit, definition->callees.items[i]);
    definition->visit = VISITED;
    text_printf(bodies, "\n%s {\n", definition->signature);
    if (definition->is_recursive) {
        Writer writer = writer_create(unit, definition);
        text_printf(bodies, "    sim_descend(s, %d);\n", writer_site(&writer, definition->function->span));
    }
    text_append(bodies, definition->body);
    if (definition->is_recursive) text_append(bodies, "    sim_ascend(s);\n");
    if (definition->result) text_printf(bodies, "    return %s;\n", definition->result);
    text_append(bodies, "}\n");
}

void unit_finish(Unit *unit, Text *code, const char *entries) {
    static const char *const HARMLESS[] = {"unused-parameter", "unused-variable", "unused-but-set-variable", "shadow",
                                           "tautological-compare"};
    text_append(code,
                "\n/* What is legal in a Modelica function is no fault in its C. */\n#pragma GCC diagnostic push\n");
    FOR_EACH (i, COUNT_OF(HARMLESS)) text_printf(code, "#pragma GCC diagnostic ignored \"-W%s\"\n", HARMLESS[i]);
    Text bodies = {.arena = unit->arena};
    FOR_EACH (i, unit->definitions.count)
        append_definition(&unit->declarations, &bodies, unit, unit->definitions.items[i]);
    text_append(code, text_string(&unit->declarations));
    text_append(code, text_string(&bodies));
    text_append(code, entries);
    text_append(code, "#pragma GCC diagnostic pop\n");
    if (unit->externals->functions.count > 0) unit->externals->text = externals_text(unit);
}
