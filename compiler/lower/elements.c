/* A long array equation or formula that works element by element is lowered as one scalar tree with many uses, which
 * costs no terms per element. The iterators of its comprehensions become operands, like those of a for-equation. */
#include "compiler/lower/lowering.h"

#include "compiler/flat/compose.h"
#include "compiler/flat/evaluate.h"

enum {
    SHORTEST_SPLIT = 32,
    SHORTEST_WITH_NUMBERS = 200 /* a shorter formula or comprehension gains more from having its numbers folded */
};

/* The iterator of a comprehension or, without a range, the position in a linspace.
 * At element i it is start + step * (i / period % size). */
typedef struct {
    const Local *local;
    const Expr *range;
    int32_t period, size;
    double start, step;
    Leaf value;
} Counter;

/* An if-expression around a subscript. */
typedef struct Choice {
    const Expr *condition;
    bool is_then;
    const struct Choice *outer;
} Choice;

typedef enum { SOURCE_SCALAR, SOURCE_ARRAY, SOURCE_COUNTER, SOURCE_SUBSCRIPT } SourceKind;

/* Where an operand of the element comes from. */
typedef struct {
    SourceKind kind;
    int32_t first;         /* position in the whole row, or the number of the counter */
    const Expr *subscript; /* an EXPR_SUBSCRIPT of a slot */
    const Choice *choices;
    int32_t *offsets; /* that it selects, by element */
} OperandSource;

struct Elements {
    Lowerer *lowerer;
    Template form;
    const Expr *formula;
    int32_t count;
    VECTOR(OperandSource) sources;
    VECTOR(Counter) counters;
    Use whole;
    Operand *row;
};

/* ---- The tree of one element. ---- */

typedef struct {
    Elements *elements;
    Arena *arena;
    bool is_in_comprehension;
    const Choice *choices;
} Splitter;

static bool works_by_element(const Splitter *splitter, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_TIME:
    case EXPR_NEGATE:
    case EXPR_NOT:
    case EXPR_SUM:
    case EXPR_IF: return true;
    case EXPR_LITERAL: return expr->type->rank == 0;
    case EXPR_CALL: return splitter->is_in_comprehension;
    case EXPR_BINARY: return expr->as.binary.op != BINARY_MATRIX_PRODUCT && expr->as.binary.op != BINARY_MATRIX_POWER;
    case EXPR_BUILTIN:
        return builtin_is_elementwise(expr->as.builtin.which) || expr->as.builtin.which == BUILTIN_DER ||
               expr->as.builtin.which == BUILTIN_NO_EVENT;
    default: return false;
    }
}

static const Expr *add_source(const Splitter *splitter, const Expr *expr, OperandSource source) {
    Expr *slot = expr_new(splitter->arena, EXPR_SLOT, type_with_dimensions(splitter->arena, expr->type, 0, NULL),
                          expr->variability, expr->span);
    slot->as.slot = splitter->elements->sources.count;
    PUSH(splitter->arena, splitter->elements->sources, source);
    return slot;
}

/* The latest, since an expression that occurs twice in the tree has two counters. -1 if there is none. */
static int32_t counter_of(const Elements *elements, const Local *local) {
    int32_t number = elements->counters.count - 1;
    while (number >= 0 && elements->counters.items[number].local != local) number--;
    return number;
}

static bool may_add_counter(const Elements *elements) {
    return elements->count >= SHORTEST_WITH_NUMBERS && elements->counters.count < MOST_COUNTERS;
}

static const Expr *element_of(Splitter splitter, const Expr *expr);

static const Expr *element_of_linspace(Splitter splitter, const Expr *expr) {
    Elements *elements = splitter.elements;
    const Expr *first = element_of(splitter, expr_child(expr, 0)), *last = element_of(splitter, expr_child(expr, 1));
    if (!first || !last || !may_add_counter(elements)) return NULL;
    Composer composer = {splitter.arena, expr->span};
    const Expr *gaps = compose_number(composer, TYPE_REAL, elements->count - 1);
    const Expr *position =
        add_source(&splitter, gaps, (OperandSource){.kind = SOURCE_COUNTER, .first = elements->counters.count});
    PUSH(splitter.arena, elements->counters, (Counter){.period = 1, .size = elements->count});
    const Expr *stretched =
        compose_binary(composer, BINARY_MULTIPLY, compose_sum(composer, EXPRS(last, first), 1), position);
    const Expr *sum = compose_sum(composer, EXPRS(first, compose_binary(composer, BINARY_DIVIDE, stretched, gaps)), 2);
    Expr *element = COPY_ARRAY(splitter.arena, sum, 1);
    element->type = gaps->type;
    return element;
}

static const Expr *element_of_comprehension(Splitter splitter, const Expr *expr) {
    Elements *elements = splitter.elements;
    const Expr *range = expr->as.comprehension.range, *body = expr->as.comprehension.body;
    if (!may_add_counter(elements) || range->kind != EXPR_RANGE || range->type->kind != TYPE_INTEGER ||
        (body->type->rank > 0 && body->kind != EXPR_COMPREHENSION))
        return NULL;
    PUSH(splitter.arena, elements->counters,
         (Counter){.local = expr->as.comprehension.iterator,
                   .range = range,
                   .period = type_element_count(body->type),
                   .size = range->type->dimensions[0].size});
    splitter.is_in_comprehension = true;
    return element_of(splitter, body);
}

static const Expr *element_of_operation(Splitter splitter, const Expr *expr) {
    int32_t count = expr_child_count(expr);
    const Expr **children = NEW_ARRAY(splitter.arena, const Expr *, count);
    FOR_EACH (i, count) {
        const Expr *child = expr_child(expr, i);
        Splitter inner = splitter;
        if (expr->kind == EXPR_IF && i > 0) {
            Choice choice = {expr->as.choice.condition, i == 1, splitter.choices};
            inner.choices = COPY_ARRAY(splitter.arena, &choice, 1);
        }
        children[i] = child && child->type->rank <= expr->type->rank ? element_of(inner, child) : NULL;
        if (!children[i]) return NULL;
    }
    Expr *element =
        count > 0 ? expr_with_children(splitter.arena, expr, children) : COPY_ARRAY(splitter.arena, expr, 1);
    element->type = type_with_dimensions(splitter.arena, expr->type, 0, NULL);
    return element;
}

/* Any one element of the expression, over slots of its own; NULL if the elements differ in more than their operands. */
static const Expr *element_of(Splitter splitter, const Expr *expr) {
    if (type_has_fields(expr->type) || expr->type->kind == TYPE_FUNCTION) return NULL;
    if (expr->kind == EXPR_SLOT)
        return add_source(
            &splitter, expr,
            (OperandSource){.kind = expr->type->rank > 0 ? SOURCE_ARRAY : SOURCE_SCALAR, .first = expr->as.slot});
    if (expr->kind == EXPR_LOCAL) {
        int32_t counter = counter_of(splitter.elements, expr->as.local);
        return counter < 0 ? NULL
                           : add_source(&splitter, expr, (OperandSource){.kind = SOURCE_COUNTER, .first = counter});
    }
    if (expr->kind == EXPR_SUBSCRIPT) {
        const Expr *array = expr->as.subscript.array;
        if (!splitter.is_in_comprehension || expr->type->rank > 0 || array->kind != EXPR_SLOT ||
            type_element_count(array->type) == 0)
            return NULL;
        return add_source(&splitter, expr,
                          (OperandSource){SOURCE_SUBSCRIPT, array->as.slot, expr, splitter.choices, NULL});
    }
    if (expr->kind == EXPR_COMPREHENSION) return element_of_comprehension(splitter, expr);
    if (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_LINSPACE)
        return element_of_linspace(splitter, expr);
    if (expr->kind == EXPR_BUILTIN && expr->as.builtin.which == BUILTIN_FILL) {
        const Expr *item = expr->as.builtin.arguments.items[0];
        return item->type->rank == 0 ? element_of(splitter, item) : NULL;
    }
    return works_by_element(&splitter, expr) ? element_of_operation(splitter, expr) : NULL;
}

static bool split_equation(Splitter splitter, const Template *form) {
    Elements *elements = splitter.elements;
    Statement equation = *form->body.items[0];
    equation.as.sides.left = element_of(splitter, equation.as.sides.left);
    equation.as.sides.right = element_of(splitter, equation.as.sides.right);
    const Statement *statement = COPY_ARRAY(splitter.arena, &equation, 1);
    elements->form = *form;
    elements->form.body.items = COPY_ARRAY(splitter.arena, &statement, 1);
    elements->form.row_size = elements->sources.count;
    return equation.as.sides.left && equation.as.sides.right;
}

/* Once for each tree. A count of zero says that it cannot be split. */
static Elements *split(Lowerer *lowerer, const Use *use, int32_t count) {
    const void *tree = use->form ? (const void *)use->form : use->formula;
    Elements *elements = map_get(&lowerer->splits, tree);
    if (elements) return elements;
    elements = NEW(lowerer->arena, Elements);
    map_put(lowerer->arena, &lowerer->splits, tree, elements);
    *elements = (Elements){.lowerer = lowerer, .count = count};
    Splitter splitter = {.elements = elements, .arena = lowerer->arena};
    if (!use->form) elements->formula = element_of(splitter, use->formula);
    if (use->form ? !split_equation(splitter, use->form) : !elements->formula) elements->count = 0;
    elements->row = NEW_ARRAY(lowerer->arena, Operand, elements->sources.count);
    return elements;
}

/* ---- Its operands. ---- */

static Value read_constant(Evaluator *evaluator, const Expr *expr) {
    Elements *elements = evaluator->context;
    Lowerer *lowerer = elements->lowerer;
    int32_t counter = expr->kind == EXPR_LOCAL ? counter_of(elements, expr->as.local) : -1;
    if (counter >= 0) return (Value){expr->type, &elements->counters.items[counter].value};
    if (expr->kind != EXPR_SLOT || !type_is_number(expr->type)) return (Value){0};
    Operand operand = elements->whole.row[expr->as.slot];
    if (operand >= 0 && lowerer->dae->variables.items[operand].variability != VARIABILITY_CONSTANT) return (Value){0};
    lowerer->leaf.number = operand_value(lowerer, operand);
    return (Value){expr->type, &lowerer->leaf};
}

static bool is_call(void *context, const Expr *expr) {
    (void)context;
    return expr->kind == EXPR_CALL;
}

static bool is_local(void *context, const Expr *expr) {
    (void)context;
    return expr->kind == EXPR_LOCAL;
}

static bool evaluate(Elements *elements, const Expr *expr, double *number) {
    Evaluator evaluator = {.compilation = elements->lowerer->compilation,
                           .arena = elements->lowerer->arena,
                           .read = read_constant,
                           .context = elements,
                           .is_quiet = true};
    return flat_evaluate_number(&evaluator, expr, number);
}

static bool start_counter(Elements *elements, Counter *counter) {
    counter->step = 1;
    if (!counter->range) return true;
    const Expr *start = counter->range->as.range.start, *step = counter->range->as.range.step;
    return !survey_expr(&(Survey){.expr = is_call}, counter->range) &&
           !survey_expr(&(Survey){.expr = is_local}, counter->range) && evaluate(elements, start, &counter->start) &&
           (!step || evaluate(elements, step, &counter->step));
}

static void set_counters(Elements *elements, int32_t element) {
    FOR_EACH (i, elements->counters.count) {
        Counter *counter = &elements->counters.items[i];
        int32_t position = element / counter->period % counter->size;
        counter->value.number = counter->start + counter->step * position;
    }
}

static bool is_never_taken(Elements *elements, const Choice *choice) {
    double truth = 0;
    for (; choice; choice = choice->outer)
        if (!survey_expr(&(Survey){.expr = is_call}, choice->condition) &&
            evaluate(elements, choice->condition, &truth) && (truth != 0) != choice->is_then)
            return true;
    return false;
}

/* False unless constants select an element that exists, or any will do because it is never read. */
static bool find_offset(Elements *elements, const OperandSource *source, int32_t *offset) {
    const Type *array = source->subscript->as.subscript.array->type;
    *offset = 0;
    FOR_EACH (i, array->rank) {
        const Expr *subscript = source->subscript->as.subscript.subscripts.items[i];
        double number = 0;
        if (subscript->type->kind != TYPE_INTEGER || !evaluate(elements, subscript, &number) || number < 1 ||
            number > array->dimensions[i].size)
            return is_never_taken(elements, source->choices);
        *offset = *offset * array->dimensions[i].size + (int32_t)number - 1;
    }
    return true;
}

static bool find_offsets(Elements *elements, OperandSource *source) {
    if (survey_expr(&(Survey){.expr = is_call}, source->subscript)) return false;
    if (!source->offsets) source->offsets = arena_integers(elements->lowerer->arena, elements->count, 0);
    FOR_EACH (i, elements->count) {
        set_counters(elements, i);
        if (!find_offset(elements, source, &source->offsets[i])) return false;
    }
    return true;
}

int32_t elements_count(const Use *use) {
    if (!use->form) {
        int32_t count = type_element_count(use->formula->type);
        return count < SHORTEST_WITH_NUMBERS ? 0 : count;
    }
    if (use->form->body.count != 1 || use->form->body.items[0]->kind != STATEMENT_EQUATION) return 0;
    const Type *type = use->form->body.items[0]->as.sides.left->type;
    int32_t count = type->rank > 0 ? type_element_count(type) : 0;
    return count < SHORTEST_SPLIT ? 0 : count;
}

Elements *elements_begin(Lowerer *lowerer, const Use *use) {
    int32_t count = elements_count(use);
    Elements *elements = count > 0 ? split(lowerer, use, count) : NULL;
    if (!elements || elements->count == 0) return NULL;
    elements->whole = *use;
    FOR_EACH (i, elements->counters.count)
        if (!start_counter(elements, &elements->counters.items[i])) return NULL;
    FOR_EACH (i, elements->sources.count)
        if (elements->sources.items[i].kind == SOURCE_SUBSCRIPT && !find_offsets(elements, &elements->sources.items[i]))
            return NULL;
    return elements;
}

Use elements_use(Elements *elements, int32_t element) {
    Use use = elements->whole;
    set_counters(elements, element);
    FOR_EACH (i, elements->sources.count) {
        const OperandSource *source = &elements->sources.items[i];
        Operand *operand = &elements->row[i];
        switch (source->kind) {
        case SOURCE_SCALAR: *operand = use.row[source->first]; break;
        case SOURCE_ARRAY: *operand = use.row[source->first + element]; break;
        case SOURCE_SUBSCRIPT: *operand = use.row[source->first + source->offsets[element]]; break;
        case SOURCE_COUNTER:
            *operand =
                counter_operand(elements->lowerer, source->first, elements->counters.items[source->first].value.number);
            break;
        }
    }
    if (use.form) use.form = &elements->form;
    use.formula = elements->formula;
    use.row = elements->row;
    use.row_size = elements->sources.count;
    return use;
}
