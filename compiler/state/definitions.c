/* The steps of a program as terms over variables. A small linear loop is solved by Cramer's rule, which needs no pivot
 * and so holds for all values at which the loop is regular. */
#include "compiler/state/definitions.h"

typedef struct {
    Arena *arena;
    const Dae *dae;
    Symbolic *symbolic;
    const Term **values; /* by variable; all NULL between loops */
    DefinitionVector definitions;
} Reader;

const Term *definitions_operand(const Dae *dae, Signed operand) {
    const DaeVariable *variable = &dae->variables.items[signed_variable(operand)];
    const Term *term = variable->variability == VARIABILITY_CONSTANT
                           ? term_number(dae->symbolic, variable->value)
                           : term_slot(dae->symbolic, signed_variable(operand));
    return operand < 0 ? term_unary(dae->symbolic, OP_NEGATE, term) : term;
}

static const Term *term_of(const Reader *reader, const Step *step) {
    const Shape *shape = step->use.shape;
    const Term **operands = NEW_ARRAY(reader->arena, const Term *, shape->slot_count);
    FOR_EACH (i, shape->slot_count) operands[i] = definitions_operand(reader->dae, use_row(reader->dae, step->use)[i]);
    return term_substitute(reader->symbolic, shape->term, operands);
}

static void add(Reader *reader, DefinitionKind kind, int32_t target, const Term *term, Span span) {
    PUSH(reader->arena, reader->definitions, ((Definition){kind, target, term, span}));
}

/* A matrix with one column more than it has rows: the right side. */
typedef struct {
    Symbolic *symbolic;
    int32_t size;
    const Term **entries;
    const Term **minors; /* by set of columns */
} Matrix;

/* The determinant of the given columns and as many last rows, by Laplace's expansion. */
static const Term *minor(const Matrix *matrix, uint32_t columns, int32_t row) {
    Symbolic *symbolic = matrix->symbolic;
    if (row == matrix->size) return term_number(symbolic, 1);
    if (matrix->minors[columns]) return matrix->minors[columns];
    const Term *total = term_number(symbolic, 0);
    bool is_subtracted = false;
    FOR_EACH (column, matrix->size + 1) {
        if (!(columns >> column & 1)) continue;
        const Term *product = term_binary(symbolic, OP_MULTIPLY, matrix->entries[row * (matrix->size + 1) + column],
                                          minor(matrix, columns & ~(1u << column), row + 1));
        total = is_subtracted ? term_subtract(symbolic, total, product) : term_binary(symbolic, OP_SUM, total, product);
        is_subtracted = !is_subtracted;
    }
    return matrix->minors[columns] = total;
}

static void fill_row(Reader *reader, const Loop *loop, const Term *residual, const Term **row) {
    Symbolic *symbolic = reader->symbolic;
    FOR_EACH (i, loop->unknown_count) {
        reader->values[loop->unknowns[i]] = term_number(symbolic, 1);
        row[i] = term_derivative(symbolic, residual, reader->values, DERIVATIVE_PARTIAL, NULL);
        reader->values[loop->unknowns[i]] = NULL;
    }
    FOR_EACH (i, loop->unknown_count) reader->values[loop->unknowns[i]] = term_number(symbolic, 0);
    row[loop->unknown_count] = term_unary(symbolic, OP_NEGATE, term_substitute(symbolic, residual, reader->values));
    FOR_EACH (i, loop->unknown_count) reader->values[loop->unknowns[i]] = NULL;
}

static void solve_loop(Reader *reader, const Loop *loop, const Step *steps) {
    Symbolic *symbolic = reader->symbolic;
    int32_t size = loop->unknown_count, inner_count = loop->step_count - size;
    const Term **residuals = NEW_ARRAY(reader->arena, const Term *, size);
    FOR_EACH (i, loop->step_count) {
        const Term *term = term_substitute(symbolic, term_of(reader, &steps[i]), reader->values);
        *(i < inner_count ? &reader->values[steps[i].target] : &residuals[i - inner_count]) = term;
    }
    FOR_EACH (i, inner_count) reader->values[steps[i].target] = NULL;
    uint32_t all = (2u << size) - 1;
    Matrix matrix = {symbolic, size, NEW_ARRAY(reader->arena, const Term *, size *(size + 1)),
                     NEW_ARRAY(reader->arena, const Term *, all)};
    FOR_EACH (i, size) fill_row(reader, loop, residuals[i], matrix.entries + i * (size + 1));
    FOR_EACH (i, size) {
        /* The right side stands last instead of in column i, which takes size - 1 - i exchanges. */
        const Term *numerator = minor(&matrix, all & ~(1u << i), 0);
        if ((size - 1 - i) % 2) numerator = term_unary(symbolic, OP_NEGATE, numerator);
        add(reader, DEFINITION_EXPLICIT, loop->unknowns[i],
            term_binary(symbolic, OP_DIVIDE, numerator, minor(&matrix, all >> 1, 0)), steps[inner_count + i].span);
    }
}

static void add_loop(Reader *reader, const Loop *loop, const Step *steps, int32_t largest_loop) {
    int32_t inner_count = loop->step_count - loop->unknown_count;
    bool is_solved = loop->is_linear && loop->unknown_count <= largest_loop;
    if (is_solved) solve_loop(reader, loop, steps);
    FOR_EACH (i, is_solved ? 0 : loop->unknown_count)
        add(reader, DEFINITION_IMPLICIT, loop->unknowns[i], NULL, steps[inner_count + i].span);
    FOR_EACH (i, is_solved ? inner_count : loop->step_count)
        add(reader, i < inner_count ? DEFINITION_EXPLICIT : DEFINITION_RESIDUAL, steps[i].target,
            term_of(reader, &steps[i]), steps[i].span);
}

DefinitionVector definitions_of(Arena *arena, const StateForm *form, SimProgram program, int32_t largest_loop) {
    const Dae *dae = form->dae;
    Reader reader = {arena, dae, dae->symbolic, NEW_ARRAY(arena, const Term *, dae->variables.count), {0}};
    const Program *steps = &form->programs[program];
    for (int32_t i = 0; i < steps->count;) {
        const Step *step = &steps->items[i];
        if (step->loop != NO_GROUP) {
            add_loop(&reader, &form->loops.items[step->loop], step, largest_loop);
            i += form->loops.items[step->loop].step_count;
        } else {
            add(&reader, step->target == NO_VARIABLE ? DEFINITION_ACTION : DEFINITION_EXPLICIT, step->target,
                term_of(&reader, step), step->span);
            i++;
        }
    }
    return reader.definitions;
}
