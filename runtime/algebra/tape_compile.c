/* Turns the graph of a tape into a straight list of operations, each the sum of two products, which runs without a
 * branch. Where patterns are dense, an operation serves a *group* of neighbouring columns at once; else a group is one
 * column. A value that is only a copy of another, or its negative, takes no operation. */
#include "runtime/algebra/tape_graph.h"
#include "runtime/algebra/wide.h"
#include "runtime/core/private.h"

/* Positions in `values`. A weight and its negative differ in the last bit. */
enum { ZERO = 2 * SIM_ZERO, ONE = 2 * SIM_ONE, MINUS_ONE = ONE + 1 };

/* What an operation on SIM_LANES columns costs, relative to one on a single column. */
static const double WIDE_COST = 1.5;

/* The derivatives of a node by one group. The weight is ONE or MINUS_ONE, or ZERO while a sum is empty. */
typedef struct {
    int32_t group;
    SimTapeTerm term;
} Share;

typedef struct {
    SimInstance *s;
    const SimTapeGraph *graph;
    SimTape *tape;
    Share *shares;
    int32_t *first_shares; /* by node */
    int32_t *share_of;     /* by group, for the node in hand */
    int32_t identity;      /* in `values`: zeros, and then the rows of a unit matrix */
    int32_t value_count;
} Compiler;

void sim_tape_check_size(SimInstance *s, int64_t count) {
    if (count > SIM_MOST_ENTRIES) sim_fail(s, SIM_GIVE_UP, SIM_NO_SITE, "the Jacobian of this model is too large");
}

static int32_t count_groups(const SimTapeGraph *graph, int32_t node, int32_t width) {
    SimRange pattern = graph->nodes[node].pattern;
    const int32_t *columns = graph->patterns + pattern.first;
    if (width == 1) return pattern.count;
    int32_t count = 0;
    for (int32_t i = 0; i < pattern.count; i++) count += i == 0 || columns[i] / SIM_LANES != columns[i - 1] / SIM_LANES;
    return count;
}

/* Lays out the shares for a width, and returns the number of terms in all sums. */
static int64_t count_terms(Compiler *c, int32_t width) {
    const SimTapeGraph *graph = c->graph;
    int64_t terms = 0;
    for (int32_t node = 0; node < graph->node_count; node++) {
        int64_t end = (int64_t)c->first_shares[node] + count_groups(graph, node, width);
        sim_tape_check_size(c->s, end);
        c->first_shares[node + 1] = (int32_t)end;
    }
    for (int32_t k = 0; k < graph->edge_count; k++)
        terms += c->first_shares[graph->edges[k].node + 1] - c->first_shares[graph->edges[k].node];
    return terms;
}

/* Leaves in `node_of` the position of each weight. */
static void number_weights(Compiler *c) {
    SimTape *tape = c->tape;
    int32_t *positions = c->s->node_of;
    tape->weight_places = SIM_NEW(c->s, int32_t, c->graph->edge_count + 2);
    tape->weight_places[SIM_ONE] = SIM_ONE;
    tape->weight_count = 2;
    positions[SIM_ONE] = ONE;
    for (int32_t k = 0; k < c->graph->edge_count; k++) {
        int32_t place = sim_place_of(c->graph->edges[k].weight);
        if (positions[place]) continue;
        positions[place] = 2 * tape->weight_count;
        tape->weight_places[tape->weight_count++] = place;
    }
    tape->weight_places = sim_reallocate(c->s, tape->weight_places, tape->weight_count, sizeof(int32_t));
}

static int32_t reserve(Compiler *c, int32_t groups) {
    sim_tape_check_size(c->s, c->value_count + (int64_t)groups * c->tape->width);
    c->value_count += groups * c->tape->width;
    return c->value_count - groups * c->tape->width;
}

static SimTapeTerm emit(Compiler *c, int32_t sum, SimTapeTerm first, SimTapeTerm second) {
    c->tape->operations[c->tape->operation_count++] = (SimTapeOperation){sum, {first, second}};
    return (SimTapeTerm){sum, ONE};
}

static SimTapeTerm nothing(const Compiler *c) {
    return (SimTapeTerm){c->identity, ZERO};
}

/* The same value with the weight ONE. That of a seed's single column is its weight, which is already a value. */
static SimTapeTerm multiply_out(Compiler *c, SimTapeTerm term) {
    if (term.weight == ONE) return term;
    if (c->tape->width == 1 && term.derivatives == c->identity + 1) return (SimTapeTerm){term.weight, ONE};
    return emit(c, reserve(c, 1), term, nothing(c));
}

/* Gives a node its empty shares. */
static SimRange open_node(Compiler *c, int32_t node) {
    SimRange pattern = c->graph->nodes[node].pattern;
    int32_t first = c->first_shares[node], end = first;
    for (int32_t i = 0; i < pattern.count; i++) {
        int32_t group = c->graph->patterns[pattern.first + i];
        if (c->tape->width > 1) group /= SIM_LANES;
        if (end > first && c->shares[end - 1].group == group) continue;
        c->share_of[group] = end;
        c->shares[end++] = (Share){group, nothing(c)};
    }
    return (SimRange){first, end - first};
}

/* Leaves the shares with any weight. The groups take turns, so that no operation need wait for the one before. */
static void add_edges(Compiler *c, int32_t node) {
    int32_t first_own = c->value_count;
    for (int32_t k = c->graph->nodes[node].first_edge; k < c->graph->nodes[node + 1].first_edge; k++) {
        SimTapeEdge edge = c->graph->edges[k];
        int32_t weight = c->s->node_of[sim_place_of(edge.weight)] + (edge.weight < 0);
        for (int32_t i = c->first_shares[edge.node]; i < c->first_shares[edge.node + 1]; i++) {
            SimTapeTerm term = c->shares[i].term, *sum = &c->shares[c->share_of[c->shares[i].group]].term;
            term.weight = weight ^ (term.weight == MINUS_ONE);
            *sum = sum->weight == ZERO
                       ? term
                       : emit(c, sum->derivatives >= first_own ? sum->derivatives : reserve(c, 1), *sum, term);
        }
    }
}

static void compile_node(Compiler *c, int32_t node) {
    const SimTapeNode *row = &c->graph->nodes[node];
    SimRange shares = open_node(c, node);
    if (row[1].first_edge == row->first_edge && shares.count > 0) {
        int32_t width = c->tape->width, lane = c->graph->patterns[row->pattern.first] % width;
        c->shares[shares.first].term = (SimTapeTerm){c->identity + (1 + lane) * width, ONE};
        return;
    }
    add_edges(c, node);
    for (Share *share = c->shares + shares.first; share < c->shares + shares.first + shares.count; share++) {
        if (share->term.weight != MINUS_ONE) share->term = multiply_out(c, share->term);
    }
}

static void compile_nodes(Compiler *c, int32_t first, int32_t end) {
    for (int32_t node = first; node < end; node++) compile_node(c, node);
}

static SimTapeLoop compile_block(Compiler *c, SimTapeBlock block) {
    int32_t size = block.inner - block.unknowns, width = c->tape->width;
    int32_t groups = c->first_shares[block.unknowns + 1] - c->first_shares[block.unknowns];
    SimTapeLoop loop = {block.loop, groups * width, .first = c->tape->operation_count};
    loop.unknowns = reserve(c, size * groups);
    loop.residuals = reserve(c, size * groups);
    for (int32_t i = 0; i < size; i++) {
        Share *shares = c->shares + open_node(c, block.unknowns + i).first;
        for (int32_t k = 0; k < groups; k++)
            shares[k].term = (SimTapeTerm){loop.unknowns + i * loop.length + k * width, ONE};
    }
    compile_nodes(c, block.inner, block.residuals);
    loop.first_residual = c->tape->operation_count;
    for (int32_t i = 0; i < size; i++) {
        const Share *shares = c->shares + open_node(c, block.residuals + i).first;
        add_edges(c, block.residuals + i);
        for (int32_t k = 0; k < groups; k++) {
            if (shares[k].term.weight == ZERO) continue;
            emit(c, loop.residuals + i * loop.length + k * width, shares[k].term, nothing(c));
        }
    }
    loop.end = c->tape->operation_count;
    return loop;
}

static void compile_graph(Compiler *c) {
    const SimTapeGraph *graph = c->graph;
    SimTape *tape = c->tape;
    int32_t next = 0;
    tape->loops = SIM_NEW(c->s, SimTapeLoop, graph->block_count);
    for (int32_t i = 0; i < graph->block_count; i++) {
        SimTapeBlock block = graph->blocks[i];
        compile_nodes(c, next, block.unknowns);
        tape->loops[tape->loop_count++] = compile_block(c, block);
        next = block.residuals + (block.inner - block.unknowns);
    }
    compile_nodes(c, next, graph->node_count);
}

static void add_entry(SimTape *tape, int32_t row, int32_t column, int32_t source) {
    int32_t position = tape->result.starts[row + 1]++;
    tape->result.columns[position] = column;
    tape->sources[position] = source;
}

/* A row that defines a column has that column last. So has a diagonal entry that the node lacks. */
static void lay_out_row(Compiler *c, int32_t index) {
    SimTape *tape = c->tape;
    SimTapeRow row = c->graph->rows[index];
    SimRange pattern = c->graph->nodes[row.node].pattern;
    const Share *share = c->shares + c->first_shares[row.node];
    int32_t *end = &tape->result.starts[index + 1], diagonal = -1, group_end = 0, source = 0;
    *end = tape->result.starts[index];
    for (int32_t i = 0; i < pattern.count; i++) {
        int32_t column = c->graph->patterns[pattern.first + i];
        if (column >= group_end) {
            source = multiply_out(c, (SimTapeTerm){share->term.derivatives, share->term.weight ^ row.is_negated})
                         .derivatives;
            group_end = (share++->group + 1) * tape->width;
        }
        if (column == index) diagonal = *end;
        add_entry(tape, index, column, source + tape->width - (group_end - column));
    }
    if (row.column >= 0) add_entry(tape, index, row.column, MINUS_ONE);
    if (index >= c->graph->diagonal_count) return;
    tape->diagonal[index] = diagonal < 0 ? *end : diagonal;
    if (diagonal < 0) add_entry(tape, index, index, ZERO);
}

static int32_t bound_on_entries(const Compiler *c) {
    int64_t bound = 0;
    for (int32_t i = 0; i < c->graph->row_count; i++)
        bound += c->graph->nodes[c->graph->rows[i].node].pattern.count + 1;
    sim_tape_check_size(c->s, bound);
    return (int32_t)bound;
}

static void lay_out_result(Compiler *c, int32_t bound) {
    SimTape *tape = c->tape;
    int32_t count = c->graph->row_count;
    tape->result = (SimSparse){count, SIM_NEW(c->s, int32_t, count + 1), SIM_NEW(c->s, int32_t, bound),
                               SIM_NEW(c->s, double, bound)};
    tape->sources = SIM_NEW(c->s, int32_t, bound);
    tape->diagonal = SIM_NEW(c->s, int32_t, c->graph->diagonal_count);
    for (int32_t i = 0; i < count; i++) lay_out_row(c, i);
}

/* A group that straddles two cache lines would be slow to read back. */
static void create_values(Compiler *c) {
    SimTape *tape = c->tape;
    double *memory = SIM_NEW(c->s, double, c->value_count + SIM_LANES);
    tape->values = memory + SIM_LANES - (uintptr_t)memory / sizeof(double) % SIM_LANES;
    for (int32_t lane = 0; lane < tape->width; lane++) tape->values[c->identity + (1 + lane) * tape->width + lane] = 1;
}

void sim_tape_compile(SimInstance *s, const SimTapeGraph *graph, SimTape *tape) {
    Compiler c = {s, graph, tape, .first_shares = SIM_NEW(s, int32_t, graph->node_count + 1)};
    int64_t wide_terms = count_terms(&c, SIM_LANES), terms = count_terms(&c, 1);
    tape->width = WIDE_COST * (double)wide_terms < (double)terms ? SIM_LANES : 1;
    if (tape->width > 1) terms = count_terms(&c, tape->width);
    int32_t entries = bound_on_entries(&c);
    sim_tape_check_size(s, terms + entries);
    tape->operations = SIM_NEW(s, SimTapeOperation, terms + entries);
    c.shares = SIM_NEW(s, Share, c.first_shares[graph->node_count]);
    c.share_of = SIM_NEW(s, int32_t, graph->column_count);
    number_weights(&c);
    c.identity = (2 * tape->weight_count + SIM_LANES - 1) / SIM_LANES * SIM_LANES;
    c.value_count = c.identity + (1 + tape->width) * tape->width;
    compile_graph(&c);
    lay_out_result(&c, entries);
    create_values(&c);
    tape->operations = sim_reallocate(s, tape->operations, tape->operation_count, sizeof *tape->operations);
    for (int32_t i = 0; i < tape->weight_count; i++) s->node_of[tape->weight_places[i]] = 0;
    sim_release(s, c.shares);
    sim_release(s, c.share_of);
    sim_release(s, c.first_shares);
}
