/* Stream variables, MLS 15.2: what enters through one end of a set is the mixture of what the other ends give. */
#include "compiler/connect/connections.h"
#include "compiler/flat/known.h"

void connect_declare_stream(Connections *connections, int32_t stream, int32_t flow) {
    if (key_intern(connections->scratch, &connections->stream_keys, &stream, sizeof stream) ==
        connections->streams.count)
        PUSH(connections->scratch, connections->streams, (Stream){.variable = stream, .flow = flow, .inflow = -1});
}

/* One that was not declared has had its error; it stands in for its own flow. */
static Stream *stream_of(Connections *connections, int32_t variable) {
    connect_declare_stream(connections, variable, variable);
    return &connections->streams.items[key_find(&connections->stream_keys, &variable, sizeof variable)];
}

int32_t connect_in_stream(Connections *connections, int32_t stream) {
    Stream *entry = stream_of(connections, stream);
    if (entry->inflow >= 0) return entry->inflow;
    const Declaration *declaration = flat_declaration_of(connections->model, stream);
    Text name = {.arena = connections->scratch};
    text_printf(&name, "inStream(%s", declaration->name);
    flat_print_subscripts(&name, declaration->type, stream - declaration->first_variable);
    text_append_char(&name, ')');
    entry->inflow = compose_variable((Composer){connections->compilation->arena, declaration->span}, connections->model,
                                     declaration->scope, name_of(connections->compilation, text_string(&name)),
                                     type_scalar(TYPE_REAL), VARIABILITY_CONTINUOUS);
    return entry->inflow;
}

/* Whether the bounds of its flow let this end give anything to the set. */
static bool can_give(Connections *connections, int32_t flow, bool is_outside) {
    double bound;
    if (!flat_known_attribute(connections->compilation, connections->scratch, connections->model, flow,
                              is_outside ? ATTRIBUTE_MAX : ATTRIBUTE_MIN, &bound))
        return true;
    return is_outside ? bound > 0 : bound < 0;
}

static void define_end(Connections *connections, ConnectionSet set, int32_t end, const bool *gives, IntVector *row) {
    bool is_inside = end < set.inside_count;
    int32_t own = set.variables[end], target = is_inside ? stream_of(connections, own)->inflow : own;
    if (target < 0) return;
    ConnectionSet sources = {.scope = set.scope, .span = set.span};
    row->count = 0;
    PUSH(connections->scratch, *row, target);
    FOR_EACH (i, set.count) {
        if (i == end || !gives[i]) continue;
        int32_t variable = set.variables[i], flow = stream_of(connections, variable)->flow;
        int32_t carried = i < set.inside_count ? variable : stream_of(connections, variable)->inflow;
        vector_append(connections->scratch, row, (int32_t[]){flow, carried}, 2);
        sources.inside_count += i < set.inside_count;
        sources.count++;
    }
    sources.variables = row->items;
    if (sources.count == 1 || (sources.count == 0 && is_inside))
        connect_equate(connections, target, sources.count ? row->items[2] : own, set.scope, set.span);
    else
        connect_mix(connections, sources);
}

void connect_streams_of_set(Connections *connections, ConnectionSet set) {
    bool *gives = NEW_ARRAY(connections->scratch, bool, set.count);
    FOR_EACH (i, set.count) {
        Stream *stream = stream_of(connections, set.variables[i]);
        stream->is_mixed |= i < set.inside_count;
        gives[i] = set.count <= 2 || can_give(connections, stream->flow, i >= set.inside_count);
    }
    IntVector row = {0};
    FOR_EACH (i, set.count) define_end(connections, set, i, gives, &row);
}

void connect_finish_streams(Connections *connections) {
    FlatModel *model = connections->model;
    FOR_EACH (i, connections->streams.count) {
        Stream stream = connections->streams.items[i];
        if (stream.inflow < 0) continue;
        const Declaration *original = flat_declaration_of(model, stream.variable);
        if (!stream.is_mixed)
            connect_equate(connections, stream.inflow, stream.variable, original->scope, original->span);
        Declaration *inflow = model->declarations.items[model->variables.items[stream.inflow].declaration];
        if (original->units && !original->units->element_units) inflow->units = original->units;
        static const Attribute guides[] = {ATTRIBUTE_START, ATTRIBUTE_NOMINAL};
        FOR_EACH (j, COUNT_OF(guides)) {
            Formula formula = original->attributes[guides[j]];
            Composer composer = {connections->compilation->arena, original->span};
            if (formula.expr)
                formula.expr = compose_element(composer, formula.expr, stream.variable - original->first_variable);
            inflow->attributes[guides[j]] = formula;
        }
    }
}
