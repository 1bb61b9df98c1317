/* The tables that tie the modeller's names to places: scopes, declarations, elements and their derivatives. */
#include "compiler/emit/emitter.h"

typedef struct {
    Emitter *emitter;
    Tables *tables;
    Arena *arena;
    Map label_rows; /* by enumeration */
    Text text;
} Namer;

static void add_scopes(Namer *namer) {
    const FlatModel *flat = namer->emitter->dae->flat;
    FOR_EACH (i, flat->scopes.count) {
        const Scope *scope = &flat->scopes.items[i];
        SimScope row = {scope->parent, texts_add(namer->emitter, scope->name)};
        if (scope->array) {
            namer->text.bytes.count = 0;
            text_append(&namer->text, scope->name);
            flat_print_subscripts(&namer->text, scope->array, scope->element);
            row.name = texts_add_bytes(namer->emitter, namer->text.bytes.items, (size_t)namer->text.bytes.count);
        }
        PUSH(namer->arena, namer->tables->scopes, row);
    }
}

/* The values of a Boolean or an enumeration, as text. */
static SimRange labels_of(Namer *namer, const Type *type) {
    const Enumeration *enumeration = type->kind == TYPE_ENUMERATION ? type->as.enumeration : NULL;
    const void *key = enumeration ? (const void *)enumeration : (const void *)type_scalar(TYPE_BOOLEAN);
    SimRange *range = map_get(&namer->label_rows, key);
    if (range) return *range;
    range = NEW(namer->emitter->scratch, SimRange);
    *range = (SimRange){namer->tables->labels.count, enumeration ? enumeration->count : 2};
    FOR_EACH (i, range->count) {
        const char *label = i ? "true" : "false";
        if (enumeration)
            label = arena_printf(namer->emitter->scratch, "%s.%s", enumeration->name, enumeration->literals[i]);
        PUSH(namer->arena, namer->tables->labels, texts_add(namer->emitter, label));
    }
    map_put(namer->emitter->scratch, &namer->label_rows, key, range);
    return *range;
}

static SimType type_of(const Type *type) {
    switch (type->kind) {
    case TYPE_REAL: return SIM_REAL;
    case TYPE_INTEGER: return SIM_INTEGER;
    case TYPE_BOOLEAN:
    case TYPE_CLOCK: return SIM_BOOLEAN;
    case TYPE_STRING: return SIM_STRING;
    case TYPE_ENUMERATION: return SIM_ENUMERATION;
    case TYPE_OBJECT: return SIM_OBJECT;
    case TYPE_ERROR:
    case TYPE_RECORD:
    case TYPE_TUPLE:
    case TYPE_FUNCTION: break;
    }
    UNREACHABLE();
}

static int32_t flags_of(const Emitter *emitter, const Declaration *declaration, bool is_empty) {
    bool is_input = !is_empty && emitter_variable(emitter, declaration->first_variable)->is_input;
    bool is_output = declaration->is_top_level && declaration->causality == CAUSALITY_OUTPUT;
    return (is_input ? SIM_IS_INPUT : 0) | (is_output ? SIM_IS_OUTPUT : 0) |
           (declaration->is_protected ? SIM_IS_PROTECTED : 0) | (declaration->is_final ? SIM_IS_FINAL : 0) |
           (declaration->attributes[ATTRIBUTE_START].expr ? SIM_HAS_START : 0) |
           (declaration->is_start_final ? SIM_IS_START_FINAL : 0) |
           (declaration->is_package_constant || (declaration->is_protected && declaration->name[0] == '$')
                ? SIM_IS_HIDDEN
                : 0) |
           (declaration->units && declaration->units->is_relative ? SIM_IS_DIFFERENCE : 0);
}

static SimRange add_attribute(Namer *namer, AttributeRow attribute) {
    SimRange range = {namer->tables->indices.count, attribute.count};
    FOR_EACH (i, attribute.count)
        PUSH(namer->arena, namer->tables->indices,
             storage_reference(namer->emitter, namer->emitter->dae->operands.items[attribute.first + i]));
    return range;
}

static void add_declaration(Namer *namer, int32_t index) {
    static const Attribute attributes[SIM_ATTRIBUTE_COUNT] = {ATTRIBUTE_MIN, ATTRIBUTE_MAX, ATTRIBUTE_NOMINAL};
    static const SimVariability variabilities[] = {SIM_CONSTANT, SIM_PARAMETER, SIM_DISCRETE, SIM_CONTINUOUS};
    Emitter *emitter = namer->emitter;
    const Declaration *declaration = emitter->dae->flat->declarations.items[index];
    const Type *type = declaration->type;
    SimDeclaration row = {.scope = declaration->scope,
                          .type = (int32_t)type_of(type),
                          .variability = (int32_t)variabilities[declaration->variability],
                          .elements = {declaration->first_variable, type_element_count(type)},
                          .dimensions = {namer->tables->dimensions.count, type->rank}};
    if (row.elements.count && row.variability == SIM_CONTINUOUS)
        if (emitter_variable(emitter, row.elements.first)->variability == VARIABILITY_DISCRETE)
            row.variability = SIM_DISCRETE;
    row.flags = flags_of(emitter, declaration, row.elements.count == 0);
    row.name = texts_add(emitter, declaration->name);
    row.description = texts_add(emitter, declaration->description);
    row.unit = texts_add(emitter, declaration->units ? declaration->units->unit : NULL);
    row.display_unit = texts_add(emitter, declaration->units ? declaration->units->display_unit : NULL);
    if (type->kind == TYPE_ENUMERATION) row.literals = labels_of(namer, type);
    FOR_EACH (i, type->rank) {
        const Dimension *dimension = &type->dimensions[i];
        PUSH(namer->arena, namer->tables->dimensions,
             (SimDimension){dimension->size, dimension->index ? labels_of(namer, dimension->index).first : -1});
    }
    FOR_EACH (i, SIM_ATTRIBUTE_COUNT)
        row.attributes[i] = add_attribute(namer, emitter->dae->attributes[index][attributes[i]]);
    PUSH(namer->arena, namer->tables->declarations, row);
}

static SimSetting setting_of(Emitter *emitter, int32_t variable) {
    const DaeVariable *entry = emitter_variable(emitter, variable);
    if (is_settable(emitter->dae, variable))
        return entry->has_value || storage_of(emitter, variable)->is_computed ? SIM_SETTABLE : SIM_UNSET;
    bool is_parameter = flat_declaration_of(emitter->dae->flat, variable)->variability == VARIABILITY_PARAMETER;
    return is_parameter && entry->variability == VARIABILITY_CONSTANT ? SIM_STRUCTURAL : SIM_COMPUTED;
}

static bool has_state_place(Emitter *emitter, int32_t variable) {
    int32_t place = storage_of(emitter, variable)->place;
    return place >= SIM_FIRST_STATE && place < SIM_FIRST_STATE + emitter->form->states.count;
}

static bool is_wished_state(const StateForm *form, int32_t variable) {
    FOR_EACH (i, form->state_sets.count)
        FOR_EACH (k, form->state_sets.items[i].wished_count)
            if (form->state_sets.items[i].candidates.items[k] == variable) return true;
    return false;
}

static bool is_at_hand(Emitter *emitter, Signed variable) {
    int32_t holder = signed_variable(storage_resolve(emitter, variable));
    const DaeVariable *entry = emitter_variable(emitter, holder);
    const Storage *storage = storage_of(emitter, holder);

    return entry->variability <= VARIABILITY_PARAMETER || entry->is_input || has_state_place(emitter, holder) ||
           (storage->is_computed && storage->needs);
}

static void add_derivatives(Namer *namer, int32_t element, bool is_written_zero) {
    Emitter *emitter = namer->emitter;
    Signed alias = emitter->form->aliases[element];
    int32_t variable = signed_variable(alias);
    if (is_written_zero)
        PUSH(namer->arena, namer->tables->derivatives, (SimDerivative){.element = element, .order = 1});
    for (int32_t order = 1; emitter_variable(emitter, variable)->derivative != NO_VARIABLE; order++) {
        bool is_state = has_state_place(emitter, variable) || is_wished_state(emitter->form, variable);
        variable = emitter_variable(emitter, variable)->derivative;
        if (!is_at_hand(emitter, variable)) continue;
        SimReference value = storage_reference(emitter, signed_negate_if(variable, alias < 0));
        PUSH(namer->arena, namer->tables->derivatives,
             (SimDerivative){element, order, value, is_state && alias == element});
    }
}

static void add_elements(Namer *namer) {
    Emitter *emitter = namer->emitter;
    const StateForm *form = emitter->form;
    int32_t count = emitter->dae->flat->variables.count;
    bool *is_written_zero = NEW_ARRAY(emitter->scratch, bool, count);
    for (int32_t variable = count; variable < form->alias_count; variable++) {
        const DaeVariable *entry = emitter_variable(emitter, variable);
        if (entry->role == ROLE_DERIVATIVE && entry->base < count && form->aliases[variable] == form->zero)
            is_written_zero[entry->base] = true;
    }
    RESERVE(namer->arena, namer->tables->elements, count);
    FOR_EACH (element, count) {
        PUSH(namer->arena, namer->tables->elements,
             (SimElement){storage_reference(emitter, element), (int32_t)setting_of(emitter, element)});
        add_derivatives(namer, element, is_written_zero[element]);
    }
}

void name_tables_fill(Emitter *emitter) {
    Namer namer = {
        .emitter = emitter, .tables = &emitter->tables, .arena = emitter->dae->arena, .text.arena = emitter->scratch};
    add_scopes(&namer);
    RESERVE(namer.arena, namer.tables->declarations, emitter->dae->flat->declarations.count);
    FOR_EACH (i, emitter->dae->flat->declarations.count) add_declaration(&namer, i);
    add_elements(&namer);
}
