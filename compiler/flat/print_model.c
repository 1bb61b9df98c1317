/* The whole flat model in Modelica syntax: functions, declarations, then each kind of section. */
#include "compiler/flat/flat.h"

#include "runtime/io/number.h"

#include <math.h>

typedef struct {
    Text *text;
    const FlatModel *model;
    const Operand *row;
    int32_t attribute_count; /* of the declaration in hand */
} Writer;

static void write_expr(const Writer *writer, const char *before, const Expr *expr, const char *after) {
    text_append(writer->text, before);
    flat_print_expr(writer->text, writer->model, expr, writer->row);
    text_append(writer->text, after);
}

static void write_indented(const Writer *writer, int32_t depth, const char *start) {
    text_printf(writer->text, "%*s%s", 2 * depth, "", start);
}

static void write_statements(const Writer *writer, StatementList list, int32_t depth);

static void write_branches(const Writer *writer, const Statement *statement, int32_t depth) {
    const char *keyword = statement->kind == STATEMENT_IF ? "if" : "when";
    FOR_EACH (i, statement->as.branches.count) {
        const Branch *branch = &statement->as.branches.items[i];
        write_indented(writer, depth, i > 0 ? "else" : "");
        if (branch->condition || i == 0) text_append(writer->text, keyword);
        if (branch->condition)
            write_expr(writer, " ", branch->condition, " then\n");
        else
            text_append(writer->text, i == 0 ? " true then\n" : "\n");
        write_statements(writer, branch->body, depth + 1);
    }
    write_indented(writer, depth, "end ");
    text_append(writer->text, keyword);
}

static void write_loop(const Writer *writer, const Statement *statement, int32_t depth) {
    const Local *iterator = statement->as.loop.iterator;
    write_indented(writer, depth, iterator ? "for " : "while ");
    if (iterator) text_printf(writer->text, "%s in ", iterator->name);
    write_expr(writer, "", statement->as.loop.control, " loop\n");
    write_statements(writer, statement->as.loop.body, depth + 1);
    write_indented(writer, depth, iterator ? "end for" : "end while");
}

static void write_statement(const Writer *writer, const Statement *statement, int32_t depth) {
    switch (statement->kind) {
    case STATEMENT_EQUATION:
    case STATEMENT_ASSIGNMENT: {
        bool is_enclosed = statement->as.sides.left->kind == EXPR_IF;
        write_indented(writer, depth, is_enclosed ? "(" : "");
        write_expr(writer, "", statement->as.sides.left, is_enclosed ? ")" : "");
        write_expr(writer, statement->kind == STATEMENT_EQUATION ? " = " : " := ", statement->as.sides.right, "");
        break;
    }
    case STATEMENT_CALL:
        write_indented(writer, depth, "");
        write_expr(writer, "", statement->as.call, "");
        break;
    case STATEMENT_IF:
    case STATEMENT_WHEN: write_branches(writer, statement, depth); break;
    case STATEMENT_FOR:
    case STATEMENT_WHILE: write_loop(writer, statement, depth); break;
    case STATEMENT_BREAK: write_indented(writer, depth, "break"); break;
    case STATEMENT_RETURN: write_indented(writer, depth, "return"); break;
    }
    text_append(writer->text, ";\n");
}

static void write_statements(const Writer *writer, StatementList list, int32_t depth) {
    FOR_EACH (i, list.count) write_statement(writer, list.items[i], depth);
}

static void begin_attribute(Writer *writer, bool is_each, const char *name) {
    text_printf(writer->text, "%s%s%s = ", writer->attribute_count++ ? ", " : "(", is_each ? "each " : "", name);
}

static void end_attributes(Writer *writer) {
    if (writer->attribute_count > 0) text_append_char(writer->text, ')');
    writer->attribute_count = 0;
}

static void write_text_attribute(Writer *writer, const Type *type, const char *name, const char *string) {
    if (!string) return;
    begin_attribute(writer, type->rank > 0, name);
    flat_print_string(writer->text, string);
}

/* One value with `each` if the elements agree. */
static void write_element_attribute(Writer *writer, const Type *array, const char *name, const Type *type,
                                    const Leaf *leaves) {
    bool is_uniform = type->kind != TYPE_STRING;
    FOR_EACH (i, is_uniform ? type_element_count(array) : 0) is_uniform = leaves[i].number == leaves[0].number;
    begin_attribute(writer, is_uniform && array->rank > 0, name);
    if (!is_uniform) type = type_with_dimensions(writer->text->arena, type, array->rank, array->dimensions);
    flat_print_value(writer->text, (Value){type, leaves});
}

static void write_units(Writer *writer, const Type *type, const UnitAttributes *units) {
    if (!units) return;
    write_text_attribute(writer, type, "quantity", units->quantity);
    write_text_attribute(writer, type, "unit", units->unit);
    if (units->element_units && type_element_count(type) > 0) {
        Leaf *leaves = NEW_ARRAY(writer->text->arena, Leaf, type_element_count(type));
        FOR_EACH (i, type_element_count(type)) leaves[i].string = units->element_units[i];
        write_element_attribute(writer, type, "unit", type_scalar(TYPE_STRING), leaves);
    }
    write_text_attribute(writer, type, "displayUnit", units->display_unit);
}

static void write_flags(Writer *writer, const Declaration *declaration) {
    static const Name choices[] = {"never", "avoid", "default", "prefer", "always"};
    static const Enumeration enumeration = {"StateSelect", COUNT_OF(choices), choices};
    static const Type state_select = {.kind = TYPE_ENUMERATION, .as.enumeration = &enumeration};
    int32_t count = type_element_count(declaration->type);
    bool has_fixed = false, has_choice = false;
    FOR_EACH (i, count) {
        const Variable *variable = &writer->model->variables.items[declaration->first_variable + i];
        has_fixed |= variable->is_fixed != (declaration->variability <= VARIABILITY_PARAMETER);
        has_choice |= variable->state_select && variable->state_select != STATE_DEFAULT;
    }
    if (!has_fixed && !has_choice) return;
    const Variable *variables = writer->model->variables.items + declaration->first_variable;
    Leaf *leaves = NEW_ARRAY(writer->text->arena, Leaf, count);
    FOR_EACH (i, count) leaves[i].number = variables[i].is_fixed;
    if (has_fixed) write_element_attribute(writer, declaration->type, "fixed", type_scalar(TYPE_BOOLEAN), leaves);
    FOR_EACH (i, count) leaves[i].number = variables[i].state_select;
    if (has_choice) write_element_attribute(writer, declaration->type, "stateSelect", &state_select, leaves);
}

static void write_formula(Writer *writer, const char *before, Formula formula) {
    writer->row = writer->model->operands.items + formula.row;
    write_expr(writer, before, formula.expr, "");
}

static void write_binding(Writer *writer, const Declaration *declaration) {
    if (!declaration->binding.expr) return;
    bool is_filled = declaration->binding.expr->type->rank < declaration->type->rank;
    write_formula(writer, is_filled ? " = fill(" : " = ", declaration->binding);
    if (!is_filled) return;
    FOR_EACH (i, declaration->type->rank) text_printf(writer->text, ", %d", declaration->type->dimensions[i].size);
    text_append_char(writer->text, ')');
}

static const char *causality_prefix(Causality causality) {
    return causality == CAUSALITY_INPUT ? "input " : causality == CAUSALITY_OUTPUT ? "output " : "";
}

static void write_declaration(Writer *writer, const Declaration *declaration) {
    static const char *const attributes[ATTRIBUTE_COUNT] = {"start", "min", "max", "nominal"};
    static const char *const variabilities[] = {"constant ", "parameter ", "discrete ", ""};
    const Type *type = declaration->type;
    bool is_discrete_by_type = declaration->variability == VARIABILITY_DISCRETE && type->kind != TYPE_REAL;
    text_printf(writer->text, "  %s%s%s%s%s ", declaration->is_protected ? "protected " : "",
                declaration->is_final ? "final " : "",
                is_discrete_by_type ? "" : variabilities[declaration->variability],
                declaration->is_top_level ? causality_prefix(declaration->causality) : "", type_name(type));
    flat_print_declaration_name(writer->text, writer->model, declaration);
    type_print_dimensions(writer->text, type);
    write_units(writer, type, declaration->units);
    FOR_EACH (i, ATTRIBUTE_COUNT) {
        Formula formula = declaration->attributes[i];
        if (!formula.expr) continue;
        begin_attribute(writer, formula.expr->type->rank < type->rank, attributes[i]);
        write_formula(writer, "", formula);
    }
    write_flags(writer, declaration);
    end_attributes(writer);
    write_binding(writer, declaration);
    if (declaration->description) {
        text_append_char(writer->text, ' ');
        flat_print_string(writer->text, declaration->description);
    }
    text_append(writer->text, ";\n");
}

static void write_local(Writer *writer, const Local *local) {
    text_printf(writer->text, "  %s%s%s %s", local->is_constant ? "constant " : "", causality_prefix(local->causality),
                type_name(local->type), local->name);
    FOR_EACH (i, local->sizes.count) {
        text_append(writer->text, i == 0 ? "[" : ", ");
        if (local->sizes.items[i])
            write_expr(writer, "", local->sizes.items[i], "");
        else
            text_append_char(writer->text, ':');
    }
    if (local->sizes.count > 0) text_append_char(writer->text, ']');
    write_units(writer, local->type, local->units);
    end_attributes(writer);
    if (local->binding) write_expr(writer, " = ", local->binding, "");
    text_append(writer->text, ";\n");
}

static void write_external(const Writer *writer, const External *external) {
    text_printf(writer->text, "external \"%s\" ", external->is_fortran ? "FORTRAN 77" : "C");
    if (external->result) write_expr(writer, "", external->result, " = ");
    text_printf(writer->text, "%s(", external->symbol);
    FOR_EACH (i, external->arguments.count) write_expr(writer, i > 0 ? ", " : "", external->arguments.items[i], "");
    text_append(writer->text, ");\n");
}

static void write_function(Writer *writer, const Function *function) {
    text_printf(writer->text, "%sfunction %s", function->is_impure ? "impure " : "", function->name);
    if (function->partial_of) {
        text_printf(writer->text, " = der(%s", function->partial_of->name);
        FOR_EACH (i, function->partial_inputs.count)
            text_printf(writer->text, ", %s", function->partial_inputs.items[i]->name);
        text_append(writer->text, ");\n\n");
        return;
    }
    text_append_char(writer->text, '\n');
    FOR_EACH (i, function->inputs.count) write_local(writer, function->inputs.items[i]);
    FOR_EACH (i, function->outputs.count) write_local(writer, function->outputs.items[i]);
    if (function->variables.count > function->outputs.count) text_append(writer->text, "protected\n");
    FOR_EACH (i, function->variables.count)
        if (function->variables.items[i]->causality == CAUSALITY_NONE)
            write_local(writer, function->variables.items[i]);
    if (function->external) write_external(writer, function->external);
    if (function->body.count > 0) text_append(writer->text, "algorithm\n");
    write_statements(writer, function->body, 1);
    text_printf(writer->text, "end %s;\n\n", function->name);
}

void flat_print_function(Text *text, const Function *function) {
    write_function(&(Writer){.text = text}, function);
}

void flat_print_record(Text *text, const Record *record) {
    text_printf(text, "record %s\n", record->name);
    FOR_EACH (i, record->count) {
        text_printf(text, "  %s %s", type_name(record->fields[i].type), record->fields[i].name);
        type_print_dimensions(text, record->fields[i].type);
        text_append(text, ";\n");
    }
    text_printf(text, "end %s;\n\n", record->name);
}

static void write_sections(Writer *writer, bool is_initial, bool is_algorithm) {
    bool is_open = false;
    FOR_EACH (i, writer->model->equations.count) {
        const Equation *equation = &writer->model->equations.items[i];
        const Template *form = equation->form;
        if (form->is_initial != is_initial || (form->kind == TEMPLATE_ALGORITHM) != is_algorithm) continue;
        if (!is_open)
            text_printf(writer->text, "%s%s\n", is_initial ? "initial " : "", is_algorithm ? "algorithm" : "equation");
        is_open = !is_algorithm;
        writer->row = writer->model->operands.items + equation->row;
        write_statements(writer, form->body, 1);
    }
}

static void write_experiment(Writer *writer, const Experiment *experiment) {
    static const char *const names[] = {"StartTime", "StopTime", "Interval", "Tolerance"};
    const double values[] = {experiment->start, experiment->stop, experiment->interval, experiment->tolerance};
    FOR_EACH (i, COUNT_OF(names)) {
        if (isnan(values[i])) continue;
        if (writer->attribute_count == 0) text_append(writer->text, "  annotation(experiment");
        begin_attribute(writer, false, names[i]);
        text_append(writer->text, sim_number_text(values[i]).text);
    }
    if (writer->attribute_count > 0) text_append(writer->text, "));\n");
}

void flat_print(Text *text, const FlatModel *model) {
    Writer writer = {.text = text, .model = model};
    FOR_EACH (i, model->functions.count) write_function(&writer, model->functions.items[i]);
    text_printf(text, "model %s", model->name);
    if (model->description) {
        text_append_char(text, ' ');
        flat_print_string(text, model->description);
    }
    text_append_char(text, '\n');
    FOR_EACH (i, model->declarations.count) write_declaration(&writer, model->declarations.items[i]);
    write_sections(&writer, true, false);
    write_sections(&writer, true, true);
    write_sections(&writer, false, false);
    write_sections(&writer, false, true);
    write_experiment(&writer, &model->experiment);
    text_printf(text, "end %s;\n", model->name);
}
