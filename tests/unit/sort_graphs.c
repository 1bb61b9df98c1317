/* The graph and matrix algorithms of sorting, against brute force on small random inputs. */
#include "compiler/sort/echelon.h"
#include "compiler/sort/matching.h"
#include "tests/unit/test.h"

#include <math.h>

enum { SIZE = 7, TRIALS = 300 };

static int32_t largest_matching(bool edges[SIZE][SIZE], int32_t equation, unsigned taken) {
    if (equation == SIZE) return 0;
    int32_t best = largest_matching(edges, equation + 1, taken);
    FOR_EACH (variable, SIZE) {
        if (!edges[equation][variable] || (taken >> variable & 1)) continue;
        int32_t size = 1 + largest_matching(edges, equation + 1, taken | 1U << variable);
        if (size > best) best = size;
    }
    return best;
}

TEST(a_completed_matching_is_a_maximum_one) {
    Random random = {1};
    FOR_EACH (trial, TRIALS) {
        bool edges[SIZE][SIZE];
        Matching matching = {.arena = sandbox->arena};
        matching_grow(&matching, SIZE);
        FOR_EACH (equation, SIZE) {
            matching.is_open.items[equation] = true;
            FOR_EACH (variable, SIZE) {
                edges[equation][variable] = random_below(&random, 4) == 0;
                if (edges[equation][variable]) PUSH(sandbox->arena, matching.edges, variable);
            }
            matching_end_equation(&matching);
        }
        matching_complete(&matching);
        int32_t size = 0;
        FOR_EACH (equation, SIZE) {
            int32_t variable = matching.variable_of.items[equation];
            if (variable == UNMATCHED) continue;
            CU_ASSERT(edges[equation][variable] && matching.equation_of.items[variable] == equation);
            size++;
        }
        CU_ASSERT_EQUAL(size, largest_matching(edges, 0, 0));
    }
}

TEST(an_augmenting_path_may_be_as_long_as_the_model) {
    enum { LENGTH = 1000000 };
    Matching matching = {.arena = sandbox->arena};
    matching_grow(&matching, LENGTH);
    FOR_EACH (equation, LENGTH) {
        matching.is_open.items[equation] = true;
        bool is_last = equation == LENGTH - 1;
        PUSH(sandbox->arena, matching.edges, is_last ? 0 : equation);
        if (!is_last) PUSH(sandbox->arena, matching.edges, equation + 1);
        matching_end_equation(&matching);
    }
    matching_complete(&matching);
    CU_ASSERT_EQUAL(matching.variable_of.items[LENGTH - 1], 0);
    CU_ASSERT_EQUAL(matching.variable_of.items[LENGTH - 2], LENGTH - 1);
}

enum { ROWS = 3 };

static double determinant(double matrix[ROWS][SIZE], int32_t a, int32_t b, int32_t c) {
    double sum = 0;
    FOR_EACH (row, ROWS) {
        const double *next = matrix[(row + 1) % ROWS], *last = matrix[(row + 2) % ROWS];
        sum += matrix[row][a] * (next[b] * last[c] - next[c] * last[b]);
    }
    return sum;
}

/* Of the regular choices of columns, the least sum of ranks; -1 if there is none. */
static int32_t cheapest_basis(double matrix[ROWS][SIZE], const Column *columns) {
    int32_t best = -1;
    FOR_EACH (a, SIZE)
        FOR_EACH (b, a)
            FOR_EACH (c, b) {
                int32_t cost = columns[a].rank + columns[b].rank + columns[c].rank;
                if (fabs(determinant(matrix, a, b, c)) > 0.5 && (best < 0 || cost < best)) best = cost;
            }
    return best;
}

TEST(pivots_are_the_least_wanted_regular_columns) {
    Random random = {2};
    FOR_EACH (trial, TRIALS) {
        double matrix[ROWS][SIZE];
        Row rows[ROWS] = {0};
        Column columns[SIZE] = {0};
        FOR_EACH (column, SIZE) {
            columns[column].rank = random_below(&random, 3);
            FOR_EACH (row, ROWS) {
                double value = matrix[row][column] = random_below(&random, 2) ? random_below(&random, 3) - 1 : 0;
                if (value != 0) PUSH(sandbox->arena, rows[row].entries, (Entry){column, {value, value}});
            }
        }
        int32_t cost = -1;
        if (echelon_reduce(sandbox->arena, rows, ROWS, columns, SIZE) < 0) {
            int32_t a = rows[0].entries.items[0].column, b = rows[1].entries.items[0].column,
                    c = rows[2].entries.items[0].column;
            CU_ASSERT(fabs(determinant(matrix, a, b, c)) > 0.5);
            cost = columns[a].rank + columns[b].rank + columns[c].rank;
        }
        CU_ASSERT_EQUAL(cost, cheapest_basis(matrix, columns));
    }
}
