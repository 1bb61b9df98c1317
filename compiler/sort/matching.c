/* Matching: decides which equation computes which unknown.
 * Method: depth-first augmenting paths with look-ahead (Duff, ACM TOMS 7(3), 1981). A whole matching is found in
 *         phases whose searches share their marks (Pothen and Fan, ACM TOMS 16(4), 1990), so a phase is linear. */
#include "compiler/sort/matching.h"

void matching_grow(Matching *matching, int32_t variable_count) {
    int32_t extra = variable_count - matching->equation_of.count;
    if (extra <= 0) return;
    RESERVE(matching->arena, matching->equation_of, extra);
    RESERVE(matching->arena, matching->is_open, extra);
    RESERVE(matching->arena, matching->stamps, extra);
    for (int32_t variable = matching->equation_of.count; variable < variable_count; variable++) {
        matching->equation_of.items[variable] = UNMATCHED;
        matching->is_open.items[variable] = false;
        matching->stamps.items[variable] = 0;
    }
    matching->equation_of.count = matching->is_open.count = matching->stamps.count = variable_count;
}

void matching_end_equation(Matching *matching) {
    if (matching->first_edge.count == 0) PUSH(matching->arena, matching->first_edge, 0);
    PUSH(matching->arena, matching->first_edge, matching->edges.count);
    PUSH(matching->arena, matching->variable_of, UNMATCHED);
}

void matching_pair(Matching *matching, int32_t equation, int32_t variable) {
    matching->variable_of.items[equation] = variable;
    matching->equation_of.items[variable] = equation;
}

static bool is_free(const Matching *matching, int32_t variable) {
    return matching->is_open.items[variable] && matching->equation_of.items[variable] == UNMATCHED;
}

bool matching_try_pair(Matching *matching, int32_t equation, int32_t variable) {
    if (!is_free(matching, variable)) return false;
    for (int32_t edge = matching->first_edge.items[equation]; edge < matching->first_edge.items[equation + 1]; edge++)
        if (matching->edges.items[edge] == variable) {
            matching_pair(matching, equation, variable);
            return true;
        }
    return false;
}

void matching_release(Matching *matching, int32_t equation) {
    int32_t variable = matching->variable_of.items[equation];
    if (variable != UNMATCHED) matching->equation_of.items[variable] = UNMATCHED;
    matching->variable_of.items[equation] = UNMATCHED;
}

static int32_t look_ahead(const Matching *matching, int32_t equation) {
    for (int32_t edge = matching->first_edge.items[equation]; edge < matching->first_edge.items[equation + 1]; edge++)
        if (is_free(matching, matching->edges.items[edge])) return matching->edges.items[edge];
    return UNMATCHED;
}

/* Each equation on the path takes the variable that the next one gives up. */
static void flip_path(Matching *matching, int32_t variable) {
    while (matching->frames.count > 0) {
        int32_t equation = matching->frames.items[--matching->frames.count].equation;
        int32_t given_up = matching->variable_of.items[equation];
        matching_pair(matching, equation, variable);
        variable = given_up;
    }
}

/* The next matched equation to try, or UNMATCHED when the search is exhausted. */
static int32_t advance(Matching *matching) {
    while (matching->frames.count > 0) {
        SearchFrame *top = &LAST(matching->frames);
        if (top->next_edge == matching->first_edge.items[top->equation + 1]) {
            matching->frames.count--;
            continue;
        }
        int32_t variable = matching->edges.items[top->next_edge++];
        if (!matching->is_open.items[variable] || matching->stamps.items[variable] == matching->search) continue;
        matching->stamps.items[variable] = matching->search;
        PUSH(matching->arena, matching->visited, variable);
        return matching->equation_of.items[variable];
    }
    return UNMATCHED;
}

static bool search_from(Matching *matching, int32_t equation) {
    matching->visited.count = 0;
    for (; equation != UNMATCHED; equation = advance(matching)) {
        PUSH(matching->arena, matching->frames, (SearchFrame){equation, matching->first_edge.items[equation]});
        int32_t variable = look_ahead(matching, equation);
        if (variable == UNMATCHED) continue;
        flip_path(matching, variable);
        return true;
    }
    return false;
}

bool matching_augment(Matching *matching, int32_t equation) {
    matching->search++;
    return search_from(matching, equation);
}

void matching_complete(Matching *matching) {
    FOR_EACH (equation, matching->variable_of.count) {
        if (matching->variable_of.items[equation] != UNMATCHED) continue;
        int32_t variable = look_ahead(matching, equation);
        if (variable != UNMATCHED) matching_pair(matching, equation, variable);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        matching->search++;
        FOR_EACH (equation, matching->variable_of.count)
            if (matching->variable_of.items[equation] == UNMATCHED) has_grown |= search_from(matching, equation);
    }
}
