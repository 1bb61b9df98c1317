/* The eigenvalues of a matrix are those of its strongly connected blocks. A block that a diagonal scaling makes
 * symmetric, as that of heat conduction or diffusion, goes to LAPACK as a band, and any other as a dense matrix. */
#include "compiler/analysis/eigenvalues.h"

#include "compiler/analysis/lapack.h"
#include "runtime/io/options.h"

#include <btf.h>
#include <float.h>
#include <math.h>

/* Operations on a symmetric band, which take a few seconds; and what the tridiagonal rest adds to its width. */
static const double LARGEST_BAND_WORK = 2e9, TRIDIAGONAL_WIDTH = 10;
/* The logarithms of two entries that are to be equal differ only by the rounding of their scales. */
static const double ASYMMETRY = 1e-11;

typedef struct {
    SimSparse matrix, transposed;  /* without zeros; a row of the second ascends */
    int32_t *block_of, *positions; /* by row; the second within its block, or -1 */
    double *log_scales;
} Blocks;

typedef struct {
    int32_t number, size;
    int32_t *rows;
} Block;

#define EACH_ENTRY(k, matrix, row) for (int32_t k = (matrix).starts[row]; (k) < (matrix).starts[(row) + 1]; (k)++)

static SimSparse transposed_without_zeros(Arena *arena, const SimSparse *matrix) {
    int32_t n = matrix->row_count, *starts = arena_integers(arena, n + 1, 0);
    FOR_EACH (k, matrix->starts[n]) starts[matrix->columns[k]] += matrix->values[k] != 0;
    FOR_EACH (i, n) starts[i + 1] += starts[i];
    SimSparse result = {n, starts, arena_integers(arena, starts[n], 0), NEW_ARRAY(arena, double, starts[n])};
    for (int32_t i = n - 1; i >= 0; i--) {
        EACH_ENTRY (k, *matrix, i) {
            if (matrix->values[k] == 0) continue;
            int32_t position = --starts[matrix->columns[k]];
            result.columns[position] = i;
            result.values[position] = matrix->values[k];
        }
    }
    return result;
}

/* The entry across the diagonal from entry k of this row. `cursor` goes along the row. */
static double mirror_of(const Blocks *blocks, int32_t row, int32_t k, int32_t *cursor) {
    const SimSparse *transposed = &blocks->transposed;
    while (*cursor < transposed->starts[row + 1] && transposed->columns[*cursor] < blocks->matrix.columns[k]) ++*cursor;
    bool is_there = *cursor < transposed->starts[row + 1] && transposed->columns[*cursor] == blocks->matrix.columns[k];
    return is_there ? transposed->values[*cursor] : 0;
}

/* Searches breadth first from the block's first row, which orders the rows into a band (Cuthill and McKee) and finds
 * their scales. Returns the band's half width, or -1 if no scaling makes the block symmetric. */
static int32_t order_band(Blocks *blocks, Block block, int32_t *order) {
    int32_t count = 1, width = 0;
    FOR_EACH (i, block.size) blocks->positions[block.rows[i]] = -1;
    blocks->positions[order[0]] = 0;
    blocks->log_scales[order[0]] = 0;
    FOR_EACH (i, block.size) {
        int32_t row = order[i], cursor = blocks->transposed.starts[row];
        EACH_ENTRY (k, blocks->matrix, row) {
            int32_t column = blocks->matrix.columns[k];
            if (blocks->block_of[column] != block.number) continue;
            double ratio = mirror_of(blocks, row, k, &cursor) / blocks->matrix.values[k];
            if (!(ratio > 0 && ratio < INFINITY)) return -1;
            double log_scale = blocks->log_scales[row] + log(ratio);
            if (blocks->positions[column] < 0) {
                blocks->log_scales[column] = log_scale;
                blocks->positions[order[count] = column] = count;
                count++;
            }
            if (fabs(log_scale - blocks->log_scales[column]) > ASYMMETRY) return -1;
            if (blocks->positions[column] - i > width) width = blocks->positions[column] - i;
        }
    }
    return width;
}

static SimStatus solve_band(const Blocks *blocks, Block block, int32_t width, double *real, Arena *scratch) {
    Matrix band = matrix_create(scratch, block.size, width + 1);
    FOR_EACH (i, block.size) {
        int32_t row = block.rows[i], cursor = blocks->transposed.starts[row];
        EACH_ENTRY (k, blocks->matrix, row) {
            int32_t column = blocks->matrix.columns[k], offset = blocks->positions[column] - blocks->positions[row];
            if (blocks->block_of[column] != block.number || offset < 0) continue;
            double entry = blocks->matrix.values[k];
            AT(band, blocks->positions[row], offset) = entry * sqrt(mirror_of(blocks, row, k, &cursor) / entry);
        }
    }
    return lapack_band_eigenvalues(scratch, band, real);
}

static SimStatus solve_dense(Blocks *blocks, Block block, double *real, double *imaginary, Arena *scratch) {
    Matrix dense = matrix_create(scratch, block.size, block.size);
    FOR_EACH (i, block.size) blocks->positions[block.rows[i]] = i;
    FOR_EACH (i, block.size) {
        EACH_ENTRY (k, blocks->matrix, block.rows[i]) {
            int32_t column = blocks->matrix.columns[k];
            if (blocks->block_of[column] == block.number)
                AT(dense, i, blocks->positions[column]) = blocks->matrix.values[k];
        }
    }
    if (block.size > 1) return lapack_eigenvalues(scratch, dense, real, imaginary);
    real[0] = AT(dense, 0, 0);
    return SIM_DONE;
}

/* A second search, from the far end of the first, mostly gives a narrower band. SIM_UNSUPPORTED if it is too large. */
static SimStatus solve_block(Blocks *blocks, Block block, double *real, double *imaginary, Arena *scratch) {
    int32_t *order = arena_integers(scratch, block.size, block.rows[0]), width = order_band(blocks, block, order);
    order[0] = order[block.size - 1];
    if (width > 0) width = order_band(blocks, block, order);
    double band_work = (width + TRIDIAGONAL_WIDTH) * block.size * block.size;
    if (block.size > LARGEST_DENSE_MATRIX && (width < 0 || band_work > LARGEST_BAND_WORK)) return SIM_UNSUPPORTED;
    return width > 0 ? solve_band(blocks, block, width, real, scratch)
                     : solve_dense(blocks, block, real, imaginary, scratch);
}

static SimStatus solve_blocks(Arena *arena, const SimSparse *matrix, double *real, double *imaginary) {
    int32_t n = matrix->row_count, *rows = arena_integers(arena, n, 0), *firsts = arena_integers(arena, n + 1, 0);
    Blocks blocks = {.transposed = transposed_without_zeros(arena, matrix),
                     .block_of = arena_integers(arena, n, 0),
                     .positions = arena_integers(arena, n, 0),
                     .log_scales = NEW_ARRAY(arena, double, n)};
    blocks.matrix = transposed_without_zeros(arena, &blocks.transposed);
    int32_t count = btf_strongcomp(n, blocks.matrix.starts, blocks.matrix.columns, NULL, rows, firsts,
                                   arena_integers(arena, 4 * n, 0));
    FOR_EACH (k, count)
        for (int32_t i = firsts[k]; i < firsts[k + 1]; i++) blocks.block_of[rows[i]] = k;
    SimStatus status = SIM_DONE;
    for (int32_t k = 0; k < count && status == SIM_DONE; k++) {
        Block block = {k, firsts[k + 1] - firsts[k], rows + firsts[k]};
        Arena *scratch = arena_scratch(arena);
        status = solve_block(&blocks, block, real + firsts[k], imaginary + firsts[k], scratch);
        arena_release(scratch);
    }
    return status;
}

static int by_falling_real_part(const void *left_root, const void *right_root) {
    double complex left = *(const double complex *)left_root, right = *(const double complex *)right_root;
    if (creal(left) != creal(right)) return creal(left) > creal(right) ? -1 : 1;
    if (fabs(cimag(left)) != fabs(cimag(right))) return fabs(cimag(left)) < fabs(cimag(right)) ? -1 : 1;
    return (cimag(left) < cimag(right)) - (cimag(left) > cimag(right));
}

/* Rounding moves a simple eigenvalue by a few epsilons of the largest, and splits a double zero, as of a free body,
 * into an opposite pair of the square root of that. */
static void remove_rounding(Roots roots) {
    double largest = 0;
    FOR_EACH (i, roots.count) largest = fmax(largest, cabs(roots.items[i]));
    double noise = 16 * DBL_EPSILON * largest;
    FOR_EACH (i, roots.count) {
        if (cabs(roots.items[i]) > sqrt(noise * largest)) continue;
        FOR_EACH (j, i)
            if (cabs(roots.items[i] + roots.items[j]) <= noise) roots.items[i] = roots.items[j] = 0;
    }
    FOR_EACH (i, roots.count)
        if (fabs(creal(roots.items[i])) <= noise) roots.items[i] -= creal(roots.items[i]);
}

SimStatus eigenvalues_of_sparse(Arena *arena, const SimSparse *matrix, Roots *eigenvalues) {
    int32_t n = matrix->row_count;
    *eigenvalues = (Roots){NEW_ARRAY(arena, double complex, n), 0};
    if (n == 0) return SIM_DONE;
    /* LAPACK would end the process. */
    FOR_EACH (k, matrix->starts[n]) {
        if (isfinite(matrix->values[k])) continue;
        sim_refuse("cannot compute eigenvalues, since an entry of the matrix overflows");
        return SIM_FAILED;
    }
    Arena *scratch = arena_scratch(arena);
    double *real = NEW_ARRAY(scratch, double, n), *imaginary = NEW_ARRAY(scratch, double, n);
    SimStatus status = solve_blocks(scratch, matrix, real, imaginary);
    FOR_EACH (i, status == SIM_DONE ? n : 0) eigenvalues->items[eigenvalues->count++] = real[i] + imaginary[i] * I;
    arena_release(scratch);
    remove_rounding(*eigenvalues);
    qsort(eigenvalues->items, (size_t)eigenvalues->count, sizeof *eigenvalues->items, by_falling_real_part);
    return status == SIM_UNSUPPORTED ? SIM_DONE : status;
}

SimStatus eigenvalues_of_dense(Arena *arena, Matrix matrix, Roots *eigenvalues) {
    int32_t n = matrix.rows;
    SimSparse full = {n, arena_integers(arena, n + 1, 0), arena_integers(arena, n * n, 0), matrix.entries};
    FOR_EACH (i, n + 1) full.starts[i] = i * n;
    FOR_EACH (k, n * n) full.columns[k] = k % n;
    return eigenvalues_of_sparse(arena, &full, eigenvalues);
}
