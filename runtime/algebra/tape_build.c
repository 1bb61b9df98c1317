/* Builds the graph of a tape in two passes over the steps: backwards to find those that the rows need, and forwards to
 * find the seeds that reach each of them. */
#include "runtime/algebra/loops.h"
#include "runtime/algebra/tape_graph.h"

#include <stdlib.h>

enum {
    EXTENDING_SEEDS = 150, /* below this, a dense Jacobian is affordable */
    WIDEST_OPERAND = 48,   /* in a tape that extends */
    LARGEST_BLOCK = 2500,  /* unknowns times seeds of a loop that such a tape solves */
};

/* How a place is used. A *link* is a term of one sum and nothing else, like the partial sums of a long one. It gets no
 * node, whose pattern would repeat all before it: `node_of` has -1 less its step, and its operands go into that sum. */
enum { UNUSED, LINK, SHARED };

typedef struct {
    int32_t place;
    SimReference weight;
} Operand;

typedef struct {
    int32_t nodes, edges, blocks, rows, patterns, columns, stack, added_places;
} Capacities;

typedef struct {
    SimInstance *s;
    const SimModel *model;
    SimTapeGraph graph;
    Capacities capacity;
    int32_t pattern_size;
    double cost;
    uint8_t *is_needed; /* by place; NULL if all are */
    int32_t *stamps;    /* by column: the union that has it */
    int32_t *gathered;
    int32_t stamp, gathered_count;
    Operand *stack;
    int32_t depth;
    int32_t *added_places, added_count;
    bool may_extend, may_cut;
} Builder;

static void *with_room(SimInstance *s, void *items, int32_t count, int32_t *capacity, size_t size) {
    if (count <= *capacity) return items;
    sim_tape_check_size(s, count);
    *capacity = count + count / 2 + 16;
    return sim_reallocate(s, items, *capacity, size);
}

#define RESERVE(b, name, count)                                                                                        \
    ((b)->graph.name = with_room((b)->s, (b)->graph.name, count, &(b)->capacity.name, sizeof *(b)->graph.name))

/* Its edges are those added since the node before. */
static int32_t add_node(Builder *b, SimRange pattern) {
    RESERVE(b, nodes, b->graph.node_count + 2);
    SimTapeNode *node = &b->graph.nodes[b->graph.node_count];
    node->pattern = pattern;
    node[1] = (SimTapeNode){.first_edge = b->graph.edge_count};
    return b->graph.node_count++;
}

static int32_t add_seed(Builder *b) {
    int32_t column = b->graph.column_count++, capacity = b->capacity.columns;
    b->stamps = with_room(b->s, b->stamps, b->graph.column_count, &capacity, sizeof *b->stamps);
    b->gathered = with_room(b->s, b->gathered, b->graph.column_count, &b->capacity.columns, sizeof *b->gathered);
    b->stamps[column] = 0;
    RESERVE(b, patterns, b->pattern_size + 1);
    b->graph.patterns[b->pattern_size++] = column;
    return add_node(b, (SimRange){b->pattern_size - 1, 1});
}

/* Makes the value at a place a further column. */
static void extend(Builder *b, int32_t place) {
    b->added_places = with_room(b->s, b->added_places, b->added_count + 1, &b->capacity.added_places, sizeof place);
    b->added_places[b->added_count++] = place;
    b->s->node_of[place] = add_seed(b);
}

static void add_row(Builder *b, SimTapeRow row) {
    RESERVE(b, rows, b->graph.row_count + 1);
    b->graph.rows[b->graph.row_count++] = row;
}

static void push_operands(Builder *b, int32_t step, bool is_negated) {
    SimRange operands = sim_operands_of(b->model, step, 1);
    b->stack = with_room(b->s, b->stack, b->depth + operands.count, &b->capacity.stack, sizeof *b->stack);
    for (int32_t k = operands.first + operands.count - 1; k >= operands.first; k--) {
        SimReference weight = b->model->weights.rows[k];
        if (weight) b->stack[b->depth++] = (Operand){b->model->operands.rows[k], is_negated ? -weight : weight};
    }
}

/* Goes through the operands of a step that seeds reach, and through those of the links among them:
 *     for (push_operands(b, step, false); next_operand(b, &operand);) */
static bool next_operand(Builder *b, Operand *operand) {
    while (b->depth > 0) {
        *operand = b->stack[--b->depth];
        int32_t node = b->s->node_of[operand->place];
        if (node > 0) return true;
        if (node < 0) push_operands(b, -node - 1, operand->weight < 0);
    }
    return false;
}

static SimRange pattern_of(const Builder *b, Operand operand) {
    return b->graph.nodes[b->s->node_of[operand.place]].pattern;
}

static void cut_wide_operands(Builder *b, int32_t step) {
    if (!b->may_cut) return;
    Operand operand;
    for (push_operands(b, step, false); next_operand(b, &operand);) {
        if (pattern_of(b, operand).count <= WIDEST_OPERAND) continue;
        add_row(b, (SimTapeRow){b->s->node_of[operand.place], b->graph.column_count, false});
        extend(b, operand.place);
    }
}

static void begin_union(Builder *b) {
    b->stamp++;
    b->gathered_count = 0;
}

/* Returns the operands' widest pattern, or `widest` if that is wider. */
static SimRange gather_operands(Builder *b, int32_t step, SimRange widest) {
    Operand operand;
    for (push_operands(b, step, false); next_operand(b, &operand);) {
        SimRange pattern = pattern_of(b, operand);
        if (pattern.first == widest.first && pattern.count == widest.count) continue;
        if (pattern.count > widest.count) widest = pattern;
        for (int32_t i = 0; i < pattern.count; i++) {
            int32_t column = b->graph.patterns[pattern.first + i];
            if (b->stamps[column] != b->stamp) b->gathered[b->gathered_count++] = column;
            b->stamps[column] = b->stamp;
        }
    }
    return widest;
}

static int compare_columns(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static void sort_columns(int32_t *columns, int32_t count) {
    if (count > 32) qsort(columns, count, sizeof *columns, compare_columns);
    for (int32_t i = 1; i < count; i++) {
        int32_t column = columns[i], at = i;
        for (; at > 0 && columns[at - 1] > column; at--) columns[at] = columns[at - 1];
        columns[at] = column;
    }
}

static SimRange end_union(Builder *b, SimRange widest) {
    if (b->gathered_count == widest.count) return widest;
    sort_columns(b->gathered, b->gathered_count);
    RESERVE(b, patterns, b->pattern_size + b->gathered_count);
    memcpy(b->graph.patterns + b->pattern_size, b->gathered, b->gathered_count * sizeof *b->gathered);
    b->pattern_size += b->gathered_count;
    return (SimRange){b->pattern_size - b->gathered_count, b->gathered_count};
}

static void add_step_with_pattern(Builder *b, int32_t step, SimRange pattern) {
    Operand operand;
    for (push_operands(b, step, false); next_operand(b, &operand);) {
        int32_t count = pattern_of(b, operand).count;
        RESERVE(b, edges, b->graph.edge_count + 1);
        b->graph.edges[b->graph.edge_count++] = (SimTapeEdge){b->s->node_of[operand.place], operand.weight};
        b->cost += 2 + (count == pattern.count ? 0.5 : 1.5) * count;
    }
    b->s->node_of[b->model->steps.rows[step].target] = add_node(b, pattern);
}

static void add_step(Builder *b, int32_t step) {
    int32_t target = b->model->steps.rows[step].target;
    if (target == 0 || (b->is_needed && !b->is_needed[target])) return;
    if (b->s->uses[target] == LINK) {
        b->s->node_of[target] = -step - 1;
        return;
    }
    cut_wide_operands(b, step);
    begin_union(b);
    SimRange pattern = end_union(b, gather_operands(b, step, (SimRange){0, 0}));
    if (pattern.count > 0) add_step_with_pattern(b, step, pattern);
}

static void keep_loop(Builder *b, const SimLoop *loop) {
    int32_t end = loop->steps.first + loop->steps.count, first_row = b->graph.row_count;
    for (int32_t i = 0; i < loop->unknowns.count; i++) {
        extend(b, b->model->indices.rows[loop->unknowns.first + i]);
        add_row(b, (SimTapeRow){0, -1, false});
    }
    for (int32_t step = loop->steps.first; step < end; step++) add_step(b, step);
    for (int32_t i = 0; i < loop->unknowns.count; i++) {
        b->graph.rows[first_row + i].node = b->s->node_of[b->model->steps.rows[end - loop->unknowns.count + i].target];
    }
}

static void solve_loop(Builder *b, int32_t index, SimRange pattern) {
    const SimLoop *loop = &b->model->loops.rows[index];
    int32_t end = loop->steps.first + loop->steps.count, size = loop->unknowns.count;
    double cost = b->cost;
    bool may_cut = b->may_cut;
    SimTapeBlock block = {.loop = index, .unknowns = b->graph.node_count, .inner = b->graph.node_count + size};
    for (int32_t i = 0; i < size; i++) {
        b->s->node_of[b->model->indices.rows[loop->unknowns.first + i]] = add_node(b, pattern);
    }
    b->may_cut = false;
    for (int32_t step = loop->steps.first; step < end - size; step++) add_step(b, step);
    b->may_cut = may_cut;
    block.residuals = b->graph.node_count;
    for (int32_t step = end - size; step < end; step++) add_step_with_pattern(b, step, pattern);
    RESERVE(b, blocks, b->graph.block_count + 1);
    b->graph.blocks[b->graph.block_count++] = block;
    b->cost += b->cost - cost + (double)pattern.count * size * sim_smaller(size, SIM_DENSE_SIZE);
}

static void add_loop(Builder *b, int32_t index) {
    const SimLoop *loop = &b->model->loops.rows[index];
    int32_t end = loop->steps.first + loop->steps.count;
    if (!b->is_needed[b->model->steps.rows[end - 1].target]) return;
    for (int32_t step = loop->steps.first; step < end; step++) cut_wide_operands(b, step);
    begin_union(b);
    SimRange widest = {0, 0};
    for (int32_t step = loop->steps.first; step < end; step++) widest = gather_operands(b, step, widest);
    if (b->gathered_count == 0) return;
    if (b->may_extend && (int64_t)b->gathered_count * loop->unknowns.count > LARGEST_BLOCK) {
        keep_loop(b, loop);
    } else {
        solve_loop(b, index, end_union(b, widest));
    }
}

static void mark_steps(Builder *b, int32_t first, int32_t end) {
    for (int32_t step = end - 1; step >= first; step--) {
        if (!b->is_needed[b->model->steps.rows[step].target]) continue;
        SimRange operands = sim_operands_of(b->model, step, 1);
        for (int32_t k = operands.first; k < operands.first + operands.count; k++) {
            int32_t place = b->model->operands.rows[k];
            if (b->model->weights.rows[k] && place != 0) b->is_needed[place] = true;
        }
    }
}

/* Whoever needs part of a loop needs all its residuals. */
static void mark_loop(Builder *b, const SimLoop *loop) {
    int32_t end = loop->steps.first + loop->steps.count;
    bool is_needed = false;
    for (int32_t step = loop->steps.first; step < end; step++)
        is_needed |= b->is_needed[b->model->steps.rows[step].target];
    for (int32_t i = 0; i < loop->unknowns.count; i++) {
        is_needed |= b->is_needed[b->model->indices.rows[loop->unknowns.first + i]];
    }
    for (int32_t step = end - loop->unknowns.count; is_needed && step < end; step++) {
        b->is_needed[b->model->steps.rows[step].target] = true;
    }
    mark_steps(b, loop->steps.first, end);
}

static void mark_needed(Builder *b, const SimTapeRequest *request, SimRange loops) {
    b->is_needed = SIM_NEW(b->s, uint8_t, b->model->summary.value_count);
    for (int32_t i = 0; i < request->row_count; i++)
        b->is_needed[sim_place_of(request->rows[i])] = request->rows[i] != 0;
    int32_t end = request->steps.first + request->steps.count;
    for (int32_t i = loops.first + loops.count - 1; i >= loops.first; i--) {
        const SimLoop *loop = &b->model->loops.rows[b->s->loop_order[i]];
        mark_steps(b, loop->steps.first + loop->steps.count, end);
        mark_loop(b, loop);
        end = loop->steps.first;
    }
    mark_steps(b, request->steps.first, end);
}

static void add_steps(Builder *b, SimRange steps, SimRange loops) {
    int32_t step = steps.first;
    for (int32_t i = loops.first; i < loops.first + loops.count; i++) {
        const SimLoop *loop = &b->model->loops.rows[b->s->loop_order[i]];
        for (; step < loop->steps.first; step++) add_step(b, step);
        add_loop(b, b->s->loop_order[i]);
        step += loop->steps.count;
    }
    for (; step < steps.first + steps.count; step++) add_step(b, step);
}

static void count_uses(Builder *b, const SimTapeRequest *request) {
    uint8_t *uses = b->s->uses;
    SimRange operands = sim_operands_of(b->model, request->steps.first, request->steps.count);
    for (int32_t k = operands.first; k < operands.first + operands.count; k++) {
        int32_t place = b->model->operands.rows[k], weight = sim_place_of(b->model->weights.rows[k]);
        if (weight) uses[place] = weight == SIM_ONE && uses[place] == UNUSED ? LINK : SHARED;
    }
    for (int32_t i = 0; i < request->row_count; i++) uses[sim_place_of(request->rows[i])] = SHARED;
}

static void clear_marks(Builder *b, const SimTapeRequest *request, SimRange loops) {
    int32_t *node_of = b->s->node_of;
    SimRange operands = sim_operands_of(b->model, request->steps.first, request->steps.count);
    for (int32_t k = operands.first; k < operands.first + operands.count; k++)
        b->s->uses[b->model->operands.rows[k]] = UNUSED;
    for (int32_t i = 0; i < request->row_count; i++) b->s->uses[sim_place_of(request->rows[i])] = UNUSED;
    for (int32_t i = 0; i < request->seed_count; i++) node_of[request->seeds[i]] = 0;
    for (int32_t i = 0; i < request->steps.count; i++)
        node_of[b->model->steps.rows[request->steps.first + i].target] = 0;
    for (int32_t i = loops.first; i < loops.first + loops.count; i++) {
        SimRange unknowns = b->model->loops.rows[b->s->loop_order[i]].unknowns;
        for (int32_t j = 0; j < unknowns.count; j++) node_of[b->model->indices.rows[unknowns.first + j]] = 0;
    }
}

static void release_builder(const Builder *b) {
    const SimTapeGraph *graph = &b->graph;
    void *arrays[] = {graph->nodes, graph->edges, graph->blocks, graph->rows, graph->patterns,
                      b->is_needed, b->stamps,    b->gathered,   b->stack};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) sim_release(b->s, arrays[i]);
}

void sim_tape_build(SimInstance *s, SimTape *tape, SimTapeRequest request) {
    Builder b = {.s = s, .model = s->model, .graph.diagonal_count = request.has_diagonal ? request.row_count : 0};
    b.may_extend = request.may_extend && s->solvers->sparse_lu && request.seed_count > 2 * SIM_DENSE_SIZE;
    b.may_cut = b.may_extend && request.seed_count > EXTENDING_SEEDS;
    if (!s->node_of) s->node_of = SIM_NEW(s, int32_t, s->model->summary.value_count);
    if (!s->uses) s->uses = SIM_NEW(s, uint8_t, s->model->summary.value_count);
    count_uses(&b, &request);
    SimRange loops = request.is_loop ? (SimRange){0, 0} : sim_loops_within(s, request.steps);
    if (!request.is_loop) mark_needed(&b, &request, loops);
    for (int32_t i = 0; i < request.row_count; i++) add_row(&b, (SimTapeRow){0, -1, request.rows[i] < 0});
    RESERVE(&b, nodes, 2);
    add_node(&b, (SimRange){0, 0});
    for (int32_t i = 0; i < request.seed_count; i++) s->node_of[request.seeds[i]] = add_seed(&b);
    add_steps(&b, request.steps, loops);
    for (int32_t i = 0; i < request.row_count; i++) b.graph.rows[i].node = s->node_of[sim_place_of(request.rows[i])];
    clear_marks(&b, &request, loops);
    *tape = (SimTape){.cost = b.cost, .edge_count = b.graph.edge_count, .added_places = b.added_places};
    sim_tape_compile(s, &b.graph, tape);
    release_builder(&b);
}

void sim_tape_build_for_states(SimInstance *s, SimTape *tape, bool may_extend) {
    int32_t size = s->model->summary.state_count, *places = SIM_NEW(s, int32_t, 2 * (size_t)size);
    for (int32_t i = 0; i < 2 * size; i++) places[i] = SIM_FIRST_STATE + i;
    sim_tape_build(s, tape,
                   (SimTapeRequest){s->model->summary.programs[SIM_DYNAMIC_PROGRAM], places, size, places + size, size,
                                    .has_diagonal = true, .may_extend = may_extend});
    sim_release(s, places);
}
